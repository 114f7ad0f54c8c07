//! The form of wording that the tables are matched against, in which both editions say most things alike.

use itertools::Itertools;
use regex::Captures;

use crate::import::prose::{pattern, wording};
use crate::sheet::Sheet;

/// Words that never stand for the monster itself.
const OTHERS: [&str; 6] = ["target", "creature", "attacker", "ally", "rider", "wielder"];

/// Dice without their average, `save` for a saving throw, `is prone` for having that condition, and `@` for the monster.
pub fn plain(text: &str, sheet: &Sheet) -> String {
    let text = wording(text).replace("saving throw", "save").replace('—', ", ").replace(" .", ".");
    let text = pattern!(r"(?:\d+ ?\((\d+d\d+)(?: ?([+-]) ?(\d+))?\)|(\d+d\d+) ?([+-]) ?(\d+))")
        .replace_all(&text, "${1}${2}${3}${4}${5}${6}");
    let text = pattern!(r"\b(?:(doesn't have)|(also has)|has|have) the ((?:\w+,? ){1,4}?)conditions?\b").replace_all(
        &text,
        |found: &Captures| {
            let verb = found.get(1).map(|_| "isn't").or(found.get(2).map(|_| "is also")).unwrap_or("is");
            format!("{verb} {}", found[3].trim_end())
        },
    );
    named(&text, sheet)
}

/// A trait speaks of little but its owner, so there `@`, `he` and `she` are all `it`.
pub fn of_trait(text: &str, sheet: &Sheet) -> String {
    let text = plain(text, sheet).replace("@'s", "its").replace('@', "it");
    // A stat block made from another still opens with `the goblin`.
    let other = pattern!(r"^(?:while [^,]+, )?(?:the|an?) (\w+) (?:has (?:dis)?advantage|can take|regains) ");
    let text = match other.captures(&text).map(|found| found[1].to_owned()).filter(|it| !OTHERS.contains(&&**it)) {
        Some(noun) => ["the", "an", "a"].iter().fold(text, |text, article| {
            let said = format!(" {text}").replace(&format!(" {article} {noun}'s "), " its ");
            said.replace(&format!(" {article} {noun} "), " it ")[1..].to_owned()
        }),
        None => text,
    };
    let text = pattern!(r"\b(?:he|she|him)\b").replace_all(&text, "it");
    pattern!(r"\b(?:his|her)\b").replace_all(&text, "its").into_owned()
}

/// A stat block calls its monster `the horse` for a Warhorse, `the fiend` by its type, or `Oda` with no article.
fn named(text: &str, sheet: &Sheet) -> String {
    let name = sheet.name.split('(').next().unwrap_or_default().to_lowercase();
    let names = name.split([' ', ',', '/']).filter(|word| word.len() > 2 && *word != "the").collect_vec();
    let is_name = |word: &str| {
        let known = word == sheet.kind || word == "monster" || names.iter().any(|name| name.ends_with(word));
        known && word.len() > 2 && !OTHERS.contains(&word)
    };
    fn stem(word: &str) -> &str {
        word.trim_end_matches([',', '.', ';', ':', ')']).trim_end_matches("'s")
    }
    let (words, mut said, mut at) = (text.split(' ').collect_vec(), Vec::new(), 0);
    let is_first_name = |at: usize| names.first() == Some(&stem(words[at]));
    let opens = |at: usize| at == 0 || pattern!(r"[.,:]$|^(?:if|when|whenever)$").is_match(words[at - 1]);
    let has_no_article =
        (0..words.len()).any(|at| is_first_name(at) && opens(at)) && !text.contains(&format!("the {}", names[0]));
    while at < words.len() {
        let proper = has_no_article && is_first_name(at);
        let start = at + usize::from(words[at] == "the");
        let mut end = start;
        while (start > at || proper) && words.get(end).is_some_and(|word| is_name(stem(word))) {
            end += 1;
            if stem(words[end - 1]) != words[end - 1] {
                break;
            }
        }
        // `the fire damage` is not the fire elemental.
        if end > start
            && (stem(words[end - 1]) != words[end - 1] || words.get(end).map(|it| stem(it)) != Some("damage"))
        {
            said.push(format!("@{}", &words[end - 1][stem(words[end - 1]).len()..]));
            at = end;
        } else {
            said.push(words[at].to_owned());
            at += 1;
        }
    }
    said.join(" ")
}
