//! Untrusted. One action in the making: its conditions in order, and the state so far.

use std::collections::BTreeMap;
use std::fmt::Write;

use rustc_hash::FxHashMap;

use super::Writer;
use super::term::{Term, quotable};
use crate::promela::model::VariableId;
use crate::promela::syntax::tree::Site;
use language::source::Span;
use notation::layout::list;

/// A run-time error, which sets the variable `failure` to its `text`.
#[derive(Clone)]
pub(crate) struct Failure {
    pub text: String,
    pub reason: &'static str,
    pub span: Span,
}

pub(super) enum Item {
    /// The step is possible only if this holds.
    Guard(Term),
    /// The step fails unless this holds.
    Check(Term, Failure),
    Let(String, String),
    /// The action of a receiver, which completes a rendezvous and assigns every variable.
    Handshake(String),
}

/// A variable's value after the statements so far.
struct Draft {
    base: String,
    /// Whether `base` is just a name.
    is_named: bool,
    exceptions: Vec<String>,
}

impl Draft {
    fn text(&self) -> String {
        if self.exceptions.is_empty() {
            return self.base.clone();
        }
        format!("[{} EXCEPT {}]", self.base, list(&self.exceptions))
    }
}

pub(super) struct Step<'a> {
    pub(super) writer: &'a Writer<'a>,
    /// The process whose local variables are meant.
    pub(super) pid: Term,
    /// The local variables of a process that `run` is still creating.
    pub(super) newborn: Option<FxHashMap<VariableId, Term>>,
    pub(super) timeout: bool,
    pub(super) reads_timeout: bool,
    /// The statement being translated.
    pub(super) site: &'a Site,
    /// What C has found true by the time it evaluates the current operand.
    pub(super) premises: Vec<Term>,
    pub(super) items: Vec<Item>,
    drafts: BTreeMap<String, Draft>,
    bound: Vec<String>,
}

impl<'a> Step<'a> {
    pub(super) fn new(writer: &'a Writer<'a>, pid: Term, site: &'a Site, timeout: bool) -> Self {
        Self {
            writer,
            pid,
            newborn: None,
            timeout,
            reads_timeout: false,
            site,
            premises: Vec::new(),
            items: Vec::new(),
            drafts: BTreeMap::new(),
            bound: Vec::new(),
        }
    }

    pub(super) fn guard(&mut self, condition: Term) {
        let condition = condition.into_truth();
        if !condition.is(true) {
            self.items.push(Item::Guard(condition));
        }
    }

    pub(super) fn check(&mut self, condition: Term, reason: &'static str) {
        let premise = self.premises.iter().cloned().fold(Term::truth(true), Term::and);
        let condition = premise.implies(condition);
        let is_known = |item: &Item| matches!(item, Item::Check(known, _) if *known == condition);
        if !condition.is(true) && !self.items.iter().any(is_known) {
            let Site { span, line, text } = self.site;
            let text = format!("line {line}: {reason}: {}", quotable(text));
            self.items.push(Item::Check(condition, Failure { text, reason, span: *span }));
        }
    }

    /// A name that is used nowhere else in this action.
    pub(super) fn fresh(&mut self, stem: &str) -> String {
        let namer = &self.writer.names.namer;
        let mut candidates =
            (0..).map(|n| if n == 0 { stem.to_owned() } else { format!("{stem}{n}") });
        let name = candidates.find(|name| !namer.is_taken(name) && !self.bound.contains(name));
        let name = name.unwrap_or_default();
        self.bound.push(name.clone());
        name
    }

    pub(super) fn define(&mut self, stem: &str, value: &Term) -> Term {
        let name = self.fresh(stem);
        self.items.push(Item::Let(name.clone(), value.to_string()));
        value.named(name)
    }

    /// The name of a variable's value now.
    pub(super) fn current(&mut self, variable: &str) -> String {
        let Some(draft) = self.drafts.get(variable) else { return variable.to_owned() };
        if draft.is_named && draft.exceptions.is_empty() {
            return draft.base.clone();
        }
        let name = self.define(variable, &Term::value(draft.text())).to_string();
        let draft = Draft { base: name.clone(), is_named: true, exceptions: Vec::new() };
        self.drafts.insert(variable.to_owned(), draft);
        name
    }

    /// Sets the part of a variable at `path`, or all of it.
    pub(super) fn set(&mut self, variable: &str, path: &str, value: impl ToString) {
        let (exceptions, value) = (Vec::new(), value.to_string());
        if path.is_empty() {
            self.drafts
                .insert(variable.to_owned(), Draft { base: value, is_named: false, exceptions });
        } else {
            let unchanged = Draft { base: variable.to_owned(), is_named: true, exceptions };
            let draft = self.drafts.entry(variable.to_owned()).or_insert(unchanged);
            draft.exceptions.push(format!("!{path} = {value}"));
        }
    }

    pub(super) fn is_impossible(&self) -> bool {
        let mut before_checks =
            self.items.iter().take_while(|item| !matches!(item, Item::Check(..)));
        before_checks.any(|item| matches!(item, Item::Guard(condition) if condition.is(false)))
    }

    /// Whether the step can be taken, even if only to fail.
    pub(super) fn executable(self) -> Term {
        self.items.into_iter().rev().fold(Term::truth(true), |rest, item| match item {
            Item::Guard(condition) => condition.and(rest),
            Item::Check(condition, _) => condition.implies(rest),
            Item::Handshake(action) => Term::predicate(format!("(ENABLED {action})")),
            Item::Let(..) => rest,
        })
    }

    /// The action as a list of conjuncts, and the ways in which it can fail.
    pub(super) fn finish(self) -> (String, Vec<Failure>) {
        let (mut text, mut failures, mut indent) = (String::new(), Vec::new(), 2);
        // What stands before the first conjunct of a nested list.
        let mut opening = String::new();
        let mut line = |indent: usize, opening: &mut String, content: &str| {
            let _ = write!(text, "\n{:>indent$}{content}", std::mem::take(opening));
        };
        let mut items = self.items.into_iter().peekable();
        while let Some(item) = items.next() {
            let (last, inner) = match item {
                Item::Guard(condition) => {
                    let is_last = condition.is(false);
                    line(indent, &mut opening, &format!("/\\ {condition}"));
                    (is_last, "")
                }
                Item::Handshake(action) => {
                    line(indent, &mut opening, &format!("/\\ {action}"));
                    (true, "")
                }
                Item::Check(condition, failure) => {
                    let (fail, is_certain) =
                        (format!("Fail(\"{}\")", failure.text), condition.is(false));
                    failures.push(failure);
                    if is_certain {
                        line(indent, &mut opening, &format!("/\\ {fail}"));
                    } else {
                        line(indent, &mut opening, &format!("/\\ IF {}", condition.not()));
                        line(indent + 3, &mut opening, &format!("THEN {fail}"));
                    }
                    (is_certain, "ELSE ")
                }
                Item::Let(name, value) => {
                    line(indent, &mut opening, &format!("/\\ LET {name} == {value}"));
                    while let Some(Item::Let(name, value)) =
                        items.next_if(|i| matches!(i, Item::Let(..)))
                    {
                        line(indent + 7, &mut opening, &format!("{name} == {value}"));
                    }
                    (false, "IN ")
                }
            };
            if last {
                return (text, failures);
            }
            if !inner.is_empty() {
                (indent, opening) = (indent + 3 + inner.len(), inner.to_owned());
            }
        }
        let variables = &self.writer.variables;
        let mut unchanged = Vec::new();
        for variable in variables {
            match self.drafts.get(variable) {
                Some(draft) => {
                    line(indent, &mut opening, &format!("/\\ {variable}' = {}", draft.text()))
                }
                None => unchanged.push(variable),
            }
        }
        line(indent, &mut opening, &format!("/\\ UNCHANGED <<{}>>", list(unchanged)));
        if self.writer.is_monitored {
            line(indent, &mut opening, "/\\ Observe");
        }
        (text, failures)
    }
}
