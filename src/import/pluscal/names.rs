//! Untrusted. Checks the names of an algorithm, and makes them distinct as the standard translator
//! does, since TLA+ has one scope for them all.

use std::collections::{BTreeMap, BTreeSet};

use super::expr::Expr;
use super::tree::{After, Algorithm, Assignment, Choice, Kind, Name, Routine, Statement};
use super::{Outcome, redeclared, unknown};
use language::Diagnostic;
use language::source::Span;

/// Of two equal names, the one of the earlier class changes. A new name may end in its number.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Class {
    Global,
    Label,
    Procedure,
    Process,
    ProcessVariable,
    ProcedureVariable,
    Parameter,
}

impl Class {
    /// The classes of one space cannot share a name in one routine.
    fn space(self) -> Self {
        if self >= Self::ProcessVariable { Self::Global } else { self }
    }
}

struct Symbol {
    class: Class,
    name: Name,
    /// The routine that declares it, or nothing.
    owner: String,
    renamed: String,
}

/// Gives a comment for each name that it changes.
pub(super) fn distinguish(algorithm: &mut Algorithm) -> Outcome<Vec<String>> {
    let mut table = Table::of(algorithm)?;
    let remarks = table.rename(!algorithm.procedures.is_empty());
    let has_self = algorithm.is_multiprocess();
    let classes = [Class::Procedure, Class::Process];
    for (class, routines) in
        classes.into_iter().zip([&mut algorithm.procedures, &mut algorithm.processes])
    {
        for routine in routines {
            let scope = Scope { table: &table, owner: &routine.name.text, has_self };
            for variable in routine.parameters.iter_mut().chain(&mut routine.locals) {
                scope.rename(Class::Global, &mut variable.name);
                if let Some(value) = &mut variable.value {
                    scope.expression(value.expr_mut(), variable.name.span)?;
                }
            }
            scope.block(&mut routine.body)?;
            Scope { table: &table, owner: "", has_self }.rename(class, &mut routine.name);
        }
    }
    Ok(remarks)
}

fn reserved(name: &Name) -> Diagnostic {
    let message = format!("the translation needs the name `{}`", name.text);
    Diagnostic::error("tlacert::pluscal::name", message)
        .label(name.span, "declared here")
        .help("choose another name")
}

#[derive(Default)]
struct Table {
    symbols: Vec<Symbol>,
    /// By space, owner and name.
    index: BTreeMap<(Class, String, String), usize>,
    /// The declarations of each variable.
    variables: BTreeMap<String, Vec<Span>>,
}

impl Table {
    fn of(algorithm: &Algorithm) -> Outcome<Self> {
        let mut table = Self::default();
        let has_stack = !algorithm.procedures.is_empty();
        for variable in &algorithm.globals {
            table.declare(Class::Global, "", &variable.name)?;
        }
        for procedure in &algorithm.procedures {
            table.routine(procedure, Class::Procedure, Class::ProcedureVariable)?;
            if let Some(drawn) =
                procedure.frame().find(|v| matches!(v.value, Some(Choice::Among(_))))
            {
                let message = "a procedure's variable cannot be initialised with `\\in`";
                return Err(Diagnostic::error("tlacert::pluscal::syntax", message)
                    .label(drawn.name.span, "here")
                    .help("choose its value in the body, by `with`"));
            }
        }
        for process in &algorithm.processes {
            table.routine(process, Class::Process, Class::ProcessVariable)?;
        }
        let is_reserved = |symbol: &&Symbol| match (symbol.class.space(), &*symbol.name.text) {
            (Class::Label, "Done" | "Error") | (Class::Global, "pc") | (_, "defaultInitValue") => {
                true
            }
            (space, name) => has_stack && space == Class::Global && name == "stack",
        };
        match table.symbols.iter().find(is_reserved) {
            None => Ok(table),
            Some(Symbol { name, .. }) => Err(reserved(name)),
        }
    }

    fn routine(&mut self, routine: &Routine, class: Class, locals: Class) -> Outcome<()> {
        let owner = &routine.name.text;
        self.declare(class, "", &routine.name)?;
        routine.locals.iter().try_for_each(|local| self.declare(locals, owner, &local.name))?;
        for parameter in &routine.parameters {
            self.declare(Class::Parameter, owner, &parameter.name)?;
        }
        routine.labels().try_for_each(|label| self.declare(Class::Label, owner, &label.name))
    }

    fn declare(&mut self, class: Class, owner: &str, name: &Name) -> Outcome<()> {
        let global = || self.find(Class::Global, "", name.text.as_str());
        let hidden = (class.space() == Class::Global).then(global).flatten();
        if let Some(first) = self.find(class.space(), owner, &name.text).or(hidden) {
            return Err(redeclared(name, first.name.span));
        }
        if class.space() == Class::Global {
            self.variables.entry(name.text.clone()).or_default().push(name.span);
        }
        let (owner, renamed) = (owner.to_owned(), name.text.clone());
        self.index.insert((class.space(), owner.clone(), renamed.clone()), self.symbols.len());
        self.symbols.push(Symbol { class, name: name.clone(), owner, renamed });
        Ok(())
    }

    /// Outside its routine, a variable's name would mean whichever of its namesakes is not renamed.
    fn unambiguous(&self, name: &str, span: Span) -> Outcome<()> {
        let Some(&[first, second, ..]) = self.variables.get(name).map(Vec::as_slice) else {
            return Ok(());
        };
        let message = format!("`{name}` could mean a variable of several processes or procedures");
        Err(Diagnostic::error("tlacert::pluscal::name", message)
            .label(span, "used here")
            .label(first, "this one")
            .label(second, "or this one")
            .help("pass it as an argument, or rename one of them"))
    }

    fn find(&self, space: Class, owner: &str, name: &str) -> Option<&Symbol> {
        Some(&self.symbols[*self.index.get(&(space, owner.into(), name.into()))?])
    }

    fn rename(&mut self, has_stack: bool) -> Vec<String> {
        let mut uses = BTreeMap::<String, usize>::new();
        let implicit: BTreeSet<_> =
            ["pc"].into_iter().chain(has_stack.then_some("stack")).collect();
        for name in self.symbols.iter().map(|symbol| &*symbol.renamed).chain(implicit) {
            *uses.entry(name.into()).or_default() += 1;
        }
        let mut order: Vec<_> =
            self.symbols.iter_mut().filter(|s| s.class != Class::Global).collect();
        order.sort_by_key(|symbol| symbol.class);
        let mut remarks = Vec::new();
        for Symbol { class, name, owner, renamed } in order {
            let digit = char::from(b'0' + *class as u8);
            let mut suffix = "_".chars().chain(owner.chars());
            while uses[renamed] > 1 {
                *uses.entry(renamed.clone()).or_default() -= 1;
                renamed.push(suffix.next().unwrap_or(digit));
                *uses.entry(renamed.clone()).or_default() += 1;
            }
            if *renamed != name.text {
                let of = if owner.is_empty() { String::new() } else { format!(" of {owner}") };
                remarks.push(format!("\\* {}{of} is called {renamed} here.\n", name.text));
            }
        }
        remarks
    }
}

struct Scope<'a> {
    table: &'a Table,
    owner: &'a str,
    /// Whether `self` is the current process.
    has_self: bool,
}

impl Scope<'_> {
    /// Says whether the name is declared here.
    fn rename(&self, space: Class, name: &mut Name) -> bool {
        let symbol = self.table.find(space, self.owner, &name.text);
        symbol.map(|symbol| name.text = symbol.renamed.clone()).is_some()
    }

    fn expression(&self, expr: &mut Expr, span: Span) -> Outcome<()> {
        let mut foreign = Ok(());
        *expr = expr.substitute(|name| {
            let own = self.table.find(Class::Global, self.owner, &name.text);
            if own.is_none() && foreign.is_ok() {
                foreign = self.table.unambiguous(&name.text, span);
            }
            Some(Expr::of(&own?.renamed))
        });
        foreign
    }

    fn block(&self, block: &mut [Statement]) -> Outcome<()> {
        for statement in block {
            if let Some(label) = &mut statement.label {
                self.rename(Class::Label, &mut label.name);
            }
            for expr in statement.kind.expressions_mut() {
                self.expression(expr, statement.span)?;
            }
            statement.kind.blocks_mut().into_iter().try_for_each(|inner| self.block(inner))?;
            match &mut statement.kind {
                Kind::Assign(assignments) => {
                    for Assignment { variable, .. } in assignments {
                        if !self.rename(Class::Global, variable) {
                            self.table.unambiguous(&variable.text, variable.span)?;
                        }
                    }
                }
                Kind::With(bindings, _) if self.has_self => {
                    if let Some((name, _)) = bindings.iter().find(|(name, _)| name.text == "self") {
                        return Err(reserved(name));
                    }
                }
                Kind::Goto(target) => self.target(target)?,
                Kind::Call(callee, _, after) => {
                    if !(Scope { owner: "", ..*self }).rename(Class::Procedure, callee) {
                        return Err(
                            unknown("procedure", callee).help("a macro is used without `call`")
                        );
                    }
                    if let After::Goto(target) = after {
                        self.target(target)?;
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn target(&self, label: &mut Name) -> Outcome<()> {
        if self.rename(Class::Label, label) || label.text == "Done" {
            return Ok(());
        }
        Err(unknown("label", label).help("`goto` stays within its process or procedure"))
    }
}
