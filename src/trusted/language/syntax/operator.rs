//! Trusted. The operator symbols: their spellings and their precedence ranges.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fixity {
    Prefix,
    Infix,
    /// Infix, and `a op b op c` needs no parentheses.
    Left,
    Postfix,
}

#[derive(Debug, PartialEq, Eq)]
pub struct OperatorSymbol {
    /// The canonical one is first.
    pub spellings: &'static [&'static str],
    pub fixity: Fixity,
    low: u8,
    high: u8,
}

pub type Op = &'static OperatorSymbol;

impl OperatorSymbol {
    pub fn name(&self) -> &'static str {
        self.spellings[0]
    }

    /// Operators whose ranges overlap cannot be mixed without parentheses.
    pub fn binds_tighter_than(&self, other: Op) -> bool {
        self.low > other.high
    }

    /// Whether `self a next b` is `(self a) next b` here and for SANY, but `self (a next b)` for TLAPS.
    pub fn reaches_further_in_tlaps(&self, next: Op) -> bool {
        self.binds_tighter_than(next) && !self.stops_in_tlaps_at(next)
    }

    /// Of a prefix operator. TLAPS gives three of them a lower precedence than SANY does.
    pub(super) fn stops_in_tlaps_at(&self, next: Op) -> bool {
        match self.name() {
            "SUBSET" | "UNION" => next.high < 8,
            "DOMAIN" => next.high < 9,
            _ => self.binds_tighter_than(next),
        }
    }
}

const fn op(fixity: Fixity, low: u8, high: u8, spellings: &'static [&str]) -> OperatorSymbol {
    OperatorSymbol { spellings, fixity, low, high }
}

use Fixity::{Infix, Left, Postfix, Prefix};

/// What `-` is where an operand is expected.
pub(crate) const NEGATIVE: OperatorSymbol = op(Prefix, 12, 12, &["-."]);

pub static OPERATORS: &[OperatorSymbol] = &[
    NEGATIVE,
    op(Prefix, 4, 4, &["~", "\\lnot", "\\neg", "¬"]),
    op(Prefix, 4, 15, &["[]", "□"]),
    op(Prefix, 4, 15, &["<>", "◇"]),
    op(Prefix, 4, 15, &["ENABLED"]),
    op(Prefix, 4, 15, &["UNCHANGED"]),
    op(Prefix, 10, 13, &["SUBSET"]),
    op(Prefix, 10, 13, &["UNION"]),
    op(Prefix, 10, 13, &["DOMAIN"]),
    op(Postfix, 15, 15, &["'"]),
    op(Postfix, 15, 15, &["^+", "⁺"]),
    op(Postfix, 15, 15, &["^*"]),
    op(Postfix, 15, 15, &["^#"]),
    op(Infix, 1, 1, &["=>", "⇒", "⟹"]),
    op(Infix, 2, 2, &["<=>", "\\equiv", "≡", "⇔", "⟺"]),
    op(Infix, 2, 2, &["~>", "↝", "⇝"]),
    op(Infix, 2, 2, &["-+->", "⇸", "⥅"]),
    op(Left, 3, 3, &["/\\", "\\land", "∧"]),
    op(Left, 3, 3, &["\\/", "\\lor", "∨"]),
    op(Infix, 5, 5, &["="]),
    op(Infix, 5, 5, &["#", "/=", "≠"]),
    op(Infix, 5, 5, &["\\in", "∈"]),
    op(Infix, 5, 5, &["\\notin", "∉"]),
    op(Infix, 5, 5, &["<"]),
    op(Infix, 5, 5, &[">"]),
    op(Infix, 5, 5, &["<=", "=<", "\\leq", "≤"]),
    op(Infix, 5, 5, &[">=", "\\geq", "≥"]),
    op(Infix, 5, 5, &["\\subseteq", "⊆"]),
    op(Infix, 5, 5, &["\\subset", "⊂"]),
    op(Infix, 5, 5, &["\\supseteq", "⊇"]),
    op(Infix, 5, 5, &["\\supset", "⊃"]),
    op(Infix, 5, 5, &["\\sqsubseteq", "⊑"]),
    op(Infix, 5, 5, &["\\sqsubset", "⊏"]),
    op(Infix, 5, 5, &["\\sqsupseteq", "⊒"]),
    op(Infix, 5, 5, &["\\sqsupset", "⊐"]),
    op(Infix, 5, 5, &["\\prec", "≺"]),
    op(Infix, 5, 5, &["\\preceq", "⪯"]),
    op(Infix, 5, 5, &["\\succ", "≻"]),
    op(Infix, 5, 5, &["\\succeq", "⪰"]),
    op(Infix, 5, 5, &["\\ll", "≪"]),
    op(Infix, 5, 5, &["\\gg", "≫"]),
    op(Infix, 5, 5, &["\\sim", "∼"]),
    op(Infix, 5, 5, &["\\simeq", "≃"]),
    op(Infix, 5, 5, &["\\approx", "≈"]),
    op(Infix, 5, 5, &["\\asymp", "≍"]),
    op(Infix, 5, 5, &["\\cong", "≅"]),
    op(Infix, 5, 5, &["\\doteq", "≐"]),
    op(Infix, 5, 5, &["\\propto", "∝"]),
    op(Infix, 5, 5, &["|-", "⊢"]),
    op(Infix, 5, 5, &["|=", "⊨"]),
    op(Infix, 5, 5, &["-|", "⊣"]),
    op(Infix, 5, 5, &["=|", "⫤"]),
    op(Infix, 5, 5, &[":=", "≔"]),
    op(Infix, 5, 5, &["::=", "⩴"]),
    op(Left, 5, 14, &["\\cdot", "⋅"]),
    op(Left, 6, 6, &["@@"]),
    op(Infix, 7, 7, &[":>"]),
    op(Infix, 7, 7, &["<:"]),
    op(Infix, 8, 8, &["\\"]),
    op(Left, 8, 8, &["\\cup", "\\union", "∪"]),
    op(Left, 8, 8, &["\\cap", "\\intersect", "∩"]),
    op(Infix, 9, 9, &["..", "‥"]),
    op(Infix, 9, 9, &["...", "…"]),
    op(Infix, 9, 13, &["!!", "‼"]),
    op(Left, 9, 13, &["##"]),
    op(Left, 9, 13, &["$"]),
    op(Left, 9, 13, &["$$"]),
    op(Left, 9, 13, &["??", "⁇"]),
    op(Left, 9, 13, &["\\sqcap", "⊓"]),
    op(Left, 9, 13, &["\\sqcup", "⊔"]),
    op(Left, 9, 13, &["\\uplus", "⊎"]),
    op(Infix, 9, 14, &["\\wr", "≀"]),
    op(Left, 10, 10, &["+"]),
    op(Left, 10, 10, &["++"]),
    op(Left, 10, 10, &["(+)", "\\oplus", "⊕"]),
    op(Infix, 10, 11, &["%"]),
    op(Left, 10, 11, &["%%"]),
    op(Left, 10, 11, &["|"]),
    op(Left, 10, 11, &["||", "‖"]),
    op(Left, 10, 13, &["\\X", "\\times", "×"]),
    op(Left, 11, 11, &["-"]),
    op(Left, 11, 11, &["--"]),
    op(Left, 11, 11, &["(-)", "\\ominus", "⊖"]),
    op(Left, 13, 13, &["*"]),
    op(Left, 13, 13, &["**"]),
    op(Left, 13, 13, &["&"]),
    op(Left, 13, 13, &["&&"]),
    op(Left, 13, 13, &["\\o", "\\circ", "∘"]),
    op(Left, 13, 13, &["(.)", "\\odot", "⊙"]),
    op(Left, 13, 13, &["(\\X)", "\\otimes", "⊗"]),
    op(Left, 13, 13, &["\\bigcirc", "◯"]),
    op(Left, 13, 13, &["\\bullet", "●"]),
    op(Left, 13, 13, &["\\star", "⋆"]),
    op(Infix, 13, 13, &["/"]),
    op(Infix, 13, 13, &["//"]),
    op(Infix, 13, 13, &["\\div", "÷"]),
    op(Infix, 13, 13, &["(/)", "\\oslash", "⊘"]),
    op(Infix, 14, 14, &["^"]),
    op(Infix, 14, 14, &["^^"]),
];
