//! A derived figure with its base value and its reasons.

use std::fmt;

use itertools::Itertools;

use crate::pack::{Pack, Travel};
use crate::rules::{Change, Figures, Source, Test, TestKind};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Figure {
    pub value: i32,
    /// What it would be with no injury or condition.
    pub base: i32,
    /// Such as `base 30, Broken Leg -20`.
    pub why: String,
    /// Whether it is written with its sign.
    pub signed: bool,
}

impl Figure {
    pub fn is_changed(&self) -> bool {
        self.value != self.base
    }

    pub fn base_text(&self) -> String {
        Self { value: self.base, why: String::new(), ..*self }.to_string()
    }

    /// `10 (base 30, Broken Leg -20)`, or the value alone when there is nothing to explain.
    pub fn explained(&self) -> String {
        if self.why.contains(',') { format!("{self} ({})", self.why) } else { self.to_string() }
    }
}

impl fmt::Display for Figure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.signed { write!(f, "{:+}", self.value) } else { write!(f, "{}", self.value) }
    }
}

pub fn source_name(pack: &Pack, source: Source) -> String {
    match source {
        Source::Base(name) => name.into(),
        Source::Injury(id) => pack.injury_name(id),
        Source::Condition(id) => pack.condition_name(id),
        Source::Feat(id) => pack.feat_name(id),
        Source::Target(id) => format!("target {}", pack.condition_name(id)),
    }
}

/// `Athletics +3, Singed -4, disadvantage (Poisoned)`. What one source adds is summed.
pub fn spoken_modifiers(pack: &Pack, parts: &[(Source, Change)], signed: bool) -> String {
    let mut merged = Vec::<(Source, Change)>::new();
    for &(source, change) in parts {
        let said = merged.contains(&(source, change));
        let earlier = merged.iter_mut().find(|(other, sum)| *other == source && matches!(sum, Change::Add(_)));
        match (earlier, change) {
            (Some((_, Change::Add(sum))), Change::Add(more)) => *sum += more,
            (_, Change::Advantage | Change::Disadvantage | Change::Fails) if said => {}
            _ => merged.push((source, change)),
        }
    }
    let part = |&(source, change): &(Source, Change)| {
        let name = source_name(pack, source);
        match change {
            Change::Base(amount) if !signed => format!("{name} {amount}"),
            Change::Base(amount) | Change::Add(amount) => format!("{name} {amount:+}"),
            Change::Dice(pool) => format!("{name} {:+}d{}", pool.count, pool.sides),
            Change::Half => format!("halved by {name}"),
            Change::Zero => format!("0 ({name})"),
            Change::Advantage => format!("advantage ({name})"),
            Change::Disadvantage => format!("disadvantage ({name})"),
            Change::Fails => format!("fails ({name})"),
        }
    };
    merged.iter().map(part).join(", ")
}

impl Figure {
    /// Works a figure out twice: as it is, and for the same creature unhurt.
    fn new(figures: Figures, signed: bool, work: impl Fn(Figures, &mut dyn FnMut(Source, Change)) -> i32) -> Self {
        let mut parts = Vec::new();
        let value = work(figures, &mut |source, change| parts.push((source, change)));
        let unhurt = crate::creature::Creature::new(figures.creature.id, "", figures.creature.sheet.clone());
        let base = work(Figures { creature: &unhurt, ..figures }, &mut |_, _| {});
        Self { value, base, why: spoken_modifiers(figures.pack, &parts, signed), signed }
    }

    /// The flat bonus of a d20 roll.
    pub fn of_test(figures: Figures, test: &Test) -> Self {
        Self::new(figures, true, |figures, why| figures.modifiers_why(test, why).bonus)
    }

    pub fn of_speed(figures: Figures, base: i32, travel: Travel) -> Self {
        Self::new(figures, false, |figures, why| figures.speed_why(base, travel, why))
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
    pub fn of(figures: Figures) -> Self {
        let speed = figures.sheet().speed;
        let max_hp = || Figure::new(figures, false, |figures, why| figures.max_hp_why(why).unwrap_or(0));
        Self {
            threshold: Figure::new(figures, false, |figures, why| figures.threshold_why(why)),
            ac: Figure::new(figures, false, |figures, why| figures.ac_why(why)),
            walk: Figure::of_speed(figures, speed.walk, Travel::Ground),
            fly: (speed.fly > 0).then(|| Figure::of_speed(figures, speed.fly, Travel::Flight)),
            death_saves: Figure::of_test(figures, &Test::new(TestKind::Death)),
            max_hp: figures.creature.tracks_hp().then(max_hp),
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
