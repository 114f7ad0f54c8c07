//! Every difference between a creature's old sheet and its new one, in words.

use itertools::Itertools;
use strum::VariantArray;

use crate::creature::{Ability, Sheet, Skill};
use crate::dice::CreatureId;
use crate::narrate::describe_action;
use crate::rules::Table;
use crate::word::{Id, listed};

/// `level 5 to 6, threshold 19 to 20; gains Longbow; loses resistance to fire`.
pub fn changes(before: &Table, after: &Table, who: CreatureId) -> String {
    let (old, new) = (before[who].own_sheet(), after[who].own_sheet());
    let [was, now] = [before, after].map(|table| figures(table, who));
    let changed = was.iter().zip(&now).filter(|(was, now)| was != now);
    let changed = changed.map(|((name, was), (_, now))| format!("{name} {was} to {now}"));
    let actions = new.actions.iter().filter_map(|action| {
        let [was, now] = [&old.actions[old.action(&action.name)?], action].map(|it| describe_action(it, None));
        (was != now).then(|| format!("{} ({was}) to ({now})", action.name))
    });
    let (was, now) = (possessions(old), possessions(new));
    let only = |verb: &str, these: &[String], others: &[String]| {
        let only = these.iter().filter(|it| !others.contains(it)).collect_vec();
        if only.is_empty() { String::new() } else { format!("{verb} {}", listed(only, "and")) }
    };
    let parts = [changed.chain(actions).join(", "), only("gains", &now, &was), only("loses", &was, &now)];
    let told = parts.iter().filter(|part| !part.is_empty()).join("; ");
    if told.is_empty() { "the details of its actions or features".into() } else { told }
}

fn figures(table: &Table, who: CreatureId) -> Vec<(String, String)> {
    let (stats, sheet) = (table.stats(who), table[who].own_sheet());
    let or_none = |text: String| if text.is_empty() { "none".into() } else { text };
    let number = |figure: Option<i32>| or_none(figure.iter().join(""));
    let named = [
        ("hit point maximum", number(stats.max_hp())),
        ("AC", stats.ac().to_string()),
        ("speed", sheet.speed.walk.to_string()),
        ("threshold", stats.threshold().to_string()),
        ("fly speed", sheet.speed.fly.to_string()),
        ("swim speed", sheet.speed.swim.to_string()),
        ("climb speed", sheet.speed.climb.to_string()),
        ("burrow speed", sheet.speed.burrow.to_string()),
        ("size", sheet.size.to_string()),
        ("armor", format!("{}{}", if sheet.magic_armor { "magic " } else { "" }, sheet.armor)),
        ("Hit Dice", or_none(sheet.hit_dice.iter().map(|it| format!("{}d{}", it.count, it.sides)).join("+"))),
        ("initiative", format!("{:+}", sheet.initiative_bonus())),
        ("surgeon's tools", number(sheet.surgeon)),
        ("smith's tools", number(sheet.smith)),
        ("class", or_none(sheet.class_levels().map(|(id, level)| format!("{id} {level}")).join("/"))),
        ("species", or_none(sheet.build.species.iter().map(|id| id.spoken()).join(""))),
        ("slots", or_none(sheet.derived.slots.iter().join("/"))),
        (
            "pact slots",
            or_none(sheet.derived.pact.iter().map(|(count, level)| format!("{count} of level {level}")).join("")),
        ),
        ("typed spell DC", number(sheet.build.spell_dc)),
        ("typed spell attack", number(sheet.build.spell_attack)),
    ];
    let level = [("level".into(), sheet.rank.to_string().replace("level ", ""))];
    let scores = Ability::VARIANTS.iter().map(|&it| (it.name().to_string(), sheet.abilities[it].to_string()));
    let saves = Ability::VARIANTS.iter().map(|&it| (format!("{} save", it.name()), format!("{:+}", sheet.save(it))));
    let skills = Skill::VARIANTS.iter().map(|&it| (it.name().to_string(), format!("{:+}", sheet.skill(it))));
    level
        .into_iter()
        .chain(scores)
        .chain(named.map(|(name, figure)| (name.into(), figure)))
        .chain(saves)
        .chain(skills)
        .collect()
}

/// All that a sheet either has or lacks.
fn possessions(sheet: &Sheet) -> Vec<String> {
    let it = &sheet.defences;
    let lists: [(&str, &[Id]); 8] = [
        ("the feat", &sheet.feats),
        ("the subclass", &sheet.build.subclasses),
        ("resistance to", &it.resist),
        ("resistance to nonmagical", &it.resist_nonmagical),
        ("immunity to", &it.immune),
        ("immunity to nonmagical", &it.immune_nonmagical),
        ("immunity to being", &it.conditions),
        ("vulnerability to", &it.vulnerable),
    ];
    let lists = lists.into_iter().flat_map(|(what, ids)| ids.iter().map(move |id| format!("{what} {}", id.spoken())));
    let flags = [
        (sheet.shield.is_some(), "a shield"),
        (it.evasion, "Evasion"),
        (sheet.speed.hover, "hovering"),
        (!sheet.multiattack.is_empty(), "a multiattack"),
    ];
    let flags = flags.into_iter().filter(|flag| flag.0).map(|flag| flag.1.to_owned());
    let features =
        sheet.derived.features.iter().filter(|it| it.feature.spell.is_none()).map(|it| it.feature.name.to_string());
    let names = sheet.actions.iter().map(|it| it.name.clone()).chain(sheet.traits.iter().map(|it| it.name.clone()));
    let spells = sheet.spell_ids().map(|id| format!("the spell {}", id.spoken()));
    lists.chain(flags).chain(names).chain(features).chain(spells).unique().collect()
}
