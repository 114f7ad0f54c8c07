//! What each key of `add` and `set` does to a sheet.

use crate::command::{Bonus, Count, Distance, IdList, Key, Switch};
use crate::creature::{ClassLevel, KnownSpell, Policy, Rank, Sheet};
use crate::refusal::Refusal;
use crate::rules::Table;
use crate::word::Id;

impl Sheet {
    /// Ignores the keys that belong to a creature rather than its sheet.
    pub fn with_keys(mut self, keys: &[Key]) -> Result<Self, Refusal> {
        // A level that is given counts over the sum of its classes.
        let (ranks, others): (Vec<_>, Vec<_>) = keys.iter().cloned().partition(Key::is_rank);
        ranks.iter().chain(&others).chain(&ranks).cloned().for_each(|key| self.apply(key));
        self.checked()
    }

    /// The same, with the features that it then has at this table.
    pub(super) fn with_keys_at(self, keys: &[Key], table: &Table) -> Result<Self, Refusal> {
        let mut sheet = self.with_keys(keys)?;
        sheet.derive(&table.pack, table.options.edition, false);
        Ok(sheet)
    }

    fn take_classes(&mut self, mut classes: Vec<ClassLevel>) {
        let in_all = classes.iter().try_fold(0, |sum: u8, it| Some(sum.saturating_add(it.levels?)));
        if let Some(level @ 1..) = in_all.filter(|_| self.is_character()) {
            self.rank = Rank::Level(level);
            // So that a new level is all that a level-up needs.
            if let [only] = &mut classes[..] {
                only.levels = None;
            }
        }
        self.build.classes = classes;
    }

    fn take_policy(&mut self, ids: Vec<Id>, policy: Policy) {
        self.build.policies.retain(|_, old| *old != policy);
        self.build.policies.extend(ids.into_iter().map(|id| (id, policy)));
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
            Key::HitDice(dice) => (self.hit_dice, self.derived.hit_dice) = (dice, false),
            Key::Class(classes) => self.take_classes(classes),
            Key::Species(species) => self.build.species = species,
            Key::Slots(slots) => self.build.slots = Some(slots).filter(|it| !it.is_empty()),
            Key::SpellAbility(ability) => self.build.spell_ability = ability,
            Key::Bonus(Bonus::SpellDc, dc) => self.build.spell_dc = dc,
            Key::Bonus(Bonus::SpellAttack, bonus) => self.build.spell_attack = bonus,
            Key::List(IdList::Subclass, ids) => self.build.subclasses = ids,
            Key::List(IdList::Features, ids) => self.build.features = ids,
            Key::List(IdList::Spells, ids) => {
                let known =
                    |id| self.build.spells.iter().copied().find(|it| it.id == id).unwrap_or(KnownSpell::new(id));
                self.build.spells = ids.into_iter().map(known).collect();
            }
            Key::List(IdList::Always, ids) => self.take_policy(ids, Policy::Always),
            Key::List(IdList::Ask, ids) => self.take_policy(ids, Policy::Ask),
            Key::List(IdList::Never, ids) => self.take_policy(ids, Policy::Never),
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
            Key::HpFromDice(_) | Key::Note(_) | Key::Xp(_) | Key::SlotsLeft(_) | Key::UsesLeft(_) => {}
            Key::Distance(Distance::Height, _) | Key::Count(Count::Successes | Count::Failures, _) => {}
            Key::Switch(Switch::Ally | Switch::Hidden | Switch::Mark, _) => {}
        }
    }
}
