//! Untrusted. The comment that an outline puts above an open leaf.

use checker::obligation::Leaf;
use language::Fix;
use language::source::{SourceId, Span};
use language::spec::Spec;

const PLAIN: &str = "Not proved.";
const REFUTED: &str = "Not proved. The facts cited hold, and the goal is false, when";

/// Its lines, with the values of a counterexample if there is one.
pub(crate) fn lines(values: Option<Vec<(String, String)>>) -> Vec<String> {
    let Some(values) = values.filter(|it| !it.is_empty()) else { return vec![PLAIN.into()] };
    let values = values.iter().map(|(name, it)| format!("  {name} = {}", it.replace('\n', " ")));
    [REFUTED.into()].into_iter().chain(values).collect()
}

/// The whole lines of the mark, among the comments above `leaf`. The other comments are the author's.
pub(crate) fn above(spec: &Spec, leaf: &Leaf) -> Option<Span> {
    let before = &spec.sources.get(leaf.span.source).text[..leaf.span.start as usize];
    let (earlier, margin) = before.rsplit_once('\n')?;
    // An outline marks only the proofs of steps.
    let is_step = spec.sources.text(leaf.statement).starts_with('<');
    if !is_step || leaf.span.start < leaf.statement.end || !margin.trim().is_empty() {
        return None;
    }
    let mut start = earlier.len() + 1;
    for line in earlier.rsplit('\n').take_while(|line| line.trim_start().starts_with("\\*")) {
        start -= line.len() + 1;
        let values = match comment(line) {
            Some(PLAIN) => 0,
            Some(REFUTED) => {
                let later = earlier[start..].split('\n').skip(1);
                later.take_while(|it| is_value(it)).map(|it| it.len() + 1).sum()
            }
            _ => continue,
        };
        let end = start + line.len() + 1 + values;
        return Some(Span { start: start as u32, end: end as u32, ..leaf.span });
    }
    None
}

pub(crate) fn removal(spec: &Spec, leaf: &Leaf) -> Option<Fix> {
    Some(Fix { title: "Remove the mark".into(), span: above(spec, leaf)?, text: String::new() })
}

fn comment(line: &str) -> Option<&str> {
    line.trim_start().strip_prefix("\\* ")
}

/// Whether the line is `name = value`, and no more.
fn is_value(line: &str) -> bool {
    let sides = comment(line).and_then(|it| it.strip_prefix("  ")?.split_once(" = "));
    sides.is_some_and(|(name, value)| {
        let name = name.strip_suffix('\'').unwrap_or(name);
        // The bracket stays open if a comment follows the value.
        let text = format!("---- MODULE Value ----\nValue == ({value})\n====");
        !name.is_empty()
            && name.chars().all(|it| it.is_alphanumeric() || it == '_')
            && language::syntax::parse(SourceId(0), &text, 0).errors.is_empty()
    })
}
