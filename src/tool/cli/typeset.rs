//! Untrusted. The `typeset` command.

use std::path::{Path, PathBuf};

use clap::builder::{PathBufValueParser, TypedValueParser};

use super::Output;
use checker::Verdict;
use evidence::output::{self, Kind};
use host::folders;
use host::report::Report;
use language::Diagnostic;
use render::latex::{self, pdf};

#[derive(clap::Args)]
pub(super) struct Args {
    #[arg(value_name = "M.tla")]
    module: PathBuf,
    /// The .pdf or .tex file to write [default: M.pdf, or M.tex if there is no pdflatex]
    #[arg(short, long, value_name = "FILE")]
    #[arg(value_parser = PathBufValueParser::new().try_map(document))]
    output: Option<PathBuf>,
    #[command(flatten)]
    options: latex::Options,
}

fn has_extension(file: &Path, extension: &str) -> bool {
    file.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
}

fn document(file: PathBuf) -> Result<PathBuf, &'static str> {
    let is_document = has_extension(&file, "pdf") || has_extension(&file, "tex");
    is_document.then_some(file).ok_or("its name must end in `.pdf` or `.tex`")
}

impl Args {
    pub(super) fn run(&self, output: &Output) -> Verdict {
        output.about(&self.module);
        output.report(&self.typeset().unwrap_or_else(|refusal| refusal))
    }

    fn typeset(&self) -> Result<Report, Report> {
        let source = folders::read(&self.module)
            .map_err(|diagnostic| folders::failure(diagnostic, Verdict::InvalidModule))?;
        let (mut report, _) = folders::report_on(language::check_syntax(source.clone()));
        if report.verdict != Verdict::Ok {
            return Err(report);
        }
        let tex = latex::write(&source.text, &self.options);
        let file = self.output.clone().unwrap_or_else(|| self.module.with_extension("pdf"));
        let (file, content) = match has_extension(&file, "pdf").then(|| pdf::compile(&tex)) {
            None => (file, tex.into_bytes()),
            Some(Ok(pdf)) => (file, pdf),
            Some(Err(pdf::Failure::Absent)) if self.output.is_none() => {
                report.notes.push("pdflatex is not installed, so this is LaTeX".into());
                (file.with_extension("tex"), tex.into_bytes())
            }
            Some(Err(failure)) => return Err(Report::failure(Verdict::Io, no_pdf(&failure))),
        };
        let kind = if has_extension(&file, "pdf") { Kind::Pdf } else { Kind::Latex };
        output::admit(&[(&file, kind)], [&self.module])
            .and_then(|()| {
                output::write(&file, kind, &content).map_err(|e| output::unwritable(&file, e))
            })
            .map_err(|refusal| Report::failure(Verdict::Io, refusal))?;
        report.notes.push(format!("wrote {}", file.display()));
        report.details.insert("output", file.to_string_lossy().into());
        Ok(report)
    }
}

fn no_pdf(failure: &pdf::Failure) -> Diagnostic {
    Diagnostic::error("tlacert::io::pdflatex", failure.to_string()).help(
        "a PDF needs pdflatex with the packages amssymb, color and geometry; `-o FILE.tex` writes \
         the LaTeX alone",
    )
}
