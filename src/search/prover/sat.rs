//! Untrusted. Conflict-driven clause learning, with every clause on record.
//!
//! Clauses may arrive during the search. Decisions are the caller's.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::log::{Log, Step};
use super::tuning::{activity, cap, work};
use kernel::{Literal, Term, Terms};

/// A variable, doubled, plus one if negated.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Lit(u32);

impl Lit {
    pub(super) const TRUE: Self = Self(0);
    pub(super) const FALSE: Self = Self(1);

    pub(super) fn variable(self) -> usize {
        (self.0 / 2) as usize
    }

    pub(super) fn is_positive(self) -> bool {
        self.0 & 1 == 0
    }

    pub(super) fn with_sign(self, positive: bool) -> Self {
        Self(self.0 & !1 | u32::from(!positive))
    }

    pub(super) fn index(self) -> usize {
        self.0 as usize
    }
}

impl std::ops::Not for Lit {
    type Output = Self;

    fn not(self) -> Self {
        Self(self.0 ^ 1)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct ClauseRef(pub(super) u32);

impl ClauseRef {
    pub(super) fn index(self) -> usize {
        self.0 as usize
    }
}

/// A clause that is false under the current assignment.
pub(super) struct Conflict(pub(super) ClauseRef);

pub(super) type Lits = SmallVec<[Lit; 4]>;

struct Clause {
    /// In the order given, which is the order to try them in.
    lits: Lits,
    watched: Option<[Lit; 2]>,
    step: Step,
}

struct Variable {
    equation: Literal,
    level: u32,
    reason: Option<ClauseRef>,
    /// Why it holds at level 0.
    unit: Option<Step>,
    activity: f32,
    mark: Mark,
}

#[derive(Clone, Copy, PartialEq)]
enum Mark {
    Unseen,
    Seen,
    Needed,
}

pub(super) struct Sat {
    pub(super) log: Log,
    work: u64,
    table: FxHashMap<(Term, Term), Lit>,
    variables: Vec<Variable>,
    /// By literal.
    values: Vec<Option<bool>>,
    watches: Vec<Vec<ClauseRef>>,
    clauses: Vec<Clause>,
    trail: Vec<Lit>,
    levels: Vec<usize>,
    propagated: usize,
    bump: f32,
}

/// The outcome of analysing a conflict.
pub(super) enum Analysis {
    Refuted(Step),
    /// After backtracking to the level, the clause is unit.
    Learned(ClauseRef, usize),
}

impl Sat {
    pub(super) fn new() -> Self {
        let mut sat = Self {
            log: Log::default(),
            work: 0,
            table: FxHashMap::default(),
            variables: Vec::new(),
            values: Vec::new(),
            watches: Vec::new(),
            clauses: Vec::new(),
            trail: Vec::new(),
            levels: Vec::new(),
            propagated: 0,
            bump: 1.0,
        };
        sat.variable(Literal::equation(Term::TRUE, Term::TRUE));
        sat.values = vec![Some(true), Some(false)];
        sat
    }

    pub(super) fn work(&self) -> u64 {
        self.work
    }

    /// Counts the work of choosing a decision.
    pub(super) fn charge(&mut self, units: u64) {
        self.work += units;
    }

    pub(super) fn trail(&self) -> &[Lit] {
        &self.trail
    }

    fn variable(&mut self, equation: Literal) -> Lit {
        self.variables.push(Variable {
            equation,
            level: 0,
            reason: None,
            unit: None,
            activity: 0.0,
            mark: Mark::Unseen,
        });
        self.values.extend([None, None]);
        self.watches.extend([Vec::new(), Vec::new()]);
        Lit(2 * (self.variables.len() as u32 - 1))
    }

    pub(super) fn lit(&mut self, terms: &Terms, literal: Literal) -> Lit {
        if let Some(value) = literal.value(terms) {
            return Lit::TRUE.with_sign(value);
        }
        let lit = self.table.get(&(literal.left, literal.right)).copied().unwrap_or_else(|| {
            let lit = self.variable(Literal { positive: true, ..literal });
            self.table.insert((literal.left, literal.right), lit);
            lit
        });
        lit.with_sign(literal.positive)
    }

    pub(super) fn formula(&mut self, terms: &Terms, formula: Term) -> Lit {
        self.lit(terms, Literal::of(terms, formula))
    }

    pub(super) fn literal(&self, lit: Lit) -> Literal {
        Literal { positive: lit.is_positive(), ..self.variables[lit.variable()].equation }
    }

    pub(super) fn literals(&self, lits: &[Lit]) -> Vec<Literal> {
        lits.iter().map(|&lit| self.literal(lit)).collect()
    }

    /// The positive literal of every variable but the constant one.
    pub(super) fn atoms(&self) -> impl Iterator<Item = Lit> + use<> {
        (1..self.variables.len() as u32).map(|variable| Lit(2 * variable))
    }

    pub(super) fn value(&self, lit: Lit) -> Option<bool> {
        self.values[lit.index()]
    }

    pub(super) fn activity(&self, lit: Lit) -> f32 {
        self.variables[lit.variable()].activity
    }

    pub(super) fn lits(&self, clause: ClauseRef) -> &Lits {
        &self.clauses[clause.index()].lits
    }

    /// Stores a clause without propagating it yet. `None` for a tautology.
    pub(super) fn store(
        &mut self,
        given: impl IntoIterator<Item = Lit>,
        step: Step,
    ) -> Option<ClauseRef> {
        let mut lits = Lits::new();
        for lit in given {
            if lit == Lit::TRUE || lits.contains(&!lit) {
                return None;
            } else if lit != Lit::FALSE && !lits.contains(&lit) {
                lits.push(lit);
            }
        }
        Some(self.push(lits, step))
    }

    /// Stores `lit \/ ~lit`, which is never unit or false and so needs no record.
    pub(super) fn store_split(&mut self, lit: Lit) -> ClauseRef {
        let split = self.push(Lits::from_slice(&[lit, !lit]), Step(u32::MAX));
        self.clauses[split.index()].watched = Some([lit, !lit]);
        split
    }

    fn push(&mut self, lits: Lits, step: Step) -> ClauseRef {
        self.work += lits.len() as u64;
        self.clauses.push(Clause { lits, watched: None, step });
        ClauseRef(self.clauses.len() as u32 - 1)
    }

    /// Makes a stored clause take part in propagation, and propagates it if it is unit.
    pub(super) fn attach(&mut self, clause: ClauseRef) -> Result<(), Conflict> {
        let lits = &self.clauses[clause.index()].lits;
        if self.clauses[clause.index()].watched.is_none() && lits.len() > 1 {
            let mut ranked = lits.clone();
            ranked.sort_by_key(|&lit| match self.value(lit) {
                Some(false) => u32::MAX - self.variables[lit.variable()].level,
                _ => 0,
            });
            self.watches[ranked[0].index()].push(clause);
            self.watches[ranked[1].index()].push(clause);
            self.clauses[clause.index()].watched = Some([ranked[0], ranked[1]]);
        }
        let mut open = self.lits(clause).iter().filter(|&&lit| self.value(lit) != Some(false));
        match (open.next(), open.next()) {
            (None, _) => return Err(Conflict(clause)),
            (Some(&unit), None) if self.value(unit).is_none() => self.assign(unit, Some(clause)),
            _ => {}
        }
        Ok(())
    }

    pub(super) fn add(
        &mut self,
        lits: impl IntoIterator<Item = Lit>,
        step: Step,
    ) -> Result<(), Conflict> {
        self.store(lits, step).map_or(Ok(()), |clause| self.attach(clause))
    }

    pub(super) fn decide(&mut self, lit: Lit) {
        self.levels.push(self.trail.len());
        self.assign(lit, None);
    }

    fn assign(&mut self, lit: Lit, reason: Option<ClauseRef>) {
        self.work += 1;
        self.values[lit.index()] = Some(true);
        self.values[(!lit).index()] = Some(false);
        self.trail.push(lit);
        let unit =
            reason.filter(|_| self.levels.is_empty()).map(|reason| self.at_root(&[lit], reason));
        let variable = &mut self.variables[lit.variable()];
        (variable.level, variable.reason, variable.unit) = (self.levels.len() as u32, reason, unit);
    }

    /// What is left of `clause` once its other literals, all false at level 0, are resolved away.
    fn at_root(&mut self, left: &[Lit], clause: ClauseRef) -> Step {
        let Clause { lits, step, .. } = &self.clauses[clause.index()];
        if lits.len() == left.len() {
            return *step;
        }
        let others = lits.iter().filter(|lit| !left.contains(lit));
        let from =
            others.filter_map(|lit| self.variables[lit.variable()].unit).chain([*step]).collect();
        self.log.implied(self.literals(left), from)
    }

    pub(super) fn propagate(&mut self) -> Result<(), Conflict> {
        while let Some(&lit) = self.trail.get(self.propagated) {
            self.propagated += 1;
            let (falsified, mut conflict) = (!lit, None);
            let mut watching = std::mem::take(&mut self.watches[falsified.index()]);
            self.work += watching.len() as u64 / work::WATCHES_PER_UNIT;
            watching.retain(|&reference| {
                let clause = &mut self.clauses[reference.index()];
                let Some([first, second]) = clause.watched else { return false };
                let other = if first == falsified { second } else { first };
                if conflict.is_some() || self.values[other.index()] == Some(true) {
                    return true;
                }
                let free = clause
                    .lits
                    .iter()
                    .find(|&&lit| lit != other && self.values[lit.index()] != Some(false));
                if let Some(&free) = free {
                    clause.watched = Some([other, free]);
                    self.watches[free.index()].push(reference);
                    return false;
                }
                match self.values[other.index()] {
                    None => self.assign(other, Some(reference)),
                    _ => conflict = Some(reference),
                }
                true
            });
            self.watches[falsified.index()] = watching;
            if let Some(clause) = conflict {
                return Err(Conflict(clause));
            }
        }
        Ok(())
    }

    pub(super) fn backtrack(&mut self, level: usize) {
        if let Some(&length) = self.levels.get(level) {
            for lit in self.trail.drain(length..) {
                self.values[lit.index()] = None;
                self.values[(!lit).index()] = None;
            }
            self.levels.truncate(level);
            self.propagated = length;
        }
    }

    /// Learns a clause at the first unique implication point.
    ///
    /// A clause that arrives late propagates above the level that implies it, so the highest level
    /// of the resolvent may drop on the way.
    pub(super) fn analyse(&mut self, Conflict(conflict): Conflict) -> Analysis {
        let (mut from, mut marked) = (Vec::new(), Vec::new());
        let mut at_level = vec![0u32; self.levels.len() + 1];
        self.absorb(conflict, &mut from, &mut marked, &mut at_level);
        let mut resolved = Vec::new();
        let mut point = None;
        for position in
            (self.levels.first().copied().unwrap_or(self.trail.len())..self.trail.len()).rev()
        {
            let lit = self.trail[position];
            let Variable { level, reason, mark: Mark::Seen, .. } = self.variables[lit.variable()]
            else {
                continue;
            };
            let is_late = |reason: &ClauseRef| {
                self.lits(*reason)
                    .iter()
                    .all(|other| *other == lit || self.variables[other.variable()].level < level)
            };
            match reason.filter(|reason| at_level[level as usize] > 1 || is_late(reason)) {
                Some(reason) => {
                    at_level[level as usize] -= 1;
                    resolved.push(lit.variable());
                    self.absorb(reason, &mut from, &mut marked, &mut at_level);
                }
                None => {
                    point = Some(!lit);
                    break;
                }
            }
        }
        resolved.iter().for_each(|&variable| self.variables[variable].mark = Mark::Unseen);
        let mut learned: Lits = point.into_iter().collect();
        let mut early = Vec::new();
        for lit in marked.clone() {
            let Variable { mark, unit, .. } = self.variables[lit.variable()];
            early.extend(unit);
            if mark == Mark::Seen
                && unit.is_none()
                && Some(lit) != point
                && !self.is_redundant(lit, &mut early, &mut marked, 0)
            {
                learned.push(lit);
            }
        }
        marked.iter().for_each(|lit| self.variables[lit.variable()].mark = Mark::Unseen);
        self.decay();
        early.extend(from.into_iter().rev());
        let step = self.log.implied(self.literals(&learned), early);
        let level = learned.iter().skip(1).map(|lit| self.variables[lit.variable()].level).max();
        match point {
            None => Analysis::Refuted(step),
            Some(_) => Analysis::Learned(self.push(learned, step), level.unwrap_or(0) as usize),
        }
    }

    fn absorb(
        &mut self,
        clause: ClauseRef,
        from: &mut Vec<Step>,
        marked: &mut Vec<Lit>,
        at_level: &mut [u32],
    ) {
        let clause = &self.clauses[clause.index()];
        self.work += clause.lits.len() as u64;
        from.push(clause.step);
        for &lit in &clause.lits {
            let variable = &mut self.variables[lit.variable()];
            if variable.mark == Mark::Unseen {
                variable.mark = Mark::Seen;
                variable.activity += self.bump;
                at_level[variable.level as usize] += 1;
                marked.push(lit);
            }
        }
    }

    /// Whether the false literal `lit` is implied false by the marked ones.
    fn is_redundant(
        &mut self,
        lit: Lit,
        from: &mut Vec<Step>,
        marked: &mut Vec<Lit>,
        depth: u32,
    ) -> bool {
        let Some(reason) =
            self.variables[lit.variable()].reason.filter(|_| depth < cap::MINIMISATION_DEPTH)
        else {
            return false;
        };
        for other in self.lits(reason).clone().into_iter().filter(|&other| other != !lit) {
            let Variable { mark, unit, .. } = self.variables[other.variable()];
            if mark == Mark::Unseen {
                from.extend(unit);
                let redundant = unit.is_some() || self.is_redundant(other, from, marked, depth + 1);
                self.variables[other.variable()].mark =
                    if redundant { Mark::Seen } else { Mark::Needed };
                marked.push(other);
            }
            if self.variables[other.variable()].mark == Mark::Needed {
                return false;
            }
        }
        from.push(self.clauses[reason.index()].step);
        true
    }

    fn decay(&mut self) {
        self.bump *= activity::GROWTH;
        if self.bump > activity::CEILING {
            self.variables.iter_mut().for_each(|variable| variable.activity *= activity::RESCALE);
            self.bump *= activity::RESCALE;
        }
    }

    /// Given a false assumption, the clause that negates it and the decisions that falsify it.
    pub(super) fn analyse_final(&mut self, assumption: Lit) -> (Lits, Step) {
        let (mut clause, mut from) = (Lits::from_slice(&[!assumption]), Vec::new());
        let mut wanted = rustc_hash::FxHashSet::from_iter([assumption.variable()]);
        for &lit in self.trail.iter().rev() {
            if wanted.remove(&lit.variable()) {
                match self.variables[lit.variable()] {
                    Variable { unit: Some(step), .. } => from.push(step),
                    Variable { reason: Some(reason), .. } => {
                        from.push(self.clauses[reason.index()].step);
                        wanted.extend(
                            self.lits(reason)
                                .iter()
                                .filter(|&&other| other != lit)
                                .map(|l| l.variable()),
                        );
                    }
                    _ => clause.push(!lit),
                }
            }
        }
        from.reverse();
        let step = self.log.implied(self.literals(&clause), from);
        (clause, step)
    }
}
