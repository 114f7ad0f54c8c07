//! The form, whose fields are the page's query, and the question that they come to.

use itertools::Itertools;
use maud::{Markup, html};

use super::Peril;
use crate::creature::{Ability, Action, ActionSave, Creature, Weapon};
use crate::odds::{About, Question};
use crate::refusal::Refusal;
use crate::rules::{Aim, Table, Target};
use crate::syntax::Item;
use crate::web::pages::View;
use crate::web::pages::controls::{self, Field, choices};
use crate::web::pages::fields::{IT, Read};

const KINDS: [(&str, &str); 5] =
    [("vs", "An action"), ("attack", "An attack"), ("save", "A save"), ("fall", "A fall"), ("death", "Death saves")];

/// Each field's name and label, and what it is when left empty.
type Blank = (&'static str, &'static str, &'static str);

pub struct Asked<'a> {
    view: &'a View<'a>,
    table: &'a Table,
    perils: Vec<&'a Peril<'a>>,
    pub who: &'a Creature,
    kind: &'static str,
    /// When an action is asked about.
    pub peril: Option<&'a Peril<'a>>,
}

impl<'a> Asked<'a> {
    /// Absent when nobody is alive to ask about.
    pub fn new(view: &'a View, table: &'a Table, perils: &'a [Peril]) -> Option<Self> {
        let chosen = table.living().find(|it| it.id.0.to_string() == view.param("who"));
        let who = chosen.or_else(|| table.living().min_by_key(|it| !it.in_party()))?;
        let perils = perils.iter().filter(|it| it.user.id != who.id).collect_vec();
        let hostile = perils.iter().find(|it| it.user.in_party() != who.in_party());
        let peril = perils.iter().find(|it| it.key == view.param("action")).or(hostile).or(perils.first()).copied();
        let kind = match KINDS.into_iter().find(|(kind, _)| *kind == view.param("kind")) {
            Some(("vs", _)) if peril.is_none() => "attack",
            Some((kind, _)) => kind,
            None if hostile.is_some() => "vs",
            None => "attack",
        };
        Some(Self { view, table, perils, who, kind, peril: peril.filter(|_| kind == "vs") })
    }

    fn blanks(&self) -> &'static [Blank] {
        match self.kind {
            "attack" => &[("bonus", "To hit", "+6"), ("damage", "Damage", "2d8+4 slashing"), ("times", "Times", "1")],
            "save" => &[("dc", "DC", "15"), ("area", "Damage", "8d6 fire")],
            "fall" => &[("feet", "Feet", "40")],
            _ => &[],
        }
    }

    fn flags(&self) -> Vec<(&'static str, &'static str, bool)> {
        let more: &[_] = match self.kind {
            "fall" => return Vec::new(),
            "vs" | "attack" => {
                &[("ranged", "From range"), ("magical", "Magical"), ("spell", "Spell"), ("half", "Halved")]
            }
            "save" => &[("negates", "No damage on a success"), ("evasion", "Evasion")],
            _ => &[],
        };
        let all = [("adv", "Advantage"), ("dis", "Disadvantage")].iter().chain(more);
        all.map(|&(flag, label)| (flag, label, self.view.param("flags").split(',').contains(&flag))).collect()
    }

    fn ability(&self) -> Ability {
        self.view.param("ability").parse().unwrap_or(Ability::Dex)
    }

    /// One of [`Self::blanks`]. A refusal begins with its label.
    fn read<T>(&self, name: &str, read: impl FnOnce(&Item) -> Read<T>) -> Read<T> {
        let &(_, label, usual) = self.blanks().iter().find(|blank| blank.0 == name).unwrap_or(&("", "", ""));
        let typed = Some(self.view.param(name).trim()).filter(|it| !it.is_empty()).unwrap_or(usual);
        read(&Item::of(typed)).map_err(|refusal| Refusal::new(format!("{label}: {}", refusal.message)))
    }

    fn has(&self, flag: &str) -> bool {
        self.flags().iter().any(|&(name, _, ticked)| name == flag && ticked)
    }

    pub fn question(&self) -> Read<Question> {
        let about = match self.kind {
            "fall" => About::Fall { feet: self.read("feet", |it| it.feet(IT))?, total: None, any_landing: false },
            "death" => About::Death { advantage: self.has("adv"), disadvantage: self.has("dis") },
            _ => self.strikes()?,
        };
        Ok(Question { who: self.who.id, about })
    }

    fn strikes(&self) -> Read<About> {
        let (actions, times) = match self.peril {
            Some(Peril { user, routine, .. }) => {
                (routine.iter().map(|&(place, times)| (user.sheet.actions[place].clone(), times)).collect_vec(), 1)
            }
            None if self.kind == "save" => (vec![(self.save()?, 1)], 1),
            None => (vec![(self.attack()?, 1)], self.read("times", |it| it.count(IT))?),
        };
        let (advantage, disadvantage) = (self.has("adv"), self.has("dis"));
        let weapon = Weapon { spell: self.has("spell"), magical: self.has("magical"), ..Weapon::default() };
        let (ranged, halve) = (self.has("ranged").then_some(true), self.has("half"));
        let aim = Aim { advantage, disadvantage, ranged, weapon, halve, ..Aim::default() };
        let plain = Target { evasion: self.has("evasion"), ..Target::new(self.who.id) };
        // Advantage is the attack roll's when there is one, and else the save's.
        let attacks = actions.iter().any(|(action, _)| action.to_hit.is_some());
        let target = if attacks { plain } else { Target { advantage, disadvantage, ..plain } };
        let user = self.peril.map(|peril| (peril.user.id, peril.name.clone()));
        let about = About::Strikes { user, actions, times, aim, target, die: None };
        about.check(self.table).map(|()| about)
    }

    fn attack(&self) -> Read<Action> {
        let (bonus, damage) =
            (self.read("bonus", |it| it.bonus(IT))?, self.read("damage", |it| it.damage(&self.table.pack))?);
        Ok(Action { to_hit: Some(bonus), damage, ..Action::default() })
    }

    fn save(&self) -> Read<Action> {
        let (dc, damage) =
            (self.read("dc", |it| it.target_number(IT))?, self.read("area", |it| it.damage(&self.table.pack))?);
        let save = ActionSave { damage, negates: self.has("negates"), ..ActionSave::new(self.ability(), dc) };
        Ok(Action { save: Some(save), ..Action::default() })
    }

    /// Counts choices made outside the form. A browser keeps what was chosen in a field, so each needs a new form.
    pub fn picks(&self) -> u32 {
        self.view.param("pick").parse().unwrap_or(0)
    }

    pub fn form(&self) -> Markup {
        let creatures = choices(self.table.living().map(|it| (it.id.0, &it.name)));
        let kinds = choices(KINDS.into_iter().filter(|&(kind, _)| kind != "vs" || !self.perils.is_empty()));
        let actions = choices(self.perils.iter().map(|it| (&it.key, format!("{}: {}", it.user.name, it.name))));
        let abilities = choices(crate::word::variants::<Ability>().map(|(word, ability)| (word, ability.name())));
        html! {
            form.card id={ "odds-form-" (self.picks()) } data-query aria-labelledby="odds-ask" {
                h2 #odds-ask { "What are the odds?" }
                (controls::select("Who is in danger", "who", &creatures, self.who.id.0))
                (controls::radios("From", "kind", &kinds, self.kind))
                div.row id={ "odds-" (self.kind) } {
                    @if let Some(peril) = self.peril { (controls::select("Action", "action", &actions, &peril.key)) }
                    @if self.kind == "save" { (controls::select("Ability", "ability", &abilities, self.ability())) }
                    @for &(name, label, usual) in self.blanks() {
                        @let field = if label == "Damage" { Field::text(label, name) } else { Field::number(label, name) };
                        (field.value(self.view.param(name)).example(usual))
                    }
                }
                div.pills id={ "odds-flags-" (self.kind) } {
                    @for (flag, label, ticked) in self.flags() { (controls::check(label, "flags", flag, ticked)) }
                }
            }
        }
    }
}
