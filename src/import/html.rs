//! The words of a description that another tool stores as HTML.

use super::prose::pattern;

/// A line for each paragraph.
pub fn paragraphs(html: &str) -> String {
    let lines = pattern!(r"(?i-u)</(?:p|li|div|tr|h[1-6]|section)>|<br ?/?>").replace_all(html, "\n");
    html_escape::decode_html_entities(&pattern!(r"</?\w[^<>]*>").replace_all(&lines, "")).into_owned()
}
