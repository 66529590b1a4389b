//! Expressions with every definition written out, and the two operations of chapter 17 on them:
//! substitution, and the renaming that comes before it in an instance.

use std::rc::Rc;
use std::sync::atomic::{AtomicU64, Ordering};

use super::value::Value;

/// A larger term is given up as unknown.
const LARGEST: usize = 20_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Symbol {
    id: u64,
    pub(super) is_variable: bool,
}

impl Symbol {
    pub(super) fn fresh(is_variable: bool) -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self { id: NEXT.fetch_add(1, Ordering::Relaxed), is_variable }
    }

    pub(super) fn term(self) -> Term {
        Term::new(Head::Symbol(self), Vec::new())
    }

    /// `LAMBDA a, b : F(a, b)`, or the symbol alone if it takes no arguments.
    pub(super) fn operator(self, arity: usize) -> Term {
        Term::lambda(arity, |arguments| Term::new(Head::Symbol(self), arguments))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Head {
    Value(Value),
    Symbol(Symbol),
    Op(Op),
    /// The body is the last part. A bounded binder has its set before that.
    Bind(Binder, Symbol),
    Lambda(Vec<Symbol>),
    /// What the oracle does not interpret.
    Unknown,
    /// A `NEW` name that a subexpression name has taken out of its scope.
    Escaped,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Binder {
    Forall,
    Choose,
    Filter,
    Image,
    Function,
    /// `CHOOSE f : f = body`, where the body is a function.
    FixedPoint,
    /// `SelectSeq`, over a sequence.
    Select,
    NewVariable,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Op {
    Not,
    And,
    Equal,
    If,
    /// Guards and values in turn, then the value of `OTHER`.
    Case,
    In,
    Subseteq,
    Enumeration,
    Cup,
    Cap,
    Minus,
    Subsets,
    Product,
    Cardinality,
    Tuple,
    IsTuple(usize),
    /// Fields and values in turn.
    Record,
    Apply,
    /// A function in its own definition, of which only applications are known.
    Own,
    Domain,
    /// A function, an argument and the new result.
    Except,
    Length,
    Concatenate,
    Plus,
    Subtract,
    Times,
    Divide,
    Quotient,
    Remainder,
    Power,
    Less,
    AtMost,
    Prime,
    Enabled,
    Compose,
    Always,
}

impl Op {
    pub(super) fn of(self, parts: impl IntoIterator<Item = Term>) -> Term {
        Term::new(Head::Op(self), parts.into_iter().collect())
    }
}

#[derive(Clone, Debug)]
pub(super) struct Term(Rc<Node>);

#[derive(Debug)]
pub(super) struct Node {
    pub(super) head: Head,
    pub(super) parts: Vec<Term>,
    pub(super) size: usize,
}

impl std::ops::Deref for Term {
    type Target = Node;

    fn deref(&self) -> &Node {
        &self.0
    }
}

impl From<Value> for Term {
    fn from(value: Value) -> Self {
        Self::new(Head::Value(value), Vec::new())
    }
}

impl Term {
    pub(super) fn new(head: Head, parts: Vec<Self>) -> Self {
        match 1 + parts.iter().map(|part| part.size).sum::<usize>() {
            size if size > LARGEST => Self::unknown(),
            size => Self(Rc::new(Node { head, parts, size })),
        }
    }

    pub(super) fn unknown() -> Self {
        Self::new(Head::Unknown, Vec::new())
    }

    pub(super) fn lambda(arity: usize, body: impl FnOnce(Vec<Self>) -> Self) -> Self {
        let parameters: Vec<_> = (0..arity).map(|_| Symbol::fresh(false)).collect();
        let body = body(parameters.iter().map(|parameter| parameter.term()).collect());
        if arity == 0 { body } else { Self::new(Head::Lambda(parameters), vec![body]) }
    }

    pub(super) fn bind(binder: Binder, symbol: Symbol, set: Option<Self>, body: Self) -> Self {
        Self::new(Head::Bind(binder, symbol), set.into_iter().chain([body]).collect())
    }

    pub(super) fn not(self) -> Self {
        Op::Not.of([self])
    }

    pub(super) fn or(self, other: Self) -> Self {
        self.not().implies(other)
    }

    pub(super) fn implies(self, other: Self) -> Self {
        Op::And.of([self, other.not()]).not()
    }

    pub(super) fn eventually(self) -> Self {
        Op::Always.of([self.not()]).not()
    }

    pub(super) fn unchanged(self) -> Self {
        Op::Equal.of([Op::Prime.of([self.clone()]), self])
    }

    pub(super) fn arity(&self) -> usize {
        if let Head::Lambda(parameters) = &self.head { parameters.len() } else { 0 }
    }

    /// Beta reduction. With no arguments an operator stays an operator.
    pub(super) fn apply(&self, arguments: &[Self]) -> Self {
        match &self.head {
            _ if arguments.is_empty() => self.clone(),
            Head::Lambda(parameters) if parameters.len() == arguments.len() => {
                let pairs = parameters.iter().copied().zip(arguments.iter().cloned());
                self.parts[0].substitute(&Vec::from_iter(pairs))
            }
            _ => Self::unknown(),
        }
    }

    /// Replaces the symbols all at once. Each bound symbol is made afresh, so none captures.
    pub(super) fn substitute(&self, pairs: &[(Symbol, Self)]) -> Self {
        let parts = |pairs: &[_]| self.parts.iter().map(|part| part.substitute(pairs)).collect();
        let rebound = |old: &[Symbol]| {
            let new: Vec<_> = old.iter().map(|symbol| Symbol::fresh(symbol.is_variable)).collect();
            let renamed = old.iter().zip(&new).map(|(old, new)| (*old, new.term()));
            (parts(&Vec::from_iter(renamed.chain(pairs.iter().cloned()))), new)
        };
        match &self.head {
            Head::Symbol(symbol) => {
                let arguments: Vec<_> = parts(pairs);
                match pairs.iter().find(|(replaced, _)| replaced == symbol) {
                    None => Self::new(self.head.clone(), arguments),
                    Some((_, term)) => match term.head {
                        Head::Symbol(_) if term.parts.is_empty() => {
                            Self::new(term.head.clone(), arguments)
                        }
                        _ => term.apply(&arguments),
                    },
                }
            }
            Head::Bind(binder, symbol) => {
                let (parts, new) = rebound(&[*symbol]);
                Self::new(Head::Bind(*binder, new[0]), parts)
            }
            Head::Lambda(parameters) => {
                let (parts, new) = rebound(parameters);
                Self::new(Head::Lambda(new), parts)
            }
            head => Self::new(head.clone(), parts(pairs)),
        }
    }

    /// Section 17.8: from the inside out, the occurrences of `variables` that an `ENABLED` or a
    /// `\cdot` binds become new variables, which no substitution reaches.
    pub(super) fn rename_bound(&self, variables: &[Symbol]) -> Self {
        let mut parts: Vec<_> = self.parts.iter().map(|p| p.rename_bound(variables)).collect();
        if let Head::Op(Op::Enabled | Op::Compose) = self.head {
            let new: Vec<_> = variables.iter().map(|old| (*old, Symbol::fresh(true))).collect();
            for (part, primed) in parts.iter_mut().zip([true, false]) {
                *part = part.rename(&new, primed, false);
            }
        }
        Self::new(self.head.clone(), parts)
    }

    /// Renames the primed occurrences, or the unprimed ones.
    fn rename(&self, pairs: &[(Symbol, Symbol)], primed: bool, under_prime: bool) -> Self {
        if let Some((_, new)) = pairs.iter().find(|(old, _)| self.head == Head::Symbol(*old)) {
            return if primed == under_prime { new.term() } else { self.clone() };
        }
        let under_prime = under_prime || self.head == Head::Op(Op::Prime);
        let parts = self.parts.iter().map(|part| part.rename(pairs, primed, under_prime));
        Self::new(self.head.clone(), parts.collect())
    }

    /// Whether it is an operator that primes something, or passes something to an unknown one.
    pub(super) fn may_prime(&self) -> bool {
        fn primes(term: &Term) -> bool {
            let applies = matches!(term.head, Head::Symbol(_)) && !term.parts.is_empty();
            applies || term.head == Head::Op(Op::Prime) || term.parts.iter().any(primes)
        }
        self.arity() > 0 && primes(self)
    }

    /// Whether one of the variables goes to one of the operators, under `ENABLED` or `\cdot`.
    pub(super) fn passes_under_binding(
        &self,
        operators: &[Symbol],
        variables: &[Symbol],
        under: bool,
    ) -> bool {
        let under = under || matches!(self.head, Head::Op(Op::Enabled | Op::Compose));
        let applies = operators.iter().any(|operator| self.head == Head::Symbol(*operator));
        (under && applies && variables.iter().any(|it| self.contains(&Head::Symbol(*it))))
            || self.parts.iter().any(|part| part.passes_under_binding(operators, variables, under))
    }

    pub(super) fn contains(&self, head: &Head) -> bool {
        self.head == *head || self.parts.iter().any(|part| part.contains(head))
    }

    /// The variables that occur in it, but for those that a `NEW VARIABLE` in it declares.
    pub(super) fn variables(&self) -> Vec<Symbol> {
        let mut variables = Vec::new();
        for variable in self.parts.iter().flat_map(Self::variables) {
            let bound = self.head == Head::Bind(Binder::NewVariable, variable);
            if !bound && !variables.contains(&variable) {
                variables.push(variable);
            }
        }
        match self.head {
            Head::Symbol(symbol) if symbol.is_variable => vec![symbol],
            _ => variables,
        }
    }
}
