//! What a player has rolled, and what came of it.

use itertools::Itertools;
use schemars::JsonSchema;
use serde::Serialize;

use crate::command::{Command, Role};
use crate::dice::{Answer, CreatureId, Label, Shape};
use crate::narrate::{Fact, Line, LineKind};
use crate::tracker::{Entry, Pending};
use crate::web::sight::{NEWS, News, Reporter};
use crate::word::capital;

/// One command, as far as it concerns one player.
#[derive(Default, Serialize, JsonSchema)]
pub struct Rolls {
    pub dice: Vec<OwnDie>,
    /// In order.
    pub lines: Vec<News>,
}

#[derive(Serialize, JsonSchema)]
pub struct OwnDie {
    pub label: Label,
    /// Such as `d20+7`.
    pub dice: String,
    /// What each die showed, or else their sum.
    pub faces: Vec<i32>,
    pub total: i32,
    /// The d20 that counted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub natural: Option<i32>,
}

impl OwnDie {
    fn new(die: &Answer) -> Option<Self> {
        let value = die.value?;
        let (shown, total, natural) = match &die.shape {
            Shape::Face(_) => (value, value, None),
            Shape::Sum(amount) => (value - amount.flat, value, None),
            Shape::D20 { bonus, .. } => (value, value + bonus, Some(value)),
            Shape::Choice(_) => return None,
        };
        let faces =
            if die.faces.is_empty() { vec![shown] } else { die.faces.iter().map(|&face| face as i32).collect() };
        Some(Self { label: die.label, dice: die.shape.dice(), faces, total, natural })
    }

    pub fn title(&self) -> String {
        if self.label == Label::HitDice { "Hit Dice".into() } else { capital(self.label.into()) }
    }
}

fn own_dice<'a>(who: CreatureId, mut commands: impl Iterator<Item = &'a Command>, dice: &[Answer]) -> Vec<OwnDie> {
    // Damage from an unnamed foe is kept under its victim, and those dice are a monster's numbers.
    let acts = commands.any(|command| command.creatures().contains(&(Role::Actor, who)));
    dice.iter().filter(|die| die.who == who && (acts || die.label != Label::Damage)).filter_map(OwnDie::new).collect()
}

fn is_own_roll(line: &Line, who: CreatureId) -> bool {
    let is_roll =
        matches!(line.fact, Some(Fact::Attack { .. } | Fact::Roll { .. })) || line.kind == LineKind::DeathSave;
    is_roll && line.who == Some(who)
}

fn told<'a>(lines: impl IntoIterator<Item = &'a Line>, who: CreatureId, reporter: &Reporter) -> Vec<News> {
    let why = |line: &Line| Some(line.why.clone()).filter(|why| !why.is_empty() && is_own_roll(line, who));
    lines.into_iter().filter_map(|line| Some(News { why: why(line), ..reporter.tell(line)? })).collect()
}

impl Rolls {
    pub fn is_empty(&self) -> bool {
        self.dice.is_empty() && self.lines.is_empty()
    }

    /// In the commands that still wait, and that they sent or roll for. None of it has happened yet.
    pub fn so_far(pending: &[Pending], who: CreatureId, reporter: &Reporter) -> Self {
        let mut all = Self::default();
        for waiting in pending {
            let dice = own_dice(who, waiting.commands.iter(), &waiting.rolled);
            let is_theirs = waiting.by == Some(who) && !waiting.commands.contains(&Command::Next);
            if is_theirs || !dice.is_empty() || waiting.dice().any(|die| die.prompt.player == Some(who)) {
                let lines = waiting.prompt.so_far.iter().filter(|line| is_theirs || line.who == Some(who));
                all.lines.extend(told(lines, who, reporter));
                all.dice.extend(dice);
            }
        }
        all
    }

    /// The last command that they sent or rolled in, for as long as it is among the news.
    pub fn latest(log: &[Entry], who: CreatureId, reporter: &Reporter) -> Option<Self> {
        let (mut later, count) = (0, |lines: &[Line]| lines.iter().filter_map(|line| reporter.tell(line)).count());
        for entry in log.iter().rev() {
            let (lines, commands) = (&entry.events, entry.orders.iter().flatten().flat_map(|logged| &logged.commands));
            let dice = own_dice(who, commands, &entry.dice);
            // Hidden creatures' turns decide where one entry of turns ends and the next begins.
            let has_turns = lines.iter().any(|line| line.kind == LineKind::Turn);
            let is_theirs =
                !has_turns && lines.iter().any(|line| line.kind == LineKind::Player && line.who == Some(who));
            if is_theirs || !dice.is_empty() {
                let places = lines.iter().positions(|line| !has_turns || is_own_roll(line, who)).collect_vec();
                let is_news = later + count(&lines[places.last().map_or(0, |last| last + 1)..]) < NEWS;
                let rolls = Self { dice, lines: told(places.iter().map(|&place| &lines[place]), who, reporter) };
                return Some(rolls).filter(|it| is_news && !it.is_empty());
            }
            later += count(lines);
            if later >= NEWS {
                break;
            }
        }
        None
    }
}
