//! Untrusted. Comments without their delimiters and borders, line by line.

use super::lines::{Content, Line, column_after};
use super::text::{Font, escaped};

/// A box cannot break across pages, so a longer line is set as several.
const BOX_CHARACTERS: usize = 1_000;

/// A longer comment in the middle of a line is set like one at its end.
const ASIDE_BYTES: usize = 80;

/// One line of a comment.
#[derive(PartialEq)]
pub(super) struct Remark {
    /// With its indentation, and without tabs.
    text: String,
    font: Font,
}

/// Each line with how far it is below the first. The comment starts in `column`.
pub(super) fn remarks(comment: &str, column: usize, is_prose: bool) -> Vec<(usize, Remark)> {
    let starts = std::iter::once(column).chain(std::iter::repeat(0));
    let mut lines: Vec<_> = comment.split('\n').zip(starts).map(without_tabs).collect();
    let is_one_line = lines.len() == 1;
    if !is_prose && !strip_delimiters(&mut lines, column) {
        return Vec::new();
    }
    let indent = |line: &String| line.len() - line.trim_start_matches(' ').len();
    let is_blank = |line: &String| line.trim().is_empty();
    let margin = match is_one_line {
        true => indent(&lines[0]).min(1),
        false => lines.iter().filter(|line| !is_blank(line)).map(indent).min().unwrap_or(0),
    };
    // An empty comment among others parts their paragraphs.
    let is_spacer = is_one_line && comment.starts_with(['(', '\\']) && !comment.ends_with("(*");
    let first = lines.iter().position(|line| is_spacer || !is_blank(line)).unwrap_or(lines.len());
    let end = lines.iter().rposition(|line| is_spacer || !is_blank(line)).map_or(0, |at| at + 1);
    let remark = |index: usize| {
        let text = lines[index].get(margin..).unwrap_or_default().trim_end().to_owned();
        (index, Remark { text, font: Font::Roman })
    };
    (first..end).map(remark).collect()
}

fn without_tabs((line, mut column): (&str, usize)) -> String {
    let mut spaced = String::new();
    for part in line.split_inclusive('\t') {
        let (text, end) = (part.trim_end_matches('\t'), column_after(column, part));
        spaced += text;
        spaced += &" ".repeat(end - column_after(column, text));
        column = end;
    }
    spaced
}

/// Says whether anything but a border of stars is left.
fn strip_delimiters(lines: &mut [String], column: usize) -> bool {
    let last = lines.len() - 1;
    if let Some(text) = lines[0].strip_prefix("\\*") {
        lines[0] = text.trim_start_matches('*').to_owned();
        return true;
    }
    let is_border = last == 0 && lines[0].trim_end().chars().all(|c| "(*)".contains(c));
    if let Some(text) = lines[last].strip_suffix("*)") {
        lines[last] = text.trim_end_matches('*').to_owned();
    }
    if let Some(rest) = lines[0].strip_prefix('(') {
        let text = rest.trim_start_matches('*');
        // The text keeps its column, to be compared with that of the lines below.
        let column = if last == 0 { 0 } else { column + (lines[0].len() - text.len()).min(3) };
        lines[0] = " ".repeat(column) + text;
    }
    let is_starred = |line: &String| line.trim_start().starts_with('*') || line.trim().is_empty();
    let has_stars = lines[1..].iter().all(is_starred);
    for line in &mut lines[1..] {
        if has_stars {
            *line = line.replacen('*', " ", 1).trim_end().trim_end_matches(" *").to_owned();
        }
        if line.trim().chars().all(|c| c == '*') {
            line.clear();
        }
    }
    !is_border
}

/// Sets in a fixed-width font each paragraph of comments that holds a table or a drawing.
pub(super) fn choose_fonts(lines: &mut [Line]) {
    let is_text = |line: &Line| {
        matches!(&line.cells[..], [only] if matches!(&only.content,
            Content::Remark(remark) if !remark.text.is_empty()))
    };
    for paragraph in lines.chunk_by_mut(|a, b| is_text(a) && is_text(b) && !b.follows_blank) {
        let is_several = paragraph.len() > 1;
        let cells = paragraph.iter_mut().flat_map(|line| &mut line.cells);
        let mut remarks = Vec::from_iter(cells.filter_map(|cell| match &mut cell.content {
            Content::Remark(remark) => Some(remark),
            _ => None,
        }));
        if is_several && remarks.iter().any(|remark| remark.is_drawn()) {
            remarks.iter_mut().for_each(|remark| remark.font = Font::Fixed);
        }
    }
}

impl Remark {
    fn is_drawn(&self) -> bool {
        let text = self.text.trim_start();
        text.contains("    ") || text.contains("+--") || text.contains(['│', '─'])
    }

    /// A remark that ends its line runs to the margin, unless the line is too long to measure.
    pub(super) fn tex(&self, ends_line: bool, is_far_right: bool) -> String {
        let font = if self.font == Font::Fixed { "\\ttfamily{}" } else { "" };
        let mut rest = &self.text[..];
        let mut boxes = std::iter::from_fn(|| {
            let end = match rest.char_indices().nth(BOX_CHARACTERS) {
                Some((most, _)) => rest[..most].rfind(' ').map_or(most, |space| space + 1),
                None => rest.len(),
            };
            let text;
            (text, rest) = rest.split_at(end);
            (end > 0).then_some(text)
        });
        let set =
            |command, text: &str| format!("\\{command}{{{font}{}}}", escaped(text, self.font));
        let first = match () {
            _ if !ends_line && self.text.len() <= ASIDE_BYTES => "tlaaside",
            _ if is_far_right => "tlabelow",
            _ => "tlaremark",
        };
        let first = set(first, boxes.next().unwrap_or_default());
        boxes.fold(first, |tex, text| tex + &set("tlabelow", text))
    }
}
