//! Untrusted. Induction on a constant of the goal, by a principle that is in scope.
//!
//! A principle is known by its shape: from facts about any operator `P`, it concludes `P(x)`.

use crate::budget::Budget;
use crate::formula::{abstracted, head, mentions, sides, under};
use crate::goal::{Assumption, Claim, Goal, Known, Standing};
use crate::leaf::Trials;
use crate::proof::{Proof, Step};
use crate::relevance::Survey;
use crate::scope::{FactIndex, Sort};
use crate::search::Search;
use crate::split::{Shaper, Split};
use crate::tuning::{budget, cap, plans};
use kernel::{Level, Op, Term, Terms};
use notation::layout::hang;

impl Search<'_> {
    pub(crate) fn induction(self, goal: &Goal, budget: &mut Budget) -> Option<Proof> {
        let facts = self.scope.facts.iter().enumerate();
        let principles =
            Vec::from_iter(facts.filter(|it| it.1.sort == Sort::Induction).map(|it| it.0));
        let terms = &*goal.terms;
        let is_constant = |&term: &Term| {
            let is_own =
                |name| self.scope.is_local(name) && terms.names[name as usize].body.is_none();
            head(terms, term).is_some_and(is_own)
                && terms.is_constant(term)
                && terms.arguments(term).is_empty()
        };
        let given =
            goal.known.iter().filter(|known| goal.is_fresh && known.standing == Standing::Given);
        let constants = prover::subterms(terms, given.map(|known| known.formula));
        let mut constants = Vec::from_iter(constants.into_iter().filter(is_constant));
        constants.sort_by_key(|&constant| !mentions(terms, goal.formula, constant));
        let mut left = cap::INDUCTIONS;
        for constant in constants.into_iter().take(cap::INDUCTION_CONSTANTS) {
            for &principle in &principles {
                if left == 0 || budget.is_over() {
                    return None;
                }
                let attempt = |budget: &mut _| self.induct(goal, constant, principle, budget);
                match budget.at_most(self.scaled(budget::INDUCTION), attempt) {
                    Some(proof) if proof.is_whole() => return Some(proof),
                    Some(_) => left -= 1,
                    None => {}
                }
            }
        }
        None
    }

    /// `None` if the principle does not fit.
    fn induct(
        self,
        goal: &Goal,
        constant: Term,
        principle: FactIndex,
        budget: &mut Budget,
    ) -> Option<Proof> {
        let schema = self.scope.facts[principle].formula;
        let body = under(&goal.terms, Op::Schema { arity: 1, level: Level::Constant }, schema)?;
        let mut shaper = Shaper::new(self.scope, goal);
        let name = shaper.declare(shaper.fresh(&["P", "Q", "R"], &[]), Some(goal.formula));
        let terms = shaper.terms();
        // The operator is as yet of the goal's level. Its assumptions may raise that.
        let about = |known: &&Known| mentions(&goal.terms, known.formula, constant);
        let levels = goal.known.iter().filter(about).map(|known| goal.terms.level(known.formula));
        terms.names[name as usize].level = levels.fold(terms.level(goal.formula), Level::max);
        let holds = terms.unary(Op::Name { index: name, primed: false }, constant);
        let operator = abstracted(terms, constant, holds);
        let instance = terms.apply(body, &[operator]).ok()?;
        let known = Vec::from_iter(goal.known.iter().map(|known| known.formula));
        let (mut premises, bound) = fit(terms, instance, holds, &known)?;
        if !known.contains(&bound) {
            let side =
                Goal { terms: shaper.shared(), formula: bound, is_fresh: false, ..goal.clone() };
            let plans = plans::FIRST.map(|plan| Survey::of(self.scope, &side).select(plan, None));
            Trials::new(self, &side).glance(plans.into_iter().take(2), budget)?;
            premises.insert(0, bound);
        }
        let terms = shaper.terms();

        let (claim, absorbed) = self.generalised(goal, constant, bound);
        let formula = claim.formula(terms);
        terms.names[name as usize].body = Some(abstracted(terms, constant, formula));
        let mut outer = Goal { terms: shaper.shared(), ..goal.clone() };
        outer.introduced.push(name);
        let (terms, writer) = (&*outer.terms, self.scope.printer(&outer.terms));
        let step = |statement, proof| Step { id: None, statement, proof };
        let reduction = self.conclude(&outer, &[holds], &|_| None, &[name], &[], budget)?;
        let opening = vec![
            step(hang(&["DEFINE ", &writer.definition(terms, name)?]), None),
            step(format!("HIDE DEF {}", terms.names[name as usize].label), None),
            step(format!("SUFFICES {}", writer.text(terms, holds)?), Some(reduction)),
        ];
        let mut inner = outer.within(&Claim::plain(holds), None);
        absorbed.into_iter().for_each(|at| inner.known[at].standing = Standing::Spent);
        let claims = premises.into_iter().map(Claim::plain).collect();
        let split = Split { claims, facts: vec![principle], ..Split::default() };
        Some(
            self.split(&inner, &mut Shaper::new(self.scope, &inner), split, budget)?.after(opening),
        )
    }

    /// The goal with its assumptions about `constant`, for all the constants that depend on that.
    /// Also gives the positions of those assumptions. The principle supplies `bound`.
    fn generalised(self, goal: &Goal, constant: Term, bound: Term) -> (Claim, Vec<usize>) {
        let (terms, mut varying) = (&*goal.terms, vec![constant]);
        let (mut assumptions, mut absorbed) = (Vec::new(), Vec::new());
        for (at, known) in goal.known.iter().enumerate() {
            let varies = |term| varying.iter().any(|&it| mentions(terms, term, it));
            if known.standing != Standing::Given || known.formula == bound || !varies(known.formula)
            {
                continue;
            }
            let member =
                sides(terms, Op::In, known.formula).map(|[member, _]| member).filter(|&it| {
                    let is_local = head(terms, it).is_some_and(|name| self.scope.is_local(name));
                    is_local
                        && terms.arguments(it).is_empty()
                        && terms.is_constant(it)
                        && !varies(it)
                });
            varying.extend(member);
            absorbed.push(at);
            assumptions.push(match member {
                Some(member) => Assumption::New(member, Some(known.formula)),
                None => Assumption::Holds(known.formula),
            });
        }
        (Claim { assumptions, goal: goal.formula }, absorbed)
    }
}

/// If `instance` gives `holds`, which is `P(x)`: its premises about `P`, and the one that
/// says what kind of value `x` is.
fn fit(
    terms: &mut Terms,
    instance: Term,
    holds: Term,
    known: &[Term],
) -> Option<(Vec<Term>, Term)> {
    let (operator, constant) = (terms.op(holds), terms.arguments(holds)[0]);
    let sets =
        known.iter().filter_map(|&it| sides(terms, Op::In, it)).filter(|it| it[0] == constant);
    let parts = sets.flat_map(|[_, set]| terms.arguments(set).to_vec());
    // A principle has at most one more parameter: `x` itself, or the `S` of `x \in Seq(S)`.
    let values = Vec::from_iter(parts.chain([constant]));
    values.into_iter().find_map(|value| {
        let (mut rest, mut premises, mut bound) = (instance, Vec::new(), None);
        while rest != holds {
            if let Some(lambda) = under(terms, Op::Forall, rest) {
                rest = terms
                    .apply(lambda, &[if premises.is_empty() { value } else { constant }])
                    .ok()?;
                continue;
            }
            let [premise, conclusion] = sides(terms, Op::Implies, rest)?;
            if prover::subterms(terms, [premise]).into_iter().any(|it| terms.op(it) == operator) {
                premises.push(premise);
            } else {
                bound = Some(premise).filter(|_| bound.is_none());
            }
            rest = conclusion;
        }
        bound.filter(|&it| mentions(terms, it, constant)).map(|bound| (premises, bound))
    })
}
