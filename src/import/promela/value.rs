//! Untrusted. The parts of the values that a translation's variables take.

use checker::Value;

pub(super) fn number(value: &Value) -> Option<i32> {
    if let Value::Integer(number) = *value { number.try_into().ok() } else { None }
}

pub(super) fn text(value: &Value) -> Option<&str> {
    if let Value::String(text) = value { Some(text) } else { None }
}

/// Of a sequence, or of a function whose domain starts at 0.
pub(super) fn elements(value: &Value) -> Vec<&Value> {
    match value {
        Value::Sequence(items) => items.iter().collect(),
        Value::Function(pairs) => pairs.iter().map(|(_, result)| result).collect(),
        _ => Vec::new(),
    }
}

pub(super) fn field<'v>(value: &'v Value, name: &str) -> Option<&'v Value> {
    let Value::Record(fields) = value else { return None };
    fields.iter().find(|(other, _)| other == name).map(|(_, value)| value)
}
