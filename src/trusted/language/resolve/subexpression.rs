//! Trusted. Subexpression names such as `Inv!2`, `Op!label(x)` and `<1>3!(a)`, which stand for a
//! copy of the text that they select.
//!
//! A selector follows the text of a definition as it was written. Instances substitute afterwards.

use std::sync::Arc;

use super::label::{Label, Labelled};
use super::reference::{Blanks, Target};
use super::scope::Meaning;
use super::{Owner, Resolver};
use crate::expr::{Binder, Expr, Head, Kind, LetDefinition, Node, Operator};
use crate::proof::{Assumption, Sequent};
use crate::source::Span;
use crate::spec::{DefinitionId, LocalId, SymbolKind};
use crate::syntax::tree::Selector;
use crate::tables::{Part, walk};

/// What the selectors so far have reached.
#[derive(Clone)]
pub(super) enum Place {
    Expr(Expr),
    Sequent(Sequent),
    /// The operands of something that is not an expression, such as an arm of a `CASE` or a
    /// `SUFFICES` step.
    Parts(Vec<Place>),
}

struct Selection {
    place: Place,
    /// The locals passed on the way.
    parameters: Vec<LocalId>,
    /// The `LET` definitions passed on the way.
    lets: Vec<LetDefinition>,
    labels: Vec<Label>,
}

/// The arguments of the whole name, one for each parameter of its selection.
struct Supply<'b> {
    arguments: Vec<Expr>,
    blanks: &'b mut Blanks,
}

impl Resolver<'_, '_, '_> {
    /// `arguments` are those of the target and its instances.
    pub(super) fn subexpression(
        &mut self,
        target: &Target,
        head: Option<Head>,
        arguments: Vec<Expr>,
        blanks: &mut Blanks,
        span: Span,
    ) -> Option<Expr> {
        let mut supply = Supply { arguments, blanks };
        let spec = &self.loader.tables.spec;
        let start = match (head, target.meaning) {
            (Some(Head::Definition(id)), _) => {
                let text = spec.original(id);
                let part = self.select_in_definition(text, target, &mut supply, span)?;
                let clashes = self.part_clashes(id, target, &part, &supply.arguments);
                let copy = self.tables().copy_part(id, &target.passed, part, clashes);
                let (parameters, body) = copy.or_else(|| self.lost_in_instance(target, span))?;
                return Some(self.inline(&body, &parameters, supply.arguments, span));
            }
            (Some(Head::Local(id)), _) => self.loader.tables.local_body(id).map(|body| {
                let parameters = self.loader.tables.parameters(Head::Local(id)).to_vec();
                (Place::Expr(body.clone()), parameters, Owner::Local(id))
            }),
            (None, Meaning::Fact(id)) => {
                let parameters = spec[id].instance.iter().flat_map(|i| &i.parameters).copied();
                Some((
                    Place::Sequent(spec[id].statement.clone()),
                    parameters.collect(),
                    Owner::Fact(id),
                ))
            }
            (None, Meaning::Step(id)) => {
                let step = &self.loader.steps[id.index()];
                let place =
                    step.place.clone().filter(|_| step.is_formula || !target.rest.is_empty());
                place.map(|place| (place, Vec::new(), Owner::Step(id)))
            }
            _ => None,
        };
        let Some((place, parameters, owner)) = start else {
            return self.not_an_expression(target, span);
        };
        let (parameters, body) =
            self.select(place, parameters, owner, target, &mut supply, span)?;
        Some(self.inline(&body, &parameters, supply.arguments, span))
    }

    /// A copy of `body` with its arguments, as if it were written at `span`.
    pub(super) fn inline(
        &mut self,
        body: &Expr,
        parameters: &[LocalId],
        arguments: Vec<Expr>,
        span: Span,
    ) -> Expr {
        let depth = self.loader.depth;
        self.tables().note_passing(parameters.to_vec(), Some(body), &arguments);
        let copy = self.tables().substitute(body, parameters, arguments);
        let copy = self.tables().bounded(copy, depth);
        Expr(Arc::new(Node { kind: copy.kind.clone(), span, ..*copy }))
    }

    fn select_in_definition(
        &mut self,
        id: DefinitionId,
        target: &Target,
        supply: &mut Supply,
        span: Span,
    ) -> Option<Part> {
        let definition = &self.loader.tables.spec[id];
        let Some(body) = definition.body.clone() else {
            return self.not_an_expression(target, span);
        };
        let parameters = definition.parameters.clone();
        self.select(Place::Expr(body), parameters, Owner::Definition(id), target, supply, span)
    }

    fn select(
        &mut self,
        place: Place,
        parameters: Vec<LocalId>,
        owner: Owner,
        target: &Target,
        supply: &mut Supply,
        span: Span,
    ) -> Option<Part> {
        let labels = self.loader.labels.get(&owner).cloned().unwrap_or_default();
        let mut selection = Selection { place, parameters, lets: Vec::new(), labels };
        for segment in target.rest {
            if matches!(&selection.place, Place::Expr(expr) if expr.is_rewritten)
                && !matches!(segment.selector, Selector::Body | Selector::Name(_))
            {
                let message = "a selector cannot count the operands of this part";
                let help = "give the part that is meant a label, or a definition of its own";
                self.error("tlacert::subexpression::rewritten", segment.span, message, help);
                return None;
            }
            let Some(passed) = self.follow(&mut selection, segment.selector) else {
                let message = format!("this selects nothing in `{}`", target.spelling);
                let help = "a number selects an operand, `(x)` the body of a binder, and a name a \
                            label or a `LET` definition";
                self.error("tlacert::subexpression::absent", segment.span, message, help);
                return None;
            };
            let arities = self.arities(&passed);
            supply.arguments.extend(self.arguments(
                "this part",
                segment,
                &arities,
                supply.blanks,
            )?);
            selection.parameters.extend(passed);
        }
        let body = match selection.place {
            Place::Expr(body) if !matches!(body.kind, Kind::Lambda(..)) => Some(body),
            Place::Sequent(sequent) if !target.rest.is_empty() => {
                self.tables().formula_of(&sequent)
            }
            _ => None,
        };
        let body = body.or_else(|| self.not_an_expression(target, span))?;
        let needed = walk::needed(&selection.lets, &body);
        let body = match needed.is_empty() {
            true => body,
            false => self.tables().node(Kind::Let(needed, body), span),
        };
        self.is_closed(&body, &selection.parameters, span).then_some((selection.parameters, body))
    }

    /// Moves the selection, and gives the locals that this passes.
    fn follow(&self, selection: &mut Selection, selector: Selector) -> Option<Vec<LocalId>> {
        match (selector, selection.place.clone()) {
            (Selector::Body, _) => Some(Vec::new()),
            (Selector::Name(name), place) => self.follow_name(selection, &place, name),
            (Selector::Operand(_) | Selector::Right, place) => {
                if let Place::Expr(expr) = &place {
                    selection.enter(expr);
                }
                let operands = operands(place);
                let number = match selector {
                    Selector::Operand(number) => number,
                    _ => Some(operands.len()).filter(|&count| count <= 2)?,
                };
                selection.place = operands.into_iter().nth(number.checked_sub(1)?)?;
                selection.labels.clear();
                Some(Vec::new())
            }
            (Selector::Bound, Place::Expr(expr)) => {
                let (locals, body) = match &expr.kind {
                    Kind::Binder(_, bounds, body) => (walk::bound_locals(bounds).collect(), body),
                    Kind::Lambda(parameters, body) => (parameters.clone(), body),
                    _ => return None,
                };
                selection.enter(&expr);
                selection.place = Place::Expr(body.clone());
                selection.labels.clear();
                Some(locals)
            }
            _ => None,
        }
    }

    fn follow_name(
        &self,
        selection: &mut Selection,
        place: &Place,
        name: &str,
    ) -> Option<Vec<LocalId>> {
        if let Some(label) = selection.labels.iter().find(|label| *label.name == *name).cloned() {
            selection.labels = label.inner;
            let span = match label.target {
                Labelled::Expr(span) => span,
                Labelled::Sequent(sequent) => {
                    selection.place = Place::Sequent(sequent);
                    return Some(Vec::new());
                }
            };

            let mut path = place.formulas().into_iter().find_map(|root| path_to(root, span))?;
            selection.place = Place::Expr(path.remove(0).clone());
            path.into_iter().rev().for_each(|ancestor| selection.enter(ancestor));
            return Some(label.parameters);
        }
        let Place::Expr(expr) = place else { return None };
        let Kind::Let(definitions, _) = &expr.kind else { return None };
        let spec = &self.loader.tables.spec;
        let definition = definitions.iter().find(|known| *spec[known.name].name == *name)?;
        selection.enter(expr);
        selection.place = Place::Expr(definition.body.clone());
        let labels = self.loader.labels.get(&Owner::Local(definition.name));
        selection.labels = labels.cloned().unwrap_or_default();
        Some(definition.parameters.clone())
    }

    /// Refuses a selection that takes a bound name, or a `NEW` one, out of its scope.
    fn is_closed(&mut self, body: &Expr, parameters: &[LocalId], span: Span) -> bool {
        let symbols = self.tables().symbols_in(body);
        let spec = &self.loader.tables.spec;
        let free = walk::free_locals(body).into_iter().filter(|local| !parameters.contains(local));
        let mut names: Vec<_> = free.map(|id| (&spec[id].name, Meaning::Local(id))).collect();
        let introduced = symbols
            .into_iter()
            .filter(|&id| matches!(spec[id].kind, SymbolKind::New(_) | SymbolKind::NewVariable));
        names.extend(introduced.map(|id| (&spec[id].name, Meaning::Symbol(id))));
        let escapes = names.into_iter().find(|(name, meaning)| {
            self.scope.get(name).is_none_or(|entry| entry.meaning != *meaning)
        });
        let Some((name, _)) = escapes else { return true };
        let message = format!("this part mentions `{name}`, which is not in scope here");
        let help = "select a larger part, one that includes where the name is introduced";
        self.error("tlacert::subexpression::scope", span, message, help);
        false
    }

    fn lost_in_instance<T>(&mut self, target: &Target, span: Span) -> Option<T> {
        let message = format!("an instance has left this part out of `{}`", target.spelling);
        let help = "give the part that is meant a definition of its own";
        self.error("tlacert::subexpression::rewritten", span, message, help);
        None
    }

    fn not_an_expression<T>(&mut self, target: &Target, span: Span) -> Option<T> {
        let message = match target.rest {
            [] => format!("`{}` does not name an expression", target.spelling),
            _ => format!("this part of `{}` is not an expression", target.spelling),
        };
        let help =
            "only a plain formula can be used in an expression; cite anything else with `BY`";
        self.error("tlacert::subexpression::not_an_expression", span, message, help);
        None
    }
}

impl Selection {
    /// Notes the definitions that the parts of `expr` can use.
    fn enter(&mut self, expr: &Expr) {
        match &expr.kind {
            Kind::Let(definitions, _) => self.lets.extend_from_slice(definitions),
            Kind::Binder(Binder::RecursiveFunction(name), ..) => self.lets.push(LetDefinition {
                name: *name,
                parameters: Vec::new(),
                body: expr.clone(),
                recursive: false,
            }),
            _ => {}
        }
    }
}

/// What `!1`, `!2` and so on select.
fn operands(place: Place) -> Vec<Place> {
    let expr = match place {
        Place::Expr(expr) => expr,
        Place::Parts(parts) => return parts,
        Place::Sequent(Sequent { assumptions, goal }) => {
            let assumed = assumptions.into_iter().map(|assumption| match assumption {
                Assumption::Holds(sequent) => sequent.into(),
                Assumption::New(_, set) => Place::of(set),
            });
            return assumed.chain([Place::Expr(goal)]).collect();
        }
    };
    let parts: Vec<&Expr> = match &expr.kind {
        Kind::Operator(Operator::WeakFairness | Operator::StrongFairness, operands) => {
            vec![&operands[1], &operands[0]]
        }
        Kind::Apply(_, operands) | Kind::Operator(_, operands) => operands.iter().collect(),
        Kind::Binder(_, bounds, _) => {
            // `x, y \in S` has one set.
            let mut sets: Vec<_> = walk::sets(bounds).collect();
            sets.dedup_by_key(|set| set.span);
            sets
        }
        Kind::Record(fields) | Kind::RecordSet(fields) => fields.iter().map(|(_, v)| v).collect(),
        Kind::Except(function, updates) => {
            [function].into_iter().chain(updates.iter().map(|update| &update.value)).collect()
        }
        Kind::Let(_, body) => vec![body],
        Kind::Case(arms, other) => {
            let arms = arms.iter().map(|(guard, value)| Place::of([guard, value].map(Expr::clone)));
            // The value of `OTHER` is the second part of its arm, which has no first.
            let other =
                other.clone().map(|value| Place::Parts(vec![Place::of([]), Place::Expr(value)]));
            return arms.chain(other).collect();
        }
        _ => Vec::new(),
    };
    parts.into_iter().cloned().map(Place::Expr).collect()
}

impl Place {
    pub(super) fn of(parts: impl IntoIterator<Item = Expr>) -> Self {
        Self::Parts(parts.into_iter().map(Self::Expr).collect())
    }

    fn formulas(&self) -> Vec<&Expr> {
        match self {
            Self::Expr(expr) => vec![expr],
            Self::Sequent(sequent) => walk::formulas(sequent),
            Self::Parts(parts) => parts.iter().flat_map(Self::formulas).collect(),
        }
    }
}

impl From<Sequent> for Place {
    fn from(sequent: Sequent) -> Self {
        if sequent.assumptions.is_empty() {
            Self::Expr(sequent.goal)
        } else {
            Self::Sequent(sequent)
        }
    }
}

/// The outermost node with that span, and then its ancestors.
fn path_to(root: &Expr, span: Span) -> Option<Vec<&Expr>> {
    let mut path = (root.span == span).then(Vec::new);
    walk::each_child(root, &mut |child| {
        if path.is_none() {
            path = path_to(child, span);
        }
    });
    path.as_mut()?.push(root);
    path
}
