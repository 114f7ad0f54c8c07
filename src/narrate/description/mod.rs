//! What a feature, a trait or a spell does, made from its data.

mod amounts;
mod moments;
mod steps;
#[cfg(test)]
mod tests;
mod voice;
mod whole;

use itertools::Itertools;
use voice::Voice;
use whole::sentences;

use crate::creature::{Condition, Creature};
use crate::feature::{Feature, Numbers, Trigger};
use crate::pack::Pack;
use crate::rules::HeldFeature;
use crate::word::{Id, uncapital};

/// Sentences on all that it does, and then its `text`. With no owner's `numbers`, what grows is told in words.
pub fn describe_feature(pack: &Pack, id: Id, feature: &Feature, numbers: Option<Numbers>) -> String {
    let voice = Voice { pack, id, feature, numbers, tells_dc: true };
    sentences(voice.whole().into_iter().chain([feature.text.clone()]))
}

/// The same in one creature's hands. Of a lasting effect it tells only the triggers, such as an attack that it grants.
pub fn describe_held(pack: &Pack, held: &HeldFeature) -> String {
    match held.lasting {
        None => describe_feature(pack, held.of, &held.feature, Some(held.numbers)),
        Some(_) => {
            let voice =
                Voice { pack, id: held.of, feature: &held.feature, numbers: Some(held.numbers), tells_dc: true };
            sentences(voice.triggers(&held.passive().triggers, false))
        }
    }
}

/// The `wanted` triggers of a lasting effect, and what it leaves to the table, as phrases to follow its effects.
/// Its bearer's player reads them too, so another's DC is left out.
pub(super) fn describe_lasting(
    pack: &Pack,
    bearer: &Creature,
    condition: &Condition,
    wanted: impl Fn(&Trigger) -> bool,
) -> String {
    let Some(applied) = &condition.applied else { return String::new() };
    let (feature, tells_dc) = (&*applied.feature, condition.by.is_none_or(|by| by == bearer.id));
    let voice = Voice { pack, id: applied.of, feature, numbers: Some(applied.numbers), tells_dc };
    let triggers = condition.lasting().into_iter().flat_map(|it| &it.passive.triggers).filter(|it| wanted(it));
    // An aura's text is for its owner, unless it is all that there is to say.
    let is_owners = applied.zone.is_some() && feature.passive.zone.is_some() && !condition.effects.is_empty();
    let text = (condition.id == applied.of && !is_owners).then(|| feature.text.trim_end_matches('.').to_owned());
    voice
        .triggers(triggers, true)
        .into_iter()
        .chain(text)
        .filter(|it| !it.is_empty())
        .map(|it| uncapital(&it))
        .join("; ")
}
