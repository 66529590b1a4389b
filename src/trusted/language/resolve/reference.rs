//! Trusted. What a name such as `I(a)!Op(b)` refers to, and its arguments.

use std::borrow::Cow;
use std::collections::VecDeque;

use super::expression::built_in_operator;
use super::observer::Event;
use super::scope::Meaning;
use super::{Resolver, arguments};
use crate::expr::{Expr, Head, Kind, Operator};
use crate::route::RouteId;
use crate::source::Span;
use crate::spec::LocalId;
use crate::syntax::token::StepLevel;
use crate::syntax::tree::{Segment, Selector};
use crate::tables::InstanceId;

/// When a name is passed as an operator, the parameters of the `LAMBDA` that it becomes. They fill
/// the argument lists that the name leaves out.
pub(super) struct Blanks {
    arity: usize,
    unused: VecDeque<Expr>,
}

impl Blanks {
    pub(super) fn new(uses: Vec<Expr>) -> Self {
        Self { arity: uses.len(), unused: uses.into() }
    }
}

/// A path, read up to the first name that is not that of an instance.
pub(super) struct Target<'p, 's> {
    pub(super) meaning: Meaning,
    route: RouteId,
    /// Such as `I!Op`.
    pub(super) spelling: Cow<'s, str>,
    /// The instances passed, each with whether the target takes its arguments.
    pub(super) instances: Vec<(Meaning, &'p Segment<'s>, bool)>,
    /// Innermost first.
    pub(super) passed: Vec<InstanceId>,
    pub(super) segment: &'p Segment<'s>,
    /// The selectors of a subexpression.
    pub(super) rest: &'p [Segment<'s>],
}

impl Resolver<'_, '_, '_> {
    /// The error has been reported if there is nothing.
    pub(super) fn reference(
        &mut self,
        path: &[Segment],
        mut blanks: Blanks,
        span: Span,
    ) -> Option<Expr> {
        let expr = match self.language_name(path) {
            Some((name, kind, arity)) => {
                let operands = self.arguments(name, &path[0], &vec![0; arity], &mut blanks)?;
                let kind = match kind {
                    Kind::Operator(operator, _) => Kind::Operator(operator, operands),
                    literal => literal,
                };
                self.tables().node(kind, span)
            }
            None => {
                let target = self.target(path)?;
                self.apply_target(&target, &mut blanks, span)?
            }
        };
        if !blanks.unused.is_empty() {
            self.not_the_operator(blanks.arity, span);
            return None;
        }
        Some(expr)
    }

    /// A name that the language itself gives a meaning, with that meaning and its arity.
    fn language_name<'s>(&self, path: &[Segment<'s>]) -> Option<(&'s str, Kind, usize)> {
        let [Segment { selector: Selector::Name(name), .. }] = *path else { return None };
        let (operator, arity) = match name {
            "TRUE" | "FALSE" => return Some((name, Kind::Boolean(name == "TRUE"), 0)),
            "BOOLEAN" => (Operator::Booleans, 0),
            "STRING" => (Operator::Strings, 0),
            _ => built_in_operator(name)?,
        };
        Some((name, Kind::Operator(operator, Vec::new()), arity))
    }

    pub(super) fn is_language_name(&self, path: &[Segment]) -> bool {
        self.language_name(path).is_some()
    }

    pub(super) fn target<'p, 's>(&mut self, path: &'p [Segment<'s>]) -> Option<Target<'p, 's>> {
        let mut spelling = match path[0].selector {
            Selector::Name(name) => Cow::Borrowed(name),
            Selector::Step(step) => Cow::Owned(self.step_spelling(step.level, step.label)),
            _ => unreachable!("the grammar starts a path with a name"),
        };
        let mut instances = Vec::new();
        loop {
            let (segment, rest) = (&path[instances.len()], &path[instances.len() + 1..]);
            if segment.arguments.len() == 1 && spelling.ends_with("!-") {
                spelling.to_mut().push('.');
            }
            self.tell(Event::Mention(&spelling, segment.span));
            let Some(entry) = self.scope.get(&spelling) else {
                self.unknown(&spelling, Span { end: segment.span.end, ..path[0].span });
                return None;
            };
            match (entry.meaning, rest.first().map(|next| next.selector)) {
                (Meaning::Instance(_), Some(Selector::Name(next))) => {
                    instances.push((entry.meaning, segment, false));
                    spelling = format!("{spelling}!{next}").into();
                }
                (meaning, _) => {
                    for (instance, &takes) in instances.iter_mut().zip(&entry.takes) {
                        instance.2 = takes;
                    }
                    let (route, mut passed) =
                        (entry.route, Vec::from_iter(entry.passed.iter().copied()));
                    passed.reverse();
                    return Some(Target {
                        meaning,
                        route,
                        passed,
                        spelling,
                        instances,
                        segment,
                        rest,
                    });
                }
            }
        }
    }

    /// `<*>a` is the innermost step `a` in scope.
    pub(super) fn step_spelling(&self, level: StepLevel, label: &str) -> String {
        if let StepLevel::Number(number) = level {
            return format!("<{number}>{label}");
        }
        let step = self.scope.since(0).rfind(|(name, entry)| {
            matches!(entry.meaning, Meaning::Step(_))
                && name.split_once('>').is_some_and(|(_, own)| own == label)
        });
        step.map_or_else(|| format!("<*>{label}"), |(name, _)| name.to_string())
    }

    /// The arguments that the target takes from the instances in its name.
    pub(super) fn instance_arguments(
        &mut self,
        target: &Target,
        blanks: &mut Blanks,
    ) -> Option<Vec<Expr>> {
        let mut all = Vec::new();
        for &(meaning, segment, takes) in &target.instances {
            let (Meaning::Instance(id), Selector::Name(name)) = (meaning, segment.selector) else {
                unreachable!("only named instances are passed");
            };
            let instance = self.loader.tables.instance(id);
            let (captured, arities) = (instance.captured.clone(), self.arities(&instance.declared));
            let given = self.arguments(name, segment, &arities, blanks)?;
            if takes {
                all.extend(
                    captured.into_iter().map(|local| self.tables().pass(local, segment.span)),
                );
                all.extend(given);
            }
        }
        Some(all)
    }

    pub(super) fn apply_target(
        &mut self,
        target: &Target,
        blanks: &mut Blanks,
        span: Span,
    ) -> Option<Expr> {
        let mut given = self.instance_arguments(target, blanks)?;
        let head = match target.meaning {
            Meaning::Symbol(id) => Some(Head::Symbol(id)),
            Meaning::Local(id) => Some(Head::Local(id)),
            Meaning::Definition(id) => Some(Head::Definition(id)),
            Meaning::Fact(id) => self.loader.tables.spec[id].definition.map(Head::Definition),
            Meaning::Step(_) => None,
            Meaning::Instance(_) | Meaning::Module(_) => {
                let name = &target.spelling;
                let message = format!("`{name}` is an instance, not an expression");
                let help = format!("name one of its definitions, as in `{name}!Op`");
                self.error("tlacert::name::instance", span, message, &help);
                return None;
            }
        };
        let arities = head.map_or(Vec::new(), |head| self.loader.tables.arities(head));
        let own = arities.get(given.len()..).unwrap_or_default();
        given.extend(self.arguments(&target.spelling, target.segment, own, blanks)?);
        if let Some(head) = head
            && target.rest.is_empty()
            && !self.application_clashes(head, target, &given)
        {
            let parameters = self.loader.tables.parameters(head).to_vec();
            self.tables().note_passing(parameters, None, &given);
            return Some(self.tables().apply(head, given, span).via(target.route));
        }
        let Some(Head::Definition(id)) = head else {
            return self.subexpression(target, head, given, blanks, span);
        };
        if target.route != RouteId::DIRECT {
            self.tables().spec.routes.selected.push((id, target.route));
        }
        let written_out = self.subexpression(target, head, given, blanks, span)?;
        if !target.rest.is_empty() {
            return Some(written_out);
        }
        // No use of the definition is left for an override to replace.
        self.tables().spec.routes.inlined.push((id, target.route));
        Some(written_out.rewritten())
    }

    pub(super) fn arities(&self, parameters: &[LocalId]) -> Vec<usize> {
        parameters.iter().map(|&parameter| self.loader.tables.spec[parameter].arity).collect()
    }

    /// One argument for each arity: those written, or else blanks.
    pub(super) fn arguments(
        &mut self,
        name: &str,
        segment: &Segment,
        arities: &[usize],
        blanks: &mut Blanks,
    ) -> Option<Vec<Expr>> {
        let written = &segment.arguments;
        if written.len() == arities.len() {
            return Some(
                written.iter().zip(arities).map(|(&id, &n)| self.argument(id, n)).collect(),
            );
        }
        if written.is_empty() && blanks.arity > 0 {
            if arities.len() <= blanks.unused.len() && arities.iter().all(|&arity| arity == 0) {
                return Some(blanks.unused.drain(..arities.len()).collect());
            }
            self.not_the_operator(blanks.arity, segment.span);
        } else {
            let (expected, given) = (arguments(arities.len()), written.len());
            let message = format!("`{name}` takes {expected}, but is given {given}");
            let help = "give it one argument for each of its parameters";
            self.error("tlacert::arity::arguments", segment.span, message, help);
        }
        None
    }

    fn not_the_operator(&mut self, arity: usize, span: Span) {
        let message = format!("expected an operator that takes {}", arguments(arity));
        let help = "pass an operator with that many parameters, none of them an operator itself";
        self.error("tlacert::arity::operator", span, message, help);
    }
}
