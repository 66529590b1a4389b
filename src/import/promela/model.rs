//! Untrusted. A Promela program with its names resolved, and each process as a graph.

use std::rc::Rc;

use super::operator::{Binary, Unary};
use super::refusal::INSTANCES;
use super::syntax::tree::{Name, Probe, Site};
use language::Diagnostic;
use language::source::{Span, index};

index!(VariableId);
index!(ProctypeId);
index!(ShapeId);
index!(NodeId);

#[derive(Default)]
pub(super) struct Model {
    pub(super) variables: Vec<Variable>,
    pub(super) structs: Vec<Rc<Struct>>,
    pub(super) symbols: Vec<Symbol>,
    pub(super) shapes: Vec<Shape>,
    pub(super) proctypes: Vec<Proctype>,
    pub(super) claims: Vec<Claim>,
    /// The body of the never claim. Its remote references count as those of one more `ltl` block.
    pub(super) never: Option<Proctype>,
    pub(super) watched: Vec<Watch>,
    /// Whether a process, and not only an `ltl` block, looks at who moved or where a process is.
    pub(super) watches_control: bool,
    pub(super) uses_last: bool,
    /// A use of `_nr_pr`.
    pub(super) counts_processes: Option<Span>,
}

/// A remote reference to a label.
pub(super) struct Watch {
    pub(super) proctype: ProctypeId,
    pub(super) label: Name,
    /// The `ltl` block that it stands in.
    pub(super) claim: Option<usize>,
}

/// A name from an `mtype` declaration.
pub(super) struct Symbol {
    pub(super) name: Rc<str>,
    pub(super) set: Option<Rc<str>>,
    pub(super) value: i32,
}

#[derive(Clone, PartialEq, Eq)]
pub(super) enum Scalar {
    /// Of this many bits.
    Unsigned(u32),
    Short,
    Int,
    Mtype(Option<Rc<str>>),
    Channel,
}

impl Scalar {
    pub(super) fn bits(&self) -> u32 {
        match self {
            Self::Unsigned(bits) => *bits,
            Self::Short => 16,
            Self::Int => 32,
            Self::Mtype(_) | Self::Channel => 8,
        }
    }

    pub(super) fn range(&self) -> (i64, i64) {
        let least =
            if matches!(self, Self::Short | Self::Int) { -1 << (self.bits() - 1) } else { 0 };
        (least, least + (1 << self.bits()) - 1)
    }

    pub(super) fn truncate(&self, value: i32) -> i32 {
        let (least, _) = self.range();
        ((i64::from(value) - least).rem_euclid(1 << self.bits()) + least) as i32
    }
}

#[derive(Clone)]
pub(super) enum Type {
    Scalar(Scalar),
    Array(Box<Type>, usize),
    Struct(Rc<Struct>),
}

impl Type {
    /// How many numbers a value holds.
    pub(super) fn size(&self) -> usize {
        match self {
            Self::Scalar(_) => 1,
            Self::Array(element, length) => element.size().saturating_mul(*length),
            Self::Struct(declared) => declared.size,
        }
    }
}

pub(super) struct Struct {
    /// In [`Model::structs`].
    pub(super) index: usize,
    pub(super) fields: Vec<Storage>,
    pub(super) size: usize,
    pub(super) depth: usize,
}

/// A variable, or a field of a structure.
pub(super) struct Storage {
    pub(super) name: Name,
    pub(super) ty: Type,
    pub(super) initial: Initial,
}

impl Storage {
    /// The channels that come into being with it, in order, each with its name.
    pub(super) fn channels(&self, prefix: &str, found: &mut Vec<(String, ShapeId)>) {
        let name = format!("{prefix}{}", self.name.text);
        let (element, names) = match &self.ty {
            Type::Array(element, length) => {
                (&**element, (0..*length).map(|index| format!("{name}[{index}]")).collect())
            }
            other => (other, vec![name]),
        };
        for name in names {
            match (element, &self.initial) {
                (_, Initial::Channel(shape)) => found.push((name, *shape)),
                (Type::Struct(declared), _) => {
                    let prefix = format!("{name}.");
                    declared.fields.iter().for_each(|field| field.channels(&prefix, found));
                }
                _ => {}
            }
        }
    }
}

/// For an array, of each element.
pub(super) enum Initial {
    /// Zero, or what the fields of the structure say.
    Default,
    /// The last one also fills the rest of an array.
    Values(Vec<Expr>),
    Channel(ShapeId),
}

pub(super) struct Variable {
    pub(super) storage: Storage,
    pub(super) owner: Option<ProctypeId>,
    pub(super) is_written: bool,
    /// Whether it can come to name other channels than it is declared with.
    pub(super) is_redirected: bool,
    /// Spin initialises global variables by their type, and only then in the order of the text.
    pub(super) rank: usize,
}

/// What a channel is declared as. A size of 0 means rendezvous.
pub(super) struct Shape {
    pub(super) size: usize,
    pub(super) fields: Vec<Scalar>,
}

#[derive(Clone)]
pub(super) struct Place {
    pub(super) variable: VariableId,
    pub(super) path: Vec<Selector>,
    pub(super) ty: Type,
    /// Of the channel that it is declared with.
    pub(super) shape: Option<ShapeId>,
}

#[derive(Clone)]
pub(super) enum Selector {
    /// With the length of the array.
    Index(Expr, usize),
    Field(Rc<Struct>, usize),
}

#[derive(Clone)]
pub(super) enum Expr {
    Number(i32),
    /// In [`Model::symbols`].
    Symbol(usize),
    Read(Place),
    Unary(Unary, Box<Expr>),
    Binary(Binary, Box<[Expr; 2]>),
    Conditional(Box<[Expr; 3]>),
    Probe(Probe, Place),
    Poll(Template),
    Timeout,
    Pid,
    ProcessCount,
    Last,
    /// Without a pid, a remote reference means the first process of its type.
    At(ProctypeId, Option<Box<Expr>>, Rc<str>),
    Remote(ProctypeId, Option<Box<Expr>>, Place),
}

impl Expr {
    pub(super) fn binary(operator: Binary, left: Self, right: Self) -> Self {
        Self::Binary(operator, Box::new([left, right]))
    }
}

#[derive(Clone)]
pub(super) struct Template {
    pub(super) channel: Place,
    pub(super) is_random: bool,
    pub(super) fields: Vec<Field>,
}

#[derive(Clone)]
pub(super) enum Field {
    Match(Expr),
    Bind(Place),
    Ignore,
}

pub(super) enum Statement {
    Condition(Expr),
    Else,
    /// `printf`, a jump, or anything else that only has to be evaluated.
    Evaluate(Vec<Expr>),
    Assert(Expr),
    Assign(Place, Expr),
    Send {
        channel: Place,
        is_sorted: bool,
        values: Vec<Expr>,
    },
    Receive {
        template: Template,
        keeps: bool,
    },
    Run {
        proctype: ProctypeId,
        arguments: Vec<Expr>,
        target: Option<Place>,
    },
    /// The process leaves, once all younger ones have.
    Exit,
}

pub(super) struct Proctype {
    pub(super) name: Name,
    /// How many exist at the start.
    pub(super) active: usize,
    pub(super) is_run: bool,
    /// The parameters come first.
    pub(super) locals: Vec<VariableId>,
    pub(super) provided: Option<Expr>,
    /// The first is where it starts.
    pub(super) nodes: Vec<Node>,
    pub(super) labels: Vec<(Name, NodeId)>,
}

pub(super) struct Node {
    pub(super) flow: Flow,
    pub(super) site: Site,
    pub(super) context: Context,
}

pub(super) enum Flow {
    Statement(Statement, NodeId),
    /// `goto` or `break`, which is a step only where it starts an option.
    Jump(NodeId),
    /// Leads on without a step.
    Join(NodeId),
    Choice(Vec<NodeId>),
    /// The opening of a block, which lies outside it.
    Enter(NodeId),
}

/// The statements around a node.
#[derive(Clone, Default)]
pub(super) struct Context {
    /// Also inside a `d_step`.
    pub(super) is_atomic: bool,
    pub(super) d_step: Option<NodeId>,
    /// The start of each `unless` clause, the outermost first.
    pub(super) escapes: Vec<NodeId>,
}

/// An `ltl` block.
pub(super) struct Claim {
    pub(super) name: Rc<str>,
    pub(super) site: Site,
    /// A formula that cannot be translated does not stop the other checks.
    pub(super) formula: Result<Formula, Diagnostic>,
}

pub(super) enum Formula {
    State(Expr),
    Unary(Unary, Box<Formula>),
    Binary(Binary, Box<[Formula; 2]>),
}

impl Model {
    pub(super) fn variable(&self, id: VariableId) -> &Variable {
        &self.variables[id.index()]
    }

    pub(super) fn proctype(&self, id: ProctypeId) -> &Proctype {
        &self.proctypes[id.index()]
    }

    pub(super) fn proctype_ids(&self) -> impl Iterator<Item = ProctypeId> + use<> {
        (0..self.proctypes.len() as u32).map(ProctypeId)
    }

    /// The range of the pids of a proctype.
    pub(super) fn pids(&self, id: ProctypeId) -> (i64, i64) {
        let first: usize = self.proctypes[..id.index()].iter().map(|p| p.active).sum();
        match self.proctype(id) {
            Proctype { is_run: false, active: active @ 1.., .. } => {
                (first as i64, (first + active - 1) as i64)
            }
            _ => (0, INSTANCES as i64 - 1),
        }
    }

    /// In the order of their initialisation.
    pub(super) fn globals(&self) -> Vec<VariableId> {
        let all = (0..self.variables.len() as u32).map(VariableId);
        let mut globals: Vec<_> = all.filter(|&id| self.variable(id).owner.is_none()).collect();
        globals.sort_by_key(|&id| self.variable(id).rank);
        globals
    }

    /// The channels that these variables are declared with, in order.
    pub(super) fn channels(&self, variables: &[VariableId]) -> Vec<(String, ShapeId)> {
        let mut found = Vec::new();
        variables.iter().for_each(|&id| self.variable(id).storage.channels("", &mut found));
        found
    }

    /// The shape of the channel at `place`, if that is always the one it was declared with.
    pub(super) fn fixed_shape(&self, place: &Place) -> Option<ShapeId> {
        place.shape.filter(|_| !self.variable(place.variable).is_redirected)
    }

    /// What `ask` says of every channel that `place` may name, if they all agree.
    pub(super) fn agreed<T: PartialEq>(
        &self,
        place: &Place,
        ask: impl Fn(&Shape) -> T,
    ) -> Option<T> {
        if let Some(shape) = self.fixed_shape(place) {
            return Some(ask(&self.shapes[shape.index()]));
        }
        let mut answers = self.shapes.iter().map(ask);
        answers.next().filter(|first| answers.all(|answer| answer == *first))
    }

    pub(super) fn may_rendezvous(&self, place: &Place) -> bool {
        !self.shapes.is_empty() && self.agreed(place, |shape| shape.size == 0) != Some(false)
    }

    /// Whether it may be the send of a rendezvous, which passes control to the receiver.
    pub(super) fn may_hand_over(&self, node: &Node) -> bool {
        matches!(
            &node.flow,
            Flow::Statement(Statement::Send { channel, .. }, _) if self.may_rendezvous(channel)
        )
    }

    pub(super) fn span_of(&self, id: VariableId) -> Span {
        self.variable(id).storage.name.span
    }
}

impl Proctype {
    pub(super) fn node(&self, id: NodeId) -> &Node {
        &self.nodes[id.index()]
    }

    /// There is one for each call of the `inline` that holds the label.
    pub(super) fn labels_named(&self, name: &str) -> impl Iterator<Item = &(Name, NodeId)> {
        self.labels.iter().filter(move |(label, _)| &*label.text == name)
    }

    pub(super) fn past_joins(&self, mut node: NodeId) -> NodeId {
        while let Flow::Join(next) = self.node(node).flow {
            node = next;
        }
        node
    }
}
