//! Trusted. The inference rules, and the only maker of a [`Theorem`].
//!
//! A derivation refutes the negation of a sequent. It names rules and their arguments; the kernel
//! builds every clause itself and never searches. `docs/logic.md` states the rules.

mod action;
pub mod arithmetic;
mod axiom;
mod clause;
mod equality;
mod level;
mod recursion;
mod substitution;
mod term;

use num_bigint::BigInt;
use serde::{Deserialize, Serialize};

pub use axiom::Axiom;
pub use clause::{Clause, Literal, Modality};
pub use equality::Link;
pub use level::Level;
pub use substitution::Expander;
pub use term::{Arguments, Name, Op, Role, Term, Terms};

/// The longest numeral or weight that a stored derivation may have, with its sign.
pub const MAX_DIGITS: usize = 20_000;

/// Hypotheses and a goal, over terms of their own. A name has a body only if it may be unfolded.
#[derive(Clone, Debug)]
pub struct Sequent {
    pub terms: Terms,
    pub hypotheses: Vec<(Term, Modality)>,
    pub goal: Term,
}

/// Evidence that a sequent was derived.
pub struct Theorem(());

/// Terms are numbered from the sequent's on, and clauses in the order that the rules yield them.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Derivation {
    pub terms: Vec<NewTerm>,
    pub rules: Vec<Rule>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum NewTerm {
    Node(Op, Vec<Term>),
    Numeral(#[serde(with = "decimal")] BigInt),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ClauseId(pub u32);

/// A weight in a Farkas combination.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Weight(#[serde(with = "decimal")] pub BigInt);

/// The order of the variants is part of the certificate format.
#[derive(Clone, Debug, Serialize, Deserialize, strum::VariantNames, strum::IntoStaticStr)]
pub enum Rule {
    Hypothesis(u32),
    NegatedGoal,
    Axiom(Axiom, Vec<Term>),
    Equality(Vec<Link>),
    /// Formulas with their weights, and the sums and products that count as atoms.
    Farkas(Vec<(Term, Weight)>, Vec<Term>),
    Resolution(Vec<ClauseId>),
    /// What holds always holds at the next instant.
    Next(ClauseId),
    /// From `I => I'` and `I => F`, both always, `I => []F`.
    Induction {
        invariant: Term,
        formula: Term,
        preserved: ClauseId,
        implied: ClauseId,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum RuleError {
    #[error("it refers to a term, a clause or a hypothesis that does not exist")]
    Dangling,
    #[error("a term is ill-formed")]
    IllFormed,
    #[error("a term is past the limits on size and depth")]
    TooLarge,
    #[error("the rule does not apply to terms of this shape")]
    Shape,
    #[error("a term that changes with time cannot stand for a variable under a modality")]
    LevelTooHigh,
    #[error("an action under ENABLED or \\cdot reads a variable out of sight")]
    OutOfSight,
    #[error("two clauses do not clash on exactly one literal")]
    NoPivot,
    #[error("an equation does not follow from those before it")]
    NotCongruent,
    #[error("the inequalities do not add up to a contradiction")]
    NoContradiction,
    #[error("a premise holds now, but is needed always")]
    NotAlways,
    #[error("the derivation does not end in the empty clause")]
    Unfinished,
}

/// Replays `derivation`.
pub fn check(sequent: Sequent, derivation: &Derivation) -> Result<Theorem, RuleError> {
    let mut table: Vec<Term> = (0..sequent.terms.len() as u32).map(Term).collect();
    let mut kernel = Kernel::new(sequent);
    let find =
        |table: &[Term], term: Term| table.get(term.index()).copied().ok_or(RuleError::Dangling);
    for new in &derivation.terms {
        table.push(match new {
            NewTerm::Numeral(value) => kernel.terms().numeral(value.clone()),
            NewTerm::Node(op, arguments) => {
                let arguments = arguments.iter().map(|&argument| find(&table, argument));
                kernel.terms().checked(*op, &arguments.collect::<Result<Arguments, _>>()?)?
            }
        });
    }
    for rule in &derivation.rules {
        kernel.terms().within_limits(Term::TRUE)?;
        let mut rule = rule.clone();
        for term in rule.terms_mut() {
            *term = find(&table, *term)?;
        }
        kernel.apply(&rule)?;
    }
    match kernel.clauses.last() {
        Some(last) if last.literals.is_empty() => Ok(Theorem(())),
        _ => Err(RuleError::Unfinished),
    }
}

impl Rule {
    pub fn terms_mut(&mut self) -> Vec<&mut Term> {
        match self {
            Self::Axiom(_, terms) => terms.iter_mut().collect(),
            Self::Equality(links) => {
                links.iter_mut().flat_map(|link| [&mut link.left, &mut link.right]).collect()
            }
            Self::Farkas(weighted, whole) => {
                weighted.iter_mut().map(|(formula, _)| formula).chain(whole).collect()
            }
            Self::Induction { invariant, formula, .. } => vec![invariant, formula],
            Self::Hypothesis(_) | Self::NegatedGoal | Self::Resolution(_) | Self::Next(_) => vec![],
        }
    }
}

/// The clauses derived so far from a sequent.
#[derive(Clone)]
pub struct Kernel {
    pub sequent: Sequent,
    pub expander: Expander,
    pub clauses: Vec<Clause>,
}

impl Kernel {
    pub fn new(sequent: Sequent) -> Self {
        Self { sequent, expander: Expander::default(), clauses: Vec::new() }
    }

    pub fn terms(&mut self) -> &mut Terms {
        &mut self.sequent.terms
    }

    /// Appends the clauses that `rule` yields.
    pub fn apply(&mut self, rule: &Rule) -> Result<(), RuleError> {
        let Self { sequent: Sequent { terms, hypotheses, goal }, expander, clauses } = self;
        let clause = |id: &ClauseId| clauses.get(id.0 as usize).ok_or(RuleError::Dangling);
        let always = |id| match clause(id)? {
            clause if clause.modality == Modality::Always => Ok(clause),
            _ => Err(RuleError::NotAlways),
        };
        let derived = match rule {
            Rule::Hypothesis(index) => {
                let &(formula, modality) =
                    hypotheses.get(*index as usize).ok_or(RuleError::Dangling)?;
                Clause::new(terms, modality, [Literal::of(terms, formula)])
            }
            Rule::NegatedGoal => Clause::new(terms, Modality::Now, [!Literal::of(terms, *goal)]),
            Rule::Axiom(axiom, arguments) => {
                clauses.extend(axiom.clauses(terms, expander, arguments)?);
                return Ok(());
            }
            Rule::Equality(links) => {
                values(terms, links.iter().flat_map(|link| [link.left, link.right]))?;
                equality::chain(terms, links)?
            }
            Rule::Farkas(weighted, whole) => {
                values(terms, weighted.iter().map(|(formula, _)| *formula))?;
                arithmetic::farkas(terms, weighted, whole)?
            }
            Rule::Resolution(chain) => {
                Clause::resolve(&chain.iter().map(clause).collect::<Result<Vec<_>, _>>()?)?
            }
            Rule::Next(premise) => {
                let mut literals = Vec::new();
                for literal in &always(premise)?.literals {
                    let left = terms.prime(literal.left, &mut expander.primed)?;
                    let right = terms.prime(literal.right, &mut expander.primed)?;
                    literals.push(Literal {
                        positive: literal.positive,
                        ..Literal::equation(left, right)
                    });
                }
                Clause::new(terms, Modality::Always, literals)
            }
            Rule::Induction { invariant, formula, preserved, implied } => {
                values(terms, [*invariant, *formula])?;
                let broken = !Literal::of(terms, *invariant);
                let next = terms.prime(*invariant, &mut expander.primed)?;
                for (premise, conclusion) in [(preserved, next), (implied, *formula)] {
                    let allowed = [broken, Literal::of(terms, conclusion)];
                    if !always(premise)?.literals.iter().all(|literal| allowed.contains(literal)) {
                        return Err(RuleError::Shape);
                    }
                }
                let conclusion = terms.unary(Op::Always, *formula);
                Clause::new(terms, Modality::Always, [broken, Literal::of(terms, conclusion)])
            }
        };
        clauses.push(derived);
        Ok(())
    }
}

/// Clauses speak only of closed terms that are not operators.
fn values(terms: &Terms, given: impl IntoIterator<Item = Term>) -> Result<(), RuleError> {
    let is_value = |term| terms.is_closed(term) && terms.op(term) != Op::Lambda;
    if given.into_iter().all(is_value) { Ok(()) } else { Err(RuleError::IllFormed) }
}

/// Integers as decimal text, which no library's layout can change.
mod decimal {
    use num_bigint::BigInt;
    use serde::{Deserialize, Deserializer, Serializer, de::Error};

    use super::MAX_DIGITS;

    pub(super) fn serialize<S: Serializer>(value: &BigInt, out: S) -> Result<S::Ok, S::Error> {
        out.serialize_str(&value.to_string())
    }

    pub(super) fn deserialize<'a, D: Deserializer<'a>>(input: D) -> Result<BigInt, D::Error> {
        let text = String::deserialize(input)?;
        if text.len() > MAX_DIGITS {
            return Err(D::Error::custom("an integer has too many digits"));
        }
        text.parse().map_err(D::Error::custom)
    }
}
