//! The words of one command, taken in order; then its flags and keys.

use std::collections::VecDeque;
use std::ops::Range;

use strum::VariantArray;

use super::catalog::Spec;
use super::names;
use super::tokens::{Item, Word};
use crate::command::Verb;
use crate::creature::{Ability, Hands, Weapon};
use crate::dice::{Amount, CreatureId, Damage};
use crate::feature::{Circumstance, Told};
use crate::pack::Pack;
use crate::refusal::Refusal;
use crate::rules::Table;
use crate::word::{Miss, choose, fold, plain, variants};

/// Words in a name that needs no quotes.
const LONGEST_NAME: usize = 5;

#[derive(Clone)]
pub struct Args<'a> {
    pub spec: &'static Spec,
    line: &'a str,
    /// The words with no key.
    words: VecDeque<Word>,
    keyed: Vec<Word>,
    /// Flags that stood among the words of damage.
    passed: Vec<Word>,
    /// Where a missing word is pointed at.
    end: Range<usize>,
    /// A number may come straight after the next name.
    pub amount_follows: bool,
}

/// A command's flags and keys, under their full names.
#[derive(Debug, Default)]
pub struct Extras {
    flags: Vec<&'static str>,
    pub keys: Vec<(&'static str, Word)>,
}

impl<'a> Args<'a> {
    /// Absent for a line with no words.
    pub fn new(line: &'a str, words: Vec<Word>) -> Result<Option<Self>, Refusal> {
        let Some(first) = words.first().cloned() else { return Ok(None) };
        let item = first.key.as_ref().unwrap_or(&first.items[0]);
        let spec = Spec::named(item).map_err(|miss| match &fold(&item.text)[..] {
            length @ ("short" | "long") => item.refusal(format!("The command comes first: rest {length}")),
            _ => item.refusal(miss.explain(&item.text, "command") + " For the list, type: help"),
        })?;
        let args = Self::of(spec, line, words);
        if first.bare().is_none() {
            return Err(args.misuse("A command's name stands alone.").at(first.span));
        }
        Ok(Some(args))
    }

    /// For a line whose first word is known to name this command.
    pub fn of(spec: &'static Spec, line: &'a str, words: Vec<Word>) -> Self {
        let end = words.last().map_or(0..0, |word| word.span.clone());
        let (keyed, bare): (Vec<_>, Vec<_>) = words.into_iter().skip(1).partition(|word| word.key.is_some());
        Self { spec, line, words: bare.into(), keyed, passed: Vec::new(), end, amount_follows: spec.takes_amount() }
    }

    pub fn len(&self) -> usize {
        self.words.len() + self.keyed.len()
    }

    pub fn misuse(&self, fault: &str) -> Refusal {
        Refusal::new(format!("{fault} For example: {}", self.spec.example))
    }

    pub fn missing(&self, what: &str) -> Refusal {
        self.misuse(&format!("{} needs {what}.", crate::word::capital(self.spec.name()))).at(self.end.clone())
    }

    pub fn peek(&self) -> Option<&Item> {
        self.words.front().map(|word| &word.items[0])
    }

    pub fn word(&mut self, what: &str) -> Result<Word, Refusal> {
        self.words.pop_front().ok_or_else(|| self.missing(what))
    }

    pub fn item(&mut self, what: &str) -> Result<Item, Refusal> {
        self.word(what)?.single().cloned()
    }

    /// The next item, if it is `wanted`.
    pub fn item_if(&mut self, wanted: impl Fn(&Item) -> bool) -> Option<Item> {
        let item = self.words.front()?.bare().filter(|item| wanted(item))?.clone();
        self.words.pop_front();
        Some(item)
    }

    /// Takes out the first word anywhere that `read` accepts.
    pub fn anywhere<T>(&mut self, read: impl Fn(&Item) -> Option<T>) -> Option<T> {
        let (place, value) =
            self.words.iter().enumerate().find_map(|(place, word)| Some((place, read(word.bare()?)?)))?;
        self.words.remove(place);
        Some(value)
    }

    /// The words up to the first that `stops`, as one item.
    pub fn phrase(&mut self, stops: impl Fn(&Item) -> bool) -> Option<Item> {
        std::iter::from_fn(|| self.item_if(|item| !stops(item))).reduce(|phrase, next| phrase.joined(&next))
    }

    /// The line from the end of this word on, dice included. Spaces stand for the rest, so that spans still hold.
    pub fn line_after(&self, word: &Item) -> String {
        " ".repeat(word.span.end) + &self.line[word.span.end..]
    }

    /// The line from the first word that is left, with any `@` or `#` as text. Quotes around the whole are taken off.
    pub fn rest_of_line(&mut self) -> Option<Item> {
        let left: Vec<_> = self.words.drain(..).chain(self.keyed.drain(..)).collect();
        let start = left.iter().map(|word| word.span.start).min()?;
        let whole = Item { text: self.line[start..].into(), span: start..self.line.len(), quoted: false };
        Some(left[0].bare().filter(|only| left.len() == 1 && only.quoted).cloned().unwrap_or(whole))
    }

    /// All that is left, as it was typed.
    pub fn remainder(&mut self) -> String {
        let left: Vec<_> = self.words.drain(..).chain(self.keyed.drain(..)).collect();
        let spans = itertools::Itertools::sorted_by_key(left.into_iter().map(|word| word.span), |span| span.start);
        itertools::Itertools::join(&mut spans.map(|span| &self.line[span]), " ")
    }

    /// Makes one word of the next few if together they spell one of these, as in `broken leg`.
    pub fn glue<S: AsRef<str>>(&mut self, spellings: impl IntoIterator<Item = S>) {
        let Some(mut phrase) = self.words.front().and_then(Word::bare).filter(|item| !item.quoted).cloned() else {
            return;
        };
        if self.words.len() == 1 {
            return;
        }
        let spellings: Vec<_> = spellings.into_iter().map(|spelling| fold(spelling.as_ref())).collect();
        let means_one = |text: &str| {
            let text = fold(text);
            spellings.contains(&text) || spellings.iter().filter(|spelling| spelling.starts_with(&text)).count() == 1
        };
        let is_number = |word: &Word| word.items[0].text.starts_with(|c: char| c.is_ascii_digit());
        let mut best = None;
        for (taken, word) in self.words.iter().enumerate().take(LONGEST_NAME).skip(1) {
            let next = &word.items[0];
            // In `hit Goblin 2 fire` the 2 is damage, as long as Goblin alone means someone.
            let last_number =
                is_number(word) && word.bare().is_some() && !self.words.get(taken + 1).is_some_and(is_number);
            let amount = last_number && self.amount_follows && means_one(&phrase.text);
            if next.quoted || next.is_signed() || amount {
                break;
            }
            phrase = phrase.joined(next);
            if spellings.contains(&fold(&phrase.text)) {
                best = Some((taken, phrase.clone()));
            }
            if word.items.len() > 1 {
                break;
            }
        }
        if let Some((taken, phrase)) = best {
            self.join(taken, phrase);
        }
    }

    pub fn creature(&mut self, table: &Table) -> Result<CreatureId, Refusal> {
        self.glue(table.creatures.iter().map(|creature| &creature.name));
        names::creature(table, &self.item("a creature's name")?)
    }

    pub fn creatures(&mut self, table: &Table) -> Result<Vec<CreatureId>, Refusal> {
        names::list(table, &self.names(table)?, self.spec.verb == Verb::Remove)
    }

    /// The word that names some creatures.
    pub fn names(&mut self, table: &Table) -> Result<Word, Refusal> {
        self.glue(table.creatures.iter().map(|creature| &creature.name));
        self.glue_range(table);
        self.word("a creature's name")
    }

    /// Makes one word of `hill giant 1-3`.
    fn glue_range(&mut self, table: &Table) {
        let Some(mut phrase) = self.words.front().and_then(Word::bare).cloned() else { return };
        for taken in 1..self.words.len().min(LONGEST_NAME) {
            phrase = phrase.joined(&self.words[taken].items[0]);
            if matches!(names::range(table, &phrase), Some(Ok(_))) && !phrase.quoted {
                return self.join(taken, phrase);
            }
        }
    }

    /// Puts the phrase in place of the words up to the one at `last`.
    fn join(&mut self, last: usize, phrase: Item) {
        self.words.drain(..last);
        self.words[0].span.start = phrase.span.start;
        self.words[0].items[0] = phrase;
    }

    /// `30`, `30ft` or `30 feet`.
    pub fn feet(&mut self, what: &str) -> Result<i32, Refusal> {
        let feet = self.item(&format!("{} in feet", what.to_lowercase()))?.feet(what)?;
        self.item_if(|unit| ["ft", "ft.", "feet", "foot"].contains(&&fold(&unit.text)[..]));
        Ok(feet)
    }

    pub fn ability(&mut self) -> Result<Ability, Refusal> {
        let names = Ability::VARIANTS.iter().map(|&ability| (ability.name().to_lowercase(), ability));
        self.item("an ability, such as dex")?.choose("ability", names)
    }

    /// The words of an amount, as one item. Flags among them are left for [`Self::finish`].
    fn terms(&mut self, kinds: &[&'static str], stop: Option<&str>) -> Result<Option<Item>, Refusal> {
        let mut terms = None::<Item>;
        loop {
            self.glue(kinds);
            let Some(word) = self.words.pop_front_if(|word| Some(&fold(&word.items[0].text)[..]) != stop) else {
                break;
            };
            let comma =
                || Refusal::new("Join the parts with +, not a comma: 12 slashing + 5 fire").at(word.span.clone());
            let mut item = word.bare().ok_or_else(comma)?.clone();
            if item.text.eq_ignore_ascii_case("for") && terms.is_none() {
                continue;
            }
            if item.text.chars().all(|c| c.is_alphabetic() || "-_ ".contains(c)) && item.text != "-" {
                let flags = self.spec.all_flags();
                let choices =
                    kinds.iter().map(|&kind| (kind, Some(kind))).chain(flags.iter().map(|&flag| (flag, None)));
                let what = if kinds.is_empty() { "flag" } else { "damage type or flag" };
                let older = choices.clone().filter(|it| it.1.is_some() || !self.spec.is_later(it.0, false));
                match choose(&item.shortened().text, older).or_else(|_| item.shortened().choose(what, choices))? {
                    Some(kind) => item.text = kind.into(),
                    None => {
                        self.passed.push(word);
                        continue;
                    }
                }
            }
            terms = Some(terms.map_or(item.clone(), |terms| terms.joined(&item)));
        }
        Ok(terms)
    }

    /// Typed damage, up to the word `stop` if one is given. It is empty when none was typed.
    pub fn damage(&mut self, pack: &Pack, stop: Option<&str>) -> Result<Damage, Refusal> {
        let kinds: Vec<_> = pack.damage_types.keys().map(|id| id.as_str()).collect();
        self.terms(&kinds, stop)?.map_or(Ok(Damage::default()), |item| item.damage(pack))
    }

    /// A number or dice that cannot be negative.
    pub fn amount(&mut self, what: &str) -> Result<Amount, Refusal> {
        self.terms(&[], None)?.ok_or_else(|| self.missing(what))?.healing()
    }

    /// Takes out `key=value`, for a value that may also stand alone.
    pub fn keyed(&mut self, key: &str) -> Option<Word> {
        let place = self.keyed.iter().position(|word| word.key.as_ref().is_some_and(|it| fold(&it.text) == key))?;
        Some(self.keyed.remove(place))
    }

    /// The `NAME=value` words whose key is none of this command's own.
    pub fn named_values(&mut self) -> Vec<(Item, Word)> {
        let own = |word: &Word| {
            word.key.as_ref().is_some_and(|key| !key.quoted && self.spec.keys.contains(&&fold(&key.text)[..]))
        };
        self.keyed.extract_if(.., |word| !own(word)).filter_map(|word| Some((word.key.clone()?, word))).collect()
    }

    /// Reads what is left as flags and keys, and refuses anything else.
    pub fn finish(&mut self) -> Result<Extras, Refusal> {
        let (mut extras, keys) = (Extras::default(), self.spec.all_keys());
        for item in self.passed.iter().chain(&self.words).flat_map(|word| &word.items) {
            extras.flags.push(self.keyword(&item.shortened(), "flag", &self.spec.all_flags())?);
        }
        for word in &self.keyed {
            let key = self.keyword(word.key.as_ref().unwrap_or(&word.items[0]), "key", &keys)?;
            match extras.keys.iter_mut().find(|(known, _)| *known == key) {
                Some((_, earlier)) => {
                    earlier.items.extend(word.items.iter().cloned());
                    earlier.span = word.span.clone();
                }
                None => extras.keys.push((key, word.clone())),
            }
        }
        Ok(extras)
    }

    fn keyword(&self, item: &Item, what: &str, words: &[&'static str]) -> Result<&'static str, Refusal> {
        let all = words.iter().map(|&word| (word, word));
        let first = choose(&item.text, all.clone().filter(|(word, _)| !self.spec.is_later(word, what == "key")));
        first.or_else(|_| choose(&item.text, all)).map_err(|miss| match miss {
            Miss::Unknown(near) if near.is_empty() => {
                let (name, usage) = (self.spec.name(), self.spec.usage);
                item.refusal(format!("\"{}\" does not belong here. The form is: {name} {usage}", plain(&item.text)))
            }
            miss => item.refusal(miss.explain(&item.text, what)),
        })
    }
}

impl Extras {
    pub fn has(&self, flag: &str) -> bool {
        self.flags.contains(&flag)
    }

    pub fn word(&self, key: &str) -> Option<&Word> {
        self.keys.iter().find(|(known, _)| *known == key).map(|(_, word)| word)
    }

    /// The value of a key that takes one, if it was given.
    pub fn get<T>(&self, key: &str, read: impl FnOnce(&Item) -> Result<T, Refusal>) -> Result<Option<T>, Refusal> {
        self.word(key).map(|word| read(word.single()?)).transpose()
    }

    pub fn creature(&self, key: &str, table: &Table) -> Result<Option<CreatureId>, Refusal> {
        self.get(key, |item| names::creature(table, item))
    }

    pub fn creatures(&self, key: &str, table: &Table) -> Result<Vec<CreatureId>, Refusal> {
        self.word(key).map_or(Ok(Vec::new()), |word| names::list(table, word, false))
    }

    pub fn hands(&self) -> Result<Option<Hands>, Refusal> {
        self.get("hands", |item| item.word("choice of hands"))
    }

    pub fn told(&self) -> Told {
        variants::<Circumstance>().filter(|it| self.has(it.0)).map(|it| it.1).collect()
    }

    pub fn weapon(&self) -> Weapon {
        let [spell, magical, silvered, adamantine] =
            ["spell", "magical", "silvered", "adamantine"].map(|it| self.has(it));
        Weapon { spell, magical, silvered, adamantine }
    }
}
