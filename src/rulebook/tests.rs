use itertools::Itertools;

use super::*;
use crate::creature::{Armor, KnownSpell, Rank, Sheet};
use crate::dice::{CreatureId, Random};
use crate::feature::{Variable, When};
use crate::generated::{keep_current, keep_section_current};
use crate::narrate::{Line, LineKind};
use crate::pack::{Field, OPTIONS, Options, Pack, RuleFile, SHIPPED, Shape};
use crate::rules::{Play, Table};
use crate::word::Id;

fn book(changes: &str) -> String {
    let rules = house(changes);
    Rulebook::new(&rules.pack, &rules.options_over(Options::default())).markdown()
}

#[test]
fn the_published_rulebook_and_schema_are_current() {
    keep_current("docs/rulebook.md", &Rulebook::new(&Pack::built_in(), &Options::default()).markdown());
    keep_current("docs/pack.schema.json", &RuleFile::schema());
}

#[test]
fn the_manual_lists_every_key_and_effect() {
    fn value(shape: &Shape) -> String {
        let key = |it: &Field| format!("`{}`{}", it.key, if it.required { "" } else { "?" });
        match shape {
            Shape::Nothing => String::new(),
            Shape::Flag => "true or false".into(),
            Shape::Number(_) => "number".into(),
            Shape::Text(_) => "text".into(),
            Shape::Word(words) if words[0] == "d20" => "kinds of roll".into(),
            Shape::Word(words) if words[0] == "used" => "a moment".into(),
            Shape::Word(words) => words.iter().map(|word| format!("`{word}`")).join(", "),
            Shape::Id(_) => "id".into(),
            Shape::Amount | Shape::Damage => "dice".into(),
            Shape::Formula => "formula".into(),
            Shape::DamageFormula => "formula and type".into(),
            Shape::Map(_, inner) if matches!(**inner, Shape::Number(_)) => "a level for each id".into(),
            Shape::Map(..) => "one for each id".into(),
            Shape::Record(_) if shape.fields().len() > 4 && !["Trigger", "Part"].contains(&shape.name()) => {
                "keys below".into()
            }
            Shape::Choice(_) if !["choice", "roll"].contains(&shape.noun()) => format!("{}s", shape.noun()),
            Shape::Record(_) if ["Trigger", "Part"].contains(&shape.name()) => {
                format!("{}s", shape.name().to_lowercase())
            }
            Shape::List(item) => format!("list of {}", value(item)),
            Shape::Choice(choices) => {
                let choice = |it: &Field| format!("`{}`: {}", it.key, value(&it.shape));
                choices.iter().map(|it| choice(it).trim_end_matches([':', ' ']).to_owned()).join("; or ")
            }
            _ => shape.fields().iter().map(key).join(", "),
        }
    }
    let definition = |section| Shape::of_pack().at(section).and_then(|it| it.at("any")).unwrap();
    let Some(Shape::List(effect)) = definition("feats").at("effects") else { panic!("effects are a list") };
    let recovery = Shape::of_pack().at("recovery").unwrap();
    let shapes = [("injury", definition("injuries")), ("condition", definition("conditions")), ("effect", effect)];
    let keep = |page: &str, name: &str, shape: &Shape, but: &[&Shape]| {
        let own = shape.fields().iter().filter(|it| but.iter().all(|other| other.field(&it.key) != Some(it)));
        let rows = own.map(|it| format!("| `{}` | {} | {} |", it.key, value(&it.shape), it.about));
        keep_section_current(
            page,
            name,
            &format!("| Key | Value | Meaning |\n|---|---|---|\n{}", rows.collect_vec().join("\n")),
        );
    };
    for (name, shape) in shapes.into_iter().chain([("recovery", recovery)]) {
        keep("docs/house-rules.md", name, shape, &[]);
    }
    let item = |shape: &'static Shape, key| shape.at(key).and_then(|it| it.item().or(it.at("any"))).unwrap();
    let feature = definition("features");
    let (lasting, trigger) = (item(feature, "lasting"), item(feature, "triggers"));
    let (test, summons) = (item(trigger, "if"), feature.at("summons").unwrap());
    let shapes = [
        ("feature", feature),
        ("spell", feature.at("spell").unwrap()),
        ("figure", item(feature, "figures")),
        ("trigger", trigger),
        ("test", test),
        ("state", test.at("own").unwrap()),
        ("step", item(trigger, "steps")),
        ("shape", lasting.at("shape").unwrap()),
        ("summons", summons),
        ("block", item(summons, "blocks")),
        ("action", item(item(summons, "blocks"), "actions")),
        ("class", definition("classes")),
    ];
    shapes.into_iter().for_each(|(name, shape)| keep("docs/vocabulary.md", name, shape, &[]));
    keep("docs/vocabulary.md", "lasting", lasting, &[feature]);
    let words = [("moment", schemars::schema_for!(When)), ("variable", schemars::schema_for!(Variable))];
    for (name, schema) in words {
        let row = |it: &serde_json::Value| {
            let words = it["enum"].as_array().into_iter().flatten().chain([&it["const"]]).filter_map(|it| it.as_str());
            let about = it["description"].as_str().unwrap_or("The modifier of that ability.").replace('\n', " ");
            format!("| {} | {about} |", words.map(|word| format!("`{word}`")).join(", "))
        };
        let rows = schema.as_value()["oneOf"].as_array().unwrap().iter().map(row).join("\n");
        keep_section_current("docs/vocabulary.md", name, &format!("| Word | Meaning |\n|---|---|\n{rows}"));
    }
}

#[test]
fn every_pack_in_the_manual_is_valid() {
    let manual = [include_str!("../../docs/house-rules.md"), include_str!("../../docs/features.md")].concat();
    let packs = manual.split("```toml").skip(1).map(|rest| rest.split("```").next().unwrap()).collect_vec();
    assert!(!packs.is_empty());
    for pack in packs {
        let head = if pack.contains("extends") { "" } else { "extends = \"critical-injuries\"\n" };
        assert_eq!(RuleFile::read(&format!("{head}{pack}")).err(), None, "{pack}");
    }
}

#[test]
fn every_option_but_the_edition_changes_the_book() {
    for option in OPTIONS.iter().filter(|option| option.name != "edition") {
        let books = (option.values)().into_iter().map(|value| book(&format!("options.{} = \"{value}\"", option.name)));
        assert!(books.into_iter().all_unique(), "{}", option.name);
    }
}

#[test]
fn the_book_follows_the_pack() {
    let text = book("table.broken-ribs = 3\nrecovery.fix-lasts = 90\nconditions.scarlet-rot.effects = [{ ac = -3 }]");
    for wanted in ["| 2–4 | Broken Ribs |", "roll a d11", "1 hour 30 minutes", "The Scarlet Rot condition: AC -3."] {
        assert!(text.contains(wanted), "{wanted}\n{text}");
    }
    let grim = RuleFile::read(RuleFile::shipped("grim").unwrap()).unwrap();
    let text = Rulebook::new(&grim.pack, &Options::default()).markdown();
    assert!(grim.pack.injuries.values().all(|def| text.contains(&format!("| {} |", def.name))));
    assert!(Pack::built_in().injuries.values().all(|def| !text.contains(&def.name)), "{text}");
}

#[test]
fn a_name_stays_text_in_markdown() {
    assert!(book("injuries.singed.name = \"a|b <i> [x](y)\"").contains(r"| a\|b \<i\> \[x\](y) |"));
}

#[test]
fn only_what_differs_is_listed() {
    let differences = |text: &str| Adoption::new(&Table::default(), &RuleFile::read(text).unwrap()).differences;
    assert_eq!(differences(SHIPPED[0].1), []);
    let [Difference { rule, before, after }] = &differences(&SHIPPED[0].1.replacen("dc = 17", "dc = 9", 1))[..] else {
        panic!("one DC is one difference");
    };
    assert_eq!([rule, before, after], ["Collapsed Lung (injury), quick fix", "DC 17 suspends", "DC 9 suspends"]);
    // Words that read alike must not hide a change.
    assert_eq!(differences(&SHIPPED[0].1.replacen("feet = -5, of = \"ground\"", "feet = -5", 1)).len(), 1);
}

fn house(changes: &str) -> RuleFile {
    RuleFile::read(&format!("extends = \"critical-injuries\"\n{changes}")).unwrap()
}

/// A table with one character in armor, who has this injury and the Tough feat.
fn injured(injury: &str) -> (Table, CreatureId) {
    let mut table = Table::default();
    let (feats, armor) = (vec![Id::new("tough")], Armor::Heavy);
    let sheet = Sheet { name: "Ada".into(), max_hp: Some(10), armor, feats, ..Sheet::default() };
    let (ada, pack) = (table.add(sheet.into()).unwrap(), table.pack.clone());
    let (mut dice, mut events) = (Random::seeded(1), Vec::new());
    Play::new(&mut table, &pack, &mut dice, &mut events).injure(ada, Id::new(injury), None, Some(7)).unwrap();
    (table, ada)
}

#[test]
fn rules_that_would_leave_someone_no_hit_points_are_refused() {
    let (mut table, ada) = injured("singed");
    let refusal = Adoption::carry_out(&mut table, &house("injuries.singed.effects = [{ max-hp = -10 }]")).unwrap_err();
    assert!(refusal.message.contains("Ada's hit point maximum to 0"), "{refusal}");
    Adoption::carry_out(&mut table, &house("injuries.singed.effects = [{ max-hp = -9 }]")).unwrap();
    assert_eq!((table[ada].hp, table.stats(ada).max_hp()), (1, Some(1)));
}

#[test]
fn damage_to_armor_that_can_no_longer_be_repaired_wears_off() {
    let (mut table, ada) = injured("melted");
    assert!(table[ada].injuries[0].on_armor());
    table.adopt(&house("injuries.melted.repair = false"));
    let melted = table[ada].injuries[0];
    assert_eq!((melted.healing_left, melted.timer.map(|timer| timer.turns)), (Some(7), Some(2)));
}

#[test]
fn a_removed_feat_is_marked_as_gone() {
    let (mut table, _) = injured("singed");
    table.adopt(&house("feats.tough = false"));
    let text = Rulebook::new(&table.pack, &table.options).markdown();
    assert!(text.contains("| Tough | Threshold +4. No longer given"), "{text}");
}

#[test]
fn options_that_the_last_pack_set_are_named_when_they_stay() {
    let [gentle, usual] =
        ["gentle", "critical-injuries"].map(|it| RuleFile::read(RuleFile::shipped(it).unwrap()).unwrap());
    let mut table = Table::default();
    let warning = |lines: Vec<Line>| lines.into_iter().find(|line| line.kind == LineKind::Note).map(|line| line.text);
    assert_eq!(warning(Adoption::carry_out(&mut table, &gentle).unwrap()), None);
    let warning = warning(Adoption::carry_out(&mut table, &usual).unwrap()).unwrap();
    assert!(gentle.options.iter().all(|(name, value)| warning.contains(&format!("{name} {value}"))), "{warning}");
}

#[test]
fn a_renamed_injury_is_spelled_both_ways() {
    let spellings = house("injuries.singed.name = \"Badly Burned\"").pack.injury_spellings();
    let singed = spellings.iter().filter(|(_, id)| id.as_str() == "singed").map(|(word, _)| word).collect_vec();
    assert_eq!(singed, ["singed", "badly-burned"]);
    let mut game = crate::Game::new(1);
    game.use_pack("extends = \"critical-injuries\"\ninjuries.singed.name = \"Badly Burned\"").unwrap();
    game.run("add Ada level=5 hp=40").unwrap();
    for line in ["injure Ada badly burned", "cure Ada singed", "injure Ada singed", "cure Ada badly-burned"] {
        assert!(game.run(line).unwrap().sentences().any(|it| it.contains("Badly Burned")), "{line}");
    }
}

#[test]
fn the_book_has_the_features_and_spells_of_the_party_and_not_of_its_foes() {
    let mut table = Table::default();
    table.adopt(&house("[species.stoneborn]\nname = \"Stoneborn\"\nfeatures.relentless-endurance = 3"));
    let mut add = |rank, feature: &str, spell: &str| {
        let mut sheet = Sheet { name: feature.into(), rank, ..Sheet::default() };
        sheet.build.features.push(Id::new(feature));
        sheet.build.spells.push(KnownSpell::new(Id::new(spell)));
        table.add(sheet.into()).unwrap();
    };
    add(Rank::Level(5), "uncanny-dodge", "fireball");
    add(Rank::Cr(Default::default()), "pack-tactics", "bless");
    table.derive_all(false);
    let text = Rulebook::of(&table).markdown();
    for wanted in
        ["| Uncanny Dodge | When it takes", "8d6 fire damage", "| Stoneborn | Features: Relentless Endurance (3). |"]
    {
        assert!(text.contains(wanted), "{wanted}\n{text}");
    }
    assert!(!text.contains("Pack Tactics") && !text.contains("| Bless |"), "{text}");
}

#[test]
fn a_changed_spell_is_compared_with_the_built_in_one() {
    let rules = house("spells.fireball.triggers.1.steps = [{ damage = \"6d6 fire\" }]");
    let [Difference { rule, before, after }] = &Adoption::new(&Table::default(), &rules)
        .differences
        .iter()
        .filter(|it| it.rule.contains("spell"))
        .cloned()
        .collect_vec()[..]
    else {
        panic!("one spell is one difference");
    };
    assert_eq!(rule, "Fireball (spell), effect");
    assert!(before.contains("8d6 fire") && after.contains("6d6 fire"), "{before} {after}");
}
