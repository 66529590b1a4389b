//! Untrusted. The steps between states, each labelled with the truth of every atom.
//!
//! Atoms are evaluated once, during the search. Few combinations of their values occur, so a label is
//! a number, and an automaton's transitions are worked out once for each.

use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::product::Undefined;
use crate::program::AtomShape;
use crate::store::Val;
use crate::trace::Path;
use crate::worker::{Failure, Trouble, Worker};
use checker::Verdict;
use language::Diagnostic;

/// An atom's value. `None` if it cannot be evaluated, which is an error only if it is needed.
pub(super) type Truth = Option<bool>;

/// Two bits for each atom.
#[derive(Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Label(Vec<u64>);

impl Label {
    fn set(&mut self, atom: usize, truth: Truth) {
        let (word, shift) = (&mut self.0[atom / 32], 2 * (atom % 32));
        *word = *word & !(3 << shift) | truth.map_or(2, u64::from) << shift;
    }

    pub(super) fn get(&self, atom: usize) -> Truth {
        let bits = self.0[atom / 32] >> (2 * (atom % 32)) & 3;
        (bits < 2).then_some(bits == 1)
    }
}

/// The numbers of the labels.
#[derive(Default)]
pub(crate) struct Labels(Mutex<FxHashMap<Label, u32>>);

impl Labels {
    /// In the order of their numbers.
    pub(crate) fn numbered(&self) -> Vec<Label> {
        let labels = self.0.lock();
        let mut numbered = Vec::from_iter(labels.iter());
        numbered.sort_unstable_by_key(|&(_, number)| number);
        numbered.into_iter().map(|(label, _)| label.clone()).collect()
    }

    pub(crate) fn restore(&self, numbered: &[Label]) {
        self.0.lock().extend(numbered.iter().cloned().zip(0..));
    }
}

/// One worker's copy of [`Labels`], and its scratch space.
#[derive(Default)]
pub(crate) struct Labeller {
    known: FxHashMap<Label, u32>,
    label: Label,
    /// For each atom, which of the machine's rows are the solutions of its action.
    solutions: Vec<Option<std::ops::Range<usize>>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Edge {
    pub(super) target: u32,
    pub(super) label: u32,
}

/// The edges out of a run of states.
#[derive(Serialize, Deserialize)]
pub(crate) struct Block {
    first: usize,
    degrees: Vec<u32>,
    edges: Vec<Edge>,
}

impl Block {
    pub(crate) fn new(first: usize) -> Self {
        Self { first, degrees: Vec::new(), edges: Vec::new() }
    }

    /// Trims the block, and gives its size in bytes.
    pub(crate) fn finish(&mut self) -> usize {
        self.edges.shrink_to_fit();
        size_of_val(&self.edges[..]) + self.degrees.len() * size_of::<usize>()
    }
}

impl Worker<'_, '_> {
    /// Adds the edges of the state that has just been expanded: a stutter, and one to each target.
    pub(crate) fn label_steps(
        &mut self,
        source: usize,
        targets: &[u32],
        labels: &Labels,
        block: &mut Block,
    ) {
        let (program, stride) = (self.program, self.stride());
        let Labeller { mut known, mut label, mut solutions } = std::mem::take(&mut self.labeller);
        label.0.resize(program.atoms.len().div_ceil(32), 0);
        solutions.clear();
        self.reload();
        for (index, atom) in program.atoms.iter().enumerate() {
            let start = self.machine.rows.len();
            let mut is_listed = true;
            match &atom.shape {
                AtomShape::State => label.set(index, self.holds(&atom.whole).ok()),
                AtomShape::Angle { action: Some(action), .. }
                    if action.run(&mut self.machine).is_err() =>
                {
                    self.machine.recover();
                    is_listed = false;
                }
                _ => {}
            }
            solutions.push(is_listed.then_some(start..self.machine.rows.len()));
        }

        let (state, rows) = (std::mem::take(&mut self.state), std::mem::take(&mut self.successors));
        let steps =
            rows.chunks_exact(stride).map(|row| &row[..stride - 1]).zip(targets.iter().copied());
        let first = block.edges.len();
        for (next, target) in
            [(&state[..], source as u32)].into_iter().chain(steps.filter(|step| step.0 != state))
        {
            if self.machine.heed().is_err() {
                break;
            }
            self.load_next(next);
            for (index, atom) in program.atoms.iter().enumerate() {
                let truth = match (&atom.shape, &solutions[index]) {
                    (AtomShape::State, _) => continue,
                    (AtomShape::Angle { is_total: true, .. }, _) if block.edges.len() == first => {
                        Some(false)
                    }
                    (AtomShape::Angle { moves, .. }, _) if block.edges.len() == first => {
                        moves.holds(&mut self.machine).or_else(|_| self.holds(&atom.whole)).ok()
                    }
                    (AtomShape::Angle { action, moves, .. }, Some(listed)) => {
                        let fits = |row: &[Val]| {
                            row.iter().zip(next).all(|(a, b)| a == b || *a == Val::NONE)
                        };
                        let mut listed =
                            self.machine.rows[listed.clone()].chunks_exact(self.machine.width);
                        if action.is_none() || listed.any(fits) {
                            moves.holds(&mut self.machine).or_else(|_| self.holds(&atom.whole)).ok()
                        } else {
                            Some(false)
                        }
                    }
                    _ => self.holds(&atom.whole).ok(),
                };
                label.set(index, truth);
            }
            let number = known.get(&label).copied().unwrap_or_else(|| {
                let mut all = labels.0.lock();
                let fresh = all.len() as u32;
                *known.entry(label.clone()).or_insert(*all.entry(label.clone()).or_insert(fresh))
            });
            let edge = Edge { target, label: number };
            // Repeats are harmless, so it is enough to look for recent ones.
            if !block.edges[first..].iter().rev().take(32).any(|&old| old == edge) {
                block.edges.push(edge);
            }
        }
        block.degrees.push((block.edges.len() - first) as u32);
        (self.state, self.successors) = (state, rows);
        self.labeller = Labeller { known, label, solutions };
    }

    /// The error of an atom on the step from the end of `path` to `next`, which is added to it.
    pub(crate) fn explain(
        &mut self,
        undefined: Undefined,
        path: &mut Path,
        next: Vec<Val>,
    ) -> Trouble {
        self.load(&path[path.len() - 1]);
        self.load_next(&next);
        let failure = self.holds(&self.program.atoms[undefined.atom].whole).err();
        path.extend((undefined.from != undefined.to).then_some(next));
        Trouble::Failure(failure.unwrap_or_else(view_hides_error))
    }
}

fn view_hides_error() -> Box<Failure> {
    let message =
        "a temporal property cannot be evaluated on a step to a state that the `VIEW` hides";
    let diagnostic =
        Diagnostic::error("tlacert::explore::view", message).help("check it without the `VIEW`");
    Box::new(Failure { verdict: Verdict::Error, diagnostic })
}

/// The order of the initial states, and of each state's edges, does not depend on the workers.
#[derive(Default)]
pub(crate) struct Graph {
    pub(super) initial: Vec<u32>,
    pub(super) labels: Vec<Label>,
    blocks: Vec<Vec<Edge>>,
    /// For each state, its block and where its edges end there.
    places: Vec<(u32, u32)>,
}

/// The first states of a graph.
#[derive(Clone, Copy)]
pub(crate) struct Extent {
    /// Those whose edges count.
    pub expanded: usize,
    /// Those too that the edges lead to.
    pub known: usize,
}

impl Graph {
    /// Adds the edges of the next states, up to the state `end`.
    pub(crate) fn extend(
        &mut self,
        initial: Vec<u32>,
        mut blocks: Vec<Block>,
        labels: &Labels,
        end: usize,
    ) {
        self.initial.extend(initial);
        blocks.retain(|block| block.first < end);
        blocks.sort_unstable_by_key(|block| block.first);
        self.places.reserve_exact(end.saturating_sub(self.places.len()));
        for block in blocks {
            let mut end = 0;
            for degree in &block.degrees {
                end += degree;
                self.places.push((self.blocks.len() as u32, end));
            }
            self.blocks.push(block.edges);
        }
        self.labels = labels.numbered();
    }

    #[inline]
    pub(super) fn edges(&self, state: usize) -> &[Edge] {
        let (block, end) = self.places[state];
        let before = state.checked_sub(1).map(|state| self.places[state]);
        let start = before.filter(|before| before.0 == block).map_or(0, |before| before.1);
        &self.blocks[block as usize][start as usize..end as usize]
    }
}
