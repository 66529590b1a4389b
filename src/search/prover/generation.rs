//! Untrusted. How far each term is from the sequent, which orders the moves of a round.

use super::search::Search;
use kernel::Term;

/// How many inferences, weighted, lie between a term and the sequent.
pub(super) type Generation = u32;

impl Search {
    /// Gives `generation` to the terms made since the last stamp.
    pub(super) fn stamp(&mut self, generation: Generation) {
        self.generations.resize(self.terms().len(), generation);
    }

    /// Records that `term` can be reached by `generation`, if that is sooner than was known.
    pub(super) fn reach(&mut self, term: Term, generation: Generation) {
        self.stamp(generation);
        if self.generations[term.index()] > generation {
            self.generations[term.index()] = generation;
            for argument in self.terms().parts(term).1 {
                self.reach(argument, generation);
            }
        }
    }

    /// Records that `term` first matters at `generation`, though it was built earlier as a guess.
    pub(super) fn date(&mut self, term: Term, generation: Generation) {
        self.stamp(generation);
        self.generations[term.index()] = generation;
    }

    pub(super) fn generation(&self, term: Term) -> Generation {
        self.generations.get(term.index()).copied().unwrap_or(0)
    }
}
