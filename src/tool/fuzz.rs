//! What the targets in `fuzz/` run. Each must end without a panic, whatever the input.

use std::sync::LazyLock;

use crate::cli::edit;
use archive::manifest::Manifest;
use checker::Verdict;
use format::{Certificate, Kind, Limits};
use host::certificates::recheck;
use host::report::Report;
use host::{folders, workers};
use import::{Imported, Notation, Question};
use language::source::{Source, Sources};

/// Runs on a worker's stack, then renders the report both ways.
fn run(work: impl FnOnce() -> Report + Send) {
    static POOL: LazyLock<rayon::ThreadPool> =
        LazyLock::new(|| workers::pool(std::num::NonZeroUsize::new(1)).build().unwrap());
    let report = POOL.install(work);
    std::hint::black_box((report.to_string(), serde_json::to_string(&report).unwrap()));
}

fn source(name: &str, input: &[u8]) -> Source {
    Source::new(name, None, &String::from_utf8_lossy(input))
}

fn load(root: Source) -> language::Loaded {
    language::load(root, &Vec::new())
}

/// Parses, resolves and level-checks a module.
pub fn module(input: &[u8]) {
    let text = String::from_utf8_lossy(input);
    let name = text.split_whitespace().skip_while(|word| *word != "MODULE").nth(1).unwrap_or("M");
    run(|| folders::report_on(load(source(&format!("{name}.tla"), input))).0);
}

/// Parses a configuration, and applies it to a worked example.
pub fn config(input: &[u8]) {
    static SPEC: LazyLock<language::spec::Spec> = LazyLock::new(|| {
        load(source("AgingChannel.tla", include_bytes!("../../proofs/AgingChannel.tla")))
            .spec
            .unwrap()
    });
    run(|| match language::model::Model::new(SPEC.clone(), source("M.cfg", input)) {
        Ok(model) => Report::new(Verdict::Ok, model.spec.sources),
        Err(refusal) => checker::Conclusion::invalid_config(refusal).into(),
    });
}

/// Translates an algorithm, and loads the module that results.
pub fn pluscal(input: &[u8]) {
    run(|| {
        let mut sources = Sources::default();
        let id = sources.add(source("M.tla", input));
        let edits = import::pluscal::translate(&sources, id).and_then(|translated| {
            std::hint::black_box((translated.staleness(), translated.edits(false).ok()));
            translated.edits(true)
        });
        match edits {
            Ok(edits) => folders::report_on(load(source("M.tla", &edit::applied(input, edits)))).0,
            Err(error) => folders::failure(error, Verdict::InvalidModule).about(sources),
        }
    });
}

/// Translates a model for its first questions, and loads each module. It includes no file.
pub fn promela(input: &[u8]) {
    if !input.windows(7).any(|word| word == b"include") {
        translate(Notation::Promela, source("m.pml", input));
    }
}

/// As [`promela`].
pub fn uppaal(input: &[u8]) {
    translate(Notation::Uppaal, source("m.xml", input));
}

fn translate(notation: Notation, root: Source) {
    let read =
        |property| Imported::new(notation, root.clone(), &Question { property, query: None });
    run(|| {
        let checked = read(None).and_then(|imported| {
            let mut first = imported.checks().into_iter().take(3);
            first.try_for_each(|property| read(property)?.model().map(drop))
        });
        checked.err().unwrap_or_else(|| Report::together(&[]))
    });
}

/// Reads a `tlacert.toml`.
pub fn manifest(input: &[u8]) {
    let parse = || Manifest::parse(&source("tlacert.toml", input), "project".as_ref());
    run(|| parse().err().unwrap_or_else(|| Report::together(&[])));
}

/// Rechecks a file. Input without the magic bytes is given valid hashes first: it is read as
/// sections, each a byte for its kind, two for its length, and its content.
pub fn certificate(input: &[u8]) {
    run(|| {
        if input.starts_with(b"\x89") {
            let read = Certificate::read(input, input.len() as u64, &Limits::default(), None);
            return read.map_or_else(Report::from, |certificate| recheck(&certificate));
        }
        let (mut rest, mut sections) = (input, Vec::new());
        while let Some((&[kind, low, high], after)) = rest.split_first_chunk() {
            let content;
            (content, rest) =
                after.split_at(after.len().min(u16::from_le_bytes([low, high]).into()));
            sections.extend(
                Kind::from_repr(kind.into()).map(|kind| evidence::raw_section(kind, content)),
            );
        }
        recheck(&Certificate { version: language::Version::NEWEST, sections })
    });
}
