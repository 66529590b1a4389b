//! Untrusted. Watches the resolver, and writes an [`Index`] of what it does.

use rustc_hash::FxHashMap;

use super::{Declaration, Index, Names, Role, lenient};
use language::expr::Level;
use language::observer::{Event, Meaning, Observer, View};
use language::source::{SourceId, Span};
use language::spec::{ModuleId, Spec, SymbolKind};
use language::syntax::Parsed;
use language::syntax::tree::{Definition, ExprId, Name};

const ROOT: SourceId = SourceId(0);

#[derive(Default)]
pub(super) struct Indexer {
    pub(super) index: Index,
    pub(super) lenient: bool,
    pub(super) cursor: Option<u32>,
    /// By declaration: the defining name, the whole definition and its level.
    pub(super) bodies: FxHashMap<Span, (Span, Span, Level)>,
    pub(super) module_names: FxHashMap<ModuleId, Span>,
}

impl Observer for Indexer {
    fn observe(&mut self, event: Event, view: &View) {
        match event {
            Event::Step(span) => self.pass(span, view),
            Event::Mention(spelling, span) => {
                self.pass(span, view);
                view.declaration(spelling).into_iter().for_each(|it| self.mention(span, it));
            }
            Event::Binding(name, meaning) => {
                self.pass(name.span, view);
                self.binding(name, meaning, view.spec);
            }
            Event::Body(tree, span_of, level) => self.body(tree, span_of, level, view),
            Event::Module(name, span) => {
                self.pass(Span { start: span.end, ..span }, view);
                self.module_names.insert(view.module, name.span);
                self.declare(name, Role::Module, None, None);
                if view.module == ModuleId(0) {
                    self.index.top_level = names_in_scope(view);
                }
            }
            Event::Import(name) if name.span.source == ROOT => {
                let next = view.spec.sources.iter().count();
                self.index.imports.push((name.span, SourceId(next as u32)));
            }
            Event::Import(_) => {}
            Event::Imported(name, module) => {
                if let Some(&declared) = module.and_then(|module| self.module_names.get(&module)) {
                    self.mention(name.span, declared);
                }
            }
            Event::Substitution(module, given) => self.substitution(module, given, view),
        }
    }

    fn salvage<'s>(&mut self, source: SourceId, text: &'s str, from: usize) -> Option<Parsed<'s>> {
        self.index.damaged = true;
        self.lenient.then(|| lenient::parse(source, text, from))
    }

    fn finish(&mut self, spec: &Spec) {
        // The level of a recursive operator is settled only after its definition.
        let recursive = spec.definitions.iter().filter(|it| it.recursive && it.original.is_none());
        let settled: FxHashMap<_, _> =
            recursive.filter_map(|it| Some((it.span, it.body.as_ref()?.level))).collect();
        for (declared, (site, extent, level)) in self.bodies.drain() {
            if let Some(declaration) = self.index.declarations.get_mut(&declared) {
                declaration.role = Role::Operator;
                declaration.site = site;
                declaration.extent = Some(extent);
                declaration.level = Some(settled.get(&site).copied().unwrap_or(level));
            }
        }
        self.index.mentions.sort_unstable();
        self.index.mentions.dedup();
        self.index.sources = spec.sources.clone();
    }
}

fn names_in_scope(view: &View) -> Names {
    let names = view.names().filter(|(_, meaning, _)| !matches!(meaning, Meaning::Module(_)));
    names.map(|(name, _, span)| (name.clone(), span)).collect()
}

impl Indexer {
    /// Keeps the scope of the name at the cursor, or failing that, of the first place after it.
    fn pass(&mut self, span: Span, view: &View) {
        if let Some(cursor) = self.cursor.filter(|&at| span.source == ROOT && at < span.end)
            && (span.start <= cursor || self.index.at_cursor.is_none())
        {
            self.index.at_cursor = Some(names_in_scope(view));
        }
    }

    fn binding(&mut self, name: Name, meaning: Meaning, spec: &Spec) {
        let (role, extent, level) = match meaning {
            Meaning::Symbol(id) => match spec[id].kind {
                SymbolKind::Constant => (Role::Constant, None, Some(Level::Constant)),
                SymbolKind::Variable => (Role::Variable, None, Some(Level::State)),
                SymbolKind::New(level) => (Role::Bound, None, Some(level)),
                _ => (Role::Bound, None, Some(Level::State)),
            },
            Meaning::Fact(id) => {
                let fact = &spec[id];
                (Role::Fact(fact.kind), Some(fact.span), Some(fact.statement.goal.level))
            }
            Meaning::Local(_) => (Role::Bound, None, None),
            Meaning::Definition(_) => (Role::Operator, None, None),
            Meaning::Instance(_) => (Role::Instance, None, None),
            Meaning::Step(_) => (Role::Step, None, None),
            Meaning::Module(_) => return,
        };
        self.declare(name, role, extent, level);
    }

    fn body(
        &mut self,
        tree: &Definition,
        span_of: &dyn Fn(ExprId) -> Span,
        level: Level,
        view: &View,
    ) {
        let (name, first, body) = match tree {
            Definition::Operator(name, parameters, body) => {
                (name, parameters.first().map_or(name, |first| &first.name), body)
            }
            Definition::Function(name, _, body) => (name, name, body),
            _ => return,
        };
        let start = name.span.start.min(first.span.start);
        let declared = view.declaration(name.text).unwrap_or(name.span);
        let extent = Span { start, ..span_of(*body) };
        self.bodies.entry(declared).or_insert((name.span, extent, level));
        self.mention(name.span, declared);
    }

    /// The parameters of `module` that an `INSTANCE` names after `WITH`, and those it leaves out.
    fn substitution(&mut self, module: ModuleId, given: &[(Name, ExprId)], view: &View) {
        let spec = view.spec;
        let in_root = spec[view.module].span.source == ROOT;
        for parameter in spec[module].parameters.iter().map(|&id| &spec[id]) {
            let named = given.iter().find(|(name, _)| *name.text == *parameter.name);
            match (named, view.declaration(&parameter.name)) {
                (Some((name, _)), _) => self.mention(name.span, parameter.span),
                (None, Some(own)) if in_root => self.index.namesakes.push((parameter.span, own)),
                _ => {}
            }
        }
    }

    fn declare(&mut self, name: Name, role: Role, extent: Option<Span>, level: Option<Level>) {
        let declaration =
            Declaration { name: name.text.into(), role, site: name.span, extent, level };
        self.index.declarations.insert(name.span, declaration);
        self.mention(name.span, name.span);
    }

    /// What an `INSTANCE` substitutes unasked is looked up at the module's name, and is no mention.
    fn mention(&mut self, span: Span, declared: Span) {
        let is_module =
            self.index.declarations.get(&declared).is_some_and(|it| it.role == Role::Module);
        let is_import = self.index.imports.iter().any(|(import, _)| *import == span);
        if span.source == ROOT && (is_module || !is_import) {
            self.index.mentions.push((span, declared));
        }
    }
}
