//! From the names in a file to a character's build under the rules in play. What they lack becomes a reminder.

use std::sync::Arc;

use itertools::Itertools;
use serde_json::json;

use super::character::include;
use super::named::{Named, NamedClass, NamedFeature, Used, Uses, short};
use super::prose::pattern;
use super::{Figure, Found};
use crate::creature::{ClassLevel, Granted, GrantedBy, KnownSpell, Sheet, Trait, feature_id};
use crate::feature::{ClassDef, Feature, Grants};
use crate::pack::{Edition, Pack};
use crate::rules::{Resource, Table};
use crate::word::{Id, fold, listed};

/// The parts of a class or species that are only figures, or only a heading over a choice.
const FIGURES_ONLY: &str = concat!(
    r"(?i)ability score|^increase |^core .* traits$| subclass$| spells$|^(?:tool|bonus|skill|extra) (?:proficienc|language)",
    r"|^(?:hit points|proficiencies|equipment|languages?|age|alignment|size|speed|creature type|spellcasting|pact magic",
    r"|cantrip|feat|skills|expertise|fighting style|fighting style feat|additional fighting style|epic boon|pact boon",
    r"|metamagic options|eldritch invocation options|primal path|bard college|divine domain|druid circle|martial archetype",
    r"|monastic tradition|sacred oath|ranger archetype|roguish archetype|sorcerous origin|otherworldly patron",
    r"|arcane tradition|draconic ancestry|unarmed strike)$"
);

fn words(text: &str) -> Vec<String> {
    let text = text.to_lowercase();
    text.split(|letter: char| !letter.is_alphabetic()).filter(|word| !word.is_empty()).map(String::from).collect()
}

/// The one with the most words in its id, all of which are among `said`.
fn best_match(ids: impl Iterator<Item = Id>, said: &[String]) -> Option<Id> {
    let fitting = ids.filter(|id| id.as_str().split('-').all(|word| said.iter().any(|it| it == word)));
    // A drow is an elf, though its name does not say so.
    fitting.max_by_key(|id| (id.as_str().split('-').count(), id.as_str() == "drow"))
}

struct Builder<'a> {
    pack: &'a Pack,
    edition: Edition,
    named: &'a Named,
    found: Found,
    reminders: Vec<String>,
}

impl Found {
    /// With its build, its reminders and what it has spent.
    pub(super) fn built(&self, table: &Table) -> Self {
        let (pack, edition) = (&*table.pack, table.options.edition);
        let mut builder = Builder { pack, edition, named: &self.named, found: self.clone(), reminders: Vec::new() };
        builder.classes();
        builder.species();
        let granted = builder.derived();
        self.named.features.iter().for_each(|feature| builder.feature(feature, &granted));
        let granted = builder.derived();
        builder.slots(&granted);
        builder.spells();
        builder.uses(&granted);
        builder.remind(&granted);
        builder.found
    }
}

impl Builder<'_> {
    fn derived(&self) -> Sheet {
        let mut sheet = self.found.sheet.clone();
        sheet.derive(self.pack, self.edition, false);
        sheet
    }

    /// The words of its features that are about one of these things, such as `Elven Lineage: Drow`.
    fn hints(&self, about: &regex::Regex) -> Vec<String> {
        self.named.features.iter().filter(|it| about.is_match(&it.name)).flat_map(|it| words(&it.name)).collect()
    }

    fn class_of(&self, class: &NamedClass) -> Option<Id> {
        best_match(self.pack.classes(self.edition).iter().map(|it| it.0), &words(&class.name))
    }

    fn classes(&mut self) {
        let named = self.named;
        if named.classes.len() > 1 && named.classes.iter().any(|class| class.levels.is_none()) {
            return self
                .found
                .note(Figure::Rank, "Its classes are left out. Give each its levels: Fighter 3 / Rogue 2.");
        }
        for class in &named.classes {
            let known = self.class_of(class).and_then(|id| Some((id, self.pack.classes(self.edition).get(id)?)));
            let subclass = known.and_then(|(_, def)| self.subclass(class, def));
            if subclass.is_none() && !class.subclass.is_empty() {
                self.reminders.push(class.subclass.clone());
            }
            let Some((id, _)) = known else {
                self.reminders.push(class.name.clone());
                continue;
            };
            let build = &mut self.found.sheet.build;
            // With no levels of its own, an only class grows with the character.
            include(
                &mut build.classes,
                ClassLevel { class: id, levels: class.levels.filter(|_| named.classes.len() > 1) },
            );
            build.subclasses.extend(subclass);
        }
        if let Some(edition) = named.edition.filter(|&edition| edition != self.edition) {
            let text =
                format!("It is built on the {edition} rules, and gets its class's features of {}.", self.edition);
            self.found.note(Figure::Other, text);
        }
    }

    fn subclass(&self, class: &NamedClass, def: &ClassDef) -> Option<Id> {
        let said = words(&format!("{} {}", class.name, class.subclass).replace("voker", "vocation"));
        let plain = best_match(def.subclasses.keys().copied(), &said)?;
        let kinds = def.subclasses.keys().copied().filter(|id| id.as_str().ends_with(plain.as_str()));
        best_match(kinds, &[said, self.hints(pattern!(r"Circle Spells|\bLand\b"))].concat())
    }

    fn species(&mut self) {
        let (all, said) = (self.pack.species(self.edition), words(&self.named.species));
        let Some(plain) = best_match(all.iter().map(|it| it.0), &said) else {
            return self.reminders.extend((!said.is_empty()).then(|| self.named.species.clone()));
        };
        let is_kind = |id: &Id| {
            let id = id.as_str();
            id == plain.as_str() || id.ends_with(&format!("-{plain}")) || (id, plain.as_str()) == ("drow", "elf")
        };
        let said = [said, self.hints(pattern!("Lineage|Legacy|Ancestry"))].concat();
        // Every tiefling of 2014 has an Infernal Legacy, which is no choice.
        let is_chosen = |id: &Id| id.as_str() != "infernal-tiefling" || self.named.edition != Some(Edition::Y2014);
        self.found.sheet.build.species = best_match(all.iter().map(|it| it.0).filter(is_kind).filter(is_chosen), &said);
    }

    /// `Elemental Affinity: Fire` is one feature, and `Metamagic: Careful Spell` names the second of two.
    fn lookup(&self, name: &str) -> Option<(Id, &Arc<Feature>)> {
        let all = self.pack.features(self.edition);
        let (of, choice) = name.rsplit_once(": ").unwrap_or(("", name));
        let version = format!("{}-{}", feature_id(of), words(choice).first().map_or("", String::as_str));
        let ids = [Id::new(&version), feature_id(name.replace(':', "").as_str()), feature_id(choice)];
        ids.into_iter().find_map(|id| Some((id, all.get(id).filter(|feature| !feature.item)?)))
    }

    /// Whether a feature of this name is the rules' own for this character. Lucky the feat is not a halfling's luck,
    /// and one domain's Divine Strike is not another's.
    fn may_take(&self, id: Id, is_feat: bool) -> bool {
        let gives = |grants: &Grants| grants.features.contains_key(&id);
        let own = |class: Id| self.found.sheet.build.classes.iter().any(|it| it.class == class);
        let classes = [Edition::Y2014, Edition::Y2024].map(|edition| self.pack.classes(edition).iter().collect_vec());
        let mut classes = classes.iter().flatten();
        if classes.clone().any(|&(class, def)| own(class) && def.choices.contains(&id)) {
            return true;
        }
        let of_species = is_feat && self.pack.species(self.edition).iter().any(|it| gives(it.1));
        // Its own class gives it at the right level, or under the other rules gives something in its place.
        !of_species
            && !classes.any(|&(class, def)| (own(class) && gives(&def.grants)) || def.subclasses.values().any(gives))
    }

    fn feature(&mut self, feature: &NamedFeature, granted: &Sheet) {
        let NamedFeature { name, is_feat } = feature;
        let (of, choice) = name.rsplit_once(": ").unwrap_or(("", name));
        let has = |id: Id| granted.derived.features.iter().any(|it| it.id == id);
        let is_same = |def: &Feature| granted.derived.features.iter().any(|it| it.feature.name == def.name);
        let known = self.lookup(name).map(|(id, def)| (id, has(id) || is_same(def)));
        let is_mastery = pattern!(r"^(?:Cleave|Graze|Nick|Push|Sap|Slow|Topple|Vex)\b(?: \(|$)").is_match(choice);
        let is_choice_of_species = !of.is_empty() && pattern!("Lineage|Legacy|Ancestry").is_match(of);
        match known {
            _ if is_mastery || pattern!(FIGURES_ONLY).is_match(choice) => {}
            Some((id, true)) if !is_feat || self.may_take(id, true) => {}
            Some((id, _)) if self.may_take(id, *is_feat) => include(&mut self.found.sheet.build.features, id),
            // A house rule's feat is counted already.
            _ if *is_feat && self.found.sheet.feats.contains(&feature_id(choice)) => {}
            None if is_choice_of_species && self.found.sheet.build.species.is_some() => {}
            Some((id, _)) if *is_feat => self.reminders.push(format!("{} feat", crate::word::capital(&id.spoken()))),
            _ => self.reminders.push(name.clone()),
        }
    }

    fn slots(&mut self, granted: &Sheet) {
        let (named, classes) = (self.named, self.pack.classes(self.edition));
        let progression =
            |class: &NamedClass| self.class_of(class).and_then(|id| classes.get(id)?.slots).or(class.slots);
        let casters = named.classes.iter().filter_map(|it| Some((progression(it)?, it.levels?))).collect_vec();
        let (mut slots, pact) = Sheet::slots_of(casters.into_iter());
        let mut put = |level: u8, count: &dyn Fn(u8) -> u8| {
            slots.resize(slots.len().max(level.into()), 0);
            slots[usize::from(level) - 1] = count(slots[usize::from(level) - 1]);
        };
        named.slots_set.iter().for_each(|&(level, count)| put(level, &|_| count));
        let is_usual = slots == granted.derived.slots && pact == granted.derived.pact;
        if named.is_whole && !is_usual {
            if let Some((count, level)) = pact.filter(|pact| pact.1 > 0) {
                slots.resize(slots.len().max(level.into()), 0);
                slots[usize::from(level) - 1] = slots[usize::from(level) - 1].saturating_add(count);
                self.found
                    .note(Figure::Other, "Its pact slots are counted with the others, so a short rest leaves them.");
            }
            self.found.sheet.build.slots = Some(slots);
        }
        let pool = |level| if level == 0 { Resource::PactSlot } else { Resource::Slot(level) };
        self.found.used.extend(named.slots.iter().map(|&(level, used)| (pool(level), used)));
        if granted.derived.abilities.is_empty() && !named.spells.is_empty() {
            self.found.sheet.build.spell_ability = named.classes.iter().find_map(|class| class.ability);
        }
        if named.spell_bonus != (0, 0) {
            let usual = self.derived().numbers(None, None);
            self.found.sheet.build.spell_dc = Some(i32::from(usual.dc) + named.spell_bonus.0);
            self.found.sheet.build.spell_attack = Some(i32::from(usual.attack) + named.spell_bonus.1);
        }
    }

    /// The SRDs leave a wizard's name out of a spell's, and rename two.
    fn spell_id(&self, name: &str) -> Option<Id> {
        let bare = name.split_once("'s ").map_or(name, |(_, rest)| rest);
        let ids = [name.into(), bare.into(), format!("arcane {bare}"), format!("arcanist's {bare}")];
        let tried = if bare == name { 1 } else { ids.len() };
        ids.iter()
            .take(tried)
            .map(|name: &String| feature_id(name))
            .find(|&id| self.pack.spells(self.edition).get(id).is_some())
    }

    fn spells(&mut self) {
        let (mut unknown, mut twice, named) = (Vec::new(), Vec::new(), self.named);
        // Of two ways to cast one spell, a slot is the one that is used most.
        for (name, how) in named.spells.iter().sorted_by_key(|(_, how)| (!how.at_will, how.uses.is_some())) {
            let known = self.spell_id(name);
            let (id, spells) = (known.unwrap_or(how.id), &mut self.found.sheet.build.spells);
            if spells.iter().all(|spell| spell.id != id) {
                spells.push(KnownSpell { id, ..*how });
                unknown.extend(known.is_none().then_some(name));
            } else if how.uses.is_some() {
                twice.push(name);
            }
        }
        if !unknown.is_empty() {
            self.found.note(Figure::Other, format!("Spells that are only names here: {}.", listed(unknown, "and")));
        }
        if !twice.is_empty() {
            let text =
                format!("Cast with a slot here, and any free use is left to the table: {}.", listed(twice, "and"));
            self.found.note(Figure::Other, text);
        }
    }

    fn uses(&mut self, granted: &Sheet) {
        let named = self.named;
        for (name, uses) in &named.uses {
            let pool = match fold(name).as_str() {
                "kipoints" | "focuspoints" | "monk'sfocus" => vec![Id::new("ki"), Id::new("monks-focus")],
                "sorcerypoints" => vec![Id::new("font-of-magic")],
                _ => name.rsplit(": ").map(|part| feature_id(part.trim_end_matches(" Pool"))).collect(),
            };
            let limited = |id: &Id| granted.derived.features.iter().any(|it| it.id == *id && it.feature.uses.is_some());
            let spell = self.found.sheet.build.spells.iter().find(|it| it.uses.is_some() && pool.contains(&it.id));
            let id = pool.iter().copied().find(limited).or(spell.map(|it| it.id));
            let id = id.or_else(|| self.counted_reminder(name, *uses));
            self.found
                .used
                .extend(id.filter(|_| uses.used != Used::Spent(0)).map(|id| (Resource::Feature(id), uses.used)));
        }
    }

    /// A reminder with limited uses becomes a feature that only counts them.
    fn counted_reminder(&mut self, name: &str, uses: Uses) -> Option<Id> {
        let is_it =
            |it: &String| [it.as_str(), it.trim_end_matches(" feat")].map(feature_id).contains(&feature_id(name));
        let place = self.reminders.iter().position(is_it).filter(|_| uses.most > 0)?;
        let (name, id) = (&self.reminders[place], feature_id(&self.reminders[place].replace(':', "")));
        let steps = json!([{ "remind": "What it does is left to the table." }]);
        let feature = json!({
            "name": name, "uses": uses.most, "refill": if uses.short_rest { "short-rest" } else { "long-rest" },
            "triggers": [{ "spends": id, "to": "own", "steps": steps }],
        });
        let feature = Granted::new(id, GrantedBy::Wording, Arc::new(crate::word::from_value(&feature).ok()?));
        let name = self.reminders.remove(place);
        self.reminders.retain(|other| *other != name);
        self.found.sheet.derived.features.push(feature);
        Some(id)
    }

    fn remind(&mut self, granted: &Sheet) {
        let names =
            self.reminders.iter().map(|name| short(name)).unique().take(crate::limits::ENTRIES / 2).collect_vec();
        if !names.is_empty() {
            let text = format!("Kept as reminders, since the rules do not know them: {}.", listed(&names, "and"));
            self.found.note(Figure::Other, text);
        }
        self.found.sheet.traits.extend(names.into_iter().map(|name| Trait { name, text: String::new() }));
        let adding = granted.derived.features.iter().find(|it| !it.figures.is_empty());
        if let Some(feature) = adding.filter(|_| !self.named.is_whole && !granted.saves.is_empty()) {
            let text =
                format!("{} is added when it rolls, so the sheet's figures should not hold it.", feature.feature.name);
            self.found.note(Figure::Saves, text);
        }
    }
}
