//! What a name such as `I(a)!Op(b)!2` stands for: definitions, instances and subexpression names.

use std::rc::Rc;

use super::context::{Context, Defined, Meaning};
use super::expand::{Expander, built_in, names};
use super::term::{Head, Symbol, Term};
use language::expr::Operator;
use language::syntax::tree::{Assumption, ExprId, Form, Instance, Segment, Selector, Sequent};

/// A recursive operator is written out this deep. A call below that is unknown.
const MOST_CALLS: usize = 3;

/// A segment of a name, with its arguments written out.
#[derive(Clone)]
struct Step<'a> {
    selector: Selector<'a>,
    arguments: Vec<Term>,
}

/// What a configuration replaces.
#[derive(Clone)]
pub(super) enum Target<'a> {
    Definition(Rc<Defined<'a>>),
    /// The new operator that an `INSTANCE` without a name makes of this one.
    Instantiated(Rc<Meaning<'a>>),
    BuiltIn(&'a str),
}

impl<'a> Expander<'a> {
    pub(super) fn reference(&self, path: &'a [Segment<'a>], context: &Context<'a>) -> Term {
        let step = |segment: &'a Segment| Step {
            selector: segment.selector,
            arguments: self.terms(&segment.arguments, context),
        };
        self.path(&Vec::from_iter(path.iter().map(step)), context).unwrap_or_else(Term::unknown)
    }

    pub(super) fn named(&self, name: &'a str, arguments: Vec<Term>, context: &Context<'a>) -> Term {
        self.path(&[Step { selector: Selector::Name(name), arguments }], context)
            .unwrap_or_else(Term::unknown)
    }

    fn path(&self, path: &[Step<'a>], context: &Context<'a>) -> Option<Term> {
        let Selector::Name(name) = path[0].selector else { return None };
        match context.get(name) {
            Some(meaning) => self.select(meaning, path, false),
            None => self
                .replacement(|target| matches!(target, Target::BuiltIn(it) if *it == name), path)
                .or_else(|| built_in(name, &path[0].arguments)),
        }
    }

    /// The first step of `path` has named `meaning`. It is `qualified` if it came after an `I!`,
    /// or through an instance that makes a new operator of it.
    fn select(&self, meaning: &Meaning<'a>, path: &[Step<'a>], qualified: bool) -> Option<Term> {
        let (Step { arguments, .. }, rest) = path.split_first()?;
        match meaning {
            Meaning::Term(term) => rest.is_empty().then(|| term.apply(arguments)),
            Meaning::Operator(defined) => {
                let is_it = |target: &Target<'a>| matches!(target, Target::Definition(it) if Rc::ptr_eq(it, defined));
                if let Some(replacement) = self.replacement(is_it, path) {
                    // It is doubtful whether an override reaches the copy in an instance.
                    return (!qualified).then_some(replacement);
                }
                let Defined { parameters, function, body, context } = &**defined;
                if let Some((name, bounds)) = function {
                    return rest.is_empty().then(|| self.function(name, bounds, *body, context));
                }
                let applied = |arguments: &[Term]| {
                    let names = parameters.iter().map(|parameter| parameter.name.text);
                    self.part(*body, rest, &context.with_terms(names, arguments))
                };
                match arguments.len() {
                    given if given == parameters.len() => applied(arguments),
                    0 if rest.is_empty() => Some(Term::lambda(parameters.len(), |arguments| {
                        applied(&arguments).unwrap_or_else(Term::unknown)
                    })),
                    _ => None,
                }
            }
            Meaning::Declared(later) => {
                let defined = Meaning::Operator(later.get()?.upgrade()?);
                let depth = Some(self.calls.get()).filter(|depth| *depth < MOST_CALLS)?;
                self.calls.set(depth + 1);
                let unfolded = self.select(&defined, path, qualified);
                self.calls.set(depth);
                unfolded
            }
            Meaning::Fact(statement, context) => self.part_of_fact(statement, rest, context),
            Meaning::Instance(parameters, instance, context) => {
                let Selector::Name(name) = rest.first()?.selector else { return None };
                let inner = context.module(instance.module.text)?.export(name)?;
                let names = parameters.iter().map(|parameter| parameter.name.text);
                (arguments.len() == parameters.len()).then_some(())?;
                self.instantiate(inner, instance, &context.with_terms(names, arguments), rest, true)
            }
            Meaning::Instantiated(inner, instance, context) => {
                let is_it = |target: &Target<'a>| matches!(target, Target::Instantiated(it) if Rc::ptr_eq(it, inner));
                if let Some(replacement) = self.replacement(is_it, path) {
                    return (!qualified).then_some(replacement);
                }
                let is_new = !context.module(instance.module.text)?.declared.is_empty();
                self.instantiate(inner, instance, context, path, qualified || is_new)
            }
            Meaning::Module(_) => None,
        }
    }

    /// `None` if the configuration leaves it alone.
    fn replacement(&self, is_it: impl Fn(&Target<'a>) -> bool, path: &[Step<'a>]) -> Option<Term> {
        let index = self.overrides.iter().position(|(target, _)| is_it(target))?;
        let circular = self.replacing.borrow().contains(&index);
        if circular || path.len() > 1 {
            return Some(Term::unknown());
        }
        self.replacing.borrow_mut().push(index);
        let term = self.select(&self.overrides[index].1, path, false);
        self.replacing.borrow_mut().pop();
        Some(term.unwrap_or_else(Term::unknown))
    }

    /// Sections 17.5.5 and 17.8. The definition is written out in its own module, with its
    /// parameters left as they are; what it binds is renamed; and only then is anything substituted.
    fn instantiate(
        &self,
        meaning: &Meaning<'a>,
        instance: &'a Instance<'a>,
        context: &Context<'a>,
        path: &[Step<'a>],
        qualified: bool,
    ) -> Option<Term> {
        let (mut pairs, mut priming) = (Vec::new(), Vec::new());
        let mut path = path.to_vec();
        for argument in path.iter_mut().flat_map(|step| &mut step.arguments) {
            let parameter = Symbol::fresh(false);
            let arity = argument.arity();
            priming.extend(argument.may_prime().then_some(parameter));
            pairs.push((parameter, std::mem::replace(argument, parameter.operator(arity))));
        }
        let declared = &context.module(instance.module.text)?.declared;
        for declared in declared {
            let written =
                instance.substitutions.iter().find(|(name, _)| name.text == declared.name);
            let term = match written {
                Some((_, expression)) => self.term(*expression, context),
                None => self.named(declared.name, Vec::new(), context),
            };
            pairs.push((declared.symbol, term));
        }
        let variables = declared.iter().map(|it| it.symbol).filter(|symbol| symbol.is_variable);
        let variables = Vec::from_iter(variables);
        let original = self.select(meaning, &path, qualified)?;
        // In `ENABLED G(x)` the book sees no primed `x`, though an argument for `G` may prime it.
        let is_doubtful = original.passes_under_binding(&priming, &variables, false);
        (!is_doubtful).then(|| original.rename_bound(&variables).substitute(&pairs))
    }

    fn part_of_fact(
        &self,
        Sequent { assumptions, goal }: &'a Sequent<'a>,
        path: &[Step<'a>],
        context: &Context<'a>,
    ) -> Option<Term> {
        if assumptions.is_empty() {
            return self.part(*goal, path, context);
        }
        let Selector::Operand(position) = path.first()?.selector else { return None };
        let mut context = context.clone();
        for assumption in assumptions.get(..position.checked_sub(1)?)? {
            if let Assumption::New(_, declaration, _) = assumption {
                let escaped = Term::new(Head::Escaped, Vec::new());
                context = context.with(declaration.name.text, Meaning::Term(escaped));
            }
        }
        match assumptions.get(position - 1) {
            None => self.part(*goal, &path[1..], &context),
            Some(Assumption::Holds(_, inner)) => self.part_of_fact(inner, &path[1..], &context),
            Some(Assumption::New(..)) => None,
        }
    }

    /// The part of an expression, as it is written, that `path` selects.
    fn part(&self, id: ExprId, path: &[Step<'a>], context: &Context<'a>) -> Option<Term> {
        let Some((step, rest)) = path.split_first() else { return Some(self.term(id, context)) };
        let form = &context.expressions[id].form;
        match (form, step.selector) {
            (Form::Parenthesized(inner), _) => self.part(*inner, path, context),
            (Form::Labelled(label, body), Selector::Name(name)) => {
                (label.name.text == name).then_some(())?;
                let names = label.parameters.iter().map(|parameter| parameter.text);
                self.part(*body, rest, &context.with_terms(names, &step.arguments))
            }
            (Form::Labelled(_, body), _) => self.part(*body, path, context),
            (Form::Let(definitions, body), selector) => {
                let context = context.with_definitions(definitions);
                let defines =
                    |name| definitions.iter().any(|d| d.name().is_some_and(|n| n.text == name));
                match selector {
                    Selector::Name(name) if defines(name) => self.path(path, &context),
                    Selector::Name(_) => self.part(*body, path, &context),
                    Selector::Operand(1) => self.part(*body, rest, &context),
                    _ => None,
                }
            }
            (Form::Binder(_, bounds, body), Selector::Bound) => {
                self.part(*body, rest, &context.with_terms(names(bounds), &step.arguments))
            }
            // The label itself gives the bound names on the way to it their meaning.
            (Form::Binder(_, _, body), Selector::Name(_)) => operands(form)
                .into_iter()
                .chain([*body])
                .find_map(|inner| self.part(inner, path, context)),
            (_, Selector::Name(_)) => {
                operands(form).into_iter().find_map(|inner| self.part(inner, path, context))
            }
            (_, Selector::Operand(position)) => {
                self.part(*operands(form).get(position.checked_sub(1)?)?, rest, context)
            }
            _ => None,
        }
    }
}

/// What `!1`, `!2` and so on select, where that is beyond doubt.
fn operands(form: &Form) -> Vec<ExprId> {
    match form {
        Form::Construct(Operator::WeakFairness | Operator::StrongFairness, _) => Vec::new(),
        Form::Operation(_, _, operands) | Form::Construct(_, operands) => operands.clone(),
        Form::Reference(path) if path.len() == 1 => path[0].arguments.clone(),
        Form::Binder(_, bounds, _) => bounds.iter().filter_map(|bound| bound.set).collect(),
        _ => Vec::new(),
    }
}
