//! Trusted. What each kind of step asserts, assumes and leaves to be shown.

use super::binders::locals;
use super::context::Context;
use super::translate::{Scope, Translated};
use super::units::Builder;
use super::{Formula, Label, Leaf, Needs, Unsupported};
use kernel::{Op, Term};
use language::expr::{Binder, Expr};
use language::proof::{Assumption, Introduction, Proof, Sequent, Step, StepKind};
use language::source::Span;
use language::spec::SymbolId;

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
                if context.unfolds_actions {
                    self.unfold_actions(&mut context, goal);
                }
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
                let is_proved = !sequent.assumptions.is_empty() && proof.is_complete();
                let term = self.translator.sequent(sequent, &Scope::default(), is_proved);
                context.assert(&self.translator.terms, Formula { term, span }, name, visible);
            }
            StepKind::Suffices(sequent, proof) => {
                // The steps that follow prove the sequent in this same context.
                let mut inner = context.clone();
                let term = self.translator.sequent(sequent, &Scope::default(), true);
                inner.assert(&self.translator.terms, Formula { term, span }, name, true);
                self.proof(inner, *goal, proof, span);
                *goal = self.enter(context, sequent, name, visible);
            }
            StepKind::Case(case, proof) => {
                let (mut inner, case) = (context.clone(), self.translator.formula(case));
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
                let (scope, mut constants) = (self.constants(introduction), 0);
                for bound in &introduction.bounds {
                    if let Some(set) = &bound.set {
                        let span = self.span_of_bound(introduction.constants[constants], set);
                        let bound = self.translator.bound(&bound.pattern, set, &scope);
                        let bound = Formula { span, ..bound };
                        context.assume(&self.translator.terms, bound, None, true);
                    }
                    constants += locals(&bound.pattern).len();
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
            StepKind::Define(definitions) => context.unfold(definitions.iter().copied()),
            StepKind::Use(citations) => self.use_step(context, citations),
            StepKind::Hide(citations) => self.hide(context, citations),
            StepKind::Qed(proof) => self.proof(context.clone(), *goal, proof, span),
        }
    }

    fn leaf(&mut self, span: Span, statement: Span, needs: Needs) {
        self.support.steps.push(self.steps.len());
        self.steps.push(Leaf { span, statement, needs });
    }

    /// Makes a step of the obligations from `first` on.
    pub(super) fn close(&mut self, span: Span, first: usize) {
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
                    (Formula { term, span: self.span_of_bound(*symbol, set) }, None, true)
                }
                Assumption::Holds(inner) => {
                    let term = self.translator.sequent(inner, &Scope::default(), false);
                    (Formula { term, span: inner.goal.span }, name, visible)
                }
            };
            context.assume(&self.translator.terms, formula, name, visible);
        }
        self.translator.formula(&sequent.goal)
    }

    /// The text of `symbol \in set`.
    fn span_of_bound(&self, symbol: SymbolId, set: &Expr) -> Span {
        Span { start: self.spec[symbol].span.start.min(set.span.start), ..set.span }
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
                let prime_inside = |terms: &mut kernel::Terms, operand| {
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
                let member = self.translator.bound(&bound.pattern, set, &scope).term?;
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
        let assumed = self.translator.formula(assumed);
        self.entail(context, premise, assumed.term?, assumed.span);
        context.assume(&self.translator.terms, assumed, name, true);
        Ok(rest)
    }

    fn witness(&mut self, context: &mut Context, goal: Term, witness: &'a Expr) -> Translated {
        let misfit = Unsupported::new("a WITNESS that does not fit a goal `\\E ...`", witness.span);
        let witness = self.translator.formula(witness);
        let term = witness.term?;
        let (Op::In, &[value, _]) =
            (self.translator.terms.op(term), self.translator.terms.arguments(term))
        else {
            return self.open_at(context, goal, Op::Exists, term).ok_or(misfit);
        };
        let body = self.open_at(context, goal, Op::Exists, value).ok_or(misfit)?;
        let [guard, rest] = self.split(context, body, Op::And).ok_or(misfit)?;
        self.justify(context, witness);
        self.entail(context, term, guard, witness.span);
        context.assert(&self.translator.terms, witness, None, true);
        Ok(rest)
    }
}
