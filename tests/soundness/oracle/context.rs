//! Section 17.5: what each name means at a place in a module.

use std::cell::OnceCell;
use std::rc::{Rc, Weak};

use super::term::{Symbol, Term};
use language::proof::FactKind;
use language::spec::SymbolKind;
use language::syntax::Parsed;
use language::syntax::tree::{
    self, Bound, Declaration, Definition, ExprId, Expressions, Instance, Sequent, Unit,
};

#[derive(Clone)]
pub(super) enum Meaning<'a> {
    Term(Term),
    Operator(Rc<Defined<'a>>),
    /// Declared `RECURSIVE`: the definition that comes later.
    Declared(Rc<OnceCell<Weak<Defined<'a>>>>),
    Fact(&'a Sequent<'a>, Context<'a>),
    Module(Rc<Module<'a>>),
    /// `I(p) == INSTANCE M`
    Instance(&'a [Declaration<'a>], &'a Instance<'a>, Context<'a>),
    /// What an `INSTANCE` without a name brings.
    Instantiated(Rc<Meaning<'a>>, &'a Instance<'a>, Context<'a>),
}

pub(super) struct Defined<'a> {
    pub(super) parameters: &'a [Declaration<'a>],
    /// Of `f[x \in S] == e`: its name and its bounds.
    pub(super) function: Option<(&'a str, &'a [Bound<'a>])>,
    pub(super) body: ExprId,
    pub(super) context: Context<'a>,
}

#[derive(Clone)]
pub(super) struct Context<'a> {
    pub(super) expressions: &'a Expressions<'a>,
    latest: Option<Rc<(&'a str, Meaning<'a>, Context<'a>)>>,
}

impl<'a> Context<'a> {
    pub(super) fn with(&self, name: &'a str, meaning: Meaning<'a>) -> Self {
        Self { latest: Some(Rc::new((name, meaning, self.clone()))), ..*self }
    }

    pub(super) fn with_terms(
        &self,
        names: impl IntoIterator<Item = &'a str>,
        terms: &[Term],
    ) -> Self {
        let add = |context: Self, (name, term): (_, &Term)| {
            context.with(name, Meaning::Term(term.clone()))
        };
        names.into_iter().zip(terms).fold(self.clone(), add)
    }

    pub(super) fn get(&self, name: &str) -> Option<&Meaning<'a>> {
        let (latest, meaning, earlier) = &**self.latest.as_ref()?;
        if *latest == name { Some(meaning) } else { earlier.get(name) }
    }

    pub(super) fn module(&self, name: &str) -> Option<&Rc<Module<'a>>> {
        if let Meaning::Module(module) = self.get(name)? { Some(module) } else { None }
    }

    /// The names that a definition adds.
    fn definition(&self, definition: &'a Definition<'a>) -> Vec<(&'a str, Meaning<'a>)> {
        let define = |name: &'a str, parameters, function, body| {
            let defined = Rc::new(Defined { parameters, function, body, context: self.clone() });
            match self.get(name) {
                // No book says whether such a function is a bound name in its body.
                Some(Meaning::Declared(_)) if function.is_some() => return Vec::new(),
                Some(Meaning::Declared(later)) => drop(later.set(Rc::downgrade(&defined))),
                Some(Meaning::Term(_)) | None => {}
                Some(_) => return Vec::new(),
            }
            vec![(name, Meaning::Operator(defined))]
        };
        match definition {
            Definition::Recursive(declared) => {
                declared.iter().map(|it| (it.name.text, Meaning::Declared(Rc::default()))).collect()
            }
            Definition::Function(name, bounds, body) => {
                define(name.text, &[], Some((name.text, &bounds[..])), *body)
            }
            Definition::Operator(name, parameters, body) => {
                define(name.text, parameters, None, *body)
            }
            Definition::Instance(name, parameters, instance) => {
                vec![(name.text, Meaning::Instance(parameters, instance, self.clone()))]
            }
        }
    }

    pub(super) fn with_definitions(&self, definitions: &'a [Definition<'a>]) -> Self {
        let mut context = self.clone();
        for definition in definitions {
            for (name, meaning) in context.definition(definition) {
                context = context.with(name, meaning);
            }
        }
        context
    }
}

#[derive(Clone, Copy)]
pub(super) struct Declared<'a> {
    pub(super) name: &'a str,
    pub(super) symbol: Symbol,
    pub(super) arity: usize,
}

pub(super) struct Module<'a> {
    /// The constants and variables, with those of the modules that it extends.
    pub(super) declared: Vec<Declared<'a>>,
    pub(super) exported: Vec<(&'a str, Meaning<'a>)>,
    /// Its `ASSUME`s and `AXIOM`s, with those of the modules that it extends.
    pub(super) assumptions: Vec<Rc<Fact<'a>>>,
    /// The `AXIOM`s of the modules that it instantiates, as those state them.
    borrowed: Vec<Rc<Fact<'a>>>,
    /// At its end.
    pub(super) context: Context<'a>,
}

pub(super) struct Fact<'a> {
    pub(super) file: &'a str,
    pub(super) module: &'a str,
    pub(super) name: &'a str,
    pub(super) kind: FactKind,
    pub(super) statement: &'a Sequent<'a>,
    pub(super) context: Context<'a>,
    /// Those before it, also in the modules around it.
    pub(super) assumptions: Vec<Rc<Fact<'a>>>,
    /// The `AXIOM`s of the modules that are instantiated before it, as those state them.
    pub(super) borrowed: Vec<Rc<Fact<'a>>>,
}

/// The modules of some files, and every named fact in them.
#[derive(Default)]
pub(super) struct Library<'a> {
    pub(super) modules: Vec<(&'a str, Rc<Module<'a>>)>,
    pub(super) nested: Vec<Rc<Module<'a>>>,
    pub(super) facts: Vec<Rc<Fact<'a>>>,
}

impl<'a> Library<'a> {
    /// A file may use those that were added before it.
    pub(super) fn add(&mut self, file: &'a Parsed<'a>) {
        let Some(text) = &file.module else { return };
        let mut context = Context { expressions: &file.expressions, latest: None };
        for (name, module) in &self.modules {
            context = context.with(name, Meaning::Module(module.clone()));
        }
        let module = self.read(text.name.text, text, context, None);
        self.modules.push((text.name.text, module));
    }

    fn read(
        &mut self,
        file: &'a str,
        text: &'a tree::Module<'a>,
        context: Context<'a>,
        outer: Option<(&[Rc<Fact<'a>>], &Module<'a>)>,
    ) -> Rc<Module<'a>> {
        let (declared, exported, assumptions, borrowed) = Default::default();
        let mut module = Module { declared, exported, assumptions, borrowed, context };
        let around = outer.map_or(&[][..], |(around, _)| around);
        module.borrowed.extend(outer.iter().flat_map(|(_, outer)| outer.borrowed.iter().cloned()));
        for name in &text.extends {
            let Some(extended) = module.context.module(name.text).cloned() else { continue };
            extended.declared.iter().for_each(|declared| module.declare(*declared));
            module.define(false, extended.exported.clone());
            module.assumptions.extend(extended.assumptions.iter().cloned());
            module.borrowed.extend(extended.borrowed.iter().cloned());
        }
        for unit in &text.units {
            let context = module.context.clone();
            if let Unit::Instance { instance, .. }
            | Unit::Define { definition: Definition::Instance(_, _, instance), .. } = unit
                && let Some(inner) = context.module(instance.module.text)
            {
                let axioms = inner.assumptions.iter().filter(|it| it.kind == FactKind::Axiom);
                module.borrowed.extend(axioms.chain(&inner.borrowed).cloned());
            }
            match unit {
                Unit::Declare(kind, declarations) => {
                    for Declaration { name, arity } in declarations {
                        let symbol = Symbol::fresh(matches!(kind, SymbolKind::Variable));
                        module.declare(Declared { name: name.text, symbol, arity: *arity });
                    }
                }
                Unit::Define { local, definition } => {
                    module.define(*local, context.definition(definition));
                }
                Unit::Instance { local, instance } => {
                    let Some(inner) = context.module(instance.module.text) else { continue };
                    let brought = inner.exported.iter().map(|(name, meaning)| {
                        let meaning = Rc::new(meaning.clone());
                        (*name, Meaning::Instantiated(meaning, instance, context.clone()))
                    });
                    module.define(*local, brought.collect());
                }
                Unit::Fact(tree::Fact { kind, name, statement, .. }) => {
                    let name = name.map_or("", |name| name.text);
                    module.define(false, vec![(name, Meaning::Fact(statement, context.clone()))]);
                    let fact = Rc::new(Fact {
                        file,
                        module: text.name.text,
                        name,
                        kind: *kind,
                        statement,
                        context,
                        assumptions: [around, &module.assumptions].concat(),
                        borrowed: module.borrowed.clone(),
                    });
                    module.assumptions.extend((*kind != FactKind::Theorem).then(|| fact.clone()));
                    self.facts.push(fact);
                }
                Unit::Module(inner) => {
                    let around = [around, &module.assumptions].concat();
                    let read = self.read(file, inner, context, Some((&around, &module)));
                    self.nested.push(read.clone());
                    module.define(true, vec![(inner.name.text, Meaning::Module(read))]);
                }
                Unit::Use(_) | Unit::Hide(_) => {}
            }
        }
        Rc::new(module)
    }
}

impl<'a> Module<'a> {
    fn declare(&mut self, declared: Declared<'a>) {
        let term = declared.symbol.operator(declared.arity);
        self.context = self.context.with(declared.name, Meaning::Term(term));
        self.declared.push(declared);
    }

    /// Of two meanings of one name, the first is kept.
    fn define(&mut self, local: bool, meanings: Vec<(&'a str, Meaning<'a>)>) {
        for (name, meaning) in meanings {
            let known = self.context.get(name);
            // A `RECURSIVE` declaration gives way to its definition.
            if known.is_none_or(|known| matches!(known, Meaning::Declared(_))) {
                self.exported.retain(|(exported, _)| *exported != name);
                self.context = self.context.with(name, meaning.clone());
                self.exported.extend((!local).then_some((name, meaning)));
            }
        }
    }

    pub(super) fn export(&self, name: &str) -> Option<&Meaning<'a>> {
        self.exported.iter().find(|(exported, _)| *exported == name).map(|(_, meaning)| meaning)
    }
}
