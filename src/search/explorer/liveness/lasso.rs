//! Untrusted. A short behavior that ends by going round a fair component for ever.

use std::collections::VecDeque;

use fixedbitset::FixedBitSet;
use rustc_hash::{FxHashMap, FxHashSet};

use super::product::{Move, Node, Obstacle, Product};

/// The states of the behavior, and the index of the one that follows the last.
pub(super) fn through(
    product: &Product,
    component: &[Node],
    dropped: &[usize],
) -> Result<(Vec<usize>, usize), Obstacle> {
    let members: FxHashSet<_> = component.iter().copied().collect();
    let mut wanted = FixedBitSet::with_capacity(product.pairs);
    for &node in component {
        product.edges(node, dropped, |target, step| {
            if members.contains(&target) {
                wanted.union_with(&step.responses);
            }
        })?;
    }

    let mut nodes = match product.initial().find(|node| members.contains(node)) {
        Some(start) => vec![start],
        None => {
            shortest(
                product,
                product.initial(),
                &[],
                |_| true,
                |target, _| members.contains(&target),
            )?
            .0
        }
    };
    let entry = nodes.len() - 1;
    while nodes.len() == entry + 1 || !wanted.is_clear() || nodes.last() != Some(&nodes[entry]) {
        let is_goal = |target, step: &Move| match wanted.is_clear() {
            true => target == nodes[entry],
            false => !wanted.is_disjoint(&step.responses),
        };
        let start = nodes.last().copied().into_iter();
        let (leg, last) =
            shortest(product, start, dropped, |node| members.contains(&node), is_goal)?;
        wanted.difference_with(&last.responses);
        nodes.extend(&leg[1..]);
    }

    // No TLA+ formula can tell whether the stuttering steps are there.
    let states = |nodes: &[Node]| {
        let mut states: Vec<_> = nodes.iter().map(|&node| product.state(node)).collect();
        states.dedup();
        states
    };
    let (mut stem, cycle) = (states(&nodes[..=entry]), states(&nodes[entry..]));
    let back_to = stem.len() - 1;
    stem.extend(cycle.get(1..cycle.len() - 1).unwrap_or_default());
    Ok((stem, back_to))
}

/// A shortest path among the allowed nodes whose last edge is a goal, and that edge's move.
fn shortest<'p>(
    product: &'p Product,
    starts: impl Iterator<Item = Node>,
    dropped: &[usize],
    is_allowed: impl Fn(Node) -> bool,
    is_goal: impl Fn(Node, &Move) -> bool,
) -> Result<(Vec<Node>, &'p Move), Obstacle> {
    let mut queue: VecDeque<_> = starts.collect();
    let mut parents: FxHashMap<_, _> = queue.iter().map(|&node| (node, None)).collect();
    loop {
        let (node, mut goal) = (queue.pop_front().expect("the goal is reachable"), None);
        product.edges(node, dropped, |target, step| {
            if is_allowed(target) {
                goal = goal.or(is_goal(target, step).then_some((target, step)));
                parents.entry(target).or_insert_with(|| {
                    queue.push_back(target);
                    Some(node)
                });
            }
        })?;
        if let Some((target, step)) = goal {
            let mut path: Vec<_> =
                std::iter::successors(Some(node), |node| parents[node]).collect();
            path.reverse();
            path.push(target);
            return Ok((path, step));
        }
    }
}
