//! The creatures that a command names.

use super::typed::{Command, ConditionChange, Lasts, Opening};
use crate::dice::CreatureId;
use crate::rules::Place;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// It is done to this one.
    Target,
    /// This one attacks or helps.
    Actor,
    /// It is only mentioned, as in "until the end of its turn".
    Mentioned,
}

struct Mapping<F>(F);

impl<F: FnMut(Role, CreatureId) -> Option<CreatureId>> Mapping<F> {
    fn one(&mut self, role: Role, who: &mut CreatureId) -> Option<()> {
        (self.0)(role, *who).map(|new| *who = new)
    }

    fn optional(&mut self, role: Role, who: &mut Option<CreatureId>) -> Option<()> {
        who.as_mut().map_or(Some(()), |who| self.one(role, who))
    }

    /// Absent if that leaves nobody where there was someone.
    fn many<T>(&mut self, role: Role, all: &mut Vec<T>, who: fn(&mut T) -> &mut CreatureId) -> Option<()> {
        let was_empty = all.is_empty();
        all.retain_mut(|it| self.one(role, who(it)).is_some());
        (was_empty || !all.is_empty()).then_some(())
    }
}

impl Command {
    /// The same command about other creatures. One that `map` drops is left out of a list; the command is absent if it
    /// cannot do without them.
    pub fn map_creatures(&self, map: impl FnMut(Role, CreatureId) -> Option<CreatureId>) -> Option<Self> {
        use Role::{Actor, Mentioned, Target};
        let (mut command, mut map) = (self.clone(), Mapping(map));
        match &mut command {
            Self::Set { who, .. }
            | Self::Action { who, .. }
            | Self::RenameAction { who, .. }
            | Self::DeleteAction { who, .. }
            | Self::Hide { who }
            | Self::Reveal { who }
            | Self::Remove { who }
            | Self::Roll { who, .. }
            | Self::Fall { who, .. }
            | Self::Kill { who }
            | Self::Heal { who, .. }
            | Self::Xp { who, .. }
            | Self::Temp { who, .. } => map.many(Target, who, |it| it)?,
            Self::Recharge { who }
            | Self::Escape { who }
            | Self::Move { who, .. }
            | Self::Injure { who, .. }
            | Self::DeathSave { who }
            | Self::Down { who }
            | Self::Stabilize { who }
            | Self::Revive { who, .. }
            | Self::Cure { who, .. }
            | Self::CancelSurgery { who, .. }
            | Self::Spend { who, .. }
            | Self::Hold { who, .. }
            | Self::Armor { who, .. } => map.one(Target, who)?,
            Self::Hit { who, blow, .. } => {
                map.many(Target, who, |it| it)?;
                map.optional(Actor, &mut blow.by)?;
            }
            Self::Add(add) => map.optional(Actor, &mut add.by)?,
            Self::Use(used) => {
                map.one(Actor, &mut used.who)?;
                map.many(Target, &mut used.targets, |it| &mut it.who)?;
            }
            Self::Shape { who, by, .. } => {
                map.one(Target, who)?;
                map.optional(Actor, by)?;
            }
            Self::Within { who, inside, .. } => {
                map.one(Actor, who)?;
                map.many(Target, inside, |it| it);
            }
            Self::Save { targets, .. } => map.many(Target, targets, |it| &mut it.who)?,
            Self::Attack { who, targets, .. } => {
                map.one(Actor, who)?;
                map.many(Target, targets, |it| &mut it.who)?;
            }
            Self::Mob(mob) => {
                map.many(Actor, &mut mob.who, |it| it)?;
                map.many(Target, &mut mob.targets, |it| &mut it.who)?;
            }
            Self::NextUntil { who } => map.many(Mentioned, who, |it| it)?,
            Self::Fix { who, by, .. } | Self::Repair { who, by, .. } => {
                map.one(Target, who)?;
                map.optional(Actor, by)?;
            }
            Self::Surgery { who, by, .. } => {
                map.one(Target, who)?;
                map.one(Actor, by)?;
            }
            Self::Initiative { who, place } => {
                map.many(Target, who, |it| it)?;
                if let Place::Before(other) | Place::After(other) = place {
                    map.one(Mentioned, other)?;
                }
            }
            Self::Condition { who, lasts, by, .. } => {
                map.many(Target, who, |it| it)?;
                map.optional(Actor, by)?;
                if let Lasts::UntilTurnStart(whose) | Lasts::UntilTurnEnd(whose) | Lasts::ThisTurn(whose) = lasts {
                    map.optional(Mentioned, whose)?;
                }
            }
            Self::Rest { who, hit_dice, .. } => {
                map.many(Target, who, |it| it)?;
                map.many(Actor, hit_dice, |it| &mut it.0);
            }
            Self::Fight(opening) => {
                map.many(Mentioned, &mut opening.totals, |it| &mut it.0);
                map.many(Mentioned, &mut opening.surprised, |it| it);
            }
            Self::Clear { .. }
            | Self::Next
            | Self::End
            | Self::Wait { .. }
            | Self::Downtime { .. }
            | Self::RollDice { .. }
            | Self::Prepare { .. }
            | Self::Deploy { .. }
            | Self::Forget { .. }
            | Self::Option { .. }
            | Self::Dice { .. }
            | Self::Clock { .. } => {}
        }
        Some(command)
    }

    /// Of a command for several that one dead target would refuse, the part for the living, if there is one.
    pub fn without_dead(&self, is_alive: impl Fn(CreatureId) -> bool) -> Option<Self> {
        match self {
            Self::Heal { .. } | Self::Temp { .. } | Self::Kill { .. } | Self::Roll { .. } | Self::Rest { .. } => {}
            Self::Condition { changes, .. } if changes.iter().any(|it| matches!(it, ConditionChange::Add(_))) => {}
            Self::Fight(opening) => {
                let totals = opening.totals.iter().copied().filter(|it| is_alive(it.0)).collect();
                return Some(Self::Fight(Opening { totals, ..opening.clone() }));
            }
            _ => return None,
        }
        self.map_creatures(|role, who| (role != Role::Target || is_alive(who)).then_some(who))
    }

    /// In the order written.
    pub fn creatures(&self) -> Vec<(Role, CreatureId)> {
        let mut all = Vec::new();
        self.map_creatures(|role, who| {
            all.push((role, who));
            Some(who)
        });
        all
    }
}
