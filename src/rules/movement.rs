//! Moving, what it costs the injured, and falling.

use super::{DamageContext, EventKind, Note, Origin, Play, Portion, Share};
use crate::creature::Turn;
use crate::dice::{Amount, Ask, CreatureId, Damage, Label, Played};
use crate::limits;
use crate::pack::{BASE, MovementDamage};
use crate::refusal::{Obstacle, refuse};

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Mover {
    Itself,
    /// Itself, even at speed 0.
    Anyway,
    /// Pushed or teleported, which never hurts.
    Carried,
}

/// 1d6 bludgeoning for each 10 feet, to at most 20d6.
pub fn fall_damage(feet: i32) -> Damage {
    Damage::of(Amount::dice((feet / 10).min(20), 6), Some(BASE.bludgeoning))
}

#[cfg(feature = "app")]
impl super::Stats<'_> {
    /// Whether a move may cost it anything.
    pub fn minds_moving(self) -> bool {
        use crate::pack::{Effect, Topic};
        self.moving_hurts() || self.any(Topic::Speed, |effect| matches!(effect, Effect::LongMoveHalts(_)))
    }
}

impl Play<'_> {
    pub fn travel(&mut self, who: CreatureId, feet: i32, mover: Mover) -> Played {
        self.must_live(who)?;
        let speed = self.stats(who).top_speed();
        if speed == 0 && mover == Mover::Itself {
            refuse!(Obstacle::NoSpeed => "{}'s speed is 0.", self.table[who].name);
        }
        self.tell(who, EventKind::Moved { feet });
        match self.table.current() {
            _ if mover == Mover::Carried => Ok(()),
            Some(current) if current != who => {
                if self.stats(who).moving_hurts() {
                    self.note(who, Note::OffTurn);
                }
                Ok(())
            }
            current => {
                let moved = self.table[who].turn.moved + feet;
                if moved > speed && mover == Mover::Itself {
                    self.note(who, Note::PastSpeed { moved, speed });
                }
                self.own_movement(who, feet)?;
                // Outside a fight each move stands for a whole turn's.
                if current.is_none() {
                    *self.table.counters(who).turn = Turn::default();
                }
                Ok(())
            }
        }
    }

    fn own_movement(&mut self, who: CreatureId, feet: i32) -> Played {
        let per_move = self.table.options.movement_damage == MovementDamage::PerMove;
        let turn = self.table.counters(who).turn;
        // Once it has been hurt, only what takes a longer move than that can still hurt.
        let spent = if turn.hurt && !per_move { turn.moved } else { 0 };
        turn.moved = (turn.moved + feet).min(limits::AMOUNT);
        if feet == 0 {
            return Ok(());
        }
        let (distance, mut pain) = (if per_move { feet } else { turn.moved }, None::<Amount>);
        self.stats(who).each_pain(|amount, past| {
            if (spent..distance).contains(&past) {
                pain.get_or_insert_default().add(amount);
            }
        });
        let Some(pain) = pain else { return Ok(()) };
        self.table.counters(who).turn.hurt = true;
        let amount = self.dice.sum(&Ask::new(Label::Pain, who), &pain)?.clamp(0, limits::AMOUNT);
        let portion = Portion { kind: None, amount, die: None, share: Share::Full };
        self.suffer(who, &[portion], &DamageContext::new(Origin::Pain)).map(drop)
    }

    pub(super) fn wander(&mut self, who: CreatureId, feet: i32) -> Played {
        let feet = feet.min(self.stats(who).walk_speed());
        if feet <= 0 {
            return Ok(());
        }
        let direction = self.dice.face(&Ask::new(Label::Direction, who), 8)?;
        self.tell(who, EventKind::Wandered { feet, direction });
        self.own_movement(who, feet)
    }

    /// `total` is damage that was rolled elsewhere.
    pub fn fall(&mut self, who: CreatureId, feet: i32, total: Option<i32>, any_landing: bool) -> Played {
        self.table[who].height = 0;
        if self.is_dead_already(who) {
            return Ok(());
        }
        let damage =
            total.map_or_else(|| fall_damage(feet), |total| Damage::of(Amount::flat(total), Some(BASE.bludgeoning)));
        self.deal(&Ask::new(Label::Damage, who), &damage, &DamageContext::new(Origin::Fall { any_landing }))
    }
}
