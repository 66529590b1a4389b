//! Untrusted. The obligations of `induct` as an ordinary TLAPS proof, in a module of its own.

use rustc_hash::{FxHashMap, FxHashSet};

use checker::obligation::induction::{Action, Induction, Named, Question};
use checker::obligation::{Formula, Obligation};
use kernel::Op;
use language::expr::{Expr, Head, Kind};
use language::proof::FactKind;
use language::spec::{Name, Spec, SymbolKind};
use notation::Expression;
use notation::formula::Printer;
use notation::layout::{list, list_definition};
use notation::symbol::{ALWAYS, AND, IMPLIES, NOT_IN};

use crate::uses::{facts, is_visible};

/// How the module of a proof comes by the names that it speaks of.
pub struct Opening<'a> {
    pub extended: &'a str,
    /// The text of those that the extended module lacks.
    pub definitions: &'a str,
}

impl<'a> Opening<'a> {
    pub(super) fn of(spec: &'a Spec) -> Self {
        Self { extended: &spec[spec.root].name, definitions: "" }
    }
}

/// `None` if a part of the proof cannot be written as TLA+. `spec` is as written, unconfigured.
pub(super) fn module(
    name: &str,
    Opening { extended, definitions }: &Opening,
    spec: &Spec,
    question: &Question,
    induction: &Induction,
) -> Option<String> {
    let mut emitter = Emitter::new(spec, question, induction)?;
    emitter.line(format!("---- MODULE {name} ----\nEXTENDS {extended}, TLAPS\n"));
    emitter.text += definitions;
    emitter.assumptions();
    emitter.configuration()?;
    emitter.theorems()?;
    Some(emitter.text + "====\n")
}

struct Emitter<'a> {
    spec: &'a Spec,
    question: &'a Question<'a>,
    induction: &'a Induction,
    printer: Printer<'a>,
    /// The names of the module, and those added to it.
    taken: FxHashSet<String>,
    /// The facts and the definitions that every step uses.
    cited: Vec<String>,
    shared: Vec<String>,
    text: String,
}

impl<'a> Emitter<'a> {
    fn new(spec: &'a Spec, question: &'a Question, induction: &'a Induction) -> Option<Self> {
        let terms = &induction.outline.terms;
        let taken: FxHashSet<_> = spec[spec.root].names.keys().map(ToString::to_string).collect();
        let mut renamed = FxHashMap::default();
        for action in &induction.actions {
            let mut in_scope = taken.clone();
            for (constant, _) in &action.constants {
                let Op::Name { index, .. } = terms.op(*constant) else { return None };
                renamed.insert(index, fresh(&terms.names[index as usize].label, &mut in_scope));
            }
        }
        let spell = |index: u32| {
            let label = || terms.names[index as usize].label.to_string();
            renamed.get(&index).cloned().unwrap_or_else(label)
        };
        let printer = Printer::spelling(terms, spell).avoiding(taken.iter().cloned());
        let (cited, shared, text) = Default::default();
        let mut this = Self { spec, question, induction, printer, taken, cited, shared, text };
        this.shared = this.definitions(&[], question.invariants.iter().map(|named| &named.expr));
        Some(this)
    }

    fn line(&mut self, line: String) {
        self.text += &line;
        self.text.push('\n');
    }

    fn print(&self, formula: &Formula) -> Option<String> {
        self.printer.text(formula.term.ok()?)
    }

    /// Cites the assumptions, and never states one anew: a copy would outlive a change to its original.
    /// One without a name is cited with its whole module, unless that brings in more than assumptions.
    fn assumptions(&mut self) {
        let spec = self.spec;
        for fact in facts(spec) {
            if fact.kind != FactKind::Assumption || fact.instance.is_some() {
                continue;
            }
            let mut siblings = facts(spec).filter(|other| other.module == fact.module);
            let citation = match &fact.name {
                Some(name) => Some(name.to_string()),
                None if siblings.all(|other| other.kind == FactKind::Assumption) => {
                    Some(format!("MODULE {}", spec[fact.module].name))
                }
                None => self.lemma(&fact.statement.goal),
            };
            self.cited.extend(citation.filter(|it| !self.cited.contains(it)));
        }
    }

    /// The name of a new lemma that follows from the assumption, if this module has words for it.
    fn lemma(&mut self, assumption: &Expr) -> Option<String> {
        let (spec, mut is_sayable) = (self.spec, true);
        language::walk::each_node(assumption, &mut |node| {
            if let Kind::Apply(Head::Definition(id), _) = node.kind {
                is_sayable &= is_visible(spec, id);
            }
        });
        is_sayable.then_some(())?;
        // A question of its own gives the formula as written, whatever the configuration replaces.
        let question = Question {
            spec,
            init: assumption.clone(),
            next: assumption.clone(),
            invariants: Vec::new(),
            implied: vec![Named { name: String::new(), expr: assumption.clone() }],
            assumptions: Vec::new(),
            model_values: &[],
            config: None,
        };
        let outline = question.obligations().outline;
        let printer = Printer::new(&outline.terms).avoiding(self.taken.iter().cloned());
        let text = printer.text(outline.obligations.first()?.goal.term.ok()?)?;
        let name = fresh("Assumed", &mut self.taken);
        self.line(format!("LEMMA {name} == {text}\n  BY ({text})\n"));
        Some(name)
    }

    fn configuration(&mut self) -> Option<()> {
        let Question { spec, model_values, .. } = self.question;
        let values: Vec<&str> = model_values.iter().map(|&value| &*spec[value].name).collect();
        let configured = &self.induction.configured;
        let equations = configured[..configured.len() - values.len()].iter();
        let mut fixed: Vec<_> = equations.map(|one| self.print(one)).collect::<Option<_>>()?;
        for (position, value) in values.iter().enumerate() {
            if self.taken.insert(value.to_string()) {
                self.line(format!("CONSTANT {value}"));
            }
            if position > 0 {
                let earlier = Expression::set(&values[..position]);
                fixed.push(Expression::name(*value).binary(NOT_IN, &earlier).to_string());
            }
        }
        if !fixed.is_empty() {
            let name = fresh("Configured", &mut self.taken);
            self.line(list_definition(&format!("ASSUME {name}"), AND, fixed) + "\n");
            self.cited.push(name);
        }
        Some(())
    }

    fn theorems(&mut self) -> Option<()> {
        let (spec, question, induction) = (self.spec, self.question, self.induction);
        let [invariant, vars, inductive] =
            ["IndInv", "allVars", "IsInductive"].map(|base| fresh(base, &mut self.taken));
        let conjuncts =
            Vec::from_iter(question.invariants.iter().map(|named| Expression::name(&*named.name)));
        let symbols = spec[spec.root].parameters.iter().map(|&symbol| &spec[symbol]);
        let variables = symbols.filter(|symbol| symbol.kind == SymbolKind::Variable);
        let variables = Expression::tuple(variables.map(|symbol| &*symbol.name));
        self.line(format!("{invariant} == {}", Expression::infix(AND, &conjuncts)));
        self.line(format!("{vars} == {variables}\n"));

        let [init, next] = [&question.init, &question.next].map(|expr| source(question.spec, expr));
        let step = Expression::closed(format!("[{next}]_{vars}"));
        let behavior = init.binary(AND, &step.unary(ALWAYS));
        let always = |name: &str| behavior.binary(IMPLIES, &Expression::name(name).unary(ALWAYS));
        let unfolded = [std::slice::from_ref(&invariant), &self.shared].concat();
        let uses = format!("<1> USE {}", citation(&self.cited.join(", "), &unfolded));
        // A `PTL` of the module's own hides that of `TLAPS`, and only tlapm needs it.
        let is_hidden = spec[spec.root].names.get("PTL").is_some_and(
            |name| !matches!(*name, Name::Definition(id) if &*spec[spec[id].module].name == "TLAPS"),
        );
        let ptl = if is_hidden { "" } else { ", PTL" };
        let count = induction.conjuncts.len();
        let (initial, rest) = induction.outline.obligations.split_at(count);
        let (steps, implications) = rest.split_at(count * induction.actions.len());

        self.line(format!("THEOREM {inductive} == {}\n{uses}", always(&invariant)));
        let proof = self.by("", self.definitions(initial, [&question.init]));
        self.line(format!("<1>1. {init} => {invariant}\n  {proof}"));
        self.line(format!("<1>2. ASSUME {invariant}, {step} PROVE {invariant}'"));
        for ((action, obligations), row) in
            induction.actions.iter().zip(steps.chunks(count)).zip(1..)
        {
            self.action(row, action, obligations, &invariant)?;
        }
        let last = induction.actions.len() + 1;
        self.line(format!("  <2>{last}. CASE UNCHANGED {vars} BY <1>2, <2>{last} DEF {vars}"));
        let (mut spine, leaves) =
            (self.definitions(&[], [&question.next]), self.definitions(steps, []));
        spine.retain(|label| !leaves.contains(label));
        let proof = self.by(&format!("<1>2, {}", numbered(2, last)), spine);
        self.line(format!("  <2> HIDE DEF {invariant}\n  <2> QED {proof}"));
        self.line(format!("<1> HIDE DEF {invariant}\n<1> QED BY <1>1, <1>2{ptl}"));

        for (implied, obligation) in question.implied.iter().zip(implications.chunks(1)) {
            let proof = self.by("", self.definitions(obligation, [&implied.expr]));
            self.line(format!("\nTHEOREM {}\n{uses}", always(&implied.name)));
            self.line(format!("<1>1. {invariant} => {}\n  {proof}", implied.name));
            self.line(format!("<1> HIDE DEF {invariant}\n<1> QED BY <1>1, {inductive}{ptl}"));
        }
        Some(())
    }

    /// The step that shows an action to preserve the invariant, one conjunct at a time.
    fn action(
        &mut self,
        row: usize,
        action: &Action,
        obligations: &[Obligation],
        invariant: &str,
    ) -> Option<()> {
        let mut assumed = Vec::new();
        for (constant, bound) in &action.constants {
            assumed.push(format!("NEW {}", self.printer.text(*constant)?));
            if let Some(bound) = bound {
                assumed.push(self.print(bound)?);
            }
        }
        assumed.push(self.print(&action.formula)?);
        self.line(format!("  <2>{row}. ASSUME {} PROVE {invariant}'", assumed.join(", ")));
        let conjuncts = self.induction.conjuncts.iter().zip(obligations.chunks(1));
        for ((conjunct, obligation), column) in conjuncts.zip(1..) {
            let proof = self.by(&format!("<1>2, <2>{row}"), self.definitions(obligation, []));
            self.line(format!("    <3>{column}. ({})' {proof}", conjunct.name));
        }
        self.line(format!("    <3> QED BY {}", numbered(3, obligations.len())));
        Some(())
    }

    /// The module's definitions that the obligations unfold, or that the expressions reach.
    fn definitions<'e>(
        &self,
        obligations: &[Obligation],
        expressions: impl IntoIterator<Item = &'e Expr>,
    ) -> Vec<String> {
        let unfolded =
            |obligation| notation::formula::unfolded(&self.induction.outline, obligation);
        let mut labels = Vec::new();
        expressions.into_iter().for_each(|expr| reach(self.question.spec, expr, &mut labels));
        labels.extend(obligations.iter().flat_map(unfolded));
        let names = &self.spec[self.spec.root].names;
        labels.retain(|label| matches!(names.get(label.as_str()), Some(Name::Definition(_))));
        labels.sort();
        labels.dedup();
        labels
    }

    fn by(&self, facts: &str, mut definitions: Vec<String>) -> String {
        definitions.retain(|label| !self.shared.contains(label));
        match citation(facts, &definitions) {
            nothing if nothing.is_empty() => "OBVIOUS".to_owned(),
            citation => format!("BY {citation}"),
        }
    }
}

/// Takes the first free name among `base`, `base_`, `base__` and so on.
pub fn fresh(base: &str, taken: &mut FxHashSet<String>) -> String {
    let mut name = base.to_owned();
    while !taken.insert(name.clone()) {
        name.push('_');
    }
    name
}

fn citation(facts: &str, definitions: &[String]) -> String {
    match definitions {
        [] => facts.to_owned(),
        _ => format!("{facts} DEF {}", definitions.join(", ")).trim_start().to_owned(),
    }
}

fn numbered(level: u32, count: usize) -> String {
    list((1..=count).map(|step| format!("<{level}>{step}")))
}

/// A definition by its name, and anything else as the source has it.
fn source(spec: &Spec, expr: &Expr) -> Expression {
    match &expr.kind {
        Kind::Apply(Head::Definition(id), arguments) if arguments.is_empty() => {
            Expression::name(&*spec[*id].name)
        }
        _ => Expression::closed(match spec.sources.text(expr.span) {
            text if text.contains('\n') => format!("(\n{})", indented(spec, text)),
            text => format!("({text})"),
        }),
    }
}

/// `text`, a slice of a source, at the column where it stands there, which keeps its bullets aligned.
fn indented(spec: &Spec, text: &str) -> String {
    let inside = spec
        .sources
        .iter()
        .find(|source| source.text.as_bytes().as_ptr_range().contains(&text.as_ptr()));
    let before = inside
        .map_or("", |source| &source.text[..text.as_ptr().addr() - source.text.as_ptr().addr()]);
    let margin = before
        .rsplit('\n')
        .next()
        .unwrap_or_default()
        .chars()
        .map(|c| if c == '\t' { c } else { ' ' });
    margin.chain(text.chars()).collect()
}

/// Adds the names of the definitions that `expr` reaches, but for those of the built-in modules.
fn reach(spec: &Spec, expr: &Expr, names: &mut Vec<String>) {
    language::walk::each_node(expr, &mut |node| {
        if let Kind::Apply(Head::Definition(id), _) = node.kind
            && !spec[id].built_in
            && !names.iter().any(|name| *name == *spec[id].name)
        {
            names.push(spec[id].name.to_string());
            spec[id].body.iter().for_each(|body| reach(spec, body, names));
        }
    });
}
