//! A derived figure with its base value and its reasons.

use std::fmt;

use itertools::Itertools;

use crate::pack::{Pack, Travel};
use crate::rules::{EffectSource, StatChange, Stats, Test, TestKind};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Figure {
    pub value: i32,
    /// What it would be with no injury or condition.
    pub base: i32,
    /// Such as `base 30, Broken Leg -20`.
    pub why: String,
    /// Whether it is written with its sign.
    pub signed: bool,
    /// How many parts `why` has.
    parts: usize,
}

impl Figure {
    pub fn is_changed(&self) -> bool {
        self.value != self.base
    }

    #[cfg(feature = "app")]
    pub fn base_text(&self) -> String {
        Self { value: self.base, why: String::new(), ..*self }.to_string()
    }

    /// `10 (base 30, Broken Leg -20)`, or the value alone when there is nothing to explain.
    pub fn explained(&self) -> String {
        if self.parts > 1 { format!("{self} ({})", self.why) } else { self.to_string() }
    }
}

impl fmt::Display for Figure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.signed { write!(f, "{:+}", self.value) } else { write!(f, "{}", self.value) }
    }
}

pub fn source_name(pack: &Pack, source: EffectSource) -> String {
    match source {
        EffectSource::Base(name) => name.into(),
        EffectSource::Injury(id) => pack.injury_name(id),
        EffectSource::Condition(id) => pack.condition_name(id),
        EffectSource::Feat(id) => pack.feat_name(id),
        EffectSource::Feature(_, name) => name.to_string(),
        EffectSource::Target(id) => format!("target {}", pack.condition_name(id)),
    }
}

/// What one source adds is summed.
fn merged(parts: &[(EffectSource, StatChange)]) -> Vec<(EffectSource, StatChange)> {
    let mut merged = Vec::<(EffectSource, StatChange)>::new();
    for &(source, change) in parts {
        let said = merged.contains(&(source, change));
        let earlier = merged.iter_mut().find(|(other, sum)| *other == source && matches!(sum, StatChange::Add(_)));
        match (earlier, change) {
            (Some((_, StatChange::Add(sum))), StatChange::Add(more)) => *sum += more,
            (_, StatChange::Advantage | StatChange::Disadvantage | StatChange::Fails) if said => {}
            _ => merged.push((source, change)),
        }
    }
    merged
}

/// `Athletics +3, Singed -4, disadvantage (Poisoned)`.
pub fn spoken_modifiers(pack: &Pack, parts: &[(EffectSource, StatChange)], signed: bool) -> String {
    let part = |&(source, change): &(EffectSource, StatChange)| {
        let name = source_name(pack, source);
        match change {
            StatChange::Base(amount) if !signed => format!("{name} {amount}"),
            StatChange::Base(amount) | StatChange::Add(amount) => format!("{name} {amount:+}"),
            StatChange::Dice(pool) => format!("{name} {:+}d{}", pool.count, pool.sides),
            StatChange::Half => format!("halved by {name}"),
            StatChange::Zero => format!("0 ({name})"),
            StatChange::Advantage => format!("advantage ({name})"),
            StatChange::Disadvantage => format!("disadvantage ({name})"),
            StatChange::Fails => format!("fails ({name})"),
        }
    };
    merged(parts).iter().map(part).join(", ")
}

impl Figure {
    /// Works a figure out twice: as it is, and for the same creature unhurt.
    fn new(stats: Stats, signed: bool, work: impl Fn(Stats, &mut dyn FnMut(EffectSource, StatChange)) -> i32) -> Self {
        let mut parts = Vec::new();
        let value = work(stats, &mut |source, change| parts.push((source, change)));
        let unhurt = crate::creature::Creature::new(stats.creature.id, "", stats.creature.sheet.clone());
        let base = work(stats.of(&unhurt), &mut |_, _| {});
        Self { value, base, why: spoken_modifiers(stats.pack, &parts, signed), signed, parts: merged(&parts).len() }
    }

    /// The flat bonus of a d20 roll.
    pub fn of_test(stats: Stats, test: &Test) -> Self {
        Self::new(stats, true, |stats, why| stats.modifiers_why(test, why).bonus)
    }

    pub fn of_speed(stats: Stats, base: i32, travel: Travel) -> Self {
        Self::new(stats, false, |stats, why| stats.speed_why(base, travel, why))
    }
}

/// The figures that injuries change.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Summary {
    pub threshold: Figure,
    pub ac: Figure,
    pub walk: Figure,
    /// Absent for a creature that never flies.
    pub fly: Option<Figure>,
    pub death_saves: Figure,
    pub max_hp: Option<Figure>,
}

impl Summary {
    pub fn of(stats: Stats) -> Self {
        let speed = stats.sheet().speed;
        let max_hp = || Figure::new(stats, false, |stats, why| stats.max_hp_why(why).unwrap_or(0));
        Self {
            threshold: Figure::new(stats, false, |stats, why| stats.threshold_why(why)),
            ac: Figure::new(stats, false, |stats, why| stats.ac_why(why)),
            walk: Figure::of_speed(stats, speed.walk, Travel::Ground),
            fly: Some(stats.base_fly_speed())
                .filter(|&it| it > 0)
                .map(|it| Figure::of_speed(stats, it, Travel::Flight)),
            death_saves: Figure::of_test(stats, &Test::new(TestKind::Death)),
            max_hp: stats.creature.tracks_hp().then(max_hp),
        }
    }

    /// `speed 10, death saves +0`: those that differ from `earlier`.
    pub(super) fn changes_since(&self, earlier: &Self, with_death_saves: bool) -> String {
        let pairs = [
            ("speed", Some((&self.walk, &earlier.walk))),
            ("fly speed", self.fly.as_ref().zip(earlier.fly.as_ref())),
            ("AC", Some((&self.ac, &earlier.ac))),
            ("threshold", Some((&self.threshold, &earlier.threshold))),
            ("hit point maximum", self.max_hp.as_ref().zip(earlier.max_hp.as_ref())),
            ("death saves", Some((&self.death_saves, &earlier.death_saves)).filter(|_| with_death_saves)),
        ];
        let changed = pairs.into_iter().filter_map(|(name, pair)| Some((name, pair?)));
        changed
            .filter(|(_, (now, was))| now.value != was.value)
            .map(|(name, (now, _))| format!("{name} {now}"))
            .join(", ")
    }
}
