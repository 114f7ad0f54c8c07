//! What each key of `add` and `set` does to a sheet.

use crate::command::{Bonus, Count, Distance, IdList, Key, Switch};
use crate::creature::{Rank, Sheet};
use crate::refusal::Refusal;

impl Sheet {
    /// Ignores the keys that belong to a creature rather than its sheet.
    pub fn with_keys(mut self, keys: &[Key]) -> Result<Self, Refusal> {
        keys.iter().cloned().for_each(|key| self.apply(key));
        self.checked()
    }

    fn apply(&mut self, key: Key) {
        let Self { defences, body, speed, .. } = self;
        match key {
            Key::Cr(challenge) => self.rank = Rank::Cr(challenge),
            Key::MaxHp(hp) => self.max_hp = hp,
            Key::Ac(ac) => self.ac = Some(ac),
            Key::Size(size) => self.size = size,
            Key::Type(kind) => self.kind = kind,
            Key::Pronoun(pronoun) => self.pronoun = pronoun,
            Key::HitDice(dice) => self.hit_dice = dice,
            Key::Armor(armor) => self.armor = armor,
            Key::Shield(side) => self.shield = side,
            Key::Unless { silvered, adamantine } => {
                (defences.unless_silvered, defences.unless_adamantine) = (silvered, adamantine)
            }
            Key::Missing(limbs) => body.missing = limbs,
            Key::Score(ability, score) => self.abilities[ability] = score,
            Key::Save(ability, Some(bonus)) => _ = self.saves.insert(ability, bonus),
            Key::Save(ability, None) => _ = self.saves.remove(&ability),
            Key::Skill(skill, Some(bonus)) => _ = self.skills.insert(skill, bonus),
            Key::Skill(skill, None) => _ = self.skills.remove(&skill),
            Key::Bonus(Bonus::Initiative, bonus) => self.initiative = bonus,
            Key::Bonus(Bonus::Surgeon, bonus) => self.surgeon = bonus,
            Key::Bonus(Bonus::Smith, bonus) => self.smith = bonus,
            Key::Distance(Distance::Speed, feet) => speed.walk = feet,
            Key::Distance(Distance::Fly, feet) => speed.fly = feet,
            Key::Distance(Distance::Swim, feet) => speed.swim = feet,
            Key::Distance(Distance::Climb, feet) => speed.climb = feet,
            Key::Distance(Distance::Burrow, feet) => speed.burrow = feet,
            Key::Switch(Switch::Hover, on) => speed.hover = on,
            Key::Switch(Switch::MagicArmor, on) => self.magic_armor = on,
            Key::Switch(Switch::Evasion, on) => defences.evasion = on,
            Key::Switch(Switch::SpareLimbs, on) => body.spare_limbs = Some(on),
            Key::Switch(Switch::NeedsWings, on) => body.needs_wings = on,
            Key::Count(Count::Level, level) => self.rank = Rank::Level(level),
            Key::Count(Count::Legs, count) => body.legs = count,
            Key::Count(Count::Arms, count) => body.arms = count,
            Key::Count(Count::Wings, count) => body.wings = count,
            Key::Count(Count::LegendaryActions, count) => self.legendary_actions = count,
            Key::Count(Count::LegendaryResistance, count) => self.legendary_resistance = count,
            Key::List(IdList::Feats, ids) => self.feats = ids,
            Key::List(IdList::Resist, ids) => defences.resist = ids,
            Key::List(IdList::Immune, ids) => defences.immune = ids,
            Key::List(IdList::Vulnerable, ids) => defences.vulnerable = ids,
            Key::List(IdList::ResistNonmagical, ids) => defences.resist_nonmagical = ids,
            Key::List(IdList::ImmuneNonmagical, ids) => defences.immune_nonmagical = ids,
            Key::List(IdList::ImmuneConditions, ids) => defences.conditions = ids,
            Key::List(IdList::ImmuneInjuries, ids) => defences.injuries = ids,
            Key::List(IdList::Lacks, ids) => body.lacks = ids,
            Key::Name(_) | Key::Hp(_) | Key::Temp(_) | Key::Group(_) | Key::Init(_) => {}
            Key::HpFromDice(_) | Key::Note(_) | Key::Xp(_) => {}
            Key::Distance(Distance::Height, _) | Key::Count(Count::Successes | Count::Failures, _) => {}
            Key::Switch(Switch::Ally | Switch::Hidden | Switch::Mark, _) => {}
        }
    }
}
