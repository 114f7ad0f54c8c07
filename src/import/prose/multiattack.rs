//! The choices that a multiattack offers, as lists of actions by name.

use itertools::Itertools;

use super::{count, pattern, wording};
use crate::creature::{Action, Reach, Strike, Timing};
use crate::dice::Amount;

/// More than any stat block offers; alternatives multiply, so they are cut off here.
const CHOICES: usize = 12;
/// A multiattack is a few sentences. What follows these words is not read.
const WORDS: usize = 200;

/// Actions by their place in the list, each so many times.
type Choice = Vec<(usize, u8)>;

#[derive(Clone, Copy, PartialEq)]
enum Token<'a> {
    Count(u8),
    Action(usize),
    Word(&'a str),
}

/// Each choice, the first one named first. Empty if the wording names nothing that `actions` has.
pub fn multiattack(text: &str, actions: &[Action]) -> Vec<Vec<Strike>> {
    let text = wording(text).split(' ').take(WORDS).join(" ");
    let only_one = text.contains("only one of which");
    let text =
        pattern!(r"\([^()]*\)").replace_all(&text, "").replace(", only one of which can be", ". replace one with");
    let text = text.replace(", each of which it can replace", ". replace one").replace("each one", "each");
    let passive = pattern!(
        r"(?:,|\.|;) (?:and )?(one|two|either|any|each)(?: of)? ((?:\w+ ){0,4}?)(?:can|may) be (?:replaced|substituted) (?:by|with)"
    );
    let text = passive.replace_all(&text, ". replace $1 ${2}with");
    let names = Names::new(actions);
    let (mut done, mut open) = (Vec::<Choice>::new(), Vec::<Choice>::new());
    for sentence in text.split(['.', ';']).map(str::trim) {
        let tokens =
            names.tokens(pattern!(r"^if [^,]*,").find(sentence).map_or(sentence, |proviso| &sentence[proviso.end()..]));
        if sentence.contains("can't")
            || (sentence.starts_with("if ") && !pattern!(r"\bcan (?:also|make)").is_match(sentence))
        {
            continue;
        }
        if pattern!(r"\b(?:replace|in place of|instead of)\b").is_match(sentence) {
            if let Some(rare) =
                sentence.strip_prefix("replace one with").filter(|_| only_one).and_then(|rest| names.first(rest))
            {
                open.retain(|choice| choice.iter().all(|part| part.0 != rare));
            }
            let swapped = open.first().map(|usual| swaps(&tokens, usual)).unwrap_or_default();
            open.extend(swapped);
            continue;
        }
        let choices = alternatives(&tokens, actions);
        if pattern!(r"^(?:alternatively|or|in \w+ form)\b").is_match(sentence) {
            done.append(&mut open);
        }
        open = if open.is_empty() || choices.is_empty() { [open, choices].concat() } else { product(&open, &choices) };
    }
    let strikes = |choice: Choice| {
        let strike = |&(place, _): &(usize, u8)| {
            let times =
                choice.iter().filter(|part| part.0 == place).fold(0, |sum: u8, part| sum.saturating_add(part.1));
            (times > 0).then(|| Strike { action: actions[place].name.clone(), times })
        };
        choice.iter().unique_by(|part| part.0).filter_map(strike).collect_vec()
    };
    let choices = done.into_iter().chain(open).map(strikes).filter(|choice| !choice.is_empty());
    let same =
        |choice: &Vec<Strike>| choice.iter().map(|strike| (strike.action.clone(), strike.times)).sorted().collect_vec();
    choices.unique_by(same).take(CHOICES).collect()
}

fn product(first: &[Choice], second: &[Choice]) -> Vec<Choice> {
    first.iter().cartesian_product(second).map(|(a, b)| [&a[..], b].concat()).take(CHOICES).collect()
}

/// The words of each action's name, without plurals or remarks.
pub struct Names(Vec<Vec<String>>);

fn stem(word: &str) -> &str {
    if word == "hooves" { "hoof" } else { word.trim_end_matches('s').trim_end_matches('e') }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_alphanumeric() && letter != '\'').filter(|word| !word.is_empty())
}

impl Names {
    /// The action that this wording makes or uses: `The dragon makes a tail attack`.
    pub fn used_in(&self, text: &str) -> Option<usize> {
        let uses = pattern!(
            r"^(?:[^.]*\. )??[^.]*?\b(?:makes (?:one|an?) ([\w' -]+ attack(?: with [\w ]+)?|attack with [\w ]+|unarmed strike)|uses ([\w' -]+))"
        );
        let text = wording(text);
        let found = uses.captures(&text).filter(|found| !found[0].contains(" until "))?;
        self.first(&format!("its {}", found.get(1).or(found.get(2))?.as_str().trim_start_matches("its ")))
    }

    pub fn new(actions: &[Action]) -> Self {
        let name = |action: &Action| {
            let name = action.name.split('(').next().unwrap_or_default().to_ascii_lowercase();
            let usable = action.timing == Timing::Action && name.trim() != "attack";
            words(&name).filter(|word| usable && count(word).is_none()).map(|word| stem(word).to_owned()).collect()
        };
        Self(actions.iter().map(name).collect())
    }

    /// The first action that the opening words name.
    pub fn first(&self, text: &str) -> Option<usize> {
        self.tokens(&words(text).take(10).join(" "))
            .into_iter()
            .find_map(|token| if let Token::Action(place) = token { Some(place) } else { None })
    }

    fn tokens<'a>(&self, sentence: &'a str) -> Vec<Token<'a>> {
        let all = words(sentence).take(WORDS).collect_vec();
        let (mut tokens, mut rest) = (Vec::new(), &all[..]);
        while let Some(&word) = rest.first() {
            let starts = |name: &[String]| name.len() <= rest.len() && name.iter().zip(rest).all(|(a, b)| a == stem(b));
            let whole = self
                .0
                .iter()
                .positions(|name| !name.is_empty() && starts(name))
                .min_by_key(|&place| !self.0[place].len());
            // "Its breath" stands for Fire Breath, and "its sword" for a longsword.
            let named =
                matches!(tokens.last(), Some(Token::Word("its" | "his" | "her" | "their" | "or") | Token::Count(_)));
            let part = |name: &Vec<String>| name.iter().any(|part| stem(word).len() > 2 && part.ends_with(stem(word)));
            let common = matches!(stem(word), "attack" | "with" | "mele" | "ranged" | "weapon" | "spell");
            let place = whole.or_else(|| self.0.iter().position(part).filter(|_| named && !common));
            let dice = || word.parse::<Amount>().ok().filter(|_| word.contains('d')).map(|dice| dice.average() as u8);
            // "The ram makes" names the creature, not its attack.
            let subject = tokens == [Token::Word("the")];
            tokens.push(match (place.filter(|_| !subject), count(word).or_else(dice)) {
                (Some(place), _) => Token::Action(place),
                (_, Some(count)) => Token::Count(count),
                _ => Token::Word(word),
            });
            rest = &rest[whole.map_or(1, |place| self.0[place].len())..];
        }
        tokens
    }
}

/// One sentence: "two with its claws and one with its bite, or two with its bow".
fn alternatives(tokens: &[Token], actions: &[Action]) -> Vec<Choice> {
    let opens = |place: usize| {
        let telling =
            |token: &&Token| !matches!(token, Token::Word(word) if !matches!(*word, "makes" | "make" | "uses" | "use"));
        tokens[place] == Token::Word("or")
            && tokens[place..].iter().find(telling).is_some_and(|token| !matches!(token, Token::Action(_)))
    };
    let cuts = [0].into_iter().chain((0..tokens.len()).filter(|&place| opens(place))).chain([tokens.len()]);
    let (mut choices, mut first) = (Vec::new(), None::<(Option<u8>, Vec<Slot>)>);
    for (start, end) in cuts.tuple_windows() {
        let (total, mut slots) = slots(&tokens[start..end], actions);
        // "Two attacks: one with its bite and one with its claws or one with its spear" keeps the bite.
        if let (Some((Some(total), usual)), [only]) = (&first, &slots[..])
            && let Some((last, kept)) = usual.split_last()
            && only.times == last.times
            && only.times < *total
            && !tokens[start..end].iter().any(|token| matches!(token, Token::Word("attacks" | "attack" | "uses")))
        {
            slots = [kept, &slots].concat();
        }
        let each = slots.iter().map(|slot| slot.actions.iter().map(|&place| vec![(place, slot.times)]).collect_vec());
        choices.extend(each.reduce(|a, b| product(&a, &b)).unwrap_or_default());
        first.get_or_insert((total, slots));
    }
    choices
}

/// So many uses of any one of these actions.
#[derive(Clone)]
struct Slot {
    times: u8,
    actions: Vec<usize>,
}

/// The total that heads a list, if there is one, and the list.
fn slots(tokens: &[Token], actions: &[Action]) -> (Option<u8>, Vec<Slot>) {
    let any_mix = tokens.contains(&Token::Word("combination"));
    let (mut slots, mut total, mut waiting, mut joined) = (Vec::<Slot>::new(), None, None, false);
    for (at, &token) in tokens.iter().enumerate() {
        match (token, slots.last_mut()) {
            (Token::Count(count), _) => total = waiting.replace((count, at)).map(|(count, _)| count).or(total),
            (Token::Word("twice"), Some(last)) => last.times = 2,
            (Token::Word("times"), Some(last)) => last.times = waiting.take().map_or(last.times, |(count, _)| count),
            (Token::Word("and"), _) => joined = any_mix,
            (Token::Word("uses" | "use" | "makes" | "make"), _) => joined = false,
            (Token::Word("cast" | "casts"), _) => break,
            (Token::Action(place), Some(last)) if joined && waiting.is_none() => last.actions.push(place),
            (Token::Action(place), _) => {
                slots.push(Slot { times: waiting.take().map_or(1, |(count, _)| count), actions: vec![place] });
                joined = true;
            }
            _ => {}
        }
    }
    if let Some((times, at)) = waiting {
        let said = |word| tokens[at..].iter().take(4).contains(&Token::Word(word));
        let fits = |action: &Action| match action.reach {
            Reach::Melee => !said("ranged"),
            Reach::Ranged => !said("melee"),
            Reach::Either => true,
        };
        let unnamed = matches!(
            tokens.get(at + 1),
            Some(Token::Word("attack" | "attacks" | "melee" | "ranged" | "weapon" | "other"))
        );
        let unlimited = |action: &Action| action.timing == Timing::Action && action.recharge.or(action.uses).is_none();
        let fitting = actions.iter().positions(|action| action.to_hit.is_some() && unlimited(action) && fits(action));
        let strength =
            |&place: &usize| (actions[place].reach == Reach::Ranged, -actions[place].damage.average() as i64);
        let fitting = fitting.sorted_by_key(strength).collect_vec();
        if tokens.contains(&Token::Word("different")) {
            slots.extend(fitting.into_iter().take(times.into()).map(|place| Slot { times: 1, actions: vec![place] }));
        } else if !fitting.is_empty() && unnamed && (said("attacks") || said("attack")) {
            slots.push(Slot { times, actions: fitting });
        }
    }
    // "Two attacks: a bite and a claw" is one of each.
    if let [first, rest @ ..] = &mut slots[..]
        && total.is_none()
        && usize::from(first.times) == rest.len() + 1
        && tokens.iter().position(|token| *token == Token::Word("attacks"))
            < tokens.iter().position(|token| matches!(token, Token::Action(_)))
        && !tokens.iter().any(|token| matches!(token, Token::Word("uses" | "use")))
        && tokens.iter().filter(|token| matches!(token, Token::Count(_))).count() == 1
    {
        first.times = 1;
    }
    (total, slots)
}

/// "It can replace one claw attack with X", or "it can use X in place of one claw attack".
fn swaps(tokens: &[Token], usual: &Choice) -> Vec<Choice> {
    let at =
        |words: &[&str]| tokens.iter().position(|token| matches!(token, Token::Word(word) if words.contains(word)));
    let (old, new) = match (at(&["place", "instead"]), at(&["replace"]), at(&["with"])) {
        (Some(place), ..) => (&tokens[place..], &tokens[..place]),
        (_, Some(replace), Some(with)) if replace < with => (&tokens[replace..with], &tokens[with..]),
        _ => return Vec::new(),
    };
    let named = |tokens: &[Token]| {
        tokens
            .iter()
            .filter_map(|token| if let Token::Action(place) = token { Some(*place) } else { None })
            .collect_vec()
    };
    let times =
        old.iter().find_map(|token| if let Token::Count(count) = token { Some(*count) } else { None }).unwrap_or(1);
    let given_up = usual.iter().position(|part| named(old).contains(&part.0));
    let Some(given_up) = given_up.or_else(|| usual.iter().position_max_by_key(|part| part.1)) else {
        return Vec::new();
    };
    let swap = |place| {
        let mut choice = usual.clone();
        choice[given_up].1 = choice[given_up].1.saturating_sub(times);
        choice.push((place, 1));
        choice
    };
    named(new).into_iter().filter(|&place| place != usual[given_up].0).take(CHOICES).map(swap).collect()
}
