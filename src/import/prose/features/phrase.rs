//! A pattern of the tables: a regular expression in which `{name:kind}` captures a figure of that kind.

use std::ops::Range;
use std::sync::OnceLock;

use itertools::Itertools;
use regex::{Captures, Regex};
use serde::Deserialize;
use strum::{EnumString, VariantArray};

use super::template::Figures;
use crate::import::prose::outcome::{CONDITIONS, condition, damage_type};
use crate::import::prose::{compile, pattern};
use crate::sheet::{Ability, Action};
use crate::word::Id;

const AMOUNT: &str = r"\d{1,4}(?:d\d{1,3}(?:[+-]\d{1,3})?)?";
const ABILITY: &str = "strength|dexterity|constitution|intelligence|wisdom|charisma";

#[derive(Clone, Copy, EnumString)]
#[strum(serialize_all = "kebab-case")]
pub(super) enum Kind {
    Number,
    Amount,
    /// `2d6 fire damage plus 1d6 damage`.
    Damage,
    Types,
    Conditions,
    Abilities,
    Size,
    /// `attack rolls and Strength checks`.
    Rolls,
    /// The name of one of the monster's attacks.
    Attack,
    /// `10 minutes`, in minutes.
    Span,
    /// `the end of its next turn`.
    Turn,
}

impl Kind {
    fn source(self) -> String {
        let list = |one: &str| format!("(?:{one})(?:(?:,|,? or|,? and|,? as well as)(?: on)? (?:{one}))*");
        match self {
            Self::Number => r"\d{1,3}".into(),
            Self::Amount => AMOUNT.into(),
            Self::Damage => format!(r"{AMOUNT} (?:\w+ )?damage(?: (?:plus|and) {AMOUNT} \w+ damage)?"),
            Self::Types => list(r"\w+"),
            Self::Conditions => list(&format!("(?:knocked )?(?:{CONDITIONS})")),
            Self::Abilities => list(ABILITY),
            Self::Size => "tiny|small|medium|large|huge|gargantuan".into(),
            Self::Rolls => list(&format!(
                r"attack rolls|(?:all )?ability checks|saves(?: to maintain concentration)?|d20 tests|(?:{ABILITY}) (?:checks|saves)|wisdom \(perception\) checks(?: that rely on sight)?"
            )),
            Self::Attack => r"[\w' -]{2,30}?".into(),
            Self::Span => r"\d{1,3} (?:minute|hour|day)s?".into(),
            Self::Turn => "the (?:start|end) of (?:its|@'s|the target's|the creature's) next turn".into(),
        }
    }

    /// None if the words are not such a figure after all.
    fn read(self, words: &str, actions: &[Action]) -> Option<Vec<String>> {
        let items = pattern!(r",? (?:or|and|plus|as well as) (?:on )?|, (?:on )?").split(words);
        match self {
            Self::Number | Self::Amount | Self::Size => Some(vec![words.into()]),
            Self::Damage => items.map(damage).collect(),
            Self::Types => items.map(|word| damage_type(word).map(String::from)).collect(),
            Self::Conditions => Some(items.map(|it| condition(it.trim_start_matches("knocked ")).into()).collect()),
            Self::Abilities => Some(items.map(|name| name[..3].into()).collect()),
            Self::Rolls => Some(items.map(roll).collect()),
            Self::Attack => {
                let named = |it: &&Action| it.name.to_lowercase().starts_with(words.trim_end_matches('s'));
                let attacks = actions.iter().filter(|it| it.to_hit.is_some()).filter(named);
                Some(attacks.map(|it| Id::new(&it.name).into()).collect_vec()).filter(|ids| !ids.is_empty())
            }
            Self::Span => {
                let (count, unit) = words.split_once(' ')?;
                let each = [("minute", 1), ("hour", 60), ("day", 1440)].iter().find(|it| unit.starts_with(it.0))?.1;
                Some(vec![(count.parse::<u32>().ok()? * each).to_string()])
            }
            Self::Turn => {
                let whose = if words.contains('@') { "source" } else { "bearer" };
                Some(vec![format!("{whose}-{}", words.split(' ').nth(1)?)])
            }
        }
    }
}

fn damage(words: &str) -> Option<String> {
    let words = words.strip_suffix(" damage")?;
    words.split_once(' ').is_none_or(|(_, kind)| damage_type(kind).is_some()).then(|| words.into())
}

fn roll(words: &str) -> String {
    let ability = Ability::VARIANTS.iter().find(|it| words.starts_with(&it.name().to_lowercase()));
    let kind = if words.ends_with("saves") { "save" } else { "check" };
    match words {
        "attack rolls" => "attack".into(),
        "d20 tests" => "d20".into(),
        _ if words.ends_with("concentration") => "concentration".into(),
        _ if words.contains("perception") => "perception".into(),
        _ => ability.map_or(kind.into(), |ability| format!("{ability}-{kind}")),
    }
}

#[derive(Deserialize)]
#[serde(from = "String")]
pub struct Phrase {
    source: String,
    /// Words that every match has. Most phrases are ruled out by them, and are never compiled.
    cue: String,
    compiled: OnceLock<(Regex, Vec<(String, Kind)>)>,
}

impl From<String> for Phrase {
    fn from(source: String) -> Self {
        // A long phrase is wrapped, and a line break in it stands for nothing.
        let source = source.replace('\n', "");
        Self { cue: cue(&source), source, compiled: OnceLock::new() }
    }
}

/// The longest run of plain words outside all brackets.
fn cue(source: &str) -> String {
    let (mut runs, mut depth, mut letters) = (vec![String::new()], 0, source.chars().peekable());
    while let Some(letter) = letters.next() {
        match letter {
            'a'..='z' | ' ' if depth == 0 && !matches!(letters.peek(), Some('?' | '*' | '{')) => {
                runs.last_mut().into_iter().for_each(|run| run.push(letter));
                continue;
            }
            '|' if depth == 0 => return String::new(),
            '\\' => _ = letters.next(),
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' => depth -= 1,
            _ => {}
        }
        runs.push(String::new());
    }
    runs.into_iter().max_by_key(String::len).unwrap_or_default()
}

impl Phrase {
    pub(super) fn compiled(&self, whole: bool) -> &(Regex, Vec<(String, Kind)>) {
        self.compiled.get_or_init(|| {
            let mut kinds = Vec::new();
            let source = pattern!(r"\{(\w+):(\w+)\}").replace_all(&self.source, |found: &Captures| {
                let kind: Kind = found[2].parse().expect("the tables are tested");
                kinds.push((found[1].to_owned(), kind));
                format!("(?<{}>{})", &found[1], kind.source())
            });
            let (before, after) = if whole { (r"(?:^|[.:] )", r"(?:\.|$)") } else { ("", "") };
            (compile(&format!("{before}(?<match>{source}){after}")), kinds)
        })
    }

    /// Where it is found, with what it captures added to `figures`. If `whole`, it must be whole sentences.
    pub fn find(&self, text: &str, whole: bool, actions: &[Action], figures: &mut Figures) -> Option<Range<usize>> {
        let (regex, kinds) = text.contains(&self.cue).then(|| self.compiled(whole))?;
        let found = regex.captures(text)?;
        for name in regex.capture_names().flatten().filter(|&name| name != "match") {
            let Some(words) = found.name(name).map(|it| it.as_str()) else { continue };
            let kind = kinds.iter().find(|it| it.0 == name);
            figures.insert(name.into(), kind.map_or(Some(vec![words.into()]), |it| it.1.read(words, actions))?);
        }
        Some(found.name("match")?.range())
    }
}
