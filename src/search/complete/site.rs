//! Untrusted. The place in the text where a new proof goes, and how it is laid out there.

use crate::proof;
use crate::tuning::layout::INDENT;
use checker::obligation::{Hypothesis, Label, Leaf, Needs, Obligation, Outline};
use language::expr::Level;
use language::proof::{Citation, Proof, Step, StepId, StepKind};
use language::source::Span;
use language::spec::{FactId, Name, Spec};

pub(crate) struct Site<'a> {
    spec: &'a Spec,
    pub(crate) theorem: FactId,
    statement: Span,
    /// The old proof, which is empty if there is none.
    old: Span,
    /// The level of the new steps.
    pub(crate) level: u32,
    /// The steps in scope whose names stand for assumptions.
    pub(crate) assuming: Vec<StepId>,
    /// The facts that the old proof cites, as it spells them.
    pub(crate) cited: Vec<&'a str>,
    /// Whether the old proof is the `BY` of a step, which its author meant to need no more steps.
    pub(crate) is_meant_as_leaf: bool,
}

impl<'a> Site<'a> {
    /// `None` for a step that cannot have a proof, such as `USE` or `TAKE`.
    pub(crate) fn of(spec: &'a Spec, leaf: &Leaf) -> Option<Self> {
        let statement = leaf.statement;
        let facts = (0..spec.facts.len() as u32).map(FactId).filter(|&id| {
            let span = spec[id].span;
            spec[id].instance.is_none()
                && span.source == statement.source
                && span.start <= statement.start
        });
        let theorem = facts.max_by_key(|&id| spec[id].span.start)?;
        let (mut span, mut proof) = (spec[theorem].span, &spec[theorem].proof);
        let (mut level, mut assuming) = (1, Vec::new());
        while span != statement {
            let Proof::Steps(steps) = proof else { return None };
            let count = steps.partition_point(|step| step.span.start <= statement.start);
            let (step, earlier) = steps[..count].split_last()?;
            let reduces =
                |step: &&Step| matches!(step.kind, StepKind::Suffices(..) | StepKind::Pick(..));
            assuming.extend(earlier.iter().filter(reduces).chain([step]).map(|step| step.id));
            let written =
                steps.iter().filter_map(|step| written_level(spec.sources.text(step.span)));
            level = written.max().unwrap_or(level).checked_add(1)?;
            (span, proof) = (step.span, proof_of(step)?);
        }
        let mut cited = Vec::new();
        let old = match proof {
            Proof::Steps(_) => return None,
            Proof::Omitted(keyword) => *keyword,
            Proof::Leaf(citations) => {
                let named =
                    citations.facts.iter().filter(|it| !matches!(it.0, Citation::Module(_)));
                cited.extend(named.map(|(_, span)| spec.sources.text(*span)));
                citations.span
            }
            Proof::Missing => {
                // A comment after the statement stays on its line.
                let text = &spec.sources.get(statement.source).text[statement.end as usize..];
                let rest = text.lines().next().unwrap_or_default();
                let is_comment = rest.trim().is_empty() || rest.trim_start().starts_with("\\*");
                let end = statement.end + if is_comment { rest.len() as u32 } else { 0 };
                Span { start: end, end, ..statement }
            }
        };
        let is_meant_as_leaf = level > 1
            && matches!(proof, Proof::Leaf(by) if by.facts.len() + by.definitions.len() > 0);
        Some(Self { spec, theorem, statement, old, level, assuming, cited, is_meant_as_leaf })
    }

    /// Whether a name that is declared at `span` may be one of the enclosing proof's.
    pub(crate) fn may_see(&self, span: Span) -> bool {
        let before = self.spec[self.theorem].span.start..self.old.start;
        span.source == self.old.source && before.contains(&span.start)
    }

    /// A stand-in for the new proof. Its `QED` has the obligation with nothing cited, and its other
    /// step mentions the module's state predicates, so that they have terms.
    pub(crate) fn probe(&self) -> (Span, String) {
        let (spec, start) = (self.spec, self.spec[self.theorem].span);
        let mut predicates = Vec::new();
        for (name, meaning) in spec[spec.root].names.iter() {
            let Name::Definition(id) = *meaning else { continue };
            let definition = &spec[id];
            let is_earlier =
                definition.span.source != start.source || definition.span.start < start.start;
            let is_state = definition.body.as_ref().is_some_and(|body| body.level == Level::State);
            if is_earlier && is_state && definition.parameters.is_empty() && !name.contains('!') {
                predicates.push((id, &**name));
            }
        }
        predicates.sort_unstable();
        let names = Vec::from_iter(predicates.into_iter().map(|(_, name)| name)).join(", ");
        let level = self.level;
        let steps = format!("\n<{level}>1. << {names} >> = << >>\n<{level}>2. QED OBVIOUS\n");
        (self.old, steps + &prover::realignment(spec, self.old))
    }

    /// The obligation of the probe in `spec`, and its first step.
    pub(crate) fn probed<'b>(
        &self,
        spec: &Spec,
        outline: &'b Outline,
    ) -> Option<(&'b Obligation, &'b Hypothesis)> {
        let source = spec[spec.root].span.source;
        let is_new = |leaf: &&Leaf| leaf.span.source == source && leaf.span.start >= self.old.start;
        let Needs::Obligations(own) = &outline.steps.iter().filter(is_new).nth(1)?.needs else {
            return None;
        };
        let obligation = outline.obligations.get(own.start)?;
        let probe =
            obligation.uncited().last().filter(|it| matches!(it.name, Some(Label::Step(_))));
        Some((obligation, probe?))
    }

    /// The edit that puts a numbered proof in place of the old one.
    pub(crate) fn edit(&self, proof: &proof::Proof) -> (Span, String) {
        let (span, text) = self.laid_out(proof);
        (span, text + &prover::realignment(self.spec, span))
    }

    fn laid_out(&self, proof: &proof::Proof) -> (Span, String) {
        let (unit, first) = habits(self.spec);
        let lines = [comments_in(self.spec, self.old), proof.lines(self.level, &unit)].concat();
        let before = line_before(self.spec, self.old);
        let is_leaf = proof.steps.is_empty();
        if is_leaf
            && self.old.start < self.old.end
            && (lines.len() == 1 || before.trim().is_empty())
        {
            return (self.old, lines.join(&format!("\n{before}")));
        }
        let is_outermost = self.level == 1 && !is_leaf;
        let indent = margin(self.spec, self.statement).to_owned()
            + if is_outermost { &first } else { &unit };
        let start = self.old.start - (before.len() - before.trim_end().len()) as u32;
        let start = if self.old.start < self.old.end { start } else { self.old.start };
        let opening = if before.trim().is_empty() { "" } else { "\n" };
        let lines = Vec::from_iter(lines.iter().map(|line| format!("{indent}{line}")));
        (Span { start, ..self.old }, opening.to_owned() + &lines.join("\n"))
    }
}

pub(crate) fn proof_of(step: &Step) -> Option<&Proof> {
    match &step.kind {
        StepKind::Assert(_, proof)
        | StepKind::Suffices(_, proof)
        | StepKind::Case(_, proof)
        | StepKind::Pick(_, _, proof)
        | StepKind::Qed(proof) => Some(proof),
        _ => None,
    }
}

/// What stands between the tokens of `span`.
fn comments_in(spec: &Spec, span: Span) -> Vec<String> {
    let text = format!("---- MODULE Proof ----\n{}\n====", spec.sources.text(span));
    let tokens = language::syntax::lexer::tokens(span.source, &text, 0, &mut Vec::new());
    let gaps =
        tokens.windows(2).map(|pair| text[pair[0].end as usize..pair[1].start as usize].trim());
    gaps.filter(|gap| !gap.is_empty()).map(String::from).collect()
}

/// The 2 of `<2>1`.
fn written_level(step: &str) -> Option<u32> {
    step.strip_prefix('<')?.split('>').next()?.parse().ok()
}

fn line_before(spec: &Spec, span: Span) -> &str {
    let before = &spec.sources.get(span.source).text[..span.start as usize];
    before.rsplit('\n').next().unwrap_or_default()
}

/// The white space that the line of `span` starts with.
fn margin(spec: &Spec, span: Span) -> &str {
    let line = line_before(spec, span);
    &line[..line.len() - line.trim_start().len()]
}

/// How much further the module indents the proof of a step, and the steps of a theorem.
fn habits(spec: &Spec) -> (String, String) {
    let own = spec.facts.iter().filter(|fact| fact.span.source == spec[spec.root].span.source);
    let proofs = Vec::from_iter(own.filter_map(|fact| match &fact.proof {
        Proof::Steps(steps) => Some((fact.span, steps)),
        _ => None,
    }));
    let more = |outer: Span, inner: Span| {
        let line = Some(line_before(spec, inner)).filter(|line| line.trim().is_empty())?;
        line.strip_prefix(margin(spec, outer))
    };
    let unit = proofs.iter().flat_map(|it| it.1).find_map(|step| {
        let inner = match proof_of(step)? {
            Proof::Leaf(citations) => citations.span,
            Proof::Steps(steps) => steps.first()?.span,
            _ => return None,
        };
        more(step.span, inner).filter(|unit| !unit.is_empty())
    });
    let first = proofs.iter().find_map(|(theorem, steps)| more(*theorem, steps.first()?.span));
    (unit.unwrap_or(INDENT).into(), first.unwrap_or_default().into())
}
