//! Untrusted. Infers an inductive invariant, and writes it into the module that it is about.

use super::files::Reader;
use super::models::Model;
use super::rewrites::Request;
use super::rewriting::{self, Change};
use super::structure;
use super::text::{line_end, line_start};
use super::worker::complaint;
use archive::subject::Subject;
use checker::Verdict;
use host::report::counted;
use infer::{Event, Outcome};
use language::Fix;
use language::source::{Source, Span};
use language::spec::Spec;

/// On a theorem, it also writes the proof that the invariant makes possible.
pub(super) fn infer(
    reader: &Reader,
    subject: Subject,
    request: &Request,
    remark: &dyn Fn(String),
) -> Result<Change, String> {
    let spec = &subject.spec.clone();
    let (definitions, lemmas) = certified(reader, subject, request, remark)?;
    let (insertion, extended) = insert(reader, spec, request, &definitions)
        .ok_or("an invariant was found, but it fits nowhere in this module; try `tlacert infer`")?;
    let message = format!("found {} (rechecked)", counted(lemmas, "lemma"));
    let [start, end] = request.target.extent;
    if request.target.is_definition || insertion.span.start > start {
        return Ok(Change { fixes: vec![insertion], message, needs_attention: false });
    }
    remark("writing the proof".into());
    let shift = insertion.text.len() as u32;
    let theorem = Span { start: start + shift, end: end + shift, ..insertion.span };
    let mut change = rewriting::complete(&extended, theorem);
    for Fix { span, .. } in &mut change.fixes {
        (span.start, span.end) = (span.start - shift, span.end - shift);
    }
    change.fixes.insert(0, insertion);
    Ok(Change { message: format!("{message}; {}", change.message), ..change })
}

/// The text of the new definitions, once the checker has accepted them, and how many are lemmas.
fn certified(
    reader: &Reader,
    subject: Subject,
    request: &Request,
    remark: &dyn Fn(String),
) -> Result<(String, usize), String> {
    let monitor = subject.spec.monitor.clone();
    let config = match request.model.clone().or_else(|| imported_model(reader, &subject.spec)) {
        Some(model) => model.configuration(reader).map_err(|it| complaint(&it))?,
        None => Source::new("Inferred.cfg", None, ""),
    };
    let listener = |event: Event| {
        if let Event::Added(lemma) = event {
            remark(format!("trying {}", Vec::from_iter(lemma.split_whitespace()).join(" ")));
        }
    };
    let options = infer::Options {
        invariants: request.target.invariants.clone(),
        effort: 1,
        module: None,
        proof_module: None,
        listener: &listener,
    };
    let Outcome { report, certificate, definitions, .. } =
        infer::infer(&subject.spec, &config, &options);
    let report = subject.finding((report, certificate)).rechecked(&monitor).report;
    let is_certified = report.verdict == Verdict::Ok && report.rechecked == Some(true);
    let definitions = definitions.filter(|_| is_certified).ok_or_else(|| complaint(&report))?;
    let lemmas = report.details.get("lemmas").and_then(|it| it.as_array()).map_or(0, Vec::len);
    Ok((definitions, lemmas))
}

/// A module of proofs seldom has a configuration, and the one that it extends often has.
fn imported_model(reader: &Reader, spec: &Spec) -> Option<Model> {
    let modules = spec.sources.iter().filter_map(|source| source.path.as_ref());
    let mut models = modules.map(|module| Model::new(module, &module.with_extension("cfg")));
    models.find(|model| reader.exists(&model.config))
}

/// Puts the definitions before the theorem or after the predicate, or else at the first later place
/// where all that they name is known. Gives the module with them too.
fn insert(
    reader: &Reader,
    spec: &Spec,
    request: &Request,
    definitions: &str,
) -> Option<(Fix, Spec)> {
    let root = spec.sources.get(spec[spec.root].span.source);
    let (text, [start, end]) = (&root.text, request.target.extent);
    let modules = structure::parts(text);
    let ends = Vec::from_iter(modules.first()?.children.iter().map(|unit| unit.extent.end));
    // After the unit before it, so that a comment on the theorem stays with the theorem.
    let earlier = ends.iter().rev().find(|&&it| it < line_start(text, start));
    let earlier = earlier.filter(|_| !request.target.is_definition);
    earlier.into_iter().chain(ends.iter().filter(|&&it| it >= end)).find_map(|&after| {
        let at = line_end(text, after);
        let (before, rest) = text.split_at(at as usize);
        let new = format!("\n\n{definitions}{}", if rest.starts_with("\n\n") { "" } else { "\n" });
        let edited = Source { text: [before, &new, rest].concat().into(), ..root.clone() };
        let extended = language::load(edited, &reader.imports_of(&request.path)).spec?;
        // The end of a line may be inside a comment.
        (extended.definitions.len() > spec.definitions.len()).then_some(())?;
        let span = Span { start: at, end: at, ..spec[spec.root].span };
        let fix = Fix { title: "Define the invariant".into(), span, text: new };
        Some((fix, Spec { monitor: spec.monitor.clone(), ..extended }))
    })
}
