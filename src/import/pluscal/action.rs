//! Untrusted. Writes one step as a TLA+ action.

use std::collections::BTreeSet;

use super::expr::Expr;
use super::tree::{Assignment, Choice, Kind, Name, Statement};
use super::{Outcome, unknown};
use language::Diagnostic;
use language::source::{Sources, Span};
use notation::Expression;
use notation::layout::{conjunction, disjunction, hang, tuple};
use notation::symbol::{EQUAL, PRIME, UNCHANGED};

/// The variables that the step has assigned so far.
type Changed = BTreeSet<String>;

pub(super) struct Writer<'a> {
    pub(super) sources: &'a Sources,
    pub(super) variables: &'a [String],
    pub(super) declared: &'a BTreeSet<String>,
    /// The variables that are functions from processes.
    pub(super) indexed: &'a BTreeSet<String>,
    /// What `self` is.
    pub(super) process: Expr,
}

impl Writer<'_> {
    pub(super) fn action(&self, body: &[Statement]) -> Outcome<String> {
        let mut changed = Changed::new();
        let mut conjuncts = self.block(body, &mut changed)?;
        conjuncts.extend(self.unchanged(|variable| !changed.contains(variable)));
        Ok(bare(conjuncts))
    }

    /// As it reads before the step.
    pub(super) fn expression(&self, expr: &Expr) -> Expr {
        self.after(expr, &Changed::new())
    }

    fn after(&self, expr: &Expr, changed: &Changed) -> Expr {
        expr.substitute(|word| {
            let name = word.text.as_str();
            // The algorithm says `pc[p]` and `stack[p]` itself.
            let is_whole = matches!(name, "pc" | "stack") && !word.implicit;
            let prime = if changed.contains(name) { "'" } else { "" };
            if self.indexed.contains(name) && !is_whole {
                Some(self.process.between(&format!("{name}{prime}["), "]"))
            } else if name == "self" && prime.is_empty() {
                Some(self.process.enclosed())
            } else {
                (!prime.is_empty()).then(|| Expr::of(&format!("{name}'")))
            }
        })
    }

    fn block(&self, block: &[Statement], changed: &mut Changed) -> Outcome<Vec<String>> {
        if block.is_empty() {
            return Ok(vec!["TRUE".into()]);
        }
        block.iter().map(|statement| self.statement(statement, changed)).collect()
    }

    fn statement(&self, statement: &Statement, changed: &mut Changed) -> Outcome<String> {
        let text = |expr| self.after(expr, changed).to_string();
        Ok(match &statement.kind {
            Kind::Assign(assignments) => self.assign(assignments, changed)?,
            Kind::If(test, ..) => {
                let test = text(test);
                let branches = self.branches(&statement.kind, changed)?;
                let [then, otherwise] = [("   THEN ", 0), ("   ELSE ", 1)]
                    .map(|(keyword, index)| hang(&[keyword, &branches[index]]));
                [hang(&["IF ", &test]), then, otherwise].join("\n")
            }
            Kind::Either(_) => disjunction(&self.branches(&statement.kind, changed)?),
            Kind::With(bindings, body) => {
                let binder = |(name, choice): &(Name, Choice)| {
                    let value = self.after(choice.expr(), changed).to_string();
                    match choice {
                        Choice::Equal(_) => hang(&["LET ", &name.text, " == ", &value, " IN"]),
                        Choice::Among(_) => hang(&["\\E ", &name.text, " \\in ", &value, ":"]),
                    }
                };
                let binders: Vec<_> = bindings.iter().map(binder).collect();
                let body = bare(self.block(body, changed)?);
                binders
                    .iter()
                    .rfold(body, |body, binder| format!("{binder}\n{}", hang(&["  ", &body])))
            }
            Kind::Await(condition) => text(condition),
            Kind::Print(value) => Expression::call("PrintT", &[text(value)]).to_string(),
            Kind::Assert(condition) => {
                let call =
                    statement.called_at.map(|at| format!(" of macro called at {}", self.place(at)));
                let place = self.place(statement.span) + &call.unwrap_or_default();
                let message = Expression::string(&format!("Failure of assertion at {place}."));
                Expression::call("Assert", &[format!("{},\n{message}", text(condition))])
                    .to_string()
            }
            Kind::Skip => "TRUE".into(),
            Kind::While(..) | Kind::Goto(_) | Kind::Call(..) | Kind::Return | Kind::Macro(..) => {
                unreachable!("a step has no loop, jump or macro")
            }
        })
    }

    fn place(&self, span: Span) -> String {
        let (line, column) = self.sources.position(span);
        format!("line {line}, column {column}")
    }

    /// Each branch leaves alone what only the others assign.
    fn branches(&self, kind: &Kind, changed: &mut Changed) -> Outcome<Vec<String>> {
        let (before, mut branches) = (changed.clone(), Vec::new());
        for block in kind.blocks() {
            let mut own = before.clone();
            let conjuncts = self.block(block, &mut own)?;
            changed.extend(own.iter().cloned());
            branches.push((conjuncts, own));
        }
        let complete = |(mut conjuncts, own): (Vec<String>, Changed)| {
            conjuncts.extend(self.unchanged(|name| changed.contains(name) && !own.contains(name)));
            conjunction(&conjuncts)
        };
        Ok(branches.into_iter().map(complete).collect())
    }

    fn unchanged(&self, is_left: impl Fn(&String) -> bool) -> Option<String> {
        let left: Vec<_> = self.variables.iter().filter(|variable| is_left(variable)).collect();
        let unchanged = match left[..] {
            [] => return None,
            [short] if short.len() <= 5 => becomes(short, &Expression::name(&**short)),
            [long] => Expression::name(&**long).unary(UNCHANGED),
            _ => Expression::closed(tuple(&left)).unary(UNCHANGED),
        };
        Some(unchanged.to_string())
    }

    /// All the right sides are read before any variable changes.
    fn assign(&self, assignments: &[Assignment], changed: &mut Changed) -> Outcome<String> {
        let mut sorted: Vec<_> = assignments.iter().collect();
        sorted.sort_by_key(|assignment| &assignment.variable.text);
        let groups = sorted.chunk_by(|a, b| a.variable.text == b.variable.text);
        let conjuncts = groups.map(|group| self.update(group, changed)).collect::<Outcome<_>>()?;
        changed.extend(assignments.iter().map(|assignment| assignment.variable.text.clone()));
        Ok(bare(conjuncts))
    }

    fn update(&self, group: &[&Assignment], changed: &Changed) -> Outcome<String> {
        let variable = &group[group.len() - 1].variable;
        let name = &variable.text;
        if !self.declared.contains(name) {
            return Err(unknown("variable", variable).help("declare it after `variables`"));
        }
        let is_whole = group.iter().any(|assignment| assignment.path.words.is_empty());
        if changed.contains(name) || (is_whole && group.len() > 1) {
            let message = format!("`{name}` is assigned twice in one step");
            return Err(Diagnostic::error("tlacert::pluscal::assignment", message)
                .label(variable.span, "again here")
                .help("put a label between the assignments"));
        }
        let process = match self.indexed.contains(name) {
            true => self.process.between("[", "]").to_string(),
            false if is_whole => {
                return Ok(
                    becomes(name, &self.after(&group[0].value, changed).operand()).to_string()
                );
            }
            false => String::new(),
        };
        let clause = |assignment: &&Assignment| {
            let [path, value] =
                [&assignment.path, &assignment.value].map(|e| self.after(e, changed));
            hang(&["!", &process, &path.to_string(), " = ", &value.to_string()])
        };
        let clauses = group.iter().map(clause).collect::<Vec<_>>().join(",\n");
        let updated = Expression::closed(hang(&["[", name, " EXCEPT ", &clauses, "]"]));
        Ok(becomes(name, &updated).to_string())
    }
}

fn becomes(variable: &str, value: &Expression) -> Expression {
    Expression::name(variable).unary(PRIME).binary(EQUAL, value)
}

/// One conjunct needs no bullet.
fn bare(mut conjuncts: Vec<String>) -> String {
    if conjuncts.len() == 1 { conjuncts.remove(0) } else { conjunction(&conjuncts) }
}
