//! Untrusted. The labelling rules: finds where a step must end, and adds or demands a label there.

use std::collections::BTreeSet;

use super::Outcome;
use super::options::Options;
use super::tree::{After, Algorithm, Kind, Label, Name, Routine, Statement, every};
use language::Diagnostic;
use language::source::Span;

type Names = BTreeSet<String>;

pub(super) fn complete(algorithm: &mut Algorithm, options: &Options) -> Outcome<()> {
    let labels = algorithm.routines().flat_map(Routine::labels);
    let taken: Names = labels.map(|label| label.name.text.clone()).collect();
    let may_add = options.label || (taken.is_empty() && !algorithm.is_multiprocess());
    let frames = algorithm.procedures.iter().flat_map(Routine::frame);
    let mut labeller = Labeller {
        root: &options.label_root,
        frames: frames.map(|variable| variable.name.text.clone()).collect(),
        routine: String::new(),
        taken,
        count: 0,
        added: Vec::new(),
    };
    // This is the order in which the standard translator numbers the labels.
    let (first, second) = match algorithm.is_multiprocess() {
        true => (&mut algorithm.processes, &mut algorithm.procedures),
        false => (&mut algorithm.procedures, &mut algorithm.processes),
    };
    for routine in first.iter_mut().chain(second) {
        if routine.body.is_empty() {
            return Err(Diagnostic::error("tlacert::pluscal::syntax", "this body is empty")
                .label(routine.name.span, "here")
                .help("put `skip;` in it"));
        }
        labeller.routine = routine.name.text.clone();
        labeller.block(&mut routine.body, Some("it starts a body"), &mut Names::new(), false)?;
    }
    if may_add || labeller.added.is_empty() {
        return Ok(());
    }
    labeller.added.sort();
    let message = match labeller.added.len() {
        1 => "a statement needs a label".to_owned(),
        count => format!("{count} statements need a label"),
    };
    let missing = Diagnostic::error("tlacert::pluscal::missing_label", message)
        .help("add the labels, or leave it to the translator with `PlusCal options (label)`");
    Err(labeller.added.into_iter().fold(missing, |all, (span, why)| all.label(span, why)))
}

struct Labeller<'a> {
    root: &'a str,
    /// The variables of all the procedures.
    frames: Names,
    routine: String,
    taken: Names,
    count: usize,
    added: Vec<(Span, &'static str)>,
}

impl Labeller<'_> {
    /// `due` says why the first statement needs a label, and `assigned` has what the current step
    /// has assigned. Says whether control can leave the block by a label or a jump.
    fn block(
        &mut self,
        block: &mut [Statement],
        mut due: Option<&'static str>,
        assigned: &mut Names,
        in_with: bool,
    ) -> Outcome<bool> {
        let mut has_label = false;
        for statement in block {
            let targets = self.targets(statement);
            let clashes = statement.label.is_none() && !targets.is_disjoint(assigned);
            let why = match statement.kind {
                Kind::While(..) => Some("it is a `while`"),
                _ => due.or(clashes.then_some("it assigns a variable again in one step")),
            };
            if why.is_some() || statement.label.is_some() {
                if in_with {
                    return Err(label_in_with(statement, why));
                }
                self.label(statement, why.unwrap_or_default());
                has_label = true;
                assigned.clear();
            }
            due = self.inner(statement, assigned, in_with)?;
            assigned.extend(targets);
        }
        Ok(has_label || due.is_some())
    }

    /// Labels the blocks of a statement. Says why the next statement needs a label.
    fn inner(
        &mut self,
        statement: &mut Statement,
        assigned: &mut Names,
        in_with: bool,
    ) -> Outcome<Option<&'static str>> {
        let in_with = in_with || matches!(statement.kind, Kind::With(..));
        let (before, mut leaves) = (assigned.clone(), false);
        let is_loop = matches!(statement.kind, Kind::While(..));
        for block in statement.kind.blocks_mut() {
            let mut branch = before.clone();
            leaves |= self.block(block, None, &mut branch, in_with)?;
            assigned.extend(branch.into_iter().filter(|_| !is_loop));
        }
        Ok(match statement.kind {
            Kind::Call(..) | Kind::Return | Kind::Goto(_) => Some("it follows a jump"),
            _ => (leaves && !is_loop)
                .then_some("it follows a statement with a label or a jump inside"),
        })
    }

    /// What a statement assigns that must not have been assigned earlier in its step.
    fn targets(&self, statement: &Statement) -> Names {
        match &statement.kind {
            Kind::Assign(all) => all.iter().map(|one| one.variable.text.clone()).collect(),
            Kind::Return | Kind::Call(.., After::Return) => self.frames.clone(),
            Kind::Call(callee, ..) if callee.text == self.routine => self.frames.clone(),
            Kind::With(_, body) => {
                let simple = every(body).filter(|inner| !matches!(inner.kind, Kind::With(..)));
                simple.flat_map(|inner| self.targets(inner)).collect()
            }
            _ => Names::new(),
        }
    }

    fn label(&mut self, statement: &mut Statement, why: &'static str) {
        while statement.label.is_none() {
            self.count += 1;
            let text = format!("{}{}", self.root, self.count);
            if !self.taken.contains(&text) {
                let span = statement.called_at.unwrap_or(statement.span);
                let span = Span { end: span.start + 1, ..span };
                statement.label = Some(Label { name: Name { text, span }, fairness: None });
                self.added.push((span, why));
            }
        }
    }
}

fn label_in_with(statement: &Statement, why: Option<&str>) -> Diagnostic {
    let (span, text) = match (&statement.label, why) {
        (Some(label), _) => (label.name.span, "here".to_owned()),
        (None, why) => (statement.span, format!("this needs one: {}", why.unwrap_or_default())),
    };
    Diagnostic::error("tlacert::pluscal::label", "a `with` cannot hold a label")
        .label(span, text)
        .help("a `with` is part of one step; keep its value in a variable to use it in the next")
}
