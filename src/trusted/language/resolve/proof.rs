//! Trusted. Facts, sequents and proof steps, and the scope of the names that they introduce.

use super::definition::Recursion;
use super::observer::Event;
use super::scope::Meaning;
use super::subexpression::Place;
use super::{Owner, Resolver};
use crate::expr::{Binder, Bound, Expr, Kind, Level};
use crate::proof::{
    Assumption, Fact, FactKind, Introduction, Proof, Sequent, Step, StepId, StepKind,
};
use crate::source::Span;
use crate::spec::{DefinitionId, FactId, SymbolKind};
use crate::syntax::token::StepLevel;
use crate::syntax::tree::{self, Declaration, ExprId, Form, Name, Statement};
use crate::tables::walk;

/// What a step's name means outside `BY`.
#[derive(Default)]
pub(super) struct StepMeaning {
    /// Where its subexpression names start.
    pub(super) place: Option<Place>,
    /// The name alone is an expression.
    pub(super) is_formula: bool,
    /// What `DEF` of its name expands.
    pub(super) definitions: Vec<DefinitionId>,
}

/// What one step of a proof leaves for the next.
struct Progress {
    goal_is_temporal: bool,
    /// The right side of the step before, which `@` stands for.
    right_side: Option<Expr>,
}

impl Resolver<'_, '_, '_> {
    pub(super) fn fact(&mut self, tree: &tree::Fact) -> FactId {
        let mark = self.scope.mark();
        let (statement, labels) = match tree.name {
            Some(_) => self.owning_labels(|this| this.sequent(&tree.statement)),
            None => (self.sequent(&tree.statement), None),
        };
        if tree.kind != FactKind::Theorem && statement.goal.level > Level::Constant {
            let message = format!("an assumption cannot be {}", statement.goal.level.noun());
            let help = "an assumption is about constants; state anything else as a theorem";
            self.error("tlacert::level::assumption", statement.goal.span, message, help);
        }
        let id = FactId(self.loader.tables.spec.facts.len() as u32);
        let definition = tree.name.filter(|_| statement.assumptions.is_empty()).map(|name| {
            let definition = self.declare(name, Vec::new(), false);
            self.tables().define(definition, statement.goal.clone());
            definition
        });
        let owner = definition.map_or(Owner::Fact(id), Owner::Definition);
        self.loader.labels.extend(labels.map(|labels| (owner, labels)));
        let is_assumed = match tree.kind {
            FactKind::Assumption => true,
            FactKind::Axiom => !self.tables().symbols_in(&statement.goal).is_empty(),
            FactKind::Theorem => false,
        };
        let (module, is_temporal) = (self.module, statement.goal.level == Level::Temporal);
        self.tables().spec.facts.push(Fact {
            name: tree.name.map(|name| name.text.into()),
            span: tree.span,
            module,
            kind: tree.kind,
            statement,
            definition,
            proof: Proof::Missing,
            instance: None,
            given: 0,
        });
        let name = tree.name.map(|name| (name, Meaning::Fact(id)));
        self.tables().spec.facts[id.index()].proof =
            self.proof_of(name, &tree.proof, is_temporal, mark);
        // An instance inside the proof may have brought in an axiom.
        self.tables().spec.facts[id.index()].given = self.output().assumptions.len();
        self.output().assumptions.extend(is_assumed.then_some(id));
        id
    }

    /// Resolves a proof with its subject's name in scope. The name then stays, and what was bound
    /// since `mark` goes.
    fn proof_of(
        &mut self,
        name: Option<(Name, Meaning)>,
        tree: &tree::Proof,
        goal_is_temporal: bool,
        mark: usize,
    ) -> Proof {
        name.into_iter().for_each(|(name, meaning)| self.bind(name, meaning));
        let proof = match tree {
            tree::Proof::Missing => Proof::Missing,
            tree::Proof::Omitted(span) => Proof::Omitted(*span),
            tree::Proof::Leaf(cited) => {
                Proof::Leaf(self.owning_labels(|this| this.citations(cited)).0)
            }
            tree::Proof::Steps(steps) => {
                let mut progress = Progress { goal_is_temporal, right_side: None };
                let steps = steps.iter().map(|step| self.nested(|it| it.step(step, &mut progress)));
                Proof::Steps(steps.collect())
            }
        };
        self.scope.restore(mark);
        name.into_iter().for_each(|(name, meaning)| self.bind(name, meaning));
        proof
    }

    /// Leaves its `NEW` names in scope.
    fn sequent(&mut self, tree: &tree::Sequent) -> Sequent {
        self.sequent_with(tree, |_| ())
    }

    fn sequent_with(&mut self, tree: &tree::Sequent, after_new: fn(&mut Self)) -> Sequent {
        let assumptions = tree.assumptions.iter().map(|assumption| match assumption {
            tree::Assumption::New(kind, declared, set) => {
                let set = set.map(|set| self.expr(set));
                set.iter().for_each(|set| self.tables().require_level(set, Level::Action));
                after_new(self);
                Assumption::New(self.declare_symbol(*declared, *kind), set)
            }
            tree::Assumption::Holds(None, inner) => Assumption::Holds(self.inner_sequent(inner)),
            tree::Assumption::Holds(Some(label), inner) => {
                Assumption::Holds(self.labelled_sequent(label, inner))
            }
        });
        Sequent { assumptions: assumptions.collect(), goal: self.expr(tree.goal) }
    }

    pub(super) fn inner_sequent(&mut self, tree: &tree::Sequent) -> Sequent {
        let outer = self.labels.forbidden;
        let forbid = |this: &mut Self| this.labels.forbidden = Some("after an inner `NEW`");
        let sequent = self.scoped(|this| this.sequent_with(tree, forbid));
        self.labels.forbidden = outer;
        sequent
    }

    fn step(&mut self, tree: &tree::Step, progress: &mut Progress) -> Step {
        self.tell(Event::Step(tree.name_span));
        let id = StepId(self.loader.steps.len() as u32);
        self.loader.steps.push(StepMeaning::default());
        let label = tree.name.label;
        let spelling = (!label.is_empty()).then(|| format!("<{}>{label}", tree.level));
        if spelling.is_some() && !matches!(tree.name.level, StepLevel::Number(_)) {
            let message = "a step with a name needs a numbered level";
            let help = format!("write `<{}>{label}`", tree.level);
            self.error("tlacert::proof::step_name", tree.name_span, message, &help);
        }
        let name = spelling.as_deref().map(|text| Name { text, span: tree.name_span });
        let name = name.map(|name| (name, Meaning::Step(id)));
        let mark = self.scope.mark();
        self.at = progress.right_side.take();
        let (mut kind, labels) = self.owning_labels(|this| this.statement(tree, id, progress));
        self.at = None;
        self.loader.labels.extend(labels.map(|labels| (Owner::Step(id), labels)));
        let is_temporal = |goal: &Expr| goal.level == Level::Temporal;
        match &mut kind {
            StepKind::Assert(sequent, proof) => {
                *proof = self.proof_of(name, &tree.proof, is_temporal(&sequent.goal), mark);
            }
            StepKind::Case(_, proof) | StepKind::Qed(proof) => {
                *proof = self.proof_of(name, &tree.proof, progress.goal_is_temporal, mark);
            }
            // The names that these introduce are for the later steps, not for their own proofs.
            StepKind::Suffices(_, proof) | StepKind::Pick(_, _, proof) => {
                let introduced: Vec<_> =
                    self.scope.since(mark).map(|(name, e)| (name.clone(), e.clone())).collect();
                self.scope.restore(mark);
                *proof = self.proof_of(name, &tree.proof, false, mark);
                introduced.into_iter().for_each(|(name, entry)| self.scope.insert(name, entry));
            }
            _ => name.into_iter().for_each(|(name, meaning)| self.bind(name, meaning)),
        }
        Step { id, name: spelling.map(Into::into), span: tree.span, kind }
    }

    /// The step without its proof. Leaves the names that it introduces in scope.
    fn statement(&mut self, tree: &tree::Step, id: StepId, progress: &mut Progress) -> StepKind {
        let mut meaning = StepMeaning::default();
        let kind = match &tree.statement {
            Statement::Assert(claim) => {
                let sequent = self.sequent(claim);
                meaning.is_formula = sequent.assumptions.is_empty();
                meaning.place = Some(sequent.clone().into());
                progress.right_side = self.right_side(claim, &sequent.goal);
                StepKind::Assert(sequent, Proof::Missing)
            }
            Statement::Suffices(claim) => {
                let sequent = self.sequent(claim);
                progress.goal_is_temporal &= sequent.goal.level == Level::Temporal;
                meaning.place = Some(Place::Parts(vec![sequent.clone().into()]));
                StepKind::Suffices(sequent, Proof::Missing)
            }
            Statement::Case(case) => {
                let case = self.assumed(*case, progress);
                meaning.place = Some(Place::of([case.clone()]));
                StepKind::Case(case, Proof::Missing)
            }
            Statement::Have(formula) => {
                let formula = self.assumed(*formula, progress);
                meaning.place = Some(Place::of([formula.clone()]));
                StepKind::Have(formula)
            }
            Statement::Witness(trees) => {
                let witnesses: Vec<_> = trees.iter().map(|&w| self.assumed(w, progress)).collect();
                witnesses.iter().for_each(|w| self.tables().require_level(w, Level::Action));
                meaning.place = Some(Place::of(witnesses.clone()));
                StepKind::Witness(witnesses)
            }
            Statement::Take(trees) => {
                let (bounds, ()) = self.under_bounds(trees, |_, _| ());
                self.check_bounds(&bounds, progress.goal_is_temporal);
                StepKind::Take(self.introduce(trees, bounds))
            }
            Statement::Pick(trees, body) => {
                let (bounds, body) = self.under_bounds(trees, |this, _| this.expr(*body));
                self.check_bounds(&bounds, body.level == Level::Temporal);
                let claim = Kind::Binder(Binder::Exists, bounds.clone(), body.clone());
                meaning.place = Some(Place::Expr(self.tables().node(claim, tree.span)));
                StepKind::Pick(self.introduce(trees, bounds), body, Proof::Missing)
            }
            Statement::Define(trees) => {
                let mut recursion = Recursion::among(trees);
                let defined = trees.iter().map(|t| self.global_definition(t, &mut recursion));
                meaning.definitions = defined.filter_map(|defined| defined.definition).collect();
                StepKind::Define(meaning.definitions.clone())
            }
            Statement::Instance(instance) => {
                self.instance(None, &[], instance, true, false);
                StepKind::Define(Vec::new())
            }
            Statement::Use(cited) => StepKind::Use(self.citations(cited)),
            Statement::Hide(cited) => StepKind::Hide(self.hidden(cited)),
            Statement::Qed => StepKind::Qed(Proof::Missing),
        };
        self.loader.steps[id.index()] = meaning;
        kind
    }

    /// The `b` of a step that is just `a op b`.
    fn right_side(&self, tree: &tree::Sequent, goal: &Expr) -> Option<Expr> {
        let Form::Operation(_, _, written) = &self.expressions[tree.goal].form else { return None };
        let (Kind::Operator(_, operands) | Kind::Apply(_, operands)) = &goal.kind else {
            return None;
        };
        operands.last().filter(|_| tree.assumptions.is_empty() && written.len() == 2).cloned()
    }

    fn assumed(&mut self, tree: ExprId, progress: &Progress) -> Expr {
        let expr = self.expr(tree);
        if progress.goal_is_temporal && expr.level > Level::Constant {
            self.not_rigid(expr.span);
        }
        expr
    }

    fn check_bounds(&mut self, bounds: &[Bound], for_temporal: bool) {
        for set in walk::sets(bounds) {
            self.tables().require_level(set, Level::Action);
            if for_temporal && set.level > Level::Constant {
                self.not_rigid(set.span);
            }
        }
    }

    fn not_rigid(&mut self, span: Span) {
        let message = "for a temporal formula, this part of a step must be constant";
        let help = "it would hold in the first state only; make it part of an implication instead";
        self.error("tlacert::level::temporal_step", span, message, help);
    }

    fn introduce(&mut self, trees: &[tree::Bound], bounds: Vec<Bound>) -> Introduction {
        let kind = SymbolKind::New(Level::Constant);
        let names = trees.iter().flat_map(|tree| &tree.names);
        let constants =
            names.map(|&name| self.declare_symbol(Declaration { name, arity: 0 }, kind));
        Introduction { constants: constants.collect(), bounds }
    }
}
