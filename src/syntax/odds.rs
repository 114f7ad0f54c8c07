//! `odds`: what an attack, a save, a spell, a fall or death saves can do to a creature.

use super::args::{Args, Extras};
use super::harm::{action_save, any_landing, blow, conditions, on_failure, targets};
use super::tokens::Item;
use super::{fighting, using};
use crate::creature::{Action, Creature};
use crate::dice::CreatureId;
use crate::odds::{About, Question, Use};
use crate::refusal::{Refusal, refuse};
use crate::rules::{HeldFeature, Table, Target};
use crate::word::{choose, fold};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Attack,
    Hit,
    Save,
    Versus,
    Fall,
    Death,
}

/// Each form with its word, and the words after that as completion reads them.
pub const FORMS: [(&str, Form, &str); 6] = [
    ("attack", Form::Attack, "+N DAMAGE"),
    ("hit", Form::Hit, "DAMAGE"),
    ("save", Form::Save, "ABILITY DC DAMAGE"),
    ("vs", Form::Versus, "TARGET ACTION"),
    ("fall", Form::Fall, "FEET"),
    ("death", Form::Death, ""),
];

/// What `odds WORDS` asks.
#[cfg(test)]
pub fn odds_question(table: &Table, words: &str) -> Result<Question, Refusal> {
    let line = format!("odds {words}");
    let args = Args::new(&line, super::tokens::Tokens::read(&line)?.words)?;
    read(table, &mut args.ok_or_else(|| Refusal::new("Say whose odds are wanted."))?)
}

pub fn read(table: &Table, args: &mut Args) -> Result<Question, Refusal> {
    let who = args.creature(table)?;
    let word = args.item("one of attack, hit, save, vs, fall or death")?;
    let about = match word.choose("kind of odds", FORMS.map(|(word, form, _)| (word, form)))? {
        Form::Fall => {
            let feet = args.item("the height in feet")?.feet("The height")?;
            let extras = only(args, "a fall", &["damage", "landing"])?;
            let total = extras.get("damage", |item| item.amount("The damage"))?;
            About::Fall { feet, total, any_landing: any_landing(&extras)? }
        }
        Form::Death => {
            let extras = only(args, "death saves", &["adv", "dis"])?;
            let Target { advantage, disadvantage, .. } = targets(table, &[who], &extras, true)?[0];
            About::Death { advantage, disadvantage }
        }
        form => strikes(table, args, who, form)?,
    };
    Ok(Question { who, about })
}

/// Refuses the flags and keys that would change nothing.
fn only(args: &mut Args, what: &str, fitting: &[&str]) -> Result<Extras, Refusal> {
    let extras = args.finish()?;
    let flags = args.spec.all_flags();
    let given = flags.iter().filter(|flag| extras.has(flag)).chain(extras.keys.iter().map(|(key, _)| key));
    if let Some(word) = given.copied().find(|word| !fitting.contains(word)) {
        refuse!("\"{word}\" has no bearing on {what}. Leave it out.");
    }
    Ok(extras)
}

fn strikes(table: &Table, args: &mut Args, who: CreatureId, form: Form) -> Result<About, Refusal> {
    let times = args.anywhere(Item::times).map_or(Ok(1), |times| times.count("The number of attacks"))?;
    let user = if form == Form::Versus { Some(&table[args.creature(table)?]) } else { None };
    if user.is_some_and(|user| user.id == who) {
        refuse!("{} is the target. Name someone else after vs.", table[who].name);
    } else if let Some(held) = user.and_then(|user| spell_or_feature(table, args, user)) {
        return cast(table, args, who, held, times);
    }
    let (user, actions, extras) = match user {
        Some(user) => {
            let (name, routine) = fighting::routine(args, user)?;
            let actions = routine.iter().map(|&(place, count)| (user.sheet.actions[place].clone(), count));
            (Some((user.id, name)), actions.collect(), args.finish()?)
        }
        None => {
            let (action, extras) = typed_action(table, args, form)?;
            (None, vec![(action, 1)], extras)
        }
    };
    let (aim, die) = (fighting::aim(&extras)?, blow(&extras)?.die);
    if extras.word("level").is_some() {
        refuse!("level= is for a spell. Leave it out.");
    }
    let target = target(table, who, &extras, actions.iter().any(|(action, _)| action.to_hit.is_some()))?;
    let about = About::Strikes { user, actions, times, aim, target, die };
    about.check(table).map(|()| about)
}

/// A bare adv is for the attack roll when there is one, and adv=NAME for the save.
fn target(table: &Table, who: CreatureId, extras: &Extras, attacks: bool) -> Result<Target, Refusal> {
    if let Some(key) = ["damage", "landing"].into_iter().find(|key| extras.word(key).is_some()) {
        refuse!("{key}= is for a fall. Leave it out.");
    }
    let Target { advantage, disadvantage, .. } = targets(table, &[who], extras, !attacks)?[0];
    Ok(Target { advantage, disadvantage, ..targets(table, &[who], extras, true)?[0] })
}

/// What the next words name, unless they could name one of its actions. Its own come before any other spell.
fn spell_or_feature(table: &Table, args: &mut Args, user: &Creature) -> Option<HeldFeature> {
    let (stats, spells) = (table.stats_of(user), table.pack.spells(table.options.edition));
    let (actions, mut words) = (user.sheet.routines(), args.clone());
    words.glue(actions.iter().map(|(name, _)| name));
    let typed = words.peek()?.text.clone();
    let is_flag = args.spec.all_flags().contains(&&typed.to_lowercase()[..]);
    if is_flag || choose(&typed, actions.iter().map(|(name, _)| (name, ()))).is_ok() {
        return None;
    }
    let features = using::usable(table, user.id).into_iter().map(|id| (id, false));
    let own: Vec<_> = features.chain(user.sheet.spell_ids().map(|id| (id, true))).collect();
    let mut words = args.clone();
    words.glue(own.iter().map(|it| it.0).chain(spells.iter().map(|it| it.0)).map(|id| id.as_str()));
    let typed = words.item_if(|_| true)?.as_id().text;
    let whole = spells.iter().find(|(id, _)| fold(id.as_str()) == fold(&typed)).map(|it| (it.0, true));
    let any = || choose(&typed, spells.iter().map(|(id, _)| (id.as_str(), (id, true)))).ok();
    let (id, is_spell) =
        whole.or_else(|| choose(&typed, own.iter().map(|it| (it.0.as_str(), *it))).ok()).or_else(any)?;
    *args = words;
    stats.holding_by_id(id, is_spell)
}

fn cast(table: &Table, args: &mut Args, who: CreatureId, held: HeldFeature, times: u8) -> Result<About, Refusal> {
    let extras = args.finish()?;
    let flag = ["negates", "drains"].into_iter().find(|flag| extras.has(flag));
    if let Some(word) = flag.or(["die", "condition", "for"].into_iter().find(|key| extras.word(key).is_some())) {
        refuse!("\"{word}\" has no bearing on {}. Leave it out.", held.name());
    } else if held.feature.takes_form() && held.lasting.is_none() || held.takes_amount() {
        refuse!("{} has no odds to work out. Use it, and then ask about what follows.", held.name());
    }
    let (attacks, mut aim) = (held.feature.makes_attacks(), fighting::aim(&extras)?);
    (aim.advantage, aim.disadvantage) = (aim.advantage && attacks, aim.disadvantage && attacks);
    let level = extras.get("level", |item| item.small("The level", 0, 9))?;
    let about = About::Use(Use { target: target(table, who, &extras, attacks)?, held, level, times, aim });
    about.check(table).map(|()| about)
}

fn typed_action(table: &Table, args: &mut Args, form: Form) -> Result<(Action, Extras), Refusal> {
    let (pack, mut action) = (&*table.pack, Action::default());
    if form == Form::Attack {
        action.to_hit = Some(args.item("a bonus to hit")?.bonus("The bonus to hit")?);
    }
    if form != Form::Save {
        action.damage = args.damage(pack, Some("save"))?;
        if action.damage.is_empty() {
            return Err(args.missing("the damage"));
        }
    }
    let saves = form == Form::Save || args.item_if(|item| item.text.eq_ignore_ascii_case("save")).is_some();
    let save = saves.then(|| action_save(args, pack)).transpose()?;
    let extras = args.finish()?;
    if form == Form::Save && extras.has("crit") {
        refuse!("A save cannot be a crit. Leave \"crit\" out.");
    }
    match save {
        Some(save) => action.save = Some(on_failure(save, &extras, pack)?),
        None => (action.conditions, action.lowers_max) = (conditions(&extras, pack)?, extras.has("drains")),
    }
    Ok((action, extras))
}
