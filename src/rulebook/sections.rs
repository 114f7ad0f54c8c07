//! The rulebook's text. Every sentence that an option or a pack can make untrue is built from them.

use itertools::Itertools;

use super::entries::{self, sentences};
use super::{Part, Row, Rulebook, Section, Topic};
use crate::creature::GrantedBy;
use crate::feature::Feature;
use crate::narrate::{describe_effects, describe_feature, span};
use crate::pack::*;
use crate::rules::{DeathSave, Table};
use crate::word::{Id, capital, listed};

struct Writer<'a> {
    pack: &'a Pack,
    options: &'a Options,
    table: Option<&'a Table>,
}

impl Rulebook {
    /// With the features and spells that the party has. The players read it, so those of monsters are left out.
    pub fn of(table: &Table) -> Self {
        Self::written(&Writer { pack: &table.pack, options: &table.options, table: Some(table) })
    }

    #[cfg(test)]
    pub fn new(pack: &Pack, options: &Options) -> Self {
        Self::written(&Writer { pack, options, table: None })
    }

    fn written(writer: &Writer) -> Self {
        let sections = all(writer).into_iter().filter(|section| !section.parts.is_empty()).collect();
        Self { title: writer.pack.name.clone(), about: writer.pack.about.clone(), sections }
    }
}

fn all(writer: &Writer) -> Vec<Section> {
    let section = |topic, title, parts| Section { topic, title, parts };
    vec![
        section(Topic::Threshold, "Threshold", writer.threshold()),
        section(Topic::Triggers, "What injures", writer.triggers()),
        section(Topic::Physical, "Physical injuries", writer.physical()),
        section(Topic::Magical, "Magical injuries", writer.magical()),
        section(Topic::Others, "Other injuries", writer.others()),
        section(Topic::Bodies, "Repeats, limbs and movement", writer.bodies()),
        section(Topic::Dying, "Death saves", writer.dying()),
        section(Topic::Recovery, "Recovery", writer.recovery()),
        section(Topic::Feats, "Feats", writer.feats()),
        section(Topic::Conditions, "House conditions", writer.conditions()),
        section(Topic::Features, "Features", writer.features(false)),
        section(Topic::Spells, "Spells", writer.features(true)),
        section(Topic::Classes, "House classes and species", writer.classes()),
        section(Topic::Monsters, "Monsters and shapes", writer.monsters()),
    ]
}

fn either(first: bool, yes: &str, no: &str) -> String {
    if first { yes } else { no }.to_owned()
}

/// Marks a definition that the rules have dropped.
fn gone(retired: bool) -> String {
    either(retired, "no longer given; it stays with those who have it", "")
}

fn list(items: impl IntoIterator<Item = (&'static str, String)>) -> Vec<Part> {
    let items = items.into_iter().filter(|(_, text)| !text.is_empty()).collect_vec();
    if items.is_empty() { Vec::new() } else { vec![Part::List(items)] }
}

fn table(head: &[&str], rows: impl IntoIterator<Item = Row>) -> Vec<Part> {
    let (head, rows) = (head.iter().map(|&title| title.to_owned()).collect(), rows.into_iter().collect_vec());
    if rows.is_empty() { Vec::new() } else { vec![Part::Table { head, rows }] }
}

fn minutes(minutes: u32) -> String {
    span(u64::from(minutes) * 60)
}

impl Writer<'_> {
    /// The text, if some injury makes it matter.
    fn if_any(&self, matters: impl Fn(&InjuryDef) -> bool, text: String) -> String {
        if self.pack.injuries.values().any(matters) { text } else { String::new() }
    }

    fn threshold(&self) -> Vec<Part> {
        let monsters = match self.options.monster_level {
            _ if !self.options.monster_injuries => "Monsters get no injuries, unless they are the party's allies",
            MonsterLevel::Cr => "A monster's level is its challenge rating, rounded down",
            MonsterLevel::HitDice => "A monster's level is its number of Hit Dice",
        };
        vec![Part::Text(format!(
            "A creature's threshold is its Constitution score plus its level, plus what its feats add. {monsters}. \
             What counts against it is the damage taken from one source, after resistances and before temporary hit \
             points."
        ))]
    }

    fn triggers(&self) -> Vec<Part> {
        let options = self.options;
        let massive = match f64::from(options.massive_multiple.of(2)) / 2.0 {
            1.0 => "Any damage that reaches the threshold.".into(),
            2.0 => "Any damage that reaches twice the threshold.".into(),
            times => format!("Any damage that reaches {times} times the threshold."),
        };
        let save = match options.save_trigger {
            SaveTrigger::Either => "A save against damage that is a natural 1, or totals 1 or less.",
            SaveTrigger::Total => "A save against damage that totals 1 or less.",
            SaveTrigger::Natural => "A save against damage that is a natural 1.",
            SaveTrigger::Off => "",
        };
        let triggers = list([
            ("Crit", either(options.crit_trigger, "A critical hit that reaches the threshold.", "")),
            ("Fall", either(options.fall_trigger, "Falling damage that reaches the threshold.", "")),
            ("Massive damage", either(options.massive_trigger, &massive, "")),
            ("Fumbled save", save.into()),
        ]);
        let huge = either(options.huge_counts == HugeCounts::Any, "time", "crit");
        let rest = if triggers.is_empty() {
            "Nothing injures by itself: the game master hands out injuries.".into()
        } else {
            format!(
                "One source gives one injury at most, and none to the dead. A Huge or larger creature is injured only \
                 every second {huge}: the first leaves a mark, and the next uses it up."
            )
        };
        [triggers, vec![Part::Text(rest)]].concat()
    }

    fn injuries(&self, lead: Option<&str>, rows: impl IntoIterator<Item = (Id, String)>) -> Vec<Part> {
        let row = |(id, first): (Id, String)| {
            let def = self.pack.injuries.get(&id)?;
            let effects = entries::injury_effects(self.pack, def, Some(self.options.edition));
            let gone = gone(def.retired);
            let effects = sentences([entries::limb(def), effects, entries::repeat(self.pack, def), gone]);
            let cells = [def.name.clone(), effects, entries::quick_fix(def), entries::ends(def)];
            let cells = lead.map(|_| first).into_iter().chain(cells).collect();
            Some(Row { section: "injuries", id, cells, named: lead.iter().count(), retired: def.retired })
        };
        let head = lead.into_iter().chain(["Injury", "Effect", "Quick fix", "Otherwise ends"]).collect_vec();
        table(&head, rows.into_iter().filter_map(row))
    }

    fn damage_types(&self, injury: Option<Id>) -> Vec<String> {
        self.pack.damage_types.iter().filter(|(_, def)| def.injury == injury).map(|(id, _)| id.spoken()).collect()
    }

    fn physical(&self) -> Vec<Part> {
        let (pack, die) = (self.pack, format!("d{}", self.pack.table_faces()));
        let types = listed(self.damage_types(None).into_iter().chain(["untyped".into()]), "or");
        let text = format!(
            "For {types} damage, roll a {die}. A fall skips the table and gives {}, unless every leg has that \
             already or the creature lands some other way.",
            pack.injury_name(pack.fall_injury)
        );
        [vec![Part::Text(text)], self.injuries(Some(&die), entries::faces(pack))].concat()
    }

    fn magical(&self) -> Vec<Part> {
        let typed = self.pack.injuries.keys().map(|&id| (id, capital(&self.damage_types(Some(id)).join(", "))));
        let mut parts = self.injuries(Some("Damage"), typed.filter(|(_, types)| !types.is_empty()));
        parts.extend((!parts.is_empty()).then(|| {
            Part::Text(format!(
                "A weapon that deals physical damage and some of these adds a face to the die for each injury, in this \
                 order: with one, roll a d{}. Any other mix has even odds between physical and each of its injuries.",
                self.pack.table_faces() + 1
            ))
        }));
        parts
    }

    fn others(&self) -> Vec<Part> {
        let unlisted = |id: &&Id| !self.pack.table.contains_key(*id) && self.damage_types(Some(**id)).is_empty();
        self.injuries(None, self.pack.injuries.keys().filter(unlisted).map(|&id| (id, String::new())))
    }

    fn bodies(&self) -> Vec<Part> {
        let (pack, options) = (self.pack, self.options);
        let reopened = "is reopened: its quick fix ends, its timer restarts, and what it did at first happens again";
        let repeat = match options.repeat {
            Repeat::Reopen => format!("An injury that is already there, and does not stack, {reopened}."),
            Repeat::Reroll => format!(
                "If the table gives an injury that is already there, and does not stack, roll again. Any other repeat \
                 {reopened}."
            ),
        };
        let missing = format!(
            "A creature that lacks the part or the limb gets {} instead. One that is immune to the injury, or to its \
             condition, gets nothing.",
            pack.injury_name(pack.missing_part_injury)
        );
        let spared = listed(pack.injuries.values().filter(|def| def.spared).map(|def| &def.name), "and");
        let pain = either(options.movement_damage == MovementDamage::PerTurn, "once a turn", "for each such move");
        let pain = format!("Damage from moving is taken {pain}. Nothing resists it, and it never injures.");
        let again = "The check to stay standing is made again at the start of each turn of a fight.";
        let again = either(options.standing_check == StandingCheck::EachTurn, again, "");
        let timers = "A duration counts the creature's own turns that start after the injury.";
        list([
            ("Repeats", repeat),
            ("Missing parts", missing),
            (
                "Spare limbs",
                self.if_any(|def| def.spared, format!("A creature with limbs to spare ignores {spared} on them.")),
            ),
            ("Moving", self.if_any(|def| def.all_effects().any(|it| matches!(it, Effect::Pain { .. })), pain)),
            ("Standing", self.if_any(|def| def.all_effects().any(|it| matches!(it, Effect::Stand { .. })), again)),
            ("Turns", self.if_any(|def| def.turns.is_some(), timers.into())),
        ])
    }

    fn dying(&self) -> Vec<Part> {
        let bonus = match self.options.death_save_bonus {
            DeathSaveBonus::Save => " plus the Constitution save bonus",
            DeathSaveBonus::Modifier => " plus the Constitution modifier",
            DeathSaveBonus::None => "",
        };
        let by_penalty = self.pack.injuries.values().into_group_map_by(|def| def.death_saves);
        let mut groups = by_penalty.into_iter().sorted_by_key(|(penalty, defs)| (usize::MAX - defs.len(), *penalty));
        let spoken = |penalty: i32| if penalty == 0 { "nothing".into() } else { format!("{penalty:+}") };
        let usual = spoken(groups.next().map_or(0, |(penalty, _)| penalty));
        let named = |(penalty, defs): (i32, Vec<&InjuryDef>)| {
            format!("{} for {}", spoken(penalty), listed(defs.iter().map(|def| &def.name), "and"))
        };
        let others = groups.map(named).join("; ");
        let others = if others.is_empty() { others } else { format!(" ({others})") };
        let fixed = either(self.options.fixed_injuries_count, "even while it is", "unless it is");
        list([
            (
                "The roll",
                format!("A d20{bonus}, against DC {}, with every penalty to d20 rolls and saves.", DeathSave::DC),
            ),
            (
                "Injuries",
                format!(
                    "Each adds {usual}{others}, {fixed} quick-fixed, besides what its effect says. A kind that stacks \
                     counts once."
                ),
            ),
            ("Extremes", "A natural 20 gives 1 hit point. A natural 1, or a total below 1, is two failures.".into()),
        ])
    }

    fn recovery(&self) -> Vec<Part> {
        let (times, options) = (self.pack.recovery, self.options);
        let fix = format!(
            "It takes {} and a check with Medicine or surgeon's tools. It suspends the injury for {}, or removes {}.",
            minutes(times.fix_takes),
            minutes(times.fix_lasts),
            either(options.fix_removes == FixRemoves::One, "one stack of it", "every stack of it"),
        );
        let rests = format!(
            "A rest quick-fixes every injury that can be, with no roll, {}. From its end the fix lasts {} after a \
             short rest ({}), and {} after a long one ({}).",
            either(options.rest_removes, "and takes every stack of those that a fix removes", "but only ever suspends"),
            minutes(times.short_rest_fix_lasts),
            minutes(times.short_rest_takes),
            minutes(times.long_rest_fix_lasts),
            minutes(times.long_rest_takes),
        );
        let surgery = format!(
            "During a long rest, someone else rolls with surgeon's tools, or with Medicine where that is listed. \
             Success removes the injury. Failure costs the patient all that the rest gives{}, without exhaustion.",
            either(options.failed_surgery_fix, " but its quick fix", ""),
        );
        let magic = format!(
            "Magical healing also treats injuries, oldest first. Each needs as much as the damage that caused it, at \
             once or in parts. Healing beyond full hit points {}.",
            either(options.overheal_counts, "counts", "does not count"),
        );
        let repair = format!(
            "{} with smith's tools and a check, or Mending, clears one stack from armor.",
            capital(&minutes(times.repair_takes))
        );
        list([
            ("Quick fix", self.if_any(|def| def.quick_fix.is_some(), fix)),
            ("Rests", self.if_any(|def| def.quick_fix.is_some(), rests)),
            ("Surgery", self.if_any(|def| def.surgery.is_some(), surgery)),
            ("Magic", magic),
            ("Repair", self.if_any(|def| def.repair.is_some(), repair)),
        ])
    }

    fn feats(&self) -> Vec<Part> {
        let row = |(&id, def): (&Id, &FeatDef)| {
            let cells =
                vec![def.name.clone(), sentences([describe_effects(self.pack, &def.effects), gone(def.retired)])];
            Row { section: "feats", id, cells, named: 0, retired: def.retired }
        };
        table(&["Feat", "Effect"], self.pack.feats.iter().map(row))
    }

    fn monsters(&self) -> Vec<Part> {
        let named = "A monster's traits and the saves that its victims repeat are left to the table.";
        let shed = "An injury that was suffered in a shape ends with it.";
        let rolled = "A monster's hit points are rolled from its Hit Dice.";
        list([
            ("Traits", either(self.options.features == Features::Named, named, "")),
            ("Hit points", either(self.options.monster_hp == MonsterHp::Rolled, rolled, "")),
            ("Experience", either(self.options.xp, "", "Fallen monsters give no experience.")),
            ("Regeneration", either(self.options.regeneration_treats, "It treats injuries as a spell does.", "")),
            ("Shapes", either(self.options.shape_injuries == ShapeInjuries::Shed, shed, "")),
        ])
    }

    /// The pack's own, and those that the party has on its sheets or has cast.
    fn features(&self, are_spells: bool) -> Vec<Part> {
        let (pack, edition) = (self.pack, self.options.edition);
        let (section, own, catalog) = match are_spells {
            true => ("spells", &pack.spells, pack.spells(edition)),
            false => ("features", &pack.features, pack.features(edition)),
        };
        let party = self.table.iter().flat_map(|table| &table.creatures).filter(|it| it.in_party() && !it.hidden);
        let mut all: Vec<(Id, &Feature)> = own.iter().map(|(&id, def)| (id, &**def)).collect();
        for sheet in party.map(|it| it.own_sheet()) {
            if are_spells {
                all.extend(sheet.derived.cast.iter().map(|(&id, def)| (id, &**def)));
                all.extend(sheet.spell_ids().filter_map(|id| Some((id, &**catalog.get(id)?))));
            } else {
                let granted = sheet.derived.features.iter().filter(|it| it.by == GrantedBy::Build);
                all.extend(granted.map(|it| (it.id, &*it.feature)));
            }
        }
        let row = |(id, def): (Id, &Feature)| {
            let retired = catalog.get(id).is_none();
            let cells = vec![def.name.to_string(), sentences([describe_feature(pack, id, def, None), gone(retired)])];
            Row { section, id, cells, named: 0, retired }
        };
        let order = |(_, def): &(Id, &Feature)| (def.spell.as_ref().map(|it| it.level), def.name.as_str());
        let rows = all.into_iter().unique_by(|it| it.0).sorted_by_key(order).map(row);
        table(&[if are_spells { "Spell" } else { "Feature" }, "Effect"], rows)
    }

    fn classes(&self) -> Vec<Part> {
        let (pack, edition) = (self.pack, self.options.edition);
        let row = |section, id, name: crate::word::Name, facts: entries::Facts| {
            let told = facts
                .into_iter()
                .skip(1)
                .filter(|it| !it.1.is_empty())
                .map(|(aspect, text)| format!("{aspect}: {text}"));
            Row { section, id, cells: vec![name.to_string(), sentences(told)], named: 0, retired: false }
        };
        let classes =
            pack.classes.iter().map(|(&id, it)| row("classes", id, it.grants.name, entries::class(pack, it, edition)));
        let species =
            pack.species.iter().map(|(&id, it)| row("species", id, it.name, entries::grants(pack, it, edition)));
        table(&["Class or species", "Gives"], classes.chain(species))
    }

    /// Those that the base game does not have, or has otherwise.
    fn conditions(&self) -> Vec<Part> {
        let built_in = Pack::built_in();
        let row = |(&id, def): (&Id, &ConditionDef)| {
            let effects = entries::condition_effects(self.pack, def, Some(self.options.edition));
            let effects = sentences([effects, gone(def.retired)]);
            Row { section: "conditions", id, cells: vec![def.name.clone(), effects], named: 0, retired: def.retired }
        };
        let own = self.pack.conditions.iter().filter(|(id, def)| built_in.conditions.get(*id) != Some(def));
        table(&["Condition", "Effect"], own.map(row))
    }
}
