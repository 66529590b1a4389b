//! Untrusted. A proof that is being written, and its text.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::scope::FactIndex;
use crate::tuning::layout::WIDTH;
use kernel::Term;
use notation::layout::hang;

/// Names a step among those in scope, before it has a number.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct StepId {
    pub(crate) depth: u32,
    pub(crate) index: usize,
}

#[derive(Clone, PartialEq)]
pub(crate) struct Citation {
    pub(crate) text: Arc<str>,
    /// A step of the new proof has no text until [`Proof::number`].
    step: Option<StepId>,
}

impl Citation {
    pub(crate) fn of(text: &str) -> Self {
        Self { text: text.into(), step: None }
    }

    pub(crate) fn step(id: StepId) -> Self {
        Self { text: "".into(), step: Some(id) }
    }
}

/// A `BY`, or `OBVIOUS`.
#[derive(Clone, Default)]
pub(crate) struct By {
    pub(crate) facts: Vec<Citation>,
    pub(crate) definitions: Vec<Arc<str>>,
    /// If it is not proved: the lines of the comment that says so.
    pub(crate) open: Option<Vec<String>>,
}

#[derive(Clone)]
pub(crate) struct Step {
    /// Absent for a step without a name.
    pub(crate) id: Option<StepId>,
    pub(crate) statement: String,
    /// Absent for `DEFINE` and `HIDE`.
    pub(crate) proof: Option<Proof>,
}

#[derive(Clone, Default)]
pub(crate) struct Proof {
    /// Those before the `QED`. Without any, the proof is just `last`.
    pub(crate) steps: Vec<Step>,
    pub(crate) last: By,
    /// The known formulas that it rests on.
    pub(crate) used: FxHashSet<Term>,
    pub(crate) facts: Vec<FactIndex>,
}

impl Proof {
    /// The same, after those of `steps` that it needs.
    pub(crate) fn after(mut self, mut steps: Vec<Step>) -> Self {
        let mut cited = self.prune();
        steps.reverse();
        steps.retain_mut(|step| step.is_needed(&mut cited));
        steps.reverse();
        for proof in steps.iter().filter_map(|step| step.proof.as_ref()) {
            self.used.extend(&proof.used);
            self.facts.extend(&proof.facts);
        }
        self.facts.sort_unstable();
        self.facts.dedup();
        self.steps.splice(..0, steps);
        self
    }

    fn inner(&self) -> impl Iterator<Item = &Self> {
        self.steps.iter().filter_map(|step| step.proof.as_ref())
    }

    pub(crate) fn is_whole(&self) -> bool {
        self.last.open.is_none() && self.inner().all(Self::is_whole)
    }

    /// In the order of the text.
    pub(crate) fn leaves(&mut self) -> Vec<&mut By> {
        let inner = self.steps.iter_mut().filter_map(|step| step.proof.as_mut());
        inner.flat_map(Self::leaves).chain([&mut self.last]).collect()
    }

    /// The statements of the steps that lead to the first open leaf.
    pub(crate) fn way_to_open(&self) -> Vec<&str> {
        let mut way: Vec<&str> = Vec::new();
        for step in &self.steps {
            match &step.proof {
                Some(proof) if !proof.is_whole() => {
                    return [way, vec![&*step.statement], proof.way_to_open()].concat();
                }
                Some(_) if step.id.is_none() => way.push(&*step.statement),
                _ => {}
            }
        }
        way
    }

    /// Drops the steps that nothing cites. Returns those that the rest cite.
    fn prune(&mut self) -> FxHashSet<StepId> {
        let mut cited: FxHashSet<_> = self.last.facts.iter().filter_map(|it| it.step).collect();
        self.steps.reverse();
        self.steps.retain_mut(|step| step.is_needed(&mut cited));
        self.steps.reverse();
        cited
    }

    /// Keeps the steps that are needed, and spells the citations of them.
    pub(crate) fn number(&mut self, level: u32) {
        self.prune();
        self.spell(level, FxHashMap::default());
    }

    fn spell(&mut self, level: u32, mut names: FxHashMap<StepId, Arc<str>>) {
        let mut count = 0;
        for step in &mut self.steps {
            if let Some(id) = step.id {
                count += 1;
                names.insert(id, format!("<{level}>{count}").into());
            }
            step.proof.iter_mut().for_each(|proof| proof.spell(level + 1, names.clone()));
        }
        for citation in &mut self.last.facts {
            if let Some(name) = citation.step.and_then(|id| names.get(&id)) {
                citation.text = name.clone();
            }
        }
    }

    /// The lines of a numbered proof. Each deeper level is indented by `unit`.
    pub(crate) fn lines(&self, level: u32, unit: &str) -> Vec<String> {
        if self.steps.is_empty() {
            return self.last.lines();
        }
        let indented = |lines: Vec<String>| lines.into_iter().map(|line| format!("{unit}{line}"));
        let (mut lines, mut count) = (Vec::new(), 0);
        for step in &self.steps {
            count += usize::from(step.id.is_some());
            let name = step.id.map_or(format!("<{level}> "), |_| format!("<{level}>{count}. "));
            lines.extend(hang(&[&name, &step.statement]).lines().map(String::from));
            lines.extend(step.proof.iter().flat_map(|it| indented(it.lines(level + 1, unit))));
        }
        lines.push(format!("<{level}>{}. QED", count + 1));
        lines.extend(indented(self.last.lines()));
        lines
    }
}

impl Step {
    /// `cited` has what the later steps cite. If this one stays, what it cites is added.
    fn is_needed(&mut self, cited: &mut FxHashSet<StepId>) -> bool {
        let is_needed = self.id.is_none_or(|id| cited.contains(&id));
        if is_needed {
            cited.extend(self.proof.iter_mut().flat_map(Proof::prune));
            self.id.iter().for_each(|id| _ = cited.remove(id));
        }
        is_needed
    }
}

impl By {
    fn lines(&self) -> Vec<String> {
        let comment = self.open.iter().flatten().map(|line| format!("\\* {line}"));
        let facts = wrapped(self.facts.iter().map(|citation| &*citation.text));
        let definitions = hang(&["DEF ", &wrapped(self.definitions.iter().map(|it| &**it))]);
        let is_short = facts.len() + definitions.len() < WIDTH && !facts.contains('\n');
        let text = match (self.facts.is_empty(), self.definitions.is_empty()) {
            (true, true) => "OBVIOUS".into(),
            (true, false) => hang(&["BY ", &definitions]),
            (false, true) => hang(&["BY ", &facts]),
            (false, false) if is_short => format!("BY {facts} {definitions}"),
            (false, false) => hang(&["BY ", &format!("{facts}\n{definitions}")]),
        };
        comment.chain(text.lines().map(String::from)).collect()
    }
}

fn wrapped<'a>(items: impl Iterator<Item = &'a str>) -> String {
    let mut lines: Vec<String> = Vec::new();
    for item in items {
        match lines.last_mut() {
            Some(line) if line.len() + item.len() < WIDTH && !item.contains('\n') => {
                *line += &format!(", {item}")
            }
            _ => lines.push(item.into()),
        }
    }
    lines.join(",\n")
}
