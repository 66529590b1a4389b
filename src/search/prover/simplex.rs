//! Untrusted. The general simplex method (Dutertre and de Moura, 2006), on small dense tableaux.
//!
//! Overflow makes an answer wrong, never a panic. The kernel checks whatever comes of it.

use num_integer::Integer;

use super::tuning::{cap, work};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Ratio {
    pub(super) numerator: i64,
    pub(super) denominator: i64,
}

impl Ratio {
    const ZERO: Self = Self::whole(0);

    const fn whole(numerator: i64) -> Self {
        Self { numerator, denominator: 1 }
    }

    fn new(numerator: i128, denominator: i128) -> Self {
        let divisor =
            if denominator == 1 { 1 } else { numerator.gcd(&denominator) * denominator.signum() };
        let reduce = |part: i128| {
            i64::try_from(if divisor == 1 { part } else { part.checked_div(divisor)? }).ok()
        };
        match reduce(numerator).zip(reduce(denominator)) {
            Some((numerator, denominator)) if denominator > 0 && numerator > i64::MIN => {
                Self { numerator, denominator }
            }
            _ => Self::ZERO,
        }
    }

    fn wide(self) -> (i128, i128) {
        (self.numerator.into(), self.denominator.into())
    }

    fn times(self, other: Self) -> Self {
        let ((a, b), (c, d)) = (self.wide(), other.wide());
        Self::new(a * c, b * d)
    }

    fn plus(self, other: Self) -> Self {
        let ((a, b), (c, d)) = (self.wide(), other.wide());
        Self::new(a * d + c * b, b * d)
    }

    fn negated(self) -> Self {
        Self { numerator: -self.numerator, ..self }
    }

    fn inverse(self) -> Self {
        Self::new(self.denominator.into(), self.numerator.into())
    }

    fn compare(self, whole: i64) -> std::cmp::Ordering {
        i128::from(self.numerator).cmp(&(i128::from(whole) * i128::from(self.denominator)))
    }

    pub(super) fn floor(self) -> i64 {
        self.numerator.div_euclid(self.denominator)
    }
}

/// `sum + constant >= 0`, or `= 0`.
pub(super) struct Constraint {
    pub(super) sum: Vec<(usize, i64)>,
    pub(super) constant: i64,
    pub(super) is_equation: bool,
}

pub(super) enum Outcome {
    /// Weights of constraints that add up to a contradiction.
    Infeasible(Vec<(usize, Ratio)>),
    Integral(Vec<i64>),
    /// No integer point has this sum strictly between the bound and the next integer, as ours has.
    Branch(Vec<(usize, i64)>, i64),
    Unknown,
}

/// A limit on a variable: its value, its constraint, and the sign with which that bounds it below.
#[derive(Clone, Copy)]
struct Limit {
    value: i64,
    constraint: usize,
    sign: i64,
}

#[derive(Clone, Default)]
struct Variable {
    lower: Option<Limit>,
    upper: Option<Limit>,
    /// The constraint whose sum it stands for.
    slack_of: Option<usize>,
}

struct Tableau {
    variables: Vec<Variable>,
    values: Vec<Ratio>,
    basic: Vec<usize>,
    columns: Vec<usize>,
    /// Each basic variable as a combination of the columns.
    rows: Vec<Vec<Ratio>>,
}

pub(super) fn solve(count: usize, constraints: &[Constraint], work: &mut u64) -> Outcome {
    let mut tableau = Tableau {
        variables: vec![Variable::default(); count],
        values: Vec::new(),
        basic: Vec::new(),
        columns: (0..count).collect(),
        rows: Vec::new(),
    };
    for (index, constraint) in constraints.iter().enumerate() {
        if let Some(weights) = tableau.bound(index, constraint) {
            return Outcome::Infeasible(weights);
        }
    }
    tableau.start();
    *work += (tableau.rows.len() * count / work::CELLS_PER_UNIT + constraints.len()) as u64;
    for _ in 0..cap::PIVOTS + cap::PIVOTS_PER_VARIABLE * tableau.variables.len() {
        let Some((row, target, too_low)) = tableau.violation() else {
            return tableau.solution(count, constraints);
        };
        match tableau.entering(row, too_low) {
            Some(column) => *work += tableau.pivot(row, column, target),
            None => return Outcome::Infeasible(tableau.explain(row, too_low)),
        }
    }
    Outcome::Unknown
}

impl Tableau {
    fn bound(&mut self, index: usize, constraint: &Constraint) -> Option<Vec<(usize, Ratio)>> {
        let (variable, sign) = match constraint.sum[..] {
            [(variable, sign @ (1 | -1))] => (variable, sign),
            _ => {
                let mut row = vec![Ratio::ZERO; self.columns.len()];
                constraint
                    .sum
                    .iter()
                    .for_each(|&(variable, coefficient)| row[variable] = Ratio::whole(coefficient));
                self.rows.push(row);
                self.basic.push(self.variables.len());
                self.variables.push(Variable { slack_of: Some(index), ..Variable::default() });
                (self.variables.len() - 1, 1)
            }
        };
        let limit = Limit { value: -constraint.constant * sign, constraint: index, sign };
        let Variable { lower, upper, .. } = &mut self.variables[variable];
        if (sign > 0 || constraint.is_equation) && lower.is_none_or(|old| old.value < limit.value) {
            *lower = Some(limit);
        }
        if (sign < 0 || constraint.is_equation) && upper.is_none_or(|old| old.value > limit.value) {
            *upper = Some(limit);
        }
        let (lower, upper) =
            lower.zip(*upper).filter(|(lower, upper)| lower.value > upper.value)?;
        Some(vec![
            (lower.constraint, Ratio::whole(lower.sign)),
            (upper.constraint, Ratio::whole(-upper.sign)),
        ])
    }

    /// Starts the variables far apart, so that few are equal by accident.
    fn start(&mut self) {
        let spread = |(index, variable): (usize, &Variable)| {
            let offset = cap::SPREAD * (index as i64 + 1);
            Ratio::whole(match (variable.lower, variable.upper) {
                (Some(lower), Some(upper)) => {
                    lower.value + index as i64 % (upper.value - lower.value + 1)
                }
                (Some(lower), None) => lower.value + offset,
                (None, Some(upper)) => upper.value - offset,
                (None, None) => offset,
            })
        };
        self.values =
            self.variables.iter().enumerate().take(self.columns.len()).map(spread).collect();
        for row in &self.rows {
            let parts =
                row.iter().zip(&self.values).filter(|(coefficient, _)| coefficient.numerator != 0);
            let value = parts
                .fold(Ratio::ZERO, |sum, (coefficient, &value)| sum.plus(coefficient.times(value)));
            self.values.push(value);
        }
    }

    /// By Bland's rule: the row of the least variable that is out of bounds.
    fn violation(&self) -> Option<(usize, i64, bool)> {
        let violations = self.basic.iter().enumerate().filter_map(|(row, &variable)| {
            let (value, Variable { lower, upper, .. }) =
                (self.values[variable], &self.variables[variable]);
            let low = lower
                .filter(|limit| value.compare(limit.value).is_lt())
                .map(|limit| (row, limit.value, true));
            low.or(upper
                .filter(|limit| value.compare(limit.value).is_gt())
                .map(|limit| (row, limit.value, false)))
        });
        violations.min_by_key(|violation| self.basic[violation.0])
    }

    /// The limit that a column runs into when the row's variable is to rise, or to fall.
    fn limit(&self, row: usize, column: usize, rise: bool) -> Option<Limit> {
        let variable = &self.variables[self.columns[column]];
        if (self.rows[row][column].numerator > 0) == rise { variable.upper } else { variable.lower }
    }

    fn entering(&self, row: usize, rise: bool) -> Option<usize> {
        let movable = (0..self.columns.len()).filter(|&column| {
            self.rows[row][column].numerator != 0
                && self.limit(row, column, rise).is_none_or(|limit| {
                    self.values[self.columns[column]].compare(limit.value).is_ne()
                })
        });
        movable.min_by_key(|&column| self.columns[column])
    }

    fn explain(&self, row: usize, too_low: bool) -> Vec<(usize, Ratio)> {
        let variable = &self.variables[self.basic[row]];
        let direction = if too_low { 1 } else { -1 };
        let own = if too_low { variable.lower } else { variable.upper };
        let mut weights: Vec<_> = own
            .iter()
            .map(|limit| (limit.constraint, Ratio::whole(direction * limit.sign)))
            .collect();
        for (column, coefficient) in
            self.rows[row].iter().enumerate().filter(|(_, c)| c.numerator != 0)
        {
            let limit = self.limit(row, column, too_low);
            weights.extend(limit.map(|limit| {
                (limit.constraint, coefficient.times(Ratio::whole(-direction * limit.sign)))
            }));
        }
        weights
    }

    /// Returns the work done.
    fn pivot(&mut self, row: usize, column: usize, target: i64) -> u64 {
        let (leaving, entering) = (self.basic[row], self.columns[column]);
        let inverse = self.rows[row][column].inverse();
        let change = Ratio::whole(target).plus(self.values[leaving].negated()).times(inverse);
        self.values[leaving] = Ratio::whole(target);
        self.values[entering] = self.values[entering].plus(change);
        let mut solved = Vec::new();
        for (index, entry) in
            self.rows[row].iter_mut().enumerate().filter(|(_, entry)| entry.numerator != 0)
        {
            *entry = if index == column { inverse } else { entry.times(inverse).negated() };
            solved.push((index, *entry));
        }
        let mut work = (self.rows.len() + self.columns.len()) / work::PIVOT_LINES_PER_UNIT;
        for (other, entries) in self
            .rows
            .iter_mut()
            .enumerate()
            .filter(|(other, entries)| *other != row && entries[column].numerator != 0)
        {
            let factor = std::mem::replace(&mut entries[column], Ratio::ZERO);
            self.values[self.basic[other]] =
                self.values[self.basic[other]].plus(factor.times(change));
            solved.iter().for_each(|&(index, entry)| {
                entries[index] = entries[index].plus(factor.times(entry))
            });
            work += 1 + solved.len() / work::PIVOT_CELLS_PER_UNIT;
        }
        (self.basic[row], self.columns[column]) = (entering, leaving);
        work as u64
    }

    fn solution(&self, count: usize, constraints: &[Constraint]) -> Outcome {
        let mut fractional =
            (0..self.rows.len()).filter(|&row| self.values[self.basic[row]].denominator != 1);
        let is_bounded = |variable: usize| {
            let Variable { lower, upper, .. } = self.variables[variable];
            lower.is_some() && upper.is_some()
        };
        // When only bounded columns have fractional coefficients, the rest of the row has few values.
        let confined = |&row: &usize| {
            self.rows[row]
                .iter()
                .zip(&self.columns)
                .all(|(entry, &variable)| entry.denominator == 1 || is_bounded(variable))
        };
        if let Some(row) = fractional.clone().find(confined) {
            let whole = self.rows[row]
                .iter()
                .zip(&self.columns)
                .filter(|(entry, _)| entry.denominator == 1 && entry.numerator != 0);
            let (mut sum, mut value) = (Vec::new(), Ratio::ZERO);
            for (variable, factor) in whole
                .map(|(entry, &variable)| (variable, -entry.numerator))
                .chain([(self.basic[row], 1)])
            {
                value = value.plus(self.values[variable].times(Ratio::whole(factor)));
                match self.variables[variable].slack_of {
                    Some(constraint) => sum.extend(
                        constraints[constraint]
                            .sum
                            .iter()
                            .map(|&(own, c)| (own, c.saturating_mul(factor))),
                    ),
                    None => sum.push((variable, factor)),
                }
            }
            return Outcome::Branch(sum, value.floor());
        }
        match fractional.find(|&row| self.basic[row] < count) {
            Some(row) => {
                Outcome::Branch(vec![(self.basic[row], 1)], self.values[self.basic[row]].floor())
            }
            None => Outcome::Integral(
                self.values[..count].iter().map(|value| value.numerator).collect(),
            ),
        }
    }
}
