//! Prints the resolved form with every grouping explicit.

use crate::expr::{Expr, Head, Kind, Pattern};
use crate::spec::{DefinitionId, LocalId, Name, Spec};

pub(super) fn definition(spec: &Spec, name: &str) -> DefinitionId {
    match spec[spec.root].names[name] {
        Name::Definition(id) => id,
        other => panic!("{name} is {other:?}"),
    }
}

pub(super) fn body<'s>(spec: &'s Spec, name: &str) -> &'s Expr {
    spec[definition(spec, name)].body.as_ref().unwrap()
}

pub(super) fn show_body(spec: &Spec, name: &str) -> String {
    show(spec, body(spec, name))
}

/// An application is `(head operand ...)`, and a shadow `<symbol value>`.
pub(super) fn show(spec: &Spec, expr: &Expr) -> String {
    let one = |expr: &Expr| show(spec, expr);
    let each = |exprs: &[Expr]| exprs.iter().map(one).collect::<Vec<_>>();
    let locals =
        |ids: &[LocalId]| ids.iter().map(|&id| &*spec[id].name).collect::<Vec<_>>().join(",");
    let (head, parts): (String, Vec<String>) = match &expr.kind {
        Kind::Boolean(value) => return value.to_string(),
        Kind::Integer(value) => return value.to_string(),
        Kind::Decimal(text) => return text.to_string(),
        Kind::String(text) => return format!("{text:?}"),
        Kind::Shadow(symbol, value) => return format!("<{} {}>", spec[*symbol].name, one(value)),
        Kind::Apply(Head::Symbol(id), operands) => (spec[*id].name.to_string(), each(operands)),
        Kind::Apply(Head::Definition(id), operands) => (spec[*id].name.to_string(), each(operands)),
        Kind::Apply(Head::Local(id), operands) => (spec[*id].name.to_string(), each(operands)),
        Kind::Operator(operator, operands) => (format!("{operator:?}"), each(operands)),
        Kind::Lambda(parameters, body) => ("Lambda".into(), vec![locals(parameters), one(body)]),
        Kind::Binder(binder, bounds, body) => {
            let bounds = bounds.iter().map(|bound| {
                let pattern = match &bound.pattern {
                    Pattern::Name(id) => locals(&[*id]),
                    Pattern::Tuple(ids) => format!("<<{}>>", locals(ids)),
                };
                pattern + &bound.set.iter().map(|set| format!(":{}", one(set))).collect::<String>()
            });
            let name = format!("{binder:?}").chars().take_while(|&c| c != '(').collect();
            (name, bounds.chain([one(body)]).collect())
        }
        Kind::Record(fields) | Kind::RecordSet(fields) => {
            let name = if matches!(expr.kind, Kind::Record(_)) { "Record" } else { "RecordSet" };
            (name.into(), fields.iter().map(|(name, v)| format!("{name}:{}", one(v))).collect())
        }
        Kind::Except(function, updates) => {
            let updates =
                updates.iter().map(|u| format!("{}={}", each(&u.path).join("."), one(&u.value)));
            ("Except".into(), [one(function)].into_iter().chain(updates).collect())
        }
        Kind::Case(arms, other) => {
            let arms = arms.iter().map(|(guard, value)| format!("{}->{}", one(guard), one(value)));
            ("Case".into(), arms.chain(other.iter().map(one)).collect())
        }
        Kind::Let(definitions, body) => {
            let definitions = definitions.iter().map(|known| {
                format!(
                    "{}={}",
                    locals(&[&[known.name], &known.parameters[..]].concat()),
                    one(&known.body)
                )
            });
            ("Let".into(), definitions.chain([one(body)]).collect())
        }
    };
    if parts.is_empty() { head } else { format!("({head} {})", parts.join(" ")) }
}
