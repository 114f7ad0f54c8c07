//! The answer to a question about odds.

use itertools::Itertools;

use super::{Block, describe_action, percent};
use crate::creature::{Action, Creature, Status, Until};
use crate::dice::Amount;
use crate::odds::{About, Alternative, Effort, LeftOut, Odds, Question, Rolls, Strikes, Threat, Use};
use crate::pack::{Effect, Topic};
use crate::rules::{Stats, Table, Trigger};
use crate::word::listed;

/// `Ada against Ogre's Greatclub`.
pub fn odds_title(table: &Table, question: &Question) -> String {
    let name = &table[question.who].name;
    let repeated = |times: u8| if times > 1 { format!(", {times} times") } else { String::new() };
    match &question.about {
        About::Strikes { user, actions, times, .. } => {
            let what = match user {
                Some((user, routine)) => format!("{}'s {routine}", table[*user].name),
                None => actions.iter().map(|(action, _)| describe_action(action, None)).join("; "),
            };
            format!("{name} against {what}{}", repeated(*times))
        }
        About::Use(Use { held, level, times, .. }) => {
            let level = level.filter(|&it| it > 0).map(|level| format!(" at level {level}")).unwrap_or_default();
            format!("{name} against {}'s {}{level}{}", table[held.bearer].name, held.name(), repeated(*times))
        }
        About::Fall { feet, .. } => format!("{name} falling {feet} feet"),
        About::Death { .. } => format!("{name}'s death saves"),
    }
}

pub fn trigger_name(trigger: Trigger) -> &'static str {
    match trigger {
        Trigger::Crit => "a crit",
        Trigger::Fall => "the fall",
        Trigger::Massive => "massive damage",
        Trigger::Save => "a bad save",
    }
}

/// `3.9% (1 in 26)`.
fn chance(chance: f64) -> String {
    match chance {
        1e-9..0.1 => format!("{} (1 in {:.0})", percent(chance), chance.recip()),
        _ => percent(chance),
    }
}

pub fn odds_report(table: &Table, question: &Question, odds: &Odds) -> Vec<Block> {
    let stats = table.stats(question.who);
    let mut rows = odds_setting(table, question);
    let mut row = |label: &str, value| rows.push((label.into(), value));
    if let (Some(stable), Some(wakes)) = (odds.stable, odds.wakes) {
        row("Dies", chance(odds.death));
        row("Stable", chance(stable));
        row("Wakes", chance(wakes));
    } else {
        row("Damage", format!("{:.1} on average", odds.damage));
        row("Injury", odds.why_none.as_ref().map_or_else(|| chance(odds.injury), |why| format!("0%: {why}")));
        if odds.injury > 0.0 {
            row(
                "  from",
                odds.by_trigger.iter().map(|(&by, &it)| format!("{} {}", trigger_name(by), percent(it))).join(", "),
            );
            row("  which", injuries(table, odds));
        }
        if odds.mark > 0.0 {
            row("Marked", chance(odds.mark));
        }
        if let Some(reverts) = odds.reverts {
            row("Reverts", chance(reverts));
        }
        let it = stats.creature;
        let can_drop = it.status == Status::Up && (it.in_party() || stats.defers_death()) && it.tracks_hp();
        if can_drop {
            row("Drops", chance(odds.drop));
        }
        row("Dies", chance(odds.death));
        for (place, it) in odds.choices.iter().enumerate() {
            let drops = if can_drop { format!(", drops {}", percent(it.drop)) } else { String::new() };
            let (injury, death) = (percent(it.injury), percent(it.death));
            let figures = format!("damage {:.1}, injury {injury}{drops}, dies {death}", it.damage);
            row(if place == 0 { "Choices" } else { "" }, format!("{}: {figures}", odds_choice(it)));
        }
    }
    let notes = odds_notes(table, question, odds).into_iter().map(Block::Text);
    [Block::Heading(odds_title(table, question)), Block::Pairs(rows)].into_iter().chain(notes).collect()
}

/// `With Vex's Uncanny Dodge`.
pub fn odds_choice(choice: &Alternative) -> String {
    format!("{} {}'s {}", if choice.with { "With" } else { "Without" }, choice.creature, choice.name)
}

/// Those that are as likely as each other are named together.
fn injuries(table: &Table, odds: &Odds) -> String {
    let likeliest_first =
        odds.by_injury.iter().sorted_by_key(|(_, chance)| std::cmp::Reverse((**chance * 1e12).round() as u64));
    let alike = likeliest_first.chunk_by(|(_, chance)| percent(**chance));
    let sentence = |(chance, ids): (String, itertools::Group<_, _, _>)| {
        let names: Vec<_> = ids.map(|(&id, _)| table.pack.injury_name(id)).collect();
        format!("{} {chance}{}", listed(&names, "and"), if names.len() > 1 { " each" } else { "" })
    };
    alike.into_iter().map(sentence).join("; ")
}

/// What the answer starts from: the creature's state, and the d20 rolls of each action against it.
pub fn odds_setting(table: &Table, question: &Question) -> Vec<(String, String)> {
    let stats = table.stats(question.who);
    let mut rows = vec![("Now".to_owned(), state(stats, matches!(question.about, About::Death { .. })))];
    if let Some(Threat::Strikes(strikes)) = question.threat(table) {
        for (count, action) in
            strikes.actions.iter().dedup_by_with_count(|a, b| std::ptr::eq(**a, **b)).unique_by(|it| &it.1.name)
        {
            let label = match (&action.name[..], count) {
                ("", _) => "Rolls".into(),
                (name, 1) => name.into(),
                (name, _) => format!("{name} x{count}"),
            };
            rows.push((label, rolls(table, stats.creature, &strikes, action)));
        }
    }
    if let About::Use(used) = &question.about {
        let rolls = Threat::Use(used).rolls(table, stats.creature, &Effort::unasked());
        rows.push(("Rolls".into(), rolls.map(chances).unwrap_or_default()));
    }
    rows.retain(|(_, value)| !value.is_empty());
    rows
}

fn state(stats: Stats, death_saves: bool) -> String {
    let it = stats.creature;
    let count = || format!("{} saved and {} failed", it.successes, it.failures);
    let parts = [
        stats.max_hp().map(|max| format!("{}/{max} hit points", it.hp)),
        (it.temp_hp > 0).then(|| format!("{} temporary", it.temp_hp)),
        (it.status != Status::Up).then(|| it.status.to_string()),
        (it.status == Status::Dying).then(count),
        death_saves.then(|| format!("death saves {}", super::Summary::of(stats).death_saves.explained())),
        (!death_saves).then(|| format!("AC {}, threshold {}", stats.ac(), stats.threshold())),
        (it.marked && !death_saves).then(|| "marked".into()),
        (it.height > 0).then(|| format!("{} feet up", it.height)),
    ];
    let name = |id| it.conditions.iter().find(|it| it.id == id).map(|it| it.name(stats.pack));
    let conditions = stats.conditions().into_iter().map(|id| name(id).unwrap_or_else(|| stats.pack.condition_name(id)));
    parts.into_iter().flatten().chain(conditions.filter(|_| !death_saves)).join(", ")
}

fn rolls<'a>(table: &Table, creature: &Creature, strikes: &Strikes<'a>, action: &'a Action) -> String {
    let described = strikes.user.map(|_| {
        let to_hit = action.to_hit.map(|bonus| strikes.modifiers(action, bonus));
        describe_action(action, to_hit.map(|it| Amount { pools: it.dice[..].into(), flat: it.bonus }.signed()))
    });
    let Ok(rolls) = strikes.rolls(table, creature, action, &Effort::unasked()) else {
        return described.unwrap_or_default();
    };
    described.into_iter().chain(Some(chances(rolls)).filter(|it| !it.is_empty())).join(": ")
}

fn chances(rolls: Rolls) -> String {
    let attack = rolls.has_attack.then(|| format!("hits {}, crits {}", percent(rolls.hit), percent(rolls.crit)));
    let save = rolls.has_save.then(|| format!("the save fails {}", percent(rolls.failed_save)));
    attack.into_iter().chain(save).join(", ")
}

fn left_out(what: &LeftOut) -> String {
    match what {
        LeftOut::Choice { name } => format!("{name} is left out, since it has too many outcomes to work out as well."),
        LeftOut::DamageBack { creature } => format!("Damage to {creature} is left out, so it stops no later attack."),
        LeftOut::Later { name } => format!("What {name} does in later turns is left out."),
        LeftOut::Reminder { name, text } => format!("Left out of {name}: {text}"),
        LeftOut::Options { name, taken } => format!("{name} is taken as {}.", taken.spoken()),
        LeftOut::Unsaid { name, flag } => format!("{name} may depend on \"{flag}\", which was not said."),
    }
}

/// What the answer assumes or leaves out.
pub fn odds_notes(table: &Table, question: &Question, odds: &Odds) -> Vec<String> {
    let stats = table.stats(question.who);
    let (it, mut notes) = (stats.creature, Vec::new());
    let name = &it.name;
    if let About::Death { .. } = question.about {
        let timed = it.injuries.iter().any(|injury| injury.timer.is_some() || injury.is_fixed())
            || it.conditions.iter().any(|condition| condition.until != Until::Ended);
        let ongoing = stats.any(Topic::Turns, |effect| matches!(effect, Effect::Damage { .. }));
        notes.extend(match it.status {
            Status::Up if !it.in_party() => {
                Some(format!("{name} is a monster, and dies at 0 hit points with no save."))
            }
            Status::Up => Some(format!("{name} is not dying. These are the odds after dropping now.")),
            _ => None,
        });
        notes.extend(timed.then(|| "Injuries, quick fixes and conditions are taken to last as they are now.".into()));
        notes.extend(ongoing.then(|| "Damage that is dealt each turn is left out.".into()));
        return notes;
    }
    if !it.tracks_hp() {
        notes.push(format!("{name}'s hit points are kept elsewhere, so dropping is left out."));
    }
    if let About::Strikes { actions, times, .. } = &question.about {
        let sources = actions.iter().map(|&(_, count)| i64::from(count)).sum::<i64>() * i64::from(*times);
        if sources > 1 && odds.injury > 0.0 {
            notes.push("Injury is the chance of at least one, split by the first that comes.".into());
        }
        if sources > 1 && it.in_party() && odds.death > 0.0 {
            notes.push(format!("Every attack goes to {name}, even once down. Later death saves are not counted."));
        }
        if actions.iter().any(|(action, _)| action.healing.is_some()) {
            notes.push("Healing is left out.".into());
        }
    }
    if stats.defers_death() && odds.drop > 0.0 {
        notes.push(format!("At 0 hit points {name} lives until its turn starts. What happens then is not counted."));
    }
    notes.extend(odds.left_out.iter().map(left_out));
    notes
}
