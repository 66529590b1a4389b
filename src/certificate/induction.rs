//! Trusted. The certificate of `induct`: derivations, or a counterexample to induction.

use serde::{Deserialize, Serialize};

use super::model::{ModelEvidence, instance_warnings};
use super::{Certificate, Fault, Kind, Shard, proof};
use crate::language::config::lexer::Keyword;
use crate::language::config::{self, Entry};
use crate::language::expr::{self, Expr, Head, Level};
use crate::language::model::rewrite::build;
use crate::language::model::{Model, unrepeatable_use};
use crate::language::proof::FactKind;
use crate::language::source::Source;
use crate::language::spec::{Name, Spec, Unit};
use crate::obligation::induction::{Named, Question};
use crate::reference::check::Table;
use crate::reference::{Machine, State, Value, mixed, readable_trace};
use crate::report::{Diagnostic, Report, Verdict};

/// The content of the `InductionClaim` section.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Claim {
    pub(crate) invariants: Vec<String>,
    pub(crate) implied: Vec<String>,
    /// With a flaw, the evidence is one trace. Without, it is a derivation for each obligation.
    pub(crate) flaw: Option<Flaw>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Flaw {
    /// An initial state breaks the invariant.
    Initial,
    /// A step leads from a state that satisfies the invariant to one that does not.
    Step,
    /// A state satisfies the invariant, and not an implied formula.
    Implied,
}

/// A specification, with its constants fixed or not.
pub(crate) enum Setting {
    Symbolic(Box<Spec>),
    Fixed(Box<Model>),
}

impl Setting {
    pub(crate) fn new(
        spec: Spec,
        config: Option<&Source>,
        claim: &Claim,
    ) -> Result<Self, Box<Report>> {
        let refuse = |spec: &Spec, diagnostic| {
            Box::new(Report::new(Verdict::Usage, spec.sources.clone()).with(diagnostic))
        };
        let mut sources = spec.sources.clone();
        let entries =
            config.and_then(|config| config::parse(sources.add(config.clone()), &config.text).ok());
        let names_behavior = entries.iter().flatten().any(|entry| {
            matches!(entry, Entry::Named(Keyword::Specification | Keyword::Init | Keyword::Next, _))
        });
        let behavior = [("Init", Level::State), ("Next", Level::Action)]
            .into_iter()
            .filter(|_| !names_behavior);
        let predicates = claim.invariants.iter().chain(&claim.implied);
        for (name, level) in
            behavior.chain(predicates.clone().map(|name| (name.as_str(), Level::State)))
        {
            definition(&spec, name, level).map_err(|diagnostic| refuse(&spec, diagnostic))?;
        }
        let Some(config) = config else { return Ok(Self::Symbolic(Box::new(spec))) };
        // The model applies the configuration to what it names, so it must name these too.
        let behavior = if names_behavior { "" } else { "INIT Init NEXT Next" };
        let text = format!(
            "{}\n{behavior} INVARIANT {}",
            config.text,
            Vec::from_iter(predicates.cloned()).join(" ")
        );
        let text = if entries.is_some() { text.into() } else { config.text.clone() };
        Ok(Self::Fixed(Box::new(Model::new(spec, Source { text, ..config.clone() })?)))
    }

    pub(crate) fn spec(&self) -> &Spec {
        match self {
            Self::Symbolic(spec) => spec,
            Self::Fixed(model) => &model.spec,
        }
    }

    /// `None` if the setting was not made for `claim`.
    pub(crate) fn question(&self, claim: &Claim) -> Option<Question<'_>> {
        let spec = self.spec();
        let find = |name: &str| match self {
            Self::Symbolic(_) => definition(spec, name, Level::Action).ok(),
            Self::Fixed(model) => model
                .invariants
                .iter()
                .find(|named| *named.name == *name)
                .map(|named| named.expr.clone()),
        };
        let all = |names: &[String]| {
            names
                .iter()
                .map(|name| Some(Named { name: name.clone(), expr: find(name)? }))
                .collect::<Option<Vec<_>>>()
        };
        let (init, next, mut assumptions, model_values, config) = match self {
            Self::Symbolic(_) => {
                let assumed = spec[spec.root].units.iter().filter_map(|unit| match *unit {
                    Unit::Fact(id)
                        if spec[id].kind == FactKind::Assumption && spec[id].instance.is_none() =>
                    {
                        Some(spec[id].statement.goal.clone())
                    }
                    _ => None,
                });
                (find("Init")?, find("Next")?, assumed.collect::<Vec<_>>(), &[][..], None)
            }
            Self::Fixed(model) => {
                let behavior = model.behavior.as_ref()?;
                let assumed =
                    model.assumptions.iter().map(|assumption| assumption.expr.clone()).collect();
                (
                    behavior.init.clone(),
                    behavior.next.clone(),
                    assumed,
                    &model.model_values[..],
                    Some(model.config),
                )
            }
        };
        assumptions.retain(|assumption| assumption.level == Level::Constant);
        Some(Question {
            spec,
            init,
            next,
            invariants: all(&claim.invariants)?,
            implied: all(&claim.implied)?,
            assumptions,
            model_values,
            config,
        })
    }

    /// The claim and what it rests on. An assumption that the configuration falsifies is the verdict.
    pub(crate) fn report(&self, question: &Question, claim: &Claim) -> Report {
        let sources = &self.spec().sources;
        let mut report = Report::new(Verdict::Incomplete, sources.clone());
        let invariant = claim.invariants.join(" /\\ ");
        let negation = if claim.flaw.is_some() { "not all of: " } else { "" };
        let implications = claim.implied.iter().map(|implied| format!(", and implies {implied}"));
        report.claim.push(format!(
            "{negation}{invariant} holds initially, is preserved by every step{}",
            String::from_iter(implications)
        ));
        let machine = match self {
            Self::Fixed(model) => {
                let constants = model.premises.iter().filter(|premise| {
                    matches!(
                        premise,
                        super::model::Premise::Constant(_) | super::model::Premise::Override(_)
                    )
                });
                report.rests_on.extend(constants.map(ToString::to_string));
                report.rests_on.extend(model.caveats.iter().cloned());
                let is_relevant = |warning: &&Diagnostic| !warning.code.ends_with("_liveness");
                report.diagnostics.extend(model.warnings.iter().filter(is_relevant).cloned());
                report.diagnostics.extend(instance_warnings(model));
                Some(Machine::new(model))
            }
            Self::Symbolic(_) => None,
        };
        for assumption in &question.assumptions {
            let evaluate = |machine: &Machine| machine.evaluate(assumption, &[], &[]);
            let (value, mixture) = mixed::watch(|| machine.as_ref().map(evaluate));
            report.diagnostics.extend(mixture.map(|mixture| mixture.warning()));
            match value {
                Some(Ok(Value::Boolean(true))) => {}
                Some(Ok(_)) => {
                    report.verdict = Verdict::Assumption;
                    let diagnostic = Diagnostic::error(
                        "tlacert::induct::assumption",
                        "the configuration makes an assumption false",
                    );
                    report.diagnostics.push(
                        diagnostic.label(assumption.span, "false").help("change the constants"),
                    );
                }
                _ => report.rests_on.push(format!("ASSUME {}", sources.text(assumption.span))),
            }
        }
        report
    }
}

/// Why no derivation settles the question. A derivation takes equal arguments to give equal values,
/// and a model that draws at random, or reads a register or a file, does not.
pub(crate) fn unrepeatable(question: &Question) -> Option<Diagnostic> {
    let named = question.invariants.iter().chain(&question.implied).map(|named| &named.expr);
    let formulas = [&question.init, &question.next].into_iter().chain(named);
    let (id, used) = unrepeatable_use(question.spec, formulas.chain(&question.assumptions))?;
    let message = format!("`{}` may have another value at each use", question.spec[id].name);
    let diagnostic = Diagnostic::error("tlacert::induct::unrepeatable", message)
        .label(used.span, "no proof of induction covers this")
        .help(
            "write a choice as `\\E x \\in S : ...`, or override the operator in a configuration",
        );
    Some(diagnostic)
}

/// The use of a definition of the root module that has no parameters, and at most `level`.
fn definition(spec: &Spec, name: &str, level: Level) -> Result<Expr, Diagnostic> {
    let code = "tlacert::induct::name";
    let found = match spec[spec.root].names.get(name) {
        Some(&Name::Definition(id)) if spec[id].parameters.is_empty() => {
            spec[id].body.as_ref().map(|body| (id, body.level))
        }
        _ => None,
    };
    let Some((id, own)) = found else {
        let message = format!("the module has no definition `{name}` without parameters");
        return Err(Diagnostic::error(code, message)
            .help("`induct` needs `Init`, `Next`, and each name of `--inv` and `--implies`"));
    };
    if own > level {
        let kind = if level == Level::State { "a state predicate" } else { "an action" };
        return Err(Diagnostic::error(code, format!("`{name}` is not {kind}"))
            .label(spec[id].span, "defined here")
            .help(format!("name {kind}")));
    }
    Ok(build(expr::Kind::Apply(Head::Definition(id), Vec::new()), spec[id].span, own))
}

/// With no shard, only the claim is read.
pub(crate) fn recheck(
    spec: Spec,
    config: Option<Source>,
    certificate: &Certificate,
    shard: Option<Shard>,
) -> Result<Report, Fault> {
    let claim: Claim = certificate.only(Kind::InductionClaim)?.decode()?;
    let misfit = || Fault::unfounded("its claim does not fit its sources");
    let setting = Setting::new(spec, config.as_ref(), &claim).map_err(|_| misfit())?;
    let question =
        setting.question(&claim).filter(|_| !claim.invariants.is_empty()).ok_or_else(misfit)?;
    let mut report = setting.report(&question, &claim);
    let Some(shard) = shard.filter(|_| report.verdict != Verdict::Assumption) else {
        return Ok(report);
    };
    let lacks = |kind| !certificate.has(kind);
    match (claim.flaw, &setting) {
        (None, _) if lacks(Kind::Evidence) && lacks(Kind::Chunks) => {
            let proved =
                proof::replay(setting.spec(), &question.obligations().outline, certificate, shard)?;
            if let Some(diagnostic) = unrepeatable(&question) {
                report.diagnostics.push(diagnostic);
            } else if proved.iter().all(|&proved| proved) {
                report.verdict = Verdict::Ok;
            }
        }
        (Some(flaw), Setting::Fixed(model)) if lacks(Kind::Derivations) => {
            let evidence = ModelEvidence::read(certificate)?;
            let ([trace], None) = (&evidence.traces[..], &evidence.states) else {
                return Err(misfit());
            };
            let states =
                Table::new(model, &evidence.values).and_then(|table| trace.decode(model, &table));
            let states = states.map_err(|error| Fault::unfounded(error.message()))?;
            refute(model, &question, flaw, &states, &mut report)
                .ok_or_else(|| Fault::unfounded("its states are no counterexample"))?;
        }
        _ => return Err(Fault::unfounded("its evidence is not of the kind that its claim needs")),
    }
    Ok(report)
}

/// Adds the counterexample to `report`, if `states` are one.
pub(crate) fn refute(
    model: &Model,
    question: &Question,
    flaw: Flaw,
    states: &[State],
    report: &mut Report,
) -> Option<()> {
    let machine = Machine::new(model);
    let is = |truth: bool, formula: &Expr, state: &[Value], next: &[Value]| matches!(machine.evaluate(formula, state, next), Ok(Value::Boolean(own)) if own == truth);
    let conjuncts = question.conjuncts();
    let is_inside =
        |state: &State| conjuncts.iter().all(|conjunct| is(true, &conjunct.expr, state, &[]));
    let (fits, candidates, message) = match (flaw, states) {
        (Flaw::Initial, [state]) => {
            (is(true, &question.init, state, &[]), &conjuncts, "does not hold initially")
        }
        (Flaw::Step, [state, next]) => (
            is_inside(state) && is(true, &question.next, state, next),
            &conjuncts,
            "is not preserved",
        ),
        (Flaw::Implied, [state]) => {
            (is_inside(state), &question.implied, "does not follow from the invariant")
        }
        _ => return None,
    };
    let last = states.last().filter(|_| fits)?;
    let broken = candidates.iter().find(|candidate| is(false, &candidate.expr, last, &[]))?;
    let mut trace = readable_trace(&machine, states, None);
    let by = trace
        .states
        .last()?
        .action
        .as_ref()
        .map_or(String::new(), |action| format!(" by `{action}`"));
    if flaw != Flaw::Initial {
        trace.states[0].action = Some("a state that satisfies the invariant".to_owned());
    }
    let help = match flaw {
        Flaw::Initial => "weaken the invariant, or correct the initial predicate",
        _ => "if the first state cannot be reached, add a conjunct that excludes it",
    };
    let diagnostic = Diagnostic::error(
        "tlacert::induct::counterexample",
        format!("`{}` {message}{by}", broken.name),
    );
    report
        .diagnostics
        .push(diagnostic.label(broken.expr.span, "false in the last state").help(help));
    (report.verdict, report.trace) = (Verdict::NotInductive, Some(trace));
    Some(())
}
