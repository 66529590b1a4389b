//! Trusted. The proofs of a module as sequents.
//!
//! The meaning of each step follows *A TLA+ Proof System* (Chaudhuri, Doligez, Lamport, Merz, 2008).
//! Archived derivations refer to these sequents, term by term, so they must never change.

mod binders;
mod citations;
mod conditions;
mod context;
mod fingerprint;
pub(crate) mod induction;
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

use crate::kernel::{Modality, Term, Terms};
use crate::language::Version;
use crate::language::proof::StepId;
use crate::language::source::Span;
use crate::language::spec::{DefinitionId, FactId, Spec};
use crate::report::Digest;

/// Everything that the root module's proofs leave to be shown.
pub(crate) struct Outline {
    version: Version,
    pub(crate) terms: Terms,
    /// The definition behind each name that has one, and why it cannot be unfolded, if it cannot.
    pub(crate) definitions: FxHashMap<u32, (DefinitionId, Option<Unsupported>)>,
    pub(crate) obligations: Vec<Obligation>,
    pub(crate) steps: Vec<Leaf>,
    pub(crate) theorems: Vec<Theorem>,
    /// For each theorem, and each fact that one uses: its statement with its module's assumptions.
    pub(crate) statements: FxHashMap<FactId, Digest>,
    /// The module's facts in order, cited or not. Only [`Outline::with_facts`] lists them.
    #[cfg(feature = "search")]
    pub(crate) facts: Vec<Hypothesis>,
    #[cfg(feature = "search")]
    fuller: std::sync::OnceLock<Box<Outline>>,
}

impl Outline {
    pub(crate) fn of(spec: &Spec) -> Self {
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
            #[cfg(feature = "search")]
            facts: Vec::new(),
            #[cfg(feature = "search")]
            fuller: std::sync::OnceLock::new(),
        }
    }

    /// The same obligations over other terms, with every fact that they might have cited.
    #[cfg(feature = "search")]
    pub(crate) fn with_facts(&self, spec: &Spec) -> &Self {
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
        Self {
            hypotheses,
            goal,
            usable,
            #[cfg(feature = "search")]
            uncited: Vec::new(),
        }
    }
}

#[derive(Clone)]
pub(crate) struct Obligation {
    pub(crate) hypotheses: Vec<Hypothesis>,
    pub(crate) goal: Formula,
    pub(crate) usable: Arc<FxHashSet<DefinitionId>>,
    /// The steps in scope that are not usable, for suggestions.
    #[cfg(feature = "search")]
    pub(crate) uncited: Vec<Hypothesis>,
}

#[derive(Clone, Copy)]
pub(crate) struct Hypothesis {
    pub(crate) formula: Formula,
    pub(crate) modality: Modality,
    /// The name that cites it.
    pub(crate) name: Option<Label>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Label {
    Step(StepId),
    Fact(FactId),
}

#[derive(Clone, Copy)]
pub(crate) struct Formula {
    /// Among the terms of the outline.
    pub(crate) term: Result<Term, Unsupported>,
    /// Where the source states it.
    pub(crate) span: Span,
}

/// A construct that has no term. An obligation that mentions it cannot be proved.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Unsupported {
    pub(crate) what: &'static str,
    pub(crate) span: Span,
}

impl Unsupported {
    fn new(what: &'static str, span: Span) -> Self {
        Self { what, span }
    }
}

/// A place where a proof ends, or should be.
pub(crate) struct Leaf {
    pub(crate) span: Span,
    /// The step or the theorem that it proves.
    pub(crate) statement: Span,
    pub(crate) needs: Needs,
}

pub(crate) enum Needs {
    /// Indices into [`Outline::obligations`].
    Obligations(std::ops::Range<usize>),
    Omitted,
    Missing,
}

pub(crate) struct Theorem {
    pub(crate) fact: FactId,
    pub(crate) rests_on: Support,
}

#[derive(Clone, Default)]
pub(crate) struct Support {
    /// Indices into [`Outline::steps`].
    pub(crate) steps: Vec<usize>,
    /// As the text states them, not as an instance copies them.
    pub(crate) facts: BTreeSet<FactId>,
}
