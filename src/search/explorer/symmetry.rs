//! Untrusted. Picks one state out of each orbit of a group of permutations of model values.
//!
//! It is the least, with the variables in a fixed order. Each variable keeps only the permutations
//! that make it least, and that step is cached, so few permutations are ever tried on a state.

use std::cmp::Ordering;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::run::{Machine, Res};
use super::store::{Heap, Tag, Val, hash};

const CACHE_ENTRIES: usize = 1 << 18;

pub(super) struct Group {
    /// Each permutation and its inverse, as maps from the indices of model values. The first is the
    /// identity.
    permutations: Vec<[Vec<Val>; 2]>,
}

impl Group {
    pub(super) fn new(permutations: &[Vec<u32>], heap: &Heap) -> Self {
        let both_ways = |images: &Vec<u32>| {
            let mut inverse = vec![Val::NONE; images.len()];
            for (index, &image) in images.iter().enumerate() {
                inverse[image as usize] = heap.model_value(index);
            }
            [images.iter().map(|&image| heap.model_value(image as usize)).collect(), inverse]
        };
        // Once the run must stop, nothing that is found with a part of the group counts.
        let wanted = permutations
            .iter()
            .enumerate()
            .take_while(|&(index, _)| index == 0 || !heap.must_stop());
        Self { permutations: wanted.map(|(_, images)| both_ways(images)).collect() }
    }
}

/// A set of permutations. A single one has its own index; larger sets are numbered after those.
type Candidates = u32;

#[derive(Clone, Copy, Default)]
struct Entry {
    value: Val,
    candidates: Candidates,
    least: Val,
    survivors: Candidates,
}

/// One worker's tables.
pub(super) struct Symmetry<'g> {
    group: &'g Group,
    sets: Vec<Rc<[u32]>>,
    numbers: FxHashMap<Rc<[u32]>, Candidates>,
    everything: Candidates,
    cache: Vec<Entry>,
}

impl<'g> Symmetry<'g> {
    pub(super) fn new(group: &'g Group) -> Self {
        let (sets, numbers) = Default::default();
        let mut this = Self {
            group,
            sets,
            numbers,
            everything: 0,
            cache: vec![Entry::default(); CACHE_ENTRIES],
        };
        this.everything = this.number(&(0..group.permutations.len() as u32).collect::<Vec<_>>());
        this
    }

    pub(super) fn canonicalise(&mut self, state: &mut [Val], machine: &mut Machine) -> Res<()> {
        // Sets go last: they tend to take the most values, and to be the slowest to permute.
        let mut candidates = self.everything;
        for is_set in [false, true] {
            for value in state.iter_mut().filter(|value| value.is(Tag::Set) == is_set) {
                (*value, candidates) = self.least(*value, candidates, machine)?;
            }
        }
        Ok(())
    }

    fn number(&mut self, permutations: &[u32]) -> Candidates {
        if let &[only] = permutations {
            return only;
        }
        self.numbers.get(permutations).copied().unwrap_or_else(|| {
            let number = (self.group.permutations.len() + self.sets.len()) as Candidates;
            self.sets.push(permutations.into());
            self.numbers.insert(permutations.into(), number);
            number
        })
    }

    fn members(&self, candidates: Candidates) -> Option<Rc<[u32]>> {
        Some(self.sets[(candidates as usize).checked_sub(self.group.permutations.len())?].clone())
    }

    /// The least image of a value, and the candidates that give it.
    #[inline]
    fn least(
        &mut self,
        value: Val,
        candidates: Candidates,
        machine: &mut Machine,
    ) -> Res<(Val, Candidates)> {
        let is_single = (candidates as usize) < self.group.permutations.len();
        if candidates == 0 || !(value.is_compound() || value.is(Tag::Model)) {
            return Ok((value, candidates));
        }
        if is_single && value.is(Tag::Model) {
            return Ok((
                self.group.permutations[candidates as usize][0][value.model_index()],
                candidates,
            ));
        }
        let place = hash(&[value, Val(candidates)]) as usize % CACHE_ENTRIES;
        let entry = self.cache[place];
        if (entry.value, entry.candidates) == (value, candidates) {
            return Ok((entry.least, entry.survivors));
        }
        let (least, survivors) = self.compute(value, candidates, machine)?;
        self.cache[place] = Entry { value, candidates, least, survivors };
        Ok((least, survivors))
    }

    fn compute(
        &mut self,
        value: Val,
        candidates: Candidates,
        machine: &mut Machine,
    ) -> Res<(Val, Candidates)> {
        machine.heed()?;
        if let Ok((domain, _)) = machine.function(value) {
            // The survivors agree on the domain, and then on one result after another.
            let (domain, mut candidates) = self.least(domain, candidates, machine)?;
            let base = machine.begin_function(domain);
            for &key in machine.heap.parts(domain) {
                machine.heed()?;
                let mut result_under = |this: &mut Self, permutation: u32| {
                    let original = this.preimage(key, value, permutation, machine)?;
                    Ok(this.least(machine.apply(value, original)?, permutation, machine)?.0)
                };
                let result;
                (result, candidates) = match self.members(candidates) {
                    None => (result_under(self, candidates)?, candidates),
                    Some(members) => {
                        let images: Res<SmallVec<[_; 24]>> =
                            members.iter().map(|&p| result_under(self, p)).collect();
                        self.minimum(&members, &images?, machine.heap)
                    }
                };
                machine.stack.push(result);
            }
            return Ok((machine.intern(Tag::Function, base)?, candidates));
        }
        if let Some(members) = self.members(candidates) {
            let image = |&permutation: &u32| Ok(self.least(value, permutation, machine)?.0);
            let images: Res<SmallVec<[_; 24]>> = members.iter().map(image).collect();
            return Ok(self.minimum(&members, &images?, machine.heap));
        }
        let base = machine.stack.len();
        for &element in machine.elements(value)? {
            let (image, _) = self.least(element, candidates, machine)?;
            machine.stack.push(image);
        }
        Ok((machine.finish_set(base)?, candidates))
    }

    /// The argument of `function` that the permutation takes to `key`.
    fn preimage(
        &mut self,
        key: Val,
        function: Val,
        permutation: u32,
        machine: &mut Machine,
    ) -> Res {
        if key.is(Tag::Model) {
            return Ok(self.group.permutations[permutation as usize][1][key.model_index()]);
        }
        if key.is_compound() {
            for &argument in machine.heap.parts(machine.function(function)?.0) {
                if self.least(argument, permutation, machine)?.0 == key {
                    return Ok(argument);
                }
            }
        }
        Ok(key)
    }

    fn minimum(&mut self, members: &[u32], images: &[Val], heap: &Heap) -> (Val, Candidates) {
        let lesser = |least: Val, &image: &Val| match heap.compare(image, least) {
            Ordering::Less => image,
            _ => least,
        };
        let least = images.iter().fold(images[0], lesser);
        let survivors = members.iter().zip(images).filter(|&(_, &image)| image == least);
        (least, self.number(&survivors.map(|(&member, _)| member).collect::<SmallVec<[_; 24]>>()))
    }
}
