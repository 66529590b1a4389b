//! Untrusted. What the subscript of the user's `SPECIFICATION` omits. The result is about `Init` and
//! `Next` alone, so nothing else would tell of it.

use checker::induction::Setting;
use checker::{Caveat, Verdict};
use host::report::Report;
use language::Diagnostic;
use language::source::{SourceId, Sources};

#[derive(Default)]
pub(crate) struct Subscript {
    caveats: Vec<Caveat>,
    warnings: Vec<Diagnostic>,
    /// What the warnings point into.
    sources: Sources,
}

impl Subscript {
    pub(crate) fn of(setting: &Setting) -> Self {
        let Setting::Fixed(model) = setting else { return Self::default() };
        let warnings = model.warnings.iter().filter(|it| it.code == "tlacert::model::subscript");
        Self {
            caveats: model.caveats.iter().cloned().map(Caveat::Subscript).collect(),
            warnings: warnings.cloned().collect(),
            sources: model.spec.sources.clone(),
        }
    }

    pub(crate) fn mention(self, report: &mut Report) {
        if report.verdict == Verdict::Ok {
            report.rests_on.extend(self.caveats);
        }
        for mut warning in self.warnings {
            // The report may be of an extension, whose sources are numbered otherwise.
            warning.labels.retain_mut(|(span, _)| {
                let own = self.sources.get(span.source);
                let at = report.sources.iter().position(|it| it.text == own.text);
                at.map(|at| span.source = SourceId(at as u32)).is_some()
            });
            report.diagnostics.push(warning);
        }
    }
}
