//! Trusted. Expressions made ready to evaluate: each name has become a position, and each closed
//! constant expression has a place to keep its value.

use std::cell::{Cell, OnceCell};
use std::collections::BTreeSet;
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Machine;
use super::narrowing::Narrowing;
use super::recall::Part;
use super::value::{Set, Value};
use language::expr::{self, Binder, Expr, Head, Kind, Level, Operator};
use language::model::Native;
use language::model::rebuild::locals_of;
use language::source::Span;
use language::spec::{DefinitionId, LocalId, SymbolId};
use language::walk::free_locals;

pub(super) struct Node {
    pub(super) op: Op,
    pub(super) operands: Vec<Node>,
    pub(super) span: Span,
    pub(super) level: Level,
    pub(super) form: Form,
}

pub(super) enum Op {
    Literal(Value),
    /// The operand, evaluated once.
    Constant(Box<Memo>),
    /// The operand, whose values the machine's memory may keep.
    Recalled(Box<Part>),
    Variable(usize),
    /// A variable, of which the operator around it needs only some elements.
    Narrowed(Box<Narrowing>),
    Shadow(usize),
    /// The operands are its arguments.
    Local(Address),
    Call(DefinitionId),
    Native(Native),
    Operator(Operator),
    /// The operand sees a new scope with the parameters.
    Lambda,
    /// A set for each pattern, then the body. Each pattern opens a scope for what follows its set.
    Binder(Binder, Vec<Pattern>),
    /// Also a tuple. The operands are in the order of the fields.
    Record(Rc<Set>),
    RecordSet(Rc<Set>),
    /// A function, an argument, and the new result, which sees `@` in a new scope.
    Except,
    /// Guards and values in turn, then any `OTHER` arm.
    Case,
    /// Definitions and then the body, all in one new scope.
    Let,
    /// `UNCHANGED` of these variables.
    Keep(Vec<usize>),
    /// Whether the operand is true, or has no value.
    Unrefuted,
    /// A binder without a set.
    Unbounded,
    Unsupported(&'static str),
}

#[derive(Default)]
pub(super) struct Memo {
    pub(super) value: OnceCell<Value>,
    /// The largest budget under which evaluation has failed.
    pub(super) tried: Cell<u64>,
    /// For tests of membership in it.
    pub(super) members: Part,
}

#[derive(Clone, Copy)]
pub(super) struct Address {
    /// How many scopes outward.
    pub(super) up: u32,
    pub(super) index: u32,
}

pub(super) enum Pattern {
    Name,
    Tuple(Vec<Pattern>),
}

/// A hint on whether to build a value or to look into its expression. Both give the same result.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Form {
    Plain,
    /// A function, or a set made from generated ones.
    Lazy,
    /// A set that can be listed, or tested, without being built.
    Generated,
}

impl Node {
    pub(super) fn literal(value: Value, span: Span) -> Self {
        Self::new(Op::Literal(value), Vec::new(), span, Level::Constant)
    }

    fn new(op: Op, operands: Vec<Node>, span: Span, level: Level) -> Self {
        use Operator::*;
        let any_lazy = |nodes: &[Node]| {
            nodes.iter().map(|node| node.form.min(Form::Lazy)).max().unwrap_or(Form::Plain)
        };
        let form = match &op {
            Op::Operator(PowerSet | Product | FunctionSet | Strings)
            | Op::Native(Native::Nat | Native::Int | Native::Range | Native::Seq | Native::Any)
            | Op::RecordSet(_) => Form::Generated,
            Op::Binder(Binder::Function | Binder::RecursiveFunction(_), _) => Form::Lazy,
            Op::Operator(Cup | Cap | SetMinus | BigUnion | Enumeration | If) | Op::Case => {
                any_lazy(&operands)
            }
            Op::Binder(Binder::Filter, _) => any_lazy(&operands[..1]),
            Op::Binder(Binder::Image, _) => any_lazy(&operands[operands.len() - 1..]),
            Op::Constant(_) | Op::Recalled(_) | Op::Let => operands[operands.len() - 1].form,
            _ => Form::Plain,
        };
        // Every operand counts, since an override may use an argument that its operator ignored.
        let highest = if let Op::Operator(Enabled) = op { Level::State } else { Level::Temporal };
        let level = operands.iter().map(|node| node.level.min(highest)).fold(level, Level::max);
        Self { op, operands, span, level, form }
    }

    /// Whether `Machine::unfold` applies: the node stands for another one.
    pub(super) fn is_transparent(&self) -> bool {
        matches!(
            self.op,
            Op::Constant(_)
                | Op::Recalled(_)
                | Op::Local(_)
                | Op::Call(_)
                | Op::Let
                | Op::Case
                | Op::Operator(Operator::If)
        )
    }

    /// Whether it is transparent, and stands for the same node in every state.
    pub(super) fn is_steady(&self) -> bool {
        let is_constant = |node: &Node| matches!(node.op, Op::Literal(_) | Op::Constant(_));
        match self.op {
            Op::Operator(Operator::If) => is_constant(&self.operands[0]),
            Op::Case => self.operands.chunks_exact(2).all(|arm| is_constant(&arm[0])),
            _ => self.is_transparent(),
        }
    }

    /// Whether `Machine::see_through` applies: the node's value is that of some other expression.
    pub(super) fn is_indirect(&self) -> bool {
        use Operator::*;
        self.is_transparent() || matches!(self.op, Op::Operator(Prime | Application | Domain))
    }

    /// Whether it only selects and adds, this deep, and so is quicker to evaluate than to look up.
    fn is_slight(&self, depth: u32) -> bool {
        match self.op {
            Op::Literal(_) | Op::Constant(_) | Op::Variable(_) => true,
            Op::Local(_) => self.operands.is_empty(),
            Op::Operator(Operator::Application) | Op::Native(Native::Plus | Native::Minus) => {
                depth > 0 && self.operands.iter().all(|operand| operand.is_slight(depth - 1))
            }
            _ => false,
        }
    }

    /// Without the wrapper that keeps its values.
    pub(super) fn bare(&self) -> &Node {
        if let Op::Recalled(_) = self.op { &self.operands[0] } else { self }
    }

    /// The last operand, and those before it.
    pub(super) fn body(&self) -> (&Node, &[Node]) {
        self.operands.split_last().expect("this operator has a body")
    }
}

impl Machine<'_> {
    /// `expr` must be closed.
    pub(super) fn compile(&self, expr: &Expr) -> Node {
        Compiler::new(self, Vec::new()).node(expr)
    }

    /// The body of a definition, which sees its parameters as its only scope.
    #[inline]
    pub(super) fn body(&self, id: DefinitionId) -> &Node {
        self.bodies[id.index()].get_or_init(|| {
            let definition = &self.model.spec[id];
            let body = definition.body.as_ref().expect("a definition without a body is native");
            let scopes = vec![definition.parameters.clone()];
            self.compiling.borrow_mut().insert(id);
            let node = Compiler::new(self, scopes).node(body);
            self.compiling.borrow_mut().remove(&id);
            node
        })
    }
}

struct Compiler<'c, 'm> {
    machine: &'c Machine<'m>,
    scopes: Vec<Vec<LocalId>>,
    /// The scope and the index of each local that the expression at hand uses.
    used: BTreeSet<(usize, usize)>,
    /// Of each `LET` definition.
    levels: FxHashMap<LocalId, Level>,
    /// Not within the test of a `Narrowing`, which reads no variable.
    narrows: bool,
}

impl<'c, 'm> Compiler<'c, 'm> {
    fn new(machine: &'c Machine<'m>, scopes: Vec<Vec<LocalId>>) -> Self {
        Self { machine, scopes, used: BTreeSet::new(), levels: FxHashMap::default(), narrows: true }
    }

    fn node(&mut self, expr: &Expr) -> Node {
        if self.machine.model.spec.monitor.is_cancelled() {
            return Node::new(
                Op::Unsupported("a cancelled run"),
                Vec::new(),
                expr.span,
                expr.level,
            );
        }
        let ((op, operands), free) = self.with_free(|this| this.parts(expr));
        let (mut node, mut is_slight) = (Node::new(op, operands, expr.span, expr.level), false);
        match node.op {
            Op::Literal(_) | Op::Lambda => return node,
            Op::Call(id) => {
                let is_cyclic = self.machine.compiling.borrow().contains(&id);
                let is_recursive = is_cyclic || self.machine.model.spec[id].recursive;
                if !is_recursive && self.machine.check_depth().is_ok() {
                    let body = self.machine.body(id);
                    (node.form, node.level) = (body.form, body.level.max(node.level));
                    is_slight = body.is_slight(2);
                } else if self.machine.model.spec[id].body.as_ref().is_some_and(Expr::is_function) {
                    // To build all of it, its own results would be needed.
                    node.form = Form::Lazy;
                }
            }
            _ => {}
        }
        if let Kind::Apply(Head::Local(local), _) = &expr.kind {
            node.level = self.levels.get(local).map_or(node.level, |&own| own.max(node.level));
        }
        let may_be_costly = match node.op {
            Op::Call(_) | Op::Binder(..) => !is_slight,
            Op::Operator(Operator::In | Operator::Subseteq) => node.operands[1].form != Form::Plain,
            _ => false,
        };
        let keeper = match node.level {
            Level::Constant if free.is_empty() => Op::Constant(Box::default()),
            level if level < Level::Temporal && may_be_costly => {
                Op::Recalled(Box::new(Part::new(free)))
            }
            _ => return node,
        };
        Node::new(keeper, vec![node], expr.span, Level::Constant)
    }

    /// Also gives the locals from outside that were used.
    fn with_free<T>(&mut self, compile: impl FnOnce(&mut Self) -> T) -> (T, Vec<Address>) {
        let around = std::mem::take(&mut self.used);
        let result = compile(self);
        self.used.retain(|&(depth, _)| depth < self.scopes.len());
        let free = self.used.iter().map(|&(depth, index)| self.address(depth, index)).collect();
        self.used.extend(around);
        (result, free)
    }

    /// Where `set` is a variable, lets it omit the elements for which `test` is `neutral`.
    fn narrow(
        &mut self,
        set: &mut Node,
        neutral: bool,
        test: impl FnOnce(&mut Self) -> (Pattern, Node),
    ) {
        if let Op::Variable(slot) = set.op
            && self.narrows
            && self.machine.memory.universe(slot).is_some()
        {
            self.narrows = false;
            let ((pattern, test), free) = self.with_free(test);
            self.narrows = true;
            let part = Part::new(free);
            set.op = Op::Narrowed(Box::new(Narrowing { slot, pattern, test, neutral, part }));
        }
    }

    /// The operands of `\in`, `\notin` or `\subseteq`.
    fn inclusion(&mut self, operator: Operator, sides: &[Expr]) -> Vec<Node> {
        let mut nodes = self.nodes(sides);
        let (side, neutral, relation, other) = match (operator, &sides[1].kind) {
            (Operator::Subseteq, _) => (0, true, Operator::In, &sides[1]),
            (_, Kind::Operator(Operator::PowerSet, base)) => (0, true, Operator::In, &base[0]),
            _ => (1, false, Operator::Equal, &sides[0]),
        };
        self.narrow(&mut nodes[side], neutral, |this| {
            let node = |op, operands| Node::new(op, operands, other.span, Level::Constant);
            let element = node(Op::Local(Address { up: 0, index: 0 }), Vec::new());
            let other = this.within(&[], |this| this.node(other));
            (Pattern::Name, node(Op::Operator(relation), vec![element, other]))
        });
        nodes
    }

    fn address(&self, depth: usize, index: usize) -> Address {
        Address { up: (self.scopes.len() - 1 - depth) as u32, index: index as u32 }
    }

    fn nodes<'e>(&mut self, exprs: impl IntoIterator<Item = &'e Expr>) -> Vec<Node> {
        exprs.into_iter().map(|expr| self.node(expr)).collect()
    }

    fn within<T>(&mut self, locals: &[LocalId], compile: impl FnOnce(&mut Self) -> T) -> T {
        self.scopes.push(locals.to_vec());
        let result = compile(self);
        self.scopes.pop();
        result
    }

    fn parts(&mut self, expr: &Expr) -> (Op, Vec<Node>) {
        let model = self.machine.model;
        let leaf = |op| (op, Vec::new());
        let wrap = |(op, operands)| Node::new(op, operands, expr.span, expr.level);
        match &expr.kind {
            Kind::Boolean(truth) => leaf(Op::Literal(Value::Boolean(*truth))),
            Kind::Integer(number) => leaf(match number.try_into() {
                Ok(number) => Op::Literal(Value::Integer(number)),
                Err(_) => Op::Unsupported("an integer of more than 64 bits"),
            }),
            Kind::Decimal(_) => leaf(Op::Unsupported("a real number")),
            Kind::String(text) => leaf(Op::Literal(Value::string(model, text))),
            Kind::Apply(Head::Symbol(symbol), _) => leaf(self.symbol(*symbol)),
            Kind::Apply(Head::Local(local), arguments) => {
                (self.local(*local), self.nodes(arguments))
            }
            Kind::Apply(Head::Definition(id), arguments) => {
                let op = model.natives.get(id).map_or(Op::Call(*id), |&native| Op::Native(native));
                (op, self.nodes(arguments))
            }
            Kind::Lambda(parameters, body) => {
                (Op::Lambda, self.within(parameters, |this| this.nodes([body])))
            }
            Kind::Operator(Operator::Unchanged, operands) => self.unchanged(&operands[0]),
            // The second operand becomes `UNCHANGED v`.
            Kind::Operator(operator @ (Operator::Square | Operator::Angle), operands) => {
                let stutter = wrap(self.unchanged(&operands[1]));
                (Op::Operator(*operator), vec![self.node(&operands[0]), stutter])
            }
            Kind::Operator(Operator::Equal, sides) if self.is_keeping(sides) => {
                self.unchanged(&sides[1])
            }
            Kind::Operator(Operator::Tuple, items) => {
                (Op::Record(Set::indices(items.len())), self.nodes(items))
            }
            &Kind::Operator(
                operator @ (Operator::In | Operator::NotIn | Operator::Subseteq),
                ref sides,
            ) => (Op::Operator(operator), self.inclusion(operator, sides)),
            Kind::Operator(operator, operands) => (Op::Operator(*operator), self.nodes(operands)),
            Kind::Binder(binder, bounds, body) => self.binder(*binder, bounds, body),
            Kind::Record(fields) => self.fields(fields, Op::Record),
            Kind::RecordSet(fields) => self.fields(fields, Op::RecordSet),
            Kind::Except(function, updates) => {
                let mut node = self.node(function);
                for update in updates {
                    node = self.update(node, &update.path, update, expr.span);
                }
                (node.op, node.operands)
            }
            Kind::Case(arms, other) => {
                (Op::Case, self.nodes(arms.iter().flat_map(|(a, b)| [a, b]).chain(other)))
            }
            Kind::Let(definitions, body) => {
                let names: Vec<_> = definitions.iter().map(|definition| definition.name).collect();
                self.within(&names, |this| {
                    let mut operands = Vec::new();
                    for expr::LetDefinition { name, parameters, body, .. } in definitions {
                        let node = match parameters[..] {
                            [] => this.node(body),
                            _ => {
                                let inner = this.within(parameters, |this| this.nodes([body]));
                                Node::new(Op::Lambda, inner, expr.span, Level::Constant)
                            }
                        };
                        this.levels.insert(*name, node.level);
                        operands.push(node);
                    }
                    operands.push(this.node(body));
                    (Op::Let, operands)
                })
            }
            Kind::Shadow(symbol, substituted) => {
                (Op::Shadow(self.machine.shadow_slot(*symbol)), self.nodes([substituted]))
            }
        }
    }

    /// `![a][b] = e` becomes `![a] = [old EXCEPT ![b] = e]`, where no other text can name `old`.
    fn update(&mut self, function: Node, path: &[Expr], update: &expr::Update, span: Span) -> Node {
        let (key, rest) = (self.node(&path[0]), &path[1..]);
        let result = match rest {
            [] => self.within(&[update.at], |this| this.node(&update.value)),
            _ => self.within(&[], |this| {
                let old = Op::Local(Address { up: 0, index: 0 });
                this.update(Node::new(old, Vec::new(), span, function.level), rest, update, span)
            }),
        };
        Node::new(Op::Except, vec![function, key, result], span, Level::Constant)
    }

    fn symbol(&self, symbol: SymbolId) -> Op {
        let model = self.machine.model;
        match (model.variable_index(symbol), model.model_value_index(symbol)) {
            (Some(slot), _) => Op::Variable(slot),
            (_, Some(index)) => Op::Literal(self.machine.model_values[index].clone()),
            _ => Op::Unsupported("a name that the configuration gives no value"),
        }
    }

    fn local(&mut self, local: LocalId) -> Op {
        for (depth, scope) in self.scopes.iter().enumerate().rev() {
            if let Some(index) = scope.iter().position(|&other| other == local) {
                self.used.insert((depth, index));
                return Op::Local(self.address(depth, index));
            }
        }
        Op::Unsupported("a name outside its binder")
    }

    /// Whether the sides are `x'` and `x`, for a variable.
    fn is_keeping(&self, sides: &[Expr]) -> bool {
        let variable = |expr: &Expr| match expr.kind {
            Kind::Apply(Head::Symbol(symbol), _) => self.machine.model.variable_index(symbol),
            _ => None,
        };
        let Kind::Operator(Operator::Prime, primed) = &sides[0].kind else { return false };
        variable(&sides[1]).is_some_and(|slot| variable(&primed[0]) == Some(slot))
    }

    fn unchanged(&mut self, expr: &Expr) -> (Op, Vec<Node>) {
        match self.machine.model.variables_of(expr) {
            Some(slots) => (Op::Keep(slots), Vec::new()),
            None => (Op::Operator(Operator::Unchanged), self.nodes([expr])),
        }
    }

    fn fields(&mut self, fields: &[(Arc<str>, Expr)], op: fn(Rc<Set>) -> Op) -> (Op, Vec<Node>) {
        let name = |name| Value::string(self.machine.model, name);
        let mut fields: Vec<_> = fields.iter().map(|(field, expr)| (name(field), expr)).collect();
        fields.sort_by(|a, b| a.0.cmp(&b.0));
        let domain = Set::new(fields.iter().map(|(name, _)| name.clone()).collect());
        if domain.len() < fields.len() {
            return (Op::Unsupported("a record that repeats a field"), Vec::new());
        }
        (op(domain), self.nodes(fields.iter().map(|(_, expr)| *expr)))
    }

    fn binder(&mut self, binder: Binder, bounds: &[expr::Bound], body: &Expr) -> (Op, Vec<Node>) {
        let Some(sets) = bounds.iter().map(|bound| bound.set.as_ref()).collect::<Option<Vec<_>>>()
        else {
            return (Op::Unbounded, Vec::new());
        };
        let (mut patterns, locals): (Vec<_>, Vec<_>) = bounds.iter().map(pattern_of).unzip();
        let outside = self.scopes.len();
        let mut operands = Vec::new();
        if let Binder::Function | Binder::RecursiveFunction(_) = binder {
            operands = self.nodes(sets);
            if bounds.len() > 1 {
                let product = Op::Operator(Operator::Product);
                operands = vec![Node::new(product, operands, body.span, Level::Constant)];
                patterns = vec![Pattern::Tuple(patterns)];
            }
            if let Binder::RecursiveFunction(itself) = binder {
                self.scopes.push(vec![itself]);
            }
            self.scopes.push(locals.concat());
        } else {
            for (index, (set, locals)) in sets.into_iter().zip(locals).enumerate() {
                let (bound, later) = (&bounds[index], &bounds[index + 1..]);
                let test = first_test(bound, bounds, body).filter(|_| binder == Binder::Exists);
                let mut node = match test {
                    Some((each, test)) => self.fewer_subsets(each, test, set),
                    None => self.node(set),
                };
                if matches!(
                    binder,
                    Binder::Forall | Binder::Exists | Binder::Filter | Binder::Choose
                ) {
                    self.narrow(&mut node, binder == Binder::Forall, |this| {
                        let rest = |this: &mut Self| this.rest(binder, later, body);
                        (pattern_of(bound).0, this.within(&locals, rest))
                    });
                }
                operands.push(node);
                self.scopes.push(locals);
            }
        }
        operands.push(self.node(body));
        self.scopes.truncate(outside);
        (Op::Binder(binder, patterns), operands)
    }

    /// What a binder comes to once all but the `later` names are bound.
    fn rest(&mut self, binder: Binder, later: &[expr::Bound], body: &Expr) -> Node {
        if later.is_empty() {
            return self.node(body);
        }
        let (op, operands) = self.binder(binder, later, body);
        Node::new(op, operands, body.span, body.level)
    }

    /// In place of `subsets`, those of the elements of `each` that `test` does not refute.
    fn fewer_subsets(&mut self, each: expr::Bound, test: &Expr, subsets: &Expr) -> Node {
        let level = subsets.level.max(test.level);
        let node = |op, operands| Node::new(op, operands, subsets.span, level);
        let (filter, mut operands) = self.binder(Binder::Filter, &[each], test);
        let test = operands.split_off(1);
        operands.push(node(Op::Unrefuted, test));
        node(Op::Operator(Operator::PowerSet), vec![node(filter, operands)])
    }
}

fn pattern_of(bound: &expr::Bound) -> (Pattern, Vec<LocalId>) {
    match &bound.pattern {
        expr::Pattern::Name(local) => (Pattern::Name, vec![*local]),
        expr::Pattern::Tuple(locals) => {
            (Pattern::Tuple(locals.iter().map(|_| Pattern::Name).collect()), locals.clone())
        }
    }
}

/// In `\E b \in SUBSET S : (\A x \in b : P) /\ ...`, `b` can have no element of which `P` is false.
/// Gives `x \in S` and `P`.
fn first_test<'e>(
    bound: &expr::Bound,
    all: &[expr::Bound],
    body: &'e Expr,
) -> Option<(expr::Bound, &'e Expr)> {
    let (expr::Pattern::Name(subset), Some(set)) = (&bound.pattern, &bound.set) else {
        return None;
    };
    let Kind::Operator(Operator::PowerSet, base) = &set.kind else { return None };
    let mut first = body;
    while let Kind::Operator(Operator::And, conjuncts) = &first.kind {
        first = conjuncts.first()?;
    }
    let Kind::Binder(Binder::Forall, inner, predicate) = &first.kind else { return None };
    let [expr::Bound { pattern, set: Some(range) }] = &inner[..] else { return None };
    let free = free_locals(predicate);
    if !matches!(range.kind, Kind::Apply(Head::Local(local), _) if local == *subset)
        || all.iter().flat_map(|bound| locals_of(&bound.pattern)).any(|local| free.contains(local))
        || predicate.level > Level::State
    {
        return None;
    }
    Some((expr::Bound { pattern: pattern.clone(), set: Some(base[0].clone()) }, predicate))
}
