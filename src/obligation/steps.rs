//! Trusted. What each kind of step asserts, assumes and leaves to be shown.

use std::sync::Arc;

use super::context::{Context, Known, Label};
use super::translate::{Scope, Translated, locals};
use super::units::Builder;
use super::{Formula, Hypothesis, Leaf, Needs, Unsupported};
use crate::kernel::{Modality, Op, Term};
use crate::language::expr::{Binder, Expr, Head, Kind};
use crate::language::proof::{
    Assumption, Citation, Citations, Introduction, Proof, Sequent, Step, StepKind,
};
use crate::language::source::Span;

impl<'a> Builder<'a> {
    pub(super) fn proof(
        &mut self,
        mut context: Context,
        mut goal: Formula,
        proof: &'a Proof,
        span: Span,
    ) {
        match proof {
            Proof::Missing => self.leaf(span, span, Needs::Missing),
            Proof::Omitted(keyword) => self.leaf(*keyword, span, Needs::Omitted),
            Proof::Leaf(citations) => {
                let first = self.obligations.len();
                self.cite(&mut context, citations);
                self.obligations.push(context.obligation(goal));
                self.leaf(citations.span, span, Needs::Obligations(first..self.obligations.len()));
            }
            Proof::Steps(steps) => {
                for step in steps {
                    self.step(&mut context, &mut goal, step);
                }
                if !steps.last().is_some_and(|step| matches!(step.kind, StepKind::Qed(_))) {
                    self.leaf(span, span, Needs::Missing);
                }
            }
        }
    }

    /// A step with a name must be cited, and one without is always usable.
    fn step(&mut self, context: &mut Context, goal: &mut Formula, step: &'a Step) {
        let (name, visible, span) = (Some(Label::Step(step.id)), step.name.is_none(), step.span);
        let first = self.obligations.len();
        match &step.kind {
            StepKind::Assert(sequent, proof) => {
                let mut inner = context.clone();
                let own_goal = self.enter(&mut inner, sequent, name, visible);
                self.proof(inner, own_goal, proof, span);
                let term = self.translator.sequent(sequent, &Scope::default());
                context.assert(&self.translator.terms, Formula { term, span }, name, visible);
            }
            StepKind::Suffices(sequent, proof) => {
                // The steps that follow prove the sequent in this same context.
                let mut inner = context.clone();
                let term = self.translator.sequent(sequent, &Scope::default());
                inner.assert(&self.translator.terms, Formula { term, span }, name, true);
                self.proof(inner, *goal, proof, span);
                *goal = self.enter(context, sequent, name, visible);
            }
            StepKind::Case(case, proof) => {
                let (mut inner, case) = (context.clone(), self.formula(case));
                inner.assume(&self.translator.terms, case, name, visible);
                self.proof(inner, *goal, proof, span);
                let term = case.term.and_then(|case| {
                    Ok(self.translator.terms.binary(Op::Implies, case, goal.term?))
                });
                context.assert(&self.translator.terms, Formula { term, span }, name, visible);
            }
            StepKind::Pick(introduction, body, proof) => {
                let term = self.translator.binder(
                    Binder::Exists,
                    &introduction.bounds,
                    body,
                    &Scope::default(),
                );
                self.proof(context.clone(), Formula { term, span }, proof, span);
                let scope = self.constants(introduction);
                for bound in &introduction.bounds {
                    if let Some(set) = &bound.set {
                        let term = self.translator.pattern(&bound.pattern, &scope, span).and_then(
                            |element| {
                                let set = self.translator.closed(set)?;
                                Ok(self.translator.terms.binary(Op::In, element, set))
                            },
                        );
                        context.assume(&self.translator.terms, Formula { term, span }, None, true);
                    }
                }
                let term = self.translator.expr(body, &scope);
                context.assume(
                    &self.translator.terms,
                    Formula { term, span: body.span },
                    name,
                    visible,
                );
            }
            StepKind::Take(introduction) => {
                let term = self.take(context, *goal, introduction, name, span);
                self.reduce(context, goal, Formula { term, span }, first);
            }
            StepKind::Have(assumed) => {
                let term = self.have(context, *goal, assumed, name);
                self.reduce(context, goal, Formula { term, span }, first);
            }
            StepKind::Witness(witnesses) => {
                let term = goal.term.and_then(|goal| {
                    witnesses
                        .iter()
                        .try_fold(goal, |goal, witness| self.witness(context, goal, witness))
                });
                self.reduce(context, goal, Formula { term, span }, first);
            }
            StepKind::Define(definitions) => Arc::make_mut(&mut context.usable).extend(definitions),
            StepKind::Use(citations) => self.use_step(context, citations),
            StepKind::Hide(citations) => self.hide(context, citations),
            StepKind::Qed(proof) => self.proof(context.clone(), *goal, proof, span),
        }
    }

    fn formula(&mut self, expr: &'a Expr) -> Formula {
        Formula { term: self.translator.closed(expr), span: expr.span }
    }

    fn leaf(&mut self, span: Span, statement: Span, needs: Needs) {
        self.support.steps.push(self.steps.len());
        self.steps.push(Leaf { span, statement, needs });
    }

    /// Makes a step of the obligations from `first` on.
    fn close(&mut self, span: Span, first: usize) {
        self.leaf(span, span, Needs::Obligations(first..self.obligations.len()));
    }

    /// Assumes the assumptions of `sequent`, and returns its goal.
    pub(super) fn enter(
        &mut self,
        context: &mut Context,
        sequent: &'a Sequent,
        name: Option<Label>,
        visible: bool,
    ) -> Formula {
        for assumption in &sequent.assumptions {
            let (formula, name, visible) = match assumption {
                Assumption::New(_, None) => continue,
                Assumption::New(symbol, Some(set)) => {
                    let term = self.translator.membership(*symbol, set, &Scope::default());
                    (
                        Formula {
                            term,
                            span: Span {
                                start: self.spec[*symbol].span.start.min(set.span.start),
                                ..set.span
                            },
                        },
                        None,
                        true,
                    )
                }
                Assumption::Holds(inner) => {
                    let term = self.translator.sequent(inner, &Scope::default());
                    (Formula { term, span: inner.goal.span }, name, visible)
                }
            };
            context.assume(&self.translator.terms, formula, name, visible);
        }
        self.formula(&sequent.goal)
    }

    /// The scope in which the locals of the bounds are the step's constants.
    fn constants(&mut self, introduction: &Introduction) -> Scope<'a> {
        let names = introduction.bounds.iter().flat_map(|bound| locals(&bound.pattern));
        names.zip(&introduction.constants).fold(Scope::default(), |scope, (&local, &constant)| {
            scope.with_value(local, self.translator.symbol(constant, &[], 0))
        })
    }

    /// Ends a `TAKE`, `HAVE` or `WITNESS`. One that does not fit the goal cannot be proved.
    fn reduce(&mut self, context: &Context, goal: &mut Formula, reduced: Formula, first: usize) {
        if reduced.term.is_err() {
            self.obligations.push(context.obligation(reduced));
        }
        self.close(reduced.span, first);
        goal.term = reduced.term;
    }

    /// The operands of `goal`, after unfolding usable definitions until `op` is at its top.
    fn expose(&mut self, context: &Context, goal: Term, op: Op) -> Option<Term> {
        let terms = &mut self.translator.terms;
        let (own, operands) = terms.parts(goal);
        match own {
            _ if own == op => Some(goal),
            Op::And | Op::Or if operands.len() == 1 => self.expose(context, operands[0], op),
            Op::Prime => {
                let exposed = self.expose(context, operands[0], op)?;
                let terms = &mut self.translator.terms;
                let prime_inside = |terms: &mut crate::kernel::Terms, operand| {
                    let (arity, body) = terms.open(operand);
                    let body = terms.unary(Op::Prime, body);
                    Ok((0..arity).fold(body, |body, _| terms.unary(Op::Lambda, body)))
                };
                terms.map(exposed, prime_inside).ok()
            }
            Op::Name { index, primed: false } => {
                let id = self.translator.names.defined.get(&index)?.id;
                let body =
                    terms.names[index as usize].body.filter(|_| context.usable.contains(&id))?;
                let unfolded = terms.apply(body, &operands).ok()?;
                self.expose(context, unfolded, op)
            }
            _ => None,
        }
    }

    /// The body of the quantifier `op` at the top of `goal`, at `value`.
    fn open_at(&mut self, context: &Context, goal: Term, op: Op, value: Term) -> Option<Term> {
        let quantified = self.expose(context, goal, op)?;
        let terms = &mut self.translator.terms;
        terms.apply(terms.arguments(quantified)[0], &[value]).ok()
    }

    /// The two operands of the connective `op` at the top of `goal`.
    fn split(&mut self, context: &Context, goal: Term, op: Op) -> Option<[Term; 2]> {
        let exposed = self.expose(context, goal, op)?;
        self.translator.terms.arguments(exposed).try_into().ok()
    }

    /// Shows that `premise` implies `conclusion`.
    fn entail(&mut self, context: &Context, premise: Term, conclusion: Term, span: Span) {
        let term = Ok(self.translator.terms.binary(Op::Implies, premise, conclusion));
        self.obligations.push(context.obligation(Formula { term, span }));
    }

    fn take(
        &mut self,
        context: &mut Context,
        goal: Formula,
        introduction: &'a Introduction,
        name: Option<Label>,
        span: Span,
    ) -> Translated {
        let misfit = Unsupported::new("a TAKE that does not fit a goal `\\A ...`", span);
        let (scope, mut goal) = (self.constants(introduction), goal.term?);
        let mut constants = introduction.constants.iter();
        for bound in &introduction.bounds {
            for &constant in constants.by_ref().take(locals(&bound.pattern).len()) {
                let constant = self.translator.symbol(constant, &[], 0);
                goal = self.open_at(context, goal, Op::Forall, constant).ok_or(misfit)?;
            }
            if let Some(set) = &bound.set {
                let [guard, rest] = self.split(context, goal, Op::Implies).ok_or(misfit)?;
                let parts = [
                    self.translator.pattern(&bound.pattern, &scope, span)?,
                    self.translator.closed(set)?,
                ];
                let member = self.translator.terms.node(Op::In, &parts);
                self.entail(context, guard, member, span);
                context.assume(
                    &self.translator.terms,
                    Formula { term: Ok(member), span },
                    name,
                    true,
                );
                goal = rest;
            }
        }
        Ok(goal)
    }

    fn have(
        &mut self,
        context: &mut Context,
        goal: Formula,
        assumed: &'a Expr,
        name: Option<Label>,
    ) -> Translated {
        let misfit = Unsupported::new("a HAVE whose goal is no implication", assumed.span);
        let [premise, rest] = self.split(context, goal.term?, Op::Implies).ok_or(misfit)?;
        let assumed = self.formula(assumed);
        self.entail(context, premise, assumed.term?, assumed.span);
        context.assume(&self.translator.terms, assumed, name, true);
        Ok(rest)
    }

    fn witness(&mut self, context: &mut Context, goal: Term, witness: &'a Expr) -> Translated {
        let misfit = Unsupported::new("a WITNESS that does not fit a goal `\\E ...`", witness.span);
        let witness = self.formula(witness);
        let term = witness.term?;
        let (Op::In, &[value, _]) =
            (self.translator.terms.op(term), self.translator.terms.arguments(term))
        else {
            return self.open_at(context, goal, Op::Exists, term).ok_or(misfit);
        };
        let body = self.open_at(context, goal, Op::Exists, value).ok_or(misfit)?;
        let [guard, rest] = self.split(context, body, Op::And).ok_or(misfit)?;
        self.obligations.push(context.obligation(witness));
        self.entail(context, term, guard, witness.span);
        context.assert(&self.translator.terms, witness, None, true);
        Ok(rest)
    }

    pub(super) fn use_step(&mut self, context: &mut Context, citations: &'a Citations) {
        let first = self.obligations.len();
        self.cite(context, citations);
        if self.obligations.len() > first {
            self.close(citations.span, first);
        }
    }

    /// A `USE` in an extended module. Its formulas are proved there, not here, so they are left out.
    pub(super) fn imported_use(&mut self, context: &mut Context, citations: &'a Citations) {
        self.cite_names(context, citations);
    }

    /// Makes usable what `citations` lists. A cited formula must itself be proved.
    fn cite(&mut self, context: &mut Context, citations: &'a Citations) {
        let before: Vec<bool> = context.known.iter().map(|known| known.visible).collect();
        self.cite_names(context, citations);
        for (citation, _) in &citations.facts {
            if let Citation::Formula(expr) = citation
                && !self.is_pragma(expr)
            {
                let formula = self.formula(expr);
                let mut obligation = context.obligation(formula);
                obligation.hypotheses.extend(self.restated(context, formula));
                self.obligations.push(obligation);
                context.assert(&self.translator.terms, formula, None, true);
            }
        }
        if citations.only {
            for (known, _) in context.known.iter_mut().zip(before).filter(|(_, before)| *before) {
                // The bounds of `NEW` stay, as they have no name to be cited by.
                let is_bound = known
                    .hypothesis
                    .formula
                    .term
                    .is_ok_and(|t| self.translator.terms.op(t) == Op::In);
                known.visible = known.name.is_none() && is_bound;
            }
            self.cite_names(context, citations);
        }
    }

    fn cite_names(&mut self, context: &mut Context, citations: &'a Citations) {
        if !citations.definitions.is_empty() {
            Arc::make_mut(&mut context.usable)
                .extend(citations.definitions.iter().map(|cited| cited.0));
        }
        for (citation, _) in &citations.facts {
            let facts = match citation {
                Citation::Step(step) => {
                    context.set_visible(Label::Step(*step), true);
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
                let name = Some(Label::Fact(fact));
                // Inside its own proof, a theorem's name means its assumptions.
                if self.spec[fact].instance.is_none()
                    && context.known.iter().any(|known| known.name == name)
                {
                    context.set_visible(Label::Fact(fact), true);
                } else {
                    let formula = self.cite_fact(fact, arguments);
                    let hypothesis = Hypothesis { formula, modality: Modality::Always };
                    context.known.push(Known { hypothesis, name, visible: true });
                }
            }
        }
    }

    /// A name for `TRUE`, such as `SMT` or `PTL`.
    fn is_pragma(&self, expr: &Expr) -> bool {
        let Kind::Apply(Head::Definition(id), _) = expr.kind else { return false };
        self.spec[id].body.as_ref().is_some_and(|body| matches!(body.kind, Kind::Boolean(true)))
    }

    /// The facts in scope, usable or not, that state `formula` or have it as a conjunct.
    fn restated(&mut self, context: &Context, formula: Formula) -> Vec<Hypothesis> {
        let Ok(wanted) = formula.term else { return Vec::new() };
        let hidden =
            context.known.iter().filter(|known| !known.visible).map(|known| known.hypothesis);
        let mut found: Vec<_> =
            hidden.filter(|known| self.states(known.formula.term, wanted)).collect();
        for fact in self.stated.clone() {
            let statement = self.statement(fact, &[]);
            if self.states(statement, wanted) {
                found.push(Hypothesis {
                    formula: self.cite_fact(fact, &[]),
                    modality: Modality::Always,
                });
            }
        }
        found
    }

    fn states(&self, fact: Translated, wanted: Term) -> bool {
        let terms = &self.translator.terms;
        fact.is_ok_and(|fact| {
            fact == wanted || (terms.op(fact) == Op::And && terms.arguments(fact).contains(&wanted))
        })
    }

    pub(super) fn hide(&mut self, context: &mut Context, citations: &'a Citations) {
        for (definition, _) in &citations.definitions {
            Arc::make_mut(&mut context.usable).remove(definition);
        }
        for (citation, _) in &citations.facts {
            let term = match citation {
                Citation::Formula(expr) => self.translator.closed(expr).ok(),
                _ => None,
            };
            for known in &mut context.known {
                known.visible &= !match (citation, known.name) {
                    (Citation::Step(step), name) => name == Some(Label::Step(*step)),
                    (Citation::Fact(fact, _), name) => name == Some(Label::Fact(*fact)),
                    (Citation::Module(module), Some(Label::Fact(fact))) => {
                        self.spec[fact].module == *module
                    }
                    _ => term.is_some() && known.hypothesis.formula.term.ok() == term,
                };
            }
        }
    }
}
