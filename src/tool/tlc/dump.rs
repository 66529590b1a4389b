//! Untrusted. The states of a model or their graph, for `-dump`.

use std::collections::BTreeSet;
use std::path::PathBuf;

use checker::reference::{Machine, readable_trace};
use explorer::listener::{Edge, Vertex};
use language::model::Model;

use crate::behavior::Action;
use crate::values::{formula, named};

pub(crate) struct Dump {
    pub(crate) file: PathBuf,
    pub(crate) dot: Option<Dot>,
}

#[derive(Default)]
pub(crate) struct Dot {
    pub(crate) has_labels: bool,
    pub(crate) has_colours: bool,
    /// At most one edge leads from a state to another.
    pub(crate) has_single_edges: bool,
}

/// The size of Graphviz's scheme `paired12`.
const COLOURS: usize = 12;

impl Dump {
    pub(crate) fn text(
        &self,
        machine: &Machine,
        vertices: &mut dyn Iterator<Item = Vertex>,
    ) -> String {
        match &self.dot {
            Some(dot) => dot.text(machine, vertices),
            None => list(machine.model, vertices),
        }
    }
}

fn list(model: &Model, vertices: &mut dyn Iterator<Item = Vertex>) -> String {
    let entry = |(number, vertex): (usize, Vertex)| {
        format!("State {number}:\n{}\n", formula(&named(model, &vertex.state), None))
    };
    (1..).zip(vertices).map(entry).collect()
}

/// A string of the DOT language.
pub(crate) fn label(text: &str) -> String {
    let text = text.trim().replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n");
    format!("\"{text}\"")
}

impl Dot {
    /// A node's name is the number that a plain dump gives its state.
    fn text(&self, machine: &Machine, vertices: &mut dyn Iterator<Item = Vertex>) -> String {
        let scheme = if self.has_colours { "edge [colorscheme=\"paired12\"]\n" } else { "" };
        let mut text = format!(
            "strict digraph DiskGraph {{\nnode [shape=box,style=rounded]\n{scheme}nodesep=0.35;\n\
             subgraph cluster_graph {{\ncolor=\"white\";\n"
        );
        let (mut ranks, mut actions) = (Vec::<String>::new(), Vec::new());
        for (number, Vertex { state, depth, edges }) in (1..).zip(vertices) {
            let aliased = readable_trace(machine, std::slice::from_ref(&state), None);
            let shown = label(&formula(&aliased.states[0].variables, None));
            text += &if depth == 1 {
                format!("{number} [label={shown},style = filled]\n")
            } else {
                let whole = label(&formula(&named(machine.model, &state), None));
                format!("{number} [label={shown},tooltip={whole}];\n")
            };
            ranks.resize(depth, String::new());
            ranks[depth - 1] += &format!("{number};");

            let mut drawn = BTreeSet::new();
            for Edge { action, successor, target } in edges {
                if !drawn.insert((target, (!self.has_single_edges).then_some(action))) {
                    continue;
                }
                if !actions.contains(&action) {
                    actions.push(action);
                }
                let colour = match actions.iter().position(|known| *known == action) {
                    Some(index) if self.has_colours => colour(index).to_string(),
                    _ => "black".into(),
                };
                let name = label(&if self.has_labels {
                    let taken = Action::between(machine, &[state.clone(), successor]);
                    taken.filter(|it| it.name == action).map_or(action.into(), |it| it.signature())
                } else {
                    String::new()
                });
                let style = format!("label={name},color=\"{colour}\",fontcolor=\"{colour}\"");
                text += &format!("{number} -> {} [{style}];\n", target + 1);
            }
        }
        text.extend(ranks.iter().map(|numbers| format!("{{rank = same; {numbers}}}\n")));
        text += "}\n";
        if self.has_colours && actions.len() > 1 {
            text += &legend(&actions);
        }
        text + "}\n"
    }
}

fn colour(index: usize) -> usize {
    (index + 1) % COLOURS + 1
}

fn legend(actions: &[&str]) -> String {
    let entry = |(index, action): (usize, &&str)| {
        format!("{0} [label={0},fillcolor={1}]\n", label(action), colour(index))
    };
    format!(
        "subgraph cluster_legend {{graph[style=bold];label = \"Next State Actions\" style=\"solid\"\n\
         node [ labeljust=\"l\",colorscheme=\"paired12\",style=filled,shape=record ]\n{}}}",
        String::from_iter(actions.iter().enumerate().map(entry))
    )
}
