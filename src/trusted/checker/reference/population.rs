//! Trusted, though a recheck never draws. Random elements of a set that may be too large to build.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use fastrand::Rng;

use super::Machine;
use super::code::{Node, Op};
use super::error::{Cause, Error, Result};
use super::scope::{Scope, World};
use super::sets::{LARGEST_SET, Usage, within};
use super::value::{Set, Value};
use language::expr::Operator;
use language::model::Native;

/// A finite set, by its shape. Each value in it is a set.
pub enum Population {
    Listed(Value),
    Range(RangeInclusive<i64>),
    Subsets(Value),
    /// A factor for each element of the domain, or one for all.
    Functions {
        domain: Value,
        factors: Vec<Population>,
    },
}

impl Population {
    /// `u64::MAX` if that many or more.
    fn size(&self) -> Result<u64> {
        Ok(match self {
            Self::Listed(set) => set.to_set()?.len() as u64,
            Self::Range(range) if range.is_empty() => 0,
            Self::Range(range) => range.end().abs_diff(*range.start()).saturating_add(1),
            Self::Subsets(base) => 2_u64.saturating_pow(base.to_set()?.len() as u32),
            Self::Functions { domain, factors } => {
                let sizes = factors.iter().map(Self::size).collect::<Result<Vec<_>>>()?;
                sizes.into_iter().cycle().take(domain.to_set()?.len()).fold(1, u64::saturating_mul)
            }
        })
    }

    /// The set must not be empty. `choose` gives a number below its argument for each choice.
    fn element(&self, machine: &Machine, choose: &mut dyn FnMut(u64) -> u64) -> Result<Value> {
        machine.heed()?;
        Ok(match self {
            Self::Listed(set) => set.to_set()?.elements()[choose(self.size()?) as usize].clone(),
            Self::Range(range) => {
                Value::Integer(range.start().wrapping_add_unsigned(choose(self.size()?)))
            }
            Self::Subsets(base) => {
                Value::set(base.to_set()?.elements().iter().filter(|_| choose(2) == 1).cloned())
            }
            Self::Functions { domain, factors } => {
                let domain = domain.to_set()?;
                let factors = factors.iter().cycle().take(domain.len());
                let results = factors.map(|factor| factor.element(machine, choose));
                Value::function(domain.clone(), results.collect::<Result<_>>()?)
            }
        })
    }

    fn nth(&self, machine: &Machine, mut index: u64) -> Result<Value> {
        self.element(machine, &mut |base| {
            let digit = index % base;
            index /= base;
            digit
        })
    }

    /// That many elements, or all if there are fewer.
    fn subset(&self, machine: &Machine, count: u64, random: &mut Rng) -> Result<Value> {
        let size = self.size()?;
        let (count, mut elements) = (count.min(size), BTreeSet::new());
        within(count, LARGEST_SET)?;
        if size < u64::MAX {
            // Floyd's algorithm.
            for last in size - count..size {
                if !elements.insert(self.nth(machine, random.u64(..=last))?) {
                    elements.insert(self.nth(machine, last)?);
                }
            }
        }
        while (elements.len() as u64) < count {
            elements.insert(self.element(machine, &mut |base| random.u64(..base))?);
        }
        Ok(Value::set(elements))
    }
}

impl Machine<'_> {
    /// `RandomElement`, `RandomSubset` or `RandomSetOfSubsets`, with the arguments before the set.
    ///
    /// This is no volatile read, so a `LET` definition or an argument keeps what it drew.
    pub fn draw(&self, native: Native, counts: &[Value], set: &Population) -> Result<Value> {
        self.note(super::reads::UNTRACKED);
        let oracle = self.oracle.as_ref().ok_or_else(super::oracle::unrepeatable)?;
        oracle.was_used.set(true);
        let (random, size) = (&mut *oracle.random.borrow_mut(), set.size()?);
        let count = |index: usize| counts[index].integer().map(|count| count.max(0) as u64);
        match native {
            Native::RandomElement if size == 0 => {
                Err(Error::new(Cause::NoChoice, "the empty set has no element"))
            }
            Native::RandomElement => set.element(self, &mut |base| random.u64(..base)),
            Native::RandomSubset => set.subset(self, count(0)?, random),
            _ => {
                let (subsets, mean) = (count(0)?, count(1)?);
                within(subsets, LARGEST_SET)?;
                let subset = |_| {
                    self.heed()?;
                    // Each element is kept by chance, unless there are too many to ask.
                    let count = match size {
                        0..=LARGEST_SET => (0..size).filter(|_| random.u64(..size) < mean).count(),
                        _ => mean as usize,
                    };
                    set.subset(self, count as u64, random)
                };
                Ok(Value::set((0..subsets).map(subset).collect::<Result<Vec<_>>>()?))
            }
        }
    }

    /// Starts the random draws afresh.
    pub fn reseed(&self, seed: u64) {
        self.oracle.iter().for_each(|oracle| oracle.random.borrow_mut().seed(seed));
    }

    pub(super) fn population(
        &self,
        set: &Node,
        scope: &Scope,
        world: &World,
    ) -> Result<Population> {
        if let Some(whole) = self.whole(set, Usage::List, scope, world, &mut None)? {
            return Ok(Population::Listed(whole.clone()));
        }
        if set.is_indirect() {
            return self.see_through(set, scope, world, &mut |set, scope, world| {
                self.population(set, scope, world)
            });
        }
        let operands = &set.operands[..];
        let eval = |index: usize| self.eval(&operands[index], scope, world);
        let (domain, factors) = match &set.op {
            Op::Native(Native::Range) => {
                return Ok(Population::Range(eval(0)?.integer()?..=eval(1)?.integer()?));
            }
            Op::Operator(Operator::PowerSet) => return eval(0).map(Population::Subsets),
            Op::Operator(Operator::FunctionSet) => (eval(0)?, &operands[1..]),
            Op::Operator(Operator::Product) => (Value::Set(Set::indices(operands.len())), operands),
            Op::RecordSet(fields) => (Value::Set(fields.clone()), operands),
            _ => return self.eval(set, scope, world).map(Population::Listed),
        };
        let factors = factors.iter().map(|factor| self.population(factor, scope, world));
        Ok(Population::Functions { domain, factors: factors.collect::<Result<_>>()? })
    }
}
