//! Trusted. A report as text for a terminal. No text of a source reaches it as a control code.

use std::collections::BTreeSet;
use std::fmt::{self, Write};

use super::Report;
use super::changes::changes;
use checker::{Caveat, StepStatus, TheoremStatus, Trace, Verdict};
use language::source::Source;

/// Replaces control codes and bidirectional overrides by as many `?` as they have bytes, so that
/// spans stay valid.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        let reorders = matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if reorders || (c.is_control() && !matches!(c, '\n' | '\t')) {
            shown.extend(std::iter::repeat_n('?', c.len_utf8()));
        } else {
            shown.push(c);
        }
    }
    shown
}

/// With its folder, if it is on disk.
pub fn file_name(source: &Source) -> String {
    source.path.as_ref().map_or_else(|| source.name.clone(), |path| path.display().to_string())
}

impl Report {
    /// The claim and what it rests on.
    pub(crate) fn write_claim(&self, out: &mut impl Write) -> fmt::Result {
        let assumed = self.theorems.iter().flat_map(|theorem| &theorem.assumes);
        let assumed: BTreeSet<_> = assumed.map(|fact| fact.to_string()).collect();
        write_list(out, "claim", &self.claim)?;
        write_list(out, "rests on", &self.rests_on)?;
        write_list(out, "assumes", &assumed)
    }

    /// All but the diagnostics and the last line.
    pub fn write_findings(&self, out: &mut impl Write) -> fmt::Result {
        self.trace.iter().try_for_each(|trace| write_trace(out, trace))?;
        for note in self.notes.iter().chain(&self.action_table) {
            writeln!(out, "{}\n", printable(note.trim_end()))?;
        }
        self.write_claim(out)?;
        let open = self.theorems.iter().filter(|t| t.status == TheoremStatus::Incomplete);
        write_list(out, "not proved", open.map(|theorem| &theorem.name))
    }

    /// Such as `12/13 steps proved` or `302 states`.
    pub fn size(&self) -> Option<String> {
        if let Some(trace) = &self.trace {
            Some(format!("trace of {}", counted(trace.states.len(), "state")))
        } else if let Some(states) = self.states {
            Some(counted(states as usize, "state"))
        } else if self.steps.is_empty() {
            None
        } else {
            Some(format!("{}/{} steps proved", self.count(StepStatus::Proved), self.steps.len()))
        }
    }

    /// The verdict and the figures, on one line.
    pub fn summary(&self) -> String {
        let mut parts: Vec<String> = self.size().into_iter().collect();
        if self.verdict == Verdict::Ok && self.rests_on.contains(&Caveat::Sampled) {
            parts.insert(0, "sampled".into());
        }
        let numbers = self.details.iter().filter(|(_, value)| value.is_number() && **value != 0);
        parts.extend(numbers.map(|(name, value)| format!("{name} {value}")));
        if parts.is_empty() {
            self.verdict.to_string()
        } else {
            format!("{}: {}", self.verdict, parts.join(", "))
        }
    }
}

/// The diagnostics, the findings and the verdict, without colour.
impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.rendered_diagnostics(false))?;
        self.write_findings(out)?;
        out.write_str(&self.summary())
    }
}

fn write_list(
    out: &mut impl Write,
    mut heading: &str,
    items: impl IntoIterator<Item = impl ToString>,
) -> fmt::Result {
    for item in items {
        for line in printable(&item.to_string()).lines() {
            writeln!(out, "{heading:<12}{line}")?;
            heading = "";
        }
    }
    Ok(())
}

fn write_trace(out: &mut impl Write, trace: &Trace) -> fmt::Result {
    for (index, state) in trace.states.iter().enumerate() {
        let action = state.action.as_deref().unwrap_or("initial state");
        writeln!(out, "State {}: {}", index + 1, printable(action))?;
        let before = index.checked_sub(1).map(|previous| &trace.states[previous].variables);
        for pair in &state.variables {
            let mark = if before.is_some_and(|before| !before.contains(pair)) { '*' } else { ' ' };
            writeln!(
                out,
                "  {mark} /\\ {} = {}",
                printable(&pair.0),
                printable(&pair.1.to_string())
            )?;
            let earlier = before.into_iter().flatten().find(|old| old.0 == pair.0 && mark == '*');
            for change in earlier.into_iter().flat_map(|old| changes(&pair.0, &old.1, &pair.1)) {
                writeln!(out, "         \\* {}", printable(&change))?;
            }
        }
        writeln!(out)?;
    }
    match trace.loops_to {
        Some(index) if index + 1 == trace.states.len() => writeln!(out, "Stuttering for ever\n"),
        Some(index) => writeln!(out, "Back to state {}\n", index + 1),
        None => Ok(()),
    }
}

/// Such as `1 step` or `2 steps`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
