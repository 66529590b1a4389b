//! Untrusted. Traces in the Informal Trace Format, which Apalache and Quint define.

use serde_json::{Map, Value as Json, json};

use checker::reference::{State, Value};
use language::model::Model;

pub(crate) fn write(model: &Model, states: &[State], back_to: Option<u32>) -> Json {
    let spec = &model.spec;
    let names: Vec<_> =
        model.variables.iter().map(|&symbol| spec[symbol].name.to_string()).collect();
    let state = |(index, state): (usize, &State)| {
        let mut object: Map<_, _> = names.iter().cloned().zip(state.iter().map(value)).collect();
        object.insert("#meta".into(), json!({ "index": index }));
        object
    };
    let mut trace = json!({
        "#meta": { "format": "ITF", "source": spec.sources.get(spec[spec.root].span.source).name },
        "vars": names,
        "states": states.iter().enumerate().map(state).collect::<Vec<_>>(),
    });
    if let Some(index) = back_to {
        trace["loop"] = index.into();
    }
    trace
}

/// The format has no model values, so they become strings.
fn value(whole: &Value) -> Json {
    match whole {
        Value::Boolean(truth) => json!(truth),
        Value::Integer(number) => json!({ "#bigint": number.to_string() }),
        Value::String(word) | Value::Model(word) => json!(*word.text),
        Value::Set(set) => json!({ "#set": set.elements().iter().map(value).collect::<Json>() }),
        Value::Function(items) if whole.as_sequence().is_some() => {
            items.results().iter().map(value).collect()
        }
        Value::Function(function) => {
            let fields =
                function.pairs().map(|(key, result)| Some((key.as_field()?, value(result))));
            fields.collect::<Option<Json>>().unwrap_or_else(|| {
                let pairs =
                    function.pairs().map(|(key, result)| json!([value(key), value(result)]));
                json!({ "#map": pairs.collect::<Json>() })
            })
        }
    }
}
