//! Stat blocks pasted from a PDF, a web page or Markdown, in the 2014 or 2024 layout: one, or a whole book.

mod abilities;
mod entries;
mod header;
mod line;
mod markup;
mod subtitle;

use itertools::Itertools;

use super::prose::{self, pattern};
use super::{Figure, Found, Reading, monster};
use crate::limits;
use crate::refusal::{Refusal, refuse};
use crate::word::capital;
use header::{Field, field};
use line::Line;

/// How many lines may stand between a block's name, its type and its first figures.
const NEAR: usize = 6;

/// A text that has at least one stat block.
pub struct Pasted {
    lines: Vec<Line>,
    starts: Vec<Start>,
}

impl Pasted {
    pub fn find(text: &str) -> Option<Self> {
        let mut lines = pattern!(r"(?i-u)\b(?:AC|HP|armou?r|hit)").is_match(text).then(|| markup::lines(text))?;
        let mut starts = starts(&lines);
        subtitle::pass_over(&mut starts, &lines);
        // Roll20's compendium puts the figures last, by the alphabet.
        let attributes =
            lines.windows(2).position(|pair| pair[0].text == "Attributes" && pair[1].text.starts_with("AC"));
        if let Some(place) = attributes.filter(|&place| place > 0 && starts.is_empty()) {
            lines.remove(place);
            lines[1..].rotate_left(place - 1);
            starts.push(Start { name: Some(0), kind: None, figures: 1 });
        }
        (!starts.is_empty()).then_some(Self { lines, starts })
    }

    pub fn read(&self, reading: &mut Reading) -> Result<(), Refusal> {
        let Self { lines, starts } = self;
        if starts.len() > limits::MONSTERS {
            refuse!("It has more than {} stat blocks, the most that are imported at once. Split it.", limits::MONSTERS);
        }
        reading.expect(starts.len());
        for (start, end) in starts.iter().zip(ends(starts, lines)) {
            let name = start.name.map(|place| name(&lines[place].text)).unwrap_or_default();
            reading.add(&name, block(&name, start, &lines[..end]));
        }
        Ok(())
    }
}

/// Where a block's parts are, as places in the list of lines.
struct Start {
    name: Option<usize>,
    /// `Medium humanoid, any alignment`.
    kind: Option<usize>,
    figures: usize,
}

impl Start {
    fn first(&self) -> usize {
        self.name.or(self.kind).unwrap_or(self.figures)
    }
}

/// A block ends where the next starts.
fn ends(starts: &[Start], lines: &[Line]) -> Vec<usize> {
    starts.iter().skip(1).map(Start::first).chain([lines.len()]).collect()
}

/// A block starts at a line of AC or hit points that has a type above it, or the other figures below it.
fn starts(lines: &[Line]) -> Vec<Start> {
    let labels = lines.iter().map(|line| field(&line.text).map(|(field, _)| field)).collect_vec();
    let is_kind = pattern!(
        r"^(?i-u:(?:size:? )?(?:legendary |elite )?(?:tiny|small|medium|large|huge|gargantuan))(?:$|[,/-]| [^.]{1,120}\.?$)",
        r"|^[^.]{1,100} is an? (?i-u:(?:tiny|small|medium|large|huge|gargantuan) (?:aberration|beast|celestial|construct|dragon",
        r"|elemental|fey|fiend|giant|humanoid|monstrosity|ooze|plant|undead|swarm))\b"
    );
    let (mut starts, mut floor, mut at) = (Vec::new(), 0, 0);
    while at < lines.len() {
        let leads = matches!(labels[at], Some(Field::Ac | Field::Hp));
        let another = |place: usize| labels[place] == labels[at] || is_kind.is_match(&lines[place].text);
        let own = (at + 1..lines.len()).take(2 * NEAR).take_while(|&place| leads && !another(place));
        let below = &labels[at..=own.last().unwrap_or(at)];
        let has = |field| below.contains(&Some(field));
        let above = (at.saturating_sub(NEAR).max(floor)..at).rev();
        let kind = above.clone().filter(|_| leads).find(|&place| is_kind.is_match(&lines[place].text));
        let whole = has(Field::Ac) && has(Field::Hp) && has(Field::Speed);
        if !(whole || (kind.is_some() && (has(Field::Speed) || (has(Field::Ac) && has(Field::Hp))))) {
            at += 1;
            continue;
        }
        let top = kind.unwrap_or(at);
        let mut before = (top.saturating_sub(NEAR).max(floor)..top).rev();
        // 5etools puts the book and the page on a line each.
        let is_book = |place: usize| {
            pattern!(r"^p\d+$").is_match(&lines[place + 1].text)
                && !lines[place].text.contains(char::is_whitespace)
                && lines[place].text.ends_with(|last: char| !last.is_lowercase())
        };
        let name = before.find(|&place| labels[place].is_none() && is_name(&lines[place].text) && !is_book(place));
        // Speed Demon and Treasure Golem start with a label.
        let is_title = |place: &usize| {
            pattern!(r"^[A-Z][\w' -]*$").is_match(&lines[*place].text) && lines[*place].text.split(' ').count() <= 4
        };
        let just_above = kind.and_then(|kind| kind.checked_sub(1)).filter(|place| *place >= floor && is_title(place));
        let just_above =
            just_above.filter(|&place| lines[place].text.contains(' ') && labels[place] != Some(Field::Kind));
        let name = name.filter(is_title).or(just_above).or(name);
        starts.push(Start { name, kind, figures: at });
        // Past this block's own AC and hit points, so that neither starts another.
        let place = |field| below.iter().position(|label| *label == Some(field)).unwrap_or(0);
        at += place(Field::Ac).max(place(Field::Hp)) + 1;
        floor = at;
    }
    starts
}

fn is_filler(text: &str) -> bool {
    entries::section(text).is_some()
        || pattern!(
            r"(?i-u)^(?:source|stat ?block|statistics|stats|page \d|p\. ?\d|system reference)|\b(?:pg?\.?|page) ?\d+$"
        )
        .is_match(text)
}

fn is_name(text: &str) -> bool {
    let sentence = text.ends_with(['.', ':', ',']) && text.split(' ').count() > 3;
    text.contains(char::is_alphabetic) && text.chars().count() <= limits::NAME && !sentence && !is_filler(text)
}

/// Without a rating written after it, and in ordinary letters where a PDF has small capitals.
fn name(line: &str) -> String {
    let name = pattern!(r"^(?i-u:name|title): ?|[ ,(-]+(?:CR|Challenge|CHALLENGE):? ?\d.*$| Legacy(?: .*Learn More)?$")
        .replace_all(line, "");
    if name.contains(char::is_lowercase) {
        return name.into_owned();
    }
    let word = |word: &str| if matches!(word, "of" | "the" | "and") { word.into() } else { capital(word) };
    capital(&name.to_lowercase().split(' ').map(word).join(" "))
}

/// A block whose actions are in a quote ends with that quote, unless the next takes up a section.
fn within_quote(lines: &[Line]) -> &[Line] {
    let is_section = |line: &Line| line.quoted && entries::section(&line.text).is_some();
    let Some(last) = lines.iter().rposition(is_section) else { return lines };
    let outside =
        lines[last..].iter().position(|line| !line.quoted && line.apart && entries::section(&line.text).is_none());
    let resumes =
        |end: usize| lines[last..end].iter().any(|line| !line.quoted && entries::section(&line.text).is_some());
    outside.map(|end| last + end).filter(|&end| !resumes(end)).map_or(lines, |end| &lines[..end])
}

fn block(name: &str, start: &Start, lines: &[Line]) -> Result<Found, Refusal> {
    let Some(title) = start.name else {
        let line: String = lines[start.first()].text.chars().take(60).collect();
        refuse!("The stat block that starts \"{line}\" has no name. Put the name on the line above it.");
    };
    let (header, rest) = header::read(&lines[title + 1..start.figures], &lines[start.figures..]);
    let in_title = || {
        pattern!(r"\b(?:CR|Challenge|CHALLENGE):? ?(\d.*)")
            .captures(&lines[title].text)
            .and_then(|found| prose::challenge(&found[1]))
    };
    let mut found = monster::start(name, header.challenge().or_else(in_title));
    let kind = start.kind.map_or(header.get(Field::Size), |place| &lines[place].text);
    let kind = &*pattern!(r"^.*? is an? ").replace(kind, "");
    monster::size(&mut found, prose::size(kind));
    found.sheet.kind = prose::kind(if header.get(Field::Kind).is_empty() { kind } else { header.get(Field::Kind) });
    header.fill(&mut found)?;
    let rest = within_quote(rest);
    prose::fill(&mut found, entries::read(rest));
    let strikes = rest
        .iter()
        .any(|line| pattern!(r"\d to hit|Attack Roll:").is_match(&line.text) && !line.text.contains("spell"));
    if strikes && found.sheet.actions.iter().all(|action| action.to_hit.is_none()) {
        found.note(
            Figure::Actions,
            "No attack could be read. Write each as: Claw. Melee Weapon Attack: +5 to hit, and so on.",
        );
    }
    Ok(found)
}
