use super::*;

fn extending(changes: &str) -> Result<RuleFile, Faults> {
    RuleFile::read(&format!("extends = \"critical-injuries\"\n{changes}"))
}

fn injury(changes: &str, id: &str) -> InjuryDef {
    extending(changes).unwrap().pack.injuries[&Id::new(id)].clone()
}

#[test]
fn the_built_in_pack_passes_its_own_checks_and_survives_being_stored() {
    let pack = Pack::built_in();
    assert_eq!(RuleFile::read(BUILT_IN).unwrap().pack, pack);
    assert_eq!(pack.checked(), Ok(()));
    assert_eq!((pack.table.len(), pack.injuries.len(), pack.feats.len()), (8, 18, 6));
    assert_eq!(serde_json::from_str::<Pack>(&serde_json::to_string(&pack).unwrap()).unwrap(), *pack);
}

#[test]
fn the_pack_of_format_1_is_known_and_updated_around_its_house_rules() {
    let exported: serde_json::Value =
        serde_json::from_str(include_str!("../../tests/fixtures/format-1/exported.json")).unwrap();
    let mut old: Pack = serde_json::from_value(exported["table"]["pack"].clone()).unwrap();
    assert_eq!(old.updated(), *RuleFile::read(RuleFile::shipped("scarlet-rot").unwrap()).unwrap().pack);
    assert!(old.is_outdated() && !old.updated().is_outdated());
    let [dodging, petrified] = ["dodging", "petrified"].map(Id::new);
    old.conditions[&dodging].effects.pop();
    old.conditions.shift_remove(&Id::new("poisoned"));
    old.injuries[&Id::new("poisoned")].condition = None;
    let updated = old.updated();
    assert!([dodging, petrified].iter().all(|id| updated.conditions[id] == old.conditions[id]) && updated != old);
}

#[test]
fn one_dc_changes_and_the_rest_stays() {
    let mut wanted = Pack::built_in().injuries[&Id::new("broken-leg")].clone();
    wanted.quick_fix = Some(super::definition::QuickFix { dc: 12, result: FixResult::Suspends });
    assert_eq!(injury("[injuries.broken-leg]\nquick-fix.dc = 12", "broken-leg"), wanted);
    assert_eq!(injury("[Injuries.\"Broken Leg\"]\r\nQuick_Fix = { DC = 12 }\r\n", "broken-leg"), wanted);
}

#[test]
fn effects_are_added_removed_or_replaced() {
    let effects = |change: &str| injury(&format!("[injuries.befuddled]\n{change}"), "befuddled").effects;
    assert_eq!(effects("effects.add = [{ ac = -1 }]")[1..], [Effect::Wanders(10), Effect::Ac(-1)]);
    assert_eq!(effects("effects.remove = \"modifier\""), [Effect::Wanders(10)]);
    assert_eq!(effects("effects = [\"half-speed\"]"), [Effect::HalfSpeed]);
    assert_eq!(effects("effects = false"), []);
}

#[test]
fn short_forms_mean_the_same_as_long_ones() {
    let short = r#"[{ speed = -5 }, { damage = "1d6 Necrotic" }, { disadvantage = "attack" }]"#;
    let long = r#"[{ speed = { feet = -5, minimum = 0, of = "all" } },
        { damage = { amount = "1d6 necrotic", when = "turn-end" } }, { disadvantage = ["attack"] }]"#;
    let [short, long] = [short, long].map(|effects| injury(&format!("injuries.singed.effects = {effects}"), "singed"));
    assert_eq!(short, long);
}

#[test]
fn false_removes_a_field_or_a_definition_with_its_row() {
    assert_eq!(injury("injuries.broken-leg.surgery = false", "broken-leg").surgery, None);
    assert_eq!(injury("injuries.broken-leg.death-saves = false", "broken-leg").death_saves, 0);
    let pack = extending("injuries.spinal-injury = false\nfeats.tough = false").unwrap().pack;
    assert_eq!((pack.table_faces(), pack.injuries.len(), pack.feats.len()), (7, 17, 5));
}

#[test]
fn rows_are_weighted_removed_added_or_replaced() {
    let pack = extending("[table]\ncollapsed-lung = 0\nbroken-ribs = 3\nbroken-arm = false\nsinged = 2").unwrap().pack;
    let rows = [3, 4, 8, 9].map(|face| pack.table_row(face).unwrap().as_str());
    assert_eq!((pack.table_faces(), rows), (10, ["broken-ribs", "foreign-object", "crushed-fingers", "singed"]));
    assert_eq!(extending("replace = [\"table\"]\ntable.singed = 2").unwrap().pack.table_faces(), 2);
}

#[test]
fn a_file_sets_only_the_options_that_it_names() {
    let file = extending("[options]\nmassive-multiple = 2.5\ncrit-trigger = false\nedition = 2024").unwrap();
    let options = file.options_over(Options { rest_removes: false, ..Options::default() });
    assert_eq!(options.massive_multiple.of(10), 25);
    assert_eq!((options.crit_trigger, options.edition, options.rest_removes), (false, Edition::Y2024, false));
}

/// Each line of the file is what follows `extends`, with `|` for a line break, then the line and words of its fault.
#[test]
fn each_mistake_is_shown_once_at_its_line() {
    for case in include_str!("mistakes.txt").lines().filter(|line| !line.starts_with('#')) {
        let (text, wanted) = case.split_once("  =>  ").unwrap();
        let (line, words) = wanted.split_once(' ').unwrap();
        let Faults(faults) = extending(&text.replace(" | ", "\n")).expect_err(case);
        assert_eq!(faults.len(), 1, "{case}: {faults:?}");
        assert_eq!(faults[0].line, line.parse().ok(), "{case}: {faults:?}");
        assert!(faults[0].message.contains(words), "{case}: {faults:?}");
    }
}

#[test]
fn several_mistakes_are_shown_together_in_order() {
    let Faults(faults) = extending("table.singd = 1\nnmae = \"x\"\ninjuries.singed.turns = 0").unwrap_err();
    assert_eq!(faults.iter().map(|fault| fault.line.unwrap()).collect::<Vec<_>>(), [2, 3, 4]);
}

#[test]
fn a_pack_that_forgot_to_extend_is_told_how() {
    assert!(RuleFile::read("name = \"Ours\"").unwrap_err().to_string().contains("extends = \"critical-injuries\""));
}

#[test]
fn deep_or_huge_files_are_refused() {
    let keys: String = (0..400).map(|number| format!("injuries.i{number}.name = \"x\"\n")).collect();
    let deep = format!("name = {}", "[".repeat(100_000));
    let dotted = format!("{}a = 1", "a.".repeat(100_000));
    for (text, cause) in [(deep, "not TOML"), (dotted, "not TOML"), ("#".repeat(2 << 20), "too large"), (keys, "300")] {
        assert!(extending(&text).unwrap_err().to_string().contains(cause), "{cause}");
    }
}

#[test]
fn a_stored_pack_is_held_to_the_same_limits() {
    let mut pack = (*Pack::built_in()).clone();
    pack.table[0] = u32::MAX;
    assert!(pack.checked().unwrap_err().to_string().starts_with("In table.collapsed-lung:"));
}
