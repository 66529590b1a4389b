//! Trusted. What the grammar does beyond building a node: it reads bounds, labels and fields as
//! expressions, because they start alike, and reinterprets them here.

use super::precedence::{Chain, Dispute, Link};
use super::token::{StepName, Token};
use super::tree::{
    Bound, ExprId, Expressions, Form, Label, Name, Proof, Segment, Selector, Statement, Step,
};
use crate::expr::{Binder, Operator};
use crate::source::{SourceId, Span};
use crate::{Diagnostic, limits};

pub(super) type ParseError<'s> = lalrpop_util::ParseError<u32, Token<'s>, GaveUp>;

/// The parser has recovered from as many errors as are reported.
#[derive(Debug)]
pub(crate) struct GaveUp;

pub(crate) struct Actions<'s> {
    pub(super) source: SourceId,
    pub(super) expressions: Expressions<'s>,
    pub(super) diagnostics: Vec<Diagnostic>,
    pub(super) disputes: Vec<Dispute>,
    /// The errors that the parser recovered from.
    pub(super) recovered: Vec<ParseError<'s>>,
}

impl<'s> Actions<'s> {
    pub(super) fn new(source: SourceId) -> Self {
        let (expressions, diagnostics, disputes, recovered) = Default::default();
        Self { source, expressions, diagnostics, disputes, recovered }
    }

    pub(super) fn span(&self, start: u32, end: u32) -> Span {
        Span { source: self.source, start, end }
    }

    pub(super) fn name(&self, start: u32, text: &'s str, end: u32) -> Name<'s> {
        Name { text, span: self.span(start, end) }
    }

    pub(super) fn add(&mut self, start: u32, form: Form<'s>, end: u32) -> ExprId {
        self.expressions.add(form, self.span(start, end))
    }

    pub(super) fn segment(&self, start: u32, selector: Selector<'s>, end: u32) -> Segment<'s> {
        Segment { selector, span: self.span(start, end), arguments: Vec::new() }
    }

    pub(super) fn step(
        &self,
        (name_span, (level, name)): (Span, (u32, StepName<'s>)),
        statement: Statement<'s>,
        end: u32,
        proof: Proof<'s>,
    ) -> Step<'s> {
        Step { level, name, name_span, span: Span { end, ..name_span }, statement, proof }
    }

    pub(super) fn recover(&mut self, error: ParseError<'s>) -> Result<(), ParseError<'s>> {
        self.recovered.push(error);
        match self.recovered.len() < limits::DIAGNOSTICS {
            true => Ok(()),
            false => Err(ParseError::User { error: GaveUp }),
        }
    }

    pub(super) fn malformed(&mut self, span: Span, expected: &str, help: &str) -> Form<'s> {
        let error = Diagnostic::error("tlacert::syntax::malformed", format!("expected {expected}"));
        limits::keep(&mut self.diagnostics, error.label(span, "here").help(help));
        Form::Error
    }

    /// `{x \in S : p}` or `{e : x \in S}`. A text that fits both is the first.
    pub(super) fn comprehension(&mut self, left: Chain, mut right: Vec<Chain>) -> Form<'s> {
        if right.len() == 1 && self.pattern(&left).is_some() {
            let condition = self.reduce(right.remove(0));
            return self.binder(Binder::Filter, vec![left], condition);
        }
        let element = self.reduce(left);
        self.binder(Binder::Image, right, element)
    }

    /// `[a |-> e, b |-> f]` or `[x, y \in S |-> e]`
    pub(super) fn maps_to(
        &mut self,
        left: Vec<Chain>,
        value: ExprId,
        mut fields: Vec<(Name<'s>, ExprId)>,
    ) -> Form<'s> {
        if let [only] = left.as_slice()
            && let Some(name) = self.lone_name(only)
        {
            fields.insert(0, (name, value));
            return Form::Record(fields);
        }
        match fields.first() {
            Some((name, _)) => self.malformed(name.span, "`]`", "a function has a single `|->`"),
            None => self.binder(Binder::Function, left, value),
        }
    }

    pub(super) fn record_set(
        &mut self,
        first: &Chain,
        set: ExprId,
        mut fields: Vec<(Name<'s>, ExprId)>,
    ) -> Form<'s> {
        let Some(name) = self.lone_name(first) else {
            let help = "a set of records is written `[a : S, b : T]`";
            return self.malformed(self.chain_span(first), "the name of a field", help);
        };
        fields.insert(0, (name, set));
        Form::RecordSet(fields)
    }

    /// `WF_v(A)` reads as `WF_` and the application `v(A)`.
    pub(super) fn fairness(&mut self, operator: Operator, mut path: Vec<Segment<'s>>) -> Form<'s> {
        let last = path.len() - 1;
        let span = Span { end: path[last].span.end, ..path[0].span };
        let [action] = std::mem::take(&mut path[last].arguments)[..] else {
            return self.malformed(span, "one action", "fairness is written `WF_vars(Action)`");
        };
        let subscript = self.expressions.add(Form::Reference(path), span);
        Form::Construct(operator, vec![action, subscript])
    }

    /// `<<A>>_v` starts like a tuple.
    pub(super) fn angle(&mut self, actions: &[ExprId], subscript: ExprId) -> Form<'s> {
        match *actions {
            [action] => Form::Construct(Operator::Angle, vec![action, subscript]),
            _ => {
                let span = self.expressions[subscript].span;
                self.malformed(span, "one action before this subscript", "write `<<A>>_v`")
            }
        }
    }

    pub(super) fn label(&mut self, path: &[Segment<'s>]) -> Label<'s> {
        let first = &path[0];
        let parameters = first.arguments.iter().map(|&id| self.as_name(id)).collect();
        match (path.len(), first.selector, parameters) {
            (1, Selector::Name(text), Some(parameters)) => {
                Label { name: Name { text, span: first.span }, parameters }
            }
            _ => {
                self.malformed(first.span, "a label", "a label is `name ::` or `name(x, y) ::`");
                Label { name: Name { text: "", span: first.span }, parameters: Vec::new() }
            }
        }
    }

    fn binder(&mut self, binder: Binder, chains: Vec<Chain>, body: ExprId) -> Form<'s> {
        let mut bounds = Vec::new();
        let mut names = Vec::new();
        let last = chains.len() - 1;
        for (position, mut chain) in chains.into_iter().enumerate() {
            if let Some(name) = self.lone_name(&chain).filter(|_| position < last) {
                names.push(name);
                continue;
            }
            let pattern = self.pattern(&chain).filter(|(_, tuple)| !tuple || names.is_empty());
            let Some((pattern, tuple)) = pattern else {
                let help = "a bound is `x \\in S`, `x, y \\in S` or `<<x, y>> \\in S`";
                return self.malformed(self.chain_span(&chain), "a bound", help);
            };
            names.extend(pattern);
            let set = Some(self.reduce(chain.split_off(2)));
            bounds.push(Bound { names: std::mem::take(&mut names), tuple, set });
        }
        Form::Binder(binder, bounds, body)
    }

    /// The names before the `\in` that a chain starts with, and whether they form a tuple.
    fn pattern(&self, chain: &Chain) -> Option<(Vec<Name<'s>>, bool)> {
        let [Link::Operand(first), Link::Operator(op, _), ..] = chain[..] else { return None };
        if op.name() != "\\in" {
            return None;
        }
        match &self.expressions[first].form {
            Form::Construct(Operator::Tuple, parts) if !parts.is_empty() => {
                Some((parts.iter().map(|&id| self.as_name(id)).collect::<Option<_>>()?, true))
            }
            _ => Some((vec![self.as_name(first)?], false)),
        }
    }

    fn lone_name(&self, chain: &Chain) -> Option<Name<'s>> {
        let [Link::Operand(only)] = chain[..] else { return None };
        self.as_name(only)
    }

    fn as_name(&self, id: ExprId) -> Option<Name<'s>> {
        let Form::Reference(path) = &self.expressions[id].form else { return None };
        let [Segment { selector: Selector::Name(text), span, arguments }] = &path[..] else {
            return None;
        };
        let is_word = text.starts_with(|first: char| first.is_alphanumeric() || first == '_');
        let is_literal = matches!(*text, "TRUE" | "FALSE" | "BOOLEAN" | "STRING");
        (arguments.is_empty() && is_word && !is_literal).then_some(Name { text, span: *span })
    }
}
