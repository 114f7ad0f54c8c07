//! The lines for healing, fixes, surgery and rests.

use super::story::Story;
use super::{Line, LineKind, Tone, injury_title, time_of_day};
use crate::creature::{Creature, Injury};
use crate::dice::Label;
use crate::rules::{Ending, EventKind, Rest};
use crate::word::counted;

impl<'a> Story<'a> {
    pub(super) fn tell_care(&mut self, creature: &'a Creature, what: EventKind) {
        let (name, pack, scene) = (&creature.name, self.pack(), &self.after.scene);
        let its = |injury: &Injury| format!("{name}'s {}", injury_title(pack, injury));
        match what {
            EventKind::InjuryEnded { injury, how } => {
                let tone = if how == Ending::Escalated { Tone::Bad } else { Tone::Good };
                let how = match how {
                    Ending::Timer => "worn off",
                    Ending::QuickFix => "fixed for good",
                    Ending::Rest => "gone after the rest",
                    Ending::Surgery => "treated by the surgery",
                    Ending::Magic => "treated by the magic",
                    Ending::Repair => "repaired",
                    Ending::ByHand | Ending::Save => "ended",
                    Ending::Escalated => "replaced by worse",
                    Ending::NewArmor => "gone with the old armor",
                };
                self.of_injury(creature, &injury, LineKind::InjuryEnded, tone, format!("{}: {how}.", its(&injury)));
            }
            EventKind::Fixed { injury } => {
                let until = time_of_day(scene, injury.fixed_until.unwrap_or(scene.clock));
                self.of_injury(
                    creature,
                    &injury,
                    LineKind::Fixed,
                    Tone::Good,
                    format!("{}: fixed until {until}.", its(&injury)),
                );
            }
            // A fix that a rest renews at once is no news.
            EventKind::FixWoreOff { injury, at }
                if creature.injury(injury.number).is_some_and(|now| !now.is_fixed()) =>
            {
                let text = format!("At {} the fix on {} wears off.", time_of_day(scene, at), its(&injury));
                self.of_injury(creature, &injury, LineKind::FixEnded, Tone::Bad, text);
            }
            EventKind::Paid { injury } => {
                let text = format!("{}: {} more to heal.", its(&injury), injury.healing_left.unwrap_or(0));
                self.counted(creature, LineKind::Healing, Tone::Plain, text);
            }
            EventKind::Planned { injury, surgeon, medicine, dc } => {
                let Some(surgeon) = self.other(surgeon) else { return };
                let route = if medicine { "Medicine" } else { "surgeon's tools" };
                let text = format!(
                    "{} will operate on {} in the next long rest: {route}, DC {dc}.",
                    surgeon.name,
                    its(&injury)
                );
                let line = Line::about(creature, LineKind::Surgery, text)
                    .naming([surgeon.id])
                    .because(format!("a failure costs {name} the rest"));
                self.lines.push(if surgeon.hidden { line } else { line.seen(creature) });
            }
            EventKind::PlanDropped { surgeon } => {
                let surgeon = self.other(surgeon).map_or("The surgeon", |surgeon| &surgeon.name);
                self.lines.push(
                    Line::about(creature, LineKind::Surgery, format!("{surgeon}'s surgery on {name} is off."))
                        .toned(Tone::Note),
                );
            }
            EventKind::Treating { label, patient, injury } => {
                let Some(patient) = self.other(patient) else { return };
                let whose = if patient.id == creature.id {
                    format!("{} own", creature.sheet.possessive())
                } else {
                    format!("{}'s", patient.name)
                };
                let verb = match label {
                    Label::Surgery => "operates on",
                    _ if injury.on_armor() => "tries to repair",
                    _ => "tries to fix",
                };
                self.lead = Some((format!("{name} {verb} {whose} {}", injury_title(pack, &injury)), patient));
            }
            EventKind::Healed { offered, amount, gained, hp } => self.healed(creature, offered, amount, gained, hp),
            EventKind::Temporary { offered, held } => {
                let kept = if held > offered { format!(", which is more than {offered}") } else { String::new() };
                self.counted(
                    creature,
                    LineKind::Healing,
                    Tone::Good,
                    format!("{name} has {}{kept}.", counted(held, "temporary hit point")),
                );
            }
            EventKind::Woke { hp } => {
                let with =
                    if creature.tracks_hp() { format!(" with {}", counted(hp, "hit point")) } else { String::new() };
                self.counted(creature, LineKind::Woke, Tone::Good, format!("{name} wakes{with}."));
            }
            EventKind::Revived { .. } => {
                self.seen(creature, LineKind::Revived, Tone::Good, format!("{name} lives again."))
            }
            EventKind::Rested { rest } => self.rested(creature, rest),
            EventKind::RestLost { surgery } => {
                let why = if surgery { "the surgery failed" } else { "it began at 0 hit points" };
                self.seen(creature, LineKind::Rest, Tone::Bad, format!("{name} gets nothing from the rest: {why}."));
            }
            EventKind::SpentHitDice { count } => {
                let left: u32 = creature.hit_dice_left().iter().map(|dice| dice.count).sum();
                self.working.push(format!("{count} of {} Hit Dice spent", left + count));
            }
            _ => {}
        }
    }

    fn of_injury(&mut self, creature: &Creature, injury: &Injury, kind: LineKind, tone: Tone, text: String) {
        self.changed.push((creature.id, self.lines.len(), String::new()));
        self.lines
            .push(Line { injury: Some(injury.id), ..Line::about(creature, kind, text) }.toned(tone).seen(creature));
    }

    fn healed(&mut self, creature: &Creature, offered: i32, amount: i32, gained: i32, hp: i32) {
        let name = &creature.name;
        self.working.extend(
            (amount != offered)
                .then(|| format!("{offered} counts as {amount} in {} state", creature.sheet.possessive())),
        );
        self.working.extend((gained < amount).then(|| format!("{} of it beyond the maximum", amount - gained)));
        self.working.extend(self.after.stats_of(creature).max_hp().map(|max| format!("{hp} of {max} hit points")));
        let line = Line {
            amount: Some(amount),
            ..Line::about(creature, LineKind::Healing, format!("{name} is healed for {amount}."))
        };
        let why = std::mem::take(&mut self.working).join("; ");
        self.lines.push(line.toned(Tone::Good).because(why).shared_about(creature, Some(format!("{name} is healed."))));
    }

    fn rested(&mut self, creature: &Creature, rest: Rest) {
        let name = &creature.name;
        let text = match self.after.stats_of(creature).max_hp() {
            Some(max) if rest == Rest::Long => format!("{name} finishes a long rest with all {max} hit points."),
            _ => format!("{name} finishes a {rest} rest."),
        };
        self.counted(creature, LineKind::Rest, Tone::Plain, text);
    }
}
