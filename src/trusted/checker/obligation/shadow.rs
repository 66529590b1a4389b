//! Trusted. `ENABLED` in an instantiated module, where a substitution stops at primed variables.
//!
//! A [`Kind::Shadow`](language::expr::Kind::Shadow) first becomes a marker around the
//! substituted expression. Its `ENABLED` then replaces the marker: under a prime by the variable,
//! and elsewhere by the expression.

use rustc_hash::FxHashMap;

use super::Unsupported;
use super::translate::{Translated, Translator};
use kernel::{Op, Term};
use language::expr::Level;
use language::source::Span;
use language::spec::{Spec, SymbolId, SymbolKind};

pub(super) struct Shadows {
    in_use: bool,
    /// Each marker's name, with its variable.
    markers: Vec<(u32, Term)>,
    contents: FxHashMap<Term, Contents>,
}

#[derive(Clone, Copy, Default)]
struct Contents {
    marker: bool,
    /// A shadow's variable, which no `ENABLED` in the term binds.
    variable: bool,
    enabled: bool,
    primed_enabled: bool,
}

impl Shadows {
    pub(super) fn new(spec: &Spec) -> Self {
        let in_use = spec.symbols.iter().any(|symbol| symbol.kind == SymbolKind::Shadow);
        Self { in_use, markers: Vec::new(), contents: FxHashMap::default() }
    }

    fn variable(&self, op: Op) -> Option<Term> {
        let Op::Name { index, .. } = op else { return None };
        self.markers.iter().find(|marker| marker.0 == index).map(|marker| marker.1)
    }
}

impl Translator<'_> {
    pub(super) fn shadow(&mut self, symbol: SymbolId, current: Term) -> Term {
        let variable = self.symbol(symbol, &[], 0);
        let known = self.names.shadows.markers.iter().find(|marker| marker.1 == variable).copied();
        let (index, _) = known.unwrap_or_else(|| {
            let index = self.declare(self.spec[symbol].name.clone(), vec![0], Level::State);
            self.names.shadows.markers.push((index, variable));
            (index, variable)
        });
        self.terms.unary(Op::Name { index, primed: false }, current)
    }

    pub(super) fn has_shadow(&mut self, term: Term) -> bool {
        self.contents(term).marker
    }

    pub(super) fn reads_shadow(&mut self, term: Term) -> bool {
        self.contents(term).variable
    }

    pub(super) fn enabled(&mut self, action: Term, span: Span) -> Translated {
        // The inner ENABLED has already read its markers as unprimed.
        if self.contents(action).primed_enabled {
            return Err(Unsupported::new("a primed ENABLED inside ENABLED, with INSTANCE", span));
        }
        let action = self.resolve(action, false, &mut FxHashMap::default());
        Ok(self.terms.unary(Op::Enabled, action))
    }

    pub(super) fn compose(&mut self, actions: &[Term], span: Span) -> Translated {
        let composed = self.terms.node(Op::Compose, actions);
        // An ENABLED in the middle state has likewise read its markers already.
        if self.has_shadow(composed)
            || self.contents(actions[0]).primed_enabled
            || self.contents(actions[1]).enabled
        {
            return Err(Unsupported::new(
                "\\cdot in an instance that is given an expression or an argument with a variable",
                span,
            ));
        }
        Ok(composed)
    }

    fn resolve(
        &mut self,
        term: Term,
        primed: bool,
        memo: &mut FxHashMap<(Term, bool), Term>,
    ) -> Term {
        if !self.has_shadow(term) {
            return term;
        }
        if let Some(&done) = memo.get(&(term, primed)) {
            return done;
        }
        let (op, mut arguments) = self.terms.parts(term);
        for argument in &mut arguments {
            *argument = self.resolve(*argument, primed || op == Op::Prime, memo);
        }
        let done = match self.names.shadows.variable(op) {
            Some(variable) if primed => variable,
            Some(_) => arguments[0],
            None => self.terms.node(op, &arguments),
        };
        memo.insert((term, primed), done);
        done
    }

    fn contents(&mut self, term: Term) -> Contents {
        if !self.names.shadows.in_use {
            return Contents::default();
        }
        if let Some(&known) = self.names.shadows.contents.get(&term) {
            return known;
        }
        let (op, mut parts) = self.terms.parts(term);
        let mut primes = op == Op::Prime;
        if let Op::Name { index, .. } = op {
            let name = &self.terms.names[index as usize];
            parts.extend(name.body);
            primes |= name.level > Level::State && name.body.is_none();
        }
        let marker = self.names.shadows.variable(op).is_some();
        let variable = self.names.shadows.markers.iter().any(|marker| marker.1 == term);
        let mut all =
            Contents { marker, variable, enabled: op == Op::Enabled, primed_enabled: false };
        for part in parts {
            let own = self.contents(part);
            all.marker |= own.marker;
            all.variable |= own.variable && op != Op::Enabled;
            all.enabled |= own.enabled;
            all.primed_enabled |= own.primed_enabled || (primes && own.enabled);
        }
        self.names.shadows.contents.insert(term, all);
        all
    }
}
