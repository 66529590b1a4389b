//! Untrusted. The form in which a model is optimised: hash-consed terms over numbered slots.
//!
//! Definitions are inlined, so an argument or a `LET` is just a shared term, and is evaluated only
//! if its value is needed. Each term knows what it reads, which is the key under which its result
//! may be cached.

use std::rc::Rc;

use rustc_hash::FxHashMap;

pub(super) use crate::run::{Class, Slot};
use crate::store::Val;
use language::model::Native;
use language::spec::DefinitionId;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Term(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Op {
    Const(Val),
    Slot(Slot),
    /// An error, or a construct that is left to the reference evaluator.
    Fault,
    /// A fault that is an `Assert` of something false.
    Alarm,
    /// A fault in place of a name for a random draw.
    Drawn,
    /// `TRUE`, and counts for `--coverage` how often it is evaluated.
    Probe(u32),
    /// Its operand, unless primed; then this slot.
    Shadow(Slot),
    /// Its operand, which is the body of this action.
    Named(DefinitionId),
    /// A recursive operator, by its index in [`Terms::procedures`].
    Call(u32),
    /// Its operand in the next state, where priming cannot be pushed down to the variables.
    Primed,
    Enabled,
    Compose,
    /// The negation of an `UNCHANGED`. If `open`, a variable that has no next value may take any.
    Moves {
        open: bool,
    },

    Not,
    And,
    Or,
    Equivalent,
    If,
    Equal,

    In,
    /// Membership in a set that is computed in full.
    Element,
    Is(Class),
    /// A value and two bounds.
    Between,
    /// A value and a set.
    HasDomain,
    Subseteq,
    Cup,
    Cap,
    Minus,
    PowerSet,
    BigUnion,
    Enumeration,
    Strings,
    FunctionSet,
    /// A product or a set of records: an operand for each element of this domain.
    Product(Val),

    /// A tuple or a record: an operand for each element of this domain.
    Build(Val),
    Apply,
    /// One part of a tuple that must have exactly `of` parts.
    Component {
        index: u32,
        of: u32,
    },
    Domain,
    /// A function, then keys and values in turn. The slot is `@`.
    Except(Slot),

    /// What to range over, and a body.
    Loop(Loop, Slot),
    /// A value, and a body. The value's failure counts only if the body reads it.
    Bind(Slot),
    /// A sequence, an initial value and a body, which sees an element and the value so far.
    Fold {
        element: Slot,
        so_far: Slot,
        backward: bool,
    },
    /// A sequence and a comparison.
    Sort(Slot, Slot),
    /// A set's elements, or a function's results, as a sequence.
    Listing,
    Native(Native),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Loop {
    Forall,
    Exists,
    Choose,
    Filter,
    Image,
    Function,
    /// Whether the body holds of every result of a function.
    AllResults,
    SelectSeq,
}

impl Op {
    /// The slots that are bound in one operand.
    pub(super) fn binds(self, operand: usize) -> [Option<Slot>; 2] {
        match self {
            Op::Loop(_, slot) | Op::Bind(slot) if operand == 1 => [Some(slot), None],
            Op::Except(slot) if operand > 0 && operand.is_multiple_of(2) => [Some(slot), None],
            Op::Fold { element, so_far, .. } if operand == 2 => [Some(element), Some(so_far)],
            Op::Sort(left, right) if operand == 1 => [Some(left), Some(right)],
            _ => [None, None],
        }
    }

    fn is_infinite(self) -> bool {
        matches!(
            self,
            Op::Strings | Op::Native(Native::Nat | Native::Int | Native::Seq | Native::Any)
        )
    }

    /// Whether it makes a set that may be far larger than its description.
    pub(super) fn is_shape(self) -> bool {
        self.is_infinite()
            || matches!(
                self,
                Op::PowerSet | Op::FunctionSet | Op::Product(_) | Op::Native(Native::Range)
            )
    }

    /// Whether its result can be used without computing its operands in full.
    pub(super) fn keeps_shape(self) -> bool {
        matches!(
            self,
            Op::Cup
                | Op::Cap
                | Op::Minus
                | Op::BigUnion
                | Op::Enumeration
                | Op::Build(_)
                | Op::Loop(Loop::Filter | Loop::Function, _)
        )
    }
}

pub(super) struct Node {
    pub(super) op: Op,
    pub(super) operands: Rc<[Term]>,
    /// The paths on which its value depends, in ascending order.
    pub(super) reads: Rc<[Term]>,
    /// If it is a path, which is a slot followed by constant subscripts, that slot.
    pub(super) root: Option<Slot>,
    /// A guess at the time that it takes, in nanoseconds.
    pub(super) cost: u32,
    /// Counted as a tree.
    pub(super) size: u32,
    pub(super) uses: u32,
    pub(super) traits: Traits,
    /// Whether any value that it has is `TRUE` or `FALSE`.
    pub(super) is_boolean: bool,
    /// Whether it is built on a set that was too large to fold.
    pub(super) has_shape: bool,
    /// Whether it is built on `Nat`, `Seq(S)` or the like.
    pub(super) has_infinite_part: bool,
}

/// What a term has in it somewhere.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Traits {
    pub(super) call: bool,
    pub(super) shadow: bool,
    /// An `ENABLED` with a shadow, under a prime.
    pub(super) primed_shadow: bool,
    /// Output, or something that is not repeatable. It is neither folded nor cached.
    pub(super) effect: bool,
    /// A random draw.
    pub(super) draws: bool,
    /// An `Assert`, which must not be skipped as other failures may be.
    pub(super) asserts: bool,
    /// Something too slow to fold.
    pub(super) heavy: bool,
}

#[derive(Default)]
pub(super) struct Procedure {
    pub(super) parameters: Vec<Slot>,
    /// Absent while it is being lowered.
    pub(super) body: Option<Term>,
    /// Its parameters, and the slots that its body binds.
    pub(super) slots: std::ops::Range<Slot>,
    /// Whether another procedure, made inside it, reads its parameters.
    pub(super) is_captured: bool,
    /// How many of its calls have been written out.
    pub(super) specialised: u32,
}

pub(super) struct Terms {
    nodes: Vec<Node>,
    known: FxHashMap<(Op, Rc<[Term]>), Term>,
    pub(super) procedures: Vec<Procedure>,
    /// How many variables there are, shadows included.
    pub(super) width: Slot,
    /// The slots of the shadows' next values.
    shadows: std::ops::Range<Slot>,
}

impl std::ops::Index<Term> for Terms {
    type Output = Node;

    fn index(&self, term: Term) -> &Node {
        &self.nodes[term.0 as usize]
    }
}

/// Past this many paths into one slot, a shorter path stands for them.
const PATHS_PER_SLOT: usize = 3;
/// How often a loop is assumed to go round.
const ROUNDS: u32 = 6;

impl Terms {
    pub(super) fn new(variables: Slot, width: Slot) -> Self {
        let (nodes, known, procedures) = Default::default();
        Self { nodes, known, procedures, width, shadows: width + variables..2 * width }
    }

    pub(super) fn len(&self) -> usize {
        self.nodes.len()
    }

    /// The term exactly as given.
    pub(super) fn raw(&mut self, op: Op, operands: &[Term]) -> Term {
        let operands: Rc<[Term]> = operands.into();
        let term = Term(self.nodes.len() as u32);
        let known = *self.known.entry((op, operands.clone())).or_insert(term);
        if known != term {
            return known;
        }
        let root = match (op, &*operands) {
            (Op::Slot(slot), _) => Some(slot),
            (Op::Apply, &[function, key]) if self.constant(key).is_some() => self[function].root,
            _ => None,
        };
        let size = operands.iter().fold(1_u32, |sum, &part| sum.saturating_add(self[part].size));
        let cost = self.cost(op, &operands);
        operands.iter().for_each(|part| self.nodes[part.0 as usize].uses += 1);
        let shadow = root.is_some_and(|slot| self.shadows.contains(&slot));
        let shaping = if matches!(op, Op::Loop(..)) { &operands[..1] } else { &operands };
        let node = Node {
            is_boolean: self.is_boolean(op, &operands),
            has_shape: op.is_shape()
                || (op.keeps_shape() && shaping.iter().any(|&part| self[part].has_shape)),
            has_infinite_part: op.is_infinite()
                || ((op.is_shape() || op.keeps_shape())
                    && operands.iter().any(|&part| self[part].has_infinite_part)),
            op,
            operands,
            reads: Rc::from([term]),
            root,
            cost,
            size,
            uses: 0,
            traits: Traits { shadow, ..Traits::default() },
        };
        self.nodes.push(node);
        self.analyse(term);
        term
    }

    fn is_boolean(&self, op: Op, operands: &[Term]) -> bool {
        use Native::{AtLeast, AtMost, Greater, Less};
        match op {
            Op::Const(value) => value == Val::TRUE || value == Val::FALSE,
            Op::Named(_) | Op::Primed => self[operands[0]].is_boolean,
            Op::If | Op::Bind(_) => operands[1..].iter().all(|&part| self[part].is_boolean),
            Op::Fault | Op::Alarm | Op::Probe(_) | Op::Enabled | Op::Compose | Op::Moves { .. } => {
                true
            }
            Op::Not | Op::And | Op::Or | Op::Equivalent | Op::Equal | Op::Subseteq => true,
            Op::In | Op::Element | Op::Is(_) | Op::Between | Op::HasDomain => true,
            Op::Loop(kind, _) => matches!(kind, Loop::Forall | Loop::Exists | Loop::AllResults),
            Op::Native(native) => matches!(native, Less | Greater | AtMost | AtLeast),
            _ => false,
        }
    }

    /// The term for a place that itself demands a Boolean: `/\ p` is just `p` there.
    pub(super) fn as_test(&self, term: Term) -> Term {
        match (self[term].op, &*self[term].operands) {
            (Op::And, &[only]) => only,
            _ => term,
        }
    }

    pub(super) fn constant(&self, term: Term) -> Option<Val> {
        match self[term].op {
            Op::Const(value) => Some(value),
            _ => None,
        }
    }

    pub(super) fn mark_heavy(&mut self, term: Term) {
        self.nodes[term.0 as usize].traits.heavy = true;
    }

    /// The slot of a path.
    pub(super) fn root(&self, path: Term) -> Slot {
        self[path].root.expect("only paths are read")
    }

    /// The path without its subscripts.
    pub(super) fn outermost(&self, path: Term) -> Term {
        self[path].operands.first().map_or(path, |&function| self.outermost(function))
    }

    pub(super) fn reads_slot(&self, term: Term, wanted: impl Fn(Slot) -> bool) -> bool {
        self[term].reads.iter().any(|&path| wanted(self.root(path)))
    }

    pub(super) fn is_next(&self, slot: Slot) -> bool {
        (self.width..2 * self.width).contains(&slot)
    }

    /// Brings up to date the terms from `first` on, which may call a procedure that had no body.
    pub(super) fn settle(&mut self, first: usize) {
        while (first..self.len()).filter(|&term| self.analyse(Term(term as u32))).count() > 0 {}
    }

    /// Works out what a term reads and contains, and says whether that has changed.
    fn analyse(&mut self, term: Term) -> bool {
        if self[term].root.is_some() {
            return false;
        }
        let (op, mut traits, mut reads) = (self[term].op, self[term].traits, Vec::new());
        let mut absorb = |part: Term, is_bound: &dyn Fn(Slot) -> bool| {
            reads.extend(self[part].reads.iter().filter(|&&path| !is_bound(self.root(path))));
            let inner = self[part].traits;
            traits.call |= inner.call;
            traits.shadow |= inner.shadow;
            traits.primed_shadow |= inner.primed_shadow || (op == Op::Primed && inner.shadow);
            traits.effect |= inner.effect;
            traits.draws |= inner.draws;
            traits.asserts |= inner.asserts;
            traits.heavy |= inner.heavy;
        };
        for (index, &part) in self[term].operands.iter().enumerate() {
            let hidden = |slot| op == Op::Enabled && self.is_next(slot);
            absorb(part, &|slot| op.binds(index).contains(&Some(slot)) || hidden(slot));
        }
        match op {
            Op::Call(index) => {
                if let Procedure { parameters, body: Some(body), .. } =
                    &self.procedures[index as usize]
                {
                    absorb(*body, &|slot| parameters.contains(&slot));
                }
                // What is known of a recursive call only ever grows, so that `settle` ends.
                reads.extend(self[term].reads.iter().filter(|&&path| path != term));
                traits.call = true;
            }
            Op::Shadow(_) => traits.shadow = true,
            Op::Alarm => traits.asserts = true,
            Op::Drawn | Op::Probe(_) => traits.effect = true,
            Op::Native(native) => {
                traits.draws |= native.draws();
                let prints = matches!(native, Native::Print | Native::PrintT);
                traits.effect |= prints || native.writes() || !native.is_repeatable();
            }
            Op::Primed => {
                for path in &mut reads {
                    let root = self.root(*path);
                    if root < self.width {
                        *path = self.raw(Op::Slot(root + self.width), &[]);
                    }
                }
            }
            Op::Compose => {
                for slot in 0..2 * self.width {
                    reads.push(self.raw(Op::Slot(slot), &[]));
                }
            }
            _ => {}
        }
        let reads = self.cover(reads, PATHS_PER_SLOT);
        let node = &mut self.nodes[term.0 as usize];
        let changed = *node.reads != *reads || node.traits != traits;
        (node.reads, node.traits) = (reads.into(), traits);
        changed
    }

    /// Paths that cover those given, with none inside another and at most `limit` into one slot.
    pub(super) fn cover(&self, mut paths: Vec<Term>, limit: usize) -> Vec<Term> {
        let parent = |path: &Term| self[*path].operands.first().copied();
        loop {
            paths.sort_unstable();
            paths.dedup();
            if paths.iter().all(|path| parent(path).is_none()) {
                return paths;
            }
            let all = paths.clone();
            paths.retain(|path| {
                !std::iter::successors(parent(path), parent)
                    .any(|outer| all.binary_search(&outer).is_ok())
            });
            // For each slot, how many paths lead into it, and the size of the longest.
            let mut into = FxHashMap::<Slot, (usize, u32)>::default();
            for &path in paths.iter().filter(|_| paths.len() > limit) {
                let (count, longest) = into.entry(self.root(path)).or_default();
                (*count, *longest) = (*count + 1, self[path].size.max(*longest));
            }
            if into.values().all(|&(count, _)| count <= limit) {
                return paths;
            }
            for path in &mut paths {
                let (count, longest) = into[&self.root(*path)];
                if count > limit && self[*path].size == longest {
                    *path = parent(path).unwrap_or(*path);
                }
            }
        }
    }

    fn cost(&self, op: Op, operands: &[Term]) -> u32 {
        use Native::*;
        const INTERN: u32 = 25;
        let own = match op {
            Op::Const(_) | Op::Slot(_) | Op::Named(_) | Op::Shadow(_) | Op::Fault | Op::Alarm => 0,
            Op::Native(
                Plus | Minus | Negate | Times | Quotient | Remainder | Less | Greater | AtMost
                | AtLeast | Len | Head | Cardinality,
            ) => 2,
            Op::Not | Op::And | Op::Or | Op::Equivalent | Op::If | Op::Equal | Op::Is(_) => 2,
            Op::Between | Op::HasDomain | Op::Domain | Op::Bind(_) | Op::Component { .. } => 2,
            Op::Apply | Op::Moves { .. } => 3,
            Op::Element => 6,
            Op::In | Op::Subseteq => match self[operands[1]].op {
                Op::Const(_) | Op::Slot(_) | Op::Apply | Op::Domain if op == Op::In => 6,
                _ => 4 * INTERN,
            },
            Op::Loop(Loop::Forall | Loop::Exists | Loop::Choose | Loop::AllResults, _) => 10,
            Op::Build(_) | Op::Except(_) | Op::Enumeration | Op::Listing => INTERN,
            Op::Call(_) | Op::PowerSet | Op::FunctionSet | Op::Product(_) => 12 * INTERN,
            _ => 2 * INTERN,
        };
        operands.iter().enumerate().fold(own, |sum, (index, &part)| {
            let repeats =
                op.binds(index)[0].is_some() && !matches!(op, Op::Bind(_) | Op::Except(_));
            (sum + self[part].cost * if repeats { ROUNDS } else { 1 }).min(1 << 20)
        })
    }
}
