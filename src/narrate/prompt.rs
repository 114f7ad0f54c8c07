//! A question for real dice, in words.

use serde::{Deserialize, Serialize};

use super::features::at_stake;
use super::story::COMPASS;
use super::{Fact, Line};
use crate::creature::Creature;
#[cfg(feature = "app")]
use crate::dice::{Answer, Ask};
use crate::dice::{Choice, CreatureId, Edge, Label, Question, Roller, Shape};
#[cfg(feature = "app")]
use crate::refusal::Refusal;
use crate::rules::{Event, Table};
use crate::word::{Id, capital};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
pub struct Prompt {
    pub label: Label,
    pub who: CreatureId,
    pub shape: Shape,
    /// The character whose player may answer it.
    pub player: Option<CreatureId>,
    /// Who rolls and what for: `Mira: stay standing`.
    pub title: String,
    /// What to roll: `Acrobatics, d20+2 against DC 16`.
    pub dice: String,
    /// The same without a monster's AC or DC, for the player.
    pub public_dice: String,
    /// What each face stands for, when the die chooses something.
    pub faces: Vec<String>,
    /// How to roll a die that no dice bag holds, or what is at stake in a choice.
    pub hint: Option<String>,
    /// What the command has done up to this die. None of it has happened yet.
    pub so_far: Vec<Line>,
}

impl Prompt {
    /// Reads what the table answered; see [`Question::answer`].
    #[cfg(feature = "app")]
    pub fn answer(&self, typed: &str) -> Result<Answer, Refusal> {
        Question { ask: Ask::new(self.label, self.who), shape: self.shape.clone() }.answer(typed)
    }

    /// `table` is as the command left it when it had to ask.
    pub fn new(table: &Table, question: Question, so_far: Vec<Line>) -> Self {
        let (ask, creature) = (question.ask, table.get(question.ask.who));
        let name =
            creature.map_or(if ask.who == Event::TABLE { "The table" } else { "Someone" }, |creature| &creature.name);
        let name = if ask.roller == Roller::Area { "All targets" } else { name };
        let injury = || ask.about.map_or("the injury".into(), |id| table.pack.injury_name(id));
        // The title is on the helper's phone too.
        let treated = || match ask.patient.and_then(|it| table.get(it)).filter(|it| !it.hidden || it.id == ask.who) {
            Some(patient) => format!("{}'s {}", patient.name, injury()),
            None => injury(),
        };
        let kind = ask.about.map(|kind| kind.spoken() + " ").unwrap_or_default();
        let purpose = match ask.label {
            Label::Attack => "attack".into(),
            Label::Bonus => "extra dice for the next roll".into(),
            Label::Check => format!("mend {}", treated()),
            Label::Concentration => "keep concentrating".into(),
            Label::Damage if ask.roller == Roller::Foe => format!("{kind}damage taken"),
            Label::Damage => format!("{kind}damage"),
            Label::Death => "death save".into(),
            Label::Direction => "which way to wander".into(),
            Label::Healing => "healing".into(),
            Label::HitDice => "Hit Dice".into(),
            Label::Initiative => "initiative".into(),
            Label::Injury => "which injury".into(),
            Label::Limb => format!("which limb for {}", injury()),
            Label::Necrosis => format!("extra {kind}damage from injuries"),
            Label::Pain => "damage from moving".into(),
            Label::Recharge => "recharge".into(),
            Label::Roll | Label::Save => ask.test.into(),
            Label::Stand => "stay standing".into(),
            Label::Surgery => format!("surgery on {}", treated()),
            Label::Type => "which kind of injury".into(),
            Label::Wake => "hours until waking".into(),
            Label::Choice => match &question.shape {
                Shape::Choice(choice) if choice.options.contains(&Choice::no()) => format!("use {}", choice.name),
                Shape::Choice(choice) => format!("which for {}", choice.name),
                _ => "choose".into(),
            },
        };
        let mut dice = question.shape.dice();
        if let Shape::D20 { edge, .. } = question.shape {
            if matches!(ask.label, Label::Check | Label::Stand | Label::Surgery) {
                dice = format!("{}, {dice}", capital(ask.test));
            }
            if edge != Edge::Plain {
                dice = format!("{dice} with {edge}");
            }
        }
        let against =
            ask.dc.map(|dc| format!(" against {} {dc}", if ask.label == Label::Attack { "AC" } else { "DC" }));
        let secret = matches!(ask.label, Label::Attack | Label::Save | Label::Roll);
        let is_theirs =
            ask.roller == Roller::Own && !(ask.label == Label::Choice && answers_the_hidden(table, ask.who, &so_far));
        Self {
            player: creature.filter(|it| it.sheet.is_character() && is_theirs).map(|it| it.id),
            title: format!("{name}: {purpose}"),
            public_dice: dice.clone() + against.as_deref().filter(|_| !secret).unwrap_or(""),
            dice: dice + against.as_deref().unwrap_or(""),
            faces: creature.map(|creature| faces(table, creature, &question)).unwrap_or_default(),
            hint: match &question.shape {
                Shape::Face(sides) => stand_in(*sides),
                Shape::Choice(choice) => {
                    Some(at_stake(choice.name, choice.stake, creature)).filter(|it| !it.is_empty())
                }
                _ => None,
            },
            label: ask.label,
            who: ask.who,
            shape: question.shape,
            so_far,
        }
    }
}

/// Whether a choice, such as Counterspell, answers what a hidden creature is doing, other than attacking its chooser.
fn answers_the_hidden(table: &Table, chooser: CreatureId, so_far: &[Line]) -> bool {
    let is_hidden = |who: &CreatureId| *who != chooser && table.get(*who).is_some_and(|it| it.hidden);
    let deed = so_far
        .iter()
        .rfind(|line| matches!(line.fact, Some(Fact::Used { .. } | Fact::Attack { .. } | Fact::Roll { .. })));
    deed.is_some_and(|line| match line.fact {
        Some(Fact::Attack { target, .. }) => target != chooser && line.who.iter().chain([&target]).any(is_hidden),
        _ => line.who.iter().any(is_hidden),
    })
}

fn faces(table: &Table, creature: &Creature, question: &Question) -> Vec<String> {
    let (pack, Shape::Face(sides)) = (&table.pack, &question.shape) else { return Vec::new() };
    let limbs = |id: Id| {
        let stats = table.stats_of(creature);
        let all = pack.injuries.get(&id).map(|def| creature.sheet.body.limbs(&def.limbs).collect::<Vec<_>>());
        let landing = crate::rules::DamageContext::new(crate::rules::Origin::Fall { any_landing: false });
        all.filter(|all| all.len() == *sides as usize).unwrap_or_else(|| stats.legs_to_break(&landing).to_vec())
    };
    match (question.ask.label, question.ask.about) {
        (Label::Direction, _) => COMPASS.map(String::from).into(),
        (Label::Limb, Some(id)) => limbs(id).iter().map(|limb| limb.spoken()).collect(),
        (Label::Injury, _) => {
            let row = |face| pack.table_row(face).map_or("magical injury".into(), |id| pack.injury_name(id));
            (1..=*sides).map(row).collect()
        }
        _ => Vec::new(),
    }
}

fn stand_in(sides: u32) -> Option<String> {
    match [4, 6, 8, 10, 12, 20, 100].into_iter().find(|&die| die >= sides)? {
        _ if sides == 2 => Some("For a d2, roll any die: odd is 1 and even is 2.".into()),
        die if die == sides => None,
        die if die == sides + 1 => Some(format!("For a d{sides}, roll a d{die}, and roll again on a {die}.")),
        die => Some(format!("For a d{sides}, roll a d{die}, and roll again on anything above {sides}.")),
    }
}
