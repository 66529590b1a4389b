//! Trusted. Looks for one behavior that meets the fairness conditions. Without one, every liveness
//! property holds for no better reason than that.
//!
//! The search walks the product of the steps with an automaton of the fairness, depth first and in a
//! scrambled order. Each time that it has doubled, it looks for a fair cycle in what it has seen. So it
//! seldom sees more than a small part of a model that has such a cycle.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::code::Node;
use super::error::{Cause, Error, Result};
use super::liveness::{Case, Liveness, Transition};
use super::scope::{Slots, World};
use super::sets::all;
use super::{Machine, State, Value};
use language::expr::Level;
use language::model::{Behavior, Formula, Model};

/// Once a step is known to leave the constraints only a warning is at stake, and the search ends after
/// this many nodes.
const PATIENCE: usize = 1 << 12;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fairness {
    /// A fair behavior was found, or the constraints cut a behavior short and the search gave up.
    Possible,
    /// None stays within the constraints, but one that leaves them may be fair.
    OnlyOutside,
    Impossible,
}

/// The model must have at most `most` states.
pub fn fairness(model: &Model, behavior: &Behavior, most: usize) -> Result<Fairness> {
    let mut otherwise = Fairness::Impossible;
    let fairness = Liveness::of_fairness(model)?;
    let (starter, machine) = (Machine::new(model), Machine::new(model));
    let atoms: Vec<_> = fairness.atoms.iter().map(|atom| machine.code(atom)).collect();
    for case in &fairness.cases {
        let mut search =
            Search { machine: &machine, case, atoms: &atoms, most, seen: Seen::default() };
        let mut is_found = false;
        let outcome = starter.each_initial(&starter.code(&behavior.init), &mut |state| {
            is_found = search.explore_from(state.to_vec())?;
            // Only an error ends the enumeration.
            if is_found { Err(Error::new(Cause::Unfounded, "found")) } else { Ok(()) }
        });
        if is_found || outcome.and_then(|()| search.seen.has_fair_cycle(&machine))? {
            return Ok(Fairness::Possible);
        }
        if search.seen.is_cut {
            otherwise = Fairness::OnlyOutside;
        }
    }
    Ok(otherwise)
}

struct Search<'s> {
    machine: &'s Machine<'s>,
    case: &'s Case,
    atoms: &'s [Rc<Node>],
    most: usize,
    seen: Seen,
}

/// A reachable part of the product.
#[derive(Default)]
struct Seen {
    /// By the state, or by its view.
    state_numbers: FxHashMap<State, usize>,
    /// By the number of the state, and the node of the automaton.
    nodes: FxHashMap<(usize, u32), u32>,
    unexpanded: Vec<(u32, State, u32)>,
    expanded: usize,
    edges: Vec<Edge>,
    /// Whether a step leaves the constraints.
    is_cut: bool,
}

#[derive(Clone)]
struct Edge {
    from: u32,
    to: u32,
    marks: Marks,
}

/// For each pair, whether an edge is a request, and whether it is a response.
type Marks = Rc<[(bool, bool)]>;

impl Search<'_> {
    /// Whether the search is over. It may pass a fair cycle by.
    fn explore_from(&mut self, initial: State) -> Result<bool> {
        let state = Slots::of(initial.iter().cloned());
        if self.all_hold(&self.machine.model.constraints, &World::state(&state))? {
            self.node(&initial, 0)?;
        }
        while let Some((number, state, inner)) = self.seen.unexpanded.pop() {
            let first_new = self.seen.unexpanded.len();
            self.machine.heed()?;
            self.expand(number, state, inner)?;
            let Seen { unexpanded, expanded, .. } = &mut self.seen;
            *expanded += 1;
            // Always to take the first step would starve the other processes.
            let new = &mut unexpanded[first_new..];
            let scrambled = (*expanded as u32).wrapping_mul(0x9e37_79b9) >> 8;
            new.rotate_left(scrambled as usize % new.len().max(1));
            let (has_doubled, is_long) = (expanded.is_power_of_two(), *expanded >= PATIENCE);
            if (is_long && self.seen.is_cut)
                || (has_doubled && self.seen.has_fair_cycle(self.machine)?)
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn expand(&mut self, from: u32, state: State, inner: u32) -> Result<()> {
        let (model, now) = (self.machine.model, Slots::of(state.iter().cloned()));
        let mut successors = vec![state.clone()];
        self.machine.successors(&state, &mut |next| {
            successors.push(next.to_vec());
            Ok(())
        })?;
        let mut truths = vec![None; self.atoms.len()];
        for (index, successor) in successors.iter().enumerate() {
            self.machine.heed()?;
            let next = Slots::of(successor.iter().cloned());
            let step = World::step(&now, &next);
            let is_allowed = index == 0
                || self.all_hold(&model.constraints, &World::state(&next))?
                    && self.all_hold(&model.action_constraints, &step)?;
            for (truth, atom) in truths.iter_mut().zip(self.atoms) {
                truth.take_if(|_| atom.level > Level::State);
            }
            for transition in &self.case.nodes[inner as usize] {
                if !is_allowed {
                    self.seen.is_cut = true;
                } else if let Ok(Some(marks)) = self.marks(transition, &step, &mut truths) {
                    let to = self.node(successor, transition.target)?;
                    self.seen.edges.push(Edge { from, to, marks });
                }
            }
        }
        Ok(())
    }

    /// Absent if the transition does not allow the step. A step on which this fails is not used either.
    fn marks(
        &self,
        Transition { guard, postponed, .. }: &Transition,
        step: &World,
        truths: &mut [Option<bool>],
    ) -> Result<Option<Marks>> {
        let atom = &mut |index: u32| match &mut truths[index as usize] {
            Some(truth) => Ok(*truth),
            unknown => Ok(*unknown.insert(self.machine.holds(&self.atoms[index as usize], step)?)),
        };
        if !guard.holds(postponed, atom)? {
            return Ok(None);
        }
        let marks = self.case.pairs.iter().map(|pair| {
            Ok((pair.request.holds(postponed, atom)?, pair.response.holds(postponed, atom)?))
        });
        marks.collect::<Result<_>>().map(Some)
    }

    fn all_hold(&self, formulas: &[Formula], world: &World) -> Result<bool> {
        all(formulas, |formula| self.machine.holds(&self.machine.code(&formula.expr), world))
    }

    fn node(&mut self, state: &[Value], inner: u32) -> Result<u32> {
        let key = match &self.machine.model.view {
            Some(view) => vec![self.machine.evaluate(&view.expr, state, &[])?],
            None => state.to_vec(),
        };
        let Seen { state_numbers, nodes, unexpanded, .. } = &mut self.seen;
        let (states, fresh) = (state_numbers.len(), nodes.len() as u32);
        let number = *state_numbers.entry(key).or_insert(states);
        if number >= self.most {
            return Err(Error::new(Cause::Unfounded, "the model has more states than were stored"));
        }
        Ok(*nodes.entry((number, inner)).or_insert_with(|| {
            unexpanded.push((fresh, state.to_vec(), inner));
            fresh
        }))
    }
}

impl Seen {
    /// A path that takes every edge of a component for ever is fair, unless some pair has a request
    /// there and no response. No fair cycle has such a request, so those edges go, and the rest is
    /// tried again.
    fn has_fair_cycle(&self, machine: &Machine) -> Result<bool> {
        let mut edges = self.edges.clone();
        while !edges.is_empty() {
            let component = components(self.nodes.len(), &edges, machine)?;
            let of = |edge: &Edge| component[edge.from as usize];
            edges.retain(|edge| of(edge) == component[edge.to as usize]);
            edges.sort_by_key(of);
            let mut kept = Vec::new();
            for inside in edges.chunk_by(|a, b| of(a) == of(b)) {
                let is_unanswered = |&pair: &usize| !inside.iter().any(|edge| edge.marks[pair].1);
                let unanswered: Vec<_> = (0..inside[0].marks.len()).filter(is_unanswered).collect();
                let is_calm = |edge: &&Edge| !unanswered.iter().any(|&pair| edge.marks[pair].0);
                if inside.iter().all(|edge| is_calm(&edge)) {
                    return Ok(true);
                }
                kept.extend(inside.iter().filter(is_calm).cloned());
            }
            edges = kept;
        }
        Ok(false)
    }
}

/// For each node, one node of its strongly connected component, by Kosaraju's two passes.
fn components(nodes: usize, edges: &[Edge], machine: &Machine) -> Result<Vec<Option<u32>>> {
    let (mut forward, mut backward) = (vec![Vec::new(); nodes], vec![Vec::new(); nodes]);
    for edge in edges {
        machine.heed()?;
        forward[edge.from as usize].push(edge.to);
        backward[edge.to as usize].push(edge.from);
    }
    let (mut is_entered, mut finished) = (vec![false; nodes], Vec::new());
    // Each with whether its successors have been pushed.
    let mut stack: Vec<_> = (0..nodes as u32).map(|node| (node, false)).collect();
    while let Some((node, is_done)) = stack.pop() {
        machine.heed()?;
        if is_done {
            finished.push(node);
        } else if !std::mem::replace(&mut is_entered[node as usize], true) {
            stack.push((node, true));
            stack.extend(forward[node as usize].iter().map(|&next| (next, false)));
        }
    }
    let mut component = vec![None; nodes];
    let mut stack: Vec<_> = finished.into_iter().map(|node| (node, node)).collect();
    while let Some((node, root)) = stack.pop() {
        machine.heed()?;
        if component[node as usize].is_none() {
            component[node as usize] = Some(root);
            stack.extend(backward[node as usize].iter().map(|&earlier| (earlier, root)));
        }
    }
    Ok(component)
}
