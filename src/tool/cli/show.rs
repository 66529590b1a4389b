//! Untrusted. The `show` command.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::json;

use super::Output;
use checker::Verdict;
use evidence::output::{self, Kind};
use format::{Contents, Digest, Fault};
use host::report::{Report, printable};
use language::source::Source;

#[derive(clap::Args)]
pub(super) struct Args {
    #[arg(value_name = "CERT")]
    certificate: PathBuf,
    /// Write the sources into this folder
    #[arg(long, value_name = "DIR")]
    extract: Option<PathBuf>,
}

impl Args {
    pub(super) fn run(&self, output: &Output) -> Verdict {
        output.about(&self.certificate);
        let (mut report, contents) = match self.describe() {
            Ok(described) => described,
            Err(fault) => return output.report(&fault.into()),
        };
        if let Some(folder) = &self.extract {
            for source in contents.iter().chain(&input_files(&contents)) {
                if let Err(error) = extract(source, folder) {
                    report.fail(Verdict::Io, output::unwritable(&folder.join(&source.name), error));
                }
            }
        }
        let digest = |source: &Source| Digest::of(source.text.as_bytes());
        if output.is_json() {
            let entry = |source: &Source| json!({ "name": source.name, "digest": digest(source) });
            report.details.insert("sources", contents.iter().map(entry).collect());
            return output.report(&report);
        }
        output.findings(&report);
        let width = contents.iter().map(|source| source.name.chars().count()).max().unwrap_or(0);
        for (index, source) in contents.iter().enumerate() {
            let heading = if index == 0 { "sources" } else { "" };
            let name = printable(&source.name);
            output.write(&format!("{heading:12}{name:width$}  {}\n", digest(source)));
        }
        if let Some(digest) = report.digest {
            output.write(&format!("digest      {digest}\n"));
        }
        output.write("This is only the claim: `tlacert recheck` says whether it holds.\n");
        report.verdict
    }

    fn describe(&self) -> Result<(Report, Contents), Fault> {
        let certificate = host::certificates::open(&self.certificate)?;
        Ok((host::certificates::describe(&certificate), certificate.contents()?))
    }
}

/// Each under the name that the model gave, unless that could lead out of a folder.
fn input_files(contents: &Contents) -> Vec<Source> {
    let is_odd = |c: char| c.is_control() || matches!(c, '\\' | ':');
    let file = |((name, text), number): ((&String, &Option<Arc<str>>), u32)| {
        let parts = Vec::from_iter(name.split('/').filter(|&part| part != "."));
        // A hidden file, such as one in `.git`, may make another program act.
        let is_plain =
            |part: &&str| !(part.is_empty() || part.starts_with('.') || part.contains(is_odd));
        let name = if !parts.is_empty() && parts.iter().all(is_plain) {
            parts.join("/")
        } else {
            format!("input-{number}-{}", parts.last().unwrap_or(&"").replace(is_odd, "_"))
        };
        Some(Source::new(name, None, text.as_ref()?))
    };
    contents.inputs.files.iter().zip(1..).filter_map(file).collect()
}

/// The certificate chooses the name, so a link of that name must not lead out of the folder.
fn extract(source: &Source, folder: &Path) -> io::Result<()> {
    let path = folder.join(&source.name);
    let is_copy = |bytes: Vec<u8>| host::folders::decode(&path, &bytes).text == source.text;
    if path.is_file() && std::fs::read(&path).is_ok_and(is_copy) {
        return Ok(());
    }
    let mut between = Path::new(&source.name).ancestors().skip(1);
    if between.any(|inner| inner != Path::new("") && folder.join(inner).is_symlink()) {
        return Err(output::occupied("its folder is a link".into()));
    }
    if path.symlink_metadata().is_ok_and(|present| !present.is_file()) {
        return Err(output::occupied("it is not an ordinary file".into()));
    }
    output::write(&path, Kind::Copy, source.text.as_bytes())
}
