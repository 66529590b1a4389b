//! Untrusted. Runs UPPAAL's expressions on TLA+ terms instead of values.
//!
//! A run leaves a [`Block`]: definitions for the intermediate values, and a check for everything
//! that could abort a verification. Both branches of a condition are run and their stores merged;
//! TLA+ evaluates a definition only when it is needed, and each check carries its path's condition.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::clocks::Clocks;
use super::scope::{Process, Scope};
use super::term::{Term, safe_name};
use super::value::{Range, Ty, Value};
use super::{Outcome, module, too_large};
use language::source::{Sources, Span};
use notation::layout::{conjunction, hang};
use notation::{Expression, symbol};

const MOST_WORK: usize = 5_000_000;
const DEEPEST: usize = 2_000;

/// A variable of the state, or of a function that is being run.
#[derive(Clone)]
pub(super) struct Slot {
    pub(super) name: Rc<str>,
    pub(super) value: Value,
}

/// A variable of the translation. It has the slot of the same number.
pub(super) struct Variable {
    /// As a query would name it.
    pub(super) original: String,
    pub(super) name: Rc<str>,
    pub(super) initial: Value,
    /// Holds every integer that has been seen to be stored in it.
    pub(super) stored: Range,
}

#[derive(Default)]
pub(super) struct Block {
    pub(super) definitions: Vec<String>,
    pub(super) checks: Vec<String>,
}

impl Block {
    /// The checks, and then these conjuncts.
    pub(super) fn then(mut self, conjuncts: impl IntoIterator<Item = String>) -> String {
        self.checks.extend(conjuncts);
        let checks = std::mem::take(&mut self.checks);
        self.around(&if let [only] = &checks[..] { only.clone() } else { conjunction(&checks) })
    }

    pub(super) fn around(&self, body: &str) -> String {
        match self.definitions.is_empty() {
            true => body.into(),
            false => hang(&["LET ", &self.definitions.join("\n")]) + "\n" + &hang(&["IN  ", body]),
        }
    }

    /// A condition that stands alone.
    pub(super) fn close(self, condition: Term) -> Term {
        match self.checks.is_empty() && (self.definitions.is_empty() || condition.is_constant()) {
            true => condition,
            false => Term::Text(Expression::open(self.then([condition.to_string()]))),
        }
    }
}

/// What the failure of a check means in the original.
#[derive(Clone)]
pub(super) struct Abort {
    pub(super) reason: String,
    pub(super) span: Span,
}

pub(super) struct Machine<'a> {
    pub(super) sources: &'a Sources,
    pub(super) scope: Scope,
    pub(super) store: Vec<Slot>,
    pub(super) block: Block,
    /// The conditions under which the current expression is evaluated.
    pub(super) path: Vec<Term>,
    /// The first slot of the current function: whether it has returned, and then its result.
    pub(super) frame: Option<usize>,
    pub(super) variables: Vec<Variable>,
    /// The name and the definition of each constant array or structure.
    pub(super) constants: Vec<(Rc<str>, String)>,
    pub(super) channels: usize,
    pub(super) clocks: Clocks,
    pub(super) processes: Vec<Rc<Process>>,
    /// What `deadlock` stands for, in a query.
    pub(super) deadlock: Option<Term>,
    /// Where a `meta` variable is declared.
    pub(super) meta: Option<Span>,
    /// What the last check is about.
    pub(super) doubt: Option<(Span, String)>,
    /// The place of each check, by its message.
    pub(super) aborts: BTreeMap<String, Abort>,
    global_names: BTreeSet<Rc<str>>,
    local_names: BTreeMap<String, usize>,
    work: usize,
    depth: usize,
}

impl<'a> Machine<'a> {
    pub(super) fn new(sources: &'a Sources) -> Self {
        Self {
            sources,
            scope: Scope::default(),
            store: Vec::new(),
            block: Block::default(),
            path: Vec::new(),
            frame: None,
            variables: Vec::new(),
            constants: Vec::new(),
            channels: 0,
            clocks: Clocks::default(),
            processes: Vec::new(),
            deadlock: None,
            meta: None,
            doubt: None,
            aborts: BTreeMap::new(),
            global_names: module::RESERVED.split_whitespace().map(Rc::from).collect(),
            local_names: BTreeMap::new(),
            work: 0,
            depth: 0,
        }
    }

    /// A new name for a variable or a definition of the module.
    pub(super) fn global_name(&mut self, wish: &str) -> Rc<str> {
        let words =
            wish.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
        let mut name = safe_name(&words.collect::<Vec<_>>().join("_"));
        // A local name is a word and a number with two underscores between them, so cannot be this.
        let (stem, mut count) = (name.clone(), 1);
        while !name.contains(|c: char| c.is_ascii_alphabetic())
            || !self.global_names.insert(name.as_str().into())
        {
            count += 1;
            name = format!("{stem}_v{count}");
        }
        name.into()
    }

    /// A name that is new within the current definition of the module.
    pub(super) fn local_name(&mut self, wish: &str) -> String {
        let count = self.local_names.entry(wish.into()).or_default();
        *count += 1;
        format!("{}__{count}", safe_name(wish))
    }

    pub(super) fn start_definition(&mut self) {
        self.local_names.clear();
    }

    pub(super) fn charge(&mut self, work: usize, span: Span) -> Outcome<()> {
        self.work = self.work.saturating_add(work);
        if self.work > MOST_WORK {
            return Err(too_large(span, "takes over 5,000,000 operations to expand"));
        }
        Ok(())
    }

    pub(super) fn nested<T>(
        &mut self,
        span: Span,
        run: impl FnOnce(&mut Self) -> Outcome<T>,
    ) -> Outcome<T> {
        self.charge(1, span)?;
        if self.depth == DEEPEST {
            return Err(too_large(span, "nests calls, statements and operators over 2,000 deep"));
        }
        self.depth += 1;
        let result = run(self);
        self.depth -= 1;
        result
    }

    /// Runs in another scope, and forgets what is declared there.
    pub(super) fn within<T>(&mut self, scope: Scope, run: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.scope, scope);
        let result = run(self);
        self.scope = outer;
        result
    }

    /// Runs with a block and a path of its own.
    pub(super) fn apart<T>(
        &mut self,
        run: impl FnOnce(&mut Self) -> Outcome<T>,
    ) -> Outcome<(Block, T)> {
        let (block, path) = (std::mem::take(&mut self.block), std::mem::take(&mut self.path));
        let result = run(self);
        self.path = path;
        Ok((std::mem::replace(&mut self.block, block), result?))
    }

    /// Gives the term a name, unless it is as short as one.
    pub(super) fn share(&mut self, wish: &str, term: Term) -> Term {
        if term.is_atom() {
            return term;
        }
        let name = self.local_name(wish);
        self.block.definitions.push(hang(&[&name, " == ", &term.to_string()]));
        Term::name(&name)
    }

    pub(super) fn check(&mut self, condition: &Term, span: Span, failure: &str) {
        let required = Term::all(self.path.clone()).implies(condition);
        if required != Term::Bool(true) {
            let line = self.sources.position(span).0;
            let message = format!("line {line}: {failure}");
            let arguments = format!("{required},\n\"{message}\"");
            // Two checks on one line may fail alike, and the label then covers both.
            let known = &mut self
                .aborts
                .entry(message)
                .or_insert(Abort { reason: failure.into(), span })
                .span;
            if known.source == span.source {
                (known.start, known.end) = (known.start.min(span.start), known.end.max(span.end));
            }
            let check = hang(&["Assert(", &arguments, ")"]);
            if !self.block.checks.contains(&check) {
                self.block.checks.push(check);
            }
            self.doubt = Some((span, failure.into()));
        }
    }

    /// The integer, checked to be in the range.
    pub(super) fn confine(&mut self, value: Value, range: Range, span: Span, what: &str) -> Value {
        if range.covers(value.range) {
            return value;
        }
        let failure = format!("{what} is outside {range}");
        let Some(common) = range.meet(value.range) else {
            self.check(&Term::Bool(false), span, &failure);
            return Value::number(range.low);
        };
        let term = self.share("value", value.term);
        let inside = term
            .expression()
            .binary(symbol::IN, &Expression::headed(symbol::INTERVAL, range.to_string()));
        self.check(&Term::Text(inside), span, &failure);
        Value::int(term, common)
    }

    /// Runs `arm` for each outcome that the test can have, and merges the stores. Gives the results,
    /// and the test as a term that is cheap to repeat.
    pub(super) fn branch<T>(
        &mut self,
        test: Term,
        mut arm: impl FnMut(&mut Self, bool) -> Outcome<T>,
    ) -> Outcome<(Term, Vec<T>)> {
        if let Term::Bool(known) = test {
            return Ok((test, vec![arm(self, known)?]));
        }
        let is_short = test.to_string().len() < 60;
        let test = if is_short { test } else { self.share("test", test) };
        let (before, mut results, mut stores) = (self.store.clone(), Vec::new(), Vec::new());
        self.work += before.len() / 16;
        for outcome in [true, false] {
            self.path.push(if outcome { test.clone() } else { test.not() });
            results.push(arm(self, outcome)?);
            self.path.pop();
            stores.push(std::mem::replace(&mut self.store, before.clone()));
        }
        for (index, slot) in before.iter().enumerate() {
            let [then, otherwise] = [0, 1].map(|arm| &stores[arm][index].value);
            let term = self.share(&slot.name, test.choose(&then.term, &otherwise.term));
            let range = then.range.hull(otherwise.range);
            self.store[index].value = Value::new(term, slot.value.ty.clone(), range);
        }
        Ok((test, results))
    }

    pub(super) fn push_slot(&mut self, name: &str, value: Value) -> usize {
        let term = self.share(name, value.term.clone());
        self.store.push(Slot { name: name.into(), value: Value { term, ..value } });
        self.store.len() - 1
    }

    /// A variable of the translation. There must be no slot of a function.
    pub(super) fn push_variable(&mut self, original: &str, initial: Value) -> usize {
        let name = self.global_name(original);
        self.store.push(Slot { name: name.clone(), value: initial.clone() });
        let stored = initial.range;
        self.variables.push(Variable { original: original.into(), name, initial, stored });
        self.variables.len() - 1
    }

    /// Makes the store that of any state whose variables are in these ranges.
    pub(super) fn generalise(&mut self, range: impl Fn(&Variable) -> Range) {
        for (slot, variable) in self.store.iter_mut().zip(&mut self.variables) {
            let ty: &Ty = &variable.initial.ty;
            slot.value = Value::new(Term::name(&variable.name), ty.clone(), range(variable));
            variable.stored = variable.initial.range;
        }
    }
}
