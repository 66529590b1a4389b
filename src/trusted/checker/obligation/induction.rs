//! Trusted. The obligations that make an invariant inductive, one for each action and conjunct.

use super::binders::locals;
use super::translate::{Scope, Translator};
use super::{Formula, Hypotheses, Hypothesis, Obligation, Outline, Usable};
use kernel::{Modality, Op, Term};
use language::expr::{Binder, Expr, Head, Kind, Level, Operator};
use language::source::SourceId;
use language::spec::{Spec, SymbolId};

/// Actions and conjuncts are not split through more definitions and connectives than this.
const MAX_NESTING: u32 = 32;
const MAX_PARTS: usize = 500;

/// Whether the conjunction of `invariants` is inductive, and implies each of `implied`.
pub struct Question<'a> {
    pub spec: &'a Spec,
    pub init: Expr,
    pub next: Expr,
    pub invariants: Vec<Named>,
    pub implied: Vec<Named>,
    /// Constant formulas.
    pub assumptions: Vec<Expr>,
    pub model_values: &'a [SymbolId],
    pub config: Option<SourceId>,
}

#[derive(Clone)]
pub struct Named {
    /// As TLA+ selects it, such as `TypeOK!2`.
    pub name: String,
    pub expr: Expr,
}

/// One disjunct of the next-state action, with a constant for each `\E` around it.
#[derive(Clone)]
pub struct Action {
    /// Each with its bound, if it has one, and with the bound of a tuple on its last part.
    pub constants: Vec<(Term, Option<Formula>)>,
    pub formula: Formula,
}

/// The obligations are, in order: each conjunct initially, each conjunct after each action, and
/// each implied formula.
pub struct Induction {
    pub outline: Outline,
    pub conjuncts: Vec<Named>,
    pub actions: Vec<Action>,
    /// What the configuration says. These are the first hypotheses of every obligation.
    pub configured: Vec<Formula>,
}

impl Question<'_> {
    pub fn conjuncts(&self) -> Vec<Named> {
        let mut conjuncts = Vec::new();
        self.invariants
            .iter()
            .for_each(|invariant| self.split(invariant.clone(), MAX_NESTING, &mut conjuncts));
        conjuncts
    }

    fn split(&self, Named { name, expr }: Named, fuel: u32, out: &mut Vec<Named>) {
        let parts = match &expr.kind {
            _ if fuel == 0 || out.len() > MAX_PARTS => None,
            Kind::Operator(Operator::And, parts) => Some(
                parts
                    .iter()
                    .zip(1..)
                    .map(|(part, position)| Named {
                        name: format!("{name}!{position}"),
                        expr: part.clone(),
                    })
                    .collect(),
            ),
            Kind::Apply(Head::Definition(id), arguments) if arguments.is_empty() => {
                let definition = &self.spec[*id];
                let body = definition.body.clone().filter(|_| !definition.recursive);
                body.map(|expr| vec![Named { name: definition.name.to_string(), expr }])
            }
            _ => None,
        };
        match parts {
            Some(parts) => Vec::into_iter(parts).for_each(|part| self.split(part, fuel - 1, out)),
            None => out.push(Named { name, expr }),
        }
    }

    pub fn obligations(&self) -> Induction {
        let conjuncts = self.conjuncts();
        let mut translator = Translator::new(self.spec);
        let mut actions = Vec::new();
        split_action(
            &mut translator,
            &self.next,
            &Scope::default(),
            &[],
            None,
            MAX_NESTING,
            &mut actions,
        );
        let mut formula = |expr| translator.formula(expr);
        let init = formula(&self.init);
        let assumptions: Vec<_> = self.assumptions.iter().map(&mut formula).collect();
        let invariant: Vec<_> = conjuncts.iter().map(|conjunct| formula(&conjunct.expr)).collect();
        let implied: Vec<_> = self.implied.iter().map(|named| formula(&named.expr)).collect();
        let (configured, usable) = self.configuration(&mut translator);

        let given = |earlier: &Hypotheses, formulas: &[Formula]| {
            let mut all = earlier.clone();
            all.extend(formulas.iter().map(|&formula| Hypothesis {
                formula,
                modality: Modality::Now,
                name: None,
            }));
            all
        };
        let obligation = |hypotheses: &Hypotheses, goal| {
            let (hypotheses, in_scope) = (hypotheses.clone(), Hypotheses::default());
            Obligation { hypotheses, goal, usable: usable.clone(), in_scope }
        };
        let constant = given(&given(&Hypotheses::default(), &configured), &assumptions);
        let (initial, inside) = (given(&constant, &[init]), given(&constant, &invariant));
        let mut obligations: Vec<_> =
            invariant.iter().map(|&goal| obligation(&initial, goal)).collect();
        for action in &actions {
            let bounds = action.constants.iter().filter_map(|constant| constant.1);
            let step = given(&inside, &Vec::from_iter(bounds.chain([action.formula])));
            for conjunct in &invariant {
                let term = conjunct.term.map(|term| translator.terms.unary(Op::Prime, term));
                obligations.push(obligation(&step, Formula { term, ..*conjunct }));
            }
        }
        obligations.extend(implied.iter().map(|&goal| obligation(&inside, goal)));
        Induction { outline: Outline::new(translator, obligations), conjuncts, actions, configured }
    }

    /// What the configuration says of constants and model values, and the definitions to unfold.
    ///
    /// A constant keeps its name and gets an equation, so a derivation is free to ignore its value.
    /// The definitions of `FiniteSets` stay folded, since the axioms of counting say more.
    fn configuration(&self, translator: &mut Translator) -> (Vec<Formula>, Usable) {
        let spec = self.spec;
        translator.unfold_recursions();
        let mut defined: Vec<_> =
            translator.names.defined.iter().map(|(&index, defined)| (index, defined.id)).collect();
        defined.sort_unstable();
        let (mut formulas, mut usable) = (Vec::new(), Usable::default());
        for (index, id) in defined {
            let (definition, terms) = (&spec[id], &mut translator.terms);
            if let Some(value) = terms.names[index as usize].body
                && Some(definition.span.source) == self.config
                && definition.parameters.is_empty()
            {
                let constant = terms.node(Op::Name { index, primed: false }, &[]);
                formulas.push(Formula {
                    term: Ok(terms.binary(Op::Equal, constant, value)),
                    span: definition.span,
                });
            } else if !(definition.built_in && &*spec[definition.module].name == "FiniteSets") {
                usable.insert_mut(id);
            }
        }
        // As in TLC, a model value differs from every other value.
        let values: Vec<_> =
            self.model_values.iter().map(|&value| translator.symbol(value, &[], 0)).collect();
        let terms = &mut translator.terms;
        let wanted = values.iter().take_while(|_| !spec.monitor.is_cancelled());
        for (position, &value) in wanted.enumerate() {
            let strings = terms.node(Op::Strings, &[]);
            let mut denied = vec![
                terms.is_int(value),
                terms.binary(Op::In, value, strings),
                terms.unary(Op::IsFunction, value),
            ];
            denied.extend(
                values[..position]
                    .iter()
                    .chain(&[Term::TRUE, Term::FALSE])
                    .map(|&other| terms.binary(Op::Equal, value, other)),
            );
            let any = terms.node(Op::Or, &denied);
            formulas.push(Formula {
                term: Ok(terms.unary(Op::Not, any)),
                span: spec[self.model_values[position]].span,
            });
        }
        (formulas, usable)
    }
}

/// `whole` is the use of a definition that `action` is the body of, to be kept if nothing splits.
fn split_action<'a>(
    translator: &mut Translator<'a>,
    action: &'a Expr,
    scope: &Scope<'a>,
    constants: &[(Term, Option<Formula>)],
    whole: Option<Formula>,
    fuel: u32,
    out: &mut Vec<Action>,
) {
    let spec = translator.spec;
    let own = |translator: &mut Translator<'a>| Formula {
        term: translator.expr(action, scope),
        span: action.span,
    };
    match &action.kind {
        _ if fuel == 0 || out.len() > MAX_PARTS => {}
        Kind::Operator(Operator::Or, parts) => {
            return parts.iter().for_each(|part| {
                split_action(translator, part, scope, constants, None, fuel - 1, out)
            });
        }
        Kind::Binder(Binder::Exists, bounds, body) if whole.is_none() || has_choice(body) => {
            let (mut scope, mut constants) = (scope.clone(), constants.to_vec());
            for bound in bounds {
                for &local in locals(&bound.pattern) {
                    let index =
                        translator.declare(spec[local].name.clone(), Vec::new(), Level::Constant);
                    let constant = translator.terms.node(Op::Name { index, primed: false }, &[]);
                    scope = scope.with_value(local, constant);
                    constants.push((constant, None));
                }
                if let (Some(set), Some(last)) = (&bound.set, constants.last_mut()) {
                    last.1 = Some(translator.bound(&bound.pattern, set, &scope));
                }
            }
            return split_action(translator, body, &scope, &constants, None, fuel - 1, out);
        }
        Kind::Apply(Head::Definition(id), arguments) => {
            let definition = &spec[*id];
            let is_plain = |translator: &Translator, &value: &Term| {
                translator.terms.is_constant(value) && translator.terms.op(value) != Op::Lambda
            };
            if let (Some(body), false, Ok(values)) =
                (&definition.body, definition.recursive, translator.all(arguments, scope))
                && values.iter().all(|value| is_plain(translator, value))
            {
                let inner = definition
                    .parameters
                    .iter()
                    .zip(values)
                    .fold(Scope::default(), |inner, (&local, value)| {
                        inner.with_value(local, value)
                    });
                let whole = own(translator);
                return split_action(
                    translator,
                    body,
                    &inner,
                    constants,
                    Some(whole),
                    fuel - 1,
                    out,
                );
            }
        }
        _ => {}
    }
    let formula = whole.unwrap_or_else(|| own(translator));
    out.push(Action { constants: constants.to_vec(), formula });
}

/// Whether `action` is a disjunction or a named action, under any `\E`.
fn has_choice(action: &Expr) -> bool {
    match &action.kind {
        Kind::Binder(Binder::Exists, _, body) => has_choice(body),
        kind => {
            matches!(kind, Kind::Operator(Operator::Or, _) | Kind::Apply(Head::Definition(_), _))
        }
    }
}
