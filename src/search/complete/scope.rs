//! Untrusted. What a proof may name: the facts and the definitions in scope at one step.

use std::sync::{Arc, OnceLock};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::formula::{self, NameId, Symbol, conjuncts, head, name_of, premises, symbols};
use crate::goal::{Goal, Known};
use crate::proof::Citation;
use crate::site::Site;
use crate::tuning::{cap, relevance};
use checker::obligation::{Hypothesis, Label, Obligation, Outline};
use kernel::{Level, Modality, Op, Role, Term, Terms};
use language::proof::FactKind;
use language::spec::{DefinitionId, FactId, ModuleId, Name, Spec};
use notation::formula::{Printer, Style};
use prover::{Citable, Proofs, subterms};

const PRAGMAS: [&str; 2] = ["PTL", "ExpandENABLED"];

/// An index into [`Scope::facts`].
pub(crate) type FactIndex = usize;

pub(crate) struct Scope {
    pub(crate) facts: Vec<Fact>,
    /// By the index of the name. The names that a new proof introduces come after these.
    names: Vec<Meaning>,
    /// In how many facts each symbol occurs.
    pub(crate) frequency: FxHashMap<Symbol, u32>,
    /// The module's state predicates, any of which may be an invariant.
    pub(crate) predicates: Vec<Term>,
    /// The words that a new name must not take.
    pub(crate) taken: FxHashSet<String>,
    pub(crate) style: Style,
    /// Those of [`PRAGMAS`] that the module has imported.
    pub(crate) pragmas: Vec<&'static str>,
}

pub(crate) struct Fact {
    pub(crate) formula: Term,
    pub(crate) modality: Modality,
    pub(crate) citation: Arc<str>,
    pub(crate) sort: Sort,
    /// It says of the next state what the cited theorem says of every state, so it needs a step.
    pub(crate) is_primed: bool,
    /// The `BY` that is being replaced cited it.
    pub(crate) was_cited: bool,
    pub(crate) symbols: Vec<Symbol>,
    pub(crate) conclusion: Vec<Symbol>,
    /// The actions that it assumes by name, and the predicates that it assumes of the next state.
    pub(crate) actions: Vec<Symbol>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Sort {
    /// An assumption, or a theorem about particular constants.
    Assumption,
    /// A theorem about the specification, or an earlier step.
    Theorem,
    /// A theorem of a module without parameters, such as those about sequences.
    General,
    /// A theorem about numbers alone. The prover seldom needs one, and tries it on every number.
    Arithmetic,
    /// It concludes `P(x)` for any operator `P`.
    Induction,
    Temporal,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Unfolding {
    Never,
    Cited,
    /// `USE` has made it usable.
    Always,
}

struct Meaning {
    unfolding: Unfolding,
    /// Whether the step can spell it.
    is_writable: bool,
    /// A proof introduced it.
    is_local: bool,
    /// A module without parameters defines it.
    is_general: bool,
    symbols: OnceLock<Vec<Symbol>>,
    is_implicit: OnceLock<bool>,
}

impl Scope {
    /// The scope and the goal of the last obligation of [`Site::probe`]. No fact is `failed`.
    pub(crate) fn of(
        spec: &Spec,
        site: &Site,
        failed: &FxHashSet<FactId>,
        cited: &[&str],
    ) -> Option<(Self, Goal)> {
        let outline = Outline::of(spec);
        let outline = outline.with_facts(spec);
        let (obligation, probe) = site.probed(spec, outline)?;
        let (proofs, mut terms) = (Proofs::of(spec), outline.terms.clone());
        let names = (0..terms.names.len() as NameId)
            .map(|index| meaning(spec, outline, &proofs, obligation, &mut terms, index));
        let symbols_here = spec.symbols.iter().filter(|symbol| site.may_see(symbol.span));
        let defined_here = spec.definitions.iter().filter(|it| site.may_see(it.span));
        let words = (spec[spec.root].names.keys())
            .chain(symbols_here.map(|symbol| &symbol.name))
            .chain(defined_here.map(|definition| &definition.name));
        let is_pragma = |name: &&str| matches!(spec[spec.root].names.get(*name), Some(&Name::Definition(id)) if spec[id].built_in);
        let mut scope = Self {
            facts: Vec::new(),
            names: names.collect(),
            frequency: FxHashMap::default(),
            predicates: Vec::new(),
            taken: words.map(|word| word.split('!').next().unwrap_or(word).to_owned()).collect(),
            style: Style::of(spec),
            pragmas: PRAGMAS.into_iter().filter(is_pragma).collect(),
        };
        let listed = formula::sides(&terms, Op::Equal, probe.formula.term.ok()?)?[0];
        let listed = terms.arguments(listed).iter().copied();
        scope.predicates = listed.filter(|&it| scope.is_boolean(&terms, it)).collect();

        let mut known = Vec::new();
        for hypothesis in obligation.hypotheses.iter() {
            known.push(Known::given(hypothesis.formula.term.ok()?, hypothesis.modality, None));
        }
        let usable: FxHashSet<_> = obligation.hypotheses.iter().map(|fact| fact.name).collect();
        let own = Some(Label::Fact(site.theorem));
        let earlier = Vec::from_iter(outline.facts.iter().take_while(|fact| fact.name != own));
        let nearest = earlier[earlier.len().saturating_sub(cap::FACTS)..].iter().copied();
        let steps = obligation.uncited().filter(|step| matches!(step.name, Some(Label::Step(_))));
        for fact in nearest.filter(|fact| !usable.contains(&fact.name)).chain(steps) {
            let (Some(label), Ok(formula)) = (fact.name, fact.formula.term) else { continue };
            let spelling = proofs.spelling(Citable::Fact(label));
            match (label, spelling) {
                (Label::Fact(id), _) if failed.contains(&id) => {}
                (Label::Fact(id), _) => scope.add_fact(spec, &mut terms, id, formula, spelling),
                (Label::Step(_), _) if fact.name == probe.name => {}
                (Label::Step(id), Some(name)) if site.assuming.contains(&id) => {
                    known.push(Known::given(formula, fact.modality, Some(Citation::of(name))))
                }
                (Label::Step(_), Some(name)) => scope.add_step(&terms, fact, formula, name),
                (Label::Step(_), None) => {}
            }
        }
        for fact in &mut scope.facts {
            fact.was_cited = !fact.is_primed && cited.contains(&&*fact.citation);
            fact.symbols.iter().for_each(|&it| *scope.frequency.entry(it).or_default() += 1);
        }
        let goal = Goal::new(terms, known, obligation.goal.term.ok()?, probe.modality);
        Some((scope, goal))
    }

    fn add_step(&mut self, terms: &Terms, step: &Hypothesis, formula: Term, name: &str) {
        let is_temporal = terms.level(formula) == Level::Temporal;
        let sort = if is_temporal { Sort::Temporal } else { Sort::Theorem };
        self.facts.push(Fact { modality: step.modality, ..Fact::new(terms, formula, name, sort) });
    }

    fn add_fact(
        &mut self,
        spec: &Spec,
        terms: &mut Terms,
        id: FactId,
        formula: Term,
        name: Option<&str>,
    ) {
        let fact = &spec[id];
        let is_assumed = fact.kind != FactKind::Theorem;
        // A fact without a name is cited by stating it again.
        let restated = || {
            let text = Some(spec.sources.text(fact.statement.goal.span).to_owned());
            let is_plain = fact.instance.is_none() && fact.statement.assumptions.is_empty();
            let printed = self.printer(terms).text(terms, formula).filter(|_| is_plain)?;
            text.filter(|text| !text.contains('\n'))
                .or(Some(format!("({})", printed.replace('\n', "\n "))))
        };
        let Some(citation) = name.map(String::from).or_else(restated) else { return };
        // An instance's assumption is among its own premises, so it says nothing.
        if fact.instance.is_some() && fact.kind == FactKind::Assumption {
            return;
        }

        let is_schema = matches!(terms.op(formula), Op::Schema { .. });
        let is_particular = !is_schema && terms.op(formula) != Op::Forall;
        let sort = match terms.level(formula) {
            Level::Temporal => Sort::Temporal,
            _ if is_schema && matches!(terms.op(premises(terms, formula).1), Op::Bound { .. }) => {
                Sort::Induction
            }
            _ if is_general(spec, fact.module) => Sort::General,
            Level::Constant if is_assumed || is_particular => Sort::Assumption,
            Level::Constant if is_about_numbers(terms, formula) => Sort::Arithmetic,
            _ => Sort::Theorem,
        };
        self.facts.push(Fact::new(terms, formula, &citation, sort));
        if terms.level(formula) == Level::State && !is_schema {
            let next = formula::primed(terms, formula);
            self.facts.push(Fact { is_primed: true, ..Fact::new(terms, next, &citation, sort) });
        }
    }

    pub(crate) fn unfolding(&self, terms: &Terms, name: NameId) -> Unfolding {
        match self.names.get(name as usize) {
            Some(meaning) => meaning.unfolding,
            None if terms.names[name as usize].body.is_some() => Unfolding::Cited,
            None => Unfolding::Never,
        }
    }

    /// Whether a proof introduced the name, as `NEW` does.
    pub(crate) fn is_local(&self, name: NameId) -> bool {
        self.names.get(name as usize).is_none_or(|meaning| meaning.is_local)
    }

    /// The symbols in the body of a definition.
    pub(crate) fn inside(&self, terms: &Terms, name: NameId) -> std::borrow::Cow<'_, [Symbol]> {
        let own = || {
            let body = prover::body(&terms.names[name as usize]);
            body.map(|body| symbols(terms, body)).unwrap_or_default()
        };
        match self.names.get(name as usize) {
            Some(meaning) => meaning.symbols.get_or_init(own).into(),
            None => own().into(),
        }
    }

    /// The body of a definition, without its parameters.
    fn body(&self, terms: &Terms, name: NameId) -> Option<Term> {
        let body = terms.names[name as usize].body;
        Some(terms.open(body.filter(|_| self.unfolding(terms, name) != Unfolding::Never)?).1)
    }

    pub(crate) fn is_boolean(&self, terms: &Terms, term: Term) -> bool {
        let body = head(terms, term).and_then(|name| terms.names[name as usize].body);
        terms.op(term).is_boolean()
            || body.is_some_and(|body| self.is_boolean(terms, terms.open(body).1))
    }

    /// Whether it names a formula about one state, and has no parameter.
    pub(crate) fn is_predicate(&self, terms: &Terms, name: NameId) -> bool {
        let own = &terms.names[name as usize];
        own.level == Level::State
            && own.parameters.is_empty()
            && self.body(terms, name).is_some_and(|body| self.is_boolean(terms, body))
    }

    /// The predicates that a predicate has as conjuncts.
    pub(crate) fn members(&self, terms: &Terms, name: NameId) -> Vec<NameId> {
        let body = self.body(terms, name).filter(|_| self.is_predicate(terms, name));
        let parts = body.map(|body| conjuncts(terms, body)).unwrap_or_default();
        let names = parts.into_iter().filter_map(|part| head(terms, part));
        names.filter(|&member| self.is_predicate(terms, member)).collect()
    }

    /// Whether a good share of the formula's conjuncts give the types of variables.
    pub(crate) fn gives_types(&self, terms: &Terms, formula: Term) -> bool {
        let named = head(terms, formula).filter(|&name| self.is_predicate(terms, name));
        let parts = conjuncts(terms, named.and_then(|it| self.body(terms, it)).unwrap_or(formula));
        let is_type = |part: &&Term| {
            let (Op::In | Op::Subseteq, &[value, _]) = (terms.op(**part), terms.arguments(**part))
            else {
                return false;
            };
            head(terms, value).is_some_and(|name| terms.names[name as usize].variable)
        };
        parts.iter().filter(is_type).count() * relevance::CONJUNCTS_PER_TYPE >= parts.len()
    }

    /// Whether it is defined by choice or by recursion, so that theorems say more than its body.
    pub(crate) fn is_implicit(&self, terms: &Terms, name: NameId) -> bool {
        *self.names.get(name as usize).map_or(&false, |meaning| {
            meaning.is_implicit.get_or_init(|| {
                let (own, inside) = (&terms.names[name as usize], self.inside(terms, name));
                let mut general =
                    inside.iter().copied().filter_map(name_of).filter(|&it| self.is_general(it));
                matches!(own.role, Role::Cyclic { .. })
                    || (own.level <= Level::State
                        && !self.is_predicate(terms, name)
                        && inside.contains(&(Op::Choose, false)))
                    || (self.has_theory(name) && general.any(|it| self.is_implicit(terms, it)))
            })
        })
    }

    /// Whether a general theorem mentions it.
    fn has_theory(&self, index: NameId) -> bool {
        let symbol = (Op::Name { index, primed: false }, false);
        self.facts.iter().any(|fact| fact.sort == Sort::General && fact.symbols.contains(&symbol))
    }

    pub(crate) fn is_general(&self, name: NameId) -> bool {
        self.names.get(name as usize).is_some_and(|meaning| meaning.is_general)
    }

    pub(crate) fn printer<'a>(&'a self, terms: &'a Terms) -> Writer<'a> {
        let printer = Printer::new(terms).avoiding(self.taken.iter().cloned());
        Writer { scope: self, printer: printer.styled(&self.style) }
    }
}

/// Writes the formulas that the step can spell.
pub(crate) struct Writer<'a> {
    scope: &'a Scope,
    printer: Printer<'a>,
}

impl Writer<'_> {
    fn can_spell(&self, terms: &Terms, term: Term) -> bool {
        let names =
            subterms(terms, [term]).into_iter().filter_map(|it| name_of((terms.op(it), false)));
        names.filter_map(|name| self.scope.names.get(name as usize)).all(|it| it.is_writable)
    }

    pub(crate) fn text(&self, terms: &Terms, term: Term) -> Option<String> {
        self.printer.text(term).filter(|_| self.can_spell(terms, term))
    }

    pub(crate) fn definition(&self, terms: &Terms, name: NameId) -> Option<String> {
        let body = terms.names[name as usize].body?;
        self.printer.definition(name).filter(|_| self.can_spell(terms, body))
    }
}

impl Fact {
    fn new(terms: &Terms, formula: Term, citation: &str, sort: Sort) -> Self {
        let (assumed, conclusion) = premises(terms, formula);
        let named =
            assumed.into_iter().filter(|&it| terms.level(it) == Level::Action).filter_map(|it| {
                Some((
                    Op::Name { index: head(terms, it)?, primed: false },
                    terms.op(it) == Op::Prime,
                ))
            });
        Self {
            formula,
            modality: Modality::Always,
            citation: citation.into(),
            sort,
            is_primed: false,
            was_cited: false,
            symbols: symbols(terms, formula),
            conclusion: symbols(terms, conclusion),
            actions: named.collect(),
        }
    }
}

fn is_general(spec: &Spec, module: ModuleId) -> bool {
    module != spec.root && spec[module].parameters.is_empty()
}

fn is_about_numbers(terms: &Terms, formula: Term) -> bool {
    use Op::{Add, Int, Interval, Less, LessEqual, Multiply, Nat, Negate, Subtract};
    symbols(terms, formula).into_iter().all(|(op, _)| match op {
        Op::Name { index, .. } => {
            let name = &terms.names[index as usize];
            name.parameters.is_empty() && name.body.is_none()
        }
        _ => matches!(
            op,
            Nat | Int | Interval | Add | Subtract | Negate | Multiply | Less | LessEqual
        ),
    })
}

/// Also labels the name as the root module spells it.
fn meaning(
    spec: &Spec,
    outline: &Outline,
    proofs: &Proofs,
    obligation: &Obligation,
    terms: &mut Terms,
    index: NameId,
) -> Meaning {
    let (root, name) = (&spec[spec.root], &mut terms.names[index as usize]);
    let (has_body, (symbols, is_implicit)) = (prover::body(name).is_some(), Default::default());
    let Some(&id) = outline.definitions.get(&index) else {
        // A recursive operator inside `LET` has a body, and no definition to cite.
        let unfolding = if has_body { Unfolding::Always } else { Unfolding::Never };
        let is_word = name.label.chars().all(|c| c.is_alphanumeric() || c == '_');
        let is_local = !root.names.contains_key(&name.label);
        return Meaning {
            unfolding,
            is_writable: !is_local || (is_word && !has_body),
            is_local,
            is_general: false,
            symbols,
            is_implicit,
        };
    };
    let spelling = proofs.spelling(Citable::Definition(id));
    spelling.into_iter().for_each(|spelling| name.label = spelling.into());
    // `DEF` of a name also unfolds the copy that stands under an instance's `ENABLED`.
    let is_copy = |other: &DefinitionId| spec.original(*other) == spec.original(id);
    let has_twin = matches!(root.names.get(&name.label), Some(Name::Definition(it)) if is_copy(it));
    let unfolding = match name.role {
        _ if obligation.usable.contains(&id) => Unfolding::Always,
        Role::BuiltIn(_) => Unfolding::Never,
        _ if has_body && (spelling.is_some() || has_twin) => Unfolding::Cited,
        _ => Unfolding::Never,
    };
    // The arguments of an instance stand inside the name, as in `I(a)!Op`.
    let is_plain = spec[id].parameters.len() == spec[spec.original(id)].parameters.len();
    Meaning {
        unfolding,
        is_writable: spelling.is_some() && is_plain,
        is_local: false,
        is_general: is_general(spec, spec[id].module),
        symbols,
        is_implicit,
    }
}
