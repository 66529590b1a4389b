//! The preprocessor computes as C's does.

use crate::{INVALID, OK, SAFETY, gives, twins};

fn choosing(condition: &str) -> String {
    format!("#if {condition}\ninit {{ skip }}\n#else\ninit {{ assert(0) }}\n#endif")
}

#[test]
fn conditions_have_the_arithmetic_of_c() {
    for fact in [
        "017 == 15 && 0x1F == 31 && 0b101 == 5 && 0 == 00 && 7uL == 7",
        "4294967295 > 0 && 0x80000000 > 0 && 65536 * 65536 > 0 && 1 << 32 > 1",
        "2147483647 + 1 > 0 && 9223372036854775807 > 0 && 0xFFFFFFFFFFFFFFFF > 0",
        "-1 > 0u && -1 / 2u > 0 && -1 >> 1u < 0 && ~0u >> 63 == 1 && (1 ? -1 : 0u) > 0",
        "-7 / 2 == -3 && -7 % 2 == -1 && +1 - -1 == 2 && !!5 == 1",
        r"'\0' == 0 && '\a' == 7 && '\101' == 'A' && '\x41' == 65 && '\\' == 92",
        "(0 && 1 / 0) == 0 && (1 || 1 / 0) && (0 ? 1 / 0 : 1) && true == 0",
        "(1 | 2 ^ 3 & 4 == 4) == 3 && 1 << 1 + 1 == 4 && 3 > 2 > 1 == 0",
    ] {
        gives(&choosing(fact), OK);
        gives(&choosing(&format!("!({fact})")), SAFETY);
    }
}

#[test]
fn what_depends_on_the_compiler_is_refused() {
    for (condition, reason) in [
        ("1 / 0", "has no value"),
        ("1 << 64", "has no value"),
        ("9223372036854775807 + 1", "has no value"),
        ("08", "cannot be read"),
        (r"'\377'", "cannot be read"),
        ("(1 -> 2 : 3)", "`->` cannot be here"),
        ("linux", "depends on the C compiler"),
        ("defined(__STDC__)", "depends on the C compiler"),
    ] {
        gives(&choosing(condition), INVALID).says(reason);
    }
    gives(&choosing("!defined __QUEUE_H__"), OK);
}

#[test]
fn elifdef_is_a_branch() {
    twins(
        "#define A\n#if 0\n#«elifndef|elifdef» A\ninit { assert(0) }\n#else\ninit { skip }\n#endif",
        SAFETY,
    );
}

#[test]
fn a_backslash_joins_lines_before_anything_else() {
    twins("init { byte x; x = 3\\\n-1; assert(x == «2|3») }", SAFETY);
    twins("init { skip // «\\ |.»\n assert(0)\n}", SAFETY);
    twins("init { skip; /* *«.|\\»\n/ assert(0); /* */ skip }", SAFETY);
    twins("#define F\\\n(a) a\ninit { assert(F(«1|0»)) }", SAFETY);
    gives("init { byte x; x = 1\\\n0 }", INVALID).says("in the middle of a token");
}

#[test]
fn skipped_text_is_read_as_c_reads_it() {
    twins(
        "#if 0\nit«.|'»s /*\n#else\n#define A\n// */\n#endif\n#ifdef A\ninit { assert(0) }\n#else\ninit { skip }\n#endif",
        SAFETY,
    );
    gives("#if 0\n%:else\n#endif\ninit { skip }", INVALID).says("`%:` is not supported");
    gives("#define A$B\ninit { skip }", INVALID).says("needs a name");
}

#[test]
fn a_macro_can_complete_a_sorted_send() {
    let queue = "#define NOT(a) !a\nchan c = [2] of { byte };";
    twins(&format!("{queue} init {{ c!5; c!« |»NOT(3); assert(c?[5]) }}"), SAFETY);
}
