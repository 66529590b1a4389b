//! Untrusted. Strengthens invariants until they are inductive for all constants.
//!
//! `instance` samples the reachable states of the user's constants and of the variants in `config`.
//! `vocabulary` reads the module's own phrases, and `atoms` makes literals of them. `learn` hunts for
//! counterexamples to induction and has `separate` find a lemma against each. `lift` proves the lemmas
//! for all constants, and `conclusion` passes them to `induct`, whose certificate is the result.

mod admission;
mod atoms;
mod conclusion;
mod config;
mod examples;
mod instance;
mod learn;
mod lemma;
mod lift;
mod module;
mod pool;
mod probe;
mod separate;
mod subscript;
mod term;
mod tuning;
mod types;
mod violation;
mod vocabulary;

use checker::Verdict;
use format::Certificate;
use host::report::Report;
use language::source::Source;
use language::spec::Spec;

use admission::{admit, misuse};
use conclusion::Ending;
use config::Config;
use instance::Instance;
use learn::{Learner, Task};
use lift::Lifter;
use module::Base;
use probe::Probe;
use tuning::sample;
use vocabulary::Vocabulary;

/// The name of the result.
const INFERRED: &str = "Inferred";

pub struct Options<'a> {
    pub invariants: Vec<String>,
    /// Multiplies the budgets of the search and of the prover.
    pub effort: u32,
    /// The name of the module that defines the result. By default it is made from the root's.
    pub module: Option<String>,
    /// The name of a module to write the proof as.
    pub proof_module: Option<String>,
    /// Hears of each lemma. The specification's monitor counts states and proofs, and can cancel.
    pub listener: &'a dyn Fn(Event),
}

/// What has become of a lemma, with its text. Nothing is proved yet.
#[derive(Clone, Copy, Debug)]
pub enum Event<'a> {
    Added(&'a str),
    Dropped(&'a str),
}

pub struct Outcome {
    pub report: Report,
    /// Of `induct` for the result, or of `explore` for a violation.
    pub certificate: Option<Certificate>,
    /// The text of the module that defines the result.
    pub module: Option<String>,
    /// The definitions in it.
    pub definitions: Option<String>,
    /// The text of a module with the result and its TLAPS proof.
    pub proof: Option<String>,
}

impl From<Report> for Outcome {
    fn from(report: Report) -> Self {
        (report, None).into()
    }
}

impl From<(Report, Option<Certificate>)> for Outcome {
    fn from((report, certificate): (Report, Option<Certificate>)) -> Self {
        Self { report, certificate, module: None, definitions: None, proof: None }
    }
}

/// `config` gives a small instance to learn from. Must run in the workers' pool.
pub fn infer(spec: &Spec, config: &Source, options: &Options) -> Outcome {
    // What was cut short shows nothing.
    let limit = || Some(Report::failure(Verdict::Limit, spec.monitor.cancellation()?));
    let (base, config, subscript) = match admit(spec, config, options) {
        Ok(admitted) => admitted,
        Err(refusal) => return limit().unwrap_or(refusal).into(),
    };
    let mut outcome = search(&base, config, options);
    subscript.mention(&mut outcome.report);
    if let (Some(name), Some(text)) = (&options.proof_module, &outcome.proof) {
        outcome.report.diagnostics.extend(induct::review(spec, name, text, Some(options.effort)));
    }
    let Some(mut report) = limit() else { return outcome };
    // Proofs that lack such an assumption may be what took the time.
    report.notes.extend(base.outsiders(&options.invariants));
    report.into()
}

fn search(base: &Base, config: Config, options: &Options) -> Outcome {
    if let Some(found) = violation::nearby(base.spec, config.source(&options.invariants)) {
        return found.into();
    }
    let probe = Probe::new(base, &options.invariants);
    let outcome = probe.and_then(|probe| {
        let settings = instance::settings(&probe, config)?;
        let machines =
            settings.iter().map(|(_, setting)| instance::machine(setting, options.effort));
        let machines: Vec<_> = machines.collect::<Option<_>>()?;
        let mut instances = Vec::new();
        for (setting, machine) in settings.iter().zip(&machines) {
            match instances.is_empty() {
                true => instances.push(Instance::new(&probe, setting, machine, sample::BASE)?),
                false => instances.extend(Instance::new(&probe, setting, machine, sample::VARIANT)),
            }
        }
        Some(strengthen(base, &probe, &instances, options))
    });
    outcome.unwrap_or_else(|| {
        let help =
            "`Init` needs a state within the constraints, and no name that is used may be `LOCAL`";
        misuse("the instance has no state to learn from".into(), help).into()
    })
}

fn strengthen(base: &Base, probe: &Probe, instances: &[Instance], options: &Options) -> Outcome {
    let spec = base.spec;
    let mut stated = Vec::from_iter(0..options.invariants.len());
    for (at, Instance { config, reached, .. }) in instances.iter().enumerate() {
        if instances[at].violates(&stated, reached)
            && let Some(mut found) = violation::anywhere(spec, config.source(&options.invariants))
        {
            found.0.notes.extend(
                (at > 0).then(|| format!("this is in a variant of the instance, with {config}")),
            );
            return found.into();
        }
    }
    let is_typed = |stated: &[usize], it| stated.iter().any(|&at| probe.typed[at].contains(it));
    for at in stated.len()..probe.typed.len() {
        let is_news = probe.typed[at].iter().any(|variable| !is_typed(&stated, variable));
        stated.extend(
            (is_news && !instances.iter().any(|it| it.violates(&[at], &it.reached))).then_some(at),
        );
    }
    let vocabulary = &Vocabulary::of(&probe.spec, &probe.formulas, &probe.constants, &instances[0]);
    let variables = instances[0].machine.model.variables.iter().enumerate();
    let untyped = variables.filter(|(_, variable)| !is_typed(&stated, variable));
    let types = untyped.filter_map(|(at, _)| types::typing(vocabulary, instances, at)).collect();

    let usual = || format!("{}{INFERRED}", spec[spec.root].name);
    let module = options.module.clone();
    let module = &module.unwrap_or_else(|| induct::fresh(&usual(), &mut module::names_in(spec)));
    let task = &Task { options, vocabulary, instances, names: probe.invariants(), stated };
    let mut learner = Learner::new(task, Lifter::new(base, module, options.effort), types);
    Ending { base, task, module }.of(&mut learner)
}
