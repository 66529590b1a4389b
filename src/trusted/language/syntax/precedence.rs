//! Trusted. Turns a flat chain of operands and operators into a tree, by precedence ranges.

use super::actions::Actions;
use super::operator::{Fixity, NEGATIVE, Op};
use super::tree::{ExprId, Form, Selector};
use crate::source::Span;
use crate::{Diagnostic, Fix, limits};

/// Operands with an infix operator between each two, and prefix operators before any.
pub(crate) type Chain = Vec<Link>;

#[derive(Clone, Copy)]
pub(crate) enum Link {
    Operand(ExprId),
    Operator(Op, Span),
}

/// An operator that waits for its last operand.
struct Pending {
    op: Op,
    span: Span,
    operands: Vec<ExprId>,
}

/// A prefix operator whose operand is longer for TLAPS.
pub(super) struct Dispute {
    prefix: (Op, Span),
    operand: Span,
    next: Op,
    /// Where the operand ends for TLAPS.
    end: u32,
}

impl Dispute {
    pub(super) fn warning(&self, text: &str) -> Diagnostic {
        let (prefix, next) = (self.prefix.0.name(), self.next.name());
        let here = Span { end: self.operand.end, ..self.prefix.1 };
        let in_tlaps = Span { end: self.end, ..self.operand };
        let fix = |span: Span, whose: &str| Fix {
            title: format!("Add the parentheses that {whose} reads"),
            span,
            text: format!("({})", &text[span.start as usize..span.end as usize]),
        };
        let message = format!(
            "without parentheses, `{prefix} a {next} b` is `({prefix} a) {next} b` here and for \
             TLC, but `{prefix} (a {next} b)` for TLAPS"
        );
        let warning = Diagnostic::warning("tlacert::syntax::ambiguous", message)
            .label(here, "this is read first")
            .help("add parentheses to say which applies first");
        Diagnostic { fixes: vec![fix(here, "tlacert"), fix(in_tlaps, "TLAPS")], ..warning }
    }
}

impl Actions<'_> {
    pub(super) fn reduce(&mut self, chain: Chain) -> ExprId {
        let mut stack: Vec<Pending> = Vec::new();
        let mut operand = None;
        for (index, &link) in chain.iter().enumerate() {
            match (link, operand.take()) {
                (Link::Operand(id), _) => operand = Some(self.operand(id, &mut stack)),
                (Link::Operator(op, span), None) => {
                    stack.push(Pending { op, span, operands: Vec::new() });
                }
                (Link::Operator(op, span), Some(left)) => {
                    self.infix(left, op, span, &chain[index..], &mut stack);
                }
            }
        }
        let last = operand.expect("the grammar ends a chain with an operand");
        stack.into_iter().rfold(last, |last, pending| self.complete(pending, last))
    }

    fn operand(&mut self, id: ExprId, stack: &mut Vec<Pending>) -> ExprId {
        let expr = &self.expressions[id];
        match &expr.form {
            Form::Pair(arguments) => {
                let (arguments, span) = (arguments.clone(), expr.span);
                let Some(minus) = stack.pop_if(|pending| *pending.op == NEGATIVE) else {
                    self.malformed(span, "one expression", "a tuple is written `<<a, b>>`");
                    return id;
                };
                let mut segment =
                    self.segment(minus.span.start, Selector::Name("-"), minus.span.end);
                segment.arguments = arguments;
                return self.add(minus.span.start, Form::Reference(vec![segment]), span.end);
            }
            // A label reaches as far as it can, and must not change how the text groups.
            Form::Labelled(_, body) => {
                if let Form::Operation(op, span, _) = self.expressions[*body].form
                    && let Some(before) = stack.last()
                    && matches!(op.fixity, Fixity::Infix | Fixity::Left)
                    && !op.binds_tighter_than(before.op)
                {
                    self.conflict(before, op, span);
                }
            }
            _ => {}
        }
        id
    }

    /// `rest` is the chain from `op` on.
    fn infix(
        &mut self,
        mut left: ExprId,
        op: Op,
        span: Span,
        rest: &[Link],
        stack: &mut Vec<Pending>,
    ) {
        while let Some(mut before) = stack.pop_if(|before| !op.binds_tighter_than(before.op)) {
            let repeats = before.op == op && op.fixity == Fixity::Left;
            if repeats && op.name() == "\\X" {
                before.operands.push(left);
                return stack.push(before);
            }
            if !repeats && !before.op.binds_tighter_than(op) {
                self.conflict(&before, op, span);
            }
            if before.op.reaches_further_in_tlaps(op) && self.disputes.len() < limits::DIAGNOSTICS {
                self.dispute(&before, left, op, rest);
            }
            left = self.complete(before, left);
        }
        // In `a / -b * c`, the minus would carry the `*` under the `/`.
        if let [.., outer, minus] = &stack[..]
            && *minus.op == NEGATIVE
            && !op.binds_tighter_than(outer.op)
        {
            self.conflict(outer, op, span);
        }
        stack.push(Pending { op, span, operands: vec![left] });
    }

    fn complete(&mut self, Pending { op, span, mut operands }: Pending, last: ExprId) -> ExprId {
        let start = operands.first().map_or(span, |&first| self.expressions[first].span).start;
        operands.push(last);
        self.add(start, Form::Operation(op, span, operands), self.expressions[last].span.end)
    }

    fn dispute(&mut self, before: &Pending, operand: ExprId, next: Op, rest: &[Link]) {
        let goes_on = |link: &&Link| match link {
            Link::Operator(op, _) => {
                op.fixity == Fixity::Prefix || !before.op.stops_in_tlaps_at(op)
            }
            Link::Operand(_) => true,
        };
        let taken = Vec::from_iter(rest.iter().take_while(goes_on).copied());
        let (operand, end) = (self.expressions[operand].span, self.chain_span(&taken).end);
        self.disputes.push(Dispute { prefix: (before.op, before.span), operand, next, end });
    }

    fn conflict(&mut self, before: &Pending, op: Op, span: Span) {
        let (first, second) = (before.op.name(), op.name());
        let message = format!("`{first}` and `{second}` cannot be mixed without parentheses");
        let error = Diagnostic::error("tlacert::syntax::precedence", message)
            .label(span, "this operator")
            .label(before.span, "conflicts with this one")
            .help("add parentheses to say which applies first");
        limits::keep(&mut self.diagnostics, error);
    }

    pub(super) fn chain_span(&self, chain: &Chain) -> Span {
        let span = |link: Link| match link {
            Link::Operand(id) => self.expressions[id].span,
            Link::Operator(_, span) => span,
        };
        Span { end: span(chain[chain.len() - 1]).end, ..span(chain[0]) }
    }
}
