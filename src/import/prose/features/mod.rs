//! Traits, reactions and what an action does beyond its figures, read from their wording into features.
//!
//! `traits.toml` and `actions.toml` say what wording gives.

mod phrase;
mod plain;
mod table;
mod template;

use std::sync::Arc;

use itertools::Itertools;
use serde_json::{Value, json};
use strum::VariantArray;

use self::table::{ACTIONS, Fit, TRAITS};
use self::template::{Figures, merge};
use super::multiattack::Names;
use super::{action, casting, pattern, wording};
use crate::dice::Amount;
use crate::feature::{Feature, Part, Trigger};
use crate::import::{Figure, Found};
use crate::pack::{BASE, Edition, Pack};
use crate::sheet::{Action, Granted, GrantedBy, Lapse, Sheet, Timing, feature_id as id};
use crate::word::Id;

/// Wording past this length is lore, and is not read.
const LONGEST: usize = 3000;

/// Each takes the place of a feature of the same id.
pub fn read(found: &mut Found) {
    let (sheet, mut notes) = (&found.sheet, Vec::new());
    let names = Names::new(&sheet.actions);
    let sources = sheet.actions.iter().map(|it| names.used_in(&it.text)).collect_vec();
    // These are figures of the sheet.
    let elsewhere = pattern!(r"^(?:Multiattack|Legendary Resistance|Evasion|Lair Actions)\b|(?i-u:spellcasting)");
    let readable = |name: &str, text: &str| (1..=LONGEST).contains(&text.len()) && !elsewhere.is_match(name);
    let traits = sheet.traits.iter().filter(|it| readable(&it.name, &it.text));
    let traits = traits.map(|it| action(&it.name, &it.text, Timing::Action)).collect_vec();
    let mut features = traits.iter().filter_map(|it| of_trait(sheet, it, true, &mut notes)).collect_vec();
    for (place, action) in sheet.actions.iter().enumerate().filter(|(_, it)| readable(&it.name, &it.text)) {
        let users = sheet.actions.iter().zip(&sources).filter(|it| *it.1 == Some(place)).map(|it| it.0);
        let users = users.filter(|it| it.name != action.name && (it.to_hit, &it.save) == (action.to_hit, &action.save));
        let as_trait = (action.timing == Timing::Reaction).then(|| of_trait(sheet, action, false, &mut notes));
        features.extend(as_trait.flatten().or_else(|| of_action(sheet, action, users)));
    }
    let granted = features.into_iter().map(|it| Granted::new(id(it.name.as_str()), GrantedBy::Wording, Arc::new(it)));
    let all = &mut found.sheet.derived.features;
    *all = granted.chain(std::mem::take(all)).unique_by(|it| it.id).collect();
    notes.into_iter().for_each(|note| found.note(Figure::Other, note));
}

/// Without a remark in brackets.
fn title(name: &str) -> &str {
    name.split('(').next().unwrap_or_default().trim()
}

fn damage(amount: &Amount, kind: Option<Id>) -> String {
    kind.map_or(amount.to_string(), |kind| format!("{amount} {kind}"))
}

/// What the reader of actions made of an entry, for the tables' gaps.
fn figures(sheet: &Sheet, entry: &Action) -> Figures {
    let mut figures = Figures::new();
    let mut set = |name: &str, values: Vec<String>| {
        if !values.is_empty() {
            figures.insert(name.into(), values);
        }
    };
    fn one(value: Option<impl ToString>) -> Vec<String> {
        value.iter().map(ToString::to_string).collect()
    }
    let name = title(&entry.name);
    // Lasting effects of one id do not add up, and many monsters have a Bite.
    let mark = if name.contains(' ') { name.into() } else { format!("{} {name}", title(&sheet.name)) };
    set("id", one(Some(id(name))));
    set("name", one(Some(name)));
    set("mark", one(Some(id(&mark))));
    set("markname", one(Some(mark.chars().take(crate::limits::NAME).collect::<String>())));
    set("uses", one(entry.uses));
    set("limited", one(entry.most_uses().map(|_| Id::new(&entry.name))));
    set("refill", one(entry.short_rest.then_some("short-rest")));
    set("pool", one(entry.uses.map(|_| id(name))));
    set("tohit", one(entry.to_hit));
    set("upto", one(entry.up_to));
    let dice = entry.damage.parts.iter().map(|it| (Amount { flat: 0, ..it.amount.clone() }, it.kind));
    set("dice", dice.map(|(amount, kind)| damage(&amount, kind)).collect());
    let text = wording(&entry.text);
    let hours = pattern!(r"\bis immune to [^.]* for (?:the next )?(\d{1,3}) hours?").captures(&text);
    set("immune", one(hours.and_then(|found| found[1].parse::<u32>().ok()).map(|hours| hours * 60)));
    set("spells", casting::cast_in(&text).filter(|spell| id(spell) != id(name)).map(String::from).collect());
    set("unrolled", one((!entry.is_playable()).then_some(true)));
    set("targets", one(entry.targets));
    let given = entry.riders(true).flat_map(|rider| rider.conditions);
    let given = given.filter(|&&it| it != BASE.prone).map(Id::to_string).collect_vec();
    set("condition", one(given.first()));
    set("holds", given);
    if let Some(save) = &entry.save {
        set("ability", one(Some(save.ability)));
        set("dc", one(Some(save.dc)));
        set("damage", save.damage.parts.iter().map(|it| damage(&it.amount, it.kind)).collect());
        set("half", one((!save.negates && !save.damage.is_empty()).then_some(true)));
        set("conditions", save.conditions.iter().map(Id::to_string).collect());
        set("repeats", one(save.repeats.then_some(save.ability)));
        let edge = |lapse: Lapse| ["bearer-start", "bearer-end", "source-start", "source-end"][lapse as usize];
        set("until", one(save.lapse.map(edge)));
        set("minutes", one(save.seconds.filter(|&seconds| seconds >= 60).map(|seconds| seconds / 60)));
    }
    figures
}

/// None for one that bears on no fight, and for one that the library has as it is.
fn of_trait(sheet: &Sheet, entry: &Action, is_trait: bool, notes: &mut Vec<String>) -> Option<Feature> {
    let (name, text) = (title(&entry.name), plain::of_trait(&entry.text, sheet));
    let fits = TRAITS.read(&text, &sheet.actions, &figures(sheet, entry));
    let pack = Pack::built_in();
    let library = |id, edition| pack.traits(edition).get(id);
    let mut draft = json!({ "name": name });
    for fit in &fits {
        let like = fit.like.and_then(|id| serde_json::to_value(library(id, Edition::Y2014)?).ok());
        like.into_iter().chain(fit.gives.clone()).for_each(|piece| merge(&mut draft, piece));
    }
    let usual = Edition::VARIANTS.iter().filter(|_| is_trait).filter_map(|&it| library(id(name), it)).collect_vec();
    let Some(feature) = finished(draft) else {
        usual.first()?;
        notes.push(format!("{name} is not worded as usual, so it is left to the table."));
        return finished(json!({ "name": name, "text": "It is not worded as usual, and is left to the table." }));
    };
    if has_unread_rule(&text, &fits) {
        notes.push(format!("Only a part of {name} is applied. The rest is left to the table."));
    }
    let same = |it: &&Arc<Feature>| Feature { name: feature.name, ..Feature::clone(it) } == feature;
    (usual.is_empty() || !usual.iter().all(same)).then_some(feature)
}

/// Whether a sentence that no row touched speaks of rules.
fn has_unread_rule(text: &str, fits: &[Fit]) -> bool {
    let rules = pattern!(r"\d|advantage|damage|\bsaves?\b|\bunless\b|\bonly\b|n't\b|this trait");
    let spans = || fits.iter().flat_map(|fit| &fit.spans);
    let unread = |it: &regex::Match| !spans().any(|span| span.start < it.end() && it.start() < span.end);
    pattern!(r"[^. ][^.]*").find_iter(text).filter(unread).any(|sentence| rules.is_match(sentence.as_str()))
}

/// `users` are the other actions that are played as this one.
fn of_action<'a>(sheet: &Sheet, action: &'a Action, users: impl Iterator<Item = &'a Action>) -> Option<Feature> {
    // Most actions say nothing beyond their figures, and a book has thousands.
    let only_figures = pattern!(
        r"^[^:]*Attack(?: Roll)?:[^(:]*Hit: [\d() d+-]+ \w+ damage(?: plus [\d() d+-]+ \w+ damage)?\.$",
        r"|^[^.:]*(?:\.[^.:]*)? \w+ damage on a failed save, or half as much damage on a successful one\.$"
    );
    if only_figures.is_match(&action.text) {
        return None;
    }
    let (text, figures) = (plain::plain(&action.text, sheet), figures(sheet, action));
    let named = json!({ "named": std::iter::once(action).chain(users).map(|it| Id::new(&it.name)).collect_vec() });
    let save_at = action.save.as_ref().and_then(|_| pattern!(r"\bsave\b").find(&text)).map(|it| it.start());
    let mut draft = json!({ "name": title(&action.name) });
    let add = |draft: &mut Value, mut piece: Value, at: usize| {
        let failed = save_at.is_some_and(|save_at| action.to_hit.is_none() || save_at <= at);
        for trigger in piece.get_mut("triggers").and_then(Value::as_array_mut).into_iter().flatten() {
            place(trigger, action, failed, &named);
        }
        merge(draft, piece);
    };
    let mut marked_at = None;
    for fit in ACTIONS.read(&text, &sheet.actions, &figures) {
        let (Some(piece), at) = (fit.gives, fit.spans[0].start) else { continue };
        if piece.get("mark").is_some() {
            marked_at = marked_at.or(Some(at));
        }
        add(&mut draft, piece, at);
    }
    let [mark, when, tests, steps, end, untied] = ["mark", "mark-when", "mark-if", "mark-steps", "mark-ends", "untied"]
        .map(|key| draft.as_object_mut().and_then(|keys| keys.remove(key)));
    untied.into_iter().for_each(|triggers| merge(&mut draft, json!({ "triggers": triggers })));
    // It would never end, if what it lasts as long as was not read.
    let is_adrift = |mark: &Value| {
        let hangs = pattern!(r"until (?:this|the) (?:grapple|curse|poison) ends|while (?:grappled|poisoned|cursed)");
        !figures.contains_key("condition") && mark.get("while").is_none() && hangs.is_match(&text)
    };
    let mark = mark.filter(|mark| !is_adrift(mark));
    // All that the rows gave as `mark` is one lasting effect.
    if let Some((mut mark, at)) = mark.zip(marked_at) {
        let (id, name) = (&figures["mark"][0], &figures["markname"][0]);
        merge(&mut mark, json!({ "name": name }));
        let hangs_on = figures.get("condition").filter(|_| mark.get("outlasts").is_none());
        let end = hangs_on.map(|condition| json!({ "while": condition[0] })).or(end);
        let has_end = mark.get("while").or(mark.get("until")).is_some();
        end.into_iter().filter(|_| !has_end).for_each(|end| merge(&mut mark, end));
        let mut gives = json!({ "when": when.unwrap_or("lands".into()), "if": tests.unwrap_or(json!([])), "steps": steps.unwrap_or(json!([])) });
        merge(&mut gives, json!({ "steps": [{ "apply": id }] }));
        if mark.get("while").is_some() {
            // Its own saves are the action's too, and do not give it afresh.
            gives["unless"] = json!([{ "other": { "has-mine": id } }]);
        }
        add(&mut draft, json!({ "triggers": [gives], "lasting": { id: mark } }), at);
    }
    finished(draft)
}

/// Ties a trigger to its action. The moment `lands` is the hit, the failed save, or the use of one with no roll.
fn place(trigger: &mut Value, action: &Action, failed: bool, named: &Value) {
    let mut tests = vec![named.clone()];
    if trigger["when"] == "lands" {
        trigger["when"] = if failed {
            tests.push("failed".into());
            "forced-save".into()
        } else if action.to_hit.is_some() {
            "hits".into()
        } else {
            "used".into()
        };
    }
    if trigger.get("when").is_some_and(|when| when != "used" && when != "turn-start" && when != "turn-end") {
        let more = trigger.get("if").and_then(Value::as_array).cloned().unwrap_or_default();
        trigger["if"] = tests.into_iter().chain(more).collect();
    }
}

/// None if it holds nothing but its name, or a figure that is past a limit.
fn finished(draft: Value) -> Option<Feature> {
    draft.as_object().filter(|keys| keys.len() > 1)?;
    let mut feature: Feature = crate::word::from_value(&draft).ok()?;
    feature.passive.triggers.retain(|trigger| trigger.steps().next().is_some());
    // Rows that answer one moment on the same terms are one trigger, so that it is used, and paid for, once.
    feature.passive.triggers.dedup_by(|next, last| {
        let bare = |it: &Trigger| Trigger { first: Part { steps: Vec::new(), ..it.first.clone() }, ..it.clone() };
        let is_alike = bare(next) == bare(last) && last.first.roll.is_none() && last.then.is_empty();
        last.first.steps.extend(next.first.steps.iter().filter(|_| is_alike).cloned());
        is_alike
    });
    Some(feature).filter(|it| !it.text.is_empty() || it.passive != Default::default())
}
