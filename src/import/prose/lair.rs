//! A lair's actions, out of the one paragraph or list that holds them all.

use super::{Entry, pattern, tidy};
use crate::limits;
use crate::sheet::Timing;

/// Most have no name, and take a number.
pub fn actions(text: &str) -> Vec<Entry> {
    let intro = pattern!(r"[Ii]nitiative count 20.*(?:lair action|following)|lair action.*following");
    let items = pattern!(r"\n|(?:^| )•|(?:^|[.:] )[*-] ").split(text).map(tidy);
    let items = items.skip_while(|item| item.is_empty() || intro.is_match(item)).filter(|item| !item.is_empty());
    let entry = |(number, item): (usize, String)| {
        let named = pattern!(r"^(?:[-•] )?((?:[A-Z][\w'-]*(?: of| the| and)* ?){1,4}(?:\([^()]*\))?)[.:] (.*)");
        match named.captures(&item).filter(|found| !found[1].contains("Saving Throw")) {
            Some(found) => Entry::new(Some(Timing::Lair), &found[1], &found[2]),
            None => Entry::new(Some(Timing::Lair), format!("Lair Action {number}"), item.trim_start_matches("- ")),
        }
    };
    (1..).zip(items).take(limits::ENTRIES / 10).map(entry).collect()
}
