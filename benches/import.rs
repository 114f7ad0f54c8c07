//! Times `woundbook import` on 300 and 3,000 pasted stat blocks, and its refusal of a file past the limit.
//!
//! Run it with `cargo bench --bench import`. It fails if ten times the monsters take over twelve times as long.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

fn block(number: usize) -> String {
    format!(
        "Marsh Horror {number}\nLarge monstrosity, unaligned\nArmor Class 15 (natural armor)\n\
         Hit Points {} (10d10 + 30)\nSpeed 30 ft., swim 40 ft.\nSTR DEX CON INT WIS CHA\n\
         18 (+4) 12 (+1) 16 (+3) 5 (-3) 12 (+1) 7 (-2)\nSkills Perception +4, Stealth +4\n\
         Damage Resistances cold; bludgeoning, piercing, and slashing from nonmagical attacks\nChallenge 5 (1,800 XP)\n\
         Amphibious. The horror can breathe air and water.\nActions\n\
         Multiattack. The horror makes three attacks: one with its bite and two with its claws.\n\
         Bite. Melee Weapon Attack: +7 to hit, reach 5 ft., one target. Hit: 13 (2d8 + 4) piercing damage.\n\
         Claw. Melee Weapon Attack: +7 to hit, reach 5 ft., one target. Hit: 11 (2d6 + 4) slashing damage.\n\
         Bog Breath (Recharge 5-6). Each creature in a 30-foot cone must make a DC 14 Constitution saving throw, \
         taking 21 (6d6) poison damage on a failed save, or half as much damage on a successful one.\n\n",
        50 + number % 90
    )
}

/// The best of five runs, in milliseconds, each into an empty data folder.
fn time(file: &Path, imports: bool) -> f64 {
    let once = |_| {
        let home = tempfile::tempdir().unwrap();
        let mut command = Command::new(env!("CARGO_BIN_EXE_woundbook"));
        command.env("WOUNDBOOK_HOME", home.path()).arg("import").arg(file).stdout(Stdio::null()).stderr(Stdio::null());
        let start = Instant::now();
        assert_eq!(command.status().unwrap().success(), imports);
        start.elapsed().as_secs_f64() * 1e3
    };
    (0..5).map(once).fold(f64::MAX, f64::min)
}

fn main() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("monsters.txt");
    let [one, few, many] = [1, 300, 3_000].map(|count| {
        std::fs::write(&file, (0..count).map(block).collect::<String>()).unwrap();
        let time = time(&file, true);
        println!("{count:>5} monsters: {time:>7.1} ms");
        time
    });
    let (whole, net) = (many / few, (many - one) / (few - one));
    println!("3,000 against 300: {whole:.1} times, or {net:.1} without the start-up that one monster also pays");
    std::fs::File::create(&file).unwrap().set_len(1 << 30).unwrap();
    println!("refusing 1 GB: {:.1} ms", time(&file, false));
    assert!(whole <= 12.0, "importing no longer takes time in step with the number of monsters");
}
