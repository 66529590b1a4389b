//! Untrusted. The library operators that are often hot. The rest go to the reference evaluator.

use super::{Fault, Machine, Res};
use crate::store::{Tag, Val};
use language::model::Native;

impl Machine<'_> {
    #[inline(always)]
    pub(crate) fn native(&mut self, native: Native, arguments: &[Val]) -> Res {
        let is_text = arguments.first().is_some_and(|first| first.kind() == Tag::String);
        match (native, arguments) {
            (Native::Pair, &[key, result]) => {
                let domain = self.sorted_set(&[key])?;
                self.heap.intern(Tag::Function, &[domain, result], &mut self.lease).ok_or(Fault)
            }
            _ if is_text => self.delegate(native, arguments),
            (Native::Len, &[sequence]) => self.integer(self.sequence(sequence)?.len() as i64),
            (Native::Head, &[sequence]) => self.sequence(sequence)?.first().copied().ok_or(Fault),
            (Native::Tail, &[sequence]) => {
                self.concatenate(self.sequence(sequence)?.get(1..).ok_or(Fault)?, &[])
            }
            (Native::Append, &[sequence, item]) => {
                self.concatenate(self.sequence(sequence)?, &[item])
            }
            (Native::Concat, &[front, back]) => {
                self.concatenate(self.sequence(front)?, self.sequence(back)?)
            }
            (Native::SubSeq, &[sequence, from, to]) => {
                let items = self.sequence(sequence)?;
                let (from, to) = from.as_small().zip(to.as_small()).ok_or(Fault)?;
                let range = if from > to { 0..0 } else { (from - 1) as usize..to as usize };
                self.concatenate(items.get(range).ok_or(Fault)?, &[])
            }
            (Native::Cardinality, &[set]) => self.integer(self.elements(set)?.len() as i64),
            (Native::IsFiniteSet, &[set]) => self.elements(set).map(|_| Val::TRUE),
            (Native::SetToSeq, &[set]) => self.concatenate(self.elements(set)?, &[]),
            (Native::Merge, &[left, right]) => self.merge(left, right),
            (Native::Min | Native::Max, &[set]) => {
                let elements = self.elements(set)?;
                let (&least, &greatest) = elements.first().zip(elements.last()).ok_or(Fault)?;
                self.heap.number(least).and(self.heap.number(greatest)).ok_or(Fault)?;
                Ok(if native == Native::Min { least } else { greatest })
            }
            _ => self.delegate(native, arguments),
        }
    }
}
