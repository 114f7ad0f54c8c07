//! No pack can hang or crash the program: tried on seeded random packs, under random play.

use proptest::prelude::*;
use serde_json::{Map, Value, json};

use super::Campaign;
use super::random_play::seated;
use crate::dice::{DiceMode, Random};
use crate::pack::{Options, Pack, RuleFile, SHIPPED, Shape};
use crate::rulebook::{Adoption, Rulebook};
use crate::tracker::tests::random_lines::{config, line};

struct Generator {
    random: Random,
    built_in: Value,
}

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
            Shape::Id(section) => json!(section.as_ref().map_or("lungs".into(), |section| self.id(section))),
            Shape::Amount => json!(self.one_of(["0", "-2", "1d4", "100d100+1000", "-100d100-1000"])),
            Shape::Damage => {
                json!(format!("{} {}", self.one_of(["0", "1d4", "40", "100d100+1000"]), self.id("damage-types")))
            }
            Shape::List(item) => (0..self.one_of([1, 1, 2, 3])).map(|_| self.value(item)).collect(),
            Shape::Record(fields) => {
                let wanted: Vec<_> = fields.iter().filter(|it| it.required || self.random.roll(3) == 1).collect();
                wanted.into_iter().map(|it| (it.key.clone(), self.value(&it.shape))).collect::<Map<_, _>>().into()
            }
            Shape::Map(..) => json!({ self.id("injuries"): self.one_of([1, 2, 500]) }),
            Shape::Choice(choices) => match self.one_of(choices) {
                choice if choice.shape == Shape::Nothing => json!(choice.key),
                choice => json!({ &choice.key: self.value(&choice.shape) }),
            },
        }
    }

    /// The built-in pack with each of many random changes that the checks allow.
    fn rules(seed: u64) -> RuleFile {
        let mut this = Self { random: Random::seeded(seed), built_in: json!(Pack::built_in()) };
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
