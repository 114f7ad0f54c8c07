//! From a form that was sent to the commands that it stands for. Each reader is beside its form's markup.

use serde::Deserialize;

use super::camp::{downtime, experience, rests};
use super::controls::Form;
use super::fields::{Fields, Posted, Read};
use super::forms::{
    actions, adding, build, campaign, casting, conditions, creature, fighting, gear, injuries, mobs, notes, saves,
    sheet, uses, zones,
};
use super::table::{strike, turn};
use super::{bestiary, treatment};
use crate::bestiary::Bestiary;
use crate::command::Order;
use crate::rules::Table;

#[derive(Deserialize)]
pub struct Submission {
    pub name: Form,
    #[serde(flatten)]
    pub posted: Posted,
}

impl Submission {
    /// Its commands happen whole or not at all, as one entry of the log.
    pub fn order(&self, table: &Table, bestiary: &Bestiary) -> Read<Order> {
        let fields = Fields { table, bestiary, posted: &self.posted };
        let read = match self.name {
            Form::Party => return adding::read_party(fields),
            Form::Area => return saves::read_area(fields),
            Form::Use => return fighting::read_act(fields),
            Form::Attack => return turn::read_attack(fields),
            Form::Mob => return mobs::read_share(fields),
            Form::Split => return mobs::read_split(fields),
            Form::Cast => return casting::read(fields),
            Form::Within => zones::read,
            Form::Uses => uses::read,
            Form::LevelUp => build::read_level_up,
            Form::Monsters => adding::read_monsters,
            Form::OwnMonster => adding::read_own_monster,
            Form::Prepare => bestiary::read_prepare,
            Form::Sheet => sheet::read,
            Form::Action => actions::read,
            Form::Fight => fighting::read_start,
            Form::Initiative => fighting::read_total,
            Form::Reorder => fighting::read_reorder,
            Form::Strike => strike::read_hit,
            Form::Damage => creature::read_damage,
            Form::Heal => creature::read_heal,
            Form::Temp => creature::read_temp,
            Form::Spend => creature::read_spend,
            Form::Move => creature::read_move,
            Form::Fall => creature::read_fall,
            Form::Roll => creature::read_roll,
            Form::Revive => creature::read_revive,
            Form::Hold => gear::read_hold,
            Form::Armor => gear::read_armor,
            Form::Condition => conditions::read,
            Form::Injure => injuries::read_give,
            Form::Treat => treatment::read,
            Form::Rest => rests::read,
            Form::Downtime => downtime::read,
            Form::Xp => experience::read,
            Form::Dice => notes::read_dice,
            Form::Wait => campaign::read_wait,
            Form::Clock => campaign::read_clock,
        };
        Ok(Order { commands: vec![read(fields)?], dice: Vec::new() })
    }
}
