//! What follows from the keys for classes and features, beside the sheet itself.

use super::executor::Executor;
use crate::command::{Count, IdList, Key};
use crate::dice::{CreatureId, Played};
use crate::narrate::{Line, LineKind, Tone};
use crate::refusal::Refusal;
use crate::word::{Id, choose, quoted};

impl Executor<'_, '_> {
    pub(super) fn correct_uses(&mut self, who: CreatureId, id: Id, left: u32) -> Played {
        if id.as_str() == crate::rules::REACTION {
            self.play.set_reaction_left(who, left > 0);
            return Ok(());
        }
        let pools = self.play.table.stats(who).pools().into_iter().map(|(id, pool)| (id.as_str(), pool));
        let what = format!("feature of {}'s with limited uses called", self.name(who));
        let pool = choose(id.as_str(), pools).map_err(|miss| Refusal::new(miss.explain(id.as_str(), &what)))?;
        self.play.set_left(who, pool, left);
        Ok(())
    }

    /// Points out what these keys leave undone, or at odds with the rest of its sheet.
    pub(super) fn note_on_build(&mut self, who: CreatureId, keys: &[Key]) {
        let (table, mut notes) = (&self.play.table, Vec::new());
        let (creature, edition) = (&table[who], table.options.edition);
        let (sheet, name, typed) = (&creature.sheet, &creature.name, quoted(&creature.name));
        let has = |id: Id| sheet.derived.features.iter().any(|it| it.id == id);
        for key in keys {
            match key {
                Key::List(IdList::Feats, ids) => {
                    let does_more =
                        |id| table.pack.features(edition).get(id).is_some_and(|it| !it.passive.triggers.is_empty());
                    for &id in ids.iter().filter(|&&id| !has(id) && does_more(id)) {
                        let feat = table.pack.feat_name(id);
                        notes.push(format!(
                            "That is only the house rule's part of {feat}. For all of it: set {typed} features={id}"
                        ));
                    }
                }
                Key::List(IdList::Subclass, ids) => {
                    let classes = table.pack.classes(edition);
                    let fits = |id: &Id| {
                        sheet.class_levels().filter_map(|it| classes.get(it.0)).any(|it| it.subclasses.contains_key(id))
                    };
                    let note = |id| {
                        format!(
                            "{name} has no class with the subclass {id} under the {edition} rules, so it gives nothing."
                        )
                    };
                    notes.extend(ids.iter().filter(|id| !fits(id)).map(note));
                }
                Key::List(IdList::Always | IdList::Ask | IdList::Never, ids) => {
                    let is_own = |id: Id| {
                        has(id)
                            || table.stats(who).pools().iter().any(|it| it.0 == id)
                            || sheet.spell_ids().any(|it| it == id)
                            || sheet.derived.features.iter().any(|it| it.feature.lasting.contains_key(&id))
                    };
                    notes.extend(
                        ids.iter().filter(|&&id| !is_own(id)).map(|id| format!("{name} does not have {id} now.")),
                    );
                }
                Key::Class(_) | Key::Count(Count::Level, _)
                    if sheet.is_character() && sheet.build.classes.len() > 1 =>
                {
                    let (in_all, level) = (sheet.class_levels().map(|it| u32::from(it.1)).sum::<u32>(), sheet.level());
                    let note = format!(
                        "{name} is level {level}, and the classes add up to {in_all}. Give each its levels with class=."
                    );
                    notes.extend((in_all != u32::from(level) && !notes.contains(&note)).then_some(note));
                }
                _ => {}
            }
        }
        let lines: Vec<_> =
            notes.into_iter().map(|note| Line::about(creature, LineKind::Note, note).toned(Tone::Note)).collect();
        lines.into_iter().for_each(|line| self.say(line));
    }
}
