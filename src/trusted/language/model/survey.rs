//! Trusted. Finds the instances that a model enters, and refuses an override that one would change.
//!
//! TLC evaluates a replacement where it is used, so an instance around that use substitutes in it, though
//! it is no part of that module. And an instance that only renames was given no shadows because of what
//! the text does with its arguments, which a replacement may do differently.

use rustc_hash::{FxHashMap, FxHashSet};

use super::overrides::level_of;
use super::scope::{Named, Override, Scope};
use super::{Outcome, reach};
use crate::expr::{Expr, Head, Kind, Level, Operator};
use crate::route::ImportId;
use crate::source::Span;
use crate::spec::{LocalId, Spec, SymbolId, SymbolKind};
use crate::tables::Treatment;
use crate::{Diagnostic, walk};

/// From the names in a configuration, and the assumptions.
pub(super) fn instances<'s>(
    scope: &'s Scope,
    spec: &'s Spec,
    names: impl Iterator<Item = Named>,
    assumptions: impl Iterator<Item = &'s Expr>,
) -> Outcome<FxHashSet<ImportId>> {
    for &(id, route) in &spec.routes.inlined {
        if let Some(found) = scope.get(spec, Named { head: Head::Definition(id), route }) {
            let why = "an instance passes a variable through it into `ENABLED`";
            return Err(refusal(spec, found, spec[id].span, why));
        }
    }
    let mut survey = Survey::new(scope, spec);
    names.for_each(|name| survey.enter(name, Around::Nothing));
    survey.pending.extend(assumptions.map(|assumption| (assumption, Around::Nothing)));
    for &(id, route) in &spec.routes.selected {
        let used = Named { head: Head::Definition(id), route };
        // The part has been written out, perhaps with shadows, and its arguments cannot be told from the rest.
        if survey.lacks_shadows(used) {
            survey.takes_variable = Some(spec[id].span);
            survey.enter(used, Around::LacksShadows { keeps_names: false });
        }
        survey.enter(used, Around::Nothing);
    }
    while let Some((expr, around)) = survey.pending.pop() {
        survey.visit(expr, around)?;
    }
    match survey.unforeseen.zip(survey.takes_variable.or(spec.routes.lent)) {
        Some((found, place)) => Err(refusal(spec, found, place, CONFUSES)),
        None => Ok(survey.imports),
    }
}

const PASSES: &str = "an instance may pass a variable through it into `ENABLED`";
const CONFUSES: &str = "through it, the `ENABLED` of an instance might take a variable for its own";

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

/// A replacement, and those that it uses at any depth.
fn chain(scope: &Scope, spec: &Spec, first: Head) -> FxHashSet<Head> {
    let (mut found, mut pending) = (FxHashSet::default(), vec![first]);
    while let Some(head) = pending.pop() {
        if found.insert(head) {
            let uses = reach::uses(spec, body_of(spec, head), |_| true).into_iter();
            let names = uses.map(|(head, node)| Named { head, route: node.route });
            let replaced = names.chain([Named::direct(head)]).filter_map(|it| scope.get(spec, it));
            pending.extend(replaced.map(|it| it.by.head));
        }
    }
    found
}

fn is_variable(spec: &Spec, symbol: SymbolId) -> bool {
    spec[symbol].kind == SymbolKind::Variable
}

/// Whether it reaches `ENABLED`, `\cdot` or fairness.
fn enables(spec: &Spec, head: Head) -> bool {
    use Operator::{Compose, Enabled, StrongFairness, WeakFairness};
    reach::nodes(spec, body_of(spec, head), |_| true).iter().any(|node| {
        matches!(node.kind, Kind::Operator(Enabled | Compose | WeakFairness | StrongFairness, _))
    })
}

fn parameters(spec: &Spec, head: Head) -> &[LocalId] {
    if let Head::Definition(id) = head { &spec[id].parameters } else { &[] }
}

/// Whether it reaches an operator that puts an argument under `ENABLED`.
fn enables_argument(spec: &Spec, head: Head) -> bool {
    reach::uses(spec, body_of(spec, head), |_| true)
        .iter()
        .any(|used| matches!(used.0, Head::Local(local) if treatment(spec, local).enabled))
}

fn treatment(spec: &Spec, parameter: LocalId) -> Treatment {
    spec.treatments.get(parameter.index()).copied().unwrap_or(Treatment::PLAIN)
}

/// Whether the replacement may take an argument to where the resolver did not see it go.
fn reroutes(spec: &Spec, old: Head, new: Named) -> bool {
    let is_instantiated = spec.routes.hops(new.route).next().is_some();
    let mut old = parameters(spec, old).iter().rev().map(|&it| treatment(spec, it));
    parameters(spec, new.head).iter().rev().any(|&parameter| {
        spec[parameter].arity > 0
            || (is_instantiated && enables(spec, new.head))
            || treatment(spec, parameter).exceeds(old.next().unwrap_or(Treatment::PLAIN))
    })
}

/// One thing that the instances around an expression do.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Around {
    Nothing,
    Replaces(SymbolId),
    /// Only under `ENABLED` and `\cdot`.
    Shadows(SymbolId),
    ReplacesVariable,
    /// It gives shadows to those arguments that it sees bring a variable under `ENABLED`.
    ShadowsArguments,
    /// It has an `ENABLED` and no shadows. That is right only for the text as the resolver saw it.
    LacksShadows {
        /// A variable of a replacement is then the same inside it and outside.
        keeps_names: bool,
    },
    /// Such an instance is given the expression.
    Passes,
    /// It has an `ENABLED`, with or without shadows.
    Enables,
    /// The expression is the value of a constant operator, which such an instance may apply to the
    /// variables that it binds. They are bound only where the instance's text primes them.
    TakesBound,
}

impl Around {
    /// A constant gets its value outside every instance, which then is given that value.
    fn of_value(self, spec: &Spec, constant: SymbolId) -> Self {
        match self {
            Self::LacksShadows { .. } | Self::Passes => Self::Passes,
            Self::Enables | Self::TakesBound if spec[constant].arity > 0 => Self::TakesBound,
            _ => Self::Nothing,
        }
    }
}

/// Walks the definitions as they were written, once for each thing that can be around them.
struct Survey<'s> {
    scope: &'s Scope,
    spec: &'s Spec,
    /// The constants and variables that each replacement mentions, also through further overrides.
    mentions: FxHashMap<Head, FxHashSet<SymbolId>>,
    /// The replacements that might put an argument under `ENABLED`, or under anything that implies one.
    enabling: FxHashSet<Head>,
    /// Those that have a higher level than what they replace.
    raising: FxHashSet<Head>,
    /// Those that do something new with an argument.
    rerouting: FxHashSet<Head>,
    /// One of either kind that is used.
    unforeseen: Option<Override>,
    /// Whether a definition may have both a variable and an `ENABLED`, after the overrides.
    binding: FxHashMap<Head, bool>,
    /// The names that binders have bound, which stand for values.
    rigid: FxHashSet<LocalId>,
    /// Where an instance that lacks shadows is given more than constants and those names.
    takes_variable: Option<Span>,
    pending: Vec<(&'s Expr, Around)>,
    seen: FxHashSet<(*const crate::expr::Node, Around)>,
    imports: FxHashSet<ImportId>,
}

impl<'s> Survey<'s> {
    fn new(scope: &'s Scope, spec: &'s Spec) -> Self {
        let replacements = |is_so: &dyn Fn(Head, Named) -> bool| {
            scope.pairs().filter(|&(old, new)| is_so(old, new)).map(|(_, new)| new.head).collect()
        };
        let mentioned =
            |head| chain(scope, spec, head).into_iter().flat_map(|it| symbols(spec, it)).collect();
        Self {
            scope,
            spec,
            mentions: scope.pairs().map(|(_, new)| (new.head, mentioned(new.head))).collect(),
            enabling: replacements(&|_, new| {
                !parameters(spec, new.head).is_empty()
                    && chain(scope, spec, new.head).into_iter().any(|it| enables(spec, it))
            }),
            raising: replacements(&|old, new| level_of(spec, new.head) > level_of(spec, old)),
            rerouting: replacements(&|old, new| reroutes(spec, old, new)),
            unforeseen: None,
            binding: FxHashMap::default(),
            rigid: FxHashSet::default(),
            takes_variable: None,
            pending: Vec::new(),
            seen: FxHashSet::default(),
            imports: FxHashSet::default(),
        }
    }

    fn has_variable(&self, replacement: Head) -> bool {
        self.mentions[&replacement].iter().any(|&symbol| is_variable(self.spec, symbol))
    }

    /// Whether the use comes through an instance without shadows, and an override could need them.
    fn lacks_shadows(&mut self, used: Named) -> bool {
        let (spec, head) = (self.spec, used.written(self.spec));
        if !spec.routes.hops(used.route).any(|hop| spec.routes[hop.import].may_lack_shadows()) {
            return false;
        }
        let brings_variable = self.mentions.keys().any(|&it| self.has_variable(it));
        (brings_variable || !self.raising.is_empty() || !self.rerouting.is_empty())
            && *self.binding.entry(head).or_insert_with(|| {
                (!self.enabling.is_empty() || enables(spec, head))
                    && (brings_variable
                        || symbols(spec, head).iter().any(|&it| is_variable(spec, it)))
            })
    }

    /// Notes what an instance that lacks shadows is given.
    fn give(&mut self, argument: &'s Expr, place: Span) {
        self.add(argument, &[Around::Passes]);
        let is_rigid = walk::free_locals(argument).iter().all(|local| self.rigid.contains(local));
        if !is_rigid || argument.level > Level::Constant {
            self.takes_variable = Some(place);
        }
    }

    fn visit(&mut self, expr: &'s Expr, mut around: Around) -> Outcome<()> {
        match (&expr.kind, around) {
            (Kind::Operator(Operator::Enabled | Operator::Compose, _), Around::Shadows(symbol)) => {
                around = Around::Replaces(symbol);
            }
            (&Kind::Apply(head, ref arguments), _) => {
                let used = Named { head, route: expr.route };
                let meant = self.scope.get(self.spec, used).map_or(used, |found| found.by);
                if self.lacks_shadows(used) || self.lacks_shadows(meant) {
                    arguments.iter().for_each(|argument| self.give(argument, expr.span));
                }
                self.follow(used, expr, around)?
            }
            (Kind::Binder(_, bounds, _), _) => self.rigid.extend(walk::bound_locals(bounds)),
            // A subexpression name makes parameters of bound names.
            (Kind::Lambda(parameters, _), _) => {
                parameters.iter().for_each(|it| _ = self.rigid.remove(it))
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
        let rerouted = found.filter(|found| self.rerouting.contains(&found.by.head));
        let unforeseen = rerouted.or(found.filter(|found| self.raising.contains(&found.by.head)));
        self.unforeseen = self.unforeseen.or(unforeseen);
        let Some(found) = found else {
            self.enter(used, around);
            return Ok(());
        };
        let around = match used.head {
            Head::Symbol(constant) => around.of_value(self.spec, constant),
            _ => around,
        };
        let why = match around {
            Around::Passes if unforeseen.is_some() => CONFUSES,
            Around::LacksShadows { keeps_names: false } if self.has_variable(found.by.head) => {
                CONFUSES
            }
            Around::Replaces(symbol) if self.mentions[&found.by.head].contains(&symbol) => {
                let name = &self.spec[symbol].name;
                &format!("it mentions `{name}`, and an instance substitutes for that")
            }
            // Nothing says whether that `ENABLED` binds the variable before the instance replaces it.
            Around::ReplacesVariable if self.enabling.contains(&found.by.head) => PASSES,
            Around::ShadowsArguments | Around::TakesBound if rerouted.is_some() => PASSES,
            _ => {
                self.enter(found.by, around);
                return Ok(());
            }
        };
        Err(refusal(self.spec, found, expr.span, why))
    }

    fn enter(&mut self, used: Named, around: Around) {
        let spec = self.spec;
        let Head::Definition(id) = used.written(spec) else { return };
        let (mut all, lacks_shadows) = (vec![around], self.lacks_shadows(used));
        for hop in spec.routes.hops(used.route) {
            self.imports.insert(hop.import);
            let import = &spec.routes[hop.import];
            let changes_variable = import.changes.iter().any(|it| is_variable(spec, it.0));
            if lacks_shadows && import.may_lack_shadows() {
                import.changes.iter().for_each(|(_, value)| self.add(value, &[Around::Passes]));
                let keeps_names = !changes_variable || !import.shadowed.is_empty();
                all.push(Around::LacksShadows { keeps_names });
            }
            if !self.rerouting.is_empty() && enables(spec, Head::Definition(id)) {
                let operators = import.changes.iter().filter(|it| spec[it.0].arity > 0);
                operators.for_each(|(_, value)| self.add(value, &[Around::TakesBound]));
                all.push(Around::Enables);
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
                if !self.rerouting.is_empty()
                    && !import.shadowed.is_empty()
                    && enables_argument(spec, Head::Definition(id))
                {
                    all.push(Around::ShadowsArguments);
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
