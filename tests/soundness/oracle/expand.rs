//! From the syntax tree to a term: each notation is replaced by its definition in chapter 16.

use std::cell::{Cell, RefCell};

use super::context::{Context, Meaning};
use super::reference::Target;
use super::term::{Binder, Op, Symbol, Term};
use super::value::{Numbers, Value};
use language::expr::{self, Level, Operator};
use language::spec::SymbolKind;
use language::syntax::tree::{Accessor, Assumption, Bound, ExprId, Form, Sequent};

/// Once this much has been written out, the rest is unknown. A term that is given up for its size may
/// still have parts that double at each definition.
const MOST_WORK: usize = 1 << 22;

#[derive(Default)]
pub(super) struct Expander<'a> {
    /// What a configuration puts in the place of definitions.
    pub(super) overrides: Vec<(Target<'a>, Meaning<'a>)>,
    /// The overrides that are being written out, so that a circular one ends.
    pub(super) replacing: RefCell<Vec<usize>>,
    /// How many recursive calls are being written out.
    pub(super) calls: Cell<usize>,
    work: Cell<usize>,
}

impl<'a> Expander<'a> {
    pub(super) fn sequent(&self, sequent: &'a Sequent<'a>, context: &Context<'a>) -> Term {
        self.assuming(&sequent.assumptions, sequent.goal, context)
    }

    fn assuming(&self, all: &'a [Assumption<'a>], goal: ExprId, context: &Context<'a>) -> Term {
        let Some((first, rest)) = all.split_first() else { return self.term(goal, context) };
        let (kind, declaration, set) = match first {
            Assumption::New(kind, declaration, set) => (kind, declaration, set),
            Assumption::Holds(_, inner) => {
                return self.sequent(inner, context).implies(self.assuming(rest, goal, context));
            }
        };
        let of = |term| {
            self.assuming(rest, goal, &context.with(declaration.name.text, Meaning::Term(term)))
        };
        let symbol = Symbol::fresh(matches!(kind, SymbolKind::NewVariable));
        match kind {
            SymbolKind::New(Level::Constant) => {
                let set = set.map(|set| self.term(set, context));
                Term::bind(Binder::Forall, symbol, set, of(symbol.operator(declaration.arity)))
            }
            // Only some expressions of the level are tried, so the result is never true.
            SymbolKind::New(level) => {
                let some = of(Term::lambda(declaration.arity, |arguments| {
                    some_expression(*level, symbol, arguments)
                }));
                Op::And.of([Term::bind(Binder::Forall, symbol, None, some), Term::unknown()])
            }
            _ => Term::bind(Binder::NewVariable, symbol, None, of(symbol.term())),
        }
    }

    pub(super) fn terms(&self, ids: &[ExprId], context: &Context<'a>) -> Vec<Term> {
        ids.iter().map(|id| self.term(*id, context)).collect()
    }

    pub(super) fn term(&self, id: ExprId, context: &Context<'a>) -> Term {
        if self.work.get() > MOST_WORK {
            return Term::unknown();
        }
        let term = self.write_out(id, context);
        self.work.set(self.work.get() + term.size);
        term
    }

    fn write_out(&self, id: ExprId, context: &Context<'a>) -> Term {
        let term = |id: &ExprId| self.term(*id, context);
        match &context.expressions[id].form {
            Form::Number(radix, digits) => {
                i64::from_str_radix(digits, *radix).map_or_else(|_| Term::unknown(), number)
            }
            Form::String(string) => text(string),
            Form::Reference(path) => self.reference(path, context),
            Form::At => self.named("@", Vec::new(), context),
            Form::Operation(op, _, operands) => {
                self.named(op.name(), self.terms(operands, context), context)
            }
            Form::Construct(operator, parts) => construct(*operator, self.terms(parts, context)),
            Form::Parenthesized(inner) | Form::Labelled(_, inner) => term(inner),
            Form::Application(function, arguments) => {
                Op::Apply.of([term(function), one(Op::Tuple, self.terms(arguments, context))])
            }
            Form::Field(record, field) => Op::Apply.of([term(record), text(field.text)]),
            Form::Record(fields) => {
                Op::Record.of(fields.iter().flat_map(|(name, id)| [text(name.text), term(id)]))
            }
            Form::Binder(binder, bounds, body) => self.binder(*binder, bounds, *body, context),
            Form::Lambda(parameters, body) => Term::lambda(parameters.len(), |arguments| {
                let names = parameters.iter().map(|parameter| parameter.text);
                self.term(*body, &context.with_terms(names, &arguments))
            }),
            Form::Except(function, updates) => {
                let update = |old, (path, new): &(Vec<_>, _)| self.except(old, path, *new, context);
                updates.iter().fold(term(function), update)
            }
            Form::Case(arms, other) => {
                let arms = arms.iter().flat_map(|(guard, value)| [term(guard), term(value)]);
                Op::Case.of(arms.chain([other.as_ref().map_or_else(Term::unknown, term)]))
            }
            Form::Let(definitions, body) => {
                self.term(*body, &context.with_definitions(definitions))
            }
            _ => Term::unknown(),
        }
    }

    /// Section 16.1.7: `@` is an abbreviation of `f[a]`.
    fn except(&self, old: Term, path: &[Accessor], new: ExprId, context: &Context<'a>) -> Term {
        let argument = match path.first() {
            None => return self.term(new, &context.with("@", Meaning::Term(old))),
            Some(Accessor::Field(field)) => text(field.text),
            Some(Accessor::Index(arguments)) => one(Op::Tuple, self.terms(arguments, context)),
        };
        let inner = Op::Apply.of([old.clone(), argument.clone()]);
        Op::Except.of([old, argument, self.except(inner, &path[1..], new, context)])
    }

    /// Section 16.1.7: `f[x \in S] == e` is `CHOOSE f : f = [x \in S |-> e]`.
    pub(super) fn function(
        &self,
        name: &'a str,
        bounds: &'a [Bound<'a>],
        body: ExprId,
        context: &Context<'a>,
    ) -> Term {
        let own = Symbol::fresh(false);
        let context = context.with(name, Meaning::Term(Op::Own.of([own.term()])));
        let function = self.binder(expr::Binder::Function, bounds, body, &context);
        Term::bind(Binder::FixedPoint, own, None, function)
    }

    /// Several bounds are one over the product of their sets. Of an element that is no tuple of the
    /// right length, `{e : ...}` and a function take the components of a `CHOOSE` of nothing, and
    /// the other binders pass it over (sections 16.1.1, 16.1.2, 16.1.6 and 16.1.7).
    fn binder(
        &self,
        binder: expr::Binder,
        bounds: &'a [Bound<'a>],
        body: ExprId,
        context: &Context<'a>,
    ) -> Term {
        let mut patterns = Vec::new();
        for bound in bounds {
            let Some(set) = bound.set else { return self.unbounded(binder, bound, body, context) };
            let count = if bound.tuple { 1 } else { bound.names.len() };
            let pattern = (bound.tuple.then_some(bound.names.len()), self.term(set, context));
            patterns.extend(std::iter::repeat_n(pattern, count));
        }
        let symbol = Symbol::fresh(false);
        let (mut fits, mut values) = (Vec::new(), Vec::new());
        for (index, (length, _)) in patterns.iter().enumerate() {
            let element =
                if patterns.len() == 1 { symbol.term() } else { component(symbol.term(), index) };
            let Some(length) = *length else {
                values.push(element);
                continue;
            };
            let is_tuple = Op::IsTuple(length).of([element.clone()]);
            let (none, never) = (Op::Enumeration.of([]), Value::Truth(false).into());
            let nothing = Term::bind(Binder::Choose, Symbol::fresh(false), Some(none), never);
            let tuple = Op::If.of([is_tuple.clone(), element, nothing]);
            values.extend((0..length).map(|index| component(tuple.clone(), index)));
            fits.push(is_tuple);
        }
        let set = one(Op::Product, patterns.into_iter().map(|(_, set)| set).collect());
        let bind = |binder, body| Term::bind(binder, symbol, Some(set), body);
        let body = self.term(body, &context.with_terms(names(bounds), &values));
        let fitting = |body| Op::And.of(fits.into_iter().chain([body]));
        match binder {
            expr::Binder::Forall => bind(Binder::Forall, fitting(body.not()).not()),
            expr::Binder::Exists => bind(Binder::Forall, fitting(body).not()).not(),
            expr::Binder::Choose => bind(Binder::Choose, fitting(body)),
            expr::Binder::Filter => bind(Binder::Filter, fitting(body)),
            expr::Binder::Image => bind(Binder::Image, body),
            expr::Binder::Function => bind(Binder::Function, body),
            _ => Term::unknown(),
        }
    }

    fn unbounded(
        &self,
        binder: expr::Binder,
        bound: &'a Bound<'a>,
        body: ExprId,
        context: &Context<'a>,
    ) -> Term {
        let symbols: Vec<_> = bound.names.iter().map(|_| Symbol::fresh(false)).collect();
        let terms: Vec<_> = symbols.iter().map(|symbol| symbol.term()).collect();
        let body = self.term(body, &context.with_terms(bound.names.iter().map(|n| n.text), &terms));
        let for_all = |body| {
            symbols
                .iter()
                .fold(body, |body, symbol| Term::bind(Binder::Forall, *symbol, None, body))
        };
        match binder {
            expr::Binder::Forall => for_all(body),
            expr::Binder::Exists => for_all(body.not()).not(),
            _ => Term::unknown(),
        }
    }
}

pub(super) fn names<'a>(bounds: &'a [Bound<'a>]) -> impl Iterator<Item = &'a str> {
    bounds.iter().flat_map(|bound| &bound.names).map(|name| name.text)
}

/// An expression of this level: the constant operator `table`, applied to what a variable does.
fn some_expression(level: Level, table: Symbol, mut arguments: Vec<Term>) -> Term {
    let is_zero = |term| Op::Equal.of([term, number(0)]);
    let now = is_zero(Symbol::fresh(true).term());
    arguments.push(now.clone());
    match level {
        Level::Action => arguments.push(Op::Prime.of([now])),
        Level::Temporal => arguments.push(now.eventually()),
        _ => {}
    }
    let value = table.operator(arguments.len()).apply(&arguments);
    if level == Level::State { value } else { is_zero(value) }
}

/// The operators that are written as a name or a symbol.
pub(super) fn built_in(name: &str, arguments: &[Term]) -> Option<Term> {
    let all = |op: Op| op.of(arguments.iter().cloned());
    let truth = |truth| Term::from(Value::Truth(truth));
    let argument = |index: usize| arguments[index].clone();
    Some(match (name, arguments.len()) {
        ("TRUE", 0) => truth(true),
        ("FALSE", 0) => truth(false),
        ("BOOLEAN", 0) => Op::Enumeration.of([truth(true), truth(false)]),
        ("~", 1) => all(Op::Not),
        ("/\\", 2) => all(Op::And),
        ("\\/", 2) => argument(0).or(argument(1)),
        ("=>", 2) => argument(0).implies(argument(1)),
        ("<=>", 2) => Op::Equal.of([argument(0).not(), argument(1).not()]),
        ("=", 2) => all(Op::Equal),
        ("#", 2) => all(Op::Equal).not(),
        ("\\in", 2) => all(Op::In),
        ("\\notin", 2) => all(Op::In).not(),
        ("\\subseteq", 2) => all(Op::Subseteq),
        ("\\cup", 2) => all(Op::Cup),
        ("\\cap", 2) => all(Op::Cap),
        ("\\", 2) => all(Op::Minus),
        ("\\X", 2..) => all(Op::Product),
        ("SUBSET", 1) => all(Op::Subsets),
        ("DOMAIN", 1) => all(Op::Domain),
        ("Cardinality", 1) => all(Op::Cardinality),
        ("+", 2) => all(Op::Plus),
        ("-", 2) => all(Op::Subtract),
        ("-.", 1) => Op::Subtract.of([number(0), argument(0)]),
        ("*", 2) => all(Op::Times),
        ("/", 2) => all(Op::Divide),
        ("\\div", 2) => all(Op::Quotient),
        ("^", 2) => all(Op::Power),
        ("<=", 2) => all(Op::AtMost),
        ("Nat", 0) => Value::Infinite(Numbers::Nat).into(),
        ("Int", 0) => Value::Infinite(Numbers::Int).into(),
        ("Real", 0) => Value::Infinite(Numbers::Real).into(),
        ("Len", 1) => all(Op::Length),
        ("\\o", 2) => all(Op::Concatenate),
        ("Append", 2) => Op::Concatenate.of([argument(0), Op::Tuple.of([argument(1)])]),
        ("SelectSeq", 2) => {
            let item = Symbol::fresh(false);
            Term::bind(Binder::Select, item, Some(argument(0)), argument(1).apply(&[item.term()]))
        }
        ("%", 2) => all(Op::Remainder),
        ("<", 2) => all(Op::Less),
        ("'", 1) => all(Op::Prime),
        ("UNCHANGED", 1) => argument(0).unchanged(),
        ("ENABLED", 1) => all(Op::Enabled),
        ("\\cdot", 2) => all(Op::Compose),
        ("[]", 1) => all(Op::Always),
        ("<>", 1) => argument(0).eventually(),
        ("~>", 2) => Op::Always.of([argument(0).implies(argument(1).eventually())]),
        _ => return None,
    })
}

fn construct(operator: Operator, parts: Vec<Term>) -> Term {
    let angle = || Op::And.of([parts[0].clone(), parts[1].clone().unchanged().not()]);
    let often = |formula: Term| Op::Always.of([formula.eventually()]);
    match operator {
        Operator::And => Op::And.of(parts),
        Operator::Or => Op::And.of(parts.into_iter().map(Term::not)).not(),
        Operator::If => Op::If.of(parts),
        Operator::Tuple => Op::Tuple.of(parts),
        Operator::Enumeration => Op::Enumeration.of(parts),
        Operator::Square => parts[1].clone().unchanged().or(parts[0].clone()),
        Operator::Angle => angle(),
        Operator::WeakFairness => often(Op::Enabled.of([angle()]).not()).or(often(angle())),
        Operator::StrongFairness => often(Op::Enabled.of([angle()])).implies(often(angle())),
        _ => Term::unknown(),
    }
}

/// The only term, or `op` of them all.
fn one(op: Op, mut terms: Vec<Term>) -> Term {
    if terms.len() == 1 { terms.remove(0) } else { op.of(terms) }
}

fn component(tuple: Term, index: usize) -> Term {
    Op::Apply.of([tuple, number(index as i64 + 1)])
}

pub(super) fn number(number: i64) -> Term {
    Value::Number(number).into()
}

fn text(text: &str) -> Term {
    Value::tuple(text.chars().map(Value::Character)).into()
}
