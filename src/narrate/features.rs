//! The lines for what features and spells did.

use super::story::Story;
use super::{Fact, Line, LineKind, Tone};
use crate::creature::Creature;
use crate::dice::Stake;
use crate::limits;
use crate::rules::{FeatureEvent, FormLimit, Landing, Roll, TestKind};
use crate::word::{Name, counted};

/// What using a feature could change, as a sentence. Empty when nothing is at stake.
pub fn at_stake(feature: Name, stake: Stake, creature: Option<&Creature>) -> String {
    let its = creature.map_or("the", |it| it.sheet.possessive());
    match stake {
        Stake::None => String::new(),
        Stake::Crit => format!("This is a crit, which doubles the dice of {feature}."),
        Stake::Spell => format!("{feature} could stop this spell."),
        Stake::Hit => format!("{feature} could turn this hit into a miss."),
        Stake::Save => format!("{feature} could turn this failure into a success."),
        Stake::Drop { to } => format!("{feature} makes this {to}, which does not take {its} last hit point."),
        Stake::Injury { to, threshold } if to < threshold => {
            format!("{feature} makes this {to}, under {its} threshold of {threshold}.")
        }
        Stake::Injury { to, .. } => format!("{feature} makes this {to}, which does not injure."),
    }
}

impl<'a> Story<'a> {
    pub(super) fn tell_feature(&mut self, creature: &'a Creature, what: FeatureEvent) {
        use FeatureEvent::*;
        let who = &creature.name;
        let note = match what {
            Used { id, name, spell, slot, chosen } => {
                let seen = format!("{who} {} {name}", if spell { "casts" } else { "uses" });
                let chosen = chosen.map(|option| format!(" ({})", option.spoken())).unwrap_or_default();
                let level = if slot > 0 { format!(" at level {slot}") } else { String::new() };
                let line = Line::about(creature, LineKind::Action, format!("{seen}{chosen}{level}."));
                let line = line.stating(Fact::Used { id, spell });
                return self.lines.push(line.shared_about(creature, Some(format!("{seen}."))));
            }
            Triggered { name } => {
                return self.counted(creature, LineKind::Action, Tone::Plain, format!("{who}'s {name} applies."));
            }
            Acts { name } => {
                return self.counted(creature, LineKind::Action, Tone::Plain, format!("{name} acts on {who}."));
            }
            Applied { name } => {
                return self.working.extend((!self.working.contains(&name.to_string())).then(|| name.to_string()));
            }
            Rider { name, amount } => return self.working.push(format!("{name} {amount:+}")),
            Unanswered { id, name, stake } => {
                let text = format!("{who} did not use {name}. To use it: amend @ {id}=yes");
                let line =
                    Line::about(creature, LineKind::Note, text).toned(Tone::Note).stating(Fact::Unanswered { id });
                return self.lines.push(line.because(at_stake(name, stake, Some(creature)).trim_end_matches('.')));
            }
            Revised { kind, roll, dc, landing } => return self.revised(creature, kind, roll, dc, landing),
            PassedUnrolled(kind) => {
                return self.seen(
                    creature,
                    LineKind::Roll,
                    Tone::Plain,
                    format!("{who}'s {} succeeds with no roll.", kind.name()),
                );
            }
            AttackStopped => {
                return self.seen(creature, LineKind::Attack, Tone::Plain, format!("{who}'s attack is stopped."));
            }
            Countered { name } => {
                return self.seen(creature, LineKind::Action, Tone::Note, format!("{who}'s {name} fails."));
            }
            NoEffect { name } => {
                // Nothing shows of it but its name, which would give a hidden user away.
                let user = self.lines.iter().rfind(|line| matches!(line.fact, Some(Fact::Used { .. })));
                let user = user.and_then(|line| self.other(line.who?));
                let line = Line::about(creature, LineKind::Action, format!("{name} does nothing to {who}."));
                let line = line.naming(user.map(|it| it.id));
                let is_secret = user.is_some_and(|it| it.hidden);
                return self.lines.push(if is_secret { line } else { line.shared_about(creature, None) });
            }
            Pool { name, hp } => {
                let text = format!("{name} reaches {} of creatures, the weakest first.", counted(hp, "hit point"));
                return self.counted(creature, LineKind::Roll, Tone::Plain, text);
            }
            StaysUp { hp } => {
                let line = Line::about(
                    creature,
                    LineKind::Woke,
                    format!("{who} stays up, with {}.", counted(hp, "hit point")),
                );
                return self
                    .lines
                    .push(line.toned(Tone::Good).shared_about(creature, Some(format!("{who} stays up."))));
            }
            Lingers => {
                let line =
                    Line::about(creature, LineKind::Dropped, format!("{who} falls unconscious, and is not dead yet."));
                let line = line.because("it dies only if it is still at 0 hit points after the start of its turn");
                return self.lines.push(line.shared_about(creature, Some(format!("{who} falls."))));
            }
            Shaped { form } => {
                self.seen(creature, LineKind::Condition, Tone::Plain, format!("{who} takes the shape of a {form}."));
                return self.changed.push((creature.id, self.lines.len() - 1, String::new()));
            }
            Summoned => return self.seen(creature, LineKind::Added, Tone::Plain, format!("{who} appears.")),
            Vanished => return self.seen(creature, LineKind::Removed, Tone::Plain, format!("{who} vanishes.")),
            Restored { name, uses } => {
                return self.counted(
                    creature,
                    LineKind::Recharge,
                    Tone::Good,
                    format!("{who} gets back {} of {name}.", counted(uses, "use")),
                );
            }
            ExtraAction => {
                let text = format!("{who} has one more action in this turn.");
                return self.counted(creature, LineKind::Action, Tone::Plain, text);
            }
            SlotRestored { level } => {
                return self.counted(
                    creature,
                    LineKind::Recharge,
                    Tone::Good,
                    format!("{who} gets back a slot of level {level}."),
                );
            }
            Assumed { id, name, option } => {
                let text = format!("{name} is taken to be {}. For another: amend @ {id}=OPTION", option.spoken());
                let line = Line::about(creature, LineKind::Note, text).toned(Tone::Note);
                return self.lines.push(line.stating(Fact::Unanswered { id }));
            }
            // One line does for a whole mob.
            Reminder { text, .. } if self.reminded.iter().any(|it| it.1 == text && it.0 != creature.id) => return,
            Reminder { name, text } => {
                self.reminded.push((creature.id, text));
                format!("{name} ({who}): {text}")
            }
            Cue { name, text, id, zone } => {
                let (verb, typed) = (if zone { "within" } else { "use" }, crate::word::quoted(who));
                format!("{name} ({who}): {text} Name them: {verb} {typed} {id} WHO")
            }
            NobodySummoned { name } => format!("{name} has brought nobody. To name a monster: amend form=MONSTER"),
            PastSummonsLimit { name } => format!("{name} could not bring those at this level."),
            NothingToCounter { id, name } => {
                format!("{name} undoes nothing by itself. To stop the spell before it: undo, then amend @ {id}=yes")
            }
            PastFormLimit(FormLimit::Challenge) => {
                format!("That form's challenge rating is above what {who} could take.")
            }
            PastFormLimit(FormLimit::Type(kind)) => format!("That form is no {}.", kind.spoken()),
            PastFormLimit(FormLimit::Swims) => format!("{who} could not yet take a form that swims."),
            PastFormLimit(FormLimit::Flies) => format!("{who} could not yet take a form that flies."),
            TooFewUses { name, left: 0 } => format!("{who} had no use of {name} left."),
            TooFewUses { name, left } => format!("{who} had only {left} of {name} left."),
            NoSlot { level } => format!("{who} had no slot of level {level} left."),
            NoReaction => format!("{who}'s reaction was spent already."),
            NotOnSheet { name } => format!("{name} is not among {who}'s spells."),
            NoTemporary => format!("{who} cannot gain temporary hit points."),
            ChainTooLong => {
                format!("Features stop setting one another off here: the limit is {} in a row.", limits::TRIGGER_CHAIN)
            }
        };
        self.lines.push(Line::about(creature, LineKind::Note, note).toned(Tone::Note));
    }

    /// The earlier line keeps its words, and its fact says how the roll came out in the end.
    fn revised(&mut self, creature: &Creature, kind: TestKind, roll: Roll, dc: Option<i32>, landing: Option<Landing>) {
        let is_roll = |line: &&mut Line| {
            line.who == Some(creature.id) && matches!(line.fact, Some(Fact::Attack { .. } | Fact::Roll { .. }))
        };
        let earlier =
            self.lines.iter_mut().rfind(is_roll).filter(|_| !matches!(kind, TestKind::Death | TestKind::Initiative));
        let (mut others, meets) = (Vec::new(), dc.map(|dc| roll.meets(dc)));
        if let Some(line) = earlier {
            others.clone_from(&line.others);
            match (&mut line.fact, landing) {
                (Some(Fact::Attack { landing: was, .. }), Some(landing)) => *was = landing,
                (Some(Fact::Roll { total, passed, .. }), _) => (*total, *passed) = (Some(roll.total), meets),
                _ => {}
            }
        }
        let result = match (landing, meets) {
            (Some(Landing::Miss), _) => "a miss",
            (Some(Landing::Hit), _) => "a hit",
            (Some(Landing::Crit), _) => "a crit",
            (None, Some(true)) => "a success",
            (None, Some(false)) => "a failure",
            (None, None) => "changed",
        };
        let against =
            dc.map(|dc| format!(" against {} {dc}", if landing.is_some() { "AC" } else { "DC" })).unwrap_or_default();
        let seen = format!("{}'s {} is now {result}", creature.name, kind.name());
        let line = Line::about(creature, LineKind::Roll, format!("{seen}: {}{against}.", roll.total)).naming(others);
        self.save_total = roll.total;
        self.lines.push(line.because(format!("d20 {}", roll.natural)).telling(creature, Some(format!("{seen}."))));
    }
}
