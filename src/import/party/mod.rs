//! Party sheets: a table with a heading for each figure, as CSV, TSV, Markdown or xlsx.

mod cells;
mod choices;
mod columns;
mod row;
mod workbook;

use std::collections::BTreeMap;

use itertools::Itertools;

pub use self::cells::level;
use self::columns::{Column, bare};
use self::row::Row;
use super::Reading;
use crate::limits;
use crate::refusal::{Refusal, refuse};
use crate::word::{listed, plain};

/// A sheet to fill in.
pub const TEMPLATE: &str = include_str!("template.csv");

/// How far down the headings may be, in rows that are not empty.
const TITLE_ROWS: usize = 50;

/// By column. Empty ones are left out.
type Cells = BTreeMap<usize, String>;

#[derive(Default)]
struct Grid {
    rows: BTreeMap<usize, Cells>,
    /// Each creature is a column of the file.
    turned: bool,
}

impl Grid {
    fn set(&mut self, row: usize, column: usize, text: &str) {
        let text = text.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}'));
        let text = text.strip_prefix('"').and_then(|text| text.strip_suffix('"')).unwrap_or(text);
        // East Asian keyboards type full-width digits.
        let digit = |c: char| ('０'..='９').position(|wide| wide == c).map_or(c, |digit| (b'0' + digit as u8).into());
        if !text.is_empty() {
            self.rows.entry(row).or_default().insert(column, text.chars().take(limits::CELL).map(digit).collect());
        }
    }

    fn turn(&self) -> Self {
        let mut turned = Self { turned: true, ..Self::default() };
        for (&row, cells) in self.rows.iter().take(TITLE_ROWS) {
            cells.iter().for_each(|(&column, text)| turned.set(column, row, text));
        }
        turned
    }

    /// The first of the rows that name the most columns.
    fn header(&self) -> Option<Header<'_>> {
        let headers = self.rows.iter().take(TITLE_ROWS).map(|(&row, cells)| Header::new(row, cells));
        headers.filter(|header| header.strength() >= 2).min_by_key(|header| std::cmp::Reverse(header.strength()))
    }

    /// A new row of headings starts another table.
    fn tables(mut self) -> Vec<Self> {
        let heads = |(&row, cells): (&usize, &Cells)| {
            let worded = cells.len() > 1 && !cells.values().any(|cell| cell.starts_with(char::is_numeric));
            worded
                .then(|| Header::new(row, cells))
                .is_some_and(|it| it.has_names() && it.strength() * 2 > cells.len().max(2))
        };
        let (mut starts, mut filled) = (Vec::new(), None);
        for (row, cells) in &self.rows {
            if heads((row, cells)) {
                // A title above the headings goes with them.
                starts.extend(filled.flatten().map(|last: usize| last + 1));
                filled = Some(None);
            } else if cells.len() > 1 {
                filled = filled.map(|_| Some(*row));
            }
        }
        let turned = self.turned;
        let mut tables =
            starts.iter().rev().map(|start| Self { rows: self.rows.split_off(start), turned }).collect_vec();
        tables.push(self);
        tables.reverse();
        tables
    }

    fn strength(&self) -> usize {
        self.header().map_or(0, |header| header.strength())
    }
}

struct Header<'a> {
    row: usize,
    cells: &'a Cells,
    /// With the place and the heading of each.
    columns: Vec<(usize, Column, &'a str)>,
}

impl<'a> Header<'a> {
    fn new(row: usize, cells: &'a Cells) -> Self {
        let known = cells.iter().take(limits::ENTRIES);
        let known = known.filter_map(|(&place, heading)| Some((place, Column::of(heading)?, heading.as_str())));
        Self { row, cells, columns: known.collect() }
    }

    fn has(&self, wanted: Column) -> bool {
        self.columns.iter().any(|(_, column, _)| *column == wanted)
    }

    fn has_names(&self) -> bool {
        (0..3).any(|rank| self.has(Column::Name(rank)))
    }

    fn strength(&self) -> usize {
        self.columns.iter().map(|(_, column, _)| column).unique().count()
    }
}

fn check_cells(count: usize) -> Result<(), Refusal> {
    if count > limits::CELLS {
        refuse!("It has more than {} cells. Copy the party into a sheet of its own.", limits::CELLS);
    }
    Ok(())
}

fn split(text: &str, separator: u8, most_rows: usize) -> Result<Grid, Refusal> {
    // `Ada, 5, "Tough, Healer"`: a quote counts only at the start of its cell.
    let padded = super::prose::pattern!(r#"([,;|]) +""#).replace_all(text, "$1\"");
    // Before a row is read, since one row can be the whole file.
    check_cells(text.bytes().filter(|&byte| byte == separator).count())?;
    let mut reader = csv::ReaderBuilder::new();
    let mut reader = reader.delimiter(separator).has_headers(false).flexible(true).from_reader(padded.as_bytes());
    let (mut grid, mut count, mut row) = (Grid::default(), 0, 0);
    for record in reader.records() {
        let record = record.map_err(|error| Refusal::new(format!("It is not a table that can be read: {error}.")))?;
        // A record's position is before the empty lines that lead up to it.
        let (line, start) = record.position().map_or((1, 0), |at| (at.line() as usize, at.byte() as usize));
        let empty = padded.as_bytes()[start..]
            .iter()
            .copied()
            .take_while(|byte| b"\r\n".contains(byte))
            .filter(|&byte| byte == b'\n');
        row = (line - 1 + empty.count()).max(row + usize::from(count > 0));
        count += record.len();
        check_cells(count)?;
        record.iter().enumerate().for_each(|(column, cell)| grid.set(row, column, cell));
        if grid.rows.len() >= most_rows {
            break;
        }
    }
    Ok(grid)
}

/// The separator under which the text has the most headings, if it is a table at all, and whether one heads names.
pub fn separator(text: &str) -> Option<(u8, bool)> {
    let start = &text[..text.char_indices().nth(1 << 16).map_or(text.len(), |(end, _)| end)];
    let tried = [b'|', b',', b';', b'\t'].into_iter().filter_map(|separator| {
        let grid = upright(split(start, separator, TITLE_ROWS).ok()?);
        grid.header().map(|header| (header.strength(), separator, header.has_names()))
    });
    tried.max_by_key(|(strength, ..)| *strength).map(|(_, separator, named)| (separator, named))
}

/// Turns a sheet that has its headings down the side.
fn upright(grid: Grid) -> Grid {
    let turned = grid.turn();
    if turned.strength() > grid.strength().max(2) && turned.rows.len() > 1 { turned } else { grid }
}

pub fn read_text(text: &str, separator: u8, reading: &mut Reading) -> Result<(), Refusal> {
    read_grid(upright(split(text, separator, usize::MAX)?), reading)
}

/// Reads each sheet that has the party's figures, or else the one that comes nearest.
pub fn read_workbook(bytes: &[u8], reading: &mut Reading) -> Result<(), Refusal> {
    let grids = workbook::grids(bytes)?.into_iter().map(upright).collect_vec();
    let con = Column::Score(crate::creature::Ability::Con);
    let is_whole = |grid: &Grid| grid.header().is_some_and(|header| header.has(con) && header.strength() > 2);
    if grids.iter().any(is_whole) {
        return grids.into_iter().filter(is_whole).try_for_each(|grid| read_grid(grid, reading));
    }
    read_grid(grids.into_iter().rev().max_by_key(Grid::strength).unwrap_or_default(), reading)
}

/// Of several tables, one with no rank or Constitution is about something else, such as loot.
fn read_grid(grid: Grid, reading: &mut Reading) -> Result<(), Refusal> {
    let columns = [Column::Level, Column::Class, Column::Cr, Column::Score(crate::creature::Ability::Con)];
    let has_creatures = |table: &Grid| {
        let filled = |header: &Header| table.rows.range(header.row + 1..).any(|(_, cells)| is_creature(cells, header));
        table.header().is_some_and(|header| columns.iter().any(|&column| header.has(column)) && filled(&header))
    };
    let (wanted, others): (Vec<_>, Vec<_>) = grid.tables().into_iter().partition(has_creatures);
    if wanted.is_empty() {
        return others.iter().take(1).try_for_each(|table| read_table(table, reading));
    }
    if let Some(header) = others.iter().find_map(Grid::header) {
        reading
            .remarks
            .push(format!("The table at row {} has no level or Constitution, and is not read.", header.row + 1));
    }
    wanted.iter().try_for_each(|table| read_table(table, reading))
}

fn read_table(grid: &Grid, reading: &mut Reading) -> Result<(), Refusal> {
    let Some(mut header) = grid.header() else {
        refuse!("It has no row of headings. A party sheet needs at least Name, Level and Con.");
    };
    let rows = grid.rows.range(header.row + 1..).filter(|(_, cells)| is_creature(cells, &header)).collect_vec();
    if !header.has_names() {
        // The corner above the names is often left empty.
        let first = rows.first().and_then(|(_, cells)| cells.first_key_value());
        let free = |place: &usize| {
            !header.cells.contains_key(place) || (grid.turned && header.columns.iter().all(|it| it.0 != *place))
        };
        match first.filter(|(place, name)| free(place) && name.contains(char::is_alphabetic)) {
            Some((&place, _)) => header.columns.push((place, Column::Name(0), "Name")),
            None => refuse!("No column of it is headed Name or Character. Give the names one of those headings."),
        }
    }
    if rows.is_empty() {
        refuse!("It has headings, and no characters under them.");
    }
    let unread = header.cells.iter().filter(|(place, _)| header.columns.iter().all(|(known, ..)| known != *place));
    let unread = unread.take(20).map(|(_, heading)| plain(heading)).collect_vec();
    let unread = (!unread.is_empty()).then(|| format!("Columns that are not read: {}.", listed(&unread, "and")));
    // It may be someone's name.
    let totals = grid.rows.range(header.row + 1..).filter_map(|(_, cells)| total(cells)).map(|label| {
        format!("\"{}\" is taken for totals, and is not read. If it is a character, add to its name.", plain(label))
    });
    for remark in unread.into_iter().chain(totals) {
        if reading.remarks.len() < TITLE_ROWS && !reading.remarks.contains(&remark) {
            reading.remarks.push(remark);
        }
    }
    reading.expect(rows.len());
    let (last, lines) = (header.cells.keys().last().copied().unwrap_or(0), if grid.turned { "column" } else { "row" });
    let ends_in_feats = header.columns.iter().any(|&(place, column, _)| (place, column) == (last, Column::Feats));
    for (number, cells) in rows {
        let mut cells = cells.clone();
        let spilled = cells.split_off(&(last + 1));
        if ends_in_feats && !spilled.is_empty() {
            let feats = cells.remove(&last).into_iter().chain(spilled.values().cloned()).join(",");
            cells.insert(last, feats);
        }
        let row = Row { header: &header, cells: &cells, place: format!("{lines} {}", number + 1) };
        let mut read = row.creature();
        if let (Ok(found), Some(extra), false) = (&mut read, spilled.values().next(), ends_in_feats) {
            let text = format!("\"{extra}\" is under no heading. If a cell has a comma, its figures may have slipped.");
            found.note(super::Figure::Other, text);
        }
        match row.name() {
            "" => reading.add(&crate::word::capital(&row.place), Err(Refusal::new("It has no name."))),
            name if swallows_rows(&cells, &header) => reading.add(name, Err(open_quote(&row.place))),
            name => reading.add(name, read),
        }
    }
    Ok(())
}

/// Whether a later line of some cell has as many separators as a whole row.
fn swallows_rows(cells: &Cells, header: &Header) -> bool {
    let is_row = |line: &str| line.matches([',', ';', '\t']).count() + 1 >= header.cells.len().max(3);
    cells.values().any(|cell| cell.lines().skip(1).any(is_row))
}

fn open_quote(place: &str) -> Refusal {
    Refusal::new(format!("A quote in {place} is never closed, and takes in the rows after it. Close it or remove it."))
}

/// Not a rule, a total, a footnote or the headings again.
fn is_creature(cells: &Cells, header: &Header) -> bool {
    let first = cells.values().next().map_or("", String::as_str);
    let figures = cells.values().any(|cell| cell.contains(char::is_alphanumeric));
    let remark = cells.len() == 1 && (first.split_whitespace().count() > 3 || first.contains([':', '#', '*', '=']));
    let again = cells.values().map(|cell| bare(cell)).eq(header.cells.values().map(|cell| bare(cell)));
    figures && !remark && !again && total(cells).is_none()
}

/// The label of a row of totals.
fn total(cells: &Cells) -> Option<&String> {
    let labels = ["total", "totals", "sum", "average", "avg", "mean", "partyaverage", "partytotal", "grandtotal"];
    cells.values().next().filter(|first| labels.contains(&bare(first).as_str()))
}
