//! Untrusted. An `ltl` formula in TLA+.
//!
//! As in Spin, a formula does not see the states inside an `atomic` sequence. TLA+ has no until, so
//! each `hold U goal` gets a variable that guesses whether it is true from now on. The guess is carried
//! over a step while `hold` is true and `goal` is not. It is right on exactly the behaviours where it
//! always agrees with `hold` and `goal`, and is not true for ever while `goal` is false. The property
//! speaks of those behaviours alone.

use super::Writer;
use super::names::Namer;
use super::step::Step;
use super::term::Term;
use crate::promela::model::Formula;
use crate::promela::operator::{Binary, Unary};
use crate::promela::syntax::tree::Site;
use notation::layout::list_definition;
use notation::symbol::{ALWAYS, AND, EVENTUALLY};

pub(super) struct Ltl {
    pub(super) monitors: Vec<Monitor>,
    /// Whether `property` is a state predicate, of which the formula says that it always holds.
    pub(super) is_invariant: bool,
    pub(super) property: Term,
}

pub(super) struct Monitor {
    pub(super) variable: String,
    /// The name and the definition of each.
    hold: (String, Term),
    goal: (String, Term),
}

struct Builder<'a> {
    writer: &'a Writer<'a>,
    site: &'a Site,
    visible: Term,
    monitors: Vec<Monitor>,
}

impl Ltl {
    pub(super) fn new(writer: &Writer, formula: &Formula, site: &Site) -> Self {
        let visible =
            if writer.has_atomic { Term::predicate("Visible") } else { Term::truth(true) };
        let mut builder = Builder { writer, site, visible, monitors: Vec::new() };
        if let Formula::Unary(Unary::Always, inner) = formula
            && let Formula::State(_) = **inner
        {
            let property = builder.visible.clone().implies(builder.formula(inner, false));
            return Self { monitors: Vec::new(), is_invariant: true, property };
        }
        let mut property = builder.formula(formula, false);
        if !builder.monitors.is_empty() {
            let settles = |monitor: &Monitor| {
                Term::test(ALWAYS, format!("[]<>({} => {})", monitor.variable, monitor.goal.0))
            };
            let is_right = builder.monitors.iter().map(settles);
            property = is_right.fold(Term::predicate("[]Consistent"), Term::and).implies(property);
        }
        Self { monitors: builder.monitors, is_invariant: false, property }
    }

    pub(super) fn reserve(&self, namer: &mut Namer) {
        for Monitor { variable, hold, goal } in &self.monitors {
            for name in [variable, &hold.0, &goal.0] {
                namer.fresh(name);
            }
        }
    }

    pub(super) fn definitions(&self) -> Vec<String> {
        let (mut definitions, mut consistent, mut observe) = (Vec::new(), Vec::new(), Vec::new());
        for Monitor { variable, hold: (hold, held), goal: (goal, reached) } in &self.monitors {
            definitions.push(format!(
                "\\* {variable} guesses whether {hold} is true until {goal} is.\n\
                 {hold} == {held}\n{goal} == {reached}"
            ));
            consistent.push(format!("{goal} => {variable}"));
            consistent.push(format!("{variable} => {hold} \\/ {goal}"));
            observe.push(format!(
                "{variable}' \\in CASE {hold} /\\ ~{goal} -> {{{variable}}} \
                 [] {goal}' -> {{TRUE}} [] ~{hold}' -> {{FALSE}} [] OTHER -> BOOLEAN"
            ));
        }
        if !definitions.is_empty() {
            definitions.push(list_definition("Consistent", AND, consistent));
            definitions.push(list_definition("Observe", AND, observe));
        }
        definitions
    }
}

impl Builder<'_> {
    /// Inside an until, every temporal operator is a monitor, so the result is a state predicate.
    fn formula(&mut self, formula: &Formula, is_inside: bool) -> Term {
        match formula {
            Formula::State(expr) => {
                Step::new(self.writer, Term::number(0), self.site, false).truth(expr)
            }
            Formula::Unary(operator, operand) => {
                let (operand, visible) = (self.formula(operand, is_inside), self.visible.clone());
                match (operator, is_inside) {
                    (Unary::Always, false) => visible.implies(operand).temporal(ALWAYS),
                    (Unary::Eventually, false) => visible.and(operand).temporal(EVENTUALLY),
                    (Unary::Always, true) => self.until(Term::truth(true), operand.not()).not(),
                    (Unary::Eventually, true) => self.until(Term::truth(true), operand),
                    _ => operand.not(),
                }
            }
            Formula::Binary(operator, operands) => {
                let is_inside = is_inside || operator.is_temporal();
                let [p, q] = operands.each_ref().map(|operand| self.formula(operand, is_inside));
                match operator {
                    Binary::Until => self.until(p, q),
                    Binary::Release => self.until(p.not(), q.not()).not(),
                    Binary::WeakUntil => self.until(q.clone().not(), p.or(q).not()).not(),
                    _ => p.binary(*operator, q),
                }
            }
        }
    }

    fn until(&mut self, hold: Term, goal: Term) -> Term {
        let number = self.monitors.len() + 1;
        let name = |stem: &str| {
            let mut name = format!("{stem}{number}");
            while self.writer.names.namer.is_taken(&name) {
                name.push('_');
            }
            name
        };
        let (variable, visible) = (name("until"), &self.visible);
        let hold = (name("Hold"), visible.clone().implies(hold));
        let goal = (name("Goal"), visible.clone().and(goal));
        self.monitors.push(Monitor { variable: variable.clone(), hold, goal });
        Term::predicate(variable)
    }
}
