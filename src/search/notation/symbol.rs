//! Untrusted. The operator symbols that we write, as rows of the parser's table, and the keywords.

use language::syntax::operator::OPERATORS;
pub use language::syntax::operator::Op as Symbol;

pub const NOT: Symbol = known("~");
pub const AND: Symbol = known("/\\");
pub const OR: Symbol = known("\\/");
pub const IMPLIES: Symbol = known("=>");
pub const EQUIVALENT: Symbol = known("<=>");
pub const PRIME: Symbol = known("'");
pub const ALWAYS: Symbol = known("[]");
pub const EVENTUALLY: Symbol = known("<>");
pub const LEADS_TO: Symbol = known("~>");
pub const EQUAL: Symbol = known("=");
pub const UNEQUAL: Symbol = known("#");
pub const LESS: Symbol = known("<");
pub const AT_MOST: Symbol = known("<=");
pub const GREATER: Symbol = known(">");
pub const AT_LEAST: Symbol = known(">=");
pub const IN: Symbol = known("\\in");
pub const NOT_IN: Symbol = known("\\notin");
pub const CUP: Symbol = known("\\cup");
pub const UNION: Symbol = known("UNION");
pub const UNCHANGED: Symbol = known("UNCHANGED");
pub const INTERVAL: Symbol = known("..");
pub const PRODUCT: Symbol = known("\\X");
pub const NEGATIVE: Symbol = known("-.");
pub const PLUS: Symbol = known("+");
pub const MINUS: Symbol = known("-");
pub const TIMES: Symbol = known("*");
pub const DIVIDE: Symbol = known("\\div");
pub const MODULO: Symbol = known("%");
pub const POWER: Symbol = known("^");

pub fn named(name: &str) -> Option<Symbol> {
    OPERATORS.iter().find(|symbol| symbol.name() == name)
}

/// As [`named`], but a name that the parser lacks does not compile.
const fn known(name: &str) -> Symbol {
    let mut row = 0;
    // `==` is not `const`, and no two symbols differ only in case.
    while !OPERATORS[row].spellings[0].eq_ignore_ascii_case(name) {
        row += 1;
    }
    &OPERATORS[row]
}

pub fn is_keyword(name: &str) -> bool {
    const KEYWORDS: &str = "ACTION ASSUME ASSUMPTION AXIOM BOOLEAN BY CASE CHOOSE CONSTANT CONSTANTS \
        COROLLARY DEF DEFINE DEFS DOMAIN ELSE ENABLED EXCEPT EXTENDS FALSE HAVE HIDE IF IN INSTANCE \
        LAMBDA LEMMA LET LOCAL MODULE NEW OBVIOUS OMITTED ONLY OTHER PICK PROOF PROPOSITION PROVE QED \
        RECURSIVE STATE STRING SUBSET SUFFICES TAKE TEMPORAL THEN THEOREM TRUE UNCHANGED UNION USE \
        VARIABLE VARIABLES WITH WITNESS";
    KEYWORDS.split(' ').any(|keyword| keyword == name)
}
