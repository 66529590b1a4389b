//! Untrusted. Operations on sets, and their enumeration in canonical order.

use smallvec::{SmallVec, smallvec};

use super::{Code, Fault, Flow, Halt, LARGEST, Machine, Res, Slot};
use crate::store::{Tag, Val};
use checker::reference;

/// Looking for a mixture of kinds takes time. Past this many chances, only one in `SAMPLE` is taken.
const ALWAYS_NOTICED: u64 = 1 << 14;
const SAMPLE: u64 = 251;

/// A set to range over. All but the first are enumerated without being built.
#[derive(Clone)]
pub(crate) enum Source {
    Set(Code),
    Range(Code, Code),
    Subsets(Code),
    Functions(Code, Code),
    Product(Val, Vec<Code>),
    Filter(Box<Source>, Slot, Code),
}

type Visit<'v, 'm> = &'v mut dyn FnMut(&mut Machine<'m>, Val) -> Flow;

impl Source {
    #[inline(always)]
    pub(crate) fn each<'m>(
        &self,
        machine: &mut Machine<'m>,
        mut visit: impl FnMut(&mut Machine<'m>, Val) -> Flow,
    ) -> Flow {
        let Self::Set(set) = self else { return self.generate(machine, &mut visit) };
        let elements = set.elements(machine)?;
        machine.spend(elements.len() as u64)?;
        elements.iter().try_for_each(|&element| {
            machine.heed()?;
            visit(machine, element)
        })
    }

    fn generate<'m>(&self, machine: &mut Machine<'m>, visit: Visit<'_, 'm>) -> Flow {
        match self {
            Self::Set(_) => unreachable!("a built set is not generated"),
            Self::Range(low, high) => {
                (low.number(machine)?..=high.number(machine)?).try_for_each(|n| {
                    machine.spend(1)?;
                    let element = machine.integer(n)?;
                    visit(machine, element)
                })
            }
            Self::Filter(base, slot, test) => base.each(machine, |machine, element| {
                let passes =
                    machine.scoped(*slot, |machine| test.holds_of(machine, *slot, element))?;
                if passes { visit(machine, element) } else { Ok(()) }
            }),
            Self::Subsets(base) => subsets(base.elements(machine)?, machine, visit),
            Self::Functions(domain, range) => {
                let (domain, range) = (domain.eval(machine)?, range.elements(machine)?);
                let factors: SmallVec<[_; 8]> = smallvec![range; machine.elements(domain)?.len()];
                product(domain, &factors, machine, visit)
            }
            Self::Product(domain, factors) => {
                let factors: Res<SmallVec<[_; 8]>> =
                    factors.iter().map(|f| f.elements(machine)).collect();
                product(*domain, &factors?, machine, visit)
            }
        }
    }

    /// Leaves on the stack what `pick` makes of each element, and says where that starts.
    #[inline(always)]
    pub(crate) fn gather<'m>(
        &self,
        machine: &mut Machine<'m>,
        mut pick: impl FnMut(&mut Machine<'m>, Val) -> Res<Option<Val>>,
    ) -> Res<usize> {
        let base = machine.stack.len();
        let flow = self.each(machine, |machine, element| {
            if let Some(picked) = pick(machine, element)? {
                machine.stack.push(picked);
            }
            if machine.stack.len() - base > LARGEST { Err(Halt::Fault) } else { Ok(()) }
        });
        flow.map(|()| base).map_err(|_| Fault)
    }
}

fn subsets<'m>(elements: &[Val], machine: &mut Machine<'m>, visit: Visit<'_, 'm>) -> Flow {
    for size in 0..=elements.len() {
        let mut picks: SmallVec<[usize; 16]> = (0..size).collect();
        loop {
            machine.spend(1)?;
            let base = machine.stack.len();
            machine.stack.extend(picks.iter().map(|&pick| elements[pick]));
            let subset = machine.intern(Tag::Set, base)?;
            visit(machine, subset)?;
            let Some(place) = (0..size).rfind(|&i| picks[i] < elements.len() - size + i) else {
                break;
            };
            let first = picks[place] + 1;
            picks[place..].iter_mut().zip(first..).for_each(|(pick, next)| *pick = next);
        }
    }
    Ok(())
}

fn product<'m>(
    domain: Val,
    factors: &[&[Val]],
    machine: &mut Machine<'m>,
    visit: Visit<'_, 'm>,
) -> Flow {
    if factors.iter().any(|factor| factor.is_empty()) {
        return Ok(());
    }
    let mut digits: SmallVec<[usize; 16]> = smallvec![0; factors.len()];
    loop {
        machine.spend(1)?;
        let base = machine.begin_function(domain);
        machine.stack.extend(factors.iter().zip(&digits).map(|(factor, &digit)| factor[digit]));
        let function = machine.intern(Tag::Function, base)?;
        visit(machine, function)?;
        let Some(place) = (0..digits.len()).rfind(|&i| digits[i] + 1 < factors[i].len()) else {
            return Ok(());
        };
        digits[place] += 1;
        digits[place + 1..].fill(0);
    }
}

impl Code {
    #[inline(always)]
    pub(crate) fn elements<'m>(&self, machine: &mut Machine<'m>) -> Res<&'m [Val]> {
        let set = self.eval(machine)?;
        machine.elements(set)
    }
}

impl<'m> Machine<'m> {
    #[inline(always)]
    pub(crate) fn elements(&self, set: Val) -> Res<&'m [Val]> {
        if set.is(Tag::Set) { Ok(self.heap.parts(set)) } else { Err(Fault) }
    }

    /// The elements must be in canonical order.
    pub(crate) fn sorted_set(&mut self, elements: &[Val]) -> Res {
        self.heap.intern(Tag::Set, elements, &mut self.lease).ok_or(Fault)
    }

    /// The set of what is on the stack from `base` up, in any order and with repeats.
    pub(crate) fn finish_set(&mut self, base: usize) -> Res {
        self.drop_repeats(base);
        self.intern_set(base)
    }

    /// Also sorts.
    #[inline]
    fn drop_repeats(&mut self, base: usize) {
        let heap = self.heap;
        self.stack[base..].sort_unstable_by(|&left, &right| heap.compare(left, right));
        let mut end = base;
        for index in base..self.stack.len() {
            if end == base || self.stack[end - 1] != self.stack[index] {
                self.stack[end] = self.stack[index];
                end += 1;
            }
        }
        self.stack.truncate(end);
    }

    /// Fails if the size of the set depends on whether values of different kinds are equal.
    #[inline]
    fn intern_set(&mut self, base: usize) -> Res {
        let elements = &self.stack[base..];
        if let Some(&first) = elements.iter().find(|element| !element.is_untyped()) {
            self.confirm_absent(elements, first)?;
        }
        if elements.len() > LARGEST {
            return Err(Fault);
        }
        self.intern(Tag::Set, base)
    }

    #[inline]
    pub(crate) fn contains(&self, elements: &[Val], value: Val) -> Res<bool> {
        if self.heap.has(elements, value) {
            return Ok(true);
        }
        self.confirm_absent(elements, value).map(|()| false)
    }

    /// Fails if TLA+ does not say that the value differs from the elements, as `1` from `"a"`.
    #[inline]
    pub(crate) fn confirm_absent(&self, elements: &[Val], value: Val) -> Res<()> {
        match elements.last() {
            Some(&last) if value.is(Tag::Model) || !last.has_tag_of(value) => {
                self.confirm_comparable(last, value)
            }
            _ if value.is_compound() => {
                let chances = self.chances.replace(self.chances.get() + 1);
                if chances < ALWAYS_NOTICED || chances.is_multiple_of(SAMPLE) {
                    self.notice_kinds(elements, value);
                }
                Ok(())
            }
            _ => Ok(()),
        }
    }

    /// Has the reference evaluator compare values that first differ in kind, so that it warns of them.
    /// They are next to one another in the canonical order. `value` is absent from the sorted
    /// elements, or else they are a new set.
    #[cold]
    fn notice_kinds(&self, elements: &[Val], value: Val) {
        let is_mixed = |pair: &[Val; 2]| !self.heap.are_comparable(pair[0], pair[1]);
        let mixed = match self.heap.bisect(elements, value) {
            Ok(_) => elements.windows(2).map(|pair| [pair[0], pair[1]]).find(is_mixed),
            Err(place) => elements[place.saturating_sub(1)..]
                .iter()
                .take(2)
                .map(|&near| [near, value])
                .find(is_mixed),
        };
        if let Some(pair) = mixed.filter(|_| !reference::mixed::was_met()) {
            reference::Value::set(self.export_all(&pair));
        }
    }

    pub(crate) fn is_subset(&self, smaller: Val, larger: Val) -> Res<bool> {
        let larger = self.elements(larger)?;
        for &element in self.elements(smaller)? {
            if !self.contains(larger, element)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    pub(crate) fn union(&mut self, left: Val, right: Val) -> Res {
        let (these, those) = (self.elements(left)?, self.elements(right)?);
        if these.len() < those.len() { self.extend(right, these) } else { self.extend(left, those) }
    }

    /// The set with more elements, which are in canonical order.
    #[inline]
    pub(crate) fn extend(&mut self, set: Val, more: &[Val]) -> Res {
        let (base, mut rest) = (self.stack.len(), self.elements(set)?);
        for &element in more {
            if !self.heap.has(rest, element) {
                let (Ok(before) | Err(before)) = self.heap.bisect(rest, element);
                self.stack.extend_from_slice(&rest[..before]);
                self.stack.push(element);
                rest = &rest[before..];
            }
        }
        if self.stack.len() == base {
            return Ok(set);
        }
        self.stack.extend_from_slice(rest);
        self.intern_set(base)
    }

    /// The elements of `set` that are in `others`, or else those that are not.
    #[inline]
    pub(crate) fn select(&mut self, set: Val, others: &[Val], inside: bool) -> Res {
        let (base, elements) = (self.stack.len(), self.elements(set)?);
        for &element in elements {
            if self.contains(others, element)? == inside {
                self.stack.push(element);
            }
        }
        if self.stack.len() - base == elements.len() {
            self.stack.truncate(base);
            return Ok(set);
        }
        self.intern(Tag::Set, base)
    }

    pub(crate) fn big_union(&mut self, sets: Val) -> Res {
        let base = self.stack.len();
        for &set in self.elements(sets)? {
            let elements = self.elements(set)?;
            self.spend(elements.len() as u64)?;
            self.stack.extend_from_slice(elements);
            if self.stack.len() - base > 2 * LARGEST {
                self.drop_repeats(base);
                (self.stack.len() - base <= LARGEST).then_some(()).ok_or(Fault)?;
            }
        }
        self.finish_set(base)
    }
}
