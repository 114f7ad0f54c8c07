//! A pack as people write it: TOML that may extend the built-in pack and set options.

use std::sync::Arc;

use serde_json::{Value, json};
use toml::de::{DeTable, DeValue};

use super::check::out_of_shape;
use super::fault::{unknown, within};
use super::format::{BUILT_IN_ID, FORMAT, OWN_KEYS, SECTIONS};
use super::merge::{Merger, Node, items};
use super::{Edition, Fault, Faults, LIBRARY, OPTIONS, Options, Pack, Shape, feature_sense, sense};
use crate::limits;
use crate::word::{plain, slug};

/// A pack that has passed every check, and the options that its file sets.
#[derive(Clone, Debug, PartialEq)]
pub struct RuleFile {
    pub pack: Arc<Pack>,
    /// By name. Those that it does not name stay as the campaign has them.
    pub options: Vec<(&'static str, String)>,
}

impl RuleFile {
    /// A campaign's rules, without what it keeps only for those who still have it.
    pub fn of(pack: &Pack, options: &Options) -> Self {
        let mut pack = pack.clone();
        pack.injuries.retain(|_, def| !def.retired);
        pack.conditions.retain(|_, def| !def.retired);
        pack.feats.retain(|_, def| !def.retired);
        Self { pack: Arc::new(pack), options: OPTIONS.iter().map(|it| (it.name, (it.get)(options))).collect() }
    }

    /// As a new campaign reads it.
    #[cfg(any(test, feature = "app"))]
    pub fn read(text: &str) -> Result<Self, Faults> {
        Self::read_under(text, Options::default().edition)
    }

    /// A built-in feature that it changes is this edition's, unless the file sets another. The spans of the faults are
    /// bytes of `text`.
    pub fn read_under(text: &str, edition: Edition) -> Result<Self, Faults> {
        let mut merger = Merger::default();
        let read = Self::parse(text, edition, &mut merger);
        let mut faults = std::mem::take(&mut merger.faults);
        for fault in &mut faults {
            merger.locate(fault);
            fault.line =
                fault.span.as_ref().map(|span| text.bytes().take(span.start).filter(|&it| it == b'\n').count() + 1);
        }
        faults.sort_by_key(|fault| fault.line);
        faults.dedup_by(|one, other| (one.line, &one.message) == (other.line, &other.message));
        Faults::unless_none(faults)?;
        read.ok_or_else(|| Faults(vec![Fault::new("", "This is no rule pack.")]))
    }

    /// The campaign's options, with those that the file sets.
    pub fn options_over(&self, options: Options) -> Options {
        laid_over(&self.options, options)
    }

    fn parse(text: &str, edition: Edition, merger: &mut Merger) -> Option<Self> {
        let mut table = document(text).map_err(|fault| merger.faults.push(*fault)).ok()?;
        let [format, extends, replace, options] = OWN_KEYS.map(|own| {
            let written = table.keys().find(|key| slug(key.get_ref()) == own)?.clone();
            table.remove(&written)
        });
        format.map_or(Some(()), |node| merger.format(&node))?;
        let options = options.map(|node| merger.options(&node)).unwrap_or_default();
        let edition = laid_over(&options, Options { edition, ..Options::default() }).edition;
        let base = extends.map_or(Some(json!({})), |node| merger.base(&node, replace.as_ref(), edition))?;
        let mut whole = merger.keys(Shape::of_pack(), Some(base), &table, "");
        merger.drop_rows(&mut whole);
        // A key that was misspelled is also missing, which is no news.
        let follows = |later: &Fault| {
            merger
                .faults
                .iter()
                .any(|it| it.place.starts_with(&later.place) || later.misses.as_ref() == Some(&it.place))
        };
        let later: Vec<_> = out_of_shape(&whole).into_iter().filter(|fault| !follows(fault)).collect();
        merger.faults.extend(later);
        let pack: Pack = crate::word::from_value(&whole).ok().filter(|_| merger.faults.is_empty())?;
        merger.faults = sense::faults(&pack);
        if merger.faults.is_empty() {
            merger.faults.extend(sense::namesakes(&pack).chain(feature_sense::faults(&pack)));
        }
        Some(Self { pack: Arc::new(pack), options })
    }
}

fn laid_over(set: &[(&str, String)], mut options: Options) -> Options {
    for option in OPTIONS {
        set.iter().filter(|(name, _)| *name == option.name).for_each(|(_, value)| (option.set)(&mut options, value));
    }
    options
}

fn document(text: &str) -> Result<DeTable<'_>, Box<Fault>> {
    if text.len() > limits::PACK {
        return Err(Fault::new(
            "",
            format!("The file is too large for a pack: the limit is {} MB.", limits::PACK >> 20),
        )
        .into());
    }
    DeTable::parse(text).map(toml::Spanned::into_inner).map_err(|error| {
        let line = error.span().and_then(|span| text.get(..span.start)).map_or(0, |it| it.matches('\n').count());
        // What pasting from a web page or a word processor leaves behind.
        let cure = match text.lines().nth(line).unwrap_or_default() {
            line if line.contains(['“', '”', '‘', '’']) => " Use straight quotes (\"), not curly ones.",
            line if line.contains('\u{a0}') => " The line has a no-break space. Type an ordinary one.",
            line if line.starts_with("```") => " Take out the lines of backticks.",
            _ => "",
        };
        Fault { span: error.span(), ..Fault::new("", format!("This is not TOML: {}.{cure}", plain(error.message()))) }
            .into()
    })
}

impl Merger {
    fn format(&mut self, node: &Node) -> Option<()> {
        match self.merge(&Shape::Number(1..=FORMAT), None, node, "format")?.as_i64()? {
            1..=FORMAT => Some(()),
            other => {
                let cure = if other > FORMAT { "Update Woundbook to use it" } else { "The first format is 1" };
                self.fault("format", node.span(), format!("This release reads packs up to format {FORMAT}. {cure}."))
            }
        }
    }

    fn base(&mut self, extends: &Node, replace: Option<&Node>, edition: Edition) -> Option<Value> {
        self.merge(&Shape::Word(vec![BUILT_IN_ID.into()]), None, extends, "extends")?;
        let mut base = serde_json::to_value(Pack::built_in()).ok()?;
        base["name"] = "House rules".into();
        base["about"] = "".into();
        let sections = Shape::Word(SECTIONS.map(String::from).into());
        for node in replace.into_iter().flat_map(items) {
            let section = self.merge(&sections, None, node, "replace")?;
            self.spans.insert(section.as_str()?.into(), node.span());
            base[section.as_str()?] = json!({});
        }
        self.library = Some((LIBRARY.into_iter().filter(|it| base.get(it).is_none()).collect(), edition));
        Some(base)
    }

    fn options(&mut self, node: &Node) -> Vec<(&'static str, String)> {
        let Some(table) = node.get_ref().as_table() else {
            self.fault::<()>("options", node.span(), "Write each option on a line of its own, under [options].");
            return Vec::new();
        };
        let read = |(key, node): (&toml::Spanned<toml::de::DeString>, &Node)| {
            let Some(option) = OPTIONS.iter().find(|option| option.name == slug(key.get_ref())) else {
                let message = unknown(key.get_ref(), "option", OPTIONS.iter().map(|option| option.name));
                return self.fault("options", key.span(), message);
            };
            let value = match node.get_ref() {
                DeValue::Boolean(flag) => if *flag { "yes" } else { "no" }.into(),
                DeValue::Integer(number) => number.to_string(),
                DeValue::Float(number) => number.as_str().trim_end_matches(".0").into(),
                other => other.as_str().unwrap_or(other.type_str()).into(),
            };
            Some((option.name, self.word(&(option.values)(), &value, node, &within("options", option.name))?))
        };
        table.iter().take(limits::DEFINITIONS).filter_map(read).collect()
    }

    /// A row goes with its injury, unless the file itself asks for it. So does a row with no face.
    fn drop_rows(&self, whole: &mut Value) {
        let injuries = whole["injuries"].clone();
        if let Some(Value::Object(rows)) = whole.get_mut("table") {
            rows.retain(|id, faces| match injuries.get(id) {
                Some(_) => *faces != 0,
                None => self.spans.contains_key(&within("table", id)),
            });
        }
    }

    /// Points at its own place if the file has it, at the removal that caused it, or at what is around it.
    fn locate(&self, fault: &mut Fault) {
        let own = fault.span.as_ref().or_else(|| self.spans.get(&fault.place));
        let removal = fault.misses.as_ref().and_then(|missed| Some((missed, self.spans.get(missed)?)));
        if let (None, Some((missed, span))) = (own, removal) {
            fault.message = format!("{missed} is removed, but {} still names it. Change that too.", fault.place);
            fault.span = Some(span.clone());
            return;
        }
        if own.is_none() && !fault.place.is_empty() && fault.misses.is_some() {
            fault.message = format!("In {}: {}", fault.place, fault.message);
        }
        let mut around = std::iter::successors(Some(fault.place.as_str()), |place| Some(place.rsplit_once('.')?.0));
        let section = || self.spans.get(fault.misses.as_ref()?.split('.').next()?);
        fault.span = own.or_else(|| around.find_map(|place| self.spans.get(place))).or_else(section).cloned();
    }
}
