//! Untrusted. UPPAAL's networks of timed automata into TLA+.
//!
//! `document` and `parse` read the file. The `machine` runs declarations, guards and updates on TLA+
//! terms; `edge` and `transition` make actions of them, and `module` writes it all out. `clocks` says
//! why and when integer time is exact.

mod arithmetic;
mod ceilings;
mod clocks;
mod declare;
mod document;
mod edge;
mod expression;
pub mod lexer;
mod machine;
mod module;
mod narrator;
mod parse;
pub(crate) mod precedence;
mod query;
mod scope;
mod statement;
mod system;
mod term;
mod transition;
pub mod tree;
mod value;

use std::io::Read;
use std::path::{Path, PathBuf};

use self::document::Document;
use self::lexer::Passage;
use self::parse::Parser;
use super::{Program, Property, Translation};
use host::folders;
use language::Diagnostic;
use language::source::{Source, SourceId, Sources, Span};

type Outcome<T> = Result<T, Diagnostic>;

const SYNTAX_HELP: &str = "the syntax is that of UPPAAL 4 and later";

/// Whether an XML file has the root element of a model, in any encoding of Unicode.
pub(super) fn is_model(file: &Path) -> bool {
    let mut start = Vec::new();
    let read =
        std::fs::File::open(file).and_then(|file| file.take(1 << 24).read_to_end(&mut start));
    start.retain(|&byte| byte != 0);
    let is_root = |tag: &[u8]| {
        matches!(tag, [b'<' | b':', name @ .., b'>' | b'/' | b' ' | b'\t' | b'\r' | b'\n']
            if name.eq_ignore_ascii_case(b"nta"))
    };
    // One that cannot be read is not passed over in silence.
    read.is_err() || start.windows(5).any(is_root)
}

struct Model {
    document: Document,
    /// Each with its text on one line.
    queries: Vec<(String, Passage)>,
}

/// The queries are those in the model, then those in the `.q` file beside it, then `query`.
pub(super) fn read(
    sources: &mut Sources,
    root: SourceId,
    query: Option<&str>,
) -> Outcome<Box<dyn Program>> {
    let mut document = document::read(root, &sources.get(root).text)?;
    let mut passages = std::mem::take(&mut document.queries);
    let beside = |path: &PathBuf| ["q", "Q"].map(|extension| path.with_extension(extension));
    if let Some(file) = sources.get(root).path.iter().flat_map(beside).find(|file| file.exists()) {
        let source = sources.add(folders::read(&file)?);
        passages.extend(lines(&Passage::plain(source, 0, &sources.get(source).text))?);
    }
    let mut queries: Vec<(String, Passage)> = Vec::new();
    for passage in passages {
        let text = one_line(&passage)?;
        if !text.is_empty() && !queries.iter().any(|(known, _)| *known == text) {
            queries.push((text, passage));
        }
    }
    if let Some(query) = query {
        let source = sources.add(Source::new("--query", None, query));
        let passage = Passage::plain(source, 0, &sources.get(source).text);
        queries.push((one_line(&passage)?, passage));
    }
    Ok(Box::new(Model { document, queries }))
}

fn one_line(query: &Passage) -> Outcome<String> {
    Ok(query.uncommented()?.split_whitespace().collect::<Vec<_>>().join(" "))
}

/// A query file has a query on each line, and a backslash continues a line.
fn lines(file: &Passage) -> Outcome<Vec<Passage>> {
    let (text, mut start) = (file.uncommented()?.replace("\\\n", "  "), 0);
    let passage = |line: &str| {
        start += line.len();
        Passage::plain(file.source, start - line.len(), line.trim_end())
    };
    Ok(text.split_inclusive('\n').map(passage).collect())
}

impl Program for Model {
    fn properties(&self) -> Vec<Property> {
        let property = |(number, (text, _)): (usize, &(String, Passage))| Property {
            name: number.to_string(),
            text: text.clone(),
        };
        (1..).zip(&self.queries).map(property).collect()
    }

    fn translate(
        &self,
        sources: &Sources,
        module: &str,
        property: Option<usize>,
    ) -> Outcome<Translation> {
        let passage = property.map(|index| &self.queries[index].1);
        let query =
            passage.map(|one| Parser(&sources.get(one.source).text).query(one)).transpose()?;
        module::translate(
            &self.document,
            sources,
            module,
            query.as_ref().zip(passage.map(Passage::whole)),
        )
    }
}

fn syntax(span: Span, message: &str) -> Diagnostic {
    Diagnostic::error("tlacert::uppaal::syntax", message).label(span, "here").help(SYNTAX_HELP)
}

fn mistyped(span: Span, message: &str) -> Diagnostic {
    Diagnostic::error("tlacert::uppaal::type", message)
        .label(span, "here")
        .help("compare it with the declarations that it uses")
}

fn unsupported(span: Span, what: &str, why: &str) -> Diagnostic {
    Diagnostic::error("tlacert::uppaal::unsupported", format!("{what} is not supported"))
        .label(span, "here")
        .help(why)
}

fn too_large(span: Span, what: &str) -> Diagnostic {
    Diagnostic::error("tlacert::limit::uppaal", format!("the model {what}"))
        .label(span, "here")
        .help("every process, call and quantifier is expanded; check a smaller instance")
}
