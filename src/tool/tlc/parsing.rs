//! Untrusted. The report on loading a module, in the form of TLC's parser SANY.

use host::report::{Report, file_name};
use language::source::Source;
use language::{Diagnostic, Severity};

use crate::place::Place;

/// An editor takes each error to be about the file or the module that was named last.
pub(crate) fn transcript(report: &Report) -> Vec<String> {
    let files = || report.sources.iter().filter(|source| source.path.is_some());
    let mut lines: Vec<_> = files().map(parsing).collect();
    let is_syntax = |diagnostic: &&Diagnostic| diagnostic.code.split("::").nth(1) == Some("syntax");
    if let Some((error, &(span, _))) =
        report.diagnostics.iter().filter(is_syntax).find_map(|it| Some((it, it.labels.first()?)))
    {
        let Place { first: (line, column), module, .. } = Place::of(span, &report.sources);
        let named = parsing(report.sources.get(span.source));
        lines.retain(|line| *line != named);
        let text = explained(error).replace('\n', " ");
        let error = format!(
            "Encountered an error at line {line}, column {column} of module {module}: {text}"
        );
        lines.extend([named, "***Parse Error***".into(), error]);
        return lines;
    }

    let about = |source: Option<&Source>| {
        let file = |it: &Diagnostic| Some(&report.sources.get(it.labels.first()?.0.source).name);
        let name = source.map(|source| &source.name);
        Vec::from_iter(report.diagnostics.iter().filter(|it| file(it) == name))
    };
    lines.extend(blocks(&about(None), report));
    for source in Vec::from_iter(report.sources.iter()).into_iter().rev() {
        let module = source.name.strip_suffix(".tla").unwrap_or(&source.name);
        lines.push(format!("Semantic processing of module {module}"));
        lines.extend(blocks(&about(Some(source)), report));
    }
    lines
}

fn parsing(source: &Source) -> String {
    let absolute = source.path.as_ref().and_then(|path| std::path::absolute(path).ok());
    format!(
        "Parsing file {}",
        absolute.map_or_else(|| file_name(source), |it| it.display().to_string())
    )
}

fn blocks(diagnostics: &[&Diagnostic], report: &Report) -> Vec<String> {
    let (errors, warnings): (Vec<&Diagnostic>, _) =
        diagnostics.iter().partition(|it| it.severity == Severity::Error);
    let mut lines = Vec::new();
    for (heading, listed) in [("Warnings", warnings), ("Errors", errors)] {
        lines.extend((!listed.is_empty()).then(|| format!("*** {heading}: {}\n", listed.len())));
        for diagnostic in listed {
            let place =
                diagnostic.labels.first().map(|&(span, _)| Place::of(span, &report.sources));
            lines.extend(place.map(|place| format!("{place}\n")));
            lines.push(explained(diagnostic) + "\n");
        }
    }
    lines
}

/// The message, the code that `tlacert explain` takes, and the help.
pub(crate) fn explained(diagnostic: &Diagnostic) -> String {
    let help = diagnostic.help.as_ref().map_or(String::new(), |help| format!("\nHelp: {help}"));
    format!("{} [{}]{help}", diagnostic.message, diagnostic.code)
}
