//! What could come next in a half-typed line, for the terminal and the command bar.

use itertools::Itertools;

use super::catalog::{COMMANDS, Spec};
use super::parse::spec_of;
use super::tokens::{Tokens, Word};
use super::{features, fighting, names, odds, using};
use crate::bestiary::Bestiary;
use crate::command::Verb;
use crate::creature::{Ability, Armor, Creature, Hands, LimbKind, Pronoun, Size};
use crate::dice::Label;
use crate::feature::When;
use crate::pack::OPTIONS;
use crate::rules::Table;
use crate::word::{Id, choose, fold, quoted, variants};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Completion {
    /// The byte at which the word that is being typed starts.
    pub start: usize,
    /// Each can replace the line from `start` on.
    pub words: Vec<String>,
}

/// `line` is what stands before the cursor.
pub fn complete(table: &Table, bestiary: &Bestiary, line: &str) -> Completion {
    // The last word begins at the last space outside quotes, and its last item at the last mark.
    let (mut in_quotes, mut word_start, mut start, mut key) = (false, 0, 0, None);
    for (at, c) in line.char_indices() {
        let next = at + c.len_utf8();
        match c {
            '"' => in_quotes = !in_quotes,
            _ if in_quotes => {}
            '#' => return Completion::default(),
            '=' => (key, start) = (Some(&line[word_start..at]), next),
            ',' | ':' => start = next,
            '+' | '-' if at == start => start = next,
            _ if c.is_whitespace() || c == '@' => (word_start, start, key) = (next, next, None),
            _ => {}
        }
    }
    let Ok(before) = Tokens::read(&line[..word_start]) else { return Completion::default() };
    if let ([_, number, ..], Some(Verb::Correct | Verb::Insert)) =
        (&before.words[..], spec_of(&line[..word_start]).map(|it| it.verb))
        && spec_of(&line[number.span.end..word_start]).is_none_or(|inner| !inner.usage.ends_with("LINE"))
    {
        let inner = complete(table, bestiary, &line[number.span.end..]);
        return Completion { start: number.span.end + inner.start, ..inner };
    }
    let after_at = !before.dice.is_empty() || line[..word_start].trim_end().ends_with('@');
    let candidates = match spec_of(&line[..word_start]) {
        _ if before.words.is_empty() => COMMANDS.iter().map(|spec| spec.name().to_owned()).collect(),
        _ if after_at && key.is_none() => {
            let held = table.creatures.iter().flat_map(|it| table.stats_of(it).held(|_| true));
            let choices = held.filter(|it| {
                it.passive().triggers.iter().any(|trigger| trigger.when != When::Used && it.is_choice(trigger))
            });
            Label::of_dice()
                .map(|it| it.0)
                .chain(choices.map(|it| it.id().as_str()))
                .map(|label| format!("{label}="))
                .collect()
        }
        Some(spec) if !after_at => {
            let place = Place {
                table,
                bestiary,
                spec,
                words: before.words[1..].iter().filter(|it| it.key.is_none()).collect(),
            };
            key.map_or_else(|| place.next_words(), |key| place.values(key, line[word_start..start].ends_with(':')))
        }
        _ => Vec::new(),
    };
    let typed = fold(&line[start..].replace('"', ""));
    let fits = |word: &String| fold(&word.replace('"', "")).starts_with(&typed);
    let mut words = candidates.into_iter().filter(fits).unique().collect_vec();
    // `M` and Tab should give Mira, and not stop for `monsters`.
    let is_crowd = |word: &String| names::CROWDS.contains(&word.as_str());
    if !typed.is_empty() && !words.iter().all(is_crowd) {
        words.retain(|word| !is_crowd(word));
    }
    Completion { start, words }
}

struct Place<'a> {
    table: &'a Table,
    bestiary: &'a Bestiary,
    spec: &'static Spec,
    /// The words with no key that are typed already.
    words: Vec<&'a Word>,
}

fn ids<'a>(ids: impl Iterator<Item = &'a Id>) -> Vec<String> {
    ids.map(Id::to_string).collect()
}

fn owned<'a>(words: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    words.into_iter().map(str::to_owned).collect()
}

fn spellings<T: strum::VariantArray + Copy + Into<&'static str>>() -> Vec<String> {
    owned(variants::<T>().map(|(word, _)| word))
}

impl Place<'_> {
    /// The creature that the command is about.
    fn subject(&self) -> Option<&Creature> {
        // In `odds Ada vs Ogre`, the actions are the ogre's.
        let word = self.words.get(if self.spec.verb == Verb::Odds { 2 } else { 0 })?;
        Some(&self.table[names::creature(self.table, &word.items[0]).ok()?])
    }

    /// The form of the command, as far as the words so far tell it.
    fn usage(&self) -> String {
        let chosen = self.words.get(1).filter(|_| self.spec.verb == Verb::Odds);
        match chosen.and_then(|word| choose(&word.items[0].text, odds::FORMS.map(|form| (form.0, form))).ok()) {
            Some((word, _, rest)) => format!("WHO {word} {rest}"),
            None => self.spec.usage.split(" | ").next().unwrap_or("").into(),
        }
    }

    fn creatures(&self) -> Vec<String> {
        let living_first = self.table.creatures.iter().sorted_by_key(|creature| !creature.is_alive());
        living_first.map(|creature| quoted(&creature.name)).collect()
    }

    fn next_words(&self) -> Vec<String> {
        let (pack, usage) = (&self.table.pack, self.usage());
        let slots = usage
            .split_whitespace()
            .filter(|slot| !slot.contains('='))
            .map(|slot| slot.trim_matches(['[', ']', '.']))
            .collect_vec();
        // Damage and conditions take any number of words.
        let open_ended = slots.last().filter(|slot| slot.contains("DAMAGE") || slot.contains("CONDITION"));
        let slot = slots.get(self.words.len()).or(open_ended).copied();
        let mut words = match slot.unwrap_or("") {
            "WHO" | "TARGET" => [self.creatures(), owned(names::CROWDS)].concat(),
            "MONSTER" => self
                .bestiary
                .names(self.table.options.edition)
                .iter()
                .map(|name| name.to_lowercase().replace(' ', "-"))
                .map(|name| quoted(&name))
                .collect(),
            "DAMAGE" if self.words.len() >= slots.len() => ids(pack.damage_types.keys()),
            "INJURY" if self.spec.verb == Verb::Injure => ids(pack.injuries.keys()),
            "INJURY" => ids(self.subject().iter().flat_map(|it| &it.injuries).map(|injury| &injury.id)),
            "ACTION" => {
                self.subject().iter().flat_map(|it| it.sheet.routines()).map(|(name, _)| quoted(&name)).collect()
            }
            "FEATURE" => self.subject().map_or(Vec::new(), |it| ids(using::usable(self.table, it.id).iter())),
            "ZONE" => self.subject().map_or(Vec::new(), |it| ids(using::zones(self.table, it.id).iter())),
            "SPELL" => {
                let all = pack.spells(self.table.options.edition);
                let stats = self.subject().map(|it| self.table.stats_of(it));
                let known = all
                    .iter()
                    .filter(|(id, def)| stats.is_some_and(|it| it.knows(*id, def)))
                    .map(|it| it.0)
                    .collect_vec();
                if known.is_empty() { all.iter().map(|it| it.0.to_string()).collect() } else { ids(known.iter()) }
            }
            "ABILITY" => spellings::<Ability>(),
            "TEST" => fighting::test_kinds().into_iter().map(|(word, _)| word).collect(),
            "ENCOUNTER" => self.table.encounters.iter().map(|encounter| quoted(&encounter.name)).collect(),
            "COMMAND" => owned(COMMANDS.iter().map(|spec| spec.name())),
            "OPTION" => owned(OPTIONS.iter().map(|option| option.name)),
            "VALUE" => choose(&self.words[0].items[0].text, OPTIONS.iter().map(|it| (it.name, it)))
                .map_or(Vec::new(), |it| (it.values)()),
            slot if slot.contains("CONDITION") => ids(pack
                .conditions
                .keys()
                .chain(self.subject().into_iter().flat_map(|it| &it.conditions).map(|it| &it.id))),
            slot if slot.contains('|') => owned(slot.split('|')),
            _ => Vec::new(),
        };
        if self.spec.usage.contains("WHO=") && (self.spec.verb == Verb::Fight || !self.words.is_empty()) {
            words.extend(self.creatures().into_iter().map(|name| name + "="));
        }
        if self.words.len() >= slots.len() || slot == Some("xN") {
            words.extend(owned(self.spec.all_flags()));
            words.extend(self.spec.all_keys().iter().map(|key| format!("{key}=")));
        }
        words
    }

    fn values(&self, key: &str, after_colon: bool) -> Vec<String> {
        let (pack, edition) = (&self.table.pack, self.table.options.edition);
        match choose(key, self.spec.all_keys().into_iter().map(|key| (key, key))).unwrap_or("") {
            "until" if after_colon => self.creatures(),
            "evasion" if !self.spec.keys.contains(&"evasion") => owned(["yes", "no"]),
            "by" | "before" | "after" | "surprised" | "adv" | "dis" | "evasion" | "pass" => self.creatures(),
            "until" => owned(["start:", "end:", "this-turn"]),
            "limb" | "missing" => {
                let body = self.subject().map(|creature| creature.sheet.body.clone()).unwrap_or_default();
                body.limbs(&[LimbKind::Leg, LimbKind::Arm, LimbKind::Wing]).map(|limb| limb.to_string()).collect()
            }
            "hp" if self.spec.verb != Verb::Revive => spellings::<crate::pack::MonsterHp>(),
            "hands" => spellings::<Hands>(),
            "size" => spellings::<Size>(),
            "armor" => spellings::<Armor>(),
            "pronoun" => spellings::<Pronoun>(),
            "shield" => owned(["left", "right", "none"]),
            "landing" => owned(["any", "legs"]),
            "unless" => owned(["silvered", "adamantine"]),
            "class" => pack.classes(edition).iter().map(|it| it.0.to_string()).collect(),
            "subclass" => ids(features::subclasses(pack).iter()),
            "species" => pack.species(edition).iter().map(|it| it.0.to_string()).collect(),
            "features" | "always" | "ask" | "never" => {
                pack.features(edition).iter().map(|it| it.0.to_string()).collect()
            }
            "spells" => pack.spells(edition).iter().map(|it| it.0.to_string()).collect(),
            "ability" | "spell-ability" => spellings::<Ability>(),
            "feats" => ids(pack.feats.keys()),
            "lacks" => ids(pack.parts().iter()),
            "condition" | "immune-conditions" => ids(pack.conditions.keys()),
            "immune-injuries" => ids(pack.injuries.keys()),
            "resist" | "immune" | "vulnerable" | "resist-nonmagical" | "immune-nonmagical" => {
                ids(pack.damage_types.keys())
            }
            "hover" | "magic-armor" | "spare-limbs" | "needs-wings" | "ally" | "hidden" | "mark" => {
                owned(["yes", "no"])
            }
            _ => Vec::new(),
        }
    }
}
