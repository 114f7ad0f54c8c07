use crate::creature::{Rank, Status};
use crate::dice::DiceMode;
use crate::import::{Batch, Fate, Need, Preview};
use crate::pack::Edition;
use crate::store::Campaign;

fn batch(campaign: &Campaign, files: &[&str]) -> Batch {
    let mut batch = Batch::default();
    files.iter().for_each(|file| batch.read("party.csv", Ok(file.as_bytes()), &|_, _| {}));
    batch.settle(&campaign.table().pack);
    batch
}

fn import(campaign: &mut Campaign, file: &str) -> Preview {
    batch(campaign, &[file]).carry_out(campaign).unwrap()
}

fn playing(script: &str) -> Campaign {
    let mut campaign = Campaign::in_memory().unwrap();
    script.lines().for_each(|line| _ = campaign.run(line, DiceMode::Auto).unwrap());
    campaign
}

#[test]
fn one_undo_takes_back_a_whole_import() {
    let mut campaign = playing("add Cy level=1");
    let before = campaign.table().clone();
    import(&mut campaign, "Name,Level,Con,HP\nAda,5,14,31/38\nBo,5,12,27");
    assert_eq!(campaign.table().creatures.iter().map(|it| it.hp).collect::<Vec<_>>(), [0, 31, 27]);
    campaign.run("undo", DiceMode::Auto).unwrap();
    assert_eq!(*campaign.table(), before);
}

#[test]
fn a_level_up_keeps_injuries_damage_and_what_the_file_cannot_say() {
    let script = "add Ada level=5 con=14 str=17 hp=38 feats=tough missing=left-arm surgeon=5\nhit Ada 10\ninjure Ada broken-ribs";
    let mut campaign = playing(script);
    let done = import(&mut campaign, "Name,Level,Con,HP\nADA,6,14,45/45");
    let ada = &campaign.table().creatures[0];
    assert_eq!((ada.sheet.rank, ada.hp, ada.injuries.len(), &*ada.name), (Rank::Level(6), 35, 1, "Ada"));
    assert_eq!((ada.sheet.abilities.0[0], ada.sheet.body.missing.len(), ada.sheet.surgeon), (17, 1, Some(5)));
    assert_eq!(
        done.arrivals[0].fate,
        Fate::Updated("level 5 to 6, hit point maximum 38 to 45, threshold 23 to 24".into())
    );
}

#[test]
fn an_update_does_not_wake_the_dying() {
    let mut campaign = playing("add Ada level=5 hp=10\nhit Ada 10");
    import(&mut campaign, "Name,Level,Con,HP\nAda,6,14,45");
    assert_eq!((campaign.table().creatures[0].status, campaign.table().creatures[0].hp), (Status::Dying, 0));
}

#[test]
fn the_same_file_again_writes_nothing() {
    let mut campaign = playing("");
    import(&mut campaign, super::BEYOND);
    assert_eq!(import(&mut campaign, super::BEYOND).arrivals[0].fate, Fate::Unchanged);
    assert_eq!(campaign.log(9).unwrap().len(), 1);
    let stored = serde_json::json!(campaign.archive().unwrap()).to_string().to_lowercase();
    assert!(stored.contains("tough") && stored.contains("lucky feat") && !stored.contains("someone-private"));
}

#[test]
fn a_missing_figure_is_answered_or_the_creature_is_skipped() {
    let campaign = playing("");
    let mut batch = batch(&campaign, &["Name,Level,Con\nAda,5,\nBo,,12"]);
    assert!(batch.found[0].answer(Need::Constitution, "+2").is_err());
    batch.found[0].answer(Need::Constitution, "14").unwrap();
    let preview = batch.preview(&campaign).unwrap();
    assert_eq!(preview.table.stats_of(&preview.arrivals[0].creature).threshold(), 19);
    assert_eq!(preview.skipped[0].reason, "It has no level, which its threshold needs.");
}

#[test]
fn a_slip_in_a_feats_name_is_pointed_out() {
    let batch = batch(&playing(""), &["Name,Level,Con,Feats\nAda,5,14,\"Sheild Master, Lucky\""]);
    assert_eq!(
        super::notes(&batch.found[0], crate::import::Figure::Feats),
        "\"Sheild master\" is not counted. Is it Shield Master?"
    );
}

#[test]
fn of_two_with_one_name_the_later_is_taken_and_a_bad_file_sinks_neither() {
    let batch = batch(&playing(""), &["Name,Level,Con\nAda,5,14", "nonsense", "Name,Level,Con\nAda,6,14"]);
    assert_eq!(
        (batch.found[0].sheet.rank, batch.found.len(), batch.skipped.len(), batch.unread.len()),
        (Rank::Level(6), 1, 1, 1)
    );
}

#[test]
fn monsters_are_known_to_every_campaign_and_a_chosen_body_outlasts_a_new_import() {
    let (home, mut first, mut second) = (tempfile::tempdir().unwrap(), playing(""), playing(""));
    [&mut first, &mut second].into_iter().for_each(|campaign| campaign.use_own_monsters(home.path()).unwrap());
    import(&mut first, super::FOUNDRY_MONSTERS);
    assert_eq!(first.log(9).unwrap(), []);
    second.run("add cinder x2", DiceMode::Auto).unwrap();
    assert_eq!(&*second.table().creatures[1].name, "Cinder Drake 2");

    first.correct_own_monster("cinder", [("legs".into(), "6".into())]).unwrap();
    assert_eq!(import(&mut first, super::FOUNDRY_MONSTERS).arrivals[1].fate, Fate::Replaced);
    assert_eq!(first.bestiary().find("cinder", Edition::Y2014).unwrap().body.legs, 6);
    first.remove_own_monsters(&["cinder drake".into()]).unwrap();
    assert!(second.run("add cinder", DiceMode::Auto).is_err());
}

#[test]
fn a_bestiary_from_a_newer_release_is_left_alone() {
    let home = tempfile::tempdir().unwrap();
    rusqlite::Connection::open(home.path().join("bestiary.sqlite"))
        .unwrap()
        .pragma_update(None, "user_version", 99)
        .unwrap();
    assert!(playing("").use_own_monsters(home.path()).unwrap_err().message.contains("newer Woundbook"));
}
