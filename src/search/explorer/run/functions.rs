//! Untrusted. Operations on functions, which include records and sequences.

use super::{Class, Fault, LARGEST, Machine, Res, Slot};
use crate::store::{Tag, Val};

impl<'m> Machine<'m> {
    /// The domain and the results.
    #[inline(always)]
    pub(crate) fn function(&self, value: Val) -> Res<(Val, &'m [Val])> {
        let parts = if value.is(Tag::Function) { self.heap.parts(value) } else { &[] };
        parts.split_first().map(|(&domain, results)| (domain, results)).ok_or(Fault)
    }

    /// Starts a function on the stack. Its results are to be pushed next.
    #[inline(always)]
    pub(crate) fn begin_function(&mut self, domain: Val) -> usize {
        self.stack.push(domain);
        self.stack.len() - 1
    }

    #[inline(always)]
    pub(crate) fn apply(&self, function: Val, key: Val) -> Res {
        let (domain, results) = self.function(function)?;
        Ok(results[self.heap.position(domain, key).ok_or(Fault)?])
    }

    /// Applies a function to a constant. The slot `hint` has the domain that was last seen here, and
    /// the one after it has the constant's position in that domain.
    #[inline(always)]
    pub(crate) fn field(&mut self, function: Val, key: Val, hint: Slot) -> Res {
        let (domain, results) = self.function(function)?;
        if self.get(hint) != domain {
            self.locate(domain, key, hint)?;
        }
        Ok(results[self.get(hint + 1).0 as usize])
    }

    #[inline(never)]
    fn locate(&mut self, domain: Val, key: Val, hint: Slot) -> Res<()> {
        let position = self.heap.position(domain, key).ok_or(Fault)?;
        self.set(hint, domain);
        self.set(hint + 1, Val(position as u32));
        Ok(())
    }

    /// `1..len`
    #[inline]
    pub(crate) fn indices(&mut self, len: usize) -> Res {
        match self.indices.get(len) {
            Some(&set) if set != Val::NONE => Ok(set),
            _ => self.make_indices(len),
        }
    }

    #[cold]
    fn make_indices(&mut self, len: usize) -> Res {
        let elements: Option<Vec<_>> = (1..=len as i64).map(Val::small).collect();
        let set = self.sorted_set(&elements.ok_or(Fault)?)?;
        self.indices.resize(self.indices.len().max(len + 1), Val::NONE);
        self.indices[len] = set;
        Ok(set)
    }

    #[inline(always)]
    pub(crate) fn sequence(&self, value: Val) -> Res<&'m [Val]> {
        let (domain, results) = self.function(value)?;
        if self.indices.get(results.len()) == Some(&domain) || self.is_indices(domain) {
            Ok(results)
        } else {
            Err(Fault)
        }
    }

    fn is_indices(&self, domain: Val) -> bool {
        let keys = self.heap.parts(domain);
        let is_at = |key: &Val, index| key.as_small() == Some(index as i64);
        let ends = keys.first().zip(keys.last());
        ends.is_none_or(|(first, last)| is_at(first, 1) && is_at(last, keys.len()))
    }

    /// The sequence of the items of both.
    pub(crate) fn concatenate(&mut self, front: &[Val], back: &[Val]) -> Res {
        if front.len() + back.len() > LARGEST {
            return Err(Fault);
        }
        let domain = self.indices(front.len() + back.len())?;
        let base = self.begin_function(domain);
        self.stack.extend_from_slice(front);
        self.stack.extend_from_slice(back);
        self.intern(Tag::Function, base)
    }

    /// `left @@ right`
    pub(crate) fn merge(&mut self, left: Val, right: Val) -> Res {
        let (first, second) = (self.function(left)?, self.function(right)?);
        let domain = self.union(first.0, second.0)?;
        let base = self.begin_function(domain);
        for &key in self.heap.parts(domain) {
            let result = self.apply(left, key).or_else(|Fault| self.apply(right, key))?;
            self.stack.push(result);
        }
        self.intern(Tag::Function, base)
    }

    #[inline]
    pub(crate) fn is(&self, class: Class, value: Val) -> Res<bool> {
        match (class, value.kind()) {
            (Class::Natural, Tag::Integer) => Ok(self.heap.number(value) >= Some(0)),
            (Class::Integer, Tag::Integer)
            | (Class::String, Tag::String)
            | (Class::Set, Tag::Set)
            | (Class::Anything, _) => Ok(true),
            (Class::Sequence, Tag::Function) => Ok(self.sequence(value).is_ok()),
            _ => value.outside(),
        }
    }
}

impl Val {
    /// Whether it is in a set of values of another kind: no, if that is defined at all.
    #[inline(always)]
    pub(crate) fn outside(self) -> Res<bool> {
        if self.is_untyped() { Ok(false) } else { Err(Fault) }
    }
}
