//! Untrusted. The names and the keywords that may stand at the cursor.

use gen_lsp_types::{CompletionItem, CompletionItemKind as Icon, CompletionItemTextEdit, TextEdit};

use super::analysis::Analysis;
use super::files::{Files, Reader, is_config};
use super::text::line_start;
use super::{comments, hover};
use crate::index::{self, Index, Names, Role, lenient};
use language::source::Source;
use language::syntax::token::Token;
use language::{library, standard};

const KEYWORDS: &str = "ASSUME AXIOM BOOLEAN BY CASE CHOOSE CONSTANT COROLLARY DEF DEFINE DOMAIN \
    ELSE ENABLED EXCEPT EXTENDS FALSE HAVE HIDE IF IN INSTANCE LAMBDA LEMMA LET LOCAL NEW OBVIOUS \
    OMITTED ONLY OTHER PICK PROOF PROVE QED RECURSIVE STRING SUBSET SUFFICES TAKE THEN THEOREM TRUE \
    UNCHANGED UNION USE VARIABLE WITH WITNESS";

const CONFIG_KEYWORDS: &str = "ACTION_CONSTRAINT ALIAS CHECK_DEADLOCK CONSTANT CONSTRAINT FALSE \
    INIT INVARIANT NEXT POSTCONDITION PROPERTY SPECIFICATION SYMMETRY TRUE VIEW";

/// Its spelling, its icon and what it is.
type Candidate = (String, Icon, &'static str);

pub(super) fn complete(files: &Files, analysis: &Analysis, cursor: u32) -> Vec<CompletionItem> {
    let start = name_start(&analysis.source.text, cursor);
    let candidates = match is_config(&analysis.path) {
        true => {
            [named(&analysis.index, &analysis.index.top_level), keywords(CONFIG_KEYWORDS)].concat()
        }
        false => in_module(files, analysis, start, cursor),
    };
    let typed = &analysis.source.text[start as usize..cursor as usize];
    let qualifier = typed.rfind(['!', '>', '<']).map_or("", |mark| &typed[..=mark]);
    let range = files.encoding.range(&analysis.sources, analysis.span(start, cursor));
    let candidates = candidates.into_iter().filter(|(name, ..)| name.starts_with(qualifier));
    let item = |(rank, (label, icon, detail)): (usize, Candidate)| CompletionItem {
        text_edit: Some(CompletionItemTextEdit::TextEdit(TextEdit {
            range,
            new_text: label.clone(),
        })),
        label,
        kind: Some(icon),
        detail: Some(detail.to_owned()),
        sort_text: Some(format!("{rank:06}")),
        ..CompletionItem::default()
    };
    candidates.enumerate().map(item).collect()
}

/// Where the name that ends at the cursor starts, with its `I!` or its `<1>`.
fn name_start(text: &str, cursor: u32) -> u32 {
    let before = &text[..cursor as usize];
    let word = before.trim_end_matches(|c: char| c.is_ascii_alphanumeric() || c == '_' || c == '!');
    let level = word.strip_suffix('>').and_then(|rest| {
        let opened = rest.trim_end_matches(|c: char| c.is_ascii_digit());
        opened.strip_suffix('<').filter(|_| opened.len() < rest.len())
    });
    let subscript = ["WF_", "SF_", "_"].into_iter().find(|it| before[word.len()..].starts_with(it));
    level.map_or(word.len() + subscript.map_or(0, str::len), str::len) as u32
}

fn in_module(files: &Files, analysis: &Analysis, start: u32, cursor: u32) -> Vec<Candidate> {
    // A name in place of what has been typed makes the expression whole, so that it is resolved.
    let text = &analysis.source.text;
    let text = format!("{}x{}", &text[..start as usize], &text[cursor as usize..]);
    let in_comment = comments::all(&text).iter().any(|it| (it.start..it.end).contains(&start));
    let mut tokens = lenient::tokens(&text, 0);
    tokens.retain(|&(from, _, to)| from < start && from < to);
    let in_token = tokens.last().is_some_and(|&(_, _, end)| end > start);
    if in_comment || in_token || matches!(tokens.last(), None | Some((_, Token::Dot, _))) {
        return Vec::new();
    }
    let mut earlier = tokens.iter().rev().map(|(_, token, _)| *token).peekable();
    while earlier.next_if_eq(&Token::Comma).is_some() {
        while earlier.next_if(|it| matches!(it, Token::Identifier(_) | Token::Bang)).is_some() {}
    }
    let reader = Reader::new(files, &analysis.path);
    let keyword = earlier.next();
    if matches!(keyword, Some(Token::Extends | Token::Instance)) {
        let paths = reader.importable(&analysis.path);
        let stems = paths.iter().filter_map(|path| path.file_stem()?.to_str());
        let built_in = Vec::from_iter(standard::NAMES.iter().copied().chain(library::names()));
        let modules = stems.chain(built_in.iter().copied());
        return modules.map(|name| (name.to_owned(), Icon::Module, "module")).collect();
    }
    let source = Source { text: text.as_str().into(), ..analysis.source.clone() };
    let index = index::salvage(source, &reader.imports_of(&analysis.path), Some(start));
    let mut candidates = named(&index, index.at_cursor.as_ref().unwrap_or(&index.top_level));
    if keyword == Some(Token::Def) {
        candidates.retain(|(_, icon, _)| matches!(icon, Icon::Function | Icon::Module));
        return candidates;
    }
    // A unit that is still too damaged to resolve has bound names that the index lacks.
    let resolved =
        index.mentions.iter().map(|(span, _)| span.end).filter(|&end| end <= start).max();
    let unresolved = resolved.map_or(line_start(&text, start), |end| end + 1);
    for (_, token, _) in tokens.iter().filter(|(from, ..)| *from >= unresolved) {
        if let Token::Identifier(name) = *token
            && candidates.iter().all(|(known, ..)| known != name)
        {
            candidates.insert(0, (name.to_owned(), Icon::Text, "name"));
        }
    }
    [candidates, keywords(KEYWORDS)].concat()
}

/// The latest first, which puts the innermost first.
fn named(index: &Index, names: &Names) -> Vec<Candidate> {
    let is_word = |name: &str| name.ends_with(|last: char| last.is_alphanumeric() || last == '_');
    let words = names.iter().rev().filter(|(name, _)| is_word(name) && !name.contains('\\'));
    let candidates = words.filter_map(|(name, declared)| {
        let role = index.declarations.get(declared)?.role;
        let icon = match role {
            Role::Constant => Icon::Constant,
            Role::Variable | Role::Bound => Icon::Variable,
            Role::Operator => Icon::Function,
            Role::Fact(_) | Role::Step => Icon::Reference,
            Role::Instance | Role::Module => Icon::Module,
        };
        Some((name.to_string(), icon, hover::noun(role)))
    });
    candidates.collect()
}

fn keywords(list: &str) -> Vec<Candidate> {
    list.split_whitespace().map(|word| (word.to_owned(), Icon::Keyword, "keyword")).collect()
}
