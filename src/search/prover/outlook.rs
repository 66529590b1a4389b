//! Untrusted. When more searching on a step is not worth its time.
//!
//! A search that succeeds stays near the sequent, and is slow only because it has many cases. One on
//! a false step soon has a case that nothing closes, and plays ever later moves there.

use super::pool::Generation;
use super::strategy::Strategy;
use super::template::Pulling;
use super::tuning::cap;

pub(super) struct Outlook {
    /// `--effort` asks for every search.
    is_patient: bool,
    /// For the plain strategies and for the extended ones: the ways of pulling quantifiers with
    /// which a search has run out of likely moves.
    exhausted: [Vec<Pulling>; 2],
    has_given_up: bool,
}

impl Outlook {
    pub(super) fn new(is_patient: bool) -> Self {
        Self { is_patient, exhausted: Default::default(), has_given_up: false }
    }

    /// Whether a search was dropped that had moves left.
    pub(super) fn has_given_up(&self) -> bool {
        self.has_given_up
    }

    pub(super) fn exhaust(&mut self, strategy: &Strategy) {
        self.exhausted[usize::from(strategy.is_extended)].push(strategy.pulling);
    }

    /// Strategies that pull quantifiers alike differ only in the order of their moves. The first
    /// still gets its turn.
    pub(super) fn rules_out(&self, strategy: &Strategy) -> bool {
        let exhausted = &self.exhausted[usize::from(strategy.is_extended)];
        let both = [Pulling::Shallow, Pulling::Deep].iter().all(|way| exhausted.contains(way));
        both && !self.is_patient && !strategy.is_first
    }

    /// Whether a strategy gets the next budget, having played moves as late as `reached` in this one.
    pub(super) fn goes_on(
        &mut self,
        strategy: &Strategy,
        tier: usize,
        reached: Generation,
    ) -> bool {
        if reached > cap::PROMISING[0] {
            self.exhaust(strategy);
        }
        let limit = cap::PROMISING[tier.min(1)];
        let goes_on = self.is_patient || reached <= limit || (tier == 0 && strategy.is_first);
        self.has_given_up |= !goes_on && (strategy.is_first || tier > 0);
        goes_on
    }
}
