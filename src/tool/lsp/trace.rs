//! Untrusted. A trace for a viewer: each value as a tree, with what has changed since the state before.

use std::collections::BTreeMap;

use gen_lsp_types::Location;
use serde::{Deserialize, Serialize};

use super::files::Files;
use checker::{TraceState, Value};
use host::report::printable;
use language::source::Sources;

/// How many characters are shown of a value that can be unfolded.
const SUMMARY_LENGTH: usize = 120;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Trace {
    states: Vec<State>,
    /// The index of the state that follows the last one.
    loops_to: Option<usize>,
}

#[derive(Serialize, Deserialize)]
struct State {
    action: Option<String>,
    location: Option<Location>,
    variables: Vec<Node>,
}

#[derive(Serialize, Deserialize)]
struct Node {
    /// A variable, a field or an argument. An element of a set has none.
    key: Option<String>,
    text: String,
    change: Option<Change>,
    children: Vec<Node>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Change {
    Changed,
    Added,
    Removed,
}

/// What tells a part of a value from the others, and finds it again in the next state.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Key<'v> {
    Name(&'v str),
    Index(usize),
    Argument(&'v Value),
    Element(&'v Value),
}

type Parts<'v> = Vec<(Key<'v>, &'v Value)>;

impl Trace {
    pub(super) fn of(files: &Files, sources: &Sources, trace: &checker::Trace) -> Self {
        let state = |(index, state): (usize, &TraceState)| {
            let span = state.call.as_ref().and_then(|call| call.span);
            let before = &trace.states[index.saturating_sub(1)];
            State {
                action: state.action.as_deref().map(printable),
                location: span.and_then(|span| files.location(sources, span)),
                variables: compared(named(&state.variables), named(&before.variables)),
            }
        };
        Self {
            states: trace.states.iter().enumerate().map(state).collect(),
            loops_to: trace.loops_to,
        }
    }
}

fn named(pairs: &[(String, Value)]) -> Parts<'_> {
    pairs.iter().map(|(name, value)| (Key::Name(name), value)).collect()
}

fn parts(value: &Value) -> Parts<'_> {
    match value {
        Value::Set(items) => items.iter().map(|item| (Key::Element(item), item)).collect(),
        Value::Sequence(items) => (1..).map(Key::Index).zip(items).collect(),
        Value::Record(fields) => named(fields),
        Value::Function(pairs) => pairs.iter().map(|(at, it)| (Key::Argument(at), it)).collect(),
        _ => Vec::new(),
    }
}

/// The parts that are there `now`, then those that are gone.
fn compared(now: Parts, before: Parts) -> Vec<Node> {
    let mut before = BTreeMap::from_iter(before);
    let mut nodes = Vec::from_iter(now.into_iter().map(|(key, value)| match before.remove(&key) {
        Some(old) => node(key, value, old, (old != value).then_some(Change::Changed)),
        None => node(key, value, value, Some(Change::Added)),
    }));
    nodes.extend(before.into_iter().map(|(key, old)| node(key, old, old, Some(Change::Removed))));
    nodes
}

fn node(key: Key, value: &Value, old: &Value, change: Option<Change>) -> Node {
    let children = compared(parts(value), parts(old));
    let mut text = printable(&value.to_string());
    if let Some((end, _)) = text.char_indices().nth(SUMMARY_LENGTH).filter(|_| !children.is_empty())
    {
        text.replace_range(end.., "…");
    }
    let key = match key {
        Key::Name(name) => Some(printable(name)),
        Key::Index(index) => Some(format!("[{index}]")),
        Key::Argument(argument) => Some(printable(&format!("[{argument}]"))),
        Key::Element(_) => None,
    };
    Node { key, text, change, children }
}
