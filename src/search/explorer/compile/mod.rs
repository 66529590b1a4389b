//! Untrusted. Compiles expressions to closures, and decides what to unroll and what to cache.

mod action;
mod draws;
mod expression;
mod footprint;
mod hoist;
mod loops;
mod lower;
mod member;
mod names;
mod narrow;
mod probes;
mod replay;
mod simplify;
mod term;

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

pub(super) use self::action::Ending;
pub(super) use self::probes::Site;
use self::term::Slot;
pub(super) use self::term::Term;
use self::term::{Loop, Op, Terms};
use super::run::{Cache, Code, Fault, Machine};
use super::store::{Heap, Tag, Val};
use language::model::Model;
use language::spec::{DefinitionId, SymbolId, SymbolKind};

/// No loop is unrolled once there are this many terms.
const UNROLLING_BUDGET: usize = 150_000;
const UNROLLED_ELEMENTS: usize = 40;
/// The most terms of an unrolled loop in an expression.
const UNROLLED: usize = 4_000;
/// The most calls of one procedure that are written out.
const SPECIALISED: u32 = 400;
/// A cache with more keys than this is worth having only for a term that is used repeatedly.
const MAX_KEYS: usize = 10;
/// Past so many terms, or so many visits to expressions and terms, what remains is left to the
/// reference evaluator.
const MAX_TERMS: usize = 4_000_000;
const MAX_VISITS: usize = 16_000_000;
/// How many visits the code for a part of an action counts for, by the memory that it takes.
const STEP_VISITS: usize = 16;
/// A term that is larger as a tree may take long without any loop.
const UNWATCHED_SIZE: u32 = 1 << 14;

pub(super) struct Compiler<'m> {
    model: &'m Model,
    /// Folds constants, and hands out slots and caches.
    pub(super) machine: Machine<'m>,
    terms: Terms,
    names: names::Names<'m>,
    variables: FxHashMap<SymbolId, Slot>,
    /// The parameters of procedures whose arguments depend on the state.
    flexible: FxHashSet<Slot>,
    open_procedures: usize,
    visits: usize,
    /// The procedures that have been compiled, or are being.
    started: FxHashSet<usize>,
    unrolling: bool,
    /// Whether `Init` is being compiled. It runs once, so nothing that it builds is worth keeping.
    is_initial: bool,
    /// The slot of every shared filter.
    sieve: Slot,
    /// Whether the model uses an operator that leaves something behind, such as `TLCSet`.
    pub(super) has_memory: bool,
    /// Whether it draws random values.
    pub(super) draws: bool,
    probes: probes::Probes,
    /// By the term, and the fuel that it had.
    folded: FxHashMap<(Term, u64), Term>,
    members: FxHashMap<(Term, Term), Term>,
    needs: FxHashMap<Term, Rc<[Term]>>,
    unfolded: FxHashMap<Term, Term>,
    plain: FxHashMap<Term, Code>,
    cached: FxHashMap<Term, Code>,
    actions: footprint::Analysis,
    /// The definitions into which `Next` splits. A step's action is an index into this, from 1.
    pub(super) action_names: Vec<DefinitionId>,
    action_numbers: FxHashMap<DefinitionId, u32>,
}

impl<'m> Compiler<'m> {
    pub(super) fn new(model: &'m Model, heap: &'m Heap, seed: u64) -> Self {
        let symbols = (0..).map(SymbolId).zip(&model.spec.symbols);
        let shadows =
            symbols.filter(|(_, symbol)| symbol.kind == SymbolKind::Shadow).map(|(id, _)| id);
        let variables: FxHashMap<_, _> =
            model.variables.iter().copied().chain(shadows).zip(0..).collect();
        let mut machine = Machine::new(model, heap, variables.len(), seed);
        Self {
            model,
            terms: Terms::new(model.variables.len() as Slot, variables.len() as Slot),
            names: names::Names::default(),
            variables,
            flexible: FxHashSet::default(),
            open_procedures: 0,
            visits: 0,
            started: FxHashSet::default(),
            unrolling: true,
            is_initial: false,
            sieve: machine.add_slot(),
            machine,
            has_memory: false,
            draws: false,
            probes: probes::Probes::default(),
            folded: FxHashMap::default(),
            members: FxHashMap::default(),
            needs: FxHashMap::default(),
            unfolded: FxHashMap::default(),
            plain: FxHashMap::default(),
            cached: FxHashMap::default(),
            actions: footprint::Analysis::default(),
            action_names: Vec::new(),
            action_numbers: FxHashMap::default(),
        }
    }

    pub(super) fn has_effect(&self, term: Term) -> bool {
        self.terms[term].traits.effect
    }

    /// Counts a visit, and says whether to make a fault in place of what is visited.
    fn gives_up(&mut self) -> bool {
        self.visits += 1;
        self.visits > MAX_VISITS
            || self.terms.len() > MAX_TERMS
            || self.machine.is_deep()
            || self.machine.heed().is_err()
    }

    /// Code for a term whose value is only tested.
    fn test(&mut self, term: Term) -> Code {
        self.code(self.terms.as_test(term))
    }

    /// Code for a term, with a cache if one could pay.
    pub(super) fn code(&mut self, term: Term) -> Code {
        if let Some(code) = self.cached.get(&term) {
            return code.clone();
        }
        let is_shared = self.terms[term].uses > 1;
        let unfolded = self.unfold(term);
        let node = &self.terms[unfolded];
        // A procedure's body has its own cache.
        let is_bare_call = matches!(node.op, Op::Call(_))
            && node.operands.iter().all(|&argument| self.terms[argument].cost < 10);
        let code = if unfolded != term && self.terms[unfolded].uses > 0 {
            self.code(unfolded)
        } else if node.traits.effect || is_bare_call {
            self.plain(unfolded)
        } else {
            let keys = self.keys(node.reads.to_vec(), node.cost, is_shared);
            let body = self.plain(unfolded);
            match keys {
                Some(keys) => self.with_cache(&keys, body),
                None => body,
            }
        };
        self.cached.insert(term, code.clone());
        code
    }

    /// Code for a term, without a cache at its root.
    fn plain(&mut self, term: Term) -> Code {
        if let Some(code) = self.plain.get(&term) {
            return code.clone();
        }
        if self.machine.is_deep() || self.machine.heed().is_err() {
            return Code::new(|_| Err(Fault));
        }
        let unfolded = self.unfold(term);
        let mut code = if unfolded == term { self.generate(term) } else { self.plain(unfolded) };
        if unfolded == term && self.terms[term].size > UNWATCHED_SIZE {
            code = Code::new(move |m| m.heed().and_then(|()| code.eval(m)));
        }
        self.plain.insert(term, code.clone());
        code
    }

    /// A cache on a part that reads all that the whole does would only see the whole's misses.
    fn operand(&mut self, whole: Term, part: Term) -> Code {
        let is_redundant =
            self.terms[part].reads == self.terms[whole].reads && self.terms[part].uses <= 1;
        if is_redundant { self.plain(part) } else { self.code(part) }
    }

    /// The paths to key a cache by, if evaluating them is much cheaper than `cost`.
    fn keys(&self, reads: Vec<Term>, cost: u32, is_shared: bool) -> Option<Vec<Term>> {
        let roots = reads.iter().map(|&path| self.terms.outermost(path)).collect();
        let choices = [self.terms.cover(reads.clone(), 1), self.terms.cover(roots, 1)];
        let pays = |keys: &Vec<Term>| {
            let look_up: u32 = keys.iter().map(|&key| self.terms[key].cost + 1).sum();
            2 * look_up + 25 < cost && (keys.len() <= MAX_KEYS || (is_shared && cost > 1000))
        };
        // Shorter paths are cheaper to follow, but their values recur less often.
        let choices = choices.into_iter().filter(|_| cost > 100);
        [reads].into_iter().chain(choices).find(pays)
    }

    fn add_cache(&mut self) -> usize {
        self.machine.caches.push(Cache::default());
        self.machine.caches.len() - 1
    }

    fn with_cache(&mut self, keys: &[Term], body: Code) -> Code {
        fn build<K: AsRef<[Val]>>(
            site: usize,
            body: Code,
            key: impl Fn(&mut Machine) -> K + Send + Sync + 'static,
        ) -> Code {
            Code::new(move |m| {
                if m.caches[site].sleeps() {
                    return body.eval(m);
                }
                let key = key(m);
                match m.caches[site].get(key.as_ref()) {
                    Some(value) => Ok(value),
                    None => m.miss(site, key.as_ref(), |m| body.eval(m)),
                }
            })
        }
        let site = self.add_cache();
        let keys: Vec<_> = keys.iter().map(|&key| self.plain(key)).collect();
        match keys.iter().map(Code::as_slot).collect::<Vec<_>>()[..] {
            [] => build(site, body, |_| []),
            [Some(a)] => build(site, body, move |m| [m.get(a)]),
            [Some(a), Some(b)] => build(site, body, move |m| [m.get(a), m.get(b)]),
            [_] => build(site, body, move |m| [keys[0].attempt(m)]),
            [_, _] => build(site, body, move |m| [keys[0].attempt(m), keys[1].attempt(m)]),
            [_, _, _] => build(site, body, move |m| [0, 1, 2].map(|index| keys[index].attempt(m))),
            _ => build(site, body, move |m| key_of(&keys, m)),
        }
    }

    /// Rewrites the root of a term that is wanted for its value, and not as an action.
    fn unfold(&mut self, term: Term) -> Term {
        if let Some(&known) = self.unfolded.get(&term) {
            return known;
        }
        let (op, parts) = (self.terms[term].op, self.terms[term].operands.clone());
        let unfolded = match (op, &*parts) {
            (Op::Named(_) | Op::Shadow(_), &[inner]) => inner,
            (Op::In, &[value, set]) => self.member(value, set),
            (Op::Subseteq, sets) if sets.iter().all(|&set| self.terms[set].op == Op::PowerSet) => {
                let bases = Vec::from_iter(sets.iter().map(|&set| self.terms[set].operands[0]));
                self.make(Op::Subseteq, &bases)
            }
            (Op::Subseteq, &[smaller, larger]) if self.is_tested_by_element(larger) => {
                self.subset(smaller, larger)
            }
            (Op::Cap | Op::Minus, &[left, right])
                if self.has_shape(right) && !self.terms[right].traits.asserts =>
            {
                self.over(Loop::Filter, left, |this, element| {
                    let inside = this.member(element, right);
                    if op == Op::Cap { inside } else { this.make(Op::Not, &[inside]) }
                })
            }
            (Op::Cap, &[left, right]) if self.has_shape(left) && !self.has_shape(right) => {
                self.make(op, &[right, left])
            }
            (Op::Call(index), _) => self.specialise(index, term).unwrap_or(term),
            (Op::Loop(kind, _), _) => {
                self.narrow(term).or_else(|| self.unroll(kind, term, UNROLLED)).unwrap_or(term)
            }
            _ => term,
        };
        let unfolded =
            if unfolded == term { self.hoist(term).unwrap_or(term) } else { self.unfold(unfolded) };
        self.unfolded.extend([(term, unfolded), (unfolded, unfolded)]);
        unfolded
    }

    /// Whether membership in the set is best tested, and cached, one element at a time.
    fn is_tested_by_element(&self, set: Term) -> bool {
        let is_large = |set: Val| set.is(Tag::Set) && self.machine.heap.parts(set).len() > 64;
        (self.has_shape(set) && !self.terms[set].traits.asserts)
            || self.terms.constant(set).is_some_and(is_large)
    }

    /// One step of a recursion that constants steer, as over a constant set, written out.
    fn specialise(&mut self, index: u32, call: Term) -> Option<Term> {
        let procedure = &self.terms.procedures[index as usize];
        let (body, arguments) = (procedure.body?, self.terms[call].operands.clone());
        let bindings: Vec<_> =
            procedure.parameters.iter().copied().zip(arguments.iter().copied()).collect();
        let is_constant = |slot| {
            bindings.iter().any(|&(name, term)| name == slot && self.terms.constant(term).is_some())
        };
        let test = *self.terms[body].operands.first()?;
        if !self.may_grow()
            || self.terms[call].reads.is_empty()
            || procedure.specialised >= SPECIALISED
            || !matches!(self.terms[body].op, Op::If | Op::And | Op::Or)
            || self.terms.reads_slot(test, |slot| !is_constant(slot))
            || self.terms.reads_slot(call, |slot| procedure.slots.contains(&slot))
            || procedure.is_captured
        {
            return None;
        }
        self.terms.procedures[index as usize].specialised += 1;
        Some(self.instantiate(body, &bindings))
    }

    fn may_grow(&self) -> bool {
        self.unrolling && self.terms.len() < UNROLLING_BUDGET
    }

    /// How many terms are made when the slots get values, and the inner loops are unrolled in turn.
    fn copies(&self, term: Term, slots: &mut Vec<Slot>, seen: &mut FxHashSet<Term>) -> usize {
        if !self.terms.reads_slot(term, |slot| slots.contains(&slot)) || !seen.insert(term) {
            return 0;
        }
        let (node, mut rounds) = (&self.terms[term], 1);
        if let Op::Loop(Loop::Forall | Loop::Exists | Loop::Function, slot) = node.op
            && let Some(Ok(elements)) =
                self.terms.constant(node.operands[0]).map(|set| self.machine.elements(set))
            && elements.len() <= UNROLLED_ELEMENTS
        {
            slots.push(slot);
            rounds = elements.len();
        }
        let parts: usize = node.operands.iter().map(|&part| self.copies(part, slots, seen)).sum();
        (1 + rounds * parts).min(UNROLLING_BUDGET)
    }

    /// A loop over a constant set, written out, if that stays within the limits.
    fn unroll(&mut self, kind: Loop, term: Term, room: usize) -> Option<Term> {
        let (Op::Loop(_, slot), &[set, body]) = (self.terms[term].op, &*self.terms[term].operands)
        else {
            return None;
        };
        if !self.may_grow() {
            return None;
        }
        let set = self.enumerated(set);
        let set = self.terms.constant(set)?;
        let elements = self.machine.elements(set).ok()?;
        let op = match kind {
            Loop::Forall => Op::And,
            Loop::Exists => Op::Or,
            Loop::Function => Op::Build(set),
            _ => return None,
        };
        if elements.len() > UNROLLED_ELEMENTS
            || self.copies(body, &mut vec![slot], &mut FxHashSet::default()) * elements.len() > room
        {
            return None;
        }
        let cases: Vec<_> =
            elements.iter().map(|&value| self.substitute(body, slot, value)).collect();
        Some(self.make(op, &cases))
    }
}

#[inline(always)]
fn key_of(keys: &[Code], machine: &mut Machine) -> SmallVec<[Val; MAX_KEYS]> {
    let mut key = SmallVec::new();
    for code in keys {
        key.push(code.attempt(machine));
    }
    key
}
