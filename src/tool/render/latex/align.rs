//! Untrusted. Finds the cells that the source puts in one column, and gives them a common stop.
//!
//! A stop depends only on stops to its left in the source, so measuring them comes to an end.

use super::lines::{Cell, Content, Line};

/// Nothing is aligned further right than this, so that every stop is a length that TeX can hold.
pub(super) const LAST_COLUMN: usize = 200;

pub(super) fn align(lines: &mut [Line]) {
    let mut stops = 0;
    let mut stop_of = |cell: &mut Cell| {
        *cell.stop.get_or_insert_with(|| {
            stops += 1;
            stops
        })
    };
    // The column, line and index of each cell that no later line has covered, from left to right.
    let mut visible: Vec<(usize, usize, usize)> = Vec::new();
    for here in 0..lines.len() {
        let (above, [line, ..]) = lines.split_at_mut(here) else { break };
        let start = line.cells[0].column.min(LAST_COLUMN);
        line.indent = match visible.iter().rfind(|(column, ..)| *column <= start) {
            None => (0, start),
            Some(&(column, row, 0)) => (above[row].indent.0, above[row].indent.1 + start - column),
            Some(&(column, row, index)) => (stop_of(&mut above[row].cells[index]), start - column),
        };

        if let Some(previous) = above.last_mut().filter(|_| !line.follows_blank) {
            for cell in line.cells[1..].iter_mut().take_while(|cell| cell.column <= LAST_COLUMN) {
                let over = previous.cells.binary_search_by_key(&cell.column, |over| over.column);
                if let Ok(index @ 1..) = over
                    && are_lined_up(&previous.cells[index], cell)
                {
                    cell.stop = Some(stop_of(&mut previous.cells[index]));
                }
            }
        }

        // A comment may stand anywhere in a bulleted list, and does not end it.
        if !line.cells.iter().all(|cell| matches!(cell.content, Content::Remark(_))) {
            visible.retain(|(column, ..)| *column < start);
            let own = line.cells.iter().enumerate().map(|(index, cell)| (cell.column, here, index));
            visible.extend(own.take_while(|(column, ..)| *column <= LAST_COLUMN));
        }
    }
}

/// Whether two cells in one column are there by design.
fn are_lined_up(upper: &Cell, lower: &Cell) -> bool {
    match (&upper.content, &lower.content) {
        (Content::Remark(_), Content::Remark(_)) => true,
        _ if upper.gap == 0 || lower.gap == 0 => false,
        _ if upper.gap > 1 || lower.gap > 1 => true,
        (above, below) => upper.is_operator && above == below,
    }
}
