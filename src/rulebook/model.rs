//! What a rulebook is made of.

use crate::word::Id;

/// One model for the Markdown and the Rules page.
#[derive(Clone, Debug, PartialEq)]
pub struct Rulebook {
    pub title: String,
    pub about: String,
    pub sections: Vec<Section>,
}

/// Where the rules come from.
pub const CREDIT: &str = "Based on Critical Injuries, a community house rule for fifth edition, \
    whose physical table resembles Cyberpunk RED's.";

#[derive(Clone, Debug, PartialEq)]
pub struct Section {
    pub topic: Topic,
    pub title: &'static str,
    pub parts: Vec<Part>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topic {
    Threshold,
    Triggers,
    Physical,
    Magical,
    Others,
    Bodies,
    Dying,
    Recovery,
    Feats,
    Conditions,
    Features,
    Spells,
    Classes,
    Monsters,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Part {
    Text(String),
    /// Each item has a term, which may be empty, and a text.
    List(Vec<(&'static str, String)>),
    Table {
        head: Vec<String>,
        rows: Vec<Row>,
    },
}

/// One definition of the pack.
#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    /// The pack's section that defines it, such as `injuries`.
    pub section: &'static str,
    pub id: Id,
    pub cells: Vec<String>,
    /// The cell that has its name.
    pub named: usize,
    /// It is kept only for those who have it, and cannot be edited.
    pub retired: bool,
}
