//! Trusted. The axioms: each turns its terms into a fixed list of clauses. `docs/logic.md` states
//! them.

mod counting;
mod functions;
mod logic;
mod numbers;
mod reals;
mod recursion;
mod sequences;
mod sets;

use serde::{Deserialize, Serialize};

use super::RuleError;
use super::clause::{Clause, Literal, Modality};
use super::substitution::Expander;
use super::term::{Op, Term, Terms};

/// The order of the variants is part of the certificate format.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Hash,
    Serialize,
    Deserialize,
    strum::VariantNames,
    strum::IntoStaticStr,
)]
pub enum Axiom {
    Expansion,
    Connective,
    Boolean,
    Conditional,
    Instance,
    Witness,
    BinderCongruence,
    Now,
    Always,
    Barcan,
    Enabled,
    EnabledMonotone,

    Member,
    Subset,
    SetExtensionality,

    Domain,
    Application,
    FunctionExtensionality,
    Components,

    Sequence,
    Length,

    Integer,
    Less,
    Trichotomy,
    Sign,
    Division,
    Power,
    NaturalInduction,

    Composition,

    EnabledStep,
    PrimedEnabled,
    BuiltIn,
    Counting,
    CountingSubset,
    Selection,
    Characters,
    PowerOfZero,
    Real,
    RealFarkas,
    Recursion,
    RecursiveFunction,
}

impl Axiom {
    /// `arguments` must be closed, and values but for the second of `Instance` and of
    /// `RecursiveFunction`.
    pub fn clauses(
        self,
        terms: &mut Terms,
        expander: &mut Expander,
        arguments: &[Term],
    ) -> Result<Vec<Clause>, RuleError> {
        for (position, &argument) in arguments.iter().enumerate() {
            let operator = terms.op(argument) == Op::Lambda;
            let takes_one =
                matches!((self, position), (Self::Instance | Self::RecursiveFunction, 1));
            if !terms.is_closed(argument) || (operator && !takes_one) {
                return Err(RuleError::IllFormed);
            }
        }
        let mut out = Clauses { terms, modality: Modality::Always, list: Vec::new() };
        match (self, arguments) {
            (Self::Expansion, &[formula]) => {
                let expanded = expander.expand(out.terms, formula)?;
                out.all(formula, &[expanded]);
            }
            (Self::Connective, &[formula]) => out.connective(formula)?,
            (Self::Boolean, &[formula]) => out.boolean(formula)?,
            (Self::Conditional, &[term]) => out.conditional(term)?,
            (Self::Instance, &[formula, value]) => out.instance(formula, value)?,
            (Self::Witness, &[formula]) => out.witness(formula)?,
            (Self::BinderCongruence, &[left, right]) => out.binder_congruence(left, right)?,
            (Self::Now, &[term]) => out.now(term),
            (Self::Always, &[formula]) => out.always(formula),
            (Self::Barcan, &[formula]) => out.barcan(formula)?,
            (Self::Enabled, &[action]) => out.enabled(action)?,
            (Self::Composition, &[first, second]) => out.composition(first, second)?,
            (Self::EnabledMonotone, &[formula]) => out.enabled_monotone(formula)?,
            (Self::Member, &[element, set]) => out.member(element, set)?,
            (Self::Subset, &[left, right]) => out.subset(left, right),
            (Self::SetExtensionality, &[left, right]) => out.set_extensionality(left, right),
            (Self::Domain, &[function]) => out.domain(function)?,
            (Self::Application, &[function, argument]) => out.application(function, argument)?,
            (Self::FunctionExtensionality, &[left, right]) => {
                out.function_extensionality(left, right);
            }
            (Self::Components, &[left, right]) => out.components(left, right)?,
            (Self::Sequence, &[term]) => out.sequence(term)?,
            (Self::Length, &[sequence, last]) => out.length(sequence, last),
            (Self::Integer, [term, whole @ ..]) => out.integer(*term, whole)?,
            (Self::Less, &[left, right]) => out.less(left, right),
            (Self::Trichotomy, &[left, right]) => out.trichotomy(left, right),
            (Self::Sign, &[left, right]) => out.sign(left, right),
            (Self::Division, &[dividend, divisor]) => out.division(dividend, divisor),
            (Self::Power, &[base, exponent]) => out.power(base, exponent),
            (Self::NaturalInduction, &[formula]) => out.natural_induction(formula)?,
            (Self::EnabledStep, &[action]) => out.enabled_step(action)?,
            (Self::PrimedEnabled, &[formula]) => out.primed_enabled(formula)?,
            (Self::BuiltIn, &[term]) => out.built_in(term)?,
            (Self::Counting, &[set]) => out.counting(set),
            (Self::CountingSubset, &[subset, set]) => out.counting_subset(subset, set),
            (Self::Selection, &[selected]) => out.last_selected(selected)?,
            (Self::Characters, &[string]) => out.characters(string)?,
            (Self::PowerOfZero, &[exponent]) => out.power_of_zero(exponent),
            (Self::Real, &[term]) => out.real(term),
            (Self::RealFarkas, weighted) => out.real_farkas(weighted)?,
            (Self::Recursion, &[call]) => out.recursion(expander, call)?,
            (Self::RecursiveFunction, &[exists, measure]) => {
                out.recursive_function(exists, measure)?;
            }
            _ => return Err(RuleError::Shape),
        }
        Ok(out.list)
    }
}

struct Clauses<'a> {
    terms: &'a mut Terms,
    modality: Modality,
    list: Vec<Clause>,
}

impl Clauses<'_> {
    /// If all of `premises` hold, then one of `conclusions` does.
    fn implies(&mut self, premises: &[Term], conclusions: &[Term]) {
        let premises = premises.iter().map(|&premise| !Literal::of(self.terms, premise));
        let conclusions = conclusions.iter().map(|&conclusion| Literal::of(self.terms, conclusion));
        self.list.push(Clause::new(self.terms, self.modality, premises.chain(conclusions)));
    }

    /// If all of `premises` hold, then `left = right`.
    fn equates(&mut self, premises: &[Term], left: Term, right: Term) {
        let equation = self.terms.binary(Op::Equal, left, right);
        self.implies(premises, &[equation]);
    }

    /// `formula` is the conjunction of `parts`.
    fn all(&mut self, formula: Term, parts: &[Term]) {
        for &part in parts {
            self.implies(&[formula], &[part]);
        }
        self.implies(parts, &[formula]);
    }

    /// `formula` is the disjunction of `parts`.
    fn any(&mut self, formula: Term, parts: &[Term]) {
        for &part in parts {
            self.implies(&[part], &[formula]);
        }
        self.implies(&[formula], parts);
    }
}
