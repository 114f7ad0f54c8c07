//! What the hands hold, and armor going on and off.

use super::{Ending, EventKind, Play};
use crate::creature::{Armor, Hands, Held, Injury, Side, Stowed};
use crate::dice::{CreatureId, Played};
use crate::refusal::{Obstacle, refuse};

impl Play<'_> {
    /// Puts an item in these hands, or empties them.
    pub fn hold(&mut self, who: CreatureId, hands: Hands, item: Option<&str>) -> Played {
        if item.is_some() {
            self.stats(who).hands(Some(hands))?;
        }
        let holding = &mut self.table[who].holding;
        for hand in hands.arms().iter().map(|arm| arm.side()) {
            holding.retain(|held| held.hand != hand);
            holding.extend(item.map(|item| Held { hand, item: item.to_owned() }));
        }
        holding.sort_by_key(|held| held.hand);
        Ok(())
    }

    pub(super) fn let_go(&mut self, who: CreatureId, hand: Side) {
        if let Some(place) = self.table[who].holding.iter().position(|held| held.hand == hand) {
            self.table[who].holding.remove(place);
            self.tell(who, EventKind::LetGo { hand });
        }
    }

    /// Its damage goes with it. AC becomes `ac`, or 10 + Dexterity and the shield.
    pub fn take_off_armor(&mut self, who: CreatureId, ac: Option<i32>) -> Played {
        let creature = &mut self.table[who];
        let (armor, worn_ac) = (creature.sheet.armor, creature.sheet.armor_class());
        if armor == Armor::None {
            refuse!("{} wears no armor.", creature.name);
        }
        let bare_ac = ac.unwrap_or_else(|| creature.sheet.unarmored_ac().max(0));
        let injuries = creature.injuries.extract_if(.., |injury| injury.on_armor()).collect();
        creature.stowed = Some(Stowed { armor, ac: worn_ac - bare_ac, injuries });
        let sheet = creature.sheet_mut();
        (sheet.armor, sheet.ac) = (Armor::None, Some(bare_ac));
        Ok(())
    }

    pub fn put_on_armor(&mut self, who: CreatureId) -> Played {
        let creature = &mut self.table[who];
        let Some(stowed) = creature.stowed.take() else {
            refuse!(Obstacle::NoArmorPutAside(creature.name.clone()) => "{} has no armor put aside.", creature.name);
        };
        creature.injuries.extend(stowed.injuries);
        creature.injuries.sort_by_key(|injury| injury.number);
        let sheet = creature.sheet_mut();
        (sheet.armor, sheet.ac) = (stowed.armor, Some((sheet.armor_class() + stowed.ac).max(0)));
        Ok(())
    }

    /// A new suit, like the old one unless told otherwise, and without its damage.
    pub fn replace_armor(&mut self, who: CreatureId, armor: Option<Armor>, ac: Option<i32>, magic: bool) -> Played {
        if self.table[who].stowed.is_some() {
            self.put_on_armor(who)?;
        }
        self.end_injuries(who, Ending::NewArmor, Injury::on_armor);
        let sheet = self.table[who].sheet_mut();
        (sheet.armor, sheet.ac, sheet.magic_armor) = (armor.unwrap_or(sheet.armor), ac.or(sheet.ac), magic);
        Ok(())
    }

    /// A correction of the kind of armor worn. It leaves AC alone, but the armor's damage follows the armor.
    pub fn correct_armor(&mut self, who: CreatureId, armor: Armor) -> Played {
        let creature = &self.table[who];
        let ac = creature.sheet.ac;
        match (creature.sheet.armor, armor) {
            (Armor::None, Armor::None) => {}
            (Armor::None, _) if creature.stowed.is_some() => self.put_on_armor(who)?,
            (_, Armor::None) => self.take_off_armor(who, Some(creature.sheet.armor_class()))?,
            _ => {}
        }
        let sheet = self.table[who].sheet_mut();
        (sheet.armor, sheet.ac) = (armor, ac);
        Ok(())
    }
}
