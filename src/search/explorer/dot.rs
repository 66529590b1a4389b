//! Untrusted. A graph of states in Graphviz's DOT format.

use std::fmt;

#[derive(Default)]
pub struct Graph {
    pub nodes: Vec<Node>,
    /// The indices of two nodes, and the name of the action that leads from one to the other.
    pub edges: Vec<(usize, usize, String)>,
}

pub struct Node {
    pub lines: Vec<String>,
    pub is_initial: bool,
}

/// Text for the inside of a label, where `&` would start an entity.
fn escaped(text: &str) -> String {
    text.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;")
}

impl fmt::Display for Graph {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(out, "digraph states {{\n  node [shape=box, fontname=monospace];")?;
        for (index, node) in self.nodes.iter().enumerate() {
            let label: String = node.lines.iter().map(|line| escaped(line) + "\\l").collect();
            let style = if node.is_initial { ", style=filled" } else { "" };
            writeln!(out, "  {index} [label=\"{label}\"{style}];")?;
        }
        for (from, to, action) in &self.edges {
            writeln!(out, "  {from} -> {to} [label=\"{}\"];", escaped(action))?;
        }
        writeln!(out, "}}")
    }
}
