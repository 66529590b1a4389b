//! Trusted. What `BY`, `USE` and `HIDE` name.

use super::Resolver;
use super::reference::{Blanks, Target};
use super::scope::Meaning;
use crate::proof::{Citation, Citations};
use crate::source::Span;
use crate::spec::{DefinitionId, FactId, ModuleId};
use crate::syntax::tree::{self, Cited, ExprId, Form, Name};

impl Resolver<'_, '_, '_> {
    pub(super) fn citations(&mut self, tree: &tree::Citations) -> Citations {
        let mut facts = Vec::new();
        for cited in &tree.facts {
            let (citation, span) = match *cited {
                Cited::Expr(id) => (self.cited_fact(id), self.span(id)),
                Cited::Module(name) => (self.cited_module(name).map(Citation::Module), name.span),
            };
            facts.extend(citation.map(|citation| (citation, span)));
        }
        let mut definitions = Vec::new();
        for cited in &tree.definitions {
            let (listed, span) = match *cited {
                Cited::Expr(id) => (self.cited_definitions(id), self.span(id)),
                Cited::Module(name) => (self.module_definitions(name), name.span),
            };
            definitions.extend(listed.into_iter().flatten().map(|id| (id, span)));
        }
        Citations { span: tree.span, only: tree.only, facts, definitions }
    }

    pub(super) fn hidden(&mut self, tree: &tree::Citations) -> Citations {
        let citations = self.citations(tree);
        for (citation, span) in &citations.facts {
            if matches!(citation, Citation::Formula(_)) {
                let message = "`HIDE` takes only the names of facts and steps";
                let help = "to hide a definition, write `HIDE DEF Name`";
                self.error("tlacert::proof::hide", *span, message, help);
            }
        }
        citations
    }

    fn cited_fact(&mut self, id: ExprId) -> Option<Citation> {
        if let Form::Reference(path) = &self.expressions[id].form
            && !self.is_language_name(path)
        {
            let target = self.target(path)?;
            if target.rest.is_empty() && target.segment.arguments.is_empty() {
                match target.meaning {
                    Meaning::Step(step) => return Some(Citation::Step(step)),
                    Meaning::Fact(fact) => return self.instantiated_fact(fact, &target),
                    _ => {}
                }
            }
        }
        Some(Citation::Formula(self.expr(id)))
    }

    fn instantiated_fact(&mut self, fact: FactId, target: &Target) -> Option<Citation> {
        if target.instances.iter().all(|(_, segment, _)| segment.arguments.is_empty()) {
            return Some(Citation::Fact(fact, Vec::new()));
        }
        let arguments = self.instance_arguments(target, &mut Blanks::new(Vec::new()))?;
        let instance = self.loader.tables.spec[fact].instance.as_ref();
        let parameters = instance.map_or(Vec::new(), |instance| instance.parameters.clone());
        for (parameter, argument) in parameters.into_iter().zip(&arguments) {
            let limit = self.loader.tables.usage(parameter).limit;
            self.tables().require_level(argument, limit);
            self.require_leibniz(argument);
        }
        Some(Citation::Fact(fact, arguments))
    }

    fn cited_definitions(&mut self, id: ExprId) -> Option<Vec<DefinitionId>> {
        let span = self.span(id);
        let path = match &self.expressions[id].form {
            Form::Reference(path) if !self.is_language_name(path) => path,
            _ => return self.not_a_definition(span),
        };
        let target = self.target(path)?;
        match target.meaning {
            _ if !target.rest.is_empty() => self.not_a_definition(span),
            Meaning::Definition(_) | Meaning::Fact(_) => {
                Some(self.definitions_named(&target.spelling, target.meaning))
            }
            Meaning::Instance(_) => {
                let prefix = format!("{}!", target.spelling);
                let names = self.scope.all().filter(|(name, _)| name.starts_with(&prefix));
                Some(names.flat_map(|(name, e)| self.definitions_named(name, e.meaning)).collect())
            }
            Meaning::Step(step) => Some(self.loader.steps[step.index()].definitions.clone()),
            _ => self.not_a_definition(span),
        }
    }

    /// A definition, and the copies of it that stand under an instance's `ENABLED`.
    fn definitions_named(&self, spelling: &str, meaning: Meaning) -> Vec<DefinitionId> {
        let tables = &self.loader.tables;
        let definition = match meaning {
            Meaning::Definition(id) => Some(id),
            Meaning::Fact(id) => tables.spec[id].definition,
            _ => None,
        };
        let all = |id| [id].into_iter().chain(tables.shadow_copies(id, spelling));
        definition.into_iter().flat_map(all).collect()
    }

    /// The definitions in scope whose text is in that module.
    fn module_definitions(&mut self, name: Name) -> Option<Vec<DefinitionId>> {
        let module = self.cited_module(name)?;
        let all = self.scope.all().flat_map(|(name, e)| self.definitions_named(name, e.meaning));
        Some(all.filter(|&id| self.loader.tables.spec[id].module == module).collect())
    }

    /// The module being resolved, or one that it extends or has instantiated.
    fn cited_module(&mut self, name: Name) -> Option<ModuleId> {
        let spec = &self.loader.tables.spec;
        let extended = self.loader.interfaces[self.module.index()].lineage.iter();
        let known = extended.chain([&self.module]).chain(&self.instantiated);
        let module = known.copied().find(|&id| *spec[id].name == *name.text);
        if module.is_none() && !self.incomplete {
            let message = format!("the module `{}` is not imported here", name.text);
            let help = "cite this module, or one that it extends or instantiates";
            self.error("tlacert::proof::module", name.span, message, help);
        }
        module
    }

    fn not_a_definition<T>(&mut self, span: Span) -> Option<T> {
        let help = "`DEF` takes the names of defined operators; facts go before it";
        self.error("tlacert::proof::def", span, "this is not the name of a definition", help);
        None
    }
}
