//! Untrusted. The syntax tree of an algorithm.

use std::collections::{BTreeMap, VecDeque};

use super::expr::Expr;
use language::Diagnostic;
use language::source::Span;

pub struct Algorithm {
    pub globals: Vec<Declaration>,
    pub definitions: Option<Expr>,
    pub macros: Vec<Macro>,
    pub procedures: Vec<Routine>,
    /// The body of a uniprocess algorithm is a process without a name or an identity.
    pub processes: Vec<Routine>,
}

impl Algorithm {
    pub(super) fn is_multiprocess(&self) -> bool {
        self.processes[0].identity.is_some()
    }

    pub(super) fn routines(&self) -> impl Iterator<Item = &Routine> {
        self.procedures.iter().chain(&self.processes)
    }

    pub(super) fn routines_mut(&mut self) -> impl Iterator<Item = &mut Routine> {
        self.procedures.iter_mut().chain(&mut self.processes)
    }

    /// These procedures, and those that they call, directly or not.
    pub(super) fn reached<'a>(&'a self, first: impl Iterator<Item = &'a Name>) -> Vec<&'a Routine> {
        let mut unseen: BTreeMap<_, _> =
            self.procedures.iter().map(|p| (&p.name.text, p)).collect();
        let (mut waiting, mut reached) = (VecDeque::from_iter(first), Vec::new());
        while let Some(name) = waiting.pop_front() {
            if let Some(procedure) = unseen.remove(&name.text) {
                waiting.extend(procedure.calls().map(|(callee, _)| callee));
                reached.push(procedure);
            }
        }
        reached
    }

    /// Whether a call that returns to the procedure can lead to another call of it.
    pub(super) fn reenters(&self, procedure: &Routine) -> bool {
        let returning = procedure.calls().filter(|(_, after)| !matches!(after, After::Return));
        let reached = self.reached(returning.map(|(callee, _)| callee));
        reached.iter().any(|other| other.name.text == procedure.name.text)
    }
}

pub struct Macro {
    pub name: Name,
    pub parameters: Vec<Name>,
    pub body: Vec<Statement>,
}

/// A procedure or a process.
pub struct Routine {
    pub name: Name,
    pub identity: Option<Choice>,
    pub fairness: Fairness,
    pub parameters: Vec<Declaration>,
    pub locals: Vec<Declaration>,
    pub body: Vec<Statement>,
}

impl Routine {
    pub fn new(name: Name, locals: Vec<Declaration>, body: Vec<Statement>) -> Self {
        let (identity, fairness, parameters) = (None, Fairness::Unfair, Vec::new());
        Self { name, identity, fairness, parameters, locals, body }
    }

    pub fn main(span: Span, body: Vec<Statement>) -> Self {
        Self::new(Name { text: String::new(), span }, Vec::new(), body)
    }

    /// In the order of their declaration in TLA+.
    pub(super) fn variables(&self) -> impl Iterator<Item = &Declaration> {
        self.parameters.iter().chain(&self.locals)
    }

    /// In the order of a stack frame.
    pub(super) fn frame(&self) -> impl Iterator<Item = &Declaration> {
        self.locals.iter().chain(&self.parameters)
    }

    pub(super) fn calls(&self) -> impl Iterator<Item = (&Name, &After)> {
        every(&self.body).filter_map(|statement| match &statement.kind {
            Kind::Call(callee, _, after) => Some((callee, after)),
            _ => None,
        })
    }

    pub(super) fn labels(&self) -> impl Iterator<Item = &Label> {
        every(&self.body).filter_map(|statement| statement.label.as_ref())
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fairness {
    Unfair,
    Weak,
    Strong,
}

#[derive(Clone)]
pub struct Name {
    pub text: String,
    pub span: Span,
}

pub struct Declaration {
    pub name: Name,
    pub value: Option<Choice>,
}

impl Declaration {
    pub(super) fn initial(&self) -> Choice {
        self.value.clone().unwrap_or_else(|| Choice::Equal(Expr::of("defaultInitValue")))
    }
}

/// `= e` or `\in e`.
#[derive(Clone)]
pub enum Choice {
    Equal(Expr),
    Among(Expr),
}

impl Choice {
    pub(super) fn expr(&self) -> &Expr {
        let (Self::Equal(expr) | Self::Among(expr)) = self;
        expr
    }

    pub(super) fn expr_mut(&mut self) -> &mut Expr {
        let (Self::Equal(expr) | Self::Among(expr)) = self;
        expr
    }
}

#[derive(Clone)]
pub struct Label {
    pub name: Name,
    /// `+` or `-`.
    pub fairness: Option<Fairness>,
}

impl Label {
    /// Labels the first of the statements.
    pub(crate) fn attach(self, mut block: Vec<Statement>) -> Result<Vec<Statement>, Diagnostic> {
        let Some(first @ Statement { label: None, .. }) = block.first_mut() else {
            let message = format!("the label `{}` has no statement of its own", self.name.text);
            return Err(Diagnostic::error("tlacert::pluscal::label", message)
                .label(self.name.span, "here")
                .help("put `skip;` after it"));
        };
        first.label = Some(self);
        Ok(block)
    }
}

#[derive(Clone)]
pub struct Statement {
    pub label: Option<Label>,
    pub kind: Kind,
    pub span: Span,
    /// The macro call that it came from.
    pub(crate) called_at: Option<Span>,
}

#[derive(Clone)]
pub enum Kind {
    Assign(Vec<Assignment>),
    If(Expr, Vec<Statement>, Vec<Statement>),
    While(Expr, Vec<Statement>),
    Either(Vec<Vec<Statement>>),
    With(Vec<(Name, Choice)>, Vec<Statement>),
    Await(Expr),
    Print(Expr),
    Assert(Expr),
    Skip,
    Goto(Name),
    Call(Name, Vec<Expr>, After),
    Return,
    Macro(Name, Vec<Expr>),
}

/// A `return` or a `goto` straight after a `call` is part of the same step.
#[derive(Clone)]
pub enum After {
    Continue,
    Return,
    Goto(Name),
}

#[derive(Clone)]
pub struct Assignment {
    pub variable: Name,
    /// Such as `[i].next`. It may be empty.
    pub path: Expr,
    pub value: Expr,
}

impl Kind {
    /// The label of its `goto`.
    pub(super) fn target(&self) -> Option<&Name> {
        match self {
            Self::Goto(target) | Self::Call(.., After::Goto(target)) => Some(target),
            _ => None,
        }
    }

    pub(super) fn blocks(&self) -> Vec<&Vec<Statement>> {
        match self {
            Self::If(_, then, otherwise) => vec![then, otherwise],
            Self::While(_, body) | Self::With(_, body) => vec![body],
            Self::Either(clauses) => clauses.iter().collect(),
            _ => Vec::new(),
        }
    }

    pub(super) fn blocks_mut(&mut self) -> Vec<&mut Vec<Statement>> {
        match self {
            Self::If(_, then, otherwise) => vec![then, otherwise],
            Self::While(_, body) | Self::With(_, body) => vec![body],
            Self::Either(clauses) => clauses.iter_mut().collect(),
            _ => Vec::new(),
        }
    }

    /// Its own, without those of its blocks.
    pub(super) fn expressions_mut(&mut self) -> Vec<&mut Expr> {
        match self {
            Self::Assign(all) => all.iter_mut().flat_map(|a| [&mut a.path, &mut a.value]).collect(),
            Self::If(expr, ..)
            | Self::While(expr, _)
            | Self::Await(expr)
            | Self::Print(expr)
            | Self::Assert(expr) => vec![expr],
            Self::With(bindings, _) => bindings.iter_mut().map(|(_, c)| c.expr_mut()).collect(),
            Self::Call(_, arguments, _) | Self::Macro(_, arguments) => Vec::from_iter(arguments),
            Self::Either(_) | Self::Skip | Self::Goto(_) | Self::Return => Vec::new(),
        }
    }
}

/// The statements at every depth, in the order of the text.
pub(super) fn every(block: &[Statement]) -> impl Iterator<Item = &Statement> {
    let mut pending: Vec<_> = block.iter().rev().collect();
    std::iter::from_fn(move || {
        let statement = pending.pop()?;
        pending.extend(statement.kind.blocks().into_iter().flatten().rev());
        Some(statement)
    })
}
