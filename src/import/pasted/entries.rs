//! A block's traits and actions: where each starts, and which section it is in.

use super::line::Line;
use crate::creature::Timing;
use crate::import::prose::{Entry, SPELL_HEADING, pattern};
use crate::word::fold;

#[derive(Clone, Copy, PartialEq)]
pub enum Section {
    /// Traits, or actions of one timing.
    Entries(Option<Timing>),
    /// Kept whole, as one trait.
    Lair,
    /// Lore, which is not part of the block.
    Other,
}

pub fn section(line: &str) -> Option<Section> {
    let title = line.split('(').next().filter(|title| title.len() < 40 && !title.starts_with(char::is_lowercase))?;
    Some(match fold(title.trim_end_matches([':', ' '])).as_str() {
        "traits" | "specialtraits" | "specialabilities" | "features" => Section::Entries(None),
        "actions" | "action" | "attacks" | "villainactions" => Section::Entries(Some(Timing::Action)),
        "bonusactions" | "bonusaction" => Section::Entries(Some(Timing::Bonus)),
        "reactions" | "reaction" => Section::Entries(Some(Timing::Reaction)),
        "legendaryactions" | "mythicactions" => Section::Entries(Some(Timing::Legendary)),
        "lairactions" => Section::Lair,
        "description" | "regionaleffects" | "lore" | "about" | "tactics" => Section::Other,
        // Homebrew has its own kinds: `Boss Actions`.
        _ if pattern!(r"^(?:[A-Z][\w'-]+ ){1,2}(?:Actions|ACTIONS)[: ]*$").is_match(title) && !line.ends_with('.') => {
            Section::Entries(Some(Timing::Action))
        }
        _ => return None,
    })
}

/// Words in bold or with a colon that carry on the entry before them.
fn is_label(name: &str) -> bool {
    let labels = pattern!(
        r"^(?:Hit|Miss|Hit or Miss|Trigger|Response|Success|(?:\w+ )?Failure\b.*|\w+ Saving Throw|(?:Melee|Ranged) .*Attack(?: Roll)?",
        r"|Legendary Action Uses.*|Response.*Throw)$"
    );
    labels.is_match(name)
}

fn starts_spells(line: &str) -> bool {
    pattern!("^", SPELL_HEADING).is_match(line)
}

/// The name that starts a line with no bold: a few capitalised words, perhaps a remark in brackets, and a full stop.
pub fn plain_name(line: &str) -> Option<&str> {
    let start = pattern!(r"^([^ .:()]+(?: [^ .:()]+){0,7}?)(?: ?\([^()]{1,80}\)){0,2}[.:!](?: |$)").captures(line)?;
    let (words, rest) = (start.get(1)?.as_str(), &line[start[0].len()..]);
    let small = |word: &str| {
        matches!(
            word,
            "of" | "the"
                | "and"
                | "or"
                | "in"
                | "to"
                | "from"
                | "with"
                | "a"
                | "an"
                | "on"
                | "for"
                | "by"
                | "at"
                | "into"
        )
    };
    let titled = words.split(' ').all(|word| small(word) || !word.starts_with(char::is_lowercase));
    let sentence = pattern!(r"^(?:The|It|Its|If|An?|On|Each|This|That|They|He|She|While|When|In|DC)\b").is_match(words);
    let short = words.split(' ').count() <= 3 && !sentence && rest.starts_with(char::is_uppercase);
    let starts = words.starts_with(char::is_uppercase) || pattern!(r"^\+\d \w").is_match(words);
    let name = start.get(0)?.as_str().trim_end().trim_end_matches(['.', ':']);
    (starts && (titled || short) && !is_label(name)).then_some(name)
}

/// The name of the entry that a line starts, if it could start one. Its remark may be wrapped onto the `next` line.
pub fn name(line: &Line, next: Option<&Line>) -> Option<String> {
    if starts_spells(&line.text) {
        return None;
    }
    if let Some(bold) = line.bold.as_deref().map(|bold| bold.trim_end_matches(['.', ':', ' '])) {
        let rest = line.text.strip_prefix(bold).filter(|_| !bold.is_empty() && bold.len() <= crate::limits::NAME)?;
        // The remark may be outside the bold.
        let remark = pattern!(r"^ ?\([^()]{1,80}\)").find(rest).map_or("", |remark| remark.as_str());
        return (!is_label(bold) && !bold.starts_with(char::is_lowercase) && bold.contains(char::is_alphabetic))
            .then(|| format!("{bold}{remark}"));
    }
    let open = line.text.rfind('(') > line.text.rfind(')');
    let wrapped = || plain_name(&format!("{} {}", line.text, next.filter(|_| open)?.text)).map(str::to_owned);
    let heads = || next.is_some_and(|next| stands_alone(&line.text, &next.text)).then(|| line.text.clone());
    plain_name(&line.text).map(str::to_owned).or_else(wrapped).or_else(heads)
}

/// A name on a line of its own with no full stop, as Roll20's sheets give it.
fn stands_alone(line: &str, next: &str) -> bool {
    pattern!(r"^(?:Melee|Ranged|The|It|If|Each|When|While|As|\w+ Saving Throw)\b").is_match(next)
        && !line.contains(['.', ':', ','])
        && plain_name(&format!("{line}.")) == Some(line)
}

/// Adds a wrapped line, mending a word that was split.
pub fn join(text: &mut String, line: &str) {
    let stem = text.strip_suffix('-').filter(|stem| stem.ends_with(char::is_alphanumeric));
    if let Some(stem) = stem {
        let compound = stem.ends_with(char::is_numeric) || stem.ends_with("foot") || stem.ends_with("non");
        if !compound && line.starts_with(char::is_lowercase) {
            text.pop();
        }
    } else if !text.is_empty() && !text.ends_with('\n') {
        text.push(' ');
    }
    text.push_str(line);
}

pub fn read(lines: &[Line]) -> Vec<Entry> {
    let (mut entries, mut current, mut depth) = (vec![Entry::default()], Section::Entries(None), 0);
    // Where every wrapped line has a blank one after it, a blank line tells nothing.
    let double_spaced = lines.iter().any(|line| line.apart && line.text.starts_with(char::is_lowercase));
    let width = lines.iter().map(|line| line.text.len()).max().unwrap_or(0);
    let (mut previous, mut in_spells, mut named_in_line) = (".", false, false);
    for (place, line) in lines.iter().enumerate().filter(|(_, line)| !is_page_mark(&line.text)) {
        let (text, ended, apart) = (line.text.as_str(), ends_sentence(previous), line.apart && !double_spaced);
        if let Some(section) = section(text).filter(|_| ended || line.heading > 0 || text.ends_with(['s', 'S'])) {
            (current, depth, previous, in_spells) = (section, line.heading, ".", false);
            named_in_line = false;
            entries.push(Entry::new(None, if section == Section::Lair { "Lair Actions" } else { "" }, ""));
            continue;
        }
        // A heading names an entry only when it is deeper than its section, and the others there are headings too.
        let heads_attack = || lines.get(place + 1).is_some_and(|next| is_attack(&next.text));
        if line.heading > 0 && (line.heading <= depth || depth == 0 || (named_in_line && !heads_attack())) {
            current = Section::Other;
        }
        let sure = |name: &String| {
            let wording = text.get(name.len()..).filter(|rest| !rest.is_empty());
            let wording = wording.or(lines.get(place + 1).map(|next| &*next.text)).unwrap_or_default();
            let attack = pattern!(r"^(?:[.:] )?(?:Melee|Ranged) ").is_match(wording);
            ended || apart || in_spells || attack || line.bold.is_some() || name.contains("(Recharge")
        };
        let name = if line.heading > 0 { Some(text.to_owned()) } else { name(line, lines.get(place + 1)).filter(sure) };
        // A list of spells has no full stop, so it ends with a line that had room for more.
        let had_room = previous.len() + text.find(' ').unwrap_or(text.len()) < width * 4 / 5;
        let list_ended =
            in_spells && had_room && !previous.ends_with([',', ':']) && text.starts_with(char::is_uppercase);
        in_spells = starts_spells(text) || (in_spells && name.is_none() && !list_ended && !apart);
        match (current, name, entries.last_mut()) {
            (Section::Other, ..) | (_, _, None) => {}
            (Section::Entries(timing), Some(name), _) => {
                named_in_line |= line.heading == 0;
                entries.push(Entry::new(timing, name, text));
            }
            (.., Some(entry)) => {
                if apart || list_ended || starts_spells(text) {
                    entry.text.push('\n');
                }
                join(&mut entry.text, text);
            }
        }
        previous = text;
    }
    for entry in &mut entries {
        let text = entry.text.strip_prefix(&entry.name).unwrap_or(&entry.text);
        entry.text = text.trim_start_matches(['.', ':', ' ', '\n']).to_owned();
        // Its heading was lost, or is not one that is known.
        entry.timing = entry.timing.or((!entry.name.is_empty() && is_attack(&entry.text)).then_some(Timing::Action));
    }
    entries
}

fn is_attack(text: &str) -> bool {
    pattern!(r"^(?:Melee|Ranged) [\w ]{0,20}Attack(?: Roll)?:").is_match(text)
}

fn is_page_mark(line: &str) -> bool {
    pattern!(r"^(?:\d+|(?:\d+ )?System Reference Document [\d. ]+|Not for resale\..*)$").is_match(line)
}

fn ends_sentence(line: &str) -> bool {
    pattern!(r#"(?:[.!"”]|\.\)|(?:\b[a-z]+|\)):)$"#).is_match(line)
}
