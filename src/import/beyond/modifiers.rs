//! Which of a character's modifiers are in force, and what they add up to.

use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value;
use strum::VariantArray;

use crate::creature::{Abilities, Ability, Armor};
use crate::import::character::proficiency;
use crate::import::loose::Loose;
use crate::import::named::is_played;
use crate::import::{Figure, Found};
use crate::limits;
use crate::refusal::{Refusal, refuse};

#[derive(Clone, Copy, PartialEq)]
pub enum ModifierSource {
    Race,
    Class,
    Feat,
    Other,
    /// Armor, a shield or a weapon, some of whose modifiers count only for that piece.
    Arms,
}

#[derive(Clone, Copy)]
pub struct Modifier<'a> {
    pub json: &'a Value,
    pub source: ModifierSource,
    /// The class that grants it.
    pub class: Option<&'a Value>,
}

impl<'a> Modifier<'a> {
    pub fn name(&self) -> &'a str {
        self.json["subType"].text()
    }

    pub fn value(&self) -> Option<i64> {
        self.json["value"].whole().or_else(|| self.json["fixedValue"].whole())
    }

    pub fn restriction(&self) -> &'a str {
        self.json["restriction"].text()
    }
}

pub fn ability(id: i64) -> Option<Ability> {
    Ability::VARIANTS.get(usize::try_from(id - 1).ok()?).copied()
}

/// What an item grants, if it is attuned where it needs to be.
pub fn granted(item: &Value) -> impl Iterator<Item = Modifier<'_>> + Clone {
    let definition = &item["definition"];
    let arms = matches!(definition["filterType"].text(), "Armor" | "Weapon") || !definition["armorTypeId"].is_null();
    let source = if arms { ModifierSource::Arms } else { ModifierSource::Other };
    let unlocked = move |json: &&Value| {
        item["isAttuned"].is_true() || !(definition["canAttune"].is_true() || json["requiresAttunement"].is_true())
    };
    definition["grantedModifiers"].each().filter(unlocked).map(move |json| Modifier { json, source, class: None })
}

/// An id, which is a number in some places and a string in others.
pub fn id(json: &Value) -> Option<i64> {
    json.as_f64().map(|id| id as i64).or_else(|| json.as_str()?.parse().ok())
}

pub struct Character<'a> {
    pub json: &'a Value,
    pub level: i64,
    pub abilities: Abilities,
    /// The ids and names of the class features that it has reached.
    features: Vec<(i64, &'a str)>,
    modifiers: Vec<Modifier<'a>>,
}

impl<'a> Character<'a> {
    pub fn new(json: &'a Value) -> Result<Self, Refusal> {
        // A class lists its features up to level 20, and sometimes their modifiers too.
        let replaced = json["optionalClassFeatures"].each().filter_map(|option| id(&option["affectedClassFeatureId"]));
        let replaced: Vec<i64> = replaced.take(limits::ENTRIES).collect();
        let (mut owners, mut features) = (FxHashMap::default(), Vec::new());
        for class in json["classes"].each() {
            let listed = ["definition.classFeatures", "subclassDefinition.classFeatures"].map(|path| class.at(path));
            let own = class["classFeatures"].each().map(|feature| &feature["definition"]);
            for feature in listed.into_iter().flat_map(Loose::each).chain(own) {
                let Some(id) = id(&feature["id"]) else { continue };
                let reached = feature["requiredLevel"].whole() <= class["level"].whole() && !replaced.contains(&id);
                owners.insert(id, (class, reached));
                features.extend(reached.then(|| (id, feature["name"].text())));
            }
        }
        let mut played: FxHashSet<i64> =
            features.iter().take(limits::IMPORT_PARTS).filter(|it| is_played(it.1)).map(|it| it.0).collect();
        for option in json.at("options.class").each() {
            if id(&option["componentId"]).is_some_and(|feature| played.contains(&feature)) {
                played.extend(id(option.at("definition.id")));
            }
            let owner = id(&option["componentId"]).and_then(|feature| owners.get(&feature).copied());
            if let (Some(option), Some(owner)) = (id(option.at("definition.id")), owner) {
                owners.entry(option).or_insert(owner);
            }
        }

        let mut modifiers = Vec::new();
        for (list, source) in
            [("race", ModifierSource::Race), ("background", ModifierSource::Other), ("feat", ModifierSource::Feat)]
        {
            modifiers.extend(json["modifiers"][list].each().map(|json| Modifier { json, source, class: None }));
        }
        for json in json.at("modifiers.class").each() {
            let owner = id(&json["componentId"]).and_then(|id| owners.get(&id).copied());
            let later_class = owner.is_some_and(|(class, _)| class["isStartingClass"] == false);
            // The rules add an aura to saves, and Rage to resistances, when they hold.
            let adds = matches!(json["type"].text(), "resistance" | "damage")
                || (json["type"] == "bonus" && json["subType"] == "saving-throws");
            if adds && id(&json["componentId"]).is_some_and(|feature| played.contains(&feature)) {
                continue;
            }
            if owner.is_none_or(|(_, reached)| reached) && !(later_class && json["availableToMulticlass"] == false) {
                modifiers.push(Modifier { json, source: ModifierSource::Class, class: owner.map(|(class, _)| class) });
            }
        }
        // A potion in hand has not been drunk.
        let worn = json["inventory"].each().filter(|item| item["equipped"].is_true());
        modifiers.extend(worn.filter(|item| item.at("definition.filterType") != "Potion").flat_map(granted));

        let lists = ["inventory", "characterValues", "feats"].map(|list| json[list].each().count());
        if lists.into_iter().chain([modifiers.len(), features.len()]).any(|length| length > limits::IMPORT_PARTS) {
            refuse!("It has more than {} items, features or modifiers.", limits::IMPORT_PARTS);
        }
        let level = json["classes"].each().filter_map(|class| class["level"].whole()).sum();
        Ok(Self { json, level, abilities: Abilities::default(), features, modifiers })
    }

    pub fn proficiency(&self) -> i64 {
        let extra = self.all("bonus", "proficiency-bonus").filter_map(|bonus| bonus.value());
        proficiency(self.level) + extra.sum::<i64>()
    }

    pub fn modifier(&self, ability: Ability) -> i64 {
        self.abilities.modifier(ability).into()
    }

    pub fn has_feature(&self, name: &str) -> bool {
        self.features().any(|own| own == name)
    }

    pub fn features(&self) -> impl Iterator<Item = &'a str> {
        self.features.iter().map(|feature| feature.1)
    }

    pub fn feature_name(&self, id: i64) -> Option<&'a str> {
        self.features.iter().find(|feature| feature.0 == id).map(|feature| feature.1)
    }

    pub fn of_kind(&self, kind: &str) -> impl Iterator<Item = Modifier<'a>> + Clone {
        self.modifiers.iter().copied().filter(move |modifier| modifier.json["type"] == kind)
    }

    /// Whatever their restrictions.
    pub fn all(&self, kind: &str, name: &str) -> impl Iterator<Item = Modifier<'a>> + Clone {
        self.of_kind(kind).filter(move |modifier| modifier.name() == name)
    }

    pub fn has(&self, kind: &str, name: &str) -> bool {
        self.all(kind, name).next().is_some()
    }

    /// Those that hold all the time. One that holds only sometimes is noted beside `figure`.
    pub fn applying(&self, kind: &str, name: &str, figure: Figure, found: &mut Found) -> Vec<Modifier<'a>> {
        self.all(kind, name).filter(|modifier| holds(modifier, figure, found)).collect()
    }

    /// A number, an ability's modifier, the proficiency bonus, or several of them.
    pub fn worth(&self, modifier: &Modifier) -> i64 {
        let ability = modifier.json["statId"].whole().and_then(ability).map_or(0, |ability| self.modifier(ability));
        let proficient = modifier.json["bonusTypes"].each().any(|kind| kind.whole() == Some(1));
        modifier.value().unwrap_or(0) + ability + if proficient { proficiency(self.level) } else { 0 }
    }

    /// The bonuses of this name that hold all the time.
    pub fn sum(&self, name: &str, figure: Figure, found: &mut Found) -> i64 {
        self.applying("bonus", name, figure, found).iter().map(|bonus| self.worth(bonus)).sum()
    }

    /// What the player typed over the sheet: a value of this kind, about the thing with this id.
    pub fn custom(&self, kind: i64, about: Option<i64>) -> Option<&'a Value> {
        let values = self.json["characterValues"].each().filter(|value| !value["value"].is_null());
        let mut values = values.filter(|value| value["typeId"].whole() == Some(kind));
        values.find(|value| about.is_none() || id(&value["valueId"]) == about).map(|value| &value["value"])
    }

    pub fn custom_of(&self, kind: i64, item: &Value) -> Option<&'a Value> {
        self.custom(kind, Some(id(&item["id"])?))
    }

    /// A 2024 background raises scores by a hidden feat, in place of an older species' own increases.
    pub fn background_gives_scores(&self) -> bool {
        let grants = self.json.at("background.definition.grantedFeats").each();
        let grants = grants.filter(|grant| grant["name"].text().to_lowercase().contains("ability score"));
        let feats: Vec<_> = grants.flat_map(|grant| grant["featIds"].each()).take(limits::ENTRIES).map(id).collect();
        let raises = self.of_kind("bonus").filter(|bonus| bonus.name().ends_with("-score"));
        raises
            .filter(|bonus| bonus.source == ModifierSource::Feat)
            .any(|bonus| feats.contains(&id(&bonus.json["componentId"])))
    }
}

/// Settles a restriction that is about armor, and notes any other.
pub fn holds(modifier: &Modifier, figure: Figure, found: &mut Found) -> bool {
    let words = modifier.restriction().to_lowercase();
    let says = |phrases: &[&str]| phrases.iter().any(|phrase| words.contains(phrase));
    let (armor, negative) = (found.sheet.armor, says(&["not ", "n't", "n’t", "no ", "without", "unarmored"]));
    if words.is_empty() || says(&["already higher", "equal to your walking", "minimum"]) {
        true
    } else if says(&["armor", "shield"]) && negative {
        let barred = match armor {
            Armor::None => false,
            Armor::Light => says(&["armor"]) && !says(&["heavy"]),
            Armor::Medium => says(&["armor"]) && (says(&["medium"]) || !says(&["heavy"])),
            Armor::Heavy => says(&["armor"]),
        };
        !(barred || (says(&["shield"]) && found.sheet.shield.is_some()))
    } else if says(&["wearing armor"]) {
        armor != Armor::None
    } else if says(&["conscious"]) {
        true
    } else {
        let what = format!("{} {}", modifier.name().replace('-', " "), modifier.json["type"].text());
        found.note(figure, format!("Left out, as it holds only sometimes: {what} ({}).", modifier.restriction()));
        false
    }
}
