//! Trusted. The proofs of a module as sequents.
//!
//! The meaning of each step follows *A TLA+ Proof System* (Chaudhuri, Doligez, Lamport, Merz, 2008).
//! Archived derivations refer to these sequents, term by term, so they must never change.

mod binders;
mod citations;
mod conditions;
mod context;
mod digest_set;
mod fingerprint;
mod hypotheses;
pub mod induction;
mod names;
mod recursion;
mod sequent;
mod shadow;
mod steps;
mod translate;
mod tuples;
mod units;

use std::collections::BTreeSet;

use rpds::RedBlackTreeSetSync;
use rustc_hash::FxHashMap;

use format::Digest;
pub use hypotheses::Hypotheses;
use kernel::{Modality, Term, Terms};
use language::Version;
use language::proof::StepId;
use language::source::Span;
use language::spec::{DefinitionId, FactId, Spec};

/// Everything that the root module's proofs leave to be shown.
pub struct Outline {
    version: Version,
    pub terms: Terms,
    /// The definition behind each name that has one.
    pub definitions: FxHashMap<u32, DefinitionId>,
    /// Those that cannot be unfolded, each with why, in the order of the text.
    opaque: Vec<(DefinitionId, Unsupported)>,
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
    /// If the specification's monitor is cancelled, this ends early and the result means nothing.
    pub fn of(spec: &Spec) -> Self {
        let (builder, theorems) = units::build(spec);
        builder.finish(theorems)
    }

    fn new(mut translator: translate::Translator, obligations: Vec<Obligation>) -> Self {
        translator.unfold_recursions();
        let defined = &translator.names.defined;
        let opaque = defined.iter().filter_map(|(&index, defined)| {
            Some((defined.id, translator.why_folded(index, defined.opaque?)?))
        });
        let mut opaque: Vec<_> = opaque.collect();
        opaque.sort_by_key(|&(id, why)| (why.span, id));
        Self {
            version: translator.spec.version,
            definitions: defined.iter().map(|(&index, defined)| (index, defined.id)).collect(),
            opaque,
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

/// Its collections are persistent, so the obligations of a proof share most of theirs.
#[derive(Clone)]
pub struct Obligation {
    pub hypotheses: Hypotheses,
    pub goal: Formula,
    pub usable: Usable,
    /// Usable or not.
    in_scope: Hypotheses,
}

/// The definitions that may be unfolded.
pub type Usable = RedBlackTreeSetSync<DefinitionId>;

impl Obligation {
    /// The steps in scope that are not usable, for suggestions.
    pub fn uncited(&self) -> impl Iterator<Item = &Hypothesis> {
        self.in_scope.without(&self.hypotheses)
    }
}

#[derive(Clone, Copy)]
pub struct Hypothesis {
    pub formula: Formula,
    pub modality: Modality,
    /// The name that cites it.
    pub name: Option<Label>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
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
