//! What a command shows, before the terminal or a page lays it out.

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Block {
    Heading(String),
    Text(String),
    /// A label and its value, a row each.
    Pairs(Vec<(String, String)>),
    Table {
        head: Vec<String>,
        rows: Vec<Vec<String>>,
    },
}

impl Block {
    pub fn table(head: &[&str], rows: impl IntoIterator<Item = Vec<String>>) -> Self {
        Self::Table { head: head.iter().map(|&title| title.to_owned()).collect(), rows: rows.into_iter().collect() }
    }

    /// Leaves out the rows that have no value.
    pub fn pairs<'a>(rows: impl IntoIterator<Item = (&'a str, String)>) -> Self {
        let filled = rows.into_iter().filter(|(_, value)| !value.is_empty());
        Self::Pairs(filled.map(|(label, value)| (label.to_owned(), value)).collect())
    }
}
