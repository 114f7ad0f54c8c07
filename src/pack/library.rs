//! The SRDs' features, traits, spells, classes and species. A pack's own come first.
//!
//! Each file is read when it is first needed, so that none slows the start. That of SRD 5.2 holds only what is new or
//! differs, and either edition falls back on the other.

use std::sync::{Arc, LazyLock};

use itertools::Itertools;
use serde::Deserialize;
use serde_json::{Value, json};

use super::definition::{Defs, Pack};
use super::options::Edition;
use crate::feature::{ClassDef, Feature, Grants};
use crate::word::Id;

/// The sections of a pack that the library stands behind.
pub const LIBRARY: [&str; 4] = ["features", "spells", "classes", "species"];

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct File {
    features: Defs<Arc<Feature>>,
    spells: Defs<Arc<Feature>>,
    classes: Defs<ClassDef>,
    species: Defs<Grants>,
}

type Editions = [LazyLock<File>; 2];

macro_rules! editions {
    ($name:literal) => {
        [
            LazyLock::new(|| crate::word::built_in_toml(include_str!(concat!("library/", $name, "-5.1.toml")))),
            LazyLock::new(|| crate::word::built_in_toml(include_str!(concat!("library/", $name, "-5.2.toml")))),
        ]
    };
}

static FEATURES: Editions = editions!("features");
static TRAITS: Editions = editions!("traits");
static SPELLS: Editions = editions!("spells");
static CLASSES: Editions = editions!("classes");

/// The spells of SRD 5.1 that SRD 5.2 has under another name.
const DROPPED: [&str; 2] = ["branding-smite", "feeblemind"];

/// The definitions of one kind, in the order in which they are looked through.
pub struct Catalog<'a, T: 'static> {
    own: Option<&'a Defs<T>>,
    files: &'static [&'static Editions],
    section: fn(&File) -> &Defs<T>,
    edition: Edition,
}

impl<'a, T> Catalog<'a, T> {
    fn lists(&self) -> impl Iterator<Item = &'a Defs<T>> + use<'a, T> {
        let (files, section, first) = (self.files, self.section, self.edition as usize);
        let of_edition = move |edition: usize| files.iter().map(move |it| -> &'a Defs<T> { section(&it[edition]) });
        self.own.into_iter().chain([first, 1 - first].into_iter().flat_map(of_edition))
    }

    pub fn get(&self, id: Id) -> Option<&'a T> {
        self.lists().find_map(|list| list.get(&id))
    }

    /// Leaves out what only the other edition has.
    pub fn of_edition(&self) -> impl Iterator<Item = (Id, &'a T)> + use<'a, T> {
        let (own, edition) = (self.own, self.edition);
        let is_old = {
            let (files, section) = (self.files, self.section);
            move |id: Id| files.iter().any(|it| section(&it[0]).contains_key(&id))
        };
        self.iter().filter(move |&(id, _)| {
            own.is_some_and(|it| it.contains_key(&id))
                || if edition == Edition::Y2014 { is_old(id) } else { !DROPPED.contains(&id.as_str()) }
        })
    }

    pub fn iter(&self) -> impl Iterator<Item = (Id, &'a T)> + use<'a, T> {
        self.lists().flatten().map(|(&id, def)| (id, def)).unique_by(|it| it.0)
    }
}

impl Pack {
    /// The ids of one section of [`LIBRARY`], its own first. Both editions know the same.
    pub fn ids(&self, section: &str) -> Vec<Id> {
        fn of<T>(catalog: Catalog<T>) -> Vec<Id> {
            catalog.iter().map(|it| it.0).collect()
        }
        match section {
            "features" => of(self.features(Edition::Y2014)),
            "spells" => of(self.spells(Edition::Y2014)),
            "classes" => of(self.classes(Edition::Y2014)),
            "species" => of(self.species(Edition::Y2014)),
            _ => Vec::new(),
        }
    }

    /// One entry of such a section as data: its own, or else the library's.
    pub fn entry(&self, section: &str, id: &str, edition: Edition) -> Option<Value> {
        let id = Id::new(id);
        Some(match section {
            "features" => json!(self.features(edition).get(id)?),
            "spells" => json!(self.spells(edition).get(id)?),
            "classes" => json!(self.classes(edition).get(id)?),
            "species" => json!(self.species(edition).get(id)?),
            _ => return None,
        })
    }

    /// What `features=` can name: features, and traits too.
    pub fn features(&self, edition: Edition) -> Catalog<'_, Arc<Feature>> {
        static FILES: [&Editions; 2] = [&FEATURES, &TRAITS];
        Catalog { own: Some(&self.features), files: &FILES, section: |file| &file.features, edition }
    }

    /// The traits that are the same in every stat block that names them.
    pub fn traits(&self, edition: Edition) -> Catalog<'_, Arc<Feature>> {
        static FILES: [&Editions; 1] = [&TRAITS];
        Catalog { own: Some(&self.features), files: &FILES, section: |file| &file.features, edition }
    }

    pub fn spells(&self, edition: Edition) -> Catalog<'_, Arc<Feature>> {
        static FILES: [&Editions; 1] = [&SPELLS];
        Catalog { own: Some(&self.spells), files: &FILES, section: |file| &file.spells, edition }
    }

    pub fn classes(&self, edition: Edition) -> Catalog<'_, ClassDef> {
        static FILES: [&Editions; 1] = [&CLASSES];
        Catalog { own: Some(&self.classes), files: &FILES, section: |file| &file.classes, edition }
    }

    pub fn species(&self, edition: Edition) -> Catalog<'_, Grants> {
        static FILES: [&Editions; 1] = [&CLASSES];
        Catalog { own: Some(&self.species), files: &FILES, section: |file| &file.species, edition }
    }
}
