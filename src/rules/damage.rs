//! One source of damage, in order: dice, defences, hit points, triggers, concentration and falling.

use std::borrow::Borrow;

use smallvec::SmallVec;

use super::features::{AFTER_DAMAGE, Guard};
use super::{Deed, EffectSource, Event, EventKind, Note, Play, Share, Stats, Verdict};
use crate::creature::{Status, Weapon};
use crate::dice::{Amount, Ask, CreatureId, Damage, DamagePart, Label, Played, Roller};
use crate::feature::When;
use crate::limits;
use crate::pack::Topic;
use crate::word::Id;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    Hit,
    Save,
    /// Unless it lands any which way, a fall breaks a leg.
    Fall {
        any_landing: bool,
    },
    /// From moving while injured. Nothing resists it, and it never injures.
    Pain,
    /// Dealt each turn by an injury or a condition.
    Ongoing {
        source: EffectSource,
        injures: bool,
    },
}

/// Everything about a source of damage but its amounts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DamageContext {
    pub origin: Origin,
    pub crit: bool,
    pub weapon: Weapon,
    /// The save against it was bad enough to injure.
    pub fumbled: bool,
    /// Taken off before resistance, as by Heavy Armor Master.
    pub reduce: i32,
    /// Halved before resistance, as by Uncanny Dodge.
    pub halve: bool,
    /// The size of extra dice, for a typed number.
    pub die: Option<u32>,
    /// The one type of it that can lower the hit point maximum. Absent: any.
    pub lowers_by: Option<Id>,
    /// The one type of it that no resistance helps against.
    pub unresisted: Option<Id>,
    pub deed: Deed,
}

impl DamageContext {
    pub fn new(origin: Origin) -> Self {
        Self {
            origin,
            crit: false,
            weapon: Weapon::default(),
            fumbled: false,
            reduce: 0,
            halve: false,
            die: None,
            lowers_by: None,
            unresisted: None,
            deed: Deed::default(),
        }
    }

    pub fn can_drain(&self, kind: Option<Id>) -> bool {
        self.lowers_by.is_none() || self.lowers_by == kind
    }
}

/// Rolled damage of one type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Portion {
    pub kind: Option<Id>,
    pub amount: i32,
    /// The largest die in it.
    pub die: Option<u32>,
    pub share: Share,
}

impl Portion {
    /// Each type among them, once.
    #[inline(always)]
    pub(super) fn kinds(portions: &[Self]) -> impl Iterator<Item = Option<Id>> {
        let is_first = |&(place, it): &(usize, &Self)| portions[..place].iter().all(|earlier| earlier.kind != it.kind);
        portions.iter().enumerate().filter(is_first).map(|(_, it)| it.kind)
    }

    /// What they hold of one type by [`Share`], and the largest die in that.
    #[inline(always)]
    pub(super) fn by_share(portions: &[Self], kind: Option<Id>) -> ([i32; 3], Option<u32>) {
        let (mut by_share, mut die) = ([0; 3], None);
        for portion in portions.iter().filter(|portion| portion.kind == kind) {
            by_share[portion.share as usize] += portion.amount;
            die = die.max(portion.die);
        }
        (by_share, die)
    }
}

pub(super) type Portions = SmallVec<[Portion; 3]>;

/// What a creature took from one source.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Taken {
    pub total: i32,
    /// How much of it can lower the hit point maximum.
    pub draining: i32,
    /// The types that dealt at least 1.
    pub kinds: SmallVec<[Option<Id>; 3]>,
}

impl Taken {
    const MOST: i32 = limits::AMOUNT * 100;

    /// So much of one type.
    #[inline(always)]
    fn of(kind: Option<Id>, amount: i32, context: &DamageContext) -> Self {
        let draining = if context.can_drain(kind) { amount.min(limits::AMOUNT) } else { 0 };
        let kinds = SmallVec::from_buf_and_len([kind; 3], usize::from(amount > 0));
        Self { total: amount.min(Self::MOST), draining, kinds }
    }

    #[inline(always)]
    fn add(&mut self, kind: Option<Id>, amount: i32, context: &DamageContext) {
        let Self { total, draining, .. } = Self::of(kind, amount, context);
        self.total = (self.total + total).min(Self::MOST);
        self.draining = (self.draining + draining).min(limits::AMOUNT);
        if amount > 0 {
            self.kinds.push(kind);
        }
    }
}

impl Play<'_> {
    /// A hit whose attack roll was made elsewhere.
    pub fn hit(&mut self, who: CreatureId, damage: &Damage, context: &DamageContext) -> Played {
        if self.is_dead_already(who) {
            return Ok(());
        }
        let ask = Ask { roller: Roller::Foe, ..Ask::new(Label::Damage, who) };
        self.deal(&ask, damage, context)
    }

    /// Rolls and resolves damage that waits on no save, to the creature that `ask` is about.
    pub(super) fn deal(&mut self, ask: &Ask, damage: &Damage, context: &DamageContext) -> Played {
        let mut portions = Portions::new();
        self.roll_damage(*ask, damage, context.crit, &mut portions)?;
        self.suffer(ask.who, &portions, context).map(drop)
    }

    /// No die is rolled for the dead.
    #[inline(always)]
    pub(super) fn is_dead_already(&mut self, who: CreatureId) -> bool {
        let dead = !self.table[who].is_alive();
        if dead {
            self.note(who, Note::AlreadyDead);
        }
        dead
    }

    pub(super) fn roll_damage(&mut self, ask: Ask, damage: &Damage, crit: bool, into: &mut Portions) -> Played {
        for part in &damage.parts {
            into.push(self.roll_part::<false>(ask, part, crit)?);
        }
        Ok(())
    }

    /// Here and below, `QUIET` is as [`Self::is_quiet_hit`] says.
    #[inline(always)]
    pub(super) fn roll_part<const QUIET: bool>(&mut self, ask: Ask, part: &DamagePart, crit: bool) -> Played<Portion> {
        let ask = ask.about(part.kind);
        let amount = match crit {
            true => self.roll_amount::<QUIET>(&ask, &part.amount.doubled())?,
            false => self.roll_amount::<QUIET>(&ask, &part.amount)?,
        };
        Ok(Portion { kind: part.kind, amount: amount.max(0), die: part.amount.largest_die(), share: Share::Full })
    }

    #[inline(always)]
    fn roll_amount<const QUIET: bool>(&mut self, ask: &Ask, dice: &Amount) -> Played<i32> {
        match if QUIET { None } else { self.stand_in(dice, &[]) } {
            Some(stand_in) => Ok(stand_in),
            None => self.dice.sum(ask, dice),
        }
    }

    /// Resolves one source in full, and returns the damage taken that can lower the hit point maximum.
    pub(super) fn suffer(&mut self, who: CreatureId, portions: &[Portion], context: &DamageContext) -> Played<i32> {
        self.suffer_source::<false>(who, portions, context)
    }

    #[inline(always)]
    pub(super) fn suffer_source<const QUIET: bool>(
        &mut self,
        who: CreatureId,
        portions: &[Portion],
        context: &DamageContext,
    ) -> Played<i32> {
        let taken = match *portions {
            [] => return Ok(0),
            [Portion { kind, amount, share: Share::Full, .. }, ref riders @ ..]
                if riders.iter().all(|it| (it.kind, it.share) == (kind, Share::Full))
                    && !self.may_adjust::<QUIET>(who, context) =>
            {
                let amount = riders.iter().fold(amount, |sum, it| sum + it.amount);
                let taken = || Taken::of(kind, amount, context);
                if QUIET {
                    self.take::<true, _>(who, taken, context)?;
                    return Ok(taken().draining);
                }
                taken()
            }
            // Copies, here and below, so that these are put in memory only when they are needed there.
            [only] => self.defend(who, &[only], &{ *context })?,
            _ => self.defend(who, portions, context)?,
        };
        self.take_and_answer(who, &taken, &{ *context })
    }

    #[inline(never)]
    fn take_and_answer(&mut self, who: CreatureId, taken: &Taken, context: &DamageContext) -> Played<i32> {
        let was_up = self.awaits(AFTER_DAMAGE).then(|| self.table[who].status == Status::Up);
        self.take::<false, _>(who, || taken, context)?;
        if let Some(was_up) = was_up {
            self.after_damage((who, was_up), taken, context)?;
        }
        Ok(taken.draining)
    }

    /// Whether anything but a save could change the amount.
    #[inline(always)]
    fn may_adjust<const QUIET: bool>(&self, who: CreatureId, context: &DamageContext) -> bool {
        context.reduce != 0
            || context.halve
            || self.table.is_affected_in(who, Topic::Defence)
            || (!QUIET && (self.deferred.is_some() || self.awaits_for(who, When::TakesDamage.bit())))
    }

    /// All that follows once the damage taken is known. Most blows need only its total, so it is made when asked for.
    #[inline(always)]
    fn take<const QUIET: bool, T: Borrow<Taken>>(
        &mut self,
        who: CreatureId,
        taken: impl Fn() -> T,
        context: &DamageContext,
    ) -> Played {
        // A hit is judged as things stood before it.
        let (threshold, topics) = self.table.summary(who, |it| (it.threshold, it.topics));
        let (total, told, stats) = (taken().borrow().total, self.events.len(), self.stats(who));
        let verdict = stats.verdict(total, context, threshold);
        let at_stake = stats.is_dropped_by(total) || topics & Topic::Harm.bit() != 0;
        let (left, fate) = if at_stake { self.fate_of(who, total) } else { (total, HitPointFate::Stands) };
        let (absorbed, hp) = self.table.counters(who).lose(left);
        if !QUIET && self.detailed {
            let kind = if let [only] = taken().borrow().kinds[..] { only } else { None };
            let (origin, crit) = (context.origin, context.crit);
            // Before the end of a shape.
            self.events.insert(
                told,
                Event { who, what: EventKind::Damaged { taken: total, kind, origin, crit, absorbed, hp } },
            );
        }
        if total > 0 && (at_stake || verdict.is_worth_telling(context)) {
            self.bear(who, taken().borrow(), &{ *context }, fate, (verdict, threshold))?;
        }
        Ok(())
    }

    /// The damage that reaches the body that it is left with, and what that comes to.
    #[inline(never)]
    fn fate_of(&mut self, who: CreatureId, total: i32) -> (i32, HitPointFate) {
        let left = self.damage_past_shape(who, total);
        (left, self.stats(who).fate_at(left))
    }

    /// What damage costs beyond hit points.
    #[inline(never)]
    fn bear(
        &mut self,
        who: CreatureId,
        taken: &Taken,
        context: &DamageContext,
        fate: HitPointFate,
        (verdict, threshold): (Verdict, i32),
    ) -> Played {
        match fate {
            HitPointFate::Stands => {}
            HitPointFate::FailsDeathSave => self.fail_by_damage(who, context.crit),
            _ if self.stays_up(who, fate != HitPointFate::Drops, taken, context)? => {}
            HitPointFate::DiesOutright if self.table[who].in_party() => self.die(who, true),
            HitPointFate::Drops | HitPointFate::DiesOutright => self.drop_to_zero(who)?,
        }
        if self.table[who].is_alive() {
            if matches!(context.origin, Origin::Fall { .. }) {
                self.knock_prone(who)?;
            }
            self.judge(who, taken, context, verdict, threshold)?;
            self.keep_concentration(who, taken.total)?;
        }
        if self.table[who].is_alive() || self.table[who].height > 0 { self.settle(who) } else { Ok(()) }
    }

    /// Each type goes through the save, reductions and its defences as a whole.
    #[inline(never)]
    fn defend(&mut self, who: CreatureId, portions: &[Portion], context: &DamageContext) -> Played<Taken> {
        let (mut taken, mut reduce) = (Taken::default(), context.reduce);
        let mut guard = self.before_damage(who, portions, context)?;
        if self.deferred.is_some() {
            return self.take_as_assumed(who, portions, context, guard);
        }
        for kind in Portion::kinds(portions) {
            let amount = self.one_type(who, kind, portions, context, (&mut guard, &mut reduce))?;
            taken.add(kind, amount, context);
        }
        Ok(taken)
    }

    #[inline(always)]
    fn one_type(
        &mut self,
        who: CreatureId,
        kind: Option<Id>,
        portions: &[Portion],
        context: &DamageContext,
        (guard, reduce): (&mut Guard, &mut i32),
    ) -> Played<i32> {
        let (by_share, die) = Portion::by_share(portions, kind);
        let defence = self.stats(who).defence(kind, context);
        let extra = match defence.extra(by_share, die, context) {
            Some(dice) => self.dice.sum(&Ask::new(Label::Necrosis, who).about(kind), &dice)?,
            None => 0,
        };
        let tell = |by, from, to| self.tell(who, EventKind::Adjusted { kind, by, from, to });
        Ok(guard.lets_through((defence, kind), (by_share, extra), context, reduce, tell))
    }
}

/// What losing so many hit points comes to.
#[derive(Clone, Copy, PartialEq, Eq)]
enum HitPointFate {
    Stands,
    Drops,
    FailsDeathSave,
    DiesOutright,
}

impl Stats<'_> {
    #[inline]
    fn fate_at(self, taken: i32) -> HitPointFate {
        match () {
            () if self.creature.is_down() && self.defers_death() => HitPointFate::Stands,
            () if self.is_killed_outright_by(taken) && !self.defers_death() => HitPointFate::DiesOutright,
            () if self.creature.is_down() => HitPointFate::FailsDeathSave,
            () if self.is_dropped_by(taken) => HitPointFate::Drops,
            () => HitPointFate::Stands,
        }
    }

    /// Whether this much damage taken brings it to 0 hit points.
    #[inline(always)]
    pub fn is_dropped_by(self, taken: i32) -> bool {
        let creature = self.creature;
        taken - creature.temp_hp >= creature.hp.max(1) && creature.tracks_hp() && !creature.is_down()
    }

    /// Whether what is left after temporary and real hit points reaches the maximum.
    pub fn is_killed_outright_by(self, taken: i32) -> bool {
        let left = taken - self.creature.temp_hp - self.creature.hp;
        left > 0 && self.max_hp().is_some_and(|max| left >= max)
    }
}
