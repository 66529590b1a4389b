//! Untrusted. The terms that can be made of some bound variables and the module's vocabulary.

use rustc_hash::FxHashSet;

use super::Binding;
use crate::term::{Node, Op, Term};
use crate::tuning::cap;
use crate::vocabulary::{Part, Phrase, Shape, Sort, Vocabulary};

#[derive(Clone)]
pub(super) struct Item {
    pub(super) term: Term,
    pub(super) sort: Sort,
    /// How far-fetched it is. `f[x].a` weighs nothing, and `f[g[x]]` or `x + 1` weighs 1.
    pub(super) weight: u32,
    /// Whether it is a bound variable, or a field of one.
    pub(super) is_bound: bool,
}

impl Item {
    pub(super) fn is_computed(&self) -> bool {
        self.term.op().is_some_and(Op::is_arithmetic)
    }

    /// What it weighs as an argument.
    fn weight_inside(&self) -> u32 {
        if self.is_bound { 0 } else { self.weight.max(1) }
    }
}

pub(super) struct Terms<'a> {
    vocabulary: &'a Vocabulary,
    pub(super) items: Vec<Item>,
    seen: FxHashSet<Term>,
    /// The greatest weight.
    most: u32,
}

impl<'a> Terms<'a> {
    pub(super) fn new(vocabulary: &'a Vocabulary, bindings: &[Binding], most: u32) -> Self {
        let mut this = Self { vocabulary, items: Vec::new(), seen: FxHashSet::default(), most };
        for (slot, binding) in bindings.iter().enumerate() {
            this.add(Node::Bound(slot).into(), binding.sort, 0, true);
        }
        vocabulary.symbols.iter().for_each(|(term, sort)| this.add(term.clone(), *sort, 0, false));
        // The lighter terms come first, so that they are the ones that fit.
        for limit in 0..=most {
            this.most = limit;
            for phrase in vocabulary.expressions.iter().filter(|_| limit > 0) {
                for (term, weight) in this.fillings(phrase, Item::weight_inside) {
                    this.add(term, phrase.sort, weight + 1, false);
                }
            }
            for _ in 0..cap::ROUNDS {
                this.items.clone().iter().for_each(|item| this.take_apart(item));
            }
        }
        this
    }

    fn add(&mut self, term: Term, sort: Sort, weight: u32, is_bound: bool) {
        if weight <= self.most && self.items.len() < cap::TERMS && self.seen.insert(term.clone()) {
            self.items.push(Item { term, sort, weight, is_bound });
        }
    }

    fn take_apart(&mut self, Item { term, sort, weight, is_bound }: &Item) {
        let (vocabulary, sorts) = (self.vocabulary, &self.vocabulary.sorts);
        for (key, field) in sorts.fields(*sort) {
            let op = if key.as_field().is_some() { Op::Field } else { Op::Index };
            self.add(op.of([term, &key.into()]), field, *weight, *is_bound);
        }
        if let Some(argument) = sorts.part(*sort, &Part::Argument)
            && let Some(result) = sorts.part(*sort, &Part::Result)
        {
            let mut arguments = self.of_sort(argument);
            if sorts.has(*sort, Shape::Sequence) && vocabulary.offers(Op::Len) {
                let length = Op::Len.of([term]);
                self.add(length.clone(), argument, *weight, false);
                self.add(Op::Head.of([term]), result, weight + 1, false);
                arguments.retain(|it| it.is_bound || it.is_computed() || it.term == length);
            }
            for at in arguments {
                self.add(
                    Op::Index.of([term, &at.term]),
                    result,
                    weight + at.weight_inside(),
                    false,
                );
            }
        }
        let count = sorts.part(*sort, &Part::Element).and_then(|it| sorts.part(it, &Part::Count));
        if let Some(count) = count {
            self.add(Op::Cardinality.of([term]), count, *weight, false);
        }
    }

    /// With the literals.
    pub(super) fn of_sort(&self, sort: Sort) -> Vec<Item> {
        let literals = self.vocabulary.sorts.literals(sort);
        let literals =
            literals.map(|it| Item { term: it.clone(), sort, weight: 0, is_bound: false });
        self.items.iter().filter(|item| item.sort == sort).cloned().chain(literals).collect()
    }

    /// The phrase with light terms in its holes, each time with what those weigh together.
    pub(super) fn fillings(&self, phrase: &Phrase, weigh: fn(&Item) -> u32) -> Vec<(Term, u32)> {
        let mut partial = vec![(Vec::new(), 0)];
        for &hole in &phrase.holes {
            let mut fillers = self.of_sort(hole);
            let is_sum = phrase.term.op().is_some_and(Op::is_arithmetic);
            let is_numeral = |it: &Item| matches!(it.term.node(), Node::Literal(_));
            fillers.retain(|it| it.weight == 0 && !(is_sum && is_numeral(it)));
            let longer = partial.iter().flat_map(|(terms, weight): &(Vec<Term>, u32)| {
                let with = move |it: &Item| {
                    ([&terms[..], std::slice::from_ref(&it.term)].concat(), weight + weigh(it))
                };
                fillers.iter().map(with)
            });
            partial = longer.filter(|&(_, weight)| weight <= self.most).collect();
            partial.sort_by_key(|&(_, weight)| weight);
            partial.truncate(cap::FILLINGS);
        }
        partial.into_iter().map(|(terms, weight)| (phrase.term.filled(&terms), weight)).collect()
    }
}
