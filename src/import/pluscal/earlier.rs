//! Untrusted. Fairness in a translation that is about to be replaced.
//!
//! The standard translator takes options such as `-wf` on its command line, and then only its output
//! shows them. So does its output for a process that was `fair` and no longer is. Nothing tells the
//! two apart, so the user must.

use std::collections::{BTreeMap, BTreeSet};

use super::fairness::demands;
use super::options::Options;
use super::scanner::Scanner;
use super::tree::{Algorithm, Fairness};

/// The first line of our own translations, whose fairness comes from the module alone.
pub(super) const MARK: &str = "\\* Translated from PlusCal by tlacert.\n";

/// The option that would keep what `old` has and a fresh translation lacks.
pub(super) fn lost_option(
    old: &str,
    algorithm: &Algorithm,
    options: &Options,
) -> Option<&'static str> {
    if old.starts_with(MARK) || options.progress.is_some() {
        return None;
    }
    let words: Vec<_> = Scanner::new(old, 0).map(|lexeme| lexeme.word).collect();
    let is_spec =
        |pair: &[super::expr::Word]| pair[0].text == "Spec" && matches!(&*pair[1].text, "==" | "≜");
    // The action of a condition is the last name directly inside its parentheses.
    let (mut had, mut open) = (BTreeMap::<&str, Fairness>::new(), None);
    for word in &words[words.windows(2).rposition(is_spec)?..] {
        open = match (open, &*word.text) {
            (_, "WF_vars") => Some((Fairness::Weak, 0, "")),
            (_, "SF_vars") => Some((Fairness::Strong, 0, "")),
            (Some((fairness, 1, action)), ")") => {
                had.entry(action).or_insert(fairness);
                None
            }
            (Some((fairness, 1, _)), name) if word.is_name() => Some((fairness, 1, name)),
            (open, _) => open.map(|(it, depth, action)| (it, depth + word.nesting(), action)),
        };
    }
    let has: BTreeMap<_, _> = demands(algorithm, options)
        .into_iter()
        .map(|(process, fairness)| (process.map_or("Next", |it| &*it.name.text), fairness))
        .collect();
    if had.contains_key("Next") && !has.contains_key("Next") {
        return Some(if algorithm.is_multiprocess() { "wfNext" } else { "wf" });
    }
    // A process that the old translation lacks may be one of its own, under a new name.
    let routines = algorithm.routines();
    let labels = algorithm.routines().flat_map(|it| it.labels()).map(|label| &label.name);
    let names: BTreeSet<_> =
        routines.map(|it| &it.name).chain(labels).map(|it| &*it.text).collect();
    let gone = had.iter().filter(|(name, _)| **name != "Next" && !names.contains(*name));
    let renamed = gone.map(|(_, fairness)| *fairness).min();
    let known: BTreeSet<_> = words.iter().map(|word| &*word.text).collect();
    let named = algorithm.processes.iter().filter(|process| process.identity.is_some());
    let lost = named.map(|process| &*process.name.text).filter(|name| !has.contains_key(name));
    let before = |name| if known.contains(name) { had.get(name).copied() } else { renamed };
    Some(if lost.filter_map(before).max()? == Fairness::Weak { "wf" } else { "sf" })
}
