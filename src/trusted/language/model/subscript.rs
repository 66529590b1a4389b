//! Trusted. The variables that the subscript of `[][Next]_v` leaves free to change.
//!
//! Only steps of `Next` are checked. That is all there is if `v` cannot stay the same while a variable
//! changes. To mention a variable is not enough for that: `x + y` stays the same on many steps.

use super::rebuild::unfold;
use super::{Model, Native};
use crate::expr::{Expr, Head, Kind, Operator};
use crate::spec::{DefinitionId, SymbolId};

/// The most parts of a subscript that are read. Any variable after them counts as omitted.
const MOST_PARTS: u32 = 1 << 16;

/// The variables that are not parts of the subscript, through tuples, records and `\o` of tuples.
pub(super) fn omitted(model: &Model, subscript: &Expr) -> Vec<SymbolId> {
    let mut reader = Reader { model, listed: Vec::new(), unfolding: Vec::new(), parts: 0 };
    reader.read(subscript);
    reader.listed.sort_unstable();
    model
        .variables
        .iter()
        .copied()
        .filter(|one| reader.listed.binary_search(one).is_err())
        .collect()
}

struct Reader<'m> {
    model: &'m Model,
    listed: Vec<SymbolId>,
    /// Recursion and overrides can make definitions cyclic.
    unfolding: Vec<DefinitionId>,
    parts: u32,
}

impl Reader<'_> {
    /// Tells whether the expression is a tuple of one length in every state.
    fn read(&mut self, expr: &Expr) -> bool {
        self.parts += 1;
        match &expr.kind {
            _ if self.parts > MOST_PARTS => {}
            Kind::Apply(Head::Symbol(symbol), _) => self.listed.push(*symbol),
            Kind::Operator(Operator::Tuple, items) => {
                items.iter().for_each(|item| _ = self.read(item));
                return true;
            }
            Kind::Record(fields) => fields.iter().for_each(|(_, value)| _ = self.read(value)),
            Kind::Apply(Head::Definition(id), operands) => match self.model.natives.get(id) {
                Some(Native::Concat) => {
                    let before = self.listed.len();
                    if operands.iter().all(|operand| self.read(operand)) {
                        return true;
                    }
                    self.listed.truncate(before);
                }
                None if !self.unfolding.contains(id) => {
                    self.unfolding.push(*id);
                    let is_tuple = self.read_unfolded(expr);
                    self.unfolding.pop();
                    return is_tuple;
                }
                _ => {}
            },
            Kind::Let(definitions, _) if !definitions.iter().any(|one| one.recursive) => {
                return self.read_unfolded(expr);
            }
            _ => {}
        }
        false
    }

    fn read_unfolded(&mut self, expr: &Expr) -> bool {
        unfold(&self.model.spec, expr).is_some_and(|body| self.read(&body))
    }
}
