//! All that one import has read, from the questions about it to its place in the campaign and the bestiary.

use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::seating::{self, Fate};
use super::{Arrival, Figure, Found, Need, Preview, Reading, Skipped};
use crate::creature::{Ability, Challenge, Creature, Rank, Sheet};
use crate::dice::{CreatureId, Random};

use crate::pack::Pack;
use crate::refusal::{Refusal, refuse};
use crate::rules::Table;
use crate::store::{Archive, Campaign};
use crate::word::{Id, capital, counted, fold, listed, nearest, plain};

#[derive(Default)]
pub struct Batch {
    pub found: Vec<Found>,
    pub skipped: Vec<Skipped>,
    /// Files that could not be read at all, by name.
    pub unread: Vec<Skipped>,
    pub remarks: Vec<String>,
    pub archive: Option<Archive>,
    files: Vec<String>,
}

impl Need {
    pub fn label(self, sheet: &Sheet) -> &'static str {
        match self {
            Self::Constitution => "Constitution score",
            Self::Rank if sheet.is_character() => "level",
            Self::Rank => "challenge rating",
        }
    }
}

impl Found {
    /// Takes what was typed for a figure that the file lacks. `cr 2` or `level 2` also says which kind it is.
    pub fn answer(&mut self, need: Need, typed: &str) -> Result<(), Refusal> {
        let typed = typed.trim().to_lowercase();
        let whole = |text: &str| match text.trim().parse::<u8>() {
            Ok(number) if (1..=crate::limits::SCORE).contains(&number.into()) => Ok(number),
            _ => Err(Refusal::new(format!("Give a whole number from 1 to {}.", crate::limits::SCORE))),
        };
        match (need, typed.strip_prefix("cr"), typed.strip_prefix("level")) {
            (Need::Constitution, ..) if typed.starts_with('+') => {
                refuse!("Give the score, such as 14, not its modifier.")
            }
            (Need::Constitution, ..) => self.sheet.abilities[Ability::Con] = whole(&typed)?.into(),
            (Need::Rank, None, level) if level.is_some() || self.sheet.is_character() => {
                self.sheet.rank = Rank::Level(whole(level.unwrap_or(&typed))?);
            }
            (Need::Rank, cr, _) => self.sheet.rank = Rank::Cr(cr.unwrap_or(&typed).parse::<Challenge>()?),
        }
        self.needs.retain(|&other| other != need);
        Ok(())
    }

    /// Keeps the feats and damage types that the table's rules know, and notes what became no figure.
    fn fit(&mut self, pack: &Pack) {
        super::accounting::check(self);
        // The house rule has "Hill Giants" where the book has one.
        let singular =
            |feat: &Id| Some(Id::new(feat.as_str().trim_end_matches('s'))).filter(|it| pack.feats.contains_key(it));
        self.sheet.feats = self.sheet.feats.iter().map(|feat| singular(feat).unwrap_or(*feat)).unique().collect();
        let (known, unknown): (Vec<Id>, Vec<Id>) =
            self.sheet.feats.iter().partition(|feat| pack.feats.contains_key(*feat));
        self.sheet.feats = known;
        if self.sheet.max_hp.is_none() && self.notes.iter().all(|note| note.figure != Figure::HitPoints) {
            self.note(Figure::HitPoints, "None are given. A new creature without them is judged by its damage alone.");
        }
        for feat in unknown {
            let slip = |near: &&String| strsim::osa_distance(near, feat.as_str()) <= 1 + near.len() / 10;
            if let Some(near) = nearest(feat.as_str(), pack.feats.keys().map(|id| id.as_str())).iter().find(slip) {
                let near = pack.feat_name(Id::new(near));
                self.note(Figure::Feats, format!("\"{}\" is not counted. Is it {near}?", capital(&feat.spoken())));
            }
        }
        let it = &mut self.sheet.defences;
        let lists =
            [&mut it.resist, &mut it.immune, &mut it.vulnerable, &mut it.resist_nonmagical, &mut it.immune_nonmagical];
        let strange =
            lists.into_iter().flat_map(|list| list.extract_if(.., |kind| !pack.damage_types.contains_key(kind)));
        let strange: Vec<_> = strange.map(Id::spoken).collect();
        if !strange.is_empty() {
            self.note(Figure::Defences, format!("Left out {}, as no damage type.", listed(strange, "and")));
        }
    }
}

impl Batch {
    /// One file that cannot be read does not sink the others.
    pub fn read(&mut self, name: &str, bytes: Result<&[u8], Refusal>, progress: &dyn Fn(usize, usize)) {
        let mut reading = Reading::with_progress(progress);
        let characters = |found: &[Found]| found.iter().filter(|found| found.sheet.is_character()).count();
        let read = bytes.and_then(|bytes| super::read(bytes, &mut reading)).and_then(|()| {
            if self.archive.is_some() || (reading.archive.is_some() && !self.files.is_empty()) {
                refuse!("A whole campaign is imported on its own. Import the other files after it.");
            } else if self.found.len() + reading.count() > crate::limits::MONSTERS {
                refuse!(
                    "That makes more than {} creatures, the most that are imported at once.",
                    crate::limits::MONSTERS
                );
            } else if characters(&reading.found) > 0
                && characters(&self.found) + characters(&reading.found) > crate::limits::CREATURES
            {
                refuse!(
                    "That makes more than {} characters, the most that a campaign holds.",
                    crate::limits::CREATURES
                );
            }
            Ok(())
        });
        if let Err(refusal) = read {
            return self.unread.push(Skipped { name: plain(name), reason: plain(&refusal.message) });
        }
        self.files.push(plain(name));
        self.archive = reading.archive;
        self.found.extend(reading.found);
        self.skipped.extend(reading.skipped);
        self.remarks.extend(reading.remarks);
    }

    /// Call it once every file is read. Of two creatures with one name, the later is kept, unless it lacks a figure.
    pub fn settle(&mut self, pack: &Pack) {
        let key = |found: &Found| (found.sheet.is_character(), fold(&found.sheet.name));
        let ranked = self.found.iter().enumerate().sorted_by_key(|(_, found)| found.needs.is_empty());
        let taken: FxHashMap<_, _> = ranked.map(|(place, found)| (key(found), place)).collect();
        let kept: Vec<_> = self.found.iter().enumerate().map(|(place, found)| taken[&key(found)] == place).collect();
        for (place, found) in self.found.iter().enumerate() {
            let other = taken[&key(found)];
            if self.found[other].sheet != found.sheet {
                let which = if other > place { "comes later" } else { "has the figures that this one lacks" };
                let reason = format!("Another of that name {which}, and is taken instead. Rename one to keep both.");
                self.skipped.push(Skipped { name: found.sheet.name.clone(), reason });
            }
        }
        let mut kept = kept.into_iter();
        self.found.retain(|_| kept.next() == Some(true));
        self.found.iter_mut().for_each(|found| found.fit(pack));
    }

    /// Whether no file could be read.
    pub fn is_empty(&self) -> bool {
        self.files.is_empty()
    }

    /// Changes nothing.
    pub fn preview(&self, campaign: &Campaign) -> Result<Preview, Refusal> {
        self.play(campaign.table(), &own_names(campaign), &mut Random::seeded(0))
    }

    fn play(&self, table: &Table, own: &Own, random: &mut Random) -> Result<Preview, Refusal> {
        let mut preview = Preview { table: table.clone(), skipped: self.skipped.clone(), ..Preview::default() };
        if let Some(archive) = &self.archive {
            Archive::must_fit(table)?;
            let arrival =
                |creature: &Creature| Arrival { creature: creature.clone(), fate: Fate::Restored, notes: Vec::new() };
            preview.arrivals = archive.table.creatures.iter().map(arrival).collect();
            preview.table = archive.table.clone();
            bring_monsters(archive, own, &mut preview);
        }
        for found in &self.found {
            let sheet = &found.sheet;
            let arrival = if !found.needs.is_empty() {
                let lacks = listed(found.needs.iter().map(|need| need.label(sheet)), "or");
                let why = found.why_needed.as_ref().map(|why| format!(" {why}")).unwrap_or_default();
                Err(Refusal::new(format!("It has no {lacks}, which its threshold needs.{why}")))
            } else if sheet.is_character()
                || (found.is_row && table.named(&sheet.name).is_some_and(|it| !it.own_sheet().is_character()))
            {
                let found = found.built(table);
                let seated = seating::seat(&mut preview.table, &found, random, &mut preview.lines);
                seated.map(|(who, fate)| Arrival { creature: preview.table[who].clone(), fate, notes: found.notes })
            } else {
                list(found, own, table)
            };
            match arrival {
                Ok(arrival) => preview.arrivals.push(arrival),
                Err(refusal) => preview.skipped.push(Skipped { name: sheet.name.clone(), reason: refusal.message }),
            }
        }
        Ok(preview)
    }

    /// Whether carrying it out would write to the campaign, and not only to the bestiary.
    pub fn is_for_campaign(&self) -> bool {
        self.archive.is_some() || self.found.iter().any(|found| found.sheet.is_character() && found.needs.is_empty())
    }

    /// Puts the monsters in the bestiary, and the characters in the campaign as one entry of its log.
    pub fn carry_out(&self, campaign: &mut Campaign) -> Result<Preview, Refusal> {
        let (own, mut done) = (own_names(campaign), self.preview(campaign)?);
        let monsters = done.arrivals.iter().filter(|arrival| arrival.is_for_bestiary());
        let monsters: Vec<_> = monsters.map(|arrival| &*arrival.creature.sheet).collect();
        if !monsters.is_empty() {
            campaign.add_own_monsters(&monsters)?;
        }
        if let Some(archive) = &self.archive {
            campaign.restore(archive)?;
        } else if done.table != *campaign.table() {
            let title = match self.files.as_slice() {
                [file] => format!("import {file}"),
                files => format!("import {}", counted(files.len() as i64, "file")),
            };
            // Played again under the file's lock, since another program may have changed the table.
            let mut random = campaign.random().clone();
            campaign.change(&title, |table| {
                done = self.play(table, &own, &mut random)?;
                *table = done.table.clone();
                Ok(done.lines.clone())
            })?;
            *campaign.random() = random;
        }
        Ok(done)
    }
}

/// A monster for the bestiary. A row of a party sheet changes only what it gives of one that is known.
fn list(found: &Found, own: &Own, table: &Table) -> Result<Arrival, Refusal> {
    let old = own.get(&fold(&found.sheet.name));
    let built_in = crate::bestiary::built_in(&found.sheet.name, table.options.edition);
    let known = old.or(built_in.as_ref()).filter(|_| found.is_row);
    let mut sheet = known.map_or_else(|| found.sheet.clone(), |known| super::merge::merged(known, found));
    if old.is_none() && known.is_some_and(|known| **known == sheet) {
        refuse!("It is the built-in monster as it is. Bring it to the table with add.");
    }
    // A body that the user chose stays.
    if let Some(old) = old.filter(|old| old.body != crate::bestiary::guess_body(old)) {
        sheet.body = old.body.clone();
    }
    let fate = match (old, built_in) {
        (Some(_), _) => Fate::Replaced,
        (None, Some(_)) => Fate::Overrides,
        (None, None) => Fate::Listed,
    };
    Ok(Arrival {
        creature: Creature::new(CreatureId(0), &sheet.name.clone(), Arc::new(sheet)),
        fate,
        notes: found.notes.clone(),
    })
}

/// A campaign's monsters join the user's own and never replace one, since other campaigns may use that.
fn bring_monsters(archive: &Archive, own: &Own, preview: &mut Preview) {
    for sheet in &archive.monsters {
        match own.get(&fold(&sheet.name)) {
            None => {
                let creature = Creature::new(CreatureId(0), &sheet.name, sheet.clone());
                preview.arrivals.push(Arrival { creature, fate: Fate::Listed, notes: Vec::new() });
            }
            Some(kept) if kept == sheet => {}
            Some(_) => {
                let reason = "Your bestiary has another of that name, which the encounters will use instead.".into();
                preview.skipped.push(Skipped { name: sheet.name.clone(), reason });
            }
        }
    }
    for (name, refusal) in archive.broken_encounters(own.values().chain(&archive.monsters).cloned().collect()) {
        let reason = format!(
            "The encounter will not deploy until that monster is imported too, or its line is changed. {refusal}"
        );
        preview.skipped.push(Skipped { name: format!("a monster of {name}"), reason });
    }
}

/// The user's monsters, by name.
type Own = FxHashMap<String, Arc<Sheet>>;

fn own_names(campaign: &Campaign) -> Own {
    campaign.bestiary().own().iter().map(|sheet| (fold(&sheet.name), sheet.clone())).collect()
}
