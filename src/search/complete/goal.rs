//! Untrusted. A formula to prove, with what is known there, and the claims that a split makes of it.

use std::sync::Arc;

use crate::formula::{self, NameId, abstracted};
use crate::proof::{Citation, StepId};
use crate::scope::{FactIndex, Writer};
use crate::tuning::layout::WIDTH;
use kernel::{Modality, Op, Term, Terms};
use notation::layout::{hang, list};

#[derive(Clone)]
pub(crate) struct Goal {
    /// Those of its parent, and more. So a term of any enclosing goal means the same here.
    pub(crate) terms: Arc<Terms>,
    pub(crate) known: Vec<Known>,
    pub(crate) formula: Term,
    /// Whether what is proved here holds at every instant.
    pub(crate) modality: Modality,
    /// The splits that led here.
    pub(crate) depth: u32,
    /// The names that those splits introduced.
    pub(crate) introduced: Vec<NameId>,
    /// The definitions that the formula is a part of.
    pub(crate) origins: Vec<NameId>,
    /// The definitions that a split into cases has used up.
    pub(crate) spent: Vec<NameId>,
    /// The facts that proved its neighbours.
    pub(crate) hints: Vec<FactIndex>,
    /// Whether the last split introduced constants, on which an induction may now begin.
    pub(crate) is_fresh: bool,
    /// The theorems whose instances are known.
    pub(crate) applied: Vec<FactIndex>,
    /// Whether it is only a possible step towards another goal, and so gets a short search.
    pub(crate) is_aside: bool,
    /// Whether one of the splits that led here was a guess.
    pub(crate) is_guessed: bool,
}

#[derive(Clone)]
pub(crate) struct Known {
    pub(crate) formula: Term,
    pub(crate) modality: Modality,
    /// Absent if it is usable without.
    pub(crate) citation: Option<Citation>,
    pub(crate) standing: Standing,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Standing {
    /// An assumption of the goal.
    Given,
    /// An assumption that has been split into cases.
    Spent,
    /// It holds, but is seldom needed: an invariant, or an earlier conjunct.
    Spare,
    /// A possible invariant, which must be proved too if it is used.
    Conjectured,
}

impl Known {
    pub(crate) fn given(formula: Term, modality: Modality, citation: Option<Citation>) -> Self {
        Self { formula, modality, citation, standing: Standing::Given }
    }
}

/// `ASSUME ... PROVE`
#[derive(Clone)]
pub(crate) struct Claim {
    pub(crate) assumptions: Vec<Assumption>,
    pub(crate) goal: Term,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Assumption {
    /// A constant, and the formula that puts it in a set.
    New(Term, Option<Term>),
    Holds(Term),
}

impl Goal {
    pub(crate) fn new(terms: Terms, known: Vec<Known>, formula: Term, modality: Modality) -> Self {
        let (introduced, origins, spent, hints, applied, is_aside, is_guessed) = Default::default();
        let (terms, depth, is_fresh) = (Arc::new(terms), 0, true);
        Self {
            terms,
            known,
            formula,
            modality,
            depth,
            introduced,
            origins,
            spent,
            hints,
            is_fresh,
            applied,
            is_aside,
            is_guessed,
        }
    }

    /// The goal of the claim's own proof. The assumptions of a step with a name must be cited.
    pub(crate) fn within(&self, claim: &Claim, step: Option<StepId>) -> Self {
        let mut inner = Self { formula: claim.goal, depth: self.depth + 1, ..self.clone() };
        inner.is_fresh = false;
        for &assumption in &claim.assumptions {
            let (assumed, citation) = match assumption {
                Assumption::New(constant, bound) => {
                    inner.introduced.extend(formula::head(&self.terms, constant));
                    (bound, None)
                }
                Assumption::Holds(assumed) => (Some(assumed), step.map(Citation::step)),
            };
            if let Some(assumed) = assumed {
                let modality = formula::modality(&self.terms, assumed);
                inner.modality = inner.modality.min(modality);
                inner.known.push(Known::given(assumed, modality, citation));
            }
        }
        inner
    }

    /// Records that the step has proved `formula`.
    pub(crate) fn learn(&mut self, formula: Term, step: Option<StepId>, standing: Standing) {
        let modality = self.modality.max(formula::modality(&self.terms, formula));
        self.known.push(Known { formula, modality, citation: step.map(Citation::step), standing });
    }

    pub(crate) fn step(&self, index: usize) -> StepId {
        StepId { depth: self.depth, index }
    }
}

impl Claim {
    pub(crate) fn plain(goal: Term) -> Self {
        Self { assumptions: Vec::new(), goal }
    }

    pub(crate) fn assuming(assumed: impl IntoIterator<Item = Term>, goal: Term) -> Self {
        Self { assumptions: assumed.into_iter().map(Assumption::Holds).collect(), goal }
    }

    /// The fact that it is to later steps.
    pub(crate) fn formula(&self, terms: &mut Terms) -> Term {
        self.assumptions.iter().rfold(self.goal, |rest, &assumption| match assumption {
            Assumption::Holds(assumed) => terms.binary(Op::Implies, assumed, rest),
            Assumption::New(constant, bound) => {
                let body = bound.map_or(rest, |bound| terms.binary(Op::Implies, bound, rest));
                let body = abstracted(terms, constant, body);
                terms.unary(Op::Forall, body)
            }
        })
    }

    /// As a step in the proof of `outer` states it.
    pub(crate) fn text(
        &self,
        terms: &Terms,
        writer: &Writer,
        outer: Option<Term>,
    ) -> Option<String> {
        match self.assumptions[..] {
            [Assumption::Holds(case)] if outer == Some(self.goal) => {
                Some(hang(&["CASE ", &writer.text(terms, case)?]))
            }
            _ => self.text_denying(terms, writer, None),
        }
    }

    /// The assumption at `denial` is written `~(a = b)`. TLAPS's temporal prover does not know that
    /// `a # b` denies `a = b`.
    pub(crate) fn text_denying(
        &self,
        terms: &Terms,
        writer: &Writer,
        denial: Option<usize>,
    ) -> Option<String> {
        let text = |term| writer.text(terms, term);
        if self.assumptions.is_empty() {
            return text(self.goal);
        }
        let is_relation = |term: &Term| matches!(terms.op(*term), Op::Equal | Op::In);
        let assumed =
            self.assumptions.iter().enumerate().map(|(at, &assumption)| match assumption {
                Assumption::New(constant, None) => Some(format!("NEW {}", text(constant)?)),
                Assumption::New(_, Some(bound)) => Some(hang(&["NEW ", &text(bound)?])),
                Assumption::Holds(assumed) => match formula::under(terms, Op::Not, assumed)
                    .filter(is_relation)
                {
                    Some(denied) if denial == Some(at) => Some(hang(&["~(", &text(denied)?, ")"])),
                    _ => text(assumed),
                },
            });
        let (assumed, goal) = (assumed.collect::<Option<Vec<_>>>()?, text(self.goal)?);
        let is_short = |text: &str| text.len() <= WIDTH && !text.contains('\n');
        let assumed = Some(list(&assumed)).filter(|it| is_short(it)).unwrap_or(assumed.join(",\n"));
        let line = Some(format!("ASSUME {assumed} PROVE {goal}")).filter(|line| is_short(line));
        line.or_else(|| Some(hang(&["ASSUME ", &assumed]) + "\n" + &hang(&["PROVE  ", &goal])))
    }
}
