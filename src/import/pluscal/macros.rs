//! Untrusted. Expands macros, and joins each `call` with a `return` or a `goto` that follows it.

use std::collections::BTreeMap;

use super::expr::Expr;
use super::scanner::JOINT;
use super::tree::{After, Algorithm, Assignment, Kind, Macro, Name, Statement, every};
use super::{Outcome, redeclared, too_large, unknown, wrong_arity};
use language::Diagnostic;
use language::source::Span;
use notation::layout::hang;

const DEEPEST: usize = 100;
const MOST_WORDS: usize = 1_000_000;

pub(super) fn expand(algorithm: &mut Algorithm) -> Outcome<()> {
    let mut expander = Expander { macros: Vec::new(), words: 0 };
    for mut definition in std::mem::take(&mut algorithm.macros) {
        if let Some(label) = every(&definition.body).find_map(|inner| inner.label.as_ref()) {
            return Err(Diagnostic::error(
                "tlacert::pluscal::label",
                "a macro cannot hold a label",
            )
            .label(label.name.span, "here")
            .help("a macro is part of one step; use a procedure for several"));
        }
        if let Some(first) = expander.macros.iter().find(|m| m.name.text == definition.name.text) {
            return Err(redeclared(&definition.name, first.name.span));
        }
        expander.seal(&mut definition)?;
        expander.block(&mut definition.body, 0)?;
        expander.macros.push(definition);
    }
    algorithm.routines_mut().try_for_each(|routine| expander.block(&mut routine.body, 0))
}

fn check_depth(statement: &Statement, depth: usize) -> Outcome<()> {
    if depth > DEEPEST {
        return Err(too_large(statement.span, "nests statements over 100 deep"));
    }
    Ok(())
}

struct Expander {
    /// Their bodies call no macro.
    macros: Vec<Macro>,
    words: usize,
}

impl Expander {
    /// Gives the parameters names of their own, so that they stand only for words of this macro, and
    /// not for those of the macros that it calls.
    fn seal(&mut self, definition: &mut Macro) -> Outcome<()> {
        let Macro { name, parameters, body } = definition;
        let mut seen = BTreeMap::new();
        for parameter in &*parameters {
            if let Some(first) = seen.insert(&parameter.text, parameter.span) {
                return Err(redeclared(parameter, first));
            }
        }
        let own = |name: &Name| format!("{}{JOINT}{}", name.text, self.macros.len());
        let names: Vec<_> = parameters.iter().map(own).collect();
        let aliases: Vec<_> = names.iter().map(|name| Expr::of(name)).collect();
        Call::new(parameters, &aliases, name.span, &mut self.words).substitute(body, 0)?;
        parameters.iter_mut().zip(names).for_each(|(parameter, name)| parameter.text = name);
        Ok(())
    }

    fn block(&mut self, block: &mut Vec<Statement>, depth: usize) -> Outcome<()> {
        for mut statement in std::mem::take(block) {
            check_depth(&statement, depth)?;
            if let Kind::Macro(name, arguments) = &statement.kind {
                let mut body = self.call(name, arguments, statement.span)?;
                self.block(&mut body, depth)?;
                block.extend(match statement.label {
                    Some(label) => label.attach(body)?,
                    None => body,
                });
                continue;
            }
            for inner in statement.kind.blocks_mut() {
                self.block(inner, depth + 1)?;
            }
            match (block.last_mut().map(|last| &mut last.kind), &statement.label, &statement.kind) {
                (Some(Kind::Call(.., after @ After::Continue)), None, Kind::Return) => {
                    *after = After::Return;
                }
                (Some(Kind::Call(.., after @ After::Continue)), None, Kind::Goto(target)) => {
                    *after = After::Goto(target.clone());
                }
                _ => block.push(statement),
            }
        }
        Ok(())
    }

    fn call(&mut self, name: &Name, arguments: &[Expr], span: Span) -> Outcome<Vec<Statement>> {
        let definition =
            self.macros.iter().find(|m| m.name.text == name.text).ok_or_else(|| {
                unknown("macro", name)
                    .help("define a macro before its use; a procedure needs `call`")
            })?;
        if definition.parameters.len() != arguments.len() {
            return Err(wrong_arity(name, definition.parameters.len(), arguments.len()));
        }
        let mut body = definition.body.clone();
        Call::new(&definition.parameters, arguments, span, &mut self.words)
            .substitute(&mut body, 0)?;
        Ok(body)
    }
}

struct Call<'a> {
    /// By parameter, except those that a `with` hides.
    arguments: BTreeMap<&'a str, &'a Expr>,
    span: Span,
    words: &'a mut usize,
}

impl<'a> Call<'a> {
    fn new(names: &'a [Name], values: &'a [Expr], span: Span, words: &'a mut usize) -> Self {
        Self { arguments: names.iter().map(|name| &*name.text).zip(values).collect(), span, words }
    }

    fn argument(&self, name: &str) -> Option<&'a Expr> {
        self.arguments.get(name).copied()
    }

    fn substitute(&mut self, block: &mut [Statement], depth: usize) -> Outcome<()> {
        for statement in block {
            check_depth(statement, depth)?;
            statement.called_at = Some(self.span);
            self.charge(1)?;
            let mut hidden = Vec::new();
            if let Kind::With(bindings, _) = &mut statement.kind {
                for (name, choice) in bindings {
                    self.expression(choice.expr_mut())?;
                    hidden.extend(self.arguments.remove_entry(&*name.text));
                }
            } else {
                statement
                    .kind
                    .expressions_mut()
                    .into_iter()
                    .try_for_each(|e| self.expression(e))?;
            }
            if let Kind::Assign(assignments) = &mut statement.kind {
                assignments.iter_mut().try_for_each(|assignment| self.retarget(assignment))?;
            }
            for inner in statement.kind.blocks_mut() {
                self.substitute(inner, depth + 1)?;
            }
            self.arguments.extend(hidden);
        }
        Ok(())
    }

    fn expression(&mut self, expr: &mut Expr) -> Outcome<()> {
        let size = |text| self.argument(text).map_or(1, |argument| argument.words.len());
        self.charge(expr.words.iter().map(|word| size(&word.text)).sum())?;
        let is_alone = expr.words.len() == 1;
        *expr = expr.substitute(|name| {
            self.argument(&name.text).map(|new| if is_alone { new.clone() } else { new.enclosed() })
        });
        Ok(())
    }

    fn charge(&mut self, words: usize) -> Outcome<()> {
        *self.words += words;
        if *self.words > MOST_WORDS {
            return Err(too_large(self.span, "has macros that expand to over 1,000,000 words"));
        }
        Ok(())
    }

    /// An assignment to a parameter is one to its argument, which may have subscripts.
    fn retarget(&self, assignment: &mut Assignment) -> Outcome<()> {
        let Some(argument) = self.argument(&assignment.variable.text) else { return Ok(()) };
        let (first, path) = (&argument.words[0], Expr::new(argument.words[1..].to_vec()));
        if !first.is_name() || path.words.first().is_some_and(|w| !matches!(&*w.text, "[" | ".")) {
            let message = "the macro assigns to an argument that is not a variable";
            return Err(Diagnostic::error("tlacert::pluscal::assignment", message)
                .label(self.span, "in this call")
                .label(assignment.variable.span, "assigned here")
                .help("pass a variable, or a part of one"));
        }
        assignment.variable.text = first.text.clone();
        assignment.path = Expr::of(&hang(&[&path.to_string(), &assignment.path.to_string()]));
        Ok(())
    }
}
