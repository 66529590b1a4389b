//! Trusted. How an operator uses each of its parameters, which is all that checking an application
//! needs to know of its body (*Specifying Systems*, section 17.2).

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::{Tables, walk};
use crate::expr::{Binder, Expr, Head, Kind, LetDefinition, Level, Operator};
use crate::limits;
use crate::spec::LocalId;

/// What surrounds an operand, or all the uses of a parameter.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Usage {
    /// Its level raises that of the whole.
    pub counts: bool,
    /// The highest level that it may have.
    pub limit: Level,
    /// Under a prime, `ENABLED` or a temporal operator, where equals cannot replace equals.
    pub modal: bool,
    /// Under `ENABLED` or `\cdot`.
    pub enabled: bool,
    /// Under a prime or `\cdot`, which read it in another state.
    pub shifted: bool,
    /// `limit` keeps it from the `ENABLED` of an instance that has no shadows.
    pub(super) renamed: bool,
    /// The operator parameters that it is an argument of, each with its position there. Sorted.
    feeds: Vec<(LocalId, usize)>,
    /// For an operator parameter, the highest level that it is given at each position.
    pub(super) fed: Vec<Level>,
    /// For an operator parameter, the positions where it is given an `@`.
    pub(super) fed_at: BTreeSet<usize>,
    /// And those where it is given a shadow.
    pub(super) fed_shadow: BTreeSet<usize>,
}

impl Usage {
    pub(super) const UNUSED: Self = Self::new(false, Level::Temporal, false);
    pub(super) const TRANSPARENT: Self = Self::new(true, Level::Temporal, false);
    /// An operand that must have a value in a step.
    pub(super) const VALUE: Self = Self::new(true, Level::Action, false);

    const fn new(counts: bool, limit: Level, modal: bool) -> Self {
        Self {
            counts,
            limit,
            modal,
            enabled: false,
            shifted: false,
            renamed: false,
            feeds: Vec::new(),
            fed: Vec::new(),
            fed_at: BTreeSet::new(),
            fed_shadow: BTreeSet::new(),
        }
    }

    pub(crate) const fn up_to(limit: Level) -> Self {
        Self::new(false, limit, false)
    }

    pub(crate) fn renamed(limit: Level) -> Self {
        Self { renamed: true, ..Self::up_to(limit) }
    }

    const fn modal(limit: Level) -> Self {
        Self::new(false, limit, true)
    }

    pub(crate) fn of_operand(operator: Operator, position: usize) -> Self {
        use Operator::*;
        match (operator, position) {
            (Not | And | Or | Implies | Equivalent | If, _) => Self::TRANSPARENT,
            (Prime | Unchanged, _) | (Square | Angle | WeakFairness | StrongFairness, 1) => {
                Self { shifted: true, ..Self::modal(Level::State) }
            }
            (Square | Angle, _) => Self::up_to(Level::Action),
            (WeakFairness | StrongFairness, _) => Self::modal(Level::Action),
            (Enabled | Compose, _) => {
                Self { enabled: true, shifted: operator == Compose, ..Self::modal(Level::Action) }
            }
            (Always | Eventually | LeadsTo | WhilePlus, _) => Self::modal(Level::Temporal),
            _ => Self::VALUE,
        }
    }

    pub(crate) fn is_given_action(&self) -> bool {
        self.fed.iter().any(|&level| level > Level::State)
    }

    /// Also covers the uses that `other` does.
    fn merge(&mut self, other: &Self) {
        self.counts |= other.counts;
        self.limit = self.limit.min(other.limit);
        self.modal |= other.modal;
        self.enabled |= other.enabled;
        self.shifted |= other.shifted;
        self.renamed |= other.renamed;
        self.fed_at.extend(&other.fed_at);
        self.fed_shadow.extend(&other.fed_shadow);
        if !other.feeds.is_empty() {
            self.feeds.extend(&other.feeds);
            self.feeds.sort_unstable();
            self.feeds.dedup();
        }
        for (position, &level) in other.fed.iter().enumerate() {
            self.feed(position, level);
        }
    }

    fn feed(&mut self, position: usize, level: Level) {
        self.fed.resize(self.fed.len().max(position + 1), Level::Constant);
        self.fed[position] = self.fed[position].max(level);
    }

    /// Also covers what an operator that it is passed to does with it. Whether it counts was
    /// settled where it was passed.
    fn pass_to(&mut self, parameter: &Self) {
        let counts = self.counts;
        self.merge(parameter);
        self.counts = counts;
    }

    /// What surrounds an operand that is used as `inner` says, in an expression used as this says.
    fn around(&self, inner: &Self) -> Self {
        let mut usage = self.clone();
        usage.merge(inner);
        usage.fed.clear();
        usage.fed_at.clear();
        usage.fed_shadow.clear();
        usage.counts = self.counts && inner.counts;
        if !inner.counts {
            (usage.limit, usage.renamed) = (inner.limit, inner.renamed);
        }
        usage
    }
}

type Uses = FxHashMap<LocalId, Usage>;

impl Tables {
    pub(crate) fn usage(&self, parameter: LocalId) -> &Usage {
        &self.locals[parameter.index()].usage
    }

    /// For the parameters of a primitive, and as the first guess for those of a recursive operator.
    pub(crate) fn assume_strict(&mut self, parameters: &[LocalId]) {
        for &parameter in parameters {
            self.restrict(parameter, &Usage::VALUE);
        }
    }

    pub(crate) fn restrict(&mut self, parameter: LocalId, usage: &Usage) {
        self.locals[parameter.index()].usage.merge(usage);
    }

    /// Adds the uses in `body` to those known, and tells whether any was new.
    pub(super) fn record_usage(&mut self, parameters: &[LocalId], body: &Expr) -> bool {
        if parameters.is_empty() {
            return false;
        }
        let uses = self.uses(body, &Usage::TRANSPARENT);
        let mut changed = false;
        for parameter in parameters {
            if let Some(usage) = uses.get(parameter) {
                let before = self.usage(*parameter).clone();
                self.restrict(*parameter, usage);
                changed |= before != *self.usage(*parameter);
            }
        }
        changed
    }

    /// How `body` uses each of `locals`.
    pub(crate) fn usages(&mut self, locals: &[LocalId], body: &Expr) -> Vec<Usage> {
        let mut uses = self.uses(body, &Usage::TRANSPARENT);
        locals.iter().map(|local| uses.remove(local).unwrap_or(Usage::UNUSED)).collect()
    }

    /// How each local in `expr` is used, when `expr` is used as `context` says.
    pub(super) fn uses(&mut self, expr: &Expr, context: &Usage) -> Uses {
        let mut walk =
            Walk { tables: self, uses: Uses::default(), given: Default::default(), visits: 0 };
        walk.visit(expr, context);
        let Walk { uses, visits, .. } = walk;
        self.spend(visits, expr.span);
        uses
    }

    /// How an application uses one argument, given the operators among the others.
    pub(super) fn argument_usage(&self, head: Head, arguments: &[Expr], position: usize) -> Usage {
        let parameters = self.parameters(head);
        let Some(&parameter) = parameters.get(position) else {
            let feeds =
                if let Head::Local(local) = head { vec![(local, position)] } else { vec![] };
            return Usage { feeds, ..Usage::TRANSPARENT };
        };
        let mut usage = self.usage(parameter).clone();
        for (operator, place) in std::mem::take(&mut usage.feeds) {
            let given = parameters.iter().position(|&other| other == operator);
            match given.and_then(|given| arguments.get(given)).map(|argument| &argument.kind) {
                Some(Kind::Lambda(inner, _)) => usage.pass_to(self.usage(inner[place])),
                _ => usage.feeds.push((operator, place)),
            }
        }
        usage
    }

    /// Calls `visit` on each operand with its usage. The bodies of `LET` definitions are not
    /// operands.
    pub(super) fn each_operand<'e>(
        &self,
        kind: &'e Kind,
        visit: &mut impl FnMut(&'e Expr, &Usage),
    ) {
        match kind {
            Kind::Boolean(_) | Kind::Integer(_) | Kind::Decimal(_) | Kind::String(_) => {}
            Kind::Apply(head, arguments) => {
                for (position, argument) in arguments.iter().enumerate() {
                    visit(argument, &self.argument_usage(*head, arguments, position));
                }
            }
            Kind::Operator(operator, operands) => {
                for (position, operand) in operands.iter().enumerate() {
                    visit(operand, &Usage::of_operand(*operator, position));
                }
            }
            Kind::Lambda(_, body) | Kind::Let(_, body) | Kind::Shadow(_, body) => {
                visit(body, &Usage::TRANSPARENT);
            }
            Kind::Binder(binder, bounds, body) => {
                walk::sets(bounds).for_each(|set| visit(set, &Usage::VALUE));
                let usage = match binder {
                    Binder::Choose | Binder::Filter | Binder::Image => Usage::VALUE,
                    Binder::TemporalForall | Binder::TemporalExists => {
                        Usage::modal(Level::Temporal)
                    }
                    _ => Usage::TRANSPARENT,
                };
                visit(body, &usage);
            }
            Kind::Record(fields) => {
                fields.iter().for_each(|(_, value)| visit(value, &Usage::TRANSPARENT));
            }
            Kind::RecordSet(fields) => fields.iter().for_each(|(_, set)| visit(set, &Usage::VALUE)),
            Kind::Except(function, updates) => {
                let parts = updates.iter().flat_map(|up| up.path.iter().chain([&up.value]));
                parts.chain([function]).for_each(|part| visit(part, &Usage::VALUE));
            }
            Kind::Case(arms, other) => {
                let parts = arms.iter().flat_map(|(guard, value)| [guard, value]);
                parts.chain(other).for_each(|part| visit(part, &Usage::TRANSPARENT));
            }
        }
    }
}

struct Walk<'t> {
    tables: &'t Tables,
    uses: Uses,
    /// For an operator parameter of a `LET` definition, and a position: the parameters there of
    /// the operators that it is given.
    given: FxHashMap<(LocalId, usize), Vec<LocalId>>,
    visits: usize,
}

impl Walk<'_> {
    fn visit(&mut self, expr: &Expr, context: &Usage) {
        self.visits += 1 + context.feeds.len();
        if self.visits + self.tables.work > limits::WORK {
            return;
        }
        match &expr.kind {
            Kind::Apply(Head::Local(local), arguments) => {
                self.entry(*local).merge(context);
                self.give(*local, arguments);
            }
            Kind::Apply(Head::Definition(id), _)
                if self.tables.definitions[id.index()].shadowed =>
            {
                self.feed_shadow(context);
            }
            Kind::Shadow(..) => self.feed_shadow(context),
            _ => {}
        }
        self.tables.each_operand(&expr.kind, &mut |operand, usage| {
            let usage = &self.through_given(usage);
            self.feed(usage, operand.level);
            if let Kind::Lambda(parameters, _) = &operand.kind {
                for (&parameter, &level) in parameters.iter().zip(&usage.fed) {
                    self.feed(self.tables.usage(parameter), level);
                }
                usage.fed_at.iter().for_each(|&position| self.feed_at(parameters[position]));
                for &position in &usage.fed_shadow {
                    self.feed_shadow(self.tables.usage(parameters[position]));
                }
            }
            self.visit(operand, &context.around(usage));
        });
        match &expr.kind {
            Kind::Let(definitions, _) => self.definitions(definitions),
            Kind::Except(_, updates) => updates.iter().for_each(|update| self.feed_at(update.at)),
            _ => {}
        }
    }

    /// Notes the operators that an application of a `LET` definition passes.
    fn give(&mut self, definition: LocalId, arguments: &[Expr]) {
        let operators = self.tables.parameters(Head::Local(definition));
        for (&operator, argument) in operators.iter().zip(arguments) {
            let Kind::Lambda(parameters, _) = &argument.kind else { continue };
            for (position, parameter) in parameters.iter().enumerate() {
                let given = self.given.entry((operator, position)).or_default();
                self.visits += given.len();
                if !given.contains(parameter) {
                    given.push(*parameter);
                }
            }
        }
    }

    /// A `LET` definition's body may pass a name from outside to its operator parameter, as `e` in
    /// `LET H(K(_)) == K(e) IN H(After)`.
    fn through_given(&mut self, usage: &Usage) -> Usage {
        let mut usage = usage.clone();
        let (mut pending, mut seen) = (usage.feeds.clone(), BTreeSet::new());
        while let Some(place) = pending.pop() {
            for &parameter in self.given.get(&place).into_iter().flatten() {
                self.visits += 1;
                if seen.insert(parameter) {
                    usage.pass_to(self.tables.usage(parameter));
                    pending.extend(&self.tables.usage(parameter).feeds);
                }
            }
        }
        usage
    }

    /// A definition's body is used wherever its name is.
    fn definitions(&mut self, definitions: &[LetDefinition]) {
        let mut visited_as = vec![None; definitions.len()];
        let mut progress = true;
        while std::mem::take(&mut progress) {
            for (definition, visited_as) in definitions.iter().zip(&mut visited_as).rev() {
                let operators = definition.parameters.iter();
                let given: usize =
                    operators.flat_map(|&k| self.given.get(&(k, 0))).flatten().count();
                let now = self.uses.get(&definition.name).map(|usage| (usage.clone(), given));
                if let Some(now) = now.filter(|now| Some(now) != visited_as.as_ref()) {
                    self.visit(&definition.body, &visited_as.insert(now).0);
                    progress = true;
                }
            }
        }
    }

    fn feed(&mut self, usage: &Usage, level: Level) {
        for &(operator, position) in &usage.feeds {
            self.entry(operator).feed(position, level);
        }
    }

    /// `local` stands for an `@`, so each operator parameter that takes it is given one.
    fn feed_at(&mut self, local: LocalId) {
        for &(operator, position) in &self.tables.usage(local).feeds {
            self.entry(operator).fed_at.insert(position);
        }
    }

    /// A shadow is used as `usage` says, so each operator parameter around it is given one.
    fn feed_shadow(&mut self, usage: &Usage) {
        for &(operator, position) in &usage.feeds {
            self.entry(operator).fed_shadow.insert(position);
        }
    }

    fn entry(&mut self, local: LocalId) -> &mut Usage {
        self.uses.entry(local).or_insert(Usage::UNUSED)
    }
}
