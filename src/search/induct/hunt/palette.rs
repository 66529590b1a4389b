//! Untrusted. The values that have been seen at each place of a state, and small changes made of them.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;

use super::tuning;
use checker::reference::{Value, Values};

/// A place for each variable.
#[derive(Default)]
pub(super) struct Palette(Vec<Place>);

#[derive(Default)]
struct Place {
    values: Vec<Value>,
    /// Of the sets that stand here.
    elements: Option<Box<Place>>,
    /// Of the functions, records and sequences that stand here, by argument.
    results: BTreeMap<Value, Place>,
    /// Whether sequences of different lengths stand here.
    is_elastic: bool,
}

impl Palette {
    pub(super) fn add(&mut self, state: &[Value]) {
        self.0.resize_with(state.len(), Place::default);
        self.0.iter_mut().zip(state).for_each(|(place, value)| place.add(value));
    }

    /// Adds them wherever a number has been seen.
    pub(super) fn add_numbers(&mut self, numbers: &BTreeSet<i64>) {
        let mut pending = Vec::from_iter(&mut self.0);
        while let Some(Place { values, elements, results, .. }) = pending.pop() {
            if values.iter().any(|it| matches!(it, Value::Integer(_))) {
                let new = numbers.iter().map(|&it| Value::Integer(it));
                values.extend(Vec::from_iter(new.filter(|it| !values.contains(it))));
            }
            pending.extend(elements.as_deref_mut().into_iter().chain(results.values_mut()));
        }
    }

    /// `value` with a small change, which need not be well typed.
    pub(super) fn moved(&self, variable: usize, value: &Value, random: &mut Rng) -> Value {
        let moved = self.0.get(variable).and_then(|place| place.moved(value, random));
        moved.unwrap_or_else(|| value.clone())
    }
}

impl Place {
    fn add(&mut self, value: &Value) {
        if self.values.contains(value) {
            return;
        }
        let length = |value: &Value| value.as_sequence().map(<[_]>::len);
        let lengths = self.values.iter().find_map(length).zip(length(value));
        self.is_elastic |= lengths.is_some_and(|(one, other)| one != other);
        if self.values.len() < tuning::VALUES {
            self.values.push(value.clone());
        }
        match value {
            Value::Set(set) => {
                set.elements().iter().for_each(|it| self.elements.get_or_insert_default().add(it));
            }
            Value::Function(function) => {
                for (argument, result) in function.pairs().take(tuning::ARGUMENTS) {
                    self.results.entry(argument.clone()).or_default().add(result);
                }
            }
            _ => {}
        }
    }

    fn any(&self, random: &mut Rng) -> Option<Value> {
        random.choice(&self.values).cloned()
    }

    fn moved(&self, value: &Value, random: &mut Rng) -> Option<Value> {
        match value {
            Value::Boolean(truth) if self.values.len() <= 2 => Some(Value::Boolean(!truth)),
            Value::Integer(number) if random.u8(..tuning::NUDGES) == 0 => {
                number.checked_add(if random.bool() { 1 } else { -1 }).map(Value::Integer)
            }
            Value::Set(set) if random.u8(..tuning::WHOLE) > 0 => {
                self.moved_set(set.elements().to_vec(), random)
            }
            Value::Function(function) if random.u8(..tuning::WHOLE) > 0 => {
                if let Some(items) = value.as_sequence().filter(|_| self.is_elastic)
                    && (items.is_empty() || random.bool())
                {
                    return self.resized(items.into(), random);
                }
                let (at, mut results) =
                    (random.choice(0..function.results().len())?, Values::from(function.results()));
                let place = self.results.get(&function.domain().elements()[at])?;
                results[at] = place.moved(&results[at], random)?;
                Some(Value::function(function.domain().clone(), results))
            }
            _ => {
                let first = self.any(random).filter(|other| other != value);
                first.or_else(|| self.any(random))
            }
        }
    }

    /// Takes an element out, puts one in, or changes one.
    fn moved_set(&self, mut elements: Vec<Value>, random: &mut Rng) -> Option<Value> {
        let place = self.elements.as_ref()?;
        match (random.choice(0..elements.len()), random.u8(..6)) {
            (Some(at), 0 | 1) => _ = elements.remove(at),
            (Some(at), 2) => elements[at] = place.moved(&elements[at], random)?,
            (Some(at), 3) => elements.push(place.moved(&elements[at], random)?),
            _ => elements.push(place.any(random)?),
        }
        Some(Value::set(elements))
    }

    /// With an item more or less.
    fn resized(&self, mut items: Values, random: &mut Rng) -> Option<Value> {
        match random.choice(0..items.len()).filter(|_| random.bool()) {
            Some(at) => _ = items.remove(at),
            None => {
                let item = random.choice(self.results.values())?.any(random)?;
                items.insert(random.usize(..=items.len()), item);
            }
        }
        Some(Value::tuple(items))
    }
}
