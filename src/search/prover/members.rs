//! Untrusted. The terms that may well belong to a set, as values for a bounded quantifier.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::arithmetic::Arithmetic;
use super::context::Context;
use super::equality;
use super::matching::Index;
use super::number::Number;
use super::pool::Generation;
use super::shape::{Head, builds_function, builds_set};
use super::statistics::Technique;
use super::tuning::{cap, cost};
use kernel::{Op, Term};

type Candidates = Vec<(Term, Generation)>;
type Shared = Rc<[(Term, Generation)]>;

/// The likely members of each set, for the length of a round.
pub(super) struct Members<'a> {
    index: &'a Index,
    arithmetic: &'a Arithmetic,
    /// By the root of the set.
    known: FxHashMap<Term, Shared>,
    /// Those of the sets that the e-graph has not met, by the limit that they were found under.
    unmet: FxHashMap<(Term, Generation), Shared>,
    /// Nothing past this generation is wanted.
    limit: Generation,
}

impl<'a> Members<'a> {
    pub(super) fn new(index: &'a Index, arithmetic: &'a Arithmetic) -> Self {
        let (known, unmet) = Default::default();
        Self { index, arithmetic, known, unmet, limit: Generation::MAX }
    }

    pub(super) fn set_limit(&mut self, limit: Generation) {
        self.limit = limit;
    }

    /// Each with the generation at which it is worth trying.
    pub(super) fn of(&mut self, cx: &mut Context, set: Term) -> Shared {
        let Some(set) = equality::lookup(cx, set) else {
            // No class remembers these, and sets share their parts.
            if let Some(known) = self.unmet.get(&(set, self.limit)) {
                return known.clone();
            }
            let members: Rc<[_]> = self.built_members(cx, set).into();
            if members.len() > cap::MATCHES {
                cx.meter.charge(Technique::Matching, members.len() as u64);
            }
            self.unmet.insert((set, self.limit), members.clone());
            return members;
        };
        let root = cx.egraph.root(set);
        if let Some(known) = self.known.get(&root) {
            return known.clone();
        }
        let mut members = known_members(cx, set);
        // A set may be built from itself.
        self.known.insert(root, members.clone().into());
        let mut constructors = cx.egraph.constructors(set).to_vec();
        constructors.extend(Some(set).filter(|set| !constructors.contains(set)));
        for constructor in constructors {
            let built = self.built_members(cx, constructor);
            members.extend(
                built
                    .into_iter()
                    .map(|(member, own)| (member, own.max(cx.generation(constructor)))),
            );
        }
        cx.meter.charge(Technique::Matching, members.len() as u64);
        members.sort_by_key(|member| member.1);
        let mut seen = FxHashMap::default();
        members.retain(|&(member, _)| {
            let class = if cx.egraph.contains(member) { cx.egraph.root(member) } else { member };
            seen.insert(class, ()).is_none()
        });
        let members: Rc<[_]> = members.into();
        self.known.insert(root, members.clone());
        members
    }

    fn built_members(&mut self, cx: &mut Context, set: Term) -> Candidates {
        if cx.is_spent() {
            return Vec::new();
        }
        let (op, operands) = cx.terms().parts(set);
        let index = self.index;
        let active = |cx: &Context, cost: Generation, test: &dyn Fn(Term) -> bool| -> Candidates {
            let terms = index.terms().iter().filter(|&&term| test(term));
            terms.map(|&term| (term, cx.generation(term) + cost)).collect()
        };
        match op {
            Op::Enumeration => {
                operands.iter().map(|&element| (element, cx.generation(element))).collect()
            }
            Op::Cup | Op::Cap => {
                operands.iter().flat_map(|&part| self.of(cx, part).to_vec()).collect()
            }
            Op::SetMinus | Op::Filter => self.of(cx, operands[0]).to_vec(),
            Op::BigUnion => {
                let family = self.of(cx, operands[0]);
                family.iter().flat_map(|member| self.of(cx, member.0).to_vec()).collect()
            }
            Op::Image | Op::Product => {
                let sets = &operands[..operands.len() - usize::from(op == Op::Image)];
                let mut members = match op {
                    Op::Product => active(cx, cost::SHAPED_MEMBER, &|term| {
                        cx.terms().op(term) == Op::Tuple
                            && cx.terms().arguments(term).len() == sets.len()
                    }),
                    _ => Vec::new(),
                };
                for (parts, generation) in self.combinations(cx, sets) {
                    let terms = cx.pool.terms_mut();
                    members.extend(match op {
                        Op::Image => terms
                            .apply(operands[sets.len()], &parts)
                            .ok()
                            .map(|image| (image, generation + cost::IMAGE)),
                        _ => Some((terms.node(Op::Tuple, &parts), generation + cost::NEW_TUPLE)),
                    });
                }
                members
            }
            Op::RecordSet => {
                let fields = |term: Term| cx.terms().arguments(term).iter().step_by(2);
                active(cx, cost::SHAPED_MEMBER, &|term| {
                    cx.terms().op(term) == Op::Record && fields(term).eq(fields(set))
                })
            }
            Op::FunctionSet | Op::Seq => {
                let mut members = active(cx, cost::LOOSE_MEMBER, &|term| is_function(cx, term));
                members.extend(self.invented(cx, set));
                members
            }
            Op::PowerSet => {
                let mut members = active(cx, cost::LOOSE_MEMBER, &|term| {
                    is_set(cx, term)
                        && !matches!(
                            cx.terms().op(term),
                            Op::PowerSet | Op::FunctionSet | Op::Product
                        )
                });
                let base = equality::lookup(cx, operands[0]);
                for &subset in self.index.with(Op::Subseteq) {
                    let sides = cx.terms().arguments(subset);
                    if cx.egraph.same(subset, Term::TRUE) {
                        members.push((
                            sides[0],
                            cx.generation(subset)
                                + cost::OTHER_SUBSET
                                    * Generation::from(
                                        base.is_none_or(|base| !cx.egraph.same(sides[1], base)),
                                    ),
                        ));
                    }
                }
                members.extend(self.neighbours(cx, operands[0]));
                members.extend(self.invented(cx, set));
                members.extend([
                    (operands[0], cost::EXTREME_SUBSET),
                    (cx.pool.terms_mut().node(Op::Enumeration, &[]), cost::EXTREME_SUBSET),
                ]);
                members
            }
            Op::Interval | Op::Nat | Op::Int => self.integers(cx, op, &operands),
            _ => Vec::new(),
        }
    }

    /// The simplest members of a set of functions, of sequences or of subsets.
    fn invented(&self, cx: &mut Context, set: Term) -> Candidates {
        let (op, operands) = cx.terms().parts(set);
        if cost::INVENTED > self.limit {
            return Vec::new();
        }
        let base = equality::lookup(cx, operands[operands.len() - 1]);
        let mut elements = base.map(|base| known_members(cx, base)).unwrap_or_default();
        elements.retain(|element| element.1 == 0);
        let elements = elements.iter().take(cap::INVENTED_FROM).map(|element| element.0);
        let terms = cx.pool.terms_mut();
        let mut invented = Vec::new();
        match op {
            Op::FunctionSet => invented.extend(elements.chain([terms.bound(0)]).map(|value| {
                let body = terms.unary(Op::Lambda, value);
                terms.binary(Op::Function, operands[0], body)
            })),
            Op::Seq => {
                invented.push(terms.node(Op::Tuple, &[]));
                invented.extend(elements.map(|element| terms.unary(Op::Tuple, element)));
            }
            _ => invented.extend(elements.map(|element| terms.unary(Op::Enumeration, element))),
        }
        invented.into_iter().map(|member| (member, cost::INVENTED)).collect()
    }

    /// For each set known only as a subset: its part within `base`, and itself less a singleton.
    fn neighbours(&self, cx: &mut Context, base: Term) -> Candidates {
        let mut neighbours = Vec::new();
        for &atom in self.index.with(Op::Subseteq) {
            let (subset, superset) = (cx.terms().arguments(atom)[0], cx.terms().arguments(atom)[1]);
            let generation = cx.generation(atom) + cx.strategy.costs.neighbour;
            if generation + cx.strategy.costs.instance > self.limit
                || !cx.egraph.same(atom, Term::TRUE)
                || !cx.egraph.constructors(subset).is_empty()
            {
                continue;
            }
            let is_base =
                equality::lookup(cx, base).is_some_and(|base| cx.egraph.same(base, superset));
            if !is_base {
                neighbours.push((
                    cx.pool.terms_mut().binary(Op::Cap, subset, base),
                    generation + cost::INTERSECTION,
                ));
            }
            let singletons =
                self.index.with(Op::Enumeration).iter().filter(|&&set| {
                    cx.generation(set) == 0 && cx.terms().arguments(set).len() == 1
                });
            for singleton in singletons.take(cap::SINGLETONS).copied().collect::<Vec<_>>() {
                neighbours.push((
                    cx.pool.terms_mut().binary(Op::SetMinus, subset, singleton),
                    generation,
                ));
            }
        }
        neighbours
    }

    /// A few ways to take one member of each set.
    fn combinations(&mut self, cx: &mut Context, sets: &[Term]) -> Vec<(Vec<Term>, Generation)> {
        let mut combinations = vec![(Vec::new(), 0)];
        for &set in sets {
            let members = self.of(cx, set);
            let extend = |(parts, generation): &(Vec<Term>, Generation)| {
                members
                    .iter()
                    .take(cap::FACTOR_MEMBERS)
                    .map(|&(member, own)| ([&parts[..], &[member]].concat(), own.max(*generation)))
                    .collect::<Vec<_>>()
            };
            combinations = combinations.iter().flat_map(extend).collect();
            combinations.sort_by_key(|combination| combination.1);
            combinations.retain(|combination| combination.1 + cost::IMAGE <= self.limit);
            combinations.truncate(cap::COMBINATIONS);
        }
        combinations
    }

    /// The integers that the arithmetic model puts between the bounds, or does not place at all.
    fn integers(&self, cx: &mut Context, op: Op, bounds: &[Term]) -> Candidates {
        let mut members: Candidates =
            bounds.iter().map(|&bound| (bound, cx.generation(bound) + cost::ENDPOINT)).collect();
        for &atom in
            self.index.with(Op::In).iter().filter(|&&atom| cx.egraph.same(atom, Term::TRUE))
        {
            let (element, set) = (cx.terms().arguments(atom)[0], cx.terms().arguments(atom)[1]);
            let is =
                |op| cx.egraph.constructors(set).iter().any(|&built| cx.terms().op(built) == op);
            let is_index = || {
                cx.egraph.parents(element).iter().any(|&parent| {
                    let shape = cx.egraph.shape(parent);
                    shape.head == Head::Plain(Op::Application)
                        && cx.egraph.same(shape.children[1], element)
                        && cx.branch.has_term(parent)
                })
            };
            if is(Op::Interval) || ((is(Op::Int) || is(Op::Nat)) && is_index()) {
                members.push((element, cx.generation(atom) + cost::INDEX));
            } else if is(Op::Int) || is(Op::Nat) {
                members.push((
                    element,
                    cx.generation(atom)
                        + if op == Op::Interval {
                            cost::INTEGER_IN_INTERVAL
                        } else {
                            cost::INTEGER
                        },
                ));
            }
        }
        let zero = cx.pool.terms_mut().numeral(0);
        members.extend((op != Op::Interval).then_some((zero, cost::NUMERAL)));
        let one = cx.pool.terms_mut().numeral(1);
        members.extend((op != Op::Interval).then_some((one, cost::INVENTED)));
        if let &[low, high] = bounds
            && let [Some(low), Some(high)] =
                [low, high].map(|bound| cx.terms().integer(bound).cloned())
        {
            let first = (0..cap::INTERVAL_NUMERALS).map(|offset| &low + offset);
            members.extend(
                first
                    .take_while(|value| *value <= high)
                    .map(|value| (cx.pool.terms_mut().numeral(value), cost::NUMERAL)),
            );
        }
        let value = |term: &Term| self.arithmetic.model_value(cx, *term);
        let (low, high) = (
            if op == Op::Nat { Some(Number::ZERO) } else { bounds.first().and_then(value) },
            bounds.get(1).and_then(value),
        );
        members.retain(|(member, _)| {
            value(member).is_none_or(|own| {
                low.as_ref().is_none_or(|low| *low <= own)
                    && high.as_ref().is_none_or(|high| own <= *high)
            })
        });
        members
    }
}

pub(super) fn known_members(cx: &Context, set: Term) -> Candidates {
    let atoms = cx
        .egraph
        .watchers(set)
        .iter()
        .filter(|&&atom| cx.terms().op(atom) == Op::In && cx.egraph.same(atom, Term::TRUE));
    atoms.map(|&atom| (cx.terms().arguments(atom)[0], cx.generation(atom))).collect()
}

/// Whether the branch treats the class of `term` as a set.
pub(super) fn is_set(cx: &Context, term: Term) -> bool {
    let op = |term: &Term| cx.terms().op(*term);
    cx.egraph.constructors(term).iter().map(op).any(builds_set)
        || cx.egraph.watchers(term).iter().any(|watcher| op(watcher) == Op::In)
        || cx.egraph.members(term).take(cap::CLASS_SCAN).any(|member| op(&member) == Op::Domain)
        || cx.egraph.parents(term).iter().any(|parent| {
            matches!(op(parent), Op::Subseteq | Op::Cup | Op::Cap | Op::SetMinus | Op::PowerSet)
        })
}

pub(super) fn is_function(cx: &Context, term: Term) -> bool {
    let op = |term: &Term| cx.terms().op(*term);
    cx.egraph.constructors(term).iter().map(op).any(builds_function)
        || cx
            .egraph
            .watchers(term)
            .iter()
            .any(|watcher| op(watcher) == Op::IsFunction && cx.egraph.same(*watcher, Term::TRUE))
}
