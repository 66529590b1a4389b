//! Trusted. Definitions, in a module, a proof or a `LET`, and their `RECURSIVE` declarations.

use rustc_hash::FxHashMap;

use super::observer::Event;
use super::scope::Meaning;
use super::{Owner, Resolver, arguments};
use crate::Diagnostic;
use crate::expr::{Binder, Expr, Head, Kind, LetDefinition, Level};
use crate::source::Span;
use crate::spec::{Definition, DefinitionId, FactId, LocalId};
use crate::syntax::tree::{self, Declaration, ExprId, Form, Name};
use crate::tables::walk;

/// The operators of one module or one `LET` that are declared `RECURSIVE` and not yet defined.
pub(super) struct Recursion<'t> {
    pending: Vec<Head>,
    /// The first definition that may have used one of them.
    first: Option<DefinitionId>,
    /// The parameters of each definition that takes an operator, which a declaration cannot show.
    higher_order: FxHashMap<&'t str, &'t [Declaration<'t>]>,
}

impl<'t> Recursion<'t> {
    pub(super) fn among(trees: impl IntoIterator<Item = &'t tree::Definition<'t>>) -> Self {
        let higher_order = trees.into_iter().filter_map(|tree| match tree {
            tree::Definition::Operator(name, parameters, _)
                if parameters.iter().any(|parameter| parameter.arity > 0) =>
            {
                Some((name.text, &parameters[..]))
            }
            _ => None,
        });
        Self { pending: Vec::new(), first: None, higher_order: higher_order.collect() }
    }
}

#[derive(Default)]
pub(super) struct Defined {
    pub(super) definition: Option<DefinitionId>,
    /// Those that an instance imported.
    pub(super) facts: Vec<FactId>,
}

/// The right side of a definition.
struct Body {
    parameters: Vec<LocalId>,
    expr: Expr,
    /// For a function, how many arguments an application may list.
    function_arity: Option<usize>,
}

impl Resolver<'_, '_, '_> {
    pub(super) fn global_definition(
        &mut self,
        tree: &tree::Definition,
        recursion: &mut Recursion,
    ) -> Defined {
        let name = match tree {
            tree::Definition::Operator(name, ..) | tree::Definition::Function(name, ..) => *name,
            tree::Definition::Instance(name, parameters, instance) => {
                let facts = self
                    .instance(
                        Some(*name),
                        parameters,
                        instance,
                        recursion.pending.is_empty(),
                        false,
                    )
                    .facts;
                return Defined { definition: None, facts };
            }
            tree::Definition::Recursive(declarations) => {
                for &Declaration { name, arity } in declarations {
                    let parameters = self.unnamed_parameters(name, arity, recursion);
                    let id = self.declare(name, parameters, true);
                    self.bind(name, Meaning::Definition(id));
                    recursion.pending.push(Head::Definition(id));
                    recursion.first.get_or_insert(id);
                }
                return Defined::default();
            }
        };
        let declared = self.take_declared(name, recursion);
        let (body, labels) = self.owning_labels(|this| this.body(tree, declared));
        let id = match declared {
            Some(Head::Definition(id)) => id,
            _ => {
                let id = self.declare(name, body.parameters.clone(), false);
                self.bind(name, Meaning::Definition(id));
                id
            }
        };
        self.tables().spec.definitions[id.index()].span = name.span;
        self.loader.labels.extend(labels.map(|labels| (Owner::Definition(id), labels)));
        self.loader.function_arities.extend(body.function_arity.map(|n| (Head::Definition(id), n)));
        if self.built_in && matches!(&body.expr.kind, Kind::String(text) if &**text == "primitive")
        {
            self.tables().assume_strict(&body.parameters);
        } else {
            self.tables().define(id, body.expr);
        }
        if let Some(first) = recursion.first.take_if(|_| recursion.pending.is_empty()) {
            self.tables().settle(first);
            for id in (first.0..self.tables().spec.definitions.len() as u32).map(DefinitionId) {
                if self.tables().spec[id].recursive {
                    self.forbid_primed_parameters(Head::Definition(id));
                }
            }
        }
        Defined { definition: Some(id), facts: Vec::new() }
    }

    pub(super) fn declare(
        &mut self,
        name: Name,
        parameters: Vec<LocalId>,
        recursive: bool,
    ) -> DefinitionId {
        let (module, built_in) = (self.module, self.built_in);
        self.tables().declare(Definition {
            name: name.text.into(),
            span: name.span,
            module,
            original: None,
            parameters,
            body: None,
            recursive,
            built_in,
        })
    }

    pub(super) fn let_in(&mut self, trees: &[tree::Definition], body: ExprId, span: Span) -> Expr {
        let mut recursion = Recursion::among(trees);
        let mut definitions = Vec::new();
        for tree in trees {
            definitions.extend(self.local_definition(tree, &mut recursion));
        }
        self.require_defined(&mut recursion);
        if definitions.iter().any(|definition| definition.recursive) {
            // A recursive one goes where it was declared, so that those between may use it.
            definitions.sort_by_key(|definition| definition.name);
            self.tables().settle_locals(&mut definitions);
            for definition in definitions.iter().filter(|definition| definition.recursive) {
                self.forbid_primed_parameters(Head::Local(definition.name));
            }
        }
        let body = self.expr(body);
        if definitions.is_empty() {
            body.rewritten()
        } else {
            self.tables().node(Kind::Let(definitions, body), span)
        }
    }

    fn local_definition(
        &mut self,
        tree: &tree::Definition,
        recursion: &mut Recursion,
    ) -> Option<LetDefinition> {
        let name = match tree {
            tree::Definition::Operator(name, ..) | tree::Definition::Function(name, ..) => *name,
            tree::Definition::Instance(name, parameters, instance) => {
                let imported = self.instance(Some(*name), parameters, instance, true, false);
                for (_, entry) in imported.names {
                    let tables = self.tables();
                    if let Meaning::Definition(id) = entry.meaning
                        && tables.copied_from(id).map(|from| from.0)
                            == entry.passed.first().copied()
                    {
                        tables.spec.let_copies.push(id);
                    }
                }
                return None;
            }
            tree::Definition::Recursive(declarations) => {
                for &Declaration { name, arity } in declarations {
                    let parameters = self.unnamed_parameters(name, arity, recursion);
                    let local = self.bind_local(name, arity);
                    self.tables().declare_local(local, &parameters, true);
                    recursion.pending.push(Head::Local(local));
                }
                return None;
            }
        };
        let declared = self.take_declared(name, recursion);
        let (body, labels) = self.owning_labels(|this| this.body(tree, declared));
        let local = match declared {
            Some(Head::Local(local)) => local,
            _ => self.bind_local(name, body.parameters.len()),
        };
        let recursive = declared.is_some();
        if !recursive {
            self.tables().declare_local(local, &body.parameters, false);
        }
        self.tables().define_local(local, &body.expr);
        self.loader.labels.extend(labels.map(|labels| (Owner::Local(local), labels)));
        self.loader.function_arities.extend(body.function_arity.map(|n| (Head::Local(local), n)));
        Some(LetDefinition { name: local, parameters: body.parameters, body: body.expr, recursive })
    }

    fn unnamed_parameters(
        &mut self,
        name: Name,
        count: usize,
        recursion: &Recursion,
    ) -> Vec<LocalId> {
        let written = recursion.higher_order.get(name.text).copied().unwrap_or_default();
        let parameter = |position: usize| {
            let arity = written.get(position).map_or(0, |parameter| parameter.arity);
            self.tables().local(format!("_{}", position + 1).into(), name.span, arity)
        };
        (0..count).map(parameter).collect()
    }

    fn take_declared(&mut self, name: Name, recursion: &mut Recursion) -> Option<Head> {
        let head = match self.scope.get(name.text)?.meaning {
            Meaning::Definition(id) => Head::Definition(id),
            Meaning::Local(id) => Head::Local(id),
            _ => return None,
        };
        let position = recursion.pending.iter().position(|&pending| pending == head)?;
        Some(recursion.pending.remove(position))
    }

    fn body(&mut self, tree: &tree::Definition, declared: Option<Head>) -> Body {
        let body = self.scoped(|this| match tree {
            tree::Definition::Operator(name, parameters, body) => {
                let parameters = this.parameters(*name, parameters, declared);
                Body { parameters, expr: this.expr(*body), function_arity: None }
            }
            tree::Definition::Function(name, bounds, body) => {
                let parameters = this.parameters(*name, &[], declared);
                let arity = bounds.iter().map(|b| if b.tuple { 1 } else { b.names.len() }).sum();
                let arity = if arity == 1 { bounds[0].names.len() } else { arity };
                let expr = this.function(*name, bounds, *body, declared.is_some());
                Body { parameters, expr, function_arity: Some(arity) }
            }
            _ => unreachable!("only operators and functions have a body"),
        });
        let expressions = self.expressions;
        self.tell(Event::Body(tree, &|id| expressions[id].span, body.expr.level));
        body
    }

    /// Binds the parameters. Those of a declared operator exist already, without names.
    fn parameters(
        &mut self,
        name: Name,
        trees: &[Declaration],
        declared: Option<Head>,
    ) -> Vec<LocalId> {
        let tables = self.tables();
        match declared.map(|head| (tables.parameters(head).to_vec(), tables.arities(head))) {
            Some((blanks, arities)) if trees.iter().map(|p| p.arity).eq(arities.clone()) => {
                for (&local, tree) in blanks.iter().zip(trees) {
                    let blank = &mut self.tables().spec.locals[local.index()];
                    (blank.name, blank.span) = (tree.name.text.into(), tree.name.span);
                    self.bind(tree.name, Meaning::Local(local));
                }
                return blanks;
            }
            Some((blanks, _)) => {
                let message =
                    format!("`{}` was declared with {}", name.text, arguments(blanks.len()));
                let help = "define it with as many parameters";
                self.error("tlacert::recursive::arity", name.span, message, help);
            }
            None => {}
        }
        trees.iter().map(|tree| self.bind_local(tree.name, tree.arity)).collect()
    }

    /// `f[x \in S] == e`. If `f` was declared `RECURSIVE`, `e` already sees it.
    fn function(
        &mut self,
        name: Name,
        trees: &[tree::Bound],
        body: ExprId,
        declared: bool,
    ) -> Expr {
        let span = Span { end: self.span(body).end, ..name.span };
        let (bounds, (own, body)) = self.under_bounds(trees, |this, _| {
            let is_new = !declared && this.scope.get(name.text).is_none();
            (is_new.then(|| this.bind_local(name, 0)), this.expr(body))
        });
        let binder = match own {
            Some(own) if walk::free_locals(&body).contains(&own) => Binder::RecursiveFunction(own),
            _ => Binder::Function,
        };
        self.tables().node(Kind::Binder(binder, bounds, body), span)
    }

    /// Refuses `f[a, b]` where `f` was defined with another number of arguments.
    pub(super) fn check_function_arity(&mut self, tree: ExprId, function: &Expr, given: usize) {
        if let (Form::Reference(_), Kind::Apply(head, _)) =
            (&self.expressions[tree].form, &function.kind)
            && let Some(&arity) = self.loader.function_arities.get(head)
            && given > 1
            && given != arity
        {
            let message = format!("this function takes {}, not {given}", arguments(arity));
            let help = "give it as many as its definition has, or one tuple";
            self.error("tlacert::arity::function", function.span, message, help);
        }
    }

    pub(super) fn require_defined(&mut self, recursion: &mut Recursion) {
        for head in std::mem::take(&mut recursion.pending) {
            let spec = &self.loader.tables.spec;
            let (name, span) = match head {
                Head::Definition(id) => (&spec[id].name, spec[id].span),
                Head::Local(id) => (&spec[id].name, spec[id].span),
                Head::Symbol(_) => continue,
            };
            let message = format!("`{name}` is declared `RECURSIVE`, but is not defined");
            let help = "define it at the same level, with nothing but definitions in between";
            self.error("tlacert::recursive::undefined", span, message, help);
        }
    }

    /// The recursion would prime such a parameter again and again.
    fn forbid_primed_parameters(&mut self, head: Head) {
        let tables = self.tables();
        for parameter in tables.parameters(head).to_vec() {
            let usage = tables.usage(parameter);
            if usage.shifted && usage.limit < Level::Action {
                let message = "a recursive operator cannot prime its parameter";
                let error = Diagnostic::error("tlacert::recursive::primed", message)
                    .label(tables.spec[parameter].span, "this parameter is primed")
                    .help("prime the argument where the operator is used instead");
                tables.report(error);
            }
        }
    }
}
