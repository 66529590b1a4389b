//! Untrusted. The states that a search has found, with what it needs to know of each.

use parking_lot::RwLock;

use super::store::{Heap, Packing, Val, Visited};

pub(super) struct States {
    pub(super) variables: usize,
    /// Holds each state's identity, packed.
    pub(super) visited: Visited,
    pub(super) packing: Packing,
    /// Under `VIEW` an identity is not a state, so each has a representative here.
    pub(super) representatives: Option<RwLock<Vec<Val>>>,
}

impl States {
    pub(super) fn new(variables: usize, has_view: bool) -> std::io::Result<Self> {
        let packing = Packing::new(if has_view { 1 } else { variables });
        let visited = Visited::new(packing.width())?;
        Ok(Self { variables, visited, packing, representatives: has_view.then(RwLock::default) })
    }

    pub(super) fn len(&self) -> usize {
        self.visited.len()
    }

    pub(super) fn bytes(&self) -> usize {
        let representatives = self.representatives.as_ref().map_or(0, |rows| rows.read().len());
        self.visited.bytes() + representatives * size_of::<Val>()
    }

    #[inline]
    pub(super) fn read(&self, number: usize, heap: &Heap, state: &mut [Val]) {
        match &self.representatives {
            None => self.packing.unpack(self.visited.row(number), heap, state),
            Some(rows) => {
                state.copy_from_slice(&rows.read()[number * self.variables..][..self.variables])
            }
        }
    }

    pub(super) fn get(&self, number: usize, heap: &Heap) -> Vec<Val> {
        let mut state = vec![Val::NONE; self.variables];
        self.read(number, heap, &mut state);
        state
    }
}
