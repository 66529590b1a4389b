//! Untrusted. The specification of an algorithm, with the fairness that it asks for.

use super::options::{Options, Progress};
use super::tree::{Algorithm, Choice, Fairness, Routine};
use notation::layout::{conjunction, hang};

pub(super) fn specification(algorithm: &Algorithm, options: &Options) -> String {
    let mut conjuncts = vec!["Init /\\ [][Next]_vars".to_owned()];
    let default = match options.progress {
        Some(Progress::None) => return conjuncts.remove(0),
        Some(Progress::Processes(fairness)) => fairness,
        Some(Progress::Next) | None => Fairness::Unfair,
    };
    let is_whole_fair = options.progress == Some(Progress::Next)
        || (!algorithm.is_multiprocess() && default != Fairness::Unfair);
    conjuncts.extend((options.fair_algorithm || is_whole_fair).then(|| "WF_vars(Next)".into()));
    conjuncts.extend(algorithm.processes.iter().filter_map(|process| {
        let fairness =
            if process.fairness == Fairness::Unfair { default } else { process.fairness };
        (fairness != Fairness::Unfair).then(|| of_process(algorithm, process, fairness))?
    }));
    if conjuncts.len() == 1 { conjuncts.remove(0) } else { conjunction(&conjuncts) }
}

fn of_process(algorithm: &Algorithm, process: &Routine, fairness: Fairness) -> Option<String> {
    let (prefix, this, argument) = match process.identity.as_ref()? {
        Choice::Equal(one) => (String::new(), one.to_string(), ""),
        Choice::Among(set) => {
            (hang(&["\\A self \\in ", &set.to_string(), " : "]), "self".to_owned(), "(self)")
        }
    };
    let mut conditions = of_routine(process, fairness, &this, argument);
    for procedure in algorithm.reached(process.calls().map(|(callee, _)| callee)) {
        conditions.extend(of_routine(procedure, fairness, &this, &hang(&["(", &this, ")"])));
    }
    let one_line = conditions.join(" /\\ ");
    let fits = conditions.len() == 1 || prefix.len() + one_line.len() <= 67;
    Some(hang(&[&prefix, &if fits { one_line } else { conjunction(&conditions) }]))
}

fn of_routine(routine: &Routine, fairness: Fairness, this: &str, argument: &str) -> Vec<String> {
    let marked = |mark| {
        let labels = routine.labels().filter(move |label| label.fairness == Some(mark));
        labels.map(|label| &label.name.text)
    };
    let exempt: Vec<_> = marked(Fairness::Unfair).map(|label| format!("\"{label}\"")).collect();
    let unless = match &exempt[..] {
        [] => String::new(),
        [only] => hang(&["(pc[", this, "] # ", only, ") /\\ "]),
        _ => hang(&["(pc[", this, "] \\notin {", &exempt.join(", "), "}) /\\ "]),
    };
    let operator = if fairness == Fairness::Weak { "WF_vars(" } else { "SF_vars(" };
    let strong = marked(Fairness::Strong).filter(|_| fairness == Fairness::Weak);
    let strong = strong.map(|label| hang(&["SF_vars(", label, argument, ")"]));
    [hang(&[operator, &unless, &routine.name.text, argument, ")"])]
        .into_iter()
        .chain(strong)
        .collect()
}
