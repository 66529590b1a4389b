//! Trusted. Resolves each form of expression.

use std::sync::Arc;

use num_bigint::BigInt;
use rustc_hash::FxHashMap;

use super::reference::Blanks;
use super::{Resolver, arguments};
use crate::expr::{Binder, Bound, Expr, Head, Kind, Operator, Pattern, Update};
use crate::source::Span;
use crate::spec::LocalId;
use crate::syntax::tree::{self, Accessor, ExprId, Form, Name, Segment, Selector};
use crate::tables::walk;
use crate::{Diagnostic, limits};

/// The operator of the language that a symbol names, and its arity.
pub(super) fn built_in_operator(symbol: &str) -> Option<(Operator, usize)> {
    Some(match symbol {
        "~" => (Operator::Not, 1),
        "'" => (Operator::Prime, 1),
        "[]" => (Operator::Always, 1),
        "<>" => (Operator::Eventually, 1),
        "DOMAIN" => (Operator::Domain, 1),
        "ENABLED" => (Operator::Enabled, 1),
        "SUBSET" => (Operator::PowerSet, 1),
        "UNCHANGED" => (Operator::Unchanged, 1),
        "UNION" => (Operator::BigUnion, 1),
        "/\\" => (Operator::And, 2),
        "\\/" => (Operator::Or, 2),
        "=>" => (Operator::Implies, 2),
        "<=>" => (Operator::Equivalent, 2),
        "=" => (Operator::Equal, 2),
        "#" => (Operator::NotEqual, 2),
        "\\in" => (Operator::In, 2),
        "\\notin" => (Operator::NotIn, 2),
        "\\subseteq" => (Operator::Subseteq, 2),
        "\\cup" => (Operator::Cup, 2),
        "\\cap" => (Operator::Cap, 2),
        "\\" => (Operator::SetMinus, 2),
        "\\X" => (Operator::Product, 2),
        "\\cdot" => (Operator::Compose, 2),
        "~>" => (Operator::LeadsTo, 2),
        "-+->" => (Operator::WhilePlus, 2),
        _ => return None,
    })
}

impl Resolver<'_, '_, '_> {
    pub(super) fn expr(&mut self, id: ExprId) -> Expr {
        self.argument(id, 0)
    }

    pub(super) fn exprs(&mut self, ids: &[ExprId]) -> Vec<Expr> {
        ids.iter().map(|&id| self.expr(id)).collect()
    }

    /// An expression, or for an arity above zero, an operator as a `LAMBDA`.
    pub(super) fn argument(&mut self, id: ExprId, arity: usize) -> Expr {
        let span = self.span(id);
        self.loader.depth += 1;
        let expr = if self.loader.depth > limits::DEPTH {
            self.report(limits::too_deep(span));
            None
        } else if arity > 0 {
            self.operator_argument(id, arity)
        } else {
            self.form(id, span)
        };
        self.loader.depth -= 1;
        expr.unwrap_or_else(|| self.tables().placeholder(span))
    }

    fn operator_argument(&mut self, id: ExprId, arity: usize) -> Option<Expr> {
        let span = self.span(id);
        match &self.expressions[id].form {
            Form::Reference(path) => self.operator_named(path, arity, span),
            Form::Parenthesized(inner) => Some(self.argument(*inner, arity)),
            Form::Lambda(names, body) if names.len() == arity => Some(self.scoped(|this| {
                let parameters: Vec<_> = names.iter().map(|&n| this.bind_local(n, 0)).collect();
                let body = this.within_binder(&parameters, |this| this.expr(*body));
                this.tables().lambda(parameters, body, span)
            })),
            _ => {
                let message = format!("expected an operator that takes {}", arguments(arity));
                let help = "pass the name of such an operator, or a `LAMBDA`";
                self.error("tlacert::arity::operator", span, message, help);
                None
            }
        }
    }

    pub(super) fn operator_named(
        &mut self,
        path: &[Segment],
        arity: usize,
        span: Span,
    ) -> Option<Expr> {
        let (parameters, uses) = self.tables().blanks(arity, span);
        let body = self.reference(path, Blanks::new(uses), span)?;
        Some(self.tables().lambda(parameters, body, span))
    }

    fn form(&mut self, id: ExprId, span: Span) -> Option<Expr> {
        let kind = match &self.expressions[id].form {
            Form::Number(radix, digits) => self.number(*radix, digits, span)?,
            Form::Decimal(text) => Kind::Decimal((*text).into()),
            Form::String(text) => Kind::String(text.as_str().into()),
            Form::Reference(path) => return self.reference(path, Blanks::new(Vec::new()), span),
            Form::Operation(op, place, operands) => match built_in_operator(op.name()) {
                Some((operator, _)) => Kind::Operator(operator, self.exprs(operands)),
                None => {
                    let (selector, arguments) = (Selector::Name(op.name()), operands.clone());
                    let path = [Segment { selector, span: *place, arguments }];
                    return self.reference(&path, Blanks::new(Vec::new()), span);
                }
            },
            Form::Construct(operator, operands) => self.construct(*operator, operands, span),
            Form::Parenthesized(inner) => return Some(self.expr(*inner)),
            Form::Application(function, indices) => {
                let resolved = self.expr(*function);
                self.check_function_arity(*function, &resolved, indices.len());
                Kind::Operator(Operator::Application, vec![resolved, self.index(indices)])
            }
            Form::Field(record, name) => {
                Kind::Operator(Operator::Application, vec![self.expr(*record), self.field(*name)])
            }
            Form::Binder(binder, bounds, body) => self.binder(*binder, bounds, *body),
            Form::Record(fields) => Kind::Record(self.fields(fields)),
            Form::RecordSet(fields) => Kind::RecordSet(self.fields(fields)),
            Form::Except(function, updates) => Kind::Except(
                self.expr(*function),
                updates.iter().map(|(path, value)| self.update(path, *value)).collect(),
            ),
            Form::Case(arms, other) => Kind::Case(
                arms.iter().map(|&(guard, value)| (self.expr(guard), self.expr(value))).collect(),
                other.map(|other| self.expr(other)),
            ),
            Form::Let(definitions, body) => {
                return Some(self.scoped(|this| this.let_in(definitions, *body, span)));
            }
            Form::Labelled(label, body) => return Some(self.labelled_expr(label, *body)),
            Form::At => return self.at(span),
            Form::Lambda(..) => {
                let help = "a `LAMBDA` can only be passed for a parameter such as `F(_)`";
                self.error("tlacert::arity::lambda", span, "expected an expression", help);
                return None;
            }
            // Only the editor resolves a tree that has an error.
            Form::Pair(_) | Form::Error => {
                self.tables().failed = true;
                return None;
            }
        };
        let expr = self.tables().node(kind, span);
        self.tables().check_stuttering(&expr);
        Some(expr)
    }

    fn number(&mut self, radix: u32, digits: &str, span: Span) -> Option<Kind> {
        if digits.len() > limits::DIGITS {
            self.report(limits::too_many_digits(span));
            return None;
        }
        let value = BigInt::parse_bytes(digits.as_bytes(), radix);
        Some(Kind::Integer(value.expect("the lexer gives digits of the radix")))
    }

    fn at(&mut self, span: Span) -> Option<Expr> {
        let Some(meaning) = self.at.clone() else {
            let help = "`@` is the old value in an `EXCEPT`, or the right side of the step before";
            self.error("tlacert::name::at", span, "`@` means nothing here", help);
            return None;
        };
        Some(self.inline(&meaning, &[], Vec::new(), span))
    }

    fn construct(&mut self, operator: Operator, operands: &[ExprId], span: Span) -> Kind {
        let mut operands = self.exprs(operands);
        if matches!(operator, Operator::WeakFairness | Operator::StrongFairness) {
            let step = self.tables().node(Kind::Operator(Operator::Angle, operands.clone()), span);
            let enabled = self.tables().node(Kind::Operator(Operator::Enabled, vec![step]), span);
            let depth = self.loader.depth;
            operands.push(self.tables().bounded(enabled, depth));
        }
        Kind::Operator(operator, operands)
    }

    fn binder(&mut self, binder: Binder, bounds: &[tree::Bound], body: ExprId) -> Kind {
        let (bounds, body) = self.under_bounds(bounds, |this, locals| {
            if matches!(binder, Binder::TemporalForall | Binder::TemporalExists) {
                locals.iter().for_each(|&local| this.tables().make_flexible(local));
            }
            this.expr(body)
        });
        Kind::Binder(binder, bounds, body)
    }

    /// Resolves the sets, and then runs `inside` with the bound names in scope.
    pub(super) fn under_bounds<T>(
        &mut self,
        trees: &[tree::Bound],
        inside: impl FnOnce(&mut Self, &[LocalId]) -> T,
    ) -> (Vec<Bound>, T) {
        let sets: Vec<_> = trees.iter().map(|tree| tree.set.map(|set| self.expr(set))).collect();
        self.scoped(|this| {
            let mut bounds = Vec::new();
            for (tree, set) in trees.iter().zip(sets) {
                let locals: Vec<_> = tree.names.iter().map(|&n| this.bind_local(n, 0)).collect();
                if tree.tuple {
                    bounds.push(Bound { pattern: Pattern::Tuple(locals), set });
                    continue;
                }
                for (position, local) in locals.into_iter().enumerate() {
                    let set = set.clone().map(|set| match position {
                        0 => set,
                        _ => this.tables().bounded(set, 0),
                    });
                    bounds.push(Bound { pattern: Pattern::Name(local), set });
                }
            }
            let locals: Vec<_> = walk::bound_locals(&bounds).collect();
            let result = this.within_binder(&locals, |this| inside(this, &locals));
            (bounds, result)
        })
    }

    /// The argument of `f[a]` or `f[a, b]`.
    fn index(&mut self, indices: &[ExprId]) -> Expr {
        let mut parts = self.exprs(indices);
        if parts.len() == 1 {
            return parts.remove(0);
        }
        let span = Span { end: self.span(indices[indices.len() - 1]).end, ..self.span(indices[0]) };
        self.tables().node(Kind::Operator(Operator::Tuple, parts), span)
    }

    fn field(&mut self, name: Name) -> Expr {
        self.tables().node(Kind::String(name.text.into()), name.span)
    }

    fn fields(&mut self, fields: &[(Name, ExprId)]) -> Vec<(Arc<str>, Expr)> {
        let mut seen = FxHashMap::default();
        for (name, _) in fields {
            if let Some(earlier) = seen.insert(name.text, name.span) {
                let message = format!("the field `{}` is given twice", name.text);
                let error = Diagnostic::error("tlacert::name::duplicate_field", message)
                    .label(name.span, "again here")
                    .label(earlier, "first here")
                    .help("remove or rename one of them");
                self.report(error);
            }
        }
        fields.iter().map(|(name, value)| (name.text.into(), self.expr(*value))).collect()
    }

    fn update(&mut self, path: &[Accessor], value: ExprId) -> Update {
        let path = path.iter().map(|accessor| match accessor {
            Accessor::Field(name) => self.field(*name),
            Accessor::Index(indices) => self.index(indices),
        });
        let (path, span) = (path.collect(), self.span(value));
        let at = self.tables().local("@".into(), span, 0);
        let old_value = self.tables().apply(Head::Local(at), Vec::new(), span);
        let outer = self.at.replace(old_value);
        let value = self.without_labels("in the new value of an `EXCEPT`", |this| this.expr(value));
        self.at = outer;
        Update { path, at, value }
    }
}
