//! Trusted. Which uses of a name an override reaches. These are TLC's rules.
//!
//! `Op <- D` replaces one operator: the one that `Op` names in the root. An instance makes operators
//! of its own, so `I!Op` is another one, and so is the `Op` inside a module that the root instantiates.
//! `Op <- [M] D` replaces the body of the `Op` of `M`, and so every operator that is made from it.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Outcome, reach};
use crate::expr::{Expr, Head, Kind, Level, Operator};
use crate::route::{ImportId, RouteId};
use crate::source::Span;
use crate::spec::{DefinitionId, Spec, SymbolId, SymbolKind};
use crate::{Diagnostic, walk};

/// A name as one module sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Named {
    pub(super) head: Head,
    pub(super) route: RouteId,
}

impl Named {
    pub(super) fn direct(head: Head) -> Self {
        Self { head, route: RouteId::DIRECT }
    }

    /// The same in every copy that an instance makes of the text around a use.
    fn written(self, spec: &Spec) -> Head {
        match self.head {
            Head::Definition(id) => Head::Definition(spec.original(id)),
            other => other,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Override {
    pub(super) by: Named,
    /// In the configuration.
    pub(super) span: Span,
}

#[derive(Clone, Default)]
pub(super) struct Scope {
    operators: FxHashMap<(Head, RouteId), Override>,
    bodies: FxHashMap<(Head, Vec<ImportId>), Override>,
}

impl Scope {
    /// What stands for this use.
    pub(super) fn get(&self, spec: &Spec, used: Named) -> Option<Override> {
        self.of_operator(spec, used).or_else(|| self.of_body(spec, used))
    }

    pub(super) fn of_operator(&self, spec: &Spec, used: Named) -> Option<Override> {
        self.operators.get(&(used.written(spec), used.route)).copied()
    }

    /// The outermost body that is replaced counts.
    pub(super) fn of_body(&self, spec: &Spec, used: Named) -> Option<Override> {
        let imports = spec.routes.substitutions(used.route);
        let body = |first| (used.written(spec), imports[first..].to_vec());
        (0..=imports.len()).find_map(|first| self.bodies.get(&body(first)).copied())
    }

    pub(super) fn replace_operator(&mut self, spec: &Spec, replaced: Named, by: Override) {
        self.operators.insert((replaced.written(spec), replaced.route), by);
    }

    pub(super) fn replace_body(&mut self, spec: &Spec, replaced: Named, by: Override) {
        self.bodies.insert((replaced.written(spec), spec.routes.substitutions(replaced.route)), by);
    }

    /// Whether a definition uses, at any depth, something that is replaced.
    pub(super) fn alters(&self, spec: &Spec, id: DefinitionId) -> bool {
        let uses = reach::uses(spec, &spec[id].body, |id| !spec[id].built_in);
        uses.iter().any(|&(head, node)| self.get(spec, Named { head, route: node.route }).is_some())
    }

    /// The instances that a model enters, from the names in its configuration and its assumptions.
    ///
    /// Refuses an override that an instance would change. TLC evaluates a replacement where it is
    /// used, so an instance around that use substitutes in it, though it is no part of that module.
    pub(super) fn survey<'s>(
        &'s self,
        spec: &'s Spec,
        names: impl Iterator<Item = Named>,
        assumptions: impl Iterator<Item = &'s Expr>,
    ) -> Outcome<FxHashSet<ImportId>> {
        for &(id, route) in &spec.routes.inlined {
            if let Some(found) = self.get(spec, Named { head: Head::Definition(id), route }) {
                let why = "an instance passes a variable through it into `ENABLED`";
                return Err(refusal(spec, found, spec[id].span, why));
            }
        }
        let mut survey = Survey::new(self, spec);
        names.for_each(|name| survey.enter(name, Around::Nothing));
        survey.pending.extend(assumptions.map(|assumption| (assumption, Around::Nothing)));
        for &(id, route) in &spec.routes.selected {
            survey.enter(Named { head: Head::Definition(id), route }, Around::Nothing);
        }
        while let Some((expr, around)) = survey.pending.pop() {
            survey.visit(expr, around)?;
        }
        match survey.raised.zip(survey.takes_locals) {
            Some((found, place)) => Err(refusal(spec, found, place, CONFUSES)),
            None => Ok(survey.imports),
        }
    }
}

const CONFUSES: &str =
    "the `ENABLED` of an instance might take its variables for the instance's own";

fn refusal(spec: &Spec, found: Override, place: Span, why: &str) -> Diagnostic {
    let words: Vec<_> = spec.sources.text(found.span).split_whitespace().collect();
    let message = format!("the override `{}` is not supported: {why}", words.join(" "));
    Diagnostic::error("tlacert::config::override_in_instance", message)
        .label(found.span, "given here")
        .label(place, "this is inside the instance")
        .help("make the operator a `CONSTANT` of its module, and give it in the instance's `WITH`")
}

fn body_of(spec: &Spec, head: Head) -> Option<&Expr> {
    if let Head::Definition(id) = head { spec[id].body.as_ref() } else { None }
}

/// The constants and variables that it is or reaches.
fn symbols(spec: &Spec, head: Head) -> FxHashSet<SymbolId> {
    let heads = reach::uses(spec, body_of(spec, head), |_| true).into_iter().map(|(head, _)| head);
    let symbol = |head| if let Head::Symbol(id) = head { Some(id) } else { None };
    heads.chain([head]).filter_map(symbol).collect()
}

fn level(spec: &Spec, head: Head) -> Level {
    match head {
        Head::Symbol(id) if is_variable(spec, id) => Level::State,
        _ => body_of(spec, head).map_or(Level::Constant, |body| body.level),
    }
}

fn is_variable(spec: &Spec, symbol: SymbolId) -> bool {
    spec[symbol].kind == SymbolKind::Variable
}

/// Whether it reaches `ENABLED`, `\cdot` or fairness.
fn enables(spec: &Spec, head: Head) -> bool {
    use Operator::{Compose, Enabled, StrongFairness, WeakFairness};
    let (reached, mut binds) = (reach::uses(spec, body_of(spec, head), |_| true), false);
    let heads = reached.into_iter().map(|(head, _)| head).chain([head]);
    for body in heads.filter_map(|head| body_of(spec, head)) {
        walk::each_node(body, &mut |node| {
            binds |= matches!(
                node.kind,
                Kind::Operator(Enabled | Compose | WeakFairness | StrongFairness, _)
            );
        });
    }
    binds
}

/// One thing that the instances around an expression do.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Around {
    Nothing,
    Replaces(SymbolId),
    /// Only under `ENABLED` and `\cdot`.
    Shadows(SymbolId),
    ReplacesVariable,
    /// It has an `ENABLED` and no shadows. That is right only for the text as the resolver saw it.
    LacksShadows {
        renames: bool,
    },
    /// Such an instance is given the expression.
    Passes,
}

/// Walks the definitions as they were written, once for each thing that can be around them.
struct Survey<'s> {
    scope: &'s Scope,
    spec: &'s Spec,
    /// The constants and variables that each replacement mentions.
    mentions: FxHashMap<Head, FxHashSet<SymbolId>>,
    /// The replacements that might put an argument under `ENABLED`, or under anything that implies one.
    enabling: FxHashSet<Head>,
    /// Those that have a higher level than what they replace, and one of them that is used.
    raising: FxHashSet<Head>,
    raised: Option<Override>,
    /// Whether a definition has both a variable and an `ENABLED`.
    binding: FxHashMap<Head, bool>,
    /// Where an instance that lacks shadows is given a local, which may stand for anything.
    takes_locals: Option<Span>,
    pending: Vec<(&'s Expr, Around)>,
    seen: FxHashSet<(*const crate::expr::Node, Around)>,
    imports: FxHashSet<ImportId>,
}

impl<'s> Survey<'s> {
    fn new(scope: &'s Scope, spec: &'s Spec) -> Self {
        let operators = scope.operators.iter().map(|(key, found)| (key.0, found.by.head));
        let bodies = scope.bodies.iter().map(|(key, found)| (key.0, found.by.head));
        let pairs = Vec::from_iter(operators.chain(bodies));
        let mentions = pairs.iter().map(|&(_, new)| (new, symbols(spec, new))).collect();
        let takes_arguments =
            |head| matches!(head, Head::Definition(id) if !spec[id].parameters.is_empty());
        let enabling =
            pairs.iter().map(|it| it.1).filter(|&it| takes_arguments(it) && enables(spec, it));
        let raising = pairs.iter().filter(|&&(old, new)| level(spec, new) > level(spec, old));
        let (enabling, raising) = (enabling.collect(), raising.map(|it| it.1).collect());
        let (raised, binding, takes_locals, pending, seen, imports) = Default::default();
        Self {
            scope,
            spec,
            mentions,
            enabling,
            raising,
            raised,
            binding,
            takes_locals,
            pending,
            seen,
            imports,
        }
    }

    fn has_variable(&self, replacement: Head) -> bool {
        self.mentions[&replacement].iter().any(|&symbol| is_variable(self.spec, symbol))
    }

    /// Whether the use comes through an instance without shadows, and an override could need them.
    fn lacks_shadows(&mut self, used: Named) -> bool {
        let (spec, head) = (self.spec, used.written(self.spec));
        spec.routes.hops(used.route).any(|hop| spec.routes[hop.import].shadowed.is_empty())
            && (!self.raising.is_empty() || self.mentions.keys().any(|&it| self.has_variable(it)))
            && *self.binding.entry(head).or_insert_with(|| {
                enables(spec, head) && symbols(spec, head).iter().any(|&it| is_variable(spec, it))
            })
    }

    fn visit(&mut self, expr: &'s Expr, mut around: Around) -> Outcome<()> {
        match (&expr.kind, around) {
            (Kind::Operator(Operator::Enabled | Operator::Compose, _), Around::Shadows(symbol)) => {
                around = Around::Replaces(symbol);
            }
            (&Kind::Apply(head, ref arguments), _) => {
                let used = Named { head, route: expr.route };
                if self.lacks_shadows(used) {
                    arguments.iter().for_each(|argument| self.add(argument, &[Around::Passes]));
                    if arguments.iter().any(|argument| !walk::free_locals(argument).is_empty()) {
                        self.takes_locals = Some(expr.span);
                    }
                }
                self.follow(used, expr, around)?
            }
            _ => {}
        }
        let mut outcome = Ok(());
        walk::each_child(expr, &mut |child| {
            if outcome.is_ok() {
                outcome = self.visit(child, around);
            }
        });
        outcome
    }

    fn follow(&mut self, used: Named, expr: &Expr, around: Around) -> Outcome<()> {
        let found = self.scope.get(self.spec, used);
        let raised = found.filter(|found| self.raising.contains(&found.by.head));
        self.raised = self.raised.or(raised);
        match (found, used.head, around) {
            (None, ..) => self.enter(used, around),
            (Some(found), _, Around::Passes)
            | (Some(found), Head::Symbol(_), Around::LacksShadows { .. })
                if raised.is_some() =>
            {
                return Err(refusal(self.spec, found, expr.span, CONFUSES));
            }
            // A constant gets its value outside every instance.
            (Some(found), Head::Symbol(_), _) => self.enter(found.by, Around::Nothing),
            (Some(found), _, Around::Replaces(symbol))
                if self.mentions[&found.by.head].contains(&symbol) =>
            {
                let name = &self.spec[symbol].name;
                let why = format!("it mentions `{name}`, and an instance substitutes for that");
                return Err(refusal(self.spec, found, expr.span, &why));
            }
            // Nothing says whether that `ENABLED` binds the variable before the instance replaces it.
            (Some(found), _, Around::ReplacesVariable)
                if self.enabling.contains(&found.by.head) =>
            {
                let why = "an instance may pass a variable through it into `ENABLED`";
                return Err(refusal(self.spec, found, expr.span, why));
            }
            (Some(found), _, Around::LacksShadows { renames: true })
                if self.has_variable(found.by.head) =>
            {
                return Err(refusal(self.spec, found, expr.span, CONFUSES));
            }
            (Some(found), ..) => self.enter(found.by, around),
        }
        Ok(())
    }

    fn enter(&mut self, used: Named, around: Around) {
        let spec = self.spec;
        let Head::Definition(id) = used.written(spec) else { return };
        let (mut all, lacks_shadows) = (vec![around], self.lacks_shadows(used));
        for hop in spec.routes.hops(used.route) {
            self.imports.insert(hop.import);
            let import = &spec.routes[hop.import];
            let changes_variable = import.changes.iter().any(|it| is_variable(spec, it.0));
            if lacks_shadows && import.shadowed.is_empty() {
                import.changes.iter().for_each(|(_, value)| self.add(value, &[Around::Passes]));
                all.push(Around::LacksShadows { renames: changes_variable });
            }
            if hop.substitutes {
                import.changes.iter().for_each(|(_, value)| self.add(value, &all));
                let matters =
                    |symbol: &SymbolId| self.mentions.values().any(|m| m.contains(symbol));
                let replaced = import.changes.iter().map(|&(symbol, _)| symbol);
                all.extend(replaced.filter(matters).map(Around::Replaces));
                all.extend(import.shadowed.iter().copied().filter(matters).map(Around::Shadows));
                if !self.enabling.is_empty() && changes_variable {
                    all.push(Around::ReplacesVariable);
                }
            }
        }
        if let Some(body) = spec[id].body.as_ref().filter(|_| !spec[id].built_in) {
            self.add(body, &all);
        }
    }

    fn add(&mut self, expr: &'s Expr, all: &[Around]) {
        for &around in all {
            if self.seen.insert((&raw const **expr, around)) {
                self.pending.push((expr, around));
            }
        }
    }
}
