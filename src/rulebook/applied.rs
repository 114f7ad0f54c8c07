//! Keeps `docs/applied.md`, which lists what the library applies and what it only names.

use itertools::Itertools;
use strum::VariantArray;

use crate::feature::{Feature, Grants, Passive, Step};
use crate::generated::keep_current;
use crate::pack::{BASE, Edition, Effect, Pack};
use crate::word::Id;

const HEAD: &str = "# What is applied

Woundbook plays what is under **Applied**. One marked * also shows a line on a part that is left to the table. A
**reminder** is only that line, though it still spends its use or slot, and a spell keeps its save, concentration and
duration. `show` gives the full description of each that a creature has, and [features](features.md) says how to play them.

This page is generated from the built-in library. A year in brackets marks what holds under that edition alone.";

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Extent {
    Whole,
    Partly,
    Reminder,
}

fn extent(feature: &Feature) -> Extent {
    // Giving a lasting effect does something only if that effect does.
    let acts = |step: &Step| !matches!(step, Step::Remind(_) | Step::Apply(_) | Step::End);
    let steps = || feature.passives().flat_map(|it| &it.triggers).flat_map(|it| it.steps());
    let holds = |it: &Passive| !it.figures.is_empty() || it.effects.iter().any(|it| !matches!(it, Effect::Reminder(_)));
    let reminds = |it: &Passive| it.effects.iter().any(|it| matches!(it, Effect::Reminder(_)));
    if !(feature.passives().any(holds) || steps().any(acts) || feature.gives_shape()) {
        Extent::Reminder
    } else if !feature.text.is_empty()
        || feature.passives().any(reminds)
        || steps().any(|it| matches!(it, Step::Remind(_)))
    {
        Extent::Partly
    } else {
        Extent::Whole
    }
}

/// One row, from what it has under each edition.
fn row(title: &str, of: impl Fn(Edition) -> Vec<(&'static str, Extent)>) -> Option<String> {
    let all =
        Edition::VARIANTS.iter().flat_map(|&edition| of(edition).into_iter().unique().map(move |it| (it, edition)));
    let all =
        all.into_group_map().into_iter().sorted_by_key(|((name, _), editions)| (*name, editions[0])).collect_vec();
    let cell = |is_reminder: bool| {
        let name = |((name, extent), editions): &((&str, Extent), Vec<Edition>)| {
            let year = if let [only] = editions[..] { format!(" ({only})") } else { String::new() };
            format!("{name}{}{year}", if *extent == Extent::Partly { "\\*" } else { "" })
        };
        all.iter().filter(|it| (it.0.1 == Extent::Reminder) == is_reminder).map(name).join(", ")
    };
    (!all.is_empty()).then(|| format!("| {title} | {} | {} |", cell(false), cell(true)))
}

fn table(title: &str, first: &str, rows: impl IntoIterator<Item = Option<String>>) -> String {
    format!("## {title}\n\n| {first} | Applied | Reminder |\n|---|---|---|\n{}", rows.into_iter().flatten().join("\n"))
}

#[test]
fn the_list_of_what_is_applied_is_current() {
    let pack = Pack::built_in();
    let told = |feature: &Feature| (feature.name.as_str(), extent(feature));
    let named =
        |ids: Vec<Id>, edition| ids.iter().map(|&id| told(pack.features(edition).get(id).unwrap())).collect_vec();
    let given = |grants: &Grants| grants.features.keys().copied().collect_vec();
    let of_class = |id, edition| {
        let class = pack.classes(edition).get(id).unwrap();
        let granted = [&class.grants].into_iter().chain(class.subclasses.values()).flat_map(given);
        granted.chain(class.choices.iter().copied()).collect_vec()
    };
    let of_species = |id, edition| given(pack.species(edition).get(id).unwrap());
    let [classes, species] = ["classes", "species"].map(|section| pack.ids(section).into_iter().sorted().collect_vec());
    let listed = Edition::VARIANTS.iter().flat_map(|&edition| {
        let of_classes = classes.iter().flat_map(|&id| of_class(id, edition));
        of_classes.chain(species.iter().flat_map(|&id| of_species(id, edition))).collect_vec()
    });
    let listed = listed.collect_vec();
    let class =
        |&id: &Id| row(pack.classes(Edition::Y2014).get(id)?.grants.name.as_str(), |it| named(of_class(id, it), it));
    let people =
        |&id: &Id| row(pack.species(Edition::Y2014).get(id)?.name.as_str(), |it| named(of_species(id, it), it));
    let is_trait = |id: Id, edition| id == BASE.legendary_resistance || pack.traits(edition).get(id).is_some();
    let others = row("Feats, masteries and items", |edition| {
        let is_other = |id: Id| !listed.contains(&id) && !is_trait(id, edition);
        pack.features(edition).iter().filter(|it| is_other(it.0)).map(|it| told(it.1)).collect()
    });
    let traits = row("Monsters' traits", |edition| {
        let all =
            pack.traits(edition).iter().map(|it| it.1).chain(pack.features(edition).get(BASE.legendary_resistance));
        all.map(|it| told(it)).collect()
    });
    let level = |level: u8| {
        row(&level.to_string(), |edition| {
            let all = pack.spells(edition).of_edition().map(|it| it.1);
            all.filter(|it| it.spell.as_ref().is_some_and(|spell| spell.level == level)).map(|it| told(it)).collect()
        })
    };
    let parts = [
        HEAD.to_owned(),
        table("Classes, with their subclasses and choices", "Class", classes.iter().map(class)),
        table("Species", "Species", species.iter().map(people)),
        table("Other features", "Kind", [others, traits]),
        "Traits with a stat block's own figures are read from its wording, and `bestiary NAME` describes them.".into(),
        table("Spells", "Level", (0..=9).map(level)),
    ];
    keep_current("docs/applied.md", &(parts.join("\n\n") + "\n"));
}
