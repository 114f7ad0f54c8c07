use itertools::Itertools;

use super::*;
use crate::generated::{keep_current, keep_section_current};
use crate::pack::{Field, OPTIONS, RuleFile, SHIPPED, Shape};
use crate::rules::Table;

fn book(changes: &str) -> String {
    let rules = RuleFile::read(&format!("extends = \"critical-injuries\"\n{changes}")).unwrap();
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
            Shape::Word(words) if words.len() > 9 => "kinds of roll".into(),
            Shape::Word(words) => words.iter().map(|word| format!("`{word}`")).join(", "),
            Shape::Id(_) => "id".into(),
            Shape::Amount | Shape::Damage => "dice".into(),
            Shape::List(item) => format!("list of {}", value(item)),
            _ if shape.is_effect() => "effects".into(),
            Shape::Choice(choices) => {
                choices.iter().map(|it| format!("`{}`: {}", it.key, value(&it.shape))).join("; or ")
            }
            _ => shape.fields().iter().map(key).join(", "),
        }
    }
    let definition = |section| Shape::of_pack().at(section).and_then(|it| it.at("any")).unwrap();
    let Some(Shape::List(effect)) = definition("feats").at("effects") else { panic!("effects are a list") };
    let recovery = Shape::of_pack().at("recovery").unwrap();
    let shapes = [("injury", definition("injuries")), ("condition", definition("conditions")), ("effect", effect)];
    for (name, shape) in shapes.into_iter().chain([("recovery", recovery)]) {
        let rows = shape.fields().iter().map(|it| format!("| `{}` | {} | {} |", it.key, value(&it.shape), it.about));
        let table = format!("| Key | Value | Meaning |\n|---|---|---|\n{}", rows.collect_vec().join("\n"));
        keep_section_current("docs/house-rules.md", name, &table);
    }
}

#[test]
fn every_pack_in_the_manual_is_valid() {
    let manual = include_str!("../../docs/house-rules.md");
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
