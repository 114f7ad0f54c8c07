//! The rulebook as Markdown.

use itertools::Itertools;

use super::{CREDIT, Part, Rulebook};
use crate::word::escaped;

impl Rulebook {
    pub fn markdown(&self) -> String {
        let mut blocks = vec![format!("# {}", escaped(&self.title)), escaped(&self.about), CREDIT.into()];
        for section in &self.sections {
            blocks.push(format!("## {}", section.title));
            blocks.extend(section.parts.iter().map(part));
        }
        blocks.iter().filter(|block| !block.is_empty()).join("\n\n") + "\n"
    }
}

fn part(part: &Part) -> String {
    let line = |cells: &[String]| format!("| {} |", cells.iter().map(|cell| escaped(cell)).join(" | "));
    match part {
        Part::Text(text) => escaped(text),
        Part::List(items) => items.iter().map(|(term, text)| format!("- **{term}.** {}", escaped(text))).join("\n"),
        Part::Table { head, rows } => {
            let top = [line(head), format!("|{}", "---|".repeat(head.len()))];
            top.into_iter().chain(rows.iter().map(|row| line(&row.cells))).join("\n")
        }
    }
}
