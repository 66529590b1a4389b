//! Untrusted. A module as a LaTeX document that keeps the lines and the alignment of its source.
//!
//! `lines` cuts the source into cells, `align` finds the cells that stand in one column, and the macros
//! of `preamble.tex` measure where those columns fall in a proportional font.

mod align;
mod comment;
mod lines;
pub mod pdf;
mod symbols;
mod text;

use self::lines::{Cell, Content, Line};

/// TeX holds a block in memory while it measures it.
const BLOCK_LINES: usize = 100;

/// Past this, the document goes on in a new line, since TeX reads lines of a limited length.
const LINE_BYTES: usize = 100;

#[derive(clap::Args)]
pub struct Options {
    /// The size of the pages
    #[arg(long, value_enum, default_value_t = Paper::A4)]
    paper: Paper,
    /// Put the number of each line of the source in the margin
    #[arg(long)]
    numbers: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Paper {
    A4,
    Letter,
}

/// The document is ASCII, whatever the source holds.
pub fn write(source: &str, options: &Options) -> String {
    let mut lines = lines::of(source);
    align::align(&mut lines);
    let paper = match options.paper {
        Paper::A4 => "a4paper",
        Paper::Letter => "letterpaper",
    };
    let mut document = format!("\\documentclass[{paper}]{{article}}\n");
    document += include_str!("preamble.tex");
    if options.numbers {
        document += "\\tlanumberstrue\n";
    }
    document += "\\begin{document}\n";
    for paragraph in lines.chunk_by(|_, next| !next.follows_blank) {
        document += "\\tlagap\n";
        for block in paragraph.chunks(BLOCK_LINES) {
            document += "\\tlablock{%\n";
            document.extend(block.iter().map(line));
            document += "}\n";
        }
    }
    document + "\\end{document}\n"
}

fn line(line: &Line) -> String {
    let mut out = Writer::default();
    let (stop, spaces) = line.indent;
    out.put(&format!("\\tlaline{{{}}}{{{stop}}}{{{spaces}}}{{", line.number));
    for (index, cell) in line.cells.iter().enumerate() {
        if index > 0 {
            out.separate(cell);
        }
        match &cell.content {
            Content::Math(tex) => {
                out.set_math(true);
                out.put(tex);
            }
            Content::Text(tex) => {
                out.set_math(false);
                out.put(tex);
            }
            Content::Remark(remark) => {
                out.set_math(false);
                let is_last = index + 1 == line.cells.len();
                out.put(&remark.tex(is_last, cell.column > align::LAST_COLUMN));
            }
        }
    }
    out.set_math(false);
    out.tex + "}%\n"
}

#[derive(Default)]
struct Writer {
    tex: String,
    line_start: usize,
    in_math: bool,
}

impl Writer {
    fn put(&mut self, tex: &str) {
        if self.tex.len() > self.line_start + LINE_BYTES {
            self.tex += "%\n  ";
            self.line_start = self.tex.len();
        }
        // A space keeps a command such as `\in` apart from what follows, and counts for nothing.
        if self.in_math
            && self.tex.ends_with(char::is_alphabetic)
            && tex.starts_with(char::is_alphabetic)
        {
            self.tex.push(' ');
        }
        self.tex += tex;
    }

    fn set_math(&mut self, in_math: bool) {
        if std::mem::replace(&mut self.in_math, in_math) != in_math {
            self.tex.push('$');
        }
    }

    /// Spaces are outside mathematics, so that a line too long for the page can break at them.
    fn separate(&mut self, next: &Cell) {
        if next.gap > 0 || next.stop.is_some() {
            self.set_math(false);
        }
        match next.content {
            Content::Remark(_) => self.tex += "\\enspace{} ",
            _ if next.gap > 0 => self.tex.push(' '),
            _ => {}
        }
        if let Some(stop) = next.stop {
            self.put(&format!("\\tlaat{{{stop}}}"));
        }
    }
}
