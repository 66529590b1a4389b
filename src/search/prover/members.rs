//! Untrusted. The terms that may well belong to a set, as values for a bounded quantifier.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::generation::Generation;
use super::matching::Index;
use super::search::Search;
use super::shape::{Head, builds_function, builds_set};
use kernel::{Op, Term};

type Members = Vec<(Term, Generation)>;

impl Search {
    /// Each with the generation at which it is worth trying.
    pub(super) fn members(&mut self, index: &mut Index, set: Term) -> Rc<[(Term, Generation)]> {
        let Some(set) = self.lookup(set) else { return self.built_members(index, set).into() };
        let root = self.egraph.root(set);
        if let Some(known) = index.members.get(&root) {
            return known.clone();
        }
        let mut members = self.known_members(set);
        // A set may be built from itself.
        index.members.insert(root, members.clone().into());
        let mut constructors = self.egraph.constructors(set).to_vec();
        constructors.extend(Some(set).filter(|set| !constructors.contains(set)));
        for constructor in constructors {
            let built = self.built_members(index, constructor);
            members.extend(
                built
                    .into_iter()
                    .map(|(member, own)| (member, own.max(self.generation(constructor)))),
            );
        }
        self.work += members.len() as u64;
        members.sort_by_key(|member| member.1);
        let mut seen = FxHashMap::default();
        members.retain(|&(member, _)| {
            let class =
                if self.egraph.contains(member) { self.egraph.root(member) } else { member };
            seen.insert(class, ()).is_none()
        });
        let members: Rc<[_]> = members.into();
        index.members.insert(root, members.clone());
        members
    }

    fn known_members(&self, set: Term) -> Members {
        let atoms =
            self.egraph.watchers(set).iter().filter(|&&atom| {
                self.terms().op(atom) == Op::In && self.egraph.same(atom, Term::TRUE)
            });
        atoms.map(|&atom| (self.terms().arguments(atom)[0], self.generation(atom))).collect()
    }

    fn built_members(&mut self, index: &mut Index, set: Term) -> Members {
        let (op, operands) = self.terms().parts(set);
        let active = |search: &Self,
                      index: &Index,
                      cost: Generation,
                      test: &dyn Fn(Term) -> bool|
         -> Members {
            index
                .terms
                .iter()
                .filter(|&&term| test(term))
                .map(|&term| (term, search.generation(term) + cost))
                .collect()
        };
        match op {
            Op::Enumeration => {
                operands.iter().map(|&element| (element, self.generation(element))).collect()
            }
            Op::Cup | Op::Cap => {
                operands.iter().flat_map(|&part| self.members(index, part).to_vec()).collect()
            }
            Op::SetMinus | Op::Filter => self.members(index, operands[0]).to_vec(),
            Op::BigUnion => {
                let family = self.members(index, operands[0]);
                family.iter().flat_map(|member| self.members(index, member.0).to_vec()).collect()
            }
            Op::Image | Op::Product => {
                let sets = &operands[..operands.len() - usize::from(op == Op::Image)];
                let mut members = match op {
                    Op::Product => active(self, index, 1, &|term| {
                        self.terms().op(term) == Op::Tuple
                            && self.terms().arguments(term).len() == sets.len()
                    }),
                    _ => Vec::new(),
                };
                for (parts, generation) in self.combinations(index, sets) {
                    let terms = self.kernel.terms();
                    members.extend(match op {
                        Op::Image => terms
                            .apply(operands[sets.len()], &parts)
                            .ok()
                            .map(|image| (image, generation + 2)),
                        _ => Some((terms.node(Op::Tuple, &parts), generation + 4)),
                    });
                }
                members
            }
            Op::RecordSet => {
                let fields = |term: Term| self.terms().arguments(term).iter().step_by(2);
                active(self, index, 1, &|term| {
                    self.terms().op(term) == Op::Record && fields(term).eq(fields(set))
                })
            }
            Op::FunctionSet | Op::Seq => active(self, index, 4, &|term| self.is_function(term)),
            Op::PowerSet => {
                let mut members = active(self, index, 4, &|term| {
                    self.is_set(term)
                        && !matches!(
                            self.terms().op(term),
                            Op::PowerSet | Op::FunctionSet | Op::Product
                        )
                });
                let base = self.lookup(operands[0]);
                for &subset in index.with(Op::Subseteq) {
                    let sides = self.terms().arguments(subset);
                    if self.egraph.same(subset, Term::TRUE) {
                        members.push((
                            sides[0],
                            self.generation(subset)
                                + 2 * Generation::from(
                                    base.is_none_or(|base| !self.egraph.same(sides[1], base)),
                                ),
                        ));
                    }
                }
                members.extend(self.neighbours(index, operands[0]));
                members.extend([
                    (operands[0], 3),
                    (self.kernel.terms().node(Op::Enumeration, &[]), 3),
                ]);
                members
            }
            Op::Interval | Op::Nat | Op::Int => self.integers(index, op, &operands),
            _ => Vec::new(),
        }
    }

    /// For each set known only as a subset: its part within `base`, and itself less a singleton.
    fn neighbours(&mut self, index: &Index, base: Term) -> Members {
        let mut neighbours = Vec::new();
        for &atom in index.with(Op::Subseteq) {
            let (subset, superset) =
                (self.terms().arguments(atom)[0], self.terms().arguments(atom)[1]);
            let generation = self.generation(atom) + self.strategy.costs.neighbour;
            if generation + self.strategy.costs.instance > index.limit
                || !self.egraph.same(atom, Term::TRUE)
                || !self.egraph.constructors(subset).is_empty()
            {
                continue;
            }
            let is_base = self.lookup(base).is_some_and(|base| self.egraph.same(base, superset));
            if !is_base {
                neighbours
                    .push((self.kernel.terms().binary(Op::Cap, subset, base), generation + 1));
            }
            let singletons = index.with(Op::Enumeration).iter().filter(|&&set| {
                self.generation(set) == 0 && self.terms().arguments(set).len() == 1
            });
            for singleton in singletons.take(4).copied().collect::<Vec<_>>() {
                neighbours.push((
                    self.kernel.terms().binary(Op::SetMinus, subset, singleton),
                    generation,
                ));
            }
        }
        neighbours
    }

    /// A few ways to take one member of each set.
    fn combinations(&mut self, index: &mut Index, sets: &[Term]) -> Vec<(Vec<Term>, Generation)> {
        let mut combinations = vec![(Vec::new(), 0)];
        for &set in sets {
            let members = self.members(index, set);
            let extend = |(parts, generation): &(Vec<Term>, Generation)| {
                members
                    .iter()
                    .take(24)
                    .map(|&(member, own)| ([&parts[..], &[member]].concat(), own.max(*generation)))
                    .collect::<Vec<_>>()
            };
            combinations = combinations.iter().flat_map(extend).collect();
            combinations.sort_by_key(|combination| combination.1);
            combinations.retain(|combination| combination.1 + 2 <= index.limit);
            combinations.truncate(48);
        }
        combinations
    }

    /// The integers that the arithmetic model puts between the bounds, or does not place at all.
    fn integers(&mut self, index: &Index, op: Op, bounds: &[Term]) -> Members {
        let mut members: Members =
            bounds.iter().map(|&bound| (bound, self.generation(bound) + 2)).collect();
        for &atom in index.with(Op::In).iter().filter(|&&atom| self.egraph.same(atom, Term::TRUE)) {
            let (element, set) = (self.terms().arguments(atom)[0], self.terms().arguments(atom)[1]);
            let is = |op| {
                self.egraph.constructors(set).iter().any(|&built| self.terms().op(built) == op)
            };
            let is_index = || {
                self.egraph.parents(element).iter().any(|&parent| {
                    let shape = self.egraph.shape(parent);
                    shape.head == Head::Plain(Op::Application)
                        && self.egraph.same(shape.children[1], element)
                        && self.active_terms.get(parent.index())
                })
            };
            if is(Op::Interval) || ((is(Op::Int) || is(Op::Nat)) && is_index()) {
                members.push((element, self.generation(atom) + 1));
            } else if is(Op::Int) || is(Op::Nat) {
                members.push((
                    element,
                    self.generation(atom) + if op == Op::Interval { 4 } else { 2 },
                ));
            }
        }
        let zero = self.kernel.terms().numeral(0);
        members.extend((op != Op::Interval).then_some((zero, 3)));
        if let &[low, high] = bounds {
            let [low, high] = [low, high].map(|bound| {
                self.terms().integer(bound).and_then(|value| i64::try_from(value).ok())
            });
            if let Some((low, high)) = low.zip(high) {
                members.extend(
                    (low..=high).take(12).map(|value| (self.kernel.terms().numeral(value), 3)),
                );
            }
        }
        let value = |term: &Term| self.model_value(*term);
        let (low, high) = (
            if op == Op::Nat { Some(0) } else { bounds.first().and_then(value) },
            bounds.get(1).and_then(value),
        );
        members.retain(|(member, _)| {
            value(member).is_none_or(|own| {
                low.is_none_or(|low| low <= own) && high.is_none_or(|high| own <= high)
            })
        });
        members
    }

    /// Whether the branch treats the class of `term` as a set.
    pub(super) fn is_set(&self, term: Term) -> bool {
        let op = |term: &Term| self.terms().op(*term);
        self.egraph.constructors(term).iter().map(op).any(builds_set)
            || self.egraph.watchers(term).iter().any(|watcher| op(watcher) == Op::In)
            || self.egraph.members(term).take(8).any(|member| op(&member) == Op::Domain)
            || self.egraph.parents(term).iter().any(|parent| {
                matches!(op(parent), Op::Subseteq | Op::Cup | Op::Cap | Op::SetMinus | Op::PowerSet)
            })
    }

    pub(super) fn is_function(&self, term: Term) -> bool {
        let op = |term: &Term| self.terms().op(*term);
        self.egraph.constructors(term).iter().map(op).any(builds_function)
            || self.egraph.watchers(term).iter().any(|watcher| {
                op(watcher) == Op::IsFunction && self.egraph.same(*watcher, Term::TRUE)
            })
    }
}
