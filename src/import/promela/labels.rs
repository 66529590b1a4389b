//! Untrusted. Where a process is when it is at a label.
//!
//! A process rests before a block, and not before the first statement in it. So a label on that
//! statement, as at the start of an `inline`, belongs to the place before the block too.

use rustc_hash::FxHashSet;

use super::automaton::{Automaton, can_block};
use super::model::{Flow, Model, NodeId, Proctype, Watch};
use super::refusal::{Result, misused};
use super::syntax::tree::Name;
use language::Diagnostic;

/// A node, and the statements inside it that control cannot fail to start with.
fn openings(proctype: &Proctype, node: NodeId) -> impl Iterator<Item = NodeId> {
    std::iter::successors(Some(proctype.past_joins(node)), |&node| {
        match &proctype.node(node).flow {
            Flow::Enter(first) => Some(proctype.past_joins(*first)),
            Flow::Choice(options) if options.len() == 1 => Some(proctype.past_joins(options[0])),
            _ => None,
        }
    })
}

/// The first statement of each block among the [`openings`].
fn first_in_blocks(proctype: &Proctype, node: NodeId) -> impl Iterator<Item = NodeId> {
    openings(proctype, node).filter_map(|node| match proctype.node(node).flow {
        Flow::Enter(first) => Some(proctype.past_joins(first)),
        _ => None,
    })
}

/// Where each option of a real choice starts, and each `unless` clause. No process rests there.
fn alternatives(proctype: &Proctype) -> FxHashSet<NodeId> {
    let starts = proctype.nodes.iter().flat_map(|node| {
        let options = match &node.flow {
            Flow::Choice(options) if options.len() > 1 => &options[..],
            _ => &[],
        };
        options.iter().chain(&node.context.escapes).copied()
    });
    starts.collect()
}

fn starts_alternative(label: &Name) -> Diagnostic {
    let message = format!("no process rests at `{}`, which starts an alternative", label.text);
    misused(label.span, message, "put the label before the `if` or `do`, or after the guard")
}

/// The places among `locations` that have an end label.
pub(super) fn ends(
    proctype: &Proctype,
    locations: impl Iterator<Item = NodeId>,
) -> Result<Vec<NodeId>> {
    let labels = proctype.labels.iter().filter(|(label, _)| label.text.starts_with("end"));
    let labels = labels.map(|(label, node)| (label, proctype.past_joins(*node)));
    let starts = alternatives(proctype).into_iter();
    let lost: FxHashSet<_> = starts.flat_map(|start| first_in_blocks(proctype, start)).collect();
    if let Some((label, _)) = labels.clone().find(|(_, node)| lost.contains(node)) {
        return Err(starts_alternative(label));
    }
    let labelled: FxHashSet<_> = labels.map(|(_, node)| node).collect();
    let is_end = |&location: &NodeId| {
        first_in_blocks(proctype, location).chain([location]).any(|node| labelled.contains(&node))
    };
    Ok(locations.filter(is_end).collect())
}

/// The places of a process at which a remote reference to this label is true.
pub(super) fn places(proctype: &Proctype, automaton: &Automaton, label: &str) -> Vec<NodeId> {
    let copies = proctype.labels_named(label).map(|&(_, node)| proctype.past_joins(node));
    let copies: FxHashSet<_> = copies.collect();
    let is_there = |&place: &NodeId| openings(proctype, place).any(|node| copies.contains(&node));
    automaton.locations.keys().copied().filter(is_there).collect()
}

/// Refuses a remote reference that would miss a process on its way through the label.
pub(super) fn check(model: &Model, automaton: &Automaton, watch: &Watch) -> Result<()> {
    let (proctype, name) = (model.proctype(watch.proctype), &watch.label.text);
    let starts = alternatives(proctype).into_iter();
    let lost: FxHashSet<_> = starts.flat_map(|start| openings(proctype, start)).collect();
    let seen = visible(model, proctype, automaton).flat_map(|place| openings(proctype, place));
    let seen: FxHashSet<_> = seen.collect();
    let first = proctype.labels_named(name).next().map(|(label, _)| label.span);
    for (label, node) in proctype.labels_named(name) {
        let node = proctype.past_joins(*node);
        let refusal = if Some(label.span) != first {
            misused(label.span, format!("there are two labels named `{name}`"), "rename one")
        } else if lost.contains(&node) {
            starts_alternative(label)
        } else if proctype.node(node).context.is_atomic && !seen.contains(&node) {
            let message = format!("no process can be seen at `{name}`, inside an atomic sequence");
            misused(label.span, message, "put the label before the `atomic` or the `d_step`")
        } else {
            continue;
        };
        return Err(refusal.label(watch.label.span, "this refers to it"));
    }
    Ok(())
}

/// The places where a process may be while it does not keep control.
fn visible(
    model: &Model,
    proctype: &Proctype,
    automaton: &Automaton,
) -> impl Iterator<Item = NodeId> {
    let hands_over = |node| model.may_hand_over(proctype.node(node));
    let edges = automaton.locations.values().flatten();
    let entered = edges.filter(move |edge| !edge.stays_atomic || hands_over(edge.statements[0]));
    let blocking = automaton.locations.iter().filter(|(place, edges)| {
        let all_block = edges.iter().all(|edge| can_block(&proctype.node(edge.statements[0]).flow));
        proctype.node(**place).context.d_step.is_none()
            && (all_block || proctype.provided.is_some())
    });
    let blocking = blocking.map(|(&place, _)| place);
    entered.map(|edge| edge.target).chain(blocking).chain([automaton.start])
}
