//! What bounds the conditions that an action gives: the target's size, and the check that escapes them.

use super::pattern;
use crate::sheet::{Action, Size};

/// `text` is the action's wording.
pub fn read(text: &str, action: &mut Action) {
    let given: Vec<_> = action.riders(true).flat_map(|rider| rider.conditions).map(|id| id.as_str()).collect();
    if given.is_empty() {
        return;
    }
    action.up_to = up_to(text, &given);
    let escape = pattern!(r"\bescape dc ?(\d{1,2})\b|\bdc (\d{1,2}) strength(?: \(athletics\))? check");
    let holds = given.iter().any(|it| ["grappled", "restrained"].contains(it)) && !given.contains(&"swallowed");
    let dc = escape.captures(text).filter(|_| holds).and_then(|found| found.get(1).or(found.get(2)));
    action.escape = dc.and_then(|dc| dc.as_str().parse().ok());
}

/// The size in the sentence that gives the first condition or forces the save, or that says whom the action is for.
fn up_to(text: &str, given: &[&str]) -> Option<Size> {
    let limit = pattern!(r"\b(?:(one)|is(?: an?)?) (tiny|small|medium|large|huge)(?: size)? or smaller");
    let bears = |sentence: &str| given.iter().any(|it| sentence.contains(it)) || sentence.contains("saving throw");
    let sentences = text.split('.').filter_map(|sentence| Some((sentence, limit.captures(sentence)?)));
    let mut limits = sentences.filter(|(sentence, found)| found.get(1).is_some() || bears(sentence));
    let (sentence, found) = limits.next()?;
    // A condition that comes before the limit is for any size.
    let before = &text[..text.find(sentence)?];
    let earlier = before.rsplit_once(':').is_some_and(|(_, effect)| given.iter().any(|it| effect.contains(it)));
    found[2].parse().ok().filter(|_| !earlier)
}
