//! Trusted. Native operators whose definitions are too slow to evaluate, or cannot be evaluated.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::Machine;
use super::elements::Elements;
use super::error::{Cause, Error, Result};
use super::native::{arithmetic, overflow};
use super::sets::{LARGEST_SET, push, within};
use super::value::{Set, Value, Values};
use super::{departures, functions};
use language::model::{Edges, Model, Native};

pub(super) fn apply(machine: &Machine, native: Native, arguments: &[Value]) -> Result<Value> {
    use Native::*;
    let model = machine.model;
    let natural = |value: &Value| match value.integer()? {
        number @ 0.. => Ok(number),
        _ => Err(Error::expected("a natural number", value)),
    };
    match (native, arguments) {
        (Permutations, [set]) => arrangements(machine, set.to_set()?, set.to_set()?),
        (SetToSeqs, [set]) => {
            arrangements(machine, &Set::indices(set.to_set()?.len()), set.to_set()?)
        }
        (Choose, [n, k]) => departures::choose(natural(n)? as usize, natural(k)? as usize),
        (SetToSeq, [set]) => Ok(Value::tuple(set.to_set()?.elements().into())),
        (KSubset, [size, set]) => match usize::try_from(size.integer()?) {
            Ok(size) => machine.collect(Elements::subsets(set.to_set()?.clone(), size..=size)),
            Err(_) => Ok(Value::set([])),
        },
        (Max | Min, [set]) => match set.to_set()?.elements() {
            [] => Err(Error::new(Cause::NoChoice, "the empty set has no largest or least element")),
            [least @ largest] | [least, .., largest] if native == Min => extreme(least, largest),
            [least @ largest] | [least, .., largest] => extreme(largest, least),
        },
        (BagCardinality, [bag]) => {
            let add =
                |sum: i64, copies: &Value| sum.checked_add(copies.integer()?).ok_or_else(overflow);
            bag.to_function()?.results().iter().try_fold(0, add).map(Value::Integer)
        }
        (BagToSeq, [bag]) => {
            let mut items = Values::new();
            for (element, copies) in bag.to_function()?.pairs() {
                let count @ 1.. = copies.integer()? else {
                    return Err(Error::expected("a positive number of copies", copies));
                };
                within(items.len() as u64 + count as u64, LARGEST_SET)?;
                items.extend(std::iter::repeat_n(element.clone(), count as usize));
            }
            Ok(Value::tuple(items))
        }
        (BagUnion, [bags]) => bag_union(machine, bags.to_set()?),
        (SubBag, [bag]) => sub_bags(machine, bag),
        (BitAnd, [a, b]) => Ok(Value::Integer(natural(a)? & natural(b)?)),
        (BitOr, [a, b]) => Ok(Value::Integer(natural(a)? | natural(b)?)),
        (BitXor, [a, b]) => Ok(Value::Integer(natural(a)? ^ natural(b)?)),
        (ReduceFraction, [fraction]) => {
            let names = ["num", "den"].map(|name| Value::string(model, name));
            let part = |index: usize| natural(functions::apply(fraction, &names[index])?);
            let parts = [part(0)?, part(1)?];
            match num_integer::gcd(parts[0], parts[1]) {
                0 => Err(Error::new(Cause::Arithmetic, "0 / 0 is no fraction")),
                1 => Ok(fraction.clone()),
                gcd => Ok(Value::mapping(
                    names.into_iter().zip(parts.map(|n| Value::Integer(n / gcd))),
                )),
            }
        }
        (SimplePaths(edges), [graph]) => Graph::new(model, graph, edges)?.simple_paths(machine),
        (AreConnectedIn(edges), [from, to, graph]) => {
            let graph = Graph::new(model, graph, edges)?;
            let ends = graph.nodes.position(from).zip(graph.nodes.position(to));
            Ok(Value::Boolean(ends.is_some_and(|(from, to)| graph.reach(from).contains(&to))))
        }
        (ConnectedComponents, [graph]) => {
            let graph = Graph::new(model, graph, Edges::Undirected)?;
            let component =
                |node| machine.heed().map(|()| Value::set(graph.at(&graph.reach(node))));
            Ok(Value::set((0..graph.nodes.len()).map(component).collect::<Result<Values>>()?))
        }
        (Atoi, [text]) => {
            let number = if let Value::String(word) = text { word.text.parse().ok() } else { None };
            number.map(Value::Integer).ok_or_else(|| Error::expected("a numeral in a string", text))
        }
        (Cardinality, [set]) => Ok(Value::Integer(set.to_set()?.len() as i64)),
        (_, [a, b]) => arithmetic(native, a.integer()?, b.integer()?),
        _ => Err(Error::new(Cause::Unsupported, format!("{native:?} does not take these values"))),
    }
}

/// One end of a sorted set, all of which are integers if both ends are.
fn extreme(wanted: &Value, opposite: &Value) -> Result<Value> {
    opposite.integer().and(wanted.integer()).map(Value::Integer)
}

/// The bijections from `domain` to `set`, which are equally large.
fn arrangements(machine: &Machine, domain: &Rc<Set>, set: &Set) -> Result<Value> {
    within((1..=set.len() as u64).fold(1, u64::saturating_mul), LARGEST_SET)?;
    let (mut order, mut all) = (Values::from(set.elements()), Values::new());
    loop {
        machine.spend(order.len() as u64)?;
        all.push(Value::function(domain.clone(), order.clone()));
        // The next in lexicographic order.
        let Some(rise) = order.windows(2).rposition(|pair| pair[0] < pair[1]) else {
            return Ok(Value::set(all));
        };
        let larger = order[rise + 1..].partition_point(|later| *later > order[rise]);
        order.swap(rise, rise + larger);
        order[rise + 1..].reverse();
    }
}

fn bag_union(machine: &Machine, bags: &Set) -> Result<Value> {
    let mut totals = BTreeMap::new();
    for bag in bags.elements() {
        machine.heed()?;
        for (element, copies) in bag.to_function()?.pairs() {
            let total = totals.entry(element).or_insert(0_i64);
            *total = total.checked_add(copies.integer()?).ok_or_else(overflow)?;
        }
    }
    Ok(Value::mapping(totals.into_iter().map(|(element, n)| (element.clone(), Value::Integer(n)))))
}

fn sub_bags(machine: &Machine, bag: &Value) -> Result<Value> {
    let bag = bag.to_function()?;
    let counts =
        |most: &Value| Ok(machine.collect(Elements::Range(0..=most.integer()?))?.to_set()?.clone());
    let factors = bag.results().iter().map(counts).collect::<Result<_>>()?;
    let mut bags = Values::new();
    for counts in Elements::functions(bag.domain().clone(), factors) {
        machine.heed()?;
        let present = counts.to_function()?.pairs().filter(|(_, n)| **n != Value::Integer(0));
        push(&mut bags, Value::mapping(present.map(|(element, n)| (element.clone(), n.clone()))))?;
    }
    Ok(Value::set(bags))
}

struct Graph {
    nodes: Rc<Set>,
    neighbours: Vec<Vec<usize>>,
}

impl Graph {
    fn new(model: &Model, graph: &Value, kind: Edges) -> Result<Self> {
        let field =
            |name| Ok(functions::apply(graph, &Value::string(model, name))?.to_set()?.clone());
        let (nodes, edges): (Rc<Set>, Rc<Set>) = (field("node")?, field("edge")?);
        let mut neighbours = vec![Vec::new(); nodes.len()];
        for edge in edges.elements() {
            let ends = match kind {
                Edges::Directed => edge.to_sequence()?,
                Edges::Undirected => edge.to_set()?.elements(),
            };
            if let [a, b] = ends
                && let (Some(a), Some(b)) = (nodes.position(a), nodes.position(b))
            {
                neighbours[a].push(b);
                if kind == Edges::Undirected {
                    neighbours[b].push(a);
                }
            }
        }
        Ok(Self { nodes, neighbours })
    }

    fn at(&self, positions: &[usize]) -> Values {
        positions.iter().map(|&position| self.nodes.elements()[position].clone()).collect()
    }

    fn reach(&self, from: usize) -> Vec<usize> {
        let mut is_reached = vec![false; self.nodes.len()];
        let mut pending = vec![from];
        while let Some(node) = pending.pop() {
            if !std::mem::replace(&mut is_reached[node], true) {
                pending.extend(&self.neighbours[node]);
            }
        }
        (0..self.nodes.len()).filter(|&node| is_reached[node]).collect()
    }

    fn simple_paths(&self, machine: &Machine) -> Result<Value> {
        let mut pending: Vec<_> = (0..self.nodes.len()).map(|node| vec![node]).collect();
        let mut paths = Values::new();
        while let Some(path) = pending.pop() {
            machine.heed()?;
            push(&mut paths, Value::tuple(self.at(&path)))?;
            let unvisited =
                self.neighbours[path[path.len() - 1]].iter().filter(|n| !path.contains(n));
            pending.extend(unvisited.map(|&next| [&path[..], &[next]].concat()));
        }
        Ok(Value::set(paths))
    }
}

pub(super) fn json(value: &Value) -> serde_json::Value {
    let name = |key: &Value| match key {
        Value::String(word) => word.text.to_string(),
        _ => key.to_string(),
    };
    match value {
        Value::Boolean(truth) => (*truth).into(),
        Value::Integer(number) => (*number).into(),
        Value::Model(_) | Value::String(_) => name(value).into(),
        Value::Set(set) => set.elements().iter().map(json).collect(),
        Value::Function(items) if value.as_sequence().is_some() => {
            items.results().iter().map(json).collect()
        }
        Value::Function(function) => {
            function.pairs().map(|(key, v)| (name(key), json(v))).collect()
        }
    }
}
