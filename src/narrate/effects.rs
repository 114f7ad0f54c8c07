//! A pack's effects in plain words, so that a house rule explains itself.

use itertools::Itertools;

use crate::dice::Edge;
use crate::pack::{Effect, Gear, Moment, Pack, RollKind, Travel};
use crate::word::{counted, listed};

fn rolls(kinds: &[RollKind]) -> String {
    listed(kinds.iter().map(|kind| kind.spoken()), "and")
}

fn moment(when: Moment) -> &'static str {
    match when {
        Moment::TurnStart => "at the start of each turn",
        Moment::TurnEnd => "at the end of each turn",
    }
}

/// A phrase with no capital and no full stop.
pub fn describe_effect(pack: &Pack, effect: &Effect) -> String {
    match effect {
        Effect::Modifier { rolls: kinds, amount, with_limb } => {
            format!("{} to {}{}", amount.signed(), rolls(kinds), if *with_limb { " with that limb" } else { "" })
        }
        Effect::Advantage(kinds) => format!("advantage on {}", rolls(kinds)),
        Effect::Disadvantage(kinds) => format!("disadvantage on {}", rolls(kinds)),
        Effect::Fails(kinds) => format!("fails {}", rolls(kinds)),
        Effect::Speed { feet, minimum, of } => {
            let speed = if *of == Travel::Flight { "fly speed" } else { "speed" };
            let floor = if *minimum > 0 { format!(" (at least {minimum})") } else { String::new() };
            format!("{speed} {feet:+}{floor}")
        }
        Effect::HalfSpeed => "half speed".into(),
        Effect::NoSpeed => "speed 0".into(),
        Effect::Grounded { feet, .. } => format!("cannot fly (fly speed {feet:+} if it needs no wings)"),
        Effect::Ac(change) => format!("AC {change:+}"),
        Effect::MaxHp(change) => format!("hit point maximum {change:+}"),
        Effect::HalfMaxHp => "hit point maximum halved".into(),
        Effect::Threshold { amount, with: None } => format!("threshold {amount:+}"),
        Effect::Threshold { amount, with: Some(Gear::HeavyArmor) } => format!("threshold {amount:+} in heavy armor"),
        Effect::Threshold { amount, with: Some(Gear::Shield) } => format!("threshold {amount:+} with a usable shield"),
        Effect::Damage { amount, when, injures } => {
            format!("{amount} damage {}{}", moment(*when), if *injures { ", which can injure" } else { "" })
        }
        Effect::Pain { amount, past } => format!("{amount} damage on moving more than {past} feet in a turn"),
        Effect::SaveEnds { ability, dc, when } => {
            format!("a DC {dc} {} {} ends it", ability.save_name(), moment(*when))
        }
        Effect::Healing { percent: 0 } => "cannot be healed".into(),
        Effect::Healing { percent: 50 } => "healing is halved".into(),
        Effect::Healing { percent } => format!("healing counts {percent}%"),
        Effect::Condition(id) => pack.condition_name(*id),
        Effect::LimbUseless => "the limb is useless, and drops what it held".into(),
        Effect::Incapacitated => "no actions or reactions".into(),
        Effect::NoReactions => "no reactions".into(),
        Effect::ExtraDie(kind) => format!("takes one more die from {} damage", kind.spoken()),
        Effect::LongMoveHalts(feet) => format!("moving more than {feet} feet in a turn makes speed 0 in the next"),
        Effect::Wanders(feet) => format!("moves {feet} feet at random at the start of each turn"),
        Effect::Attacked { melee, ranged, needs_sight } => {
            let edges = [(melee, "within 5 feet"), (ranged, "further away")];
            let told = edges.iter().filter(|(edge, _)| **edge != Edge::Plain).map(|(edge, at)| format!("{edge} {at}"));
            let edge = if melee == ranged { melee.to_string() } else { listed(told, "and") };
            format!("attackers have {edge}{}", if *needs_sight { " if it can see" } else { "" })
        }
        Effect::Prevents(id) => format!("cannot be {}", pack.condition_name(*id)),
        Effect::Overrides(id) => format!("counts in place of {}", pack.condition_name(*id)),
        Effect::EndsIfStopped => "ends if incapacitated or at speed 0".into(),
        Effect::EndsAtTurnStart => "usually ends when its next turn starts".into(),
        Effect::MeleeHitsCrit => "a hit from within 5 feet is a crit".into(),
        Effect::ResistsAll => "resists all damage".into(),
        Effect::Immune(kind) => format!("immune to {} damage", kind.spoken()),
        Effect::Resist(kinds) => format!("resists {} damage", listed(kinds.iter().map(|it| it.spoken()), "and")),
        Effect::Vulnerable(kinds) => {
            format!("vulnerable to {} damage", listed(kinds.iter().map(|it| it.spoken()), "and"))
        }
        Effect::Evasion => "a Dexterity save for half damage takes none, and a failed one half".into(),
        Effect::UnarmoredAc(base) => format!("AC {base} + Dexterity with no armor"),
        Effect::AcAtLeast(least) => format!("AC at least {least}"),
        Effect::DoubleSpeed => "double speed".into(),
        Effect::Flies(feet) => format!("fly speed {feet}"),
        Effect::CritsOn(face) => format!("weapon attacks crit on {face} or more"),
        Effect::DefersDeath => "dies only if still at 0 hit points after the start of its turn".into(),
        Effect::NoTemporary => "no temporary hit points".into(),
        Effect::Falls => "falls if in the air".into(),
        Effect::FixAsAction => "one quick fix as an action between rests".into(),
        Effect::BriefCondition { condition, turns } => {
            format!("{} for {} at first", pack.condition_name(*condition), counted(*turns, "turn"))
        }
        Effect::Stand { dc } => format!("DC {dc} Athletics or Acrobatics at first, or fall prone"),
        Effect::Prone => "falls prone".into(),
        Effect::DropsItems => "drops what it holds".into(),
        Effect::Push { feet, up_to } => format!("pushed {feet} feet at first, if {up_to} or smaller"),
        Effect::Dies => "dies".into(),
        Effect::Reminder(text) => text.clone(),
    }
}

/// Phrases joined by semicolons.
pub fn describe_effects<'a>(pack: &Pack, effects: impl IntoIterator<Item = &'a Effect>) -> String {
    effects.into_iter().map(|effect| describe_effect(pack, effect)).join("; ")
}
