//! Every command, with what help and completion say about it.

use std::sync::LazyLock;

use super::tokens::Item;
use crate::command::{Key, Verb};
use crate::feature::Circumstance;
use crate::pack::RollKind;
use crate::word::{Miss, choose, variants};

/// Flags that came after the first release. They take no short form from an older one, and no action's name.
pub(super) const LATER_FLAGS: &[&str] = &[
    "split",
    "turns",
    "ally-near",
    "charged",
    "sunlight",
    "bright-light",
    "in-water",
    "unseen",
    "opportunity",
    "lair",
];

pub struct Spec {
    pub verb: Verb,
    /// The words after the name. Completion reads its capitals: WHO, DAMAGE, INJURY and so on.
    pub usage: &'static str,
    pub about: &'static str,
    pub example: &'static str,
    flags: &'static [&'static str],
    /// It takes the flags for what the program cannot see.
    told: bool,
    /// Its own flags and keys that came after the first release, each key with its `=`.
    later: &'static str,
    pub(super) keys: &'static [&'static str],
    more_keys: fn() -> &'static [&'static str],
    /// The release that brought it. A short form keeps the meaning that it had first.
    since: u8,
}

impl Spec {
    pub fn of(verb: Verb) -> &'static Self {
        &COMMANDS[verb as usize]
    }

    pub(super) fn named(word: &Item) -> Result<&'static Self, Miss> {
        let until = |release| {
            choose(&word.text, COMMANDS.iter().filter(|spec| spec.since <= release).map(|spec| (spec.name(), spec)))
        };
        until(1).or_else(|_| until(2))
    }

    pub fn name(&self) -> &'static str {
        self.verb.into()
    }

    pub fn all_flags(&self) -> Vec<&'static str> {
        let told = variants::<Circumstance>().map(|it| it.0).filter(|_| self.told);
        self.flags.iter().copied().chain(told).collect()
    }

    /// A flag or key that came later takes no short form from an older one.
    pub(super) fn is_later(&self, word: &str, is_key: bool) -> bool {
        let mut later = if self.later.contains(word) { self.later } else { "" }.split_ascii_whitespace();
        if is_key {
            later.any(|it| it.strip_suffix('=') == Some(word))
        } else {
            LATER_FLAGS.contains(&word) || later.any(|it| it == word)
        }
    }

    pub fn all_keys(&self) -> Vec<&'static str> {
        [self.keys, (self.more_keys)()].concat()
    }

    /// A number may come straight after its creature's name.
    pub(super) fn takes_amount(&self) -> bool {
        let after = self.usage.split_whitespace().nth(1).unwrap_or_default();
        ["DAMAGE", "AMOUNT", "FEET", "TOTAL", "N]"].iter().any(|word| after.trim_start_matches('[').starts_with(word))
    }

    const fn does(self, about: &'static str, example: &'static str) -> Self {
        Self { about, example, ..self }
    }

    const fn flags(self, flags: &'static [&'static str]) -> Self {
        Self { flags, ..self }
    }

    const fn keys(self, keys: &'static [&'static str]) -> Self {
        Self { keys, ..self }
    }

    const fn more_keys(self, more_keys: fn() -> &'static [&'static str]) -> Self {
        Self { more_keys, ..self }
    }

    const fn told(self) -> Self {
        Self { told: true, ..self }
    }

    const fn later(self, later: &'static str) -> Self {
        Self { later, ..self }
    }

    const fn since(self, since: u8) -> Self {
        Self { since, ..self }
    }
}

const fn spec(verb: Verb, usage: &'static str) -> Spec {
    Spec {
        verb,
        usage,
        about: "",
        example: "",
        flags: &[],
        told: false,
        later: "",
        keys: &[],
        more_keys: || &[],
        since: 1,
    }
}

/// The keys with which a condition carries a modifier.
pub(super) fn modifier_keys() -> &'static [&'static str] {
    static ROLLS: LazyLock<Vec<String>> = LazyLock::new(|| RollKind::all().map(|kind| kind.to_string()).collect());
    static KEYS: LazyLock<Vec<&str>> =
        LazyLock::new(|| ROLLS.iter().map(String::as_str).chain(["ac", "speed", "max-hp"]).collect());
    &KEYS
}

const LATER_SHEET_KEYS: &str = "by= note= xp= class= subclass= species= features= spells= slots= spell-ability= spell-dc= \
    spell-attack= always= ask= never= slots-left= uses-left=";
const USE_FLAGS: &[&str] = &["adv", "dis", "ranged", "melee", "crit", "half", "evasion", "pass"];
const USE_KEYS: &[&str] = &["level", "form", "hands", "bonus", "reduce", "adv", "dis", "evasion", "pass"];

/// In the order of [`Verb`].
pub static COMMANDS: &[Spec] = &[
    spec(Verb::Add, "MONSTER [xN] [KEY=VALUE...]")
        .does("Add a character (level=), a monster of your own (cr=) or one from the bestiary", "add goblin x4")
        .flags(&["hidden", "ally", "group"])
        .keys(&["by"])
        .later(LATER_SHEET_KEYS)
        .more_keys(Key::names),
    spec(Verb::Set, "WHO KEY=VALUE...")
        .does("Correct anything; it never counts as damage or healing", "set Ada hp=20 armor=none")
        .later(LATER_SHEET_KEYS)
        .more_keys(Key::names),
    spec(Verb::Action, "WHO NAME +N DAMAGE | save ABILITY DC DAMAGE | heal AMOUNT | none")
        .does("Give a creature an attack, a save action or healing", "action Ada sword +7 1d8+4 slashing x2")
        .flags(&[
            "ranged",
            "thrown",
            "spell",
            "magical",
            "silvered",
            "adamantine",
            "bonus",
            "reaction",
            "legendary",
            "lair",
            "negates",
            "drains",
        ])
        .keys(&[
            "targets",
            "uses",
            "recharge",
            "cost",
            "hands",
            "condition",
            "for",
            "was",
            "ability",
            "properties",
            "mastery",
            "escape",
        ])
        .later("ability= properties= mastery= escape="),
    spec(Verb::Show, "[WHO]").does("Show the party or the fight, or one creature with its reasons", "show Ada"),
    spec(Verb::Odds, "WHO attack|hit|save|vs|fall|death ...")
        .does("Work out the exact chances of injury, dropping and death", "odds Ada attack +6 2d8+4 slashing")
        .flags(&[
            "adv",
            "dis",
            "crit",
            "spell",
            "magical",
            "silvered",
            "adamantine",
            "half",
            "ranged",
            "melee",
            "negates",
            "evasion",
            "pass",
            "drains",
        ])
        .keys(&[
            "die",
            "reduce",
            "bonus",
            "hands",
            "adv",
            "dis",
            "evasion",
            "pass",
            "condition",
            "for",
            "damage",
            "landing",
            "level",
        ])
        .later("level=")
        .told(),
    spec(Verb::Fight, "[WHO=TOTAL...]")
        .does("Start a fight; those with no total roll initiative", "fight Ada=15 Bo=9")
        .flags(&["grouped"])
        .keys(&["surprised"]),
    spec(Verb::Next, "[WHO]").does("Begin the next turn, or play the turns up to someone's", "next"),
    spec(Verb::End, "").does("End the fight", "end"),
    spec(Verb::Initiative, "WHO [TOTAL]")
        .does("Move a creature in the order", "initiative Ada after=Bo")
        .keys(&["before", "after"]),
    spec(Verb::Hit, "WHO DAMAGE")
        .does("Deal damage from a hit", "hit Ada 12 slashing + 2d6 fire crit")
        .flags(&["crit", "spell", "magical", "silvered", "adamantine", "half", "ranged"])
        .keys(&["die", "reduce", "by"])
        .later("ranged by=")
        .told(),
    spec(Verb::Attack, "WHO TARGET [ACTION] [xN]")
        .does("Roll an action or a multiattack from a creature's sheet", "attack Ogre Ada greatclub")
        .flags(&[
            "adv",
            "dis",
            "ranged",
            "melee",
            "crit",
            "spell",
            "magical",
            "silvered",
            "adamantine",
            "half",
            "split",
            "turns",
        ])
        .keys(&["hands", "bonus", "reduce", "adv", "dis", "evasion", "pass"])
        .told(),
    spec(Verb::Save, "WHO ABILITY DC [DAMAGE]")
        .does("Each target saves, for half", "save Ada,Bo dex 15 8d6 fire")
        .flags(&["negates", "adv", "dis", "evasion", "pass", "drains", "spell", "magical"])
        .keys(&["adv", "dis", "evasion", "pass", "condition", "for", "die", "reduce"])
        .told(),
    spec(Verb::Fall, "WHO FEET").does("Fall from a height", "fall Ada 40").keys(&["damage", "landing"]),
    spec(Verb::Move, "WHO FEET").does("Move, with all that it costs the injured", "move Ada 20").flags(&[
        "anyway",
        "pushed",
        "teleported",
    ]),
    spec(Verb::Roll, "WHO TEST | DICE [xN]")
        .does(
            "Roll an attack, check or save with every penalty applied, or dice such as 4d6kh3+2",
            "roll Ada athletics",
        )
        .flags(&["hearing", "sight", "adv", "dis"])
        .keys(&["bonus", "hands", "dc"])
        .told(),
    spec(Verb::Heal, "WHO AMOUNT")
        .does("Heal by magic, which also treats injuries", "heal Ada 2d4+2")
        .flags(&["mundane"]),
    spec(Verb::Temp, "WHO AMOUNT").does("Give temporary hit points", "temp Ada 10"),
    spec(Verb::Condition, "WHO +CONDITION|-CONDITION...")
        .does("Add or end conditions, the SRD's or your own", "condition Ada +bless for=1m")
        .keys(&["for", "until", "turns", "level", "by", "damage", "save-ends", "resist", "immune", "vulnerable"])
        .later("by= damage= save-ends= resist= immune= vulnerable=")
        .more_keys(modifier_keys),
    spec(Verb::Deathsave, "WHO").does("Roll a death save by hand", "deathsave Ada"),
    spec(Verb::Stabilize, "WHO").does("Make the dying stable", "stabilize Ada"),
    spec(Verb::Down, "WHO").does("Drop a creature to 0 hit points, wherever they are kept", "down Ada"),
    spec(Verb::Kill, "WHO").does("Kill a creature", "kill Ogre"),
    spec(Verb::Revive, "WHO").does("Bring back the dead, injuries and all", "revive Ada hp=1").keys(&["hp"]),
    spec(Verb::Recharge, "WHO").does("Roll to recharge a spent action", "recharge Dragon"),
    spec(Verb::Fix, "WHO INJURY")
        .does("Try a quick fix", "fix Ada broken-leg by=Bo")
        .flags(&["healer"])
        .keys(&["by", "limb", "hands"]),
    spec(Verb::Repair, "WHO")
        .does("Repair damaged armor", "repair Ada by=Bo mending")
        .flags(&["mending"])
        .keys(&["by", "hands"]),
    spec(Verb::Surgery, "WHO INJURY by=SURGEON")
        .does("Plan surgery for the next long rest", "surgery Ada broken-leg by=Bo")
        .flags(&["medicine", "cancel"])
        .keys(&["by", "limb", "hands"]),
    spec(Verb::Rest, "short|long [WHO] [WHO=HIT-DICE...]")
        .does("Rest the party or those named, spending Hit Dice on a short rest", "rest short Ada=2"),
    spec(Verb::Spend, "WHO [N]").does("Spend more Hit Dice after a short rest", "spend Ada 1"),
    spec(Verb::Wait, "TIME").does("Let time pass", "wait 10m"),
    spec(Verb::Clock, "[HH:MM]")
        .does("Show the time, or set it with no time passing", "clock 14:20 day=2")
        .keys(&["day"]),
    spec(Verb::Injure, "WHO INJURY")
        .does("Give an injury by hand", "injure Ada broken-leg limb=left-leg")
        .keys(&["limb", "damage"]),
    spec(Verb::Cure, "WHO INJURY").does("End an injury by hand", "cure Ada broken-leg").keys(&["limb"]),
    spec(Verb::Hold, "WHO left|right|both ITEM").does("Say what a hand holds, or none", "hold Ada right longsword"),
    spec(Verb::Armor, "WHO off|on|new [light|medium|heavy]")
        .does("Take armor off, put it back on, or replace it", "armor Ada new heavy ac=18")
        .flags(&["magic"])
        .keys(&["ac"]),
    spec(Verb::Hide, "WHO").does("Hide creatures from the players", "hide Ogre"),
    spec(Verb::Reveal, "WHO").does("Show them to the players again", "reveal Ogre"),
    spec(Verb::Remove, "WHO").does("Take creatures off the table", "remove goblins"),
    spec(Verb::Clear, "").does("Remove the dead monsters, or all monsters", "clear").flags(&["all"]),
    spec(Verb::Bestiary, "[MONSTER]")
        .does("Search the monsters, or read one", "bestiary type=undead cr=1-3")
        .keys(&["type", "cr"]),
    spec(Verb::Prepare, "[ENCOUNTER MONSTER [xN] [KEY=VALUE...]]")
        .does("Add monsters to an encounter for later, or list the encounters", "prepare Ambush goblin x4"),
    spec(Verb::Deploy, "ENCOUNTER").does("Bring a prepared encounter to the table", "deploy Ambush").flags(&["hidden"]),
    spec(Verb::Forget, "ENCOUNTER")
        .does("Delete a prepared encounter, or one line of it", "forget Ambush")
        .keys(&["line"]),
    spec(Verb::Option, "[OPTION [VALUE]]").does("List the options, or change one", "option save-trigger total"),
    spec(Verb::Dice, "[characters|monsters|all real|ours]").does("Choose who rolls real dice", "dice monsters real"),
    spec(Verb::Use, "WHO FEATURE [TARGET] [AMOUNT]")
        .does("Use a feature, a trait or a potion", "use Ada potion-of-healing")
        .flags(USE_FLAGS)
        .keys(USE_KEYS)
        .told()
        .since(2),
    spec(Verb::Cast, "WHO SPELL [TARGET] [xN]")
        .does("Cast a spell, and spend its slot", "cast Ada fireball Ogre level=4")
        .flags(USE_FLAGS)
        .keys(USE_KEYS)
        .told()
        .since(2),
    spec(Verb::Shape, "WHO MONSTER | WHO none")
        .does("Take a monster's form, by Wild Shape or as by Polymorph", "shape Ada brown bear")
        .keys(&["by"])
        .since(2),
    spec(Verb::Within, "WHO ZONE TARGET | WHO ZONE none")
        .does("Say who is now inside an aura or a zone", "within Ada aura-of-protection Bo")
        .flags(&["enters"])
        .since(2),
    spec(Verb::Escape, "WHO").does("Try to break free of a grapple, a web or the like", "escape Ada").since(2),
    spec(Verb::Spells, "[SPELL]")
        .does("Search the spells, or read one", "spells class=cleric level=1-2")
        .keys(&["class", "level", "school"])
        .since(2),
    spec(Verb::Downtime, "[DAYS]")
        .does("Let days pass with rests, surgery and healing, or see the chances of recovery", "downtime 7d")
        .flags(&["real"])
        .since(2),
    spec(Verb::Difficulty, "[ENCOUNTER]")
        .does("Rate the monsters at the table, or a prepared encounter", "difficulty")
        .since(2),
    spec(Verb::Xp, "[WHO [AMOUNT]]")
        .does("Give characters experience, share out what monsters are worth, or list it", "xp party 100")
        .since(2),
    spec(Verb::Note, "WHO TEXT...")
        .does("Keep a note on a creature, which players never see", "note Ogre has the cellar key")
        .since(2),
    spec(Verb::Undo, "").does("Take back the last command, with all that followed from it", "undo"),
    spec(Verb::Redo, "").does("Do it again, with the same dice", "redo"),
    spec(Verb::Amend, "WORDS...").does("Do the last command again with more words, keeping its dice", "amend crit"),
    spec(Verb::Succeed, "WHO").does("Turn a save that the last command failed into a success", "succeed Dragon"),
    spec(Verb::Correct, "N LINE")
        .does("Replace entry N of the log, and play what followed again", "correct 1 add Ada level=6 hp=60")
        .since(2),
    spec(Verb::Insert, "N LINE")
        .does("Put a forgotten command in before entry N", "insert 2 set Ada resist=slashing")
        .since(2),
    spec(Verb::Retract, "N").does("Take entry N out", "retract 4").since(2),
    spec(Verb::Log, "[N]").does("Read back the last entries, with their numbers", "log 20"),
    spec(Verb::Help, "[COMMAND]").does("List the commands, or explain one", "help hit"),
];

#[test]
fn the_manual_lists_every_command() {
    use itertools::Itertools;
    let row = |spec: &Spec| {
        let words = spec
            .flags
            .iter()
            .chain(spec.told.then_some(&"ally-near"))
            .map(|flag| format!("`{flag}`"))
            .chain(spec.keys.iter().map(|key| format!("`{key}=`")));
        let form = format!("{} {}", spec.name(), spec.usage).trim_end().replace('|', "\\|");
        format!("| `{form}` | {}: `{}` | {} |", spec.about, spec.example, words.format(" "))
    };
    let table = format!("| Form | Does | Flags and keys |\n|---|---|---|\n{}", COMMANDS.iter().map(row).join("\n"));
    crate::generated::keep_section_current("docs/commands.md", "commands", &table);
}

#[test]
fn each_verb_has_its_place() {
    let verbs: Vec<_> = COMMANDS.iter().map(|spec| spec.verb).collect();
    assert_eq!(verbs, <Verb as strum::VariantArray>::VARIANTS);
}
