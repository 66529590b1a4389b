//! Untrusted. Cuts a body at its labels into atomic steps, in which every jump is an assignment.

use super::expr::Expr;
use super::tree::{After, Assignment, Kind, Name, Routine, Statement, every};
use super::{Outcome, wrong_arity};
use language::Diagnostic;
use language::source::Span;
use notation::Expression;
use notation::layout::hang;
use notation::symbol::EQUAL;

/// Its statements have no label, loop or jump.
pub(super) struct Step {
    pub(super) label: String,
    pub(super) body: Vec<Statement>,
}

pub(super) struct Cutter<'a> {
    pub(super) procedures: &'a [Routine],
    /// The one being cut, if it is not a process.
    pub(super) procedure: Option<&'a Routine>,
    /// Whether that procedure has a tail call, and can be called while an earlier call of it is still on the stack.
    pub(super) is_reentered: bool,
    pub(super) has_pc: bool,
}

/// What a block does before its first label, and the steps that start inside it.
#[derive(Default)]
struct Cut {
    head: Vec<Statement>,
    /// Whether `head` has yet to say where control goes.
    falls_through: bool,
    /// Those that start inside the statements of `head`.
    nested: Vec<Step>,
    /// Those from the first label on.
    labelled: Vec<Step>,
}

/// Labelling has made sure that a body starts with a label.
pub(super) fn first_label(block: &[Statement]) -> Option<&str> {
    block.iter().find_map(|statement| statement.label.as_ref()).map(|label| &*label.name.text)
}

impl Cutter<'_> {
    /// The steps of statements that start with a label. `next` is where control goes after them.
    pub(super) fn steps(&self, mut block: &[Statement], next: &str) -> Outcome<Vec<Step>> {
        let mut steps = Vec::new();
        while let (Some(label), Some(first)) = (first_label(block), block.first()) {
            let length = 1 + block[1..].iter().take_while(|later| later.label.is_none()).count();
            let (step, rest) = block.split_at(length);
            let after = first_label(rest).unwrap_or(next);
            let mut cut = match &first.kind {
                Kind::While(test, body) => {
                    let mut again = self.closed(self.cut(body, label)?, first, body, label);
                    let exit = self.closed(self.straight(&step[1..], after)?, first, &[], after);
                    if !(test.is("TRUE") || test.is("( TRUE )")) {
                        again.head =
                            vec![like(first, Kind::If(test.clone(), again.head, exit.head))];
                    }
                    again.nested.extend(exit.nested);
                    again
                }
                _ => self.closed(self.straight(step, after)?, first, &[], after),
            };
            if self.has_pc {
                let is_here = Expression::name("pc").binary(EQUAL, &Expression::string(label));
                cut.head.insert(0, like(first, Kind::Await(Expr::implicit(is_here.text()))));
            }
            steps.push(Step { label: label.into(), body: cut.head });
            steps.extend(cut.labelled.into_iter().chain(cut.nested));
            block = rest;
        }
        Ok(steps)
    }

    fn cut(&self, block: &[Statement], next: &str) -> Outcome<Cut> {
        let (head, rest) = block.split_at(block.iter().take_while(|s| s.label.is_none()).count());
        let cut = self.straight(head, first_label(rest).unwrap_or(next))?;
        Ok(Cut { labelled: self.steps(rest, next)?, ..cut })
    }

    /// Makes the head say where control goes: to the first label of `block`, or else to `next`.
    fn closed(&self, mut cut: Cut, at: &Statement, block: &[Statement], next: &str) -> Cut {
        if std::mem::take(&mut cut.falls_through) && self.has_pc {
            cut.head.push(jump(at, first_label(block).unwrap_or(next)));
        }
        cut
    }

    /// Statements of one step. Only the last can hold a label or a jump.
    fn straight(&self, block: &[Statement], next: &str) -> Outcome<Cut> {
        let Some((last, before)) = block.split_last() else {
            return Ok(Cut { falls_through: true, ..Cut::default() });
        };
        let mut cut = Cut { head: before.to_vec(), ..Cut::default() };
        match &last.kind {
            Kind::Goto(target) => cut.head.push(jump(last, &target.text)),
            Kind::Return => cut.head.extend(self.leave(last)?),
            Kind::Call(callee, arguments, after) => {
                cut.head.extend(self.call(last, callee, arguments, after, next)?);
            }
            _ if every(std::slice::from_ref(last)).skip(1).any(breaks_step) => {
                let mut branching = last.clone();
                let mut nested = Vec::new();
                for block in branching.kind.blocks_mut() {
                    let branch = self.closed(self.cut(block, next)?, last, block, next);
                    *block = branch.head;
                    if matches!(last.kind, Kind::If(..)) {
                        cut.nested.extend(branch.labelled);
                        nested.extend(branch.nested);
                    } else {
                        nested.extend(branch.nested.into_iter().chain(branch.labelled));
                    }
                }
                cut.nested.extend(nested);
                cut.head.push(branching);
            }
            _ => {
                cut.head.push(last.clone());
                cut.falls_through = true;
            }
        }
        Ok(cut)
    }

    fn current(&self, at: &Statement) -> Outcome<&Routine> {
        self.procedure.ok_or_else(|| {
            Diagnostic::error("tlacert::pluscal::syntax", "`return` is not in a procedure")
                .label(at.span, "here")
                .help("end a process with `goto Done`")
        })
    }

    fn leave(&self, at: &Statement) -> Outcome<Vec<Statement>> {
        let saved = self.current(at)?.frame().map(|variable| &*variable.name.text);
        let restored = ["pc"].into_iter().chain(saved).map(|name| restore(at.span, name));
        let popped = assignment(at.span, "stack", Expr::implicit("Tail(stack)"));
        Ok(restored.chain([popped]).map(|one| like(at, Kind::Assign(vec![one]))).collect())
    }

    fn call(
        &self,
        at: &Statement,
        name: &Name,
        arguments: &[Expr],
        after: &After,
        next: &str,
    ) -> Outcome<Vec<Statement>> {
        let callee = self.procedures.iter().find(|procedure| procedure.name.text == name.text);
        let callee = callee.expect("the names have been checked");
        if callee.parameters.len() != arguments.len() {
            return Err(wrong_arity(name, callee.parameters.len(), arguments.len()));
        }
        let push = |back: &str, below| assignment(at.span, "stack", frame(callee, back, below));
        let mut together = match after {
            After::Continue => vec![push(&format!("\"{next}\""), "stack")],
            After::Goto(target) => vec![push(&format!("\"{}\"", target.text), "stack")],
            After::Return if self.current(at)?.name.text == name.text => Vec::new(),
            After::Return => {
                // The standard translator never restores the parameters, which is right only if
                // no earlier call of the same procedure is waiting to read them.
                let caller = self.current(at)?;
                let parameters = if self.is_reentered { &caller.parameters[..] } else { &[] };
                let saved = caller.locals.iter().chain(parameters);
                let restored = saved.map(|variable| restore(at.span, &variable.name.text));
                restored.chain([push("Head(stack).pc", "Tail(stack)")]).collect()
            }
        };
        for (parameter, argument) in callee.parameters.iter().zip(arguments) {
            together.push(assignment(at.span, &parameter.name.text, argument.clone()));
        }
        let locals = callee.locals.iter().map(|local| {
            vec![assignment(at.span, &local.name.text, local.initial().expr().clone())]
        });
        let all = [together].into_iter().chain(locals).filter(|group| !group.is_empty());
        let entry = jump(at, first_label(&callee.body).unwrap_or_default());
        Ok(all.map(|group| like(at, Kind::Assign(group))).chain([entry]).collect())
    }
}

fn breaks_step(statement: &Statement) -> bool {
    statement.label.is_some()
        || matches!(statement.kind, Kind::Goto(_) | Kind::Call(..) | Kind::Return)
}

/// The stack after a call that returns to `back`.
fn frame(callee: &Routine, back: &str, below: &str) -> Expr {
    let saved = callee.frame().map(|variable| format!(",\n{0} |-> {0}", variable.name.text));
    let fields = format!("procedure |-> \"{}\",\npc |-> {back}", callee.name.text);
    let record = hang(&["<< [", &(fields + &saved.collect::<String>()), "] >>"]);
    Expr::implicit(&format!("{record}\n\\o {below}"))
}

fn like(at: &Statement, kind: Kind) -> Statement {
    Statement { label: None, kind, span: at.span, called_at: at.called_at }
}

fn assignment(span: Span, variable: &str, value: Expr) -> Assignment {
    Assignment { variable: Name { text: variable.into(), span }, path: Expr::default(), value }
}

fn restore(span: Span, variable: &str) -> Assignment {
    assignment(span, variable, Expr::implicit(&format!("Head(stack).{variable}")))
}

fn jump(at: &Statement, label: &str) -> Statement {
    like(at, Kind::Assign(vec![assignment(at.span, "pc", Expr::of(&format!("\"{label}\"")))]))
}
