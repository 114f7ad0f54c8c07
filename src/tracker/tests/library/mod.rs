//! Every applied feature and trait, of the library and of the bestiaries, changes some result.
//!
//! Each is played beside a hollow copy, which costs the same and does nothing, with the same dice. What is played is
//! drawn at random from what its own triggers and effects speak of, until the two tables differ.

mod arena;
mod trial;

use std::collections::HashMap;
use std::sync::Arc;

use arena::Arena;
use itertools::Itertools;
use trial::{Move, Trial};

use crate::bestiary::Bestiary;
use crate::creature::{ClassLevel, GrantedBy, Sheet};
use crate::feature::{Feature, Passive, Step};
use crate::pack::{Edition, Effect};
use crate::word::Id;

const TRIALS: u64 = 1500;

/// It keeps its costs, rolls and reminders, and the names of its lasting effects.
fn hollow(feature: &Feature) -> Feature {
    let empty = |passive: &mut Passive| {
        passive.effects.retain(|it| matches!(it, Effect::Reminder(_)));
        passive.figures.clear();
        let parts = passive.triggers.iter_mut().flat_map(|it| std::iter::once(&mut it.first).chain(&mut it.then));
        for steps in parts.flat_map(|part| [&mut part.steps, &mut part.otherwise]) {
            steps.retain(|it| matches!(it, Step::Remind(_) | Step::Apply(_) | Step::End | Step::Count(_)));
        }
    };
    let mut feature = feature.clone();
    empty(&mut feature.passive);
    for lasting in feature.lasting.values_mut() {
        empty(&mut lasting.passive);
        lasting.shape = None;
    }
    feature
}

impl Arena {
    fn shows(&self, feature: &Arc<Feature>, empty: &Arc<Feature>, hosts: &[Sheet]) -> bool {
        let seated = |sheet: &Sheet| {
            let place = sheet.derived.features.iter().position(|it| it.feature == *feature)?;
            let mut table = self.table.clone();
            table.add(Arc::new(sheet.clone())).unwrap();
            Some((table, place, sheet.derived.features[place].id))
        };
        let tables = hosts.iter().filter_map(seated).collect_vec();
        (0..TRIALS).zip(tables.iter().cycle()).any(|(seed, (table, place, id))| {
            let mut real = table.clone();
            let (mut trial, before) = Trial::new(self, feature, &mut real, seed);
            let mut control = real.clone();
            let granted = &mut control[trial.who[0]].sheet_mut().derived.features[*place];
            (granted.feature, granted.figures) = (empty.clone(), Vec::new());
            let moves = [Move::Initiative].into_iter().chain(before).chain(trial.moves(*id, feature));
            (seed * 1000..)
                .zip(moves)
                .any(|(seed, it)| trial.result(&mut real, it, seed) != trial.result(&mut control, it, seed))
        })
    }
}

/// Each definition is tried once, with the first creature that has it.
#[derive(Default)]
struct Survey {
    seen: HashMap<&'static str, Vec<Arc<Feature>>>,
    shown: usize,
    idle: Vec<String>,
}

impl Survey {
    fn try_out(&mut self, arena: &Arena, feature: &Arc<Feature>, hosts: impl FnOnce() -> Vec<Sheet>) {
        let namesakes = self.seen.entry(feature.name.as_str()).or_default();
        if namesakes.contains(feature) {
            return;
        }
        namesakes.push(feature.clone());
        let empty = Arc::new(hollow(feature));
        if empty != *feature {
            let hosts = hosts();
            match arena.shows(feature, &empty, &hosts) {
                true => self.shown += 1,
                false => {
                    self.idle.push(format!("{} ({}, {})", feature.name, hosts[0].name, arena.table.options.edition))
                }
            }
        }
    }

    fn classes_and_species(&mut self, arena: &Arena) {
        let (pack, edition) = (&*arena.table.pack, arena.table.options.edition);
        let mut try_from = |id: Id, level: u8, build: &dyn Fn(&mut Sheet)| {
            let feature = pack.features(edition).get(id).unwrap();
            self.try_out(arena, feature, || [level, 20].map(|level| arena.host(pack, feature, level, build)).into());
        };
        for (class, def) in pack.classes(edition).iter() {
            let subclasses = def.subclasses.iter().map(|(&id, grants)| (Some(id), grants));
            for (subclass, grants) in [(None, &def.grants)].into_iter().chain(subclasses) {
                let of_class = |sheet: &mut Sheet| {
                    sheet.build.classes = vec![ClassLevel { class, levels: None }];
                    sheet.build.subclasses.extend(subclass);
                };
                grants.features.iter().for_each(|(&id, &level)| try_from(id, level, &of_class));
                for &id in &def.choices {
                    try_from(id, 10, &|sheet| {
                        of_class(sheet);
                        sheet.build.features.push(id);
                    });
                }
            }
        }
        for (species, grants) in pack.species(edition).iter() {
            grants
                .features
                .iter()
                .for_each(|(&id, &level)| try_from(id, level, &|it| it.build.species = Some(species)));
        }
    }

    fn monsters(&mut self, arena: &Arena) {
        let (bestiary, edition) = (Bestiary::default(), arena.table.options.edition);
        for monster in bestiary.search(&Default::default(), edition) {
            let mut sheet = Sheet::clone(&monster);
            sheet.derive(&arena.table.pack, edition, false);
            for granted in sheet.derived.features.iter().filter(|it| it.by != GrantedBy::Spell) {
                self.try_out(arena, &granted.feature, || vec![sheet.clone()]);
            }
        }
    }

    /// Feats, masteries, items, and the traits that no monster has.
    fn the_rest(&mut self, arena: &Arena) {
        let (pack, edition) = (&*arena.table.pack, arena.table.options.edition);
        for (id, feature) in pack.features(edition).iter().chain(pack.traits(edition).iter()) {
            self.try_out(arena, feature, || vec![arena.alone_with(id, feature)]);
        }
    }
}

#[test]
fn every_applied_feature_and_trait_changes_a_result() {
    let (arenas, mut survey) = ([Edition::Y2014, Edition::Y2024].map(Arena::new), Survey::default());
    for pass in [Survey::classes_and_species, Survey::monsters, Survey::the_rest] {
        arenas.iter().for_each(|arena| pass(&mut survey, arena));
    }
    assert!(survey.idle.is_empty(), "these changed nothing:\n{}", survey.idle.join("\n"));
    assert!(survey.shown > 600, "only {} were tried", survey.shown);
}

#[test]
fn a_feature_that_can_never_apply_is_caught() {
    let (arena, mut survey) = (Arena::new(Edition::Y2014), Survey::default());
    for test in ["melee", "spell"] {
        let triggers = serde_json::json!([{ "when": "hits", "if": ["weapon", test], "steps": [{ "damage": "1" }] }]);
        let feature =
            Arc::new(serde_json::from_value(serde_json::json!({ "name": test, "triggers": triggers })).unwrap());
        survey.try_out(&arena, &feature, || vec![arena.alone_with(Id::new(test), &feature)]);
    }
    assert_eq!((survey.shown, survey.idle), (1, vec!["spell (Hero, 2014)".to_owned()]));
}
