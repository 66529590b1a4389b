//! Trusted. Finds, parses and resolves each module's file once.

use rustc_hash::FxHashMap;

use super::label::LabelScope;
use super::observer::Event;
use super::scope::{Meaning, Scope, module_key, nearest};
use super::{Loader, Resolver};
use crate::source::{Source, SourceId, Span};
use crate::spec::ModuleId;
use crate::syntax::tree::{Definition, Name, Unit};
use crate::tables::Tables;
use crate::{Diagnostic, Library, library, limits, standard, syntax};

const ROOT: SourceId = SourceId(0);

impl<'l> Loader<'l> {
    pub(crate) fn new(library: &'l dyn Library) -> Self {
        Self {
            tables: Tables::new(),
            library,
            interfaces: Vec::new(),
            files: Default::default(),
            appended: None,
            loading: Vec::new(),
            labels: Default::default(),
            function_arities: Default::default(),
            steps: Vec::new(),
            depth: 0,
            observer: None,
        }
    }

    /// Nothing if the file, or one that it imports, cannot be read as a module.
    pub(crate) fn root(&mut self, source: Source) -> Option<ModuleId> {
        let root = self.file(source)?;
        let (spec, lineage) = (&mut self.tables.spec, &self.interfaces[root.index()].lineage);
        let units: Vec<_> = lineage.iter().flat_map(|&id| spec[id].units.clone()).collect();
        spec.lineage = lineage.clone();
        let module = &mut spec.modules[root.index()];
        module.inherited = units.len() - module.units.len();
        module.units = units;
        Some(root)
    }

    fn file(&mut self, source: Source) -> Option<ModuleId> {
        let stem = source.name.rsplit_once('.').map_or(&*source.name, |(stem, _)| stem).to_owned();
        let id = self.tables.spec.sources.add(source);
        self.module(stem, id, 0)
    }

    fn module(&mut self, stem: String, source: SourceId, from: usize) -> Option<ModuleId> {
        let Source { text, built_in, .. } = self.tables.spec.sources.get(source).clone();
        let parsed = syntax::parse(source, &text, from);
        let observer = self.observer.as_mut().filter(|_| !parsed.errors.is_empty());
        let parsed = observer.and_then(|it| it.salvage(source, &text, from)).unwrap_or(parsed);
        let tree = parsed.module.filter(|_| parsed.errors.is_empty());
        parsed.errors.into_iter().for_each(|error| self.tables.report(error));
        let tree = tree?;
        parsed.warnings.into_iter().filter(|_| !built_in).for_each(|it| self.tables.report(it));
        if tree.name.text != stem {
            let message = format!("the module is `{}`, but its file is `{stem}`", tree.name.text);
            let error = Diagnostic::error("tlacert::module::misnamed", message)
                .label(tree.name.span, "named here")
                .help("a module and its file must have the same name");
            self.tables.report(error);
        }
        self.loading.push((stem, built_in));
        let mut resolver = Resolver {
            loader: self,
            expressions: &parsed.expressions,
            built_in,
            module: ModuleId(0),
            scope: Scope::default(),
            labels: LabelScope::outside(),
            at: None,
            instantiated: Vec::new(),
            clashes: Default::default(),
            incomplete: false,
        };
        let module = resolver.module(&tree, None);
        let complete = !resolver.incomplete;
        self.loading.pop();
        complete.then_some(module)
    }

    fn import(&mut self, name: Name, for_built_in: bool) -> Result<Option<ModuleId>, Diagnostic> {
        let key = (name.text.to_owned(), for_built_in);
        if let Some(known) = self.known(&key, name.span)? {
            return Ok(known);
        }
        let built_in = standard::text(name.text);
        let beside = if for_built_in { None } else { self.library.beside(name.text)? };
        let module = match (beside, built_in) {
            (Some(source), built_in) => {
                if built_in.is_some() {
                    self.tables.report(hides_built_in(name));
                }
                self.file(source)
            }
            (None, Some(_)) if !for_built_in => self.import(name, true)?,
            (None, Some(text)) => {
                let source = Source::new(format!("{}.tla", name.text), None, text);
                self.file(Source { built_in: true, ..source })
            }
            (None, None) => match self.library.elsewhere(name.text)? {
                Some(source) => self.file(source),
                None => match self.appended(name.text) {
                    Some(from) => self.module(name.text.to_owned(), ROOT, from),
                    None => self.file(library::source(name.text).ok_or_else(|| missing(name))?),
                },
            },
        };
        self.files.insert(key, module);
        Ok(module)
    }

    /// Where a module starts that follows the root module in its file.
    fn appended(&mut self, name: &str) -> Option<usize> {
        let text = &self.tables.spec.sources.get(ROOT).text;
        let appended = self.appended.get_or_insert_with(|| {
            let mut first = FxHashMap::default();
            for (name, from) in syntax::later_modules(text) {
                first.entry(name.to_owned()).or_insert(from);
            }
            first
        });
        appended.get(name).copied()
    }

    /// The result of an earlier import. The error is an import that cannot be started.
    fn known(
        &self,
        key: &(String, bool),
        span: Span,
    ) -> Result<Option<Option<ModuleId>>, Diagnostic> {
        if let Some(first) = self.loading.iter().position(|open| open == key) {
            let cycle = self.loading[first..].iter().chain([key]).map(|(name, _)| name.as_str());
            let message = format!("cyclic import: {}", cycle.collect::<Vec<_>>().join(" -> "));
            return Err(Diagnostic::error("tlacert::module::cycle", message)
                .label(span, "this closes the cycle")
                .help("move what the modules share into one that imports none of them"));
        }
        if self.loading.len() + self.depth > limits::DEPTH {
            return Err(limits::too_deep(span));
        }
        Ok(self.files.get(key).copied())
    }
}

impl Resolver<'_, '_, '_> {
    /// The nested module of that name, or else the one in a file.
    pub(super) fn import(&mut self, name: Name) -> Option<ModuleId> {
        self.tell(Event::Import(name));
        let module = self.find_module(name);
        self.tell(Event::Imported(name, module));
        module
    }

    fn find_module(&mut self, name: Name) -> Option<ModuleId> {
        let nested = self.scope.get(&module_key(name.text)).map(|entry| entry.meaning);
        if let Some(Meaning::Module(module)) = nested {
            return Some(module);
        }
        let module = self.loader.import(name, self.built_in).unwrap_or_else(|error| {
            let located = !error.labels.is_empty();
            self.report(if located { error } else { error.label(name.span, "imported here") });
            None
        });
        self.incomplete |= module.is_none();
        module
    }
}

fn hides_built_in(name: Name) -> Diagnostic {
    let message = format!("`{}.tla` beside the root module hides a built-in module", name.text);
    Diagnostic::warning("tlacert::module::hides_built_in", message)
        .label(name.span, "imported here")
        .help("it is read as an ordinary module; remove the file to use the built-in one")
}

fn missing(name: Name) -> Diagnostic {
    let text = name.text;
    let repository = standard::repository(text);
    let known = standard::NAMES.iter().copied().chain(library::names());
    let nearest = nearest(text, known).filter(|_| repository.is_none());
    let help = match (repository, nearest) {
        (Some(repository), _) => format!(
            "`{text}` is in {repository}; download it, then set TLA_LIBRARY to that folder or pass \
             it with `-I`"
        ),
        (_, Some(nearest)) => format!("did you mean `{nearest}`?"),
        _ => format!(
            "put `{text}.tla` beside the root module, or in a folder given by `-I` or TLA_LIBRARY"
        ),
    };
    Diagnostic::error("tlacert::module::missing", format!("cannot find the module `{text}`"))
        .label(name.span, "imported here")
        .help(help)
        .respelt(nearest)
}

/// The built-in module that defines a name.
pub(super) fn standard_home(name: &str) -> Option<&'static str> {
    standard::NAMES.iter().copied().find(|module| {
        let parsed = syntax::parse(SourceId(0), standard::text(module).unwrap_or_default(), 0);
        parsed.module.iter().flat_map(|module| &module.units).any(|unit| match unit {
            Unit::Define { local: false, definition: Definition::Operator(defined, ..) } => {
                defined.text == name
            }
            Unit::Fact(fact) => fact.name.is_some_and(|stated| stated.text == name),
            _ => false,
        })
    })
}
