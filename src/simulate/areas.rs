//! Who is within an aura or a zone, and whom a death burst catches.

use smallvec::SmallVec;

use super::fight::{Field, SimulatedFight};
use super::usable::Purpose;
use super::worth::IN_A_ZONE;
use crate::dice::{CreatureId, Played};
use crate::feature::{Part, Passive, Recipient, Step, Trigger, When};
use crate::pack::Effect;
use crate::rules::HeldFeature;

impl SimulatedFight<'_> {
    /// An empty aura or zone of its own takes in all its friends, or if it is harmful some foes.
    #[inline(never)]
    pub fn fill_zones(&mut self, place: usize) -> Played {
        for zone in self.stats(place).zones().iter() {
            if !self.play.table.is_empty_zone(zone) || !self.play.table.is_alive(zone.bearer) {
                continue;
            }
            let (Field { sides, exposed, fighters, .. }, creatures) = (&*self.field, &self.play.table.creatures);
            let side = fighters[place].side;
            let reach = self.repertoire(place).usables.iter().find(|it| it.held.of == zone.of).map(|it| it.reach);
            let inside = match is_harmful(zone) {
                true => &exposed[1 - side][..exposed[1 - side].len().min(reach.unwrap_or(IN_A_ZONE))],
                false => &sides[side][..],
            };
            let inside = inside.iter().map(|&it| &creatures[it]).filter(|it| it.is_alive());
            let inside: SmallVec<[CreatureId; 8]> = inside.map(|it| it.id).collect();
            self.play.fill_zone(zone, &inside, false)?;
        }
        self.take_stock(self.lingering);
        Ok(())
    }

    /// What goes off as a creature dies catches its foes.
    #[cold]
    pub fn set_off_bursts(&mut self) -> Played {
        let is_due =
            |it: &Self, place: usize| it.field.fighters[place].bursts && !it.play.table.creatures[place].is_alive();
        while let Some(place) = (0..self.field.fighters.len()).find(|&place| is_due(self, place)) {
            self.field.fighters[place].bursts = false;
            for usable in self.repertoires[place].usables.iter().filter(|it| it.purpose == Purpose::Burst) {
                let Some(foe) = self.pick_foe(place) else { break };
                self.choose_around(place, foe, usable.reach);
                self.use_on_chosen(place, usable, None)?;
            }
        }
        Ok(())
    }
}

fn is_harmful(zone: &HeldFeature) -> bool {
    let harms = |part: &Part| part.roll.is_some() || part.steps.iter().any(|it| matches!(it, Step::Damage(_)));
    let of_owner = zone.passive().triggers.iter().flat_map(|it| it.parts()).filter(|it| it.to == Recipient::Within);
    let inside = zone.passive().zone.and_then(|id| zone.feature.lasting.get(&id)).map(|it| &it.passive);
    let is_suffered = |it: &&Trigger| !matches!(it.when, When::Hits | When::DealsDamage | When::Used);
    let hinders = |it: &Passive| {
        use Effect::{Condition, Disadvantage, HalfSpeed, NoSpeed};
        it.effects.iter().any(|it| matches!(it, Condition(_) | Disadvantage(_) | HalfSpeed | NoSpeed))
    };
    of_owner.chain(inside.iter().flat_map(|it| &it.triggers).filter(is_suffered).flat_map(|it| it.parts())).any(harms)
        || inside.is_some_and(hinders)
}
