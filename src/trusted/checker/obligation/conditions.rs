//! Trusted. The side conditions of using a fact, read off kernel terms.
//!
//! The resolver checks levels as SANY does, from summaries of the syntax. Soundness does not rest
//! on those: a term has `@`, `LET` and operator arguments written out, so nothing hides in it.

use rustc_hash::FxHashSet;

use super::Unsupported;
use super::names::level_of;
use super::translate::{Scope, Translator};
use kernel::{Op, Term};
use language::expr::{Expr, Level};
use language::proof::Fact;
use language::spec::{SymbolId, SymbolKind};

impl<'a> Translator<'a> {
    /// Whether `fact` follows from the fact in the text that its instances copied.
    ///
    /// A theorem holds of operators that let equals replace equals. Unless it is constant, it also
    /// needs constants for its constants, and state functions for its variables.
    pub(super) fn check_instances(&mut self, mut fact: &'a Fact) -> Result<(), Unsupported> {
        while let Some(instance) = &fact.instance {
            fact = &self.spec[instance.source];
            let inner = fact.instance.as_ref().map_or(&[][..], |inner| &inner.parameters);
            let needs_levels = instance.changes_statement
                && !self
                    .sequent(&fact.statement, &Scope::default().under(inner), true)
                    .is_ok_and(|statement| self.terms.is_constant(statement));
            let scope = Scope::default().under(&instance.substitution.locals);
            for (symbol, value) in &instance.substitution.values {
                let (level, is_leibniz) = self.nature(value, &scope);
                if !is_leibniz {
                    let what = "an instance that gives a constant operator a modal one";
                    return Err(Unsupported::new(what, value.span));
                }
                if needs_levels && level > level_of(self.spec[*symbol].kind) {
                    let what = "an instance that raises the level of a constant or a variable";
                    return Err(Unsupported::new(what, value.span));
                }
            }
        }
        Ok(())
    }

    /// The level of a value or an operator, and whether no parameter stands under a modality.
    fn nature(&mut self, value: &'a Expr, scope: &Scope<'a>) -> (Level, bool) {
        let Ok(term) = self.expr(value, scope) else {
            let level = self.survey(Some(value), &mut Vec::new());
            return (level, level < Level::Temporal);
        };
        (self.terms.level(term), !self.is_modal_operator(term))
    }

    /// `body`, which has been proved of `symbol`, as a formula about any expression of its level.
    ///
    /// The proof knows that a `NEW VARIABLE` can take any value, so that becomes a premise.
    pub(super) fn with_premise(&mut self, symbol: SymbolId, body: Term) -> Term {
        let is_onto = self.spec[symbol].kind == SymbolKind::NewVariable
            && self.spec.version.binds_new_variables();
        if !is_onto || self.check_schema(symbol, body).is_ok() {
            return body;
        }
        let terms = &mut self.terms;
        let variable = terms.node(Op::Bound { index: 1, level: Level::State }, &[]);
        let (next, value) = (terms.unary(Op::Prime, variable), terms.bound(0));
        let step = terms.binary(Op::Equal, next, value);
        let enabled = terms.unary(Op::Enabled, step);
        let premise = terms.bind(Op::Forall, enabled);
        terms.binary(Op::Implies, premise, body)
    }

    /// Whether a schema over `symbol` may take any expression of its level. It is index 0 in `body`.
    ///
    /// `ENABLED (v' = 1)` holds of every variable, but not of every state function. And a fact
    /// about every action is not about one that mentions the shadows which an `ENABLED` binds.
    pub(super) fn check_schema(&mut self, symbol: SymbolId, body: Term) -> Result<(), Unsupported> {
        let symbol = &self.spec[symbol];
        let what = match symbol.kind {
            SymbolKind::New(Level::Constant) => return Ok(()),
            SymbolKind::NewVariable => "a fact with a NEW VARIABLE under ENABLED or \\cdot",
            _ => "a fact with a NEW name under the ENABLED of an instance",
        };
        let (mut pending, mut seen) = (vec![(body, 0, false)], FxHashSet::default());
        while let Some((term, index, bound)) = pending.pop() {
            if self.terms.free(term) <= index || !seen.insert((term, index, bound)) {
                continue;
            }
            let (op, operands) = self.terms.parts(term);
            if bound && matches!(op, Op::Bound { index: own, .. } if own == index) {
                return Err(Unsupported::new(what, symbol.span));
            }
            let binds = matches!(op, Op::Enabled | Op::Compose)
                && (symbol.kind == SymbolKind::NewVariable || self.reads_shadow(operands[0]));
            let index = index + u32::from(op == Op::Lambda);
            pending.extend(operands.iter().map(|&operand| (operand, index, bound || binds)));
        }
        Ok(())
    }
}
