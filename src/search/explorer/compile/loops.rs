//! Untrusted. Closures for the terms that bind a name and go round.

use smallvec::SmallVec;

use super::Compiler;
use super::expression::{binary, push_all, unary};
use super::term::{Loop, Op, Slot, Term};
use crate::run::{Code, Fault, Halt, Machine, Res, Source, found};
use crate::store::{Tag, Val};
use language::model::Native;

impl Compiler<'_> {
    pub(super) fn loop_code(&mut self, kind: Loop, slot: Slot, term: Term) -> Code {
        let [over, body] = [0, 1].map(|index| self.terms[term].operands[index]);
        let gives_values = matches!(kind, Loop::Image | Loop::Function);
        let body = if gives_values { self.code(body) } else { self.test(body) };
        match kind {
            Loop::Forall | Loop::Exists => {
                let (source, decisive) = (self.finished_source(over), kind == Loop::Exists);
                scoped(slot, move |m| {
                    let flow =
                        source.each(m, |m, x| stop_if(body.holds_of(m, slot, x)? == decisive));
                    Ok(Val::boolean(found(flow)? == decisive))
                })
            }
            Loop::Choose => {
                let source = self.finished_source(over);
                scoped(slot, move |m| {
                    let flow = source.each(m, |m, x| stop_if(body.holds_of(m, slot, x)?));
                    if found(flow)? { Ok(m.get(slot)) } else { Err(Fault) }
                })
            }
            Loop::Filter => {
                let source = self.source(over);
                scoped(slot, move |m| {
                    let base =
                        source.gather(m, |m, x| Ok(body.holds_of(m, slot, x)?.then_some(x)))?;
                    m.intern(Tag::Set, base)
                })
            }
            Loop::Image => {
                let source = self.source(over);
                scoped(slot, move |m| {
                    let base = source.gather(m, |m, element| {
                        m.set(slot, element);
                        body.eval(m).map(Some)
                    })?;
                    m.finish_set(base)
                })
            }
            Loop::Function => {
                let domain = self.code(over);
                scoped(slot, move |m| {
                    let domain = domain.eval(m)?;
                    let (keys, base) = (m.elements(domain)?, m.begin_function(domain));
                    m.spend(keys.len() as u64)?;
                    for &key in keys {
                        m.heed()?;
                        m.set(slot, key);
                        push_all(std::slice::from_ref(&body), m)?;
                    }
                    m.intern(Tag::Function, base)
                })
            }
            Loop::AllResults => {
                let function = self.code(over);
                scoped(slot, move |m| {
                    let function = function.eval(m)?;
                    for &result in m.function(function)?.1 {
                        m.heed()?;
                        if !body.holds_of(m, slot, result)? {
                            return Ok(Val::FALSE);
                        }
                    }
                    Ok(Val::TRUE)
                })
            }
            Loop::SelectSeq => {
                let sequence = self.code(over);
                scoped(slot, move |m| {
                    let (sequence, mut selected) =
                        (sequence.eval(m)?, SmallVec::<[Val; 16]>::new());
                    for &item in m.sequence(sequence)? {
                        m.heed()?;
                        selected.extend(body.holds_of(m, slot, item)?.then_some(item));
                    }
                    m.concatenate(&selected, &[])
                })
            }
        }
    }

    /// For a loop that may stop early, and must not thereby miss a failure in its set.
    fn finished_source(&mut self, set: Term) -> Source {
        let is_initial = std::mem::take(&mut self.is_initial);
        let source = self.source(set);
        self.is_initial = is_initial;
        source
    }

    pub(super) fn source(&mut self, set: Term) -> Source {
        let set = self.narrow(set).unwrap_or(set);
        let set = self.enumerated(set);
        if let (Op::Loop(Loop::Filter, slot), &[base, test]) =
            (self.terms[set].op, &*self.terms[set].operands)
            && self.is_initial
        {
            return Source::Filter(Box::new(self.source(base)), slot, self.test(test));
        }
        self.generator(set).unwrap_or_else(|| Source::Set(self.code(set)))
    }

    pub(super) fn generator(&mut self, set: Term) -> Option<Source> {
        let parts = self.terms[set].operands.clone();
        Some(match self.terms[set].op {
            Op::Native(Native::Range) => Source::Range(self.code(parts[0]), self.code(parts[1])),
            Op::PowerSet => Source::Subsets(self.code(parts[0])),
            Op::FunctionSet => Source::Functions(self.code(parts[0]), self.code(parts[1])),
            Op::Product(domain) => {
                Source::Product(domain, parts.iter().map(|&p| self.code(p)).collect())
            }
            _ => return None,
        })
    }
}

fn scoped(slot: Slot, run: impl Fn(&mut Machine) -> Res + Send + Sync + 'static) -> Code {
    Code::new(move |m| m.scoped(slot, |m| run(m)))
}

#[inline(always)]
fn stop_if(condition: bool) -> Result<(), Halt> {
    if condition { Err(Halt::Found) } else { Ok(()) }
}

pub(super) fn fold(
    element: Slot,
    so_far: Slot,
    backward: bool,
    [sequence, first, body]: [Code; 3],
) -> Code {
    binary([sequence, first], move |m, sequence, first| {
        let mut items = m.sequence(sequence)?.iter();
        m.spend(items.len() as u64)?;
        let step = |value, &item: &Val| with_pair(m, [(element, item), (so_far, value)], &body);
        if backward { items.try_rfold(first, step) } else { items.try_fold(first, step) }
    })
}

/// An insertion sort, since the comparison need not be an order.
pub(super) fn sort(left: Slot, right: Slot, [sequence, precedes]: [Code; 2]) -> Code {
    unary([sequence], move |m, sequence| {
        let mut items = SmallVec::<[Val; 16]>::from_slice(m.sequence(sequence)?);
        for mut place in 1..items.len() {
            while place > 0 {
                match with_pair(m, [(left, items[place]), (right, items[place - 1])], &precedes)? {
                    Val::TRUE => items.swap(place, place - 1),
                    Val::FALSE => break,
                    _ => return Err(Fault),
                }
                place -= 1;
            }
        }
        m.concatenate(&items, &[])
    })
}

/// Evaluates `body` with two slots set.
fn with_pair(m: &mut Machine, bindings: [(Slot, Val); 2], body: &Code) -> Res {
    m.heed()?;
    m.scoped(bindings[0].0, |m| {
        m.scoped(bindings[1].0, |m| {
            bindings.iter().for_each(|&(slot, value)| m.set(slot, value));
            body.eval(m)
        })
    })
}
