//! Trusted. The operators that are not repeatable. A recheck has no oracle, so for it they are errors.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;

use super::Machine;
use super::error::{Cause, Error, Result};
use super::sets::{LARGEST_SET, within};
use super::value::{Set, Value};
use language::model::Native;

/// What a `POSTCONDITION` may ask about the search.
#[derive(Clone, Copy, Debug, Default)]
pub struct Statistics {
    pub distinct: u64,
    pub generated: u64,
    pub diameter: u64,
}

pub(super) struct Oracle {
    seed: u64,
    random: RefCell<fastrand::Rng>,
    registers: RefCell<BTreeMap<Value, Value>>,
    pub(super) statistics: Cell<Statistics>,
    pub(super) was_used: Cell<bool>,
    /// Whether it was asked for anything but a random choice.
    pub(super) was_asked: Cell<bool>,
}

impl Oracle {
    pub(super) fn new(seed: u64) -> Self {
        let random = RefCell::new(fastrand::Rng::with_seed(seed));
        let (registers, statistics, was_used, was_asked) = Default::default();
        Self { seed, random, registers, statistics, was_used, was_asked }
    }

    /// Keeps each element with a chance of `size` in the size of the set.
    fn subset(&self, size: i64, set: &Set) -> Value {
        let keep = |_: &&Value| self.random.borrow_mut().i64(0..set.len() as i64) < size;
        Value::set(set.elements().iter().filter(keep).cloned())
    }
}

impl Machine<'_> {
    pub(super) fn consult_oracle(&self, native: Native, arguments: &[Value]) -> Result<Value> {
        self.note_volatile();
        self.note_untracked();
        let name = if let [Value::String(name)] = arguments { &*name.text } else { "" };
        if let Some(oracle) = &self.oracle {
            oracle.was_used.set(true);
            let is_draw = matches!(
                native,
                Native::RandomElement | Native::RandomSubset | Native::RandomSetOfSubsets
            );
            oracle.was_asked.set(oracle.was_asked.get() || !is_draw);
        }
        // A state's place in a trace is a fact of that trace.
        if let (Native::TlcGet, "level", Some(level)) = (native, name, self.level.get()) {
            return Ok(Value::Integer(level as i64));
        }
        let Some(oracle) = &self.oracle else {
            let message = "this is not repeatable, so it cannot enter a certificate";
            return Err(Error::new(Cause::Unrepeatable, message));
        };
        let register = |key: &Value| oracle.registers.borrow().get(key).cloned();
        match (native, arguments) {
            (Native::RandomElement, [set]) => {
                let element = oracle.random.borrow_mut().choice(set.to_set()?.elements()).cloned();
                element.ok_or_else(|| Error::new(Cause::NoChoice, "the empty set has no element"))
            }
            (Native::RandomSubset, [size, set]) => {
                let (size, mut elements) = (size.integer()?, set.to_set()?.elements().to_vec());
                oracle.random.borrow_mut().shuffle(&mut elements);
                Ok(Value::set(elements.into_iter().take(size.max(0) as usize)))
            }
            (Native::RandomSetOfSubsets, [count, size, set]) => {
                let (count, size, set) = (count.integer()?.max(0), size.integer()?, set.to_set()?);
                within(count as u64, LARGEST_SET)?;
                let subsets = (0..count).map(|_| self.heed().map(|()| oracle.subset(size, set)));
                Ok(Value::set(subsets.collect::<Result<Vec<_>>>()?))
            }
            (Native::TlcSet, [Value::String(name), _])
                if matches!(&*name.text, "exit" | "pause") =>
            {
                Err(Error::new(
                    Cause::Unsupported,
                    "a specification cannot stop or pause the search",
                ))
            }
            (Native::TlcSet, [key, value]) => {
                oracle.registers.borrow_mut().insert(key.clone(), value.clone());
                Ok(Value::Boolean(true))
            }
            (Native::TlcGetOrDefault, [key, default]) => {
                Ok(register(key).unwrap_or(default.clone()))
            }
            (Native::TlcGet, [key]) => {
                register(key).or_else(|| self.statistic(oracle, name)).ok_or_else(|| {
                    Error::new(Cause::OutsideDomain, format!("`TLCGet({key})` has no value"))
                })
            }
            // The clock stands still.
            _ => Ok(Value::Integer(0)),
        }
    }

    fn statistic(&self, oracle: &Oracle, name: &str) -> Option<Value> {
        let Statistics { distinct, generated, diameter } = oracle.statistics.get();
        let text = |text: &str| Value::string(self.model, text);
        let record = |names: &[&str]| {
            let fields = names.iter().map(|name| Some((text(name), self.statistic(oracle, name)?)));
            fields.collect::<Option<Vec<_>>>().map(Value::mapping)
        };
        let number = |number: u64| Some(Value::Integer(number as i64));
        match name {
            "distinct" => number(distinct),
            "generated" => number(generated),
            "diameter" => number(diameter),
            "level" | "queue" | "duration" => number(0),
            "seed" => Some(text(&oracle.seed.to_string())),
            "mode" => Some(text("bfs")),
            "deadlock" => Some(Value::Boolean(self.model.check_deadlock)),
            "stats" => record(&["distinct", "generated", "diameter", "queue", "duration"]),
            "config" => record(&["mode", "deadlock", "seed"]),
            _ => None,
        }
    }
}
