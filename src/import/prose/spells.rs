//! The lists of spells in a spellcasting trait or action.

use itertools::Itertools;

use super::{pattern, tidy};
use crate::creature::SpellList;
use crate::limits;
use crate::word::capital;

/// What starts a list: `At will:`, `3/day each:`, `2nd level (3 slots):`.
pub const HEADING: &str = r"(?i-u:\b(?:cantrips?(?: ?\([\w\d ]*\))?|at[ -]will|constant|\d(?:st|nd|rd|th)?(?:-\d\w\w)?[ -]level(?: ?\([\w\d -]*\))?|level \d(?: ?\([\w\d -]*\))?|\d+ ?/ ?(?:day|week|(?:long |short )?rest)(?: each)?)) ?:";

pub fn spell_lists(text: &str, uses: Option<u8>) -> Vec<SpellList> {
    let text = text
        .lines()
        .map(|line| if line.starts_with("* ") && !line.contains(':') { String::new() } else { tidy(line) })
        .join("\n");
    // A heading in italics may end as a trait's name does.
    let text = pattern!(r"(?im-u)^(at[ -]will|cantrips?|\d+ ?/ ?day(?: each)?)\. ").replace_all(&text, "$1: ");
    let headings = pattern!(HEADING).find_iter(&text).take(30).collect_vec();
    let ends = headings.iter().skip(1).map(|next| next.start()).chain([text.len()]);
    let list = |(heading, end): (&regex::Match, usize)| SpellList {
        heading: capital(&heading.as_str().trim_end_matches([':', ' ']).to_ascii_lowercase()),
        spells: names(text[heading.end()..end].trim_start().split(['\n', '.']).next().unwrap_or_default()),
    };
    let mut lists = headings.iter().zip(ends).map(list).collect_vec();
    let lone = pattern!(r"\bcan (?:innately )?cast ([\w' ]+?)(?: at will|, requiring| \()").captures(&text);
    if let Some(found) = lone.filter(|found| !found[1].contains("following")) {
        let heading = uses.map_or("At will".into(), |uses| format!("{uses}/day"));
        lists.insert(0, SpellList { heading, spells: names(&found[1].replace(" and ", ", ")) });
    }
    lists.retain(|list| !list.spells.is_empty());
    lists
}

/// Remarks in brackets are dropped, but for the level that a spell is cast at.
fn names(list: &str) -> Vec<String> {
    let list = pattern!(r" ?\((?:(level \d)[^()]*|[^()]*)\)").replace_all(list, |found: &regex::Captures| {
        found.get(1).map(|level| format!(" ({})", level.as_str())).unwrap_or_default()
    });
    let names = list
        .split(',')
        .map(|name| name.trim_matches([' ', '-', '•']))
        .filter(|name| (1..=limits::NAME).contains(&name.len()));
    names.take(limits::ENTRIES).map(str::to_lowercase).collect()
}
