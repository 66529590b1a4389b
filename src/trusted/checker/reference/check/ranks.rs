//! Trusted. Checks that measures fall along the edges of each product, so that no path is accepted.
//!
//! On an infinite path the first level is eventually constant, and from then on its pair has no
//! response. Either that pair is not met, or its requests stop too and the argument repeats one level
//! down. After Wimmer, Herbreteau and van de Pol, *Certifying Emptiness of Timed Büchi Automata*.

use std::cmp::Ordering;
use std::rc::Rc;

use super::matrix::Matrix;
use super::{require, show, unfounded};
use crate::reference::Machine;
use crate::reference::code::Node;
use crate::reference::error::Result;
use crate::reference::liveness::{Case, Liveness, Transition};
use crate::reference::scope::{Slots, World};
use format::model::StateSet;
use language::expr::Level;
use language::model::Model;

pub(super) struct Products {
    liveness: Liveness,
    measures: Vec<Measures>,
}

struct Measures {
    levels: usize,
    rows: Matrix,
}

/// A state's row, and an automaton node.
type ProductNode = (u32, usize);

impl Measures {
    /// The rank and the pair.
    #[inline]
    fn level(&self, (row, node): ProductNode, level: usize) -> (u32, u32) {
        let column = 2 * (node * self.levels + level);
        (self.rows.get(row, column), self.rows.get(row, column + 1))
    }

    #[inline]
    fn has(&self, node: ProductNode) -> bool {
        self.levels > 0 && self.level(node, 0).0 > 0
    }
}

impl Products {
    pub(super) fn new(model: &Model, states: &StateSet) -> Result<Self> {
        let liveness = Liveness::new(model)?;
        require(liveness.cases.len() == states.ranks.len(), "a liveness property has no ranks")?;
        let mut measures = Vec::new();
        for (case, ranks) in liveness.cases.iter().zip(&states.ranks) {
            let levels = ranks.levels as usize;
            let size = (ranks.rows.width as usize, ranks.rows.count);
            require(
                size == (2 * case.nodes.len() * levels, states.rows.count),
                "a rank is missing",
            )?;
            measures
                .push(Measures { levels, rows: Matrix::new(&ranks.rows, &model.spec.monitor)? });
        }
        Ok(Self { liveness, measures })
    }

    pub(super) fn has_cases(&self) -> bool {
        !self.measures.is_empty()
    }

    pub(super) fn check_initial(&self, row: u32) -> Result<()> {
        require(
            self.measures.iter().all(|measures| measures.has((row, 0))),
            "an initial state has no rank",
        )
    }
}

/// One thread's checker. It evaluates an atom only when an edge needs it.
pub(super) struct EdgeChecker<'e> {
    products: &'e Products,
    machine: &'e Machine<'e>,
    atoms: Vec<Rc<Node>>,
    /// Each atom's truth, with the state or the step that it was found for.
    known: Vec<(u64, bool)>,
    steps: u64,
}

impl<'e> EdgeChecker<'e> {
    pub(super) fn new(products: &'e Products, machine: &'e Machine<'e>) -> Self {
        let atoms: Vec<_> = products.liveness.atoms.iter().map(|atom| machine.code(atom)).collect();
        Self { products, machine, known: vec![(u64::MAX, false); atoms.len()], atoms, steps: 0 }
    }

    /// Checks every edge over the step from `state`, in row `from`, to `next`, in row `to`.
    pub(super) fn check(&mut self, from: u32, state: &Slots, to: u32, next: &Slots) -> Result<()> {
        self.steps += 1;
        let Self { products, machine, atoms, known, steps } = self;
        let mut atom = |index: u32| {
            let (code, known) = (&atoms[index as usize], &mut known[index as usize]);
            let (occasion, world) = match code.level {
                Level::Constant | Level::State => (u64::from(from), World::state(state)),
                _ => (*steps, World::step(state, next)),
            };
            if known.0 != occasion {
                *known = (occasion, machine.holds(code, &world)?);
            }
            Ok(known.1)
        };
        for (case, measures) in products.liveness.cases.iter().zip(&products.measures) {
            machine.heed()?;
            for (node, transitions) in case.nodes.iter().enumerate() {
                for transition in transitions.iter().filter(|_| measures.has((from, node))) {
                    let ends = [(from, node), (to, transition.target as usize)];
                    if !passes(case, measures, transition, ends, &mut atom)? {
                        let name = &machine.model.liveness_properties[case.property as usize].name;
                        let (state, next) = (show(machine, state), show(machine, next));
                        return Err(unfounded(format!(
                            "the ranks for `{name}` fail from {state} to {next}"
                        )));
                    }
                }
            }
        }
        Ok(())
    }
}

/// Whether the transition is no edge here, or one that the measures allow.
fn passes(
    case: &Case,
    measures: &Measures,
    Transition { guard, postponed, .. }: &Transition,
    [source, target]: [ProductNode; 2],
    atom: &mut impl FnMut(u32) -> Result<bool>,
) -> Result<bool> {
    let falls = measures.has(target) && measures.level(target, 0) < measures.level(source, 0);
    if falls || !guard.holds(postponed, atom)? {
        return Ok(true);
    }
    for level in 0..measures.levels {
        let (before, after) = (measures.level(source, level), measures.level(target, level));
        let pair = match after.cmp(&before) {
            _ if after.0 == 0 => None,
            Ordering::Less => return Ok(true),
            Ordering::Equal => case.pairs.get(after.1 as usize),
            Ordering::Greater => None,
        };
        match pair {
            Some(pair) if !pair.response.holds(postponed, atom)? => {
                if pair.request.holds(postponed, atom)? {
                    return Ok(true);
                }
            }
            _ => break,
        }
    }
    Ok(false)
}
