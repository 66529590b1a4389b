//! Untrusted. States and values, laid out as TLC lays them out.

use checker::Value;
use checker::reference;
use language::model::Model;

/// Each variable with its value, or each field of the `ALIAS`.
pub(crate) type State = Vec<(String, Value)>;

/// A value with a longer text is broken into lines.
const WIDTH: usize = 80;

pub(crate) fn named(model: &Model, state: &[reference::Value]) -> State {
    let names = model.variables.iter().map(|&variable| model.spec[variable].name.to_string());
    names.zip(state.iter().map(Value::from)).collect()
}

/// A line for each variable that is not as it was `before`.
pub(crate) fn formula(state: &State, before: Option<&State>) -> String {
    let bullet = if state.len() == 1 { "" } else { "/\\ " };
    let mut text = String::new();
    for (name, value) in state.iter().filter(|pair| before.is_none_or(|old| !old.contains(pair))) {
        text += &format!("{bullet}{name} = ");
        lay_out(value, 0, 0, &mut text);
        text.push('\n');
    }
    text
}

/// `indent` columns are taken on the left, and `trail` on the right of the last line.
fn lay_out(value: &Value, indent: usize, trail: usize, out: &mut String) {
    let flat = value.to_string();
    let items = |items| Vec::from_iter(<[Value]>::iter(items).map(|item| (None, item)));
    let ([open, separator, close], entries) = match value {
        _ if indent + flat.len() + trail <= WIDTH => return out.push_str(&flat),
        Value::Set(elements) if !elements.is_empty() => (["{ ", ",", " }"], items(elements)),
        Value::Sequence(elements) if !elements.is_empty() => (["<< ", ",", " >>"], items(elements)),
        Value::Record(fields) => {
            let fields = fields.iter().map(|(name, value)| (Some(format!("{name} |->")), value));
            (["[ ", ",", " ]"], fields.collect())
        }
        Value::Function(pairs) => {
            let pairs = pairs.iter().map(|(key, value)| (Some(format!("{key} :>")), value));
            (["( ", " @@", " )"], pairs.collect())
        }
        _ => return out.push_str(&flat),
    };
    let (indent, count) = (indent + open.len(), entries.len());
    let new_line = |indent: usize| format!("\n{:indent$}", "");
    out.push_str(open);
    for (index, (key, value)) in entries.into_iter().enumerate() {
        let is_last = index + 1 == count;
        let trail = if is_last { trail + close.len() } else { separator.len() };
        match key.map(|key| (format!("{key} {value}"), key)) {
            None => lay_out(value, indent, trail, out),
            Some((whole, _)) if indent + whole.len() + trail <= WIDTH => out.push_str(&whole),
            Some((_, key)) => {
                out.push_str(&(key + &new_line(indent + 4)));
                lay_out(value, indent + 4, trail, out);
            }
        }
        out.push_str(&if is_last {
            close.into()
        } else {
            separator.to_owned() + &new_line(indent)
        });
    }
}
