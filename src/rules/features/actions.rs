//! Where a stat block's action and the feature of the same name meet, so that `attack` and `use` agree.

use super::casting::Usage;
use super::held::HeldFeature;
use crate::creature::{Action, GrantedBy};
use crate::dice::{CreatureId, Played};
use crate::rules::{Aim, Play, Stats, Target};
use crate::sheet::feature_id;
use crate::word::Id;

impl Stats<'_> {
    /// The place of the action whose wording gave this feature.
    pub fn action_behind(self, id: Id) -> Option<usize> {
        self.granted().find(|it| it.id == id && it.by == GrantedBy::Wording)?;
        self.sheet().actions.iter().position(|action| feature_id(&action.name) == id)
    }

    /// Whether it only adds to an action that is rolled, and so cannot be used by itself.
    pub fn is_part_of_action(self, held: &HeldFeature) -> bool {
        let is_rolled = |place: usize| self.sheet().actions[place].is_playable();
        held.lasting.is_none()
            && held.passive().on_use().is_none()
            && self.action_behind(held.of).is_some_and(is_rolled)
    }
}

impl Play<'_> {
    /// Plays an action that has no attack roll as its feature, if it has one. Says whether it did.
    pub(in crate::rules) fn use_as_feature(
        &mut self,
        who: CreatureId,
        action: &Action,
        targets: &[Target],
        aim: &Aim,
    ) -> Played<bool> {
        let stats = self.stats(who);
        if stats.sheet().derived.features.is_empty() {
            return Ok(false);
        }
        let id = feature_id(&action.name);
        let is_used = |it: &HeldFeature| {
            it.passive().on_use().is_some() || (it.passive().triggers.is_empty() && !action.is_playable())
        };
        match stats.action_behind(id).and_then(|_| stats.usable(id)).filter(is_used) {
            Some(held) => self.use_feature(&held, Usage { targets, aim: *aim, ..Usage::default() }).map(|()| true),
            None => Ok(false),
        }
    }

    /// Spends what the action behind a feature costs, unless its trigger or the spell that it casts does.
    pub fn pay_for_action(&mut self, held: &HeldFeature) {
        let (who, sheet) = (held.bearer, self.table[held.bearer].sheet.clone());
        let pays_itself = held.trigger_to_use().is_some_and(|it| it.is_reaction() || it.spends.is_some());
        let place = self.stats(who).action_behind(held.of).filter(|_| held.lasting.is_none() && !held.is_cast());
        let Some((place, action)) = place.map(|place| (place, &sheet.actions[place])) else { return };
        if !pays_itself && sheet.build.spells.iter().all(|it| it.spends != Some(Id::new(&action.name))) {
            self.spend_use(who, place, action);
        }
    }
}
