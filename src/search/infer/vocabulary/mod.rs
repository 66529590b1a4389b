//! Untrusted. The words of a module: what it says of its states, and the sorts of all that.

mod quote;
mod sorts;
mod survey;

use checker::reference::Value;
use language::expr::{Expr, Head, Kind};
use language::model::Model;
use language::spec::{DefinitionId, Name, Spec};

use crate::instance::Instance;
use crate::term::{Node, Op, Spelling, Term};
pub(crate) use sorts::{Part, Shape, Sort, Sorts};

#[derive(Default)]
pub(crate) struct Vocabulary {
    pub(crate) sorts: Sorts,
    /// The variables, and the constants that are more than a word.
    pub(crate) symbols: Vec<(Term, Sort)>,
    /// The small constant sets that the module quantifies over, with the sorts of their elements.
    pub(crate) carriers: Vec<(Term, Sort)>,
    /// The conditions that the module tests.
    pub(crate) conditions: Vec<Phrase>,
    /// The values that it computes.
    pub(crate) expressions: Vec<Phrase>,
    /// The records and tuples that it builds.
    pub(crate) constructors: Vec<Phrase>,
    /// The standard operators that a module which extends it can use.
    pub(crate) offered: Vec<Op>,
    pub(crate) spelling: Spelling,
}

/// A term whose first slots are holes.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Phrase {
    pub(crate) term: Term,
    pub(crate) sort: Sort,
    pub(crate) holes: Vec<Sort>,
}

impl Vocabulary {
    /// Of the `formulas` of `spec`, which extends the module and is not configured.
    pub(crate) fn of(spec: &Spec, formulas: &[Expr], constants: &[Head], base: &Instance) -> Self {
        let offers = |name: &str| matches!(spec[spec.root].names.get(name), Some(&Name::Definition(id)) if spec[id].built_in);
        let offered = Op::STANDARD.iter().filter(|(name, _)| offers(name)).map(|&(_, op)| op);
        let (model, values) = (base.machine.model, &base.constants[..]);
        let names = Names { spec, model, constants, values, offered: offered.collect() };
        let mut this = survey::survey(&names, formulas, base);
        let name = |head: &Head| match *head {
            Head::Symbol(id) => spec[id].name.clone(),
            Head::Definition(id) => spec[id].name.clone(),
            Head::Local(id) => spec[id].name.clone(),
        };
        this.spelling.variables = model.variables.iter().map(|&it| spec[it].name.clone()).collect();
        this.spelling.constants = constants.iter().map(name).collect();
        this.spelling.taken = spec[spec.root].names.keys().map(ToString::to_string).collect();
        Self { offered: names.offered, ..this }
    }

    pub(crate) fn offers(&self, op: Op) -> bool {
        self.offered.contains(&op)
    }

    pub(crate) fn carriers_of(&self, sort: Sort) -> impl Iterator<Item = &Term> {
        self.carriers.iter().filter(move |(_, own)| *own == sort).map(|(carrier, _)| carrier)
    }
}

/// What the module's names are as terms.
struct Names<'a> {
    spec: &'a Spec,
    model: &'a Model,
    constants: &'a [Head],
    values: &'a [Option<Value>],
    offered: Vec<Op>,
}

impl Names<'_> {
    /// Of a variable, or of a constant that has a value.
    fn term(&self, head: Head) -> Option<Term> {
        if let Head::Symbol(symbol) = head
            && let Some(at) = self.model.variable_index(symbol)
        {
            return Some(Node::Variable(at).into());
        }
        self.constant(head).map(|(term, _)| term)
    }

    fn constant(&self, head: Head) -> Option<(Term, &Value)> {
        let at = self.constants.iter().position(|&own| own == head)?;
        Some((Node::Constant(at).into(), self.values[at].as_ref()?))
    }

    fn string(&self, text: &str) -> Value {
        Value::string(self.model, text)
    }

    fn literal(&self, expr: &Expr) -> Option<Value> {
        match &expr.kind {
            Kind::Boolean(truth) => Some(Value::Boolean(*truth)),
            Kind::Integer(number) => number.try_into().ok().map(Value::Integer),
            Kind::String(text) => Some(self.string(text)),
            Kind::Apply(Head::Definition(id), operands)
                if self.spec[*id].built_in && &*self.spec[*id].name == "-." =>
            {
                let Value::Integer(number) = self.literal(&operands[0])? else { return None };
                number.checked_neg().map(Value::Integer)
            }
            _ => None,
        }
    }

    fn offers(&self, op: Op) -> bool {
        self.offered.contains(&op)
    }

    fn is_visible(&self, id: DefinitionId) -> bool {
        is_visible(self.spec, id)
    }
}

/// Whether the root module can write a use of it as `Name(...)`.
pub(crate) fn is_visible(spec: &Spec, id: DefinitionId) -> bool {
    let name = &spec[id].name;
    name.chars().all(|it| it.is_ascii_alphanumeric() || it == '_')
        && spec[spec.root].names.get(name) == Some(&Name::Definition(id))
}
