//! Untrusted. A seeded local search for small states that satisfy some predicates.
//!
//! Conjuncts such as `x \in [S -> Nat]` say where to draw values from, and the reference evaluator
//! judges each draw. A move takes one part of one variable from a fresh draw or from another
//! variable, and is kept unless it takes the state further from satisfying the conjuncts.

mod distance;

use std::cell::Cell;
use std::mem::discriminant;

use fastrand::Rng;

use crate::tuning::sampling;
use checker::reference::{Cause, Error, Machine, State, Value, Values};
pub use distance::Gauge;
use language::expr::{Binder, Bound, Expr, Head, Kind, Operator, Pattern};
use language::model::Model;
use language::model::rebuild::{build, unfold};
use language::walk::{each_node, free_locals};

pub struct Sampler<'a> {
    machine: &'a Machine<'a>,
    conjuncts: Vec<Gauge>,
    /// For each variable: what its values are drawn from, and the conjunct that says so.
    sources: Vec<Vec<(Source, usize)>>,
    /// For each variable, values to fall back on.
    pools: Vec<Vec<Value>>,
    random: Rng,
    /// Out of 8: how often a function repeats its last result, and a subset takes an element.
    sameness: u8,
    density: u8,
    /// How many results the function that is being drawn may have, with those inside them.
    room: u64,
}

/// An evaluator for samplers. They find nothing more once it has spent `fuel`.
pub fn frugal(model: &Model, fuel: u64) -> Machine<'_> {
    Machine::new(model).with_fuel(fuel).listing_at_most(sampling::LARGEST)
}

#[derive(Clone)]
enum Source {
    Equal(Expr),
    Member(Expr),
    Subset(Expr),
}

impl Source {
    /// With what is to be drawn from it.
    fn given_by(predicate: &Expr) -> Option<(&Expr, Self)> {
        match &predicate.kind {
            Kind::Operator(operator, sides) if sides.len() == 2 => {
                let source = match operator {
                    Operator::Equal => Self::Equal,
                    Operator::In => Self::Member,
                    Operator::Subseteq => Self::Subset,
                    _ => return None,
                };
                Some((&sides[0], source(sides[1].clone())))
            }
            // `\A Q \in Quorum : Q \subseteq Node` is how quorums are often given a type.
            Kind::Binder(Binder::Forall, bounds, body) => {
                let [Bound { pattern: Pattern::Name(name), set: Some(set) }] = &bounds[..] else {
                    return None;
                };
                let (element, Self::Subset(base)) = Self::given_by(body)? else { return None };
                let is_own =
                    matches!(element.kind, Kind::Apply(Head::Local(own), _) if own == *name);
                let is_closed = free_locals(&base).is_empty();
                let subsets =
                    build(Kind::Operator(Operator::PowerSet, vec![base]), body.span, body.level);
                (is_own && is_closed).then_some((set, Self::Subset(subsets)))
            }
            _ => None,
        }
    }
}

impl<'a> Sampler<'a> {
    pub fn new(machine: &'a Machine<'a>, predicates: &[Expr]) -> Self {
        let count = machine.model.variables.len();
        let (sources, pools) = (vec![Vec::new(); count], vec![Vec::new(); count]);
        let mut sampler = Self {
            machine,
            conjuncts: Vec::new(),
            sources,
            pools,
            random: Rng::with_seed(1),
            sameness: 0,
            density: sampling::EVEN_DENSITY,
            room: sampling::LARGEST,
        };
        let parts = Cell::new(sampling::PARTS);
        predicates.iter().for_each(|predicate| sampler.read(predicate, sampling::NESTING, &parts));
        sampler.guess_pools();
        sampler
    }

    fn read(&mut self, predicate: &Expr, depth: u32, left: &Cell<u32>) {
        let model = self.machine.model;
        left.set(left.get().saturating_sub(1));
        match (&predicate.kind, unfold(&model.spec, predicate)) {
            _ if left.get() == 0 => {}
            (Kind::Operator(Operator::And, parts), _) => {
                return parts.iter().for_each(|part| self.read(part, depth, left));
            }
            (_, Some(body)) if depth > 0 => return self.read(&body, depth - 1, left),
            _ => {}
        }
        if let Some((subject, source)) = Source::given_by(predicate)
            && let Some(variable) = self.variable(subject)
        {
            self.sources[variable].push((source, self.conjuncts.len()));
        }
        self.conjuncts.push(Gauge::within(self.machine, predicate, left));
    }

    fn variable(&self, expr: &Expr) -> Option<usize> {
        let Kind::Apply(Head::Symbol(symbol), _) = expr.kind else { return None };
        self.machine.model.variables.iter().position(|&variable| variable == symbol)
    }

    /// Small sets for a variable that is used as a set, and otherwise a few values of each kind.
    fn guess_pools(&mut self) {
        let model = self.machine.model;
        let mut is_set = vec![false; self.pools.len()];
        let mut mark = |expr: &Expr| {
            self.variable(expr).into_iter().for_each(|variable| is_set[variable] = true)
        };
        for body in model.spec.definitions.iter().filter_map(|definition| definition.body.as_ref())
        {
            each_node(body, &mut |expr| match &expr.kind {
                Kind::Binder(_, bounds, _) => {
                    bounds.iter().flat_map(|bound| &bound.set).for_each(&mut mark)
                }
                Kind::Operator(Operator::In | Operator::NotIn, sides) => mark(&sides[1]),
                Kind::RecordSet(fields) => fields.iter().for_each(|(_, set)| mark(set)),
                Kind::Apply(Head::Definition(id), sets)
                    if model.spec[*id].built_in && &*model.spec[*id].name == "Seq" =>
                {
                    sets.iter().for_each(&mut mark)
                }
                Kind::Operator(
                    Operator::Subseteq
                    | Operator::Cup
                    | Operator::Cap
                    | Operator::SetMinus
                    | Operator::PowerSet
                    | Operator::Product
                    | Operator::FunctionSet,
                    sets,
                ) => sets.iter().for_each(&mut mark),
                _ => {}
            });
        }
        let sets = sampling::SETS.map(|set| Value::set(set.iter().map(|&n| Value::Integer(n))));
        let others = sampling::UNTYPED
            .map(Value::Integer)
            .into_iter()
            .chain([true, false].map(Value::Boolean));
        self.pools = is_set
            .into_iter()
            .map(|is_set| if is_set { sets.to_vec() } else { others.clone().collect() })
            .collect();
    }

    /// Draws the variables that no conjunct types from the values that they take in `states`.
    pub fn draw_from(&mut self, states: &[State]) {
        for (variable, pool) in self.pools.iter_mut().enumerate().filter(|_| !states.is_empty()) {
            *pool = states.iter().map(|state| state[variable].clone()).collect();
        }
    }

    /// Some of them, if there are very many or one cannot be evaluated.
    pub fn successors(&self, state: &[Value]) -> Vec<State> {
        let mut successors = Vec::new();
        let _ = self.machine.successors(state, &mut |next| {
            successors
                .extend(next.iter().all(|value| self.is_modest(value)).then(|| next.to_vec()));
            if successors.len() < sampling::SUCCESSORS {
                Ok(())
            } else {
                Err(Error::new(Cause::Unfounded, "enough"))
            }
        });
        successors
    }

    /// A state that is drawn from the types alone. Its number decides how uniform and dense it is.
    pub fn start(&mut self, number: usize) -> State {
        self.sameness = sampling::SAMENESS[number % sampling::SAMENESS.len()];
        self.density = sampling::DENSITY[number % sampling::DENSITY.len()];
        let mut state: State =
            self.pools.iter().map(|pool| pool[self.random.usize(..pool.len())].clone()).collect();
        for variable in (0..2).flat_map(|_| 0..self.pools.len()).collect::<Vec<_>>() {
            state[variable] = self.draw(variable, &state);
        }
        state
    }

    /// Offers `accept` the states that it finds within `moves` and the machine's fuel, until it takes one.
    pub fn find<T>(
        &mut self,
        moves: u32,
        accept: &mut dyn FnMut(&Self, &[Value]) -> Option<T>,
    ) -> Option<T> {
        for start in 0..moves.div_ceil(sampling::MOVES_PER_START) {
            let mut state = self.start(start as usize);
            let mut distance = f32::INFINITY;
            for step in 0..sampling::MOVES_PER_START {
                // Each evaluation copies the state.
                self.machine
                    .spend(
                        (state.len() * (state.len() + self.conjuncts.len())) as u64
                            / sampling::COPIES_PER_UNIT,
                    )
                    .ok()?;
                let moved = if step == 0 { state.clone() } else { self.moved(&state) };
                let bar =
                    distance + if self.random.u8(..sampling::SETBACKS) == 0 { 1.0 } else { 0.0 };
                let Some(own) = self.conjuncts.iter().try_fold(0.0, |sum, conjunct| {
                    Some(sum + conjunct.distance(self.machine, &moved)).filter(|&sum| sum <= bar)
                }) else {
                    continue;
                };
                if own == 0.0
                    && (distance > 0.0 || moved != state)
                    && let Some(found) = accept(self, &moved)
                {
                    return Some(found);
                }
                (state, distance) = (moved, own);
            }
        }
        None
    }

    /// Whether it can be compared and printed. A value shares its parts, so it may be vast.
    fn is_modest(&self, value: &Value) -> bool {
        fn fits(value: &Value, room: &mut u64) -> bool {
            let (keys, parts) = match value {
                Value::Set(set) => (&[][..], set.elements()),
                Value::Function(function) => (function.domain().elements(), function.results()),
                _ => return true,
            };
            *room = room.saturating_sub((keys.len() + parts.len()) as u64);
            *room > 0 && keys.iter().chain(parts).all(|part| fits(part, room))
        }
        let mut room = sampling::VALUE_PARTS;
        let is_modest = fits(value, &mut room);
        let units = (sampling::VALUE_PARTS - room) / sampling::COPIES_PER_UNIT;
        self.machine.spend(units).is_ok() && is_modest
    }

    fn is_well_typed(&self, variable: usize, state: &[Value]) -> bool {
        let mut conjuncts = self.sources[variable].iter().map(|&(_, index)| &self.conjuncts[index]);
        conjuncts.all(|conjunct| conjunct.holds(self.machine, state))
    }

    /// The value of another variable of the same kind: invariants often equate them.
    fn borrow(&mut self, variable: usize, state: &[Value]) -> Option<Value> {
        let is_alike = |other: &usize| {
            *other != variable && discriminant(&state[*other]) == discriminant(&state[variable])
        };
        let others: Vec<_> = (0..state.len()).filter(is_alike).collect();
        self.random.choice(others).map(|other| state[other].clone())
    }

    fn moved(&mut self, state: &State) -> State {
        let mut moved = state.clone();
        for _ in (0..self.random.u8(sampling::CHANGES)).filter(|_| !state.is_empty()) {
            let variable = self.random.usize(..state.len());
            let habits = (
                std::mem::take(&mut self.sameness),
                std::mem::replace(&mut self.density, sampling::EVEN_DENSITY),
            );
            let borrowed =
                (self.random.u8(..sampling::BORROWS) == 0).then(|| self.borrow(variable, &moved));
            let fresh = borrowed.flatten().unwrap_or_else(|| self.draw(variable, &moved));
            (self.sameness, self.density) = habits;
            moved[variable] = self.splice(&moved[variable], fresh);
        }
        // What the other variables are drawn from may have changed with it.
        for variable in 0..moved.len() {
            if !self.is_well_typed(variable, &moved) {
                moved[variable] = self.draw(variable, &moved);
            }
        }
        moved
    }

    /// `old` with one of its parts as in `fresh`.
    fn splice(&mut self, old: &Value, fresh: Value) -> Value {
        match (old, &fresh) {
            _ if self.random.u8(..10) == 0 => fresh,
            (Value::Function(ours), Value::Function(theirs))
                if ours.domain().elements() == theirs.domain().elements()
                    && ours.domain().len() > 0 =>
            {
                let position = self.random.usize(..ours.domain().len());
                let mut results: Values = ours.results().iter().cloned().collect();
                results[position] =
                    self.splice(&results[position], theirs.results()[position].clone());
                Value::function(ours.domain().clone(), results)
            }
            (Value::Set(ours), Value::Set(theirs)) => {
                let both: Vec<_> = ours.elements().iter().chain(theirs.elements()).collect();
                let Some(&toggled) = both.get(self.random.usize(..both.len().max(1))) else {
                    return fresh;
                };
                let kept = ours.elements().iter().filter(|&element| element != toggled);
                Value::set(kept.chain(ours.position(toggled).is_none().then_some(toggled)).cloned())
            }
            _ => fresh,
        }
    }

    fn draw(&mut self, variable: usize, state: &[Value]) -> Value {
        let sources = &self.sources[variable];
        let source =
            sources.iter().find(|source| matches!(source.0, Source::Equal(_))).or(sources.first());
        let drawn = source.cloned().and_then(|(source, _)| match source {
            Source::Equal(value) => self.machine.evaluate(&value, state, &[]).ok(),
            Source::Member(set) => self.member(&set, state, sampling::NESTING),
            Source::Subset(set) => self.subset(&set, state, sampling::NESTING),
        });
        drawn.filter(|value| self.is_modest(value)).unwrap_or_else(|| {
            self.pools[variable][self.random.usize(..self.pools[variable].len())].clone()
        })
    }

    fn member(&mut self, set: &Expr, state: &[Value], fuel: u32) -> Option<Value> {
        let (model, fuel) = (self.machine.model, fuel.checked_sub(1)?);
        self.machine.spend(sampling::DRAW).ok()?;
        match &set.kind {
            Kind::Apply(Head::Definition(id), arguments) if model.spec[*id].built_in => {
                match (&*model.spec[*id].name, &arguments[..]) {
                    ("Nat", _) => {
                        let index = self.random.usize(..sampling::NATURALS.len());
                        return Some(Value::Integer(sampling::NATURALS[index]));
                    }
                    ("Int", _) => {
                        let index = self.random.usize(..sampling::INTEGERS.len());
                        return Some(Value::Integer(sampling::INTEGERS[index]));
                    }
                    ("..", [low, high]) => {
                        if let Some(near) = self.near_an_end([low, high], state) {
                            return Some(Value::Integer(near));
                        }
                    }
                    ("Seq", [items]) => {
                        return (0..self.random.u8(..4))
                            .map(|_| self.member(items, state, fuel))
                            .collect::<Option<_>>()
                            .map(Value::tuple);
                    }
                    _ => {}
                }
            }
            Kind::Operator(Operator::Strings, _) => {
                return Some(Value::string(model, ["a", "b"][self.random.usize(..2)]));
            }
            Kind::Operator(Operator::PowerSet, base) => return self.subset(&base[0], state, fuel),
            Kind::Operator(Operator::Product, sets) => {
                return sets
                    .iter()
                    .map(|set| self.member(set, state, fuel))
                    .collect::<Option<_>>()
                    .map(Value::tuple);
            }
            Kind::Operator(Operator::Cup, sets) => {
                let first = self.random.usize(..2);
                return self
                    .member(&sets[first], state, fuel)
                    .or_else(|| self.member(&sets[1 - first], state, fuel));
            }
            Kind::Operator(Operator::FunctionSet, sets) => {
                let domain = self.machine.evaluate(&sets[0], state, &[]).ok()?.as_set()?.clone();
                let (size, room) = (domain.len(), self.room);
                self.machine.spend(size as u64).ok().filter(|()| size as u64 <= room)?;
                self.room /= size.max(1) as u64;
                let results = self.results(size, &sets[1], state, fuel);
                self.room = room;
                return Some(Value::function(domain, results?));
            }
            Kind::RecordSet(fields) => {
                let fields = fields.iter().map(|(name, set)| {
                    Some((Value::string(model, name), self.member(set, state, fuel)?))
                });
                return fields.collect::<Option<Vec<_>>>().map(Value::mapping);
            }
            _ => {}
        }
        if let Some(body) = unfold(&model.spec, set) {
            return self.member(&body, state, fuel);
        }
        match (self.machine.evaluate(set, state, &[]), &set.kind) {
            (Ok(Value::Set(set)), _) => {
                set.elements().get(self.random.usize(..set.len().max(1))).cloned()
            }
            (_, Kind::Operator(Operator::SetMinus | Operator::Cap, sets)) => {
                self.member(&sets[0], state, fuel)
            }
            (_, Kind::Binder(_, bounds, _)) => self.member(bounds[0].set.as_ref()?, state, fuel),
            _ => None,
        }
    }

    fn results(&mut self, count: usize, set: &Expr, state: &[Value], fuel: u32) -> Option<Values> {
        let mut results = Values::new();
        for _ in 0..count {
            let repeated = results.first().filter(|_| self.random.u8(..8) < self.sameness).cloned();
            results.push(repeated.or_else(|| self.member(set, state, fuel))?);
        }
        Some(results)
    }

    /// A draw from an interval, if it is too long to list.
    fn near_an_end(&mut self, ends: [&Expr; 2], state: &[Value]) -> Option<i64> {
        let [low, high] = ends.map(|end| match self.machine.evaluate(end, state, &[]) {
            Ok(Value::Integer(end)) => Some(end),
            _ => None,
        });
        let (low, high) = (low?, high?);
        (low < high && low.abs_diff(high) > sampling::SHORT_INTERVAL).then(|| {
            let offset = sampling::NATURALS[self.random.usize(..sampling::NATURALS.len())];
            match self.random.u8(..5) {
                0 | 1 => low + offset,
                2 | 3 => high - offset,
                _ => self.random.i64(low..=high),
            }
        })
    }

    fn subset(&mut self, set: &Expr, state: &[Value], fuel: u32) -> Option<Value> {
        Some(match self.machine.evaluate(set, state, &[]) {
            Ok(Value::Set(set)) if set.len() <= sampling::SMALL_SET => Value::set(
                set.elements().iter().filter(|_| self.random.u8(..8) < self.density).cloned(),
            ),
            _ => Value::set(
                (0..self.random.u8(..=self.density / 2 + 1))
                    .filter_map(|_| self.member(set, state, fuel)),
            ),
        })
    }
}
