//! Two titles above a block: a chapter and a name, or a name and a subtitle.

use std::collections::HashSet;

use itertools::Itertools;

use super::header::field;
use super::line::Line;
use super::{Start, ends, is_name};

/// Takes the upper title for the name where the block's wording speaks of it, and not of the lower.
pub fn pass_over(starts: &mut [Start], lines: &[Line]) {
    let (mut floor, ends) = (0, ends(starts, lines));
    for (start, end) in starts.iter_mut().zip(ends) {
        let may_name = |line: &Line| {
            let text = &line.text;
            text.starts_with(char::is_uppercase) && !text.contains('.') && is_name(text) && field(text).is_none()
        };
        if let Some(lower) = start.name.filter(|&place| place > floor && may_name(&lines[place - 1])) {
            let subjects = subjects(&lines[start.figures..end]);
            let spoken_of = |line: &Line| words(line).any(|word| subjects.contains(&word.to_lowercase()));
            let outranks = lines[lower].heading > 0 && lines[lower - 1].heading == 0;
            if !outranks && spoken_of(&lines[lower - 1]) && !spoken_of(&lines[lower]) {
                start.name = Some(lower - 1);
            }
        }
        floor = start.figures + 1;
    }
}

/// `warden` of "The warden ducks", and `grik` of "Grik makes two attacks".
fn subjects(lines: &[Line]) -> HashSet<String> {
    let subject = |pair| match pair {
        ("The", word) | (word, "makes") => Some(str::to_lowercase(word)),
        _ => None,
    };
    lines.iter().flat_map(words).tuple_windows().filter_map(subject).collect()
}

fn words(line: &Line) -> impl Iterator<Item = &str> {
    line.text.split(|mark: char| !mark.is_alphanumeric()).filter(|word| !word.is_empty())
}
