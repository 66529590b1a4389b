//! Untrusted. A behavior as a file, for `-dumpTrace` and `-simulate file=`.

use std::path::Path;

use serde_json::{Value as Json, json};

use checker::Value;

use crate::behavior::{Behavior, Step};
use crate::dump::label;
use crate::place::Place;
use crate::values::formula;

#[derive(Clone, Copy, strum::EnumString)]
#[strum(ascii_case_insensitive)]
pub(crate) enum Format {
    Json,
    Tla,
    TlcPlain,
    Dot,
}

impl Format {
    pub(crate) fn text(self, behavior: &Behavior, file: &Path) -> String {
        let module = |name: &str, value: Value| {
            let module = file.file_stem().unwrap_or_default().display();
            format!(
                "---- MODULE {module} ----\nLOCAL INSTANCE TLC\n\n{name} == \n\t{value}\n\n====\n"
            )
        };
        match self {
            Self::Json => {
                let names = behavior.states.iter().take(1).flatten().map(|(name, _)| name);
                let whole = json(&counterexample(behavior));
                json!({ "counterexample": whole, "vars": Vec::from_iter(names) }).to_string()
            }
            Self::Tla => module("CounterExample", counterexample(behavior)),
            Self::TlcPlain => {
                let states = behavior.states.iter().cloned().map(Value::Record);
                module("Trace", Value::Sequence(states.collect()))
            }
            Self::Dot => dot(behavior),
        }
    }
}

/// With a definition for each state.
pub(crate) fn simulated(behavior: &Behavior, file: &Path) -> String {
    let module = file.file_name().unwrap_or_default().display();
    let mut text = format!("---------------- MODULE {module} -----------------\n");
    for (index, state) in behavior.states.iter().enumerate() {
        let (label, state) = (behavior.label(index), formula(state, None));
        text += &format!("\\* {label}\nSTATE_{} == \n{state}\n\n", index + 1);
    }
    text + &"=".repeat(49) + "\n"
}

fn record<const N: usize>(fields: [(&str, Value); N]) -> Vec<(String, Value)> {
    fields.map(|(name, value)| (name.to_owned(), value)).into()
}

/// The value of `CounterExample` in TLC's module `TLCExt`.
fn counterexample(behavior: &Behavior) -> Value {
    let node = |index: usize| {
        let state = Value::Record(behavior.states[index].clone());
        Value::Sequence(vec![Value::Integer(index as i64 + 1), state])
    };
    let edge = |(index, step): (usize, &Step)| {
        Value::Sequence(vec![node(index), action(step), node(step.target)])
    };
    Value::Record(record([
        ("action", Value::Set(behavior.steps.iter().enumerate().map(edge).collect())),
        ("state", Value::Set((0..behavior.states.len()).map(node).collect())),
    ]))
}

fn action(step: &Step) -> Value {
    let nowhere = Place { first: (0, 0), last: (0, 0), module: "--TLA+ BUILTINS--".into() };
    let (name, arguments, Place { first, last, module }) = match &step.action {
        Some(action) => (&*action.name, &action.arguments[..], &action.place),
        None => ("UnnamedAction", &[][..], &nowhere),
    };
    let number = |number: u32| Value::Integer(number.into());
    let location = record([
        ("beginLine", number(first.0)),
        ("beginColumn", number(first.1)),
        ("endLine", number(last.0)),
        ("endColumn", number(last.1)),
        ("module", Value::String(module.clone())),
    ]);
    let mut fields =
        record([("name", Value::String(name.into())), ("location", Value::Record(location))]);
    let context: Vec<_> =
        arguments.iter().filter_map(|(name, value)| Some((name.clone(), value.clone()?))).collect();
    if !context.is_empty() {
        let names = context.iter().map(|(name, _)| Value::String(name.clone())).collect();
        fields.extend(record([
            ("context", Value::Record(context)),
            ("parameters", Value::Sequence(names)),
        ]));
    }
    Value::Record(fields)
}

/// As TLC's module `Json` maps values.
fn json(value: &Value) -> Json {
    let text = |value: &Value| match value {
        Value::String(text) => text.clone(),
        other => other.to_string(),
    };
    match value {
        Value::Boolean(truth) => json!(truth),
        Value::Integer(number) => json!(number),
        Value::Set(items) | Value::Sequence(items) => items.iter().map(json).collect(),
        Value::Record(fields) => fields.iter().map(|(name, value)| (name, json(value))).collect(),
        Value::Function(pairs) => {
            pairs.iter().map(|(key, value)| (text(key), json(value))).collect()
        }
        other => text(other).into(),
    }
}

fn dot(behavior: &Behavior) -> String {
    let mut text = String::from("digraph MyGraph {\n");
    for (index, state) in behavior.states.iter().enumerate() {
        text += &format!("{}[label={}];\n", index + 1, label(&formula(state, None)));
    }
    for (index, Step { target, action }) in behavior.steps.iter().enumerate() {
        let name = action.as_ref().map_or("Stuttering", |action| &action.name);
        text += &format!("{}->{}[label={}];\n", index + 1, target + 1, label(name));
    }
    text + "}\n"
}
