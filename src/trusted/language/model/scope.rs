//! Trusted. Which uses of a name an override reaches. These are TLC's rules.
//!
//! `Op <- D` replaces one operator: the one that `Op` names in the root. An instance makes operators
//! of its own, so `I!Op` is another one, and so is the `Op` inside a module that the root instantiates.
//! `Op <- [M] D` replaces the body of the `Op` of `M`, and so every operator that is made from it.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Outcome, reach};
use crate::expr::{Expr, Head, Kind, Operator};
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
        Ok(survey.imports)
    }
}

fn refusal(spec: &Spec, found: Override, place: Span, why: &str) -> Diagnostic {
    let words: Vec<_> = spec.sources.text(found.span).split_whitespace().collect();
    let message = format!("the override `{}` is not supported: {why}", words.join(" "));
    Diagnostic::error("tlacert::config::override_in_instance", message)
        .label(found.span, "given here")
        .label(place, "this is inside the instance")
        .help("make the operator a `CONSTANT` of its module, and give it in the instance's `WITH`")
}

/// Whether it is a definition with parameters that reaches `ENABLED`, `\cdot` or fairness.
fn may_enable(spec: &Spec, head: Head) -> bool {
    use Operator::{Compose, Enabled, StrongFairness, WeakFairness};
    let body = |head| if let Head::Definition(id) = head { spec[id].body.as_ref() } else { None };
    let (reached, mut binds) = (reach::uses(spec, body(head), |_| true), false);
    for body in reached.into_iter().map(|(head, _)| head).chain([head]).filter_map(body) {
        walk::each_node(body, &mut |node| {
            binds |= matches!(
                node.kind,
                Kind::Operator(Enabled | Compose | WeakFairness | StrongFairness, _)
            );
        });
    }
    binds && matches!(head, Head::Definition(id) if !spec[id].parameters.is_empty())
}

/// One thing that the instances around an expression do.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Around {
    Nothing,
    Replaces(SymbolId),
    /// Only under `ENABLED` and `\cdot`.
    Shadows(SymbolId),
    ReplacesVariable,
}

/// Walks the definitions as they were written, once for each thing that can be around them.
struct Survey<'s> {
    scope: &'s Scope,
    spec: &'s Spec,
    /// The constants and variables that each replacement mentions.
    mentions: FxHashMap<Head, FxHashSet<SymbolId>>,
    /// The replacements that might put an argument under `ENABLED`, or under anything that implies one.
    enabling: FxHashSet<Head>,
    pending: Vec<(&'s Expr, Around)>,
    seen: FxHashSet<(*const crate::expr::Node, Around)>,
    imports: FxHashSet<ImportId>,
}

impl<'s> Survey<'s> {
    fn new(scope: &'s Scope, spec: &'s Spec) -> Self {
        let symbols = |head| {
            let body = if let Head::Definition(id) = head { spec[id].body.as_ref() } else { None };
            let heads = reach::uses(spec, body, |_| true).into_iter().map(|(head, _)| head);
            let symbol = |head| if let Head::Symbol(id) = head { Some(id) } else { None };
            heads.chain([head]).filter_map(symbol).collect()
        };
        let overrides = scope.operators.values().chain(scope.bodies.values());
        let mentions: FxHashMap<_, _> =
            overrides.map(|found| (found.by.head, symbols(found.by.head))).collect();
        let enabling = mentions.keys().copied().filter(|&head| may_enable(spec, head)).collect();
        let (pending, seen, imports) = Default::default();
        Self { scope, spec, mentions, enabling, pending, seen, imports }
    }

    fn visit(&mut self, expr: &'s Expr, mut around: Around) -> Outcome<()> {
        match (&expr.kind, around) {
            (Kind::Operator(Operator::Enabled | Operator::Compose, _), Around::Shadows(symbol)) => {
                around = Around::Replaces(symbol);
            }
            (&Kind::Apply(head, _), _) => {
                self.follow(Named { head, route: expr.route }, expr, around)?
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
        match (self.scope.get(self.spec, used), used.head, around) {
            (None, ..) => self.enter(used, around),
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
            (Some(found), ..) => self.enter(found.by, around),
        }
        Ok(())
    }

    fn enter(&mut self, used: Named, around: Around) {
        let spec = self.spec;
        let Head::Definition(id) = used.written(spec) else { return };
        let mut all = vec![around];
        for hop in spec.routes.hops(used.route) {
            self.imports.insert(hop.import);
            let import = &spec.routes[hop.import];
            if hop.substitutes {
                import.changes.iter().for_each(|(_, value)| self.add(value, &all));
                let matters =
                    |symbol: &SymbolId| self.mentions.values().any(|m| m.contains(symbol));
                let replaced = import.changes.iter().map(|&(symbol, _)| symbol);
                all.extend(replaced.filter(matters).map(Around::Replaces));
                all.extend(import.shadowed.iter().copied().filter(matters).map(Around::Shadows));
                let is_variable =
                    |&(symbol, _): &(SymbolId, _)| spec[symbol].kind == SymbolKind::Variable;
                if !self.enabling.is_empty() && import.changes.iter().any(is_variable) {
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
