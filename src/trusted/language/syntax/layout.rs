//! Trusted. Makes explicit what TLA+ says by position, so that an LALR(1) grammar can read it.
//!
//! The pass opens and closes bulleted lists, `CASE` expressions and proof levels, marks where each
//! definition starts, and tells apart the uses of a token that has several.

use super::operator::{NEGATIVE, Op};
use super::token::{Lexeme, StepLevel, StepName, Token};
use crate::source::{SourceId, Span};
use crate::{Diagnostic, limits};

/// A token between its offsets.
pub type Spanned<'s> = (u32, Token<'s>, u32);

/// The error is a text that nests too deeply to be read further.
pub fn lay_out<'s>(
    source: SourceId,
    text: &'s str,
    lexemes: &[Lexeme<'s>],
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<Vec<Spanned<'s>>, Diagnostic> {
    let mut layout = Layout {
        source,
        text,
        diagnostics,
        output: Vec::with_capacity(lexemes.len() * 5 / 4),
        frames: Vec::new(),
        proofs: Vec::new(),
        modules: 0,
        clause: Clause::Other,
    };
    let starts = definition_starts(lexemes);
    for (index, &lexeme) in lexemes.iter().enumerate() {
        if starts[index] {
            layout.begin_definition(lexeme);
        }
        let next = match lexemes.get(index + 1) {
            Some(_) if starts[index + 1] => Token::BeginDefinition,
            Some(next) => next.token,
            None => Token::EndModule,
        };
        layout.read(lexeme, next);
        if layout.frames.len() + layout.proofs.len() + layout.modules > limits::DEPTH {
            return Err(limits::too_deep(layout.span(lexeme)));
        }
    }
    Ok(layout.output)
}

/// For each token, whether it is the first of the left side of a `==`.
fn definition_starts(lexemes: &[Lexeme]) -> Vec<bool> {
    use Token::*;
    let mut starts = vec![false; lexemes.len()];
    let mut open = Vec::new();
    let mut last_opened = 0;
    for (index, lexeme) in lexemes.iter().enumerate() {
        match lexeme.token {
            LeftParen | LeftBracket => open.push(index),
            RightParen | RightBracket | RightBracketSub => last_opened = open.pop().unwrap_or(0),
            Defines => {
                let back =
                    |by| index.checked_sub(by).map_or(Invalid, |at: usize| lexemes[at].token);
                let start = match (back(3), back(2), back(1)) {
                    (_, _, RightParen | RightBracket) => last_opened.saturating_sub(1),
                    (Identifier(_), Infix(_), Identifier(_)) => index - 3,
                    // The symbol ends the unit before.
                    (Def | Comma | Gets | Bang, Prefix(_), Identifier(_)) => index - 1,
                    (_, Prefix(_), Identifier(_)) | (_, Identifier(_), Postfix(_)) => index - 2,
                    (_, _, Identifier(_)) => index - 1,
                    _ => continue,
                };
                starts[start] = matches!(lexemes[start].token, Identifier(_) | Prefix(_));
            }
            _ => {}
        }
    }
    starts
}

/// A construct that has begun and not ended.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Construct {
    // These wait for a token of their own.
    Bracket,
    If,
    Let,
    Binder,
    Sequent,
    CaseGuard,
    // These end where the expression around them does.
    List(Op),
    CaseValue,
    CaseOther,
    /// What follows `ELSE`, `IN`, a binder's `:` or a label.
    Tail,
}

impl Construct {
    fn is_open_ended(self) -> bool {
        matches!(self, Self::List(_) | Self::CaseValue | Self::CaseOther | Self::Tail)
    }
}

#[derive(Clone, Copy)]
struct Frame<'s> {
    construct: Construct,
    /// The first bullet of the innermost list. Every token of an item is to its right.
    margin: Option<Lexeme<'s>>,
}

struct ProofLevel {
    number: u32,
    reached_qed: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Clause {
    /// After `DEF`, where every symbol is a name.
    Def,
    /// A step that makes definitions, where one more does not end the proof.
    Define,
    Other,
}

struct Layout<'s, 'd> {
    source: SourceId,
    text: &'s str,
    diagnostics: &'d mut Vec<Diagnostic>,
    output: Vec<Spanned<'s>>,
    frames: Vec<Frame<'s>>,
    proofs: Vec<ProofLevel>,
    modules: usize,
    clause: Clause,
}

impl<'s> Layout<'s, '_> {
    fn read(&mut self, mut lexeme: Lexeme<'s>, next: Token<'s>) {
        let written = &self.text[lexeme.start as usize..lexeme.end as usize];
        let names_field = self.previous() == Token::Dot
            || next == Token::MapsTo
                && matches!(self.previous(), Token::LeftBracket | Token::Comma);
        if names_field && written.bytes().all(|byte| byte.is_ascii_uppercase() || byte == b'_') {
            lexeme.token = Token::Identifier(written);
        }
        let token = match self.outline(lexeme) {
            Some(token) => token,
            None if self.align(lexeme) => Token::Bullet,
            None => self.expression(lexeme, next),
        };
        self.output.push((lexeme.start, token, lexeme.end));
    }

    /// Handles a token of the outline of a module or a proof, which ends any expression.
    fn outline(&mut self, lexeme: Lexeme<'s>) -> Option<Token<'s>> {
        use Token::*;
        let previous = self.previous();
        let starts_step = matches!(previous, BeginStep(_));
        match lexeme.token {
            Step(name) if !self.is_reference(name) => return Some(self.begin_step(name, lexeme)),
            Assume
                if starts_step
                    || matches!(
                        previous,
                        Theorem | Suffices | Defines | DoubleColon | Comma | BeginSequent
                    ) =>
            {
                self.open(Construct::Sequent);
                return Some(BeginSequent);
            }
            Case if starts_step => return Some(CaseStep),
            Constant | Variable if matches!(previous, BeginSequent | Comma | New) => {}
            Instance if previous == Defines => {}
            Use | Hide | Instance if starts_step => {}
            Define => self.clause = Clause::Define,
            Qed => self.proofs.last_mut().into_iter().for_each(|level| level.reached_qed = true),
            Proof | By | Obvious | Omitted => self.close_to(0),
            Def => {
                self.close_to(0);
                self.clause = Clause::Def;
            }
            Recursive => self.end_definition(),
            BeginModule | EndModule | Separator | Extends | Constant | Variable | Assume
            | Assumption | Axiom | Theorem | Local | Instance | Use | Hide => {
                self.end_unit();
                match lexeme.token {
                    BeginModule => self.modules += 1,
                    EndModule => self.modules -= 1,
                    _ => {}
                }
            }
            _ => return None,
        }
        Some(lexeme.token)
    }

    fn is_reference(&self, name: StepName) -> bool {
        let ends_step = self.after_operand()
            || matches!(
                self.previous(),
                Token::Proof | Token::Obvious | Token::Omitted | Token::Qed | Token::Invalid
            );
        !(ends_step || name.dotted || name.label.is_empty() || name.level == StepLevel::Deeper)
    }

    fn begin_step(&mut self, name: StepName<'s>, lexeme: Lexeme<'s>) -> Token<'s> {
        self.close_to(0);
        self.clause = Clause::Other;
        let deeper = self.proofs.last().map_or(0, |level| level.number.saturating_add(1));
        let number = match name.level {
            StepLevel::Number(number) => number,
            StepLevel::Deeper => deeper,
            StepLevel::Same if self.previous() == Token::Proof => deeper,
            StepLevel::Same => {
                let unfinished = self.proofs.iter().rfind(|level| !level.reached_qed);
                unfinished.or(self.proofs.first()).map_or(0, |level| level.number)
            }
        };
        while self.proofs.pop_if(|level| level.number > number).is_some() {
            self.insert_after(Token::EndProof);
        }
        if self.proofs.last().is_none_or(|level| level.number < number) {
            self.proofs.push(ProofLevel { number, reached_qed: false });
            self.output.push((lexeme.start, Token::BeginProof, lexeme.start));
        }
        Token::BeginStep((number, name))
    }

    fn begin_definition(&mut self, first: Lexeme<'s>) {
        if matches!(self.previous(), Token::BeginStep(_)) {
            self.clause = Clause::Define;
        }
        self.end_definition();
        self.output.push((first.start, Token::BeginDefinition, first.start));
    }

    /// Ends what precedes a definition: the one before it in a `LET` or a step, or else a unit.
    fn end_definition(&mut self) {
        match self.frames.iter().rposition(|frame| frame.construct == Construct::Let) {
            Some(position) => self.close_to(position + 1),
            None if self.clause == Clause::Define => self.close_to(0),
            None => self.end_unit(),
        }
    }

    fn end_unit(&mut self) {
        self.close_to(0);
        self.clause = Clause::Other;
        while self.proofs.pop().is_some() {
            self.insert_after(Token::EndProof);
        }
    }

    /// Closes the lists that the token is not inside, and tells whether it is a list's next bullet.
    fn align(&mut self, lexeme: Lexeme<'s>) -> bool {
        while let Some(&Frame { construct, margin: Some(bullet) }) = self.frames.last() {
            if lexeme.column > bullet.column {
                break;
            }
            if !construct.is_open_ended() {
                self.misaligned(lexeme, bullet);
                break;
            }
            if matches!(construct, Construct::List(_))
                && (lexeme.column, lexeme.token) == (bullet.column, bullet.token)
            {
                return true;
            }
            self.close();
        }
        false
    }

    fn misaligned(&mut self, lexeme: Lexeme, bullet: Lexeme) {
        let message = "an item of a bulleted list ends before its expression is complete";
        let error = Diagnostic::error("tlacert::syntax::indentation", message)
            .label(self.span(lexeme), "this is not to the right of the bullet")
            .label(self.span(bullet), "the list starts here")
            .help("indent the line further, or close what is still open before it");
        limits::keep(self.diagnostics, error);
        // One report is enough for the construct.
        if let Some(frame) = self.frames.last_mut() {
            frame.margin = None;
        }
    }

    fn expression(&mut self, lexeme: Lexeme<'s>, next: Token<'s>) -> Token<'s> {
        use Token::*;
        let selects = self.previous() == Bang;
        match lexeme.token {
            Step(name) => return StepReference(name),
            Prefix(op) | Infix(op) | Postfix(op) => return self.operator(op, lexeme, next),
            LeftAngle if selects => return SelectLeft,
            RightAngle if selects => return SelectRight,
            Colon if selects => return SelectBody,
            LeftParen | LeftBracket | LeftBrace | LeftAngle => self.open(Construct::Bracket),
            If => self.open(Construct::If),
            Let => self.open(Construct::Let),
            Case => self.open(Construct::CaseGuard),
            DoubleColon => self.open(Construct::Tail),
            Forall | Exists | TemporalForall | TemporalExists | Choose | Lambda | Pick => {
                self.open(Construct::Binder);
            }
            RightParen | RightBracket | RightBracketSub | RightBrace | RightAngle
            | RightAngleSub => {
                self.end_expression();
                self.frames.pop_if(|frame| frame.construct == Construct::Bracket);
            }
            Else => self.proceed(Construct::If, Construct::Tail),
            In => self.proceed(Construct::Let, Construct::Tail),
            Colon => self.proceed(Construct::Binder, Construct::Tail),
            Prove => self.proceed(Construct::Sequent, Construct::Tail),
            Arrow if self.previous() == Other => {
                self.proceed(Construct::CaseGuard, Construct::CaseOther);
            }
            Arrow => self.proceed(Construct::CaseGuard, Construct::CaseValue),
            Comma | Then | MapsTo | Except => self.end_expression(),
            _ => {}
        }
        lexeme.token
    }

    fn operator(&mut self, op: Op, lexeme: Lexeme<'s>, next: Token<'s>) -> Token<'s> {
        use Token::*;
        if self.after_operand() {
            return match op.name() {
                "=" => Equal(op),
                "\\in" => Member(op),
                "[]" => self.next_arm(),
                _ => lexeme.token,
            };
        }
        let has_no_operand = match next {
            Comma | RightParen | Gets => true,
            BeginDefinition | EndModule | Separator | In | Local | Instance | Theorem | Assume
            | Constant | Variable | Recursive | Step(_) => self.previous() == Gets,
            _ => false,
        };
        if has_no_operand || self.previous() == Bang || self.clause == Clause::Def {
            return Symbol(op);
        }
        match (op.name(), lexeme.token) {
            ("/\\" | "\\/", _) => {
                self.frames.push(Frame { construct: Construct::List(op), margin: Some(lexeme) });
                BeginList(op)
            }
            ("-", _) => Prefix(&NEGATIVE),
            (_, Prefix(_)) => lexeme.token,
            _ => Symbol(op),
        }
    }

    /// A `[]` belongs to the innermost `CASE` that can take another arm.
    fn next_arm(&mut self) -> Token<'s> {
        while let Some(frame) = self.frames.last_mut() {
            match frame.construct {
                Construct::CaseValue => {
                    frame.construct = Construct::CaseGuard;
                    break;
                }
                construct if construct.is_open_ended() => self.close(),
                _ => break,
            }
        }
        Token::CaseBar
    }

    fn previous(&self) -> Token<'s> {
        self.output.last().map_or(Token::Invalid, |&(_, token, _)| token)
    }

    fn after_operand(&self) -> bool {
        use Token::*;
        matches!(
            self.previous(),
            Identifier(_)
                | Number(_)
                | Decimal(_)
                | String(_)
                | Symbol(_)
                | Postfix(_)
                | StepReference(_)
                | RightParen
                | RightBracket
                | RightBrace
                | RightAngle
                | At
                | Underscore
                | EndList
                | EndCase
                | SelectLeft
                | SelectRight
                | SelectBody
        )
    }

    fn open(&mut self, construct: Construct) {
        let margin = self.frames.last().and_then(|frame| frame.margin);
        self.frames.push(Frame { construct, margin });
    }

    /// Ends an expression, and moves the construct around it to its next part.
    fn proceed(&mut self, from: Construct, to: Construct) {
        self.end_expression();
        if let Some(frame) = self.frames.last_mut().filter(|frame| frame.construct == from) {
            frame.construct = to;
        }
    }

    fn end_expression(&mut self) {
        while self.frames.last().is_some_and(|frame| frame.construct.is_open_ended()) {
            self.close();
        }
    }

    fn close_to(&mut self, depth: usize) {
        while self.frames.len() > depth {
            self.close();
        }
    }

    fn close(&mut self) {
        match self.frames.pop().map(|frame| frame.construct) {
            Some(Construct::List(_)) => self.insert_after(Token::EndList),
            Some(Construct::CaseValue | Construct::CaseOther) => self.insert_after(Token::EndCase),
            _ => {}
        }
    }

    fn insert_after(&mut self, token: Token<'s>) {
        let end = self.output.last().map_or(0, |&(_, _, end)| end);
        self.output.push((end, token, end));
    }

    fn span(&self, lexeme: Lexeme) -> Span {
        Span { source: self.source, start: lexeme.start, end: lexeme.end }
    }
}
