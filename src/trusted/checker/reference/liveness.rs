//! Trusted. The ways in which a behavior can break a liveness property, as automata over steps.

use std::collections::BTreeSet;

use super::Machine;
use super::error::{Cause, Error, Result, heed};
use super::temporal::{Temporal, Translator};
use language::Monitor;
use language::expr::Expr;
use language::model::Model;

/// A property holds if none of its cases accepts a behavior.
///
/// The product of a case with a state graph has a node for each state and automaton node. It starts
/// at each initial state with automaton node 0. It has an edge from `(s, q)` to `(t, r)` for each step
/// from `s` to `t`, be it within the constraints or a stutter, and each transition from `q` to `r`
/// whose guard holds of that step. The case accepts an infinite path that meets all its pairs.
#[derive(Debug, Default)]
pub struct Liveness {
    /// Closed predicates. One of at most state level is about the state that a step leaves.
    pub atoms: Vec<Expr>,
    pub cases: Vec<Case>,
}

#[derive(Debug)]
pub struct Case {
    /// An index into `Model::liveness_properties`.
    pub property: u32,
    /// The transitions out of each automaton node.
    pub nodes: Vec<Vec<Transition>>,
    pub pairs: Vec<Pair>,
}

#[derive(Debug)]
pub struct Transition {
    pub guard: Condition,
    pub target: u32,
    /// The eventualities that this transition puts off.
    pub postponed: Vec<u32>,
}

/// A Streett pair: a path meets it unless it has infinitely many requests and finitely many responses.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pair {
    pub request: Condition,
    pub response: Condition,
}

/// A predicate on an edge of the product. Evaluate it from the left and only as far as needed.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Condition {
    /// This atom has this truth value.
    Atom(u32, bool),
    /// The edge's transition does not put off this eventuality. Only in a response.
    Fulfils(u32),
    All(Vec<Condition>),
    Any(Vec<Condition>),
}

/// The most cases of one property, and the most transitions of one automaton.
const LARGEST: usize = 1 << 14;

impl Liveness {
    pub fn new(model: &Model) -> Result<Self> {
        let mut translator = Translator { machine: &Machine::new(model), atoms: Vec::new() };
        let (mut cases, monitor) = (Vec::new(), &model.spec.monitor);
        if !model.liveness_properties.is_empty() {
            let fairness = translator.fairness()?;
            for (index, property) in model.liveness_properties.iter().enumerate() {
                let broken = translator.translate(&property.expr)?.negated();
                let blame = |error: Error| error.at(property.span);
                let whole = Temporal::junction(true, vec![fairness.clone(), broken]);
                for conjuncts in disjuncts(whole, monitor).map_err(blame)? {
                    cases.push(Case::new(index as u32, conjuncts, monitor).map_err(blame)?);
                }
            }
        }
        Ok(Self { atoms: translator.atoms, cases })
    }

    /// The cases that accept the fair behaviors. They belong to no property.
    pub(super) fn of_fairness(model: &Model) -> Result<Self> {
        let mut translator = Translator { machine: &Machine::new(model), atoms: Vec::new() };
        let monitor = &model.spec.monitor;
        let cases = disjuncts(translator.fairness()?, monitor)?
            .into_iter()
            .map(|case| Case::new(0, case, monitor));
        Ok(Self { cases: cases.collect::<Result<_>>()?, atoms: translator.atoms })
    }
}

fn bounded(size: usize) -> Result<()> {
    if size > LARGEST {
        return Err(Error::new(Cause::TooLarge, "the automaton of this property is too large"));
    }
    Ok(())
}

/// A disjunction of conjunctions, in which whatever is a pair stays whole.
fn disjuncts(formula: Temporal, monitor: &Monitor) -> Result<Vec<Vec<Temporal>>> {
    heed(monitor)?;
    let is_pair = Pair::of(&formula).is_some();
    match formula {
        Temporal::Any(parts) if !is_pair => Ok(parts
            .into_iter()
            .map(|part| disjuncts(part, monitor))
            .collect::<Result<Vec<_>>>()?
            .concat()),
        Temporal::All(parts) => parts.into_iter().try_fold(vec![Vec::new()], |so_far, part| {
            let choices = disjuncts(part, monitor)?;
            bounded(so_far.len() * choices.len())?;
            let mut longer = Vec::new();
            for first in so_far {
                heed(monitor)?;
                let copies = std::iter::repeat_n(first, choices.len());
                longer.extend(copies.zip(&choices).map(|(mut all, rest)| {
                    all.extend_from_slice(rest);
                    all
                }));
            }
            Ok(longer)
        }),
        _ if formula == Temporal::Now(Condition::FALSE) => Ok(Vec::new()),
        _ => Ok(vec![vec![formula]]),
    }
}

impl Pair {
    /// `[]<>response`, `<>[]~request`, or a disjunction of these with at most one of the latter.
    fn of(formula: &Temporal) -> Option<Self> {
        use Temporal::*;
        let parts = if let Any(parts) = formula { parts } else { std::slice::from_ref(formula) };
        let (mut request, mut responses) = (None, Vec::new());
        for part in parts {
            let (Always(inner) | Eventually(inner)) = part else { return None };
            let (Always(core) | Eventually(core)) = &**inner else { return None };
            match (part, &**inner, &**core) {
                (Always(_), Eventually(_), Now(response)) => responses.push(response.clone()),
                (Eventually(_), Always(_), Now(calm)) if request.is_none() => {
                    request = Some(calm.clone().negated());
                }
                _ => return None,
            }
        }
        let response = Condition::junction(false, responses);
        Some(Self { request: request.unwrap_or(Condition::TRUE), response })
    }
}

/// One way for a step to meet a set of formulas.
#[derive(Clone, Default)]
struct Branch<'f> {
    pending: Vec<&'f Temporal>,
    done: BTreeSet<&'f Temporal>,
    guard: Vec<Condition>,
    /// What the rest of the behavior must meet.
    later: BTreeSet<&'f Temporal>,
    postponed: Vec<&'f Temporal>,
}

impl Case {
    /// The tableau: a node is a set of formulas, numbered in order of discovery.
    fn new(property: u32, conjuncts: Vec<Temporal>, monitor: &Monitor) -> Result<Self> {
        let mut pairs: Vec<_> = conjuncts.iter().filter_map(Pair::of).collect();
        let mut sets = vec![conjuncts.iter().filter(|part| Pair::of(part).is_none()).collect()];
        let (mut nodes, mut eventualities, mut size) = (Vec::new(), Vec::new(), 0);
        while let Some(set) = sets.get(nodes.len()) {
            let mut transitions = Vec::new();
            for Branch { guard, later, postponed, .. } in branches(set, monitor)? {
                heed(monitor)?;
                transitions.push(Transition {
                    guard: Condition::junction(true, guard),
                    target: number(&mut sets, later),
                    postponed: postponed
                        .into_iter()
                        .map(|f| number(&mut eventualities, f))
                        .collect(),
                });
            }
            size += transitions.len();
            bounded(size)?;
            nodes.push(transitions);
        }
        let fulfilled =
            |index| Pair { request: Condition::TRUE, response: Condition::Fulfils(index) };
        pairs.extend((0..eventualities.len() as u32).map(fulfilled));
        Ok(Self { property, nodes, pairs })
    }
}

fn number<T: PartialEq>(known: &mut Vec<T>, item: T) -> u32 {
    let position = known.iter().position(|other| *other == item).unwrap_or_else(|| {
        known.push(item);
        known.len() - 1
    });
    position as u32
}

/// By `[]F = F /\ ([]F)'` and `<>F = F \/ (<>F)'`.
fn branches<'f>(formulas: &BTreeSet<&'f Temporal>, monitor: &Monitor) -> Result<Vec<Branch<'f>>> {
    let mut open =
        vec![Branch { pending: formulas.iter().rev().copied().collect(), ..Branch::default() }];
    let mut closed = Vec::new();
    while let Some(mut branch) = open.pop() {
        heed(monitor)?;
        let Some(formula) = branch.pending.pop() else {
            // `[]F` will ask for `F` again.
            for formula in branch.later.clone() {
                if let Temporal::Always(inner) = formula {
                    branch.later.remove(&**inner);
                }
            }
            closed.push(branch);
            bounded(closed.len())?;
            continue;
        };
        let with = |mut branch: Branch<'f>, part: &'f Temporal| {
            branch.pending.push(part);
            branch
        };
        match formula {
            _ if branch.done.contains(&formula.clone().negated()) => continue,
            _ if !branch.done.insert(formula) => {}
            // What the branch asks for already implies these.
            Temporal::Any(parts) if parts.iter().any(|part| branch.done.contains(part)) => {}
            Temporal::Eventually(inner) if branch.done.contains(&**inner) => {}
            Temporal::Now(condition) => branch.guard.push(condition.clone()),
            Temporal::All(parts) => branch.pending.extend(parts.iter().rev()),
            Temporal::Any(parts) => {
                open.extend(parts.iter().rev().map(|part| with(branch.clone(), part)));
                continue;
            }
            Temporal::Always(inner) => {
                branch.pending.push(inner);
                branch.later.insert(formula);
            }
            Temporal::Eventually(inner) => {
                open.push(with(branch.clone(), inner));
                branch.later.insert(formula);
                branch.postponed.push(formula);
            }
        }
        open.push(branch);
    }
    Ok(closed)
}

impl Condition {
    pub const TRUE: Self = Self::All(Vec::new());
    pub const FALSE: Self = Self::Any(Vec::new());

    pub(super) fn junction(is_all: bool, parts: Vec<Self>) -> Self {
        let mut flat = Vec::new();
        for part in parts {
            match (part, is_all) {
                (Self::All(parts), true) | (Self::Any(parts), false) => flat.extend(parts),
                (part, _) if part == Self::TRUE || part == Self::FALSE => return part,
                (part, _) => flat.push(part),
            }
        }
        match (flat.len(), is_all) {
            (1, _) => flat.remove(0),
            (_, true) => Self::All(flat),
            (_, false) => Self::Any(flat),
        }
    }

    pub(super) fn negated(self) -> Self {
        let each = |parts: Vec<Self>| parts.into_iter().map(Self::negated).collect();
        match self {
            Self::Atom(atom, truth) => Self::Atom(atom, !truth),
            Self::All(parts) => Self::Any(each(parts)),
            Self::Any(parts) => Self::All(each(parts)),
            Self::Fulfils(_) => unreachable!("formulas do not mention transitions"),
        }
    }

    /// On an edge whose transition puts off `postponed`, given the truth of each atom.
    pub(super) fn holds(
        &self,
        postponed: &[u32],
        atom: &mut impl FnMut(u32) -> Result<bool>,
    ) -> Result<bool> {
        use super::sets::all;
        match self {
            Self::Atom(index, truth) => Ok(atom(*index)? == *truth),
            Self::Fulfils(eventuality) => Ok(!postponed.contains(eventuality)),
            Self::All(parts) => all(parts, |part| part.holds(postponed, atom)),
            Self::Any(parts) => Ok(!all(parts, |part| Ok(!part.holds(postponed, atom)?))?),
        }
    }
}
