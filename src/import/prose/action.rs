//! One action's wording: an attack, a saving throw or healing.

use super::heading::heading;
use super::outcome::{AMOUNT, amount, certain, damage_type, lowers_max, mend_dice, outcome};
use super::{count, holds, number, pattern, tidy, wording};
use crate::creature::{Action, ActionSave, Hands, Reach, Timing};

const ABILITY: &str = r"(str|dex|con|int|wis|cha)(?:ength|terity|stitution|elligence|dom|risma)?";

/// What cannot be read is left to the text, which is kept.
pub fn action(name: &str, text: &str, timing: Timing) -> Action {
    let mut action = Action { timing, text: mend_dice(&tidy(text)), ..heading(name) };
    let text = wording(&action.text);
    if let Some(after) = attack(&text, &mut action) {
        hit(after, &mut action);
        action.hands = hands(&action);
    } else if let Some((start, mut save)) = save(&text) {
        // The monster's own save, to keep its meal down or catch a rock, is not one that it forces.
        let sentence = text[..start].rsplit('.').next().unwrap_or_default();
        let dealt_first = save.damage.is_empty() && damage_before(sentence, &text[start..], &mut save);
        let own = sentence.contains("damage or more") || (sentence.contains("with a successful") && !dealt_first);
        if !own {
            action.targets = targets(&text[..start + text[start..].find('.').unwrap_or(text.len() - start)]);
            action.save = Some(save);
            action.weapon.magical = pattern!(r"against this magic|\bmagical(?:ly)?\b").is_match(&text);
        }
    } else if let Some(found) = pattern!(r"\b(?:regains?|restores?) ", AMOUNT, r" (?:hit points|hp)").captures(&text) {
        action.healing = amount(&found);
        action.targets = targets(&text);
    }
    if action.lowers_max || action.save.as_ref().is_some_and(|save| save.lowers_max) {
        let only = pattern!(r"maximum [^.]*? the (\w+) damage").captures(&text);
        action.lowers_by = only.and_then(|found| damage_type(&found[1]));
    }
    holds::read(&text, &mut action);
    action
}

/// "Takes 6d6 damage, or half with a successful save". `rest` starts at the saving throw.
fn damage_before(lead: &str, rest: &str, save: &mut ActionSave) -> bool {
    let dealt =
        pattern!(r"\b(?:takes?|taking|deals?) [^,]*d\d.*(?:\bhalf\b|\bunless\b|\bno damage\b|\bnone\b|\($)").find(lead);
    let Some(dealt) = dealt.filter(|_| !lead.contains("damage or more")) else { return false };
    save.damage = outcome(dealt.as_str()).damage;
    let halves = |words: &str| words.contains("half") || words.contains("halve");
    save.negates =
        !save.damage.is_empty() && !halves(dealt.as_str()) && !halves(rest.split('.').next().unwrap_or_default());
    !save.damage.is_empty()
}

/// Reads the attack roll, and gives what follows it.
fn attack<'a>(text: &'a str, action: &mut Action) -> Option<&'a str> {
    let roll = pattern!(
        r"\battack(?: roll)? ?[:.]? ?(?<first>[+-] ?\d+|\d+ to hit)|(?<second>[+-] ?\d+) to hit(?<casting> with)?"
    );
    let found = roll.captures(text).filter(|found| found.name("casting").is_none())?;
    let (before, after) = (&text[..found.get_match().start()], &text[found.get_match().end()..]);
    action.to_hit = number(found.name("first").or(found.name("second"))?.as_str());
    let hit = pattern!(r"\bhit ?:|\. (?:on a )?hit[.,]? ").find(after);
    let aim = &after[..hit.map_or(after.len(), |hit| hit.start())];
    let melee = before.contains("melee") || aim.contains("reach ");
    let ranged = before.contains("ranged") || (aim.contains("range") && (aim.contains(" or ") || !melee));
    action.reach = match (melee, ranged) {
        (true, true) if before.contains("melee") => Reach::Either,
        (_, true) => Reach::Ranged,
        _ => Reach::Melee,
    };
    action.weapon.spell = before.contains("spell");
    let name = action.name.to_ascii_lowercase();
    action.weapon.magical = pattern!(r"\+[1-3]\b|\bmagic(?:al)?\b").is_match(&name);
    action.weapon.silvered = pattern!(r"\bsilver(?:ed)?\b").is_match(&name);
    action.weapon.adamantine = name.contains("adamantine");
    Some(match hit {
        Some(hit) => &after[hit.end()..],
        // Notes such as "+5 to hit, 1d8+3 slashing damage".
        None => {
            pattern!(AMOUNT, r" (?:\w+ )?(?:damage|plus \d)").find(after).map_or("", |damage| &after[damage.start()..])
        }
    })
}

fn hit(text: &str, action: &mut Action) {
    let save = save(text);
    let before = &text[..save.as_ref().map_or(text.len(), |(start, _)| *start)];
    let outcome = outcome(before);
    (action.damage, action.conditions) = (outcome.damage, outcome.conditions);
    (action.seconds, action.lapse, action.lowers_max) = (outcome.seconds, outcome.lapse, outcome.lowers_max);
    // The newer wording puts its "if" in a sentence of its own before the save.
    let lead = before.trim_end_matches(['.', ' ']).rsplit('.').next().unwrap_or_default().trim();
    let lead = lead.rfind("and if ").map_or(lead, |joint| &lead[joint + "and ".len()..]);
    let at_once =
        certain(lead).is_some() && !pattern!(r"\bat the (?:start|end) of|^(?:while|until|when)").is_match(lead);
    action.save = save.map(|(_, save)| save).filter(|_| at_once);
}

/// The first saving throw, and where it starts.
fn save(text: &str) -> Option<(usize, ActionSave)> {
    let throw = pattern!(
        r"\bdc ?(\d+) ",
        ABILITY,
        r"(?: or \w+)? sav(?:ing throw|e)\b|\b",
        ABILITY,
        r" sav(?:ing throw|e)(?: ?: ?| \(|, | )dc ?(\d+)\)?"
    );
    let found = throw.captures(text)?;
    let (ability, dc) = (found.get(2).or(found.get(3))?, found.get(1).or(found.get(4))?);
    let mut save = ActionSave::new(ability.as_str().parse().ok()?, dc.as_str().parse().ok()?);
    let after = &text[found.get_match().end()..];
    let failure = outcome(failure(&after[..throw.find(after).map_or(after.len(), |next| next.start())]));
    let half =
        pattern!(r"\bhalf (?:as much|(?:of )?(?:the |that |this )?(?:\w+ )?damage|on a success)").is_match(after);
    save.negates = !half && !failure.damage.is_empty();
    save.lowers_max = lowers_max(after);
    (save.damage, save.conditions) = (failure.damage, failure.conditions);
    (save.seconds, save.lapse) = (failure.seconds, failure.lapse);
    let repeats = pattern!(
        r"\brepeats? (?:the|this|its|that) sav\w+(?: throw)? (?:at the end of|on) each of (?:its|their) turns",
        r"|at the end of each of (?:its|their) turns, [\w ]{0,30}repeats? (?:the|this|its|that) sav"
    );
    save.repeats = !save.conditions.is_empty() && save.lapse.is_none() && repeats.is_match(after);
    Some((found.get_match().start(), save))
}

/// The words that say what failing does, out of those that follow the saving throw.
fn failure(after: &str) -> &str {
    let sentence = after.split('.').next().unwrap_or_default();
    let start = if let Some(label) = pattern!(r"\bfail(?:ure)?:").find(after) {
        label.end()
    } else if let Some(joint) = pattern!(r"\b(?:or|taking|takes) ").find(sentence) {
        if joint.as_str() == "or " { joint.end() } else { joint.start() }
    } else {
        let lead = pattern!(
            r"\. (?:on a fail(?:ure|ed save|ed saving throw)?|if (?:the|it|a) [\w ]{0,20}fails(?: th\w+ sav\w+(?: throw)?)?),? ",
            r"|\. (?:an?|any|each) \w+ that fails(?: \w+ sav\w+(?: throw)?)? |\. (?<whole>[^.]*) on a fail"
        );
        let found = lead.captures_iter(after).find(|found| !after[found.get_match().end()..].starts_with("by "));
        found.map_or(after.len(), |found| found.name("whole").map_or(found.get_match().end(), |whole| whole.start()))
    };
    let text = &after[start..];
    let success =
        pattern!(r"\b(?:success|second failure|failure or success|failure by \d+ or more):|,? (?:or|and) half ");
    &text[..success.find(text).map_or(text.len(), |success| success.start())]
}

/// How many creatures an area usually catches: more as it grows, and never more than a large party.
fn targets(text: &str) -> Option<u8> {
    let text = &*pattern!(r"\([^()]*\)").replace_all(text, "");
    let chosen =
        pattern!(r"\b(?:up to|creates) ([\w\d]+) (?:\w+ )?(?:creatures|targets|humanoids|bolts)").captures(text);
    if let Some(chosen) = chosen.and_then(|found| count(&found[1])) {
        return Some(chosen).filter(|&chosen| chosen > 1);
    }
    let many = pattern!(
        r"\b(?:each|every|all|any|one or more) (?:[\w-]+ ){0,2}(?:creature|target|humanoid|enem|of those)|\bevery(?:one|body)\b"
    );
    let caught = &text[many.find(text)?.start()..];
    let shape =
        pattern!(r"(\d+)[- ]+(?:foot|feet)[- ]+(?:long[^.]{0,20} )?(cone|line|cube|square|radius|sphere|emanation)");
    let (feet, each) = match shape.captures(text) {
        Some(found) => (
            number(&found[1]),
            if &found[2] == "line" {
                30
            } else if &found[2] == "cone" {
                10
            } else {
                5
            },
        ),
        None => (pattern!(r"within (\d+) feet").captures(caught).and_then(|found| number(&found[1])), 5),
    };
    Some(feet.unwrap_or(0).unsigned_abs().div_ceil(each).clamp(2, 6) as u8)
}

/// A broken arm spoils a greataxe, and does nothing to a bite.
fn hands(action: &Action) -> Option<Hands> {
    let name = action.name.to_ascii_lowercase();
    let both = pattern!(
        r"\b(?:great ?(?:sword|axe|club)|(?:long|short|great)?bow|(?:heavy|light) crossbow|maul|glaive|halberd|pike)\b"
    );
    let none = pattern!(
        r"\b(?:bites?|beaks?|tail|sting(?:er)?|gore|horns?|tusks?|hoo(?:f|ves)|ram|stomp|tentacles?|talons?|beard|hair",
        r"|constrict|spit|web|fangs?|wings?|kick|tongue|pseudopod|tendril)\b"
    );
    if both.is_match(&name) { Some(Hands::Both) } else { none.is_match(&name).then_some(Hands::None) }
}
