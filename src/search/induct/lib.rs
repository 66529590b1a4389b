//! Untrusted. Proves an invariant inductive, or finds a counterexample to induction.

mod emit;
mod grid;
pub mod hunt;
mod refutation;
mod review;
mod uses;

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use rayon::prelude::*;

use checker::Verdict;
use checker::induction::{Setting, unrepeatable};
use checker::obligation::induction::Induction;
pub use emit::{Opening, fresh};
use format::induction::Claim;
use format::{Certificate, Kind, Section};
use host::report::Report;
use kernel::{Derivation, Sequent, Term};
use language::source::Source;
use language::spec::Spec;
use language::{Diagnostic, Monitor, Progress};
use prover::interruptible;
use refutation::{Refutation, Wanted};
pub use review::{is_free_module_name, load_beside, review};
pub use uses::{reached, unassumed_outsiders};

/// Proofs and counterexamples are looked for in turn, with this much work and this many moves.
pub const ROUNDS: [(u64, u32); 2] = [(150_000, 2_400), (3_000_000, 24_000)];

pub struct Options {
    pub invariants: Vec<String>,
    pub implied: Vec<String>,
    pub effort: u32,
    /// The name of a module to write the proof as.
    pub proof_module: Option<String>,
}

impl Options {
    fn claim(&self) -> Claim {
        Claim { invariants: self.invariants.clone(), implied: self.implied.clone(), flaw: None }
    }
}

pub struct Outcome {
    pub report: Report,
    pub certificate: Option<Certificate>,
    /// The text of a module with a TLAPS proof.
    pub proof: Option<String>,
}

pub fn induct(spec: &Spec, config: Option<&Source>, options: &Options) -> Outcome {
    let mut outcome = attempt(spec, config, options);
    if let (Some(name), Some(text)) = (&options.proof_module, &outcome.proof) {
        let effort = (outcome.report.verdict == Verdict::Ok).then_some(options.effort);
        outcome.report.diagnostics.extend(review(spec, name, text, effort));
    }
    // What was cut short shows nothing.
    match spec.monitor.cancellation() {
        Some(diagnostic) => refusal(Report::failure(Verdict::Limit, diagnostic)),
        None => outcome,
    }
}

/// The proof that `options` asks for, in a module that opens otherwise than by extending `spec`.
pub fn proof(spec: &Spec, opening: &Opening, options: &Options) -> Option<String> {
    let (name, claim) = (options.proof_module.as_ref()?, options.claim());
    let setting = Setting::new(spec.clone(), None, &claim).ok()?;
    let question = setting.question(&claim)?;
    emit::module(name, opening, spec, &question, &question.obligations())
}

/// The report of a counterexample under small constants. No long proof is tried.
pub fn counterexample(spec: &Spec, options: &Options) -> Option<Report> {
    let (claim, [(budget, _), (_, moves)]) = (&options.claim(), ROUNDS);
    let setting = Setting::new(spec.clone(), None, claim).ok()?;
    let induction = &setting.question(claim)?.obligations();
    let mut derivations = vec![None; induction.outline.obligations.len()];
    derive_open(induction, &mut derivations, &spec.monitor, |sequent| {
        prover::derive_within(sequent, budget)
    });
    let open = &Vec::from_iter((0..derivations.len()).filter(|&at| derivations[at].is_none()));
    let moves = moves.saturating_mul(options.effort);
    Some(Wanted { spec, claim, induction, open, moves }.under_small_constants()?.report)
}

fn refusal(report: Report) -> Outcome {
    Outcome { report, certificate: None, proof: None }
}

fn attempt(spec: &Spec, config: Option<&Source>, options: &Options) -> Outcome {
    let claim = options.claim();
    if claim.invariants.is_empty() {
        let diagnostic = Diagnostic::error("tlacert::induct::name", "no invariant is named");
        return refusal(Report::failure(Verdict::Usage, diagnostic.help("name at least one")));
    }
    if let Some(name) = options.proof_module.as_ref().filter(|it| !is_free_module_name(spec, it)) {
        let message = format!("a module that extends this one cannot be named `{name}`");
        let diagnostic = Diagnostic::error("tlacert::induct::name", message)
            .help("use letters and digits, and the name of no other module");
        return refusal(Report::failure(Verdict::Usage, diagnostic));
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
        .and_then(|name| emit::module(name, &Opening::of(spec), spec, &question, &induction));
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
        let wanted = Wanted { spec, claim: &claim, induction: &induction, open: &open, moves };
        let found = match config {
            Some(config) => wanted.under(config.clone()),
            None => wanted.under_small_constants(),
        };
        if let Some(Refutation { claim, mut report, evidence, config }) = found {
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
