//! An entry's name, and the limits written after it: `Fire Breath (Recharge 5-6)`.

use itertools::Itertools;

use super::{pattern, tidy};
use crate::creature::Action;

/// An action that has only its name, recharge, uses and cost. Other remarks, such as `Wolf Form Only`, stay in the name.
pub fn heading(text: &str) -> Action {
    let text = tidy(text);
    let mut action = Action::default();
    let name =
        pattern!(r" ?\(([^()]*)\)").replace_all(text.trim_end_matches(['.', ':', ' ']), |found: &regex::Captures| {
            let kept = found[1].split(';').map(str::trim).filter(|remark| !limit(remark, &mut action)).join("; ");
            if kept.is_empty() { kept } else { format!(" ({kept})") }
        });
    action.name = name.trim().to_owned();
    action
}

/// Whether the remark is a limit on use.
fn limit(remark: &str, action: &mut Action) -> bool {
    let remark = remark.to_ascii_lowercase();
    let figure = |pattern: &regex::Regex| pattern.captures(&remark).and_then(|found| found[1].parse::<u8>().ok());
    let is_short = remark.contains("short") || (remark.contains("rest") && !remark.contains("long"));
    if let Some(face) = figure(pattern!(r"^recharges? (?:on )?(?:an? )?([1-6])\b")) {
        action.recharge = Some(face);
    } else if let Some(uses) = figure(pattern!(r"^(\d+) ?(?:/|per ) ?(?:day|(?:short or long |long |short )?rest)")) {
        action.uses = Some(uses);
        action.short_rest = is_short;
    } else if let Some(cost) = figure(pattern!(r"^(?:costs? )?(\d+) (?:legendary )?actions?$")) {
        action.cost = (cost > 1).then_some(cost);
    } else if remark.starts_with("recharge") && remark.contains("rest") {
        (action.uses, action.short_rest) = (Some(1), is_short);
    } else {
        return false;
    }
    true
}
