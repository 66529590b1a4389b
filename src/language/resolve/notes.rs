//! Untrusted. Watches the resolver, and writes an [`Index`] of what it does.

use rustc_hash::FxHashMap;

use super::scope::Meaning;
use super::{Loader, Resolver};
use crate::language::Library;
use crate::language::expr::Level;
use crate::language::index::{Declaration, Index, Names, Role};
use crate::language::source::{SourceId, Span};
use crate::language::spec::{ModuleId, SymbolKind};
use crate::language::syntax::tree::{Definition, ExprId, Name};
use crate::language::syntax::{Parsed, lenient};

const ROOT: SourceId = SourceId(0);

#[derive(Default)]
pub(super) struct Notes {
    index: Index,
    lenient: bool,
    cursor: Option<u32>,
    /// By declaration: the defining name, the whole definition and its level.
    bodies: FxHashMap<Span, (Span, Span, Level)>,
    module_names: FxHashMap<ModuleId, Span>,
}

impl<'l> Loader<'l> {
    pub(crate) fn taking_notes(
        library: &'l dyn Library,
        lenient: bool,
        cursor: Option<u32>,
    ) -> Self {
        Self { notes: Some(Notes { lenient, cursor, ..Notes::default() }), ..Self::new(library) }
    }

    pub(crate) fn index(&mut self) -> Index {
        let Notes { mut index, bodies, .. } = self.notes.take().unwrap_or_default();
        let spec = &self.tables.spec;
        // The level of a recursive operator is settled only after its definition.
        let recursive = spec.definitions.iter().filter(|it| it.recursive && it.original.is_none());
        let settled: FxHashMap<_, _> =
            recursive.filter_map(|it| Some((it.span, it.body.as_ref()?.level))).collect();
        for (declared, (site, extent, level)) in bodies {
            if let Some(declaration) = index.declarations.get_mut(&declared) {
                declaration.role = Role::Operator;
                declaration.site = site;
                declaration.extent = Some(extent);
                declaration.level = Some(settled.get(&site).copied().unwrap_or(level));
            }
        }
        index.mentions.sort_unstable();
        index.mentions.dedup();
        Index { sources: spec.sources.clone(), ..index }
    }

    /// For [`crate::language::index::salvage`] alone, what can be read in place of a damaged text.
    pub(super) fn salvaged<'s>(
        &mut self,
        parsed: Parsed<'s>,
        source: SourceId,
        text: &'s str,
        from: usize,
    ) -> Parsed<'s> {
        let Some(notes) = self.notes.as_mut().filter(|_| !parsed.errors.is_empty()) else {
            return parsed;
        };
        notes.index.damaged = true;
        if notes.lenient { lenient::parse(source, text, from) } else { parsed }
    }
}

impl Resolver<'_, '_, '_> {
    fn note(&mut self, write: impl FnOnce(&mut Notes, &Self)) {
        if let Some(mut notes) = self.loader.notes.take() {
            write(&mut notes, self);
            self.loader.notes = Some(notes);
        }
    }

    fn names_in_scope(&self) -> Names {
        let names = self.scope.since(0).filter(|(_, it)| !matches!(it.meaning, Meaning::Module(_)));
        names.map(|(name, entry)| (name.clone(), entry.span)).collect()
    }

    /// Keeps the scope of the name at the cursor, or failing that, of the first place after it.
    pub(super) fn note_place(&mut self, span: Span) {
        self.note(|notes, this| {
            if let Some(cursor) = notes.cursor.filter(|&at| span.source == ROOT && at < span.end)
                && (span.start <= cursor || notes.index.at_cursor.is_none())
            {
                notes.index.at_cursor = Some(this.names_in_scope());
            }
        });
    }

    pub(super) fn note_mention(&mut self, spelling: &str, span: Span) {
        self.note_place(span);
        self.note(|notes, this| {
            if let Some(entry) = this.scope.get(spelling) {
                notes.mention(span, entry.span);
            }
        });
    }

    pub(super) fn note_binding(&mut self, name: Name, meaning: Meaning) {
        self.note_place(name.span);
        self.note(|notes, this| {
            let spec = &this.loader.tables.spec;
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
            notes.declare(name, role, extent, level);
        });
    }

    pub(super) fn note_body(&mut self, tree: &Definition, level: Level) {
        self.note(|notes, this| {
            let (name, first, body) = match tree {
                Definition::Operator(name, parameters, body) => {
                    (name, parameters.first().map_or(name, |first| &first.name), body)
                }
                Definition::Function(name, _, body) => (name, name, body),
                _ => return,
            };
            let start = name.span.start.min(first.span.start);
            let declared = this.scope.get(name.text).map_or(name.span, |entry| entry.span);
            let extent = Span { start, ..this.span(*body) };
            notes.bodies.entry(declared).or_insert((name.span, extent, level));
            notes.mention(name.span, declared);
        });
    }

    /// Comes after the module's last unit.
    pub(super) fn note_module(&mut self, name: Name, span: Span) {
        self.note_place(Span { start: span.end, ..span });
        self.note(|notes, this| {
            notes.module_names.insert(this.module, name.span);
            notes.declare(name, Role::Module, None, None);
            if this.module == ModuleId(0) {
                notes.index.top_level = this.names_in_scope();
            }
        });
    }

    /// Comes before the module is loaded.
    pub(super) fn note_import(&mut self, name: Name) {
        self.note(|notes, this| {
            if name.span.source == ROOT {
                let next = this.loader.tables.spec.sources.iter().count();
                notes.index.imports.push((name.span, SourceId(next as u32)));
            }
        });
    }

    pub(super) fn note_imported(&mut self, name: Name, module: Option<ModuleId>) {
        self.note(|notes, _| {
            if let Some(&declared) = module.and_then(|module| notes.module_names.get(&module)) {
                notes.mention(name.span, declared);
            }
        });
    }

    /// The parameters of `module` that an `INSTANCE` names after `WITH`, and those it leaves out.
    pub(super) fn note_substitution(&mut self, module: ModuleId, given: &[(Name, ExprId)]) {
        self.note(|notes, this| {
            let spec = &this.loader.tables.spec;
            let in_root = spec[this.module].span.source == ROOT;
            for parameter in spec[module].parameters.iter().map(|&id| &spec[id]) {
                let named = given.iter().find(|(name, _)| *name.text == *parameter.name);
                match (named, this.scope.get(&parameter.name)) {
                    (Some((name, _)), _) => notes.mention(name.span, parameter.span),
                    (None, Some(entry)) if in_root => {
                        notes.index.namesakes.push((parameter.span, entry.span));
                    }
                    _ => {}
                }
            }
        });
    }
}

impl Notes {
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
