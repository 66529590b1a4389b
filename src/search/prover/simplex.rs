//! Untrusted. The general simplex method (Dutertre and de Moura, 2006), on small dense tableaux.

use num_bigint::BigInt;

use super::cuts::cut;
use super::number::Number;
use super::tuning::{cap, work};

/// `sum + constant >= 0`, or `= 0`. The numbers are integers.
pub(super) struct Constraint {
    pub(super) sum: Vec<(usize, Number)>,
    pub(super) constant: Number,
    pub(super) is_equation: bool,
}

pub(super) enum Outcome {
    /// Weights of constraints that add up to a contradiction.
    Infeasible(Vec<(usize, Number)>),
    Integral(Vec<Number>),
    /// No integer point has this sum strictly between the bound and the next integer, as ours has.
    Branch(Vec<(usize, Number)>, BigInt),
    Unknown,
}

/// Charges units of work, and tells whether there is more to spend.
pub(super) type Spend<'a> = &'a mut dyn FnMut(u64) -> bool;

/// A limit on a variable: its value, its constraint, and the sign with which that bounds it below.
#[derive(Clone)]
struct Limit {
    value: Number,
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
    values: Vec<Number>,
    basic: Vec<usize>,
    columns: Vec<usize>,
    /// Each basic variable as a combination of the columns.
    rows: Vec<Vec<Number>>,
}

pub(super) fn solve(count: usize, constraints: &[Constraint], spend: Spend) -> Outcome {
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
    let cells = tableau.basic.len() * count;
    let large: u64 = constraints.iter().map(|constraint| constraint.constant.work()).sum();
    if !spend((cells / work::CELLS_PER_UNIT + constraints.len()) as u64 + large)
        || cells > cap::CELLS
    {
        return Outcome::Unknown;
    }
    tableau.start(constraints);
    for _ in 0..cap::PIVOTS + cap::PIVOTS_PER_VARIABLE * tableau.variables.len() {
        let Some((row, target, too_low)) = tableau.violation() else {
            let is_fractional = !tableau.values.iter().all(Number::is_integer);
            let cut = is_fractional.then(|| cut(constraints, &tableau.values, spend)).flatten();
            return cut.unwrap_or_else(|| tableau.solution(count, constraints));
        };
        let Some(column) = tableau.entering(row, too_low) else {
            return Outcome::Infeasible(tableau.explain(row, too_low));
        };
        if tableau.pivot(row, column, target.clone(), spend).is_none() {
            break;
        }
    }
    Outcome::Unknown
}

impl Tableau {
    fn bound(&mut self, index: usize, constraint: &Constraint) -> Option<Vec<(usize, Number)>> {
        let (variable, sign) = match &constraint.sum[..] {
            [(variable, sign)] if matches!(sign.word(), Some(1 | -1)) => (*variable, sign.word()?),
            _ => {
                self.basic.push(self.variables.len());
                self.variables.push(Variable { slack_of: Some(index), ..Variable::default() });
                (self.variables.len() - 1, 1)
            }
        };
        let limit =
            Limit { value: &constraint.constant * &(-sign).into(), constraint: index, sign };
        let Variable { lower, upper, .. } = &mut self.variables[variable];
        if (sign > 0 || constraint.is_equation)
            && lower.as_ref().is_none_or(|old| old.value < limit.value)
        {
            *lower = Some(limit.clone());
        }
        if (sign < 0 || constraint.is_equation)
            && upper.as_ref().is_none_or(|old| old.value > limit.value)
        {
            *upper = Some(limit);
        }
        let (lower, upper) = (lower.as_ref()?, upper.as_ref()?);
        (lower.value > upper.value).then(|| {
            vec![(lower.constraint, lower.sign.into()), (upper.constraint, (-upper.sign).into())]
        })
    }

    /// Makes the rows, and starts the variables far apart, so that few are equal by accident.
    fn start(&mut self, constraints: &[Constraint]) {
        let spread = |(variable, index): (&Variable, i64)| {
            let offset = Number::from(cap::SPREAD * (index + 1));
            match (&variable.lower, &variable.upper) {
                (Some(lower), Some(upper)) => {
                    let room = (&upper.value - &lower.value).word().filter(|&room| room < index);
                    &lower.value + &room.map_or(index, |room| index % (room + 1)).into()
                }
                (Some(lower), None) => &lower.value + &offset,
                (None, Some(upper)) => &upper.value - &offset,
                (None, None) => offset,
            }
        };
        self.values = self.variables.iter().zip(0..).take(self.columns.len()).map(spread).collect();
        for constraint in self.variables.iter().filter_map(|variable| variable.slack_of) {
            let (mut row, mut value) = (vec![Number::ZERO; self.columns.len()], Number::ZERO);
            for (variable, coefficient) in &constraints[constraint].sum {
                value = &value + &(coefficient * &self.values[*variable]);
                row[*variable] = coefficient.clone();
            }
            self.rows.push(row);
            self.values.push(value);
        }
    }

    /// By Bland's rule: the row of the least variable that is out of bounds.
    fn violation(&self) -> Option<(usize, &Number, bool)> {
        let violations = self.basic.iter().enumerate().filter_map(|(row, &variable)| {
            let (value, Variable { lower, upper, .. }) =
                (&self.values[variable], &self.variables[variable]);
            match (lower, upper) {
                (Some(limit), _) if *value < limit.value => Some((row, &limit.value, true)),
                (_, Some(limit)) if *value > limit.value => Some((row, &limit.value, false)),
                _ => None,
            }
        });
        violations.min_by_key(|violation| self.basic[violation.0])
    }

    /// The limit that a column runs into when the row's variable is to rise, or to fall.
    fn limit(&self, row: usize, column: usize, rise: bool) -> Option<&Limit> {
        let Variable { lower, upper, .. } = &self.variables[self.columns[column]];
        if self.rows[row][column].is_negative() == rise { lower } else { upper }.as_ref()
    }

    fn entering(&self, row: usize, rise: bool) -> Option<usize> {
        let movable = (0..self.columns.len()).filter(|&column| {
            !self.rows[row][column].is_zero()
                && self
                    .limit(row, column, rise)
                    .is_none_or(|limit| self.values[self.columns[column]] != limit.value)
        });
        movable.min_by_key(|&column| self.columns[column])
    }

    fn explain(&self, row: usize, too_low: bool) -> Vec<(usize, Number)> {
        let variable = &self.variables[self.basic[row]];
        let direction = if too_low { 1 } else { -1 };
        let own = if too_low { &variable.lower } else { &variable.upper };
        let mut weights: Vec<_> =
            own.iter().map(|limit| (limit.constraint, (direction * limit.sign).into())).collect();
        for (column, coefficient) in self.rows[row].iter().enumerate().filter(|(_, c)| !c.is_zero())
        {
            let limit = self.limit(row, column, too_low);
            weights.extend(
                limit.map(|limit| {
                    (limit.constraint, coefficient * &(-direction * limit.sign).into())
                }),
            );
        }
        weights
    }

    /// `None` if the budget ends, which leaves the tableau of no use.
    fn pivot(&mut self, row: usize, column: usize, target: Number, spend: Spend) -> Option<()> {
        let (leaving, entering) = (self.basic[row], self.columns[column]);
        let inverse = self.rows[row][column].inverse();
        let change = &(&target - &self.values[leaving]) * &inverse;
        self.values[leaving] = target;
        self.values[entering] = &self.values[entering] + &change;
        // Large numbers are paid for one by one, since each may take long.
        let pay = |spend: Spend, number: &Number| match number.work() {
            0 => Some(()),
            units => spend(units).then_some(()),
        };
        let mut solved = Vec::new();
        for (index, entry) in
            self.rows[row].iter_mut().enumerate().filter(|(_, entry)| !entry.is_zero())
        {
            *entry = if index == column { inverse.clone() } else { -&(&*entry * &inverse) };
            pay(spend, entry)?;
            solved.push((index, entry.clone()));
        }
        let mut work = (self.rows.len() + self.columns.len()) / work::PIVOT_LINES_PER_UNIT;
        for (other, entries) in self
            .rows
            .iter_mut()
            .enumerate()
            .filter(|(other, entries)| *other != row && !entries[column].is_zero())
        {
            let factor = std::mem::replace(&mut entries[column], Number::ZERO);
            let value = &mut self.values[self.basic[other]];
            *value = &*value + &(&factor * &change);
            pay(spend, value)?;
            for (index, entry) in &solved {
                entries[*index] = &entries[*index] + &(&factor * entry);
                pay(spend, &entries[*index])?;
            }
            work += 1 + solved.len() / work::PIVOT_CELLS_PER_UNIT;
        }
        (self.basic[row], self.columns[column]) = (entering, leaving);
        spend(work as u64).then_some(())
    }

    fn solution(mut self, count: usize, constraints: &[Constraint]) -> Outcome {
        let mut fractional =
            (0..self.rows.len()).filter(|&row| !self.values[self.basic[row]].is_integer());
        let is_bounded = |variable: usize| {
            let Variable { lower, upper, .. } = &self.variables[variable];
            lower.is_some() && upper.is_some()
        };
        // When only bounded columns have fractional coefficients, the rest of the row has few values.
        let confined = |&row: &usize| {
            self.rows[row]
                .iter()
                .zip(&self.columns)
                .all(|(entry, &variable)| entry.is_integer() || is_bounded(variable))
        };
        if let Some(row) = fractional.clone().find(confined) {
            let whole = self.rows[row]
                .iter()
                .zip(&self.columns)
                .filter(|(entry, _)| entry.is_integer() && !entry.is_zero());
            let (mut sum, mut value) = (Vec::new(), Number::ZERO);
            for (variable, factor) in whole
                .map(|(entry, &variable)| (variable, -entry))
                .chain([(self.basic[row], Number::ONE)])
            {
                value = &value + &(&self.values[variable] * &factor);
                match self.variables[variable].slack_of {
                    Some(constraint) => sum.extend(
                        constraints[constraint].sum.iter().map(|(own, c)| (*own, c * &factor)),
                    ),
                    None => sum.push((variable, factor)),
                }
            }
            return Outcome::Branch(sum, value.floor());
        }
        match fractional.find(|&row| self.basic[row] < count).map(|row| self.basic[row]) {
            Some(variable) => {
                Outcome::Branch(vec![(variable, Number::ONE)], self.values[variable].floor())
            }
            None => {
                self.values.truncate(count);
                Outcome::Integral(self.values)
            }
        }
    }
}
