//! Untrusted. Actions whose results are gathered first and replayed afterwards: those that are
//! cached, `\A` over a set that varies, and `\cdot`.

use super::action::{Context, Ending, ending};
use super::footprint::Primes;
use super::term::{Slot, Term};
use super::{Compiler, key_of};
use crate::run::{Fault, Flow, Halt, Machine, Step};
use crate::store::Val;

/// The most words that a cache keeps for one key.
const MAX_RECORD: usize = 1 << 12;

/// In a record: the variable is unchanged, whatever its value. No value has these bits.
const KEPT: Val = Val(1);

impl Compiler<'_> {
    pub(super) fn cached_step(
        &mut self,
        term: Term,
        keys: Vec<Term>,
        context: &Context,
        then: Step,
    ) -> Step {
        let slots: Vec<_> = self.primes(term).collect::<Primes>().into_iter().collect();
        let key_codes: Vec<_> = keys.iter().map(|&key| self.plain(key)).collect();
        let site = match self.actions.caches.get(&(term, keys.clone())) {
            Some(&site) => site,
            None => self.add_cache(),
        };
        self.actions.caches.insert((term, keys.clone()), site);

        let recording = self.fresh();
        let (written, direct) = (slots.clone(), then.clone());
        let record = Step::new(move |m| {
            if m.get(recording) != Val::TRUE {
                return direct.run(m);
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
        let body =
            self.uncached(term, &Context { keys: Some(keys.into()), ..context.clone() }, record);

        Step::new(move |m| {
            if m.caches[site].sleeps() {
                return body.run(m);
            }
            let key = key_of(&key_codes, m);
            let entry = m.caches[site].get(&key).ok_or(Fault).or_else(|Fault| {
                m.miss(site, &key, |m| {
                    let (start, height) = (m.rows.len(), m.stack.len());
                    let outer = std::mem::replace(&mut m.record_limit, start + MAX_RECORD);
                    let flow = m.scoped(recording, |m| {
                        m.set(recording, Val::TRUE);
                        body.run(m)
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
                return body.run(m);
            };
            let (base, records) = (m.stack.len(), m.caches[site].records(entry));
            if records.is_empty() {
                return Ok(());
            }
            m.stack.extend_from_slice(records);
            replay(m, &slots, base, &then)
        })
    }

    /// `\A x \in S : A` for a set that varies: each element extends the partial states so far.
    pub(super) fn for_all(&mut self, slot: Slot, set: Term, body: Term, then: Step) -> Step {
        let slots = self.all_primes();
        let context = Context { assigned: slots.iter().copied().collect(), ..Context::default() };
        let (source, body) = (self.source(set), self.step(body, &context, ending(Ending::Partial)));
        Step::new(move |m| {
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

    pub(super) fn composition(&mut self, first: Term, second: Term, then: Step) -> Step {
        let slots = self.all_primes();
        let context = Context { assigned: slots.iter().copied().collect(), ..Context::default() };
        let first = self.step(first, &Context::default(), ending(Ending::Partial));
        let second = self.step(second, &context, ending(Ending::Partial));
        Step::new(move |m| {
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

/// Runs `then` with each record on the stack from `base` up, which it removes. A record has a word
/// for each of `slots`, and gives a value only to those that have none.
fn replay(m: &mut Machine, slots: &[Slot], base: usize, then: &Step) -> Flow {
    let end = m.stack.len();
    m.stack.extend(slots.iter().map(|&slot| m.slots[slot as usize]));
    let (mut record, mut flow) = (base, Ok(()));
    while record < end && flow.is_ok() {
        for (index, &slot) in slots.iter().enumerate() {
            if m.stack[end + index] == Val::NONE {
                let (value, variable) = (m.stack[record + index], slot as usize - m.width);
                m.kept[variable] = value == KEPT;
                m.set(slot, if value == KEPT { m.slots[variable] } else { value });
            }
        }
        flow = if m.heed().is_ok() { then.run(m) } else { Err(Halt::Fault) };
        record += slots.len();
    }
    for (&slot, at) in slots.iter().zip(end..) {
        m.set(slot, m.stack[at]);
    }
    m.stack.truncate(base);
    flow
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
