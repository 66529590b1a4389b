//! Untrusted. Builds the evidence for a few states from their values.

use std::collections::BTreeMap;

use checker::reference::{State, Value};
use format::model::{Group, ModelEvidence, Shape, Trace, ValueTable};
use language::Monitor;

/// The canonical table of these values and their parts, and the number of each.
pub fn table<'v>(
    values: impl IntoIterator<Item = &'v Value>,
) -> (ValueTable, BTreeMap<Value, u32>) {
    table_watched(values, &Monitor::default()).expect("nothing can cancel it")
}

/// Absent if the monitor is cancelled. Comparing values takes as long as they are deep.
fn table_watched<'v>(
    values: impl IntoIterator<Item = &'v Value>,
    monitor: &Monitor,
) -> Option<(ValueTable, BTreeMap<Value, u32>)> {
    let mut heights = BTreeMap::new();
    for value in values {
        measure(value, &mut heights, monitor)?;
    }
    let mut layers = BTreeMap::<_, Vec<_>>::new();
    for (value, height) in heights {
        layers.entry(height).or_default().push(value);
    }

    let mut table = ValueTable::default();
    let mut atoms = layers.remove(&0).unwrap_or_default();
    atoms.retain(|atom| !matches!(atom, Value::Boolean(_)));
    atoms.sort_by_key(|atom| matches!(atom, Value::Model(_)));
    for atom in &atoms {
        match atom {
            Value::Integer(number) => table.integers.push(*number),
            Value::String(word) => table.strings.push(word.text.to_string()),
            Value::Model(word) => table.model_values.push(word.rank),
            _ => {}
        }
    }
    let booleans = [false, true].map(Value::Boolean);
    let mut numbers: BTreeMap<_, _> = booleans.into_iter().chain(atoms).zip(0..).collect();
    for layer in layers.into_values() {
        if monitor.is_cancelled() {
            return None;
        }
        let mut coded: Vec<_> =
            layer.into_iter().map(|value| (code(&value, &numbers), value)).collect();
        coded.sort();
        for group in coded.chunk_by(|a, b| a.0.0 == b.0.0) {
            let (shape, width) = (group[0].0.0, group[0].0.1.len());
            let cells: Vec<_> = group.iter().map(|((_, row), _)| row).collect();
            let rows =
                crate::rows::encode(width, cells.len(), |i, row| row.copy_from_slice(cells[i]));
            table.groups.push(Group { shape, rows });
        }
        numbers.extend(coded.into_iter().map(|(_, value)| value).zip(numbers.len() as u32..));
    }
    Some((table, numbers))
}

/// Each trace comes with the state that it loops back to, if any.
pub fn of_traces(traces: &[(Vec<State>, Option<u32>)]) -> ModelEvidence {
    of_traces_watched(traces, &Monitor::default())
}

/// Empty if the monitor is cancelled.
pub fn of_traces_watched(traces: &[(Vec<State>, Option<u32>)], monitor: &Monitor) -> ModelEvidence {
    let all = traces.iter().flat_map(|(states, _)| states).flatten();
    let Some((values, numbers)) = table_watched(all, monitor) else {
        return ModelEvidence::default();
    };
    let row = |state: &State| state.iter().map(|value| numbers[value]).collect();
    let trace = |(states, back_to): &(Vec<_>, _)| Trace {
        states: states.iter().map(row).collect(),
        back_to: *back_to,
    };
    ModelEvidence { values, states: None, traces: traces.iter().map(trace).collect() }
}

fn measure(value: &Value, heights: &mut BTreeMap<Value, u32>, monitor: &Monitor) -> Option<u32> {
    if let Some(&height) = heights.get(value) {
        return Some(height);
    }
    let mut highest = |parts: &[Value]| {
        parts.iter().try_fold(0, |most, part| Some(measure(part, heights, monitor)?.max(most)))
    };
    let height = match value {
        Value::Set(set) => 1 + highest(set.elements())?,
        Value::Function(f) => {
            1 + highest(f.results())?.max(highest(&[Value::Set(f.domain().clone())])?)
        }
        _ => 0,
    };
    heights.insert(value.clone(), height);
    (!monitor.is_cancelled()).then_some(height)
}

fn code(value: &Value, numbers: &BTreeMap<Value, u32>) -> (Shape, Vec<u32>) {
    let (shape, parts) = match value {
        Value::Set(set) => (Shape::Set { size: set.len() as u32 }, set.elements()),
        Value::Function(f) => {
            (Shape::Function { domain: numbers[&Value::Set(f.domain().clone())] }, f.results())
        }
        _ => unreachable!("an atom has height 0"),
    };
    (shape, parts.iter().map(|part| numbers[part]).collect())
}
