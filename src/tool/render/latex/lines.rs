//! Untrusted. A source as lines of cells, each with its column and its TeX.

use super::comment::{self, Remark};
use super::{symbols, text};
use crate::pieces::{Class, Piece, pieces};

/// A script of more tokens than this stays on the line, where it can be read.
const SCRIPT_TOKENS: usize = 40;

pub(super) struct Line {
    pub(super) number: usize,
    pub(super) follows_blank: bool,
    /// Never empty.
    pub(super) cells: Vec<Cell>,
    /// The stop that it starts from, and the spaces after that.
    pub(super) indent: (usize, usize),
}

pub(super) struct Cell {
    /// From 0. As for bulleted lists, a tab advances to the next multiple of 8.
    pub(super) column: usize,
    /// The spaces before it.
    pub(super) gap: usize,
    pub(super) content: Content,
    /// Whether it is an operator, of the kind that people line up.
    pub(super) is_operator: bool,
    pub(super) stop: Option<usize>,
}

#[derive(PartialEq)]
pub(super) enum Content {
    Math(String),
    Text(String),
    Remark(Remark),
}

pub(super) fn column_after(column: usize, text: &str) -> usize {
    text.chars().fold(column, |column, c| if c == '\t' { (column / 8 + 1) * 8 } else { column + 1 })
}

pub(super) fn of(source: &str) -> Vec<Line> {
    let pieces = pieces(source);
    let mut page =
        Page { source, lines: Vec::new(), offset: 0, number: 1, column: 0, blank: false };
    let mut rest = &pieces[..];
    while let Some(piece) = rest.first() {
        let above = page.number;
        let gap = page.advance(piece.range.start);
        page.blank |= page.number > above + 1;
        let taken = match piece.class {
            Class::Comment | Class::Prose => page.comment(piece, gap),
            Class::Header | Class::Rule | Class::Footer => page.rule(rest, gap),
            _ => page.token(rest, gap),
        };
        page.advance(rest[taken - 1].range.end);
        rest = &rest[taken..];
    }
    comment::choose_fonts(&mut page.lines);
    page.lines
}

struct Page<'s> {
    source: &'s str,
    lines: Vec<Line>,
    offset: usize,
    number: usize,
    column: usize,
    /// Whether a blank line has been passed since the last cell.
    blank: bool,
}

impl Page<'_> {
    /// Gives the number of columns passed.
    fn advance(&mut self, offset: usize) -> usize {
        let passed = &self.source[std::mem::replace(&mut self.offset, offset)..offset];
        let (from, tail) = passed.rsplit_once('\n').map_or((self.column, passed), |(_, t)| (0, t));
        self.number += passed.matches('\n').count();
        self.column = column_after(from, tail);
        self.column - from
    }

    fn add(&mut self, number: usize, cell: Cell) {
        let follows_blank = std::mem::take(&mut self.blank);
        match self.lines.last_mut() {
            Some(line) if line.number == number => line.cells.push(cell),
            _ => self.lines.push(Line { number, follows_blank, cells: vec![cell], indent: (0, 0) }),
        }
    }

    fn add_here(&mut self, gap: usize, content: Content, is_operator: bool) {
        let cell = Cell { column: self.column, gap, content, is_operator, stop: None };
        self.add(self.number, cell);
    }

    // Each of these takes some pieces, and says how many.

    fn comment(&mut self, piece: &Piece, gap: usize) -> usize {
        let is_prose = piece.class == Class::Prose;
        self.blank |= is_prose;
        let column = if piece.text.starts_with(['(', '\\']) && !is_prose { self.column } else { 0 };
        for (below, remark) in comment::remarks(piece.text, self.column, is_prose) {
            let column = if below == 0 { self.column } else { column };
            let content = Content::Remark(remark);
            let cell = Cell { column, gap, content, is_operator: false, stop: None };
            self.add(self.number + below, cell);
        }
        1
    }

    fn rule(&mut self, pieces: &[Piece], gap: usize) -> usize {
        let (tex, taken) = match (pieces[0].class, &pieces[1..]) {
            (Class::Header, [name, Piece { class: Class::Rule, .. }, ..])
                if name.class == Class::Name =>
            {
                let title = format!("$\\tlakeyword{{module}}$ ${}$", symbols::name(name.text));
                (format!("\\tlatop\\tlarule{{}} {title} \\tlarule\\tlatop{{}}"), 3)
            }
            (Class::Header, _) => ("\\tlatop\\tlarule{} $\\tlakeyword{module}$".into(), 1),
            (Class::Footer, _) => ("\\tlabottom\\tlarule\\tlabottom{}".into(), 1),
            _ => ("\\tlamiddle\\tlarule\\tlamiddle{}".into(), 1),
        };
        self.add_here(gap, Content::Text(tex), false);
        taken
    }

    fn token(&mut self, pieces: &[Piece], gap: usize) -> usize {
        let piece = &pieces[0];
        if piece.class == Class::String {
            let inner = text::escaped(&piece.text[1..piece.text.len() - 1], text::Font::String);
            self.add_here(gap, Content::Text(format!("\\tlastring{{{inner}}}")), false);
            return 1;
        }
        let (tex, taken) = self.scripted(pieces).unwrap_or_else(|| (symbols::token(piece), 1));
        let is_operator = piece.class == Class::Keyword
            || (piece.class == Class::Symbol && !piece.text.starts_with(['(', '[', '{']));
        self.add_here(gap, Content::Math(tex), is_operator);
        taken
    }

    /// A token with what it lowers or raises, as in `]_vars` and `^2`.
    fn scripted(&self, pieces: &[Piece]) -> Option<(String, usize)> {
        let base = match pieces[0].text {
            "]_" => "]_",
            ">>_" => "\\rangle_",
            "WF_" => "\\mathrm{WF}_",
            "SF_" => "\\mathrm{SF}_",
            "^" => "{}^",
            _ => return None,
        };
        let length = operand_length(&pieces[1..])?;
        let mut script = &pieces[1..=length];
        if self.source[pieces[0].range.start..script[length - 1].range.end].contains('\n') {
            return None;
        }
        if pieces[0].text == "^" {
            // In `2^f[x]` the exponent goes on.
            let goes_on = |next: &Piece| matches!(next.text, "[" | "(" | "." | "'" | "^+" | "^*");
            if pieces.get(length + 1).is_some_and(goes_on) {
                return None;
            }
            if script[0].text == "(" {
                script = &script[1..length - 1];
            }
        }
        let tex = |piece: &Piece| match piece.class {
            Class::Keyword => format!("\\,{}\\,", symbols::token(piece)),
            _ => symbols::token(piece),
        };
        let script: Vec<_> = script.iter().map(tex).collect();
        Some((format!("{base}{{{}}}", script.join(" ")), length + 1))
    }
}

/// The number of pieces in the name, the number, the tuple or the parentheses that start these.
fn operand_length(pieces: &[Piece]) -> Option<usize> {
    let pieces = &pieces[..pieces.len().min(SCRIPT_TOKENS)];
    let close = match pieces.first()? {
        Piece { class: Class::Number, .. } => return Some(1),
        Piece { class: Class::Name, .. } => {
            let qualifies = |pair: &&[Piece]| pair[0].text == "!" && pair[1].class == Class::Name;
            return Some(1 + 2 * pieces[1..].chunks_exact(2).take_while(qualifies).count());
        }
        Piece { text: "(", .. } => ")",
        Piece { text: "<<", .. } => ">>",
        _ => return None,
    };
    let mut depth = 0;
    for (index, piece) in pieces.iter().enumerate() {
        if !matches!(piece.class, Class::Name | Class::Number | Class::Symbol | Class::Keyword) {
            return None;
        }
        depth += i32::from(piece.text == pieces[0].text) - i32::from(piece.text == close);
        if depth == 0 {
            return Some(index + 1);
        }
    }
    None
}
