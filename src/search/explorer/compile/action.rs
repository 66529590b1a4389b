//! Untrusted. Terms to closures that enumerate the next states which satisfy them.
//!
//! An action is compiled together with what follows it. It assigns a primed variable that has no
//! value yet, runs what follows, and takes the assignment back.

use std::rc::Rc;

use super::footprint::Primes;
use super::term::{Loop, Op, Slot, Term};
use super::{Compiler, STEP_VISITS};
use crate::run::{Code, Flow, Halt, Machine, Step};
use crate::store::Val;

/// The most terms of an unrolled quantifier in an action.
const UNROLLED: usize = 20_000;
/// A guard that costs less than this is tested before the action's cache is.
const CHEAP_GUARD: u32 = 16;

/// What happens once an action is satisfied.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Ending {
    Stop,
    /// Adds a row of the next values of all variables and shadows, some of which may be none.
    Partial,
    /// Adds a row of the next state and then the number of the action.
    Successor,
}

#[derive(Clone, Default)]
pub(super) struct Context {
    /// What may have been assigned already.
    pub(super) assigned: Primes,
    /// The keys of the nearest cache around.
    pub(super) keys: Option<Rc<[Term]>>,
    /// Whether this is still one of the alternatives of `Next`, whose steps are counted.
    pub(super) is_top: bool,
}

pub(super) fn ending(ending: Ending) -> Step {
    match ending {
        Ending::Stop => Step::new(|_| Err(Halt::Found)),
        Ending::Partial => Step::new(|m| {
            m.rows.extend_from_slice(&m.slots[m.width..2 * m.width]);
            Ok(m.make_room()?)
        }),
        Ending::Successor => Step::new(|m| {
            let next = &m.slots[m.width..m.width + m.model.variables.len()];
            if next.contains(&Val::NONE) {
                return Err(Halt::Fault);
            }
            m.rows.extend_from_slice(next);
            m.rows.push(Val(m.action));
            Ok(m.make_room()?)
        }),
    }
}

#[inline(always)]
fn assign(m: &mut Machine, slot: Slot, value: Val, is_kept: bool, then: &Step) -> Flow {
    m.set(slot, value);
    m.kept[slot as usize - m.width] = is_kept;
    let flow = then.run(m);
    m.set(slot, Val::NONE);
    flow
}

impl Compiler<'_> {
    pub(crate) fn action(&mut self, term: Term, end: Ending) -> Step {
        let mut context = Context { is_top: end == Ending::Successor, ..Context::default() };
        if self.terms[term].op == Op::Compose {
            context.assigned = self.all_primes().into_iter().collect();
        }
        self.step(term, &context, ending(end))
    }

    /// As [`Compiler::action`], for a predicate that describes the initial states.
    pub(crate) fn initial(&mut self, predicate: Term) -> Step {
        let primed = self.prime(predicate);
        self.is_initial = true;
        let step = self.step(primed, &Context::default(), ending(Ending::Successor));
        self.is_initial = false;
        step
    }

    pub(super) fn step(&mut self, term: Term, context: &Context, then: Step) -> Step {
        self.visits += STEP_VISITS;
        if self.gives_up() {
            return Step::new(|_| Err(Halt::Fault));
        }
        let term = self.narrow(term).unwrap_or(term);
        let (op, parts) = (self.terms[term].op, self.terms[term].operands.clone());
        if !matches!(op, Op::And | Op::Loop(Loop::Exists, _))
            || !self.assigns(term)
            || self.is_initial
            || self.has_effect(term)
            || (context.is_top && self.has_named_alternative(term))
        {
            return self.uncached(term, context, then);
        }
        if let Some(unrolled) = self.unroll(Loop::Exists, term, UNROLLED) {
            return self.step(unrolled, context, then);
        }
        let is_guard =
            |part: &&Term| !self.is_action(**part) && self.terms[**part].cost < CHEAP_GUARD;
        let guards = if op == Op::And { parts.iter().take_while(is_guard).count() } else { 0 };
        if guards > 0 {
            let rest = self.make(Op::And, &parts[guards..]);
            let rest = self.step(rest, &Context { is_top: false, ..context.clone() }, then);
            return self.guarded(&parts[..guards], rest);
        }

        let footprint = self.footprint(term);
        let mut reads = footprint.reads.clone();
        for &slot in context.assigned.intersection(&footprint.touched) {
            reads.push(self.slot(slot));
        }
        for &slot in context.assigned.intersection(&footprint.kept) {
            reads.extend([self.slot(slot), self.slot(slot - self.terms.width)]);
        }
        let reads = self.terms.cover(reads, 3);
        match self.keys(reads, self.terms[term].cost / 2, false) {
            Some(keys) if context.keys.as_deref() != Some(&keys[..]) => {
                self.cached_step(term, keys, context, then)
            }
            _ => self.uncached(term, context, then),
        }
    }

    fn guarded(&mut self, tests: &[Term], then: Step) -> Step {
        // A costly run of tests may share one cache.
        let cheap = tests.iter().take_while(|&&test| self.terms[test].cost < CHEAP_GUARD).count();
        let rest = (cheap < tests.len()).then(|| self.make(Op::And, &tests[cheap..]));
        then.guarded(tests[..cheap].iter().chain(&rest).map(|&test| self.test(test)).collect())
    }

    pub(super) fn uncached(&mut self, term: Term, context: &Context, then: Step) -> Step {
        let (op, parts) = (self.terms[term].op, self.terms[term].operands.clone());
        if let Op::Named(definition) = op {
            if !context.is_top
                || self.has_named_alternative(parts[0]) && !self.has_bare_alternative(parts[0])
            {
                return self.step(parts[0], context, then);
            }
            let number = *self.action_numbers.entry(definition).or_insert_with(|| {
                self.action_names.push(definition);
                self.action_names.len() as u32
            });
            return self.step(parts[0], context, then).numbered(number);
        }
        if !self.assigns(term) {
            return self.guarded(&[term], then);
        }
        match op {
            Op::And => self.conjunction(&parts, context, then),
            Op::Or => {
                let branches: Vec<_> =
                    parts.iter().map(|&part| self.step(part, context, then.clone())).collect();
                Step::new(move |m| {
                    m.heed()?;
                    branches.iter().try_for_each(|branch| branch.run(m))
                })
            }
            Op::If => {
                let condition = self.code(parts[0]);
                let [yes, no] = [1, 2].map(|index| self.step(parts[index], context, then.clone()));
                Step::new(move |m| if condition.holds(m)? { yes.run(m) } else { no.run(m) })
            }
            Op::Loop(kind, slot) => match self.unroll(kind, term, UNROLLED) {
                Some(unrolled) => self.step(unrolled, context, then),
                None if kind == Loop::Exists => {
                    let (source, body) =
                        (self.source(parts[0]), self.step(parts[1], context, then));
                    Step::new(move |m| {
                        m.scoped(slot, |m| {
                            source.each(m, |m, element| {
                                m.set(slot, element);
                                body.run(m)
                            })
                        })
                    })
                }
                None => self.for_all(slot, parts[0], parts[1], then),
            },
            Op::Compose if self.reads_flexible(term) => Step::new(|_| Err(Halt::Fault)),
            Op::Compose => self.composition(parts[0], parts[1], then),
            _ => self.assignment(term, context, then),
        }
    }

    fn conjunction(&mut self, parts: &[Term], context: &Context, then: Step) -> Step {
        #[derive(PartialEq)]
        enum Role {
            Test,
            Keep,
            Other,
        }
        let (keys, mut assigned) = (&context.keys, context.assigned.clone());
        let mut conjuncts = Vec::new();
        for &part in parts {
            let role = match self.keeps(part) {
                Some(slot) if !assigned.contains(&slot) => Role::Keep,
                _ if self.assigns(part) => Role::Other,
                _ => Role::Test,
            };
            // Only the variables that a conjunct mentions matter to it.
            let mentioned = self.primes(part).filter(|slot| assigned.contains(slot)).collect();
            conjuncts.push((
                part,
                role,
                Context { assigned: mentioned, keys: keys.clone(), is_top: false },
            ));
            assigned.extend(self.primes(part));
        }
        conjuncts.chunk_by(|a, b| a.1 == b.1 && a.1 != Role::Other).rev().fold(then, |then, run| {
            let terms: Vec<_> = run.iter().map(|conjunct| conjunct.0).collect();
            match run[0].1 {
                Role::Test => self.guarded(&terms, then),
                Role::Keep => {
                    keep(terms.iter().filter_map(|&term| self.keeps(term)).collect(), then)
                }
                Role::Other => self.step(terms[0], &run[0].2, then),
            }
        })
    }

    fn assignment(&mut self, term: Term, context: &Context, then: Step) -> Step {
        let [target, right] = [0, 1].map(|index| self.terms[term].operands[index]);
        let slot = self.next_slot(target).expect("it assigns");
        let assignment = match self.terms[term].op {
            Op::Equal => {
                let (value, is_kept, then) =
                    (self.code(right), self.keeps(term).is_some(), then.clone());
                Step::new(move |m| {
                    let value = value.eval(m)?;
                    assign(m, slot, value, is_kept, &then)
                })
            }
            op => {
                let set =
                    if op == Op::Subseteq { self.make(Op::PowerSet, &[right]) } else { right };
                let (source, then) = (self.source(set), then.clone());
                Step::new(move |m| source.each(m, |m, value| assign(m, slot, value, false, &then)))
            }
        };
        if !context.assigned.contains(&slot) {
            return assignment;
        }
        let test: Code = self.code(term);
        Step::new(move |m| match m.get(slot) {
            Val::NONE => assignment.run(m),
            _ if test.holds(m)? => then.run(m),
            _ => Ok(()),
        })
    }
}

fn keep(slots: Vec<Slot>, then: Step) -> Step {
    Step::new(move |m| {
        for &slot in &slots {
            let variable = slot as usize - m.width;
            m.set(slot, m.slots[variable]);
            m.kept[variable] = true;
        }
        let flow = then.run(m);
        slots.iter().for_each(|&slot| m.set(slot, Val::NONE));
        flow
    })
}
