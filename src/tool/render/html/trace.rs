//! Untrusted. A behavior as a table, with a row for each state and the changes marked.

use maud::{Markup, html};

use checker::{Trace, TraceState};

pub(super) fn table(trace: &Trace) -> Markup {
    // An `ALIAS` may give each state other fields.
    let mut names = Vec::new();
    for (name, _) in trace.states.iter().flat_map(|state| &state.variables) {
        if !names.contains(&name) {
            names.push(name);
        }
    }
    html! {
        h3 { "Trace" }
        div .scrolls {
            table .trace {
                tr .heading { th { "State" } th { "Action" } @for name in &names { th { code { (name) } } } }
                @for (index, state) in trace.states.iter().enumerate() {
                    @let before = index.checked_sub(1).map(|previous| &trace.states[previous]);
                    tr .loops[trace.loops_to.is_some_and(|first| first <= index)] {
                        th { (index + 1) }
                        td { code { (state.action.as_deref().unwrap_or("initial state")) } }
                        @for name in &names {
                            td data-name=(name) { code { (cell(&value(state, name), before.map(|b| value(b, name)).as_deref())) } }
                        }
                    }
                }
            }
        }
        @match trace.loops_to {
            Some(index) if index + 1 == trace.states.len() => p { "The last state repeats for ever." },
            Some(index) => p { "Then back to state " (index + 1) ", for ever." },
            None => {}
        }
    }
}

fn value(state: &TraceState, name: &str) -> String {
    state
        .variables
        .iter()
        .find(|(own, _)| own == name)
        .map_or(String::new(), |(_, value)| value.to_string())
}

/// Where a value changes and keeps its shape, only the words that differ are bold.
fn cell(now: &str, before: Option<&str>) -> Markup {
    let Some(before) = before.filter(|&before| before != now) else { return html! { (now) } };
    let [new, old] = [now, before]
        .map(|text| Vec::from_iter(text.split_inclusive(|c: char| !c.is_alphanumeric())));
    html! {
        mark {
            @for (index, &word) in new.iter().enumerate() {
                @if new.len() == old.len() && word == old[index] { (word) } @else { b { (word) } }
            }
        }
    }
}
