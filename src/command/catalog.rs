//! Every command, with what help and completion say about it.

use super::args::Args;
use super::{
    History, Order, Reply, action, conditions, encounters, fighting, harm, keys, looking, odds, recovery, roster,
    settings,
};
use crate::bestiary::Bestiary;
use crate::dice::Played;
use crate::refusal::Refusal;
use crate::rules::Table;

pub(super) type Act = fn(&mut Order) -> Played;
type Look = fn(&Table, &mut Args, &Bestiary) -> Result<Reply, Refusal>;

#[derive(Clone, Copy)]
pub(super) enum Run {
    Act(Act),
    Look(Look),
    /// It only looks when it has no more than `looks_with` words.
    Either {
        look: Look,
        looks_with: usize,
        act: Act,
    },
    History(fn(&mut Args) -> Result<History, Refusal>),
}

pub struct Spec {
    pub name: &'static str,
    /// The words after the name. Completion reads its capitals: WHO, DAMAGE, INJURY and so on.
    pub usage: &'static str,
    pub about: &'static str,
    pub example: &'static str,
    pub flags: &'static [&'static str],
    pub(super) keys: &'static [&'static str],
    more_keys: fn() -> &'static [&'static str],
    /// It moves the game on, so a question that it left waiting goes stale when the game moves on without it.
    pub moves_on: bool,
    pub(super) run: Run,
}

impl Spec {
    pub fn all_keys(&self) -> Vec<&'static str> {
        [self.keys, (self.more_keys)()].concat()
    }

    /// A number may come straight after its creature's name.
    pub(super) fn takes_amount(&self) -> bool {
        let after = self.usage.split_whitespace().nth(1).unwrap_or_default();
        ["DAMAGE", "AMOUNT", "FEET", "TOTAL", "N]"].iter().any(|word| after.trim_start_matches('[').starts_with(word))
    }

    /// It acts on whatever the last command was.
    pub fn is_about_history(&self) -> bool {
        matches!(self.run, Run::History(_)) && self.name != "log"
    }

    const fn new(name: &'static str, usage: &'static str, run: Run) -> Self {
        Self { name, usage, about: "", example: name, flags: &[], keys: &[], more_keys: || &[], moves_on: false, run }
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

    const fn moves_on(self) -> Self {
        Self { moves_on: true, ..self }
    }
}

const fn act(name: &'static str, usage: &'static str, act: Act) -> Spec {
    Spec::new(name, usage, Run::Act(act))
}

const fn look(name: &'static str, usage: &'static str, look: Look) -> Spec {
    Spec::new(name, usage, Run::Look(look))
}

const fn either(name: &'static str, usage: &'static str, look: Look, looks_with: usize, act: Act) -> Spec {
    Spec::new(name, usage, Run::Either { look, looks_with, act })
}

pub static COMMANDS: &[Spec] =
    &[
        act("add", "MONSTER [xN] [KEY=VALUE...]", roster::add)
            .does("Add a character (level=), a monster of your own (cr=) or one from the bestiary", "add goblin x4")
            .flags(&["hidden", "ally", "group"])
            .more_keys(keys::all),
        act("set", "WHO KEY=VALUE...", roster::set)
            .does("Correct anything; it never counts as damage or healing", "set Ada hp=20 armor=none")
            .more_keys(keys::all),
        act("action", "WHO NAME +N DAMAGE | save ABILITY DC DAMAGE | heal AMOUNT | none", action::action)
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
                "negates",
                "drains",
            ])
            .keys(&["targets", "uses", "recharge", "cost", "hands", "condition", "for"]),
        look("show", "[WHO]", looking::show)
            .does("Show the party or the fight, or one creature with its reasons", "show Ada"),
        look("odds", "WHO attack|hit|save|vs|fall|death ...", odds::odds)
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
            ]),
        act("fight", "[WHO=TOTAL...]", fighting::fight)
            .does("Start a fight; those with no total roll initiative", "fight Ada=15 Bo=9")
            .flags(&["grouped"])
            .keys(&["surprised"])
            .moves_on(),
        act("next", "", fighting::next).does("Begin the next turn", "next").moves_on(),
        act("end", "", fighting::end).does("End the fight", "end").moves_on(),
        act("initiative", "WHO [TOTAL]", fighting::initiative)
            .does("Move a creature in the order", "initiative Ada after=Bo")
            .keys(&["before", "after"]),
        act("hit", "WHO DAMAGE", harm::hit)
            .does("Deal damage from a hit", "hit Ada 12 slashing + 2d6 fire crit")
            .flags(&["crit", "spell", "magical", "silvered", "adamantine", "half"])
            .keys(&["die", "reduce"]),
        act("attack", "WHO TARGET [ACTION] [xN]", fighting::attack)
            .does("Roll an action or a multiattack from a creature's sheet", "attack Ogre Ada greatclub")
            .flags(&["adv", "dis", "ranged", "melee", "crit", "spell", "magical", "silvered", "adamantine", "half"])
            .keys(&["hands", "bonus", "reduce", "adv", "dis", "evasion", "pass"]),
        act("save", "WHO ABILITY DC [DAMAGE]", harm::save)
            .does("Each target saves, for half", "save Ada,Bo dex 15 8d6 fire")
            .flags(&["negates", "adv", "dis", "evasion", "pass", "drains", "spell", "magical"])
            .keys(&["adv", "dis", "evasion", "pass", "condition", "for", "die", "reduce"]),
        act("fall", "WHO FEET", harm::fall).does("Fall from a height", "fall Ada 40").keys(&["damage", "landing"]),
        act("move", "WHO FEET", fighting::travel)
            .does("Move, with all that it costs the injured", "move Ada 20")
            .flags(&["anyway", "pushed", "teleported"]),
        act("roll", "WHO TEST", fighting::roll)
            .does("Roll an attack, check or save with every penalty applied", "roll Ada athletics")
            .flags(&["hearing", "sight", "adv", "dis"])
            .keys(&["bonus", "hands", "dc"]),
        act("heal", "WHO AMOUNT", recovery::heal)
            .does("Heal by magic, which also treats injuries", "heal Ada 2d4+2")
            .flags(&["mundane"]),
        act("temp", "WHO AMOUNT", recovery::temp).does("Give temporary hit points", "temp Ada 10"),
        act("condition", "WHO +CONDITION|-CONDITION...", conditions::condition)
            .does("Add or end conditions, the SRD's or your own", "condition Ada +bless for=1m")
            .keys(&["for", "until", "turns", "level"])
            .more_keys(conditions::modifier_keys),
        act("deathsave", "WHO", harm::death_save).does("Roll a death save by hand", "deathsave Ada"),
        act("stabilize", "WHO", recovery::stabilize).does("Make the dying stable", "stabilize Ada"),
        act("down", "WHO", harm::down).does("Drop a creature to 0 hit points, wherever they are kept", "down Ada"),
        act("kill", "WHO", harm::kill).does("Kill a creature", "kill Ogre"),
        act("revive", "WHO", recovery::revive)
            .does("Bring back the dead, injuries and all", "revive Ada hp=1")
            .keys(&["hp"]),
        act("recharge", "WHO", fighting::recharge).does("Roll to recharge a spent action", "recharge Dragon"),
        act("fix", "WHO INJURY", recovery::fix)
            .does("Try a quick fix", "fix Ada broken-leg by=Bo")
            .flags(&["healer"])
            .keys(&["by", "limb", "hands"]),
        act("repair", "WHO", recovery::repair)
            .does("Repair damaged armor", "repair Ada by=Bo mending")
            .flags(&["mending"])
            .keys(&["by", "hands"]),
        act("surgery", "WHO INJURY by=SURGEON", recovery::surgery)
            .does("Plan surgery for the next long rest", "surgery Ada broken-leg by=Bo")
            .flags(&["medicine", "cancel"])
            .keys(&["by", "limb", "hands"]),
        act("rest", "short|long [WHO] [WHO=HIT-DICE...]", recovery::rest)
            .does("Rest the party or those named, spending Hit Dice on a short rest", "rest short Ada=2")
            .moves_on(),
        act("spend", "WHO [N]", recovery::spend).does("Spend more Hit Dice after a short rest", "spend Ada 1"),
        act("wait", "TIME", recovery::wait).does("Let time pass", "wait 10m").moves_on(),
        either("clock", "[HH:MM]", settings::show_clock, 0, settings::clock)
            .does("Show the time, or set it with no time passing", "clock 14:20 day=2")
            .keys(&["day"]),
        act("injure", "WHO INJURY", harm::injure)
            .does("Give an injury by hand", "injure Ada broken-leg limb=left-leg")
            .keys(&["limb", "damage"]),
        act("cure", "WHO INJURY", recovery::cure).does("End an injury by hand", "cure Ada broken-leg").keys(&["limb"]),
        act("hold", "WHO left|right|both ITEM", conditions::hold)
            .does("Say what a hand holds, or none", "hold Ada right longsword"),
        act("armor", "WHO off|on|new [light|medium|heavy]", conditions::armor)
            .does("Take armor off, put it back on, or replace it", "armor Ada new heavy ac=18")
            .flags(&["magic"])
            .keys(&["ac"]),
        act("hide", "WHO", roster::hide).does("Hide creatures from the players", "hide Ogre"),
        act("reveal", "WHO", roster::reveal).does("Show them to the players again", "reveal Ogre"),
        act("remove", "WHO", roster::remove).does("Take creatures off the table", "remove goblins"),
        act("clear", "", roster::clear).does("Remove the dead monsters, or all monsters", "clear").flags(&["all"]),
        look("bestiary", "[MONSTER]", looking::bestiary)
            .does("Search the monsters, or read one", "bestiary type=undead cr=1-3")
            .keys(&["type", "cr"]),
        either("prepare", "[ENCOUNTER MONSTER [xN] [KEY=VALUE...]]", encounters::list, 0, encounters::prepare)
            .does("Add monsters to an encounter for later, or list the encounters", "prepare Ambush goblin x4"),
        act("deploy", "ENCOUNTER", encounters::deploy)
            .does("Bring a prepared encounter to the table", "deploy Ambush")
            .flags(&["hidden"]),
        act("forget", "ENCOUNTER", encounters::forget)
            .does("Delete a prepared encounter, or one line of it", "forget Ambush")
            .keys(&["line"]),
        either("option", "[OPTION [VALUE]]", settings::options, 1, settings::option)
            .does("List the options, or change one", "option save-trigger total"),
        either("dice", "[characters|monsters|all real|ours]", settings::show_dice, 0, settings::dice)
            .does("Choose who rolls real dice", "dice monsters real"),
        Spec::new("undo", "", Run::History(looking::undo))
            .does("Take back the last command, with all that followed from it", "undo"),
        Spec::new("redo", "", Run::History(looking::redo)).does("Do it again, with the same dice", "redo"),
        Spec::new("amend", "WORDS...", Run::History(looking::amend))
            .does("Do the last command again with more words, keeping its dice", "amend crit"),
        Spec::new("succeed", "WHO", Run::History(looking::succeed))
            .does("Turn a save that the last command failed into a success", "succeed Dragon"),
        Spec::new("log", "[N]", Run::History(looking::log)).does("Read back the last commands", "log 20"),
        look("help", "[COMMAND]", looking::help).does("List the commands, or explain one", "help hit"),
    ];

#[test]
fn the_manual_lists_every_command() {
    use itertools::Itertools;
    let row = |spec: &Spec| {
        let words =
            spec.flags.iter().map(|flag| format!("`{flag}`")).chain(spec.keys.iter().map(|key| format!("`{key}=`")));
        let form = format!("{} {}", spec.name, spec.usage).trim_end().replace('|', "\\|");
        format!("| `{form}` | {}: `{}` | {} |", spec.about, spec.example, words.format(" "))
    };
    let table = format!("| Form | Does | Flags and keys |\n|---|---|---|\n{}", COMMANDS.iter().map(row).join("\n"));
    crate::generated::keep_section_current("docs/commands.md", "commands", &table);
}
