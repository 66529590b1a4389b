//! Untrusted. Terms to closures that enumerate the next states which satisfy them.
//!
//! An action is compiled together with what follows it. It assigns a primed variable that has no
//! value yet, runs what follows, and takes the assignment back.

use std::collections::BTreeSet;
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::term::{Loop, Op, Slot, Term};
use super::{Compiler, key_of};
use crate::explorer::run::{Code, Fault, Flow, Halt, Machine, Step};
use crate::explorer::store::Val;

/// The most elements, and the most terms in all, of an unrolled quantifier in an action.
const UNROLLED: (usize, usize) = (64, 40_000);
/// A guard that costs less than this is tested before the action's cache is.
const CHEAP_GUARD: u32 = 16;
/// The most words of rows that one enumeration may produce, and that a cache keeps for one key.
const MAX_ROWS: usize = 1 << 29;
const MAX_RECORD: usize = 1 << 12;
/// In a record: the variable is unchanged, whatever its value. No value has these bits.
const KEPT: Val = Val(1);

/// What happens once an action is satisfied.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Ending {
    Stop,
    /// Adds a row of the next values of all variables and shadows, some of which may be none.
    Partial,
    /// Adds a row of the next state and then the number of the action.
    Successor,
}

/// The slots of some variables' next values.
type Primes = BTreeSet<Slot>;

#[derive(Clone, Default)]
struct Footprint {
    /// Leaves out what is read only to keep it unchanged.
    reads: Vec<Term>,
    kept: Primes,
    /// Those mentioned in any other way.
    touched: Primes,
}

#[derive(Default)]
pub(super) struct Analysis {
    assigns: FxHashMap<Term, bool>,
    footprints: FxHashMap<Term, Rc<Footprint>>,
    /// An action has one cache, be it part of `Next`, of a fairness condition or of `ENABLED`.
    caches: FxHashMap<(Term, Vec<Term>), usize>,
}

#[derive(Clone, Default)]
struct Context {
    /// What may have been assigned already.
    assigned: Primes,
    /// The keys of the nearest cache around.
    keys: Option<Vec<Term>>,
    /// Whether this is still one of the alternatives of `Next`, whose steps are counted.
    is_top: bool,
}

fn step(run: impl Fn(&mut Machine) -> Flow + Send + Sync + 'static) -> Step {
    Arc::new(run)
}

fn ending(ending: Ending) -> Step {
    match ending {
        Ending::Stop => step(|_| Err(Halt::Found)),
        Ending::Partial => step(|m| {
            m.rows.extend_from_slice(&m.slots[m.width..2 * m.width]);
            if m.rows.len() > MAX_ROWS { Err(Halt::Fault) } else { Ok(()) }
        }),
        Ending::Successor => step(|m| {
            let next = &m.slots[m.width..m.width + m.model.variables.len()];
            if next.contains(&Val::NONE) || m.rows.len() > MAX_ROWS {
                return Err(Halt::Fault);
            }
            m.rows.extend_from_slice(next);
            m.rows.push(Val(m.action));
            Ok(())
        }),
    }
}

#[inline(always)]
fn assign(m: &mut Machine, slot: Slot, value: Val, is_kept: bool, then: &Step) -> Flow {
    m.set(slot, value);
    m.kept[slot as usize - m.width] = is_kept;
    let flow = then(m);
    m.set(slot, Val::NONE);
    flow
}

/// Runs `then` with each record on the stack from `base` up, which it removes. A record has a word
/// for each of `slots`, and gives a value only to those that have none.
fn replay(m: &mut Machine, slots: &[Slot], base: usize, then: &Step) -> Flow {
    let end = m.stack.len();
    m.stack.extend(slots.iter().map(|&slot| m.slots[slot as usize]));
    let flow = (base..end).step_by(slots.len()).try_for_each(|record| {
        for (index, &slot) in slots.iter().enumerate() {
            if m.stack[end + index] == Val::NONE {
                let (value, variable) = (m.stack[record + index], slot as usize - m.width);
                m.kept[variable] = value == KEPT;
                m.set(slot, if value == KEPT { m.slots[variable] } else { value });
            }
        }
        then(m)
    });
    for (&slot, at) in slots.iter().zip(end..) {
        m.set(slot, m.stack[at]);
    }
    m.stack.truncate(base);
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
        // It runs once, so a cache on it would only hold its results twice.
        self.uncached(primed, &Context::default(), ending(Ending::Successor))
    }

    fn all_primes(&self) -> Vec<Slot> {
        (self.terms.width..2 * self.terms.width).collect()
    }

    fn primes(&self, term: Term) -> impl Iterator<Item = Slot> {
        let roots = self.terms[term].reads.iter().map(|&path| self.terms.root(path));
        roots.filter(|&slot| self.terms.is_next(slot))
    }

    pub(super) fn next_slot(&self, term: Term) -> Option<Slot> {
        match self.terms[term].op {
            Op::Slot(slot) if self.terms.is_next(slot) => Some(slot),
            _ => None,
        }
    }

    /// The slot of `x'`, if the term is `x' = x`.
    fn keeps(&self, term: Term) -> Option<Slot> {
        let (Op::Equal, &[next, now]) = (self.terms[term].op, &*self.terms[term].operands) else {
            return None;
        };
        self.next_slot(next).filter(|slot| self.terms[now].op == Op::Slot(slot - self.terms.width))
    }

    /// Whether it may give a variable its next value. If not, it is just a test.
    fn assigns(&mut self, term: Term) -> bool {
        if let Some(&known) = self.actions.assigns.get(&term) {
            return known;
        }
        let parts = self.terms[term].operands.clone();
        let assigns = match self.terms[term].op {
            Op::Equal | Op::In | Op::Subseteq => self.next_slot(parts[0]).is_some(),
            Op::And | Op::Or | Op::Named(_) => parts.iter().any(|&part| self.assigns(part)),
            Op::If | Op::Loop(Loop::Exists | Loop::Forall, _) => {
                parts[1..].iter().any(|&part| self.assigns(part))
            }
            op => op == Op::Compose,
        };
        self.actions.assigns.insert(term, assigns);
        assigns
    }

    fn has_named_alternative(&self, term: Term) -> bool {
        let parts = &self.terms[term].operands;
        match self.terms[term].op {
            Op::Named(_) => true,
            Op::Or | Op::If | Op::Loop(Loop::Exists, _) => {
                parts.iter().any(|&part| self.has_named_alternative(part))
            }
            _ => false,
        }
    }

    fn footprint(&mut self, term: Term) -> Rc<Footprint> {
        if let Some(known) = self.actions.footprints.get(&term) {
            return known.clone();
        }
        let (op, mut whole) = (self.terms[term].op, Footprint::default());
        let is_composite =
            matches!(op, Op::And | Op::Or | Op::If | Op::Named(_) | Op::Loop(Loop::Exists, _));
        if let Some(slot) = self.keeps(term) {
            whole.kept.insert(slot);
        } else if is_composite && self.assigns(term) {
            for (index, &part) in self.terms[term].operands.clone().iter().enumerate() {
                let part = if index == 0 && matches!(op, Op::If | Op::Loop(..)) {
                    Rc::new(self.plain_footprint(part))
                } else {
                    self.footprint(part)
                };
                let is_free = |path: &&Term| !op.binds(index).contains(&self.terms[**path].root);
                whole.reads.extend(part.reads.iter().filter(is_free));
                // Where a variable is both kept and otherwise mentioned, its value matters.
                let is_alternative = op == Op::Or || (op == Op::If && index == 2);
                let earlier = match (is_alternative, op) {
                    (false, _) => whole.clone(),
                    (true, Op::If) => self.plain_footprint(self.terms[term].operands[0]),
                    (true, _) => Footprint::default(),
                };
                let both = &(&earlier.kept & &part.touched) | &(&earlier.touched & &part.kept);
                whole.reads.extend(both.iter().map(|slot| self.slot(slot - self.terms.width)));
                whole.kept.extend(&part.kept);
                whole.touched.extend(&part.touched);
            }
            whole.reads = self.terms.cover(whole.reads, 3);
        } else {
            whole = self.plain_footprint(term);
        }
        self.actions.footprints.entry(term).or_insert(Rc::new(whole)).clone()
    }

    fn plain_footprint(&self, term: Term) -> Footprint {
        let reads = self.terms[term].reads.iter().copied();
        let reads = reads.filter(|&path| !self.terms.is_next(self.terms.root(path))).collect();
        Footprint { reads, kept: Primes::new(), touched: self.primes(term).collect() }
    }

    fn step(&mut self, term: Term, context: &Context, then: Step) -> Step {
        let (op, parts) = (self.terms[term].op, self.terms[term].operands.clone());
        if !matches!(op, Op::And | Op::Loop(Loop::Exists, _))
            || !self.assigns(term)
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
            Some(keys) if context.keys.as_ref() != Some(&keys) => {
                self.cached_step(term, keys, context, then)
            }
            _ => self.uncached(term, context, then),
        }
    }

    fn cached_step(&mut self, term: Term, keys: Vec<Term>, context: &Context, then: Step) -> Step {
        let slots: Vec<_> = self.primes(term).collect::<Primes>().into_iter().collect();
        let key_codes: Vec<_> = keys.iter().map(|&key| self.plain(key)).collect();
        let site = match self.actions.caches.get(&(term, keys.clone())) {
            Some(&site) => site,
            None => self.add_cache(),
        };
        self.actions.caches.insert((term, keys.clone()), site);

        let recording = self.fresh();
        let (written, direct) = (slots.clone(), then.clone());
        let record = step(move |m| {
            if m.get(recording) != Val::TRUE {
                return direct(m);
            }
            if m.rows.len() > m.record_limit {
                return Err(Halt::Found);
            }
            for &slot in &written {
                let is_kept = m.get(slot) != Val::NONE && m.kept[slot as usize - m.width];
                m.rows.push(if is_kept { KEPT } else { m.get(slot) });
            }
            Ok(())
        });
        let body = self.uncached(term, &Context { keys: Some(keys), ..context.clone() }, record);

        step(move |m| {
            if m.caches[site].sleeps() {
                return body(m);
            }
            let key = key_of(&key_codes, m);
            let entry = m.caches[site].get(&key).ok_or(Fault).or_else(|Fault| {
                m.miss(site, &key, |m| {
                    let (start, height) = (m.rows.len(), m.stack.len());
                    let outer = std::mem::replace(&mut m.record_limit, start + MAX_RECORD);
                    let flow = m.scoped(recording, |m| {
                        m.set(recording, Val::TRUE);
                        body(m)
                    });
                    m.record_limit = outer;
                    m.stack.truncate(height);
                    let entry = flow.map(|()| m.caches[site].record(&m.rows[start..]));
                    m.rows.truncate(start);
                    entry.map_err(|_| Fault)
                })
            });
            // An action with too many results, or one that fails part of the way, just runs.
            let Ok(entry) = entry else {
                m.caches[site].nap();
                return body(m);
            };
            let (base, records) = (m.stack.len(), m.caches[site].records(entry));
            if records.is_empty() {
                return Ok(());
            }
            m.stack.extend_from_slice(records);
            replay(m, &slots, base, &then)
        })
    }

    fn guarded(&mut self, tests: &[Term], then: Step) -> Step {
        let test = self.make(Op::And, tests);
        if let (Op::Equal, &[left, right]) = (self.terms[test].op, &*self.terms[test].operands)
            && let Some(right) = self.terms.constant(right)
        {
            let left = self.code(left);
            return step(move |m| {
                let left = left.eval(m)?;
                if m.equal(left, right)? { then(m) } else { Ok(()) }
            });
        }
        let test = self.code(test);
        step(move |m| if test.holds(m)? { then(m) } else { Ok(()) })
    }

    fn uncached(&mut self, term: Term, context: &Context, then: Step) -> Step {
        let (op, parts) = (self.terms[term].op, self.terms[term].operands.clone());
        if let Op::Named(definition) = op {
            if !context.is_top
                || self.has_named_alternative(parts[0]) && !self.has_bare_alternative(parts[0])
            {
                return self.step(parts[0], context, then);
            }
            if !self.action_names.contains(&definition) {
                self.action_names.push(definition);
            }
            let number =
                self.action_names.iter().take_while(|&&name| name != definition).count() as u32 + 1;
            let body = self.step(parts[0], context, then);
            return step(move |m| {
                let outer = std::mem::replace(&mut m.action, number);
                let flow = body(m);
                m.action = outer;
                flow
            });
        }
        if !self.assigns(term) {
            return self.guarded(&[term], then);
        }
        match op {
            Op::And => self.conjunction(&parts, context, then),
            Op::Or => {
                let branches: Vec<_> =
                    parts.iter().map(|&part| self.step(part, context, then.clone())).collect();
                step(move |m| branches.iter().try_for_each(|branch| branch(m)))
            }
            Op::If => {
                let condition = self.code(parts[0]);
                let [yes, no] = [1, 2].map(|index| self.step(parts[index], context, then.clone()));
                step(move |m| if condition.holds(m)? { yes(m) } else { no(m) })
            }
            Op::Loop(kind, slot) => match self.unroll(kind, term, UNROLLED) {
                Some(unrolled) => self.step(unrolled, context, then),
                None if kind == Loop::Exists => {
                    let (source, body) =
                        (self.source(parts[0]), self.step(parts[1], context, then));
                    step(move |m| {
                        m.scoped(slot, |m| {
                            source.each(m, |m, element| {
                                m.set(slot, element);
                                body(m)
                            })
                        })
                    })
                }
                None => self.for_all(slot, parts[0], parts[1], then),
            },
            Op::Compose => self.composition(parts[0], parts[1], then),
            _ => self.assignment(term, context, then),
        }
    }

    /// Whether one of its alternatives is not a named action.
    fn has_bare_alternative(&self, term: Term) -> bool {
        let parts = &self.terms[term].operands;
        match self.terms[term].op {
            Op::Named(_) => false,
            Op::Or => parts.iter().any(|&part| self.has_bare_alternative(part)),
            Op::If | Op::Loop(Loop::Exists, _) => {
                parts[1..].iter().any(|&part| self.has_bare_alternative(part))
            }
            _ => true,
        }
    }

    fn conjunction(&mut self, parts: &[Term], context: &Context, then: Step) -> Step {
        #[derive(PartialEq)]
        enum Role {
            Test,
            Keep,
            Other,
        }
        let mut context = Context { is_top: false, ..context.clone() };
        let mut conjuncts = Vec::new();
        for &part in parts {
            let role = match self.keeps(part) {
                Some(slot) if !context.assigned.contains(&slot) => Role::Keep,
                _ if self.assigns(part) => Role::Other,
                _ => Role::Test,
            };
            conjuncts.push((part, role, context.clone()));
            context.assigned.extend(self.primes(part));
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
                step(move |m| {
                    let value = value.eval(m)?;
                    assign(m, slot, value, is_kept, &then)
                })
            }
            op => {
                let set =
                    if op == Op::Subseteq { self.make(Op::PowerSet, &[right]) } else { right };
                let (source, then) = (self.source(set), then.clone());
                step(move |m| source.each(m, |m, value| assign(m, slot, value, false, &then)))
            }
        };
        if !context.assigned.contains(&slot) {
            return assignment;
        }
        let test: Code = self.code(term);
        step(move |m| match m.get(slot) {
            Val::NONE => assignment(m),
            _ if test.holds(m)? => then(m),
            _ => Ok(()),
        })
    }

    /// `\A x \in S : A` for a set that varies: each element extends the partial states so far.
    fn for_all(&mut self, slot: Slot, set: Term, body: Term, then: Step) -> Step {
        let slots = self.all_primes();
        let context = Context { assigned: slots.iter().copied().collect(), ..Context::default() };
        let (source, body) = (self.source(set), self.step(body, &context, ending(Ending::Partial)));
        step(move |m| {
            let mut partial = m.next_mut().to_vec();
            m.scoped(slot, |m| {
                source.each(m, |m, element| {
                    m.set(slot, element);
                    partial = extensions(m, &slots, &partial, &body)?;
                    Ok(())
                })
            })?;
            replay_rows(m, &slots, &partial, &then)
        })
    }

    fn composition(&mut self, first: Term, second: Term, then: Step) -> Step {
        let slots = self.all_primes();
        let context = Context { assigned: slots.iter().copied().collect(), ..Context::default() };
        let first = self.step(first, &Context::default(), ending(Ending::Partial));
        let second = self.step(second, &context, ending(Ending::Partial));
        step(move |m| {
            let (width, given) = (m.width, m.next_mut().to_vec());
            let ends = m.aside(|m| {
                m.next_mut().fill(Val::NONE);
                let (mut ends, unassigned) = (Vec::new(), vec![Val::NONE; width]);
                for middle in extensions(m, &slots, &unassigned, &first)?.chunks(width) {
                    if middle[..m.model.variables.len()].contains(&Val::NONE) {
                        return Err(Halt::Fault);
                    }
                    m.slots[..width].copy_from_slice(middle);
                    ends.extend(extensions(m, &slots, &given, &second)?);
                }
                Ok(ends)
            })?;
            replay_rows(m, &slots, &ends, &then)
        })
    }
}

fn keep(slots: Vec<Slot>, then: Step) -> Step {
    step(move |m| {
        for &slot in &slots {
            let variable = slot as usize - m.width;
            m.set(slot, m.slots[variable]);
            m.kept[variable] = true;
        }
        let flow = then(m);
        slots.iter().for_each(|&slot| m.set(slot, Val::NONE));
        flow
    })
}

fn replay_rows(m: &mut Machine, slots: &[Slot], rows: &[Val], then: &Step) -> Flow {
    let base = m.stack.len();
    m.stack.extend_from_slice(rows);
    replay(m, slots, base, then)
}

/// The partial states that `action` makes of each of `rows`.
fn extensions(
    m: &mut Machine,
    slots: &[Slot],
    rows: &[Val],
    action: &Step,
) -> Result<Vec<Val>, Halt> {
    let start = m.rows.len();
    let flow = replay_rows(m, slots, rows, action);
    let extended = m.rows.split_off(start);
    flow.map(|()| extended)
}
