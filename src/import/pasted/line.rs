//! One line of a paste, once its marks are gone.

/// A line that has words or figures on it.
pub struct Line {
    pub text: String,
    /// Its depth as a heading, or 0.
    pub heading: usize,
    /// The bold words that it starts with.
    pub bold: Option<String>,
    /// Whether it is known to start a paragraph.
    pub apart: bool,
    /// Whether it is in a block quote.
    pub quoted: bool,
}
