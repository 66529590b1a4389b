//! Untrusted. The integer arithmetic of a complete branch, solved afresh each time.
//!
//! A comparison counts only once all its atoms are known to be integers.

use std::rc::Rc;

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Signed};
use rustc_hash::FxHashMap;

use super::sat::{Conflict, Lit};
use super::search::Search;
use super::shape::{Head, is_arithmetic};
use super::simplex::{Constraint, Outcome, Ratio, solve};
use kernel::arithmetic::{Monomial, Polynomial, Reader};
use kernel::{Axiom, Literal, Op, Rule, Term, Terms, Weight};

/// Coefficients up to this size leave the simplex room to work in.
const MAX_BITS: u64 = 40;

#[derive(Default)]
pub(super) struct Arithmetic {
    forms: FxHashMap<(Term, Option<bool>), Option<Rc<Form>>>,
    /// The sums that are integers although their parts may not be. The forms take them as atoms.
    whole: Vec<Term>,
    monomials: Vec<Monomial>,
    numbers: FxHashMap<Monomial, usize>,
    /// The value of each class that a constraint mentions, by its root.
    model: FxHashMap<Term, i64>,
    /// The atoms that are not known to be integers, and the comparisons that wait for them.
    pub(super) untyped: Vec<Term>,
    pub(super) unread: Vec<Lit>,
}

/// A polynomial over numbered monomials.
struct Form {
    sum: Vec<(usize, i64)>,
    constant: i64,
    atoms: Vec<Term>,
}

#[derive(Clone, Copy)]
enum Origin {
    Comparison(Lit),
    Equation(Term, Term),
}

#[derive(Default)]
struct System {
    constraints: Vec<Constraint>,
    origins: Vec<Origin>,
    /// The number of each variable's monomial.
    monomials: Vec<usize>,
    variables: FxHashMap<usize, usize>,
}

impl System {
    fn variable(&mut self, monomial: usize) -> usize {
        *self.variables.entry(monomial).or_insert_with(|| {
            self.monomials.push(monomial);
            self.monomials.len() - 1
        })
    }

    fn push(&mut self, origin: Origin, form: &Form, minus: Option<&Form>) {
        let mut sum: Vec<_> = form
            .sum
            .iter()
            .map(|&(monomial, coefficient)| (self.variable(monomial), coefficient))
            .collect();
        for &(monomial, coefficient) in minus.iter().flat_map(|form| &form.sum) {
            let variable = self.variable(monomial);
            match sum.iter_mut().find(|part| part.0 == variable) {
                Some(part) => part.1 -= coefficient,
                None => sum.push((variable, -coefficient)),
            }
        }
        sum.retain(|part| part.1 != 0);
        let constant = form.constant - minus.map_or(0, |form| form.constant);
        self.constraints.push(Constraint { sum, constant, is_equation: minus.is_some() });
        self.origins.push(origin);
    }
}

/// A term for a sum of monomials.
pub(super) fn sum<'a>(
    terms: &mut Terms,
    parts: impl Iterator<Item = (&'a [Term], BigInt)>,
) -> Term {
    let mut parts: Vec<_> = parts.collect();
    parts.sort_by_key(|(monomial, coefficient)| (coefficient.is_negative(), monomial.is_empty()));
    let mut total = None;
    for (monomial, coefficient) in parts {
        let subtract = total.is_some() && coefficient.is_negative();
        let factor = if subtract { -coefficient } else { coefficient };
        let factor = (!factor.is_one() || monomial.is_empty()).then(|| terms.numeral(factor));
        let product = factor
            .into_iter()
            .chain(monomial.iter().copied())
            .reduce(|a, b| terms.binary(Op::Multiply, a, b));
        let op = if subtract { Op::Subtract } else { Op::Add };
        total = total.into_iter().chain(product).reduce(|a, b| terms.binary(op, a, b));
    }
    total.unwrap_or_else(|| terms.numeral(0))
}

impl Search {
    pub(super) fn model_value(&self, term: Term) -> Option<i64> {
        let numeral = self.terms().integer(term).and_then(|value| i64::try_from(value).ok());
        numeral.or_else(|| {
            self.arithmetic
                .model
                .get(&self.egraph.contains(term).then(|| self.egraph.root(term))?)
                .copied()
        })
    }

    /// True if the branch has gained something to work on.
    pub(super) fn check_arithmetic(&mut self) -> Result<bool, Conflict> {
        self.arithmetic.model.clear();
        self.arithmetic.untyped.clear();
        self.arithmetic.unread.clear();
        let sums: Vec<Term> = self
            .branch
            .terms
            .iter()
            .copied()
            .filter(|&term| is_arithmetic(self.terms().op(term)))
            .collect();
        self.work += self.branch.terms.len() as u64 / 8;
        if sums.is_empty() && self.branch.comparisons.is_empty() {
            return Ok(false);
        }
        self.choose_atoms(&sums);
        let (mut valued, mut gained) = (Vec::new(), false);
        for term in sums {
            if let Some(form) = self.form(term, None).filter(|form| self.is_typed(form)) {
                if !self.is_integer(term) && self.entail_types(&form.atoms)? {
                    let whole =
                        form.atoms.iter().filter(|&&atom| is_arithmetic(self.terms().op(atom)));
                    let arguments: Vec<Term> = [&term].into_iter().chain(whole).copied().collect();
                    gained |= self.invoke(Axiom::Integer, &arguments, self.generation(term));
                }
                valued.push((term, form));
            }
        }
        if gained {
            return Ok(true);
        }
        for sum in self.arithmetic.whole.clone() {
            let parts = self.terms().parts(sum).1;
            self.is_typed(&Form { sum: Vec::new(), constant: 0, atoms: parts.into_vec() });
        }

        let mut system = System::default();
        let mut atoms: Vec<Term> =
            valued.iter().flat_map(|(_, form)| &form.atoms).copied().collect();
        for lit in self.branch.comparisons.clone() {
            match self
                .form(self.sat.literal(lit).right, Some(lit.is_positive()))
                .filter(|form| self.is_typed(form))
            {
                Some(form) => {
                    system.push(Origin::Comparison(lit), &form, None);
                    atoms.extend(&form.atoms);
                }
                None => self.arithmetic.unread.push(lit),
            }
        }
        atoms.retain(|atom| !self.arithmetic.whole.contains(atom));
        atoms.sort_unstable();
        atoms.dedup();
        valued.extend(atoms.into_iter().filter_map(|atom| Some((atom, self.form(atom, None)?))));
        valued.sort_by_key(|(_, form)| form.sum.len());
        let mut classes: FxHashMap<Term, (Term, Rc<Form>)> = FxHashMap::default();
        for (term, form) in valued {
            let (first, first_form) =
                classes.entry(self.egraph.root(term)).or_insert((term, form.clone()));
            form.sum.iter().for_each(|&(monomial, _)| _ = system.variable(monomial));
            if *first != term {
                system.push(Origin::Equation(term, *first), &form, Some(first_form));
            }
        }

        match solve(system.monomials.len(), &system.constraints, &mut self.work) {
            Outcome::Infeasible(weights) => self.refute_by(
                weights
                    .into_iter()
                    .map(|(index, weight)| (system.origins[index], weight))
                    .collect(),
            ),
            Outcome::Branch(parts, bound) => {
                let monomials = &self.arithmetic.monomials;
                let parts = parts.iter().map(|&(variable, coefficient)| {
                    (&monomials[system.monomials[variable]][..], coefficient.into())
                });
                let terms = &mut self.kernel.sequent.terms;
                let sides = [sum(terms, parts), terms.numeral(bound)];
                let below = terms.node(Op::LessEqual, &sides);
                self.stamp(self.horizon);
                let below = self.formula(below);
                Ok(self.split(if bound >= 0 { below } else { !below }))
            }
            Outcome::Integral(values) => {
                for (class, (_, form)) in classes {
                    let parts = form.sum.iter().map(|(monomial, coefficient)| {
                        values[system.variables[monomial]].wrapping_mul(*coefficient)
                    });
                    self.arithmetic
                        .model
                        .insert(class, parts.fold(form.constant, i64::wrapping_add));
                }
                Ok(self.separate_values())
            }
            Outcome::Unknown => Ok(false),
        }
    }

    fn choose_atoms(&mut self, sums: &[Term]) {
        let mut whole = Vec::new();
        let mut readable: FxHashMap<Term, bool> = FxHashMap::default();
        let mut inner_first = sums.to_vec();
        inner_first.sort_unstable();
        for sum in inner_first {
            let operands = self.terms().parts(sum).1;
            let by_parts = operands
                .iter()
                .all(|part| readable.get(part).copied().unwrap_or_else(|| self.is_integer(*part)));
            let as_atom = !by_parts && self.is_integer(sum);
            whole.extend(as_atom.then_some(sum));
            readable.insert(sum, by_parts || as_atom);
        }
        if whole != self.arithmetic.whole {
            self.arithmetic.forms.clear();
            self.arithmetic.whole = whole;
        }
    }

    /// Orders the sides of each disequality that the model makes equal.
    fn separate_values(&mut self) -> bool {
        let mut gained = false;
        for lit in self.branch.disequalities.clone() {
            let Literal { left, right, .. } = self.sat.literal(lit);
            if self.model_value(left).is_some_and(|value| Some(value) == self.model_value(right))
                && !self.is_invoked(Axiom::Trichotomy, [left, right])
            {
                for clause in self.axiom(
                    Axiom::Trichotomy,
                    &[left, right],
                    self.generation(left).max(self.generation(right)),
                ) {
                    self.activate_standing(clause, lit, &[]);
                    gained = true;
                }
            }
        }
        gained
    }

    fn refute_by(&mut self, weights: Vec<(Origin, Ratio)>) -> Result<bool, Conflict> {
        let scale = weights
            .iter()
            .fold(BigInt::one(), |scale, (_, weight)| scale.lcm(&weight.denominator.into()));
        let terms = &mut self.kernel.sequent.terms;
        let weighted = weights.into_iter().map(|(origin, weight)| {
            let formula = match origin {
                Origin::Equation(left, right) => terms.binary(Op::Equal, left, right),
                Origin::Comparison(lit) if lit.is_positive() => self.sat.literal(lit).right,
                Origin::Comparison(lit) => terms.unary(Op::Not, self.sat.literal(lit).right),
            };
            (formula, Weight(&scale / weight.denominator * weight.numerator))
        });
        let rule = Rule::Farkas(weighted.collect(), self.arithmetic.whole.clone());
        self.work += 40;
        let Some(clause) = self.kernel.apply(&rule).ok().and_then(|()| self.kernel.clauses.pop())
        else {
            return Ok(false);
        };
        let lits: Vec<Lit> = clause.literals.iter().map(|&literal| self.lit(literal)).collect();
        for &lit in &lits {
            if !self.entail(!lit)? {
                return Ok(false);
            }
        }
        let step = self.sat.log.rule(rule);
        self.sat.add(lits, step).map(|()| false)
    }

    fn is_integer(&mut self, term: Term) -> bool {
        self.work += 1;
        let integers = self.kernel.terms().node(Op::Int, &[]);
        let typing = [term, integers];
        typing.iter().all(|&node| self.egraph.contains(node))
            && self
                .egraph
                .find(Head::Plain(Op::In), &typing)
                .is_some_and(|atom| self.egraph.same(atom, Term::TRUE))
    }

    fn is_typed(&mut self, form: &Form) -> bool {
        let before = self.arithmetic.untyped.len();
        for &atom in &form.atoms {
            if !self.is_integer(atom) {
                self.arithmetic.untyped.push(atom);
            }
        }
        self.arithmetic.untyped.len() == before
    }

    fn entail_types(&mut self, atoms: &[Term]) -> Result<bool, Conflict> {
        for &atom in atoms {
            let typing = self.kernel.terms().is_int(atom);
            self.stamp(self.generation(atom));
            let typing = self.formula(typing);
            if !self.entail(typing)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The form of a term, or with a sign, of the inequality that a comparison states.
    fn form(&mut self, term: Term, sign: Option<bool>) -> Option<Rc<Form>> {
        if let Some(known) = self.arithmetic.forms.get(&(term, sign)) {
            return known.clone();
        }
        let (terms, mut reader) =
            (&mut self.kernel.sequent.terms, Reader::new(&self.arithmetic.whole));
        let polynomial = match sign {
            None => reader.read(terms, term),
            Some(sign) => {
                let formula = if sign { term } else { terms.unary(Op::Not, term) };
                reader.inequality(terms, formula)
            }
        };
        let form = polynomial
            .ok()
            .and_then(|polynomial| self.arithmetic.number(polynomial, reader.atoms))
            .map(Rc::new);
        self.arithmetic.forms.insert((term, sign), form.clone());
        form
    }

    /// Terms that the branch keeps non-negative, and that involve `factor`.
    pub(super) fn slacks(&mut self, factor: Term) -> Vec<Term> {
        let own = self.form(factor, None).map(|form| form.atoms.clone()).unwrap_or_default();
        let negated = self.kernel.terms().unary(Op::Negate, factor);
        let mut slacks = vec![if self.model_value(factor).is_some_and(|value| value < 0) {
            negated
        } else {
            factor
        }];
        for lit in self.branch.comparisons.clone().into_iter().rev() {
            let Some(form) = self.form(self.sat.literal(lit).right, Some(lit.is_positive())) else {
                continue;
            };
            let monomials = &self.arithmetic.monomials;
            let is_simple =
                form.sum.len() <= 2 && form.sum.iter().all(|part| monomials[part.0].len() == 1);
            if is_simple && slacks.len() < 7 && form.atoms.iter().any(|atom| own.contains(atom)) {
                let parts = form
                    .sum
                    .iter()
                    .map(|&(monomial, coefficient)| (&monomials[monomial][..], coefficient.into()));
                let constant = (form.constant != 0).then(|| (&[][..], form.constant.into()));
                let slack = sum(&mut self.kernel.sequent.terms, parts.chain(constant));
                slacks.extend(Some(slack).filter(|slack| !slacks.contains(slack)));
            }
        }
        slacks
    }
}

impl Arithmetic {
    /// `None` if a coefficient is too large. A large constant is cut down, which keeps its sign.
    fn number(&mut self, polynomial: Polynomial, atoms: Vec<Term>) -> Option<Form> {
        let mut form = Form { sum: Vec::new(), constant: 0, atoms };
        for (monomial, coefficient) in polynomial.0 {
            let small = i64::try_from(&coefficient).ok().filter(|_| coefficient.bits() <= MAX_BITS);
            if monomial.is_empty() {
                form.constant = small.unwrap_or(if coefficient.is_negative() {
                    -1 << MAX_BITS
                } else {
                    1 << MAX_BITS
                });
                continue;
            }
            let number = *self.numbers.entry(monomial.clone()).or_insert_with(|| {
                self.monomials.push(monomial);
                self.monomials.len() - 1
            });
            form.sum.push((number, small?));
        }
        Some(form)
    }
}
