//! Untrusted. Which expressions of an untyped module belong together.
//!
//! Two expressions have one sort if the module compares them, or puts them in the same place. Sorts
//! keep a process's number apart from a ballot, so that no lemma compares the two. Any two sorts can
//! be merged, as in Steensgaard's analysis of pointers, so no module is refused.

use std::collections::{BTreeMap, BTreeSet};

use crate::term::Term;
use checker::reference::Value;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Sort(usize);

/// What the values of a sort can be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Shape {
    Boolean,
    Integer,
    /// A string or a model value.
    Word,
    Set,
    Sequence,
    /// Also a record or a tuple.
    Function,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Part {
    Element,
    Argument,
    Result,
    /// Of a record or a tuple.
    Field(Value),
    /// The sizes of sets with elements of the sort.
    Count,
}

#[derive(Default)]
struct Class {
    merged_into: Option<Sort>,
    shapes: BTreeSet<Shape>,
    parts: BTreeMap<Part, Sort>,
    /// The values that the module writes out, or names.
    literals: BTreeSet<Term>,
}

#[derive(Default)]
pub(crate) struct Sorts(Vec<Class>);

impl Sorts {
    pub(crate) fn fresh(&mut self) -> Sort {
        self.0.push(Class::default());
        Sort(self.0.len() - 1)
    }

    pub(crate) fn shaped(&mut self, shape: Shape) -> Sort {
        let sort = self.fresh();
        self.mark(sort, shape)
    }

    pub(crate) fn mark(&mut self, sort: Sort, shape: Shape) -> Sort {
        self.class_mut(sort).shapes.insert(shape);
        sort
    }

    pub(crate) fn literal(&mut self, term: Term, value: &Value) -> Sort {
        let sort = self.fresh();
        self.observe(sort, value);
        self.class_mut(sort).literals.insert(term);
        sort
    }

    pub(crate) fn root(&self, mut sort: Sort) -> Sort {
        while let Some(next) = self.0[sort.0].merged_into {
            sort = next;
        }
        sort
    }

    fn class(&self, sort: Sort) -> &Class {
        &self.0[self.root(sort).0]
    }

    fn class_mut(&mut self, sort: Sort) -> &mut Class {
        let root = self.root(sort);
        &mut self.0[root.0]
    }

    /// The sort of a part, which is made if there is none.
    pub(crate) fn descend(&mut self, sort: Sort, part: Part) -> Sort {
        if let Some(known) = self.part(sort, &part) {
            return known;
        }
        let own = self.fresh();
        if part == Part::Element {
            self.mark(sort, Shape::Set);
        }
        self.class_mut(sort).parts.insert(part, own);
        own
    }

    /// A new sort with these parts.
    pub(crate) fn whole(&mut self, parts: impl IntoIterator<Item = (Part, Sort)>) -> Sort {
        let whole = self.fresh();
        for (part, sort) in parts {
            let own = self.descend(whole, part);
            self.merge(own, sort);
        }
        whole
    }

    pub(crate) fn merge(&mut self, one: Sort, other: Sort) -> Sort {
        let mut pending = vec![(one, other)];
        while let Some((one, other)) = pending.pop() {
            let (one, other) = (self.root(one), self.root(other));
            let (kept, gone) = (one.min(other), one.max(other));
            if kept == gone {
                continue;
            }
            let Class { shapes, parts, literals, .. } = std::mem::take(&mut self.0[gone.0]);
            self.0[gone.0].merged_into = Some(kept);
            let class = &mut self.0[kept.0];
            class.shapes.extend(shapes);
            class.literals.extend(literals);
            for (part, sort) in parts {
                pending.push((*class.parts.entry(part).or_insert(sort), sort));
            }
        }
        one
    }

    /// `f[0]` reads like a field. Where `f` has other arguments too, it is one more result.
    pub(crate) fn settle(&mut self) {
        let is_mixed = |class: &Class| {
            class.parts.contains_key(&Part::Result)
                && class.parts.keys().any(|part| matches!(part, Part::Field(_)))
        };
        while let Some(sort) = self.0.iter().position(is_mixed).map(Sort) {
            let fields = self.fields(sort);
            self.class_mut(sort).parts.retain(|part, _| !matches!(part, Part::Field(_)));
            for (key, field) in fields {
                let argument = self.literal(key.clone().into(), &key);
                let function = self.whole([(Part::Argument, argument), (Part::Result, field)]);
                self.merge(sort, function);
            }
        }
    }

    /// Learns the shapes of a sort and its parts from a value of it.
    pub(crate) fn observe(&mut self, sort: Sort, value: &Value) {
        let shape = match value {
            Value::Boolean(_) => Shape::Boolean,
            Value::Integer(_) => Shape::Integer,
            Value::Model(_) | Value::String(_) => Shape::Word,
            Value::Set(set) => {
                let element = self.descend(sort, Part::Element);
                set.elements().iter().for_each(|value| self.observe(element, value));
                Shape::Set
            }
            Value::Function(function) => {
                for (key, value) in function.pairs() {
                    let result = self.part(sort, &Part::Result);
                    if result.is_some() {
                        let argument = self.descend(sort, Part::Argument);
                        self.observe(argument, key);
                    }
                    let own =
                        result.unwrap_or_else(|| self.descend(sort, Part::Field(key.clone())));
                    self.observe(own, value);
                }
                Shape::Function
            }
        };
        self.mark(sort, shape);
    }

    pub(crate) fn part(&self, sort: Sort, part: &Part) -> Option<Sort> {
        self.class(sort).parts.get(part).map(|&part| self.root(part))
    }

    pub(crate) fn fields(&self, sort: Sort) -> Vec<(Value, Sort)> {
        let field = |(part, &sort): (&Part, &Sort)| match part {
            Part::Field(key) => Some((key.clone(), self.root(sort))),
            _ => None,
        };
        self.class(sort).parts.iter().filter_map(field).collect()
    }

    /// Whether some function takes arguments of this sort.
    pub(crate) fn is_argument(&self, sort: Sort) -> bool {
        let mut arguments = self.0.iter().filter_map(|class| class.parts.get(&Part::Argument));
        arguments.any(|&argument| self.root(argument) == self.root(sort))
    }

    pub(crate) fn has(&self, sort: Sort, shape: Shape) -> bool {
        self.class(sort).shapes.contains(&shape)
    }

    pub(crate) fn literals(&self, sort: Sort) -> impl Iterator<Item = &Term> {
        self.class(sort).literals.iter()
    }
}
