//! `odds`: what an attack, a save, a fall or death saves can do to a creature.

use super::args::{Args, Extras};
use super::fighting;
use super::harm::{action_save, any_landing, blow, conditions, on_failure, targets};
use super::tokens::Item;
use crate::creature::Action;
use crate::dice::CreatureId;
use crate::odds::{About, Question};
use crate::refusal::{Refusal, refuse};
use crate::rules::{Table, Target};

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
    let (user, actions, extras) = match form {
        Form::Versus => {
            let user = &table[args.creature(table)?];
            let (name, routine) = fighting::routine(args, user)?;
            let actions = routine.iter().map(|&(place, count)| (user.sheet.actions[place].clone(), count));
            (Some((user.id, name)), actions.collect(), args.finish()?)
        }
        _ => {
            let (action, extras) = typed_action(table, args, form)?;
            (None, vec![(action, 1)], extras)
        }
    };
    let (aim, die) = (fighting::aim(&extras)?, blow(&extras)?.die);
    if let Some(key) = ["damage", "landing"].into_iter().find(|key| extras.word(key).is_some()) {
        refuse!("{key}= is for a fall. Leave it out.");
    } else if user.as_ref().is_some_and(|&(user, _)| user == who) {
        refuse!("{} is the target. Name someone else after vs.", table[who].name);
    }
    let mut target = targets(table, &[who], &extras, true)?[0];
    // A bare adv is for the attack roll when there is one, and adv=NAME for the save.
    if actions.iter().any(|(action, _)| action.to_hit.is_some()) {
        let Target { advantage, disadvantage, .. } = targets(table, &[who], &extras, false)?[0];
        target = Target { advantage, disadvantage, ..target };
    }
    let about = About::Strikes { user, actions, times, aim, target, die };
    about.check_hands(table).map(|()| about)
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
