//! Seeded choices.

use std::cell::RefCell;
use std::ops::RangeInclusive;

pub struct Dice(RefCell<fastrand::Rng>);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(RefCell::new(fastrand::Rng::with_seed(seed)))
    }

    pub fn among(&self, range: RangeInclusive<usize>) -> usize {
        self.0.borrow_mut().u32(*range.start() as u32..=*range.end() as u32) as usize
    }

    pub fn one_in(&self, cases: usize) -> bool {
        self.among(1..=cases) == 1
    }

    pub fn pick(&self, texts: &[impl AsRef<str>]) -> String {
        texts[self.among(0..=texts.len() - 1)].as_ref().to_owned()
    }

    /// The text, once in so many cases.
    pub fn maybe<'t>(&self, cases: usize, text: &'t str) -> &'t str {
        if self.one_in(cases) { text } else { "" }
    }
}
