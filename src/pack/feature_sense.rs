//! What is well formed in a feature, a spell, a class or a species, and still cannot work.
//!
//! These checks read the library, which a later release may change. So a file must pass them, and a stored pack need not.

use std::cell::LazyCell;

use itertools::Itertools;
use strum::VariantArray;

use super::fault::{unknown, within};
use super::sense::needs_limb;
use super::{BASE, Edition, Fault, Pack};
use crate::feature::{
    Circumstance, Feature, Grants, Part, Passive, Predicate, Recipient, Refill, State, Step, Trigger, When,
};
use crate::limits;
use crate::word::{Id, listed};

pub(super) fn faults(pack: &Pack) -> Vec<Fault> {
    let (mut faults, states) = (Vec::new(), LazyCell::new(|| states(pack)));
    for (section, all) in [("features", &pack.features), ("spells", &pack.spells)] {
        for (&id, feature) in all {
            let is_state = |id| pack.conditions.contains_key(&id) || states.contains(&id);
            let mut reader = Reader { pack, id, feature, is_state: &is_state, faults: &mut faults };
            reader.feature(&within(section, id), section == "spells");
        }
    }
    for (id, class) in &pack.classes {
        let place = within("classes", id);
        grants(pack, &class.grants, &place, &mut faults);
        for (id, subclass) in &class.subclasses {
            grants(pack, subclass, &format!("{place}.subclasses.{id}"), &mut faults);
        }
        for (number, &choice) in (1..).zip(&class.choices) {
            faults.extend(unknown_in(pack, "features", choice, &format!("{place}.choices.{number}")));
        }
    }
    pack.species.iter().for_each(|(id, species)| grants(pack, species, &within("species", id), &mut faults));
    faults
}

fn features(pack: &Pack) -> impl Iterator<Item = (Id, &Feature)> {
    let of_edition = |&edition: &Edition| pack.features(edition).iter().chain(pack.spells(edition).iter());
    Edition::VARIANTS.iter().flat_map(of_edition).map(|(id, feature)| (id, &**feature))
}

/// All that a creature can have beside the pack's conditions.
fn states(pack: &Pack) -> Vec<Id> {
    let lasting = features(pack).flat_map(|(id, feature)| feature.lasting.keys().copied().chain([id]));
    let told = Circumstance::VARIANTS.iter().map(|it| Id::new(it.into()));
    lasting.chain(told).chain([BASE.summoned]).unique().collect()
}

fn unknown_in(pack: &Pack, section: &str, id: Id, place: &str) -> Option<Fault> {
    let all = pack.ids(section);
    let (what, other) = match section {
        "features" => ("feature", Some("spells")),
        "spells" => ("spell", Some("features")),
        _ => ("class", None),
    };
    let message = match other.filter(|other| pack.ids(other).contains(&id)) {
        _ if all.contains(&id) => return None,
        Some(other) => format!("\"{id}\" is no {what}. List it under {other}."),
        None => unknown_or(id, what, &all, &format!("Define it under [{section}.{id}].")),
    };
    Some(Fault { misses: Some(within(section, id)), ..Fault::new(place, message) })
}

/// Names the nearest, or else gives the cure, since the list is too long to show.
fn unknown_or(id: Id, what: &str, all: &[Id], cure: &str) -> String {
    let near = crate::word::nearest(id.as_str(), all.iter().map(|id| id.as_str()));
    let cure = if near.is_empty() { format!(" {cure}") } else { String::new() };
    crate::word::Miss::Unknown(near).explain(id.as_str(), what) + &cure
}

fn grants(pack: &Pack, grants: &Grants, place: &str, faults: &mut Vec<Fault>) {
    for (section, all) in [("features", &grants.features), ("spells", &grants.spells)] {
        for (&id, &level) in all {
            let place = format!("{place}.{section}.{id}");
            faults.extend(unknown_in(pack, section, id, &place));
            if !(1..=limits::SCORE).contains(&level.into()) {
                faults.push(Fault::about(&place, format!("must be a level from 1 to {}.", limits::SCORE)));
            }
        }
    }
}

/// The moments at which a step that changes a roll or a blow has one in hand.
fn moments_of(step: &Step) -> Option<&'static [When]> {
    use When::*;
    Some(match step {
        Step::Advantage => &[Rolls, Rolled, IsAttacked, ForcesSave, Casts],
        Step::Disadvantage => &[Rolls, IsAttacked, ForcesSave, Casts],
        Step::NoAdvantage => &[Rolls, IsAttacked],
        Step::Add(_) => &[Rolls, Rolled, IsAttacked, IsHit, Casts, Heals, IsHealed],
        Step::Ac(_) => &[IsAttacked, IsHit, Rolls, Rolled],
        Step::Reroll | Step::AtLeast(_) | Step::Total(_) => &[Rolled, IsHit],
        Step::Succeed => &[Rolls, Rolled, FailsSave, IsAttacked, Casts],
        Step::Crit => &[Hits, Rolls, Rolled, IsAttacked, IsHit, DealsDamage],
        Step::Reduce(_) | Step::Resist | Step::Absorb => &[TakesDamage],
        Step::Halve => &[TakesDamage, Hits, DealsDamage],
        Step::Cancel => &[TakesDamage, Rolls, ForcesSave, Rolled, IsAttacked, IsHit, Casts],
        Step::StayAt(_) => &[WouldDrop, WouldDie],
        Step::Dice(_) => &[Hits, DealsDamage, Heals, IsHealed, Casts, Used],
        Step::Instead(_) | Step::Magical => &[Hits, DealsDamage],
        Step::RerollLowest(_) | Step::Forgo { .. } | Step::IgnoreResistance => &[Hits, DealsDamage],
        Step::NoSlot(_) => &[SpendsSlot],
        Step::DamageType(_) => &[Hits, DealsDamage, Casts, Used],
        Step::HalfAnyway | Step::SpareAllies => &[Casts],
        _ => return None,
    })
}

fn word_of(step: &Step) -> String {
    let step = serde_json::json!(step);
    step.as_str().or_else(|| Some(step.as_object()?.keys().next()?)).unwrap_or_default().to_owned()
}

struct Reader<'a> {
    pack: &'a Pack,
    id: Id,
    feature: &'a Feature,
    is_state: &'a dyn Fn(Id) -> bool,
    faults: &'a mut Vec<Fault>,
}

impl Reader<'_> {
    fn fault(&mut self, place: &str, message: impl Into<String>) {
        self.faults.push(Fault::new(place, message));
    }

    fn triggers(&self) -> impl Iterator<Item = &Trigger> {
        self.feature.passives().flat_map(|passive| &passive.triggers)
    }

    fn feature(&mut self, place: &str, is_spell: bool) {
        let (feature, id) = (self.feature, self.id);
        match &feature.spell {
            None if is_spell => self.faults.push(
                Fault::new(place, "A spell needs its level. Add: spell = { level = 1 }")
                    .in_form(&within(place, "spell.level"), "It is needed too: 0 for a cantrip."),
            ),
            Some(_) if !is_spell => self.fault(&within(place, "spell"), format!("Move a spell to [spells.{id}].")),
            Some(spell) => {
                let unknown = |(number, &class)| {
                    unknown_in(self.pack, "classes", class, &format!("{place}.spell.classes.{number}"))
                };
                self.faults.extend((1..).zip(&spell.classes).filter_map(unknown));
            }
            None => {}
        }
        if feature.uses.is_none() && (feature.refill != Refill::default() || feature.short_rest_from.is_some()) {
            self.fault(&within(place, "refill"), "There are no uses to come back. Give it uses, or take this out.");
        }
        let replaces =
            feature.replaces.and_then(|id| unknown_in(self.pack, "features", id, &within(place, "replaces")));
        self.faults.extend(replaces);
        let before = self.faults.len();
        self.passive(&feature.passive, place, false);
        for (&id, lasting) in &feature.lasting {
            let place = format!("{place}.lasting.{id}");
            self.passive(&lasting.passive, &place, true);
            lasting.while_has.into_iter().for_each(|id| self.state(id, &within(&place, "while")));
        }
        // One that was misspelt where it is given would be no news.
        let is_sound = self.faults.len() == before;
        for &lasting in feature.lasting.keys().filter(|&&lasting| is_sound && lasting != id) {
            let is_zone = feature.passives().any(|passive| passive.zone == Some(lasting));
            if !is_zone && self.triggers().flat_map(Trigger::steps).all(|step| *step != Step::Apply(lasting)) {
                let cure = format!("Add a step {{ apply = \"{lasting}\" }}, or take it out");
                self.fault(&format!("{place}.lasting.{lasting}"), format!("Nothing gives \"{lasting}\". {cure}."));
            }
        }
    }

    fn passive(&mut self, passive: &Passive, place: &str, is_lasting: bool) {
        for (number, effect) in (1..).zip(&passive.effects) {
            let place = format!("{place}.effects.{number}");
            if needs_limb(effect) {
                self.fault(&place, "Only an injury is on a limb, so this effect would do nothing. Take it out.");
            } else if effect.is_one_off() && !is_lasting {
                self.fault(
                    &place,
                    "A feature has no start, so this effect would do nothing. Move it to a lasting effect.",
                );
            }
        }
        passive.zone.into_iter().for_each(|id| self.lasting(id, &within(place, "zone")));
        for (number, trigger) in (1..).zip(&passive.triggers) {
            self.trigger(trigger, &format!("{place}.triggers.{number}"), is_lasting);
        }
    }

    fn trigger(&mut self, trigger: &Trigger, place: &str, is_lasting: bool) {
        if matches!(trigger.when, When::Enters | When::Ends) && !is_lasting {
            let message = format!("\"{}\" is a moment of a lasting effect. Move the trigger to one.", trigger.when);
            self.fault(&within(place, "when"), message);
        }
        match trigger.spends {
            Some(pool) => self.pool(pool, &within(place, "spends")),
            None if trigger.cost.is_some() => {
                self.fault(&within(place, "cost"), "A cost is counted in a feature's uses. Name that one with spends.");
            }
            None => {}
        }
        let places = [place.to_owned()].into_iter().chain((1..).map(|number| format!("{place}.then.{number}")));
        trigger.parts().zip(places).for_each(|(part, place)| self.part(trigger, part, &place, is_lasting));
    }

    fn part(&mut self, trigger: &Trigger, part: &Part, place: &str, is_lasting: bool) {
        let needs_roll = [("otherwise", !part.otherwise.is_empty()), ("half", part.half)];
        for (key, _) in needs_roll.into_iter().filter(|it| it.1 && part.roll.is_none()) {
            let cure = "Give it one, such as roll = { save = \"dex\" }";
            let fault =
                Fault::new(&within(place, key), format!("\"{key}\" follows a roll, and there is none. {cure}."));
            self.faults.push(fault.in_form(&within(place, key), "It follows a roll, and there is none. Choose one."));
        }
        if part.bonus.is_some() && !part.is_attack() {
            self.fault(&within(place, "bonus"), "A bonus to hit needs an attack as its roll. Give it one.");
        }
        if part.to == Recipient::Within && self.feature.passives().all(|it| it.zone.or(it.shares_zone).is_none()) {
            self.fault(&within(place, "to"), "Nobody can be within it, since it has no zone. Give it one.");
        }
        for (key, tests) in
            [("if", &part.all), ("any", &part.any), ("unless", &part.unless), ("edge-if", &part.edge_if)]
        {
            (1..).zip(tests).for_each(|(number, it)| self.test(it, &format!("{place}.{key}.{number}"), is_lasting));
        }
        for (key, steps) in [("steps", &part.steps), ("otherwise", &part.otherwise)] {
            for (number, step) in (1..).zip(steps) {
                self.step(trigger, step, &format!("{place}.{key}.{number}"), is_lasting);
            }
        }
    }

    fn test(&mut self, test: &Predicate, place: &str, is_lasting: bool) {
        match test {
            Predicate::Against(ids) | Predicate::Own(State::Has(ids)) | Predicate::Other(State::Has(ids)) => {
                ids.iter().for_each(|&id| self.state(id, place));
            }
            Predicate::Own(State::HasMine(id)) | Predicate::Other(State::HasMine(id)) => self.state(*id, place),
            Predicate::Chosen(option) if self.triggers().all(|it| !it.options.contains(option)) => {
                let options = self.triggers().flat_map(|it| &it.options).map(|id| id.as_str()).unique().collect_vec();
                let cure = if options.is_empty() { " List it in a trigger's options." } else { "" };
                self.fault(place, unknown(option.as_str(), "option", options) + cure);
            }
            Predicate::LeftAtMost { pool, .. } => self.pool(*pool, place),
            Predicate::With(ids) => ids.iter().for_each(|&id| self.state(id, place)),
            Predicate::Own(State::Feature(id)) | Predicate::Other(State::Feature(id)) => {
                self.faults.extend(unknown_in(self.pack, "features", *id, place));
            }
            Predicate::Failures(_) | Predicate::Successes(_) if !is_lasting => {
                self.fault(place, "Only a lasting effect counts failures and successes. Move the trigger to one.");
            }
            _ => {}
        }
    }

    fn step(&mut self, trigger: &Trigger, step: &Step, place: &str, is_lasting: bool) {
        if let Some(moments) = moments_of(step).filter(|moments| !moments.contains(&trigger.when)) {
            let (word, when, moments) = (word_of(step), trigger.when, listed(moments, "or"));
            return self
                .fault(place, format!("\"{word}\" does nothing at the moment \"{when}\". Set when to {moments}."));
        }
        match step {
            Step::Apply(id) if *id != self.id => self.lasting(*id, place),
            Step::Remove(ids) | Step::RemoveOne(ids) => ids.iter().for_each(|&id| self.state(id, place)),
            Step::Restore { pool, .. } | Step::RestoreTo { pool, .. } => self.pool(*pool, place),
            Step::End | Step::Count(_) if !is_lasting => {
                let word = word_of(step);
                self.fault(
                    place,
                    format!("\"{word}\" works only in a lasting effect's trigger. Move the trigger to one."),
                );
            }
            _ => {}
        }
    }

    fn lasting(&mut self, id: Id, place: &str) {
        let (all, name) = (&self.feature.lasting, self.feature.name);
        if all.contains_key(&id) {
            return;
        }
        let cure = match all.len() {
            _ if self.pack.conditions.contains_key(&id) => {
                format!("Define it as lasting.{id}, or give the condition with no end as {{ condition = \"{id}\" }}.")
            }
            0 => format!("Define it as lasting.{id}."),
            _ => format!("Choose {}, or define it as lasting.{id}.", listed(all.keys(), "or")),
        };
        self.fault(place, format!("{name} has no lasting effect \"{id}\". {cure}"));
    }

    fn state(&mut self, id: Id, place: &str) {
        if !self.feature.lasting.contains_key(&id) && !(self.is_state)(id) {
            let all = self.pack.conditions.keys().copied().chain(states(self.pack)).unique().collect_vec();
            let cure = format!("For a condition of your own, define [conditions.{id}].");
            let fault = Fault::new(place, unknown_or(id, "condition or lasting effect", &all, &cure));
            self.faults.push(Fault { misses: Some(within("conditions", id)), ..fault });
        }
    }

    fn pool(&mut self, id: Id, place: &str) {
        let named = || features(self.pack).filter(move |it| it.0 == id).map(|it| it.1);
        let is_own = id == self.feature.replaces.unwrap_or(self.id);
        let mut versions = features(self.pack).filter(|(own, it)| it.replaces.unwrap_or(*own) == id);
        let has_uses = if is_own { self.feature.uses.is_some() } else { versions.any(|it| it.1.uses.is_some()) };
        if has_uses {
            return;
        }
        let pools = features(self.pack).filter(|it| it.1.uses.is_some()).map(|it| it.0).unique().collect_vec();
        let message = match named().next() {
            Some(feature) => format!("{} has no uses to count. Give it some, as in uses = 3.", feature.name),
            None => unknown_or(id, "feature with uses called", &pools, "Name this one, or another that has uses."),
        };
        self.faults.push(Fault { misses: Some(within("features", id)), ..Fault::new(place, message) });
    }
}
