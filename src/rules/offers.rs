//! Who may treat an injury and with what roll, and what moving costs.

use super::{Stats, Test, TestKind, Tool};
use crate::creature::{Hands, Skill};
use crate::dice::{Amount, CreatureId};
use crate::pack::{Effect, InjuryDef, Pack, Topic};
use crate::refusal::{Obstacle, Refusal, refuse};

/// A way to treat an injury by hand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Treatment {
    /// As an action it spends the Healer feat, and takes no time.
    QuickFix { as_action: bool },
    /// Mending needs no tools and no roll.
    Repair { mending: bool },
    /// One who has no surgeon's tools uses Medicine, whatever `medicine` says.
    Surgery { medicine: bool },
}

impl Treatment {
    /// The seconds that pass before it is rolled.
    pub fn takes(self, pack: &Pack) -> u64 {
        let recovery = pack.recovery;
        super::treatment::minutes(match self {
            Self::QuickFix { as_action: true } => 0,
            Self::QuickFix { as_action: false } => recovery.fix_takes,
            Self::Repair { .. } => recovery.repair_takes,
            Self::Surgery { .. } => recovery.long_rest_takes,
        })
    }
}

impl Stats<'_> {
    /// The better of Medicine and surgeon's tools.
    pub fn fix_test(self, hands: Hands) -> Test {
        let medicine = Test { hands, ..Test::new(TestKind::Skill(Skill::Medicine)) };
        match self.sheet().surgeon {
            Some(_) => self.better(medicine, Test { kind: TestKind::Tool(Tool::Surgeon), ..medicine }),
            None => medicine,
        }
    }

    /// Its roll and the DC, or nothing when this treatment of this injury has no roll that is open to it.
    pub(super) fn treatment_roll(self, treatment: Treatment, def: &InjuryDef, hands: Hands) -> Option<(Test, i32)> {
        let test = |kind| Test { hands, ..Test::new(kind) };
        Some(match treatment {
            Treatment::QuickFix { .. } => (self.fix_test(hands), def.quick_fix?.dc),
            Treatment::Repair { mending: true } => return None,
            Treatment::Repair { mending: false } => (test(TestKind::Tool(Tool::Smith)), def.repair?),
            Treatment::Surgery { medicine: false } if self.sheet().surgeon.is_some() => {
                (test(TestKind::Tool(Tool::Surgeon)), def.surgery?.tools)
            }
            Treatment::Surgery { .. } => (test(TestKind::Skill(Skill::Medicine)), def.surgery?.medicine?),
        })
    }

    /// Whether it may set about this treatment of `patient`.
    pub fn may_treat(self, patient: CreatureId, treatment: Treatment) -> Result<(), Refusal> {
        let name = &self.creature.name;
        match treatment {
            Treatment::Surgery { .. } if self.creature.id == patient => {
                refuse!(Obstacle::OwnSurgeon => "Nobody operates on themselves.")
            }
            // It is only planned now, and the surgeon may have come round by then.
            Treatment::Surgery { .. } => Ok(()),
            _ if self.is_incapacitated() => refuse!(Obstacle::HelperIncapacitated => "{name} is incapacitated."),
            Treatment::QuickFix { as_action: true } if !self.is_healer() => {
                refuse!(Obstacle::NoHealer => "{name} does not have the Healer feat.")
            }
            Treatment::QuickFix { as_action: true } if self.creature.healer_spent => {
                refuse!("{name} has used Healer already. It comes back after a short or long rest.")
            }
            Treatment::Repair { mending: false } if self.sheet().smith.is_none() => {
                refuse!(Obstacle::NoSmithsTools(name.clone()) => "{name} has no smith's tools."
                )
            }
            Treatment::QuickFix { .. } | Treatment::Repair { .. } => Ok(()),
        }
    }

    /// Each pain of moving, with the feet that a turn's movement must pass for it.
    pub(super) fn each_pain(self, mut visit: impl FnMut(&Amount, i32)) {
        self.each_effect(Topic::Pain, |_, effect| {
            if let Effect::Pain { amount, past } = effect {
                visit(amount, *past);
            }
        });
    }
}
