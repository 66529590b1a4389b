//! Untrusted. Terms as TLA+ text.

use crate::kernel::{Op, Term, Terms};

/// Terms share subterms, and text does not.
const MAX_LENGTH: usize = 200_000;

pub(crate) struct Printer<'a> {
    pub(crate) terms: &'a Terms,
    /// How each name is spelt, by its index.
    pub(crate) spell: &'a dyn Fn(u32) -> String,
    /// Begins the name of each bound variable.
    pub(crate) variable: &'a str,
}

impl Printer<'_> {
    /// `None` if the term is too long, or TLA+ has no notation for a part of it.
    pub(crate) fn text(&self, term: Term) -> Option<String> {
        self.under(term, 0)
    }

    /// `name(parameters) == body`
    pub(crate) fn definition(&self, index: u32) -> Option<String> {
        let name = &self.terms.names[index as usize];
        let parameters =
            name.parameters.iter().zip(0..).map(|(&arity, depth)| {
                call(&self.bound(depth), &vec!["_".to_owned(); arity as usize])
            });
        let (depth, body) = self.terms.open(name.body?);
        Some(format!(
            "{} == {}",
            call(&(self.spell)(index), &parameters.collect::<Vec<_>>()),
            self.under(body, depth)?
        ))
    }

    fn bound(&self, depth: u32) -> String {
        format!("{}{}", self.variable, depth + 1)
    }

    /// Safe beside any operator.
    fn operand(&self, term: Term, depth: u32) -> Option<String> {
        use Op::*;
        let text = self.under(term, depth)?;
        let is_tight = match self.terms.op(term) {
            Name { index, .. } => is_word(&(self.spell)(index)),
            Numeral(_) => !text.starts_with('-'),
            op => {
                matches!(
                    op,
                    True | False
                        | Bound { .. }
                        | String(_)
                        | Strings
                        | Int
                        | Nat
                        | Application
                        | Prime
                ) || matches!(
                    op,
                    Enumeration | Filter | Image | FunctionSet | RecordSet | Function | Except
                ) || matches!(
                    op,
                    Tuple | Record | Seq | Len | Append | Head | Tail | SubSeq | SelectSeq
                )
            }
        };
        Some(if is_tight { text } else { format!("({text})") })
    }

    fn under(&self, term: Term, depth: u32) -> Option<String> {
        let (terms, parts) = (self.terms, self.terms.arguments(term));
        let list = || parts.iter().map(|&part| self.under(part, depth)).collect::<Option<Vec<_>>>();
        let operands =
            || parts.iter().map(|&part| self.operand(part, depth)).collect::<Option<Vec<_>>>();
        let body = |lambda: Term| self.under(terms.open(lambda).1, depth + terms.open(lambda).0);
        let (op, variable) = (terms.op(term), self.bound(depth));
        let text = match op {
            Op::Bound { index, .. } => call(&self.bound(depth.checked_sub(index + 1)?), &list()?),
            Op::Lambda => {
                let parameters: Vec<_> =
                    (depth..depth + terms.open(term).0).map(|at| self.bound(at)).collect();
                format!("LAMBDA {} : {}", parameters.join(", "), body(term)?)
            }
            Op::Name { index, primed } => {
                let name = (self.spell)(index);
                let text = match (is_word(&name), parts.len()) {
                    (false, 2) => operands()?.join(&format!(" {name} ")),
                    _ => call(&name, &list()?),
                };
                if primed { format!("{text}'") } else { text }
            }
            Op::Numeral(_) => terms.integer(term)?.to_string(),
            Op::String(index) => format!("{:?}", terms.strings.get(index as usize)?),
            Op::Equal
                if terms.op(parts[0]) == Op::Prime && terms.arguments(parts[0])[0] == parts[1] =>
            {
                format!("UNCHANGED {}", self.operand(parts[1], depth)?)
            }
            Op::Forall | Op::Exists | Op::Choose => {
                let (word, guarded) = match op {
                    Op::Forall => ("\\A", Op::Implies),
                    Op::Exists => ("\\E", Op::And),
                    _ => ("CHOOSE", Op::And),
                };
                match *terms.arguments(terms.open(parts[0]).1) {
                    [guard, rest]
                        if terms.op(terms.open(parts[0]).1) == guarded && self.is_bound(guard) =>
                    {
                        format!(
                            "{word} {} : {}",
                            self.under(guard, depth + 1)?,
                            self.under(rest, depth + 1)?
                        )
                    }
                    _ => format!("{word} {variable} : {}", body(parts[0])?),
                }
            }
            Op::If => format!(
                "IF {} THEN {} ELSE {}",
                self.under(parts[0], depth)?,
                self.operand(parts[1], depth)?,
                self.operand(parts[2], depth)?
            ),
            Op::Case => {
                let operands = operands()?;
                let arms = operands.chunks(2).map(|arm| {
                    if arm.len() == 2 { arm.join(" -> ") } else { format!("OTHER -> {}", arm[0]) }
                });
                format!("CASE {}", arms.collect::<Vec<_>>().join(" [] "))
            }
            Op::Enumeration => format!("{{{}}}", list()?.join(", ")),
            Op::Tuple => format!("<<{}>>", list()?.join(", ")),
            Op::Filter => format!(
                "{{{variable} \\in {} : {}}}",
                self.operand(parts[0], depth)?,
                body(parts[1])?
            ),
            Op::Function => format!(
                "[{variable} \\in {} |-> {}]",
                self.operand(parts[0], depth)?,
                body(parts[1])?
            ),
            Op::Image => {
                let (image, sets) = parts.split_last()?;
                let bounds = sets.iter().zip(depth..).map(|(&set, at)| {
                    Some(format!("{} \\in {}", self.bound(at), self.operand(set, depth)?))
                });
                format!(
                    "{{({}) : {}}}",
                    body(*image)?,
                    bounds.collect::<Option<Vec<_>>>()?.join(", ")
                )
            }
            Op::FunctionSet => format!("[{}]", operands()?.join(" -> ")),
            Op::Record | Op::RecordSet => {
                let (list, mark) = (list()?, if op == Op::Record { "|->" } else { ":" });
                let fields = list
                    .chunks_exact(2)
                    .map(|field| format!("{} {mark} {}", field[0].trim_matches('"'), field[1]));
                format!("[{}]", fields.collect::<Vec<_>>().join(", "))
            }
            Op::Application => {
                format!("{}[{}]", self.operand(parts[0], depth)?, self.under(parts[1], depth)?)
            }
            Op::Except => format!(
                "[{} EXCEPT ![{}] = {}]",
                self.operand(parts[0], depth)?,
                self.under(parts[1], depth)?,
                self.under(parts[2], depth)?
            ),
            Op::IsFunction => {
                let function =
                    self.operand(parts[0], depth + 1).filter(|_| terms.is_closed(parts[0]))?;
                format!(
                    "{function} = [{variable} \\in DOMAIN {function} |-> {function}[{variable}]]"
                )
            }
            Op::Prime => format!("{}'", self.operand(parts[0], depth)?),
            Op::True | Op::False => format!("{op:?}").to_uppercase(),
            Op::Strings => "STRING".to_owned(),
            Op::Int
            | Op::Nat
            | Op::Seq
            | Op::Len
            | Op::Append
            | Op::Head
            | Op::Tail
            | Op::SubSeq
            | Op::SelectSeq => call(&format!("{op:?}"), &list()?),
            Op::And | Op::Or if parts.len() == 1 => self.under(parts[0], depth)?,
            _ if parts.len() == 1 => format!("{}{}", symbol(op)?, self.operand(parts[0], depth)?),
            _ => operands()?.join(&format!(" {} ", symbol(op)?)),
        };
        (text.len() <= MAX_LENGTH).then_some(text)
    }

    /// Whether `guard` is `x \in S` for the innermost variable.
    fn is_bound(&self, guard: Term) -> bool {
        self.terms.op(guard) == Op::In
            && matches!(self.terms.op(self.terms.arguments(guard)[0]), Op::Bound { index: 0, .. })
    }
}

fn is_word(name: &str) -> bool {
    name.ends_with(|last: char| last.is_alphanumeric() || last == '_') && !name.starts_with('\\')
}

fn call(name: &str, arguments: &[String]) -> String {
    if arguments.is_empty() { name.to_owned() } else { format!("{name}({})", arguments.join(", ")) }
}

fn symbol(op: Op) -> Option<&'static str> {
    Some(match op {
        Op::Not => "~",
        Op::And => "/\\",
        Op::Or => "\\/",
        Op::Implies => "=>",
        Op::Equivalent => "<=>",
        Op::Equal => "=",
        Op::In => "\\in",
        Op::Subseteq => "\\subseteq",
        Op::Cup => "\\cup",
        Op::Cap => "\\cap",
        Op::SetMinus => "\\",
        Op::PowerSet => "SUBSET ",
        Op::BigUnion => "UNION ",
        Op::Product => "\\X",
        Op::Domain => "DOMAIN ",
        Op::Interval => "..",
        Op::Add => "+",
        Op::Subtract | Op::Negate => "-",
        Op::Multiply => "*",
        Op::Divide => "\\div",
        Op::Modulo => "%",
        Op::Power => "^",
        Op::LessEqual => "<=",
        Op::Less => "<",
        Op::Concat => "\\o",
        Op::Enabled => "ENABLED ",
        Op::Always => "[]",
        Op::Compose => "\\cdot",
        Op::WhilePlus => "-+->",
        _ => return None,
    })
}
