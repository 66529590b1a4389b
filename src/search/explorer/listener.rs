//! Untrusted. What a search tells a program that shows it in a form of its own.

use checker::reference::State;
use format::model::Violation;
use language::model::Model;

/// Any worker may call it.
pub trait Listener: Send + Sync {
    fn wishes(&self) -> Wishes;
    /// The assumptions hold, and the initial states are next.
    fn starting(&self);
    /// The initial states are found, or all the successors of a level.
    fn level(&self, counts: Counts);
    /// So many more steps have been taken in the present level.
    fn stepped(&self, steps: u64);
    /// A simulation has finished a behavior.
    fn walked(&self, model: &Model, walk: Walk);
    /// Not called for edges if the steps cannot be taken a second time.
    fn graph(&self, model: &Model, vertices: &mut dyn Iterator<Item = Vertex>);
    /// Nothing has been rechecked yet.
    fn ended(&self, model: &Model, account: &Account);
}

/// What is worked out only for a listener that asks.
#[derive(Clone, Copy, Default)]
pub struct Wishes {
    pub firsts: bool,
    pub vertices: bool,
    pub edges: bool,
}

#[derive(Clone, Copy, Default)]
pub struct Counts {
    /// The solutions of `Init` and the steps, within the constraints or not.
    pub generated: u64,
    pub distinct: u64,
    pub queued: u64,
    pub depth: u64,
}

pub struct Walk<'w> {
    pub number: usize,
    pub length: usize,
    /// Whether it ends in a violation or an error.
    pub has_trouble: bool,
    pub states: &'w dyn Fn() -> Vec<State>,
}

pub struct Vertex<'m> {
    pub state: State,
    /// 1 for an initial state.
    pub depth: usize,
    pub edges: Vec<Edge<'m>>,
}

pub struct Edge<'m> {
    pub action: &'m str,
    pub successor: State,
    /// The position of the vertex that stands for the successor.
    pub target: usize,
}

pub struct Account<'r> {
    /// In the order of the report's diagnostics.
    pub examples: Vec<Example<'r>>,
    pub actions: Vec<Action<'r>>,
    pub stage: Stage,
}

/// The last that a run has begun.
#[derive(Clone, Copy, Default)]
pub enum Stage {
    #[default]
    Assumptions,
    Behaviors,
    Postconditions,
}

pub struct Example<'r> {
    /// Absent for an error.
    pub violation: Option<Violation>,
    pub states: &'r [State],
    pub back_to: Option<u32>,
}

pub struct Action<'r> {
    /// Absent for the steps of the next-state action that have no other name.
    pub name: Option<&'r str>,
    pub steps: u64,
    /// How many states it was the first to reach, if that was counted.
    pub firsts: Option<u64>,
}
