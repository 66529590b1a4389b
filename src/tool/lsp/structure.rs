//! Untrusted. The units and the steps of a module as a tree, for its outline and its folds.

use gen_lsp_types::{DocumentSymbol, FoldingRange, FoldingRangeKind, SymbolKind as Icon};

use super::analysis::Analysis;
use super::comments;
use super::text::{Encoding, line_end, line_of, line_start, touches};
use crate::index::lenient;
use language::source::{SourceId, Span};
use language::spec::SymbolKind;
use language::syntax::tree::{
    Definition, Expressions, Instance, Module, Name, Proof, Statement, Step, Unit,
};

/// Characters of a statement to show beside its name.
const DETAIL_LENGTH: usize = 60;

pub(super) struct Part {
    pub(super) kind: Kind,
    pub(super) name: Span,
    /// Without its proof.
    pub(super) statement: Span,
    pub(super) extent: Span,
    pub(super) children: Vec<Part>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Module,
    Constant,
    Variable,
    Definition,
    Instance,
    Fact,
    /// Also a `USE` or a `HIDE` outside a proof.
    Step,
}

impl Part {
    fn new(kind: Kind, name: Span, statement: Span) -> Self {
        Self { kind, name, statement, extent: statement, children: Vec::new() }
    }

    pub(super) fn can_have_proof(&self) -> bool {
        matches!(self.kind, Kind::Fact | Kind::Step)
    }
}

/// Each of `parts` before those inside it, in the order of the text.
pub(super) fn flatten(parts: &[Part]) -> impl Iterator<Item = &Part> {
    let mut pending: Vec<_> = parts.iter().rev().collect();
    std::iter::from_fn(move || {
        pending.pop().inspect(|part| pending.extend(part.children.iter().rev()))
    })
}

/// The innermost step or theorem around an offset.
pub(super) fn step_at(parts: &[Part], offset: u32) -> Option<&Part> {
    flatten(parts).filter(|part| part.can_have_proof() && touches(part.extent, offset)).last()
}

/// The same, where a cursor in the indentation counts as being on the line's first word.
pub(super) fn step_on_line(analysis: &Analysis, cursor: u32) -> Option<&Part> {
    let text = &analysis.source.text;
    let (start, end) = (line_start(text, cursor), line_end(text, cursor));
    let indent = text[start as usize..end as usize].bytes().take_while(u8::is_ascii_whitespace);
    step_at(&analysis.parts, cursor.max(start + indent.count() as u32))
}

pub(super) fn parts(text: &str) -> Vec<Part> {
    let parsed = lenient::parse(SourceId(0), text, 0);
    let builder = Builder { text, expressions: &parsed.expressions };
    parsed.module.iter().map(|module| builder.module(module)).collect()
}

struct Builder<'b> {
    text: &'b str,
    expressions: &'b Expressions<'b>,
}

impl Builder<'_> {
    fn module(&self, module: &Module) -> Part {
        let children = module.units.iter().flat_map(|unit| self.unit(unit)).collect();
        Part { children, ..Part::new(Kind::Module, module.name.span, module.span) }
    }

    fn unit(&self, unit: &Unit) -> Vec<Part> {
        match unit {
            Unit::Declare(kind, declarations) => {
                let kind =
                    if *kind == SymbolKind::Variable { Kind::Variable } else { Kind::Constant };
                declarations.iter().map(|it| Part::new(kind, it.name.span, it.name.span)).collect()
            }
            Unit::Define { definition, .. } => self.definition(definition).into_iter().collect(),
            Unit::Instance { instance, .. } => vec![self.instance(instance.module, instance)],
            Unit::Fact(fact) => {
                let name = fact.name.map_or_else(|| self.keyword(fact.span), |name| name.span);
                vec![self.proved(Part::new(Kind::Fact, name, fact.span), &fact.proof)]
            }
            Unit::Use(cited) | Unit::Hide(cited) => {
                vec![Part::new(Kind::Step, self.keyword(cited.span), cited.span)]
            }
            Unit::Module(module) => vec![self.module(module)],
        }
    }

    fn keyword(&self, span: Span) -> Span {
        let letters = self.text[span.start as usize..].bytes().take_while(u8::is_ascii_uppercase);
        Span { end: span.end.min(span.start + letters.count() as u32), ..span }
    }

    fn definition(&self, definition: &Definition) -> Option<Part> {
        match definition {
            Definition::Operator(name, _, body) | Definition::Function(name, _, body) => {
                let extent = Span { end: self.expressions[*body].span.end, ..name.span };
                Some(Part::new(Kind::Definition, name.span, extent))
            }
            Definition::Instance(name, _, instance) => Some(self.instance(*name, instance)),
            Definition::Recursive(_) => None,
        }
    }

    fn instance(&self, name: Name, instance: &Instance) -> Part {
        let last = instance.substitutions.last().map(|(_, value)| self.expressions[*value].span);
        let extent = Span { end: last.unwrap_or(instance.module.span).end, ..name.span };
        Part::new(Kind::Instance, name.span, extent)
    }

    fn proved(&self, mut part: Part, proof: &Proof) -> Part {
        let last = match proof {
            Proof::Missing => None,
            Proof::Omitted(span) => Some(*span),
            Proof::Leaf(cited) => Some(cited.span),
            Proof::Steps(steps) => {
                // A QED that the lenient parser supplied has no text.
                let written = steps.iter().filter(|step| step.span.start < step.span.end);
                part.children = written.map(|step| self.step(step)).collect();
                steps.last().map(|last| last.span).max(part.children.last().map(|it| it.extent))
            }
        };
        part.extent.end = last.unwrap_or(part.statement).end;
        part
    }

    fn step(&self, step: &Step) -> Part {
        let mut part = self.proved(Part::new(Kind::Step, step.name_span, step.span), &step.proof);
        if let Statement::Define(definitions) = &step.statement {
            part.children.extend(definitions.iter().filter_map(|it| self.definition(it)));
        }
        part
    }
}

pub(super) fn outline(
    analysis: &Analysis,
    parts: &[Part],
    encoding: Encoding,
) -> Vec<DocumentSymbol> {
    let sources = &analysis.sources;
    let symbol = |part: &Part| {
        let rest = sources.text(Span { start: part.name.end, ..part.statement });
        let words = rest.split_whitespace().skip_while(|&word| word == "==");
        let detail = words.flat_map(|word| word.chars().chain([' '])).take(DETAIL_LENGTH);
        #[expect(deprecated, reason = "the field must be given")]
        DocumentSymbol {
            name: sources.text(part.name).to_owned(),
            detail: part.can_have_proof().then(|| detail.collect::<String>().trim_end().to_owned()),
            kind: match part.kind {
                Kind::Module => Icon::Module,
                Kind::Constant => Icon::Constant,
                Kind::Variable => Icon::Variable,
                Kind::Definition => Icon::Function,
                Kind::Instance => Icon::Namespace,
                Kind::Fact => Icon::Boolean,
                Kind::Step => Icon::Key,
            },
            tags: None,
            deprecated: None,
            range: encoding.range(sources, part.extent),
            selection_range: encoding.range(sources, part.name),
            children: Some(outline(analysis, &part.children, encoding)),
        }
    };
    parts.iter().map(symbol).collect()
}

pub(super) fn folds(analysis: &Analysis) -> Vec<FoldingRange> {
    let inner = analysis.parts.iter().flat_map(|module| flatten(&module.children));
    let code = inner.map(|part| (part.extent.start, part.extent.end, None));
    let comments = comments::all(&analysis.source.text).into_iter();
    let comments = comments.map(|it| (it.start, it.end, Some(FoldingRangeKind::Comment)));
    let line = |offset| line_of(&analysis.sources, analysis.span(offset, offset));
    let folds = code.chain(comments).map(|(start, end, kind)| FoldingRange {
        start_line: line(start),
        end_line: line(end),
        kind,
        ..FoldingRange::default()
    });
    folds.filter(|fold| fold.start_line < fold.end_line).collect()
}
