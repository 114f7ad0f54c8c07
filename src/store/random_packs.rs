//! No pack can hang or crash the program: tried on seeded random packs, under random play.

use proptest::prelude::*;
use serde_json::{Map, Value, json};

use super::Campaign;
use super::random_play::seated;
use crate::dice::{DiceMode, Random};
use crate::pack::{Field, Options, Pack, RuleFile, SHIPPED, Shape};
use crate::rulebook::{Adoption, Rulebook};
use crate::tracker::tests::random_lines::{config, line};

struct Generator {
    random: Random,
    built_in: Value,
    /// For where any id will do.
    free_ids: &'static [&'static str],
}

const FORMULAS: [&str; 8] =
    ["0", "1", "-3", "2d6+level", "1000000*1000000", "100d100+damage", "-100d100", "(amount)d(maximum)"];

impl Generator {
    fn one_of<T>(&mut self, items: impl IntoIterator<Item = T>) -> T {
        let mut items: Vec<_> = items.into_iter().collect();
        items.swap_remove(self.random.roll(items.len() as u32) as usize - 1)
    }

    fn id(&mut self, section: &str) -> String {
        self.one_of(self.built_in[section].as_object().unwrap().keys().cloned().collect::<Vec<_>>())
    }

    /// Leans to the limits, since that is where sums overflow.
    fn value(&mut self, shape: &Shape) -> Value {
        match shape {
            Shape::Nothing | Shape::Flag => json!(self.one_of([true, false])),
            Shape::Number(range) => {
                let number = self.one_of([i64::MIN, -5, 0, 1, 2, 3, 12, i64::MAX]);
                json!(number.clamp(*range.start(), *range.end()))
            }
            Shape::Text(_) => json!(self.one_of(["Ache", "<b>\"é\" \\ | 🐉", "7"])),
            Shape::Word(words) => json!(self.one_of(words)),
            Shape::Id(Some(section)) => json!(self.id(section)),
            Shape::Id(None) => json!(self.one_of(self.free_ids.to_vec())),
            Shape::Amount => json!(self.one_of(["0", "-2", "1d4", "100d100+1000", "-100d100-1000"])),
            Shape::Damage => {
                json!(format!("{} {}", self.one_of(["0", "1d4", "40", "100d100+1000"]), self.id("damage-types")))
            }
            Shape::Formula => json!(self.one_of(FORMULAS)),
            Shape::DamageFormula => json!(format!("{} {}", self.one_of(FORMULAS), self.id("damage-types"))),
            Shape::Map(_, inner) if inner.name() == "Lasting" => {
                json!({ "odd": self.value(inner), "own": self.value(inner) })
            }
            Shape::List(item) => (0..self.one_of([1, 1, 2, 3])).map(|_| self.value(item)).collect(),
            Shape::Record(fields) => {
                let wanted: Vec<_> = fields.iter().filter(|it| it.required || self.random.roll(3) == 1).collect();
                let value = |it: &Field| match it.length.zip(it.shape.item()) {
                    Some((length, item)) => (it.key.clone(), (0..length).map(|_| self.value(item)).collect()),
                    None => (it.key.clone(), self.value(&it.shape)),
                };
                wanted.into_iter().map(value).collect::<Map<_, _>>().into()
            }
            Shape::Map(..) => json!({ self.id("injuries"): self.one_of([1, 2, 500]) }),
            Shape::Choice(choices) => match self.one_of(choices.iter()) {
                choice if choice.shape == Shape::Nothing => json!(choice.key),
                choice => json!({ &choice.key: self.value(&choice.shape) }),
            },
        }
    }

    /// The built-in pack with each of many random changes that the checks allow.
    fn rules(seed: u64) -> RuleFile {
        let mut this = Self { random: Random::seeded(seed), built_in: json!(Pack::built_in()), free_ids: &["lungs"] };
        let mut pack = (*Pack::built_in()).clone();
        for _ in 0..40 {
            let mut whole = json!(pack);
            let key = this.one_of([
                "injuries",
                "injuries",
                "injuries",
                "conditions",
                "conditions",
                "feats",
                "damage-types",
                "",
            ]);
            if let Some(shape) = Shape::of_pack().at(key).and_then(|section| section.at("")) {
                let id = this.id(key);
                whole[key][&id] = this.value(shape);
                if this.random.roll(10) == 1 {
                    whole[key].as_object_mut().unwrap().shift_remove(&id);
                }
            } else {
                let key = this.one_of(["table", "recovery", "fall-injury", "missing-part-injury"]);
                whole[key] = this.value(Shape::of_pack().at(key).unwrap());
            }
            let changed: Pack = serde_json::from_value(whole).unwrap();
            let mut spellings = changed.injury_spellings().into_iter().map(|(word, _)| crate::word::fold(&word));
            if changed.checked().is_ok() && itertools::Itertools::all_unique(&mut spellings) {
                pack = changed;
            }
        }
        RuleFile::of(&pack, &Options::default())
    }
}

/// A pack with a feature and a spell that have the right shape, whether or not they make sense.
fn with_features(seed: u64) -> RuleFile {
    let free_ids = &["odd", "own", "prone", "fire"];
    let mut this = Generator { random: Random::seeded(seed), built_in: json!(Pack::built_in()), free_ids };
    let (shape, mut pack) = (Shape::of_pack().at("features").unwrap().at("").unwrap(), (*Pack::built_in()).clone());
    for (section, id) in [("features", "odd"), ("spells", "own")] {
        let is_sound = |pack: &Pack| pack.checked().is_ok();
        let tries = std::iter::repeat_with(|| {
            let (mut whole, mut feature) = (json!(pack), this.value(shape));
            feature["triggers"] = this.value(shape.at("triggers").unwrap());
            feature["spell"] = if section == "spells" { this.value(shape.at("spell").unwrap()) } else { Value::Null };
            feature.as_object_mut().unwrap().retain(|_, value| !value.is_null());
            whole[section][id] = feature;
            serde_json::from_value(whole).unwrap()
        });
        pack = { tries }.find(is_sound).unwrap();
    }
    RuleFile::of(&pack, &Options::default())
}

fn adopt(campaign: &mut Campaign, rules: &RuleFile) {
    let injuries = |campaign: &Campaign| -> Vec<_> {
        campaign.table().creatures.iter().flat_map(|it| it.injuries.iter().map(|injury| injury.id)).collect()
    };
    let before = injuries(campaign);
    let (was, mut would_be) = (campaign.table(), campaign.table().clone());
    would_be.adopt(rules);
    let emptied =
        was.living().any(|it| [was, &would_be].map(|at| at.stats(it.id).max_hp() == Some(0)) == [false, true]);
    assert_eq!(campaign.change("rules", |table| Adoption::carry_out(table, rules)).is_err(), emptied);
    let table = campaign.table();
    assert_eq!(injuries(campaign), before);
    assert!(before.iter().all(|id| table.pack.injuries.contains_key(id)));
    assert_eq!(table.pack.checked(), Ok(()));
    assert!(Rulebook::new(&table.pack, &table.options).markdown().contains("## Death saves"));
}

proptest! {
    #![proptest_config(config(12))]

    #[test]
    fn any_pack_is_played_written_and_left(seeds: [u64; 2], lines in prop::collection::vec(line(), 160)) {
        let mut campaign = seated(Campaign::in_memory().unwrap(), seeds[0]);
        for (seed, lines) in seeds.into_iter().zip(lines.chunks(80)) {
            let rules = Generator::rules(seed);
            for text in [rules.whole(), rules.changes()] {
                prop_assert_eq!(json!(RuleFile::read(&text).unwrap().pack).to_string(), json!(rules.pack).to_string());
            }
            adopt(&mut campaign, &rules);
            for line in lines {
                _ = campaign.run(line, DiceMode::Auto);
            }
            for creature in &campaign.table().creatures {
                let max = campaign.table().stats_of(creature).max_hp().unwrap_or(0);
                prop_assert!((0..=max.max(1)).contains(&creature.hp), "{creature:?}");
            }
            // What was saved must open again.
            super::rows::load(campaign.connection()).map_err(|fault| fault.refusal(None)).unwrap();
        }
    }
}

proptest! {
    #![proptest_config(config(24))]

    #[test]
    fn any_feature_is_described_played_and_stored(seed: u64, lines in prop::collection::vec(line(), 40)) {
        let mut campaign = seated(Campaign::in_memory().unwrap(), seed);
        adopt(&mut campaign, &with_features(seed));
        _ = campaign.run("set Ada,Bo,Wight features=odd spells=own slots=2,2", DiceMode::Auto);
        let uses = ["use Ada odd Bo", "cast Wight own Ada,Bo", "use Bo odd Wight 5", "cast Ada own Ada", "show Ada"];
        for (line, used) in lines.iter().zip(uses.iter().cycle()) {
            _ = (campaign.run(line, DiceMode::Auto), campaign.run(used, DiceMode::Auto));
        }
        super::rows::load(campaign.connection()).map_err(|fault| fault.refusal(None)).unwrap();
    }
}

proptest! {
    #![proptest_config(config(100))]

    #[test]
    fn a_mangled_pack_is_read_or_explained(pack in 1..SHIPPED.len(), cuts: [(prop::sample::Index, u8); 2]) {
        let mut text: Vec<char> = SHIPPED[pack].1.chars().collect();
        let scraps = ["", "é", "\"", "[", "}", "\n", "-", "9999999999", "\u{0}", " = false\n", "."];
        for (place, scrap) in cuts {
            let place = place.index(text.len());
            text.splice(place..=place, scraps[usize::from(scrap) % scraps.len()].chars());
        }
        let text: String = text.into_iter().collect();
        match RuleFile::read(&text) {
            Ok(rules) => prop_assert_eq!(rules.pack.checked(), Ok(())),
            Err(faults) => for fault in faults.0 {
                prop_assert!(fault.span.is_none_or(|span| text.get(span).is_some()));
                prop_assert!(!fault.message.contains(char::is_control) && !fault.message.contains("no rule pack"));
            },
        }
    }
}
