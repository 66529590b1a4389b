//! Trusted. The operators that are not repeatable. A recheck has no oracle, so for it they are errors.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::SystemTime;

use super::Machine;
use super::departures::chi_square;
use super::error::{Cause, Error, Result};
use super::reads::UNTRACKED;
use super::value::Value;
use language::model::Native;

/// What a `POSTCONDITION` may ask about the search, and a certificate shows.
#[derive(Clone, Copy, Debug)]
pub struct Census {
    pub distinct: u64,
    pub diameter: u64,
}

pub(super) struct Oracle {
    seed: u64,
    pub(super) random: RefCell<fastrand::Rng>,
    pub(super) registers: RefCell<BTreeMap<Value, Value>>,
    pub(super) was_used: Cell<bool>,
    /// Whether it was asked for anything but a random choice.
    pub(super) was_asked: Cell<bool>,
}

impl Oracle {
    pub(super) fn new(seed: u64) -> Self {
        let random = RefCell::new(fastrand::Rng::with_seed(seed));
        let (registers, was_used, was_asked) = Default::default();
        Self { seed, random, registers, was_used, was_asked }
    }
}

pub(super) fn unrepeatable() -> Error {
    Error::new(Cause::Unrepeatable, "this is not repeatable, so it cannot enter a certificate")
}

impl Machine<'_> {
    pub(super) fn consult_oracle(&self, native: Native, arguments: &[Value]) -> Result<Value> {
        self.note_volatile();
        self.note(UNTRACKED);
        let name = if let [Value::String(name)] = arguments { &*name.text } else { "" };
        if let Some(value) = self.certain(name).filter(|_| native == Native::TlcGet) {
            return Ok(value);
        }
        let oracle = self.oracle.as_ref().ok_or_else(unrepeatable)?;
        oracle.was_used.set(true);
        oracle.was_asked.set(true);
        let register = |key: &Value| oracle.registers.borrow().get(key).cloned();
        match (native, arguments) {
            (Native::TlcSet, [Value::String(name), value]) if &*name.text == "exit" => {
                self.model.run.must_exit.fetch_or(*value == Value::Boolean(true), Relaxed);
                Ok(Value::Boolean(true))
            }
            (Native::TlcSet, [Value::String(name), Value::Boolean(true)])
                if &*name.text == "pause" =>
            {
                Err(Error::new(Cause::Unsupported, "a specification cannot pause the search"))
            }
            (Native::TlcGet, _) if matches!(name, "action" | "spec") => {
                Err(Error::new(Cause::Unsupported, format!("`TLCGet({name:?})` is refused")))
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
            // It is given no argument if its expression has no value.
            (Native::AssertError, values) => Ok(Value::Boolean(values.is_empty())),
            (Native::ChiSquare, [expected, counts, level]) => chi_square(expected, counts, level),
            (Native::NodeOfRingNetwork, _) => self.node_of_ring(arguments),
            // `JavaTime`.
            _ => Ok(number(SystemTime::UNIX_EPOCH.elapsed().map_or(0, |time| time.as_secs()))),
        }
    }

    /// The registers that a recheck knows too. It stands for a breadth-first search by one worker.
    fn certain(&self, name: &str) -> Option<Value> {
        match name {
            "level" => self.level.get().map(number),
            "queue" => self.queue.get().map(number),
            "distinct" => self.census.get().map(|census| number(census.distinct)),
            "diameter" => self.census.get().map(|census| number(census.diameter)),
            "config.mode" => self.model.run.simulation.is_none().then(|| self.text("bfs")),
            "config.worker" => Some(number(1)),
            "config.deadlock" => Some(Value::Boolean(self.model.check_deadlock)),
            _ => None,
        }
    }

    fn statistic(&self, oracle: &Oracle, name: &str) -> Option<Value> {
        let run = &self.model.run;
        let record = |prefix: &str, names: &str| {
            let field =
                |name| (self.text(name), self.statistic(oracle, &format!("{prefix}{name}")));
            let fields = names.split(' ').map(field);
            Value::mapping(fields.filter_map(|(name, value)| Some((name, value?))))
        };
        let count = |counter: &AtomicU64| number(counter.load(Relaxed));
        let all = |is_wanted: fn(&Value) -> bool| {
            let registers = oracle.registers.borrow();
            let wanted = registers.iter().filter(|(key, _)| is_wanted(key));
            let by_worker = |value: &Value| Value::tuple([value.clone()].into_iter().collect());
            Value::mapping(wanted.map(|(key, value)| (key.clone(), by_worker(value))))
        };
        self.certain(name).or_else(|| {
            Some(match name {
                "initial" => count(&run.initial),
                "distinct" => count(&run.distinct),
                "generated" => count(&run.generated),
                "diameter" => count(&run.diameter),
                "traces" => run.simulation.map(|_| count(&run.diameter))?,
                "queue" => count(&run.queue),
                "duration" => number(run.start.elapsed().as_secs()),
                "level" | "worker" | "revision.count" | "revision.timestamp" => number(0),
                "stats" => {
                    record("", "initial distinct generated diameter traces queue duration worker")
                }
                "config.mode" => self.text("simulate"),
                "config.seed" => self.text(&oracle.seed.to_string()),
                "config.depth" => number(run.simulation?.0),
                "config.traces" => number(run.simulation?.1),
                "config" => record("config.", "mode worker deadlock seed depth traces"),
                "revision.tag" => self.text("tlacert"),
                "revision.date" => self.text("1970-01-01T00:00:00.0Z"),
                "revision" => record("revision.", "count timestamp date tag"),
                "all" => all(|key| matches!(key, Value::Integer(_))),
                "all:named" => {
                    all(|key| matches!(key, Value::String(it) if it.text.starts_with("s:")))
                }
                // TLC gives this for a system property that is not set.
                _ if name.starts_with("-D") => self.text(name),
                _ => return None,
            })
        })
    }
}

fn number(number: u64) -> Value {
    Value::Integer(number as i64)
}
