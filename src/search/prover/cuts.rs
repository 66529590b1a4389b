//! Untrusted. Cuts that the equations of a system imply, as in the Omega test (Pugh, 1991).
//!
//! Once the equations are solved, the coefficients of a constraint may have a common factor, so that
//! its constant can be rounded. Branching would find the same only by trying each remainder, and a
//! word of 32 bits has too many.

use std::collections::BTreeMap;

use num_bigint::BigInt;
use num_integer::Integer;

use super::number::Number;
use super::simplex::{Constraint, Outcome, Spend};
use super::tuning::work;

/// A constraint, over the variables that have not been eliminated.
struct Row {
    sum: BTreeMap<usize, Number>,
    constant: Number,
    is_equation: bool,
}

/// A branch of which one side or both are infeasible, and neither holds the point `values`.
pub(super) fn cut(constraints: &[Constraint], values: &[Number], spend: Spend) -> Option<Outcome> {
    let row = |Constraint { sum, constant, is_equation }: &Constraint| Row {
        sum: sum.iter().cloned().collect(),
        constant: constant.clone(),
        is_equation: *is_equation,
    };
    let mut rows: Vec<Row> = constraints.iter().map(row).collect();
    while let Some((position, variable)) =
        rows.iter().enumerate().find_map(|(position, row)| Some((position, row.solvable()?)))
    {
        let equation = rows.swap_remove(position);
        spend((rows.len() / work::PIVOT_LINES_PER_UNIT) as u64).then_some(())?;
        for row in rows.iter_mut().filter(|row| row.sum.contains_key(&variable)) {
            spend(row.eliminate(variable, &equation)).then_some(())?;
        }
    }
    for row in &rows {
        let large = row.sum.values().map(Number::work).sum::<u64>();
        spend(work::ELIMINATED_TERM + work::GCD_WORD * large).then_some(())?;
        if let Some(branch) = row.rounded(values) {
            return Some(branch);
        }
    }
    None
}

impl Row {
    /// A variable that the row gives as an integer combination of the others.
    fn solvable(&self) -> Option<usize> {
        let mut parts = self.sum.iter().filter(|_| self.is_equation);
        parts.find(|(_, factor)| matches!(factor.word(), Some(1 | -1))).map(|(&own, _)| own)
    }

    /// Returns the work done.
    fn eliminate(&mut self, variable: usize, equation: &Self) -> u64 {
        let factor = -&(&self.sum[&variable] * &equation.sum[&variable]);
        self.constant = &self.constant + &(&factor * &equation.constant);
        let mut work = self.constant.work();
        for (&other, coefficient) in &equation.sum {
            let sum = &self.sum.remove(&other).unwrap_or(Number::ZERO) + &(&factor * coefficient);
            work += work::ELIMINATED_TERM + sum.work();
            self.sum.extend((!sum.is_zero()).then_some((other, sum)));
        }
        work
    }

    /// The branch on the row less its common factor, if rounding its constant excludes `values`.
    fn rounded(&self, values: &[Number]) -> Option<Outcome> {
        if self.sum.values().any(|factor| matches!(factor.word(), Some(1 | -1))) {
            return None;
        }
        let divisor = self.sum.values().fold(BigInt::ZERO, |gcd, factor| gcd.gcd(&factor.floor()));
        let divisor = Some(Number::from(&divisor)).filter(|divisor| *divisor > Number::ONE)?;
        let share = divisor.inverse();
        let sum: Vec<_> = self.sum.iter().map(|(&own, factor)| (own, factor * &share)).collect();
        let parts = sum.iter().map(|(variable, factor)| &values[*variable] * factor);
        let value = parts.fold(Number::ZERO, |value, part| &value + &part);
        let below = value.floor();
        let is_excluded = (&(&Number::from(&below) * &divisor) + &self.constant).is_negative();
        (!value.is_integer() && is_excluded).then_some(Outcome::Branch(sum, below))
    }
}
