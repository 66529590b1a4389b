//! Trusted. Polynomials over the integers, and Farkas combinations of inequalities.

use std::collections::BTreeMap;

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{Signed, Zero};
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::clause::{Clause, Literal, Modality};
use super::term::{Op, Term, Terms};
use super::{RuleError, Weight};

const MAX_MONOMIALS: usize = 10_000;
const MAX_DEGREE: usize = 64;
const MAX_BITS: u64 = 1 << 16;

/// Sorted factors. The empty monomial is 1.
pub type Monomial = SmallVec<[Term; 2]>;

/// No coefficient is zero.
#[derive(Clone, Debug, Default)]
pub struct Polynomial(pub BTreeMap<Monomial, BigInt>);

impl Polynomial {
    fn constant(value: BigInt) -> Self {
        let mut constant = Self::default();
        constant.add(Monomial::new(), value);
        constant
    }

    fn add(&mut self, monomial: Monomial, coefficient: BigInt) {
        let sum = self.0.remove(&monomial).unwrap_or_default() + coefficient;
        if !sum.is_zero() {
            self.0.insert(monomial, sum);
        }
    }

    pub(crate) fn plus(mut self, factor: &BigInt, other: &Self) -> Self {
        for (monomial, coefficient) in &other.0 {
            self.add(monomial.clone(), factor * coefficient);
        }
        self
    }

    fn times(&self, other: &Self) -> Result<Self, RuleError> {
        if self.0.len() * other.0.len() > MAX_MONOMIALS {
            return Err(RuleError::TooLarge);
        }
        let mut product = Self::default();
        for (ours, a) in &self.0 {
            for (theirs, b) in &other.0 {
                if ours.len() + theirs.len() > MAX_DEGREE || a.bits() + b.bits() > MAX_BITS {
                    return Err(RuleError::TooLarge);
                }
                let mut monomial: Monomial = ours.iter().chain(theirs).copied().collect();
                monomial.sort_unstable();
                product.add(monomial, a * b);
            }
        }
        Ok(product)
    }

    /// Divides `self >= 0` by the common factor of its variables, rounding as integers allow.
    fn tighten(mut self) -> Self {
        let variables = self.0.iter().filter(|(monomial, _)| !monomial.is_empty());
        let divisor = variables.fold(BigInt::zero(), |gcd, (_, coefficient)| gcd.gcd(coefficient));
        if !divisor.is_zero() {
            self.0.retain(|_, coefficient| {
                *coefficient = coefficient.div_floor(&divisor);
                !coefficient.is_zero()
            });
        }
        self
    }
}

/// Reads terms as polynomials. A reading is right only if every atom is a number.
#[derive(Default)]
pub struct Reader {
    /// The subterms that are no sum, difference, product or numeral, even those that cancel.
    pub atoms: Vec<Term>,
    /// Sums and products to take as atoms: `a + b` may be an integer although `a` is not.
    whole: Vec<Term>,
    memo: FxHashMap<Term, Polynomial>,
}

impl Reader {
    pub fn new(whole: &[Term]) -> Self {
        Self { whole: whole.to_vec(), ..Self::default() }
    }

    /// The words of all the coefficients read so far, which measures the work done.
    pub fn size(&self) -> u64 {
        let coefficients = self.memo.values().flat_map(|polynomial| polynomial.0.values());
        coefficients.map(|coefficient| coefficient.bits().div_ceil(64)).sum()
    }

    pub fn read(&mut self, terms: &Terms, term: Term) -> Result<Polynomial, RuleError> {
        if let Some(value) = terms.integer(term) {
            return Ok(Polynomial::constant(value.clone()));
        }
        if let Some(done) = self.memo.get(&term) {
            return Ok(done.clone());
        }
        terms.within_limits(Term::TRUE)?;
        let operands = if self.whole.contains(&term) { &[] } else { terms.arguments(term) };
        let polynomial = match (terms.op(term), operands) {
            (Op::Add, &[a, b]) => self.read(terms, a)?.plus(&1.into(), &self.read(terms, b)?),
            (Op::Subtract, &[a, b]) => self.difference(terms, a, b)?,
            (Op::Negate, &[a]) => Polynomial::default().plus(&(-1).into(), &self.read(terms, a)?),
            (Op::Multiply, &[a, b]) => self.read(terms, a)?.times(&self.read(terms, b)?)?,
            _ => {
                self.atoms.push(term);
                Polynomial(BTreeMap::from([(smallvec![term], 1.into())]))
            }
        };
        self.memo.insert(term, polynomial.clone());
        Ok(polynomial)
    }

    pub fn difference(
        &mut self,
        terms: &Terms,
        left: Term,
        right: Term,
    ) -> Result<Polynomial, RuleError> {
        Ok(self.read(terms, left)?.plus(&(-1).into(), &self.read(terms, right)?))
    }

    /// A `p` with `p >= 0` exactly when the comparison, or its negation, holds.
    pub fn inequality(&mut self, terms: &Terms, formula: Term) -> Result<Polynomial, RuleError> {
        let (mut slack, is_strict) = self.slack(terms, formula)?;
        if is_strict {
            slack.add(Monomial::new(), (-1).into());
        }
        Ok(slack.tighten())
    }

    /// The `p` of which the comparison, or its negation, says `p >= 0`; and whether it says `p > 0`.
    pub fn slack(&mut self, terms: &Terms, formula: Term) -> Result<(Polynomial, bool), RuleError> {
        let Literal { left, right: comparison, positive } = Literal::of(terms, formula);
        let (Term::TRUE, op @ (Op::Less | Op::LessEqual), &[low, high]) =
            (left, terms.op(comparison), terms.arguments(comparison))
        else {
            return Err(RuleError::Shape);
        };
        let (low, high) = if positive { (low, high) } else { (high, low) };
        Ok((self.difference(terms, high, low)?, (op == Op::Less) == positive))
    }
}

/// The clause "these formulas about integers do not all hold": their weighted sum is `c >= 0` for
/// a negative number `c`. Only an equation may have a negative weight.
pub(super) fn farkas(
    terms: &mut Terms,
    weighted: &[(Term, Weight)],
    whole: &[Term],
) -> Result<Clause, RuleError> {
    let mut reader = Reader::new(whole);
    let mut sum = Polynomial::default();
    for (formula, Weight(weight)) in weighted {
        let polynomial = match (terms.op(*formula), terms.arguments(*formula)) {
            (Op::Equal, &[left, right]) => reader.difference(terms, left, right)?,
            _ if weight.is_negative() => return Err(RuleError::NoContradiction),
            _ => reader.inequality(terms, *formula)?,
        };
        sum = sum.plus(weight, &polynomial);
    }
    if sum.0.len() != 1 || !sum.0.get(&Monomial::new()).is_some_and(BigInt::is_negative) {
        return Err(RuleError::NoContradiction);
    }
    let mut premises: Vec<Term> = reader.atoms.iter().map(|&atom| terms.is_int(atom)).collect();
    premises.extend(weighted.iter().map(|(formula, _)| *formula));
    Ok(Clause::new(terms, Modality::Always, premises.iter().map(|&p| !Literal::of(terms, p))))
}
