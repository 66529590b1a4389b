//! Untrusted. From files to a finding and its certificate, and from those to a confirmed verdict.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use crate::access::{Access, Files};
use checker::reference::mixed::Mixture;
use checker::{Caveat, Conclusion, Verdict};
use evidence::output::{self, Kind};
use format::{Certificate, Contents};
use host::folders;
use host::report::Report;
use import::{Imported, Provenance};
use language::Diagnostic;
use language::Monitor;
use language::inputs::Inputs;
use language::model::Premise;
use language::source::Source;
use language::spec::Spec;

/// What a search found.
#[derive(Debug)]
pub struct Finding {
    /// The verdict, and its details.
    pub report: Report,
    /// Absent when there is nothing to certify, as after an error.
    pub certificate: Option<Certificate>,
}

/// A specification ready to be searched.
pub struct Subject {
    pub spec: Spec,
    /// The warnings of loading it.
    loaded: Report,
    /// Present if it is a translation.
    pub(crate) provenance: Option<Provenance>,
    access: Access,
    /// Those that were admitted, which the model may then neither read nor write.
    outputs: OnceLock<Vec<PathBuf>>,
}

impl Subject {
    pub fn load(module: &Path, search_path: &[PathBuf]) -> Result<Self, Report> {
        Self::new(folders::load(module, search_path))
    }

    pub fn new(loaded: (Report, Option<Spec>)) -> Result<Self, Report> {
        match loaded {
            (loaded, Some(spec)) => Ok(Self::of(spec, loaded, None)),
            (refusal, None) => Err(refusal),
        }
    }

    /// The model of a translation, with its configuration.
    pub fn translated(imported: &Imported) -> Result<(Self, Source), Report> {
        let (spec, config, provenance) = imported.model()?;
        Ok((Self::of(spec, Report::together(&[]), Some(provenance)), config))
    }

    fn of(spec: Spec, loaded: Report, provenance: Option<Provenance>) -> Self {
        Self { spec, loaded, provenance, access: Access::default(), outputs: OnceLock::new() }
    }

    pub fn with_access(self, access: &Access) -> Self {
        Self { access: access.clone(), ..self }
    }

    /// How the inputs differ from those of an earlier certificate.
    pub(crate) fn changed_inputs(&self, earlier: &Contents) -> Vec<String> {
        self.access.differences(&self.spec, &earlier.inputs)
    }

    pub fn watched_by(mut self, monitor: &Monitor) -> Self {
        self.spec.monitor = monitor.clone();
        self
    }

    /// Whether the configuration makes a model of this specification.
    pub fn fits(self, config: Source) -> bool {
        language::model::Model::new(self.spec, config).is_ok()
    }

    /// Refuses outputs that cannot be written, or would destroy something, before a search starts.
    pub fn admit(&self, outputs: &[(&Path, Kind)], config: Option<&Source>) -> Result<(), Report> {
        self.outputs.get_or_init(|| outputs.iter().map(|&(file, _)| file.into()).collect());
        let originals = self.provenance.iter().flat_map(Provenance::files);
        let sources = self.spec.sources.iter().chain(config);
        output::admit(outputs, sources.filter_map(|it| it.path.as_ref()).chain(originals))
            .map_err(|refusal| Report::failure(Verdict::Io, refusal))
    }

    /// Makes the recheck of a certificate about these sources point where a search would.
    pub(crate) fn adopt(&self, config: &Option<Source>, mut report: Report) -> Report {
        let sources = self.spec.sources.iter().chain(config);
        let paths: BTreeMap<_, _> = sources.map(|source| (&source.name, &source.path)).collect();
        report.locate(|embedded| (*paths.get(&embedded.name)?).clone());
        match &self.provenance {
            Some(provenance) => provenance.reword(report),
            None => report,
        }
    }

    pub fn finding(self, found: (Report, Option<Certificate>)) -> Finding {
        Finding::new(found, self.loaded)
    }

    pub fn prove(self, options: &prover::Options) -> Finding {
        Finding::new(prover::prove(&self.spec, options), self.loaded)
    }

    /// For a rank that only assists in a search. What the model writes there is dropped.
    pub fn for_assisting(mut self, config: Source) -> (Spec, Source) {
        self.connect(&config);
        (self.spec, config)
    }

    /// Lets the model read and write files.
    fn connect(&mut self, config: &Source) -> Arc<Files> {
        let outputs = self.outputs.take().unwrap_or_default();
        let files = Arc::new(Files::new(&self.access, &self.spec, config, outputs));
        self.spec.inputs = Inputs::reaching(files.clone()).into();
        files
    }

    pub fn explore(mut self, config: Source, options: &explorer::Options) -> Finding {
        let files = self.connect(&config);
        let mut found = explorer::explore(self.spec, config, options);
        files.finish(&mut found.0);
        let retold = match self.provenance {
            Some(provenance) => provenance.retell(found.0, found.1),
            None => {
                let certificate = found.1.map(|plain| crate::idle::noted(plain, &found.0));
                (found.0, certificate)
            }
        };
        Finding::new(retold, self.loaded)
    }
}

/// Of a module's file, this reads the configuration that stands beside the module.
pub fn read_config(path: &Path) -> Result<Source, Report> {
    let invalid = |diagnostic| folders::failure(diagnostic, Verdict::InvalidConfig);
    let source = folders::read(path).map_err(invalid)?;
    if !format::is_plain_name(&source.name) {
        let message = format!("a certificate cannot hold a file named {:?}", source.name);
        let help = "rename it, without a backslash, a colon or a control character";
        return Err(invalid(Diagnostic::error("tlacert::io::read", message).help(help)));
    }
    let Some(module) = source.name.strip_suffix(".tla") else { return Ok(source) };
    if language::config::openings(&source.text).filter(|(_, names)| names[..] == [module]).count()
        > 1
    {
        let message = format!("{} holds more than one configuration", path.display());
        let help = "move all but one into files of their own";
        return Err(invalid(Diagnostic::error("tlacert::config::repeated", message).help(help)));
    }
    language::config::inside(&source).ok_or_else(|| {
        let message = format!("{} holds no configuration", path.display());
        let help = format!("put one after the module, from `---- CONFIG {module} ----` to `====`");
        invalid(Diagnostic::error("tlacert::config::absent", message).help(help))
    })
}

/// `M.cfg`, unless there is none and the module's own file holds a configuration.
pub fn default_config(module: &Path) -> PathBuf {
    let namesake = module.with_extension("cfg");
    let is_inside =
        || folders::read(module).is_ok_and(|it| language::config::inside(&it).is_some());
    if !namesake.exists() && is_inside() { module.into() } else { namesake }
}

/// The search permutes a state's view, and the rechecker the state. Under both reductions, they
/// disagree where the view is not symmetric.
fn asymmetric_view(found: &Report) -> Option<Diagnostic> {
    let premises = || {
        found.rests_on.iter().filter_map(|caveat| match caveat {
            Caveat::Configured(premise) => Some(premise),
            _ => None,
        })
    };
    let view =
        premises().find_map(|it| if let Premise::View(name) = it { Some(name) } else { None })?;
    premises().any(|premise| matches!(premise, Premise::Symmetry(_))).then(|| {
        let message = format!("the states that were found under `{view}` and the `SYMMETRY` do not cover the model");
        Diagnostic::error("tlacert::explore::reduction", message)
            .help("the view must treat the permuted values alike; check the model without the `SYMMETRY` or the `VIEW`")
    })
}

/// The search has just made the certificate, so neither forgery nor damage can be the cause.
fn disagreement(found: &Report) -> Diagnostic {
    let message = format!(
        "this is a fault of tlacert: its search found `{}`, and its rechecker does not confirm that",
        found.verdict
    );
    Diagnostic::error("tlacert::certificate::disagreement", message).help(format!(
        "nothing is certified; please report it, with the version ({}), the command, this output \
         and the certificate that `--no-recheck -o fault.tlacert` writes, which holds the sources",
        env!("CARGO_PKG_VERSION")
    ))
}

impl From<Report> for Finding {
    fn from(report: Report) -> Self {
        Self { report, certificate: None }
    }
}

impl Finding {
    fn new((mut report, certificate): (Report, Option<Certificate>), loaded: Report) -> Self {
        report.diagnostics.splice(..0, loaded.conclusion.diagnostics);
        report.digest = certificate.as_ref().map(Certificate::digest);
        report.rechecked = certificate.as_ref().map(|_| false);
        if certificate.is_none() {
            report.verdict = report.verdict.and(Verdict::Incomplete);
        }
        Self { report, certificate }
    }

    /// Gives the rechecker the last word. A certificate that it rejects is dropped.
    pub fn rechecked(self, monitor: &Monitor) -> Self {
        self.rechecked_by(|certificate| host::certificates::recheck_watched(certificate, monitor))
    }

    /// The same, with another way to the rechecker's report.
    pub fn rechecked_by(self, recheck: impl FnOnce(&Certificate) -> Report) -> Self {
        let Some(certificate) = self.certificate else { return self };
        let (mut found, mut derived) = (self.report, recheck(&certificate));
        if derived.verdict.and(found.verdict) != found.verdict {
            let accepted = derived.verdict != Verdict::Rejected;
            if !accepted && let Some(diagnostic) = asymmetric_view(&found) {
                return Report::failure(Verdict::Error, diagnostic).into();
            }
            if !accepted {
                derived.diagnostics.insert(0, disagreement(&found));
            }
            return Self { report: derived, certificate: accepted.then_some(certificate) };
        }
        // The search explains failures better, so its diagnostics and its trace stay.
        // It only samples for a mixture of kinds, so there the rechecker's word counts.
        let derived = derived.conclusion;
        let is_mixture = |warning: &Diagnostic| warning.code == Mixture::CODE;
        let mut diagnostics = std::mem::take(&mut found.diagnostics);
        diagnostics.retain(|warning| !is_mixture(warning));
        diagnostics.extend(derived.diagnostics.into_iter().filter(is_mixture));
        let rechecked = Some(derived.verdict == found.verdict);
        let conclusion = Conclusion {
            diagnostics,
            only_omissions: found.only_omissions && derived.only_omissions,
            only_sampled: found.only_sampled && derived.only_sampled,
            claim: derived.claim,
            rests_on: derived.rests_on,
            steps: derived.steps,
            theorems: derived.theorems,
            states: derived.states.or(found.states),
            ..found.conclusion
        };
        let report = Report { conclusion, rechecked, ..found };
        Self { report, certificate: Some(certificate) }
    }
}
