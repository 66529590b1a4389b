//! Untrusted. Strengthens invariants until they are inductive for all constants.
//!
//! `instance` samples the reachable states of the user's constants and of the variants in `config`.
//! `vocabulary` reads the module's own phrases, and `atoms` makes literals of them. `learn` hunts for
//! counterexamples to induction and has `separate` find a lemma against each. `lift` proves the lemmas
//! for all constants, and `conclusion` passes them to `induct`, whose certificate is the result.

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
mod term;
mod tuning;
mod types;
mod violation;
mod vocabulary;

use checker::Verdict;
use checker::induction::{Setting, unrepeatable};
use format::Certificate;
use format::induction::Claim;
use host::report::Report;
use language::Diagnostic;
use language::config::lexer::Keyword;
use language::expr::Head;
use language::source::Source;
use language::spec::{Name, Spec};

use conclusion::Ending;
use config::Config;
use instance::Instance;
use learn::{Learner, Task};
use lift::Lifter;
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
        Self { report, certificate, module: None, proof: None }
    }
}

/// `config` gives a small instance to learn from. Must run in the workers' pool.
pub fn infer(spec: &Spec, config: &Source, options: &Options) -> Outcome {
    let outcome = match admit(spec, config, options) {
        Ok(config) => search(spec, config, options),
        Err(refusal) => refusal.into(),
    };
    // What was cut short shows nothing.
    match spec.monitor.cancellation() {
        Some(diagnostic) => Report::failure(Verdict::Limit, diagnostic).into(),
        None => outcome,
    }
}

fn misuse(message: String, help: &str) -> Report {
    Report::failure(Verdict::Usage, Diagnostic::error("tlacert::infer::usage", message).help(help))
}

/// Refuses a question that no invariant could settle.
fn admit(spec: &Spec, source: &Source, options: &Options) -> Result<Config, Report> {
    if options.invariants.is_empty() {
        return Err(misuse("no invariant is named".into(), "name at least one"));
    }
    let claim = Claim { invariants: options.invariants.clone(), implied: Vec::new(), flaw: None };
    let setting =
        |config| Setting::new(spec.clone(), config, &claim).map_err(|it| Report::from(*it));
    let (symbolic, _) = (setting(None)?, setting(Some(source))?);
    if let Some(diagnostic) = symbolic.question(&claim).as_ref().and_then(unrepeatable) {
        return Err(Report::new(Verdict::Incomplete, spec.sources.clone()).with([diagnostic]));
    }
    for name in options.module.iter().chain(&options.proof_module) {
        if spec.modules.iter().any(|module| *module.name == **name)
            || module::extension(spec, name, "").is_none()
        {
            let message = format!("a module that extends this one cannot be named `{name}`");
            return Err(misuse(
                message,
                "name the file with letters and digits, and like no other module",
            ));
        }
    }
    let config = Config::of(source);
    match config.behavior.iter().find(|(keyword, name)| !is_usual(spec, *keyword, name)) {
        Some((_, name)) => Err(misuse(
            format!("the configuration's behaviour is `{name}`, and not that of `Init` and `Next`"),
            "a result for all constants is about `Init` and `Next`, so give the behaviour those names",
        )),
        None => Ok(config),
    }
}

/// Whether this entry of a configuration agrees that the behaviour is that of `Init` and `Next`.
fn is_usual(spec: &Spec, keyword: Keyword, name: &str) -> bool {
    match (keyword, spec[spec.root].names.get(name)) {
        (Keyword::Specification, Some(&Name::Definition(id))) => {
            let used = probe::reached(spec, spec[id].body.as_slice());
            ["Init", "Next"].iter().all(|name| used.iter().any(|&id| *spec[id].name == **name))
        }
        _ => name == if keyword == Keyword::Init { "Init" } else { "Next" },
    }
}

fn search(spec: &Spec, config: Config, options: &Options) -> Outcome {
    if let Some(found) = violation::nearby(spec, config.source(&options.invariants)) {
        return found.into();
    }
    let probe = Probe::new(spec, &options.invariants);
    let outcome = probe.and_then(|probe| {
        let settings = settings(&probe, config)?;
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
        Some(strengthen(spec, &probe, &instances, options))
    });
    outcome.unwrap_or_else(|| {
        let help =
            "`Init` needs a state within the constraints, and no name that is used may be `LOCAL`";
        misuse("the instance has no state to learn from".into(), help).into()
    })
}

/// The user's constants, and then those variants of them that satisfy the assumptions.
fn settings(probe: &Probe, config: Config) -> Option<Vec<(Config, Setting)>> {
    let (spec, base) = (&probe.spec, probe.configured(&config)?);
    let values = instance::constants(probe, &base, &instance::machine(&base, 1)?);
    let declared = probe.constants.iter().zip(&values).filter_map(|(head, value)| match head {
        Head::Symbol(symbol) => Some((&*spec[*symbol].name, value.as_ref()?)),
        _ => None,
    });
    let mut taken = module::names_in(spec);
    taken.extend(base.spec().symbols.iter().map(|symbol| symbol.name.to_string()));
    let fitting = config.variants(&Vec::from_iter(declared), &taken).into_iter().filter_map(|it| {
        let mut setting = probe.configured(&it)?;
        // A string in a lemma must be one value in all instances, and a new model value shifts ranks.
        if let (Setting::Fixed(own), Setting::Fixed(base)) = (&mut setting, &base) {
            own.string_ranks.clone_from(&base.string_ranks);
        }
        instance::machine(&setting, 1).is_some().then_some((it, setting))
    });
    let variants = Vec::from_iter(fitting.take(sample::VARIANTS));
    Some([(config, base)].into_iter().chain(variants).collect())
}

fn strengthen(spec: &Spec, probe: &Probe, instances: &[Instance], options: &Options) -> Outcome {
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
    let mut learner = Learner::new(task, Lifter::new(spec, module, options.effort), types);
    Ending { spec, task, module }.of(&mut learner)
}
