//! What a new level changes on a sheet, beside what follows from its classes.

use crate::creature::{Ability, ClassLevel, HitDice, Sheet};
use crate::feature::ClassDef;
use crate::word::Id;

impl Sheet {
    fn next_hit_die(&self, class: Option<&ClassDef>) -> Option<u32> {
        class.map(|it| it.hit_die).or(self.hit_dice.first().map(|it| it.sides))
    }

    /// The hit points of a level in this class, for one who does not roll.
    pub fn usual_gain(&self, class: Option<&ClassDef>) -> Option<i32> {
        Some((self.next_hit_die(class)? as i32 / 2 + 1 + self.abilities.modifier(Ability::Con)).max(1))
    }

    pub fn classes_with_a_level_in(&self, class: Id) -> Vec<ClassLevel> {
        if self.build.classes.iter().all(|it| it.class == class) {
            return vec![ClassLevel { class, levels: None }];
        }
        let new = self.build.classes.iter().all(|it| it.class != class).then_some((class, 0));
        let raised = |(id, levels): (Id, u8)| ClassLevel {
            class: id,
            levels: Some(levels.saturating_add((id == class).into())),
        };
        self.class_levels().chain(new).map(raised).collect()
    }

    /// Absent where its Hit Dice follow its classes, or it has none.
    pub fn typed_hit_dice_with_one_more(&self, class: Option<&ClassDef>) -> Option<Vec<HitDice>> {
        let sides = self.next_hit_die(class).filter(|_| !self.derived.hit_dice && !self.hit_dice.is_empty())?;
        let mut all = self.hit_dice.clone();
        match all.iter_mut().find(|it| it.sides == sides) {
            Some(dice) => dice.count += 1,
            None => all.push(HitDice { count: 1, sides }),
        }
        Some(all)
    }
}
