//! Who is at the table, and corrections to their sheets.

use std::sync::Arc;

use itertools::Itertools;

use super::executor::Executor;
use crate::command::{Add, Count, Distance, Key, Switch};
use crate::creature::{Condition, Sheet, Status, Until};
use crate::dice::{CreatureId, Played};
use crate::narrate::{Line, LineKind, Summary, heading, hit_points};
use crate::pack::{BASE, MonsterHp};
use crate::refusal::{Obstacle, Refusal, refuse};
use crate::rules::Place;
use crate::word::{Id, counted, fold, listed};

/// The value of one kind of key, if it is among these.
macro_rules! given {
    ($keys:expr, $kind:ident) => {
        $keys.iter().find_map(|key| if let Key::$kind(value) = key { Some(value) } else { None })
    };
}

impl Executor<'_, '_> {
    pub fn add(&mut self, add: &Add) -> Played {
        self.tied_to(add.by, |this| this.admit(add))
    }

    fn admit(&mut self, add: &Add) -> Played {
        let (keys, is_new) = (&add.keys, add.keys.iter().any(Key::is_rank));
        let (sheet, table) = (Arc::new(self.sheet_for(add, is_new)?), &mut *self.play.table);
        let added = match add.count {
            None | Some(1) if is_new || given!(keys, Name).is_some() => vec![table.add(sheet)?],
            count => table.add_numbered(&sheet, count.unwrap_or(1))?,
        };
        let group = add.group.then(|| Id::new(&format!("{} group", table[added[0]].name)));
        let is_plain =
            !is_new && !keys.iter().any(|key| matches!(key, Key::Hp(_) | Key::MaxHp(_) | Key::HpFromDice(_)));
        let rolls =
            table.options.monster_hp == MonsterHp::Rolled && is_plain && table[added[0]].sheet.has_average_hit_points();
        for &who in &added {
            if rolls {
                self.play.take_hit_points(who, MonsterHp::Rolled)?;
            }
            let creature = &mut self.play.table[who];
            (creature.hidden, creature.ally, creature.group) = (add.hidden, add.ally, group);
            if add.by.is_some() {
                creature.conditions.push(Condition {
                    by: add.by,
                    tied: true,
                    ..Condition::new(BASE.summoned, Until::Ended)
                });
            }
            self.correct_state(who, keys)?;
            self.play.settle_correction(who, false)?;
        }
        self.announce(&added);
        self.note_on_build(added[0], keys);
        let total = given!(keys, Init).copied();
        if total.is_some() && self.play.table.scene.fight.is_none() {
            refuse!(
                Obstacle::NoFightToJoin => "An initiative total is for joining a fight, and there is none."
            );
        }
        added.into_iter().try_for_each(|who| self.play.join(who, total))
    }

    fn sheet_for(&self, Add { name, keys, .. }: &Add, is_new: bool) -> Result<Sheet, Refusal> {
        let mut sheet = match is_new {
            true => Sheet { name: name.clone(), ..Sheet::default() },
            false => match self.bestiary.find(name, self.play.table.options.edition) {
                Ok(sheet) => Arc::unwrap_or_clone(sheet),
                Err(miss) => refuse!("{}", miss.explain(name, "monster")),
            },
        };
        sheet.max_hp = given!(keys, Hp).copied().unwrap_or(sheet.max_hp);
        sheet.name = given!(keys, Name).cloned().unwrap_or(sheet.name);
        sheet.with_keys_at(keys, &self.play.table)
    }

    /// The keys that belong to the creature rather than its sheet.
    fn correct_state(&mut self, who: CreatureId, keys: &[Key]) -> Played {
        for key in keys {
            let creature = &mut self.play.table[who];
            match *key {
                Key::Switch(Switch::Ally, on) => creature.ally = on,
                Key::Switch(Switch::Hidden, on) => creature.hidden = on,
                Key::Switch(Switch::Mark, on) => creature.marked = on,
                Key::Temp(hp) => creature.temp_hp = hp,
                Key::Distance(Distance::Height, feet) => creature.height = feet,
                Key::Group(group) => creature.group = group,
                Key::Note(ref note) => creature.note = note.as_deref().map(Into::into),
                Key::Xp(xp) => creature.xp = xp,
                Key::UsesLeft(ref all) => all.iter().try_for_each(|&(id, left)| self.correct_uses(who, id, left))?,
                Key::SlotsLeft(ref all) => {
                    (1..).zip(all).for_each(|(level, &left)| self.play.set_slots_left(who, level, left.into()))
                }
                Key::HpFromDice(how) => self.play.take_hit_points(who, how)?,
                _ => {}
            }
        }
        if let Some(&Some(hp)) = given!(keys, Hp) {
            self.play.correct_hit_points(who, hp)?;
        }
        for key in keys {
            let creature = &mut self.play.table[who];
            match *key {
                Key::Count(name @ (Count::Successes | Count::Failures), _) if creature.status != Status::Dying => {
                    refuse!("Only the dying have {name}.")
                }
                Key::Count(Count::Successes, count) => creature.successes = count,
                Key::Count(Count::Failures, count) => creature.failures = count,
                _ => {}
            }
        }
        Ok(())
    }

    fn announce(&mut self, added: &[CreatureId]) {
        let table = &*self.play.table;
        let (first, stats) = (&table[added[0]], table.stats(added[0]));
        let (names, named) = match added {
            [_, _, _, .., last] => (format!("{} to {}", first.name, table[*last].name), std::slice::from_ref(last)),
            _ => (listed(added.iter().map(|&who| &table[who].name), "and"), added),
        };
        let maxima = added.iter().filter_map(|&who| table.stats(who).max_hp()).collect_vec();
        let hp = match maxima.iter().minmax().into_option() {
            None => "hit points kept elsewhere".into(),
            Some((least, most)) if least == most => counted(*most, "hit point"),
            Some((least, most)) if maxima.len() > 6 => format!("{least} to {most} hit points"),
            Some(_) => format!("{} hit points", listed(&maxima, "and")),
        };
        let threshold = Summary::of(stats).threshold;
        let text = format!("Added {names}: {hp}, AC {}, threshold {threshold}.", stats.ac());
        let why = format!("{}; threshold from {}", heading(&first.sheet), threshold.why);
        let line = Line::about(first, LineKind::Added, text).naming(named.iter().copied()).because(why);
        self.say(Line { public: (!first.hidden).then(|| format!("Enter {names}.")), ..line });
    }

    pub fn set(&mut self, who: CreatureId, keys: &[Key]) -> Played {
        if let [Key::Note(note)] = keys {
            self.note(who, note.as_deref());
            return Ok(());
        }
        let was_aloft = self.play.table[who].height > 0 && self.play.table.stats(who).stays_aloft();
        if let Some(&armor) = given!(keys, Armor) {
            self.play.correct_armor(who, armor)?;
        }
        self.correct_sheet(who, keys)?;
        let told = self.play.events.len();
        self.correct_state(who, keys)?;
        self.play.settle_correction(who, was_aloft)?;

        let (creature, stats) = (&self.play.table[who], self.play.table.stats(who));
        let change = |key: &Key| match (key, stats.max_hp(), key.written()) {
            (&Key::Hp(Some(hp)), Some(max), _) if hp > max => format!("hp {max}, since {hp} is above the maximum"),
            (Key::Note(Some(note)), ..) => format!("note “{note}”"),
            (.., (name, values)) => format!("{name} {}", values.join(", ")),
        };
        let text = format!("{}: {}.", creature.name, keys.iter().map(change).join("; "));
        let now = format!("hit points {}, AC {}, threshold {}", hit_points(stats), stats.ac(), stats.threshold());
        self.said.push((told, Line::about(creature, LineKind::Set, text).because(now)));
        self.note_on_build(who, keys);
        given!(keys, Init).map_or(Ok(()), |&total| self.play.reorder(who, Place::Total(total)))
    }

    fn note(&mut self, who: CreatureId, note: Option<&str>) {
        let was = std::mem::replace(&mut self.play.table[who].note, note.map(Into::into));
        let creature = &self.play.table[who];
        let text = match note {
            Some(note) => format!("A note on {}: {note}", creature.name),
            None => format!("{} has no note now.", creature.name),
        };
        let line = Line::about(creature, LineKind::Set, text);
        self.say(line.because(was.map(|was| format!("it was: {was}")).unwrap_or_default()));
    }

    fn correct_sheet(&mut self, who: CreatureId, keys: &[Key]) -> Result<(), Refusal> {
        let old = &self.play.table[who];
        let mut sheet = Sheet::clone(&old.sheet).with_keys_at(keys, &self.play.table)?;
        let lasting = keys.iter().filter(|key| key.outlasts_a_shape()).cloned().collect_vec();
        let own =
            old.shape.as_ref().map(|it| Sheet::clone(&it.own).with_keys_at(&lasting, &self.play.table)).transpose()?;
        match given!(keys, Hp) {
            Some(None) => sheet.max_hp = None,
            Some(Some(1..)) if sheet.max_hp.is_none() && old.status == Status::Up => {
                refuse!(Obstacle::HitPointsKeptElsewhere => "{}'s hit points are kept elsewhere, as there is no maximum.", old.name)
            }
            _ => {}
        }
        let name = given!(keys, Name);
        if let Some(name) = name.filter(|name| fold(name) != fold(&old.name)) {
            self.play.table.free_name(name)?;
        }
        let creature = &mut self.play.table[who];
        if let Some(name) = name {
            sheet.name = if sheet.is_character() { name.clone() } else { sheet.name };
            creature.name = name.as_str().into();
        }
        if sheet.max_hp.is_some() != creature.tracks_hp() {
            creature.hp = sheet.max_hp.filter(|_| creature.status == Status::Up).unwrap_or(0);
        }
        if given!(keys, MaxHp).is_some() {
            creature.drained = 0;
        }
        if let Some((shape, own)) = creature.shape.as_mut().zip(own) {
            shape.own = Arc::new(Sheet { name: sheet.name.clone(), ..own });
        }
        creature.sheet = Arc::new(sheet);
        Ok(())
    }

    pub fn remove(&mut self, gone: &[CreatureId]) -> Played {
        for &who in gone {
            let creature = &self.play.table[who];
            self.say(
                Line::about(creature, LineKind::Removed, format!("{} leaves the table.", creature.name)).seen(creature),
            );
        }
        self.play.remove(gone)
    }

    pub fn clear(&mut self, living_too: bool) -> Played {
        let count = counted(self.play.clear(living_too)? as i64, if living_too { "monster" } else { "dead monster" });
        self.say(Line::new(LineKind::Removed, format!("Cleared {count}.")));
        Ok(())
    }

    pub fn conceal(&mut self, who: CreatureId, hidden: bool) -> Played {
        self.play.table[who].hidden = hidden;
        let creature = &self.play.table[who];
        let news = if hidden { "is hidden from the players" } else { "is revealed" };
        self.say(Line::about(creature, LineKind::Hidden, format!("{} {news}.", creature.name)).seen(creature));
        Ok(())
    }
}
