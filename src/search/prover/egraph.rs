//! Untrusted. Congruence closure with undo and explanations (Nieuwenhuis and Oliveras, 2005).

use std::hash::{Hash, Hasher};

use hashbrown::HashTable;
use rustc_hash::{FxHashSet, FxHasher};
use smallvec::SmallVec;

use super::sat::Lit;
use super::shape::{Head, Shape, Shapes};
use super::tuning::cap;
use kernel::{Link, Op, Term, Terms};

type List = SmallVec<[Term; 2]>;

/// Two terms that a literal, or their being different literal values, keeps apart.
#[derive(Clone, Copy)]
pub(super) struct Apart(pub(super) Term, pub(super) Term);

struct Node {
    shape: Shape,
    root: Term,
    /// The next member of the class, in a ring.
    next: Term,
    /// The edge of the proof forest, with its literal, or none for a congruence.
    edge: Option<(Term, Option<Lit>)>,
    /// The rest is about the class, and is read at its root.
    size: u32,
    parents: List,
    apart: SmallVec<[Apart; 1]>,
    /// A numeral, a string and a Boolean: a class may hold one of each.
    values: [Option<Term>; 3],
    constructors: List,
    watchers: List,
}

enum Undo {
    Node(Term),
    Signature(u64, Term),
    Apart(Term, Term),
    Constructor(Term),
    Watcher(Term),
    Merge { from: Term, into: Term, edge: [Term; 2], values: [Option<Term>; 3] },
}

#[derive(Default)]
pub(super) struct EGraph {
    /// For each term, one more than its position in `nodes`.
    slots: Vec<u32>,
    nodes: Vec<Node>,
    signatures: HashTable<(u64, Term)>,
    pending: Vec<(Term, Term, Option<Lit>)>,
    undo: Vec<Undo>,
    /// A watcher or a constructor, and a constructor that has joined the class that it watches.
    meetings: Vec<(Term, Term)>,
    work: u64,
}

impl EGraph {
    pub(super) fn work(&self) -> u64 {
        self.work
    }

    pub(super) fn next_meeting(&mut self) -> Option<(Term, Term)> {
        self.meetings.pop()
    }

    pub(super) fn contains(&self, term: Term) -> bool {
        self.slots.get(term.index()).is_some_and(|&slot| slot != 0)
    }

    fn node(&self, term: Term) -> &Node {
        &self.nodes[self.slots[term.index()] as usize - 1]
    }

    fn node_mut(&mut self, term: Term) -> &mut Node {
        &mut self.nodes[self.slots[term.index()] as usize - 1]
    }

    fn class(&self, term: Term) -> &Node {
        self.node(self.root(term))
    }

    fn class_mut(&mut self, term: Term) -> &mut Node {
        self.node_mut(self.root(term))
    }

    pub(super) fn root(&self, term: Term) -> Term {
        self.node(term).root
    }

    pub(super) fn same(&self, left: Term, right: Term) -> bool {
        self.root(left) == self.root(right)
    }

    pub(super) fn shape(&self, term: Term) -> &Shape {
        &self.node(term).shape
    }

    pub(super) fn parents(&self, term: Term) -> &[Term] {
        &self.class(term).parents
    }

    pub(super) fn constructors(&self, term: Term) -> &[Term] {
        &self.class(term).constructors
    }

    pub(super) fn watchers(&self, term: Term) -> &[Term] {
        &self.class(term).watchers
    }

    /// The numeral that it is equal to.
    pub(super) fn numeral(&self, term: Term) -> Option<Term> {
        self.class(term).values[0]
    }

    /// The string that it is equal to.
    pub(super) fn string(&self, term: Term) -> Option<Term> {
        self.class(term).values[1]
    }

    pub(super) fn members(&self, term: Term) -> impl Iterator<Item = Term> {
        std::iter::successors(Some(term), move |&member| {
            Some(self.node(member).next).filter(|&next| next != term)
        })
    }

    fn hash(&self, head: Head, children: &[Term]) -> u64 {
        let mut hasher = FxHasher::default();
        head.hash(&mut hasher);
        children.iter().for_each(|&child| hasher.write_u32(self.root(child).0));
        hasher.finish()
    }

    /// A node congruent to `head` over `children`, which are nodes.
    pub(super) fn find(&self, head: Head, children: &[Term]) -> Option<Term> {
        let hash = self.hash(head, children);
        let found = self.signatures.find(hash, |&(own, term)| {
            let shape = self.shape(term);
            own == hash
                && shape.head == head
                && shape.children.len() == children.len()
                && shape.children.iter().zip(children).all(|(&a, &b)| self.same(a, b))
        });
        found.map(|entry| entry.1)
    }

    /// A node congruent to `term`, without adding one.
    pub(super) fn lookup(
        &self,
        terms: &mut Terms,
        shapes: &mut Shapes,
        term: Term,
    ) -> Option<Term> {
        self.lookup_within(terms, shapes, term, &mut { cap::TREE })
    }

    /// `None` also if the parts that are no nodes, read as a tree, are more than `fuel`.
    fn lookup_within(
        &self,
        terms: &mut Terms,
        shapes: &mut Shapes,
        term: Term,
        fuel: &mut u32,
    ) -> Option<Term> {
        if self.contains(term) {
            return Some(term);
        }
        *fuel = fuel.checked_sub(1)?;
        let mut shape = shapes.shape(terms, term);
        for child in &mut shape.children {
            *child = self.lookup_within(terms, shapes, *child, fuel)?;
        }
        self.find(shape.head, &shape.children)
    }

    /// Adds `term` and its subterms. [`Self::close`] must follow.
    pub(super) fn add(&mut self, terms: &mut Terms, shapes: &mut Shapes, term: Term) {
        if self.contains(term) {
            return;
        }
        let shape = shapes.shape(terms, term);
        for &child in &shape.children {
            self.add(terms, shapes, child);
        }
        for &child in &shape.children {
            self.class_mut(child).parents.push(term);
        }
        let mut values = [None; 3];
        match terms.op(term) {
            Op::Numeral(_) => values[0] = Some(term),
            Op::String(_) => values[1] = Some(term),
            Op::True | Op::False => values[2] = Some(term),
            _ => {}
        }
        let (parents, apart, constructors, watchers) = Default::default();
        self.nodes.push(Node {
            shape,
            root: term,
            next: term,
            edge: None,
            size: 1,
            parents,
            apart,
            values,
            constructors,
            watchers,
        });
        self.slots.resize(self.slots.len().max(terms.len()), 0);
        self.slots[term.index()] = self.nodes.len() as u32;
        self.undo.push(Undo::Node(term));
        self.sign(term);
    }

    /// Files `term` under its present signature. Entries under older ones stay, for after an undo.
    fn sign(&mut self, term: Term) {
        self.work += 1;
        let Shape { head, children } = self.shape(term);
        match self.find(*head, children) {
            Some(other) if self.same(other, term) => {}
            Some(other) => self.pending.push((term, other, None)),
            None => {
                let hash = self.hash(*head, children);
                self.signatures.insert_unique(hash, (hash, term), |entry| entry.0);
                self.undo.push(Undo::Signature(hash, term));
            }
        }
    }

    pub(super) fn add_constructor(&mut self, term: Term) {
        let class = &self.nodes[self.slots[self.root(term).index()] as usize - 1];
        self.meetings
            .extend(class.watchers.iter().chain(&class.constructors).map(|&other| (other, term)));
        self.class_mut(term).constructors.push(term);
        self.undo.push(Undo::Constructor(term));
    }

    /// Has `watcher` meet every constructor that is, or comes to be, equal to `term`.
    pub(super) fn watch(&mut self, watcher: Term, term: Term) {
        let class = &self.nodes[self.slots[self.root(term).index()] as usize - 1];
        self.meetings.extend(class.constructors.iter().map(|&constructor| (watcher, constructor)));
        self.class_mut(term).watchers.push(watcher);
        self.undo.push(Undo::Watcher(term));
    }

    pub(super) fn equate(&mut self, left: Term, right: Term, lit: Lit) -> Result<(), Apart> {
        self.pending.push((left, right, Some(lit)));
        self.close()
    }

    pub(super) fn separate(&mut self, left: Term, right: Term) -> Result<(), Apart> {
        self.close()?;
        if self.same(left, right) {
            return Err(Apart(left, right));
        }
        self.class_mut(left).apart.push(Apart(left, right));
        self.class_mut(right).apart.push(Apart(right, left));
        self.undo.push(Undo::Apart(left, right));
        Ok(())
    }

    /// Terms that are kept apart, the first equal to `left` and the second to `right`.
    pub(super) fn apart(&self, left: Term, right: Term) -> Option<Apart> {
        let (ours, theirs) = (self.class(left), self.class(right));
        let mut values = ours.values.iter().zip(theirs.values);
        values.find_map(|(&a, b)| Some(Apart(a?, b?)).filter(|pair| pair.0 != pair.1)).or_else(
            || {
                if ours.apart.len() <= theirs.apart.len() {
                    ours.apart.iter().copied().find(|pair| self.root(pair.1) == theirs.root)
                } else {
                    theirs
                        .apart
                        .iter()
                        .find(|pair| self.root(pair.1) == ours.root)
                        .map(|pair| Apart(pair.1, pair.0))
                }
            },
        )
    }

    /// Whether two nodes are known to be equal, or to differ.
    pub(super) fn compare(&self, left: Term, right: Term) -> Option<bool> {
        if self.same(left, right) { Some(true) } else { self.apart(left, right).map(|_| false) }
    }

    /// Merges until congruence holds. Fails with two terms that are equal, but kept apart.
    pub(super) fn close(&mut self) -> Result<(), Apart> {
        while let Some((mut left, mut right, lit)) = self.pending.pop() {
            if self.same(left, right) {
                continue;
            }
            let weight = |term| self.class(term).size as usize + self.class(term).parents.len();
            if weight(left) > weight(right) {
                std::mem::swap(&mut left, &mut right);
            }
            let clash = self.apart(left, right);
            self.merge(left, right, lit);
            if let Some(clash) = clash {
                return Err(clash);
            }
        }
        Ok(())
    }

    fn merge(&mut self, left: Term, right: Term, lit: Option<Lit>) {
        let (mut node, mut edge) = (left, Some((right, lit)));
        while let Some((next, lit)) = std::mem::replace(&mut self.node_mut(node).edge, edge) {
            (node, edge) = (next, Some((node, lit)));
        }
        let (from, into) = (self.root(left), self.root(right));
        self.set_root(from, into);
        let slots = [from, into].map(|root| self.slots[root.index()] as usize - 1);
        let Ok([small, large]) = self.nodes.get_disjoint_mut(slots) else { return };
        self.undo.push(Undo::Merge { from, into, edge: [left, right], values: large.values });
        for (ours, theirs) in [(&*small, &*large), (&*large, &*small)] {
            for &constructor in &ours.constructors {
                self.meetings.extend(theirs.watchers.iter().map(|&watcher| (watcher, constructor)));
            }
        }
        for &constructor in &small.constructors {
            self.meetings.extend(large.constructors.iter().map(|&other| (other, constructor)));
        }
        std::mem::swap(&mut small.next, &mut large.next);
        large.size += small.size;
        large.parents.extend_from_slice(&small.parents);
        large.apart.extend_from_slice(&small.apart);
        large.constructors.extend_from_slice(&small.constructors);
        large.watchers.extend_from_slice(&small.watchers);
        large.values = std::array::from_fn(|kind| large.values[kind].or(small.values[kind]));
        for position in 0..small.parents.len() {
            self.sign(self.node(from).parents[position]);
        }
    }

    fn set_root(&mut self, start: Term, root: Term) {
        let mut member = start;
        loop {
            self.work += 1;
            let node = self.node_mut(member);
            node.root = root;
            member = node.next;
            if member == start {
                break;
            }
        }
    }

    pub(super) fn mark(&self) -> usize {
        self.undo.len()
    }

    pub(super) fn undo_to(&mut self, mark: usize) {
        self.pending.clear();
        self.meetings.clear();
        while self.undo.len() > mark {
            match self.undo.pop() {
                Some(Undo::Node(term)) => {
                    for child in self.nodes.pop().into_iter().flat_map(|node| node.shape.children) {
                        self.class_mut(child).parents.pop();
                    }
                    self.slots[term.index()] = 0;
                }
                Some(Undo::Signature(hash, term)) => {
                    if let Ok(entry) =
                        self.signatures.find_entry(hash, |entry| *entry == (hash, term))
                    {
                        entry.remove();
                    }
                }
                Some(Undo::Apart(left, right)) => {
                    self.class_mut(left).apart.pop();
                    self.class_mut(right).apart.pop();
                }
                Some(Undo::Constructor(term)) => _ = self.class_mut(term).constructors.pop(),
                Some(Undo::Watcher(term)) => _ = self.class_mut(term).watchers.pop(),
                Some(Undo::Merge { from, into, edge: [left, right], values }) => {
                    // Later merges may have turned the edge round.
                    let forward = self.node(left).edge.is_some_and(|edge| edge.0 == right);
                    self.node_mut(if forward { left } else { right }).edge = None;
                    self.split(from, into, values);
                }
                None => {}
            }
        }
    }

    fn split(&mut self, from: Term, into: Term, values: [Option<Term>; 3]) {
        let slots = [from, into].map(|root| self.slots[root.index()] as usize - 1);
        let Ok([small, large]) = self.nodes.get_disjoint_mut(slots) else { return };
        std::mem::swap(&mut small.next, &mut large.next);
        large.size -= small.size;
        large.parents.truncate(large.parents.len() - small.parents.len());
        large.apart.truncate(large.apart.len() - small.apart.len());
        large.constructors.truncate(large.constructors.len() - small.constructors.len());
        large.watchers.truncate(large.watchers.len() - small.watchers.len());
        large.values = values;
        self.set_root(from, from);
    }

    /// Adds to `why` the links that make `left` equal to `right`.
    pub(super) fn explain(&self, left: Term, right: Term, why: &mut Explanation) {
        let path = |start| {
            std::iter::successors(Some(start), |&node| self.node(node).edge.map(|edge| edge.0))
        };
        let (mut ours, mut theirs): (SmallVec<[Term; 8]>, SmallVec<[Term; 8]>) =
            (path(left).collect(), path(right).collect());
        while !ours.is_empty() && ours.last() == theirs.last() {
            ours.pop();
            theirs.pop();
        }
        for node in ours.into_iter().chain(theirs) {
            let Some((other, lit)) = self.node(node).edge.filter(|_| why.seen.insert(node)) else {
                continue;
            };
            if lit.is_none() {
                for (&a, &b) in self.shape(node).children.iter().zip(&self.shape(other).children) {
                    if a != b {
                        self.explain(a, b, why);
                    }
                }
            }
            why.lits.extend(lit);
            why.links.push(Link { left: node, right: other, given: lit.is_some() });
        }
    }
}

#[derive(Default)]
pub(super) struct Explanation {
    pub(super) links: Vec<Link>,
    /// The literals of the given links.
    pub(super) lits: Vec<Lit>,
    seen: FxHashSet<Term>,
}
