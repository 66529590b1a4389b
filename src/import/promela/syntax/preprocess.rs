//! Untrusted. The C preprocessor, as far as Promela programs use it.

use std::path::PathBuf;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::condition;
use super::lexer::{self, Class, Token};
use crate::promela::refusal::{NESTING, Result, TOKENS, within};
use host::folders;
use language::Diagnostic;
use language::source::{SourceId, Sources, Span, undecodable};

pub(super) fn preprocess(sources: &mut Sources, root: SourceId) -> Result<Vec<Token>> {
    let mut preprocessor = Preprocessor {
        sources,
        files: FxHashMap::default(),
        macros: FxHashMap::default(),
        expanding: FxHashSet::default(),
        work: 0,
        output: Vec::new(),
    };
    preprocessor.file(root, 0)?;

    // From here on a line break may separate statements, and it counts even inside a comment.
    let mut previous = None;
    for token in &mut preprocessor.output {
        let line = Some((token.span.source, token.line));
        token.starts_line = std::mem::replace(&mut previous, line) != line;
    }
    Ok(rejoined(preprocessor.output))
}

/// C's preprocessor does not keep apart what a macro brings together, if only Promela reads it as
/// one operator.
fn rejoined(tokens: Vec<Token>) -> Vec<Token> {
    let mut joined: Vec<Token> = Vec::with_capacity(tokens.len());
    for token in tokens {
        let touches = !token.is_spaced && !token.starts_line;
        let doubles = |last: &&mut Token| touches && (last.is("!") || last.is("?"));
        let Some(last) = joined.last_mut().filter(doubles) else {
            joined.push(token);
            continue;
        };
        let Some(rest) = token.text.strip_prefix(&*last.text) else {
            joined.push(token);
            continue;
        };
        last.text = last.text.repeat(2).into();
        joined.extend((!rest.is_empty()).then(|| token.with(Class::Mark, rest)));
    }
    joined
}

struct Preprocessor<'a> {
    sources: &'a mut Sources,
    files: FxHashMap<PathBuf, SourceId>,
    macros: FxHashMap<Rc<str>, Rc<Macro>>,
    expanding: FxHashSet<Rc<str>>,
    work: usize,
    output: Vec<Token>,
}

struct Macro {
    parameters: Option<Vec<Rc<str>>>,
    body: Vec<Token>,
}

/// An open `#if`.
struct Conditional {
    span: Span,
    is_kept: bool,
    /// Whether no later branch can be kept.
    is_decided: bool,
    has_else: bool,
}

/// What is still to be scanned for macros.
enum Pending {
    Token(Token),
    EndOf(Rc<str>),
}

pub(super) fn error(span: Span, message: impl Into<String>, help: &str) -> Diagnostic {
    Diagnostic::error("tlacert::promela::preprocessor", message).label(span, "here").help(help)
}

impl Preprocessor<'_> {
    fn file(&mut self, source: SourceId, depth: usize) -> Result<()> {
        let tokens = lexer::tokens(source, &self.sources.get(source).text)?;
        let mut open: Vec<Conditional> = Vec::new();
        let mut text = Vec::new();
        for line in tokens.chunk_by(|_, next| !next.starts_line) {
            self.spend(line.len(), line[0].span)?;
            let is_kept = open.last().is_none_or(|conditional| conditional.is_kept);
            match line {
                [hash, directive @ ..] if hash.is("#") => {
                    let expanded = self.expand(std::mem::take(&mut text), 0)?;
                    self.output.extend(expanded);
                    if let [name, rest @ ..] = directive
                        && !self.conditional(name, rest, &mut open, is_kept)?
                        && is_kept
                    {
                        self.directive(name, rest, depth)?;
                    }
                }
                [percent, colon, ..] if percent.is("%") && colon.is(":") => {
                    return Err(error(percent.span, "`%:` is not supported", "write `#`"));
                }
                _ if is_kept => text.extend_from_slice(line),
                _ => {}
            }
        }
        if let Some(conditional) = open.last() {
            return Err(error(conditional.span, "this condition never ends", "add `#endif`"));
        }
        let expanded = self.expand(text, 0)?;
        self.output.extend(expanded);
        Ok(())
    }

    fn spend(&mut self, tokens: usize, span: Span) -> Result<()> {
        self.work += tokens;
        within(self.work, TOKENS, span, "the number of tokens in the preprocessor")
    }

    /// Whether the directive is one of those that choose what to keep.
    fn conditional(
        &mut self,
        name: &Token,
        rest: &[Token],
        open: &mut Vec<Conditional>,
        is_kept: bool,
    ) -> Result<bool> {
        let span = name.span;
        let stray = || error(span, format!("this `#{}` has no `#if`", name.text), "remove it");
        let mut conditional = match &*name.text {
            "if" | "ifdef" | "ifndef" => {
                Conditional { span, is_kept, is_decided: !is_kept, has_else: false }
            }
            "elif" | "elifdef" | "elifndef" | "else" => {
                open.pop().filter(|last| !last.has_else).ok_or_else(stray)?
            }
            "endif" => return open.pop().map(|_| true).ok_or_else(stray),
            _ => return Ok(false),
        };
        conditional.is_kept = !conditional.is_decided
            && match &*name.text {
                "ifdef" | "elifdef" => self.is_defined(macro_name(name, rest)?)?,
                "ifndef" | "elifndef" => !self.is_defined(macro_name(name, rest)?)?,
                "else" => true,
                _ => self.holds(name, rest)?,
            };
        conditional.is_decided |= conditional.is_kept;
        conditional.has_else = name.is("else");
        open.push(conditional);
        Ok(true)
    }

    fn is_defined(&self, name: &Token) -> Result<bool> {
        if self.macros.contains_key(&name.text) {
            return Ok(true);
        }
        condition::not_predefined(name).map(|()| false)
    }

    fn holds(&mut self, directive: &Token, mut rest: &[Token]) -> Result<bool> {
        let mut condition = Vec::new();
        while let [token, after @ ..] = rest {
            rest = after;
            if !token.is("defined") {
                condition.push(token.clone());
                continue;
            }
            let (name, length) = match rest {
                [open, name, close, ..] if open.is("(") && close.is(")") => (name, 3),
                _ => (macro_name(token, rest)?, 1),
            };
            let value = if self.is_defined(name)? { "1" } else { "0" };
            condition.push(token.with(Class::Number, value));
            rest = &rest[length..];
        }
        condition::holds(&self.expand(condition, 0)?, directive.span)
    }

    fn directive(&mut self, name: &Token, rest: &[Token], depth: usize) -> Result<()> {
        match &*name.text {
            "define" => self.define(macro_name(name, rest)?, &rest[1..])?,
            "undef" => drop(self.macros.remove(&macro_name(name, rest)?.text)),
            "include" => self.include(name, rest, depth)?,
            "error" => {
                let message = format!("#error {}", lexer::spell(rest));
                return Err(error(name.span, message, "the program asks to stop here"));
            }
            "warning" | "line" => {}
            _ if name.class == Class::Number => {}
            other => {
                let help = "use `#define`, `#undef`, `#include`, `#error` or a form of `#if`";
                return Err(error(name.span, format!("`#{other}` is not supported"), help));
            }
        }
        Ok(())
    }

    fn define(&mut self, name: &Token, rest: &[Token]) -> Result<()> {
        let mut rest = rest.iter().cloned().peekable();
        let mut parameters = None;
        if rest.next_if(|open| open.is("(") && !open.is_spaced).is_some() {
            let help = "list names between the parentheses; `...` is not supported";
            let wrong = || error(name.span, "the parameters of this macro cannot be read", help);
            parameters = Some(lexer::parameters(|| rest.next()).ok_or_else(wrong)?);
        }
        self.macros.insert(name.text.clone(), Rc::new(Macro { parameters, body: rest.collect() }));
        Ok(())
    }

    fn include(&mut self, directive: &Token, rest: &[Token], depth: usize) -> Result<()> {
        let rest = self.expand(rest.to_vec(), 0)?;
        let Some(file) = rest.first().filter(|file| file.class == Class::Text) else {
            let help = "write `#include \"file\"`; there is no search path for `<file>`";
            return Err(error(directive.span, "this `#include` names no file in quotes", help));
        };
        undecodable(&file.text, file.span).map_or(Ok(()), Err)?;
        within(depth + 1, NESTING, file.span, "the nesting of included files")?;
        let including = self.sources.get(directive.span.source).path.clone().unwrap_or_default();
        let path = path_clean::clean(including.with_file_name(file.text.trim_matches('"')));
        let source = match self.files.get(&path) {
            Some(&source) => source,
            None => {
                let read = folders::read(&path);
                self.sources.add(read.map_err(|error| error.label(file.span, "included here"))?)
            }
        };
        self.files.insert(path, source);
        // Comments are not tokens, but reading them again takes time too.
        self.spend(self.sources.get(source).text.len() / 64, file.span)?;
        self.file(source, depth + 1)
    }

    fn expand(&mut self, tokens: Vec<Token>, depth: usize) -> Result<Vec<Token>> {
        let mut pending: Vec<_> = tokens.into_iter().rev().map(Pending::Token).collect();
        let mut output = Vec::new();
        while let Some(mut name) = self.take(&mut pending) {
            let Some(found) = self.macros.get(&name.text).filter(|_| !name.is_inert).cloned()
            else {
                output.push(name);
                continue;
            };
            let mut arguments = Vec::new();
            if let Some(parameters) = &found.parameters {
                match self.take(&mut pending) {
                    Some(open) if open.is("(") => {}
                    other => {
                        pending.extend(other.map(Pending::Token));
                        output.push(name);
                        continue;
                    }
                }
                arguments = self.arguments(&mut name, parameters.len(), &mut pending)?;
            }
            within(depth, NESTING, name.span, "the nesting of macro arguments")?;
            let body = self.substitute(&name, &found, &arguments, depth)?;
            self.expanding.insert(name.text.clone());
            pending.push(Pending::EndOf(name.text.clone()));
            pending.extend(body.into_iter().enumerate().rev().map(|(index, token)| {
                let is_spaced = if index == 0 { name.is_spaced } else { token.is_spaced };
                Pending::Token(Token { span: name.span, line: name.line, is_spaced, ..token })
            }));
        }
        Ok(output)
    }

    fn take(&mut self, pending: &mut Vec<Pending>) -> Option<Token> {
        loop {
            match pending.pop()? {
                Pending::EndOf(name) => drop(self.expanding.remove(&name)),
                Pending::Token(mut token) => {
                    token.is_inert |= self.expanding.contains(&token.text);
                    return Some(token);
                }
            }
        }
    }

    /// Also widens the span of `name` to the whole use.
    fn arguments(
        &mut self,
        name: &mut Token,
        count: usize,
        pending: &mut Vec<Pending>,
    ) -> Result<Vec<Vec<Token>>> {
        let unclosed = || error(name.span, "the arguments of this macro never end", "add `)`");
        let (mut arguments, close) =
            lexer::arguments(|| self.take(pending)).ok_or_else(unclosed)?;
        self.spend(arguments.iter().map(Vec::len).sum(), name.span)?;
        name.span.end = name.span.end.max(close.span.end);
        if count == 1 && arguments.is_empty() {
            arguments.push(Vec::new());
        }
        if arguments.len() != count {
            let message =
                format!("`{}` takes {count} arguments, not {}", name.text, arguments.len());
            return Err(error(name.span, message, "give one for each parameter of the `#define`"));
        }
        Ok(arguments)
    }

    fn substitute(
        &mut self,
        name: &Token,
        found: &Macro,
        arguments: &[Vec<Token>],
        depth: usize,
    ) -> Result<Vec<Token>> {
        let argument = |token: &Token| {
            let parameters = found.parameters.as_ref()?;
            Some(&arguments[parameters.iter().position(|name| *name == token.text)?])
        };
        let mut output: Vec<Token> = Vec::new();
        let mut body = found.body.iter().peekable();
        // Whether the last operand gave any token, to which `##` can then join the next.
        let (mut has_left, mut pastes) = (false, false);
        while let Some(token) = body.next() {
            if token.is("##") {
                pastes = true;
                continue;
            }
            let is_literal = pastes || body.peek().is_some_and(|next| next.is("##"));
            let quoted = body.next_if(|next| token.is("#") && argument(next).is_some());
            let mut piece = match (quoted.and_then(argument), argument(token)) {
                (Some(quoted), _) => {
                    vec![token.with(Class::Text, &format!("{:?}", lexer::spell(quoted)))]
                }
                (None, Some(argument)) if is_literal => argument.clone(),
                (None, Some(argument)) => self.expand(argument.clone(), depth + 1)?,
                (None, None) => vec![token.clone()],
            };
            let weight: usize = piece.iter().map(|token| 1 + token.text.len() / 64).sum();
            self.spend(1 + weight, name.span)?;
            if let Some(first) = piece.first_mut() {
                first.is_spaced = token.is_spaced;
                if let Some(left) = output.pop_if(|_| pastes && has_left) {
                    *first = paste(&left, first, name.span)?;
                }
            }
            has_left = !piece.is_empty() || (pastes && has_left);
            pastes = false;
            output.extend(piece);
        }
        Ok(output)
    }
}

fn paste(left: &Token, right: &Token, span: Span) -> Result<Token> {
    let text = format!("{}{}", left.text, right.text);
    match lexer::token(&text) {
        (class, length) if length == text.len() => {
            Ok(Token { is_inert: false, ..left.with(class, &text) })
        }
        _ => Err(error(span, format!("`##` makes `{text}`, which is no token"), "remove the `##`")),
    }
}

fn macro_name<'t>(directive: &Token, rest: &'t [Token]) -> Result<&'t Token> {
    // A C compiler may take these for letters.
    let is_letter = |c: char| c == '$' || !c.is_ascii();
    let goes_on =
        rest.get(1).is_some_and(|next| !next.is_spaced && next.text.starts_with(is_letter));
    rest.first().filter(|name| name.class == Class::Word && !goes_on).ok_or_else(|| {
        error(directive.span, format!("`{}` needs a name", directive.text), "name a macro after it")
    })
}
