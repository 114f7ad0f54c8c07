//! The odds of a threat, with and without each choice, and what they leave out.

use itertools::Itertools;
use schemars::JsonSchema;
use serde::Serialize;

use super::effort::{Counted, Effort};
use super::reckoning::Reckoning;
use super::setting::{Chosen, Setting};
use super::threat::Threat;
use super::{Odds, why};
use crate::creature::{Creature, Policy};
use crate::dice::CreatureId;
use crate::feature::{Circumstance, Feature, Part, Passive, Predicate, Trigger, When};
use crate::pack::Effect;
use crate::rules::{HeldFeature, Table};
use crate::word::{Id, Name};

/// The odds if one choice goes the other way.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Alternative {
    /// Whose choice it is.
    pub creature: String,
    pub id: Id,
    pub name: Name,
    /// These are the odds with it, at each chance and the lowest cost. False for one that the sheet always uses.
    pub with: bool,
    pub injury: f64,
    pub death: f64,
    pub drop: f64,
    pub damage: f64,
}

/// Something that bears on the answer, and that it does not count.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case", tag = "what")]
pub enum LeftOut {
    /// A choice with too many outcomes to work out as well.
    Choice { name: Name },
    /// Damage to the attacker, which might have stopped the attacks that follow.
    DamageBack { creature: String },
    /// What a spell or feature does in later turns.
    Later { name: Name },
    /// What the spell or feature that is asked about leaves to the table.
    Reminder { name: Name, text: String },
    /// Every option of a feature but this one.
    Options { name: Name, taken: Id },
    /// A feature that waits for something that was not said.
    Unsaid { name: Name, flag: Circumstance },
}

type Choices = Vec<(CreatureId, Id, Name)>;

/// What a threat can do to a creature as it is now. A choice is made only if its owner's sheet says always.
pub fn reckon(table: &Table, creature: &Creature, threat: &Threat, effort: &Effort) -> Counted<Odds> {
    Ok(reckon_choosing(table, creature, threat, None, effort)?.0)
}

fn reckon_choosing(
    table: &Table,
    creature: &Creature,
    threat: &Threat,
    chosen: Option<Chosen>,
    effort: &Effort,
) -> Counted<(Odds, Choices)> {
    let (setting, stats) = (Setting::new(table, creature, threat, chosen), table.stats_of(creature));
    let mut reckoning = Reckoning::new(&setting, effort);
    let ends = reckoning.ends()?;
    let Reckoning { tally, trial, .. } = reckoning;
    let mut odds = tally.odds(stats, setting.target, ends);
    if odds.injury == 0.0 {
        odds.why_none = why::no_injury(stats, &tally, &odds);
    }
    let spared = trial.spared.filter(|_| setting.steps.len() > 1).and_then(|who| table.get(who));
    odds.left_out.extend(spared.map(|it| LeftOut::DamageBack { creature: it.name.to_string() }));
    odds.left_out.extend(tally.assumed.iter().map(|&(name, taken)| LeftOut::Options { name, taken }));
    Ok((odds, trial.choices))
}

/// As [`reckon`], with what each choice would change, and all that is left out.
pub fn reckon_in_full(table: &Table, creature: &Creature, threat: &Threat, effort: &Effort) -> Counted<Odds> {
    let (mut odds, choices) = reckon_choosing(table, creature, threat, None, effort)?;
    for (who, id, name) in choices {
        let owner = if who == creature.id { creature } else { &table[who] };
        let with = match owner.sheet.build.policies.get(&id) {
            Some(Policy::Never) => continue,
            policy => policy != Some(&Policy::Always),
        };
        let chosen = Some((who, id, if with { Policy::Always } else { Policy::Never }));
        let Ok((Odds { injury, death, drop, damage, .. }, _)) =
            reckon_choosing(table, creature, threat, chosen, effort)
        else {
            odds.left_out.push(LeftOut::Choice { name });
            continue;
        };
        let gaps = [injury - odds.injury, death - odds.death, drop - odds.drop, damage - odds.damage];
        if gaps.iter().any(|gap| gap.abs() > 1e-12) {
            let creature = owner.name.to_string();
            odds.choices.push(Alternative { creature, id, name, with, injury, death, drop, damage });
        }
    }
    let (user, told) = match threat {
        Threat::Strikes(strikes) => (strikes.user, strikes.aim.told),
        Threat::Use(used) => {
            let (name, feature) = (used.held.name(), &used.held.feature);
            odds.left_out.extend((used.held.lasting.is_none() && goes_on(feature)).then_some(LeftOut::Later { name }));
            odds.left_out
                .extend((!feature.text.is_empty()).then(|| LeftOut::Reminder { name, text: feature.text.clone() }));
            (Some(table.stats(used.held.bearer)), used.aim.told)
        }
        Threat::Fall { .. } => return Ok(odds),
    };
    for held in user.iter().flat_map(|user| user.held(|it| waits_for(it).next().is_some())) {
        let is_said = |flag: Circumstance| told.has(flag) || user.is_some_and(|it| it.has(Id::new(flag.into())));
        let unsaid = waits_for(HeldFeature::passive(&held)).filter(|&flag| !is_said(flag)).unique();
        odds.left_out.extend(unsaid.map(|flag| LeftOut::Unsaid { name: held.name(), flag }));
    }
    Ok(odds)
}

/// Whether what it leaves behind can deal damage later.
fn goes_on(feature: &Feature) -> bool {
    let harms = |it: &Passive| {
        it.triggers.iter().flat_map(Trigger::steps).any(|step| matches!(step, crate::feature::Step::Damage(_)))
            || it.effects.iter().any(|effect| matches!(effect, Effect::Damage { .. }))
    };
    feature.takes_form() || feature.passives().skip(1).any(harms)
}

/// The circumstances that would add to its owner's attack.
fn waits_for(passive: &Passive) -> impl Iterator<Item = Circumstance> {
    let of_attack = |it: &&Trigger| match it.when {
        When::Hits | When::DealsDamage => true,
        When::Rolls => it.first.all.iter().any(|test| matches!(test, Predicate::Attack | Predicate::Melee)),
        _ => false,
    };
    let parts = passive.triggers.iter().filter(of_attack).flat_map(Trigger::parts);
    let tests = parts.flat_map(|part: &Part| part.all.iter().chain(&part.any));
    tests.filter_map(|test| if let Predicate::Told(flag) = test { Some(*flag) } else { None })
}
