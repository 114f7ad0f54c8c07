//! What a hit or a failed save does: damage, conditions, how long they last, and a lower maximum.

use regex::Captures;

use super::{count, pattern};
use crate::creature::Lapse;
use crate::dice::{Amount, Damage, DamagePart};
use crate::pack::Pack;
use crate::word::Id;

/// The SRD's conditions, and the states that stat blocks speak of in the same way.
pub const CONDITIONS: &str = "blinded|charmed|deafened|exhaustion|frightened|grappled|incapacitated|invisible|\
    paraly[sz]ed|petrified|poisoned|prone|restrained|stunned|unconscious";
const STATES: &str = "cursed|diseased|engulfed|possessed|swallowed";

/// An average with its dice, dice alone, or a number alone.
pub const AMOUNT: &str = r"(?:\d+ ?\((?<dice>[\dd +-]+)\)|\(?(?<bare>\d*d\d+(?: ?[+-] ?\d+(?:d\d+)?)*)\)?(?: \(\d+\))?|(?<flat>\d+)(?: ?\([^().]{1,30}\))?)";

#[derive(Default)]
pub struct Consequences {
    pub damage: Damage,
    pub conditions: Vec<Id>,
    pub seconds: Option<u64>,
    pub lapse: Option<Lapse>,
    pub lowers_max: bool,
}

/// Reads sentences for as long as they follow for certain. `text` starts straight after `Hit:` or its like.
pub fn outcome(text: &str) -> Consequences {
    let mut outcome = Consequences::default();
    for (place, sentence) in text.split('.').map(str::trim).take(6).enumerate() {
        let Some(claim) = certain(sentence) else {
            // "If it has 20 hit points or fewer, it drops to 0. Otherwise it takes..." is the usual case.
            if let Some(otherwise) = pattern!(r"^[^.]*\. (?:it )?otherwise,? ").find(text.trim()).filter(|_| place == 0)
            {
                outcome.damage = damage(text.trim()[otherwise.end()..].split('.').next().unwrap_or_default());
            }
            break;
        };
        if let Some(span) = claim.strip_prefix("after ").filter(|span| span.ends_with("succeeds automatically")) {
            outcome.seconds = outcome.seconds.or_else(|| seconds(&format!("for {span}")));
            continue;
        }
        if place > 0 && pattern!(r"\brepeats? the sav").is_match(claim) {
            continue;
        }
        let follows = pattern!(
            r"^(?:(?:until (?:this|the) \w+ ends|while \w+(?: in this way)?), (?:a creature )?)?",
            r"(?:it|its|has|(?:the|that|(?:the|an?) (?:engulfed|swallowed)) (?:target|creature)(?:'s)?) "
        );
        let lasts = pattern!(r"^(?:this|the) (?:effect|condition) lasts ");
        let ends = pattern!(r"\b(?:dies|wakes|immune)\b").is_match(claim);
        if place > 0 && (ends || !(follows.is_match(claim) || lasts.is_match(claim) || claim != sentence)) {
            break;
        }
        if place == 0 {
            outcome.damage = damage(claim);
        }
        let before = outcome.conditions.len();
        for condition in conditions(claim) {
            if !outcome.conditions.contains(&condition) {
                outcome.conditions.push(condition);
            }
        }
        if (before == 0 || lasts.is_match(claim)) && !outcome.conditions.is_empty() {
            outcome.seconds = outcome.seconds.or_else(|| seconds(claim));
            outcome.lapse = lapse(claim).filter(|_| outcome.seconds == Some(6));
        }
        outcome.lowers_max |= lowers_max(claim);
    }
    // Standing up takes movement, however long the rest lasts.
    if outcome.conditions == [Id::new("prone")] {
        (outcome.seconds, outcome.lapse) = (None, None);
    }
    outcome
}

pub fn lowers_max(text: &str) -> bool {
    pattern!(
        r"(?:hit point|hp) maximum (?:is |be )?(?:reduced|decreases?) by (?:an amount equal to )?the (?:\w+ )?damage"
    )
    .is_match(text)
}

/// The sentence without a leading "if" that holds for any ordinary target. None if it has another "if".
pub fn certain(sentence: &str) -> Option<&str> {
    if !sentence.starts_with("if ") {
        return Some(sentence);
    }
    let ordinary = pattern!(
        r"^if (?:the target|the creature|it) is(?: an?)?(?: non-?\w+)?(?: (?:tiny|small|medium|large|huge|gargantuan)(?: size)? or smaller)?",
        r"(?: creature| humanoid)?(?: (?:other than|that isn't|and isn't|and not|and doesn't already) [^,]*)?,? "
    );
    let rest = &sentence[ordinary.find(sentence)?.end()..];
    pattern!(r"^(?:it|its|they|the|that) ").is_match(rest).then_some(rest)
}

pub fn amount(found: &Captures) -> Option<Amount> {
    ["dice", "bare", "flat"].into_iter().find_map(|name| found.name(name))?.as_str().parse().ok()
}

/// The damage that always comes: the first and those joined to it, without alternatives or what hangs on an "if".
fn damage(sentence: &str) -> Damage {
    let sentence = &*with_its_word(sentence);
    let dealt = pattern!(AMOUNT, r" (?:points of )?(?:(?:non)?magical )?(?:(?<kind>\w+(?:,? \w+){0,6}?) )??damage\b");
    let (mut damage, mut end, mut alternative) = (Damage::default(), 0, false);
    for found in dealt.captures_iter(sentence).take(8) {
        let whole = found.get_match();
        let (joint, after) = (sentence[end..whole.start()].trim(), &sentence[whole.end()..]);
        let first = end == 0;
        end = whole.end();
        if pattern!(r"^ (?:at the (?:start|end)|for every|every|each|per)\b").is_match(after) {
            break;
        }
        if first {
            let direct = joint.is_empty() || pattern!(r"\b(?:takes?|taking|suffers?|deals?|dealt)$").is_match(joint);
            if !direct || pattern!(r"\b(?:if|at the (?:start|end))\b").is_match(joint) {
                break;
            }
        } else if pattern!(r"\bor$").is_match(joint) {
            alternative = true;
            continue;
        } else if !pattern!(r"(?:\bplus|\band|\+|^,)(?: an (?:additional|extra))?$").is_match(joint) {
            break;
        } else if (alternative && matches!(joint, "plus" | "and" | "+"))
            || pattern!(r"^ \(?(?:if|when|while|against|to an?|on a crit)").is_match(after)
        {
            continue;
        }
        alternative = false;
        // Of a choice of types, the first is taken.
        let kind = found.name("kind").and_then(|words| words.as_str().split(", ").next()?.split(" or ").next());
        let kind = kind.and_then(|words| damage_type(&words.replace(' ', "-")));
        let Some(amount) = amount(&found) else { return Damage::default() };
        damage.parts.push(DamagePart { amount, kind });
    }
    // In text, dice with no type would take that of the next.
    damage.parts.sort_by_key(|part| part.kind.is_none());
    // It is stored as text, so it must be within the limits of text as a whole.
    if damage.to_string().parse::<Damage>().is_ok() { damage } else { Damage::default() }
}

/// Puts in the word "damage" where dice that open a sentence lack it.
fn with_its_word(sentence: &str) -> std::borrow::Cow<'_, str> {
    let bare =
        pattern!("^(?<amount>", AMOUNT, r")(?: (?<kind>\w+))??(?<rest>$|,| plus | and | of an? (?:damage )?type)");
    let Some(found) = bare.captures(sentence).filter(|found| found.name("flat").is_none()) else {
        return sentence.into();
    };
    let rest = &sentence[found.name("rest").map_or(sentence.len(), |rest| rest.start())..];
    let kind = match found.name("kind") {
        Some(word) if damage_type(word.as_str()).is_none() => return sentence.into(),
        Some(word) => Some(word.as_str()),
        None => rest.split([' ', ',', '(', ')']).find(|word| rest.starts_with(" of") && damage_type(word).is_some()),
    };
    format!("{} {}damage{rest}", &found["amount"], kind.map(|kind| format!("{kind} ")).unwrap_or_default()).into()
}

/// Mends the dice after an average, where a PDF has split them or a scan has taken a digit for a letter.
pub fn mend_dice(text: &str) -> String {
    let dice = pattern!(r"(\d ?\()([\dlIO][\dlIO ]{0,4}[dD] ?[\dlIO][\dlIO ]{0,3}?)( ?[+)-])");
    let mend = |found: &Captures| {
        let dice = found[2].replace(' ', "").replace(['l', 'I'], "1").replace('O', "0").replace('D', "d");
        format!("{}{dice}{}", &found[1], &found[3])
    };
    dice.replace_all(text, mend).into_owned()
}

pub fn damage_type(word: &str) -> Option<Id> {
    Pack::built_in().damage_types.keys().copied().find(|id| id.as_str() == word)
}

pub fn condition(word: &str) -> Id {
    Id::new(&word.replace("paralysed", "paralyzed"))
}

fn conditions(sentence: &str) -> Vec<Id> {
    let sentence = pattern!(r"^(?:until|while) [^,]*, |^(?:an?|the) (?:swallowed|engulfed)  ").replace(sentence, "");
    let sentence = sentence.replace("contract a disease", "be diseased").replace(" swallows ", " swallowed ");
    let sentence = pattern!(r"can't [^,]*, (has|is) |\brepeats .*").replace_all(&sentence, "$1 ");
    let clauses =
        pattern!(r",? (?:and|but) (?:the target|it|its|if)\b|;").find_iter(&sentence).map(|joint| joint.start());
    let (mut found, mut start) = (Vec::new(), 0);
    for end in clauses.chain([sentence.len()]).take(8) {
        let clause = sentence[start..end].trim_start_matches([',', ';', ' ']).trim_start_matches("and ");
        start = end;
        let Some(clause) = certain(clause) else { break };
        let doubt =
            pattern!(r" (?:if|when) ").find(clause).filter(|_| !pattern!(r" already | if it is an? ").is_match(clause));
        let stop = pattern!(r" (?:until|unless|while|against|can't|can|instead)\b").find(clause);
        let clause = &clause[..stop.map_or(clause.len(), |stop| stop.start())];
        if doubt.is_some_and(|doubt| doubt.start() < clause.len()) {
            continue;
        }
        let named = pattern!(
            r"(?<not>no longer |n't |not |n't knocked )?\b(?<word>",
            CONDITIONS,
            "|",
            STATES,
            r")\b(?<other> (?:condition ends|target|creature))?"
        );
        let gained = named.captures_iter(clause).filter(|found| found.name("not").or(found.name("other")).is_none());
        found.extend(gained.map(|found| condition(&found["word"])));
    }
    found
}

fn lapse(sentence: &str) -> Option<Lapse> {
    let found = pattern!(r"until the (start|end) of ([^,]{1,40}?) next turn").captures(sentence)?;
    let targets = pattern!(r"^(?:its|their|(?:the|that) (?:target|creature)'s)$").is_match(&found[2]);
    Some(match (targets, &found[1] == "start") {
        (true, true) => Lapse::TargetStart,
        (true, false) => Lapse::TargetEnd,
        (false, true) => Lapse::UserStart,
        (false, false) => Lapse::UserEnd,
    })
}

/// Outside a fight, a round stands for "until the end of its next turn".
fn seconds(sentence: &str) -> Option<u64> {
    let span = pattern!(
        r"\bfor (?:up to |the next )?([\w\d]+) (round|minute|hour|day)|until the (?:start|end) of [^,]{1,40} turn"
    );
    let found = span.captures(sentence)?;
    let (Some(number), Some(unit)) = (found.get(1), found.get(2)) else { return Some(6) };
    let number = if number.as_str().starts_with('a') { 1 } else { count(number.as_str())? };
    let unit = match unit.as_str() {
        "round" => 6,
        "minute" => 60,
        "hour" => 3_600,
        _ => 86_400,
    };
    Some(u64::from(number) * unit)
}
