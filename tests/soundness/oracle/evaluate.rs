//! Chapter 16: the value of a term on a behaviour.
//!
//! Nothing has a value until it is read. The evaluation then stops, and whatever quantifies over
//! that *cell* tries each value for it and starts again. So `ENABLED` is literally "there is a next
//! state", without a list of the variables.

use super::arithmetic::calculate;
use super::term::{Binder, Head, Op, Symbol, Term};
use super::value::{NUMBERS, Value, is_subset};

/// The behaviours that are tried: how many states, and which of them follows the last.
const LASSOS: [(usize, usize); 3] = [(3, 2), (3, 1), (2, 0)];
/// How many terms may be evaluated for each of them.
const FUEL: usize = 60_000;
const LARGEST_SET: usize = 6;

/// How to read what TLA+ leaves open, such as a function outside its domain.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Open {
    /// A theorem holds however it is settled, so each way is tried.
    Anything,
    /// A model checker settles it in its own way.
    Unknown,
}

/// Whether some constants and some behaviour certainly make the formula false.
pub(super) fn refutes(formula: &Term, open: Open) -> bool {
    LASSOS.into_iter().enumerate().any(|(first, (length, loops_to))| {
        let mut world = World {
            length,
            loops_to,
            open,
            first: first as i64,
            chosen: Vec::new(),
            owners: Vec::new(),
            fuel: FUEL,
        };
        let at = world.position(0);
        world.quantify(Owner::World, false, &|world| world.truth(formula, at)) == Ok(false)
    })
}

/// A position in the behaviour or, from its length on, a state that `ENABLED` or `\cdot` binds.
type State = usize;

#[derive(Clone, Debug, PartialEq)]
enum Cell {
    Variable(Symbol, State),
    Constant(Symbol, Vec<Value>),
    /// The function and the argument.
    OutsideDomain(Value, Value),
    /// Which of these `CHOOSE` takes; or its value, if there is none.
    Choice(Vec<Value>),
}

/// What quantifies over a cell.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Owner {
    World,
    State(State),
    Symbol(Symbol),
}

#[derive(Debug, PartialEq)]
enum Stop {
    Unknown,
    Needs(Owner, Box<Cell>),
}

type Outcome<T> = Result<T, Stop>;

#[derive(Clone, Copy)]
struct At {
    now: State,
    /// Absent under a prime.
    next: Option<State>,
    /// Whether the rest of the behaviour follows.
    temporal: bool,
}

struct World {
    length: usize,
    loops_to: usize,
    open: Open,
    /// The number that is tried first, so that a search which runs out of fuel starts elsewhere.
    first: i64,
    chosen: Vec<(Cell, Value)>,
    owners: Vec<Owner>,
    fuel: usize,
}

impl World {
    fn position(&self, now: State) -> At {
        let next = if now + 1 < self.length { now + 1 } else { self.loops_to };
        At { now, next: Some(next), temporal: true }
    }

    fn read(&self, cell: Cell) -> Outcome<Value> {
        if let Some((_, value)) = self.chosen.iter().rfind(|(chosen, _)| *chosen == cell) {
            return Ok(value.clone());
        }
        let owner = match cell {
            Cell::Variable(_, state) if state >= self.length => Owner::State(state),
            Cell::Variable(symbol, _) | Cell::Constant(symbol, _) => Some(Owner::Symbol(symbol))
                .filter(|owner| self.owners.contains(owner))
                .unwrap_or(Owner::World),
            _ if self.open == Open::Unknown => return Err(Stop::Unknown),
            _ => Owner::World,
        };
        Err(Stop::Needs(owner, Box::new(cell)))
    }

    /// `\E` over the owner's cells if `sought` is true, and otherwise `\A`.
    fn quantify(
        &mut self,
        owner: Owner,
        sought: bool,
        body: &dyn Fn(&mut Self) -> Outcome<bool>,
    ) -> Outcome<bool> {
        self.owners.push(owner);
        let outcome = body(self);
        self.owners.pop();
        let cell = match outcome {
            Err(Stop::Needs(needed, cell)) if needed == owner => *cell,
            outcome => return outcome,
        };
        let first = self.first;
        let numbers = (0..NUMBERS).map(|n| Value::Number((n + first) % NUMBERS));
        // The world only seeks a counterexample, so it need not cover all values.
        let other = (owner != Owner::World).then_some(Value::Other(self.chosen.len()));
        self.seek(numbers.chain(other), sought, |world, value| {
            world.with(cell.clone(), value, |world| world.quantify(owner, sought, body))
        })
    }

    /// Kleene's disjunction if `sought` is true, and otherwise his conjunction.
    fn seek<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        sought: bool,
        truth: impl Fn(&mut Self, T) -> Outcome<bool>,
    ) -> Outcome<bool> {
        let mut outcome = Ok(!sought);
        for item in items {
            match truth(self, item) {
                Ok(truth) if truth != sought => {}
                Err(Stop::Unknown) => outcome = Err(Stop::Unknown),
                settled => return settled,
            }
        }
        outcome
    }

    fn with<T>(&mut self, cell: Cell, value: Value, work: impl FnOnce(&mut Self) -> T) -> T {
        self.chosen.push((cell, value));
        let result = work(self);
        self.chosen.pop();
        result
    }

    fn truth(&mut self, term: &Term, at: At) -> Outcome<bool> {
        truth(self.value(term, at)?)
    }

    fn values(&mut self, terms: &[Term], at: At) -> Outcome<Vec<Value>> {
        terms.iter().map(|term| self.value(term, at)).collect()
    }

    fn value(&mut self, term: &Term, at: At) -> Outcome<Value> {
        self.fuel = known(self.fuel.checked_sub(1))?;
        match (&term.head, &term.parts[..]) {
            (Head::Value(value), _) => Ok(value.clone()),
            (Head::Symbol(symbol), _) if symbol.is_variable => {
                self.read(Cell::Variable(*symbol, at.now))
            }
            (Head::Symbol(symbol), arguments) => {
                let arguments = exact(self.values(arguments, at)?)?;
                self.read(Cell::Constant(*symbol, arguments))
            }
            (Head::Op(op), parts) => self.operation(*op, parts, at),
            (Head::Bind(binder, symbol), [set, body]) => match (binder, self.value(set, at)?) {
                (Binder::Forall, Value::Infinite(numbers)) => {
                    let of_sample = self.bounded(*binder, *symbol, numbers.sample(), body, at)?;
                    known(Some(of_sample).filter(|truth| *truth == Value::Truth(false)))
                }
                (Binder::Select, items) => {
                    self.bounded(*binder, *symbol, known(items.components())?, body, at)
                }
                (_, set) => self.bounded(*binder, *symbol, elements(&set)?.to_vec(), body, at),
            },
            (Head::Bind(Binder::Forall, symbol), [body]) => {
                self.for_all(*symbol, body, at).map(Value::Truth)
            }
            (Head::Bind(Binder::NewVariable, symbol), [body]) => {
                self.for_all_variables(*symbol, body, at).map(Value::Truth)
            }
            (Head::Bind(Binder::FixedPoint, own), [function]) => {
                self.fixed_point(*own, function, at)
            }
            _ => Err(Stop::Unknown),
        }
    }

    /// If each result follows from those that were found before it, there is exactly one such function.
    fn fixed_point(&mut self, own: Symbol, function: &Term, at: At) -> Outcome<Value> {
        let (Head::Bind(_, symbol), [set, body]) = (&function.head, &function.parts[..]) else {
            return Err(Stop::Unknown);
        };
        let domain = exact(elements(&self.value(set, at)?)?.to_vec())?;
        let mut pairs: Vec<(Value, Value)> = Vec::new();
        for argument in domain.iter().cycle().take(domain.len().pow(2)) {
            if pairs.iter().any(|pair| pair.0 == *argument) {
                continue;
            }
            let chosen = self.chosen.len();
            self.chosen
                .extend(pairs.iter().cloned().map(|(x, y)| (Cell::Constant(own, vec![x]), y)));
            self.chosen.push((Cell::Constant(*symbol, Vec::new()), argument.clone()));
            self.owners.push(Owner::Symbol(own));
            let result = self.value(body, at);
            self.owners.pop();
            self.chosen.truncate(chosen);
            match result {
                Err(Stop::Needs(owner, _)) if owner == Owner::Symbol(own) => {}
                result => pairs.push((argument.clone(), result?)),
            }
        }
        pairs.sort();
        known((pairs.len() == domain.len()).then_some(Value::Function(pairs)))
    }

    fn for_all(&mut self, symbol: Symbol, body: &Term, at: At) -> Outcome<bool> {
        self.quantify(Owner::Symbol(symbol), false, &|world| world.truth(body, at))
    }

    /// It is doubtful whether a `NEW VARIABLE` may be one of the others, so both readings must agree.
    fn for_all_variables(&mut self, symbol: Symbol, body: &Term, at: At) -> Outcome<bool> {
        if !self.for_all(symbol, body, at)? {
            return Ok(false);
        }
        let others = body.variables().into_iter().filter(|other| *other != symbol);
        let of_others = self.seek(others, false, |world, other| {
            world.truth(&body.substitute(&[(symbol, other.term())]), at)
        })?;
        // One lasso does not have all the behaviours of the new variable.
        known((of_others && !body.contains(&Head::Op(Op::Always))).then_some(true))
    }

    fn bounded(
        &mut self,
        binder: Binder,
        symbol: Symbol,
        set: Vec<Value>,
        body: &Term,
        at: At,
    ) -> Outcome<Value> {
        let of = |world: &mut Self, element| {
            world.with(Cell::Constant(symbol, Vec::new()), element, |world| world.value(body, at))
        };
        if binder == Binder::Forall {
            return self.seek(set, false, |world, x| truth(of(world, x)?)).map(Value::Truth);
        }
        let results: Vec<_> = set.iter().map(|x| of(self, x.clone())).collect::<Outcome<_>>()?;
        match binder {
            Binder::Image => Ok(Value::set(results)),
            Binder::Function => Ok(Value::Function(exact(set)?.into_iter().zip(results).collect())),
            _ => {
                let mut passed = Vec::new();
                for (element, result) in set.into_iter().zip(results) {
                    passed.extend(truth(result)?.then_some(element));
                }
                match binder {
                    Binder::Filter => Ok(Value::Set(passed)),
                    Binder::Select => Ok(Value::tuple(passed)),
                    _ => self.choose(passed),
                }
            }
        }
    }

    fn choose(&self, among: Vec<Value>) -> Outcome<Value> {
        if let [only] = &among[..] {
            return Ok(only.clone());
        }
        let choice = self.read(Cell::Choice(exact(among.clone())?))?;
        let index = (number(&choice)? as usize).checked_rem(among.len());
        Ok(index.map_or(choice, |index| among[index].clone()))
    }

    fn operation(&mut self, op: Op, parts: &[Term], at: At) -> Outcome<Value> {
        let bound = self.length + self.owners.len();
        let step = |now, next| At { now, next, temporal: false };
        let truth = match op {
            Op::And => self.seek(parts, false, |world, part| world.truth(part, at)),
            Op::If => {
                let branch = if self.truth(&parts[0], at)? { 1 } else { 2 };
                return self.value(&parts[branch], at);
            }
            Op::Case => return self.case(parts, at),
            Op::Own => Err(Stop::Unknown),
            Op::Apply if parts[0].head == Head::Op(Op::Own) => {
                let own = known(parts[0].parts.first())?.head.clone();
                return self.value(&Term::new(own, parts[1..].to_vec()), at);
            }
            Op::Prime => return self.value(&parts[0], step(known(at.next)?, None)),
            Op::Enabled => self.quantify(Owner::State(bound), true, &|world| {
                world.truth(&parts[0], step(at.now, Some(bound)))
            }),
            Op::Compose => self.quantify(Owner::State(bound), true, &|world| {
                let steps = [step(at.now, Some(bound)), step(bound, at.next)];
                world
                    .seek(parts.iter().zip(steps), false, |world, (part, at)| world.truth(part, at))
            }),
            Op::Always if at.temporal => {
                self.seek(at.now.min(self.loops_to)..self.length, false, |world, later| {
                    world.truth(&parts[0], world.position(later))
                })
            }
            _ => {
                let operands = self.values(parts, at)?;
                return self.constant_operation(op, &operands);
            }
        };
        truth.map(Value::Truth)
    }

    fn case(&mut self, parts: &[Term], at: At) -> Outcome<Value> {
        let mut applying = Vec::new();
        for arm in parts.chunks_exact(2) {
            if self.truth(&arm[0], at)? {
                applying.push(self.value(&arm[1], at)?);
            }
        }
        applying.dedup();
        match &applying[..] {
            [] => self.value(known(parts.last())?, at),
            [only] => Ok(only.clone()),
            _ => Err(Stop::Unknown),
        }
    }

    fn constant_operation(&self, op: Op, operands: &[Value]) -> Outcome<Value> {
        use Value::{Function, Number, Truth};
        Ok(match (op, operands) {
            (Op::Not, [Truth(a)]) => Truth(!a),
            (Op::Equal, [a, b]) => Truth(known(a.equals(b))?),
            (Op::In, [a, Value::Infinite(numbers)]) => Truth(known(numbers.has(a))?),
            (Op::In, [a, b]) => Truth(known(a.is_in(elements(b)?))?),
            (Op::Subseteq, [a, b]) => Truth(known(is_subset(elements(a)?, elements(b)?))?),
            (Op::Enumeration, _) => Value::set(operands.to_vec()),
            (Op::Cup, [a, b]) => Value::set([elements(a)?, elements(b)?].concat()),
            (Op::Cap | Op::Minus, [a, b]) => {
                let mut kept = Vec::new();
                for element in elements(a)? {
                    if known(element.is_in(elements(b)?))? == (op == Op::Cap) {
                        kept.push(element.clone());
                    }
                }
                Value::Set(kept)
            }
            (Op::Subsets, [Value::Set(set)]) if set.len() <= LARGEST_SET => {
                Value::set((0..1 << set.len()).map(|mask| {
                    let chosen = set.iter().enumerate().filter(|(bit, _)| mask >> bit & 1 == 1);
                    Value::set(chosen.map(|(_, element)| element.clone()))
                }))
            }
            (Op::Product, sets) => {
                let mut rows = vec![Vec::new()];
                for set in sets {
                    let longer =
                        |x| rows.iter().map(move |row| [row, std::slice::from_ref(x)].concat());
                    rows = elements(set)?.iter().flat_map(longer).collect();
                }
                Value::set(rows.into_iter().map(Value::tuple))
            }
            (Op::Cardinality, [a]) if a.is_exact() => Number(elements(a)?.len() as i64),
            (Op::Tuple, _) => Value::tuple(operands.to_vec()),
            (Op::IsTuple(length), [a]) if a.is_exact() || matches!(a, Function(_)) => {
                Truth(a.components().is_some_and(|all| all.len() == length))
            }
            (Op::Record, _) => {
                let mut pairs: Vec<_> =
                    operands.chunks(2).map(|pair| (pair[0].clone(), pair[1].clone())).collect();
                pairs.sort();
                Function(pairs)
            }
            (Op::Apply, [function, argument]) if argument.is_exact() => {
                let pairs = if let Function(pairs) = function { &pairs[..] } else { &[] };
                match pairs.iter().find(|pair| pair.0 == *argument) {
                    Some((_, result)) => result.clone(),
                    None if !function.is_exact() => return Err(Stop::Unknown),
                    None => self.read(Cell::OutsideDomain(function.clone(), argument.clone()))?,
                }
            }
            (Op::Domain, [Function(pairs)]) => Value::set(pairs.iter().map(|pair| pair.0.clone())),
            (Op::Except, [Function(pairs), argument, new]) if argument.is_exact() => {
                let update = |(x, old): &(Value, Value)| {
                    (x.clone(), if x == argument { new } else { old }.clone())
                };
                Function(pairs.iter().map(update).collect())
            }
            (Op::Length, [a]) => Number(known(a.components())?.len() as i64),
            (Op::Concatenate, [a, b]) => {
                Value::tuple([known(a.components())?, known(b.components())?].concat())
            }
            (_, [a, b]) => known(calculate(op, a, b))?,
            _ => return Err(Stop::Unknown),
        })
    }
}

fn known<T>(value: Option<T>) -> Outcome<T> {
    value.ok_or(Stop::Unknown)
}

fn exact(values: Vec<Value>) -> Outcome<Vec<Value>> {
    known(values.iter().all(Value::is_exact).then_some(values))
}

fn truth(value: Value) -> Outcome<bool> {
    if let Value::Truth(truth) = value { Ok(truth) } else { Err(Stop::Unknown) }
}

fn number(value: &Value) -> Outcome<i64> {
    if let Value::Number(number) = value { Ok(*number) } else { Err(Stop::Unknown) }
}

fn elements(value: &Value) -> Outcome<&[Value]> {
    if let Value::Set(elements) = value { Ok(elements) } else { Err(Stop::Unknown) }
}
