//! A trigger's moment and its tests, as a clause.

use itertools::Itertools;

use super::voice::{CHOSEN, Voice, any_of, one, without_repeats};
use crate::feature::{Circumstance, Gate, Part, Predicate, Recipient, State, Step, Trigger, When, Whose};
use crate::pack::RollKind;
use crate::word::{Id, listed};

/// What the other creature of a moment is called.
pub(super) fn other(trigger: &Trigger) -> &'static str {
    use When::*;
    let is_save = |kind: &RollKind| matches!(kind, RollKind::Save | RollKind::AbilitySave(_));
    let is_of_a_save = |test: &Predicate| match test {
        Predicate::Roll(kinds) => kinds.iter().all(is_save),
        test => matches!(test, Predicate::Against(_)),
    };
    match (trigger.whose, trigger.when) {
        (Whose::Ally, _) => "that ally",
        (Whose::Foe, _) => "that foe",
        (Whose::Source, _) => "its source",
        (_, Rolls | Rolled) if trigger.first.all.iter().any(is_of_a_save) => "the one who forces it",
        (_, Used | Hits | Misses | ForcesSave | ForcedSave | DealsDamage | Heals | Rolls | Rolled) => "the target",
        (_, IsAttacked | IsHit | WasHit | TakesDamage | Damaged | WouldDrop | WouldDie) => "the attacker",
        (_, FailsSave) => "the one who forces it",
        (_, DropsFoe) => "that foe",
        (_, IsHealed) => "the healer",
        (_, TurnStart | TurnEnd | Initiative | Rests | Dies | Casts | SpendsSlot | HasUsed | Enters | Ends) => "it",
    }
}

/// Takes out of `tests` those that say what kind of deed it is, and names that: `a melee weapon attack`.
fn deed(tests: &mut Vec<&Predicate>) -> Option<String> {
    use Predicate::*;
    let mut take = |wanted: Predicate| tests.extract_if(.., |it| **it == wanted).count() > 0;
    let [attack, melee, ranged, weapon, spell, magical] =
        [Attack, Melee, Ranged, Weapon, Spell, Magical].map(&mut take);
    let words = [(magical, "magical"), (melee, "melee"), (ranged, "ranged"), (weapon, "weapon"), (spell, "spell")];
    let words = words.into_iter().filter(|word| word.0).map(|word| word.1);
    match attack || melee || ranged || weapon {
        true => {
            let ability = tests.iter().find_map(|it| if let Ability(ability) = it { Some(*ability) } else { None });
            tests.retain(|it| Some(*it) != ability.map(Ability).as_ref());
            Some(one(&ability.map(|it| it.name()).into_iter().chain(words).chain(["attack"]).join(" ")))
        }
        false if spell => Some("a spell".into()),
        false => magical.then(|| "magic".into()),
    }
}

impl Voice<'_> {
    /// `when it hits with a melee attack, if it has advantage`. Empty for `use` or `cast`.
    pub(super) fn moment(&self, trigger: &Trigger) -> String {
        let (who, its) = match trigger.whose {
            Whose::Own => ("it", "its"),
            Whose::Ally => ("an ally", "an ally's"),
            Whose::Foe => ("a foe", "a foe's"),
            Whose::Source => ("its source", "its source's"),
        };
        // What an action adds to itself needs no telling which action it is.
        let is_itself = |it: &&Predicate| matches!(it, Predicate::Named(ids) if ids.first() == Some(&self.id));
        let mut tests = trigger.first.all.iter().filter(|it| !is_itself(it)).collect_vec();
        let plain = |clause: String| (clause, None);
        let (clause, joint) = match trigger.when {
            When::Used => return String::new(),
            When::TurnStart => plain(format!("at the start of {its} turn")),
            When::TurnEnd => plain(format!("at the end of {its} turn")),
            When::Initiative => plain(format!("when {who} rolls initiative")),
            When::Rests => plain(format!("when {who} finishes a rest")),
            When::Rolls | When::Rolled => {
                let rolls = Self::rolls(&mut tests);
                let before = if trigger.when == When::Rolls { "on" } else { "after the d20 of" };
                let joint = if rolls.contains("attack") { "with" } else { "against" };
                (format!("{before} {its} {rolls}"), Some(joint))
            }
            When::FailsSave => (format!("when {who} fails a save"), Some("against")),
            When::IsAttacked => (format!("when {who} is attacked"), Some("with")),
            When::IsHit => (format!("when {who} is hit"), Some("by")),
            When::WasHit => (format!("after {who} is hit"), Some("by")),
            When::Hits if tests.extract_if(.., |it| **it == Predicate::Crit).count() > 0 => {
                (format!("when {who} crits"), Some("with"))
            }
            When::Hits => (format!("when {who} hits"), Some("with")),
            When::Misses => (format!("when {who} misses"), Some("with")),
            When::ForcesSave => (format!("when {who} forces a save"), Some("with")),
            When::ForcedSave => (format!("after {who} forces a save"), Some("with")),
            When::DealsDamage => (format!("when {who} deals {}", self.damage(&mut tests)), Some("with")),
            When::TakesDamage => (format!("when {who} takes {}", self.damage(&mut tests)), Some("from")),
            When::Damaged => (format!("after {who} takes {}", self.damage(&mut tests)), Some("from")),
            When::WouldDrop => (format!("when {who} would drop to 0 hit points"), Some("from")),
            When::WouldDie => (format!("when {who} would be killed outright"), Some("by")),
            When::DropsFoe => (format!("when {who} drops a foe to 0 hit points"), Some("with")),
            When::Dies => plain(format!("when {who} dies")),
            When::Heals => (format!("when {who} heals"), Some("with")),
            When::IsHealed => (format!("when {who} is healed"), Some("by")),
            When::Casts => plain(format!("when {who} casts a spell")),
            When::SpendsSlot => plain(format!("when {who} would spend a slot")),
            When::HasUsed => match tests.first() {
                Some(Predicate::Named(ids)) => {
                    tests.remove(0);
                    plain(format!("when {who} uses {}", self.names(ids, "or")))
                }
                _ => plain(format!("when {who} uses a feature or a spell")),
            },
            When::Enters => plain(format!("when {who} enters")),
            When::Ends => plain("when this ends".into()),
        };
        let deed =
            joint.and_then(|joint| Some(format!(" {joint} {}", deed(&mut tests).or_else(|| self.named(&mut tests))?)));
        let is_own_turn =
            trigger.whose == Whose::Own && tests.extract_if(.., |it| **it == Predicate::OwnTurn).count() > 0;
        let deed = deed.unwrap_or_default() + if is_own_turn { " in its own turn" } else { "" };
        let rest = self.provisos(trigger, &trigger.first, tests);
        format!("{clause}{deed}{}{rest}", if rest.is_empty() { "" } else { ", " })
    }

    /// Takes out of `tests` the one that says which action or spell it is, and names that.
    fn named(&self, tests: &mut Vec<&Predicate>) -> Option<String> {
        match tests.remove(tests.iter().position(|it| matches!(it, Predicate::Named(_)))?) {
            Predicate::Named(ids) => Some(self.names(ids, "or")),
            _ => None,
        }
    }

    fn rolls(tests: &mut Vec<&Predicate>) -> String {
        let named = tests.iter().position(|it| matches!(it, Predicate::Roll(_))).map(|place| tests.remove(place));
        if let Some(Predicate::Roll(kinds)) = named {
            if kinds[..] == [RollKind::Attack] {
                return Self::rolls(tests).replace("d20 rolls", "attacks");
            }
            return listed(kinds.iter().map(|kind| kind.spoken()), "and");
        }
        let is_attack = |it: &&Predicate| {
            matches!(it, Predicate::Attack | Predicate::Melee | Predicate::Ranged | Predicate::Weapon)
        };
        match tests.iter().any(is_attack).then(|| deed(tests)).flatten() {
            Some(attack) => format!("{}s", attack.split_once(' ').unwrap_or_default().1),
            None if tests.iter().any(|it| matches!(it, Predicate::Against(_))) => "saves".into(),
            None => "d20 rolls".into(),
        }
    }

    fn damage(&self, tests: &mut Vec<&Predicate>) -> String {
        match tests.iter().position(|it| matches!(it, Predicate::DamageType(_))).map(|place| tests.remove(place)) {
            Some(Predicate::DamageType(kinds)) => match listed(kinds.iter().map(|&it| self.damage_type(it)), "or") {
                kinds if kinds == CHOSEN => format!("damage of {CHOSEN}"),
                kinds => format!("{kinds} damage"),
            },
            _ => "damage".into(),
        }
    }

    /// `if A and either B or C, unless D`. `all` is what is left to say of the part's own.
    pub(super) fn provisos(&self, trigger: &Trigger, part: &Part, mut all: Vec<&Predicate>) -> String {
        let said = |tests: &[Predicate]| tests.iter().map(|it| self.test(it, trigger)).collect_vec();
        let subjects = ["the target ", "the attacker ", "that ally ", "that foe ", "the roll "];
        let joined = |tests, last| listed(without_repeats(tests, &subjects), last);
        let deed = deed(&mut all).map(|deed| format!("it is {deed}"));
        let mut all = deed.into_iter().chain(all.into_iter().map(|it| self.test(it, trigger))).collect_vec();
        if !part.any.is_empty() {
            let either = if all.is_empty() || part.any.len() == 1 { "" } else { "either " };
            all.push(format!("{either}{}", joined(said(&part.any), "or")));
        }
        // Nobody takes up what they have already.
        let is_given = |id: &Id| part.to == Recipient::Own && part.steps.contains(&Step::Apply(*id));
        let is_plain = |it: &&Predicate| {
            matches!(it, Predicate::Own(State::Has(ids)) if ids.iter().all(is_given))
                && (trigger.optional || trigger.is_reaction())
        };
        let unless = part.unless.iter().filter(|it| !is_plain(it)).map(|it| self.test(it, trigger)).collect();
        let clauses = [("if", joined(all, "and")), ("unless", joined(unless, "or"))];
        clauses.iter().filter(|it| !it.1.is_empty()).map(|(word, tests)| format!("{word} {tests}")).join(", ")
    }

    fn test(&self, predicate: &Predicate, trigger: &Trigger) -> String {
        use Predicate::*;
        match predicate {
            Attack => "it is an attack".into(),
            Melee => "it is a melee attack".into(),
            Ranged => "it is a ranged attack".into(),
            Weapon => "it is a weapon attack".into(),
            Spell => "it is a spell".into(),
            Magical => "it is magical".into(),
            SpellLevelAtMost(most) => self.within(most, |level| match level {
                "0" => "the spell is a cantrip".into(),
                _ => format!("the spell's level is at most {level}"),
            }),
            SpendsSlot => "that spell spends a slot".into(),
            School(school) => format!("the spell is of {}", school.spoken()),
            Named(ids) => format!("it is {}", self.names(ids, "or")),
            Ability(ability) => format!("the attack uses {}", ability.name()),
            Property(ids) => format!("the weapon is {}", any_of(ids)),
            Mastery(id) => format!("the weapon has the {} mastery", id.spoken()),
            DamageType(kinds) => {
                format!("the damage is {}", listed(kinds.iter().map(|&it| self.damage_type(it)), "or"))
            }
            DamageAtMost(most) => format!("the damage is at most {}", self.amount(most)),
            Fall => "it is from a fall".into(),
            Crit => "it is a crit".into(),
            Advantage => "the roll has advantage".into(),
            Disadvantage => "the roll has disadvantage".into(),
            Roll(kinds) if trigger.when == When::Casts => {
                format!("it forces {}", listed(kinds.iter().map(|kind| kind.spoken()), "or"))
            }
            Roll(kinds) => format!("the roll is among {}", listed(kinds.iter().map(|kind| kind.spoken()), "and")),
            NaturalAtMost(1) => "the d20 shows 1".into(),
            NaturalAtMost(most) => format!("the d20 shows {most} or less"),
            TotalBelow(least) => format!("the total is below {}", self.amount(least)),
            Skill => "it is a skill check".into(),
            OnSheet => "its sheet has a number for that roll".into(),
            With(ids) => format!("it comes with {}", self.names(ids, "or")),
            LeftAtMost { pool, uses } => match self.count(uses, "use", "uses").as_str() {
                "0 uses" => format!("no use of {} is left", self.name(*pool)),
                uses => format!("it has at most {uses} of {} left", self.name(*pool)),
            },
            HitDice => "that is by Hit Dice".into(),
            LongRest => "it is a long rest".into(),
            InAFight => "a fight is on".into(),
            Failed => "the roll fails".into(),
            FailedBy(least) => format!("the save fails by {least} or more"),
            Succeeded => "the roll succeeds".into(),
            Against(ids) => format!("the save is against {}", self.names(ids, "or")),
            Landed => match trigger.parts().find_map(|part| part.roll.as_ref()) {
                Some(Gate::Save(_)) => "that save failed".into(),
                Some(Gate::Check) => "that check succeeded".into(),
                _ => "that hit".into(),
            },
            Told(said) => circumstance(*said).into(),
            Chosen(option) => format!("{} is chosen", option.spoken()),
            UsesChosen => match self.numbers.and_then(|it| it.chosen) {
                Some(chosen) => format!("the roll uses {}", chosen.spoken()),
                None => "the roll uses what was chosen".into(),
            },
            Fighting => format!("it is fighting {}", other(trigger)),
            Level(level) => format!("it is of level {level} or more"),
            Failures(count) => format!("that makes {}", crate::word::counted(*count, "failure")),
            Successes(1) => "that makes 1 success".into(),
            Successes(count) => format!("that makes {count} successes"),
            OwnTurn => "it is its own turn".into(),
            OtherIsSource => format!("{} is the source of this", other(trigger)),
            FirstRound => "it is the first round".into(),
            Own(state) => format!("it {}", self.state(state)),
            Other(state) => format!("{} {}", other(trigger), self.state(state)),
        }
    }

    fn state(&self, state: &State) -> String {
        match state {
            State::Has(ids) if ids.iter().all(|id| self.pack.conditions.get(id).is_some_and(|it| !it.preset)) => {
                format!("is {}", self.names(ids, "or"))
            }
            State::Has(ids) => format!("has {}", self.names(ids, "or")),
            State::HasMine(id) => format!("has {} from the same source", self.name(*id)),
            State::Hurt => "is hurt".into(),
            State::Bloodied => "is bloodied".into(),
            State::HpAtMost(most) => self.within(most, |most| format!("has at most {most} hit points")),
            State::Down => "is at 0 hit points".into(),
            State::Type(kinds) => format!("is {}", one(&any_of(kinds))),
            State::SizeAtMost(size) => format!("is {size} or smaller"),
            State::SizeAtLeast(size) => format!("is {size} or larger"),
            State::Immune(id) => format!("is immune to {}", self.name(*id)),
            State::CrAtMost(most) => format!("is of a CR up to {}", self.challenge(most)),
            State::Armor(kinds) => {
                format!("wears {} armor", listed(kinds.iter().map(|it| it.to_string().replace("none", "no")), "or"))
            }
            State::Shield => "has a shield".into(),
            State::Feature(id) => format!("has {}", self.name(*id)),
            State::CanReact => "can take a reaction".into(),
            State::NotActed => "has had no turn yet".into(),
            State::Me => "is the user".into(),
            State::Ally => "is an ally".into(),
        }
    }
}

fn circumstance(said: Circumstance) -> &'static str {
    match said {
        Circumstance::AllyNear => "an ally is next to the target",
        Circumstance::Charged => "it has charged",
        Circumstance::Sunlight => "it is in sunlight",
        Circumstance::BrightLight => "it is in bright light",
        Circumstance::InWater => "it is in water",
        Circumstance::Unseen => "the cause is unseen",
        Circumstance::Opportunity => "it is an opportunity attack",
    }
}
