use itertools::Itertools;
use strum::VariantArray;

use super::*;
use crate::creature::{Armor, Size};
use crate::pack::Pack;
use crate::word::Id;

fn old(name: &str) -> Arc<Sheet> {
    Bestiary::default().find(name, Edition::Y2014).unwrap()
}

fn new(name: &str) -> Arc<Sheet> {
    Bestiary::default().find(name, Edition::Y2024).unwrap()
}

fn all() -> impl Iterator<Item = Arc<Sheet>> {
    Edition::VARIANTS.iter().flat_map(|&edition| rows(edition)).map(Row::sheet)
}

#[test]
fn every_monster_is_whole_and_within_the_limits() {
    assert_eq!((rows(Edition::Y2014).len(), rows(Edition::Y2024).len()), (334, 330));
    let pack = Pack::built_in();
    for sheet in all() {
        assert_eq!(Sheet::clone(&sheet).checked().as_ref(), Ok(&*sheet));
        assert!(sheet.max_hp.is_some() && sheet.ac.is_some() && !sheet.hit_dice.is_empty(), "{}", sheet.name);
        assert!(
            sheet.multiattack.iter().flatten().all(|strike| sheet.action(&strike.action).is_some()),
            "{}",
            sheet.name
        );
        assert!(sheet.actions.iter().map(|action| fold(&action.name)).all_unique(), "{}", sheet.name);
        assert!(sheet.defences.conditions.iter().all(|id| pack.conditions.contains_key(id)), "{}", sheet.name);
    }
}

#[test]
fn hit_points_are_the_average_of_the_hit_dice() {
    for sheet in all() {
        let (dice, con) = (sheet.hit_dice[0], sheet.abilities.modifier(crate::creature::Ability::Con));
        let average = (dice.count * (dice.sides + 1) / 2) as i32 + dice.count as i32 * con;
        assert_eq!(sheet.max_hp, Some(average.max(1)), "{}", sheet.name);
    }
}

#[test]
fn no_sentence_is_kept() {
    for sheet in all() {
        assert!(sheet.actions.iter().all(|action| action.text.is_empty()), "{}", sheet.name);
        assert!(sheet.traits.iter().all(|feature| feature.text.is_empty()), "{}", sheet.name);
        let mut spells = sheet.spells.iter().flat_map(|list| &list.spells);
        assert!(spells.all(|spell| spell.split(' ').count() <= 6), "{}", sheet.name);
    }
}

#[test]
fn the_wight_has_its_defences_and_its_drain() {
    let wight = old("wight");
    assert!(wight.defences.unless_silvered && wight.defences.resist_nonmagical.len() == 3);
    let drain = &wight.actions[wight.action("Life Drain").unwrap()];
    assert_eq!((drain.to_hit, drain.damage.to_string()), (Some(4), "1d6+2 necrotic".into()));
    assert!(drain.save.as_ref().is_some_and(|save| save.dc == 13 && save.lowers_max));
    assert_eq!((wight.armor, wight.multiattack.len()), (Armor::Light, 3));
}

#[test]
fn the_packages_known_errors_are_corrected() {
    assert_eq!((old("basilisk").ac, old("cult fanatic").max_hp, old("azer").ac), (Some(15), Some(33), Some(17)));
    assert!(old("shrieker").defences.conditions.contains(&Id::new("deafened")));
    assert_eq!((new("elk").ac, new("flying snake").ac, new("werewolf").max_hp), (Some(10), Some(14), Some(71)));
}

#[test]
fn a_name_is_found_whole_in_either_edition_and_by_its_start_in_this_one() {
    assert_eq!((&*new("goblin").name, &*old("goblin warrior").name), ("Goblin", "Goblin Warrior"));
    assert_eq!((&*old("hill g").name, &*old("will o wisp").name), ("Hill Giant", "Will-o'-Wisp"));
    assert_eq!((&*old("incubus").name, &*old("Vampire, Vampire Form").name), ("Succubus/Incubus", "Vampire"));
    assert_ne!(old("ogre"), new("ogre"));
    assert!(matches!(Bestiary::default().find("goblin w", Edition::Y2014), Err(Miss::Unknown(_))));
    assert!(matches!(Bestiary::default().find("adult", Edition::Y2014), Err(Miss::Ambiguous(_))));
}

#[test]
fn the_users_own_monster_takes_the_place_of_a_built_in_one() {
    let bestiary =
        Bestiary::with_own(vec![Arc::new(Sheet { name: "OGRE".into(), size: Size::Tiny, ..Sheet::default() })]);
    assert_eq!(bestiary.find("ogre", Edition::Y2014).unwrap().size, Size::Tiny);
    assert_eq!(bestiary.names(Edition::Y2014).len(), 334);
}

#[test]
fn a_search_matches_name_type_and_rating_together() {
    let search = |text: &str, kind: &str, cr: Option<(&str, &str)>| {
        let cr = cr.map(|(least, most)| least.parse().unwrap()..=most.parse().unwrap());
        let found = Bestiary::default().search(&Query { text: text.into(), kind: kind.into(), cr }, Edition::Y2014);
        found.iter().map(|sheet| &sheet.name).join(", ")
    };
    assert_eq!(search("ogre undead", "", None), "Ogre Zombie");
    assert_eq!(search("", "giant", Some(("2", "4"))), "Ettin, Ogre");
}

#[cfg(feature = "app")]
mod bodies {
    use super::*;
    use crate::creature::Speeds;

    fn limbs(sheet: &Sheet) -> (u8, u8, u8) {
        (sheet.body.legs, sheet.body.arms, sheet.body.wings)
    }

    #[test]
    fn built_in_bodies_are_those_of_the_table() {
        for sheet in all() {
            assert_eq!(sheet.body, guess_body(&sheet), "{}: run scripts/bestiary/build.py", sheet.name);
        }
    }

    #[test]
    fn a_wolf_has_no_arms_an_ooze_no_bones_and_a_ghost_no_wings() {
        assert_eq!(
            ["wolf", "adult red dragon", "ghost"].map(|name| limbs(&old(name))),
            [(4, 0, 0), (4, 0, 2), (0, 0, 0)]
        );
        assert!(old("gray ooze").body.lacks.contains(&Id::new("spine")));
        assert!(old("skeleton").body.lacks.contains(&Id::new("lungs")));
        assert!(old("roc").body.needs_wings && !old("solar").body.lacks.contains(&Id::new("lungs")));
    }

    #[test]
    fn a_new_monster_is_guessed_from_its_name_or_else_its_type() {
        let guess = |name: &str, kind: &str, fly| {
            let sheet = Sheet {
                name: name.into(),
                kind: kind.into(),
                speed: Speeds { fly, ..Speeds::default() },
                ..Sheet::default()
            };
            limbs(&Sheet { body: guess_body(&sheet), ..sheet })
        };
        assert_eq!(guess("Ash Wolf", "monstrosity", 0), (4, 0, 0));
        assert_eq!(guess("Wolf Rider", "humanoid", 0), (2, 2, 0));
        assert_eq!(guess("Skyrender", "dragon", 80), (4, 0, 2));
        assert_eq!(guess("Glimmerjay", "beast", 40), (2, 0, 2));
        assert_eq!(guess("Blorp", "ooze", 0), (0, 0, 0));
    }
}
