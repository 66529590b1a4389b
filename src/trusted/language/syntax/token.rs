//! Trusted. The tokens of TLA+, and those that the layout pass adds.

use super::operator::Op;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StepLevel {
    Number(u32),
    /// `<*>`
    Same,
    /// `<+>`
    Deeper,
}

/// `<1>a.`
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StepName<'s> {
    pub level: StepLevel,
    /// Empty for a step that has only a level.
    pub label: &'s str,
    pub dotted: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token<'s> {
    Identifier(&'s str),
    /// A radix, and digits.
    Number((u32, &'s str)),
    Decimal(&'s str),
    /// The text between the quotes, with its escapes.
    String(&'s str),
    Step(StepName<'s>),
    Prefix(Op),
    Infix(Op),
    Postfix(Op),
    /// Already reported.
    Invalid,

    BeginModule,
    EndModule,
    Separator,
    LeftParen,
    RightParen,
    LeftBracket,
    RightBracket,
    RightBracketSub,
    LeftBrace,
    RightBrace,
    LeftAngle,
    RightAngle,
    RightAngleSub,
    Comma,
    Colon,
    DoubleColon,
    Dot,
    Bang,
    At,
    Underscore,
    Defines,
    Arrow,
    MapsTo,
    Gets,
    Forall,
    Exists,
    TemporalForall,
    TemporalExists,
    WeakFair,
    StrongFair,

    Action,
    Assume,
    Assumption,
    Axiom,
    By,
    Case,
    Choose,
    Constant,
    Def,
    Define,
    Else,
    Except,
    Extends,
    Have,
    Hide,
    If,
    In,
    Instance,
    Lambda,
    Let,
    Local,
    Module,
    New,
    Obvious,
    Omitted,
    Only,
    Other,
    Pick,
    Proof,
    Prove,
    Qed,
    Recursive,
    State,
    Suffices,
    Take,
    Temporal,
    Then,
    Theorem,
    Use,
    Variable,
    With,
    Witness,

    // The rest come from the layout pass.
    /// `=`, which `EXCEPT` uses too.
    Equal(Op),
    /// `\in`, which bounds use too.
    Member(Op),
    /// An operator symbol used as a name.
    Symbol(Op),
    StepReference(StepName<'s>),
    /// With the level as a number, and the name as written.
    BeginStep((u32, StepName<'s>)),
    BeginDefinition,
    /// The `ASSUME` of `ASSUME ... PROVE`.
    BeginSequent,
    /// The first bullet of a list.
    BeginList(Op),
    Bullet,
    EndList,
    /// The `CASE` of a proof step.
    CaseStep,
    /// The `[]` between two arms.
    CaseBar,
    EndCase,
    BeginProof,
    EndProof,
    /// `<<` after `!`.
    SelectLeft,
    /// `>>` after `!`.
    SelectRight,
    /// `:` after `!`.
    SelectBody,
}

/// A token where it stands in the text.
#[derive(Clone, Copy, Debug)]
pub struct Lexeme<'s> {
    pub token: Token<'s>,
    pub start: u32,
    pub end: u32,
    /// From 1, in characters. A tab advances to the next multiple of 8.
    pub column: u32,
}
