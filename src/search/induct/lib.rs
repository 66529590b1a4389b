//! Untrusted. Proves an invariant inductive, or finds a counterexample to induction.

mod emit;
mod grid;

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use rayon::prelude::*;

use checker::Verdict;
use checker::induction::{Setting, refute, unrepeatable};
use checker::obligation::Obligation;
use checker::obligation::induction::{Induction, Question};
use checker::reference::{State, Value};
use format::induction::{Claim, Flaw};
use format::model::ModelEvidence;
use format::{Certificate, Kind, Section};
use host::report::Report;
use kernel::{Derivation, Sequent, Term};
use language::expr::{self, Expr, Level, Operator};
use language::model::Model;
use language::model::rebuild::build;
use language::source::Source;
use language::spec::{Spec, SymbolKind};
use language::{Diagnostic, Monitor, Progress};
use prover::interruptible;
use prover::sample::{Sampler, frugal};

/// Proofs and counterexamples are looked for in turn, with this much work and this many moves.
const ROUNDS: [(u64, u32); 2] = [(150_000, 2_400), (3_000_000, 24_000)];
/// The evaluator's fuel for a move, on average. A move evaluates the invariant, and every successor.
const FUEL_PER_MOVE: u64 = 10_000;

pub struct Options {
    pub invariants: Vec<String>,
    pub implied: Vec<String>,
    pub effort: u32,
    /// The name of a module to write the proof as.
    pub proof_module: Option<String>,
}

pub struct Outcome {
    pub report: Report,
    pub certificate: Option<Certificate>,
    /// The text of a module with a TLAPS proof.
    pub proof: Option<String>,
}

pub fn induct(spec: &Spec, config: Option<&Source>, options: &Options) -> Outcome {
    let outcome = attempt(spec, config, options);
    // What was cut short shows nothing.
    match spec.monitor.cancellation() {
        Some(diagnostic) => refusal(Report::failure(Verdict::Limit, diagnostic)),
        None => outcome,
    }
}

fn refusal(report: Report) -> Outcome {
    Outcome { report, certificate: None, proof: None }
}

fn attempt(spec: &Spec, config: Option<&Source>, options: &Options) -> Outcome {
    let claim = Claim {
        invariants: options.invariants.clone(),
        implied: options.implied.clone(),
        flaw: None,
    };
    if claim.invariants.is_empty() {
        let diagnostic = Diagnostic::error("tlacert::induct::name", "no invariant is named");
        return refusal(Report::failure(Verdict::Usage, diagnostic.help("name at least one")));
    }
    let setting = match Setting::new(spec.clone(), config, &claim) {
        Ok(setting) => setting,
        Err(report) => return refusal((*report).into()),
    };
    let Some(question) = setting.question(&claim) else {
        let diagnostic = Diagnostic::error(
            "tlacert::induct::name",
            "the configuration names no behaviour to check",
        );
        return refusal(Report::failure(
            Verdict::Usage,
            diagnostic.help("name INIT and NEXT, or a SPECIFICATION"),
        ));
    };
    let mut report = Report::from(setting.report(&question, &claim));
    let certify = |claim: &Claim, config: Option<&Source>, mut sections: Vec<Section>| {
        sections.push(evidence::section(Kind::InductionClaim, claim));
        Some(evidence::certificate(spec, config, sections))
    };
    if report.verdict == Verdict::Assumption {
        return Outcome { report, certificate: certify(&claim, config, Vec::new()), proof: None };
    }
    if let Some(diagnostic) = unrepeatable(&question) {
        return refusal(report.with([diagnostic]));
    }
    let induction = question.obligations();
    let proof = options
        .proof_module
        .as_ref()
        .filter(|_| !spec.monitor.is_cancelled())
        .and_then(|name| emit::module(name, spec, &question, &induction));
    let obligations = &induction.outline.obligations;
    let mut derivations = vec![None; obligations.len()];
    for (budget, moves) in ROUNDS {
        derive_open(&induction, &mut derivations, &spec.monitor, |sequent| {
            prover::derive_within(sequent, budget)
        });
        if spec.monitor.is_cancelled() {
            break;
        }
        let open = Vec::from_iter((0..obligations.len()).filter(|&at| derivations[at].is_none()));
        let moves = moves.saturating_mul(options.effort);
        let flaws = grid::flaws(&induction, &open);
        let refuted_under =
            |config: Source| Some((counterexample(spec, &config, &claim, &flaws, moves)?, config));
        let guess = |&at: &usize| small_constants(spec, &induction, &obligations[at], moves / 4);
        let found = match config {
            Some(config) => refuted_under(config.clone()),
            None => open.iter().take(4).filter_map(guess).find_map(refuted_under),
        };
        if let Some(((claim, mut report, evidence), config)) = found {
            grid::show(&question, &induction, &derivations, &mut report);
            let certificate = certify(&claim, Some(&config), evidence::model_sections(evidence));
            return Outcome { report, certificate, proof };
        }
    }
    derive_open(&induction, &mut derivations, &spec.monitor, |sequent| {
        prover::derive(sequent, options.effort)
    });
    if let Some(diagnostic) = spec.monitor.cancellation() {
        return refusal(Report::failure(Verdict::Limit, diagnostic));
    }
    grid::show(&question, &induction, &derivations, &mut report);
    report.diagnostics.extend(grid::left_open(&question, &induction, &derivations));
    if derivations.iter().all(Option::is_some) {
        report.verdict = Verdict::Ok;
    }
    let sections =
        evidence::derivation_sections(&derivations.iter().map(Option::as_ref).collect::<Vec<_>>());
    Outcome { report, certificate: certify(&claim, config, sections), proof }
}

/// Tries each open obligation, first without the values of the constants, which mostly add cases.
fn derive_open(
    induction: &Induction,
    derivations: &mut [Option<Derivation>],
    monitor: &Monitor,
    derive: impl Fn(&Sequent) -> Result<Derivation, prover::Failure> + Sync,
) {
    let attempt = |obligation| {
        let sequent = induction.outline.sequent(obligation).ok()?;
        let mut general = sequent.clone();
        let configured = &mut general.hypotheses[..induction.configured.len()];
        configured.iter_mut().for_each(|hypothesis| hypothesis.0 = Term::TRUE);
        let fixed = (!induction.configured.is_empty()).then_some(sequent);
        [general].into_iter().chain(fixed).find_map(|sequent| derive(&sequent).ok())
    };
    let (done, total) = (AtomicUsize::new(derivations.iter().flatten().count()), derivations.len());
    let cells = derivations.par_iter_mut().zip(&induction.outline.obligations).with_max_len(1);
    let open = cells.filter(|(derivation, _)| derivation.is_none() && !monitor.is_cancelled());
    open.for_each(|(derivation, obligation)| {
        *derivation = interruptible(monitor, || attempt(obligation));
        monitor.report(Progress::Proving { done: done.fetch_add(1, Relaxed) + 1, total });
    });
}

/// A configuration under which the obligation is false.
fn small_constants(
    spec: &Spec,
    induction: &Induction,
    obligation: &Obligation,
    moves: u32,
) -> Option<Source> {
    let fuel = FUEL_PER_MOVE * u64::from(moves);
    let values = prover::counterexample(spec, &induction.outline, obligation, moves, fuel)?;
    let constants = spec[spec.root]
        .parameters
        .iter()
        .map(|&symbol| &spec[symbol])
        .filter(|symbol| symbol.kind == SymbolKind::Constant);
    let lines = constants.map(|constant| {
        let value =
            values.iter().find(|(name, _)| *name == *constant.name).map_or("1", |(_, value)| value);
        format!("CONSTANT {} = {value}\n", constant.name)
    });
    Some(Source::new(format!("{}.cfg", spec[spec.root].name), None, &String::from_iter(lines)))
}

fn counterexample(
    spec: &Spec,
    config: &Source,
    claim: &Claim,
    flaws: &[Flaw],
    moves: u32,
) -> Option<(Claim, Report, ModelEvidence)> {
    let setting = Setting::new(spec.clone(), Some(config), claim).ok()?;
    let (Setting::Fixed(model), question) = (&setting, setting.question(claim)?) else {
        return None;
    };
    flaws.iter().find_map(|&flaw| {
        let claim = Claim { flaw: Some(flaw), ..claim.clone() };
        let mut report = Some(setting.report(&question, &claim))
            .filter(|report| report.verdict != Verdict::Assumption)?;
        let states = search(model, &question, flaw, moves)?;
        refute(model, &question, flaw, &states, &mut report)?;
        Some((claim, report.into(), evidence::values::of_traces(&[(states, None)])))
    })
}

fn search(model: &Model, question: &Question, flaw: Flaw, moves: u32) -> Option<Vec<State>> {
    let machine = frugal(model, FUEL_PER_MOVE * u64::from(moves));
    let exprs = |named: &[checker::obligation::induction::Named]| {
        named.iter().map(|named| named.expr.clone()).collect::<Vec<_>>()
    };
    let (invariant, implied) = (exprs(&question.conjuncts()), exprs(&question.implied));
    let breaks = |formulas: &[Expr], state: &[Value]| {
        formulas.iter().any(|formula| {
            matches!(machine.evaluate(formula, state, &[]), Ok(Value::Boolean(false)))
        })
    };
    let mut initial = Sampler::new(&machine, std::slice::from_ref(&question.init));
    if flaw == Flaw::Initial {
        return initial
            .find(moves, &mut |_, state| breaks(&invariant, state).then(|| vec![state.to_vec()]));
    }
    let mut reached: Vec<State> =
        initial.find(moves / 10, &mut |_, state| Some(state.to_vec())).into_iter().collect();
    for step in 0..200 {
        let successors = reached.last().map(|state| initial.successors(state)).unwrap_or_default();
        reached.extend(successors.get(step * 7 % successors.len().max(1)).cloned());
    }
    // What is to be broken is one more thing to satisfy, or the search would drift away from it.
    let negated = |formula: &Expr| {
        build(
            expr::Kind::Operator(Operator::Not, vec![formula.clone()]),
            formula.span,
            formula.level,
        )
    };
    let any_broken = build(
        expr::Kind::Operator(Operator::Or, implied.iter().map(negated).collect()),
        question.init.span,
        Level::State,
    );
    let wanted: Vec<_> =
        invariant.iter().cloned().chain((flaw == Flaw::Implied).then_some(any_broken)).collect();
    let mut sampler = Sampler::new(&machine, &wanted);
    sampler.draw_from(&reached);
    sampler.find(moves, &mut |sampler, state| match flaw {
        Flaw::Step => sampler
            .successors(state)
            .into_iter()
            .find(|next| breaks(&invariant, next))
            .map(|next| vec![state.to_vec(), next]),
        _ => breaks(&implied, state).then(|| vec![state.to_vec()]),
    })
}
