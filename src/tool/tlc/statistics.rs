//! Untrusted. What a run has counted, and the messages that say so.

use std::collections::BTreeMap;
use std::time::Duration;

use explorer::listener::{Account, Counts};
use language::expr::{Expr, Head, Kind, Operator};
use language::model::Model;
use language::source::Span;
use language::spec::{Definition, Spec};

use crate::console::{Code, Message, now};
use crate::place::{Place, definition};

/// With a comma between thousands.
fn grouped(number: u64) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

pub(crate) fn plural(count: u64) -> &'static str {
    if count == 1 { "" } else { "s" }
}

pub(crate) fn initial(Counts { generated, distinct, .. }: Counts) -> Message {
    let (start, s, now) = ("Finished computing initial states:", plural(generated), now());
    if generated == distinct {
        Code::InitialDistinct
            .plain(format!("{start} {distinct} distinct state{s} generated at {now}."))
    } else {
        Code::InitialRepeated.plain(format!(
            "{start} {generated} state{s} generated, with {distinct} of them distinct at {now}."
        ))
    }
}

/// The rates are those of the time that has passed since the `earlier` counts.
pub(crate) fn progress(counts: Counts, earlier: Counts, passed: Duration) -> Message {
    let rate = |now: u64, then: u64| {
        grouped((now.saturating_sub(then) as f64 * 60.0 / passed.as_secs_f64()) as u64)
    };
    Code::Progress.plain(format!(
        "Progress({}) at {}: {} states generated ({} s/min), {} distinct states found ({} ds/min), {} states left on queue.",
        counts.depth,
        now(),
        grouped(counts.generated),
        rate(counts.generated, earlier.generated),
        grouped(counts.distinct),
        rate(counts.distinct, earlier.distinct),
        grouped(counts.queued),
    ))
}

pub(crate) fn totals(Counts { generated, distinct, queued, depth }: Counts) -> [Message; 2] {
    [
        Code::Statistics.plain(format!(
            "{generated} states generated, {distinct} distinct states found, {queued} states left on queue."
        )),
        Code::Depth.plain(format!("The depth of the complete state graph search is {depth}.")),
    ]
}

/// As in TLC, -1 stands for what a simulation does not count.
pub(crate) fn simulation_progress(states: u64, behaviors: u64, is_marked: bool) -> Message {
    Code::SimulationProgress.plain(if is_marked {
        format!(
            "Progress({behaviors}) at {}: {states} states generated, -1 distinct states found, -1 states left on queue.",
            now()
        )
    } else {
        format!("Progress: {states} states checked, {behaviors} traces generated")
    })
}

/// For each action, the states that it was the first to reach, and all its steps.
pub(crate) fn coverage(model: &Model, account: &Account, initial: Counts) -> Vec<Message> {
    let (spec, Some(behavior)) = (&model.spec, &model.behavior) else { return Vec::new() };
    let entry = |code: Code, name: &str, span, firsts: Option<u64>, steps: u64| {
        let (place, firsts) =
            (Place::of(span, &spec.sources), firsts.map_or(-1, |count| count as i64));
        code.plain(format!("<{name} {place}>: {firsts}:{steps}"))
    };
    let mut actions = BTreeMap::<_, (Option<u64>, u64)>::new();
    for action in &account.actions {
        let (name, span) = match action.name.and_then(|name| definition(spec, name)) {
            Some(definition) => (&*definition.name, left_side(spec, definition)),
            None if action.steps == 0 => continue,
            None => heading(model, &behavior.next, "Next"),
        };
        let (firsts, steps) = actions.entry((span, name)).or_default();
        *firsts = action.firsts.map(|count| count + firsts.unwrap_or(0));
        *steps += action.steps;
    }
    let (name, span) = heading(model, &behavior.init, "Init");
    let mut messages = vec![
        Code::CoverageStart.plain(format!("The coverage statistics at {}", now())),
        entry(Code::CoverageOfInit, name, span, Some(initial.distinct), initial.generated),
    ];
    messages.extend(actions.into_iter().map(|((span, name), (firsts, steps))| {
        entry(Code::CoverageOfAction, name, span, firsts, steps)
    }));
    messages.push(Code::CoverageEnd.plain("End of statistics."));
    messages
}

/// Its name, with its parameters in their parentheses.
fn left_side(spec: &Spec, definition: &Definition) -> Span {
    let name = definition.span;
    let body = definition.body.as_ref().map(|body| body.span);
    let before_body = body.filter(|body| body.source == name.source && body.start > name.end);
    let text = before_body.map_or("", |body| spec.sources.text(Span { end: body.start, ..name }));
    let closing = text.split("==").next().and_then(|side| side.rfind(')'));
    closing.map_or(name, |offset| Span { end: name.start + offset as u32 + 1, ..name })
}

/// The name of a formula and where it is defined, if it is a definition.
fn heading<'m>(model: &'m Model, formula: &Expr, or: &'m str) -> (&'m str, Span) {
    match &formula.kind {
        Kind::Apply(Head::Definition(id), _) => (&model.spec[*id].name, model.spec[*id].span),
        Kind::Operator(Operator::And, parts) if parts.len() == 1 => heading(model, &parts[0], or),
        _ => (or, formula.span),
    }
}

/// In milliseconds for a program, and otherwise in the two largest units.
pub(crate) fn finished(time: Duration, is_marked: bool) -> Message {
    let time = match time.as_secs() {
        _ if is_marked => format!("{}ms", time.as_millis()),
        seconds @ 0..60 => format!("{seconds:02}s"),
        seconds @ 60..3600 => format!("{:02}min {:02}s", seconds / 60, seconds % 60),
        seconds @ 3600..86400 => format!("{:02}h {:02}min", seconds / 3600, seconds / 60 % 60),
        seconds => format!("{}d {:02}h", seconds / 86400, seconds / 3600 % 24),
    };
    Code::Finished.plain(format!("Finished in {time} at ({})", now()))
}
