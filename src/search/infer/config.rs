//! Untrusted. What is kept of the user's configuration, and the variants that are made of it.
//!
//! A lemma may hold only because there are three nodes, or because `Span` happens to be `Lag + 1`.
//! Each variant changes one constant, so that such a lemma fails in some state that is learnt from.

use std::fmt;

use rustc_hash::FxHashSet;

use checker::reference::{Value, Values};
use language::config::lexer::Keyword;
use language::config::{self, Entry};
use language::source::{Source, SourceId};
use notation::Expression;
use notation::layout::list;

use crate::tuning::sample;

#[derive(Clone)]
pub(crate) struct Config {
    /// Of its file.
    name: String,
    /// Each name with its whole entry.
    constants: Vec<(String, String)>,
    constraints: Vec<String>,
    /// The names of the initial predicate and the next-state action.
    behavior: [String; 2],
}

impl Config {
    /// Of a configuration that is known to parse.
    pub(crate) fn of(source: &Source, behavior: &[String; 2]) -> Self {
        let (constants, constraints, behavior) = (Vec::new(), Vec::new(), behavior.clone());
        let mut this = Self { name: source.name.clone(), constants, constraints, behavior };
        for entry in config::parse(SourceId(0), &source.text).unwrap_or_default() {
            match entry {
                Entry::Constant(it) => {
                    let text = &source.text[it.span.start as usize..it.span.end as usize];
                    this.constants.push((it.name.text.to_string(), text.to_owned()));
                }
                Entry::Named(Keyword::Constraint, name) => {
                    this.constraints.push(name.text.to_string());
                }
                _ => {}
            }
        }
        this
    }

    /// A configuration that checks these invariants and nothing else.
    pub(crate) fn source(&self, invariants: &[String]) -> Source {
        let constants = self.constants.iter().map(|(_, entry)| format!("CONSTANT {entry}\n"));
        let constraints = self.constraints.iter().map(|name| format!("CONSTRAINT {name}\n"));
        let invariants = invariants.iter().map(|name| format!("INVARIANT {name}\n"));
        let text = String::from_iter(constants.chain(constraints).chain(invariants));
        let [init, next] = &self.behavior;
        Source::new(
            &self.name,
            None,
            &format!("{text}INIT {init}\nNEXT {next}\nCHECK_DEADLOCK FALSE\n"),
        )
    }

    /// The first variant of each constant, then the second, and so on. `taken` has every name in use.
    pub(crate) fn variants(
        &self,
        values: &[(&str, &Value)],
        taken: &FxHashSet<String>,
    ) -> Vec<Self> {
        // A constraint makes accidents too, such as that no two terms differ by more than 1.
        let unconstrained = || (0, Self { constraints: Vec::new(), ..self.clone() });
        let mut ranked = Vec::from_iter((!self.constraints.is_empty()).then(unconstrained));
        for (name, value) in values {
            for (rank, other) in others(value, taken).into_iter().enumerate() {
                let mut variant = self.clone();
                let own = variant.constants.iter_mut().filter(|(own, _)| own == name);
                own.for_each(|(_, entry)| *entry = format!("{name} = {other}"));
                ranked.push((rank, variant));
            }
        }
        ranked.sort_by_key(|&(rank, _)| rank);
        ranked.into_iter().map(|(_, variant)| variant).collect()
    }
}

/// Such as `N = 3, CONSTRAINT Small`.
impl fmt::Display for Config {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let constants = self.constants.iter().map(|(_, entry)| entry.clone());
        let constraints = match &self.constraints[..] {
            [] => "no constraint".to_owned(),
            names => format!("CONSTRAINT {}", names.join(" ")),
        };
        out.write_str(&list(constants.chain([constraints])))
    }
}

/// Values that are like this one, as a configuration writes them.
fn others(value: &Value, taken: &FxHashSet<String>) -> Vec<String> {
    let with = |elements: &[Value], new: String| {
        let all = elements.iter().map(Value::to_string).chain([new]);
        vec![Expression::set(all).to_string()]
    };
    match value {
        Value::Boolean(truth) => vec![Value::Boolean(!truth).to_string()],
        Value::Integer(number) => [1, -1]
            .iter()
            .filter_map(|&by| number.checked_add(by))
            .map(|it| it.to_string())
            .collect(),
        Value::Set(set) => match set.elements() {
            all @ [.., Value::Integer(last)] => with(all, last.saturating_add(1).to_string()),
            all @ [.., Value::Model(last)] => {
                let stem = last.text.trim_end_matches(|it: char| it.is_ascii_digit());
                let mut names = (all.len() + 1..).map(|number| format!("{stem}{number}"));
                with(all, names.find(|name| !taken.contains(name)).unwrap_or_default())
            }
            [_, rest @ ..] if !rest.is_empty() => {
                vec![Value::set(rest.iter().cloned()).to_string()]
            }
            _ => Vec::new(),
        },
        // The same results, at other arguments.
        Value::Function(function) if function.results().len() > 1 => {
            let mut sorted = Values::from(function.results());
            sorted.sort();
            let descending = sorted.iter().rev().cloned().collect();
            let rotated = (1..sorted.len().min(sample::VARIANTS)).map(|by| {
                let (front, back) = function.results().split_at(by);
                back.iter().chain(front).cloned().collect()
            });
            let all = [sorted, descending].into_iter().chain(rotated);
            let all = all.map(|results| Value::function(function.domain().clone(), results));
            all.filter(|other| other != value).map(|other| other.to_string()).collect()
        }
        _ => Vec::new(),
    }
}
