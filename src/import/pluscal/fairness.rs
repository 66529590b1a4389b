//! Untrusted. The specification of an algorithm, with the fairness that it asks for.

use super::options::{Options, Progress};
use super::tree::{Algorithm, Choice, Fairness, Routine};
use notation::Expression;
use notation::layout::{conjunction, hang};
use notation::symbol::{AND, NOT_IN, UNEQUAL};

/// A process's conditions go on one line if they are no longer.
const LINE: usize = 50;

pub(super) fn specification(algorithm: &Algorithm, options: &Options) -> String {
    let safety = Expression::name("Init").binary(AND, &Expression::closed("[][Next]_vars"));
    let mut conjuncts = vec![safety.to_string()];
    for (routine, fairness) in demands(algorithm, options) {
        let condition = match routine {
            Some(process) => of_process(algorithm, process, fairness),
            None => Some(condition(fairness, &Expression::name("Next"))),
        };
        conjuncts.extend(condition.map(|it| it.to_string()));
    }
    if conjuncts.len() == 1 { conjuncts.remove(0) } else { conjunction(&conjuncts) }
}

/// The fairness of `Next`, as no routine, and of each process that has any.
pub(super) fn demands<'a>(
    algorithm: &'a Algorithm,
    options: &Options,
) -> Vec<(Option<&'a Routine>, Fairness)> {
    let default = match options.progress {
        Some(Progress::None) => return Vec::new(),
        Some(Progress::Processes(fairness)) => fairness,
        Some(Progress::Next) | None => Fairness::Unfair,
    };
    let is_whole_fair = options.fair_algorithm
        || options.progress == Some(Progress::Next)
        || (!algorithm.is_multiprocess() && default != Fairness::Unfair);
    let named = algorithm.processes.iter().filter(|process| process.identity.is_some());
    let each = named.map(|process| match process.fairness {
        Fairness::Unfair => (Some(process), default),
        own => (Some(process), own),
    });
    let all = is_whole_fair.then_some((None, Fairness::Weak)).into_iter().chain(each);
    all.filter(|&(_, fairness)| fairness != Fairness::Unfair).collect()
}

fn condition(fairness: Fairness, action: &Expression) -> Expression {
    Expression::call(if fairness == Fairness::Weak { "WF_vars" } else { "SF_vars" }, &[action])
}

fn of_process(algorithm: &Algorithm, process: &Routine, fairness: Fairness) -> Option<Expression> {
    let (this, set) = match process.identity.as_ref()? {
        Choice::Equal(one) => (one.whole(), None),
        Choice::Among(set) => (Expression::name("self"), Some(set.whole())),
    };
    let this = [this];
    let mut conditions = of_routine(process, fairness, &this[0], &this[..set.iter().count()]);
    for procedure in algorithm.reached(process.calls().map(|(callee, _)| callee)) {
        conditions.extend(of_routine(procedure, fairness, &this[0], &this));
    }
    let all = match conditions.iter().map(|it| it.text().len()).sum::<usize>() <= LINE {
        true => Expression::associative(AND, &conditions),
        false if conditions.len() == 1 => conditions.remove(0),
        false => Expression::open(conjunction(&Vec::from_iter(
            conditions.iter().map(Expression::to_string),
        ))),
    };
    Some(set.map_or(all.clone(), |set| Expression::quantified("\\A", "self", &set, &all)))
}

fn of_routine(
    routine: &Routine,
    fairness: Fairness,
    this: &Expression,
    arguments: &[Expression],
) -> Vec<Expression> {
    let marked = |mark| {
        let labels = routine.labels().filter(move |label| label.fairness == Some(mark));
        labels.map(|label| &*label.name.text)
    };
    let place = Expression::name("pc").select(&hang(&["[", this.text(), "]"]));
    let unless = match &Vec::from_iter(marked(Fairness::Unfair).map(Expression::string))[..] {
        [] => None,
        [only] => Some(place.binary(UNEQUAL, only)),
        exempt => Some(place.binary(NOT_IN, &Expression::set(exempt))),
    };
    let step = Expression::call(&routine.name.text, arguments);
    let step = unless.map_or(step.clone(), |unless| unless.parenthesized().binary(AND, &step));
    let strong = marked(Fairness::Strong).filter(|_| fairness == Fairness::Weak);
    let strong =
        strong.map(|label| condition(Fairness::Strong, &Expression::call(label, arguments)));
    [condition(fairness, &step)].into_iter().chain(strong).collect()
}
