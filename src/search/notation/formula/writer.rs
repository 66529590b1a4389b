//! Untrusted. Writes one term.

use super::{Printer, declared};
use crate::layout::hang;
use crate::{Expression, layout, symbol};
use kernel::{Op, Term, Terms};
use language::expr::Level;
use language::syntax::operator::Fixity;

/// The symbol or the name of a primitive that is written as the standard modules write it.
fn spelling(op: Op) -> Option<&'static str> {
    Some(match op {
        Op::True => "TRUE",
        Op::False => "FALSE",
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
        Op::PowerSet => "SUBSET",
        Op::BigUnion => "UNION",
        Op::Product => "\\X",
        Op::Strings => "STRING",
        Op::Domain => "DOMAIN",
        Op::Int => "Int",
        Op::Nat => "Nat",
        Op::Interval => "..",
        Op::Add => "+",
        Op::Subtract => "-",
        Op::Negate => "-.",
        Op::Multiply => "*",
        Op::Divide => "\\div",
        Op::Modulo => "%",
        Op::Power => "^",
        Op::LessEqual => "<=",
        Op::Less => "<",
        Op::Seq => "Seq",
        Op::Len => "Len",
        Op::Append => "Append",
        Op::Head => "Head",
        Op::Tail => "Tail",
        Op::SubSeq => "SubSeq",
        Op::SelectSeq => "SelectSeq",
        Op::Concat => "\\o",
        Op::Prime => "'",
        Op::Enabled => "ENABLED",
        Op::Always => "[]",
        Op::Compose => "\\cdot",
        Op::WhilePlus => "-+->",
        Op::IsFinite => "IsFiniteSet",
        Op::Cardinality => "Cardinality",
        Op::Real => "Real",
        Op::Quotient => "/",
        _ => return None,
    })
}

pub(super) struct Writer<'a> {
    printer: &'a Printer<'a>,
    terms: &'a Terms,
    /// The name of each bound variable, outermost first, and how often it has been written.
    bound: Vec<(String, usize)>,
    parts_left: usize,
    /// Whether all that is written so far would parse as the term that it came from.
    pub(super) is_faithful: bool,
}

impl<'a> Writer<'a> {
    pub(super) fn new(printer: &'a Printer, parts_left: usize) -> Self {
        Self { printer, terms: printer.terms, bound: Vec::new(), parts_left, is_faithful: true }
    }

    fn term(&mut self, term: Term) -> Expression {
        if self.parts_left == 0 {
            self.is_faithful = false;
            return Expression::closed("...");
        }
        self.parts_left -= 1;
        self.abbreviation(term).unwrap_or_else(|| self.literal(term))
    }

    fn under(&self, op: Op, term: Term) -> Option<&'a [Term]> {
        (self.terms.op(term) == op).then(|| self.terms.arguments(term))
    }

    /// The `v` of `v' = v`.
    fn unchanged(&self, term: Term) -> Option<Term> {
        let sides = self.under(Op::Equal, term)?;
        (self.under(Op::Prime, sides[0])? == [sides[1]]).then_some(sides[1])
    }

    /// The `F` of `~[]~F`.
    fn eventually(&self, term: Term) -> Option<Term> {
        let always = self.under(Op::Not, term)?[0];
        Some(self.under(Op::Not, self.under(Op::Always, always)?[0])?[0])
    }

    /// The notations that an obligation holds only as their definitions.
    fn abbreviation(&mut self, term: Term) -> Option<Expression> {
        if let Some(formula) = self.eventually(term) {
            return Some(self.apply("<>", &[formula]));
        }
        Some(match (self.terms.op(term), self.terms.arguments(term)) {
            (Op::Not, &[holds]) => match self.terms.op(holds) {
                Op::Equal => self.apply("#", self.terms.arguments(holds)),
                Op::In => self.apply("\\notin", self.terms.arguments(holds)),
                _ => return None,
            },
            (Op::Equal, _) => self.apply("UNCHANGED", &[self.unchanged(term)?]),
            (Op::Or, &[action, stutters]) => {
                self.subscripted(("[", "]"), action, self.unchanged(stutters)?)
            }
            (Op::And, &[action, moves]) => {
                let subscript = self.unchanged(self.under(Op::Not, moves)?[0])?;
                self.subscripted(("<<", ">>"), action, subscript)
            }
            (Op::Always, &[follows]) => {
                let sides = self.under(Op::Implies, follows)?;
                self.apply("~>", &[sides[0], self.eventually(sides[1])?])
            }
            (Op::And | Op::Or, &[only]) if self.printer.style.is_none() => self.term(only),
            (Op::Enumeration, &[Term::TRUE, Term::FALSE]) => Expression::closed("BOOLEAN"),
            _ => return None,
        })
    }

    fn subscripted(&mut self, brackets: (&str, &str), action: Term, subscript: Term) -> Expression {
        let is_plain = (matches!(self.terms.op(subscript), Op::Name { .. })
            && self.terms.arguments(subscript).is_empty())
            || self.terms.op(subscript) == Op::Tuple;
        let (action, subscript) = (self.text(action), self.text(subscript));
        let subscript = if is_plain { subscript } else { hang(&["(", &subscript, ")"]) };
        Expression::closed(hang(&[brackets.0, &action, brackets.1, "_", &subscript]))
    }

    fn literal(&mut self, term: Term) -> Expression {
        let (op, arguments) = (self.terms.op(term), self.terms.arguments(term));
        match (op, arguments) {
            (Op::Bound { index, .. }, _) => {
                let position = self.bound.len().checked_sub(index as usize + 1);
                self.is_faithful &= position.is_some();
                let name = position.map_or("?".into(), |position| {
                    self.bound[position].1 += 1;
                    self.bound[position].0.clone()
                });
                self.apply(&name, arguments)
            }
            (Op::Name { index, primed }, _) => {
                let applied = self.apply(&self.printer.names[index as usize], arguments);
                if primed { applied.unary(symbol::PRIME) } else { applied }
            }
            (Op::Numeral(_), _) => {
                let text = self.terms.integer(term).map(ToString::to_string).unwrap_or_default();
                if text.starts_with('-') {
                    Expression::open(text)
                } else {
                    Expression::closed(text)
                }
            }
            (Op::String(index), _) => {
                let text = &self.terms.strings[index as usize];
                let text = text.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n");
                Expression::closed(format!("\"{text}\""))
            }
            (Op::Lambda, _) => {
                let (names, body) = self.binding(term);
                Expression::open(hang(&["LAMBDA ", &names.join(", "), " : ", &body]))
            }
            (Op::Forall, &[body]) => self.quantified("\\A", Op::Implies, body),
            (Op::Exists, &[body]) => self.quantified("\\E", Op::And, body),
            (Op::Choose, &[body]) => self.quantified("CHOOSE", Op::And, body),
            (Op::Hide, &[body]) => {
                let (names, body) = self.binding(body);
                Expression::open(hang(&["\\EE ", &names[0], " : ", &body]))
            }
            (Op::Schema { arity, level }, &[body]) => self.schema(arity, level, body),
            (Op::Filter | Op::Function | Op::Image, [sets @ .., body]) => {
                let sets: Vec<_> = sets.iter().map(|&set| self.term(set).delimited()).collect();
                let (names, body) = self.binding(*body);
                let bounds = names.iter().zip(sets);
                let bounds =
                    layout::list(bounds.map(|(name, set)| hang(&[name, " \\in ", set.text()])));
                Expression::closed(match op {
                    Op::Filter => hang(&["{", &bounds, " : ", &body, "}"]),
                    Op::Function => hang(&["[", &bounds, " |-> ", &body, "]"]),
                    _ => hang(&["{(", &body, ") : ", &bounds, "}"]),
                })
            }
            (Op::If, &[test, yes, no]) => {
                Expression::conditional(&[test, yes, no].map(|part| self.term(part)))
            }
            (Op::Case, _) => {
                let arm = |arm: &[Term]| {
                    let guard = if arm.len() == 2 { self.text(arm[0]) } else { "OTHER".into() };
                    hang(&[&guard, " -> ", self.term(arm[arm.len() - 1]).delimited().text()])
                };
                let arms: Vec<_> = arguments.chunks(2).map(arm).collect();
                Expression::open(hang(&["CASE ", &layout::joined(arms, " [] ")]))
            }
            (Op::Enumeration, _) => Expression::set(self.terms(arguments)),
            (Op::Tuple, _) => Expression::tuple(self.terms(arguments)),
            (Op::Record | Op::RecordSet, _) => {
                let arrow = if op == Op::Record { "|->" } else { ":" };
                let field = |pair: &[Term]| {
                    let name = self.field(pair[0]).unwrap_or_default();
                    hang(&[name, " ", arrow, " ", &self.text(pair[1])])
                };
                Expression::closed(hang(&["[", &layout::list(arguments.chunks(2).map(field)), "]"]))
            }
            (Op::FunctionSet, &[from, to]) => {
                Expression::functions(&self.term(from), &self.term(to))
            }
            (Op::Application, &[function, point]) => {
                self.term(function).select(&self.selector(point))
            }
            (Op::Except, &[function, point, value]) => {
                self.term(function).except(&self.selector(point), &self.term(value))
            }
            (Op::IsFunction, &[function]) => {
                // `f` is written under the new binder too, so its own binders must differ.
                let f = self.term(function).enclosed();
                let x = self.fresh_name(|name| !f.text().contains(name));
                Expression::open(format!("{f} = [{x} \\in DOMAIN {f} |-> {f}[{x}]]"))
            }
            (Op::And, []) => Expression::closed("TRUE"),
            (Op::Or, []) => Expression::closed("FALSE"),
            (Op::And | Op::Or, _) if self.printer.style.is_some() => self.junction(op, arguments),
            _ => {
                let name = spelling(op).filter(|_| op != Op::Product || arguments.len() > 1);
                self.is_faithful &= name.is_some();
                self.apply(&name.map_or(format!("{op:?}"), String::from), arguments)
            }
        }
    }

    /// The infix form has two operands, so only a bulleted list parses as a term with more or fewer.
    fn junction(&mut self, op: Op, operands: &[Term]) -> Expression {
        let symbol = if op == Op::And { symbol::AND } else { symbol::OR };
        let operands = self.terms(operands);
        if operands.len() == 2 && operands.iter().all(|it| it.text().len() < layout::WIDTH / 2) {
            return Expression::infix(symbol, &operands);
        }
        let items = Vec::from_iter(operands.iter().map(Expression::to_string));
        Expression::open(layout::bullets(symbol, &items))
    }

    pub(super) fn text(&mut self, term: Term) -> String {
        self.term(term).to_string()
    }

    fn terms(&mut self, terms: &[Term]) -> Vec<Expression> {
        terms.iter().map(|&term| self.term(term)).collect()
    }

    fn field(&self, term: Term) -> Option<&'a str> {
        let Op::String(index) = self.terms.op(term) else { return None };
        let name = &*self.terms.strings[index as usize];
        let is_word = name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        (is_word && name.contains(|c: char| c.is_ascii_alphabetic())).then_some(name)
    }

    fn selector(&mut self, point: Term) -> String {
        let field = self.field(point);
        field.map_or_else(|| hang(&["[", &self.text(point), "]"]), |name| format!(".{name}"))
    }

    fn apply(&mut self, name: &str, operands: &[Term]) -> Expression {
        let operands = self.terms(operands);
        match symbol::named(name).filter(|_| !operands.is_empty()) {
            None => Expression::call(name, &operands),
            Some(symbol) => match symbol.fixity {
                Fixity::Prefix | Fixity::Postfix => operands[0].unary(symbol),
                Fixity::Infix | Fixity::Left => Expression::infix(symbol, &operands),
            },
        }
    }

    fn fresh_name(&self, suits: impl Fn(&str) -> bool) -> String {
        let numbered = (1..).map(|number| format!("x{number}"));
        let names = ["x", "y", "z", "u", "v", "w"].map(String::from).into_iter().chain(numbered);
        let mut free = names.filter(|name| self.is_free(name));
        free.find(|name| suits(name)).expect("the names never run out")
    }

    fn is_free(&self, name: &str) -> bool {
        !self.printer.taken.contains(name) && self.bound.iter().all(|bound| bound.0 != name)
    }

    /// Brings a bound variable into scope.
    fn bind(&mut self) -> String {
        let name = self.fresh_name(|_| true);
        self.bound.push((name.clone(), 0));
        name
    }

    /// The names for the leading `Lambda`s of a term, and the body under them.
    pub(super) fn binding(&mut self, term: Term) -> (Vec<String>, String) {
        let (outer, (arity, body)) = (self.bound.len(), self.terms.open(term));
        let names = (0..arity).map(|_| self.bind()).collect();
        let body = self.text(body);
        self.bound.truncate(outer);
        (names, body)
    }

    /// With a bound, if the body is `x \in S` joined by `connective` to the rest.
    fn quantified(&mut self, keyword: &str, connective: Op, lambda: Term) -> Expression {
        let body = self.terms.arguments(lambda)[0];
        self.bind();
        let text =
            self.bounded(connective, body).unwrap_or_else(|| hang(&[": ", &self.text(body)]));
        let (name, _) = self.bound.pop().unwrap_or_default();
        Expression::open(hang(&[keyword, " ", &name, " ", &text]))
    }

    fn bounded(&mut self, connective: Op, body: Term) -> Option<String> {
        let &[guard, rest] = self.under(connective, body)? else { return None };
        let member = self.under(Op::In, guard)?;
        let (Op::Bound { index: 0, .. }, []) =
            (self.terms.op(member[0]), self.terms.arguments(member[0]))
        else {
            return None;
        };
        let set = self.term(member[1]).delimited();
        self.bound.last().filter(|(_, mentions)| *mentions == 0)?;
        let mut usual = self.printer.style.iter().flat_map(|style| style.members_of(set.text()));
        if let Some(name) = usual.find(|name| self.is_free(name)) {
            self.bound.last_mut()?.0 = name.into();
        }
        Some(hang(&["\\in ", set.text(), " : ", &self.text(rest)]))
    }

    fn schema(&mut self, arity: u32, level: Level, body: Term) -> Expression {
        let (names, body) = self.binding(body);
        let level = match level {
            Level::Constant => "",
            Level::State => "STATE ",
            Level::Action => "ACTION ",
            Level::Temporal => "TEMPORAL ",
        };
        self.is_faithful = false;
        Expression::open(format!("ASSUME NEW {level}{} PROVE {body}", declared(&names[0], arity)))
    }
}
