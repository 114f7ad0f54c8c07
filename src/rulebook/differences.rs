//! What adopting other rules would change, and for whom.

use itertools::Itertools;

use super::entries::{self, Facts, sentences};
use crate::creature::{Action, Creature, Granted, GrantedBy};
use crate::feature::Feature;
#[cfg(feature = "app")]
use crate::narrate::Block;
use crate::narrate::{Line, LineKind, describe_effects, describe_feature, span};
use crate::pack::{Catalog, Defs, Edition, OPTIONS, Options, Pack, RuleFile};
use crate::refusal::{Refusal, refuse};
use crate::rules::{Stats, Table};
use crate::word::{Id, capital, counted, listed};

#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, schemars::JsonSchema)]
pub struct Difference {
    /// Such as `Broken Leg: quick fix`.
    pub rule: String,
    /// Empty for "none".
    pub before: String,
    pub after: String,
}

/// A change of rules that has been worked out, and not yet made.
#[derive(Clone, Debug)]
pub struct Adoption {
    pub differences: Vec<Difference>,
    /// A creature's name, and what it means for them.
    pub affected: Vec<(String, String)>,
    /// Says which options another pack leaves at other than their usual values.
    kept_options: Option<String>,
    table: Table,
}

impl Adoption {
    pub fn new(table: &Table, rules: &RuleFile) -> Self {
        Self::with_sheets(table, table.clone(), rules)
    }

    /// `after` is the same table, on which some creatures may have newer stat blocks.
    pub fn with_sheets(table: &Table, mut after: Table, rules: &RuleFile) -> Self {
        let renewed =
            table.creatures.iter().zip(&after.creatures).filter(|(was, is)| was.own_sheet() != is.own_sheet());
        let renewed = renewed.map(|(was, _)| &was.own_sheet().name).unique().join(", ");
        let outdated = after.outdated_features().iter().join(", ");
        after.adopt(rules);
        let mut found = Differences::default();
        found.packs(&RuleFile::of(&table.pack, &table.options).pack, &rules.pack);
        found.library([&table.pack, &rules.pack], after.options.edition);
        for option in OPTIONS {
            found.compare(format!("Option {}", option.name), [table, &after].map(|it| (option.get)(&it.options)));
        }
        if !renewed.is_empty() {
            found.compare("Stat blocks", ["as they were added".into(), format!("as they are read today: {renewed}")]);
        }
        if !outdated.is_empty() {
            let sides = ["as they were given".into(), format!("as they are defined today: {outdated}")];
            found.compare("Features and spells", sides);
        }
        let effect = |it: &Creature| (it.name.to_string(), consequences(table.stats_of(it), after.stats(it.id)));
        let affected = table.living().map(effect).filter(|(_, text)| !text.is_empty()).collect();
        Self { differences: found.0, affected, kept_options: kept_options(table, rules), table: after }
    }

    /// Adopts the rules, and gives the lines for the log.
    pub fn carry_out(table: &mut Table, rules: &RuleFile) -> Result<Vec<Line>, Refusal> {
        Self::new(table, rules).make(table)
    }

    /// The same, on the table that it was worked out for.
    pub fn make(self, table: &mut Table) -> Result<Vec<Line>, Refusal> {
        if self.differences.is_empty() {
            refuse!("The campaign has these rules already, so nothing was changed.");
        }
        let emptied =
            |it: &&Creature| [&*table, &self.table].map(|t| t.stats(it.id).max_hp() == Some(0)) == [false, true];
        if let Some(creature) = table.living().find(emptied) {
            let name = &creature.name;
            refuse!(
                "These rules would take {name}'s hit point maximum to 0. Lessen the penalty, or end its cause first."
            );
        }
        let count = counted(self.differences.len() as i64, "change");
        let mut lines =
            vec![Line::new(LineKind::Rules, format!("The rules are now {}: {count}.", self.table.pack.name)).shared()];
        lines.extend(self.differences.iter().map(|Difference { rule, before, after }| {
            Line::new(LineKind::Rules, format!("{rule}: {}", or_none(after)))
                .because(format!("was: {}", or_none(before)))
        }));
        lines.extend(self.affected.iter().map(|(name, text)| Line::new(LineKind::Rules, format!("{name}: {text}"))));
        lines.extend(self.kept_options.map(|text| Line::new(LineKind::Note, text)));
        *table = self.table;
        Ok(lines)
    }

    #[cfg(feature = "app")]
    pub fn blocks(&self) -> Vec<Block> {
        if self.differences.is_empty() {
            return vec![Block::Text("No differences: the campaign has these rules already.".into())];
        }
        let row = |it: &Difference| vec![it.rule.clone(), or_none(&it.before).into(), or_none(&it.after).into()];
        let affected = match self.affected[..] {
            [] => Block::Text("Nobody, as things stand.".into()),
            _ => Block::Pairs(self.affected.clone()),
        };
        let table = Block::table(&["Rule", "Now", "Would be"], self.differences.iter().map(row));
        let changes = [Block::Heading("What changes".into()), table].into_iter();
        let changes = changes.chain(self.kept_options.clone().map(Block::Text));
        changes.chain([Block::Heading("Who is affected".into()), affected]).collect()
    }
}

/// They may be the last pack's, and nobody would know. Which game is played is no part of a house rule.
fn kept_options(table: &Table, rules: &RuleFile) -> Option<String> {
    let (edition, features) = (table.options.edition, table.options.features);
    let usual = Options { edition, features, ..Options::default() };
    let kept = OPTIONS.iter().filter(|option| rules.options.iter().all(|(name, _)| *name != option.name));
    let unusual = kept.filter_map(|option| {
        let [value, usual] = [&table.options, &usual].map(option.get);
        (value != usual).then(|| format!("{} {value} (usually {usual})", option.name))
    });
    let unusual = listed(unusual, "and");
    (rules.pack.name != table.pack.name && !unusual.is_empty())
        .then(|| format!("{} does not set these options, so they stay as they are: {unusual}.", rules.pack.name))
}

fn or_none(text: &str) -> &str {
    if text.is_empty() { "none" } else { text }
}

#[derive(Default)]
struct Differences(Vec<Difference>);

impl Differences {
    fn compare(&mut self, rule: impl Into<String>, [before, after]: [String; 2]) {
        if before != after {
            self.0.push(Difference { rule: rule.into(), before, after });
        }
    }

    fn packs(&mut self, old: &Pack, new: &Pack) {
        let packs = [old, new];
        self.compare("Name", packs.map(|pack| pack.name.clone()));
        self.compare("Description", packs.map(|pack| pack.about.clone()));
        self.compare("Physical table", packs.map(table));
        self.compare("A fall gives", packs.map(|pack| pack.injury_name(pack.fall_injury)));
        self.compare("A missing part gives", packs.map(|pack| pack.injury_name(pack.missing_part_injury)));
        let [was, is] = packs.map(|pack| serde_json::json!(pack.recovery));
        for key in was.as_object().into_iter().flat_map(|times| times.keys()) {
            let times = [&was, &is].map(|times| span(times[key].as_u64().unwrap_or(0) * 60));
            self.compare(capital(&key.replace('-', " ")), times);
        }
        self.definitions(
            "injury",
            packs,
            |pack| &pack.injuries,
            |pack, _, def| {
                let yes = |flag: bool| if flag { "yes" } else { "" }.to_owned();
                vec![
                    ("name", def.name.clone()),
                    ("effects", entries::injury_effects(pack, def, None)),
                    ("limb", entries::limb(def)),
                    ("repeats", entries::repeat(pack, def)),
                    ("quick fix", entries::quick_fix(def)),
                    ("ends", entries::ends(def)),
                    ("death saves", format!("{:+}", def.death_saves)),
                    ("needs", def.needs.map(Id::spoken).unwrap_or_default()),
                    ("ignored with spare limbs", yes(def.spared)),
                    ("region", def.region.to_string()),
                ]
            },
        );
        self.definitions(
            "condition",
            packs,
            |pack| &pack.conditions,
            |pack, _, def| {
                let preset = if def.preset { "replace its effects" } else { "" };
                let effects = entries::condition_effects(pack, def, None);
                vec![("name", def.name.clone()), ("effects", effects), ("typed modifiers", preset.into())]
            },
        );
        self.definitions(
            "feat",
            packs,
            |pack| &pack.feats,
            |pack, _, def| {
                vec![("name", def.name.clone()), ("effects", sentences([describe_effects(pack, &def.effects)]))]
            },
        );
        self.definitions(
            "damage type",
            packs,
            |pack| &pack.damage_types,
            |pack, id, def| {
                let injury = def.injury.map_or("the physical table".into(), |id| pack.injury_name(id));
                vec![("name", capital(&id.spoken())), ("injury", injury)]
            },
        );
    }

    /// An entry of the pack's own takes the place of the library's, and gives it back when it goes.
    fn library(&mut self, packs: [&Pack; 2], edition: Edition) {
        let feature = |pack: &Pack, id, def: &std::sync::Arc<Feature>| {
            let lists = def.spell.iter().flat_map(|spell| &spell.classes).map(|id| id.spoken()).join(", ");
            vec![("name", def.name.to_string()), ("effect", describe_feature(pack, id, def, None)), ("classes", lists)]
        };
        self.catalog("feature", packs, |pack| (&pack.features, pack.features(edition)), feature);
        self.catalog("spell", packs, |pack| (&pack.spells, pack.spells(edition)), feature);
        let class = |pack: &Pack, _, def: &_| entries::class(pack, def, edition);
        self.catalog("class", packs, |pack| (&pack.classes, pack.classes(edition)), class);
        let species = |pack: &Pack, _, def: &_| entries::grants(pack, def, edition);
        self.catalog("species", packs, |pack| (&pack.species, pack.species(edition)), species);
    }

    fn catalog<T: PartialEq + 'static>(
        &mut self,
        noun: &str,
        packs: [&Pack; 2],
        section: impl Fn(&Pack) -> (&Defs<T>, Catalog<T>),
        facts: impl Fn(&Pack, Id, &T) -> Facts,
    ) {
        let [old, new] = packs.map(|pack| section(pack).0);
        for &id in old.keys().chain(new.keys()).unique().filter(|id| old.get(*id) != new.get(*id)) {
            self.definition(noun, packs.map(|pack| section(pack).1.get(id).map(|def| facts(pack, id, def))));
        }
    }

    fn definition(&mut self, noun: &str, facts: [Option<Facts>; 2]) {
        match facts {
            [Some(was), Some(is)] => {
                let (name, count) = (format!("{} ({noun})", was[0].1), self.0.len());
                for ((aspect, before), (_, after)) in was.into_iter().zip(is) {
                    self.compare(format!("{name}, {aspect}"), [before, after]);
                }
                if self.0.len() == count {
                    self.compare(format!("{name}, details"), ["as they were".into(), "changed".into()]);
                }
            }
            [Some(was), None] => self.compare(format!("{} ({noun})", was[0].1), ["in use".into(), "removed".into()]),
            [_, is] => {
                let is = is.unwrap_or_default();
                let told = is.iter().skip(1).filter(|(_, text)| !text.is_empty());
                let told = sentences(told.map(|(aspect, text)| format!("{aspect}: {text}")));
                let name = is.first().map_or("", |(_, name)| name);
                self.compare(
                    format!("{name} (new {noun})"),
                    [String::new(), if told.is_empty() { "No effect.".into() } else { told }],
                );
            }
        }
    }

    fn definitions<T: PartialEq>(
        &mut self,
        noun: &str,
        packs: [&Pack; 2],
        section: impl Fn(&Pack) -> &Defs<T>,
        facts: impl Fn(&Pack, Id, &T) -> Facts,
    ) {
        let [old, new] = packs.map(&section);
        for &id in old.keys().chain(new.keys()).unique().filter(|id| old.get(*id) != new.get(*id)) {
            self.definition(noun, packs.map(|pack| section(pack).get(&id).map(|def| facts(pack, id, def))));
        }
        let shared =
            |defs: &Defs<T>| defs.keys().filter(|id| old.contains_key(*id) && new.contains_key(*id)).join(", ");
        self.compare(format!("Order of each {noun}"), [old, new].map(shared));
    }
}

fn table(pack: &Pack) -> String {
    let rows = entries::faces(pack).map(|(id, faces)| format!("{faces} {}", pack.injury_name(id))).join(", ");
    format!("d{}: {rows}", pack.table_faces())
}

/// What it has whose rule changes or goes, and each of its figures that moves.
fn consequences(old: Stats, new: Stats) -> String {
    let (mut changed, mut kept) = (Vec::new(), Vec::new());
    macro_rules! sort {
        ($section:ident, $ids:expr) => {
            for id in $ids.unique() {
                match (old.pack.$section.get(&id), new.pack.$section.get(&id)) {
                    (was, Some(is)) if was == Some(is) => {}
                    (_, Some(is)) => if is.retired { &mut kept } else { &mut changed }.push(is.name.clone()),
                    (_, None) => {}
                }
            }
        };
    }
    sort!(injuries, old.creature.all_injuries().map(|injury| injury.id));
    sort!(conditions, old.conditions().into_iter());
    sort!(feats, old.sheet().feats.iter().copied());
    let (mut gained, mut lost) = (Vec::new(), Vec::new());
    let own = |it: &&Granted| it.by != GrantedBy::ClassList;
    for is in new.granted().filter(own) {
        match old.granted().find(|was| was.id == is.id) {
            Some(was) if was.feature == is.feature => {}
            Some(_) => changed.push(is.feature.name.to_string()),
            None => gained.push(is.feature.name.to_string()),
        }
    }
    let gone = old.granted().filter(own).filter(|was| new.granted().all(|is| is.id != was.id));
    lost.extend(gone.map(|was| was.feature.name.to_string()));
    let is_new = |it: &&Action| old.sheet().action(&it.name).is_none();
    gained.extend(new.sheet().actions.iter().filter(is_new).map(|it| it.name.clone()));
    let learned = new.sheet().spell_ids().filter(|&id| !old.sheet().spell_ids().contains(&id)).count();
    gained.extend((learned > 0).then(|| counted(learned as i64, "spell") + " to cast"));
    for was in &old.sheet().actions {
        match new.sheet().action(&was.name).map(|place| &new.sheet().actions[place]) {
            Some(is) if is == was => {}
            Some(_) => changed.push(was.name.clone()),
            None => lost.push(was.name.clone()),
        }
    }
    let spells = old.sheet().spell_ids().chain(old.sheet().derived.cast.keys().copied());
    let spell = |it: Stats, id| it.holding_by_id(id, true).map(|held| held.feature);
    let respelled = spells.filter(|&id| spell(old, id) != spell(new, id));
    changed.extend(respelled.filter_map(|id| Some(old.holding_by_id(id, true)?.name().to_string())));
    let stats = |it: Stats| {
        [
            ("threshold", it.threshold()),
            ("AC", it.ac()),
            ("speed", it.walk_speed()),
            ("fly speed", it.fly_speed()),
            ("hit point maximum", it.max_hp().unwrap_or(0)),
            ("death save modifier", if it.creature.in_party() { it.death_modifier() } else { 0 }),
        ]
    };
    let moved = stats(old).into_iter().zip(stats(new)).filter(|(was, is)| was != is);
    let moved = moved.map(|((name, was), (_, is))| format!("{name} goes from {was} to {is}"));
    let told = [(changed, "has", ", for which the rules change"), (kept, "keeps", ", which the new rules do not have")];
    let told =
        told.into_iter().chain([(gained, "gains", ""), (lost, "loses", "")]).filter(|(names, ..)| !names.is_empty());
    sentences(
        told.map(|(names, start, end)| format!("{start} {}{end}", listed(names.iter().unique(), "and"))).chain(moved),
    )
}
