//! Trusted. Reads a configuration against a specification.

use std::collections::BTreeSet;

use super::constants::{Constants, define, new_parameters, signature};
use super::overrides::{Overrides, level_of};
use super::rebuild::build;
use super::temporal::{Role, conjuncts};
use super::{
    Behavior, Formula, Model, Native, Outcome, Premise, assumptions, exposure, order, recognise,
    subscript, survey,
};
use crate::config::lexer::Keyword;
use crate::config::{self, Entry, Name};
use crate::expr::{Binder, Expr, Head, Kind, Level, Operator};
use crate::source::{Source, SourceId, Span};
use crate::spec::{Spec, SymbolId, SymbolKind};
use crate::{Diagnostic, Refusal, Version};

impl Model {
    pub fn new(mut spec: Spec, config: Source) -> Result<Self, Refusal> {
        let config = spec.sources.add(config);
        let sources = spec.sources.clone();
        read(spec, config).map_err(|error| Refusal { sources, diagnostics: vec![error] })
    }
}

fn read(mut spec: Spec, config: SourceId) -> Outcome<Model> {
    let entries = config::parse(config, &spec.sources.get(config).text)?;
    let (mut assignments, mut names, mut deadlock) = (Vec::new(), Vec::new(), Vec::new());
    for entry in &entries {
        match entry {
            Entry::Constant(assignment) => assignments.push(assignment),
            Entry::Named(Keyword::Possible, name) if spec.version == Version::First => {
                let message = "the first format has no `_POSSIBLE`";
                return Err(
                    Diagnostic::error("tlacert::config::syntax", message).label(name.span, "here")
                );
            }
            Entry::Named(keyword, name) => names.push((*keyword, name)),
            Entry::CheckDeadlock(check, span) => deadlock.push((*check, *span)),
        }
    }
    if let [(_, first), (_, second), ..] = deadlock[..] {
        return Err(repeated("CHECK_DEADLOCK", first, second));
    }

    let mut natives = recognise::natives(&spec);
    let [pair, merge] = [(":>", Native::Pair), ("@@", Native::Merge)].map(|(name, native)| {
        let span = spec[spec.root].span;
        let parameters = new_parameters(&mut spec, &[0, 0], span);
        let id = define(&mut spec, name.into(), span, parameters, None);
        natives.insert(id, native);
        id
    });
    let mut constants = Constants::new(&mut spec, &assignments)?;
    natives.extend(constants.natives.drain(..));
    // A library's operator means what its definition says, with the overrides in it.
    natives.retain(|&id, native| {
        spec[id].built_in
            || matches!(native, Native::Refused(_) | Native::Io(_))
            || !constants.scope.alters(&spec, id)
    });
    let (mut sections, mut named) = (Sections(Vec::new()), Vec::new());
    for (keyword, name) in names {
        let meant = constants.meaning(&spec, name)?;
        sections.0.push((keyword, name.span, formula(&spec, meant.head, keyword, name)?));
        named.push(meant);
    }
    let mut assumptions = assumptions::own(&spec);
    let assumed = assumptions.iter().map(|assumption| &assumption.expr);
    let entered = survey::instances(&constants.scope, &spec, named.into_iter(), assumed)?;
    let mut overrides = Overrides::apply(&mut spec, &constants.scope, &natives);
    for (.., formula) in &mut sections.0 {
        formula.expr = overrides.relevel(&formula.expr);
    }
    for formula in &mut assumptions {
        formula.expr = overrides.rewrite(&spec, &formula.expr);
    }

    let instance_assumptions =
        assumptions::of_instances(&spec, &mut overrides, &constants.model_values, &entered);
    if overrides.passes_arguments {
        exposure::check_ats(&spec, assumptions.iter().map(|assumption| &assumption.expr))?;
    }

    let formulas = sections.0.iter().map(|entry| &entry.2).chain(&assumptions);
    exposure::check_recursions(&spec, formulas.map(|formula| &formula.expr))?;

    let varying_constants = overrides.varying_constants;
    let is_variable = |symbol: &SymbolId| spec[*symbol].kind == SymbolKind::Variable;
    let variables: Vec<_> =
        spec[spec.root].parameters.iter().copied().filter(is_variable).collect();
    let mut model = Model {
        variable_indices: variables.iter().copied().zip(0..).collect(),
        variables,
        model_values: constants.model_values,
        natives,
        pair,
        merge,
        varying_constants,
        string_ranks: order::string_ranks(&spec, config),
        assumptions,
        instance_assumptions,
        behavior: None,
        invariants: sections.all(Keyword::Invariant),
        initial_properties: Vec::new(),
        step_properties: Vec::new(),
        liveness_properties: Vec::new(),
        constraints: sections.all(Keyword::Constraint),
        action_constraints: sections.all(Keyword::ActionConstraint),
        symmetry: sections.single(Keyword::Symmetry)?,
        view: sections.single(Keyword::View)?,
        alias: sections.single(Keyword::Alias)?,
        postconditions: sections.all(Keyword::Postcondition),
        possibilities: sections.all(Keyword::Possible),
        check_deadlock: deadlock.first().is_none_or(|&(check, _)| check),
        config,
        claims: Vec::new(),
        premises: constants.premises,
        caveats: Vec::new(),
        warnings: constants.warnings,
        run: Default::default(),
        spec,
    };
    model.read_behavior(&sections)?;
    model.read_properties(&sections)?;
    model.drop_symmetry_under_liveness();
    model.state_premises();
    model.state_departures();
    model.warn_if_idle();
    Ok(model)
}

/// Each name outside `CONSTANT`, with its keyword and its place in the configuration.
struct Sections(Vec<(Keyword, Span, Formula)>);

impl Sections {
    fn all(&self, keyword: Keyword) -> Vec<Formula> {
        self.0.iter().filter(|entry| entry.0 == keyword).map(|entry| entry.2.clone()).collect()
    }

    fn single(&self, keyword: Keyword) -> Outcome<Option<Formula>> {
        let mut entries = self.0.iter().filter(|entry| entry.0 == keyword);
        match (entries.next(), entries.next()) {
            (Some(first), Some(second)) => Err(repeated(&keyword.to_string(), first.1, second.1)),
            (first, _) => Ok(first.map(|entry| entry.2.clone())),
        }
    }
}

fn repeated(keyword: &str, first: Span, second: Span) -> Diagnostic {
    Diagnostic::error("tlacert::config::repeated", format!("`{keyword}` appears twice"))
        .label(second, "again here")
        .label(first, "first here")
        .help("keep one of them")
}

fn formula(spec: &Spec, head: Head, keyword: Keyword, name: &Name) -> Outcome<Formula> {
    let (span, level) = match head {
        Head::Definition(id) => (spec[id].span, level_of(spec, head)),
        _ => (name.span, level_of(spec, head)),
    };
    if !signature(spec, head).is_empty() {
        return Err(Diagnostic::error(
            "tlacert::config::arity",
            format!("`{}` takes arguments", name.text),
        )
        .label(name.span, "named here")
        .help("define an operator without parameters that applies it"));
    }
    let (highest, kind) = match keyword {
        Keyword::Specification | Keyword::Property => (Level::Temporal, "a formula"),
        Keyword::Next | Keyword::ActionConstraint | Keyword::Alias | Keyword::Possible => {
            (Level::Action, "at most an action")
        }
        Keyword::Symmetry | Keyword::Postcondition => (Level::Constant, "a constant expression"),
        _ => (Level::State, "about one state"),
    };
    if level > highest {
        let message = format!("`{}` is not {kind}, as `{keyword}` requires", name.text);
        return Err(Diagnostic::error("tlacert::config::level", message)
            .label(name.span, "named here")
            .label(span, "defined here")
            .help("name a temporal formula with `SPECIFICATION` or `PROPERTY`, and check an action `A` as `[][A]_vars`"));
    }
    Ok(Formula {
        name: name.text.clone(),
        span,
        expr: build(Kind::Apply(head, Vec::new()), span, level),
    })
}

impl Model {
    fn read_behavior(&mut self, sections: &Sections) -> Outcome<()> {
        let [init, next, whole] = [Keyword::Init, Keyword::Next, Keyword::Specification];
        let needs_behavior = sections.0.iter().find(|entry| {
            [init, next, whole, Keyword::Invariant, Keyword::Property, Keyword::Possible]
                .contains(&entry.0)
        });
        if let Some(&(_, span, _)) = needs_behavior
            && self.variables.is_empty()
            && !self.assumptions.is_empty()
            && sections.0.iter().all(|entry| [init, next, whole].contains(&entry.0))
        {
            let message = "the specification has no variables, so only its assumptions are checked";
            self.warnings.push(
                Diagnostic::warning("tlacert::explore::no_variables", message)
                    .label(span, "this is not used")
                    .help("name no behavior in the configuration"),
            );
            self.claims.push("the assumptions hold".into());
            return Ok(());
        }
        let (name, behavior) =
            match (sections.single(init)?, sections.single(next)?, sections.single(whole)?) {
                (Some(init), Some(next), None) => (
                    format!("{} /\\ [][{}]_vars", init.name, next.name),
                    Behavior { init: init.expr, next: next.expr, fairness: Vec::new() },
                ),
                (None, None, Some(whole)) => {
                    (whole.name.to_string(), self.split_specification(&whole)?)
                }
                _ => {
                    let Some(&(_, span, _)) = needs_behavior else {
                        self.claims.push("the assumptions hold".into());
                        return Ok(());
                    };
                    return Err(Diagnostic::error(
                        "tlacert::config::behavior",
                        "the configuration does not name one behavior",
                    )
                    .label(span, "this needs one")
                    .help("give either `SPECIFICATION`, or both `INIT` and `NEXT`"));
                }
            };
        let invariants = self.invariants.iter().map(|one| format!("{name} => []{}", one.name));
        let properties = sections.all(Keyword::Property).into_iter();
        self.claims =
            invariants.chain(properties.map(|one| format!("{name} => {}", one.name))).collect();
        self.claims.extend(self.possibilities.iter().map(|one| {
            let verb = if one.expr.level < Level::Action { "reach" } else { "take a step of" };
            format!("{name} can {verb} {}", one.name)
        }));
        if self.check_deadlock {
            self.claims.push(format!("{name} does not deadlock"));
        }
        self.behavior = Some(behavior);
        Ok(())
    }

    fn split_specification(&mut self, whole: &Formula) -> Outcome<Behavior> {
        let refuse = |span, what: &str| {
            Diagnostic::error("tlacert::config::specification", format!("`{}` {what}", whole.name))
                .label(span, "here")
                .help("a specification has the form `Init /\\ [][Next]_vars /\\ Fairness`")
        };
        let (mut inits, mut next, mut fairness) = (Vec::new(), None, Vec::new());
        for (role, conjunct) in conjuncts(&self.spec, &whole.expr, false)? {
            match (role, &conjunct.kind) {
                (Role::Initially, _) => inits.push(conjunct),
                (Role::Step, Kind::Operator(_, parts)) if next.is_none() => {
                    self.warn_of_subscript(&parts[1]);
                    next = Some(parts[0].clone());
                }
                (Role::Step, _) => {
                    return Err(refuse(conjunct.span, "has a second next-state action"));
                }
                (Role::Invariant, _) => return Err(refuse(conjunct.span, "has a conjunct `[]P`")),
                (_, Kind::Binder(Binder::TemporalExists | Binder::TemporalForall, ..)) => {
                    return Err(refuse(conjunct.span, "has a temporal quantifier"));
                }
                _ if conjunct.level < Level::Temporal => {
                    return Err(refuse(conjunct.span, "has an action as a conjunct"));
                }
                _ => fairness.push(conjunct),
            }
        }
        let next = next.ok_or_else(|| refuse(whole.span, "has no conjunct `[][Next]_vars`"))?;
        let span =
            inits.first().ok_or_else(|| refuse(whole.span, "has no initial predicate"))?.span;
        Ok(Behavior {
            init: build(Kind::Operator(Operator::And, inits), span, Level::State),
            next,
            fairness,
        })
    }

    fn warn_of_subscript(&mut self, subscript: &Expr) {
        let omitted = subscript::omitted(self, subscript);
        if omitted.is_empty() {
            return;
        }
        let names: Vec<_> =
            omitted.iter().map(|&one| format!("`{}`", self.spec[one].name)).collect();
        let names = names.join(", ");
        self.caveats.push(format!(
            "only steps of the next-state action, though its subscript omits {names}"
        ));
        let message = format!("the subscript of the next-state action omits {names}");
        self.warnings.push(
            Diagnostic::warning("tlacert::model::subscript", message)
                .label(subscript.span, "this allows any step that leaves it unchanged")
                .help(
                    "those steps are not checked; make the subscript a tuple of all the variables",
                ),
        );
    }

    fn state_departures(&mut self) {
        let constants = self.assumptions.iter().chain(&self.postconditions).map(|it| &it.expr);
        let formulas = self.searched().chain(constants);
        let caveat = |(native, _): (Native, _)| {
            let (_, name) = native.departure()?;
            Some(match native {
                Native::CausalOrder => {
                    format!("`{name}` as one causal order, which TLC may not pick")
                }
                _ => format!("`{name}` as TLC computes it, which is not as it is defined"),
            })
        };
        let caveats = BTreeSet::from_iter(self.natives_in(formulas).filter_map(caveat));
        self.caveats.extend(caveats);
    }

    fn warn_if_idle(&mut self) {
        let claims_nothing = match self.behavior {
            Some(_) => self.claims.is_empty(),
            None => self.assumptions.is_empty(),
        };
        if claims_nothing && self.postconditions.is_empty() {
            let message = format!("{} checks nothing", self.spec.sources.get(self.config).name);
            let help =
                "name a behavior with an `INVARIANT` or a `PROPERTY`, or let it check for deadlock";
            self.warnings.push(Diagnostic::warning("tlacert::model::no_claim", message).help(help));
        }
    }

    fn read_properties(&mut self, sections: &Sections) -> Outcome<()> {
        for property in sections.all(Keyword::Property) {
            for (role, expr) in conjuncts(&self.spec, &property.expr, true)? {
                let list = match role {
                    Role::Initially => &mut self.initial_properties,
                    Role::Invariant => &mut self.invariants,
                    Role::Step => &mut self.step_properties,
                    Role::Other if expr.level == Level::Temporal => &mut self.liveness_properties,
                    Role::Other => {
                        let message = format!("the property `{}` is an action", property.name);
                        return Err(Diagnostic::error("tlacert::config::level", message)
                            .label(expr.span, "this is about one step")
                            .help("check an action `A` on every step as `[][A]_vars`"));
                    }
                };
                list.push(Formula { name: property.name.clone(), span: expr.span, expr });
            }
        }
        Ok(())
    }

    /// A symmetry can hide a fair cycle, or invent one. Without it the model is the same, but larger.
    fn drop_symmetry_under_liveness(&mut self) {
        let Some(property) = self.liveness_properties.first() else { return };
        let Some(symmetry) = self.symmetry.take() else { return };
        let message = "the `SYMMETRY` is not used, since liveness cannot be checked under it";
        self.warnings.push(
            Diagnostic::warning("tlacert::config::symmetric_liveness", message)
                .label(property.span, format!("`{}` is a liveness property", property.name))
                .label(symmetry.span, "this merges states that the property may tell apart")
                .help(
                    "for a faster check of the rest, give the property a configuration of its own",
                ),
        );
    }

    fn state_premises(&mut self) {
        let name = |formula: &Formula| formula.name.to_string();
        self.premises.extend(self.constraints.iter().map(name).map(Premise::Constraint));
        self.premises
            .extend(self.action_constraints.iter().map(name).map(Premise::ActionConstraint));
        self.premises.extend(self.symmetry.iter().map(name).map(Premise::Symmetry));
        self.premises.extend(self.view.iter().map(name).map(Premise::View));
        self.premises.extend((!self.check_deadlock).then_some(Premise::DeadlockAllowed));

        if self.liveness_properties.is_empty() {
            return;
        }
        if let Some(constraint) = self.constraints.iter().chain(&self.action_constraints).next() {
            let message = format!("the constraint `{}` may make liveness vacuous", constraint.name);
            self.warnings.push(
                Diagnostic::warning("tlacert::model::vacuous_liveness", message)
                    .label(constraint.span, "a behavior that leaves this is not checked")
                    .help("bound the model in its next-state action, so that fair behaviors stay within it"),
            );
        }
        if let Some(view) = &self.view {
            let message = format!("liveness is checked on the graph of the views `{}`", view.name);
            self.warnings.push(
                Diagnostic::warning("tlacert::model::view_liveness", message)
                    .label(view.span, "states that agree on this are taken to be one")
                    .help("the verdict holds only if the property and the fairness cannot tell them apart"),
            );
        }
    }
}
