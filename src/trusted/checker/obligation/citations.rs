//! Trusted. What `BY`, `USE` and `HIDE` make usable.

use rustc_hash::FxHashSet;

use super::context::{Context, stated_by};
use super::units::Builder;
use super::{Formula, Hypothesis, Label};
use kernel::Op;
use language::expr::{Expr, Head, Kind};
use language::proof::{Citation, Citations};

impl<'a> Builder<'a> {
    pub(super) fn use_step(&mut self, context: &mut Context, citations: &'a Citations) {
        let first = self.obligations.len();
        self.cite(context, citations);
        if self.obligations.len() > first {
            self.close(citations.span, first);
        }
    }

    /// Makes usable what `citations` lists. A cited formula must itself be proved.
    pub(super) fn cite(&mut self, context: &mut Context, citations: &'a Citations) {
        let first = context.end();
        self.cite_names(context, citations);
        let mut pragmas = Vec::new();
        for (citation, _) in &citations.facts {
            let Citation::Formula(expr) = citation else { continue };
            if let Some(pragma) = self.pragma(expr) {
                pragmas.push(pragma);
                continue;
            }
            let formula = self.translator.formula(expr);
            self.justify(context, formula);
            context.assert(&self.translator.terms, formula, None, true);
        }
        if citations.only {
            context.hide_before(first);
            self.cite_names(context, citations);
        }
        if pragmas.iter().any(|pragma| pragma.starts_with("ENABLED")) {
            self.cite_for_any_step(context);
            context.unfolds_actions = true;
        }
        context.unfolds_actions |= pragmas.contains(&"AutoUSE");
    }

    /// An extended module's `USE`. Its formulas are proved there and not here, so one counts only
    /// through the facts that state it.
    pub(super) fn inherit(&mut self, context: &mut Context, citations: &'a Citations) {
        self.cite_names(context, citations);
        for (citation, _) in &citations.facts {
            if let Citation::Formula(expr) = citation
                && self.spec.version.uses_implicitly()
                && self.pragma(expr).is_none()
            {
                let formula = self.translator.formula(expr);
                for fact in self.restated(context, formula) {
                    context.admit(&self.translator.terms, fact);
                }
            }
        }
    }

    /// Leaves out the formulas.
    fn cite_names(&mut self, context: &mut Context, citations: &'a Citations) {
        context.unfold(citations.definitions.iter().map(|cited| cited.0));
        for (citation, _) in &citations.facts {
            let facts = match citation {
                Citation::Step(step) => {
                    context.reveal(Label::Step(*step));
                    continue;
                }
                Citation::Formula(_) => continue,
                Citation::Fact(fact, arguments) => vec![(*fact, &arguments[..])],
                Citation::Module(module) => {
                    let own = self.stated.iter().filter(|&&fact| self.spec[fact].module == *module);
                    own.map(|&fact| (fact, &[][..])).collect()
                }
            };
            for (fact, arguments) in facts {
                // Inside its own proof, a theorem's name means its assumptions.
                if self.spec[fact].instance.is_some() || !context.reveal(Label::Fact(fact)) {
                    let hypothesis = self.cite_fact(fact, arguments);
                    context.admit(&self.translator.terms, hypothesis);
                }
            }
        }
    }

    /// For `ENABLEDaxioms` and its kin: adds `~ENABLED ~A` for each action known of every step.
    fn cite_for_any_step(&mut self, context: &mut Context) {
        let terms = &mut self.translator.terms;
        for Hypothesis { formula, name, .. } in context.of_any_step() {
            if let Ok(action) = formula.term {
                let term = [Op::Not, Op::Enabled, Op::Not]
                    .into_iter()
                    .fold(action, |term, op| terms.unary(op, term));
                context.assert(terms, Formula { term: Ok(term), ..formula }, name, true);
            }
        }
    }

    /// For `AutoUSE`: makes usable each definition that changes with time under `ENABLED` or `\cdot`.
    pub(super) fn unfold_actions(&self, context: &mut Context, goal: Formula) {
        let (terms, mut seen) = (&self.translator.terms, FxHashSet::default());
        let visible = context.visible().map(|known| known.formula);
        let mut pending: Vec<_> =
            visible.chain([goal]).filter_map(|formula| Some((formula.term.ok()?, false))).collect();
        while let Some((term, inside)) = pending.pop() {
            if terms.is_constant(term) || !seen.insert((term, inside)) {
                continue;
            }
            if let Op::Name { index, .. } = terms.op(term)
                && let Some(defined) = self.translator.names.defined.get(&index)
            {
                if inside {
                    context.unfold([defined.id]);
                }
                let body = terms.names[index as usize]
                    .body
                    .filter(|_| context.usable.contains(&defined.id));
                pending.extend(body.map(|body| (body, inside)));
            }
            let inside = inside || matches!(terms.op(term), Op::Enabled | Op::Compose);
            pending.extend(terms.arguments(term).iter().map(|&argument| (argument, inside)));
        }
    }

    /// The name of a definition that is just `TRUE`, such as `SMT` or `PTL`.
    fn pragma(&self, expr: &Expr) -> Option<&'a str> {
        let Kind::Apply(Head::Definition(id), _) = expr.kind else { return None };
        let definition = &self.spec[id];
        matches!(definition.body.as_ref()?.kind, Kind::Boolean(true)).then_some(&definition.name)
    }

    /// Demands a proof of a formula that is cited, as against asserted.
    pub(super) fn justify(&mut self, context: &Context, formula: Formula) {
        let mut obligation = context.obligation(formula);
        obligation.hypotheses.extend(self.restated(context, formula));
        self.obligations.push(obligation);
    }

    /// The facts in scope, usable or not, that state `formula` or have it as a conjunct.
    fn restated(&mut self, context: &Context, formula: Formula) -> Vec<Hypothesis> {
        let Ok(wanted) = formula.term else { return Vec::new() };
        for position in self.indexed..self.stated.len() {
            if let Ok(statement) = self.statement(self.stated[position], &[]) {
                for formula in stated_by(&self.translator.terms, statement) {
                    self.stating.entry(formula).or_default().insert(position);
                }
            }
        }
        self.indexed = self.stated.len();
        let mut found = context.hidden_stating(wanted);
        for position in self.stating.get(&wanted).cloned().unwrap_or_default() {
            found.push(self.cite_fact(self.stated[position], &[]));
        }
        found
    }

    pub(super) fn hide(&mut self, context: &mut Context, citations: &'a Citations) {
        for (definition, _) in &citations.definitions {
            context.usable.remove_mut(definition);
        }
        for (citation, _) in &citations.facts {
            match *citation {
                Citation::Step(step) => context.hide(Label::Step(step)),
                Citation::Fact(fact, _) => context.hide(Label::Fact(fact)),
                Citation::Module(module) => {
                    let is_own = |name: &Label| matches!(*name, Label::Fact(fact) if self.spec[fact].module == module);
                    let names = context.visible().filter_map(|known| known.name).filter(is_own);
                    Vec::from_iter(names).into_iter().for_each(|name| context.hide(name));
                }
                // The resolver refuses it.
                Citation::Formula(_) => {}
            }
        }
    }
}
