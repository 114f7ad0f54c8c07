use std::io::{Cursor, Write};

use super::*;
use crate::creature::{Ability, Armor, Rank};
use crate::import::{Need, TEMPLATE};

const CLEAN: &str = "Name,Level,Con,Max HP,AC,Speed,Armor,Shield,Feats\n\
                     Zoë,5,14,38,18,30,heavy,yes,\"Tough, Shield Master\"\n\
                     Bo,3,9,17,12,25,none,no,\n";

fn party(bytes: impl AsRef<[u8]>) -> Vec<Sheet> {
    let reading = all(bytes);
    assert_eq!(reading.skipped, []);
    reading.found.into_iter().map(|found| found.sheet).collect()
}

pub fn workbook(cells: &str) -> Vec<u8> {
    let relation = |kind: &str, target: &str| {
        let kind = format!("http://schemas.openxmlformats.org/officeDocument/2006/relationships/{kind}");
        format!(r#"<Relationships><Relationship Id="r" Type="{kind}" Target="{target}"/></Relationships>"#)
    };
    let sheet = format!(r#"<worksheet><dimension ref="A1:XFD1048576"/><sheetData>{cells}</sheetData></worksheet>"#);
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in [
        ("_rels/.rels", relation("officeDocument", "xl/workbook.xml")),
        (
            "xl/workbook.xml",
            r#"<workbook><sheets><sheet name="Party" sheetId="1" r:id="r"/></sheets></workbook>"#.into(),
        ),
        ("xl/_rels/workbook.xml.rels", relation("worksheet", "worksheets/sheet1.xml")),
        ("xl/worksheets/sheet1.xml", sheet),
    ] {
        zip.start_file(name, zip::write::SimpleFileOptions::default().compression_level(Some(1))).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

pub const CELLS: &str = r#"<row r="2"><c r="B2" t="str"><v>Name</v></c><c r="C2" t="str"><v>Level</v></c>
    <c r="D2" t="str"><v>Con</v></c></row>
    <row r="3"><c r="B3" t="str"><v>Ada</v></c><c r="C3"><v>5</v></c><c r="D3"><v>14.0</v></c></row>"#;

#[test]
fn a_clean_sheet_is_read() {
    let zoe = &party(CLEAN)[0];
    assert_eq!((zoe.name.as_str(), zoe.rank, zoe.abilities[Ability::Con]), ("Zoë", Rank::Level(5), 14));
    assert_eq!((zoe.max_hp, zoe.ac, zoe.armor, zoe.shield.is_some()), (Some(38), Some(18), Armor::Heavy, true));
    assert_eq!(words(&zoe.feats), ["tough", "shield-master"]);
}

#[test]
fn a_sheet_as_people_save_it_gives_the_same_party() {
    let sheets = [
        "\u{feff}Our party;;;\r\n;;;\r\nPLAYER;CHARACTER;LVL;CONSTITUTION;Hit Points;Armour Class;Speed (ft.);Armour;Shield?;Feats\r\n\
         Sam;Zoë;Fighter 3 / Rogue 2;14 (+2);31/38;18;30 ft.;Plate;X;Tough, Shield Master\r\n;;;\r\n\
         Kim;Bo;3rd;9 (-1);17;12;7,5 m;-;;\r\nTotal;;8;;55\r\n",
        "Name, Level, Con, Max HP, AC, Speed, Armor, Shield, Feats\n\
         Zoë, 5, 14, 38, 18, 30, Heavy, TRUE, Tough, Shield Master\nBo, 3.0, 9, 17, 12, 25, None, FALSE, None",
        "| Name | Level | Con | HP | AC | Speed | Feats |\n|---|---|---|---|---|---|---|\n\
         | Zoë | 5 | 14 | 38 | 18 (chain mail, shield) | 30 | Tough and Shield Master |\n| Bo | 3 | 9 | 17 | 12 | 25 | |",
        "Name\tZoë\tBo\nLevel\t5\t3\nCon\t14\t9\nHP\t38\t17\nAC\t18\t12\nSpeed\t30\t25\nArmor\theavy\t\nShield\tleft\t\n\
         Feats\tTough; Shield Master\t",
    ];
    for sheet in sheets {
        assert_eq!(party(sheet), party(CLEAN), "{sheet}");
    }
    assert_eq!(party(encoding_rs::WINDOWS_1252.encode(CLEAN).0), party(CLEAN));
}

#[test]
fn a_row_taken_for_totals_is_named() {
    let reading = all("Name,Level,Con\nMean,3,12\nMean Jo,3,12\nTotal,6,");
    assert_eq!(reading.found.iter().map(|found| &found.sheet.name).collect::<Vec<_>>(), ["Mean Jo"]);
    let starts: Vec<_> = reading.remarks.iter().filter_map(|remark| remark.split(',').next()).collect();
    assert_eq!(starts, ["\"Mean\" is taken for totals", "\"Total\" is taken for totals"]);
}

#[test]
fn hit_points_beside_a_maximum_are_the_present_ones() {
    for sheet in ["Name,Level,Con,HP\nAda,1,10,31/38", "Name,Level,Con,HP,Max HP\nAda,1,10,31,38"] {
        let found = one(sheet);
        assert_eq!((found.hp, found.sheet.max_hp), (Some(31), Some(38)));
    }
}

#[test]
fn a_modifier_is_never_taken_for_constitution() {
    for sheet in ["Name,Level,Con\nAda,5,+2", "Name,Level,Con (mod)\nAda,5,2", "Name,Level,Con\nAda,5,"] {
        assert_eq!(one(sheet).needs, [Need::Constitution], "{sheet}");
    }
}

#[test]
fn a_bad_row_is_skipped_with_its_cause() {
    let reading = all("Name,CR,Con\nImp,04-Jan,13\n\nOgre,2,lots\nRat,1/8,9\n");
    assert!(reading.skipped[0].reason.contains("Format that column as text"));
    assert!(reading.skipped[1].reason.starts_with("Con in row 4 is \"lots\""), "{:?}", reading.skipped);
    assert_eq!(reading.found[0].sheet.rank.to_string(), "CR 1/8");
}

#[test]
fn an_open_quote_does_not_swallow_rows_in_silence() {
    assert!(all("Name,Level,Con,Feats\nAda,1,10,\"Tough\nBo,2,12,\n").skipped[0].reason.contains("never closed"));
}

#[test]
fn every_column_of_the_template_is_read() {
    let reading = all(TEMPLATE);
    assert_eq!((reading.remarks, reading.found[1].sheet.surgeon), (vec![], Some(6)));
}

#[test]
fn a_workbook_is_read_whatever_range_it_claims() {
    let far = format!(r#"{CELLS}<row r="1048576"><c r="XFD1048576" t="str"><v>-</v></c></row>"#);
    assert_eq!(party(workbook(&far)), party("Name,Level,Con\nAda,5,14"));
}

#[test]
fn a_workbook_that_unpacks_without_end_is_refused() {
    assert!(refusal(workbook(&" ".repeat(crate::limits::UNPACKED as usize))).contains("unpacks to more than"));
}

#[test]
fn each_table_of_a_sheet_is_read_under_its_own_headings() {
    let sheet = "Name,Level,Con,HP\nAda,5,14,30\n\nName,HP,Level,Con,AC\nBo,28,4,16,11\n\nMonsters\nName,CR,Con\nOgre,2,15\n\
                 Name,Initiative,HP\nAda,12,3\n";
    let read = party(sheet)
        .iter()
        .map(|it| (it.name.clone(), it.is_character(), it.abilities[Ability::Con]))
        .collect::<Vec<_>>();
    assert_eq!(read, [("Ada".into(), true, 14), ("Bo".into(), true, 16), ("Ogre".into(), false, 15)]);
}

#[test]
fn a_modifier_that_lost_its_plus_is_asked_about() {
    assert_eq!(one("Name,Level,Con\nAda,5,2").needs, [Need::Constitution]);
    assert_eq!(one("Name,Level,Str,Con\nAda,5,17,4").sheet.abilities[Ability::Con], 4);
}

#[test]
fn remarks_in_cells_are_read_for_what_they_say() {
    let ada = one(
        "Name,Level,Con,HP,AC,Speed,Perception (passive)\nAda,5,14,12 (max 38),15 (no armor or shield),6 squares,15",
    );
    assert_eq!((ada.hp, ada.sheet.max_hp, ada.sheet.speed.walk), (Some(12), Some(38), 30));
    assert_eq!((ada.sheet.armor, ada.sheet.shield, ada.sheet.skills.len()), (Armor::None, None, 0));
    assert_eq!(one("Name,Level,Con,AC\nAda,5,14,16 (18 with shield)").sheet.shield, None);
    assert_eq!(party("Stat,Ada,Bo\nLevel,5,4\nCon,14,12\nHP,30,20")[1].name, "Bo");
}
