//! Untrusted. Renames a name everywhere, or says why that would not be safe.
//!
//! TLA+ lets no name hide another, so a new name cannot capture: a clash is an error, which checking
//! the edited files finds. But columns have meaning, so the lists that a name moves must move whole.

use std::collections::{BTreeMap, HashMap};
use std::mem::discriminant;

use gen_lsp_types::{TextEdit, WorkspaceEdit};

use super::analysis::Analysis;
use super::files::{Files, file_name, is_config};
use super::references::References;
use super::text::line_start;
use crate::index::{Declaration, Role, lenient};
use language::source::Span;
use language::syntax::token::Token;

/// Replacements by the offset where they start, each with the offset where it ends.
type Edits = BTreeMap<u32, (u32, String)>;

/// The part of the name at `offset` that can be changed, and the declaration of that name.
pub(super) fn target(
    analysis: &Analysis,
    offset: u32,
) -> Result<(Span, Span, &Declaration), String> {
    let (span, declared, declaration) = analysis.name_at(offset).ok_or("there is no name here")?;
    if analysis.index.sources.get(declared.source).built_in {
        return Err(format!("`{}` belongs to a built-in module", declaration.name));
    }
    match declaration.role {
        Role::Module => Err("a module is named after its file; rename both by hand".into()),
        Role::Step => Ok((editable(analysis, span), declared, declaration)),
        _ if is_word(&declaration.name) => Ok((editable(analysis, span), declared, declaration)),
        _ => Err("an operator symbol cannot be renamed".into()),
    }
}

pub(super) fn rename(
    files: &Files,
    from: &Analysis,
    offset: u32,
    new_name: &str,
) -> Result<WorkspaceEdit, String> {
    let (span, declared, declaration) = target(from, offset)?;
    let old_name = from.index.sources.text(span);
    let level = declaration.name.strip_suffix(old_name).unwrap_or_default();
    let new_name = new_name.strip_prefix(level).unwrap_or(new_name);
    if !is_word(new_name) {
        return Err(format!("`{new_name}` is not a name: use letters, digits and `_`"));
    }
    let references = References::find(files, from, declared);
    for declaration in &references.declarations {
        let path = declaration.path.as_ref().ok_or("it is paired with a built-in name")?;
        let is_ours = files.buffers.contains_key(path)
            || path.parent() == from.path.parent()
            || files.roots.iter().any(|root| path.starts_with(root));
        if !is_ours || references.analyses.iter().all(|analysis| analysis.path != *path) {
            return Err(format!("it is declared in {}, outside the project", path.display()));
        }
    }

    let (mut after, mut changes, mut affected) = (files.clone(), HashMap::new(), Vec::new());
    for analysis in &references.analyses {
        let mut declaring = references.declarations.iter().flat_map(|it| &it.path);
        let sees_it = declaring.any(|path| analysis.inputs.contains(path));
        let text = &analysis.source.text;
        // An error may hide a mention, and a syntax error even the import that leads to it.
        if analysis.errors().next().is_some() {
            if (sees_it || analysis.index.damaged) && text.contains(old_name) {
                return Err(format!(
                    "{} has errors; correct them first",
                    file_name(&analysis.path)
                ));
            }
            continue;
        }
        let spans = references.within(analysis).into_iter().map(|(it, _)| editable(analysis, it));
        let mut edits: Edits = spans.map(|it| (it.start, (it.end, new_name.to_owned()))).collect();
        if let Some(uri) = files.uri(&analysis.path).filter(|_| !edits.is_empty()) {
            realign(text, &mut edits);
            after.set(uri.clone(), 0, &applied(text, &edits));
            let edit = |(start, (end, new_text))| TextEdit {
                range: files.encoding.range(&analysis.sources, analysis.span(start, end)),
                new_text,
            };
            changes.insert(uri, edits.into_iter().map(edit).collect());
        }
        affected.extend(sees_it.then_some(analysis));
    }
    affected.into_iter().try_for_each(|before| is_unharmed(before, &after))?;
    Ok(WorkspaceEdit { changes: Some(changes), ..WorkspaceEdit::default() })
}

fn is_word(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

/// Of `<1>a.`, only the `a`, and of a configuration's `I!Op`, the `Op`.
fn editable(analysis: &Analysis, span: Span) -> Span {
    let text = analysis.index.sources.text(span).trim_end_matches('.');
    let start = text.rfind(['>', '!']).map_or(0, |mark| mark + 1);
    Span { start: span.start + start as u32, end: span.start + text.len() as u32, ..span }
}

/// Moves each later line of a bulleted list as far as the edits move its first bullet.
fn realign(text: &str, edits: &mut Edits) {
    let growth = |edits: &Edits, line: u32, offset: u32| -> isize {
        let before = edits.range(line..offset);
        before.map(|(start, (end, new))| new.len() as isize - (end - start) as isize).sum()
    };
    let (mut lists, mut line, mut indents) = (Vec::new(), 0, Edits::new());
    // How far the start of the current line moves.
    let mut moved = 0;
    for (start, token, end) in lenient::tokens(text, 0) {
        if start < end && line_start(text, start) != line {
            line = line_start(text, start);
            moved = lists.last().copied().unwrap_or(0);
            let indent = text[line as usize..].bytes().take_while(|&byte| byte == b' ').count();
            moved = isize::max(moved, -(indent as isize));
            if moved != 0 {
                let (removed, added) = (moved.min(0).unsigned_abs(), moved.max(0).unsigned_abs());
                indents.insert(line, (line + removed as u32, " ".repeat(added)));
            }
        }
        match token {
            Token::BeginList(_) => lists.push(moved + growth(edits, line, start)),
            Token::EndList => drop(lists.pop()),
            _ => {}
        }
    }
    edits.extend(indents);
}

fn applied(text: &str, edits: &Edits) -> String {
    let (mut edited, mut copied) = (String::new(), 0);
    for (&start, (end, replacement)) in edits {
        edited.extend([&text[copied..start as usize], replacement]);
        copied = *end as usize;
    }
    edited + &text[copied..]
}

fn is_unharmed(before: &Analysis, files: &Files) -> Result<(), String> {
    let after = Analysis::of(files, &before.path, before.module.as_deref());
    let file = file_name(&before.path);
    let harm = after.errors().next().or(after.diagnostics.get(before.diagnostics.len()));
    if let Some(harm) = harm {
        return Err(format!("the new name would break {file}: {}", harm.message));
    }
    let shape = |text| lenient::tokens(text, 0).into_iter().map(|(_, it, _)| discriminant(&it));
    if !is_config(&before.path) && !shape(&before.source.text).eq(shape(&after.source.text)) {
        return Err(format!("the new name would change how the lists of {file} are read"));
    }
    Ok(())
}
