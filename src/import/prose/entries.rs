//! Everything below a stat block's figures: its traits and actions, read together because they refer to each other.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::heading::heading;
use super::multiattack::Names;
use super::spells::spell_lists;
use super::{SPELL_HEADING, action, casting, count, features, lair, multiattack, pattern, tidy, wording};
use crate::bestiary::guess_body;
use crate::creature::{Action, Sheet, Timing, Trait};
use crate::import::{Figure, Found};
use crate::limits;
use crate::word::{Id, fold};

/// A named paragraph. One with no name is the introduction to its section.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Entry {
    /// None for a trait.
    pub timing: Option<Timing>,
    pub name: String,
    /// Its paragraphs, a line each.
    pub text: String,
}

impl Entry {
    pub fn new(timing: Option<Timing>, name: impl Into<String>, text: impl Into<String>) -> Self {
        Self { timing, name: name.into(), text: text.into() }
    }
}

/// Gives a monster its traits, actions, multiattack, spells and a guessed body. Its name, type and speeds come first.
pub fn fill(found: &mut Found, entries: impl IntoIterator<Item = Entry>) {
    let (mut multiattacks, mut group) = (Vec::new(), None::<Action>);
    // One past the limit is enough for the sheet to be refused.
    let mut sharing = None;
    for (place, entry) in entries.into_iter().flat_map(options).take(2 * limits::ENTRIES + 1) {
        let (sheet, head) = (&mut found.sheet, heading(&entry.name));
        let name = fold(&head.name);
        if name.is_empty() || name.starts_with("legendaryaction") {
            let uses = pattern!(r"(?:take|has) ([\w\d]+) legendary action|action uses:? (\d+)");
            let text = wording(&format!("{} {}", entry.name, entry.text));
            let uses = uses.captures(&text).and_then(|found| count(found.get(1).or(found.get(2))?.as_str()));
            sheet.legendary_actions = uses.unwrap_or(sheet.legendary_actions);
            continue;
        }
        let casting = name.contains("spellcasting") || name.contains("pactmagic") || lists_spells(&entry);
        if casting {
            sheet.spells.extend(spell_lists(&entry.text, head.uses));
        }
        match entry.timing {
            _ if name.starts_with("multiattack") => multiattacks.push(entry.text),
            None => feature(sheet, &head, &entry),
            Some(timing) if casting => sheet.actions.push(Action { timing, text: tidy(&entry.text), ..head }),
            Some(timing) => {
                let mut action = action(&entry.name, &entry.text, timing);
                // "Breath Weapons (Recharge 5-6)" passes its limit on to each breath that follows.
                let belongs =
                    |group: &Action| action.name.split(' ').any(|word| word.len() > 3 && group.name.contains(word));
                group = group.filter(belongs);
                let mut follows = place > 0;
                if let Some(group) = &group {
                    let first = sheet.actions.pop_if(|last| last == group).is_some();
                    follows |= !first && action.most_uses().is_none();
                    (action.recharge, action.uses) = (action.recharge.or(group.recharge), action.uses.or(group.uses));
                } else if !action.is_playable() && pattern!("following|detailed below").is_match(&action.text) {
                    group = Some(action.clone());
                }
                action.shares = sharing.filter(|_| follows && action.most_uses().is_some());
                sharing = action.shares.or(Some(Id::new(&action.name)));
                sheet.actions.push(action);
            }
        }
    }
    borrow_figures(&mut found.sheet.actions);
    tell_apart(&mut found.sheet.actions);
    for text in multiattacks.iter().take(4) {
        read_multiattack(found, text);
    }
    finish(found);
    casting::read(&mut found.sheet);
    features(found);
}

/// Psionics, and the other names that a list of spells goes by.
fn lists_spells(entry: &Entry) -> bool {
    entry.timing.is_none() && entry.text.contains("following spells") && pattern!(SPELL_HEADING).is_match(&entry.text)
}

/// An entry whose paragraphs are named attacks or saves, such as a dragon's two breaths, becomes one entry for each.
/// Each comes with its place among those that share a limit.
fn options(entry: Entry) -> Vec<(usize, Entry)> {
    if entry.timing.is_none() && fold(&entry.name) == "lairactions" {
        let actions = lair::actions(&entry.text);
        return std::iter::once(entry).chain(actions).map(|entry| (0, entry)).collect();
    }
    let (Some(timing), Some((first, rest))) = (entry.timing, entry.text.trim().split_once('\n')) else {
        return vec![(0, entry)];
    };
    let limit = entry
        .name
        .find('(')
        .map(|start| &entry.name[start..])
        .filter(|limit| limit.len() <= limits::NAME)
        .unwrap_or_default();
    let option = |line: &str| {
        let line = tidy(line);
        let found =
            pattern!(r"^(?:[-•] |\d+[.:] )?((?:[A-Z][\w'-]* ?){1,4}(?:\([^()]*\))?)[.:] (.*)").captures(&line)?;
        let label = pattern!(r"Failure|Success|Hit|Miss|Trigger|Response|Saving Throw").is_match(&found[1]);
        (!label).then(|| Entry::new(entry.timing, format!("{} {limit}", &found[1]), &found[2]))
    };
    let options = rest.lines().take(limits::ENTRIES).filter_map(option).collect_vec();
    let playable = |name: &str, text: &str| action(name, text, timing).is_playable();
    if options.len() > 1 && !playable("", first) && options.iter().any(|option| playable(&option.name, &option.text)) {
        return options
            .into_iter()
            .enumerate()
            .map(|(place, it)| (if limit.is_empty() { 0 } else { place }, it))
            .collect();
    }
    vec![(0, entry)]
}

fn feature(sheet: &mut Sheet, head: &Action, entry: &Entry) {
    let name = fold(&head.name);
    if name.starts_with("legendaryresistance") {
        sheet.legendary_resistance = head.uses.unwrap_or(3);
    }
    sheet.defences.evasion |= name == "evasion";
    let name = tidy(&entry.name).trim_end_matches(['.', ':']).to_owned();
    sheet.traits.push(Trait { name, text: tidy(&entry.text) });
}

/// "The dragon makes a tail attack" is played as the Tail.
fn borrow_figures(actions: &mut [Action]) {
    let names = Names::new(actions);
    for place in 0..actions.len() {
        let named = names.used_in(&actions[place].text);
        if let Some(source) = named.filter(|&source| !actions[place].is_playable() && actions[source].is_playable()) {
            let Action { name, timing, recharge, uses, short_rest, shares, cost, text, .. } = actions[place].clone();
            actions[place] =
                Action { name, timing, recharge, uses, short_rest, shares, cost, text, ..actions[source].clone() };
        }
    }
}

/// Actions are chosen by name, so a second of one name says when it is used, or takes a number.
fn tell_apart(actions: &mut [Action]) {
    let mut taken = FxHashSet::default();
    for (place, action) in actions.iter_mut().enumerate() {
        let names = [
            action.name.clone(),
            format!("{} ({})", action.name, action.timing),
            format!("{} {}", action.name, place + 1),
        ];
        let fitting = names.into_iter().filter(|name| !name.ends_with("(action)"));
        action.name = fitting.into_iter().find(|name| taken.insert(fold(name))).unwrap_or_default();
    }
}

fn read_multiattack(found: &mut Found, text: &str) {
    let sheet = &mut found.sheet;
    let heads = sheet.traits.iter().find_map(|feature| pattern!(r"has (\w+) heads").captures(&feature.text));
    let counted = heads.map_or(text.to_owned(), |heads| text.replacen("as many", &heads[1], 1));
    let choices = multiattack(&counted, &sheet.actions);
    sheet.traits.push(Trait { name: "Multiattack".into(), text: tidy(text) });
    if choices.is_empty() {
        found.note(Figure::Actions, "Its multiattack names none of its actions, so it is kept as text only.");
    }
    found.sheet.multiattack.extend(choices);
}

fn finish(found: &mut Found) {
    let sheet = &mut found.sheet;
    let magical = pattern!(r"weapon attacks are magical|^Magic(?:al)? (?:Weapons|Attacks)$");
    if sheet.traits.iter().any(|feature| magical.is_match(&feature.text) || magical.is_match(&feature.name)) {
        let weapons = sheet.actions.iter_mut().filter(|action| action.to_hit.is_some() && !action.weapon.spell);
        weapons.for_each(|action| action.weapon.magical = true);
    }
    if sheet.legendary_actions == 0 && sheet.actions.iter().any(|action| action.timing == Timing::Legendary) {
        sheet.legendary_actions = 3;
    }
    sheet.body = guess_body(sheet);
    let mut notes = Vec::new();
    for action in &sheet.actions {
        let mut parts = action.damage.parts.iter().chain(action.save.iter().flat_map(|save| &save.damage.parts));
        if parts.any(|part| part.kind.is_none()) {
            notes.push(format!("{} has damage of no known type, which counts as physical.", action.name));
        } else if action.damage.is_empty() && pattern!(r"\bHit: ?\(?\d").is_match(&action.text) {
            notes.push(format!("The damage of {} could not be read. ", action.name));
        } else if !action.is_playable() && pattern!(r"Attack(?: Roll)?:|Saving Throw:").is_match(&action.text) {
            notes.push(format!("The figures of {} could not be read, so it is kept as text only.", action.name));
        }
    }
    notes.into_iter().for_each(|note| found.note(Figure::Actions, note));
}
