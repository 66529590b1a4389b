//! Trusted. The proofs of a module as sequents.
//!
//! The meaning of each step follows *A TLA+ Proof System* (Chaudhuri, Doligez, Lamport, Merz, 2008).
//! Archived derivations refer to these sequents, term by term, so they must never change.

mod binders;
mod citations;
mod conditions;
mod context;
mod fingerprint;
pub mod induction;
mod names;
mod sequent;
mod shadow;
mod steps;
mod translate;
mod tuples;
mod units;

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use format::Digest;
use kernel::{Modality, Term, Terms};
use language::Version;
use language::proof::StepId;
use language::source::Span;
use language::spec::{DefinitionId, FactId, Spec};

/// Everything that the root module's proofs leave to be shown.
pub struct Outline {
    version: Version,
    pub terms: Terms,
    /// The definition behind each name that has one, and why it cannot be unfolded, if it cannot.
    pub definitions: FxHashMap<u32, (DefinitionId, Option<Unsupported>)>,
    pub obligations: Vec<Obligation>,
    pub steps: Vec<Leaf>,
    pub theorems: Vec<Theorem>,
    /// For each theorem, and each fact that one uses: its statement with its module's assumptions.
    pub statements: FxHashMap<FactId, Digest>,
    /// The module's facts in order, cited or not. Only [`Outline::with_facts`] lists them.
    pub facts: Vec<Hypothesis>,
    fuller: std::sync::OnceLock<Box<Outline>>,
}

impl Outline {
    pub fn of(spec: &Spec) -> Self {
        let (builder, theorems) = units::build(spec);
        builder.finish(theorems)
    }

    fn new(translator: translate::Translator, obligations: Vec<Obligation>) -> Self {
        let defined = translator.names.defined.iter();
        Self {
            version: translator.spec.version,
            definitions: defined
                .map(|(&index, defined)| (index, (defined.id, defined.opaque)))
                .collect(),
            terms: translator.terms,
            obligations,
            steps: Vec::new(),
            theorems: Vec::new(),
            statements: FxHashMap::default(),
            facts: Vec::new(),
            fuller: std::sync::OnceLock::new(),
        }
    }

    /// The same obligations over other terms, with every fact that they might have cited.
    pub fn with_facts(&self, spec: &Spec) -> &Self {
        self.fuller.get_or_init(|| {
            let (mut builder, theorems) = units::build(spec);
            let facts = builder
                .stated
                .clone()
                .into_iter()
                .map(|fact| builder.cite_fact(fact, &[]))
                .collect();
            Box::new(Self { facts, ..builder.finish(theorems) })
        })
    }
}

impl Obligation {
    fn new(
        hypotheses: Vec<Hypothesis>,
        goal: Formula,
        usable: Arc<FxHashSet<DefinitionId>>,
    ) -> Self {
        Self { hypotheses, goal, usable, uncited: Vec::new() }
    }
}

#[derive(Clone)]
pub struct Obligation {
    pub hypotheses: Vec<Hypothesis>,
    pub goal: Formula,
    pub usable: Arc<FxHashSet<DefinitionId>>,
    /// The steps in scope that are not usable, for suggestions.
    pub uncited: Vec<Hypothesis>,
}

#[derive(Clone, Copy)]
pub struct Hypothesis {
    pub formula: Formula,
    pub modality: Modality,
    /// The name that cites it.
    pub name: Option<Label>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Label {
    Step(StepId),
    Fact(FactId),
}

#[derive(Clone, Copy)]
pub struct Formula {
    /// Among the terms of the outline.
    pub term: Result<Term, Unsupported>,
    /// Where the source states it.
    pub span: Span,
}

/// A construct that has no term. An obligation that mentions it cannot be proved.
#[derive(Clone, Copy, Debug)]
pub struct Unsupported {
    pub what: &'static str,
    pub span: Span,
}

impl Unsupported {
    fn new(what: &'static str, span: Span) -> Self {
        Self { what, span }
    }
}

/// A place where a proof ends, or should be.
pub struct Leaf {
    pub span: Span,
    /// The step or the theorem that it proves.
    pub statement: Span,
    pub needs: Needs,
}

pub enum Needs {
    /// Indices into [`Outline::obligations`].
    Obligations(std::ops::Range<usize>),
    Omitted,
    Missing,
}

pub struct Theorem {
    pub fact: FactId,
    pub rests_on: Support,
}

#[derive(Clone, Default)]
pub struct Support {
    /// Indices into [`Outline::steps`].
    pub steps: Vec<usize>,
    /// As the text states them, not as an instance copies them.
    pub facts: BTreeSet<FactId>,
}
