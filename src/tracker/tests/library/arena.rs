//! The table on which features are tried, and the sheets that carry them there.

use std::sync::Arc;

use itertools::Itertools;
use strum::VariantArray;

use crate::creature::{Ability, KnownSpell, Rank, Sheet, Skill};
use crate::feature::{Feature, Predicate, State, Step};
use crate::pack::{Edition, Pack};
use crate::rules::{Table, TestKind};
use crate::tracker::Tracker;
use crate::word::Id;

/// What the trials of one edition share.
pub struct Arena {
    /// With a foe and a friend.
    pub table: Table,
    /// A character with no features.
    hero: Sheet,
    pub form: Arc<Sheet>,
    pub kinds: Vec<Id>,
    pub tests: Vec<TestKind>,
    pub spells: Vec<(Id, Arc<Feature>)>,
    /// The spells that deal damage as they are cast, with their level and its type.
    pub harmful: Vec<(Id, i32, Option<Id>)>,
}

impl Arena {
    pub fn new(edition: Edition) -> Self {
        let others = format!(
            "option edition {edition}; add Foe cr=0 hp=300 ac=10; add Friend cr=0 hp=300 ac=10
            action Foe,Friend sword +8 2d6 slashing"
        );
        let hero = "add Hero level=10 hp=200 ac=12 str=16 dex=16 con=16 int=16 wis=16 cha=16 stealth=5
            action Hero sword +4 2d6+3 slashing";
        let table = Tracker::after(&others).table().clone();
        let spells = table.pack.spells(edition).iter().map(|(id, it)| (id, it.clone())).collect_vec();
        let harm = |(id, def): &(Id, Arc<Feature>)| match def.passive.on_use()?.first.steps.first()? {
            Step::Damage(damage) => Some((*id, def.spell.as_ref()?.level.into(), damage.kind)),
            _ => None,
        };
        let tests = Ability::VARIANTS.iter().flat_map(|&it| [TestKind::Save(it), TestKind::Check(it)]);
        let tests = tests.chain(Skill::VARIANTS.iter().map(|&it| TestKind::Skill(it)));
        Self {
            hero: Sheet::clone(&Tracker::after(hero).creature("Hero").sheet),
            form: crate::bestiary::built_in("wolf", edition).unwrap(),
            kinds: table.pack.damage_types.keys().copied().collect(),
            tests: tests.chain([TestKind::Initiative, TestKind::Concentration, TestKind::Death]).collect(),
            harmful: spells.iter().filter_map(harm).collect(),
            spells,
            table,
        }
    }

    pub fn physical(&self) -> Vec<Id> {
        self.kinds[..3].to_vec()
    }

    /// The hero at this level, with what `build` gives and with the features that this one asks for.
    pub fn host(&self, pack: &Pack, feature: &Feature, level: u8, build: impl Fn(&mut Sheet)) -> Sheet {
        let mut sheet = Sheet { rank: Rank::Level(level), ..self.hero.clone() };
        sheet.build.spells = vec![KnownSpell::new(Id::new("light"))];
        build(&mut sheet);
        for test in feature.passive.triggers.iter().flat_map(|it| &it.first.all) {
            if let Predicate::Own(State::Feature(id)) = test {
                sheet.build.features.push(*id);
            }
        }
        sheet.derive(pack, self.table.options.edition, true);
        sheet
    }

    /// By way of a pack of its own, since a feature may hide a trait of the same id.
    pub fn alone_with(&self, id: Id, feature: &Arc<Feature>) -> Sheet {
        let mut pack = Pack::clone(&self.table.pack);
        pack.features.insert(id, feature.clone());
        self.host(&pack, feature, 10, |sheet| sheet.build.features.push(id))
    }
}
