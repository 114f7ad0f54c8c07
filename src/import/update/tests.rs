use std::sync::Arc;

use itertools::Itertools;

use super::planned;
use super::stat_blocks::renewed;
use crate::bestiary::{Bestiary, built_in};
use crate::creature::{GrantedBy, Sheet};
use crate::pack::Edition::{Y2014, Y2024};
use crate::pack::Pack;
use crate::tracker::Tracker;
use crate::word::Id;

/// Without all that format 1 had no place for.
fn as_in_format_1(sheet: &Sheet) -> Sheet {
    let mut old = Sheet { build: Default::default(), derived: Default::default(), ..sheet.clone() };
    old.actions.iter_mut().for_each(|action| (action.escape, action.shares) = (None, None));
    old
}

#[test]
fn a_built_in_monster_gets_its_own_editions_stat_block_under_any_name() {
    for (name, edition) in
        [("Giant Constrictor Snake", Y2014), ("Mage", Y2014), ("Troll", Y2024), ("Adult Gold Dragon", Y2014)]
    {
        let today = built_in(name, edition).unwrap();
        let old = as_in_format_1(&today);
        for first in [Some(&old), None] {
            assert_eq!(renewed(&old, first, Y2014).as_ref(), Some(&*today), "{name}");
        }
        let renamed = Sheet { name: "Old Tom".into(), ..old };
        assert_eq!(renewed(&renamed, Some(&renamed), Y2014).unwrap().actions, today.actions, "{name}");
        assert_eq!(renewed(&today, Some(&today), Y2014), None, "{name}");
    }
}

#[test]
fn with_no_log_an_action_that_differs_is_taken_to_be_the_game_masters() {
    let mut old = as_in_format_1(&built_in("Giant Constrictor Snake", Y2014).unwrap());
    old.actions[0].to_hit = Some(12);
    let sheet = renewed(&old, None, Y2014).unwrap();
    assert_eq!((&sheet.actions[0], sheet.actions[1].escape), (&old.actions[0], Some(16)));
}

#[test]
fn an_imported_monster_is_read_again_from_its_wording() {
    let old: Sheet = serde_json::from_value(serde_json::json!({
        "name": "Bog Troll", "rank": { "cr": "4" }, "max_hp": 61, "ac": 19,
        "traits": [{ "name": "Regeneration", "text": "The bog troll regains 7 hit points at the start of its turn." }],
        "actions": [{
            "name": "Vine", "to_hit": 6, "damage": "1d8+4 bludgeoning", "conditions": ["grappled"],
            "text": "Melee Weapon Attack: +6 to hit, reach 10 ft., one target. Hit: 8 (1d8 + 4) bludgeoning damage, and \
                     the target is grappled (escape DC 14).",
        }],
    }))
    .unwrap();
    let sheet = renewed(&old, Some(&old), Y2014).unwrap();
    assert_eq!((sheet.actions[0].escape, sheet.max_hp, sheet.ac), (Some(14), Some(61), Some(19)));
    let read = sheet.derived.features.iter().find(|it| it.by == GrantedBy::Wording).unwrap();
    assert!(serde_json::json!(read.feature).to_string().contains(r#"{"heal":"7"}"#), "{read:?}");
    let mut changed = old.clone();
    changed.actions[0].conditions.clear();
    assert_eq!(renewed(&changed, Some(&old), Y2014).unwrap().actions, changed.actions);
}

#[test]
fn a_table_of_this_release_has_nothing_to_bring_up_to_date_once_stored() {
    for edition in [Y2014, Y2024] {
        let (pack, bestiary) = (Pack::built_in(), Bestiary::default());
        let classes = pack.classes(edition).iter().map(|(id, _)| format!("add Hero-{id} level=20 class={id}"));
        let lines = classes.chain(bestiary.names(edition).into_iter().map(|name| format!("add \"{name}\"")));
        let script = format!("option edition {edition}\n{}\ncast Hero-wizard shield", lines.format("\n"));
        let mut table = Tracker::after(&script).table().clone();
        for creature in &mut table.creatures {
            creature.sheet = serde_json::from_value(serde_json::json!(creature.sheet)).unwrap();
        }
        assert!(table.creatures.len() > 300);
        assert_eq!(table.outdated_features(), []);
    }
}

#[test]
fn a_characters_older_copies_of_features_and_spells_are_brought_up_to_date() {
    let script = "add Fi level=5 class=fighter hp=40 spells=bless slots=2\nuse Fi action-surge\ncast Fi bless Fi";
    let today = Tracker::after(script).table().clone();
    let mut table = today.clone();
    let held = &mut table.creatures[0].sheet_mut().derived;
    let surge = held.features.iter_mut().find(|it| it.id == Id::new("action-surge")).unwrap();
    Arc::make_mut(&mut surge.feature).passive.triggers.clear();
    held.cast.values_mut().for_each(|it| Arc::make_mut(it).text = "Older.".into());

    let adoption = planned(&table, &Default::default());
    let told = adoption.differences.iter().map(|it| &it.after).collect_vec();
    assert_eq!(told, ["as they are defined today: Action Surge, Bless"]);
    assert_eq!(adoption.affected, [("Fi".into(), "Has Action Surge and Bless, for which the rules change.".into())]);
    adoption.make(&mut table).unwrap();
    let [is, wanted] = [&table, &today].map(|it| (&it.creatures[0].sheet.derived.features, &it.creatures[0].spent));
    assert_eq!(is, wanted);
    assert_eq!(planned(&table, &Default::default()).differences, []);
}
