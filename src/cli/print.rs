//! Lines, blocks and refusals, laid out for a terminal or a pipe. Each call is flushed.

use std::io::{Result, Write};

use anstyle::{AnsiColor, Style};
use comfy_table::{ColumnConstraint, ContentArrangement, presets};
use itertools::Itertools;
use textwrap::core::display_width;

use crate::execute::Reply;
use crate::narrate::{Block, Line, Tone};
use crate::refusal::Refusal;
use crate::word::harmless;

pub const PLAIN: Style = Style::new();
pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const ERROR: Style = AnsiColor::Red.on_default().bold();
pub const NOTE: Style = AnsiColor::Yellow.on_default();
pub const ASKING: Style = AnsiColor::Magenta.on_default().bold();

/// Below this, wrapping does more harm than good.
const NARROWEST: usize = 20;

pub struct Printer {
    /// Drops the colours for a pipe or under `NO_COLOR`.
    stream: Option<Box<dyn Write>>,
    /// What was printed, when there is no stream.
    gathered: String,
    terminal: bool,
}

impl Printer {
    pub fn stdout() -> Self {
        let stream = anstream::stdout();
        Self { terminal: stream.is_terminal(), stream: Some(Box::new(stream)), gathered: String::new() }
    }

    pub fn stderr() -> Self {
        let stream = anstream::stderr();
        Self { terminal: stream.is_terminal(), stream: Some(Box::new(stream)), gathered: String::new() }
    }

    /// Lays out text for standard output, but keeps it.
    pub fn gathering() -> Self {
        Self { stream: None, ..Self::stdout() }
    }

    pub fn gathered(self) -> String {
        if coloured() { self.gathered } else { anstream::adapter::strip_str(&self.gathered).to_string() }
    }

    /// Asked each time, since the window may be resized. A pipe is wrapped only if `COLUMNS` says so.
    fn width(&self) -> usize {
        let window = self.terminal.then(terminal_size::terminal_size).flatten().map(|(width, _)| width.0);
        let width = window.or_else(|| std::env::var("COLUMNS").ok()?.parse().ok());
        width.map_or(usize::MAX, |width| usize::from(width).max(NARROWEST))
    }

    /// Writes the text as it is, such as a CSV or TOML file.
    pub fn raw(&mut self, text: &str) -> Result<()> {
        let Some(stream) = &mut self.stream else {
            self.gathered.push_str(text);
            return Ok(());
        };
        stream.write_all(text.as_bytes())?;
        stream.flush()
    }

    /// One line of JSON.
    pub fn json(&mut self, value: &impl serde::Serialize) -> Result<()> {
        self.raw(&(serde_json::to_string(value)? + "\n"))
    }

    pub fn text(&mut self, text: &str) -> Result<()> {
        self.styled(PLAIN, 0, text)
    }

    pub fn styled(&mut self, style: Style, indent: usize, text: &str) -> Result<()> {
        self.raw(&paragraph(style, indent, text, self.width()))
    }

    pub fn error(&mut self, message: &str) -> Result<()> {
        self.styled(ERROR, 0, message)
    }

    pub fn reply(&mut self, reply: &Reply) -> Result<()> {
        self.lines(&reply.events)?;
        self.blocks(&reply.blocks)
    }

    pub fn lines(&mut self, lines: &[Line]) -> Result<()> {
        let width = self.width();
        self.raw(&lines.iter().map(|line| event(line, width)).collect::<String>())
    }

    pub fn blocks(&mut self, blocks: &[Block]) -> Result<()> {
        let width = self.width();
        let laid_out = |(place, it): (usize, &Block)| {
            let gap = if place > 0 && matches!(it, Block::Heading(_)) { "\n" } else { "" };
            gap.to_owned() + &block(it, width)
        };
        self.raw(&blocks.iter().enumerate().map(laid_out).collect::<String>())
    }

    /// Short items, indented, up to four to a row.
    pub fn columns(&mut self, items: &[String]) -> Result<()> {
        let widest = items.iter().map(|item| display_width(item) + 2).max().unwrap_or(1);
        let rows = items.chunks(((self.width() - 2) / widest).clamp(1, 4)).map(|row| row.iter().collect());
        self.raw(&grid(rows, usize::MAX).iter().flat_map(|row| ["  ", row]).collect::<String>())
    }

    /// The message, and under it the line with the word at fault marked. `place` is such as `party.txt, line 3`.
    pub fn refusal(&mut self, refusal: &Refusal, line: &str, place: Option<&str>) -> Result<()> {
        self.error(&place.map_or(refusal.message.clone(), |place| format!("{place}: {refusal}")))?;
        let marked = refusal.span.clone().and_then(|span| pointer(line, span, self.width().min(120)));
        self.raw(&marked.unwrap_or_default())
    }
}

/// Whether standard output takes colour.
pub fn coloured() -> bool {
    anstream::AutoStream::choice(&std::io::stdout()) != anstream::ColorChoice::Never
}

fn paragraph(style: Style, indent: usize, text: &str, width: usize) -> String {
    let (first, later) = (" ".repeat(indent), " ".repeat(indent + 2));
    let options = textwrap::Options::new(width)
        .initial_indent(&first)
        .subsequent_indent(&later)
        .word_separator(textwrap::WordSeparator::AsciiSpace)
        .word_splitter(textwrap::WordSplitter::NoHyphenation);
    let text = text.split('\n').map(harmless).collect_vec();
    text.iter().flat_map(|line| textwrap::wrap(line, &options)).map(|row| format!("{style}{row}{style:#}\n")).collect()
}

fn event(line: &Line, width: usize) -> String {
    let style = match line.tone {
        Tone::Plain => PLAIN,
        Tone::Bad => ERROR,
        Tone::Good => AnsiColor::Green.on_default(),
        Tone::Turn => AnsiColor::Cyan.on_default().bold(),
        Tone::Note => NOTE,
    };
    let (text, why) = (harmless(&line.text), harmless(&line.why));
    if why.is_empty() {
        paragraph(style, 0, &text, width)
    } else if display_width(&text) + display_width(&why) + 3 <= width {
        format!("{style}{text}{style:#} {DIM}[{why}]{DIM:#}\n")
    } else {
        paragraph(style, 0, &text, width) + &paragraph(DIM, 2, &format!("[{why}]"), width)
    }
}

fn block(block: &Block, width: usize) -> String {
    match block {
        Block::Heading(text) => paragraph(BOLD, 0, text, width),
        Block::Text(text) => paragraph(PLAIN, 0, text, width),
        Block::Pairs(pairs) => grid(pairs.iter().map(|(label, value)| vec![label, value]), width).concat(),
        Block::Table { head, rows } => {
            let mut rows = grid([head].into_iter().chain(rows).map(|row| row.iter().collect()), width);
            rows.iter_mut().take(1).for_each(|head| *head = format!("{DIM}{}{DIM:#}\n", head.trim_end()));
            rows.concat()
        }
    }
}

/// Columns with no rules between them. Short columns stay whole, and long ones share what is left.
fn grid<'a>(rows: impl Iterator<Item = Vec<&'a String>>, width: usize) -> Vec<String> {
    let mut table = comfy_table::Table::new();
    table.load_style(presets::NOTHING).force_no_tty();
    table.add_rows(rows.map(|row| row.into_iter().map(|cell| cell.split('\n').map(harmless).join("\n"))));
    if let Ok(width) = u16::try_from(width) {
        table.set_content_arrangement(ContentArrangement::Dynamic).set_width(width);
    }
    let widths = table.column_max_content_widths();
    for (place, (column, &content)) in table.column_iter_mut().zip(&widths).enumerate() {
        column.set_padding((0, if place + 1 == widths.len() { 0 } else { 2 }));
        if content <= 8 {
            column.set_constraint(ColumnConstraint::ContentWidth);
        }
    }
    table.lines().map(|row| format!("{}\n", row.trim_end())).collect()
}

/// The line, cut to the width around the span, with carets under the span.
fn pointer(line: &str, span: std::ops::Range<usize>, width: usize) -> Option<String> {
    let [before, word, after] = [line.get(..span.start)?, line.get(span.clone())?, line.get(span.end..)?].map(harmless);
    let room = width - 8;
    let word: String = word.chars().take(room / 2).collect();
    let skipped = before.chars().count().saturating_sub(room - word.chars().count());
    let before = if skipped > 0 { "...".chars().chain(before.chars().skip(skipped)).collect() } else { before };
    let shown: String = [&before, &word, &after].iter().flat_map(|part| part.chars()).take(width - 2).collect();
    let (gap, carets) = (" ".repeat(display_width(&before)), "^".repeat(display_width(&word).max(1)));
    Some(format!("  {}\n  {gap}{ERROR}{carets}{ERROR:#}\n", shown.trim_end()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn uncoloured(text: &str) -> String {
        anstream::adapter::strip_str(text).to_string()
    }

    #[test]
    fn the_carets_stand_under_the_word_after_wide_letters() {
        let marked = pointer("hit 竜 12 fier", 11..15, 80).unwrap();
        assert_eq!(uncoloured(&marked), "  hit 竜 12 fier\n            ^^^^\n");
    }

    #[test]
    fn a_long_line_is_cut_around_the_word() {
        let line = format!("{} oops {}", "a".repeat(500), "b".repeat(500));
        let marked = uncoloured(&pointer(&line, 501..505, 40).unwrap());
        let (shown, carets) = marked.split_once('\n').unwrap();
        assert!(shown.len() <= 40, "{shown}");
        assert_eq!(shown.find("oops"), carets.find("^^^^"));
    }

    #[test]
    fn a_table_fits_a_narrow_window_and_loses_no_word() {
        let row = ["Hill Giant", "79/105", "Broken Leg (right); prone; concentrating"].map(String::from).to_vec();
        let laid_out = uncoloured(&block(&Block::table(&["Name", "HP", "State"], [row]), 40));
        assert!(laid_out.lines().all(|row| row.len() <= 40), "{laid_out}");
        assert!(["79/105", "concentrating"].iter().all(|word| laid_out.contains(word)), "{laid_out}");
    }

    #[test]
    fn escape_codes_in_a_line_are_shown_as_text() {
        let shown = event(&Line::new(crate::narrate::LineKind::Note, "a\u{1b}[2Jb").because("c\u{7}"), 80);
        assert_eq!(uncoloured(&shown), "a\u{fffd}[2Jb [c\u{fffd}]\n");
    }
}
