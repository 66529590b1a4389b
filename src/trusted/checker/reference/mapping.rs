//! Trusted. A function with a finite domain.
//!
//! One that a split cell holds is *watched*: its domain is the same in every state, and any look at a
//! result is noted. The fields are private so that nothing can look unnoticed.

use std::cell::Cell;
use std::rc::Rc;

use super::error::Result;
use super::reads::{CellId, Origin};
use super::value::{Bookmark, Set, Value, Values};

#[derive(Clone, Debug)]
pub struct Function {
    domain: Rc<Set>,
    results: Values,
    bookmark: Bookmark,
    watch: Option<Box<Watch>>,
}

#[derive(Clone, Debug)]
pub(super) struct Watch {
    pub(super) origin: Origin,
    /// The cell of the first result. Those of the others follow it.
    pub(super) first: CellId,
    /// The positions that `EXCEPT` has replaced.
    pub(super) edited: u64,
}

impl Function {
    /// The results are in the order of the domain.
    #[inline]
    pub(super) fn new(domain: Rc<Set>, results: Values) -> Rc<Self> {
        assert_eq!(domain.len(), results.len());
        Rc::new(Self { domain, results, bookmark: Cell::default(), watch: None })
    }

    pub(super) fn watched(
        domain: Rc<Set>,
        results: Values,
        bookmark: Bookmark,
        watch: Box<Watch>,
    ) -> Rc<Self> {
        Rc::new(Self { domain, results, bookmark, watch: Some(watch) })
    }

    /// `result` is given each position of the domain in turn.
    #[inline]
    pub(super) fn try_new(
        domain: Rc<Set>,
        mut result: impl FnMut(usize) -> Result<Value>,
    ) -> Result<Rc<Self>> {
        let results = Values::with_capacity(domain.len());
        let mut shared = Rc::new(Self { domain, results, bookmark: Cell::default(), watch: None });
        let function = Rc::get_mut(&mut shared).expect("it was just made");
        for position in 0..function.domain.len() {
            function.results.push(result(position)?);
        }
        Ok(shared)
    }

    /// The function with another result at this position of its domain.
    pub(super) fn with_result(mut self: Rc<Self>, position: usize, result: Value) -> Rc<Self> {
        let own = Rc::make_mut(&mut self);
        (own.results[position], own.bookmark) = (result, Cell::default());
        own.watch.iter_mut().for_each(|watch| watch.edited |= 1 << position);
        self
    }

    #[inline]
    pub fn domain(&self) -> &Rc<Set> {
        &self.domain
    }

    #[inline]
    pub(super) fn watch(&self) -> Option<&Watch> {
        self.watch.as_deref()
    }

    #[inline]
    pub(super) fn bookmark(&self) -> &Bookmark {
        self.watch.iter().for_each(|watch| watch.origin.note());
        &self.bookmark
    }

    #[inline]
    pub fn results(&self) -> &[Value] {
        self.watch.iter().for_each(|watch| watch.origin.note());
        &self.results
    }

    /// A result that is itself watched notes what is read of it.
    #[inline]
    pub(super) fn result(&self, position: usize) -> &Value {
        let result = &self.results[position];
        if let Some(watch) = &self.watch
            && watch.edited >> position & 1 == 0
            && result.watch().is_none()
        {
            watch.origin.reads.note(watch.first + position);
        }
        result
    }

    #[inline]
    pub fn get(&self, argument: &Value) -> Option<&Value> {
        self.domain.position(argument).map(|position| self.result(position))
    }

    pub fn pairs(&self) -> impl Iterator<Item = (&Value, &Value)> {
        self.domain.elements().iter().zip(self.results())
    }
}
