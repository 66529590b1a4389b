//! Untrusted. Replaces each call of an `inline` with its body. As in Spin, arguments are text.

use std::iter::Peekable;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::lexer::{self, Class, Token};
use crate::promela::refusal::{NESTING, Result, TOKENS, duplicate, malformed, misused, within};

type Input = Peekable<std::vec::IntoIter<Token>>;

struct Inline {
    parameters: Vec<Rc<str>>,
    /// With its braces.
    body: Vec<Token>,
}

#[derive(Default)]
struct Expander {
    inlines: FxHashMap<Rc<str>, Rc<Inline>>,
    calls: Vec<Rc<str>>,
    work: usize,
    output: Vec<Token>,
}

pub(super) fn expand(tokens: Vec<Token>) -> Result<Vec<Token>> {
    let mut expander = Expander::default();
    expander.scan(tokens)?;
    Ok(expander.output)
}

impl Expander {
    fn scan(&mut self, tokens: Vec<Token>) -> Result<()> {
        let mut input = tokens.into_iter().peekable();
        while let Some(token) = input.next() {
            if token.is("inline") {
                let help = "write `inline name(a, b) { ... }`";
                let (name, inline) = definition(&mut input)
                    .ok_or_else(|| malformed(token.span, "this `inline` cannot be read", help))?;
                if self.inlines.insert(name.text.clone(), Rc::new(inline)).is_some() {
                    return Err(duplicate(name.span, &name.text));
                }
            } else if let Some(inline) = self.inlines.get(&token.text).cloned()
                && input.next_if(|open| open.is("(")).is_some()
            {
                self.call(&token, &inline, &mut input)?;
            } else {
                self.output.push(token);
            }
        }
        Ok(())
    }

    fn call(&mut self, name: &Token, inline: &Inline, input: &mut Input) -> Result<()> {
        let (arguments, _) = lexer::arguments(|| input.next())
            .ok_or_else(|| malformed(name.span, "these arguments never end", "add `)`"))?;
        let count = inline.parameters.len();
        if arguments.len() != count {
            let message =
                format!("`{}` takes {count} arguments, not {}", name.text, arguments.len());
            return Err(misused(name.span, message, "give one for each parameter"));
        }
        if self.calls.contains(&name.text) {
            let message = format!("the inline `{}` calls itself", name.text);
            return Err(misused(name.span, message, "use a loop, or `run` a process"));
        }
        let target = self.take_target();
        let mut body = Vec::new();
        for token in &inline.body {
            let given = match inline.parameters.iter().position(|name| *name == token.text) {
                Some(index) => Some(&arguments[index][..]),
                None => Some(&target[..]).filter(|target| token.is("return") && !target.is_empty()),
            };
            let piece = given.unwrap_or(std::slice::from_ref(token));
            self.work += piece.len() + 1;
            within(self.work, TOKENS, name.span, "the number of tokens in inlines")?;
            body.extend(piece.iter().enumerate().map(|(index, part)| Token {
                is_spaced: if index == 0 { token.is_spaced } else { part.is_spaced },
                starts_line: index == 0 && token.starts_line,
                inlining: if given.is_some() { part.inlining } else { self.calls.len() + 1 },
                ..token.with(part.class, &part.text)
            }));
        }
        body[0].starts_line = target.first().unwrap_or(name).starts_line;
        self.calls.push(name.text.clone());
        within(self.calls.len(), NESTING, name.span, "the nesting of inlines")?;
        self.scan(body)?;
        self.calls.pop();
        Ok(())
    }

    /// Takes back the `x[i].y =` before a call. It takes the place of `return`.
    fn take_target(&mut self) -> Vec<Token> {
        let Some((_, before)) = self.output.split_last().filter(|(last, _)| last.is("=")) else {
            return Vec::new();
        };
        let mut depth = 0;
        let start = (0..before.len()).rev().find(|&at| {
            depth += i32::from(before[at].is("]")) - i32::from(before[at].is("["));
            let is_field = before[..at].last().is_some_and(|dot| dot.is("."));
            depth == 0 && before[at].class == Class::Word && !is_field
        });
        start.map(|start| self.output.split_off(start)).unwrap_or_default()
    }
}

fn definition(input: &mut Input) -> Option<(Token, Inline)> {
    let name = input.next_if(|name| name.class == Class::Word)?;
    input.next_if(|open| open.is("("))?;
    let parameters = lexer::parameters(|| input.next())?;
    let (mut body, mut depth) = (vec![input.next_if(|open| open.is("{"))?], 1);
    while depth > 0 {
        let token = input.next()?;
        depth += i32::from(token.is("{")) - i32::from(token.is("}"));
        body.push(token);
    }
    Some((name, Inline { parameters, body }))
}
