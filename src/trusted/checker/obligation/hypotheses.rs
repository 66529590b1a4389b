//! Trusted. Some of the facts of a proof, in the order in which they came into scope.

use rpds::RedBlackTreeMapSync;

use super::Hypothesis;

/// How many facts came into scope before one.
pub(super) type Position = usize;

/// A clone takes constant time.
#[derive(Clone, Default)]
pub struct Hypotheses(RedBlackTreeMapSync<Position, Hypothesis>);

impl Hypotheses {
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &Hypothesis> {
        self.0.values()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn retain(&mut self, keep: impl Fn(&Hypothesis) -> bool) {
        for (position, _) in self.0.clone().iter().filter(|(_, fact)| !keep(fact)) {
            self.0.remove_mut(position);
        }
    }

    /// The position after the last.
    pub(super) fn end(&self) -> Position {
        self.0.last().map_or(0, |(last, _)| last + 1)
    }

    pub(super) fn get(&self, position: Position) -> Option<Hypothesis> {
        self.0.get(&position).copied()
    }

    pub(super) fn insert(&mut self, position: Position, hypothesis: Hypothesis) {
        self.0.insert_mut(position, hypothesis);
    }

    pub(super) fn remove(&mut self, position: Position) {
        self.0.remove_mut(&position);
    }

    pub(super) fn positions(&self) -> impl Iterator<Item = (Position, Hypothesis)> {
        self.0.iter().map(|(&position, &hypothesis)| (position, hypothesis))
    }

    pub(super) fn without(&self, others: &Self) -> impl Iterator<Item = &Hypothesis> {
        self.0.iter().filter(|(position, _)| !others.0.contains_key(position)).map(|(_, fact)| fact)
    }
}

impl Extend<Hypothesis> for Hypotheses {
    fn extend<I: IntoIterator<Item = Hypothesis>>(&mut self, hypotheses: I) {
        hypotheses.into_iter().for_each(|hypothesis| self.insert(self.end(), hypothesis));
    }
}
