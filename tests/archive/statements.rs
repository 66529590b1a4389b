//! What a proof is about: instances, schemas and tuples of bound names mean what TLA+ says.

use crate::common::Project;

/// Every step is proved, but for those on a line that ends in `\* no`.
#[track_caller]
fn proves(project: &Project, body: &str) {
    let report = project.module("M", body).tlacert("prove M.tla --format json").json();
    let steps = report["steps"].as_array().filter(|steps| !steps.is_empty());
    let steps = steps.unwrap_or_else(|| panic!("{report}"));
    let open = steps.iter().filter(|step| step["status"] != "proved");
    let marked = body.lines().zip(2..).filter(|(line, _)| line.ends_with(r"\* no"));
    assert_eq!(
        Vec::from_iter(open.map(|step| step["line"].as_u64().unwrap())),
        Vec::from_iter(marked.map(|(_, number)| number)),
        "{body}"
    );
}

#[track_caller]
fn refuses(project: &Project, body: &str, code: &str) {
    project.module("M", body).tlacert("prove M.tla").exits(150).says(code);
}

#[test]
fn an_at_reaches_no_modality_through_an_operator() {
    let prelude = "VARIABLE x\nLater(e) == e'\nSame(e) == e\nMap(G(_), r) == [r EXCEPT !.k = G(@)]";
    let project = Project::new();
    for definition in [
        "A == Map(Later, x)",
        "Twice(G(_), r) == Map(G, Map(G, r))  A == Twice(Later, x)",
        "Via(G(_), r) == Map(LAMBDA e : <<G(e)>>, r)  A == Via(Later, x)",
        "Old(G(_), r) == [r EXCEPT !.k = LET o == @ IN G(o)]  A == Old(Later, x)",
        "A == [x EXCEPT !.k = LET H(K(_)) == K(@) IN H(Later)]",
        "A == LET H(K(_)) == [x EXCEPT !.k = K(@)] IN H(Later)",
    ] {
        refuses(&project, &format!("{prelude}\n{definition}"), "tlacert::level::at");
    }
    let harmless = "THEOREM Later(Map(Same, x)) = [x' EXCEPT !.k = x'.k] BY DEF Later, Map, Same";
    proves(&project, &format!("{prelude}\n{harmless}"));
}

#[test]
fn a_let_definition_hides_no_parameter_from_its_operator() {
    let project = Project::new();
    project.module("Equals", "CONSTANT F(_), a, b\nTHEOREM Swap == a = b => F(a) = F(b)");
    let hidden = "VARIABLE x
        N(e) == LET H(K(_)) == K(e) IN H(LAMBDA z : z')
        I == INSTANCE Equals WITH F <- N, a <- x, b <- 0";
    refuses(&project, hidden, "tlacert::instance::not_leibniz");
    project.module(
        "Free",
        "VARIABLE v\nCan(A) == LET H(K(_)) == K(A) IN H(LAMBDA z : ENABLED z)\nD == Can(v' = 1)",
    );
    proves(
        &project,
        r"I == INSTANCE Free WITH v <- 0
        THEOREM I!D BY DEF I!D
        THEOREM ~I!D BY DEF I!D, I!Can \* no",
    );
}

#[test]
fn a_fact_about_variables_under_enabled_is_not_about_state_functions() {
    let project = Project::new();
    project.module(
        "Facts",
        r"THEOREM Any == ASSUME NEW VARIABLE v PROVE ENABLED (v' = 7)
        THEOREM Mid == ASSUME NEW VARIABLE v PROVE (v' = 7) \cdot TRUE
        THEOREM Plain == ASSUME NEW VARIABLE v PROVE UNCHANGED <<v>> => v' = v",
    );
    proves(
        &project,
        r"EXTENDS Facts  CONSTANT c  VARIABLE x
        THEOREM ENABLED (c' = 7) BY Any \* no
        THEOREM (c' = 7) \cdot TRUE BY Mid \* no
        THEOREM UNCHANGED <<x>> => x' = x BY Plain
        LEMMA Own == ASSUME NEW VARIABLE v PROVE ENABLED (v' = 7) => ENABLED (v' = 7) OBVIOUS
        THEOREM ENABLED (x' = 7) => ENABLED (x' = 7) BY Own",
    );
}

#[test]
fn a_fact_about_every_action_is_not_about_an_instances_shadows() {
    let project = Project::new();
    project.module(
        "Steps",
        r"VARIABLE v  THEOREM T == ASSUME NEW ACTION A PROVE A /\ v' = 1 => ENABLED (A /\ v' = 1)",
    );
    project.module("M", "I == INSTANCE Steps WITH v <- 1\nTHEOREM TRUE BY I!T");
    project.tlacert("prove M.tla").exits(1).says("NEW name under the ENABLED of an instance");
}

#[test]
fn an_axiom_is_a_premise_however_it_came_into_the_instantiated_module() {
    let project = Project::new();
    project.module("Size", "CONSTANT n").module("Law", "EXTENDS Size\nAXIOM Three == n = 3");
    for middle in [
        "INSTANCE Law\nTHEOREM T == n = 3 BY Three",
        "LOCAL INSTANCE Law\nTHEOREM T == n = 3 BY Three",
        "THEOREM T == n = 3\n<1> L == INSTANCE Law\n<1> QED BY L!Three",
        "---- MODULE In ----\nAXIOM A == n = 3\n====\nL == INSTANCE In\nTHEOREM T == n = 3 BY L!A",
    ] {
        project.module("Middle", &format!("EXTENDS Size\n{middle}"));
        project.tlacert("prove Middle.tla").exits(0);
        proves(
            &project,
            r"Wrong == INSTANCE Middle WITH n <- 4
            THEOREM FALSE BY Wrong!T \* no
            Any(k) == INSTANCE Middle WITH n <- k
            THEOREM \A k : k = 3 BY Any!T \* no",
        );
    }
}

#[test]
fn a_proof_vouches_only_under_all_that_it_may_take_for_granted() {
    let project = Project::new();
    project.module("Claim", "CONSTANT n\nTHEOREM T == n = 3");
    project.module("User", "C == INSTANCE Claim WITH n <- 4\nTHEOREM FALSE BY C!T");
    project.tlacert("prove User.tla -o user").exits(0);
    for twin in [
        "ASSUME A == n = 3\n---- MODULE In ----\nTHEOREM n = 3 BY A\n====",
        "---- MODULE In ----\nASSUME A == n = 3\n---- MODULE Deep ----\nTHEOREM n = 3 BY A\n====\n====",
        "AXIOM A == n = 3\nTHEOREM n = 3 BY A",
    ] {
        project.module("Twin", &format!("CONSTANT n\n{twin}"));
        project.tlacert("prove Twin.tla -o twin").exits(0);
        let report = project.recheck("user twin --format json").json();
        assert_eq!(report["theorems"][0]["assumes"][0], "Claim!T", "{twin}");
    }
}

#[test]
fn an_assumption_does_not_stand_in_for_an_axiom() {
    let project = Project::new();
    project.module("Claim", "CONSTANT n\nAXIOM n = 3\nTHEOREM T == n = 3");
    project.module("Twin", "CONSTANT n\nASSUME A == n = 3\nTHEOREM n = 3 BY A");
    project.module("User", "EXTENDS Claim\nTHEOREM 3 = n BY T");
    project.tlacert("check --deny-assumed").exits(1).says("on trust from Claim: T");
}

#[test]
fn an_override_of_an_application_that_is_written_out_is_refused() {
    let project = Project::new();
    project.module("Inner", r"VARIABLE v  Can(A) == ENABLED (A /\ v' = 1)");
    let body = "VARIABLE v  INSTANCE Inner  Never(A) == FALSE
        Init == v = 0  Next == v' = v  Inv == Can(v' = 0)";
    project
        .module("M", body)
        .write("M.cfg", "INIT Init NEXT Next INVARIANT Inv CONSTANT Can <- Never");
    project.tlacert("explore M.tla").exits(151).says("passes a variable through it");
}

#[test]
fn statements_without_a_term_do_not_vouch_for_each_other() {
    let project = Project::new();
    let recursion = "VARIABLE v\nRECURSIVE Ever(_)\nEver(p) == <>p\nOf(p) == Ever(p)";
    project.module("Claim", &format!("{recursion}\nTHEOREM T == ~TRUE /\\ Of(v)"));
    project.module(
        "User",
        "VARIABLE y\nC == INSTANCE Claim WITH v <- TRUE
        THEOREM Idle == ASSUME C!Of(y) PROVE 1 = 1 OBVIOUS\nTHEOREM 1 = 2 BY C!T",
    );
    project.tlacert("prove User.tla -o user");
    project.recheck("user --deny-assumed").exits(1).says("on trust from Claim: T");
}

#[test]
fn a_new_name_does_not_escape_inside_an_instance() {
    let project = Project::new();
    project.module("Box", "CONSTANT k\nIt == k");
    let theorem = "THEOREM T == ASSUME NEW z PROVE LET B == INSTANCE Box WITH k <- z IN B!It";
    refuses(&project, &format!("{theorem}\nD == T!2"), "tlacert::subexpression::scope");
    let inner = theorem.replace("ASSUME", "ASSUME ASSUME") + " PROVE TRUE";
    refuses(&project, &format!("{inner}\nD == T!1"), "tlacert::subexpression");
}

#[test]
fn a_selector_counts_only_operands_that_are_in_the_text() {
    let project = Project::new();
    project.module("Box", "CONSTANT F(_)\nIt(a) == 1\nTHEOREM T == ASSUME TRUE PROVE F(1)");
    let instance = "B == INSTANCE Box WITH F <- LAMBDA z : <<2, z>>";
    let code = "tlacert::subexpression::rewritten";
    refuses(&project, &format!("D == LET {instance} IN B!It(2)\nE == D!1"), code);
    refuses(&project, &format!("{instance}\nE == B!T!2!1"), code);
    proves(&project, &format!("D == LET {instance} IN one :: B!It(2)\nTHEOREM D!one = D BY DEF D"));
}

#[test]
fn an_argument_keeps_its_variables_apart_from_those_of_a_renaming() {
    let project = Project::new();
    project.module("Shared", "VARIABLE y");
    let definitions = r"With(A) == ENABLED (A /\ y' = 0)  Apart(e) == ENABLED (e' # y')
        Via(A) == With(A)  To(c) == ENABLED (y' = c)";
    project.module("Same", &format!("EXTENDS Shared\n{definitions}"));
    project.module("Other", &format!("VARIABLE v\n{}", definitions.replace("y'", "v'")));
    project.module("Outer", "VARIABLE w\nINSTANCE Other WITH v <- w");
    for instance in ["Same", "Other WITH v <- y", "Outer WITH w <- y"] {
        let prelude = format!("EXTENDS Shared\nI == INSTANCE {instance}");
        proves(
            &project,
            &format!(
                r"{prelude}
                THEOREM I!With(y' = 5) /\ I!Via(y' = 5) /\ I!With(y' = 5)!: OBVIOUS
                THEOREM ~I!With(y' = 5) OBVIOUS \* no
                THEOREM ~I!Apart(y) OBVIOUS \* no
                THEOREM \A c : I!To(c) <=> ENABLED (y' = c) BY DEF I!To"
            ),
        );
        for indirect in ["P(A) == I!With(A)", "P(A) == LET B == A IN I!With(B)"] {
            let body = format!("{prelude}\n{indirect}\nD == P(y' = 5)");
            refuses(&project, &body, "tlacert::instance::passed_to_enabled");
        }
        project.module(
            "M",
            &format!("{prelude}\nInit == y = 0  Next == y' = y  Inv == ~I!With(y' = 5)"),
        );
        project.write("M.cfg", "INIT Init NEXT Next INVARIANT Inv");
        project.tlacert("explore M.tla").exits(12);
    }
}

#[test]
fn an_enabled_of_an_instance_is_refused_in_a_hidden_state() {
    let project = Project::new();
    project.module(
        "Inner",
        r"VARIABLE v
        Second == TRUE \cdot ENABLED (v = 3)
        First == (ENABLED (v = 3))' \cdot TRUE
        Nested == ENABLED (v' = 3 /\ (ENABLED (v = 3))')",
    );
    proves(
        &project,
        r"I == INSTANCE Inner WITH v <- 4
        THEOREM I!Second <=> TRUE \cdot ENABLED (4 = 3) BY DEF I!Second \* no
        THEOREM I!First <=> (ENABLED (4 = 3))' \cdot TRUE BY DEF I!First \* no",
    );
    project.module(
        "M",
        "VARIABLE x  I == INSTANCE Inner WITH v <- 4\nInit == x = 0  Next == x' = x  Inv == ~I!Nested",
    );
    project.write("M.cfg", "INIT Init NEXT Next INVARIANT Inv");
    let run = project.tlacert("explore M.tla").says("a primed `ENABLED` inside `ENABLED`");
    assert_ne!(run.status, 0);
}

#[test]
fn nothing_is_known_of_an_element_that_is_no_such_tuple() {
    proves(
        &Project::new(),
        r"CONSTANTS S, T
        THEOREM {0 : <<a, b>> \in {<<1, 2, 3>>}} = {} OBVIOUS \* no
        THEOREM {0 : <<a, b>> \in {<<1, 2, 3>>}} = {0} OBVIOUS \* no
        THEOREM {<<a, b>> : <<a, b>> \in S} \subseteq S OBVIOUS \* no
        THEOREM [<<a, b>> \in {<<1>>} |-> a = b][<<1>>] OBVIOUS \* no
        THEOREM {<<a, b>> : <<a, b>> \in S \X T} \subseteq S \X T OBVIOUS
        THEOREM 2 \in {b : <<a, b>> \in {<<1, 2>>}} OBVIOUS
        THEOREM [<<a, b>> \in {<<1, 2>>} |-> b][<<1, 2>>] = 2 OBVIOUS",
    );
}

#[test]
fn a_trigger_matches_no_shorter_tuple() {
    let theorem = r"VARIABLE x  THEOREM \E c : \E <<a, b>> \in {<<x, c>>, <<x>>} : TRUE OBVIOUS";
    let run = Project::new().module("M", theorem).tlacert("prove M.tla");
    assert!(matches!(run.status, 0 | 1), "{run:?}");
}
