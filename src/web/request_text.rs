//! What a player has sent, in a few words that they and the game master may both read.

use itertools::Itertools;

use crate::command::{Command, ConditionChange, Use};
use crate::dice::{CreatureId, Edge};
use crate::pack::BASE;
use crate::rules::{Aim, Table, Target};
use crate::word::{counted, listed};

/// Such as `Fireball at level 4 on Ogre and Goblin 1`.
pub fn request_text(table: &Table, commands: &[Command]) -> String {
    commands.iter().map(|command| text(table, command)).join("; ")
}

fn text(table: &Table, command: &Command) -> String {
    let names = |all: &[CreatureId]| listed(all.iter().unique().filter_map(|&who| Some(&table.get(who)?.name)), "and");
    let aimed = |targets: &[Target], aim: &Aim| {
        let on = names(&targets.iter().map(|it| it.who).collect_vec());
        let edge = Some(Edge::of(aim.advantage, aim.disadvantage)).filter(|&edge| edge != Edge::Plain);
        (if on.is_empty() { on } else { format!(" on {on}") })
            + &edge.map(|it| format!(", with {it}")).unwrap_or_default()
    };
    match command {
        Command::Attack { targets, routine, aim, .. } => routine.clone() + &aimed(targets, aim),
        Command::Use(Use { who, id, is_spell, targets, aim, level, amount, form, count }) => {
            let held = table.get(*who).and_then(|it| table.stats_of(it).holding_by_id(*id, *is_spell));
            let parts = [
                Some(held.map_or_else(|| id.spoken(), |it| it.name().to_string())),
                level.map(|level| format!("at level {level}")),
                amount.map(|amount| format!("for {amount}")),
                form.as_ref().map(|form| format!("({form})")),
                count.filter(|&count| count > 1).map(|count| format!("×{count}")),
            ];
            parts.into_iter().flatten().join(" ") + &aimed(targets, aim)
        }
        Command::Shape { form: Some(form), .. } => format!("Take the shape of a {form}"),
        Command::Shape { .. } => "Leave the shape".into(),
        Command::Hit { who, damage, blow } => {
            format!("{damage} damage to {}{}", names(who), if blow.crit { ", from a crit" } else { "" })
        }
        Command::Heal { who, amount, .. } => format!("Heal {} for {amount}", names(who)),
        Command::Move { feet, .. } => format!("Move {feet} feet"),
        Command::Fix { who, injury, .. } => {
            format!("A quick fix of {}'s {}", names(&[*who]), table.pack.injury_name(injury.id))
        }
        Command::Spend { count, .. } => format!("Spend {}", counted(*count, "Hit Die")),
        Command::Escape { .. } => "Try to escape".into(),
        Command::Condition { changes, .. } if let [ConditionChange::End(id)] = changes[..] => match id == BASE.prone {
            true => "Stand up".into(),
            false => format!("End {}", table.pack.condition_name(id)),
        },
        Command::Next => "End the turn".into(),
        other => other.verb().to_string(),
    }
}
