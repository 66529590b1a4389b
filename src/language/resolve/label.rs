//! Trusted. Labels, which name subexpressions and leave no trace in the resolved form.

use std::sync::Arc;

use super::Resolver;
use super::scope::Meaning;
use crate::language::expr::Expr;
use crate::language::source::Span;
use crate::language::spec::LocalId;
use crate::language::syntax::tree::{self, ExprId};

#[derive(Clone)]
pub(super) struct Label {
    pub(super) name: Arc<str>,
    /// The span of the labelled expression, by which it is found again.
    pub(super) target: Span,
    pub(super) parameters: Vec<LocalId>,
    pub(super) inner: Vec<Label>,
}

/// The text since the nearest label or definition around a point.
#[derive(Default)]
pub(super) struct LabelScope {
    /// The names bound in it, which a label must list.
    bound: Vec<LocalId>,
    found: Vec<Label>,
    /// Where this is, if no label may stand here.
    forbidden: Option<&'static str>,
}

impl LabelScope {
    pub(super) fn outside() -> Self {
        Self { forbidden: Some("outside a definition, a named fact or a step"), ..Self::default() }
    }
}

impl Resolver<'_, '_, '_> {
    /// Resolves a text that owns its labels, and gives them if it has any.
    pub(super) fn labelled<T>(
        &mut self,
        work: impl FnOnce(&mut Self) -> T,
    ) -> (T, Option<Vec<Label>>) {
        let outer = std::mem::take(&mut self.labels);
        let result = work(self);
        let found = std::mem::replace(&mut self.labels, outer).found;
        (result, Some(found).filter(|found| !found.is_empty()))
    }

    pub(super) fn within_binder<T>(
        &mut self,
        locals: &[LocalId],
        work: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let mark = self.labels.bound.len();
        self.labels.bound.extend(locals);
        let result = work(self);
        self.labels.bound.truncate(mark);
        result
    }

    pub(super) fn without_labels<T>(
        &mut self,
        place: &'static str,
        work: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer = self.labels.forbidden.replace(place);
        let result = work(self);
        self.labels.forbidden = outer;
        result
    }

    pub(super) fn label(&mut self, tree: &tree::Label, body: ExprId) -> Expr {
        let name = tree.name;
        let parameters = tree.parameters.iter().filter_map(|parameter| {
            match self.scope.get(parameter.text)?.meaning {
                Meaning::Local(local) => Some(local),
                _ => None,
            }
        });
        let parameters: Vec<_> = parameters.collect();
        let bound = &self.labels.bound;
        if let Some(place) = self.labels.forbidden {
            let message = format!("a label cannot stand {place}");
            self.error("tlacert::label::misplaced", name.span, message, "remove the label");
        } else if tree.parameters.len() != bound.len()
            || !bound.iter().all(|b| parameters.contains(b))
        {
            let names: Vec<_> = bound.iter().map(|&b| &*self.loader.tables.spec[b].name).collect();
            let help = match names.join(", ") {
                list if list.is_empty() => format!("write `{} ::`", name.text),
                list => format!("write `{}({list}) ::`", name.text),
            };
            let message = "a label's parameters must be the names bound around it";
            self.error("tlacert::label::parameters", name.span, message, &help);
        } else if self.labels.found.iter().any(|label| *label.name == *name.text) {
            let message = format!("the label `{}` is used twice", name.text);
            self.error("tlacert::label::duplicate", name.span, message, "rename one of them");
        }
        let (expr, inner) = self.labelled(|this| this.expr(body));
        let (name, inner) = (name.text.into(), inner.unwrap_or_default());
        self.labels.found.push(Label { name, target: expr.span, parameters, inner });
        expr
    }
}
