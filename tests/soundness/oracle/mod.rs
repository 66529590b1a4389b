//! An interpreter of TLA+ that follows chapters 16 and 17 of *Specifying Systems*, and shares only
//! the parser with the product. It substitutes, then evaluates. It knows no levels and reads no proof.
//!
//! It only ever refutes. Where it cannot be certain that a claim is false, it says nothing.

mod arithmetic;
mod context;
mod evaluate;
mod expand;
mod reference;
mod term;
mod tests;
mod value;

use std::rc::Rc;

use context::{Fact, Library, Meaning, Module};
use evaluate::{Open, refutes};
use expand::Expander;
use language::proof::FactKind;
use language::source::SourceId;
use language::syntax::{self, Parsed};
use reference::Target;
use term::{Head, Op, Term};

/// Files, each of which uses only those before it.
pub(super) struct Files<'a>(Vec<Parsed<'a>>);

impl<'a> Files<'a> {
    pub(super) fn parse(texts: &'a [String]) -> Self {
        Self(texts.iter().map(|text| syntax::parse(SourceId(0), text, 0)).collect())
    }

    pub(super) fn oracle(&self) -> Oracle<'_> {
        let mut library = Library::default();
        self.0.iter().for_each(|file| library.add(file));
        Oracle(library)
    }
}

/// A configuration of the last file, whose behaviours are those of `Spec`.
#[derive(Clone, Debug, Default)]
pub(super) struct Model {
    pub(super) settings: Vec<Setting>,
    /// The name of the formula that is checked.
    pub(super) checked: String,
    pub(super) is_invariant: bool,
}

/// `name = 1`, `name <- Other` or `name <- [Module] Other`
#[derive(Clone, Debug)]
pub(super) struct Setting {
    pub(super) name: String,
    pub(super) module: Option<String>,
    pub(super) value: String,
}

pub(super) struct Oracle<'a>(Library<'a>);

impl<'a> Oracle<'a> {
    /// Whether a theorem is false although the assumptions before it hold, and the axioms among
    /// `assumed`, which are written `Module!Name`. An `ASSUME` of another module excuses nothing.
    pub(super) fn refutes_theorem(&self, file: &str, name: &str, assumed: &[String]) -> bool {
        let assumed: Vec<_> = self.facts(assumed).collect();
        // That a theorem is true is more than a search for counterexamples can tell.
        if assumed.iter().any(|fact| fact.kind == FactKind::Theorem) {
            return false;
        }
        let Some(theorem) = self.theorem(file, name) else { return false };
        let mut axioms =
            Vec::from_iter(assumed.into_iter().filter(|it| it.kind == FactKind::Axiom));
        // An axiom of another file may stand for a like one that an instance brings into this.
        if axioms.iter().any(|axiom| axiom.file != file) {
            axioms.extend(&theorem.borrowed);
        }
        let hypotheses = Op::And.of(theorem.assumptions.iter().chain(axioms).map(|it| formula(it)));
        refutes(&Op::Always.of([hypotheses]).implies(formula(theorem)), Open::Anything)
    }

    /// Whether a theorem uses a `NEW` name of another, outside its scope.
    pub(super) fn is_meaningless(&self, file: &str, name: &str) -> bool {
        self.theorem(file, name).is_some_and(|theorem| formula(theorem).contains(&Head::Escaped))
    }

    fn theorem(&self, file: &str, name: &str) -> Option<&Rc<Fact<'a>>> {
        self.0.facts.iter().find(|fact| fact.file == file && fact.name == name)
    }

    fn facts(&self, names: &[String]) -> impl Iterator<Item = &Rc<Fact<'a>>> {
        let is = |fact: &Fact, name: &str| name.split_once('!') == Some((fact.module, fact.name));
        self.0.facts.iter().filter(move |fact| names.iter().any(|name| is(fact, name)))
    }

    /// Whether an `ASSUME` of the model is false, or a behaviour violates the checked formula.
    pub(super) fn refutes_model(&self, model: &'a Model) -> bool {
        self.claim(model).is_some_and(|claim| refutes(&claim, Open::Unknown))
    }

    fn claim(&self, model: &'a Model) -> Option<Term> {
        let (_, root) = self.0.modules.last()?;
        let (mut expander, mut constants) = (Expander::default(), Vec::new());
        for Setting { name, module, value } in &model.settings {
            let new = match value.parse() {
                Ok(number) => Meaning::Term(expand::number(number)),
                Err(_) => root.context.get(value)?.clone(),
            };
            let scope = module.as_ref().map_or(Some(root), |name| root.context.module(name))?;
            if let Some(declared) = scope.declared.iter().find(|declared| declared.name == name) {
                constants.push((declared.symbol, new));
                continue;
            }
            let target = match scope.context.get(name) {
                Some(meaning) => self.target(name, meaning)?,
                None => Target::BuiltIn(name),
            };
            expander.overrides.push((target, new));
        }
        let named = |name| expander.named(name, Vec::new(), &root.context);
        let checked = named(&model.checked);
        let checked = if model.is_invariant { Op::Always.of([checked]) } else { checked };
        let assumptions = root.assumptions.iter().filter(|it| it.kind == FactKind::Assumption);
        let assumptions = assumptions.map(|it| expander.sequent(it.statement, &it.context));
        let mut claim = Op::And.of(assumptions.chain([named("Spec").implies(checked)]));

        let value = |new| expander.named("", Vec::new(), &root.context.with("", new));
        let pairs: Vec<_> = constants.into_iter().map(|(old, new)| (old, value(new))).collect();
        // The value of one constant may use another.
        for _ in &pairs {
            claim = claim.substitute(&pairs);
        }
        let left = |it: &context::Declared| claim.contains(&Head::Symbol(it.symbol));
        let open = root.declared.iter().any(|it| !it.symbol.is_variable && left(it));
        (!open).then_some(claim)
    }

    /// As in TLC, an instance of a module with constants or variables makes new operators, and
    /// any other instance brings the module's own.
    fn target(&self, name: &str, meaning: &Meaning<'a>) -> Option<Target<'a>> {
        let (inner, instance, context) = match meaning {
            Meaning::Operator(defined) => return Some(Target::Definition(defined.clone())),
            Meaning::Instantiated(inner, instance, context) => (inner, instance, context),
            _ => return None,
        };
        if context.module(instance.module.text)?.declared.is_empty() {
            return self.target(name, inner);
        }
        // It is doubtful for an operator that began in a module without any.
        let is_plain = |it: &Rc<Module>| it.declared.is_empty() && it.export(name).is_some();
        let mut modules = self.0.modules.iter().map(|(_, it)| it).chain(&self.0.nested);
        (!modules.any(is_plain)).then(|| Target::Instantiated(inner.clone()))
    }
}

fn formula(fact: &Fact) -> Term {
    Expander::default().sequent(fact.statement, &fact.context)
}
