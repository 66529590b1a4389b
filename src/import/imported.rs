//! Untrusted. From a Promela or UPPAAL file to a model that can be explored and certified.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::{Narrator, Program, Property, Translation, promela, uppaal};
use checker::Verdict;
use format::Certificate;
use format::origin::Origin;
use host::folders;
use host::report::Report;
use language::source::{Source, SourceId, Sources};
use language::spec::Spec;
use language::{Diagnostic, Severity, standard};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Notation {
    Promela,
    Uppaal,
}

impl Notation {
    pub fn of(file: &Path) -> Option<Self> {
        match &*file.extension()?.to_str()?.to_ascii_lowercase() {
            "pml" => Some(Self::Promela),
            "xml" => Some(Self::Uppaal),
            _ => None,
        }
    }

    /// Whether a file that was found in a folder is a model. Most XML is not.
    pub fn claims(self, file: &Path) -> bool {
        self != Self::Uppaal || uppaal::is_model(file)
    }

    fn read(
        self,
        sources: &mut Sources,
        query: Option<&str>,
    ) -> Result<Box<dyn Program>, Diagnostic> {
        match self {
            Self::Promela => promela::read(sources, ROOT),
            Self::Uppaal => uppaal::read(sources, ROOT, query),
        }
    }
}

const ROOT: SourceId = SourceId(0);

/// The flags that say what to ask of a Promela or UPPAAL model.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct Question {
    /// Check this `ltl` block of a Promela model, or the query with this number of an UPPAAL model
    #[arg(long, value_name = "NAME")]
    pub property: Option<String>,
    /// Check this query of an UPPAAL model, such as 'A[] not deadlock'
    #[arg(long, value_name = "TEXT", conflicts_with = "property")]
    pub query: Option<String>,
}

impl Question {
    /// Refuses a flag that the file's notation has no use for.
    pub fn suit(&self, notation: Option<Notation>) -> Result<(), Report> {
        let message = match (notation, &self.property, &self.query) {
            (None, Some(_), _) => "`--property` is for Promela and UPPAAL models",
            (None | Some(Notation::Promela), _, Some(_)) => "`--query` is for UPPAAL models",
            _ => return Ok(()),
        };
        Err(misuse(message))
    }
}

pub fn misuse(message: &str) -> Report {
    let help = "the name of a Promela model ends in `.pml`, and of an UPPAAL model in `.xml`";
    Report::failure(
        Verdict::Usage,
        Diagnostic::error("tlacert::usage::notation", message).help(help),
    )
}

/// A model in another notation, and the one of its properties that is asked for.
pub struct Imported {
    notation: Notation,
    sources: Sources,
    program: Box<dyn Program>,
    properties: Vec<Property>,
    chosen: Option<usize>,
}

/// What a search needs to know of a model's original.
pub struct Provenance {
    sources: Sources,
    pub origin: Origin,
    narrator: Box<dyn Narrator>,
    warnings: Vec<Diagnostic>,
}

impl Imported {
    pub fn read(file: &Path, question: &Question) -> Result<Self, Report> {
        let notation = Notation::of(file).ok_or_else(|| misuse("this notation is not known"))?;
        question.suit(Some(notation))?;
        let root = folders::read(file).map_err(|error| refusal(error, &Sources::default()))?;
        Self::new(notation, root, question)
    }

    pub fn new(notation: Notation, root: Source, question: &Question) -> Result<Self, Report> {
        let mut sources = Sources::default();
        sources.add(root);
        let program = notation.read(&mut sources, question.query.as_deref());
        let program = program.map_err(|error| refusal(error, &sources))?;
        let properties = program.properties();
        let chosen = match (&question.property, &question.query) {
            (Some(name), _) => Some(select(&properties, name)?),
            (None, Some(_)) => properties.len().checked_sub(1),
            (None, None) => None,
        };
        Ok(Self { notation, sources, program, properties, chosen })
    }

    /// What `check` asks: each property by its name, and without a name what is left.
    pub fn checks(&self) -> Vec<Option<String>> {
        let is_implied = self.notation == Notation::Uppaal && !self.properties.is_empty();
        let each = self.properties.iter().map(|property| Some(property.name.clone()));
        (!is_implied).then_some(None).into_iter().chain(each).collect()
    }

    /// The module and its configuration.
    pub fn translate(&self) -> Result<(Source, Source, Provenance), Report> {
        let name = module_name(&self.sources.get(ROOT).name);
        let Translation { module, config, queries, warnings, narrator } = self
            .program
            .translate(&self.sources, &name, self.chosen)
            .map_err(|error| refusal(error, &self.sources))?;
        let question = match (self.chosen, self.notation) {
            (Some(index), _) => &self.properties[index].text,
            (None, Notation::Promela) => self
                .program
                .own_question()
                .unwrap_or("no assertion fails, and every end state is valid"),
            (None, Notation::Uppaal) => "no evaluation is invalid",
        };
        let origin = Origin { question: question.into(), queries };
        Ok((
            Source::new(format!("{name}.tla"), None, &module),
            Source::new(format!("{name}.cfg"), None, &config),
            Provenance { sources: self.sources.clone(), origin, narrator, warnings },
        ))
    }

    /// The model, with its configuration.
    pub fn model(&self) -> Result<(Spec, Source, Provenance), Report> {
        let (module, config, provenance) = self.translate()?;
        match folders::report_on(language::load(module, &Vec::new())) {
            (_, Some(spec)) => Ok((spec, config, provenance)),
            (refusal, None) => Err(refusal),
        }
    }

    /// Names the properties that were not asked for.
    pub fn mention_unchecked(&self, report: &mut Report) {
        let asked = self.chosen.map(|index| &self.properties[index].text);
        let others: Vec<_> = self.properties.iter().filter(|p| Some(&p.text) != asked).collect();
        if others.is_empty() {
            return;
        }
        let list: String =
            others.iter().map(|one| format!("\n{}: {}", one.name, one.text)).collect();
        let warning =
            Diagnostic::warning("tlacert::translate::unchecked", format!("not checked:{list}"));
        report
            .diagnostics
            .push(warning.help("`--property NAME` checks one, and `tlacert check` all"));
        report.details.insert("unchecked", others.iter().map(|one| one.name.clone()).collect());
    }
}

fn select(properties: &[Property], name: &str) -> Result<usize, Report> {
    properties.iter().position(|property| property.name == name).ok_or_else(|| {
        let names: Vec<_> = properties.iter().map(|property| &*property.name).collect();
        let help =
            format!("it has: {}", if names.is_empty() { "none".into() } else { names.join(", ") });
        let message = format!("the model has no property `{name}`");
        Report::failure(
            Verdict::Usage,
            Diagnostic::error("tlacert::usage::property", message).help(help),
        )
    })
}

fn refusal(error: Diagnostic, sources: &Sources) -> Report {
    folders::failure(error, Verdict::InvalidModule).about(sources.clone())
}

/// The file's name, made into one that TLA+ takes for a module.
fn module_name(file: &str) -> String {
    let stem = file.rsplit_once('.').map_or(file, |(stem, _)| stem);
    let name = stem.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
    let may_be_keyword = !name.contains(|c: char| c.is_ascii_lowercase()) || name.contains("F_");
    if may_be_keyword || standard::text(&name).is_some() { format!("model_{name}") } else { name }
}

impl Provenance {
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.sources.iter().filter_map(|source| source.path.as_ref())
    }

    /// The files that were read, the model first. A certificate knows files by their names alone.
    pub fn originals(&self) -> Vec<Source> {
        let (mut paths, mut names) = (BTreeSet::new(), BTreeSet::new());
        let files =
            self.sources.iter().filter(|file| file.path.is_some() && paths.insert(&file.path));
        let distinct = |(number, file): (usize, &Source)| match names.insert(file.name.clone()) {
            true => file.clone(),
            false => Source { name: format!("{number}-{}", file.name), ..file.clone() },
        };
        files.enumerate().map(distinct).collect()
    }

    /// Puts the original in the certificate, and the finding in the original's terms.
    pub fn retell(
        &self,
        mut report: Report,
        certificate: Option<Certificate>,
    ) -> (Report, Option<Certificate>) {
        let certificate =
            certificate.map(|plain| evidence::with_origin(plain, &self.origin, &self.originals()));
        let Some(claimed) = certificate.as_ref().map(host::certificates::describe) else {
            return (self.narrate(report, None, Vec::new()), None);
        };
        let claimed = claimed.conclusion;
        report.verdict = match report.verdict {
            Verdict::Io | Verdict::Incomplete => report.verdict.and(claimed.verdict),
            _ => claimed.verdict,
        };
        (report.claim, report.rests_on) = (claimed.claim, claimed.rests_on);
        report.translation = claimed.translation;
        report.only_sampled &= claimed.only_sampled;
        (self.narrate(report, Some(claimed.verdict), claimed.diagnostics), certificate)
    }

    /// The recheck of a certificate of this translation, in the original's terms.
    pub fn reword(&self, mut report: Report) -> Report {
        let (labelled, unexplained) =
            report.diagnostics.drain(..).partition(|found| !found.labels.is_empty());
        report.diagnostics = labelled;
        let verdict = report.verdict;
        self.narrate(report, Some(verdict), unexplained)
    }

    /// `unexplained` stands in for the narrator where it has nothing to say of the claimed verdict.
    fn narrate(
        &self,
        mut report: Report,
        claimed: Option<Verdict>,
        unexplained: Vec<Diagnostic>,
    ) -> Report {
        let mut own = self.warnings.clone();
        let explanation = claimed.and_then(|it| self.narrator.explain(it, report.trace.as_ref()));
        if explanation.is_some() || claimed == Some(Verdict::Ok) {
            // The errors that point into the translation are the violations.
            report
                .diagnostics
                .retain(|found| found.severity != Severity::Error || found.labels.is_empty());
        }
        own.extend(explanation.map_or(unexplained, |diagnostic| vec![diagnostic]));
        report.diagnostics.retain(|found| {
            self.narrator
                .explain_abort(&found.message)
                .map(|explained| own.push(explained))
                .is_none()
        });
        report.trace.iter_mut().for_each(|trace| self.narrator.retell(trace));
        // The table of actions is about the translation.
        report.action_table = None;

        let moved: Vec<_> =
            self.sources.iter().map(|file| report.sources.add(file.clone())).collect();
        for (span, _) in own.iter_mut().flat_map(|diagnostic| &mut diagnostic.labels) {
            span.source = moved[span.source.index()];
        }
        report.diagnostics.extend(own);
        report
    }
}
