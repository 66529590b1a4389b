//! Untrusted. The statements of a process to a graph. `for` and `select` become Spin's own loops.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Resolver;
use super::expression::{first_element, leaves};
use crate::promela::model::*;
use crate::promela::operator::Binary;
use crate::promela::refusal::{Result, duplicate, misused, unknown, unsupported};
use crate::promela::syntax::tree::{
    self, Declaration, Form, Grouping, Kind, Name, Over, Probe, Reference, Site,
};

/// Spin lists the values of a plain `select` up to this width, and counts up to them otherwise.
const LISTED_RANGE: i32 = 32;

struct Builder<'r, 'a> {
    resolver: &'r mut Resolver<'a>,
    nodes: Vec<Node>,
    context: Context,
    /// The blocks around, by their openings. Labels are scoped by them.
    blocks: Vec<NodeId>,
    labels: Vec<(Name, NodeId, Vec<NodeId>)>,
    gotos: Vec<(Name, NodeId, Vec<NodeId>)>,
    /// Where `break` leads.
    exit: Option<NodeId>,
    /// Whether only declarations have been seen, which take effect when the process is created.
    is_preamble: bool,
}

type Labels = Vec<(Name, NodeId)>;

pub(super) fn graph(
    resolver: &mut Resolver,
    process: &tree::Process,
) -> Result<(Vec<Node>, Labels)> {
    let mut builder = Builder {
        resolver,
        nodes: Vec::new(),
        context: Context::default(),
        blocks: Vec::new(),
        labels: Vec::new(),
        gotos: Vec::new(),
        exit: None,
        is_preamble: true,
    };
    let (start, end) = (builder.add(&process.end), builder.add(&process.end));
    builder.set(end, Flow::Statement(Statement::Exit, end));
    let first = builder.sequence(&process.body, end)?;
    builder.set(start, Flow::Join(first));
    builder.link_gotos()?;
    Ok((builder.nodes, builder.labels.into_iter().map(|(name, node, _)| (name, node)).collect()))
}

impl Builder<'_, '_> {
    /// A node whose flow is still to be set.
    fn add(&mut self, site: &Site) -> NodeId {
        let (flow, context) = (Flow::Choice(Vec::new()), self.context.clone());
        self.nodes.push(Node { flow, site: site.clone(), context });
        NodeId(self.nodes.len() as u32 - 1)
    }

    fn set(&mut self, node: NodeId, flow: Flow) {
        self.nodes[node.index()].flow = flow;
    }

    fn node(&mut self, site: &Site, flow: Flow) -> NodeId {
        let node = self.add(site);
        self.set(node, flow);
        node
    }

    /// Gives the first of some statements that lead to `next`.
    fn chain(&mut self, statements: Vec<(Statement, &Site)>, next: NodeId) -> NodeId {
        let link = |next, (statement, site)| self.node(site, Flow::Statement(statement, next));
        statements.into_iter().rev().fold(next, link)
    }

    fn sequence(&mut self, statements: &[tree::Statement], next: NodeId) -> Result<NodeId> {
        let mut starts: Vec<_> = statements.iter().map(|step| self.add(&step.site)).collect();
        starts.push(next);
        for (statement, ends) in statements.iter().zip(starts.windows(2)) {
            self.statement(statement, ends[0], ends[1])?;
        }
        if statements.iter().all(|statement| matches!(statement.kind, Kind::Exclusive(_))) {
            self.set(starts[0], Flow::Statement(Statement::Evaluate(Vec::new()), next));
        }
        Ok(starts[0])
    }

    fn block(
        &mut self,
        id: NodeId,
        statements: &[tree::Statement],
        next: NodeId,
    ) -> Result<NodeId> {
        self.blocks.push(id);
        self.resolver.scopes.push(FxHashMap::default());
        let first = self.sequence(statements, next)?;
        self.resolver.scopes.pop();
        self.blocks.pop();
        Ok(first)
    }

    fn statement(&mut self, statement: &tree::Statement, at: NodeId, next: NodeId) -> Result<()> {
        let (site, kind) = (&statement.site, &statement.kind);
        self.is_preamble &= matches!(kind, Kind::Declare(_) | Kind::Exclusive(_));
        let labelled = self.labels.len()..self.labels.len() + statement.labels.len();
        for label in statement.labels.iter().rev() {
            self.labels.push((label.clone(), at, self.blocks.clone()));
        }
        let flow = match kind {
            Kind::Declare(declaration) => Flow::Join(self.declaration(declaration, next)?),
            Kind::Exclusive(channels) => {
                channels.iter().try_for_each(|channel| self.resolver.channel(channel).map(drop))?;
                Flow::Join(next)
            }
            Kind::Break => Flow::Jump(self.exit.ok_or_else(|| {
                misused(site.span, "this `break` is outside every loop", "use `goto`")
            })?),
            Kind::Goto(label) => {
                self.gotos.push((label.clone(), at, self.blocks.clone()));
                Flow::Jump(at)
            }
            Kind::If(options) => {
                let join = self.node(site, Flow::Join(next));
                Flow::Choice(self.options(options, join)?)
            }
            Kind::Do(options) => {
                let outer = self.exit.replace(next);
                let options = self.options(options, at)?;
                self.exit = outer;
                Flow::Choice(options)
            }
            Kind::Block(grouping, body) => {
                let outer = self.context.clone();
                self.context.is_atomic |= *grouping != Grouping::Plain;
                if *grouping == Grouping::DStep && outer.d_step.is_none() {
                    (self.context.d_step, self.context.escapes) = (Some(at), Vec::new());
                }
                let first = self.block(at, body, next)?;
                self.context = outer;
                Flow::Enter(first)
            }
            Kind::Unless(main, escape) => Flow::Join(self.unless(main, escape, next)?),
            Kind::For(index, over, body) => self.for_loop(index, over, body, site, next)?,
            Kind::Select { is_literal, target, low, high } => {
                let target = self.resolver.target(target)?;
                let bounds = [self.resolver.expr(low)?, self.resolver.expr(high)?];
                self.select(target, bounds, *is_literal, site, next)?
            }
            _ => Flow::Statement(self.basic(kind)?, next),
        };
        // Spin gives the label of such a loop to the loop itself, after the counter is set.
        if let (Kind::For(..) | Kind::Select { .. }, Flow::Statement(_, head)) = (kind, &flow) {
            self.labels[labelled].iter_mut().for_each(|(_, node, _)| *node = *head);
        }
        self.set(at, flow);
        Ok(())
    }

    fn basic(&mut self, kind: &Kind) -> Result<Statement> {
        let resolver = &mut *self.resolver;
        Ok(match kind {
            Kind::Condition(tree::Expr { form: Form::Run(name, arguments), .. }) => {
                resolver.run(name, arguments, None)?
            }
            Kind::Condition(test) => Statement::Condition(resolver.expr(test)?),
            Kind::Assert(test) => Statement::Assert(resolver.expr(test)?),
            Kind::Print(values) => Statement::Evaluate(resolver.message(values)?),
            Kind::Assign(target, value) => {
                let is_discarded = target.plain() == Some("_");
                let target = (!is_discarded).then(|| resolver.target(target)).transpose()?;
                match (&value.form, target) {
                    (Form::Run(name, arguments), target) => {
                        resolver.run(name, arguments, target)?
                    }
                    (_, Some(target)) => Statement::Assign(target, resolver.expr(value)?),
                    (_, None) => Statement::Evaluate(vec![resolver.expr(value)?]),
                }
            }
            Kind::Add(target, amount) => add(&resolver.target(target)?, *amount),
            Kind::Send { channel, is_sorted, values } => Statement::Send {
                channel: resolver.channel(channel)?,
                is_sorted: *is_sorted,
                values: resolver.message(values)?,
            },
            Kind::Receive { template, keeps } => {
                Statement::Receive { template: resolver.template(template, true)?, keeps: *keeps }
            }
            Kind::Else => Statement::Else,
            _ => unreachable!("the other statements have a flow of their own"),
        })
    }

    /// After the first statement, a declaration is a step that sets its variable each time.
    fn declaration(&mut self, declaration: &Declaration, next: NodeId) -> Result<NodeId> {
        let mut steps = Vec::new();
        for declarator in &declaration.variables {
            let mut storage = self.resolver.storage(declaration, declarator)?;
            let value = match (&storage.ty, &mut storage.initial) {
                _ if self.is_preamble => None,
                (Type::Scalar(_), Initial::Values(values)) => values.pop(),
                (_, Initial::Default) => Some(Expr::Number(0)),
                _ => None,
            };
            if value.is_some() {
                storage.initial = Initial::Default;
            }
            let variable = self.resolver.declare(storage, &declaration.ty)?;
            // Of an array, Spin clears only the first element, and of a structure nothing.
            let place = first_element(self.resolver.root(variable));
            let step = match (value, &place.ty) {
                _ if self.is_preamble => continue,
                (Some(value), Type::Scalar(_)) => {
                    Statement::Assign(self.resolver.written(place), value)
                }
                _ => Statement::Evaluate(Vec::new()),
            };
            steps.push((step, &declarator.site));
        }
        Ok(self.chain(steps, next))
    }

    /// An option that starts with `else` comes last.
    fn options(&mut self, options: &[Vec<tree::Statement>], next: NodeId) -> Result<Vec<NodeId>> {
        let starts = options.iter().map(|option| self.sequence(option, next));
        let mut starts = starts.collect::<Result<Vec<_>>>()?;
        let is_else = |node: &Node| matches!(node.flow, Flow::Statement(Statement::Else, _));
        starts.sort_by_key(|start| is_else(&self.nodes[start.index()]));
        Ok(starts)
    }

    fn unless(
        &mut self,
        main: &tree::Statement,
        escape: &tree::Statement,
        next: NodeId,
    ) -> Result<NodeId> {
        if self.context.d_step.is_some() {
            let help = "Spin ignores it there; use `atomic`";
            return Err(unsupported(escape.site.span, "`unless` inside a `d_step`", help));
        }
        let start = self.add(&escape.site);
        self.context.escapes.push(start);
        let first = self.clause(main, next)?;
        self.context.escapes.pop();
        let escape = self.clause(escape, next)?;
        self.set(start, Flow::Join(escape));
        Ok(first)
    }

    /// The braces around a side of `unless` are not a place of their own.
    fn clause(&mut self, clause: &tree::Statement, next: NodeId) -> Result<NodeId> {
        let first = self.sequence(std::slice::from_ref(clause), next)?;
        Ok(match (&clause.kind, &self.nodes[first.index()].flow) {
            (Kind::Block(Grouping::Plain, _), Flow::Enter(inner)) if clause.labels.is_empty() => {
                *inner
            }
            _ => first,
        })
    }

    fn for_loop(
        &mut self,
        index: &Reference,
        over: &Over,
        body: &[tree::Statement],
        site: &Site,
        next: NodeId,
    ) -> Result<Flow> {
        let at_most = |counter: &Place, last| {
            let test = Expr::binary(Binary::AtMost, Expr::Read(counter.clone()), last);
            vec![Statement::Condition(test)]
        };
        let (counter, first, opening) = match over {
            Over::Range(low, high) => {
                let counter = self.resolver.target(index)?;
                let opening = at_most(&counter, self.resolver.expr(high)?);
                (counter, self.resolver.expr(low)?, opening)
            }
            Over::Contents(contents) => {
                let (counter, opening) = match self.resolver.whole(contents)?.ty {
                    Type::Array(_, length) => {
                        let counter = self.resolver.target(index)?;
                        let opening = at_most(&counter, Expr::Number(length as i32 - 1));
                        (counter, opening)
                    }
                    _ => self.rotation(index, contents)?,
                };
                (counter, Expr::Number(0), opening)
            }
        };
        let head = self.add(site);
        let step = self.chain(vec![(add(&counter, 1), site)], head);
        let outer = self.exit.replace(next);
        let body = self.block(head, body, step)?;
        self.exit = outer;
        let again = self.chain(opening.into_iter().map(|step| (step, site)).collect(), body);
        let leave = self.node(site, Flow::Jump(next));
        let done = self.chain(vec![(Statement::Else, site)], leave);
        self.set(head, Flow::Choice(vec![again, done]));
        Ok(Flow::Statement(Statement::Assign(counter, first), head))
    }

    /// A counter, and the steps that start each round of `for (message in channel)`: they move the
    /// oldest message to the back.
    fn rotation(
        &mut self,
        message: &Reference,
        channel: &Reference,
    ) -> Result<(Place, Vec<Statement>)> {
        let text = format!("for_{}", self.nodes.len()).into();
        let name = Name { text, span: message.span, inlining: 0 };
        let keyword = tree::Type::Basic(name.clone());
        let storage = Storage { name, ty: Type::Scalar(Scalar::Int), initial: Initial::Default };
        let counter = self.resolver.declare(storage, &keyword)?;
        let counter = self.resolver.root(counter);

        let channel = self.resolver.channel(channel)?;
        let values = leaves(self.resolver.place(message)?).into_iter().map(Expr::Read).collect();
        let fields = self.resolver.fields(message, true)?;
        let length = Expr::Probe(Probe::Length, channel.clone());
        let template = Template { channel: channel.clone(), is_random: false, fields };
        let steps = vec![
            Statement::Condition(Expr::binary(Binary::Less, Expr::Read(counter.clone()), length)),
            Statement::Receive { template, keeps: false },
            Statement::Send { channel, is_sorted: false, values },
        ];
        Ok((counter, steps))
    }

    fn select(
        &mut self,
        target: Place,
        [low, high]: [Expr; 2],
        is_literal: bool,
        site: &Site,
        next: NodeId,
    ) -> Result<Flow> {
        if let (&Expr::Number(low), &Expr::Number(high)) = (&low, &high) {
            if low > high {
                return Err(misused(site.span, "this range is empty", "put the lower bound first"));
            }
            if is_literal && high.saturating_sub(low) <= LISTED_RANGE {
                let join = self.node(site, Flow::Join(next));
                let option = |value| {
                    let statement = Statement::Assign(target.clone(), Expr::Number(value));
                    self.node(site, Flow::Statement(statement, join))
                };
                return Ok(Flow::Choice((low..=high).map(option).collect()));
            }
        }
        let head = self.add(site);
        let test =
            Statement::Condition(Expr::binary(Binary::Less, Expr::Read(target.clone()), high));
        let again = self.chain(vec![(test, site), (add(&target, 1), site)], head);
        let leave = self.node(site, Flow::Jump(next));
        self.set(head, Flow::Choice(vec![leave, again]));
        Ok(Flow::Statement(Statement::Assign(target, low), head))
    }

    /// A `goto` means the label of that name in the nearest block.
    fn link_gotos(&mut self) -> Result<()> {
        let mut seen = FxHashSet::default();
        let mut named: FxHashMap<&str, Vec<_>> = FxHashMap::default();
        for (label, node, blocks) in &self.labels {
            if !seen.insert((&label.text, blocks)) {
                return Err(duplicate(label.span, &label.text));
            }
            named.entry(&label.text).or_default().push((*node, blocks));
        }
        for (label, from, around) in &self.gotos {
            let nearness = |(_, blocks): &&(NodeId, &Vec<NodeId>)| {
                let shared = blocks.iter().zip(around).take_while(|(a, b)| a == b).count();
                (shared == blocks.len(), shared)
            };
            let found = named.get(&*label.text).and_then(|all| all.iter().max_by_key(nearness));
            let &(to, _) = found.ok_or_else(|| unknown(label.span, "label", &label.text))?;
            let entered = self.nodes[to.index()].context.d_step;
            if entered.is_some() && entered != self.nodes[from.index()].context.d_step {
                let message = "this `goto` jumps into a `d_step`";
                return Err(misused(label.span, message, "put the label before the `d_step`"));
            }
            self.nodes[from.index()].flow = Flow::Jump(to);
        }
        Ok(())
    }
}

fn add(target: &Place, amount: i32) -> Statement {
    let operator = if amount < 0 { Binary::Subtract } else { Binary::Add };
    let sum = Expr::binary(operator, Expr::Read(target.clone()), Expr::Number(amount.abs()));
    Statement::Assign(target.clone(), sum)
}
