//! What one player may know beyond the others: their own character, and their own dice.

use schemars::JsonSchema;
use serde::Serialize;

use super::rolls::Rolls;
use crate::command::Command;
use crate::creature::{Condition, Creature, Injury, Status, Until};
use crate::dice::CreatureId;
use crate::narrate::{Figure, InjuryCard, Prompt, Summary, condition_label, describe_effects};
use crate::tracker::AskedDie;
use crate::web::app::Snapshot;
use crate::web::links::Permission;
use crate::web::request_text::request_text;
use crate::web::sight::{HitPoints, Reporter, Sight};
use crate::word::{Id, words};

/// Ids count every creature ever added, so a gap in them would give one away.
const ITSELF: CreatureId = CreatureId(0);
const ANOTHER: CreatureId = CreatureId(u32::MAX);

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
    /// Whether the game master lets them send intents.
    pub may_act: bool,
    /// What they sent, until it has happened.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sent: Option<OwnIntent>,
    /// Their part in commands that still wait, which the log does not have yet.
    pub so_far: Rolls,
    /// The last command that they sent or rolled in, while it is news.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub latest: Option<Rolls>,
    /// For the pieces that are shared with the game master's pages: the character, with nothing that points to another
    /// creature.
    #[serde(skip)]
    pub creature: Creature,
}

words! {
    pub enum Progress {
        /// It waits for the game master.
        Asked,
        /// It waits for dice.
        Rolling,
        /// Their turn is ending, whatever that waits for.
        Ending,
        Declined,
    }
}

#[derive(Serialize, JsonSchema)]
pub struct OwnIntent {
    pub progress: Progress,
    /// Absent once it is declined, as its target may have hidden.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
    /// Whether it can be taken back.
    pub revocable: bool,
}

impl OwnIntent {
    fn of(now: &Snapshot, who: CreatureId) -> Option<Self> {
        let request = now.requests.iter().find(|it| it.attempt.sender() == Some(who));
        let waiting = now.pending.iter().find(|it| it.by == Some(who));
        let (progress, commands) = match (request, waiting) {
            (_, Some(waiting)) => (Progress::Rolling, &waiting.commands),
            (Some(request), _) if request.declined => {
                return Some(Self { progress: Progress::Declined, text: None, revocable: false });
            }
            (request, None) => (Progress::Asked, &request?.attempt.order()?.commands),
        };
        Some(Self {
            progress: if commands.contains(&Command::Next) { Progress::Ending } else { progress },
            text: Some(request_text(&now.table, commands)),
            revocable: waiting.is_none_or(|it| it.rolled.iter().all(|die| die.value.is_none())),
        })
    }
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
    /// Its anchor in the rulebook.
    id: Id,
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
    pub id: i64,
    title: String,
    /// What to roll, without a monster's AC or DC.
    dice: String,
    /// What each face stands for, when the die chooses something.
    faces: Vec<String>,
    /// For its card: the same, without what its command has done so far.
    #[serde(skip)]
    pub prompt: Prompt,
}

impl OwnQuestion {
    pub fn new(AskedDie { players_id, prompt, .. }: AskedDie) -> Self {
        let dice = prompt.public_dice.clone();
        let prompt = Prompt { who: ITSELF, player: None, dice: dice.clone(), so_far: Vec::new(), ..prompt };
        Self { id: players_id, title: prompt.title.clone(), dice, faces: prompt.faces.clone(), prompt }
    }
}

impl Own {
    pub fn new(now: &Snapshot, character: &Creature, sight: &Sight) -> Self {
        let (who, rules) = (character.id, &sight.rules);
        let unlinked = |condition: &Condition| Condition {
            until: if let Until::Clock(at) = condition.until { Until::Clock(at) } else { Until::Ended },
            by: condition.by.map(|by| if by == who { ITSELF } else { ANOTHER }),
            ..condition.clone()
        };
        let conditions = character.conditions.iter().map(unlinked).collect();
        let creature = Creature { id: ITSELF, note: None, conditions, ..character.clone() };
        let figures = rules.stats_of(&creature);
        let injury = |injury: &Injury| {
            let InjuryCard { title, state, effects, cure, .. } = InjuryCard::new(rules, &creature, injury);
            OwnInjury { id: injury.id, title, fixed: injury.is_fixed(), state, effects, cure }
        };
        let condition = |condition: &Condition| {
            let effects = figures.condition_effects(condition.id, Some(condition)).filter(|it| !it.is_one_off());
            OwnCondition { label: condition_label(rules, condition), effects: describe_effects(&rules.pack, effects) }
        };
        let own_dice = now.pending.iter().flat_map(|it| it.dice()).filter(|die| die.prompt.player == Some(who));
        let reporter = Reporter::new(&now.table, &now.log, Some(who));
        Self {
            name: creature.name.to_string(),
            status: creature.status,
            hit_points: HitPoints::of(rules, &creature),
            turns_until: sight.turns_until(&creature.name),
            figures: own_figures(Summary::of(figures)),
            injuries: creature.injuries.iter().map(injury).collect(),
            conditions: creature.conditions.iter().map(condition).collect(),
            questions: own_dice.map(OwnQuestion::new).collect(),
            may_act: now.links.permission_of(who) != Permission::WatchOnly,
            sent: OwnIntent::of(now, who),
            so_far: Rolls::so_far(&now.pending, who, &reporter),
            latest: Rolls::latest(&now.log, who, &reporter),
            creature,
        }
    }

    pub fn has_the_turn(&self) -> bool {
        self.turns_until == Some(0)
    }

    /// Whether they can send an intent now.
    pub fn is_free(&self) -> bool {
        self.may_act && self.sent.as_ref().is_none_or(|it| it.progress == Progress::Declined)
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
