//! An imported character takes its place at the table: a new one joins, and a known one gets the new sheet.

use std::sync::Arc;

use itertools::Itertools;

use super::{Found, Unsaid};
use crate::creature::{Ability, Creature, Derived, Sheet, Status};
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
    if let Some(other) = known.filter(|other| !other.sheet.is_character()) {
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
    let mut sheet = found.sheet.clone();
    sheet.derive(play.pack, play.table.options.edition, false);
    let who = play.table.add(Arc::new(sheet))?;
    if let Some(hp) = found.hp.filter(|_| play.table[who].tracks_hp()) {
        play.correct_hit_points(who, hp.max(0))?;
        // A file that was saved at 0 must not start death saves weeks later.
        if play.table[who].status == Status::Dying {
            play.stabilize(who)?;
        }
    }
    play.join(who, None)?;
    Ok(who)
}

/// Its injuries and the damage that it has taken are the table's, whatever the file says.
fn update(play: &mut Play, who: CreatureId, found: &Found) -> Played<CreatureId> {
    let mut sheet = merged(play.table[who].own_sheet(), found).checked()?;
    sheet.derive(play.pack, play.table.options.edition, false);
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

/// The new sheet, with what was set at the table and the file cannot know.
fn merged(old: &Sheet, found: &Found) -> Sheet {
    let mut new = found.sheet.clone();
    for part in &found.unsaid {
        match *part {
            Unsaid::Score(ability) => new.abilities[ability] = old.abilities[ability],
            Unsaid::Speed => new.speed = old.speed,
            Unsaid::Size => new.size = old.size,
            Unsaid::Armor => (new.armor, new.magic_armor) = (old.armor, old.magic_armor),
            Unsaid::Shield => new.shield = old.shield,
            Unsaid::Feats => new.feats = old.feats.clone(),
            Unsaid::Saves => new.saves = old.saves.clone(),
            Unsaid::Skills => (new.skills, new.initiative) = (old.skills.clone(), old.initiative),
            Unsaid::Defences => new.defences = old.defences.clone(),
        }
    }
    (new.body, new.pronoun) = (old.body.clone(), old.pronoun);
    new.defences.injuries = old.defences.injuries.clone();
    new.shield = new.shield.map(|side| old.shield.unwrap_or(side));
    (new.max_hp, new.ac) = (new.max_hp.or(old.max_hp), new.ac.or(old.ac));
    (new.surgeon, new.smith) = (new.surgeon.or(old.surgeon), new.smith.or(old.smith));
    if new.build == Default::default() {
        new.build = old.build.clone();
    }
    new.build.policies = old.build.policies.clone();
    new.derived = Derived { hit_dice: old.derived.hit_dice && new.hit_dice.is_empty(), ..old.derived.clone() };
    if new.hit_dice.is_empty() {
        new.hit_dice = old.hit_dice.clone();
    }
    // No file gives spells as actions, so those that were typed in stay.
    let typed = old
        .actions
        .iter()
        .filter(|action| found.sheet.actions.is_empty() || action.to_hit.is_none() || action.weapon.spell);
    typed.for_each(|action| new.add_action(action.clone()));
    if new.multiattack.is_empty() && old.multiattack.iter().flatten().all(|strike| new.action(&strike.action).is_some())
    {
        new.multiattack = old.multiattack.clone();
    }
    new
}

/// `level 5 to 6, threshold 19 to 20`.
fn changes(before: &Table, after: &Table, who: CreatureId) -> String {
    let [was, now] = [before, after].map(|table| {
        let (figures, sheet) = (table.stats(who), &table[who].sheet);
        [
            ("level", sheet.rank.to_string().replace("level ", "")),
            ("Constitution", sheet.abilities[Ability::Con].to_string()),
            ("hit point maximum", figures.max_hp().map_or("none".into(), |max| max.to_string())),
            ("AC", figures.ac().to_string()),
            ("speed", figures.walk_speed().to_string()),
            ("threshold", figures.threshold().to_string()),
        ]
    });
    let changed = was.iter().zip(&now).filter(|(was, now)| was != now);
    let changed = changed.map(|((name, was), (_, now))| format!("{name} {was} to {now}")).join(", ");
    if changed.is_empty() { "other parts of the sheet".into() } else { changed }
}
