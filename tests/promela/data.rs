//! Types, expressions, declarations, `inline` and the preprocessor.

use crate::*;

#[test]
fn stores_truncate_and_expressions_do_not() {
    establishes(
        "bit t; byte b = 255; short s = 32767; int i = 2147483647; unsigned u : 3",
        "t = 2; assert(b + 1 == 256); b++; s++; i++; u--",
        "t == 0 && b == 0 && s == -32768 && i == -2147483647 - 1 && u == 7",
    );
}

#[test]
fn a_bit_in_an_array_is_a_byte_as_in_spin() {
    establishes("bool a[2]", "a[1] = 2", "a[1] == 2");
}

#[test]
fn arithmetic_follows_c() {
    for fact in [
        "a / b == -3 && a % b == -1 && -a % -b == 1 && -a / b == 3 && a - b - 1 == -10",
        "(a & 255) == 249 && (a | b) == -5 && (a ^ -8) == 1 && ~a == 6",
        "a >> 1 == -4 && a << b == -28 && b << 30 < 0 && a * 1000000000 == 1589934592",
        "(a < b) + (b > a) == 2 && (a > 0 -> 1 : 'a') == 97 && !a == 0 && 1 + b * 3 == 7",
    ] {
        establishes("int a, b", "a = -7; b = 2", fact);
    }
}

#[test]
fn run_time_errors_are_failures() {
    twins("byte a[2], i; init { i = «1|2»; a[i] = 1 }", SAFETY);
    twins("byte a[2]; int i; init { i = «0|-1»; printf(\"%d\", a[i]) }", SAFETY);
    twins("byte i; init { i = «1|0»; i = 4 / i }", SAFETY);
    twins("byte a[2], i; init { i = 2; «i > 1 && 1|a[i] == 0 && 1» }", SAFETY);
    gives("byte a[2], i; init { i = 2; i > 1 || a[i]; (i < 2 -> a[i] : 1) }", OK);
}

#[test]
fn arrays_and_their_initial_values() {
    establishes("byte a[3] = 7, b[3] = {1, 2}", "a[b[0]] = 0", "a[0] + a[1] == 7 && b[2] == 2");
}

#[test]
fn typedefs_nest_and_travel_in_messages_and_arguments() {
    let types = "typedef In { byte z[2] = 3 }; typedef Out { In i[2]; short s }; Out a, b;
        chan c = [1] of { Out }; byte seen; proctype P(Out o) { seen = o.i[1].z[0] }";
    let statements = "a.i[1].z[0] = 9; a.s = -1; c!a; c?b; run P(b); _nr_pr == 1";
    establishes(types, statements, "seen == 9 && b.s == -1 && b.i[0].z[1] == 3");
}

#[test]
fn mtype_is_numbered_backwards() {
    let sets = "mtype = { a, b }; mtype { c d }; mtype:fruit = { fig, plum }; mtype:fruit f = fig";
    establishes(sets, "skip", "a == 2 && b == 1 && c == 4 && d == 3 && f == 2");
}

#[test]
fn visibility_changes_nothing() {
    establishes(
        "show byte a; hidden byte b; local byte c",
        "show byte d = 1; a = d; b = a; c = b",
        "c == 1",
    );
}

#[test]
fn a_late_declaration_is_a_step() {
    let rounds =
        "do :: n < 2 -> byte k = n; byte z; z++; sum = sum + k + z; n++ :: else -> break od";
    establishes("byte n, sum", rounds, "sum == 3");
}

#[test]
fn globals_are_initialised_by_type_as_in_spin() {
    establishes("int a = 3; byte b = a; int c = a", "skip", "b == 0 && c == 3");
}

#[test]
fn inline_substitutes_text_and_has_its_own_scope() {
    let inlines = "byte a, b[2]; inline twice(x) { return x * 2 }
        inline swap(x, y) { byte t = x; x = y; y = t }
        inline drain(x) { skip; again: if :: x > 9 -> x--; goto again :: else fi }";
    let statements =
        "b[1] = twice(1 + 2); swap(a, b[1]); swap(a, b[0]); a = 11; drain(a); drain(a)";
    establishes(inlines, statements, "a == 9 && b[0] == 5 && b[1] == 0");
}

#[test]
fn macros_expand_as_in_c() {
    let macros = "#define JOIN(a, b) a##b\n#define QUOTE(x) #x\n#define self self\n\
        #define NEXT(x) \\\n (x + 1) /* a\n comment */ + 0\n#define ALIAS NEXT\n\
        byte self = 1, JOIN(v, 1) = ALIAS(ALIAS(self)), NEXT = 5";
    establishes(macros, "printf(QUOTE(a b))", "v1 == 3 && NEXT == 5");
}

#[test]
fn conditions_choose_text() {
    let text = "#define A 2\n#ifdef B\n it's skipped\n#if 1 / 0\n#endif\n#elif defined(A) && A > «1|2» + C\n\
        #undef A\n#endif\n#ifndef A\ninit { skip }\n#else\ninit { assert(0) }\n#endif";
    twins(text, SAFETY);
}

#[test]
fn includes_are_found_beside_the_including_file() {
    let project = Project::new();
    project.write("m.pml", "#include \"lib/a.h\"\ninit { check() }");
    project.write("lib/a.h", "#include \"b.h\"\ninline check() { assert(N == 1) }");
    project.write("lib/b.h", "#define N 1").tlacert("explore m.pml").exits(OK);
    project.write("lib/b.h", "#define N 2").tlacert("explore m.pml").exits(SAFETY).says("a.h");
}

#[test]
fn line_breaks_separate_statements_however_the_file_is_saved() {
    let program =
        "byte x // é\ninit {\n\tx = 1\n\t(x ==\n1)\n\tx = x +\n 1 /*\n*/ assert(x == «2|1»)\n}\n";
    twins(program, SAFETY);
    twins(&format!("\u{feff}{}", program.replace('\n', "\r\n")), SAFETY);
}

#[test]
fn names_of_tla_are_free() {
    let names = "typedef T { byte IF }; T Init; byte pc, Len, WF_x, __, tuple, from, init_2, in;
        mtype = { Next }; chan position = [1] of { byte }";
    let statements = "byte THEN = Next; position!THEN; position??eval(THEN); Init.IF = 1; pc = 1;
        Len = 1; WF_x = 1; __ = 1; in = 1; printf(\"(* \\\" ====\")";
    establishes(names, statements, "Init.IF + pc + Len + WF_x + __ + in == 6");
}

#[test]
fn an_inline_does_not_capture_its_arguments() {
    let inlines = "byte y; inline put(p) { byte t = 1; y = p + t } inline twice(q) { byte t = 10; put(q + t) }";
    establishes(inlines, "byte t = 100; twice(t)", "y == 111");
}
