//! What is unsupported, wrong or too large is refused by name and line.

use crate::*;

/// The fault is on the second line.
#[track_caller]
fn refused(program: &str, code: &str, words: &str) {
    let report = explore(program, "--format json").exits(INVALID).json();
    let diagnostic = &report["diagnostics"][0];
    assert_eq!(diagnostic["code"], format!("tlacert::promela::{code}"), "{report}");
    assert!(diagnostic["message"].as_str().unwrap().contains(words), "{report}");
    assert_eq!(diagnostic["line"], 2, "{report}");
}

#[test]
fn unsupported_constructs() {
    for (program, words) in [
        ("init {\nc_code { x++; } }", "embedded C"),
        ("init {\nc_expr { 1 } }", "c_expr"),
        ("active proctype P()\npriority 2 { skip }", "priority"),
        ("init { skip }\ntrace { skip }", "trace"),
        ("init {\nenabled(0) }", "enabled"),
        ("proctype P() { skip } init {\n1 + run P() }", "`run` inside"),
        ("init { d_step { skip unless\nskip } }", "`unless` inside"),
    ] {
        refused(program, "unsupported", words);
    }
}

#[test]
fn a_formula_that_is_refused_does_not_stop_other_checks() {
    let program = "byte x; init { skip } ltl next_state { X (x == 0) } ltl loose { [] x == 0 }";
    gives(program, OK);
    explore(program, "--property next_state").exits(INVALID).says("next-state operator");
    explore(program, "--property loose").exits(INVALID).says("parentheses");
}

#[test]
fn wrong_programs() {
    for (program, code, words) in [
        ("init {\nif :: skip od }", "syntax", "`od`"),
        ("init {\nskip", "syntax", "ends too soon"),
        ("init {\n/* skip }", "syntax", "comment"),
        ("init {\n99999999999 }", "syntax", "constant"),
        ("init {\né }", "syntax", "`é`"),
        ("init {\nx = 1 }", "name", "`x`"),
        ("init { { byte x };\nx = 1 }", "name", "`x`"),
        ("byte x;\nbit x", "name", "twice"),
        ("init {\ngoto out }", "name", "label"),
        ("init {\nbreak }", "misuse", "break"),
        ("byte x; init {\nx!1 }", "misuse", "not a channel"),
        ("byte x; init {\nx[0] }", "misuse", "not an array"),
        ("proctype P(bit b) { skip } init {\nrun P() }", "misuse", "arguments"),
        ("inline f() {\nf() } init { f() }", "misuse", "calls itself"),
        ("init { if :: else ::\nelse fi }", "misuse", "another `else`"),
        ("init { d_step { skip; a: skip };\ngoto a }", "misuse", "into a `d_step`"),
        ("init { skip;\na: goto a }", "misuse", "cycle"),
        ("init { skip }\nbyte x = 1 / 0", "misuse", "initial value"),
        ("\n#if 1", "preprocessor", "never ends"),
        ("\n#endif", "preprocessor", "no `#if`"),
        ("\n#error stop", "preprocessor", "stop"),
        ("#define F(a) a\nF(1, 2)", "preprocessor", "arguments"),
    ] {
        refused(program, code, words);
    }
    gives("", INVALID).says("no process runs");
    gives("#include \"missing.h\"", 153).says("missing.h");
}

#[test]
fn limits() {
    let doubling = |define: fn(usize) -> String| (1..40).map(define).collect::<String>();
    let macros = doubling(|n| format!("#define M{n} M{0} M{0}\n", n - 1));
    let inlines = doubling(|n| format!("inline f{n}() {{ f{0}(); f{0}() }}\n", n - 1));
    for program in [
        format!("{macros} M39"),
        format!("inline f0() {{ skip }} {inlines} init {{ f39() }}"),
        "#include \"m.pml\"".to_owned(),
        format!("init {{ {}1 }}", "(".repeat(10_000)),
        format!("init {{ {}1 }}", "- ".repeat(10_000)),
        format!("init {{ {}1 }}", "1 + ".repeat(10_000)),
        format!("chan c[1]; init {{ {}0{} }}", "full(c[".repeat(30), "])".repeat(30)),
        "byte a[1000000000]".to_owned(),
        "active [256] proctype P() { skip }".to_owned(),
        "chan c[256] = [1] of { bit }; init { skip }".to_owned(),
    ] {
        gives(&program, LIMIT).says("tlacert::limit::promela");
    }
}
