//! Untrusted. The kernel's terms, written back as TLA+.
//!
//! A quotation of the source would not do: `TAKE`, `HAVE`, `CASE` and instances all make formulas that
//! stand nowhere in it. Terms keep no bound names, so those are chosen afresh.

mod style;
mod writer;

use rustc_hash::FxHashSet;

pub use self::style::Style;
use self::writer::Writer;
use crate::Expression;
use checker::obligation::{Formula, Obligation, Outline};
use kernel::{Term, Terms};

// Terms share their parts and text does not, so the text of a small term may be huge.
const PARTS_TO_SHOW: usize = 2_000;
const PARTS_TO_PARSE: usize = 50_000;

pub struct Printer<'a> {
    terms: &'a Terms,
    /// How each name is spelt, by its index.
    names: Vec<String>,
    /// The names that a bound variable must not take.
    taken: FxHashSet<String>,
    style: Option<&'a Style>,
}

impl<'a> Printer<'a> {
    /// Spells each name as the source does.
    pub fn new(terms: &'a Terms) -> Self {
        Self::spelling(terms, |index| terms.names[index as usize].label.to_string())
    }

    pub fn spelling(terms: &'a Terms, spell: impl Fn(u32) -> String) -> Self {
        let names: Vec<_> = (0..terms.names.len() as u32).map(spell).collect();
        Self { terms, taken: names.iter().cloned().collect(), names, style: None }
    }

    /// Keeps bound variables apart from further names, which are in scope where the text will stand.
    pub fn avoiding(mut self, names: impl IntoIterator<Item = String>) -> Self {
        self.taken.extend(names);
        self
    }

    /// Writes as the module does: with its names for bound variables, and with bulleted lists, on
    /// several lines.
    pub fn styled(self, style: &'a Style) -> Self {
        Self { style: Some(style), ..self }
    }

    /// For a reader. A long formula is cut short.
    pub fn formula(&self, formula: &Formula) -> String {
        match formula.term {
            Ok(term) => Writer::new(self, PARTS_TO_SHOW).text(term),
            Err(unsupported) => format!("(* not supported: {} *)", unsupported.what),
        }
    }

    /// For the parser. `None` if the term is too long, or TLA+ has no expression for a part of it.
    pub fn text(&self, term: Term) -> Option<String> {
        let mut writer = Writer::new(self, PARTS_TO_PARSE);
        Some(writer.text(term)).filter(|_| writer.is_faithful)
    }

    /// `name(parameters) == body`, for the parser.
    pub fn definition(&self, index: u32) -> Option<String> {
        let (name, mut writer) =
            (&self.terms.names[index as usize], Writer::new(self, PARTS_TO_PARSE));
        let (bound, body) = writer.binding(name.body?);
        let parameters =
            bound.iter().zip(&name.parameters).map(|(own, &arity)| declared(own, arity));
        let head = Expression::call(&self.names[index as usize], &parameters.collect::<Vec<_>>());
        writer.is_faithful.then(|| crate::layout::hang(&[head.text(), " == ", &body]))
    }
}

/// The names of the definitions that an obligation mentions and may unfold.
pub fn unfolded(outline: &Outline, obligation: &Obligation) -> Vec<String> {
    let names = outline.sequent(obligation).map(|sequent| sequent.terms.names);
    let unfolded = names.iter().flatten().filter(|name| name.body.is_some());
    unfolded.map(|name| name.label.to_string()).collect()
}

/// Such as `F(_, _)`.
fn declared(name: &str, arity: u32) -> Expression {
    Expression::call(name, &vec!["_"; arity as usize])
}
