//! One row of a party sheet as a creature.

use strum::VariantArray;

use super::cells::{self, Cause};
use super::columns::{Column, bare};
use super::{Header, choices};
use crate::creature::{Ability, Armor, Rank, Side, Skill};
use crate::import::character::{feats, include};
use crate::import::loose::narrow;
use crate::import::named::short;
use crate::import::prose::{self, Defence, pattern};
use crate::import::{Figure, Found, Need, Unsaid};
use crate::refusal::Refusal;
use crate::word::plain;

pub struct Row<'a> {
    pub header: &'a Header<'a>,
    pub cells: &'a super::Cells,
    /// `row 4`.
    pub place: String,
}

impl Row<'_> {
    /// Each filled cell of such a column, with its heading.
    fn all(&self, wanted: Column) -> impl Iterator<Item = (&str, &str)> {
        let columns = self.header.columns.iter().filter(move |(_, column, _)| *column == wanted);
        let cells = columns.filter_map(|(place, _, heading)| Some((*heading, self.cells.get(place)?.as_str())));
        cells.filter(|(_, cell)| !cells::is_blank(cell))
    }

    fn read<T>(&self, column: Column, read: impl Fn(&str) -> Result<T, Cause>) -> Result<Option<T>, Refusal> {
        let Some((heading, cell)) = self.all(column).next() else { return Ok(None) };
        let value = if cells::is_date(cell) { Err(cells::DATE) } else { read(cell) };
        let (heading, cell, place) = (plain(heading), plain(cell), &self.place);
        value.map(Some).map_err(|cause| Refusal::new(format!("{heading} in {place} is \"{cell}\", which is {cause}.")))
    }

    fn whole(&self, column: Column) -> Result<Option<i64>, Refusal> {
        self.read(column, cells::whole)
    }

    pub fn name(&self) -> &str {
        let best = self.header.columns.iter().filter_map(|(place, column, _)| match column {
            Column::Name(rank) => Some((rank, place)),
            _ => None,
        });
        let name = best.min().and_then(|(_, place)| self.cells.get(place)).map_or("", String::as_str);
        // The apostrophe that keeps a name from being taken for a formula.
        name.strip_prefix('\'').filter(|rest| rest.starts_with(crate::text::FORMULA_STARTS)).unwrap_or(name)
    }

    pub fn creature(&self) -> Result<Found, Refusal> {
        let mut found = Found { is_row: true, ..Found::default() };
        found.sheet.name = self.name().into();
        self.rank(&mut found)?;
        let scores = Ability::VARIANTS.iter().map(|&ability| self.read(Column::Score(ability), cells::score));
        let scores = scores.collect::<Result<Vec<_>, _>>()?;
        // A spreadsheet saves +2 as 2, and no character has only such scores.
        let modifiers = scores.iter().flatten().flatten().all(|&score| score <= 5) && found.sheet.is_character();
        for (&ability, score) in Ability::VARIANTS.iter().zip(scores) {
            let score = score.map(|score| score.filter(|_| !modifiers));
            if score == Some(None) {
                let doubt = format!("{} looks like a modifier, not a score.", ability.name());
                found.note(Figure::Abilities, &doubt);
                if ability == Ability::Con {
                    found.why_needed = Some(doubt);
                }
            }
            match score.flatten() {
                Some(score) => found.sheet.abilities[ability] = narrow(score),
                None if ability == Ability::Con => found.needs.push(Need::Constitution),
                None => found.unsaid.push(Unsaid::Score(ability)),
            }
        }
        self.hit_points(&mut found)?;
        self.armor(&mut found)?;
        self.movement(&mut found)?;
        self.bonuses(&mut found)?;
        self.lists(&mut found);
        self.choices(&mut found);
        self.note_repeats(&mut found);
        self.note_unsaid(&mut found);
        if !found.sheet.is_character() {
            prose::fill(&mut found, []);
        }
        Ok(found)
    }

    fn rank(&self, found: &mut Found) -> Result<(), Refusal> {
        let by_class = || self.all(Column::Class).next().and_then(|(_, cell)| cells::level(cell).ok());
        let level = self.read(Column::Level, cells::level)?.or_else(by_class);
        let challenge = self.read(Column::Cr, |cell| prose::challenge(cell).ok_or("not a challenge rating"))?;
        match (level, challenge) {
            (None, Some(challenge)) => found.sheet.rank = Rank::Cr(challenge),
            (None, None) if self.header.has(Column::Cr) && !self.header.has(Column::Level) => {
                found.sheet.rank = Rank::Cr(Default::default());
                found.needs.push(Need::Rank);
            }
            _ => found.set_level(level)?,
        }
        Ok(())
    }

    fn hit_points(&self, found: &mut Found) -> Result<(), Refusal> {
        let (plain, max) = (self.read(Column::Hp, cells::hit_points)?, self.read(Column::MaxHp, cells::hit_points)?);
        let now = self.read(Column::CurrentHp, cells::hit_points)?;
        let present = |(now, only): (Option<i64>, i64)| now.unwrap_or(only);
        let beside_max = plain.filter(|_| max.is_some()).map(present);
        found.hp = now.map(present).or(beside_max).or(max.or(plain).and_then(|(now, _)| now)).map(narrow);
        found.sheet.max_hp = max.or(plain).or(now).map(|(_, max)| narrow(max));
        if max.or(plain).is_none() && now.is_some_and(|(now, _)| now.is_none()) {
            found.note(Figure::HitPoints, "No maximum is given, so it is the present figure.");
        }
        if let Some((_, dice)) = self.all(Column::HitDice).next() {
            let level = if let Rank::Level(level) = found.sheet.rank { level } else { 1 };
            let dice = if dice.starts_with(['d', 'D']) { format!("{level}{dice}") } else { dice.into() };
            found.sheet.hit_dice = prose::hit_points(&dice).1;
        }
        Ok(())
    }

    fn armor(&self, found: &mut Found) -> Result<(), Refusal> {
        found.sheet.ac = self.whole(Column::Ac)?.map(narrow);
        self.all(Column::Ac).take(1).for_each(|(_, remark)| prose::armor(&mut found.sheet, remark));
        if let Some((_, worn)) = self.all(Column::Armor).next() {
            let sheet = &mut found.sheet;
            prose::armor(sheet, worn);
            let none = pattern!(r"^(?:no|none|unarmored|natural|mage|robes?|cloth|0$)").is_match(&bare(worn));
            let kind =
                pattern!(r"\b(light|medium|heavy)\b").find(&worn.to_lowercase()).map(|kind| kind.as_str().parse());
            match (kind, cells::whole(worn)) {
                _ if none => sheet.armor = Armor::None,
                (Some(Ok(kind)), _) => sheet.armor = kind,
                _ if bare(worn) == "med" => sheet.armor = Armor::Medium,
                (_, Ok(ac)) if sheet.ac.is_none() && worn.starts_with(char::is_numeric) => sheet.ac = Some(narrow(ac)),
                _ if sheet.armor == Armor::None && sheet.shield.is_none() => {
                    found.note(Figure::Ac, format!("\"{worn}\" is not a known armor, so it wears none."));
                }
                _ => {}
            }
        }
        let hand = |cell: &str| match bare(cell).trim_end_matches("hand").trim_end_matches("arm").parse() {
            Ok(side) => Ok(Some(side)),
            Err(_) if bare(cell).contains("shield") => Ok((!bare(cell).starts_with("no")).then_some(Side::Left)),
            Err(_) => cells::yes(cell).map(|yes| yes.then_some(Side::Left)),
        };
        let sheet = &mut found.sheet;
        sheet.shield = self.read(Column::Shield, hand)?.unwrap_or(sheet.shield);
        sheet.magic_armor = self.read(Column::MagicArmor, cells::yes)?.unwrap_or(sheet.magic_armor);
        Ok(())
    }

    fn movement(&self, found: &mut Found) -> Result<(), Refusal> {
        let speeds = |column| {
            let metric = self.all(column).next().is_some_and(|(heading, _)| heading.to_lowercase().contains("(m"));
            self.read(column, |cell| {
                let unit = if metric && cell.ends_with(char::is_numeric) { " m" } else { "" };
                let feet = format!("{cell}{unit}");
                let none = cells::yes(cell) == Ok(false);
                prose::speeds(if none { "0" } else { &feet }).filter(|_| !cell.starts_with('-')).ok_or("not a speed")
            })
        };
        let sheet = &mut found.sheet;
        sheet.speed = speeds(Column::Speed)?.unwrap_or_default();
        if let Some(flight) = speeds(Column::Fly)? {
            (sheet.speed.fly, sheet.speed.hover) = (flight.walk.max(flight.fly), flight.hover);
        }
        let size = |cell: &str| {
            let short = crate::word::choose(&bare(cell), crate::word::variants()).ok();
            prose::size(cell).or(short).ok_or("not a size from Tiny to Gargantuan")
        };
        sheet.size = self.read(Column::Size, size)?.unwrap_or_default();
        Ok(())
    }

    fn bonuses(&self, found: &mut Found) -> Result<(), Refusal> {
        let columns = Ability::VARIANTS.iter().map(|&ability| Column::Save(ability));
        let columns = columns.chain(Skill::VARIANTS.iter().map(|&skill| Column::Skill(skill)));
        // A tick says that it is proficient, and that is no reason to lose the character.
        for column in columns.chain([Column::Initiative, Column::Surgeon, Column::Smith]) {
            let Some((heading, cell)) = self.all(column).next() else { continue };
            match (column, cells::whole(cell)) {
                (Column::Save(ability), Ok(bonus)) => found.sheet.set_save(ability, bonus),
                (Column::Skill(skill), Ok(bonus)) => found.sheet.set_skill(skill, bonus),
                (Column::Initiative, Ok(bonus)) => found.sheet.set_initiative(bonus),
                (Column::Surgeon, Ok(bonus)) => found.sheet.surgeon = Some(narrow(bonus)),
                (Column::Smith, Ok(bonus)) => found.sheet.smith = Some(narrow(bonus)),
                _ if cells::yes(cell) == Ok(false) => {}
                _ => found.note(Figure::Skills, format!("Left out {heading} \"{cell}\": give the whole bonus, as +5.")),
            }
        }
        Ok(())
    }

    fn lists(&self, found: &mut Found) {
        for (_, cell) in self.all(Column::Feats) {
            let names = pattern!(r"(?i)[,;/|&+\n]| and ").split(cell).filter(|name| cells::yes(name) != Ok(false));
            names.flat_map(feats).for_each(|feat| include(&mut found.sheet.feats, feat));
        }
        let (immune, vulnerable) = (Defence::Immune, Defence::Vulnerable);
        let defences = [(Column::Resist, Defence::Resist), (Column::Vulnerable, vulnerable)];
        for (column, defence) in
            defences.into_iter().chain([(Column::Immune, immune), (Column::ConditionImmune, immune)])
        {
            self.all(column).for_each(|(_, cell)| prose::defences(found, defence, cell));
        }
    }

    fn choices(&self, found: &mut Found) {
        let (first, named) = (|column| self.all(column).next().map_or("", |it| it.1), &mut found.named);
        // A column headed Level may hold the classes too.
        let in_level = Some(first(Column::Level))
            .filter(|cell| pattern!(r"\p{L}{4}").is_match(&cell.to_lowercase().replace("level", "")));
        named.classes =
            choices::classes(Some(first(Column::Class)).filter(|it| !it.is_empty()).or(in_level).unwrap_or_default());
        let subclasses = first(Column::Subclass).split(['/', ',', ';']).map(short);
        named
            .classes
            .iter_mut()
            .zip(subclasses)
            .filter(|it| !it.1.is_empty())
            .for_each(|(class, name)| class.subclass = name);
        named.species = short(first(Column::Species));
        self.all(Column::Features).flat_map(|it| choices::items(it.1)).for_each(|name| named.feature(name, false));
        self.all(Column::Spells).flat_map(|it| choices::items(it.1)).for_each(|name| named.spell(name, false, 0));
        self.all(Column::Attacks).for_each(|(_, cell)| choices::attacks(cell, found));
    }

    /// An empty cell of a list says that there are none, and one of a figure says nothing.
    fn note_unsaid(&self, found: &mut Found) {
        let (lacks, empty) = (|column| !self.header.has(column), |column| self.all(column).next().is_none());
        let unread = |column| self.all(column).next().is_none_or(|(_, cell)| cells::whole(cell).is_err());
        let (sheet, defences) = (&found.sheet, &found.sheet.defences);
        let parts = [
            (Unsaid::Speed, empty(Column::Speed)),
            (Unsaid::Fly, empty(Column::Fly) && sheet.speed.fly == 0),
            (Unsaid::OtherSpeeds, true),
            (Unsaid::Size, empty(Column::Size)),
            (Unsaid::Armor, empty(Column::Armor) && sheet.armor == Armor::None),
            (Unsaid::MagicArmor, lacks(Column::MagicArmor) && !sheet.magic_armor),
            (Unsaid::Shield, lacks(Column::Shield) && sheet.shield.is_none()),
            (Unsaid::Feats, lacks(Column::Feats)),
            (Unsaid::Initiative, unread(Column::Initiative)),
            (Unsaid::Resistances, lacks(Column::Resist)),
            (Unsaid::Immunities, lacks(Column::Immune)),
            (Unsaid::Vulnerabilities, lacks(Column::Vulnerable)),
            (Unsaid::ConditionImmunities, lacks(Column::ConditionImmune)),
            (Unsaid::Nonmagical, defences.resist_nonmagical.is_empty() && defences.immune_nonmagical.is_empty()),
            (Unsaid::Evasion, true),
        ];
        let saves = Ability::VARIANTS.iter().map(|&it| (Unsaid::Save(it), unread(Column::Save(it))));
        let skills = Skill::VARIANTS.iter().map(|&it| (Unsaid::Skill(it), unread(Column::Skill(it))));
        found
            .unsaid
            .extend(parts.into_iter().chain(saves).chain(skills).filter_map(|(part, unsaid)| unsaid.then_some(part)));
        if self.header.has(Column::Speed) && self.all(Column::Speed).next().is_none() {
            crate::import::monster::speed(found, None);
        }
    }

    fn note_repeats(&self, found: &mut Found) {
        let figures = [(Column::Level, Figure::Rank), (Column::Score(Ability::Con), Figure::Abilities)];
        let others = [(Column::Hp, Figure::HitPoints), (Column::MaxHp, Figure::HitPoints), (Column::Ac, Figure::Ac)];
        for (column, figure) in figures.into_iter().chain(others).chain([(Column::Speed, Figure::Speed)]) {
            let mut cells = self.all(column);
            let Some((_, first)) = cells.next() else { continue };
            if let Some((heading, other)) = cells.find(|(_, other)| *other != first) {
                found.note(figure, format!("Two columns are {heading}: {first} is taken, and {other} is not."));
            }
        }
    }
}
