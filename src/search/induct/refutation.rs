//! Untrusted. From the obligations that are left open to a small counterexample, and its report.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use checker::Verdict;
use checker::induction::{Setting, refute};
use checker::obligation::Obligation;
use checker::obligation::induction::{Induction, Named, Question};
use checker::reference::{Machine, State, Value};
use format::induction::{Claim, Flaw};
use format::model::ModelEvidence;
use host::report::Report;
use kernel::Term;
use language::config::{self, Assignment, Entry, Literal, Replacement};
use language::expr::{Expr, Kind, Level, Operator};
use language::model::Model;
use language::model::rebuild::build;
use language::source::{Source, SourceId};
use language::spec::{Spec, SymbolKind};
use notation::Expression;
use prover::sample::{Sampler, frugal};

use crate::grid;
use crate::hunt::{Conjunct, Hunt, Stated, Step, Variables, is_typing, within_constraints};

/// The evaluator's fuel for a move, on average. A move evaluates the invariant, and every successor.
const FUEL_PER_MOVE: u64 = 10_000;
/// Constants are guessed from this many open obligations, since each guess costs a search.
const GUESSES: usize = 4;
/// And loosely from this many, since such guesses are much alike.
const LOOSE_GUESSES: usize = 2;
/// Three processes are enough for most counterexamples.
const ROOMY: [i64; 3] = [1, 2, 3];
/// A guess of the constants gets one part in so many of the moves, as do an initial state and leads.
const SHARE_OF_A_GUESS: u32 = 4;
/// The steps that are looked for against each conjunct alone.
const LEADS: usize = 16;
/// The hunt starts from one reachable state for so many moves.
const MOVES_PER_REACHED: u32 = 8;

pub(super) struct Wanted<'a> {
    pub(super) spec: &'a Spec,
    pub(super) claim: &'a Claim,
    pub(super) induction: &'a Induction,
    /// The positions of the obligations that are not proved.
    pub(super) open: &'a [usize],
    pub(super) moves: u32,
}

pub(super) struct Refutation {
    pub(super) claim: Claim,
    pub(super) report: Report,
    pub(super) evidence: ModelEvidence,
    pub(super) config: Source,
}

/// The states of a counterexample, and the variables that make it one.
type Found = (Vec<State>, Variables);

impl Wanted<'_> {
    /// Tries constants that make an open obligation false. The sampler finds none where the invariant
    /// is hard to satisfy, so then it is asked only for constants under which the action can be taken,
    /// and last for any that have an initial state.
    pub(super) fn under_small_constants(&self) -> Option<Refutation> {
        let obligations = &self.induction.outline.obligations;
        let exact =
            self.open.iter().take(GUESSES).filter_map(|&at| self.constants(&obligations[at]));
        let loose = self.open.iter().take(LOOSE_GUESSES).chain(&[0]);
        let loose = loose.filter_map(|&at| self.constants(&self.loosened(&obligations[at])));
        let mut tried = FxHashSet::default();
        let all = exact.chain(loose.flat_map(|config| [widened(&config), config]));
        all.filter(|config| tried.insert(config.text.clone())).find_map(|config| self.under(config))
    }

    /// The claim that the types, the assumptions and the action contradict each other.
    fn loosened(&self, obligation: &Obligation) -> Obligation {
        let conjuncts = self.induction.conjuncts.iter().map(|named| &named.expr);
        let others =
            Vec::from_iter(conjuncts.filter(|it| !is_typing(self.spec, it)).map(|it| it.span));
        let mut loosened = obligation.clone();
        loosened.hypotheses.retain(|hypothesis| !others.contains(&hypothesis.formula.span));
        loosened.goal.term = Ok(Term::FALSE);
        loosened
    }

    /// A configuration under which the obligation is false.
    fn constants(&self, obligation: &Obligation) -> Option<Source> {
        let (spec, moves) = (self.spec, self.moves / SHARE_OF_A_GUESS);
        let fuel = FUEL_PER_MOVE * u64::from(moves);
        let values =
            prover::counterexample(spec, &self.induction.outline, obligation, moves, fuel)?;
        let symbols = spec[spec.root].parameters.iter().map(|&symbol| &spec[symbol]);
        let lines = symbols.filter(|symbol| symbol.kind == SymbolKind::Constant).map(|constant| {
            let value = values.iter().find(|(name, _)| *name == *constant.name);
            format!("CONSTANT {} = {}\n", constant.name, value.map_or("1", |(_, value)| value))
        });
        Some(Source::new(format!("{}.cfg", spec[spec.root].name), None, &String::from_iter(lines)))
    }

    pub(super) fn under(&self, config: Source) -> Option<Refutation> {
        let setting = Setting::new(self.spec.clone(), Some(&config), self.claim).ok()?;
        let (Setting::Fixed(model), question) = (&setting, setting.question(self.claim)?) else {
            return None;
        };
        grid::flaws(self.induction, self.open).into_iter().find_map(|flaw| {
            let claim = Claim { flaw: Some(flaw), ..self.claim.clone() };
            let mut conclusion = Some(setting.report(&question, &claim))
                .filter(|conclusion| conclusion.verdict != Verdict::Assumption)?;
            let (states, decisive) = self.search(model, &question, flaw)?;
            refute(model, &question, flaw, &states, &mut conclusion)?;
            let mut report = Report::from(conclusion);
            decisive.mark(model, &mut report);
            let evidence = evidence::values::of_traces(&[(states, None)]);
            Some(Refutation { claim, report, evidence, config: config.clone() })
        })
    }

    fn search(&self, model: &Model, question: &Question, flaw: Flaw) -> Option<Found> {
        let moves = self.moves;
        // Each search has a machine of its own, so that none can spend the fuel of another.
        let machine = || frugal(model, FUEL_PER_MOVE * u64::from(moves));
        let (sampling, hunting, shrinking) = (machine(), machine(), machine());
        let (invariant, implied) = (exprs(&question.conjuncts()), exprs(&question.implied));
        let mut initial = Sampler::new(&sampling, std::slice::from_ref(&question.init));
        if flaw == Flaw::Initial {
            return initial.find(moves, &mut |_, state| {
                let broken = &invariant[first_false(&sampling, &invariant, state)?];
                Some((vec![state.to_vec()], Variables::read_by(model, broken)))
            });
        }
        let first = initial.find(moves / SHARE_OF_A_GUESS, &mut |_, state| Some(state.to_vec()));
        let mut hunt = Hunt::new(&hunting, &invariant);
        let count = (moves / MOVES_PER_REACHED) as usize;
        // Within the constraints, processes more often have the same term or ballot.
        let is_admitted = |state: &[Value]| within_constraints(&hunting, state);
        let reached = hunt.reach(Vec::from_iter(first.clone()), count, &is_admitted);
        hunt.start_from(&reached);

        // What is to be broken is one more thing to satisfy, or the search would drift away from it.
        let unimplied = (flaw == Flaw::Implied).then(|| any_false(&implied, &question.init));
        let wanted = Vec::from_iter(invariant.iter().cloned().chain(unimplied));
        let mut sampler = Sampler::new(&sampling, &wanted);
        sampler.draw_from(&reached);
        let [hunted, kept] = [&hunting, &shrinking].map(|machine| Stated::all(machine, &wanted));
        let (hunted, kept) = (Stated::listed(&hunted), Stated::listed(&kept));
        let mut shrinker = Hunt::new(&shrinking, &invariant);
        shrinker.start_from(&reached);
        if flaw == Flaw::Implied {
            let state = sampler.find(moves, &mut |_, state| Some(state.to_vec()))?;
            let toward = first.unwrap_or_else(|| state.clone());
            let state = shrinker.shrunk_state(&kept, state, &toward);
            let broken = &implied[first_false(&shrinking, &implied, &state)?];
            return Some((vec![state], Variables::read_by(model, broken)));
        }
        let watched = self.watched(&hunted);
        for &at in &watched {
            // A step that breaks one conjunct alone is easy to find, and is a lead for the others.
            let types = (0..wanted.len()).filter(|&it| is_typing(&model.spec, &wanted[it]));
            let alone = Vec::from_iter([at].into_iter().chain(types).map(|it| hunted[it]));
            hunt.find(&alone, &[0], moves / SHARE_OF_A_GUESS / watched.len() as u32, LEADS);
        }
        let step = hunt.find(&hunted, &watched, moves, 1).pop().or_else(|| {
            sampler.find(moves, &mut |sampler, state| {
                sampler.successors(state).into_iter().find_map(|next| {
                    let broken = first_false(&sampling, &invariant, &next)?;
                    Some(Step { state: state.to_vec(), next, broken })
                })
            })
        })?;
        let toward = first.unwrap_or_else(|| step.state.clone());
        let step = shrinker.shrunk(&kept, step, &toward);
        let decisive = shrinker.decisive(&kept, &step);
        Some((vec![step.state, step.next], decisive))
    }

    /// The conjuncts that may be broken. A configuration that overrides one can split it otherwise.
    fn watched(&self, conjuncts: &[&dyn Conjunct]) -> Vec<usize> {
        match conjuncts.len() == self.induction.conjuncts.len() {
            true => grid::open_conjuncts(self.induction, self.open),
            false => (0..conjuncts.len()).collect(),
        }
    }
}

/// The same guess, with [`ROOMY`] in each set of numbers: rivals need room to disagree.
fn widened(config: &Source) -> Source {
    let line = |entry: Entry| {
        let Entry::Constant(Assignment { name, replacement, span, .. }) = entry else {
            return None;
        };
        let numbers = match replacement {
            Replacement::Value(_, Literal::Set(elements)) => {
                let number =
                    |it| if let Literal::Integer(number) = it { Some(number) } else { None };
                elements.into_iter().map(number).chain(ROOMY.map(Some)).collect()
            }
            _ => None::<BTreeSet<_>>,
        };
        Some(match numbers {
            Some(numbers) => format!("CONSTANT {} = {}\n", name.text, Expression::set(numbers)),
            None => format!("CONSTANT {}\n", &config.text[span.start as usize..span.end as usize]),
        })
    };
    let entries = config::parse(SourceId(0), &config.text).unwrap_or_default();
    Source::new(&config.name, None, &String::from_iter(entries.into_iter().filter_map(line)))
}

fn exprs(named: &[Named]) -> Vec<Expr> {
    named.iter().map(|named| named.expr.clone()).collect()
}

fn first_false(machine: &Machine, formulas: &[Expr], state: &[Value]) -> Option<usize> {
    let is_false = |it| matches!(machine.evaluate(it, state, &[]), Ok(Value::Boolean(false)));
    formulas.iter().position(is_false)
}

/// `~F1 \/ ~F2 ...`, which is said to stand at `place`.
fn any_false(formulas: &[Expr], place: &Expr) -> Expr {
    let apply =
        |operator, operands| build(Kind::Operator(operator, operands), place.span, Level::State);
    apply(Operator::Or, formulas.iter().map(|it| apply(Operator::Not, vec![it.clone()])).collect())
}
