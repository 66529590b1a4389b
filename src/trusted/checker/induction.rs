//! Trusted. The certificate of `induct`: derivations, or a counterexample to induction.

use crate::model::{decode, instance_warnings};
use crate::obligation::induction::{Named, Question};
use crate::reference::check::Table;
use crate::reference::{Machine, State, Value, mixed, readable_trace};
use crate::{Caveat, Conclusion, Verdict, proof};
use format::induction::{Claim, Flaw};
use format::model::ModelEvidence;
use format::{Certificate, Fault, Kind, Shard};
use language::Diagnostic;
use language::config::lexer::Keyword;
use language::config::{self, Entry};
use language::expr::{self, Expr, Head, Level};
use language::model::rebuild::build;
use language::model::{Model, Premise, unrepeatable_use};
use language::proof::FactKind;
use language::source::Source;
use language::spec::{Name, Spec, Unit};

/// A specification, with its constants fixed or not.
pub enum Setting {
    Symbolic(Box<Spec>),
    Fixed(Box<Model>),
}

impl Setting {
    pub fn new(
        spec: Spec,
        config: Option<&Source>,
        claim: &Claim,
    ) -> Result<Self, Box<Conclusion>> {
        let refuse = |spec: &Spec, diagnostic| {
            Box::new(Conclusion::new(Verdict::Usage, spec.sources.clone()).with(diagnostic))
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
        let model = Model::new(spec, Source { text, ..config.clone() });
        Ok(Self::Fixed(Box::new(model.map_err(Conclusion::invalid_config)?)))
    }

    pub fn spec(&self) -> &Spec {
        match self {
            Self::Symbolic(spec) => spec,
            Self::Fixed(model) => &model.spec,
        }
    }

    /// `None` if the setting was not made for `claim`.
    pub fn question(&self, claim: &Claim) -> Option<Question<'_>> {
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
    pub fn report(&self, question: &Question, claim: &Claim) -> Conclusion {
        let sources = &self.spec().sources;
        let mut report = Conclusion::new(Verdict::Incomplete, sources.clone());
        let Claim { invariants, implied, flaw } = claim.clone();
        report.claim.push(crate::Claim::Inductive {
            invariants,
            implied,
            is_refuted: flaw.is_some(),
        });
        let machine = match self {
            Self::Fixed(model) => {
                let constants = model.premises.iter().filter(|premise| {
                    matches!(premise, Premise::Constant(_) | Premise::Override(_))
                });
                report.rests_on.extend(constants.cloned().map(Caveat::Configured));
                report.rests_on.extend(model.caveats.iter().cloned().map(Caveat::Subscript));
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
                _ => report.rests_on.push(Caveat::Assumption(sources.text(assumption.span).into())),
            }
        }
        report
    }
}

/// Why no derivation settles the question. A derivation takes equal arguments to give equal values,
/// and a model that draws at random, or reads a register or a file, does not.
pub fn unrepeatable(question: &Question) -> Option<Diagnostic> {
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
pub fn recheck(
    spec: Spec,
    config: Option<Source>,
    certificate: &Certificate,
    shard: Option<Shard>,
) -> Result<Conclusion, Fault> {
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
            let proved = proof::replay(
                setting.spec(),
                &question.obligations().outline,
                certificate,
                proof::owned_by(shard),
            )?;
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
                Table::new(model, &evidence.values).and_then(|table| decode(trace, model, &table));
            let states = states.map_err(|error| Fault::unfounded(error.message()))?;
            refute(model, &question, flaw, &states, &mut report)
                .ok_or_else(|| Fault::unfounded("its states are no counterexample"))?;
        }
        _ => return Err(Fault::unfounded("its evidence is not of the kind that its claim needs")),
    }
    Ok(report)
}

/// Adds the counterexample to `report`, if `states` are one.
pub fn refute(
    model: &Model,
    question: &Question,
    flaw: Flaw,
    states: &[State],
    report: &mut Conclusion,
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
