//! A whole feature, and each of its lasting effects, as sentences.

use itertools::Itertools;

use super::amounts::signed;
use super::voice::{Voice, one};
use crate::feature::{Figure, Lasting, Passive, Refill, ShapeRule, Step, Treats, Trigger, TurnEdge, When};
use crate::narrate::describe_effect;
use crate::pack::Effect;
use crate::rules::UNLIMITED;
use crate::word::{Id, capital, listed, uncapital};

/// Each with a capital and a full stop. The empty are left out.
pub(super) fn sentences(all: impl IntoIterator<Item = String>) -> String {
    let ended = |text: String| if text.ends_with(['.', '!', '?']) { text } else { text + "." };
    all.into_iter().filter(|it| !it.is_empty()).map(|it| ended(capital(&it))).join(" ")
}

impl Voice<'_> {
    /// All but its `text`.
    pub(super) fn whole(&self) -> Vec<String> {
        let feature = self.feature;
        let treats = match feature.treats {
            Treats::Yes if feature.spell.is_none() => "its healing treats injuries",
            Treats::Yes | Treats::No | Treats::AsRegeneration => "",
        };
        let stopped = feature.passive.stopped_by.map(|id| format!("not while {}", self.name(id)));
        let told_in_place = |id: Id| self.is_given(id) && self.as_conditions(id).is_some();
        let lasting = feature.lasting.iter().filter(|(id, _)| !told_in_place(**id));
        let lasting = lasting.filter_map(|(&id, lasting)| self.lasting(id, lasting));
        let own = [self.spell(), self.uses(), self.constant(&feature.passive).join("; ")];
        let own = own.into_iter().chain(self.triggers(&feature.passive.triggers, false));
        own.chain(lasting.flatten()).chain(stopped).chain([treats.into()]).collect()
    }

    fn spell(&self) -> String {
        let Some(spell) = &self.feature.spell else { return String::new() };
        let school = spell.school.map(Id::spoken);
        let level = match spell.level {
            0 => school.map_or("cantrip".into(), |school| format!("{school} cantrip")),
            level => format!("level {level} {}", school.unwrap_or("spell".into())),
        };
        let minutes = spell.minutes.as_ref().map(|minutes| self.minutes(minutes));
        let lasts = match (spell.concentration, minutes) {
            (true, Some(minutes)) => Some(format!("concentration up to {minutes}")),
            (true, None) => Some("concentration".into()),
            (false, minutes) => minutes.map(|minutes| format!("lasts {minutes}")),
        };
        let unless = spell.concentration_below.map(|level| format!("no concentration from level {level}"));
        [level].into_iter().chain(lasts).chain(unless).chain(spell.slow.then(|| "slow to cast".into())).join(", ")
    }

    fn uses(&self) -> String {
        let Some(uses) = &self.feature.uses else { return String::new() };
        let is_short = |from: u8| self.numbers.is_some_and(|numbers| numbers.level >= from);
        let (rest, sooner) = match (self.feature.refill, self.feature.short_rest_from) {
            (Refill::ShortRest, _) => ("short", String::new()),
            (_, Some(from)) if is_short(from) => ("short", String::new()),
            (Refill::OnePerShortRest, _) => ("long", ", and one back each short rest".into()),
            (Refill::LongRest, Some(from)) if self.numbers.is_none() => {
                ("long", format!(", or per short rest from level {from}"))
            }
            (Refill::LongRest, _) => ("long", String::new()),
        };
        let count = |text: &str| if text == UNLIMITED.to_string() { "unlimited".to_owned() } else { text.to_owned() };
        let phrase = |count: &str| match count {
            "1" => format!("1 use per {rest} rest"),
            "unlimited" => "unlimited uses".into(),
            _ if count.contains(' ') => format!("uses per {rest} rest equal to {count}"),
            _ => format!("{count} uses per {rest} rest"),
        };
        self.shown_as(uses, count, phrase) + &sooner
    }

    /// A sentence for each. Neighbours that do the same at different moments share one.
    pub(super) fn triggers<'t>(&self, all: impl IntoIterator<Item = &'t Trigger>, of_lasting: bool) -> Vec<String> {
        let told = |trigger: &Trigger| {
            let (text, is_used) = (self.trigger(trigger), trigger.when == When::Used);
            let has_head = !is_used || !self.costs(trigger).is_empty();
            let bare = uncapital(&text);
            let (head, body) = text.split_once(": ").filter(|_| has_head).unwrap_or(("", &bare));
            // That a spell's caster has the spell goes without saying.
            let is_plain = self.feature.spell.is_some() && body == format!("it gains {}", self.feature.name);
            let head = if !has_head && of_lasting { "When used" } else { head };
            (head.to_owned(), if is_plain && is_used { String::new() } else { body.to_owned() })
        };
        let shared = all.into_iter().map(told).coalesce(|one, next| {
            match one.1 == next.1 && !one.0.is_empty() && !next.0.is_empty() {
                true => Ok((format!("{}, or {}", one.0, uncapital(&next.0)), one.1)),
                false => Err((one, next)),
            }
        });
        let sentence = |(head, body): (String, String)| match head.is_empty() || body.is_empty() {
            true => head + &body,
            false => format!("{head}: {}", body),
        };
        shared.map(sentence).collect()
    }

    /// What holds all the time.
    fn constant(&self, passive: &Passive) -> Vec<String> {
        let effects = passive.effects.iter().map(|effect| describe_effect(self.pack, effect));
        effects.chain(passive.figures.iter().map(|figure| self.figure(figure))).collect()
    }

    fn figure(&self, figure: &Figure) -> String {
        let adds = |amount, to: &str| {
            self.shown_as(amount, signed, |amount| match amount.strip_prefix("+ ") {
                Some(words) => format!("adds {words} to {to}"),
                None => format!("{amount} to {to}"),
            })
        };
        match figure {
            Figure::Rolls { rolls, amount } => adds(amount, &listed(rolls.iter().map(|kind| kind.spoken()), "and")),
            Figure::Ac(amount) => adds(amount, "AC"),
            Figure::AcAtLeast(amount) => format!("AC at least {}", self.amount(amount)),
            Figure::MaxHp(amount) => adds(amount, "the hit point maximum"),
            Figure::Speed(amount) => adds(amount, "speed"),
            Figure::CritsOn(face) => self.within(face, |face| format!("weapon attacks crit on {face} or more")),
        }
    }

    fn is_given(&self, id: Id) -> bool {
        let triggers = self.feature.passives().flat_map(|passive| &passive.triggers);
        triggers.flat_map(Trigger::steps).any(|step| *step == Step::Apply(id))
    }

    /// The conditions that a lasting effect gives, if it does nothing else.
    fn as_conditions(&self, id: Id) -> Option<Vec<Id>> {
        let Lasting { passive, shape: None, .. } = self.feature.lasting.get(&id)? else { return None };
        let is_simple = passive.triggers.is_empty() && passive.figures.is_empty() && passive.zone.is_none();
        passive
            .effects
            .iter()
            .map(Effect::condition)
            .collect::<Option<Vec<_>>>()
            .filter(|it| is_simple && !it.is_empty())
    }

    /// What `apply` does, with no subject.
    pub(super) fn gaining(&self, id: Id) -> String {
        let gains = match self.as_conditions(id) {
            Some(conditions) => format!("is {}", self.names(&conditions, "and")),
            None if self.feature.lasting.get(&id).is_some_and(|it| !self.does(it).is_empty()) => {
                return format!("gains {}", self.name(id));
            }
            None => format!("gains {}", self.name(id)),
        };
        gains + &self.feature.lasting.get(&id).map(|it| self.ending(it)).unwrap_or_default()
    }

    /// ` for 1 minute (a Wisdom save at the end of each turn ends it)`.
    fn ending(&self, lasting: &Lasting) -> String {
        let length = match (lasting.until, &lasting.minutes) {
            (Some(TurnEdge::ThisTurn), _) => " for this turn".into(),
            (Some(TurnEdge::BearerStart), _) => " until its next turn starts".into(),
            (Some(TurnEdge::BearerEnd), _) => " until its next turn ends".into(),
            (Some(TurnEdge::SourceStart), _) => " until the user's next turn starts".into(),
            (Some(TurnEdge::SourceEnd), _) => " until the user's next turn ends".into(),
            (None, Some(minutes)) => format!(" for {}", self.minutes(minutes)),
            (None, None) if lasting.outlasts => " until it is ended".into(),
            (None, None) => String::new(),
        };
        let dc = lasting.dc.as_ref().filter(|_| self.tells_dc).map(|dc| format!("DC {}", self.amount(dc)));
        let ways = [
            lasting.concentration.then(|| "concentration".into()),
            lasting.single.then(|| "one creature at a time".into()),
            lasting.while_has.map(|id| format!("while it has {}", self.name(id))),
            (!lasting.not_in.is_empty()).then(|| format!("not in {} armor", listed(&lasting.not_in, "or"))),
            lasting.passive.stopped_by.map(|id| format!("ends if {}", self.name(id))),
            lasting.save_ends.map(|it| format!("{} at the end of each turn ends it", one(it.save_name()))),
            (!lasting.escape.is_empty())
                .then(|| format!("escaped by {}", listed(lasting.escape.iter().map(|kind| kind.spoken()), "or"))),
            dc,
        ];
        let ways = ways.into_iter().flatten().join("; ");
        if ways.is_empty() { length } else { format!("{length} ({ways})") }
    }

    /// What it does for its bearer: what is constant, and then each trigger.
    fn does(&self, lasting: &Lasting) -> Vec<String> {
        let shape = lasting.shape.as_ref().map(|rule| self.shape(rule));
        let constant = shape.into_iter().chain(self.constant(&lasting.passive)).join("; ");
        let triggers = self.triggers(&lasting.passive.triggers, true);
        [constant].into_iter().chain(triggers).filter(|it| !it.is_empty()).collect()
    }

    /// Absent for one that is a mere name.
    fn lasting(&self, id: Id, lasting: &Lasting) -> Option<Vec<String>> {
        let mut does = self.does(lasting);
        let first = does.first_mut()?;
        let is_zone = self.feature.passives().any(|passive| passive.zone == Some(id));
        let title = match (is_zone, self.feature.lasting.len()) {
            (true, _) if lasting.includes_source => "for the user and those within".into(),
            (true, _) => "for those within".into(),
            (false, _) => format!("with {}{}", self.name(id), self.ending(lasting)),
        };
        let joint = if first.contains(':') { "," } else { ":" };
        *first = format!("{title}{joint} {}", if joint == "," { uncapital(first) } else { first.clone() });
        Some(does)
    }

    fn shape(&self, rule: &ShapeRule) -> String {
        let form = rule.kind.map_or("a monster".into(), |kind| one(&kind.spoken()));
        let most = rule.cr_at_most.as_ref().map(|most| format!(" of a CR up to {}", self.challenge(most)));
        let not_yet = |from: u8, what: &str| match self.numbers {
            Some(numbers) => (numbers.level < from).then(|| format!("no form that {what}")),
            None => (from > 1).then(|| format!("a form that {what} from level {from}")),
        };
        let hit_points = match &rule.temporary {
            Some(more) => format!("gains {}", self.count(more, "temporary hit point", "temporary hit points")),
            None => "has the form's hit points".into(),
        };
        let parts = [
            Some(format!("has the form of {form}{}", most.unwrap_or_default())),
            not_yet(rule.swims_from, "swims"),
            not_yet(rule.flies_from, "flies"),
            Some(hit_points + if rule.ends_with_temporary { ", and the form lasts while those do" } else { "" }),
            rule.keeps_mind.then(|| "keeps its mind and features".into()),
        ];
        parts.into_iter().flatten().join("; ")
    }
}
