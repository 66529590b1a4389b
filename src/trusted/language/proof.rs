//! Trusted. Theorems, assumptions and proofs after name resolution.

use std::sync::Arc;

use super::expr::{Bound, Expr};
use super::source::{Span, index};
use super::spec::{DefinitionId, FactId, LocalId, ModuleId, SymbolId};

index!(
    /// Unique in a specification.
    StepId
);

/// An `ASSUME`, an `AXIOM` or a theorem.
#[derive(Clone, Debug)]
pub struct Fact {
    /// As the importing module spells it, such as `I!Safe`.
    pub name: Option<Arc<str>>,
    /// From its keyword to the end of its statement.
    pub span: Span,
    /// The module whose text states it.
    pub module: ModuleId,
    pub kind: FactKind,
    pub statement: Sequent,
    /// What its name means inside an expression, when the statement is a plain formula.
    pub definition: Option<DefinitionId>,
    /// `Missing` for all but a theorem, and for a copy.
    pub proof: Proof,
    pub instance: Option<Instantiation>,
    /// How many of its module's `assumptions` it may rest on. A copy has premises instead.
    pub given: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FactKind {
    Assumption,
    Axiom,
    Theorem,
}

/// How a fact was copied out of an instantiated module.
#[derive(Clone, Debug)]
pub struct Instantiation {
    /// The fact in the text, through any number of instances.
    pub original: FactId,
    /// The fact that the outermost instance copied.
    pub source: FactId,
    pub substitution: Arc<Substitution>,
    /// Whether the statement of `source` mentions something that the substitution replaces.
    pub changes_statement: bool,
    /// The parameters of those instances, outermost first. The statement and the premises may
    /// mention them.
    pub parameters: Vec<LocalId>,
    /// Each `ASSUME` that precedes the fact in each of those modules, substituted. An assumption is
    /// among its own premises.
    pub premises: Vec<Expr>,
}

/// What one instance replaces.
#[derive(Debug)]
pub struct Substitution {
    /// Those that the values may mention.
    pub locals: Vec<LocalId>,
    pub values: Vec<(SymbolId, Expr)>,
}

/// `ASSUME ... PROVE`; a plain formula has no assumptions.
#[derive(Clone, Debug)]
pub struct Sequent {
    pub assumptions: Vec<Assumption>,
    pub goal: Expr,
}

#[derive(Clone, Debug)]
pub enum Assumption {
    /// `NEW x \in S`
    New(SymbolId, Option<Expr>),
    Holds(Sequent),
}

#[derive(Clone, Debug)]
pub enum Proof {
    Missing,
    /// At the keyword.
    Omitted(Span),
    /// `BY`, or `OBVIOUS`, which cites nothing.
    Leaf(Citations),
    /// The last is the `QED` step.
    Steps(Vec<Step>),
}

impl Proof {
    /// Whether nothing in it is missing or omitted.
    pub fn is_complete(&self) -> bool {
        use StepKind::*;
        match self {
            Self::Missing | Self::Omitted(_) => false,
            Self::Leaf(_) => true,
            Self::Steps(steps) => steps.iter().all(|step| match &step.kind {
                Assert(_, proof) | Suffices(_, proof) | Case(_, proof) => proof.is_complete(),
                Pick(_, _, proof) | Qed(proof) => proof.is_complete(),
                Take(_) | Have(_) | Witness(_) | Define(_) | Use(_) | Hide(_) => true,
            }),
        }
    }
}

/// What follows `BY`, `USE` or `HIDE`.
#[derive(Clone, Debug)]
pub struct Citations {
    /// From that keyword to the last name cited.
    pub span: Span,
    pub only: bool,
    pub facts: Vec<(Citation, Span)>,
    /// `DEF` of an instance's or a module's name lists all of its definitions.
    pub definitions: Vec<(DefinitionId, Span)>,
}

#[derive(Clone, Debug)]
pub enum Citation {
    /// With the arguments of its instance, as in `I(a)!Safe`. They may be left out.
    Fact(FactId, Vec<Expr>),
    Step(StepId),
    /// Any other formula, or a pragma such as `PTL`.
    Formula(Expr),
    Module(ModuleId),
}

#[derive(Clone, Debug)]
pub struct Step {
    pub id: StepId,
    /// Such as `<1>2`; absent for a step that has only a level.
    pub name: Option<Arc<str>>,
    /// From its level to the end of its statement.
    pub span: Span,
    pub kind: StepKind,
}

#[derive(Clone, Debug)]
pub enum StepKind {
    /// An `@` is replaced by the right side of the step before.
    Assert(Sequent, Proof),
    Suffices(Sequent, Proof),
    Case(Expr, Proof),
    /// The body mentions the locals of the bounds, and later steps mention the constants.
    Pick(Introduction, Expr, Proof),
    Take(Introduction),
    Have(Expr),
    /// Each is `e`, or `e \in S`.
    Witness(Vec<Expr>),
    /// Also an `INSTANCE` step, which defines nothing that is expanded by default.
    Define(Vec<DefinitionId>),
    Use(Citations),
    Hide(Citations),
    Qed(Proof),
}

/// The names that `PICK` or `TAKE` brings into scope.
#[derive(Clone, Debug)]
pub struct Introduction {
    pub bounds: Vec<Bound>,
    /// One for each local of the bounds, in order.
    pub constants: Vec<SymbolId>,
}
