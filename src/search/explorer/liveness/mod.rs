//! Untrusted. Liveness: the graph of steps, and in its product with each automaton either ranks that
//! show the property to hold or a fair cycle that breaks it.

mod components;
mod graph;
mod lasso;
mod product;

pub(super) use self::components::{Measures, Outcome, decide};
pub(super) use self::graph::{Block, Extent, Graph, Label, Labeller, Labels};
pub(super) use self::product::Obstacle;
