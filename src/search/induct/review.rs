//! Untrusted. Tries a module that is to be written as `prove` will, so that its faults are no surprise.

use checker::{StepStatus, Verdict};
use language::proof::FactKind;
use language::source::Source;
use language::spec::Spec;
use language::{Diagnostic, Loaded, Severity};
use notation::layout::list;

use crate::uses::{facts, is_visible, reached};

/// A module that may import those of `spec`.
pub fn load_beside(spec: &Spec, name: &str, text: &str) -> Loaded {
    let library = Vec::from_iter(spec.sources.iter().filter(|it| !it.built_in).cloned());
    let mut loaded = language::load(Source::new(format!("{name}.tla"), None, text), &library);
    if let Some(own) = &mut loaded.spec {
        own.monitor = spec.monitor.clone();
    }
    loaded
}

/// Whether a module that extends `spec` can have this name, and hide no other by it.
pub fn is_free_module_name(spec: &Spec, name: &str) -> bool {
    let loads = |name: &str, body: &str| {
        load_beside(spec, name, &format!("---- MODULE {name} ----\n{body}\n====\n")).spec.is_some()
    };
    spec.modules.iter().all(|module| *module.name != *name)
        && loads(name, "")
        && !loads(&format!("{name}_"), &format!("EXTENDS {name}"))
}

/// A warning if the module of a proof does not load, or is not wholly proved with the `effort` given.
pub fn review(spec: &Spec, name: &str, text: &str, effort: Option<u32>) -> Option<Diagnostic> {
    let warning = |message: String| Diagnostic::warning("tlacert::induct::emit", message);
    let Loaded { spec, diagnostics, .. } = load_beside(spec, name, text);
    let Some(spec) = spec else {
        let error = diagnostics.iter().find(|it| it.severity == Severity::Error)?;
        return Some(
            warning(format!("the module `{name}` does not load: {}", error.message))
                .help("it extends your module, so it cannot use a name that is `LOCAL` there"),
        );
    };
    let (report, _) =
        prover::prove(&spec, &prover::Options { effort: effort?, ..Default::default() });
    let first = report.steps.iter().find(|step| step.status != StepStatus::Proved);
    let line = first.filter(|_| report.verdict != Verdict::Ok)?.line;
    let stated =
        facts(&spec).filter(|it| it.kind == FactKind::Assumption || it.module == spec.root);
    let used = reached(&spec, stated.map(|fact| &fact.statement.goal));
    let hidden = used.into_iter().filter(|&id| !is_visible(&spec, id));
    let hidden = Vec::from_iter(hidden.map(|id| format!("`{}`", spec[id].name)));
    let help = match hidden.is_empty() {
        true => format!("`tlacert prove {name}.tla` shows what the step lacks"),
        false => format!("no other module can unfold what is `LOCAL`: {}", list(hidden)),
    };
    Some(
        warning(format!("the step on line {line} of the module `{name}` is not proved")).help(help),
    )
}
