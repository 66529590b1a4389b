//! Untrusted. The integer arithmetic of a complete branch, solved afresh each time.
//!
//! A comparison counts only once all its atoms are known to be integers.

use std::rc::Rc;

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Signed};
use rustc_hash::FxHashMap;

use super::branch::Kind;
use super::context::Context;
use super::equality;
use super::number::Number;
use super::pool::Generation;
use super::sat::{Conflict, Lit};
use super::shape::{Head, is_arithmetic};
use super::simplex::{Constraint, Outcome, solve};
use super::statistics::{Count, Technique};
use super::tuning::{cap, work};
use kernel::arithmetic::{Monomial, Polynomial, Reader};
use kernel::{Axiom, Literal, Op, Rule, Term, Terms, Weight};

#[derive(Default)]
pub(super) struct Arithmetic {
    forms: FxHashMap<(Term, Option<bool>), Option<Rc<Form>>>,
    /// The sums that are integers although their parts may not be. The forms take them as atoms.
    whole: Vec<Term>,
    monomials: Vec<Monomial>,
    numbers: FxHashMap<Monomial, usize>,
    /// The value of each class that a constraint mentions, by its root.
    model: FxHashMap<Term, Number>,
    /// The atoms that are not known to be integers, and the comparisons that wait for them.
    untyped: Vec<Term>,
    unread: Vec<Lit>,
    has_branched: bool,
}

/// A polynomial over numbered monomials.
struct Form {
    sum: Vec<(usize, Number)>,
    constant: Number,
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
            .map(|(monomial, coefficient)| (self.variable(*monomial), coefficient.clone()))
            .collect();
        for (monomial, coefficient) in minus.iter().flat_map(|form| &form.sum) {
            let variable = self.variable(*monomial);
            match sum.iter_mut().find(|part| part.0 == variable) {
                Some(part) => part.1 = &part.1 - coefficient,
                None => sum.push((variable, -coefficient)),
            }
        }
        sum.retain(|part| !part.1.is_zero());
        let constant = &form.constant - minus.map_or(&Number::ZERO, |form| &form.constant);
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

impl Arithmetic {
    pub(super) fn untyped(&self) -> &[Term] {
        &self.untyped
    }

    pub(super) fn unread(&self) -> &[Lit] {
        &self.unread
    }

    /// Whether it has split on a value, which it may then go on doing without end.
    pub(super) fn has_branched(&self) -> bool {
        self.has_branched
    }

    pub(super) fn model_value(&self, cx: &Context, term: Term) -> Option<Number> {
        let numeral = cx.terms().integer(term).map(Number::from);
        numeral.or_else(|| {
            self.model.get(&cx.egraph.contains(term).then(|| cx.egraph.root(term))?).cloned()
        })
    }

    /// True if the branch has gained something to work on. The terms of a split date from `horizon`.
    pub(super) fn check(
        &mut self,
        cx: &mut Context,
        horizon: Generation,
    ) -> Result<bool, Conflict> {
        self.model.clear();
        self.untyped.clear();
        self.unread.clear();
        let sums: Vec<Term> = cx
            .branch
            .terms()
            .iter()
            .copied()
            .filter(|&term| is_arithmetic(cx.terms().op(term)))
            .collect();
        cx.meter.charge(
            Technique::Arithmetic,
            cx.branch.terms().len() as u64 / work::SCANNED_TERMS_PER_UNIT,
        );
        if sums.is_empty() && cx.branch.filed(Kind::Comparison).is_empty() {
            return Ok(false);
        }
        self.choose_atoms(cx, &sums);
        let (mut valued, mut gained) = (Vec::new(), false);
        for term in sums {
            if let Some(form) = self.form(cx, term, None).filter(|form| self.is_typed(cx, form)) {
                if !is_integer(cx, term) && entail_types(cx, &form.atoms)? {
                    let whole =
                        form.atoms.iter().filter(|&&atom| is_arithmetic(cx.terms().op(atom)));
                    let arguments: Vec<Term> = [&term].into_iter().chain(whole).copied().collect();
                    gained |= cx.invoke(Axiom::Integer, &arguments, cx.generation(term));
                }
                valued.push((term, form));
            }
        }
        if gained {
            return Ok(true);
        }
        for sum in self.whole.clone() {
            let parts = cx.terms().parts(sum).1;
            self.is_typed(
                cx,
                &Form { sum: Vec::new(), constant: Number::ZERO, atoms: parts.into_vec() },
            );
        }

        let mut system = System::default();
        let mut atoms: Vec<Term> =
            valued.iter().flat_map(|(_, form)| &form.atoms).copied().collect();
        for lit in cx.branch.filed(Kind::Comparison).to_vec() {
            match self
                .form(cx, cx.sat.literal(lit).right, Some(lit.is_positive()))
                .filter(|form| self.is_typed(cx, form))
            {
                Some(form) => {
                    system.push(Origin::Comparison(lit), &form, None);
                    atoms.extend(&form.atoms);
                }
                None => self.unread.push(lit),
            }
        }
        atoms.retain(|atom| !self.whole.contains(atom));
        atoms.sort_unstable();
        atoms.dedup();
        valued
            .extend(atoms.into_iter().filter_map(|atom| Some((atom, self.form(cx, atom, None)?))));
        valued.sort_by_key(|(_, form)| form.sum.len());
        let mut classes: FxHashMap<Term, (Term, Rc<Form>)> = FxHashMap::default();
        for (term, form) in valued {
            let (first, first_form) =
                classes.entry(cx.egraph.root(term)).or_insert((term, form.clone()));
            form.sum.iter().for_each(|&(monomial, _)| _ = system.variable(monomial));
            if *first != term {
                system.push(Origin::Equation(term, *first), &form, Some(first_form));
            }
        }

        let spend = &mut |units| cx.spend(Technique::Arithmetic, units);
        let outcome = solve(system.monomials.len(), &system.constraints, spend);
        cx.meter.count(Count::Systems, 1);
        match outcome {
            Outcome::Infeasible(weights) => self.refute_by(
                cx,
                weights
                    .into_iter()
                    .map(|(index, weight)| (system.origins[index], weight))
                    .collect(),
            ),
            Outcome::Branch(parts, bound) => {
                self.has_branched = true;
                let monomials = &self.monomials;
                let parts = parts.iter().map(|(variable, coefficient)| {
                    (&monomials[system.monomials[*variable]][..], coefficient.floor())
                });
                let is_negative = bound.is_negative();
                let terms = cx.pool.terms_mut();
                let sides = [sum(terms, parts), terms.numeral(bound)];
                let below = terms.node(Op::LessEqual, &sides);
                cx.pool.stamp(horizon);
                let below = cx.formula(below);
                Ok(cx.split(if is_negative { !below } else { below }))
            }
            Outcome::Integral(values) => {
                for (class, (_, form)) in classes {
                    let parts = form.sum.iter().map(|(monomial, coefficient)| {
                        &values[system.variables[monomial]] * coefficient
                    });
                    self.model
                        .insert(class, parts.fold(form.constant.clone(), |sum, part| &sum + &part));
                }
                Ok(self.separate_values(cx))
            }
            Outcome::Unknown => Ok(false),
        }
    }

    fn choose_atoms(&mut self, cx: &mut Context, sums: &[Term]) {
        let mut whole = Vec::new();
        let mut readable: FxHashMap<Term, bool> = FxHashMap::default();
        let mut inner_first = sums.to_vec();
        inner_first.sort_unstable();
        for sum in inner_first {
            let operands = cx.terms().parts(sum).1;
            let by_parts = operands
                .iter()
                .all(|part| readable.get(part).copied().unwrap_or_else(|| is_integer(cx, *part)));
            let as_atom = !by_parts && is_integer(cx, sum);
            whole.extend(as_atom.then_some(sum));
            readable.insert(sum, by_parts || as_atom);
        }
        if whole != self.whole {
            self.forms.clear();
            self.whole = whole;
        }
    }

    /// Orders the sides of each disequality that the model makes equal.
    fn separate_values(&self, cx: &mut Context) -> bool {
        let mut gained = false;
        for lit in cx.branch.filed(Kind::Disequality).to_vec() {
            let Literal { left, right, .. } = cx.sat.literal(lit);
            if self
                .model_value(cx, left)
                .is_some_and(|value| Some(value) == self.model_value(cx, right))
                && !cx.is_invoked(Axiom::Trichotomy, [left, right])
            {
                for clause in cx.axiom(
                    Axiom::Trichotomy,
                    &[left, right],
                    cx.generation(left).max(cx.generation(right)),
                ) {
                    cx.branch.activate_standing(clause, lit, &[]);
                    gained = true;
                }
            }
        }
        gained
    }

    fn refute_by(
        &self,
        cx: &mut Context,
        weights: Vec<(Origin, Number)>,
    ) -> Result<bool, Conflict> {
        let fractions = weights.iter().filter(|(_, weight)| !weight.is_integer());
        let scale =
            fractions.fold(BigInt::one(), |scale, (_, weight)| scale.lcm(&weight.parts().1));
        let large: u64 = weights.iter().map(|(_, weight)| weight.work()).sum();
        let terms = cx.pool.terms_mut();
        let weighted = weights.into_iter().map(|(origin, weight)| {
            let formula = match origin {
                Origin::Equation(left, right) => terms.binary(Op::Equal, left, right),
                Origin::Comparison(lit) if lit.is_positive() => cx.sat.literal(lit).right,
                Origin::Comparison(lit) => terms.unary(Op::Not, cx.sat.literal(lit).right),
            };
            let (numerator, denominator) = weight.parts();
            (formula, Weight(&scale / denominator * numerator))
        });
        let rule = Rule::Farkas(weighted.collect(), self.whole.clone());
        cx.meter.charge(Technique::Arithmetic, work::FARKAS + large);
        let Some(clause) = cx.pool.clause_of(&rule) else {
            return Ok(false);
        };
        let lits: Vec<Lit> = clause.literals.iter().map(|&literal| cx.lit(literal)).collect();
        for &lit in &lits {
            if !equality::entail(cx, !lit)? {
                return Ok(false);
            }
        }
        cx.meter.count(Count::Refutations, 1);
        let step = cx.sat.log.rule(rule);
        cx.sat.add(lits, step).map(|()| false)
    }

    fn is_typed(&mut self, cx: &mut Context, form: &Form) -> bool {
        let before = self.untyped.len();
        for &atom in &form.atoms {
            if !is_integer(cx, atom) {
                self.untyped.push(atom);
            }
        }
        self.untyped.len() == before
    }

    /// The form of a term, or with a sign, of the inequality that a comparison states.
    fn form(&mut self, cx: &mut Context, term: Term, sign: Option<bool>) -> Option<Rc<Form>> {
        if let Some(known) = self.forms.get(&(term, sign)) {
            return known.clone();
        }
        if cx.is_spent() {
            return None;
        }
        let (terms, mut reader) = (cx.pool.terms_mut(), Reader::new(&self.whole));
        let polynomial = match sign {
            None => reader.read(terms, term),
            Some(sign) => {
                let formula = if sign { term } else { terms.unary(Op::Not, term) };
                reader.inequality(terms, formula)
            }
        };
        cx.meter.charge(Technique::Arithmetic, reader.size().saturating_sub(work::FREE_READING));
        let form = polynomial.ok().map(|polynomial| Rc::new(self.number(polynomial, reader.atoms)));
        self.forms.insert((term, sign), form.clone());
        form
    }

    /// Terms that the branch keeps non-negative, and that involve `factor`.
    pub(super) fn slacks(&mut self, cx: &mut Context, factor: Term) -> Vec<Term> {
        let own = self.form(cx, factor, None).map(|form| form.atoms.clone()).unwrap_or_default();
        let negated = cx.pool.terms_mut().unary(Op::Negate, factor);
        let mut slacks =
            vec![if self.model_value(cx, factor).is_some_and(|value| value.is_negative()) {
                negated
            } else {
                factor
            }];
        for lit in cx.branch.filed(Kind::Comparison).to_vec().into_iter().rev() {
            let Some(form) = self.form(cx, cx.sat.literal(lit).right, Some(lit.is_positive()))
            else {
                continue;
            };
            let monomials = &self.monomials;
            let is_simple = form.sum.len() <= cap::SLACK_MONOMIALS
                && form.sum.iter().all(|part| monomials[part.0].len() == 1);
            if is_simple
                && slacks.len() < cap::SLACKS
                && form.atoms.iter().any(|atom| own.contains(atom))
            {
                let parts = form.sum.iter().map(|(monomial, coefficient)| {
                    (&monomials[*monomial][..], coefficient.floor())
                });
                let constant = (!form.constant.is_zero()).then(|| (&[][..], form.constant.floor()));
                let slack = sum(cx.pool.terms_mut(), parts.chain(constant));
                slacks.extend(Some(slack).filter(|slack| !slacks.contains(slack)));
            }
        }
        slacks
    }

    fn number(&mut self, polynomial: Polynomial, atoms: Vec<Term>) -> Form {
        let mut form = Form { sum: Vec::new(), constant: Number::ZERO, atoms };
        for (monomial, coefficient) in polynomial.0 {
            if monomial.is_empty() {
                form.constant = Number::from(&coefficient);
                continue;
            }
            let number = *self.numbers.entry(monomial.clone()).or_insert_with(|| {
                self.monomials.push(monomial);
                self.monomials.len() - 1
            });
            form.sum.push((number, Number::from(&coefficient)));
        }
        form
    }
}

fn is_integer(cx: &mut Context, term: Term) -> bool {
    cx.meter.charge(Technique::Arithmetic, 1);
    let integers = cx.pool.terms_mut().node(Op::Int, &[]);
    let typing = [term, integers];
    typing.iter().all(|&node| cx.egraph.contains(node))
        && cx
            .egraph
            .find(Head::Plain(Op::In), &typing)
            .is_some_and(|atom| cx.egraph.same(atom, Term::TRUE))
}

fn entail_types(cx: &mut Context, atoms: &[Term]) -> Result<bool, Conflict> {
    for &atom in atoms {
        let typing = cx.pool.terms_mut().is_int(atom);
        cx.pool.stamp(cx.generation(atom));
        let typing = cx.formula(typing);
        if !equality::entail(cx, typing)? {
            return Ok(false);
        }
    }
    Ok(true)
}
