//! Untrusted. The places where a process can rest, and the steps between them.
//!
//! They are those of Spin's verifier, so that remote references, `else`, `unless` and end labels mean
//! the same. Only statements inside `atomic` that cannot block are merged into the step before them.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::labels;
use super::model::{Expr, Flow, Model, NodeId, Proctype, ProctypeId, Statement};
use super::refusal::{ALTERNATIVES, Result, misused, unsupported, within};

/// The most statements in one step, which keeps each action short enough to read.
const MERGED: usize = 12;

pub(super) struct Automaton {
    pub(super) start: NodeId,
    /// Those that can be reached, with the steps that leave them.
    pub(super) locations: BTreeMap<NodeId, Vec<Edge>>,
    /// Where the process may stay for ever.
    pub(super) ends: FxHashSet<NodeId>,
}

#[derive(Clone)]
pub(super) struct Edge {
    /// Only the first can block.
    pub(super) statements: Vec<NodeId>,
    pub(super) target: NodeId,
    pub(super) stays_atomic: bool,
    /// The edges of the same location that must all be blocked for this one to be taken.
    pub(super) yields_to: Vec<usize>,
}

/// A statement that can be the next one at a location.
#[derive(Clone, Copy)]
struct Guard {
    node: NodeId,
    /// The node whose `unless` clauses apply: itself, or the `d_step` that it opens.
    outer: NodeId,
    /// Whether the way to it from the location passes an end label at the start of an option.
    passes_end: bool,
    /// The `unless` clause that it starts.
    escape: Option<NodeId>,
}

struct Builder<'a> {
    model: &'a Model,
    proctype: &'a Proctype,
    /// Jumps that are steps, since their label matters.
    kept: FxHashSet<NodeId>,
    end_labels: FxHashSet<NodeId>,
}

impl Automaton {
    pub(super) fn new(model: &Model, id: ProctypeId) -> Result<Self> {
        Self::of(model, model.proctype(id), Some(id))
    }

    pub(super) fn of_claim(model: &Model, body: &Proctype) -> Result<Self> {
        Self::of(model, body, None)
    }

    fn of(model: &Model, proctype: &Proctype, id: Option<ProctypeId>) -> Result<Self> {
        let labelled = |prefixes: &'static [&str]| {
            let labels = proctype.labels.iter();
            labels
                .filter(|(name, _)| prefixes.iter().any(|p| name.text.starts_with(p)))
                .map(|l| l.1)
        };
        let watches = model.watched.iter().filter(|watch| Some(watch.proctype) == id);
        let names: FxHashSet<_> = watches.map(|watch| &watch.label.text).collect();
        let watched = proctype.labels.iter().filter(|(label, _)| names.contains(&label.text));
        let kept = labelled(&["end", "progress", "accept"]).chain(watched.map(|label| label.1));
        let kept = kept.map(|node| proctype.past_joins(node)).collect();
        let end_labels = labelled(&["end"]).map(|node| proctype.past_joins(node)).collect();
        let builder = Builder { model, proctype, kept, end_labels };

        let (start, _) = builder.destination(NodeId(0), None)?;
        let (mut locations, mut ends) = (BTreeMap::new(), FxHashSet::default());
        let mut waiting = vec![start];
        while let Some(location) = waiting.pop() {
            if locations.contains_key(&location) {
                continue;
            }
            let guards = builder.guards(location)?;
            let mut edges = Vec::new();
            for (index, guard) in guards.iter().enumerate() {
                let edge = builder.edge(guard.node, builder.rivals(&guards[..index], guard))?;
                // Spin gives an end label at the start of an option to the place after that step.
                if guard.passes_end {
                    ends.insert(edge.target);
                }
                let edge = builder.merged(edge)?;
                waiting.push(edge.target);
                edges.push(edge);
            }
            if matches!(proctype.node(location).flow, Flow::Statement(Statement::Exit, _)) {
                ends.insert(location);
            }
            locations.insert(location, edges);
        }
        ends.extend(labels::ends(proctype, locations.keys().copied())?);
        Ok(Self { start, locations, ends })
    }
}

impl Builder<'_> {
    /// Where control rests after it passes to `node` from a statement, and whether it never left
    /// `atomic` on the way.
    fn destination(&self, mut node: NodeId, from: Option<NodeId>) -> Result<(NodeId, bool)> {
        let from = from.map(|from| self.proctype.node(from));
        let mut is_atomic = from.is_some_and(|from| from.context.is_atomic);
        let has_handed_over = from.is_some_and(|from| self.model.may_hand_over(from));
        for _ in 0..self.proctype.nodes.len() {
            let here = self.proctype.node(node);
            is_atomic &= here.context.is_atomic;
            let (next, can_escape) = match here.flow {
                Flow::Join(next) => (next, false),
                Flow::Jump(next) if !self.kept.contains(&node) => {
                    (next, !here.context.escapes.is_empty())
                }
                _ => return Ok((node, is_atomic)),
            };
            // A jump out of `atomic` is a step in Spin, which `unless` and `provided` can prevent,
            // and before which the sender of a rendezvous waits.
            let leaves = is_atomic && !self.proctype.node(next).context.is_atomic;
            let can_wait = self.proctype.provided.is_some() && here.context.d_step.is_none();
            if leaves && (can_escape || can_wait || has_handed_over) {
                return Ok((node, true));
            }
            node = next;
        }
        let span = self.proctype.node(node).site.span;
        Err(misused(
            span,
            "these jumps form a cycle with no statement",
            "put a statement in the cycle",
        ))
    }

    /// In Spin's order: the outermost `unless` clause first, and the normal statements last.
    fn guards(&self, location: NodeId) -> Result<Vec<Guard>> {
        let span = self.proctype.node(location).site.span;
        let mut guards = self.first_statements(location, None);
        within(guards.len(), ALTERNATIVES, span, "the number of alternatives")?;
        let (mut escapes, mut seen) = (Vec::new(), FxHashSet::default());
        for guard in &guards {
            let clauses = &self.proctype.node(guard.outer).context.escapes;
            if let [_, .., inner] = clauses[..]
                && clauses.len() > self.proctype.node(location).context.escapes.len()
            {
                let what = "a nested `unless` at the start of a block or an option";
                let help = "Spin may let the inner clause win there; put `skip;` before it";
                return Err(unsupported(self.proctype.node(inner).site.span, what, help));
            }
            for &clause in clauses.iter().rev() {
                if seen.insert(clause) {
                    let (start, _) = self.destination(clause, None)?;
                    escapes.extend(self.first_statements(start, Some(start)));
                }
            }
        }
        let mut listed: FxHashSet<_> = guards.iter().map(|guard| guard.node).collect();
        escapes.retain(|guard| listed.insert(guard.node));
        guards.splice(0..0, escapes.into_iter().rev());
        within(guards.len(), ALTERNATIVES, span, "the number of alternatives")?;

        let mut elses =
            guards.iter().filter(|guard| self.is_else(guard) && guard.outer == guard.node);
        if let Some(second) = elses.nth(1).filter(|guard| self.d_step(guard).is_none()) {
            let span = self.proctype.node(second.node).site.span;
            let message = "there is another `else` among the same alternatives";
            return Err(misused(span, message, "keep one, and give the other option a condition"));
        }
        Ok(guards)
    }

    fn first_statements(&self, location: NodeId, escape: Option<NodeId>) -> Vec<Guard> {
        let mut found = Vec::new();
        let mut waiting = vec![(location, None, false)];
        while let Some((node, d_step, passes_end)) = waiting.pop() {
            match &self.proctype.node(node).flow {
                Flow::Choice(options) => {
                    let starts =
                        options.iter().rev().map(|&option| self.proctype.past_joins(option));
                    let passes = |start| passes_end || self.end_labels.contains(&start);
                    waiting.extend(starts.map(|start| (start, d_step, passes(start))));
                }
                &Flow::Enter(first) => {
                    let opens = self.proctype.node(first).context.d_step.filter(|&id| id == node);
                    waiting.push((self.proctype.past_joins(first), d_step.or(opens), passes_end));
                }
                _ => found.push(Guard { node, outer: d_step.unwrap_or(node), passes_end, escape }),
            }
        }
        found
    }

    fn is_else(&self, guard: &Guard) -> bool {
        matches!(self.proctype.node(guard.node).flow, Flow::Statement(Statement::Else, _))
    }

    fn d_step(&self, guard: &Guard) -> Option<NodeId> {
        self.proctype.node(guard.node).context.d_step
    }

    /// Which of the earlier guards come before this one: any for `else`, those of the same `d_step`,
    /// and those of another `unless` clause.
    fn rivals(&self, earlier: &[Guard], guard: &Guard) -> Vec<usize> {
        let shares_d_step = |other: &Guard| {
            self.d_step(guard).is_some() && self.d_step(other) == self.d_step(guard)
        };
        let is_last_resort = self.is_else(guard) && !earlier.iter().any(shares_d_step);
        let precedes = |other: &Guard| {
            is_last_resort
                || shares_d_step(other)
                || (other.escape.is_some() && other.escape != guard.escape)
        };
        (0..earlier.len()).filter(|&index| precedes(&earlier[index])).collect()
    }

    fn edge(&self, node: NodeId, yields_to: Vec<usize>) -> Result<Edge> {
        let here = self.proctype.node(node);
        let (Flow::Statement(_, next) | Flow::Jump(next) | Flow::Join(next)) = here.flow else {
            unreachable!("a guard is neither a choice nor a block")
        };
        let (target, stays_atomic) = self.destination(next, Some(node))?;
        Ok(Edge { statements: vec![node], target, stays_atomic, yields_to })
    }

    fn merged(&self, mut edge: Edge) -> Result<Edge> {
        let hands_over = self.model.may_hand_over(self.proctype.node(edge.statements[0]));
        if hands_over || self.model.watches_control {
            return Ok(edge);
        }
        while edge.stays_atomic && edge.statements.len() < MERGED {
            let [only] = self.guards(edge.target)?[..] else { break };
            let is_in_d_step = self.proctype.node(edge.target).context.d_step.is_some();
            let can_wait = self.proctype.provided.is_some() && !is_in_d_step;
            if can_wait || only.passes_end || can_block(&self.proctype.node(only.node).flow) {
                break;
            }
            let next = self.edge(only.node, Vec::new())?;
            edge.statements.push(only.node);
            (edge.target, edge.stays_atomic) = (next.target, next.stays_atomic);
        }
        Ok(edge)
    }
}

pub(super) fn can_block(flow: &Flow) -> bool {
    match flow {
        Flow::Statement(Statement::Condition(test), _) => !matches!(test, Expr::Number(1)),
        Flow::Statement(
            Statement::Send { .. } | Statement::Receive { .. } | Statement::Exit,
            _,
        ) => true,
        _ => false,
    }
}
