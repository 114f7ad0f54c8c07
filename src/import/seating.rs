//! An imported character takes its place at the table: a new one joins, and a known one gets the new sheet.

use std::sync::Arc;

use super::Found;
use super::changes::changes;
use super::merge::merged;
use super::named::Used;
use crate::creature::{Creature, Status};
use crate::dice::{CreatureId, Played, Random, Stop};
use crate::narrate::{Line, LineKind, Tone, narrate};
use crate::refusal::{Refusal, refuse};
use crate::rules::{Play, Table};
use crate::word::fold;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fate {
    Joined,
    /// With what changed, in words.
    Updated(String),
    Unchanged,
    /// A monster that is new to the user's bestiary.
    Listed,
    Replaced,
    /// It is used in place of the built-in monster of its name.
    Overrides,
    /// It comes with a whole campaign.
    Restored,
}

impl Fate {
    /// For a column beside the name.
    pub fn label(&self) -> &str {
        match self {
            Self::Joined | Self::Listed => "new",
            Self::Updated(_) => "updated",
            Self::Unchanged => "unchanged",
            Self::Replaced => "replaces yours",
            Self::Overrides => "replaces built-in",
            Self::Restored => "restored",
        }
    }
}

/// A refusal leaves the table as it was.
pub fn seat(
    table: &mut Table,
    found: &Found,
    random: &mut Random,
    lines: &mut Vec<Line>,
) -> Result<(CreatureId, Fate), Refusal> {
    let name = fold(&found.sheet.name);
    // One that was renamed at the table still has its sheet's name.
    let renamed = || table.creatures.iter().find(|it| it.sheet.is_character() && fold(&it.sheet.name) == name);
    let known = table.named(&found.sheet.name).or_else(renamed);
    if let Some(other) = known.filter(|other| !other.own_sheet().is_character() && found.sheet.is_character()) {
        refuse!("A monster at the table is called {}. Remove or rename it, and import again.", other.name);
    }
    let (known, mut after, mut events) = (known.map(|known| known.id), table.clone(), Vec::new());
    let mut play = Play::new(&mut after, &table.pack, random, &mut events);
    let who = match known {
        Some(who) => update(&mut play, who, found),
        None => join(&mut play, found),
    };
    let who = who.map_err(|stop| match stop {
        Stop::Refused(refusal) => *refusal,
        Stop::Asked(_) => Refusal::new("It needs a die that cannot be asked for here."),
    })?;
    let (creature, threshold) = (&after[who], after.stats(who).threshold());
    let (fate, text) = match known {
        None => (Fate::Joined, format!("joins the party: {}, threshold {threshold}", creature.sheet.rank)),
        Some(_) if table[who] == *creature => return Ok((who, Fate::Unchanged)),
        Some(_) => {
            let changes = changes(table, &after, who);
            (Fate::Updated(changes.clone()), format!("is updated: {changes}"))
        }
    };
    let line =
        Line::about(creature, LineKind::Import, format!("{} {text}.", creature.name)).toned(Tone::Good).seen(creature);
    lines.extend(narrate(table, &after, &events, vec![(0, line)]));
    *table = after;
    Ok((who, fate))
}

fn join(play: &mut Play, found: &Found) -> Played<CreatureId> {
    let mut sheet = found.sheet.clone().checked()?;
    sheet.derive(play.pack, play.table.options.edition, false);
    let who = play.table.add(Arc::new(sheet))?;
    if let Some(hp) = found.hp.filter(|_| play.table[who].tracks_hp()) {
        play.correct_hit_points(who, hp.max(0))?;
        // A file that was saved at 0 must not start death saves weeks later.
        if play.table[who].status == Status::Dying {
            play.stabilize(who)?;
        }
    }
    let creature = &mut play.table[who];
    creature.temp_hp = found.temp_hp.clamp(0, crate::limits::AMOUNT);
    for dice in found.hit_dice_spent.iter().filter(|dice| dice.count > 0) {
        *creature.hit_dice_spent.entry(dice.sides).or_default() += dice.count;
    }
    for &(pool, used) in &found.used {
        let Some(most) = play.table.stats(who).most(pool) else { continue };
        let left = match used {
            Used::Spent(spent) => most.saturating_sub(spent),
            Used::Left(left) => left,
        };
        play.set_left(who, pool, left);
    }
    play.join(who, None)?;
    Ok(who)
}

/// Its injuries, the damage that it has taken and the uses that it has spent are the table's, whatever the file says.
fn update(play: &mut Play, who: CreatureId, found: &Found) -> Played<CreatureId> {
    let mut sheet = merged(play.table[who].own_sheet(), found).checked()?;
    if sheet != **play.table[who].own_sheet() {
        sheet.derive(play.pack, play.table.options.edition, false);
    }
    if sheet == **play.table[who].own_sheet() {
        return Ok(who);
    }
    play.leave_shape(who);
    let (old, old_max): (Creature, _) = (play.table[who].clone(), play.table.stats(who).max_hp());
    play.correct_armor(who, sheet.armor)?;
    let creature = &mut play.table[who];
    if sheet.actions != old.sheet.actions {
        let spent = |name: &str| old.sheet.action(name).and_then(|place| old.uses_spent.get(place).copied());
        creature.uses_spent = sheet.actions.iter().map(|action| spent(&action.name).unwrap_or(0)).collect();
    }
    creature.sheet = Arc::new(sheet);
    if let Some(max) = play.table.stats(who).max_hp().filter(|_| old.status == Status::Up) {
        let damage = old_max.map_or(0, |old_max| old_max - old.hp);
        play.table[who].hp = (max - damage).max(1).min(max);
    }
    play.settle_correction(who, false)?;
    Ok(who)
}
