//! Untrusted. Tokens to the grammar's terminals.
//!
//! It tells the kinds of names apart, reads `ltl` blocks in their own notation, and leaves exactly one
//! `;` between two statements, whether `;`, `->`, a line break or a closing brace separated them.

use rustc_hash::FxHashSet;

use super::lexer::{Class, Token};
use super::tree::{NEVER, Probe};
use crate::promela::operator::{Binary, Unary};
use crate::promela::refusal::{NESTING, Result, malformed, unsupported, within};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Terminal<'t> {
    Fixed(&'t str),
    Name,
    TypeName,
    ProcessName,
    Number(i32),
    Text,
    Type,
    /// Whether it is `hidden`.
    Visibility(bool),
    Probe(Probe),
    Infix(Binary),
    Prefix(Unary),
    /// Whether Spin reads it as a list of assignments, which it does if all its parts are plain.
    Select(bool),
    Exclusive,
}

const KEYWORDS: [&str; 26] = [
    "active", "assert", "atomic", "break", "d_step", "do", "else", "eval", "fi", "for", "goto",
    "if", "init", "ltl", "mtype", "od", "of", "printf", "printm", "proctype", "provided", "return",
    "run", "timeout", "typedef", "unless",
];

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Region {
    #[default]
    Top,
    /// The body of a process or a `typedef`, or its heading.
    Sequence,
    Ltl,
}

#[derive(Default)]
struct Layout<'t> {
    region: Region,
    braces: usize,
    parentheses: usize,
    nesting: usize,
    awaits_in: bool,
    typedefs: FxHashSet<&'t str>,
    proctypes: FxHashSet<&'t str>,
    output: Vec<(Terminal<'t>, &'t Token)>,
}

/// Each terminal with its token. A separator that was not written has the token before it.
pub(super) fn terminals(tokens: &[Token]) -> Result<Vec<(Terminal<'_>, &Token)>> {
    let declared = tokens.windows(2).filter(|pair| pair[0].is("proctype"));
    let all_proctypes: FxHashSet<&str> = declared.map(|pair| &*pair[1].text).collect();
    let mut layout = Layout::default();
    for (at, token) in tokens.iter().enumerate() {
        let after = &tokens[at + 1..];
        // A claim's own name plays no part.
        if tokens[..at].last().is_some_and(|before| before.is(NEVER)) && token.class != Class::Mark
        {
            continue;
        }
        let terminal = match layout.classify(token, after)? {
            Terminal::Name
                if all_proctypes.contains(&*token.text) && layout.is_remote(token, after) =>
            {
                Terminal::ProcessName
            }
            terminal => terminal,
        };
        layout.separate(terminal, token);
        layout.track(terminal, token)?;
    }
    Ok(layout.output)
}

impl<'t> Layout<'t> {
    fn classify(&mut self, token: &'t Token, after: &[Token]) -> Result<Terminal<'t>> {
        let text = &*token.text;
        if let Some(terminal) =
            temporal(text).filter(|_| self.region == Region::Ltl && self.braces > 0)
        {
            return Ok(terminal);
        }
        if let Some((what, help)) = refused(text) {
            return Err(unsupported(token.span, &format!("{what} (`{text}`)"), help));
        }
        let previous = self.output.last().map(|&(terminal, _)| terminal);
        Ok(match (token.class, text) {
            (Class::Number | Class::Character, _) => {
                let help = "write a whole number of at most 32 bits, or one ASCII character";
                let wrong = || malformed(token.span, "this constant cannot be read", help);
                Terminal::Number(number(text).ok_or_else(wrong)?)
            }
            (Class::Text, _) => Terminal::Text,
            (Class::Mark, _) => infix(text).map_or(Terminal::Fixed(text), Terminal::Infix),
            // It has the form of `init`, and is told apart by its name.
            (_, NEVER) => Terminal::Fixed("init"),
            (_, "true" | "skip") => Terminal::Number(1),
            (_, "false") => Terminal::Number(0),
            (_, "bit" | "bool" | "byte" | "pid" | "short" | "int" | "unsigned" | "chan") => {
                Terminal::Type
            }
            (_, "hidden" | "show" | "local") => Terminal::Visibility(text == "hidden"),
            (_, "xr" | "xs") => Terminal::Exclusive,
            (_, "len") => Terminal::Probe(Probe::Length),
            (_, "empty") => Terminal::Probe(Probe::Empty),
            (_, "nempty") => Terminal::Probe(Probe::NotEmpty),
            (_, "full") => Terminal::Probe(Probe::Full),
            (_, "nfull") => Terminal::Probe(Probe::NotFull),
            (_, "select") => Terminal::Select(token.inlining == 0 && is_plain_range(after)),
            (_, "in") if self.awaits_in && previous != Some(Terminal::Fixed("(")) => {
                Terminal::Fixed(text)
            }
            _ if KEYWORDS.contains(&text) => Terminal::Fixed(text),
            _ if previous == Some(Terminal::Fixed("proctype")) => {
                self.proctypes.insert(text);
                Terminal::ProcessName
            }
            _ if previous == Some(Terminal::Fixed("typedef")) || self.typedefs.contains(text) => {
                self.typedefs.insert(text);
                Terminal::TypeName
            }
            _ => Terminal::Name,
        })
    }

    /// Whether the name of a proctype starts a remote reference. Until the proctype is declared,
    /// `name:` is a label.
    fn is_remote(&self, name: &Token, after: &[Token]) -> bool {
        let mut depth = 0;
        let next = after.iter().take(1_000).find(|token| {
            let before = depth;
            depth += i32::from(token.is("[")) - i32::from(token.is("]"));
            before == 0 && depth == 0
        });
        let is_declared = self.region == Region::Ltl || self.proctypes.contains(&*name.text);
        next.is_some_and(|next| next.is("@") || (next.is(":") && is_declared))
    }

    fn separate(&mut self, terminal: Terminal<'t>, token: &'t Token) {
        use Terminal::Fixed;
        let is_inside = self.braces > 0 && self.region != Region::Top && self.parentheses == 0;
        let terminal = if is_inside && terminal == Fixed("->") { Fixed(";") } else { terminal };
        match (self.output.last().copied(), terminal) {
            (Some((Fixed(";" | "{" | "::"), _)), Fixed(";")) => return,
            (Some((Fixed(";"), _)), Fixed("}" | "::" | "fi" | "od" | ")")) => {
                self.output.pop();
            }
            (Some((last, before)), _) if is_inside && self.region == Region::Sequence => {
                let is_complete = matches!(last, Fixed("}" | "else" | "fi" | "od"));
                let is_broken = token.starts_line && can_end(last);
                if (is_complete || is_broken) && can_start(terminal) {
                    self.output.push((Fixed(";"), before));
                }
            }
            _ => {}
        }
        self.output.push((terminal, token));
    }

    fn track(&mut self, terminal: Terminal, token: &Token) -> Result<()> {
        let Terminal::Fixed(text) = terminal else { return Ok(()) };
        match text {
            "proctype" | "init" | "typedef" => self.region = Region::Sequence,
            "ltl" => self.region = Region::Ltl,
            "for" => self.awaits_in = true,
            "in" | ":" => self.awaits_in = false,
            "(" => self.parentheses += 1,
            ")" => self.parentheses = self.parentheses.saturating_sub(1),
            "{" => self.braces += 1,
            "}" if self.braces <= 1 => (self.braces, self.region) = (0, Region::Top),
            "}" => self.braces -= 1,
            _ => {}
        }
        match text {
            "(" | "[" | "{" | "if" | "do" => self.nesting += 1,
            ")" | "]" | "}" | "fi" | "od" => self.nesting = self.nesting.saturating_sub(1),
            _ => {}
        }
        within(self.nesting, NESTING, token.span, "the nesting of brackets and statements")
    }
}

fn can_end(terminal: Terminal) -> bool {
    use Terminal::*;
    matches!(terminal, Name | Number(_) | Fixed(")" | "]" | "break" | "timeout" | "++" | "--"))
}

fn can_start(terminal: Terminal) -> bool {
    match terminal {
        Terminal::Fixed("(" | "{" | "!" | "!!" | "-" | "~") => true,
        Terminal::Fixed("fi" | "od" | "of" | "unless") | Terminal::Infix(_) => false,
        Terminal::Fixed(text) => KEYWORDS.contains(&text),
        _ => true,
    }
}

fn is_plain_range(after: &[Token]) -> bool {
    let [_, name, colon, low, _, high, close, ..] = after else { return false };
    let are_numbers = low.class == Class::Number && high.class == Class::Number;
    !name.text.contains('_') && colon.is(":") && are_numbers && close.is(")")
}

/// As in Spin, a number of 32 bits wraps around, and a leading zero does not mean octal.
fn number(text: &str) -> Option<i32> {
    let value = match text.as_bytes() {
        br"'\n'" => 10,
        br"'\r'" => 13,
        br"'\t'" => 9,
        br"'\f'" => 12,
        [b'\'', b'\\', character, b'\''] | [b'\'', character, b'\''] => u32::from(*character),
        [b'0', b'x' | b'X', ..] => u32::from_str_radix(&text[2..], 16).ok()?,
        _ => text.parse().ok()?,
    };
    Some(value.cast_signed())
}

/// All but `-`, `<` and `>`, which have other uses too.
fn infix(text: &str) -> Option<Binary> {
    Some(match text {
        "||" => Binary::Or,
        "&&" => Binary::And,
        "|" => Binary::BitOr,
        "^" => Binary::BitXor,
        "&" => Binary::BitAnd,
        "==" => Binary::Equal,
        "!=" => Binary::Unequal,
        "<=" => Binary::AtMost,
        ">=" => Binary::AtLeast,
        "<<" => Binary::ShiftLeft,
        ">>" => Binary::ShiftRight,
        "+" => Binary::Add,
        "*" => Binary::Multiply,
        "/" => Binary::Divide,
        "%" => Binary::Remainder,
        _ => return None,
    })
}

fn temporal(text: &str) -> Option<Terminal<'static>> {
    Some(match text {
        "[]" | "always" => Terminal::Prefix(Unary::Always),
        "<>" | "eventually" => Terminal::Prefix(Unary::Eventually),
        "X" | "next" => Terminal::Prefix(Unary::Next),
        "U" | "until" | "stronguntil" => Terminal::Infix(Binary::Until),
        "W" | "weakuntil" => Terminal::Infix(Binary::WeakUntil),
        "V" | "release" => Terminal::Infix(Binary::Release),
        "->" | "implies" => Terminal::Infix(Binary::Implies),
        "<->" | "equivalent" => Terminal::Infix(Binary::Equivalent),
        "/\\" => Terminal::Infix(Binary::And),
        "\\/" => Terminal::Infix(Binary::Or),
        _ => return None,
    })
}

/// What an unsupported keyword stands for, and what to do instead.
fn refused(word: &str) -> Option<(&'static str, &'static str)> {
    Some(match word {
        "c_code" | "c_expr" | "c_decl" | "c_state" | "c_track" => {
            ("embedded C", "write it in Promela, inside a `d_step`")
        }
        "priority" | "get_priority" | "set_priority" | "_priority" => {
            ("process priority", "say when a process may run with a `provided` clause")
        }
        "trace" | "notrace" => ("a trace assertion", "use `assert` or an `ltl` block"),
        "np_" => ("the test for non-progress", "write `[]<>` of the labels in an `ltl` block"),
        "enabled" | "pc_value" => {
            ("this view of a process", "test a label, as in `name[pid]@label`")
        }
        "D_proctype" => ("a deterministic proctype", "write `proctype`"),
        "STDIN" => ("input from the terminal", "choose the values with `if` or `select`"),
        _ => return None,
    })
}
