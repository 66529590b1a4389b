//! Untrusted. Names as a proof cites them, and edits to a `BY`.

use rustc_hash::FxHashMap;

use checker::obligation::Label;
use language::Fix;
use language::proof::{Citation, Citations, Proof, StepId, StepKind};
use language::source::Span;
use language::spec::{DefinitionId, Name, Spec};
use language::syntax::each_module;

/// Something that a `BY` may name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Citable {
    Fact(Label),
    Definition(DefinitionId),
}

/// The proofs of a specification, by position.
pub struct Proofs<'a> {
    spec: &'a Spec,
    leaves: FxHashMap<Span, &'a Citations>,
    spellings: FxHashMap<Citable, &'a str>,
}

impl<'a> Proofs<'a> {
    pub fn of(spec: &'a Spec) -> Self {
        let mut proofs =
            Self { spec, leaves: FxHashMap::default(), spellings: FxHashMap::default() };
        for (spelling, name) in &spec[spec.root].names {
            let citable = match *name {
                Name::Definition(id) => Citable::Definition(id),
                Name::Fact(id) => Citable::Fact(Label::Fact(id)),
                Name::Symbol(_) => continue,
            };
            let known = proofs.spellings.entry(citable).or_insert(spelling);
            *known = std::cmp::min_by_key(*known, spelling, |spelling| spelling.len());
        }
        spec.facts.iter().for_each(|fact| proofs.visit(&fact.proof));
        proofs
    }

    fn visit(&mut self, proof: &'a Proof) {
        match proof {
            Proof::Leaf(citations) => _ = self.leaves.insert(citations.span, citations),
            Proof::Steps(steps) => steps
                .iter()
                .for_each(|step| self.visit_step(step.id, step.name.as_deref(), &step.kind)),
            Proof::Missing | Proof::Omitted(_) => {}
        }
    }

    fn visit_step(&mut self, id: StepId, name: Option<&'a str>, kind: &'a StepKind) {
        self.spellings.extend(name.map(|name| (Citable::Fact(Label::Step(id)), name)));
        match kind {
            StepKind::Assert(_, proof)
            | StepKind::Suffices(_, proof)
            | StepKind::Case(_, proof)
            | StepKind::Pick(_, _, proof)
            | StepKind::Qed(proof) => self.visit(proof),
            StepKind::Define(defined) => {
                self.spellings.extend(
                    defined.iter().map(|&id| (Citable::Definition(id), &*self.spec[id].name)),
                );
            }
            _ => {}
        }
    }

    /// `None` if the root module has no name for it.
    pub fn spelling(&self, citable: Citable) -> Option<&'a str> {
        self.spellings.get(&citable).copied()
    }

    /// What the `BY` at `leaf` names, and where.
    pub(super) fn cited(&self, leaf: Span) -> Vec<(Citable, Span)> {
        let Some(citations) = self.leaves.get(&leaf) else { return Vec::new() };
        let facts = citations.facts.iter().filter_map(|(citation, span)| match *citation {
            Citation::Fact(id, _) => Some((Citable::Fact(Label::Fact(id)), *span)),
            Citation::Step(id) => Some((Citable::Fact(Label::Step(id)), *span)),
            _ => None,
        });
        facts
            .chain(citations.definitions.iter().map(|&(id, span)| (Citable::Definition(id), span)))
            .collect()
    }

    /// The edit that makes the `BY` or `OBVIOUS` at `leaf` cite `more` as well. It keeps the layout.
    pub(super) fn citing(&self, leaf: Span, more: &[Citable]) -> Option<Fix> {
        let citations = self.leaves.get(&leaf)?;
        let names = |wanted: bool| {
            let chosen =
                more.iter().filter(|citable| matches!(citable, Citable::Definition(_)) == wanted);
            Some(
                chosen
                    .map(|&citable| self.spelling(citable))
                    .collect::<Option<Vec<_>>>()?
                    .join(", "),
            )
        };
        let (facts, definitions) = (names(false)?, names(true)?);
        let is_obvious = citations.facts.is_empty() && citations.definitions.is_empty();
        let old = if is_obvious { "BY" } else { self.spec.sources.text(leaf) };
        let (position, separator) = match citations.facts.last() {
            Some((_, last)) => ((last.end - leaf.start) as usize, ", "),
            None if citations.only => (old.find("ONLY")? + "ONLY".len(), " "),
            None => ("BY".len(), " "),
        };
        let (before, after) = old.split_at_checked(position)?;
        let join = |separator: &str, names: &str| {
            if names.is_empty() { String::new() } else { format!("{separator}{names}") }
        };
        let keyword = if citations.definitions.is_empty() { " DEF " } else { ", " };
        let text =
            format!("{before}{}{after}{}", join(separator, &facts), join(keyword, &definitions));
        let title = text.split_whitespace().collect::<Vec<_>>().join(" ");
        Some(Fix { title, span: leaf, text: text + &realignment(self.spec, leaf) })
    }
}

/// What must end the text that replaces `span`, so that the tokens after it on its line keep their
/// columns. The meaning of a bulleted list depends on those.
pub fn realignment(spec: &Spec, span: Span) -> String {
    let text = &spec.sources.get(span.source).text;
    let (before, after) = text.split_at(span.end as usize);
    let rest = after.lines().next().unwrap_or_default();
    let line = span.end..span.end + rest.len() as u32;
    if rest.trim().is_empty() || !each_module(text).flatten().any(|it| line.contains(&it.start)) {
        return String::new();
    }
    let passed = before.rsplit('\n').next().unwrap_or_default().chars();
    std::iter::once('\n').chain(passed.map(|it| if it == '\t' { it } else { ' ' })).collect()
}
