//! Attacks, checks and saves: what is added to a d20, and rolling it.

use super::features::{AROUND_A_ROLL, Situation, Threat, of_roll};
use super::{EffectSource, Event, EventKind, FeatureEvent, Note, Play, StatChange, Stats, Why};
use crate::creature::{Ability, Hands, Skill};
use crate::dice::{Amount, Ask, CreatureId, Edge, Label, Played, Pool};
use crate::feature::{Told, When};
use crate::pack::{DeathSaveBonus, Effect, RollKind, Topic};

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Tool {
    Surgeon,
    Smith,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum TestKind {
    Attack,
    Check(Ability),
    Skill(Skill),
    Tool(Tool),
    Initiative,
    Save(Ability),
    Concentration,
    Death,
}

impl TestKind {
    pub(super) fn check_of(self) -> Option<Ability> {
        match self {
            Self::Check(ability) => Some(ability),
            Self::Skill(skill) => Some(skill.ability()),
            Self::Tool(Tool::Surgeon) => Some(Ability::Wis),
            Self::Tool(Tool::Smith) => Some(Ability::Str),
            Self::Initiative => Some(Ability::Dex),
            _ => None,
        }
    }

    pub(super) fn save_of(self) -> Option<Ability> {
        match self {
            Self::Save(ability) => Some(ability),
            Self::Concentration | Self::Death => Some(Ability::Con),
            _ => None,
        }
    }

    #[inline]
    fn topic(self) -> Topic {
        match self {
            Self::Attack => Topic::Attacks,
            Self::Death => Topic::DeathSaves,
            _ => Topic::Rolls,
        }
    }

    #[inline(always)]
    pub fn name(self) -> &'static str {
        match self {
            Self::Attack => "attack",
            Self::Check(ability) => ability.name(),
            Self::Skill(skill) => skill.name(),
            Self::Tool(Tool::Surgeon) => "surgeon's tools",
            Self::Tool(Tool::Smith) => "smith's tools",
            Self::Initiative => "initiative",
            Self::Save(ability) => ability.save_name(),
            Self::Concentration => "concentration",
            Self::Death => "death save",
        }
    }
}

/// A d20 roll that is about to be made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Test {
    pub kind: TestKind,
    pub hands: Hands,
    /// Added to what the sheet gives, which for an attack is nothing.
    pub bonus: i32,
    pub hearing: bool,
    pub sight: bool,
    pub advantage: bool,
    pub disadvantage: bool,
    #[serde(default, skip_serializing_if = "crate::word::is_default")]
    pub told: Told,
}

impl Test {
    pub fn new(kind: TestKind) -> Self {
        Self {
            kind,
            hands: Hands::None,
            bonus: 0,
            hearing: false,
            sight: false,
            advantage: false,
            disadvantage: false,
            told: Told::NOTHING,
        }
    }

    #[inline]
    fn is(&self, kind: RollKind) -> bool {
        match kind {
            RollKind::D20 => true,
            RollKind::Attack => self.kind == TestKind::Attack,
            RollKind::Check => self.kind.check_of().is_some(),
            RollKind::Save => self.kind.save_of().is_some(),
            RollKind::DeathSave => self.kind == TestKind::Death,
            RollKind::Concentration => self.kind == TestKind::Concentration,
            RollKind::Initiative => self.kind == TestKind::Initiative,
            RollKind::Hearing => self.hearing && self.kind.check_of().is_some(),
            RollKind::PerceptionByHearing => self.hearing && self.kind == TestKind::Skill(Skill::Perception),
            RollKind::Sight => self.sight && self.kind.check_of().is_some(),
            RollKind::AbilitySave(ability) => self.kind.save_of() == Some(ability),
            RollKind::AbilityCheck(ability) => self.kind.check_of() == Some(ability),
            RollKind::Skill(skill) => self.kind == TestKind::Skill(skill),
        }
    }

    #[inline]
    pub fn is_any(&self, kinds: &[RollKind]) -> bool {
        kinds.iter().any(|&kind| self.is(kind))
    }
}

/// All that bears on one roll.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Modifiers {
    pub bonus: i32,
    /// Such as Bless's d4.
    pub dice: Vec<Pool>,
    pub advantage: bool,
    pub disadvantage: bool,
    pub fails: bool,
}

impl Modifiers {
    #[inline(always)]
    pub fn edge(&self) -> Edge {
        Edge::of(self.advantage, self.disadvantage)
    }

    /// The sheet adds nothing to an attack's own bonus.
    #[inline(always)]
    pub(super) fn of_attack(test: &Test, why: &mut impl Why) -> Self {
        Self::called(("attack", test.bonus), 0, test, why)
    }

    /// A base, and what the game master calls for.
    #[inline(always)]
    fn called((name, base): (&'static str, i32), bonus: i32, test: &Test, why: &mut impl Why) -> Self {
        why(EffectSource::Base(name), StatChange::Base(base));
        if bonus != 0 {
            why(EffectSource::Base("bonus"), StatChange::Add(bonus));
        }
        if test.advantage {
            why(EffectSource::Base("called"), StatChange::Advantage);
        }
        if test.disadvantage {
            why(EffectSource::Base("called"), StatChange::Disadvantage);
        }
        Self { bonus: base + bonus, advantage: test.advantage, disadvantage: test.disadvantage, ..Self::default() }
    }

    #[inline]
    pub(super) fn take(&mut self, source: EffectSource, change: StatChange, why: &mut impl Why) {
        match change {
            StatChange::Base(amount) | StatChange::Add(amount) => self.bonus += amount,
            StatChange::Dice(pool) => self.dice.push(pool),
            StatChange::Advantage => self.advantage = true,
            StatChange::Disadvantage => self.disadvantage = true,
            StatChange::Fails => self.fails = true,
            StatChange::Half | StatChange::Zero => {}
        }
        why(source, change);
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Roll {
    pub natural: u32,
    pub total: i32,
    pub edge: Edge,
    /// A condition makes it fail whatever the total.
    pub fails: bool,
}

impl Roll {
    pub fn meets(self, dc: i32) -> bool {
        !self.fails && self.total >= dc
    }

    /// The same roll with another face.
    pub(super) fn showing(self, natural: u32) -> Self {
        Self { natural, total: self.total - self.natural as i32 + natural as i32, ..self }
    }
}

impl Stats<'_> {
    #[inline(never)]
    pub fn modifiers(self, test: &Test) -> Modifiers {
        self.modifiers_why(test, super::unexplained)
    }

    #[inline(always)]
    pub fn modifiers_why(self, test: &Test, mut why: impl Why) -> Modifiers {
        let mut all = self.bare_modifiers(test, &mut why);
        if self.is_affected_in(test.kind.topic()) {
            self.add_effects(&mut all, test, &mut why);
        }
        all
    }

    /// Those of its sheet, and those that are called for.
    #[inline(always)]
    pub(super) fn bare_modifiers(self, test: &Test, why: &mut impl Why) -> Modifiers {
        match test.kind {
            TestKind::Attack => Modifiers::of_attack(test, why),
            kind => Modifiers::called(self.sheet_bonus(kind), test.bonus, test, why),
        }
    }

    /// What its injuries, conditions and feats do to a roll.
    #[inline(never)]
    fn add_effects(self, all: &mut Modifiers, test: &Test, why: &mut impl Why) {
        let mut take = |source, change| all.take(source, change, why);
        let in_use = |limb: Option<_>| limb.is_some_and(|limb| test.hands.arms().contains(&limb));
        self.each_effect(Topic::Rolls, |cause, effect| match effect {
            Effect::Modifier { rolls, amount, with_limb }
                if test.is_any(rolls) && (!with_limb || in_use(cause.limb)) =>
            {
                amount.pools.iter().for_each(|&pool| take(cause.source, StatChange::Dice(pool)));
                if amount.flat != 0 {
                    take(cause.source, StatChange::Add(amount.flat));
                }
            }
            Effect::Advantage(rolls) if test.is_any(rolls) => take(cause.source, StatChange::Advantage),
            Effect::Disadvantage(rolls) if test.is_any(rolls) => take(cause.source, StatChange::Disadvantage),
            Effect::Fails(rolls) if test.is_any(rolls) => take(cause.source, StatChange::Fails),
            _ => {}
        });
        if test.kind == TestKind::Death {
            self.each_death_penalty(|id, penalty| take(EffectSource::Injury(id), StatChange::Add(penalty)));
        }
    }

    #[inline(always)]
    fn sheet_bonus(self, kind: TestKind) -> (&'static str, i32) {
        let sheet = self.sheet();
        let bonus = match kind {
            TestKind::Attack => 0,
            TestKind::Check(ability) => sheet.abilities.modifier(ability),
            TestKind::Skill(skill) => sheet.skill(skill),
            TestKind::Tool(Tool::Surgeon) => sheet.surgeon.unwrap_or(0),
            TestKind::Tool(Tool::Smith) => sheet.smith.unwrap_or(0),
            TestKind::Initiative => sheet.initiative_bonus(),
            TestKind::Save(ability) => sheet.save(ability),
            TestKind::Concentration => return (Ability::Con.save_name(), sheet.save(Ability::Con)),
            TestKind::Death => match self.options.death_save_bonus {
                DeathSaveBonus::Save => return (Ability::Con.save_name(), sheet.save(Ability::Con)),
                DeathSaveBonus::Modifier => return (Ability::Con.name(), sheet.abilities.modifier(Ability::Con)),
                DeathSaveBonus::None => 0,
            },
        };
        (kind.name(), bonus)
    }

    /// The test with the higher bonus, or the first if they are level.
    pub fn better(self, first: Test, second: Test) -> Test {
        if self.modifiers(&second).bonus > self.modifiers(&first).bonus { second } else { first }
    }
}

/// Tells each part of the roll that `who` is about to make.
#[inline]
pub(super) fn because(events: &mut Vec<Event>, detailed: bool, who: CreatureId) -> impl Why {
    move |source, change| {
        if detailed {
            events.push(Event { who, what: EventKind::Because(source, change) });
        }
    }
}

impl Play<'_> {
    /// Works out a roll's modifiers and tells each of them.
    #[inline]
    pub(super) fn explained(&mut self, who: CreatureId, test: &Test) -> Modifiers {
        self.table.stats(who).modifiers_why(test, because(self.events, self.detailed, who))
    }

    /// The natural roll and the total. A whole [`Roll`] would come back through memory, which stalls every attack.
    #[inline(always)]
    pub(super) fn throw(&mut self, ask: &Ask, modifiers: Modifiers) -> Played<(u32, i32)> {
        let (edge, Modifiers { mut bonus, dice, .. }) = (modifiers.edge(), modifiers);
        // Before the d20, so that an announced total can include them.
        if dice.is_empty() {
            drop(dice);
        } else {
            bonus += self.bonus_dice(ask.who, ask.target, dice)?;
        }
        let natural = self.dice.d20(ask, edge, bonus)?;
        Ok((natural, natural as i32 + bonus))
    }

    #[cold]
    fn bonus_dice(&mut self, who: CreatureId, target: Option<CreatureId>, pools: Vec<Pool>) -> Played<i32> {
        let ask = Ask { target, ..Ask::new(Label::Bonus, who) };
        self.dice.sum(&ask, &Amount { pools: pools.into(), flat: 0 })
    }

    /// Makes and tells one roll.
    pub fn roll(&mut self, who: CreatureId, label: Label, test: &Test, dc: Option<i32>) -> Played<Roll> {
        self.roll_for(Ask { dc, ..Ask::new(label, who) }, test)
    }

    /// The same, for a die that must say more about itself.
    #[inline(always)]
    pub(super) fn roll_for(&mut self, ask: Ask, test: &Test) -> Played<Roll> {
        let is_quiet = !self.detailed
            && !self.awaits_roll(ask.who, test.kind)
            && !self.table.is_affected_in(ask.who, test.kind.topic());
        // The same code, compiled again without what such a roll has no use for.
        match is_quiet {
            true => self.make_roll::<true>(ask, test, Threat::default()),
            false => self.roll_against(ask, &{ *test }, Threat::default()),
        }
    }

    #[inline(always)]
    fn awaits_roll(&self, who: CreatureId, kind: TestKind) -> bool {
        self.awaits_for(who, of_roll(AROUND_A_ROLL, kind))
            || (matches!(kind, TestKind::Save(_)) && self.awaits(When::ForcesSave.bit()))
    }

    /// The same, where triggers may ask what it is against.
    #[inline(never)]
    pub(super) fn roll_against(&mut self, ask: Ask, test: &Test, threat: Threat) -> Played<Roll> {
        self.make_roll::<false>(ask, test, threat)
    }

    /// `QUIET` if it is told to nobody, and no trigger or effect bears on it.
    #[inline(always)]
    fn make_roll<const QUIET: bool>(&mut self, ask: Ask, test: &Test, threat: Threat) -> Played<Roll> {
        let (Ask { who, label, dc, .. }, ask) = (ask, Ask { test: test.kind.name(), ..ask });
        let mut situation;
        let mut now = None;
        if !QUIET && self.awaits_roll(who, test.kind) {
            situation = Situation::of(threat);
            self.before_roll(ask, test, &mut situation)?;
            now = Some(&mut situation);
        }
        if let Some(dc) = dc.filter(|_| now.as_ref().is_some_and(|now| now.hand.succeeds || now.hand.cancelled)) {
            self.tell_feature(who, FeatureEvent::PassedUnrolled(test.kind));
            return Ok(Roll { natural: 10, total: dc.max(10), edge: Edge::Plain, fails: false });
        }
        let mut modifiers = if QUIET {
            self.stats(who).bare_modifiers(test, &mut super::unexplained)
        } else {
            self.explained(who, test)
        };
        if let Some(now) = &now {
            now.hand.add_to(&mut modifiers, because(self.events, self.detailed, who));
        }
        let (edge, fails) = (modifiers.edge(), modifiers.fails);
        let (natural, total) = self.throw(&ask, modifiers)?;
        let roll = Roll { natural, total, edge, fails };
        if !QUIET {
            self.tell(who, EventKind::Rolled { label, kind: test.kind, roll, dc });
        }
        now.map_or(Ok(roll), |now| self.after_roll(who, roll, now))
    }

    /// A roll that the game master calls for.
    pub fn called_roll(&mut self, who: CreatureId, test: Test, hands: Option<Hands>, dc: Option<i32>) -> Played<Roll> {
        self.must_live(who)?;
        let hands = match (hands, test.kind) {
            (None, kind) if !matches!(kind, TestKind::Attack | TestKind::Tool(_)) => Hands::None,
            _ => self.hands(who, hands)?,
        };
        if test.kind.save_of().is_none() && self.stats(who).is_incapacitated() {
            self.note(who, Note::CannotAct);
        }
        self.roll(who, Label::Roll, &Test { hands, ..test }, dc)
    }
}
