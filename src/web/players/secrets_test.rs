//! Random evenings, each played at two tables that differ only in their secrets. Wherever somebody in the room would
//! notice no difference, all that the players are sent must be the same.

use std::collections::BTreeMap;

use itertools::Itertools;
use serde_json::json;

use super::state::PlayerState;
use super::{acting, page};
use crate::creature::Creature;
use crate::dice::{Answer, CreatureId, DiceMode, Label, Random};
use crate::narrate::{Fact, Line, health_in_words};
use crate::refusal::Refusal;
use crate::store::Campaign;
use crate::web::app::Snapshot;
use crate::web::links::{Links, Permission, Reach};

const PLAYERS: [&str; 3] = ["Ada", "Mira", "Vex"];

/// `<one|other>` is what the two tables have in that place.
const CAST: &str = "<|add Lurker cr=3 hp=900 hidden>
add Ada level=7 class=paladin str=18 con=14 cha=16 hp=70 ac=18 medicine=5 feats=healer
<|add wolf x2 hp=500 hidden>
add Mira level=7 class=wizard int=18 con=12 hp=45 ac=12 spells=fire-bolt,magic-missile,shield,fireball,hold-person,web
add Vex level=7 class=rogue dex=18 con=12 hp=55 ac=15
add Brute <cr=9 hp=900 ac=13 con=20 speed=30 dex=10|cr=11 hp=990 ac=14 con=19 speed=40 dex=12>
add \"dire wolf\" name=Hound ally <hp=600 ac=13|hp=650 ac=14>
add mage <hp=700 ac=12 spell-dc=14|hp=760 ac=13 spell-dc=15>
<|add mage name=Shade hp=800 hidden>
action Ada sword +7 1d8+4 slashing x2
action Vex rapier +7 1d8+4 piercing
action Brute club <+6|+7> 2d6+3 bludgeoning
action Brute grab +40 condition=grappled escape=<12|13>
<|action Lurker claw +40 3 slashing>
hit Brute,Hound,Mage <5|8>";

const FIGHT: &str = "fight Brute=<14|15> Mage=<9|8> Hound=<4|3> <|Lurker=NUMBER Shade=NUMBER>";

const LINES: &[&str] = &[
    "next",
    "next",
    "next",
    "next",
    "next",
    "attack Brute HERO club",
    "attack Brute HERO grab",
    "attack Brute Hound club",
    "cast Mage hold-person HERO",
    "cast Mage moonbeam HERO",
    "cast Mage fireball HERO,HERO<|,Lurker> @ damage=t12",
    "cast Mage magic-missile HERO",
    "save HERO,HERO,FOE<|,Lurker> dex <13|14> 6 fire",
    "save <|Lurker,>HERO,HERO wis <13|14> condition=frightened",
    "<hit HERO 3 slashing|attack Lurker HERO @ attack=10>",
    "condition HERO +poisoned<| by=Lurker>",
    "condition FOE +prone",
    "hit FOE <7|9> fire",
    "hit FOE <60|70> slashing crit",
    "hit HERO 25 bludgeoning crit",
    "heal FOE <3|4>",
    "temp FOE <1|2>",
    "heal HERO 30",
    "injure FOE broken-ribs damage=<20|27>",
    "injure HERO broken-ribs",
    "down HERO",
    "hide FOE",
    "reveal Brute,Mage,Hound",
    "hide Vex",
    "reveal Vex",
    "roll HERO perception",
    "dice characters ours",
    "dice characters real",
    "dice monsters real",
    "hit HERO 4\nundo",
    "end\nrest short\nFIGHT",
    "end",
    "FIGHT",
    "FIGHT",
    "<|hit Lurker 5 fire>",
    "<|attack Lurker Shade>",
    "<|cast Shade mage-armor Shade>",
    "<|injure Lurker broken-leg>",
    "<|save Lurker dex 12 2d6 acid>",
    "<|add goblin hidden\nhit goblins 2\nremove goblins>",
];

/// Each with who sends it, or else it is the one whose turn it is.
const INTENTS: &[(&str, &str)] = &[
    ("Ada", r#""attack","name":"sword","targets":["FOE"]"#),
    ("Ada", r#""attack","name":"sword","targets":["FOE"],"choices":[{"feature":"divine-smite","answer":"1"}]"#),
    ("Ada", r#""use","name":"lay-on-hands","targets":["HERO"],"amount":5"#),
    ("Ada", r#""fix","patient":"HERO","injury":"broken-ribs""#),
    ("Ada", r#""fix","patient":"Hound","injury":"broken-ribs""#),
    ("Vex", r#""attack","name":"rapier","targets":["FOE"],"edge":"advantage""#),
    ("Vex", r#""attack","name":"rapier","targets":["Lurker"]"#),
    ("Mira", r#""cast","name":"fire-bolt","targets":["FOE"]"#),
    ("Mira", r#""cast","name":"magic-missile","targets":["Shade"]"#),
    ("Mira", r#""cast","name":"fireball","targets":["FOE","HERO"]"#),
    ("Mira", r#""cast","name":"hold-person","targets":["Mage"]"#),
    ("", r#""damage","targets":["FOE"],"amount":NUMBER,"kind":"fire""#),
    ("", r#""heal","targets":["Hound"],"amount":2"#),
    ("", r#""heal","targets":["Wolf 1"],"amount":2"#),
    ("", r#""move","feet":NUMBER"#),
    ("", r#""escape""#),
    ("", r#""spend","count":1"#),
    ("", r#""end-turn""#),
    ("", r#""end-turn""#),
];

const SHEETS: [(&str, &str); 6] =
    [("menu", ""), ("attack", "Sword"), ("cast", "fireball"), ("damage", ""), ("heal", ""), ("fix", "")];

#[derive(Debug)]
enum Step {
    Lines(String),
    Intent { player: &'static str, body: String },
    Answer { player: &'static str },
    TakeBack { player: &'static str },
    Decide { accepts: bool },
    Permit(Permission),
}

fn pick<T: Copy>(all: &[T], random: &mut Random) -> T {
    all[random.roll(all.len() as u32) as usize - 1]
}

fn filled(form: &str, random: &mut Random) -> String {
    let (mut text, numbers) = (form.replace("FIGHT", FIGHT), ["1", "6", "12", "17", "30"]);
    for (slot, words) in [("HERO", &PLAYERS[..]), ("FOE", &["Brute", "Brute", "Mage", "Hound"]), ("NUMBER", &numbers)] {
        // What stands for the same at both tables is the same word.
        let is_paired = form.starts_with('<') && slot == "HERO";
        while text.contains(slot) {
            text = text.replacen(slot, pick(words, random), if is_paired { 2 } else { 1 });
        }
    }
    text
}

/// One of the two tables.
struct Evening {
    campaign: Campaign,
    has_secrets: bool,
}

impl Evening {
    fn new(has_secrets: bool) -> Self {
        let mut evening = Self { campaign: Campaign::in_memory().unwrap(), has_secrets };
        for line in evening.own_version(CAST).lines() {
            evening.campaign.run(line, DiceMode::Auto).unwrap();
        }
        evening
    }

    fn copy(&self) -> Self {
        Self { campaign: self.campaign.copy_in_memory(), ..*self }
    }

    fn own_version(&self, text: &str) -> String {
        let own = |part: &str| part.split('|').nth(self.has_secrets.into()).unwrap().to_owned();
        text.split(['<', '>']).enumerate().map(|(at, part)| if at % 2 == 0 { part.into() } else { own(part) }).collect()
    }

    fn now(&mut self) -> Snapshot {
        Snapshot::of(&mut self.campaign, Reach::default()).unwrap()
    }

    /// What the dice of one command show must not hang on how many a secret has used up.
    fn seeded(&mut self, seed: u64) -> &mut Campaign {
        *self.campaign.random() = Random::seeded(seed);
        &mut self.campaign
    }

    fn next_step(&self, random: &mut Random) -> Step {
        let (table, pending) = (self.campaign.table(), self.campaign.pending());
        let player = |who: CreatureId| PLAYERS.into_iter().find(|&name| name == &*table[who].name);
        let asked = pending.iter().flat_map(|it| it.dice()).filter_map(|die| player(die.prompt.player?)).collect_vec();
        let acting = table.current().and_then(player).unwrap_or(pick(&PLAYERS, random));
        match random.roll(20) {
            2.. if !asked.is_empty() => Step::Answer { player: pick(&asked, random) },
            face @ 6.. if !self.campaign.open_requests().is_empty() => Step::Decide { accepts: face > 8 },
            1 => Step::TakeBack { player: pick(&PLAYERS, random) },
            2 => Step::Permit(pick(&[Permission::Trusted, Permission::Trusted, Permission::AskFirst], random)),
            3..=9 => {
                let (player, intent) = pick(INTENTS, random);
                let (intent, ours) = (filled(intent, random), random.roll(2) == 1);
                let body = format!(r#"{{"roll_for_me":{ours},"intent":{{"type":{intent}}}}}"#);
                Step::Intent { player: if player.is_empty() { acting } else { player }, body }
            }
            _ => Step::Lines(filled(pick(LINES, random), random)),
        }
    }

    /// Returns what a player is answered, or nothing if they had to wait for the game master. The room notices a pause.
    fn take(&mut self, step: &Step, seed: u64) -> Result<Option<String>, Refusal> {
        let now = self.now();
        let character = |name| now.table.named(name).unwrap();
        let mut answer = Ok(json!(null));
        match *step {
            Step::Lines(ref lines) => {
                for line in self.own_version(lines).lines() {
                    if self.seeded(seed).run(line, DiceMode::Table).is_err() {
                        break;
                    }
                    self.roll_for_monsters(seed);
                }
            }
            Step::Intent { player, ref body } => {
                let sending = serde_json::from_str(body).unwrap();
                answer = acting::take_intent(self.seeded(seed), &now, character(player), sending).map(|it| json!(it));
            }
            Step::Answer { player } => {
                let mut dice = now.pending.iter().flat_map(|it| it.dice());
                let id = dice.find(|die| die.prompt.player == Some(character(player).id)).unwrap().players_id;
                answer = acting::take_answer(self.seeded(seed), &now, character(player), (id, "")).map(|it| json!(it));
            }
            Step::TakeBack { player } => answer = self.campaign.withdraw(character(player).id).map(|()| json!(null)),
            Step::Decide { accepts: true } => _ = self.seeded(seed).accept(now.open_requests[0].id),
            Step::Decide { accepts: false } => self.campaign.decline(now.open_requests[0].id).unwrap(),
            Step::Permit(permission) => Links::permit(&mut self.campaign, None, Some(permission)).unwrap(),
        }
        let pauses = self.campaign.pending().iter().any(|it| it.prompt.player.is_none());
        self.roll_for_monsters(seed);
        answer.map(|it| (!pauses).then(|| it.to_string()))
    }

    /// The game master answers at once what no player is asked.
    fn roll_for_monsters(&mut self, seed: u64) {
        while let Some(waiting) = self.campaign.pending().into_iter().find(|it| it.prompt.player.is_none()) {
            self.seeded(seed).answer(waiting.id, "").unwrap();
        }
    }

    fn close_questions(&mut self) {
        self.campaign.pending().iter().for_each(|waiting| self.campaign.dismiss(waiting.id).unwrap());
    }

    fn is_in_a_hidden_turn(&self) -> bool {
        let table = self.campaign.table();
        table.current().is_some_and(|who| table[who].hidden && !table[who].sheet.is_character())
            && self.campaign.pending().iter().all(|it| it.verb.is_none_or(|verb| !verb.moves_on()))
    }

    fn pass_hidden_turns(&mut self, seed: u64) {
        while self.is_in_a_hidden_turn() {
            self.take(&Step::Lines("next".into()), seed).unwrap();
        }
    }

    fn last_entry(&self) -> i64 {
        self.campaign.log(1).unwrap()[0].id
    }

    /// What somebody in the room would notice: how everyone looks, the characters' dice and choices, and what has hit or
    /// been saved against `since` that entry. It is read from the table, and uses nothing of the players' pages.
    fn in_the_room(&self, since: i64) -> Vec<String> {
        let (table, pending) = (self.campaign.table(), self.campaign.pending());
        let is_known = |it: &&Creature| !it.hidden || it.sheet.is_character();
        let known = |who: CreatureId| table.get(who).filter(is_known);
        let looks = |it: &Creature| {
            let injuries = it.injuries.iter().map(|it| (it.id, it.limb, it.is_fixed())).collect_vec();
            let conditions = it.conditions.iter().map(|it| (it.id, it.level)).collect_vec();
            let own = it.sheet.is_character().then_some((it.hp, it.temp_hp, it.successes, it.failures));
            format!("{} {:?}", it.name, (health_in_words(table.stats_of(it)), injuries, conditions, own))
        };
        let outcome = |line: &Line| {
            let it = known(line.who?)?;
            match *line.fact.as_ref()? {
                Fact::Attack { landing, .. } => Some(format!("{} {landing:?}", it.name)),
                Fact::Roll { passed, .. } => Some(format!("{} {passed:?}", it.name)),
                Fact::Used { id, .. } => Some(format!("{} {id}", it.name)),
                Fact::Damage { amount, crit, .. } if it.sheet.is_character() => {
                    Some(format!("{} {amount} {crit}", it.name))
                }
                _ => None,
            }
        };
        let die = |die: &Answer| {
            let it = known(die.who).filter(|it| it.sheet.is_character() && die.value.is_some())?;
            Some(format!("{} {} {:?} {:?}", it.name, die.label, die.value, die.faces))
        };
        let log = self.campaign.log((self.last_entry() - since).max(0) as usize).unwrap();
        let lines = log.iter().flat_map(|it| &it.events).chain(pending.iter().flat_map(|it| &it.prompt.so_far));
        let dice = log.iter().flat_map(|it| &it.dice).chain(pending.iter().flat_map(|it| &it.rolled));
        let choices = pending.iter().map(|it| &it.prompt).filter(|it| it.label == Label::Choice);
        (table.creatures.iter().filter(is_known).map(looks))
            .chain(table.order().map(|(_, it)| it).filter(is_known).map(|it| it.name.to_string()))
            .chain(lines.filter_map(outcome))
            .chain(dice.filter_map(die).sorted())
            .chain(choices.map(|it| format!("{} {:?}", it.title, it.hint)))
            .collect()
    }

    /// Each link's state, page and live regions with one sheet open, without its key.
    fn sent(&mut self, (form, name): (&str, &str)) -> String {
        let now = self.now();
        let query = BTreeMap::from([("form".into(), form.into()), ("name".into(), name.into())]);
        let all = now.links.characters.values().chain([&now.links.shared]).map(|key| {
            let state = PlayerState::behind(key, &now).unwrap();
            let parts = [json!(state).to_string(), page::whole(&state).0, page::live(&state, &now.table, &query).0];
            parts.join("\n").replace(key, "")
        });
        all.collect()
    }
}

fn assert_same(one: &str, other: &str, story: &[Step]) {
    if let Some(place) = one.bytes().zip(other.bytes().chain([0])).position(|(one, other)| one != other) {
        let near = |text: &str| {
            String::from_utf8_lossy(&text.as_bytes()[place.saturating_sub(300)..text.len().min(place + 300)])
                .into_owned()
        };
        panic!("{}\n\n{}\n\nafter\n{}", near(one), near(other), story.iter().map(|it| format!("{it:?}")).join("\n"));
    }
    assert_eq!(one.len(), other.len());
}

/// Returns how many of its steps looked the same in the room, and so were compared.
fn play_twice(seed: u64, steps: usize) -> usize {
    let (mut random, mut story, mut tables) = (Random::seeded(seed), Vec::new(), [false, true].map(Evening::new));
    for place in 0..steps {
        let step =
            if place == 0 { Step::Lines(filled("FIGHT", &mut random)) } else { tables[0].next_step(&mut random) };
        let (dice, sheet) = (random.roll(u32::MAX).into(), pick(&SHEETS, &mut random));
        let (mut next, since) = (tables.each_ref().map(Evening::copy), tables.each_ref().map(Evening::last_entry));
        let answers = next.each_mut().map(|it| it.take(&step, dice).map_err(|refusal| refusal.message));
        story.push(step);
        assert_eq!(answers[0].as_ref().err(), answers[1].as_ref().err(), "{story:#?}");
        // While a hidden creature acts, the turn before it seems to go on.
        if matches!(story.last(), Some(Step::Lines(line)) if line == "next")
            && next[1].is_in_a_hidden_turn()
            && next[1].in_the_room(since[1]) == tables[0].in_the_room(since[0])
        {
            assert_same(&tables[0].sent(sheet), &next[1].sent(sheet), &story);
        }
        next.iter_mut().for_each(|it| it.pass_hidden_turns(dice));
        if next[0].in_the_room(since[0]) == next[1].in_the_room(since[1]) {
            assert_same(&next[0].sent(sheet), &next[1].sent(sheet), &story);
            if let [Ok(Some(one)), Ok(Some(other))] = &answers {
                assert_same(one, other, &story);
            }
            tables = next;
        } else {
            // A secret number has decided something in plain sight, so neither table takes this step.
            story.pop();
            tables.iter_mut().for_each(Evening::close_questions);
        }
    }
    story.len()
}

#[test]
fn tables_that_differ_only_in_their_secrets_send_players_the_same_bytes() {
    const STEPS: usize = 100;
    let evenings = std::env::var("EVENINGS").map_or(6, |count| count.parse().unwrap());
    let compared: usize = (0..evenings).map(|seed| play_twice(seed as u64, STEPS)).sum();
    assert!(compared * 10 > evenings * STEPS * 9, "only {compared} steps were compared");
}
