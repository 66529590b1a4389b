//! Untrusted. The ways to split a goal that is not temporal, by its shape and that of its assumptions.

mod cases;

use std::sync::Arc;

use crate::formula::{self, NameId, bare, conjuncts, mentions, sides};
use crate::goal::{Assumption, Claim, Goal};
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
}
