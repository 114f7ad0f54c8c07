//! Plain lines out of HTML, Markdown and the marks of Homebrewery and Obsidian.

use super::header::split_fields;
use super::line::Line;
use crate::import::prose::{pattern, tidy};

pub fn lines(text: &str) -> Vec<Line> {
    let text = pattern!(r"\A\s*---\r?\n(?:[\w_-]+:.*\n|[ \t-].+\n)+?---").replace(text, |front: &regex::Captures| {
        // A note's title may be the only place that names its monster.
        let title = pattern!(r"(?m)^(?:name|title): *(.*)").captures(&front[0]);
        title.map(|title| title[1].trim().trim_matches(['"', '\'']).to_owned()).unwrap_or_default()
    });
    let text = without_html(&text);
    let text = pattern!(r"!\[\[[^\[\]]*\]\]|!\[[^\[\]]*\]\([^()]*\)(?:\{[^{}]*\})?|\[![\w-]+\][+-]?|\{\{[\w\d,:#%-]*|\}\}|\\(?:page|column)\w*").replace_all(&text, "");
    let text = pattern!(r"\[\[(?:[^\[\]|]*\|)?([^\[\]]*)\]\]|\[([^\[\]]*)\]\([^()]*\)").replace_all(&text, "$1$2");
    let text = unglued(&text);
    let (mut lines, mut apart) = (Vec::new(), true);
    for raw in text.replace("\r\n", "\n").split(['\n', '\r', '\u{c}', '\u{2028}', '\u{2029}']) {
        let quoted = raw.trim_start().starts_with('>');
        let raw = raw.trim_start_matches(|mark: char| mark.is_whitespace() || matches!(mark, '>' | '|'));
        let bullet = ["- ", "* ", "+ ", "• "].iter().find_map(|bullet| raw.strip_prefix(bullet));
        // Dice can be wrapped before their plus or minus.
        let bullet = bullet.filter(|_| !pattern!(r"^[+-] \d+(?:[) ]|d\d|$)").is_match(raw));
        let raw = bullet.unwrap_or(raw).trim_start();
        let body = raw.trim_start_matches('#');
        // A soft hyphen at the end of a line marks a split word as a plain one does.
        let split = if body.trim_end().ends_with('\u{ad}') { "-" } else { "" };
        let text = tidy(&body.replace("::", " ").replace(['|', '\\', '`'], " ")) + split;
        // A PDF leaves a gap after a ligature, and a scan takes 1 for a letter.
        let text = pattern!(r"\b(f[il]) ([a-z])").replace_all(&text, "$1$2");
        let text = pattern!(r"\b[lI](d\d)").replace_all(&text, "1$1");
        if !text.contains(char::is_alphanumeric) {
            apart = true;
            continue;
        }
        let bold = pattern!(r"^[*_]?(?:\*\*|__)[*_]?([^*_]+)").captures(body).map(|found| tidy(&found[1]));
        let heading =
            if body.starts_with(' ') || body.starts_with(char::is_uppercase) { raw.len() - body.len() } else { 0 };
        let mut parts = split_fields(text.trim_end_matches([' ', '#'])).into_iter();
        lines.extend(parts.next().map(|text| Line { text, heading, bold, apart: apart || bullet.is_some(), quoted }));
        lines.extend(parts.map(|text| Line { text, heading: 0, bold: None, apart: false, quoted }));
        apart = false;
    }
    lines
}

/// A copied web page can lose its line breaks: `Armor Class 16Hit Points 95`.
fn unglued(text: &str) -> String {
    let label = pattern!(
        r"([a-z\d)]|ft\.)((?:Armou?r Class|Hit Points|Speed|Saving Throws|Skills|Senses|Languages|Challenge|Proficiency Bonus",
        r"|(?:Damage|Condition) (?:Immunities|Resistances|Vulnerabilities)) |STR ?\d",
        r"|(?:Tiny|Small|Medium|Large|Huge|Gargantuan) [\w ()]{3,40}, )"
    );
    pattern!(r"(STR|DEX|CON|INT|WIS|CHA)(\d)").replace_all(&label.replace_all(text, "$1\n$2"), "$1 $2").into_owned()
}

/// Tags become the line breaks, headings and bold marks that Markdown would have.
fn without_html(text: &str) -> String {
    // A pass each: in one pattern, every unclosed comment would be searched to the end again.
    let unseen = [
        pattern!(r"(?s)<!--.*?-->"),
        pattern!(r"(?s)<script\b.*?</script>"),
        pattern!(r"(?s)<style\b.*?</style>"),
        pattern!(r"(?s)<head>.*?</head>"),
    ];
    let text = unseen.iter().fold(text.to_owned(), |text, part| part.replace_all(&text, "").into_owned());
    let text = pattern!(r"<(/?)(\w[\w\d-]*)(?:[ \n/][^<>]*)?>(\s*)").replace_all(&text, |tag: &regex::Captures| {
        let (opens, name) = (tag[1].is_empty(), tag[2].to_ascii_lowercase());
        match name.as_str() {
            "h1" | "h2" | "h3" | "h4" | "h5" | "h6" if opens => {
                format!("\n\n{} ", "#".repeat(name[1..].parse().unwrap_or(1)))
            }
            "b" | "strong" => format!("**{}", &tag[3]),
            "i" | "em" | "a" | "span" | "u" | "sup" | "font" | "abbr" | "small" => tag[3].to_owned(),
            "td" | "th" => " ".into(),
            _ => "\n\n".into(),
        }
    });
    html_escape::decode_html_entities(&text).into_owned()
}
