//! Untrusted. The splits that take an assumption apart, or add one.

use super::{Case, Shaper, Split};
use crate::formula::{self, bare, boxed_action, conjuncts, operands, sides, under};
use crate::goal::{Assumption, Claim, Standing};
use crate::tuning::cap;
use kernel::{Level, Op, Term};

impl Shaper<'_> {
    /// The first of the assumptions, the latest first, that `cases` takes apart into at `least` so many.
    fn by_cases(
        &mut self,
        least: usize,
        cases: impl Fn(&mut Self, Term) -> Option<Vec<Case>>,
    ) -> Option<Split> {
        let goal = self.goal;
        let mut given =
            goal.known.iter().enumerate().rev().filter(|it| it.1.standing == Standing::Given);
        let is_split = |cases: &Vec<Case>| (least..=cap::CASES).contains(&cases.len());
        let (at, cases) = given.find_map(|(at, known)| {
            let formula = bare(&self.terms, known.formula);
            Some((at, self.tentatively(|this| cases(this, formula).filter(is_split))?))
        })?;
        let claims = cases.into_iter().map(|assumptions| Claim { assumptions, goal: goal.formula });
        Some(self.split(claims.collect(), Some(at)))
    }

    /// One case for each action of a next-state relation.
    pub(super) fn by_action(&mut self) -> Option<Split> {
        self.by_cases(2, |this, formula| {
            let is_assumed = |action: Term| {
                let name = formula::head(&this.terms, action);
                this.scope.facts.iter().any(|it| {
                    name.is_some() && it.actions.iter().any(|&it| formula::name_of(it) == name)
                })
            };
            match this.terms.level(formula) {
                // A theorem that assumes `Next` applies once stuttering is set aside.
                Level::Action if boxed_action(&this.terms, formula).is_some_and(is_assumed) => {
                    Some(
                        this.terms
                            .arguments(formula)
                            .iter()
                            .map(|&it| vec![Assumption::Holds(it)])
                            .collect(),
                    )
                }
                Level::Action if this.terms.op(formula) != Op::Prime => {
                    this.actions(formula, Vec::new())
                }
                _ => None,
            }
        })
    }

    fn actions(&mut self, formula: Term, mut case: Case) -> Option<Vec<Case>> {
        let formula = bare(&self.terms, formula);
        let inner = match self.terms.op(formula) {
            _ if self.terms.level(formula) != Level::Action => None,
            Op::Or => {
                let mut cases = Vec::new();
                for part in operands(&self.terms, Op::Or, formula) {
                    cases.extend(self.actions(part, case.clone())?);
                    (cases.len() <= cap::CASES).then_some(())?;
                }
                return Some(cases);
            }
            Op::Exists => Some(self.open(formula, &mut case)?),
            Op::Name { .. } => self.tentatively(|this| {
                this.unfold(formula).filter(|&body| this.only_dispatches(body))
            }),
            _ => None,
        };
        match inner {
            Some(inner) => self.actions(inner, case),
            None => {
                self.assume(formula, &mut case);
                Some(vec![case])
            }
        }
    }

    /// Whether the body of an action just lists other actions, or names one.
    fn only_dispatches(&self, mut body: Term) -> bool {
        while let Some(lambda) = under(&self.terms, Op::Exists, body) {
            body = self.terms.open(lambda).1;
            let bounded =
                sides(&self.terms, Op::And, body).filter(|it| self.terms.op(it[0]) == Op::In);
            body = bare(&self.terms, bounded.map_or(body, |[_, rest]| rest));
        }
        matches!(self.terms.op(body), Op::Or | Op::Name { .. })
    }

    /// One case for each branch of the first disjunction or `IF` inside an action.
    pub(super) fn by_branch(&mut self) -> Option<Split> {
        self.by_cases(2, |this, formula| this.branches(formula, &Vec::new()))
    }

    /// Each case assumes all that `formula` says in it, so that `formula` is needed no more.
    fn branches(&mut self, formula: Term, case: &Case) -> Option<Vec<Case>> {
        let formula = bare(&self.terms, formula);
        let with = |this: &Self, parts: &[Term]| {
            let mut case = case.clone();
            parts.iter().for_each(|&part| this.assume(part, &mut case));
            case
        };
        match self.terms.parts(formula) {
            _ if self.terms.level(formula) != Level::Action => None,
            (Op::Or, parts) => {
                let mut cases = Vec::new();
                for mut part in
                    parts.into_iter().map(|part| bare(&self.terms, part)).collect::<Vec<_>>()
                {
                    let mut case = case.clone();
                    while self.terms.op(part) == Op::Exists {
                        part = self.open(part, &mut case)?;
                    }
                    self.assume(part, &mut case);
                    cases.push(case);
                }
                Some(cases)
            }
            (Op::If, parts) => {
                let otherwise = self.terms().unary(Op::Not, parts[0]);
                Some(vec![with(self, &[parts[0], parts[1]]), with(self, &[otherwise, parts[2]])])
            }
            (Op::Exists, _) => {
                let mut case = case.clone();
                let body = self.open(formula, &mut case)?;
                self.branches(body, &case)
            }
            (Op::And, _) => {
                let parts = conjuncts(&self.terms, formula);
                (0..parts.len()).find_map(|at| {
                    let (before, after) = (with(self, &parts[..at]), &parts[at + 1..]);
                    let mut cases = self.branches(parts[at], &before)?;
                    for case in &mut cases {
                        case.extend(after.iter().copied().map(Assumption::Holds));
                    }
                    Some(cases)
                })
            }
            (Op::Name { .. }, _) => self.tentatively(|this| {
                let body = this.unfold(formula)?;
                this.branches(body, case)
            }),
            _ => None,
        }
    }

    /// Whether a member of a set in the next state was in it before.
    pub(super) fn by_novelty(&mut self) -> Option<Split> {
        let goal = self.goal;
        let is_known = |formula| goal.known.iter().any(|known| known.formula == formula);
        let mut given = goal.known.iter().filter(|known| known.standing == Standing::Given);
        let cases = given.find_map(|known| {
            let [member, set] = sides(&self.terms, Op::In, known.formula)?;
            (self.terms.is_constant(member) && self.terms.level(set) == Level::Action)
                .then_some(())?;
            let old = formula::unprimed(self.terms(), known.formula);
            Some([old, self.terms().unary(Op::Not, old)])
                .filter(|it| !it.iter().copied().any(is_known))
        })?;
        Some(self.split(cases.map(|case| Claim::assuming([case], goal.formula)).into(), None))
    }

    /// For a goal `(\E x : P)'`, where `before` is known and is `\E x : P`: the same `x` serves.
    pub(crate) fn by_same_witness(&mut self, before: Term) -> Option<Split> {
        let at = self.goal.known.iter().position(|known| known.formula == before)?;
        let (mut assumptions, mut body) = (Vec::new(), self.expose(before));
        while self.terms.op(body) == Op::Exists {
            body = self.open(body, &mut assumptions)?;
        }
        let bounds = assumptions.iter().filter_map(|assumption| match *assumption {
            Assumption::New(_, bound) => bound.filter(|&bound| !self.terms.is_constant(bound)),
            Assumption::Holds(_) => None,
        });
        let parts = Vec::from_iter(bounds.chain([body]));
        let kept = if parts.len() == 1 { body } else { self.terms().node(Op::And, &parts) };
        let goal = Some(formula::primed(self.terms(), kept)).filter(|_| !assumptions.is_empty())?;
        self.assume(body, &mut assumptions);
        Some(self.split(vec![Claim { assumptions, goal }], Some(at)))
    }

    /// Names for what an assumption says to exist, so that theorems can be applied to them.
    pub(super) fn by_witness(&mut self) -> Option<Split> {
        self.by_cases(1, |this, formula| {
            let terms = &*this.terms;
            let is_invariant =
                formula::head(terms, formula).is_some_and(|it| this.scope.is_predicate(terms, it));
            let (mut case, mut pending) =
                (Vec::new(), vec![(!is_invariant).then(|| this.expose(formula))?]);
            while let Some(part) = pending.pop() {
                match this.terms.op(part) {
                    Op::Exists => pending.push(this.open(part, &mut case)?),
                    Op::And => pending.extend(conjuncts(&this.terms, part).into_iter().rev()),
                    _ => case.push(Assumption::Holds(part)),
                }
            }
            case.iter().any(|it| matches!(it, Assumption::New(..))).then(|| vec![case])
        })
    }

    /// The largest disjunct of the goal, if that can be split, on the assumption that the others fail.
    pub(super) fn by_exclusion(&mut self) -> Option<Split> {
        let claim = self.tentatively(|this| {
            let goal = this.expose(this.goal.formula);
            let mut parts = Some(operands(&this.terms, Op::Or, goal)).filter(|it| it.len() > 1)?;
            let can_split = |at: &usize| matches!(this.terms.op(parts[*at]), Op::And | Op::Forall);
            let size = |at: &usize| prover::subterms(&this.terms, [parts[*at]]).len();
            let goal = parts.remove((0..parts.len()).filter(can_split).max_by_key(size)?);
            Some(Claim::assuming(parts.into_iter().map(|it| this.terms().unary(Op::Not, it)), goal))
        })?;
        Some(self.split(vec![claim], None))
    }

    pub(super) fn by_disjunction(&mut self) -> Option<Split> {
        self.by_cases(2, |this, formula| {
            let cases = operands(&this.terms, Op::Or, formula).into_iter().map(|part| {
                let mut case = Vec::new();
                this.assume(part, &mut case);
                case
            });
            Some(cases.collect())
        })
    }
}
