//! Makes a case smaller while it shows the same kind of fault.

use std::ops::Range;

use super::case::{Case, Line, configuration, mentions};
use super::judge::{Finding, Judge};

/// A way to make a case smaller: its candidate of this number, or none if there are no more.
type Reduction = fn(&Case, usize) -> Option<Case>;

const REDUCTIONS: [Reduction; 6] =
    [without_model, without_file, without_line, without_citation, without_setting, simpler];

pub(super) fn shrink(mut case: Case, mut finding: Finding) -> (Case, Finding) {
    let mut judge = Judge::new();
    let size = |case: &Case| case.to_string().len();
    let mut focused = focus(&case, &finding.subject);
    if let Some(found) = judge.judge(&mut focused).filter(|found| found.fault == finding.fault) {
        (case, finding) = (focused, found);
    }
    loop {
        let before = size(&case);
        for reduction in REDUCTIONS {
            let mut number = 0;
            while let Some(mut smaller) = reduction(&case, number) {
                let found = (size(&smaller) < size(&case)).then(|| judge.judge(&mut smaller));
                match found.flatten().filter(|found| found.fault == finding.fault) {
                    Some(found) => (case, finding) = (smaller, found),
                    None => number += 1,
                }
            }
        }
        if size(&case) == before {
            return (case, finding);
        }
    }
}

/// Without all that the subject of a finding does not mention, however indirectly.
fn focus(case: &Case, subject: &str) -> Case {
    let mut case = case.clone();
    case.models.retain(|model| model.checked == subject);
    let mut needed = Vec::from_iter(case.models.iter().map(configuration));
    needed.push(subject.to_owned());
    let mut unused = Vec::new();
    for (place, line) in lines(&case) {
        let is_optional = line.name.starts_with(['D', 'I', 'P', 'T']);
        if is_optional && !needed.iter().any(|text| mentions(text, &line.name)) {
            unused.push(place);
        } else {
            needed.extend(line.facts.iter().chain([&line.text]).cloned());
        }
    }
    case.remove(&unused);
    case
}

fn changed(case: &Case, change: impl FnOnce(&mut Case)) -> Option<Case> {
    let mut case = case.clone();
    change(&mut case);
    Some(case)
}

/// The last line comes first, since less depends on it.
fn lines(case: &Case) -> impl Iterator<Item = ((usize, usize), &Line)> {
    case.files.iter().enumerate().rev().flat_map(|(file, it)| {
        it.lines.iter().enumerate().rev().map(move |(index, line)| ((file, index), line))
    })
}

fn without_model(case: &Case, number: usize) -> Option<Case> {
    case.models.get(number)?;
    changed(case, |case| drop(case.models.remove(number)))
}

fn without_file(case: &Case, number: usize) -> Option<Case> {
    let name = &case.files.get(number)?.name;
    let users = lines(case).filter(|(_, line)| mentions(&line.text, name));
    changed(case, |case| {
        case.remove(&Vec::from_iter(users.map(|(place, _)| place)));
        case.files.remove(number);
    })
}

fn without_line(case: &Case, number: usize) -> Option<Case> {
    let ((file, index), line) = lines(case).nth(number)?;
    let mut places = vec![(file, index)];
    // A nested module is opened up: its end goes with its header.
    if line.text.starts_with("----") {
        let end = case.files[file].lines[index..].iter().position(|it| it.text == "====");
        places.extend(end.map(|end| (file, index + end)));
    }
    changed(case, |case| case.remove(&places))
}

fn without_citation(case: &Case, number: usize) -> Option<Case> {
    let mut citations = lines(case).flat_map(|(place, line)| {
        line.facts.iter().chain(&line.definitions).map(move |cited| (place, cited))
    });
    let ((file, index), cited) = citations.nth(number)?;
    changed(case, |case| {
        let line = &mut case.files[file].lines[index];
        line.facts.retain(|fact| fact != cited);
        line.definitions.retain(|definition| definition != cited);
    })
}

fn without_setting(case: &Case, number: usize) -> Option<Case> {
    case.models.first()?.settings.get(number)?;
    changed(case, |case| drop(case.models[0].settings.remove(number)))
}

/// The generator puts each compound expression in parentheses. One gives way to a literal, or to
/// one inside it.
fn simpler(case: &Case, number: usize) -> Option<Case> {
    let mut candidates = lines(case).flat_map(|(place, line)| {
        groups(&line.text).into_iter().flat_map(move |group| {
            let inside = &line.text[group.start + 1..group.end - 1];
            let inner = groups(inside).into_iter().map(|inner| &inside[inner]);
            let words =
                inside.split([' ', '(', ')', '<', '>', ',', '{', '}', '\'']).filter(|word| {
                    word.starts_with(|first: char| first.is_lowercase() || first == '@')
                });
            let new = ["TRUE", "FALSE", "0", "1", "{}"].into_iter().chain(words).chain(inner);
            new.map(move |new| (place, group.clone(), new))
        })
    });
    let ((file, index), group, new) = candidates.nth(number)?;
    changed(case, |case| case.files[file].lines[index].text.replace_range(group, new))
}

/// The parenthesised expressions, outermost first. A list of arguments is none.
fn groups(text: &str) -> Vec<Range<usize>> {
    let (mut open, mut groups) = (Vec::new(), Vec::new());
    for (at, character) in text.char_indices() {
        match character {
            '(' => open.push(at),
            ')' => groups.extend(open.pop().map(|start| start..at + 1)),
            _ => {}
        }
    }
    let is_callee = |last: char| last.is_alphanumeric() || "!_)".contains(last);
    groups.retain(|group| !text[..group.start].ends_with(is_callee));
    groups.sort_by_key(|group| group.start);
    groups
}
