//! Untrusted. Refuses a question that no invariant could settle, before any work is done.

use checker::Verdict;
use checker::induction::{Setting, unrepeatable};
use format::induction::Claim;
use host::report::Report;
use language::Diagnostic;
use language::expr::{Expr, Head, Kind, Operator};
use language::source::Source;
use language::spec::{DefinitionId, Spec};

use crate::Options;
use crate::config::Config;
use crate::module::{BEHAVIOR, Base};
use crate::subscript::Subscript;
use crate::vocabulary::is_visible;

pub(crate) fn misuse(message: String, help: &str) -> Report {
    Report::failure(Verdict::Usage, Diagnostic::error("tlacert::infer::usage", message).help(help))
}

pub(crate) fn admit<'a>(
    spec: &'a Spec,
    source: &Source,
    options: &Options,
) -> Result<(Base<'a>, Config, Subscript), Report> {
    if options.invariants.is_empty() {
        return Err(misuse("no invariant is named".into(), "name at least one"));
    }
    let claim = Claim { invariants: options.invariants.clone(), implied: Vec::new(), flaw: None };
    let setting =
        Setting::new(spec.clone(), Some(source), &claim).map_err(|it| Report::from(*it))?;
    let question = setting.question(&claim);
    if let Some(diagnostic) = question.as_ref().and_then(unrepeatable) {
        let sources = setting.spec().sources.clone();
        return Err(Report::new(Verdict::Incomplete, sources).with([diagnostic]));
    }
    let names = question.and_then(|it| Some([name_of(spec, &it.init)?, name_of(spec, &it.next)?]));
    let help = "define the initial predicate as `Init` and the next-state action as `Next`";
    let behavior =
        names.ok_or_else(|| misuse("the configuration's behaviour has no names".into(), help))?;
    for (own, usual) in behavior.iter().zip(BEHAVIOR) {
        if own != usual && spec[spec.root].names.contains_key(usual) {
            let message =
                format!("the configuration has `{own}`, and the module another `{usual}`");
            return Err(misuse(message, "a result for all constants is about `Init` and `Next`"));
        }
    }
    let base = Base { spec, behavior };
    for name in options.module.iter().chain(&options.proof_module) {
        if !induct::is_free_module_name(spec, name) || base.extension(name, "").is_none() {
            let message = format!("a module that extends this one cannot be named `{name}`");
            return Err(misuse(message, "use letters and digits, and the name of no other module"));
        }
    }
    let config = Config::of(source, &base.behavior);
    Ok((base, config, Subscript::of(&setting)))
}

/// The definition that a part of the behaviour is a use of, or the body of.
fn name_of(spec: &Spec, expr: &Expr) -> Option<String> {
    let is_it = |&id: &DefinitionId| {
        let is_used = matches!(expr.kind, Kind::Apply(Head::Definition(own), _) if own == id);
        let is_body = spec[id].body.as_ref().is_some_and(|body| body.span == expr.span);
        (is_used || is_body) && spec[id].parameters.is_empty() && is_visible(spec, id)
    };
    let all = (0..spec.definitions.len() as u32).map(DefinitionId).filter(is_it);
    let names = all.map(|id| spec[id].name.to_string());
    // `Init == TheirInit` gives one formula two names.
    names.min_by_key(|name| !BEHAVIOR.contains(&name.as_str())).or_else(|| match &expr.kind {
        Kind::Operator(Operator::And, parts) if parts.len() == 1 => name_of(spec, &parts[0]),
        _ => None,
    })
}
