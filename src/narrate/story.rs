//! Turns one command's events into the lines of the log.

use itertools::Itertools;

use super::injury::{lasting, leveled};
use super::{Fact, Line, LineKind, Summary, Tone, date, describe_effects, mob, span, spoken_modifiers, suffering};
use crate::creature::{Condition, Creature, Side, Status};
use crate::dice::{CreatureId, Label};
use crate::pack::{BASE, Pack};
use crate::rules::{ActionName, EffectSource, Event, EventKind, Landing, Note, Roll, StatChange, Table, TestKind};
use crate::word::{Id, capital, counted};

/// `said` are the command's own lines, each with the number of events that came before it.
pub fn narrate(before: &Table, after: &Table, events: &[Event], said: Vec<(usize, Line)>) -> Vec<Line> {
    let mut story = Story {
        before,
        after,
        lines: Vec::new(),
        parts: Vec::new(),
        working: Vec::new(),
        reminded: Vec::new(),
        halved: false,
        blow: None,
        dropped: None,
        seats: Vec::new(),
        lead: None,
        save_total: 1,
        changed: Vec::new(),
    };
    let mut said = said.into_iter().peekable();
    for (place, event) in events.iter().enumerate() {
        story.lines.extend(said.peeking_take_while(|(after, _)| *after <= place).map(|(_, line)| line));
        match after.get(event.who).or(before.get(event.who)) {
            Some(creature) => story.tell(creature, event.what),
            None => story.tell_table(event.what),
        }
    }
    story.lines.extend(said.map(|(_, line)| line));
    story.note_who_left_hidden();
    story.finish()
}

pub(super) struct Story<'a> {
    pub before: &'a Table,
    pub after: &'a Table,
    pub lines: Vec<Line>,
    /// The parts of the roll that is coming.
    parts: Vec<(EffectSource, StatChange)>,
    /// The steps towards the damage that is coming.
    pub working: Vec<String>,
    /// Each reminder so far, with whose it was.
    pub reminded: Vec<(CreatureId, crate::word::Name)>,
    /// Whether one of those steps halved it.
    pub halved: bool,
    /// The line of the last damage, which its injury is added to.
    pub blow: Option<(CreatureId, usize)>,
    /// The line of the last thing dropped, who dropped it, and what it was.
    dropped: Option<(usize, CreatureId, Option<&'a str>)>,
    /// Those whom the last line of initiative names.
    seats: Vec<(&'a Creature, i32)>,
    /// How the line of the coming roll begins, and the patient that it names.
    pub lead: Option<(String, &'a Creature)>,
    /// The total of the last saving throw.
    pub save_total: i32,
    /// The last line that changed each creature's figures, and what is to follow them there.
    pub changed: Vec<(CreatureId, usize, String)>,
}

impl<'a> Story<'a> {
    pub fn pack(&self) -> &'a Pack {
        &self.after.pack
    }

    pub fn other(&self, who: CreatureId) -> Option<&'a Creature> {
        self.after.get(who).or(self.before.get(who))
    }

    /// The lasting effect of this id that it has, or had before the command.
    fn applied(&self, creature: &'a Creature, id: Id) -> Option<&'a Condition> {
        let own = |it: &'a Creature| it.conditions.iter().rfind(|condition| condition.id == id);
        own(creature).or_else(|| own(self.before.get(creature.id)?)).filter(|it| it.applied.is_some())
    }

    /// Says something that anyone watching would see.
    pub fn seen(&mut self, creature: &Creature, kind: LineKind, tone: Tone, text: String) {
        self.lines.push(Line::about(creature, kind, text).toned(tone).seen(creature));
    }

    /// Says something with numbers in it, which the players hear only about their own.
    pub fn counted(&mut self, creature: &Creature, kind: LineKind, tone: Tone, text: String) {
        self.lines.push(Line::about(creature, kind, text).toned(tone).shared_about(creature, None));
    }

    fn tell_table(&mut self, what: EventKind) {
        let scene = &self.after.scene;
        let (kind, tone, text) = match what {
            EventKind::FightBegan => (LineKind::FightBegan, Tone::Turn, "A fight begins.".into()),
            EventKind::RoundBegan { round } => (LineKind::Round, Tone::Turn, format!("Round {round}.")),
            EventKind::FightEnded { rounds } => {
                (LineKind::FightEnded, Tone::Turn, format!("The fight ends after {}.", counted(rounds, "round")))
            }
            EventKind::TimePassed { seconds } => (
                LineKind::Time,
                Tone::Plain,
                format!("{} later, it is {}.", capital(&span(seconds)), date(scene, scene.clock)),
            ),
            _ => return,
        };
        self.lines.push(Line::new(kind, text).toned(tone).shared());
    }

    fn tell(&mut self, creature: &'a Creature, what: EventKind) {
        let (name, pack) = (&creature.name, self.pack());
        // A shape may have ended since it acted.
        let sheet =
            self.before.get(creature.id).filter(|was| was.shape.is_some()).map_or(&creature.sheet, |was| &was.sheet);
        let action = |place: usize| sheet.actions.get(place).map_or("an action", |action| &action.name);
        match what {
            EventKind::Because(source, change) => self.parts.push((source, change)),
            EventKind::Rolled { label, kind, roll, dc } => self.rolled(creature, label, kind, roll, dc),
            EventKind::FailedUnrolled(kind) => {
                self.parts.retain(|(_, change)| *change == StatChange::Fails);
                let why = spoken_modifiers(pack, &std::mem::take(&mut self.parts), true);
                let text = format!("{name} fails the {} with no roll.", kind.name());
                let fact = Fact::Roll { label: Label::Save, total: None, passed: Some(false) };
                self.lines.push(Line::about(creature, LineKind::Roll, text).stating(fact).because(why).seen(creature));
            }
            EventKind::Passed => self.passed_instead(creature),
            EventKind::Used { action: place } => {
                self.seen(creature, LineKind::Action, Tone::Plain, format!("{name} uses {}.", action(place)))
            }
            EventKind::Attacked { action: with, target, roll, ac, landing } => {
                let with = match with {
                    ActionName::Place(place) => action(place),
                    ActionName::Named(name) => name.as_str(),
                };
                self.attacked(creature, with, target, roll, ac, landing);
            }
            EventKind::Feature(what) => self.tell_feature(creature, what),
            // Its coming and going have lines of their own.
            EventKind::Lost { id } if id == BASE.summoned && self.after.get(creature.id).is_none() => {}
            EventKind::Gained { id, .. } if creature.shape.as_ref().is_some_and(|shape| shape.lasting == id) => {}
            EventKind::Gained { id, until, .. } if let Some(own) = self.applied(creature, id) => {
                let text = zone_name(own)
                    .map_or_else(|| format!("{name} has {}", own.name(pack)), |it| format!("{name} is within {it}"));
                let effects = describe_effects(pack, &own.effects);
                let line = Line::about(creature, LineKind::Condition, format!("{text}{}.", lasting(self.after, until)));
                self.lines.push(line.because(effects).telling(creature, Some(format!("{text}."))));
            }
            EventKind::Gained { id, until, level } => {
                let state = passing_spell(pack, creature, id).unwrap_or_else(|| leveled(pack, id, level));
                let is_state = pack.conditions.get(&id).is_some_and(|def| !def.preset) && level == 0;
                let text = format!("{name} {} {state}", if is_state { "is" } else { "has" });
                let line = Line::about(creature, LineKind::Condition, format!("{text}{}.", lasting(self.after, until)));
                self.lines.push(line.telling(creature, Some(format!("{text}."))));
            }
            EventKind::Lost { id } if id == BASE.prone => {
                self.seen(creature, LineKind::Condition, Tone::Plain, format!("{name} stands up."))
            }
            EventKind::Lost { id } if id == BASE.concentrating => {
                self.seen(creature, LineKind::Condition, Tone::Plain, format!("{name} stops concentrating."));
            }
            EventKind::Lost { id } if let Some(zone) = self.applied(creature, id).and_then(zone_name) => {
                self.seen(creature, LineKind::Condition, Tone::Plain, format!("{name} is no longer within {zone}."));
            }
            EventKind::Lost { id } => {
                let own = self.applied(creature, id).map(|it| it.name(pack));
                let what = own.or_else(|| passing_spell(pack, creature, id)).unwrap_or_else(|| pack.condition_name(id));
                self.seen(creature, LineKind::Condition, Tone::Plain, format!("{what} ends for {name}."));
            }
            EventKind::Resisted { id } => {
                self.counted(
                    creature,
                    LineKind::Condition,
                    Tone::Plain,
                    format!("{name} is immune to {}.", pack.condition_name(id)),
                );
            }
            EventKind::LetGo { hand } => self.let_go(creature, hand),
            EventKind::Pushed { feet } => {
                self.seen(creature, LineKind::Move, Tone::Note, format!("{name} is pushed back {feet} feet."))
            }
            EventKind::Moved { feet } => {
                self.counted(creature, LineKind::Move, Tone::Plain, format!("{name} moves {feet} feet."))
            }
            EventKind::Wandered { feet, direction } => {
                let way = COMPASS[(direction as usize).saturating_sub(1) % COMPASS.len()];
                self.seen(creature, LineKind::Move, Tone::Note, format!("{name} wanders {feet} feet {way}."));
            }
            EventKind::Halted => {
                self.seen(
                    creature,
                    LineKind::Move,
                    Tone::Note,
                    format!("{name} moved too far, and cannot move next turn."),
                );
            }
            EventKind::Falls { feet } => {
                self.seen(creature, LineKind::Fall, Tone::Bad, format!("{name} falls {feet} feet."))
            }
            EventKind::Seated { initiative } => self.seated(creature, initiative),
            EventKind::TurnBegan => {
                // The line comes before its death save, so it must not tell how that went.
                let dying = self.before.get(creature.id).filter(|was| was.status == Status::Dying);
                let suffering = suffering(self.after, dying.unwrap_or(creature));
                let rest = if suffering.is_empty() { suffering } else { format!(" {suffering}.") };
                let line = Line::about(creature, LineKind::Turn, format!("{name}'s turn.{rest}")).toned(Tone::Turn);
                self.lines.push(line.telling(creature, Some(format!("{name}'s turn."))));
            }
            EventKind::Recharged { action: place, face, ready } => {
                let result = if ready { "recharges" } else { "does not recharge" };
                self.lines.push(Line::about(
                    creature,
                    LineKind::Recharge,
                    format!("{name}'s {} {result} on a {face}.", action(place)),
                ));
            }
            EventKind::Note(note) => {
                self.lines.push(Line::about(creature, LineKind::Note, noted(creature, note)).toned(Tone::Note));
            }
            _ => {
                self.tell_blow(creature, what);
                self.tell_care(creature, what);
            }
        }
    }

    fn working_of(&mut self, roll: Roll) -> String {
        let parts = spoken_modifiers(self.pack(), &std::mem::take(&mut self.parts), true);
        format!("d20 {}, {parts}", roll.natural)
    }

    fn rolled(&mut self, creature: &Creature, label: Label, kind: TestKind, roll: Roll, dc: Option<i32>) {
        let (name, test, total, why) = (&creature.name, kind.name(), roll.total, self.working_of(roll));
        if label == Label::Save {
            self.save_total = total;
        }
        let result = match dc {
            _ if label == Label::Initiative => return,
            // The line of its result follows.
            _ if label == Label::Death => return self.working.push(format!("{total} against DC 10: {why}")),
            Some(dc) if roll.meets(dc) => ": success",
            Some(_) => ": failure",
            None if roll.fails => ", and fails whatever the total",
            None if kind == TestKind::Attack && roll.natural == 20 => ", a natural 20",
            None if kind == TestKind::Attack && roll.natural == 1 => ", a natural 1",
            None => "",
        };
        let (lead, patient) = self.lead.take().unzip();
        let lead = lead.unwrap_or_else(|| match label {
            Label::Stand => format!("{name} tries to stay standing"),
            _ => format!("{name}'s {test}"),
        });
        let known = patient.is_none_or(|patient| !patient.hidden || patient.id == creature.id);
        let against = dc.map(|dc| format!(" against DC {dc}")).unwrap_or_default();
        let told = |against: &str| format!("{lead}: {total}{against}{}.", result.replace(':', ","));
        let text = told(&against);
        let public = match creature.sheet.is_character() {
            // The DC of a save may be a monster's.
            true => Some(told(if matches!(label, Label::Save | Label::Roll) { "" } else { &against })),
            false => dc.map(|_| format!("{lead}{result}.")),
        };
        let passed = dc.map(|dc| roll.meets(dc)).or(roll.fails.then_some(false));
        let line = Line::about(creature, LineKind::Roll, text)
            .naming(patient.map(|patient| patient.id))
            .stating(Fact::Roll { label, total: Some(total), passed })
            .because(why);
        self.lines.push(line.telling(creature, public.filter(|_| known)));
    }

    fn passed_instead(&mut self, creature: &Creature) {
        let its_last = self.lines.iter_mut().rfind(|line| line.who == Some(creature.id));
        if let Some(Line { fact: Some(Fact::Roll { passed, .. }), .. }) = its_last {
            *passed = Some(true);
        }
        self.seen(creature, LineKind::Roll, Tone::Plain, format!("{} succeeds instead.", creature.name));
    }

    fn attacked(
        &mut self,
        creature: &Creature,
        action: &str,
        target: CreatureId,
        roll: Roll,
        ac: i32,
        landing: Landing,
    ) {
        let (why, Some(target)) = (self.working_of(roll), self.other(target)) else { return };
        let verb = match landing {
            Landing::Miss => "misses",
            Landing::Hit => "hits",
            Landing::Crit => "crits",
        };
        let reason = match (landing, roll.natural) {
            (Landing::Crit, face) if face >= self.after.stats_of(creature).crits_on() => format!("a natural {face}"),
            (Landing::Miss, 1) => "a natural 1".into(),
            (Landing::Crit, _) => format!("{} against AC {ac}, and any hit is a crit", roll.total),
            _ => format!("{} against AC {ac}", roll.total),
        };
        let seen = format!("{}'s {action} {verb} {}", creature.name, target.name);
        let public = (!target.hidden).then(|| format!("{seen}."));
        let line = Line::about(creature, LineKind::Attack, format!("{seen}: {reason}."))
            .naming([target.id])
            .stating(Fact::Attack { target: target.id, landing })
            .because(why);
        self.lines.push(line.telling(creature, public));
    }

    fn let_go(&mut self, creature: &Creature, hand: Side) {
        let held = self.before.get(creature.id).into_iter().flat_map(|was| &was.holding).find(|held| held.hand == hand);
        let item = held.map(|held| &held.item[..]);
        // A two-handed weapon falls once.
        if self.lines.len().checked_sub(1).is_none_or(|last| self.dropped != Some((last, creature.id, item))) {
            self.dropped = Some((self.lines.len(), creature.id, item));
            let text = format!("{} drops the {}.", creature.name, item.unwrap_or("item"));
            self.seen(creature, LineKind::Drop, Tone::Note, text);
        }
    }

    fn seated(&mut self, creature: &'a Creature, initiative: i32) {
        if self.lines.pop_if(|last| last.kind == LineKind::Initiative).is_none() {
            self.seats.clear();
        }
        self.seats.push((creature, initiative));
        self.lines.push(Line::new(LineKind::Initiative, format!("Initiative: {}.", mob::seats(&self.seats))));
    }

    /// The table forgets a creature that has left, so the log must remember that it was a secret.
    fn note_who_left_hidden(&mut self) {
        let gone = self.before.creatures.iter().filter(|it| it.hidden && self.after.get(it.id).is_none());
        let creatures = gone.map(|it| it.id).collect_vec();
        let line = self.lines.iter_mut().find(|line| line.kind == LineKind::Removed);
        if let Some(line) = line.filter(|_| !creatures.is_empty()) {
            line.fact = Some(Fact::LeftHidden { creatures });
        }
    }

    /// Adds each creature's new figures to the last line that changed them.
    fn finish(mut self) -> Vec<Line> {
        let mut told = std::collections::HashSet::new();
        for (who, place, after_them) in std::mem::take(&mut self.changed).into_iter().rev() {
            let (Some(now), Some(was)) = (self.after.get(who), self.before.get(who)) else { continue };
            // Dropping and waking change its speed too, and say so themselves.
            let was = Creature { status: now.status, ..was.clone() };
            let summaries = [(self.after, now), (self.before, &was)].map(|(table, it)| Summary::of(table.stats_of(it)));
            let changes = summaries[0].changes_since(&summaries[1], now.in_party());
            let changes =
                (told.insert(who) && now.is_alive() && !changes.is_empty()).then(|| format!(" {}.", capital(&changes)));
            let (line, more) = (&mut self.lines[place], changes.unwrap_or_default() + &after_them);
            line.text.push_str(&more);
            line.told_mut().into_iter().filter(|_| now.sheet.is_character()).for_each(|told| told.push_str(&more));
        }
        self.lines
    }
}

pub(super) const COMPASS: [&str; 8] =
    ["north", "northeast", "east", "southeast", "south", "southwest", "west", "northwest"];

fn noted(creature: &Creature, note: Note) -> String {
    let (name, typed) = (&creature.name, crate::word::quoted(&creature.name));
    let action = |place: usize| creature.sheet.actions.get(place);
    let named = |place| action(place).map_or("action", |action| &action.name);
    match note {
        Note::AlreadyDead => format!("{name} is dead already."),
        Note::CannotAct => format!("{name} is incapacitated, and would not be able to act."),
        Note::Surprised => format!("{name} is surprised, and would not be able to act."),
        Note::CannotStand => format!("{name}'s speed is 0, which would not be enough to stand up."),
        Note::SecondDeathSave => format!("{name} has made a death save this turn already."),
        Note::MultiattackOnEach { targets } => {
            format!("{name} makes the whole multiattack against each of the {targets} targets.")
        }
        Note::TooFewLegendaryActions { left, cost } => {
            format!("That costs {}, and {name} has {left} left.", counted(cost, "legendary action"))
        }
        Note::NothingToSucceedWith(feature) => format!("{name} had no {feature} left."),
        Note::NoHand => format!("{name} can use neither hand."),
        Note::PastSpeed { moved, speed } => {
            format!("That makes {moved} feet this turn, and {name}'s speed is {speed}.")
        }
        Note::OffTurn => format!("It is not {name}'s turn, so moving does not hurt."),
        Note::SecondLongRest => format!("That is {name}'s second long rest in 24 hours."),
        Note::DeathSaveDue => format!("{name} is due a death save: deathsave {typed}"),
        Note::NoUsesLeft { action } => format!("{name}'s {} is spent.", named(action)),
        Note::MayRecharge { action: place } => {
            let least = action(place).and_then(|action| action.recharge).unwrap_or(6);
            let faces = if least < 6 { format!("{least}-6") } else { "6".into() };
            format!("{name}'s {} recharges on a {faces}: recharge {typed}", named(place))
        }
        Note::LegendaryActions { left } => {
            format!("{name} has {} left, and may take one first.", counted(left, "legendary action"))
        }
        Note::LairActions => {
            let all = creature.sheet.actions.iter().filter(|it| it.timing == crate::creature::Timing::Lair);
            let all = crate::word::listed(all.map(|action| &action.name), "or");
            format!("At initiative 20, {name} may take a lair action: {all}.")
        }
        Note::MaySucceed { name: feature, left } => {
            format!("{name} has {} of {feature} left: succeed {typed}", counted(left, "use"))
        }
        Note::InjuryGone => format!("By then there is nothing to fix on {name}."),
        Note::HelperDown => format!("{name} did not live to finish it."),
        Note::CannotFly => format!("{name} cannot stay in the air, and will fall when hurt or at the start of a turn."),
    }
}

/// Of the spell, if the condition is had for being within its zone.
fn zone_name(condition: &Condition) -> Option<crate::word::Name> {
    condition.applied.as_ref().filter(|it| it.zone.is_some() && it.feature.spell.is_some()).map(|it| it.feature.name)
}

/// The name of a spell of its own that has come and gone within one command.
fn passing_spell(pack: &crate::pack::Pack, creature: &Creature, id: Id) -> Option<String> {
    creature.sheet.derived.cast.get(&id).filter(|_| !pack.conditions.contains_key(&id)).map(|it| it.name.to_string())
}
