//! The cells of an xlsx workbook.

use std::io::{self, Cursor, Read};

use calamine::{DataRef, Reader, Xlsx};

use super::Grid;
use crate::limits;
use crate::refusal::{Refusal, refuse};

/// Stands for a cell that the spreadsheet turned into a date, as it does to `1/4` and `5/12`.
pub const DATE: &str = "a date";

fn unreadable(error: impl std::fmt::Display) -> Refusal {
    Refusal::new(format!("It is a zip file, but not an xlsx workbook that opens ({error}). Save it as xlsx or CSV."))
}

/// Unpacks it once to nowhere, since the sizes that a zip file states need not be true.
fn check_size(bytes: &[u8]) -> Result<(), Refusal> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(unreadable)?;
    let mut left = limits::UNPACKED;
    for index in 0..archive.len() {
        let part = archive.by_index(index).map_err(unreadable)?;
        left -= io::copy(&mut part.take(left), &mut io::sink()).map_err(unreadable)?;
        if left == 0 {
            let most = limits::UNPACKED >> 20;
            refuse!("It unpacks to more than {most} MB. Copy the party into a workbook of its own, or save it as CSV.");
        }
    }
    Ok(())
}

/// Each sheet's cells. Empty rows take no room, so the range that a sheet claims costs nothing.
pub fn grids(bytes: &[u8]) -> Result<Vec<Grid>, Refusal> {
    check_size(bytes)?;
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(unreadable)?;
    let names = workbook.sheet_names();
    if names.len() > limits::WORKSHEETS {
        refuse!("It has more than {} sheets. Copy the party into a workbook of its own.", limits::WORKSHEETS);
    }
    let (mut grids, mut count) = (Vec::new(), 0);
    for name in names {
        // A chart has no cells.
        let Ok(mut cells) = workbook.worksheet_cells_reader(&name) else { continue };
        let mut grid = Grid::default();
        while let Some(cell) = cells.next_cell().map_err(unreadable)? {
            let text = match cell.get_value() {
                DataRef::Int(number) => number.to_string(),
                DataRef::Float(number) => number.to_string(),
                DataRef::String(text) => text.clone(),
                DataRef::SharedString(text) => text.chars().take(limits::CELL).collect(),
                DataRef::Bool(yes) => yes.to_string(),
                DataRef::DateTime(_) | DataRef::DateTimeIso(_) | DataRef::DurationIso(_) => DATE.into(),
                DataRef::Error(error) => error.to_string(),
                DataRef::Empty => continue,
            };
            let (row, column) = cell.get_position();
            grid.set(row as usize, column as usize, &text);
            count += 1;
            super::check_cells(count)?;
        }
        grids.push(grid);
    }
    Ok(grids)
}
