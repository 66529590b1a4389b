//! What expressions resolve to: grouping, each construct, levels and subexpression names.

use super::load_units;
use super::show::{body, show_body};
use crate::expr::{Expr, Head, Kind, Level};
use crate::spec::Spec;
use crate::walk;

fn load(definitions: &str, text: &str) -> Spec {
    let context = "EXTENDS Integers\nCONSTANTS a, b, c, S, F(_)\nVARIABLES v, w";
    load_units(&format!("{context}\n{definitions}\nE ==\n{text}"))
}

#[track_caller]
fn check(definitions: &str, cases: &[(&str, &str)]) {
    for (text, expected) in cases {
        assert_eq!(show_body(&load(definitions, text), "E"), *expected, "{text}");
    }
}

#[test]
fn operators_group_by_their_precedence_ranges() {
    check(
        "",
        &[
            ("a + b * c", "(+ a (* b c))"),
            ("a - b - c", "(- (- a b) c)"),
            ("a + b - c", "(+ a (- b c))"),
            ("-a * b + c", "(+ (-. (* a b)) c)"),
            ("a * -b", "(* a (-. b))"),
            ("-(a, b)", "(- a b)"),
            (r"~ a = b /\ c", "(And (Not (Equal a b)) c)"),
            (r"a /\ b /\ c => a", "(Implies (And (And a b) c) a)"),
            (r"S \X S \X S", "(Product S S S)"),
            (r"(S \X S) \X S", "(Product (Product S S) S)"),
            (r"SUBSET S \ S", "(SetMinus (PowerSet S) S)"),
            ("v'[a].f", r#"(Application (Application (Prime v) a) "f")"#),
            ("a + IF a THEN b ELSE c + 1", "(+ a (If a b (+ c 1)))"),
            (r"a =< b /\ a ≤ b", "(And (<= a b) (<= a b))"),
        ],
    );
}

#[test]
fn bulleted_lists_follow_their_columns() {
    check(
        "",
        &[
            ("/\\ a", "(And a)"),
            ("/\\ \\/ a\n   \\/ b\n/\\ c", "(And (Or a b) c)"),
            ("/\\ a\n/\\ b\n=> c", "(Implies (And a b) c)"),
            ("/\\ a\n/\\ b\n => c", "(And a (Implies b c))"),
            ("/\\ \\A x : x\n/\\ b", "(And (Forall x x) b)"),
            ("/\\ a\n /\\ b", "(And (And a b))"),
            ("IF /\\ a\n   /\\ b THEN c ELSE a", "(If (And a b) c a)"),
            ("/\\ LET d == /\\ a\n       e == b IN e\n/\\ c", "(And (Let d=(And a) e=b e) c)"),
            ("\t/\\ a\n        /\\ b", "(And a b)"),
            ("(* é *) ∧ a\n        /\\ b", "(And a b)"),
            ("CASE a -> /\\ CASE b -> 1\n[] c -> 2", "(Case a->(And (Case b->1)) c->2)"),
            ("CASE a -> CASE b -> 1 [] OTHER -> 2 [] c -> 3", "(Case a->(Case b->1 2) c->3)"),
        ],
    );
}

#[test]
fn each_construct_has_its_form() {
    check(
        "Twice(G(_), x) == G(G(x))",
        &[
            (r"<<\h1F, \o17, \b11, 1.50, .5>>", "(Tuple 31 15 3 1.50 .5)"),
            (r#""a\"\n\\\*""#, r#""a\"\n\\\\*""#),
            ("{TRUE, BOOLEAN, STRING, {}}", "(Enumeration true Booleans Strings Enumeration)"),
            (r"{x \in S : x \in a}", "(Filter x:S (In x a))"),
            (r"{F(x) \in S : x \in a}", "(Image x:a (In (F x) S))"),
            (r"{x : x, y \in S, <<p, q>> \in a}", "(Image x:S y:S <<p,q>>:a x)"),
            (r"[x \in S \cup a |-> x]", "(Function x:(Cup S a) x)"),
            ("[f |-> 1, NEW |-> 2].NEW", r#"(Application (Record f:1 NEW:2) "NEW")"#),
            ("[f : S, g : [S -> S]]", "(RecordSet f:S g:(FunctionSet S S))"),
            ("[a EXCEPT ![1, 2].f = @ + 1]", r#"(Except a (Tuple 1 2)."f"=(+ @ 1))"#),
            ("a[b, c]", "(Application a (Tuple b c))"),
            ("CHOOSE <<x, y>> : x", "(Choose <<x,y>> x)"),
            (r"LET f[x \in S] == f[x] IN f", "(Let f=(RecursiveFunction x:S (Application f x)) f)"),
            (r"LET f[x \in S] == x IN f", "(Let f=(Function x:S x) f)"),
            ("Twice(F, a)", "(Twice (Lambda _1 (F _1)) a)"),
            ("Twice(~, a)", "(Twice (Lambda _1 (Not _1)) a)"),
            ("Twice(LAMBDA y : y, a)", "(Twice (Lambda y y) a)"),
            (r"[][v \in S]_<<v, w>>", "(Always (Square (In v S) (Tuple v w)))"),
            ("<><<a>>_v", "(Eventually (Angle a v))"),
            ("WF_v(a)", "(WeakFairness a v (Enabled (Angle a v)))"),
            ("SF_F(v)(a)", "(StrongFairness a (F v) (Enabled (Angle a (F v))))"),
            (r"\EE x : []x", "(TemporalExists x (Always x))"),
        ],
    );
}

#[test]
fn a_recursive_let_definition_stands_where_it_is_declared() {
    check(
        "",
        &[(
            "LET RECURSIVE f(_) g(x) == f(x) f(y) == g(y) IN f(1)",
            "(Let f,y=(g y) g,x=(f x) (f 1))",
        )],
    );
}

#[test]
fn levels_follow_arguments_through_definitions() {
    let definitions = "Ignore(x) == 0  Same(x) == x  Next(x) == x'  Can(x) == ENABLED x
        Via(x) == LET d == x IN ENABLED d  Call(G(_), x) == G(x)";
    for (text, level) in [
        ("Ignore(v')", Level::Constant),
        ("Same(v)", Level::State),
        ("Next(a)", Level::Action),
        ("Can(v')", Level::State),
        ("Via(v')", Level::State),
        ("Call(LAMBDA y : v, a)", Level::State),
        ("Call(Next, v)", Level::Action),
        ("LET d == v' IN a", Level::Constant),
        ("Same([]v)", Level::Temporal),
    ] {
        assert_eq!(body(&load(definitions, text), "E").level, level, "{text}");
    }
}

#[test]
fn a_recursive_call_has_the_level_of_the_whole_recursion() {
    let calls = |spec: &Spec, expr: &Expr| {
        let mut levels = Vec::new();
        walk::each_node(expr, &mut |node| match node.kind {
            Kind::Apply(Head::Local(id), _) if spec[id].arity > 0 => levels.push(node.level),
            Kind::Apply(Head::Definition(_), _) => levels.push(node.level),
            _ => {}
        });
        levels
    };
    let group = "RECURSIVE f(_)\n g(x) == f(x)\n h(x) == <<v, g(x)>>\n f(x) == h(x)";
    let spec = load(group, "f(1)");
    for name in ["f", "g", "h", "E"] {
        assert_eq!(calls(&spec, body(&spec, name)), [Level::State]);
    }
    // The second is a copy, whose levels are computed afresh.
    let spec = load(&format!("D == LET {group} IN f(1)"), "D!:");
    for name in ["D", "E"] {
        assert_eq!(calls(&spec, body(&spec, name)), [Level::State; 4]);
    }
}

#[test]
fn subexpression_names_copy_what_they_select() {
    let definitions = r"
        Inv(p) == /\ p = 1
                  /\ \A x, y \in S, z \in a : pair(x, y, z) :: <<x, inner :: z, p>>
                  /\ LET d(q) == q + p  unused == 0 IN d(2)
        Arms == CASE a -> 1 [] OTHER -> 2
        Fair == WF_v(a)
        fact[n \in S] == n * fact[n - 1]
        Loop == LET RECURSIVE r(_) r(k) == <<k, r(1)>> IN r(0)
        Use(G(_, _, _, _)) == 0
        THEOREM Thm == ASSUME a, rule :: ASSUME NEW k \in S, k PROVE F(k) PROVE c";
    check(
        definitions,
        &[
            ("Inv(b)!1", "(Equal b 1)"),
            ("Inv(b)!1!<<", "b"),
            ("Inv(b)!1!>>", "1"),
            ("Inv(b)!2!2", "a"),
            ("Inv(b)!2!(1, 2, 3)", "(Tuple 1 3 b)"),
            ("Inv(b)!pair(1, 2, 3)!inner", "3"),
            ("Inv(b)!3!1", "(Let d,q=(+ q b) (d 2))"),
            ("Inv(b)!3!d(c)", "(+ c b)"),
            ("Use(Inv!2!@)", "(Use (Lambda _1,_2,_3,_4 (Tuple _2 _4 _1)))"),
            ("<<Arms!1!1, Arms!2!2, Fair!1>>", "(Tuple a 2 v)"),
            ("fact!(3)!1", "3"),
            ("Loop!r(c)", "(Let r,k=(Tuple k (r 1)) (Tuple c (r 1)))"),
            ("<<Thm!1, Thm!3>>", "(Tuple a c)"),
            ("Thm!rule", "(Forall k:S (Implies k (F k)))"),
        ],
    );
}

#[test]
fn a_substituted_argument_is_never_captured() {
    let spec = load(r"All(p) == \A x \in S : x = p", r"All(All(a)!:)!:");
    let mut bound = Vec::new();
    walk::each_node(body(&spec, "E"), &mut |node| {
        if let Kind::Binder(_, bounds, _) = &node.kind {
            bound.extend(walk::bound_locals(bounds));
        }
    });
    assert!(bound.len() == 2 && bound[0] != bound[1]);
    assert!(walk::free_locals(body(&spec, "E")).is_empty());
}
