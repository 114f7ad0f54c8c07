//! What a trigger costs and does, as a sentence.

use itertools::Itertools;

use super::amounts::{NAMED, signed};
use super::moments::other;
use super::voice::{CHOSEN, Voice, any_of, without_repeats};
use crate::dice::Edge;
use crate::feature::{DamageFormula, DiceRule, Gate, Part, Recipient, Step, Tally, Trigger, When};
use crate::sheet::Timing;
use crate::word::{capital, listed};

enum Phrase {
    /// What the recipient does or suffers, with no subject.
    Verb(String),
    Clause(String),
}

impl Voice<'_> {
    /// With a capital and no full stop. Empty if it is used and does nothing more.
    pub(super) fn trigger(&self, trigger: &Trigger) -> String {
        let (moment, costs) = (self.moment(trigger), self.costs(trigger).join(", "));
        let head = match (moment.is_empty(), costs.is_empty()) {
            (false, false) => format!("{moment} ({costs})"),
            _ => moment + &costs,
        };
        let before = [None].into_iter().chain(trigger.parts().map(Some));
        let parts = trigger.parts().zip(before).map(|(part, before)| self.part(trigger, part, before));
        let parts = parts.filter(|it| !it.is_empty()).join("; ");
        // There the amount is not typed.
        let parts = match (trigger.when, self.named_cost(trigger)) {
            (When::Casts, _) => parts.replace(NAMED, "that spell's level"),
            (_, Some(cost)) => parts.replace(&cost, "that number"),
            _ => parts,
        };
        capital(&[head, parts].into_iter().filter(|it| !it.is_empty()).join(": "))
    }

    /// Its cost in words, if its user says how many uses to spend.
    fn named_cost(&self, trigger: &Trigger) -> Option<String> {
        let cost = trigger.cost.as_ref().filter(|it| trigger.when == When::Used && self.is_named(it.term()))?;
        Some(self.amount(cost))
    }

    pub(super) fn costs(&self, trigger: &Trigger) -> Vec<String> {
        let takes = trigger.takes.map(|timing| match timing {
            Timing::Action => "action",
            Timing::Bonus => "bonus action",
            Timing::Reaction => "reaction",
            Timing::Legendary => "legendary action",
            Timing::Lair => "lair action",
        });
        let spends = trigger.spends.map(|pool| {
            let uses = match self.named_cost(trigger) {
                Some(cost) => cost.replace(NAMED, "any number of uses"),
                None => trigger.cost.as_ref().map_or("1 use".into(), |cost| self.count(cost, "use", "uses")),
            };
            if pool == self.id { uses } else { format!("{uses} of {}", self.name(pool)) }
        });
        let is_free = takes != Some("reaction") && spends.is_none() && !trigger.slot;
        let costs = [
            takes.map(String::from),
            spends,
            trigger.slot.then(|| "a spell slot".into()),
            (trigger.optional && is_free).then(|| "by choice".into()),
            trigger.once_a_turn.then(|| "once a turn".into()),
            trigger.once_a_spell.then(|| "once a spell".into()),
            (!trigger.options.is_empty()).then(|| format!("choosing {}", any_of(&trigger.options))),
        ];
        costs.into_iter().flatten().collect()
    }

    fn recipient(&self, trigger: &Trigger, part: &Part) -> &'static str {
        let is_tested = !(part.all.is_empty() && part.any.is_empty() && part.unless.is_empty());
        match part.to {
            Recipient::Target if trigger.targets.is_some() && part.times.is_none() && !is_tested => "each target",
            Recipient::Target => other(trigger),
            Recipient::First => "the first target",
            Recipient::Own => "it",
            Recipient::Source => "its source",
            Recipient::Within => "each creature within",
        }
    }

    fn part(&self, trigger: &Trigger, part: &Part, before: Option<&Part>) -> String {
        let is_opposite = |it: &Part| {
            it.all.len() == 1
                && part.unless == it.all
                && [&it.any, &it.unless, &part.all, &part.any].iter().all(|it| it.is_empty())
        };
        let is_in_moment = |it: &Part| trigger.when != When::Used && std::ptr::eq(it, &trigger.first);
        let provisos = match before {
            _ if is_in_moment(part) => String::new(),
            Some(before) if is_opposite(before) && !is_in_moment(before) => "otherwise".into(),
            _ => self.provisos(trigger, part, part.all.iter().collect()),
        };
        let who = self.recipient(trigger, part);
        let [steps, otherwise] = [&part.steps, &part.otherwise].map(|it| self.steps(trigger, part, it, who));
        let dc = match (&part.dc, self.numbers.filter(|_| self.tells_dc)) {
            (Some(dc), _) if self.tells_dc => format!(" (DC {})", self.amount(dc)),
            (None, Some(numbers)) => format!(" (DC {})", numbers.dc),
            _ => String::new(),
        };
        let outcomes = |roll: String, landed: &str, missed: &str, [steps, otherwise]: [String; 2]| {
            let roll = roll + &self.edge(trigger, part);
            let half = part.half.then(|| format!("half damage on a {missed}"));
            let told = [(landed, steps), (missed, otherwise)].into_iter().filter(|it| !it.1.is_empty());
            let told = told.map(|(outcome, steps)| format!("on a {outcome} {steps}")).chain(half).join("; ");
            if told.is_empty() { roll } else { format!("{roll}, and {told}") }
        };
        let attack = |reach: &str| {
            let bonus = part.bonus.as_ref().map(|bonus| self.signed(bonus));
            let spell = if bonus.is_none() { " spell" } else { "" };
            let bonus = bonus.or(self.numbers.map(|numbers| format!("{:+}", numbers.attack)));
            format!("a {reach}{spell} attack{}", bonus.map(|it| format!(" ({it} to hit)")).unwrap_or_default())
        };
        let done = match part.roll {
            None => steps,
            Some(Gate::MeleeAttack) => outcomes(attack("melee"), "hit", "miss", [steps, otherwise]),
            Some(Gate::RangedAttack) => outcomes(attack("ranged"), "hit", "miss", [steps, otherwise]),
            Some(Gate::Check) => {
                outcomes(format!("a spellcasting check{dc}"), "success", "failure", [steps, otherwise])
            }
            Some(Gate::Save(ability)) => {
                let roll = format!("{who} makes {}{dc}", super::voice::one(ability.save_name()));
                outcomes(
                    roll,
                    "failure",
                    "success",
                    [&part.steps, &part.otherwise].map(|it| self.steps(trigger, part, it, "")),
                )
            }
        };
        let times = part.times.as_ref().map(|times| {
            self.within(times, |count| match count {
                "1" => "once".into(),
                _ => format!("{count} times"),
            })
        });
        let pool = part
            .pool
            .as_ref()
            .map(|it| format!("from the weakest up, as far as {} in all", self.count(it, "hit point", "hit points")));
        let clauses = [provisos, times.filter(|it| it != "once").unwrap_or_default(), pool.unwrap_or_default()];
        if done.is_empty() { done } else { clauses.into_iter().chain([done]).filter(|it| !it.is_empty()).join(", ") }
    }

    /// With no `who`, the verbs go on from a subject that has been named.
    fn steps(&self, trigger: &Trigger, part: &Part, steps: &[Step], who: &str) -> String {
        let (mut verbs, mut clauses, mut place) = (Vec::new(), Vec::new(), None);
        let is_damage = |step: &Step| matches!(step, Step::Damage(_));
        for run in steps.chunk_by(|one, next| is_damage(one) && is_damage(next)) {
            let harms =
                run.iter().filter_map(|it| if let Step::Damage(it) = it { Some(it) } else { None }).collect_vec();
            match if harms.is_empty() { self.step(trigger, &run[0]) } else { self.harm(trigger, part, &harms) } {
                Phrase::Verb(verb) => {
                    place.get_or_insert(clauses.len());
                    verbs.push(verb);
                }
                Phrase::Clause(clause) => clauses.push(clause),
            }
        }
        if let Some(place) = place {
            clauses.insert(
                place,
                format!("{who} {}", listed(without_repeats(verbs, &["gains ", "is "]), "and")).trim_start().to_owned(),
            );
        }
        clauses.join(", and ")
    }

    fn summoned(&self) -> String {
        let blocks = self.feature.summons.iter().flat_map(|it| &it.blocks);
        match listed(blocks.map(|it| it.name.as_str()).unique(), "or") {
            names if names.is_empty() => "the creatures named appear".into(),
            names => format!("{} appears", super::voice::one(&names)),
        }
    }

    /// ` with advantage if it is fighting the target`, or nothing.
    fn edge(&self, trigger: &Trigger, part: &Part) -> String {
        let tests = Part { all: part.edge_if.clone(), ..Part::default() };
        match part.edge {
            Edge::Plain => String::new(),
            edge => {
                format!(" with {edge} {}", self.provisos(trigger, &tests, tests.all.iter().collect())).trim_end().into()
            }
        }
    }

    fn typed(&self, damage: &DamageFormula, value: fn(&str) -> String) -> String {
        let kind = match damage.kind.map(|kind| self.damage_type(kind)) {
            Some(kind) if kind == CHOSEN => format!("damage of {CHOSEN}"),
            kind => format!("{}damage", kind.map(|kind| kind + " ").unwrap_or_default()),
        };
        self.shown_as(&damage.amount, value, |amount| match amount.strip_prefix('+') {
            _ if !amount.contains(' ') => format!("{amount} {kind}"),
            Some(more) => format!("more {kind} equal to {}", more.trim_start()),
            None => format!("{kind} equal to {amount}"),
        })
    }

    fn harm(&self, trigger: &Trigger, part: &Part, harms: &[&DamageFormula]) -> Phrase {
        let in_a_blow = matches!(trigger.when, When::Hits | When::DealsDamage);
        let is_rider = in_a_blow && part.to == Recipient::Target && !part.separate && part.roll.is_none();
        let all = listed(harms.iter().map(|it| self.typed(it, if is_rider { signed } else { str::to_owned })), "and");
        let undoubled = if part.undoubled { ", not doubled by a crit" } else { "" };
        let all = if part.leaves_one { all + " (never its last hit point)" } else { all };
        if is_rider { Phrase::Clause(all + undoubled) } else { Phrase::Verb(format!("takes {all}{undoubled}")) }
    }

    fn step(&self, trigger: &Trigger, step: &Step) -> Phrase {
        use Phrase::{Clause, Verb};
        let (when, hit_points) = (trigger.when, |amount| self.count(amount, "hit point", "hit points"));
        let is_attack = matches!(when, When::IsAttacked | When::IsHit);
        let edge = |edge: &str, casting: &str| match when {
            When::Casts => Clause(format!("{casting} have {edge}")),
            _ if is_attack => Clause(format!("the attack has {edge}")),
            _ => Clause(edge.into()),
        };
        match step {
            Step::Damage(damage) => Verb(format!("takes {}", self.typed(damage, str::to_owned))),
            Step::Heal(amount) => Verb(format!("regains {}", hit_points(amount))),
            Step::Temporary(amount) => {
                Verb(format!("gains {}", self.count(amount, "temporary hit point", "temporary hit points")))
            }
            Step::Drain(amount) => Verb(format!("has its hit point maximum lowered by {}", self.amount(amount))),
            Step::Undrain => Verb("gets back its hit point maximum".into()),
            Step::Apply(id) => Verb(self.gaining(*id)),
            Step::Condition(id) => Verb(format!("is {}", self.name(*id))),
            Step::End => Clause("this ends".into()),
            Step::Remove(ids) if ids.iter().all(|id| self.pack.conditions.contains_key(id)) => {
                Verb(format!("is no longer {}", self.names(ids, "or")))
            }
            Step::Remove(ids) => Verb(format!("loses {}", self.names(ids, "and"))),
            Step::RemoveOne(ids) => Verb(format!("is rid of one of {}", self.names(ids, "and"))),
            Step::Dispel(level) => {
                Verb(format!("loses each spell up to level {}, and higher ones on a check", self.amount(level)))
            }
            Step::Count(Tally::Failure) => Verb("counts a failure".into()),
            Step::Count(Tally::Success) => Verb("counts a success".into()),
            Step::Stabilize => Verb("becomes stable".into()),
            Step::Revive(amount) => Verb(format!("returns to life with {}", hit_points(amount))),
            Step::Drop => Verb("drops to 0 hit points".into()),
            Step::Kill => Verb("dies".into()),
            Step::Repair => Verb("has its armor repaired".into()),
            Step::Push(feet) => Verb(self.within(feet, |feet| format!("is pushed {feet} feet"))),
            Step::Restore { pool, uses } => {
                Verb(format!("gets back {} of {}", self.count(uses, "use", "uses"), self.name(*pool)))
            }
            Step::RestoreTo { pool, uses } => {
                Verb(format!("has {} of {} again", self.count(uses, "use", "uses"), self.name(*pool)))
            }
            Step::RestoreSlot(level) => Verb(self.within(level, |level| match level.contains(' ') {
                true => format!("gets back a slot whose level is {level}"),
                false => format!("gets back a slot of level {level}"),
            })),
            Step::RestoreReaction => Verb("gets back its reaction".into()),
            Step::ExtraAction => Verb("has one more action in this turn".into()),
            Step::Summon => Clause(format!("{} on its side", self.summoned())),
            Step::Remind(text) => Clause(crate::word::uncapital(text.trim_end_matches('.'))),
            Step::Advantage => edge("advantage", "its attacks"),
            Step::Disadvantage => edge("disadvantage", "the first target's saves"),
            Step::NoAdvantage => edge("no advantage", "its attacks"),
            Step::Add(more) => Clause(match when {
                When::Casts => format!("{} to its DC", self.signed(more)),
                When::Heals | When::IsHealed => format!("{} to the healing", self.signed(more)),
                _ if is_attack => format!("{} to the attack", self.signed(more)),
                _ => format!("{} to the roll", self.signed(more)),
            }),
            Step::Ac(more) => Clause(format!("{} to AC against that attack", self.signed(more))),
            Step::Reroll => Clause("the d20 is rolled again".into()),
            Step::AtLeast(face) => Clause(format!("the d20 counts as at least {}", self.amount(face))),
            Step::Total(total) => Clause(format!("the total counts as {}", self.amount(total))),
            Step::Succeed if when == When::Casts => Clause("its allies make their saves".into()),
            Step::Succeed => Clause("the roll succeeds".into()),
            Step::Crit => Clause("a hit is a crit".into()),
            Step::Reduce(by) => Clause(format!("the damage is reduced by {}", self.amount(by))),
            Step::Halve => Clause("the damage is halved".into()),
            Step::Resist => Clause("that damage is resisted".into()),
            Step::Cancel => Clause(
                match when {
                    When::Casts => "the spell fails",
                    When::TakesDamage => "none of it is taken",
                    _ if is_attack => "the attack misses",
                    When::Rolled => "the roll fails",
                    When::ForcesSave => "no save is needed",
                    _ => "an attack is stopped, and a save is not needed",
                }
                .into(),
            ),
            Step::Absorb => Clause("that damage heals it instead".into()),
            Step::StayAt(amount) => Clause(format!("it stays up with {}", hit_points(amount))),
            Step::Dice(DiceRule::RerollUpTo(face)) => Clause(format!("each die of {face} or less is rolled again")),
            Step::Dice(DiceRule::AtLeast(face)) => Clause(format!("each die counts as at least {face}")),
            Step::Dice(DiceRule::Maximum) => Clause("each die shows its highest face".into()),
            Step::Dice(DiceRule::Twice) => Clause("the dice are rolled twice, and the higher total counts".into()),
            Step::Dice(DiceRule::Lowest(count)) => Clause(format!("up to {count} low dice are rolled again")),
            Step::RerollLowest(count) => Clause(format!("it rerolls {}", self.count(count, "low die", "low dice"))),
            Step::Forgo { dice: 1, of } => Clause(format!("{} loses a die", self.name(*of))),
            Step::Forgo { dice, of } => Clause(format!("{} loses {dice} dice", self.name(*of))),
            Step::IgnoreResistance => Clause("no resistance helps against it".into()),
            Step::NoSlot(..2) => Clause("the spell takes no slot".into()),
            Step::NoSlot(level) => Clause(format!("the spell takes no slot, and is cast at level {level}")),
            Step::Instead(damage) => Clause(format!("it deals {} instead", self.typed(damage, str::to_owned))),
            Step::Magical => Clause("the blow is magical".into()),
            Step::DamageType(kind) => Clause(format!("the damage is {}", self.damage_type(*kind))),
            Step::HalfAnyway => Clause("a miss or a successful save still deals half".into()),
            Step::SpareAllies => Clause("its allies are unharmed".into()),
        }
    }
}
