//! Untrusted. The variables that a lemma may bind, and the atoms that it may have over them.

mod linear;
mod table;
mod terms;

use rustc_hash::FxHashSet;

use checker::reference::Value;
use induct::hunt::Variables;

use crate::term::{Node, Op, Term};
use crate::tuning::{cap, cost};
use crate::vocabulary::{Part, Shape, Sort, Vocabulary};
pub(crate) use table::{Row, Table};
use terms::{Item, Terms};

/// A bound variable.
#[derive(Clone)]
pub(crate) struct Binding {
    pub(crate) domain: Term,
    sort: Sort,
    cost: u32,
}

/// The variables of a lemma, and which atoms it draws on.
#[derive(Clone)]
pub(crate) struct Frame {
    bindings: Vec<Binding>,
    /// The rich atoms have heavier terms, compare numbers of different sorts, and have new `\E`s.
    is_rich: bool,
}

impl Frame {
    /// The cheapest first.
    pub(crate) fn all(vocabulary: &Vocabulary) -> Vec<Self> {
        // Each list of variables comes with the domains that may yet be added, so none is made twice.
        let mut lists = vec![(Vec::new(), domains(vocabulary, &[]))];
        let mut extended = 0;
        while extended < lists.len() && lists.len() < cap::FRAMES {
            let (bindings, open): (Vec<Binding>, Vec<Binding>) = lists[extended].clone();
            for (at, next) in open.iter().enumerate().filter(|_| bindings.len() < cap::VARIABLES) {
                if bindings.iter().filter(|it| it.domain == next.domain).count() < cap::ALIKE {
                    let longer = [&bindings[..], std::slice::from_ref(next)].concat();
                    let mut new = domains(vocabulary, &longer);
                    new.retain(|it| it.domain.mentions(bindings.len()));
                    lists.push((longer, [&open[at..], &new].concat()));
                }
            }
            extended += 1;
        }
        let both = |(bindings, _): (Vec<Binding>, _)| {
            [false, true].map(|is_rich| Self { bindings: bindings.clone(), is_rich })
        };
        let mut all = Vec::from_iter(lists.into_iter().flat_map(both));
        all.sort_by_key(Self::cost);
        all
    }

    pub(crate) fn cost(&self) -> u32 {
        let variables: u32 = self.bindings.iter().map(|binding| binding.cost).sum();
        variables + if self.is_rich { cost::RICH } else { 0 }
    }

    pub(crate) fn domains(&self) -> Vec<Term> {
        self.bindings.iter().map(|binding| binding.domain.clone()).collect()
    }
}

/// What one more variable may range over: a constant set, the elements of a set that has no such
/// carrier, or the positions of a sequence.
fn domains(vocabulary: &Vocabulary, bindings: &[Binding]) -> Vec<Binding> {
    let sorts = &vocabulary.sorts;
    let carrier = |(domain, sort): &(Term, Sort)| Binding {
        domain: domain.clone(),
        sort: *sort,
        cost: cost::VARIABLE,
    };
    let is_spelt_out = |sort| {
        let is_compound =
            [Shape::Integer, Shape::Set, Shape::Function].map(|it| sorts.has(sort, it));
        !is_compound.contains(&true) && sorts.literals(sort).next().is_some()
    };
    let member = |Item { term, sort, .. }: Item| {
        let (domain, sort) = match sorts.part(sort, &Part::Element) {
            _ if term.reads() == Variables::NONE => return None,
            Some(it) if is_spelt_out(it) || vocabulary.carriers_of(it).next().is_some() => {
                return None;
            }
            Some(element) => (term, element),
            None if !sorts.has(sort, Shape::Sequence) => return None,
            None if vocabulary.offers(Op::Interval) && vocabulary.offers(Op::Len) => {
                let positions = Op::Interval.of([&Term::integer(1), &Op::Len.of([&term])]);
                (positions, sorts.part(sort, &Part::Argument)?)
            }
            None => (Op::Domain.of([&term]), sorts.part(sort, &Part::Argument)?),
        };
        Some(Binding { domain, sort, cost: cost::MEMBER })
    };
    let members = Terms::new(vocabulary, bindings, 0).items.into_iter().filter_map(member);
    vocabulary.carriers.iter().map(carrier).chain(members).collect()
}

struct Atoms<'a> {
    vocabulary: &'a Vocabulary,
    is_rich: bool,
    /// Each with its cost.
    all: Vec<(Term, u32)>,
}

/// The atoms without a new `\E`, each with its cost, the cheapest first.
fn atoms(vocabulary: &Vocabulary, bindings: &[Binding], is_rich: bool) -> Vec<(Term, u32)> {
    let most = if is_rich { 2 } else { 1 };
    let terms = Terms::new(vocabulary, bindings, most);
    let mut atoms = Atoms { vocabulary, is_rich, all: Vec::new() };
    for phrase in &vocabulary.conditions {
        let base = if phrase.term.is(Op::Or) { cost::UNUSUAL } else { cost::ATOM };
        let fillings = terms.fillings(phrase, |item| u32::from(!item.is_bound));
        atoms.all.extend(fillings.into_iter().map(|(term, weight)| (term, base + weight)));
    }
    for (at, item) in terms.items.iter().enumerate() {
        atoms.of_one(item, &terms);
        let others = terms.items[..at].iter().filter(|other| item.weight + other.weight <= most);
        others.for_each(|other| atoms.of_two(item, other));
    }
    let (mut all, mut seen) = (atoms.all, FxHashSet::default());
    all.sort_by_key(|&(_, cost)| cost);
    all.retain(|(atom, _)| !atom.is_constant() && seen.insert(atom.clone()));
    all.truncate(cap::ATOMS);
    all
}

impl Atoms<'_> {
    fn add(&mut self, op: Op, sides: [&Term; 2], cost: u32) {
        self.all.push((op.of(sides), cost));
    }

    fn is_number(&self, sort: Sort) -> bool {
        self.vocabulary.sorts.has(sort, Shape::Integer) && self.vocabulary.offers(Op::Less)
    }

    /// Orders come before the equation, so that of two lemmas the stronger tends to be found.
    fn compare(&mut self, one: &Term, other: &Term, is_number: bool, cost: u32) {
        for sides in [[one, other], [other, one]].into_iter().filter(|_| is_number) {
            self.add(Op::Less, sides, cost.max(cost::ATOM));
        }
        self.add(Op::Equal, [one, other], cost);
    }

    fn of_one(&mut self, item: &Item, terms: &Terms) {
        let (vocabulary, Item { term, sort, weight, .. }) = (self.vocabulary, item);
        let (sorts, cost) = (&vocabulary.sorts, cost::ATOM + weight);
        if sorts.has(*sort, Shape::Boolean) && !sorts.has(*sort, Shape::Word) {
            return self.all.push((term.clone(), cost));
        }
        for literal in sorts.literals(*sort).filter(|_| !item.is_computed()) {
            let is_number = matches!(literal.node(), Node::Literal(Value::Integer(_)));
            self.compare(term, literal, is_number && self.is_number(*sort), cost);
        }
        if let Some(element) = sorts.part(*sort, &Part::Element) {
            self.add(Op::Equal, [term, &Op::Enumeration.of([])], cost);
            for member in terms.of_sort(element) {
                self.add(Op::In, [&member.term, term], cost + member.weight);
            }
            for phrase in vocabulary.constructors.iter().filter(|it| it.sort == element) {
                for (member, weight) in terms.fillings(phrase, |item| u32::from(!item.is_bound)) {
                    self.add(Op::In, [&member, term], cost + weight.max(1));
                }
            }
        }
        if sorts.has(*sort, Shape::Sequence) {
            self.add(Op::Equal, [term, &Op::Tuple.of([])], cost);
            let is_part = |it: &&Item| it.weight == 0 && it.term != *term && self.is_like(it, item);
            let parts = Vec::from_iter(terms.items.iter().filter(is_part));
            for front in parts.iter().filter(|_| vocabulary.offers(Op::Concat)) {
                for back in parts.iter().filter(|back| back.term != front.term) {
                    self.add(Op::Equal, [term, &Op::Concat.of([&front.term, &back.term])], cost);
                }
            }
        }
    }

    /// Whether both are sets, or both sequences, of the same sort of thing.
    fn is_like(&self, one: &Item, other: &Item) -> bool {
        let sorts = &self.vocabulary.sorts;
        let content = |sort| match sorts.has(sort, Shape::Sequence) {
            true => sorts.part(sort, &Part::Result).map(|item| (Shape::Sequence, item)),
            false => sorts.part(sort, &Part::Element).map(|element| (Shape::Set, element)),
        };
        content(one.sort).is_some() && content(one.sort) == content(other.sort)
    }

    fn of_two(&mut self, one: &Item, other: &Item) {
        let (sorts, weight) = (&self.vocabulary.sorts, one.weight + other.weight);
        let (left, right, unusual) = (&one.term, &other.term, cost::UNUSUAL + weight);
        let is_number = self.is_number(one.sort) && self.is_number(other.sort);
        if self.is_like(one, other) {
            self.add(Op::Equal, [left, right], unusual);
            if sorts.has(one.sort, Shape::Set) {
                self.add(Op::Subseteq, [left, right], unusual);
                self.add(Op::Subseteq, [right, left], unusual);
                self.add(
                    Op::Equal,
                    [&Op::Cap.of([right, left]), &Op::Enumeration.of([])],
                    unusual + 1,
                );
            }
        } else if one.sort == other.sort {
            let is_variable = |it: &Item| matches!(it.term.node(), Node::Bound(_));
            let is_label = !sorts.has(one.sort, Shape::Integer)
                && self.vocabulary.carriers_of(one.sort).next().is_none()
                && sorts.literals(one.sort).nth(1).is_some();
            let cost = match () {
                () if is_variable(one) && is_variable(other) => cost::IDENTITY,
                () if is_label => unusual,
                () => cost::ATOM + weight,
            };
            self.compare(left, right, is_number, cost);
        } else if is_number && self.is_rich && weight == 0 {
            self.compare(left, right, true, cost::ATOM);
        }
    }
}
