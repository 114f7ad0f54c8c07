//! Each form's reader, at the demo's table: Bran is 1, Mira 2, Tam 3, Oda 4, the Ogre 5 and the Hill Giant 6.

use itertools::Itertools;
use strum::VariantArray;

use super::Submission;
use super::controls::Form;
use super::fields::Posted;
use super::tests::after;
use crate::command::Order;
use crate::dice::DiceMode;
use crate::execute::{Outcome, try_out};
use crate::refusal::{Refusal, RefusalKind};
use crate::rules::Table;
use crate::store::Campaign;
use crate::syntax::checked_lines;

/// The rest of a `Use` that says nothing more.
macro_rules! plain_use {
    () => {
        r#""targets":[],"aim":{"advantage":false,"disadvantage":false,"bonus":0,"crit":false,"weapon":{},"reduce":0,"halve":false}}"#
    };
}

/// A form, its fields, and the line that says what it sends.
pub const CASES: &[(Form, &str, &str)] = &[
    (Form::Party, "name1=Ann&level1=3&hp1=20&class1=8&name4=Cy", "add Ann level=3 hp=20 hit-dice=3d8; add Cy level=1"),
    (Form::Monsters, "monster=Wolf&count=2&hidden=yes&init=12", "add Wolf x2 hidden init=12"),
    (Form::OwnMonster, "name=Hag&hp=50&size=large", "add Hag cr=1 hp=50 size=large"),
    (Form::Prepare, "monster=Dire Wolf&count=2&encounter=Den", r#"prepare Den "Dire Wolf" x2"#),
    (Form::Sheet, "on=3&fly=&evasion=&stealth=&feats=&ac=12", "set Tam ac=12 fly=0 feats=none evasion=no stealth=none"),
    (Form::Action, "on=3&kind=attack&name=sling&bonus=7&damage=1d4 blud", "action Tam Sling +7 1d4 bludgeoning"),
    (Form::Action, "on=5&was=Javelin&kind=other&name=spear", "action Ogre Spear was=Javelin"),
    (Form::Fight, "total1=20&total3=-1&surprised=5&grouped=yes", "fight Bran=20 Tam=-1 grouped surprised=Ogre"),
    (Form::Initiative, "on=3&total=2", "initiative Tam 2"),
    (Form::Reorder, "on=3&side=before&other=1", "initiative Tam before=Bran"),
    (Form::Attack, r#"attack=[5,1,"Javelin"]&edge=adv"#, "attack Ogre Bran Javelin adv"),
    (Form::Attack, r#"attack=[5,1,"Javelin"]&mob=[5,6]"#, r#"attack Ogre,"Hill Giant" Bran Javelin turns"#),
    (Form::Mob, "by=5&by=6&who=1&who=3&routine=Greatclub", r#"attack Ogre,"Hill Giant" Bran,Tam Greatclub"#),
    (Form::Split, "by=6&target=3&target=1&routine=Multiattack", r#"attack "Hill Giant" Tam,Bran Multiattack split"#),
    (Form::Strike, "who=1&amount=14cold+7&type=fire&half=yes", "hit Bran 14 cold + 7 fire half"),
    (Form::Use, "on=5&routine=Javelin&who=1&times=2&reach=ranged", "attack Ogre Bran Javelin x2 ranged"),
    (
        Form::Area,
        "who=1&who=3&ability=dex&dc=15&damage=8d6&type=fire&die1=4&total3=19&evasion=3&adv=2&die2=1",
        "save Bran,Tam dex 15 8d6 fire evasion=Tam @ save:Bran=n4 save:Tam=t19",
    ),
    (Form::Strike, "who=1&amount=14s+2d6F!", "hit Bran 14 slashing + 2d6 fire crit"),
    (Form::Strike, "who=1&amount=14ps half", "hit Bran 14 psychic half"),
    (Form::Strike, "who=1&amount=3f+2d6&type=cold", "hit Bran 3 fire + 2d6 cold"),
    (Form::Damage, "who=1&amount=20&extra=7&extra-type=fire", "hit Bran 7 fire + 20"),
    (Form::Damage, "who=1&amount=20&extra=1d4&die=d8", "hit Bran 1d4+20 die=8"),
    (Form::Heal, "who=1&who=2&amount=3&mundane=yes", "heal Bran,Mira 3 mundane"),
    (Form::Temp, "who=1&amount=1d4+4", "temp Bran 1d4+4"),
    (Form::Spend, "on=1", "spend Bran 1"),
    (Form::Move, r#"on=2&feet=10ft&way="carried""#, "move Mira 10 pushed"),
    (Form::Fall, "on=1&feet=20&landing=any", "fall Bran 20 landing=any"),
    (Form::Roll, r#"who=3&test="initiative"&edge=dis&dc=12"#, "roll Tam initiative dis dc=12"),
    (Form::Revive, "on=1", "revive Bran hp=1"),
    (Form::Hold, "on=3&item=torch&hands=left", "hold Tam left torch"),
    (Form::Armor, "on=1&change=new&kind=heavy&ac=21", "armor Bran new heavy ac=21"),
    (Form::Condition, "who=1&known=blinded&moment=end&whose=5&ac=+2", "condition Bran +blinded until=end:Ogre ac=+2"),
    (Form::Injure, "on=3&injury=broken-arm&limb=left-arm", "injure Tam broken-arm limb=left-arm"),
    (Form::Treat, r#"on=2&injury=1&by=[4,{"Surgery":{"medicine":true}}]"#, "surgery Mira broken-ribs by=Oda medicine"),
    (Form::Treat, r#"on=2&injury=1&by=[4,{"QuickFix":{"as_action":false}}]"#, "fix Mira broken-ribs by=Oda"),
    (Form::Treat, r#"on=2&injury=1&by=[4,{"Repair":{"mending":true}}]"#, "repair Mira by=Oda mending"),
    (Form::Rest, "rest=short&who=1&who=2&dice2=2", "rest short Bran,Mira Mira=2"),
    (Form::Wait, "time=90 min", "wait 90m"),
    (Form::Downtime, "days=7&real=yes", "downtime 7d real"),
    (Form::Xp, "who=1&who=2&amount=50", "xp Bran,Mira 50"),
    (Form::Dice, "dice=4D6k3 + 2&times=6", "roll 4d6kh3+2 x6"),
    (Form::Sheet, "on=5&note=has key #2, @ home", r#"note Ogre "has key #2, @ home""#),
    (Form::Monsters, "monster=Wolf&rolled=yes", "add Wolf hp=rolled"),
    (
        Form::Party,
        "name1=Ann&level1=3&class1=paladin&species1=half-orc&casting1=16&name2=Cy&class2=fighter/champion",
        "add Ann level=3 class=paladin cha=16 species=half-orc; add Cy level=1 class=fighter subclass=champion",
    ),
    (Form::Sheet, "on=3&class0=rogue&class1=wizard&levels1=2", r#"set Tam class=rogue,"wizard:2""#),
    (Form::Sheet, "on=2&slots=4, 2&spells=shield&spells=web", "set Mira spells=shield,web slots=4,2"),
    (Form::Sheet, "on=3&policy-uncanny-dodge=always", "set Tam always=uncanny-dodge"),
    (Form::Sheet, "on=2&feats=heavy-armor-master", "set Mira feats=heavy-armor-master features=heavy-armor-master"),
    (Form::LevelUp, "on=3&class=rogue&gain=7", "set Tam level=6 max-hp=45 hp=40"),
    (Form::LevelUp, "on=3&class=fighter/champion", r#"set Tam level=6 class="rogue:5","fighter:1" subclass=champion"#),
    (Form::Uses, "on=2&slots-2=1&reacted=yes", r#"set Mira uses-left="reaction:0" slots-left=4,1,1"#),
    (Form::Uses, "on=1&left-second-wind=0", r#"set Bran uses-left="second-wind:0""#),
    (Form::Within, "on=4&zone=spirit-guardians&who=5&enters=yes", "within Oda spirit-guardians Ogre enters"),
    (Form::Attack, r#"attack=[3,5,"Shortsword"]&told-tam=ally-near"#, "attack Tam Ogre Shortsword ally-near"),
    (Form::Attack, r#"attack=[5,2,"Javelin"]&choice=[2,"shield","2"]"#, "attack Ogre Mira Javelin @ shield:Mira=2?"),
    (Form::Strike, "who=5&amount=4p ranged&by=3", "hit Ogre 4 piercing ranged by=Tam"),
    (
        Form::Condition,
        "who=1&own=Burning&damage=1d6 fire&ability=dex&dc=12&resist=cold&by=2",
        r#"condition Bran +"burning" damage="1d6 fire" save-ends="dex 12" resist=cold by=Mira"#,
    ),
    (
        Form::Cast,
        concat!(r#"use={"who":2,"id":"fireball","is_spell":true,"#, plain_use!(), "&level=4&who=5&who=6&die5=3"),
        r#"cast Mira fireball Ogre,"Hill Giant" level=4 @ save:Ogre=n3"#,
    ),
    (Form::Cast, concat!(r#"use={"who":1,"id":"second-wind","is_spell":false,"#, plain_use!()), "use Bran second-wind"),
    (Form::Clock, "time=9:30&day=3", "clock 9:30 day=3"),
];

/// Every field that is given counts as changed.
fn read(campaign: &Campaign, name: Form, fields: &str) -> Result<Order, Refusal> {
    let mut posted = Posted::default();
    for (name, value) in fields.split('&').filter_map(|pair| pair.split_once('=')) {
        posted.values.entry(name.into()).or_default().push(value.into());
        posted.changed.insert(name.into());
    }
    Submission { name, posted }.order(campaign.table(), campaign.bestiary())
}

fn played(campaign: &Campaign, name: Form, fields: &str) -> Table {
    let order = read(campaign, name, fields).unwrap();
    match try_out(campaign.table(), &order, campaign.bestiary(), DiceMode::Auto).unwrap() {
        Outcome::Done(done) => done.table,
        Outcome::Asks(prompt) => panic!("it asks for {}", prompt.title),
    }
}

#[test]
fn each_form_sends_what_its_fields_say() {
    let campaign = after(&["cast Oda spirit-guardians"]);
    let sent = |&(form, fields, _): &(Form, &str, &str)| {
        let lines =
            read(&campaign, form, fields).and_then(|it| checked_lines(&it, campaign.table(), campaign.bestiary()));
        lines.map_or_else(|refusal| refusal.message, |lines| lines.join("; "))
    };
    let wrong = CASES.iter().map(|case| (sent(case), case.2)).filter(|(sent, line)| sent != line).collect_vec();
    assert_eq!(wrong, []);
    assert_eq!(Form::VARIANTS.iter().find(|&&form| CASES.iter().all(|case| case.0 != form)), None);
}

#[test]
fn a_refusal_names_its_field() {
    let campaign = after(&[]);
    for (form, fields, field, words) in [
        (Form::Party, "name1=Ann&name2=Cy&level2=five", "level2", "It must be a whole number"),
        (Form::Party, "name1=Ann&name2=ann", "name2", "An earlier row"),
        (Form::Party, "name1=Bran", "name1", "Bran"),
        (Form::Party, "name1=Ann&hp3=9", "name3", "Fill this in"),
        (Form::Sheet, "on=3&name=Bran", "name", "Bran"),
        (Form::Sheet, "on=3&max-hp=0", "max-hp", "from 1 to"),
        (Form::Damage, "who=1&amount=5 slashing&type=fire", "amount", "has a type already"),
        (Form::Damage, "who=1&amount=-5", "amount", "cannot be negative"),
        (Form::Heal, "who=1&amount=-5", "amount", "cannot be negative"),
        (Form::Area, "who=1&ability=dex&dc=15&die1=21", "die1", "from 1 to 20"),
        (Form::Area, "who=1&ability=dex&dc=15&die1=2&total1=5", "total1", "not both"),
        (Form::Condition, "who=1&known=prone&for=1m&turns=2", "turns", "only one way"),
        (Form::Condition, "who=1&own=Hex&change1=+2", "roll1", "Choose the rolls"),
        (Form::Action, "on=5&was=Javelin&name=greatclub", "name", "already"),
        (Form::Action, "on=5&name=Bite&bonus=4&damage=1d4&dc=12", "ability", "Choose the save"),
        (Form::Sheet, "on=3&class0=rogue&class1=wizard", "levels1", "how many of the levels"),
        (Form::Sheet, "on=3&class0=rogue&class1=rogue&levels1=1", "class1", "there already"),
        (Form::Uses, "on=2&slots-1=5", "slots-1", "from 0 to 4"),
        (Form::Condition, "who=1&own=Hex&dc=12", "ability", "Choose the save"),
        (Form::Rest, "rest=short&who=1&dice2=1", "dice2", "not resting"),
    ] {
        let refusal = read(&campaign, form, fields).unwrap_err();
        assert_eq!(refusal.kind, RefusalKind::Field(field.into()), "{fields}");
        assert!(refusal.message.contains(words) && !refusal.message.contains('='), "{fields}: {refusal}");
    }
}

#[test]
fn no_value_in_any_field_makes_a_panic() {
    let campaign = after(&[]);
    let odd = ["", " ", "none", "-1", "0", "99", "99999999999999999999", "é\"\u{0}", "1d0", "[9,9,\"\"]", "!"];
    let mut refused = 0;
    for (&(form, fields, _), odd) in CASES.iter().cartesian_product(odd) {
        for pair in fields.split('&') {
            let spoiled = fields.replacen(pair, &format!("{}={odd}", pair.split('=').next().unwrap()), 1);
            let tried = read(&campaign, form, &spoiled)
                .and_then(|order| try_out(campaign.table(), &order, campaign.bestiary(), DiceMode::Auto));
            refused += usize::from(tried.is_err());
        }
    }
    assert!(refused > CASES.len() * odd.len());
}

#[test]
fn special_damage_of_no_type_does_not_take_the_other_type() {
    let campaign = after(&["add adult red dragon"]);
    let dragon = campaign.table().creatures.last().unwrap();
    let fields = format!("who={}&amount=20&extra=7&extra-type=fire", dragon.id.0);
    assert_eq!(played(&campaign, Form::Damage, &fields)[dragon.id].hp, dragon.hp - 20);
}

#[test]
fn a_renamed_action_keeps_its_wording_and_its_place_in_the_multiattack() {
    let campaign = after(&["add owlbear"]);
    let owlbear = campaign.table().creatures.last().unwrap();
    let fields =
        format!("on={}&was=Beak&name=Peck&hands=none&kind=attack&bonus=7&damage=1d10+5 piercing", owlbear.id.0);
    let mut wanted = (*owlbear.sheet).clone();
    wanted.actions.iter_mut().find(|action| action.name == "Beak").unwrap().name = "Peck".into();
    wanted.multiattack.iter_mut().flatten().find(|strike| strike.action == "Beak").unwrap().action = "Peck".into();
    assert_eq!(*played(&campaign, Form::Action, &fields)[owlbear.id].sheet, wanted);
}
