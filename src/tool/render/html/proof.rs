//! Untrusted. A module's theorems, and its source with each proof as a folding tree.

use std::ops::Range;

use maud::{Markup, html};

use super::listing::Listing;
use checker::obligation::{Needs, Obligation, Outline};
use checker::{StepStatus, TheoremStatus};
use host::report::Report;
use kernel::Modality;
use language::expr::Level;
use language::proof::{Proof, Step, StepKind};
use language::source::Span;
use language::spec::{Spec, Unit};
use notation::formula::{Printer, unfolded};

/// A theorem, a step, or a `USE` of the module.
struct Node {
    statement: Span,
    /// Where its proof ends.
    end: u32,
    steps: Vec<Node>,
}

impl Node {
    fn new(statement: Span, proof: &Proof) -> Self {
        let (end, steps) = match proof {
            Proof::Missing => (statement.end, Vec::new()),
            Proof::Omitted(keyword) => (keyword.end, Vec::new()),
            Proof::Leaf(citations) => (citations.span.end, Vec::new()),
            Proof::Steps(steps) => {
                let steps: Vec<_> = steps.iter().map(Self::step).collect();
                (steps.last().map_or(statement.end, |last| last.end), steps)
            }
        };
        Self { statement, end, steps }
    }

    fn step(step: &Step) -> Self {
        match &step.kind {
            StepKind::Assert(_, proof)
            | StepKind::Suffices(_, proof)
            | StepKind::Case(_, proof)
            | StepKind::Pick(_, _, proof)
            | StepKind::Qed(proof) => Self::new(step.span, proof),
            _ => Self::new(step.span, &Proof::Missing),
        }
    }
}

pub(super) fn module(anchor: &str, spec: &Spec, report: &Report) -> Markup {
    let outline = Outline::of(spec);
    let source = spec[spec.root].span.source;
    let facts = outline.theorems.iter().map(|theorem| &spec[theorem.fact]);
    let uses = spec[spec.root].units.iter().filter_map(|unit| match unit {
        Unit::Use(citations) => Some(Node::new(citations.span, &Proof::Missing)),
        _ => None,
    });
    let mut nodes: Vec<_> =
        facts.clone().map(|f| Node::new(f.span, &f.proof)).chain(uses).collect();
    nodes.retain(|node| node.statement.source == source);
    nodes.sort_by_key(|node| node.statement);

    let mut leaves = Vec::from_iter(0..outline.steps.len());
    leaves.sort_by_key(|&leaf| outline.steps[leaf].span);
    let theorems: Vec<_> = facts.map(|fact| fact.span).zip(&report.theorems).collect();
    let open = theorems.iter().filter(|(_, theorem)| theorem.status != TheoremStatus::Proved);
    let tree = Tree {
        anchor,
        outline: &outline,
        report,
        leaves,
        open_theorems: open.map(|(span, _)| *span).collect(),
        listing: Listing::of(spec.sources.get(source)),
        printer: Printer::new(&outline.terms),
    };
    html! {
        h3 { "Theorems" }
        table .theorems {
            tr { th { "Status" } th { "Statement" } th { "Assumes" } }
            @for (span, theorem) in &theorems {
                tr {
                    td {
                        @match theorem.status {
                            TheoremStatus::Proved => span .badge .proved { "proved" },
                            TheoremStatus::Incomplete => span .badge .omitted { "incomplete" },
                        }
                    }
                    td {
                        a href={ "#" (anchor) "-" (span.start) } { pre { (spec.sources.text(*span)) } }
                        code .digest { (theorem.statement) }
                    }
                    td { @for fact in &theorem.assumes { div { code { (fact) } } } }
                }
            }
        }
        h3 { "Proofs" }
        p .quiet { "Select a step to fold it, or to see its obligations." }
        div .listing { (tree.among(&nodes, 0..tree.listing.text.len())) }
    }
}

struct Tree<'a> {
    anchor: &'a str,
    outline: &'a Outline,
    /// Its steps match those of the outline.
    report: &'a Report,
    /// The indices of the steps, in the order of the source.
    leaves: Vec<usize>,
    open_theorems: Vec<Span>,
    listing: Listing<'a>,
    printer: Printer<'a>,
}

impl Tree<'_> {
    /// A range of the source, with these nodes in it folded.
    fn among(&self, nodes: &[Node], range: Range<usize>) -> Markup {
        let (mut parts, mut at) = (Vec::new(), range.start);
        for node in nodes {
            let start = self.start_of(node).max(at);
            let end = self.past(node.end).clamp(start, range.end);
            parts.extend([self.listing.lines(at..start, None), self.node(node, start..end)]);
            at = end;
        }
        html! { @for part in parts { (part) } (self.listing.lines(at..range.end, None)) }
    }

    /// A node takes in the indentation before it.
    fn start_of(&self, node: &Node) -> usize {
        let start = node.statement.start as usize;
        let (_, line) = self.listing.line_of(start);
        if self.listing.text[line..start].trim_end().is_empty() { line } else { start }
    }

    /// The start of the next line, if at most a one-line comment comes before it.
    fn past(&self, end: u32) -> usize {
        let (end, rest) = (end as usize, &self.listing.text[end as usize..]);
        let next = rest.trim_start_matches([' ', '\t']);
        let is_last = next.starts_with('\n') || next.starts_with("\\*");
        end + rest.find('\n').filter(|_| is_last).map_or(0, |newline| newline + 1)
    }

    fn leaves_under(&self, node: &Node) -> &[usize] {
        let before = |offset| {
            let span = Span { start: offset, end: offset, ..node.statement };
            self.leaves.partition_point(|&leaf| self.outline.steps[leaf].span < span)
        };
        &self.leaves[before(node.statement.start)..before(node.end)]
    }

    /// The class that colours a node, and the word for it. A node has the worst status under it.
    fn status(&self, node: &Node) -> Option<(&'static str, &'static str)> {
        let leaves = self.leaves_under(node);
        let has = |status| leaves.iter().any(|&leaf| self.report.steps[leaf].status == status);
        Some(match leaves {
            [] => return None,
            _ if has(StepStatus::Failed) => ("failed", "not proved"),
            _ if has(StepStatus::Missing) => ("omitted", "no proof"),
            _ if has(StepStatus::Omitted) => ("omitted", "omitted"),
            _ if self.open_theorems.contains(&node.statement) => {
                ("omitted", "rests on what is not proved")
            }
            _ => ("proved", "proved"),
        })
    }

    fn node(&self, node: &Node, range: Range<usize>) -> Markup {
        let Some((class, word)) = self.status(node) else { return self.listing.lines(range, None) };
        let mark = Some(html! { span .mark { (word) } });
        let split = match node.steps.first() {
            Some(_) => self.past(node.statement.end).clamp(range.start, range.end),
            None => range.end,
        };
        let id = format!("{}-{}", self.anchor, node.statement.start);
        html! {
            details .step .(class) id=(id) open[!node.steps.is_empty() || class == "failed"] {
                summary { (self.listing.lines(range.start..split, mark)) }
                @if node.steps.is_empty() {
                    @for &leaf in self.leaves_under(node) { (self.needs(leaf)) }
                } @else {
                    (self.among(&node.steps, split..range.end))
                }
            }
        }
    }

    fn needs(&self, leaf: usize) -> Markup {
        let note = |text: &str| html! { div .obligation { (text) } };
        match &self.outline.steps[leaf].needs {
            Needs::Omitted => note("The proof is omitted."),
            Needs::Missing => note("There is no proof."),
            Needs::Obligations(own) if own.is_empty() => note("There is nothing to prove."),
            // The step's own goal is the last, after those of the formulas that it cites.
            Needs::Obligations(own) => html! {
                @for one in self.outline.obligations[own.clone()].iter().rev() {
                    (self.obligation(one))
                }
            },
        }
    }

    fn obligation(&self, obligation: &Obligation) -> Markup {
        let terms = &self.outline.terms;
        let is_temporal = obligation.goal.term.is_ok_and(|t| terms.level(t) == Level::Temporal);
        let unfolded = unfolded(self.outline, obligation);
        html! {
            dl .obligation {
                @if !obligation.hypotheses.is_empty() { dt { "Assume" } }
                @for hypothesis in obligation.hypotheses.iter() {
                    dd {
                        code { (self.printer.formula(&hypothesis.formula)) }
                        @if is_temporal && hypothesis.modality == Modality::Now {
                            span .quiet { " now, not always" }
                        }
                    }
                }
                dt { "Prove" } dd { code { (self.printer.formula(&obligation.goal)) } }
                @if !unfolded.is_empty() { dt { "Unfold" } dd { code { (unfolded.join(", ")) } } }
            }
        }
    }
}
