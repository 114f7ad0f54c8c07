use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use regex::Regex;

use super::body::body_diagram;
use super::{ASSETS, LOG_ENTRIES, PAGES, Page, View, forms};
use crate::command::{Command, Correction, Edit, Look, QuickEdit, Request, Verb};
use crate::dice::DiceMode;
use crate::store::Campaign;
use crate::syntax::COMMANDS;

pub fn after(lines: &[&str]) -> Campaign {
    let mut campaign = Campaign::in_memory().unwrap();
    campaign.play_demo().unwrap();
    lines.iter().for_each(|line| drop(campaign.run(line, DiceMode::Auto).unwrap()));
    campaign
}

/// The open dialog, with no page around it.
static DIALOG: Page = Page { path: "/", title: "", whole: forms::region, live: forms::region };

fn draw(campaign: &Campaign, page: &Page, query: &[(&str, &str)]) -> String {
    let query: BTreeMap<_, _> = query.iter().map(|&(key, value)| (key.to_owned(), value.to_owned())).collect();
    let (log, undone) = (campaign.log(LOG_ENTRIES).unwrap(), campaign.undone().unwrap());
    let view = View {
        table: campaign.table(),
        log: &log,
        past: &super::Past::read(campaign, page.path, &query),
        pending: &[],
        requests: &[],
        undone: undone.as_ref(),
        campaign: "Test",
        file: None,
        downloaded: None,
        revision: 0,
        bestiary: campaign.bestiary(),
        links: &Default::default(),
        reach: &Default::default(),
        path: page.path,
        query: &query,
    };
    (page.whole)(&view).into_string()
}

/// The commands that a `data-request` or a `data-form` stands for.
fn verbs(attribute: &str, value: &str) -> Vec<String> {
    if attribute == "form" {
        let cases = super::form_tests::CASES.iter().filter(|case| case.0.to_string() == value);
        return cases.map(|case| case.2.split(' ').next().unwrap().to_owned()).collect();
    }
    let verbs = match serde_json::from_str(&value.replace("&quot;", "\"")).unwrap() {
        Request::Play(order) => order.commands.iter().map(Command::verb).collect(),
        Request::Look(Look::Show(_)) => vec![Verb::Show],
        Request::Look(Look::Help(_)) => vec![Verb::Help],
        Request::Look(Look::Difficulty(_)) => vec![Verb::Difficulty],
        Request::Look(Look::Spells(_)) => vec![Verb::Spells],
        Request::Undo => vec![Verb::Undo],
        Request::Redo => vec![Verb::Redo],
        Request::Log { .. } => vec![Verb::Log],
        Request::Correct(Correction { edit: Edit::Insert(_), .. }) => vec![Verb::Insert],
        Request::Correct(Correction { edit: Edit::Retract(_), .. }) => vec![Verb::Retract],
        Request::Correct(_) => vec![Verb::Correct],
        Request::AmendQuickly(QuickEdit::Succeeds(_)) => vec![Verb::Succeed],
        Request::AmendQuickly(_) => vec![Verb::Amend],
        _ => Vec::new(),
    };
    verbs.iter().map(Verb::to_string).collect()
}

#[test]
fn every_command_has_a_button_or_a_form() {
    let moments = [
        after(&["down Tam", "injure Bran melted", "add young red dragon", "attack young Ogre fire-breath @ save=2"]),
        after(&["hit Bran 3", "next", "undo"]),
        after(&["end", "rest short"]),
        after(&[
            "action Ogre Grab +6 1 bludgeoning condition=grappled escape=13",
            "attack Ogre Mira Grab @ attack=19",
            "cast Oda spirit-guardians",
        ]),
    ];
    let (sent, mut offered) = (Regex::new(r#"data-(request|form)="([^"]+)"#).unwrap(), BTreeSet::new());
    for campaign in &moments {
        let pages = PAGES.iter().map(|page| draw(campaign, page, &[]));
        let panels = ["2", "3"].map(|who| draw(campaign, &PAGES[0], &[("who", who)]));
        let dialogs = forms::names().cartesian_product(["1", "2", "3", "4", "8", "9"]).map(|(form, who)| {
            draw(
                campaign,
                &DIALOG,
                &[("form", form), ("on", who), ("who", who), ("injury", "1"), ("id", "spirit-guardians")],
            )
        });
        let corrections = ["line", "insert", "out"].map(|edit| {
            let (last, line) = (campaign.head().to_string(), "temp Bran 1");
            draw(
                campaign,
                &PAGES[0],
                &[("form", "correct"), ("entry", &last), ("edit", edit), ("line", line), ("before", line)],
            )
        });
        for html in pages.chain(panels).chain(dialogs).chain(corrections) {
            offered.extend(sent.captures_iter(&html).flat_map(|found| verbs(&found[1], &found[2])));
        }
    }
    // A command that only looks may have a page instead.
    offered.extend(PAGES.iter().map(|page| page.title.to_lowercase()));
    let missing = COMMANDS.iter().map(|spec| spec.name()).filter(|name| !offered.contains(*name)).collect_vec();
    assert_eq!(missing, [""; 0]);
}

#[test]
fn a_query_that_names_nothing_still_gives_a_page() {
    let campaign = after(&[]);
    for (form, odd) in forms::names().cartesian_product(["", "-1", "99", "99999999999999999999", "é"]) {
        for on in ["2", odd] {
            let query = [
                ("form", form),
                ("on", on),
                ("who", odd),
                ("routine", odd),
                ("action", odd),
                ("injury", odd),
                ("entry", on),
                ("edit", "target"),
                ("to", odd),
                ("id", if on == "2" { "fireball" } else { odd }),
                ("level", odd),
                ("class", odd),
                ("q", odd),
            ];
            assert!(draw(&campaign, &PAGES[0], &query).contains("Ogre’s turn"), "{query:?}");
        }
    }
}

#[test]
fn every_script_that_is_imported_is_served() {
    let import = Regex::new(r#"(?:from|import) "\./([^"]+)""#).unwrap();
    let imported =
        ASSETS.iter().flat_map(|asset| import.captures_iter(asset.body)).map(|it| format!("/assets/{}", &it[1]));
    let imported = imported.collect_vec();
    assert!(imported.contains(&"/assets/live.js".to_owned()));
    assert_eq!(imported.iter().find(|path| ASSETS.iter().all(|asset| asset.path != *path)), None);
}

#[test]
fn a_players_script_imports_only_what_the_players_listener_serves() {
    let import = Regex::new(r#"(?:from|import) "\./([^"]+)""#).unwrap();
    let theirs = || ASSETS.iter().filter(|asset| asset.audience == crate::web::audience::Audience::Player);
    let imported = theirs().flat_map(|asset| import.captures_iter(asset.body)).map(|it| format!("/assets/{}", &it[1]));
    assert_eq!(imported.filter(|path| theirs().all(|asset| asset.path != *path)).collect_vec(), [""; 0]);
}

#[test]
fn the_diagram_follows_the_body_and_its_injuries() {
    let campaign = after(&[
        "add Odd cr=1 hp=50 legs=4 arms=2 wings=2 missing=left-arm",
        "injure Odd broken-leg limb=right-leg-2 @ stand=20",
    ]);
    let table = campaign.table();
    let svg = body_diagram(table, table.creatures.last().unwrap()).into_string();
    let limb = Regex::new(r#"<g class="(\w+)" data-limb="([\w-]+)""#).unwrap();
    let limbs = limb.captures_iter(&svg).map(|found| format!("{} {}", &found[1], &found[2])).collect_vec();
    assert_eq!(limbs.len(), 8);
    let unsound = limbs.iter().filter(|limb| !limb.starts_with("sound")).collect_vec();
    assert_eq!(unsound, ["active right-leg-2", "missing left-arm"]);
}

fn page(path: &str) -> &'static Page {
    PAGES.iter().find(|page| page.path == path).unwrap()
}

fn camp_after(script: &str) -> String {
    let mut campaign = Campaign::in_memory().unwrap();
    script.lines().for_each(|line| drop(campaign.run(line, DiceMode::Auto).unwrap()));
    draw(&campaign, page("/camp"), &[])
}

const PATIENT: &str = "add Ada level=5 hp=40\ninjure Ada broken-ribs";

#[test]
fn a_surgeons_chance_is_that_of_the_morning_when_a_quick_fix_has_worn_off() {
    let script = format!("{PATIENT}\nadd Bo level=5 surgeon=5\ninjure Bo crushed-fingers limb=right-arm\nrest short");
    assert!(camp_after(&script).contains("Bo: DC 15, 35%"));
    assert!(camp_after(&format!("{script}\nsurgery Ada by=Bo")).contains("Planned with Bo: DC 15, 35%"));
}

#[test]
fn the_better_of_tools_and_medicine_is_offered() {
    let camp = |bonuses: &str| camp_after(&format!("{PATIENT}\nadd Bo level=5 {bonuses}"));
    assert!(camp("surgeon=2 medicine=11").contains("Bo: Medicine, DC 20, 60%"));
    let tools = camp("surgeon=2 medicine=3");
    assert!(tools.contains("Bo: DC 15, 40%") && !tools.contains("Medicine, DC"));
}

#[test]
fn camp_offers_hit_dice_to_those_who_have_none() {
    assert!(camp_after("add Ada level=5 hp=40").contains("Give Hit Dice"));
    assert!(!camp_after("add Ada level=5 hp=40 hit-dice=5d8").contains("Give Hit Dice"));
}

#[test]
fn a_card_for_a_treatment_names_its_patient() {
    let mut campaign = after(&["end"]);
    let asked = campaign.run("fix Mira broken-leg by=Oda", DiceMode::Ask).unwrap();
    let crate::tracker::Step::Asks(pending) = asked else { panic!("it asks for the check") };
    assert_eq!(pending.prompt.title, "Oda: mend Mira's Broken Leg");
}

#[test]
fn every_spell_has_a_form_and_a_button() {
    let campaign = after(&["set Mira slots=1,1,1,1,1,1,1,1,1"]);
    let table = campaign.table();
    let (mira, ogre) = (&table.creatures[1], &table.creatures[4]);
    for (id, spell) in table.pack.spells(table.options.edition).iter() {
        let held = table.stats_of(mira).holding(id, spell);
        let name = maud::html! { (spell.name) }.into_string();
        assert!(super::usable::button(table, &held, Some(ogre)).into_string().contains(&name), "{id}");
        let query = [("form", "cast"), ("on", "2"), ("id", id.as_str()), ("level", "9")];
        assert!(draw(&campaign, &DIALOG, &query).contains(&format!("Cast {name}")), "{id}");
    }
}

#[test]
fn a_turn_shows_only_the_spells_that_can_be_paid_for() {
    let turn = |lines: &[&str]| draw(&after(&[lines, &["next Mira"]].concat()), &PAGES[0], &[]);
    assert!(turn(&[]).contains("slot 3</span></span><small>DC 15 Dex · 8d6 fire"));
    let spent = turn(&["set Mira slots-left=0,1,0"]);
    assert!(!spent.contains("<b>Fireball</b>") && spent.contains("slot 2</span></span><small>1d4+1 force ×4"));
}

#[test]
fn a_choice_that_was_not_asked_is_a_button_that_keeps_the_dice() {
    let mut campaign = after(&["attack Ogre Tam Greatclub x2 @ attack=19,19 damage=1,1,4,4"]);
    let html = draw(&campaign, &PAGES[0], &[]);
    assert!(!html.contains("amend @"));
    let second = Regex::new(r#"data-request="([^"]+)">Tam: Uncanny Dodge \(2 of 2\)"#).unwrap();
    let request = second.captures(&html).unwrap()[1].replace("&quot;", "\"");
    assert_eq!(campaign.table().creatures[2].hp, 33 - 6 - 12);
    campaign.submit(serde_json::from_str(&request).unwrap(), DiceMode::Given).unwrap();
    assert_eq!(campaign.table().creatures[2].hp, 33 - 6 - 6);
}

#[test]
fn the_rules_page_offers_a_newer_feature_than_a_sheet_holds() {
    let (mut campaign, rules) = (after(&[]), PAGES.iter().find(|it| it.path == "/rules").unwrap());
    assert!(!draw(&campaign, rules, &[]).contains("data-pack-update"));
    let age = |table: &mut crate::rules::Table| {
        let held = table.creatures.iter_mut().flat_map(|it| &mut it.sheet_mut().derived.features);
        for granted in held.filter(|it| it.id.as_str() == "action-surge") {
            std::sync::Arc::make_mut(&mut granted.feature).passive.triggers.clear();
        }
        Ok(Vec::new())
    };
    campaign.change("age", age).unwrap();
    let page = draw(&campaign, rules, &[]);
    assert!(page.contains("This release has a newer Action Surge.") && page.contains("data-pack-update"));
}
