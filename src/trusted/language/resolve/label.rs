//! Trusted. Labels, which name subexpressions and leave no trace in the resolved form.

use std::sync::Arc;

use super::Resolver;
use super::observer::Event;
use super::scope::Meaning;
use crate::expr::Expr;
use crate::proof::Sequent;
use crate::source::Span;
use crate::spec::LocalId;
use crate::syntax::tree::{self, ExprId};

#[derive(Clone)]
pub(super) struct Label {
    pub(super) name: Arc<str>,
    pub(super) target: Labelled,
    pub(super) parameters: Vec<LocalId>,
    pub(super) inner: Vec<Label>,
}

#[derive(Clone)]
pub(super) enum Labelled {
    /// By its span, which outlasts a recomputation of levels.
    Expr(Span),
    Sequent(Sequent),
}

/// The text since the nearest label or definition around a point.
#[derive(Default)]
pub(super) struct LabelScope {
    /// The names bound in it, which a label must list.
    bound: Vec<LocalId>,
    found: Vec<Label>,
    /// Where this is, if no label may stand here.
    pub(super) forbidden: Option<&'static str>,
}

impl LabelScope {
    pub(super) fn outside() -> Self {
        Self { forbidden: Some("outside a definition, a named fact or a step"), ..Self::default() }
    }
}

impl Resolver<'_, '_, '_> {
    /// Resolves a text that owns its labels, and gives them if it has any.
    pub(super) fn owning_labels<T>(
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

    pub(super) fn labelled_expr(&mut self, tree: &tree::Label, body: ExprId) -> Expr {
        let (expr, inner) = self.owning_labels(|this| this.expr(body));
        self.add_label(tree, Labelled::Expr(expr.span), inner);
        expr
    }

    pub(super) fn labelled_sequent(&mut self, tree: &tree::Label, body: &tree::Sequent) -> Sequent {
        let (sequent, inner) = self.owning_labels(|this| this.inner_sequent(body));
        self.add_label(tree, Labelled::Sequent(sequent.clone()), inner);
        sequent
    }

    fn add_label(&mut self, tree: &tree::Label, target: Labelled, inner: Option<Vec<Label>>) {
        tree.parameters.iter().for_each(|name| self.tell(Event::Mention(name.text, name.span)));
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

        let (name, inner) = (name.text.into(), inner.unwrap_or_default());
        self.labels.found.push(Label { name, target, parameters, inner });
    }
}
