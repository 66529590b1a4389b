//! Untrusted. A lemma says that some literals are never true together.

use std::collections::BTreeSet;

use checker::reference::Value;
use induct::hunt::{Conjunct, Stated, Variables};

use crate::instance::Instance;
use crate::term::{Binder, Node, Op, Scene, Term};
use crate::tuning::sample;

#[derive(Clone)]
pub(crate) struct Lemma {
    /// What each of its variables ranges over.
    domains: Vec<Term>,
    /// Each literal, after how many variables it can be evaluated.
    cube: Vec<(usize, Term)>,
    pub(crate) cost: u32,
    pub(crate) reads: Variables,
    /// The variable that it gives a type, if it does.
    pub(crate) typed: Option<usize>,
}

/// How to take a literal without a value, such as `Head(<<>>) = p`. The prover knows nothing of it, so
/// a lemma excludes only the states in which it surely fails, and must not possibly fail after a step.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Certainty {
    Surely,
    Possibly,
}

/// The same lemma costs more where it is found among the rich atoms.
impl PartialEq for Lemma {
    fn eq(&self, other: &Self) -> bool {
        (&self.domains, &self.cube) == (&other.domains, &other.cube)
    }
}

impl Lemma {
    pub(crate) fn new(domains: Vec<Term>, literals: Vec<Term>, cost: u32) -> Self {
        let reads = Op::And.of_all(domains.iter().chain(&literals).cloned()).reads();
        let ranked = |it: Term| ((u32::BITS - it.slots().leading_zeros()) as usize, it);
        let mut cube = Vec::from_iter(literals.into_iter().map(ranked));
        cube.sort();
        Self { domains, cube, cost, reads, typed: None }
    }

    pub(crate) fn typing(variable: usize, formula: &Term) -> Self {
        Self { typed: Some(variable), ..Self::new(Vec::new(), vec![formula.negated()], 0) }
    }

    /// Visits the bindings that violate it, until `visit` says to stop.
    pub(crate) fn any_violation(
        &self,
        certainty: Certainty,
        scene: &mut Scene,
        visit: &mut dyn FnMut(&mut Scene) -> bool,
    ) -> bool {
        self.violation_from(0, certainty, scene, visit)
    }

    fn violation_from(
        &self,
        depth: usize,
        certainty: Certainty,
        scene: &mut Scene,
        visit: &mut dyn FnMut(&mut Scene) -> bool,
    ) -> bool {
        let mut literals = self.cube.iter().filter(|(rank, _)| *rank == depth);
        if !literals.all(|(_, it)| scene.truth(it).unwrap_or(certainty == Certainty::Possibly)) {
            return false;
        }
        let Some(domain) = self.domains.get(depth) else { return visit(scene) };
        let Some(Value::Set(set)) = scene.value(domain) else { return false };
        set.elements().iter().any(|element| {
            scene.bound[depth] = element.clone();
            self.violation_from(depth + 1, certainty, scene, visit)
        })
    }

    pub(crate) fn fails(&self, certainty: Certainty, instance: &Instance, state: &[Value]) -> bool {
        self.any_violation(certainty, &mut instance.scene(state), &mut |_| true)
    }

    pub(crate) fn is_particular(&self) -> bool {
        self.cube.iter().any(|(_, literal)| literal.is_particular())
    }

    /// Both as one lemma, if one has `t = "a"` where the other has `t = "b"`, and they agree in all else.
    pub(crate) fn joined(&self, other: &Self) -> Option<Self> {
        let only = |one: &Self, other: &Self| {
            let own = Vec::from_iter(one.cube.iter().filter(|it| !other.cube.contains(it)));
            if let [(_, literal)] = own[..] { Some(literal.clone()) } else { None }
        };
        let (ours, theirs) = (only(self, other)?, only(other, self)?);
        let ((subject, first), (same, second)) = (labels(&ours)?, labels(&theirs)?);
        let both = Op::In
            .of([subject, &Op::Enumeration.of_all(BTreeSet::from_iter([first, second].concat()))]);
        let rest = self.cube.iter().map(|(_, it)| it.clone()).filter(|it| *it != ours);
        (subject == same && self.domains == other.domains)
            .then(|| Self::new(self.domains.clone(), rest.chain([both]).collect(), self.cost))
    }

    /// Its literals without their variables, which another order of those does not change.
    pub(crate) fn outline(&self) -> Vec<Term> {
        let blanks = vec![Term::from(Node::Bound(0)); self.domains.len()];
        let mut literals = Vec::from_iter(self.cube.iter().map(|(_, it)| it.filled(&blanks)));
        literals.sort();
        literals
    }

    /// As an implication. A literal that may have no value comes after those that guard it, so that
    /// TLC can evaluate the formula too.
    pub(crate) fn formula(&self, instance: &Instance) -> Term {
        let is_partial = |literal: &Term| {
            instance.spread(sample::GUARDED).any(|state| {
                let mut lacks_value = |scene: &mut Scene| scene.truth(literal).is_none();
                instance.scene(state).any_binding(&self.domains, 0, &mut lacks_value)
            })
        };
        let mut literals = Vec::from_iter(self.cube.iter().map(|(_, literal)| literal.clone()));
        // What is denied makes the best conclusion, and the more so if it is about the state.
        literals.sort_by_cached_key(|it| {
            let is_about_state = it.reads() != Variables::NONE;
            (is_partial(it), it.is(Op::Not), it.is(Op::Not) && is_about_state)
        });
        let conclusion = literals.pop().map_or(Value::Boolean(false).into(), |last| last.negated());
        let body = match literals[..] {
            [] => conclusion,
            _ => Op::Implies.of([&Op::And.of_all(literals), &conclusion]),
        };
        let bind = |body, (slot, domain): (usize, &Term)| {
            Node::Binder(Binder::Forall, slot, domain.clone(), body).into()
        };
        self.domains.iter().enumerate().rev().fold(body, bind)
    }
}

/// The `t` of `t = "a"` or `t \in {"a", "b"}`, and those strings.
fn labels(literal: &Term) -> Option<(&Term, &[Term])> {
    let (subject, labels) = match (literal.op()?, literal.operands()) {
        (Op::Equal, [subject, label]) => (subject, std::slice::from_ref(label)),
        (Op::In, [subject, set]) if set.is(Op::Enumeration) => (subject, set.operands()),
        _ => return None,
    };
    let is_string = |it: &Term| matches!(it.node(), Node::Literal(Value::String(_)));
    labels.iter().all(is_string).then_some((subject, labels))
}

/// A lemma in one instance, for the hunt.
pub(crate) struct Placed<'a>(pub(crate) &'a Lemma, pub(crate) &'a Instance<'a>);

impl Conjunct for Placed<'_> {
    fn reads(&self) -> Variables {
        self.0.reads
    }

    /// It grows slowly with the violations, since one wrong value often makes several.
    fn distance(&self, state: &[Value]) -> f32 {
        let mut count = 0.0_f32;
        self.0.any_violation(Certainty::Surely, &mut self.1.scene(state), &mut |_| {
            count += 1.0;
            false
        });
        if count > 0.0 && self.0.typed.is_some() { f32::INFINITY } else { count.sqrt().sqrt() }
    }

    fn is_broken(&self, state: &[Value]) -> bool {
        self.0.fails(Certainty::Possibly, self.1, state)
    }
}

/// A conjunct of the module, which is taken as a lemma is where it has no value.
pub(crate) struct Given<'a>(pub(crate) &'a Stated<'a>);

impl Conjunct for Given<'_> {
    fn reads(&self) -> Variables {
        self.0.reads()
    }

    fn distance(&self, state: &[Value]) -> f32 {
        let distance = self.0.distance(state);
        let is_open = distance.is_normal() && self.0.truth(state).is_none();
        if is_open { 0.0 } else { distance }
    }

    fn is_broken(&self, state: &[Value]) -> bool {
        self.0.truth(state) != Some(true)
    }
}
