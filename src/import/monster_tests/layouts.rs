//! One monster, pasted in each of the ways that people have it.

use super::{is_noted, one, read};
use crate::creature::{Ability, Armor, Sheet, Size, Timing};
use crate::import::{Figure, Need};

pub const PLAIN: &str = "Bog Warden
Large fey (hag), neutral evil
Armor Class 15 (hide armor, shield)
Hit Points 45 (6d10 + 12)
Speed 30 ft., swim 20 ft.
STR DEX CON INT WIS CHA
17 (+3) 12 (+1) 14 (+2) 8 (-1) 11 (+0) 9 (-1)
Saving Throws Con +4, Wis +2
Skills Stealth +3
Damage Immunities poison
Condition Immunities charmed, poisoned
Senses darkvision 60 ft., passive Perception 10
Languages Sylvan
Challenge 2 (450 XP)
Speed Burst. The warden is quick in mud.
Actions
Multiattack. The warden makes two pole attacks.
Pole. Melee Weapon Attack: +5 to hit, reach 10 ft., one target. Hit: 10 (2d6 + 3) bludgeoning damage.
Marsh Gas (Recharge 5-6). Each creature in a 30-foot cone must succeed on a DC 12 Constitution saving throw or be poisoned for 1 minute.
Reactions
Sink. The warden ducks.
";

pub const PDF: &str = "and so the chapter ends.
214
BOG WARDEN
Large fey (hag), neutral
evil
Armor Class 15 (hide armor,
shield)
Hit Points 45
(6d10 + 12)
Speed 30 ft.,
swim 20 ft.
STR\nDEX\nCON\nINT\nWIS\nCHA
17 (+3) 12 (+1) 14 (+2) 8 (−1) 11 (+0) 9 (−1)
Saving Throws Con +4,
Wis +2
Skills Stealth +3
Damage Immunities poison
Condition Immunities charmed,
poisoned
Senses darkvision 60 ft., passive
Perception 10
Challenge 2 (450 XP) Proficiency Bonus +2
Speed Burst. The warden is quick in mud. It regains no
hit points in the
Ethereal Plane. It has
AC 10 there.
ACTIONS
Multiattack. The warden makes two pole attacks.
Pole. Melee Weapon Attack: +5 to hit, reach 10
ft., one target.
Hit: 10 (2d6
+ 3) bludg-
eoning damage
Marsh Gas (Recharge
5–6). Each creature in a 30-\u{ad}\u{2010}foot cone must succeed on a DC
215
12 Constitution saving throw or be poisoned for 1 minute.
REACTIONS
Sink. The warden ducks.";

pub const NEWER: &str = "Bog Warden
Large Fey (Hag), Neutral Evil
AC 15    Initiative +1 (11)
HP 45 (6d10 + 12)
Speed 30 ft., Swim 20 ft.
MOD SAVE MOD SAVE MOD SAVE
S tr 17 +3 +3 D ex 12 +1 +1 Con14 +2 +4
I nt 8 −1 1 W is 11 +0 +2 C ha 9 −1 −1
Skills Stealth +3
Immunities Poison; Charmed, Poisoned
Gear Hide Armor, Shield
CR 2 (XP 450; PB +2)
Traits
Speed Burst. The warden is quick in mud.
Actions
Multiattack. The warden makes two Pole attacks.
Pole. Melee Attack Roll: +5, reach 10 ft. Hit: 10 (2d6 + 3) Bludgeoning damage.
Marsh Gas (Recharge 5–6). Constitution Saving Throw: DC 12, each creature in a 30-foot Cone.
Failure: The target has the Poisoned condition for 1 minute.
Reactions
Sink. Trigger: It is hit. Response: The warden ducks.";

pub const MARKDOWN: &str = "---
tags:
  - monster
---
# The Fens
{{monster,frame
> ## [[Bog Warden]]
> ![portrait](warden.png)
>*Large fey (hag), neutral evil*
> ___
> - **Armor Class.** 15 ([hide armor](https://example.com/hide), shield)<br>
> - **Hit Points** :: 45 (6d10 + 12)
> - **Speed:** 30 ft., swim 20 ft.
>
>| | Str. | Dex. | Con. | Int. | Wis. | Cha. |
>|-|:-:|:-:|:-:|:-:|:-:|:-:|
>| **Score** | 17 | 12 | 14 | 8 | 11 | 9 |
>| **Modifier** | +3 | +1 | +2 | -1 | +0 | -1 |
>| **Saving Throw** | +3 | +1 | +4 | -1 | +2 | -1 |
> - **Skills** Stealth +3
> - **Damage Immunities** poison
> - **Condition Immunities** [[Conditions#Charmed|charmed]], poisoned
> - **Challenge** 2 (450 XP) {{bonus **Proficiency Bonus** +2}}
>
> ***Speed Burst.*** The warden is quick in mud.
> ### Actions
> ***Multiattack*** The warden makes two pole attacks.
> :
> _**Pole.** Melee Weapon Attack:_ +5 to hit, reach 10 ft., one target.
> **Hit:** 10 (`2d6 + 3`) bludgeoning damage.
>
> **Marsh Gas** (Recharge 5-6). Each creature in a 30-foot cone must succeed on a DC 12 Constitution saving throw or be poisoned for 1 minute.
> ### Reactions
> #### Sink
> The warden ducks.
}}
## Lairs
***Old Stumps.*** Lore, not an action.";

pub const HTML: &str = "<html><head><title>Fens</title><style>b { x: 1 }</style></head><body><h1 class=\"name\">
<a href=\"#\">Bog Warden</a></h1><p><em>Large fey (hag), neutral evil</em></p>
<table><tr><th>Armor Class</th><td>15 (hide armor, shield)</td></tr>
<tr><th>Hit Points</th>\n<td>45&nbsp;(6d10 + 12)</td></tr><tr><th>Speed</th><td>30 ft., swim 20 ft.</td></tr></table>
<div>STR</div><div>17 (+3)</div><div>DEX</div><div>12 (+1)</div><div>CON</div><div>14</div><div>(+2)</div>
<div>INT</div><div>8 (&minus;1)</div><div>WIS</div><div>11 (+0)</div><div>CHA</div><div>9 (&#8722;1)</div>
<dl><dt>Saving Throws</dt><dd>CON +4, WIS +2</dd><dt>Skills</dt><dd>Stealth +3</dd><dt>Damage Immunities</dt><dd>Poison</dd>
<dt>Condition Immunities</dt><dd>Charmed, Poisoned</dd><dt>Challenge</dt><dd>2 (450 XP)</dd></dl>
<p><em><strong>Speed Burst.</strong></em> The warden is quick in mud.</p><h3>Actions</h3>
<p><b>Multiattack.</b> The warden makes two pole attacks.</p>
<p><b>Pole.</b> <i>Melee Weapon Attack:</i> +5 to hit, reach 10 ft., one target. <i>Hit:</i> 10 (2d6 + 3) bludgeoning damage.</p>
<p><b>Marsh Gas (Recharge 5&ndash;6).</b> Each creature in a 30-foot cone must succeed on a DC 12 Constitution saving throw
or be poisoned for 1 minute.</p><h3>Reactions</h3><p><b>Sink.</b> The warden ducks.</p></body></html>";

fn figures(text: &str) -> Sheet {
    let found = one(text);
    assert_eq!((&found.notes[..], &found.needs[..]), (&[][..], &[][..]), "{text}");
    let mut sheet = found.sheet;
    sheet.actions.iter_mut().for_each(|action| action.text.clear());
    sheet.traits.iter_mut().for_each(|feature| feature.text.clear());
    sheet
}

#[test]
fn a_plain_block_gives_every_figure_and_keeps_its_wording() {
    let sheet = one(PLAIN).sheet;
    assert_eq!((&*sheet.name, &*sheet.kind, sheet.size), ("Bog Warden", "fey", Size::Large));
    assert_eq!((sheet.ac, sheet.armor, sheet.shield.is_some()), (Some(15), Armor::Medium, true));
    assert_eq!((sheet.max_hp, sheet.hit_dice_count(), sheet.speed.swim), (Some(45), 6, 20));
    assert_eq!((sheet.abilities.0, sheet.save(Ability::Con)), ([17, 12, 14, 8, 11, 9], 4));
    assert_eq!((sheet.rank.to_string(), sheet.defences.conditions.len()), ("CR 2".into(), 2));
    assert_eq!((&*sheet.traits[0].name, &*sheet.traits[0].text), ("Speed Burst", "The warden is quick in mud."));
    assert_eq!((sheet.actions[0].damage.to_string(), sheet.multiattack[0][0].times), ("2d6+3 bludgeoning".into(), 2));
    assert_eq!((sheet.actions[1].recharge, sheet.actions[1].targets), (Some(5), Some(3)));
    assert_eq!((sheet.actions[2].timing, &*sheet.actions[2].text), (Timing::Reaction, "The warden ducks."));
}

#[test]
fn every_layout_gives_the_same_sheet() {
    for text in [PDF, NEWER, MARKDOWN, HTML] {
        assert_eq!(figures(text), figures(PLAIN), "{text}");
    }
}

#[test]
fn the_way_it_was_saved_or_typed_changes_nothing() {
    let (top, rest) = PLAIN.split_at(PLAIN.find("Speed Burst").unwrap());
    for text in [
        PLAIN.replace('\n', "\r\n"),
        PLAIN.replace('\n', "\r"),
        PLAIN.replace('\n', "  \n\n\t"),
        PDF.replace('\n', "\n\n"),
        PLAIN.replace(' ', "\u{a0}"),
        format!("# My monsters\n\n{PLAIN}"),
        top.to_uppercase() + rest,
        top.to_lowercase().replace("bog warden", "Bog Warden") + rest,
        top.replace('\n', " ").replacen(" Large", "\nLarge", 1).replacen(" Armor", "\nArmor", 1) + "\n" + rest,
        PLAIN.replace("Armor Class", "AC:").replace("Hit Points", "HP:").replace("Challenge", "CR:"),
        PLAIN.replace("Challenge 2 (450 XP)\n", "").replace("Bog Warden", "Bog Warden (CR 2)"),
        PLAIN.replace("Bog Warden\n", "Bog Warden\nSource: Fens, p. 3\n"),
    ] {
        assert_eq!(figures(&text), figures(PLAIN), "{text}");
    }
}

#[test]
fn a_bad_block_does_not_sink_the_others() {
    let short = PLAIN.replace("Bog Warden", "Short").replace("17 (+3) ", "");
    let huge = PLAIN.replace("Bog Warden", "Vast").replace("Points 45", "Points 99999999999");
    let reading = read(&[PDF, &short, NEWER, &huge, PLAIN].join("\n"));
    assert_eq!(reading.found.iter().map(|found| found.sheet.actions.len()).collect::<Vec<_>>(), [3, 3, 3]);
    let skipped: Vec<_> = reading.skipped.iter().map(|skipped| (&*skipped.name, &skipped.reason[..22])).collect();
    assert_eq!(skipped, [("Short", "Its table has only 5 o"), ("Vast", "The hit point maximum ")]);
}

#[test]
fn what_the_threshold_rests_on_is_asked_for() {
    assert_eq!(one(&PLAIN.replace("Challenge 2 (450 XP)", "Challenge —")).needs, [Need::Rank]);
    assert_eq!(one(&NEWER.replace("Con14", "Con")).needs, [Need::Constitution]);
}

#[test]
fn what_is_assumed_is_said() {
    let summoned =
        one(&NEWER.replace("AC 15", "AC 11 + the spell's level").replace("45 (6d10 + 12)", "30 + 10 a level"));
    assert_eq!((summoned.sheet.ac, summoned.sheet.max_hp), (Some(11), Some(30)));
    assert!(is_noted(&summoned, Figure::Ac, "spell's level") && is_noted(&summoned, Figure::HitPoints, "10 a level"));
    let broken = one(&NEWER.replace("S tr 17 +3 +3 D ex", "STR +3 +3 DEX DEX"));
    assert_eq!(broken.sheet.abilities.0, [16, 12, 14, 8, 11, 9]);
    assert!(is_noted(&broken, Figure::Abilities, "Strength has only a modifier"));
}

#[test]
fn a_wrapped_label_or_list_does_not_start_an_entry() {
    let wrapped = NEWER.replace("Throw: DC 12, each", "Throw:\nDC 12. Each").replace(
        "Reactions\n",
        "Spellcasting. It casts these:\nAt Will: Fog Cloud,\nPlane Shift\nFen Folk\nReactions\n",
    );
    let sheet = one(&wrapped).sheet;
    assert_eq!((sheet.actions.len(), sheet.actions[1].save.as_ref().map(|save| save.dc)), (4, Some(12)));
    assert_eq!(sheet.spells[0].spells, ["fog cloud", "plane shift"]);
}

#[test]
fn ordinary_text_is_no_stat_block() {
    assert_eq!(read("The door has AC 15.\nHit Points 18 are left.\nLarge rats come.").count(), 0);
}

#[test]
fn slips_of_typing_and_of_pdfs_change_no_figure() {
    let slips = [
        ("Speed 30 ft., swim 20 ft.", "Speed 30ft., Swim 20ft."),
        ("Speed 30 ft., swim 20 ft.", "Speed 9 m, swim 6 m"),
        ("Senses darkvision 60 ft., passive Perception 10", "Senses Darkvision 60ft."),
        ("Languages Sylvan", "Languages Common, Sylvan."),
        ("Stealth +3", "Stealth +3."),
        ("Saving Throws", "Saving Throw"),
        ("Damage Immunities poison", "Damage Immunities Poison."),
        ("Damage Immunities poison", "Immune to poison"),
        ("Class 15", "Class 1 5"),
        ("Points 45", "Points 4 5"),
        ("14 (+2)", "1 4 (+2)"),
        ("Warden\n", "Warden\nBook of Bogs, p. 12\n"),
        ("Warden\n", "Warden\nBoB\np12\n"),
        ("Multiattack. ", "Multiattack\n"),
        ("Pole. ", "Pole\n"),
    ];
    for (clean, slip) in slips {
        assert!(PLAIN.contains(clean), "{clean}");
        assert_eq!(one(&PLAIN.replacen(clean, slip, 1)), one(PLAIN), "{slip}");
    }
}

#[test]
fn each_defence_keeps_its_own_label() {
    let lines = "Damage Resistance cold\nVulnerable radiant\nResistance fi re\nImmunity";
    let defences = one(&PLAIN.replace("Damage Immunities", lines)).sheet.defences;
    let words = [defences.resist, defences.vulnerable, defences.immune].map(|list| crate::word::listed(list, "and"));
    assert_eq!(words, ["cold and fire", "radiant", "poison"]);
}

#[test]
fn a_name_may_start_with_a_label() {
    let names = ["Speed Demon", "Treasure Golem", "Source Guardian", "Gear Keeper"];
    let book = names.map(|name| PLAIN.replace("Bog Warden", name)).concat();
    assert_eq!(read(&book).found.iter().map(|found| &found.sheet.name).collect::<Vec<_>>(), names);
}

#[test]
fn of_two_titles_the_name_is_the_one_that_the_block_speaks_of() {
    let titles = [
        "Bog Warden\nKeeper of the Marsh",
        "## Bog Warden\n\n*Keeper of the Marsh*",
        "Things of the Marsh\nBog Warden",
        "The Warden and Its Kin\nBog Warden",
    ];
    for title in titles {
        let found = read(&PLAIN.replace("Bog Warden", title).repeat(2)).found;
        assert_eq!((found[0].sheet.name.as_str(), &found[1..]), ("Bog Warden", &[one(PLAIN)][..]), "{title}");
    }
    assert_eq!(one(&PLAIN.replace("Bog Warden", "Warden of the Week\n## Old Meg")).sheet.name, "Old Meg");
}

#[test]
fn a_score_that_its_modifier_belies_is_noted() {
    assert!(is_noted(&one(&PLAIN.replace("14 (+2)", "4 (+2)")), Figure::Abilities, "Constitution is read as 4"));
}

#[test]
fn figures_may_come_last_in_the_order_of_the_alphabet() {
    let text = "Bog Warden|Actions|Pole: Melee Weapon Attack: +5 to hit, reach 10 ft., one target. Hit: 10 (2d6 + 3) \
                bludgeoning damage.|Attributes|AC|15 (Hide Armor)|Alignment|Neutral Evil|CHA|9|CON|14|Challenge Rating|2|\
                DEX|12|HP|45 (6d10+12)|INT|8|Passive Perception|10|STR|17|Size|Large|Speed|30 ft., swim 20 ft.|Type|fey|WIS|11";
    let (sheet, plain) = (one(&text.replace('|', "\n")).sheet, one(PLAIN).sheet);
    let figures = |it: &Sheet| (it.name.clone(), it.rank, it.size, it.abilities, it.ac, it.max_hp, it.speed);
    assert_eq!(figures(&sheet), figures(&plain));
    assert_eq!(sheet.actions[0].to_hit, Some(5));
}
