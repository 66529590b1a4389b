//! Untrusted. A `never` claim in TLA+.
//!
//! The claim takes a step beside each step of the program that starts outside `atomic`, and steps alone
//! once the program cannot move. A run that it cannot follow ends there. A bit flips with each step,
//! since a claim can tell a step that changes nothing from no step.

use super::Writer;
use super::names::Namer;
use super::step::Step;
use super::term::Term;
use crate::promela::automaton::{Automaton, Edge, can_block};
use crate::promela::model::{Flow, NodeId, Proctype, Statement};
use crate::promela::refusal::{Result, unsupported};
use notation::layout::{list, list_definition};
use notation::symbol::AND;

/// The location of a claim that has ended, or whose assertion has failed.
const MATCHED: &str = "\"matched\"";

pub(super) struct Never {
    /// The claim's location, and the bit.
    pub(super) variables: [String; 2],
    pub(super) initially: [String; 2],
    pub(super) definitions: Vec<String>,
    /// Whether the claim lets the program take a step.
    pub(super) follows: String,
    /// The name of the action by which it steps alone.
    pub(super) alone: String,
    pub(super) property: String,
}

struct Builder<'a> {
    writer: &'a Writer<'a>,
    body: &'a Proctype,
    automaton: &'a Automaton,
    places: Vec<(NodeId, String)>,
}

impl Never {
    pub(super) fn new(writer: &mut Writer, body: &Proctype) -> Result<Self> {
        let [claim, tick, steps, alone] = ["claim", "tick", "ClaimSteps", "ClaimAlone"]
            .map(|name| writer.names.namer.fresh(name));
        let (automaton, mut namer) = (&Automaton::of_claim(writer.model, body)?, Namer::default());
        let place = |&location: &NodeId| match body.node(location) {
            node if matches!(node.flow, Flow::Statement(Statement::Exit, _)) => None,
            node => Some((
                location,
                format!("\"{}\"", namer.fresh(&format!("never:{}", node.site.line))),
            )),
        };
        let places = automaton.locations.keys().filter_map(place).collect();
        let builder = Builder { writer, body, automaton, places };

        let mut arms = Vec::new();
        for (location, name) in &builder.places {
            arms.push(format!("{claim} = {name} ->\n         {}", builder.targets(*location)?));
        }
        arms.push(format!("OTHER -> {{{MATCHED}}}"));
        let choice = match arms.len() {
            1 => format!("{{{MATCHED}}}"),
            _ => format!("CASE {}", arms.join("\n    [] ")),
        };
        let (mut options, mut accepts) = (choice, format!("{steps} # {{}}"));
        if writer.has_atomic {
            options = format!("IF ~Visible THEN {{{claim}}} ELSE\n  {options}");
            accepts = format!("Visible /\\ {accepts}");
        }
        let observe = [format!("{claim}' \\in {steps}"), format!("{tick}' = ~{tick}")];
        let mut property = format!("[]({claim} # {MATCHED})");
        let accepting = builder.accepting()?;
        if !accepting.is_empty() {
            property += &format!(" /\\ <>[]~({claim} \\in {{{}}} /\\ {accepts})", list(accepting));
        }
        Ok(Self {
            initially: [
                format!("{claim} = {}", builder.place(automaton.start)),
                format!("{tick} = FALSE"),
            ],
            definitions: vec![
                format!("\\* Where the never claim can go from here.\n{steps} ==\n  {options}"),
                list_definition("Observe", AND, observe),
            ],
            follows: format!("{steps} # {{}}"),
            variables: [claim, tick],
            alone,
            property,
        })
    }
}

impl Builder<'_> {
    fn place(&self, location: NodeId) -> &str {
        let found = self.places.binary_search_by_key(&location, |place| place.0);
        found.map_or(MATCHED, |index| &self.places[index].1)
    }

    /// Of a condition or an assertion; any other statement is true.
    fn truth(&self, node: NodeId, is_wanted: fn(&Statement) -> bool) -> Term {
        let node = self.body.node(node);
        match &node.flow {
            Flow::Statement(it @ (Statement::Condition(test) | Statement::Assert(test)), _)
                if is_wanted(it) =>
            {
                Step::new(self.writer, Term::number(0), &node.site, false).truth(test)
            }
            _ => Term::truth(true),
        }
    }

    /// The set of the locations that can follow this one.
    fn targets(&self, location: NodeId) -> Result<String> {
        let (mut guards, mut sets) = (Vec::<Term>::new(), Vec::new());
        for edge in &self.automaton.locations[&location] {
            let own = self.truth(edge.statements[0], |it| matches!(it, Statement::Condition(_)));
            let rivals = edge.yields_to.iter().map(|&rival| guards[rival].clone().not());
            let guard = rivals.fold(own, Term::and);
            let (passes, target) = self.outcome(edge)?;
            let mut target = self.place(target).to_owned();
            if !passes.is(true) {
                target = format!("IF {passes} THEN {target} ELSE {MATCHED}");
            }
            sets.push(format!("(IF {guard} THEN {{{target}}} ELSE {{}})"));
            guards.push(guard);
        }
        Ok(sets.join("\n         \\cup "))
    }

    /// Whether the assertions of a step hold, and where it leads once it is out of `atomic`.
    fn outcome<'e>(&'e self, mut edge: &'e Edge) -> Result<(Term, NodeId)> {
        let mut passes = Term::truth(true);
        for _ in 0..self.automaton.locations.len() {
            let assertion =
                |&node: &NodeId| self.truth(node, |it| matches!(it, Statement::Assert(_)));
            passes = edge.statements.iter().map(assertion).fold(passes, Term::and);
            match &self.automaton.locations[&edge.target][..] {
                _ if !edge.stays_atomic => return Ok((passes, edge.target)),
                [only] if !can_block(&self.body.node(only.statements[0]).flow) => edge = only,
                _ => break,
            }
        }
        let what = "a condition, a choice or a loop inside the `atomic` of a never claim";
        let span = self.body.node(edge.target).site.span;
        Err(unsupported(span, what, "join the conditions with `&&`"))
    }

    fn accepting(&self) -> Result<Vec<&str>> {
        let body = self.body;
        let inner = body.nodes.iter().flat_map(|node| match &node.flow {
            Flow::Choice(options) => &options[..],
            Flow::Enter(first) => std::slice::from_ref(first),
            _ => &[],
        });
        let inner = rustc_hash::FxHashSet::from_iter(inner.map(|&node| body.past_joins(node)));
        let mut places = Vec::new();
        for (label, node) in body.labels.iter().filter(|label| label.0.text.starts_with("accept")) {
            let node = body.past_joins(*node);
            if inner.contains(&node) || body.node(node).context.is_atomic {
                let what = "an `accept` label that starts an option or a block, or is in `atomic`";
                return Err(unsupported(label.span, what, "put it before the `if`, `do` or block"));
            }
            places.extend(Some(self.place(node)).filter(|&place| place != MATCHED));
        }
        Ok(places)
    }
}
