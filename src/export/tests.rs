use proptest::prelude::*;
use proptest::sample::{Index, select};
use serde_json::{Value, json};

use super::*;
use crate::dice::DiceMode;
use crate::import::Batch;
use crate::tracker::Entry;

const FIGHT: &str = r#"add Ada level=5 con=14 hp=60 ac=16 armor=heavy shield=left feats=tough athletics=5 resist=fire
    add "=Bo *<b>@everyone" level=3 con=10 hp=30
    add Brute cr=2 con=16 hp=597 ac=11
    add Lurker cr=1 hp=50 hidden=yes
    fight Ada=20 =Bo*<b>@everyone=15 Brute=10 Lurker=5
    hit Brute 17 slashing
    hit Lurker 3 slashing
    next
    hit Ada 24 bludgeoning crit @ injury=5 limb=2 stand=19
    condition Brute +prone"#;

fn play(campaign: &mut Campaign, script: &str) {
    for line in script.lines() {
        let line = line.replace(" =Bo*<b>@everyone=", r#" "=Bo *<b>@everyone"="#);
        campaign.run(&line, DiceMode::Auto).unwrap_or_else(|refusal| panic!("{line}: {refusal}"));
    }
}

fn played() -> Campaign {
    let mut campaign = Campaign::in_memory().unwrap();
    play(&mut campaign, FIGHT);
    play(&mut campaign, r#"injure "=Bo *<b>@everyone" broken-ribs"#);
    campaign
}

fn written(export: Export, campaign: &Campaign, for_players: bool) -> String {
    export.write(campaign, Choices { for_players, back: 0 }).unwrap()
}

fn import(campaign: &mut Campaign, text: &str) -> Result<(), String> {
    let mut batch = Batch::default();
    batch.read("file", Ok(text.as_bytes()), &|_, _| {});
    batch.settle(&campaign.table().pack);
    match batch.unread.first() {
        Some(unread) => Err(unread.reason.clone()),
        None => batch.carry_out(campaign).map(drop).map_err(|refusal| refusal.message),
    }
}

#[test]
fn a_recap_tells_the_fight_by_rounds() {
    let recap = written(Export::Fight, &played(), false);
    for told in [
        "**Round 1**\n- Brute takes 17 slashing.",
        "**Damage taken:** Ada (24), Brute (17)",
        "- **Broken Leg (right).**",
    ] {
        assert!(recap.contains(told), "{told} is not in {recap}");
    }
}

#[test]
fn the_players_get_no_monsters_number_and_no_hidden_creature() {
    for export in [Export::Fight, Export::Evening, Export::Log] {
        // A real time could hold any figure.
        let text = written(export, &played(), true)
            .lines()
            .map(|line| line.rsplit("Z\",").next().unwrap())
            .collect::<String>();
        assert!(text.contains("Brute takes damage") && text.contains("Ada takes 24"), "{text}");
        assert!(["17", "597", "Lurker"].iter().all(|secret| !text.contains(secret)), "{text}");
    }
}

#[test]
fn a_creature_that_is_hidden_later_stays_out_of_the_players_exports() {
    for afterwards in ["", "set Brute name=Thug", "remove Brute", "clear all", "remove Brute\nadd Brute cr=1 hp=5"] {
        let mut campaign = played();
        play(&mut campaign, "action Ada Axe +30 1 slashing\nattack Ada Brute Axe @ attack=10\nhide Brute");
        play(&mut campaign, afterwards);
        for export in [Export::Fight, Export::Evening, Export::Log] {
            let text = written(export, &campaign, true).replace("Enter Brute.", "");
            assert!(text.contains("Ada takes 24") && !text.contains("Axe"), "{afterwards}: {text}");
            assert!(!text.contains("Brute takes"), "{afterwards}: {text}");
        }
    }
}

#[test]
fn a_creature_that_left_in_sight_stays_in_the_players_recap() {
    let mut campaign = played();
    play(&mut campaign, "clear all");
    assert!(written(Export::Fight, &campaign, true).contains("Brute takes damage"));
}

#[test]
fn damage_is_added_up_across_a_change_of_name() {
    let mut campaign = played();
    play(&mut campaign, "set Ada name=Adela\nhit Adela 1");
    assert!(written(Export::Fight, &campaign, true).contains("**Damage taken:** Adela (25)."));
}

#[test]
fn an_earlier_fight_is_recapped_on_request() {
    let mut campaign = played();
    play(&mut campaign, "end\nfight\nhit Brute 9 cold");
    let recap = |back| Export::Fight.write(&campaign, Choices { for_players: false, back });
    assert!(recap(0).unwrap().contains("9 cold") && !recap(0).unwrap().contains("17 slashing"));
    assert!(recap(1).unwrap().contains("17 slashing") && !recap(1).unwrap().contains("9 cold"));
    assert!(recap(2).unwrap_err().message.contains("2 fights"));
}

#[test]
fn an_evening_starts_after_a_long_break() {
    let mut archive = played().archive().unwrap();
    archive.log[..7].iter_mut().for_each(|entry| entry.played_at -= 86_400);
    let mut campaign = Campaign::in_memory().unwrap();
    campaign.restore(&archive).unwrap();
    let recap = written(Export::Evening, &campaign, false);
    assert!(recap.contains("Ada takes 24") && !recap.contains("Brute takes 17"), "{recap}");
}

#[test]
fn a_name_stays_text_in_every_format() {
    let campaign = played();
    assert!(written(Export::Injuries, &campaign, false).contains("**=Bo \\*\\<b\\>@\u{200b}everyone**"));
    for export in [Export::Cards, Export::Sheet] {
        assert!(written(export, &campaign, false).contains("=Bo *&lt;b&gt;@everyone"));
    }
    for export in [Export::Party, Export::Log] {
        let text = written(export, &campaign, false);
        let cells: Vec<String> =
            csv::Reader::from_reader(text.as_bytes()).deserialize::<Vec<String>>().flat_map(Result::unwrap).collect();
        assert!(cells.iter().any(|cell| cell.starts_with("'=Bo")) && !cells.iter().any(|cell| cell.starts_with('=')));
    }
}

#[test]
fn the_deck_has_a_card_for_every_injury() {
    let (campaign, deck) = (played(), written(Export::Deck, &played(), false));
    assert!(campaign.table().pack.injuries.values().all(|def| deck.contains(&format!("<h2>{}", def.name))));
    assert!(deck.contains("Torn Muscle (arm)") && deck.contains("healing equal to the damage"));
}

#[test]
fn the_party_imports_again_with_its_sheets() {
    let (campaign, mut copy) = (played(), Campaign::in_memory().unwrap());
    import(&mut copy, &written(Export::Party, &campaign, false)).unwrap();
    assert_eq!(
        (&copy.table().creatures[0].sheet, copy.table().creatures[0].hp),
        (&campaign.table().creatures[0].sheet, 36)
    );
    assert_eq!(copy.table().creatures[1].name, campaign.table().creatures[1].name);
}

#[test]
fn the_campaign_imports_again_equal_and_one_undo_takes_it_back() {
    let (text, mut copy) = (written(Export::Campaign, &played(), false), Campaign::in_memory().unwrap());
    import(&mut copy, &text).unwrap();
    assert_eq!(written(Export::Campaign, &copy, false), text);
    play(&mut copy, "next\nundo\nundo");
    assert_eq!(copy.archive().unwrap(), Campaign::in_memory().unwrap().archive().unwrap());
    play(&mut copy, "redo");
    assert_eq!(written(Export::Campaign, &copy, false), text);
    assert!(import(&mut copy, &text).unwrap_err().contains("not empty"));
}

#[test]
fn a_campaign_with_more_values_than_other_json_may_have_imports_again() {
    let mut archive = played().archive().unwrap();
    // A comma counts as a value wherever it stands.
    let entry = Entry { line: ",".repeat(10_000), ..archive.log[0].clone() };
    archive.log = (1..=301).map(|id| Entry { id, ..entry.clone() }).collect();
    let (text, mut copy) = (archive.write().unwrap(), Campaign::in_memory().unwrap());
    assert!(text.matches(',').count() > crate::limits::JSON_VALUES);
    import(&mut copy, &text).unwrap();
    assert!(written(Export::Campaign, &copy, false) == text);
}

#[test]
fn a_campaign_played_at_the_limits_imports_again() {
    let (mut campaign, mut copy) = (Campaign::in_memory().unwrap(), Campaign::in_memory().unwrap());
    play(&mut campaign, "add Bo level=1\nadd Cy level=1 vulnerable=fire\nfight Bo=9 Cy=1\nhit Cy 1000000 fire");
    play(&mut campaign, &"move Bo 100000\n".repeat(11));
    import(&mut copy, &written(Export::Campaign, &campaign, false)).unwrap();
    assert_eq!(copy.table(), campaign.table());
}

#[test]
fn a_campaign_is_known_in_a_code_fence_and_when_it_is_cut_short() {
    let (text, mut copy) = (written(Export::Campaign, &played(), false), Campaign::in_memory().unwrap());
    assert!(import(&mut copy, &text[..text.len() - 9]).unwrap_err().contains("cut short"));
    import(&mut copy, &format!("```json\n{text}```")).unwrap();
    assert_eq!(written(Export::Campaign, &copy, false), text);
}

#[test]
fn a_creature_that_is_hidden_later_is_not_named_as_arriving() {
    let mut campaign = played();
    play(&mut campaign, "add goblin x2\nhide goblin2");
    assert!(!written(Export::Log, &campaign, true).contains("Goblin 2"));
}

#[test]
fn a_creature_that_left_hidden_stays_out_of_an_earlier_fight() {
    let mut campaign = played();
    play(&mut campaign, "end\nhide Brute\nfight\nremove Brute\nend");
    let recap = Export::Fight.write(&campaign, Choices { for_players: true, back: 1 }).unwrap();
    assert!(recap.contains("Ada takes 24") && !recap.contains("Brute"), "{recap}");
}

#[test]
fn a_fault_in_an_edited_campaign_is_named() {
    let sound = json!(played().archive().unwrap());
    for (pointer, value, cause) in [
        ("/woundbook", json!(99), "newer Woundbook"),
        ("/table/creatures/0/hp", json!("many"), "table.creatures[0].hp"),
        ("/table/creatures/1/hp", json!(12.5), "table.creatures[1].hp: invalid type"),
        ("/table/creatures/1/status", json!([]), "table.creatures[1].status"),
        ("/table/creatures/0/hp", json!(2_000_000_000), "hp is too large"),
        ("/table/creatures/1/id", json!(1), "ids must rise"),
        ("/table/creatures/0/injuries/0/id", json!("hiccups"), "Ada: The rules have no injury hiccups"),
        ("/table/scene/fight/current", json!(77), "nobody's turn"),
        ("/log/0/line", json!("\u{1b}[2J"), "control character"),
    ] {
        let mut edited = sound.clone();
        *edited.pointer_mut(pointer).unwrap() = value;
        let refusal = import(&mut Campaign::in_memory().unwrap(), &edited.to_string()).unwrap_err();
        assert!(refusal.contains(cause), "{refusal}");
    }
}

fn numbers<'a>(json: &'a mut Value, found: &mut Vec<&'a mut Value>) {
    match json {
        Value::Array(items) => items.iter_mut().for_each(|item| numbers(item, found)),
        Value::Object(fields) => fields.values_mut().for_each(|value| numbers(value, found)),
        Value::Number(_) => found.push(json),
        _ => {}
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(4), failure_persistence: None, ..ProptestConfig::with_cases(100) })]

    #[test]
    fn an_edited_campaign_is_refused_or_can_be_played(
        edits in prop::collection::vec((any::<Index>(), select(vec![0, 1, 3, -1, 255, 1_000_000, -1_000_000, i32::MAX])), 1..4),
    ) {
        let (mut json, mut campaign) = (json!(played().archive().unwrap()), Campaign::in_memory().unwrap());
        let mut found = Vec::new();
        numbers(&mut json["table"], &mut found);
        for (place, number) in edits {
            let place = place.index(found.len());
            *found[place] = number.into();
        }
        if import(&mut campaign, &json.to_string()).is_ok() {
            *campaign.random() = crate::dice::Random::seeded(4);
            let script = "show\nshow Ada\nnext\nnext\nnext\nmove Ada 10\nhit Ada 30 acid + 9 crit\nheal Ada 9\nfall Ada 50\n\
                          end\nfix Ada broken-leg\nrest short\nrest long\nwait 2h\nundo";
            script.lines().for_each(|line| _ = campaign.run(line, DiceMode::Auto));
            <Export as strum::VariantArray>::VARIANTS.iter().for_each(|export| _ = export.write(&campaign, Choices::default()));
        }
    }
}
