//! Trusted. What a step changes inside a value that is too large to compare by eye.

use std::collections::{BTreeMap, BTreeSet};

use checker::Value;

/// A value that prints in at most so many bytes needs no help.
const SMALL: usize = 60;
/// A longer list is no easier to read than the value.
const MOST_LINES: usize = 12;

/// Lines such as `log[2].term: 1 -> 2`.
pub(super) fn changes(name: &str, old: &Value, new: &Value) -> Vec<String> {
    let mut lines = Vec::new();
    if new.to_string().len() > SMALL {
        look_inside(name, old, new, &mut lines);
    }
    if lines.len() > MOST_LINES {
        let more = lines.drain(MOST_LINES - 1..).count();
        lines.push(format!("and {more} more changes"));
    }
    lines
}

/// Says whether both values have parts.
fn look_inside(path: &str, old: &Value, new: &Value, lines: &mut Vec<String>) -> bool {
    if let (Value::Set(old), Value::Set(new)) = (old, new) {
        for (verb, these, those) in [("loses", old, new), ("gains", new, old)] {
            let those = BTreeSet::from_iter(those);
            let only = these.iter().filter(|element| !those.contains(element));
            lines.extend(only.map(|element| format!("{path} {verb} {element}")));
        }
        return true;
    }
    let (Some(old), Some(new)) = (parts(old), parts(new)) else { return false };
    let mut earlier = BTreeMap::from_iter(old);
    for (key, part) in new {
        match earlier.remove(&key) {
            None => lines.push(format!("{path}{key} is new: {part}")),
            Some(was) if was == part || look_inside(&format!("{path}{key}"), was, part, lines) => {}
            Some(was) => lines.push(format!("{path}{key}: {was} -> {part}")),
        }
    }
    lines.extend(earlier.keys().map(|key| format!("{path}{key} is gone")));
    true
}

/// Each with the subscript that selects it.
fn parts(value: &Value) -> Option<Vec<(String, &Value)>> {
    Some(match value {
        Value::Sequence(items) => (1..).map(|index| format!("[{index}]")).zip(items).collect(),
        Value::Record(fields) => fields.iter().map(|(k, v)| (format!(".{k}"), v)).collect(),
        Value::Function(pairs) => pairs.iter().map(|(k, v)| (format!("[{k}]"), v)).collect(),
        _ => return None,
    })
}
