//! Trusted. The top level of a module: its theorems, and the facts that they may cite.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::context::Context;
use super::digest_set::DigestSet;
use super::fingerprint::Fingerprints;
use super::translate::{Scope, Translated, Translator};
use super::{Formula, Hypothesis, Label, Leaf, Obligation, Outline, Support, Theorem, Unsupported};
use format::Digest;
use format::codec::encode;
use kernel::{Modality, Op, Term};
use language::expr::{Expr, Level};
use language::proof::FactKind;
use language::spec::{FactId, ModuleId, Spec, Unit};

pub(super) struct Builder<'a> {
    pub(super) spec: &'a Spec,
    pub(super) translator: Translator<'a>,
    pub(super) obligations: Vec<Obligation>,
    pub(super) steps: Vec<Leaf>,
    /// What the theorem in hand rests on.
    pub(super) support: Support,
    /// The facts stated so far.
    pub(super) stated: Vec<FactId>,
    /// For each formula, the positions in `stated` of the facts that state it or have it as a
    /// conjunct. Only the first `indexed` of them have been looked at.
    pub(super) stating: FxHashMap<Term, BTreeSet<usize>>,
    pub(super) indexed: usize,
    /// The theorem in hand and those after it, which it may not use.
    unproved: FxHashSet<FactId>,
    statements: FxHashMap<FactId, Translated>,
}

/// The assumptions of a module, as far as they have been hashed.
#[derive(Default)]
struct Assumed {
    set: DigestSet,
    /// The hash of the set before each was added.
    before: Vec<Digest>,
    formulas: Vec<Term>,
}

pub(super) fn build(spec: &Spec) -> (Builder<'_>, Vec<Theorem>) {
    let mut builder = Builder {
        spec,
        translator: Translator::new(spec),
        obligations: Vec::new(),
        steps: Vec::new(),
        support: Support::default(),
        stated: Vec::new(),
        stating: FxHashMap::default(),
        indexed: 0,
        unproved: (0..spec.facts.len() as u32)
            .map(FactId)
            .filter(|&id| is_ours(spec, id))
            .collect(),
        statements: FxHashMap::default(),
    };
    // The name of a theorem or an assumption stands for its statement without being cited.
    let mut context = Context::new(spec.facts.iter().filter_map(|fact| fact.definition).collect());
    if spec.version.uses_implicitly() {
        context.unfold(spec.let_copies.iter().copied());
    }
    let mut theorems = Vec::new();
    let root = &spec[spec.root];
    for (position, unit) in root.units.iter().enumerate() {
        match unit {
            &Unit::Fact(fact) => {
                if builder.unproved.contains(&fact) {
                    let shared = builder.support.clone();
                    let mut inner = context.clone();
                    let goal = builder.enter(
                        &mut inner,
                        &spec[fact].statement,
                        Some(Label::Fact(fact)),
                        true,
                    );
                    builder.proof(inner, goal, &spec[fact].proof, spec[fact].span);
                    builder.unproved.remove(&fact);
                    theorems.push(Theorem {
                        fact,
                        rests_on: std::mem::replace(&mut builder.support, shared),
                    });
                }
                // A nested module's theorem holds under that module's assumptions only.
                if spec[fact].instance.is_some() || spec[spec[fact].module].enclosing.is_none() {
                    builder.stated.push(fact);
                }
            }
            Unit::Use(citations) if position >= root.inherited => {
                builder.use_step(&mut context, citations)
            }
            Unit::Use(citations) => builder.inherit(&mut context, citations),
            Unit::Hide(citations) => builder.hide(&mut context, citations),
        }
    }
    (builder, theorems)
}

/// Whether it is a theorem in the text of the root module, or of a module nested in that.
fn is_ours(spec: &Spec, id: FactId) -> bool {
    let fact = &spec[id];
    let mut modules = std::iter::successors(Some(fact.module), |&module| spec[module].enclosing);
    fact.kind == FactKind::Theorem && fact.instance.is_none() && modules.any(|m| m == spec.root)
}

impl<'a> Builder<'a> {
    pub(super) fn finish(mut self, theorems: Vec<Theorem>) -> Outline {
        let (mut fingerprints, mut statements) = (Fingerprints::default(), FxHashMap::default());
        let mut assumed: FxHashMap<ModuleId, Assumed> = FxHashMap::default();
        for theorem in &theorems {
            for &fact in theorem.rests_on.facts.iter().chain([&theorem.fact]) {
                let assumed = assumed.entry(self.spec[fact].module).or_default();
                statements
                    .entry(fact)
                    .or_insert_with(|| self.fingerprint(fact, assumed, &mut fingerprints));
            }
        }
        Outline {
            steps: self.steps,
            theorems,
            statements,
            ..Outline::new(self.translator, self.obligations)
        }
    }

    /// Covers all that a proof of the fact may take for granted.
    fn fingerprint(
        &mut self,
        fact: FactId,
        assumed: &mut Assumed,
        fingerprints: &mut Fingerprints,
    ) -> Digest {
        let spec = self.spec;
        let assumptions = &spec[spec[fact].module].assumptions[..spec[fact].given];
        for &id in assumptions.iter().skip(assumed.before.len()) {
            let statement = self.statement(id, &[]);
            let digest = fingerprints.of(&self.translator, id, statement);
            assumed.before.push(assumed.set.digest());
            // An auditor accepts an `ASSUME` unasked, so one may not stand in for an axiom.
            assumed.set.insert(Digest::of(&encode(&(spec[id].kind == FactKind::Axiom, digest))));
            assumed.formulas.push(statement.unwrap_or(Term::TRUE));
        }
        let statement = self.statement(fact, &[]);
        let own = fingerprints.of(&self.translator, fact, statement);
        let formulas = assumed.formulas[..assumptions.len()].iter().copied().chain(statement);
        if fingerprints.confuses(&self.translator, formulas) {
            return fingerprints.only_here(&self.translator, fact);
        }
        let given = assumed.before.get(assumptions.len()).copied();
        Digest::of(&encode(&(own, given.unwrap_or_else(|| assumed.set.digest()))))
    }

    /// A fact as a hypothesis, noted as something that the theorem in hand rests on.
    pub(super) fn cite_fact(&mut self, id: FactId, arguments: &'a [Expr]) -> Hypothesis {
        let fact = &self.spec[id];
        let original = fact.instance.as_ref().map_or(id, |instance| instance.original);
        // An instance's assumption is among its own premises, so it takes nothing on trust.
        if fact.instance.is_none() || fact.kind != FactKind::Assumption {
            self.support.facts.insert(original);
        }
        let term = match self.unproved.contains(&original) {
            true => Err(Unsupported::new("citing a theorem before its proof ends", fact.span)),
            false => self.statement(id, arguments),
        };
        Hypothesis {
            formula: Formula { term, span: fact.span },
            modality: Modality::Always,
            name: Some(Label::Fact(id)),
        }
    }

    /// An instantiated fact holds for constant parameters, under its module's assumptions.
    pub(super) fn statement(&mut self, id: FactId, arguments: &'a [Expr]) -> Translated {
        if let Some(&known) = self.statements.get(&id).filter(|_| arguments.is_empty()) {
            return known;
        }
        let (fact, translator) = (&self.spec[id], &mut self.translator);
        let (parameters, premises) = match &fact.instance {
            Some(instance) => (&instance.parameters[..], &instance.premises[..]),
            None => (&[][..], &[][..]),
        };
        let scope = Scope::default().under(parameters);
        let is_proved = is_ours(self.spec, id) && fact.proof.is_complete();
        let mut formula = translator.sequent(&fact.statement, &scope, is_proved)?;
        translator.check_instances(fact)?;
        for premise in translator.all(premises, &scope)?.into_iter().rev() {
            formula = translator.terms.binary(Op::Implies, premise, formula);
        }
        for &parameter in parameters.iter().rev() {
            let op = match self.spec[parameter].arity as u32 {
                0 => Op::Forall,
                arity => Op::Schema { arity, level: Level::Constant },
            };
            formula = translator.terms.bind(op, formula);
        }
        self.statements.insert(id, Ok(formula));
        for argument in arguments.iter().take(parameters.len()) {
            let (value, body) =
                (translator.closed(argument)?, translator.terms.arguments(formula)[0]);
            match translator.terms.apply(body, &[value]) {
                Ok(instance) => formula = instance,
                Err(_) => break,
            }
        }
        Ok(formula)
    }
}
