//! What one player may know beyond the others: their own character, and their own dice.

use schemars::JsonSchema;
use serde::Serialize;

use crate::creature::{Condition, Creature, Injury, Status, Until};
use crate::dice::CreatureId;
use crate::narrate::{Figure, InjuryCard, LineKind, Prompt, Summary, condition_label, describe_effects};
use crate::rules::{Scene, Table};
use crate::tracker::Pending;
use crate::web::sight::{HitPoints, News, Sight};

/// Ids count every creature ever added, so a gap in them would give one away.
const NOBODY: CreatureId = CreatureId(0);

/// A player's own character.
#[derive(Serialize, JsonSchema)]
pub struct Own {
    pub name: String,
    status: Status,
    /// Absent when the player keeps them.
    #[serde(skip_serializing_if = "Option::is_none")]
    hit_points: Option<HitPoints>,
    /// Turns until their own: 0 in it. Absent outside a fight.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub turns_until: Option<usize>,
    pub figures: Vec<OwnFigure>,
    injuries: Vec<OwnInjury>,
    pub conditions: Vec<OwnCondition>,
    /// Oldest first.
    pub questions: Vec<OwnQuestion>,
    /// Their death saves in commands that still wait, which the log does not have yet.
    #[serde(skip)]
    pub so_far: Vec<News>,
    /// For the pieces that are shared with the game master's pages: the rules and the clock, with nobody at the table.
    #[serde(skip)]
    pub rules: Table,
    /// For the same: the character, with nothing that points to another creature.
    #[serde(skip)]
    pub creature: Creature,
}

#[derive(Serialize, JsonSchema)]
pub struct OwnFigure {
    pub name: &'static str,
    value: i32,
    /// What it would be with no injury or condition.
    base: i32,
    why: String,
    #[serde(skip)]
    pub figure: Figure,
}

#[derive(Serialize, JsonSchema)]
struct OwnInjury {
    title: String,
    fixed: bool,
    /// Such as `fixed until 14:40`. Empty when it is simply active.
    state: String,
    effects: String,
    /// Every way to be rid of it.
    cure: String,
}

#[derive(Serialize, JsonSchema)]
pub struct OwnCondition {
    pub label: String,
    pub effects: String,
}

/// A die for the player to roll.
#[derive(Serialize, JsonSchema)]
pub struct OwnQuestion {
    id: i64,
    title: String,
    /// What to roll, without a monster's AC or DC.
    dice: String,
    /// What each face stands for, when the die chooses something.
    faces: Vec<String>,
    /// For the question card: the same, without the command or what it has done so far.
    #[serde(skip)]
    pub card: Pending,
}

impl OwnQuestion {
    pub fn new(&Pending { id, ref prompt, .. }: &Pending) -> Self {
        let dice = prompt.public_dice.clone();
        let bare = Prompt { who: NOBODY, player: None, dice: dice.clone(), so_far: Vec::new(), ..prompt.clone() };
        let card = Pending { id, line: String::new(), verb: None, prompt: bare };
        Self { id, title: prompt.title.clone(), dice, faces: prompt.faces.clone(), card }
    }
}

impl Own {
    pub fn new(table: &Table, character: &Creature, pending: &[Pending], sight: &Sight) -> Self {
        let rules = Table {
            pack: table.pack.clone(),
            options: table.options,
            scene: Scene { clock: table.scene.clock, began: table.scene.began, ..Scene::default() },
            ..Table::default()
        };
        let timeless = |condition: &Condition| match condition.until {
            Until::Clock(_) => condition.clone(),
            _ => Condition { until: Until::Ended, ..condition.clone() },
        };
        let conditions = character.conditions.iter().map(timeless).collect();
        let creature = Creature { id: NOBODY, note: None, conditions, ..character.clone() };
        let figures = rules.stats_of(&creature);
        let injury = |injury: &Injury| {
            let InjuryCard { title, state, effects, cure, .. } = InjuryCard::new(&rules, &creature, injury);
            OwnInjury { title, fixed: injury.is_fixed(), state, effects, cure }
        };
        let condition = |condition: &Condition| {
            let effects = figures.condition_effects(condition.id, Some(condition)).filter(|it| !it.is_one_off());
            OwnCondition { label: condition_label(&rules, condition), effects: describe_effects(&rules.pack, effects) }
        };
        let own_dice = pending.iter().filter(|question| question.prompt.player == Some(character.id));
        let so_far = pending.iter().flat_map(|question| &question.prompt.so_far);
        let own_saves =
            so_far.filter(|line| line.kind == LineKind::DeathSave && line.creature.as_deref() == Some(&character.name));
        Self {
            name: creature.name.to_string(),
            status: creature.status,
            hit_points: HitPoints::of(&rules, &creature),
            turns_until: sight.turns_until(&creature.name),
            figures: own_figures(Summary::of(figures)),
            injuries: creature.injuries.iter().map(injury).collect(),
            conditions: creature.conditions.iter().map(condition).collect(),
            questions: own_dice.map(OwnQuestion::new).collect(),
            so_far: own_saves.filter_map(|line| Some(News { text: line.public.clone()?, tone: line.tone })).collect(),
            rules,
            creature,
        }
    }
}

fn own_figures(summary: Summary) -> Vec<OwnFigure> {
    let all = [
        ("Speed", Some(summary.walk)),
        ("AC", Some(summary.ac)),
        ("Threshold", Some(summary.threshold)),
        ("Death saves", Some(summary.death_saves)),
        ("Fly speed", summary.fly),
        ("Hit point maximum", summary.max_hp.filter(Figure::is_changed)),
    ];
    let named = |(name, figure): (_, Option<Figure>)| {
        figure.map(|it| OwnFigure { name, value: it.value, base: it.base, why: it.why.clone(), figure: it })
    };
    all.into_iter().filter_map(named).collect()
}
