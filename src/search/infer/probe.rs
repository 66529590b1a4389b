//! Untrusted. A module that extends the user's and names each of its constants.
//!
//! A model has values only for what its configuration names, and a lemma may speak of any constant.

use checker::induction::Setting;
use checker::obligation::induction::Question;
use format::induction::Claim;
use induct::hunt::{is_typing, typed_variable};
use induct::{fresh, reached};
use language::expr::{Expr, Head, Kind, Level};
use language::spec::{DefinitionId, Spec, SymbolId, SymbolKind};

use crate::config::Config;
use crate::module::{Base, conjuncts_by_name, names_in};
use crate::vocabulary::is_visible;

pub(crate) struct Probe {
    pub(crate) spec: Spec,
    /// Its invariants are the user's, and then the definitions that may be types. It implies the
    /// constants, which is a way to name them.
    claim: Claim,
    pub(crate) constants: Vec<Head>,
    /// The behaviour, the user's invariants and the assumptions.
    pub(crate) formulas: Vec<Expr>,
    /// For each invariant of the claim, the variables that it gives a type.
    pub(crate) typed: Vec<Vec<SymbolId>>,
}

impl Probe {
    /// `invariants` are known to be state predicates of the module.
    pub(crate) fn new(base: &Base, invariants: &[String]) -> Option<Self> {
        let mut taken = names_in(base.spec);
        let name = fresh("Probe", &mut taken);
        // What is `LOCAL` is seen only from outside.
        let bare = base.extension(&name, "")?;
        let mut claim = Claim { invariants: invariants.to_vec(), implied: Vec::new(), flaw: None };
        let mut text = String::new();
        for (_, constant) in constants(&bare, &formulas(&bare, &claim)?) {
            let alias = fresh(&format!("ValueOf{constant}"), &mut taken);
            text += &format!("{alias} == {constant}\n");
            claim.implied.push(alias);
        }
        let spec = base.extension(&name, &text)?;
        let formulas = formulas(&spec, &claim)?;
        let constants = constants(&spec, &formulas).into_iter().map(|(head, _)| head).collect();
        claim.invariants.extend(type_definitions(&spec).filter(|name| !invariants.contains(name)));
        let setting = Setting::new(spec.clone(), None, &claim).ok()?;
        let typed = |parts: Vec<Expr>| {
            parts.iter().filter_map(|part| typed_variable(&spec, part)).collect()
        };
        let typed = conjuncts_by_name(setting.question(&claim)?).into_iter().map(typed).collect();
        Some(Self { spec, claim, constants, formulas, typed })
    }

    pub(crate) fn invariants(&self) -> &[String] {
        &self.claim.invariants
    }

    /// `None` if the configuration does not fit.
    pub(crate) fn configured(&self, config: &Config) -> Option<Setting> {
        Setting::new(self.spec.clone(), Some(&config.source(&[])), &self.claim).ok()
    }

    pub(crate) fn question<'s>(&self, setting: &'s Setting) -> Option<Question<'s>> {
        setting.question(&self.claim)
    }
}

fn formulas(spec: &Spec, claim: &Claim) -> Option<Vec<Expr>> {
    let setting = Setting::new(spec.clone(), None, claim).ok()?;
    let Question { init, next, invariants, assumptions, .. } = setting.question(claim)?;
    let invariants = invariants.into_iter().map(|named| named.expr);
    Some(invariants.chain([next, init]).chain(assumptions).collect())
}

/// The declared constants, and the constant definitions that the formulas use.
fn constants<'s>(spec: &'s Spec, formulas: &[Expr]) -> Vec<(Head, &'s str)> {
    let declared = spec[spec.root].parameters.iter().filter_map(|&id| {
        let is_plain = spec[id].kind == SymbolKind::Constant && spec[id].arity == 0;
        is_plain.then_some((Head::Symbol(id), &*spec[id].name))
    });
    let defined = reached(spec, formulas).into_iter();
    let defined = defined.filter(|&id| plain_body(spec, id, Level::Constant).is_some());
    declared.chain(defined.map(|id| (Head::Definition(id), &*spec[id].name))).collect()
}

/// Of a definition of this level, without parameters, that the root module can name.
fn plain_body(spec: &Spec, id: DefinitionId, level: Level) -> Option<&Expr> {
    let is_plain = spec[id].parameters.is_empty() && is_visible(spec, id);
    spec[id].body.as_ref().filter(|body| is_plain && body.level == level)
}

/// The state predicates that have a conjunct such as `x \in S`.
fn type_definitions(spec: &Spec) -> impl Iterator<Item = String> {
    fn gives_type(spec: &Spec, expr: &Expr) -> bool {
        match &expr.kind {
            Kind::Operator(language::expr::Operator::And, parts) => {
                parts.iter().any(|part| gives_type(spec, part))
            }
            _ => is_typing(spec, expr),
        }
    }
    let all = (0..spec.definitions.len() as u32).map(DefinitionId);
    all.filter(|&id| plain_body(spec, id, Level::State).is_some_and(|it| gives_type(spec, it)))
        .map(|id| spec[id].name.to_string())
}
