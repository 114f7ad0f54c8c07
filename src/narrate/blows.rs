//! The lines for damage, injuries and dying.

use itertools::Itertools;

use super::story::Story;
use super::{Fact, InjuryCard, Line, LineKind, Tone, injury_title, source_name, time_of_day};
use crate::creature::{Creature, Injury};
use crate::rules::{Adjustment, DeathSave, EffectSource, EventKind, Origin, Spared, Trigger, Verdict};
use crate::word::{Id, counted};

impl<'a> Story<'a> {
    pub(super) fn tell_blow(&mut self, creature: &'a Creature, what: EventKind) {
        let (name, pack) = (&creature.name, self.pack());
        match what {
            EventKind::Adjusted { kind, by, from, to } => {
                self.halved |= by == Adjustment::Halved;
                self.working.push(adjusted(kind, by, from, to));
            }
            EventKind::Damaged { taken, kind, origin, crit, absorbed, hp } => {
                let cause = match origin {
                    _ if crit => Some(" from a crit".into()),
                    Origin::Fall { .. } => Some(" from a fall".into()),
                    Origin::Pain => Some(" from moving".into()),
                    Origin::Ongoing { source, .. } => Some(format!(" from {}", source_name(pack, source))),
                    Origin::Hit | Origin::Save => None,
                };
                let halved = std::mem::take(&mut self.halved);
                // An injury's name tells the type of its damage, and a spell's may not.
                let is_typed = cause.is_none()
                    || (!crit && matches!(origin, Origin::Ongoing { source: EffectSource::Feature(..), .. }));
                let line = self.damaged(creature, taken, kind.filter(|_| is_typed), cause, absorbed, hp);
                self.blow = Some((creature.id, self.lines.len()));
                self.lines.push(line.stating(Fact::Damage { amount: taken, origin: origin.into(), crit, halved }));
            }
            EventKind::Judged { verdict, threshold } => self.judged(creature, verdict, threshold),
            EventKind::Injured { injury, reopened, .. } => self.injured(creature, &injury, reopened),
            EventKind::Spared { id, why } => {
                let why = match why {
                    Spared::Immune => format!("{name} is immune to it"),
                    Spared::SpareLimb(limb) => format!("{name} can spare the {}", limb.spoken()),
                    Spared::TooMany => format!("{name} has all the injuries that we can count"),
                };
                self.counted(
                    creature,
                    LineKind::Spared,
                    Tone::Plain,
                    format!("That would be {}, but {why}.", pack.injury_name(id)),
                );
            }
            EventKind::Replaced { id, limb } => {
                let part = pack
                    .injuries
                    .get(&id)
                    .and_then(|def| def.needs)
                    .filter(|it| creature.sheet.body.lacks.contains(it));
                let lacks = limb.map(|limb| limb.spoken()).or(part.map(Id::spoken)).unwrap_or("such limb".into());
                self.working.push(format!("{} was rolled, but {name} has no {lacks}", pack.injury_name(id)));
            }
            EventKind::Rerolled { id } => {
                self.working.push(format!("a repeat of {} was rolled again", pack.injury_name(id)))
            }
            EventKind::Dropped => {
                self.seen(creature, LineKind::Dropped, Tone::Bad, format!("{name} falls unconscious, and is dying."))
            }
            EventKind::Died { outright } => {
                let why = if outright { "the damage left over reached the hit point maximum" } else { "" };
                let tone = if creature.in_party() { Tone::Bad } else { Tone::Plain };
                self.lines.push(
                    Line::about(creature, LineKind::Died, format!("{name} dies."))
                        .toned(tone)
                        .because(why)
                        .seen(creature),
                );
            }
            EventKind::DeathSaved { result, successes, failures } => {
                self.death_saved(creature, result, successes, failures)
            }
            EventKind::FailedByDamage { count, failures } => {
                let text =
                    format!("At 0 hit points that is {}: {failures} in all.", counted(count, "failed death save"));
                self.counted(creature, LineKind::DeathSave, Tone::Bad, text);
            }
            EventKind::Stabilized => self.seen(creature, LineKind::Stable, Tone::Good, format!("{name} is stable.")),
            EventKind::WillWake { at } if at > self.after.scene.clock => {
                let text = format!("{name} will wake at {}.", time_of_day(&self.after.scene, at));
                self.counted(creature, LineKind::Stable, Tone::Plain, text);
            }
            EventKind::Drained { by } => {
                self.counted(
                    creature,
                    LineKind::Drained,
                    Tone::Bad,
                    format!("{name}'s hit point maximum drops by {by} until a long rest."),
                );
            }
            _ => {}
        }
    }

    fn damaged(
        &mut self,
        creature: &Creature,
        taken: i32,
        kind: Option<Id>,
        cause: Option<String>,
        absorbed: i32,
        hp: i32,
    ) -> Line {
        let name = &creature.name;
        let temporary = (absorbed > 0).then(|| format!("{absorbed} from temporary hit points"));
        let max = self.after.stats_of(creature).max_hp().filter(|_| taken > 0);
        let left = max.map(|max| format!("{hp} of {} hit points left", max.max(hp)));
        let why = self.working.drain(..).chain(temporary).chain(left).join("; ");
        let kind = kind.map(|kind| format!(" {}", kind.spoken())).unwrap_or_default();
        let (text, vague) = match (taken, cause) {
            (0, _) => (format!("{name} takes no damage."), format!("{name} is unharmed.")),
            (_, Some(cause)) => (format!("{name} takes {taken}{kind}{cause}."), format!("{name} takes damage{cause}.")),
            (_, None) => (format!("{name} takes {taken}{kind}."), format!("{name} takes damage.")),
        };
        let line = Line { amount: Some(taken), ..Line::about(creature, LineKind::Damage, text) };
        line.because(why).shared_about(creature, Some(vague))
    }

    /// Continues the last damage's sentence. The players hear `vague` about a monster.
    fn continue_blow(&mut self, creature: &Creature, more: &str, vague: &str) -> Option<usize> {
        let (_, place) = self.blow.filter(|&(who, _)| who == creature.id)?;
        let line = &mut self.lines[place];
        let go_on = |text: &mut String, more: &str| {
            text.pop();
            text.extend([more, "."]);
        };
        go_on(&mut line.text, more);
        line.told_mut()
            .into_iter()
            .for_each(|told| go_on(told, if creature.sheet.is_character() { more } else { vague }));
        Some(place)
    }

    fn judged(&mut self, creature: &Creature, verdict: Verdict, threshold: i32) {
        let its = creature.sheet.possessive();
        let reason = |trigger| match trigger {
            Trigger::Crit | Trigger::Fall => format!(", and {its} threshold is {threshold}"),
            Trigger::Massive => {
                let massive = self.after.options.massive_multiple.of(threshold);
                format!(" at once, and {massive} is massive for {its} threshold of {threshold}")
            }
            Trigger::Save if self.save_total < 1 => format!(" after a save that totals {}", self.save_total),
            Trigger::Save => " after a save of 1".into(),
        };
        let taken = self.blow.and_then(|(_, place)| self.lines[place].amount).unwrap_or(0);
        let more = match verdict {
            Verdict::Unhurt if taken < threshold => format!(", under {its} threshold of {threshold}"),
            Verdict::Unhurt => ", which does not injure at this table".into(),
            Verdict::Marked(trigger) => {
                let size = crate::word::capital(&creature.sheet.size.to_string());
                format!("{}. {size}, so marked: the next trigger injures", reason(trigger))
            }
            Verdict::Injured { trigger, unmarks: true } => format!("{} (already marked)", reason(trigger)),
            Verdict::Injured { trigger, .. } => reason(trigger),
        };
        self.continue_blow(creature, &more, "");
        if !matches!(verdict, Verdict::Injured { .. }) {
            self.blow = None;
        }
    }

    fn injured(&mut self, creature: &Creature, injury: &Injury, reopened: bool) {
        let title = injury_title(self.pack(), injury) + if reopened { ", reopened" } else { "" };
        let more = format!(": {title}");
        let place = self.continue_blow(creature, &more, &more).unwrap_or_else(|| {
            self.seen(creature, LineKind::Injury, Tone::Bad, format!("{} is injured: {title}.", creature.name));
            self.lines.len() - 1
        });
        let card = InjuryCard::new(self.after, creature, injury);
        let line = &mut self.lines[place];
        let effects = crate::word::uncapital(&card.effects);
        let why = [std::mem::take(&mut line.why)].into_iter().chain(self.working.drain(..)).chain([effects]);
        line.why = why.filter(|part| !part.is_empty()).join("; ");
        (line.kind, line.tone, line.injury) = (LineKind::Injury, Tone::Bad, Some(injury.id));
        let ends = match (card.healing_in_all, injury.timer) {
            _ if creature.injury(injury.number).is_none() => String::new(),
            (None, _) => " It stays until the armor is repaired.".into(),
            (Some(_), Some(timer)) => format!(" It lasts {}.", counted(timer.turns, "turn")),
            (all, None) if all == injury.healing_left => format!(" {} magical healing treats it.", injury.damage),
            (Some(all), None) => format!(" {all} magical healing in all treats it."),
        };
        self.changed.push((creature.id, place, ends));
        self.blow = None;
    }

    fn death_saved(&mut self, creature: &Creature, result: DeathSave, successes: u8, failures: u8) {
        let tally = format!("{successes} saved, {failures} failed");
        let (result, tone) = match result {
            DeathSave::Wakes => ("a natural 20".into(), Tone::Good),
            DeathSave::Success => (format!("a success ({tally})"), Tone::Good),
            DeathSave::Failure => (format!("a failure ({tally})"), Tone::Bad),
            DeathSave::TwoFailures => (format!("two failures ({tally})"), Tone::Bad),
        };
        let line = Line::about(creature, LineKind::DeathSave, format!("{}'s death save is {result}.", creature.name));
        let why = self.working.drain(..).join("; ");
        self.lines.push(line.toned(tone).because(why).shared_about(creature, None));
    }
}

fn adjusted(kind: Option<Id>, by: Adjustment, from: i32, to: i32) -> String {
    let kind = kind.map_or("damage".into(), Id::spoken);
    match by {
        Adjustment::Immune => format!("immune to {from} {kind}"),
        Adjustment::ExtraDice => format!("{from} {kind}, and {} more from injuries", to - from),
        Adjustment::Saved => format!("the save makes {from} {kind} {to}"),
        Adjustment::Reduced => format!("{from} {kind} reduced to {to}"),
        Adjustment::Halved => format!("{from} {kind} halved to {to}"),
        Adjustment::Resisted => format!("resistance makes {from} {kind} {to}"),
        Adjustment::Vulnerable => format!("vulnerability makes {from} {kind} {to}"),
    }
}
