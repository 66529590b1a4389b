//! Untrusted. A TLA+ expression inside an algorithm: tokens that keep their alignment.

use std::fmt;

use super::scanner::Scanner;
use notation::Expression;

#[derive(Clone, Debug, Default)]
pub struct Expr {
    pub(super) words: Vec<Word>,
}

#[derive(Clone, Debug)]
pub(super) struct Word {
    pub(super) text: String,
    pub(super) line: usize,
    pub(super) column: usize,
    /// The translator wrote it, and by `pc` or `stack` means that of the current process.
    pub(super) implicit: bool,
}

impl Word {
    fn end(&self) -> usize {
        self.column + self.text.chars().count()
    }

    /// How it changes the depth of brackets.
    pub(super) fn nesting(&self) -> isize {
        match self.text.as_str() {
            "(" | "[" | "{" | "<<" | "⟨" => 1,
            ")" | "]" | "}" | ">>" | "⟩" => -1,
            _ => 0,
        }
    }

    pub(super) fn is_name(&self) -> bool {
        self.text.starts_with(|c: char| c.is_ascii_alphanumeric() || c == '_')
    }
}

impl Expr {
    /// From text that the translator wrote.
    pub(super) fn of(text: &str) -> Self {
        Self::new(Scanner::new(text, 0).map(|lexeme| lexeme.word).collect())
    }

    /// As [`Self::of`], about the current process.
    pub(super) fn implicit(text: &str) -> Self {
        let words = Self::of(text).words.into_iter();
        Self { words: words.map(|word| Word { implicit: true, ..word }).collect() }
    }

    /// Moves the words to the top left corner, and closes the gaps that comments left.
    pub(super) fn new(mut words: Vec<Word>) -> Self {
        let margin = words.iter().map(|word| word.column).min().unwrap_or(0);
        for (number, line) in words.chunk_by_mut(|a, b| a.line == b.line).enumerate() {
            for word in line {
                (word.line, word.column) = (number, word.column - margin);
            }
        }
        Self { words }
    }

    pub(super) fn is(&self, text: &str) -> bool {
        self.words.iter().map(|word| word.text.as_str()).eq(text.split(' '))
    }

    /// In parentheses, unless it is one word.
    pub(super) fn enclosed(&self) -> Self {
        if self.words.len() == 1 { self.clone() } else { self.between("(", ")") }
    }

    pub(super) fn between(&self, before: &str, after: &str) -> Self {
        Self::of(&notation::layout::hang(&[before, &self.to_string(), after]))
    }

    /// Whether the word at `index` names a record's field or an instance's operator, and so no
    /// variable.
    fn is_field(words: &[Word], index: usize) -> bool {
        let text = |at: usize| words.get(at).map_or("", |word| word.text.as_str());
        match (text(index.wrapping_sub(1)), text(index + 1)) {
            (".", _) | ("[", ":" | "|->" | "↦") | (",", "|->" | "↦") => true,
            ("!", _) => text(index.wrapping_sub(2)) != "!",
            // The last name of `LAMBDA a, b :` is bound there.
            (",", ":") => {
                let is_binder =
                    |word: &Word| matches!(&*word.text, "LAMBDA" | "\\A" | "\\E" | "∀" | "∃");
                let ends_list =
                    |word: &&Word| is_binder(word) || !(word.is_name() || word.text == ",");
                !words[..index].iter().rfind(ends_list).is_some_and(is_binder)
            }
            _ => false,
        }
    }

    /// Replaces names. Each later line moves with the word above it, so bulleted lists stay whole.
    pub(super) fn substitute(&self, mut replacement: impl FnMut(&Word) -> Option<Self>) -> Self {
        let mut words: Vec<Word> = Vec::new();
        // The old and the new column of each word that a later line can align with, ascending.
        let mut anchors: Vec<(usize, usize)> = Vec::new();
        let (mut line, mut end) = (0, 0);
        for (index, word) in self.words.iter().enumerate() {
            let column = match index.checked_sub(1).map(|before| &self.words[before]) {
                Some(before) if before.line == word.line => end + word.column - before.end(),
                _ => {
                    line += 1;
                    align(&mut anchors, word.column)
                }
            };
            anchors.push((word.column, column));
            let is_name = word.is_name() && !Self::is_field(&self.words, index);
            let new = is_name.then(|| replacement(word)).flatten();
            let new =
                new.map_or_else(|| vec![Word { line: 0, column: 0, ..word.clone() }], |e| e.words);
            let first_line = line;
            end = column;
            for inner in new {
                line = first_line + inner.line;
                let placed = Word { line, column: column + inner.column, ..inner };
                end = end.max(placed.end());
                words.push(placed);
            }
        }
        Self::new(words)
    }

    /// For a place that delimits it, such as an argument. Any operator puts it in parentheses.
    pub(super) fn whole(&self) -> Expression {
        Expression::open(self.to_string())
    }

    /// For the right side of `=` or `\in`, which then has parentheses where the standard translator
    /// has them. Those are more than are needed, but its output must count as current.
    pub(super) fn operand(&self) -> Expression {
        let reaches_right = |word: &Word| matches!(&*word.text, "IF" | "LET" | "CASE" | "CHOOSE");
        let is_prefixed = self.words.first().is_some_and(reaches_right);
        let mut depth = 0;
        let binds_loosely = self.words.iter().any(|word| {
            depth += word.nesting();
            let is_loose = match word.text.as_str() {
                "\\" | "\\o" | "\\X" => false,
                text if text.starts_with('"') || word.nesting() != 0 => false,
                text => !text.is_ascii() || text.contains(['=', '#', '<', '>', '\\', '|']),
            };
            depth == 0 && is_loose && !(is_prefixed && word.line > 0)
        });
        if binds_loosely { self.whole() } else { Expression::closed(self.to_string()) }
    }
}

/// The new column of a line that started at `column`. Forgets the anchors that the line hides.
fn align(anchors: &mut Vec<(usize, usize)>, column: usize) -> usize {
    let kept = anchors.partition_point(|&(old, _)| old <= column);
    let ideal = anchors[..kept].last().map_or(column, |&(old, new)| new + column - old);
    let aligned = anchors.get(kept).map_or(ideal, |&(_, next)| ideal.min(next.saturating_sub(1)));
    anchors.truncate(kept);
    aligned
}

impl fmt::Display for Expr {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let (mut line, mut column) = (0, 0);
        for word in &self.words {
            if word.line > line {
                (line, column) = (word.line, 0);
                writeln!(out)?;
            }
            out.write_str(&" ".repeat(word.column.saturating_sub(column)))?;
            out.write_str(&word.text)?;
            column = word.end();
        }
        Ok(())
    }
}
