//! Untrusted. The ways to split a goal that is not temporal, by its shape and that of its assumptions.

use std::sync::Arc;

use crate::formula::{
    self, NameId, bare, boxed_action, conjuncts, mentions, operands, sides, under,
};
use crate::goal::{Assumption, Claim, Goal, Standing};
use crate::scope::{FactIndex, Scope, Unfolding};
use crate::tuning::cap;
use kernel::{Level, Name, Op, Role, Term, Terms};
use notation::formula::Printer;

/// Claims that give a goal.
#[derive(Default)]
pub(crate) struct Split {
    pub(crate) claims: Vec<Claim>,
    /// What the last step cites besides.
    pub(crate) definitions: Vec<NameId>,
    pub(crate) facts: Vec<FactIndex>,
    /// The known formula whose cases the claims are.
    pub(crate) used_up: Option<usize>,
}

impl Split {
    /// Whether it is written with `SUFFICES`.
    pub(crate) fn is_sufficient(&self) -> bool {
        self.claims.len() == 1
    }
}

type Case = Vec<Assumption>;

/// Makes the terms of a split.
pub(crate) struct Shaper<'a> {
    scope: &'a Scope,
    goal: &'a Goal,
    terms: Arc<Terms>,
    /// The definitions that the split in hand has unfolded.
    pub(crate) unfolded: Vec<NameId>,
    unfoldings_left: usize,
}

impl<'a> Shaper<'a> {
    pub(crate) fn new(scope: &'a Scope, goal: &'a Goal) -> Self {
        Self {
            scope,
            goal,
            terms: goal.terms.clone(),
            unfolded: Vec::new(),
            unfoldings_left: cap::UNFOLDINGS,
        }
    }

    pub(crate) fn terms(&mut self) -> &mut Terms {
        Arc::make_mut(&mut self.terms)
    }

    pub(crate) fn view(&self) -> &Terms {
        &self.terms
    }

    pub(crate) fn shared(&self) -> Arc<Terms> {
        self.terms.clone()
    }

    /// The split that anyone would make, which loses nothing.
    pub(crate) fn plain(&mut self) -> Option<Split> {
        let is_implication =
            matches!(self.terms.op(bare(&self.terms, self.goal.formula)), Op::Implies);
        (is_implication.then(|| self.by_shape()).flatten())
            .or_else(|| self.by_action())
            .or_else(|| self.by_shape())
    }

    /// A split that may help a goal that has no plain one.
    pub(crate) fn guess(&mut self) -> Option<Split> {
        (self.by_inclusion())
            .or_else(|| self.by_branch())
            .or_else(|| self.by_novelty())
            .or_else(|| self.by_disjunction())
            .or_else(|| self.by_witness())
            .or_else(|| self.by_exclusion())
    }

    pub(crate) fn split(&mut self, claims: Vec<Claim>, used_up: Option<usize>) -> Split {
        Split {
            claims,
            definitions: std::mem::take(&mut self.unfolded),
            used_up,
            facts: Vec::new(),
        }
    }

    /// Forgets what `attempt` unfolded, if it gives nothing.
    pub(crate) fn tentatively<T>(
        &mut self,
        attempt: impl FnOnce(&mut Self) -> Option<T>,
    ) -> Option<T> {
        let mark = self.unfolded.len();
        let result = attempt(self);
        if result.is_none() {
            self.unfolded.truncate(mark);
        }
        result
    }

    /// `term` with the definition at its top unfolded, or a prime moved in.
    pub(crate) fn unfold(&mut self, term: Term) -> Option<Term> {
        let (op, arguments) = self.terms.parts(term);
        let unfolded = match op {
            Op::Prime => {
                let is_name = matches!(self.terms.op(arguments[0]), Op::Name { .. });
                let inner = if is_name { self.unfold(arguments[0])? } else { arguments[0] };
                Some(formula::primed(self.terms(), inner)).filter(|&primed| primed != term)?
            }
            Op::Name { index, .. } => {
                self.unfoldings_left = self.unfoldings_left.checked_sub(1)?;
                let may = self.scope.unfolding(&self.terms, index) != Unfolding::Never;
                let body = self.terms.names[index as usize].body.filter(|_| may)?;
                let body = self.terms().apply(body, &arguments).ok()?;
                self.unfolded.push(index);
                body
            }
            _ => return None,
        };
        Some(bare(&self.terms, unfolded))
    }

    /// `term`, unfolded until no definition is at its top.
    fn expose(&mut self, term: Term) -> Term {
        let mut term = bare(&self.terms, term);
        while let Some(unfolded) = self.unfold(term) {
            term = unfolded;
        }
        term
    }

    /// A name like `hints` that is not in scope, nor among the constants of `case`.
    pub(crate) fn fresh(&self, hints: &[&str], case: &[Assumption]) -> Arc<str> {
        let constants = case.iter().filter_map(|assumption| match *assumption {
            Assumption::New(constant, _) => formula::head(&self.terms, constant),
            Assumption::Holds(_) => None,
        });
        let names = constants.chain(self.goal.introduced.iter().copied());
        let labels = Vec::from_iter(names.map(|name| &*self.terms.names[name as usize].label));
        let numbered = (1..).map(|number| format!("{}{number}", hints[0]));
        let mut names = hints.iter().map(|&hint| hint.to_owned()).chain(numbered);
        let is_free =
            |name: &String| !self.scope.taken.contains(name) && !labels.contains(&&**name);
        names.find(is_free).unwrap_or_default().into()
    }

    pub(crate) fn declare(&mut self, label: Arc<str>, body: Option<Term>) -> NameId {
        let (level, arity) = body.map_or((Level::Constant, 0), |it| (self.terms.level(it), 1));
        let (parameters, variable, role) = (vec![0; arity], false, Role::Plain);
        self.terms().names.push(Name { label, parameters, level, variable, body, role });
        self.terms.names.len() as NameId - 1
    }

    /// A new constant, which is named once its bound is known.
    fn constant(&mut self) -> Term {
        let index = self.declare("".into(), None);
        self.terms().node(Op::Name { index, primed: false }, &[])
    }

    fn introduce(&mut self, constant: Term, bound: Option<Term>, case: &mut Case) {
        let set = bound.and_then(|it| Printer::new(&self.terms).text(self.terms.arguments(it)[1]));
        let mut hints = Vec::from_iter(set.iter().flat_map(|set| self.scope.style.members_of(set)));
        hints.truncate(cap::NAME_HINTS);
        let label = self.fresh(if hints.is_empty() { &["x", "y", "z"] } else { &hints }, case);
        if let Some(name) = formula::head(&self.terms, constant) {
            self.terms().names[name as usize].label = label;
        }
        case.push(Assumption::New(constant, bound));
    }

    /// The body of a quantifier at a new constant, which is added to `case` with its bound.
    pub(crate) fn open(&mut self, quantified: Term, case: &mut Case) -> Option<Term> {
        let (op, arguments) = self.terms.parts(quantified);
        let constant = self.constant();
        let body = self.terms().apply(arguments[0], &[constant]).ok()?;
        let is_bound = |[guard, _]: &[Term; 2]| {
            sides(&self.terms, Op::In, *guard).is_some_and(|[member, set]| {
                member == constant && !mentions(&self.terms, set, constant)
            })
        };
        let connective = if op == Op::Forall { Op::Implies } else { Op::And };
        let bounded = sides(&self.terms, connective, body).filter(is_bound);
        self.introduce(constant, bounded.map(|[guard, _]| guard), case);
        Some(bare(&self.terms, bounded.map_or(body, |[_, rest]| rest)))
    }

    fn assume(&self, formula: Term, case: &mut Case) {
        case.extend(conjuncts(&self.terms, formula).into_iter().map(Assumption::Holds));
    }

    fn by_shape(&mut self) -> Option<Split> {
        let claims = self.tentatively(|this| {
            let mut goal = this.expose(this.goal.formula);
            match this.terms.op(goal) {
                Op::And => {
                    let parts = conjuncts(&this.terms, goal);
                    Some(Vec::from_iter(parts.into_iter().map(Claim::plain)))
                        .filter(|it| it.len() > 1)
                }
                Op::Equivalent => {
                    let [left, right] = sides(&this.terms, Op::Equivalent, goal)?;
                    Some(vec![Claim::assuming([left], right), Claim::assuming([right], left)])
                }
                Op::Forall | Op::Implies => {
                    let mut assumptions = Vec::new();
                    loop {
                        if let Some([premise, rest]) = sides(&this.terms, Op::Implies, goal) {
                            this.assume(premise, &mut assumptions);
                            goal = bare(&this.terms, rest);
                        } else if this.terms.op(goal) == Op::Forall {
                            goal = this.open(goal, &mut assumptions)?;
                        } else {
                            return Some(vec![Claim { assumptions, goal }]);
                        }
                    }
                }
                _ => None,
            }
        })?;
        Some(self.split(claims, None))
    }

    /// `S \subseteq T` by a member of `S`, and an equation of sets by two of those.
    fn by_inclusion(&mut self) -> Option<Split> {
        let goal = bare(&self.terms, self.goal.formula);
        let is_set = |&side: &Term| {
            use Op::{BigUnion, Cap, Cup, Filter, Image, SetMinus};
            matches!(self.terms.op(side), Cup | Cap | SetMinus | Filter | Image | BigUnion)
        };
        let pairs = match sides(&self.terms, Op::Equal, goal).filter(|it| it.iter().any(is_set)) {
            Some([left, right]) => vec![[left, right], [right, left]],
            None => vec![sides(&self.terms, Op::Subseteq, goal)?],
        };
        let claim = |sets: [Term; 2]| {
            let (constant, mut assumptions) = (self.constant(), Vec::new());
            let [bound, goal] = sets.map(|set| self.terms().binary(Op::In, constant, set));
            self.introduce(constant, Some(bound), &mut assumptions);
            Claim { assumptions, goal }
        };
        let claims = pairs.into_iter().map(claim).collect();
        Some(self.split(claims, None))
    }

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
    fn by_action(&mut self) -> Option<Split> {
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
    fn by_branch(&mut self) -> Option<Split> {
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
    fn by_novelty(&mut self) -> Option<Split> {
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
    fn by_witness(&mut self) -> Option<Split> {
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
    fn by_exclusion(&mut self) -> Option<Split> {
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

    fn by_disjunction(&mut self) -> Option<Split> {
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
