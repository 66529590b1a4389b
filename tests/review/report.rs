//! `tlacert report`, as text and in a browser.

use serde_json::{Value, json};

use crate::common::{Project, Run};

const MARKUP: &str = "</code></pre></style><script>document.title=1</script><img src=x>&amp;";

const PROOFS: &str = r#"EXTENDS Naturals
CONSTANT N
AXIOM Positive == N \in Nat /\ N > 0
Twice(n) == n + n
THEOREM Doubles == \A k \in Nat : Twice(k) = 2 * k
  <1> TAKE k \in Nat
  <1> QED BY DEF Twice
LEMMA Open == N # 0
  <1>1. N > 0 BY Positive
  <1>2. Twice(1) = 2
    OBVIOUS
  <1>3. N = N OMITTED
  <1> QED BY <1>1, Positive
THEOREM Later == N # 0 BY Open"#;

/// A proof with each status, a model that holds, a violation and a lasso, with markup in them all.
fn archive() -> Project {
    let project = Project::new();
    let strings = format!("\\* {MARKUP}\nTHEOREM \"{MARKUP}\" # \"\u{202e}\" OBVIOUS");
    project.module("Proofs", &format!("{PROOFS}\n{strings}"));
    project.module(
        "Lamp",
        &format!(
            "VARIABLES on, label\nInit == on = FALSE /\\ label = \"<img src=x>\"\n\
             Press == on' = ~on /\\ UNCHANGED label\nSpec == Init /\\ [][Press]_<<on, label>>\n\
             Fair == Spec /\\ WF_on(Press)\nDark == ~on\nStays == <>[]on\n(* {MARKUP} *)"
        ),
    );
    project.write("Lamp.cfg", "SPECIFICATION Spec");
    project.write("Dark.cfg", "SPECIFICATION Spec INVARIANT Dark");
    project.write("Stays.cfg", "SPECIFICATION Fair PROPERTY Stays");
    project.tlacert("check").exits(13);
    project
}

pub(crate) fn page(project: &Project) -> String {
    String::from_utf8(project.read("report.html")).unwrap()
}

#[track_caller]
pub(crate) fn assert_has(page: &str, part: &str) {
    assert!(page.contains(part), "no `{part}` in\n{page}");
}

/// The goals of a module's obligations, as the page writes them.
fn goals(body: &str) -> Vec<String> {
    let project = Project::new();
    project.module("M", body).tlacert("prove M.tla -o M.tlacert").says("digest");
    project.tlacert("report M.tlacert");
    let goal = |rest: &str| {
        let text = rest.split("</code>").next().unwrap().replace("&lt;", "<").replace("&gt;", ">");
        text.replace("&quot;", "\"").replace("&amp;", "&")
    };
    page(&project).split("<dt>Prove</dt><dd><code>").skip(1).map(goal).collect()
}

#[test]
fn the_page_has_each_claim_assumption_and_digest() {
    let project = archive();
    let results = project.tlacert("report --format json").exits(13).json()["results"].take();
    let page = page(&project);
    assert_eq!(results.as_array().unwrap().len(), 4);
    for result in results.as_array().unwrap() {
        assert_has(&page, result["digest"].as_str().unwrap());
    }
    assert_has(&page, "<code>Proofs!Positive</code> is an axiom taken on trust");
    assert_has(&page, "the invariant `Dark` is violated");
    assert_has(&page, "Then back to state 1, for ever.");
}

/// The text of one part of the answer, with a `|` between its cells and its lines.
pub(crate) fn part(page: &str, id: &str) -> String {
    let Some((_, rest)) = page.split_once(&format!("<section id=\"{id}\">")) else {
        return String::new();
    };
    let markup =
        rest.split("</section>").next().unwrap().replace("<div>", "|").replace("<td>", "|");
    let text = String::from_iter(markup.split('<').map(|it| it.rsplit('>').next().unwrap()));
    text.replace("&lt;", "<").replace("&gt;", ">").replace("||", "|")
}

#[test]
fn the_page_leads_with_what_is_open_and_what_holds() {
    let project = archive();
    project.module("Given", "EXTENDS Naturals\nCONSTANT N\nASSUME Big == N = 2\nAXIOM Odd == N = 3\nTHEOREM N + N = 5 BY Big, Odd");
    project.module("Ring", "EXTENDS Naturals\nCONSTANT N\nVARIABLE x\nSpec == x = 0 /\\ [][x' = (x + 1) % N]_x\nLow == x < N");
    project.write("Ring.cfg", "CONSTANT N = 3 SPECIFICATION Spec CONSTRAINT Low");
    project.tlacert("check").exits(13);
    project.tlacert("report").exits(13);
    let page = page(&project);
    assert_has(&page, "6 results: 3 are open, 3 hold. 1 theorem or axiom is taken on trust.");
    let at = |id| page.find(&format!("<section id=\"{id}\">")).unwrap();
    assert!(at("open") < at("holds") && at("holds") < at("results"));

    let (open, holds) = (part(&page, "open"), part(&page, "holds"));
    assert_has(&open, "Dark.cfg safety|the invariant Dark is violated");
    assert_has(&open, "Proofs.tla incomplete|Open is not proved|Later is not proved");
    assert_has(&holds, "Ring.cfg|Spec does not deadlock|N = 3|CONSTRAINT Low");
    assert_has(
        &holds,
        "THEOREM N + N = 5|all constants that satisfy|ASSUME Big == N = 2|Given!Odd is an axiom",
    );
    assert_has(&holds, "THEOREM Doubles");
    for unproved in ["Open", "Later", "Dark", "Stays"] {
        assert!(!holds.contains(unproved), "{holds}");
    }
}

#[test]
fn what_a_flag_excuses_is_open_and_does_not_hold() {
    let project = Project::new();
    project.module("M", "THEOREM Skipped == FALSE OMITTED\nTHEOREM Done == TRUE OBVIOUS");
    project.module(
        "Dice",
        "EXTENDS TLC\nVARIABLE x\nSpec == x = 1 /\\ [][x' = RandomElement({1, 2})]_x",
    );
    project.write("Dice.cfg", "SPECIFICATION Spec");
    project.tlacert("check --allow-omitted --allow-sampled").exits(0);
    project.tlacert("report --allow-omitted --allow-sampled").exits(0);
    let page = page(&project);
    assert_has(&page, "2 results: 2 are open but excused.</p>");
    assert_has(&part(&page, "open"), "Skipped is not proved");
    assert_has(&part(&page, "open"), "a sampled run");
    let holds = part(&page, "holds");
    assert!(holds.contains("Done") && !holds.contains("Skipped") && !holds.contains("Dice"));
}

#[test]
fn an_inductive_invariant_holds_for_the_constants_that_it_was_given() {
    let project = Project::new();
    project.module(
        "M",
        "CONSTANT N\nASSUME N = 1\nVARIABLE x\nInit == x = N\nNext == x' = x\nInv == x = 1",
    );
    project.write("M.cfg", "CONSTANT N = 1 INIT Init NEXT Next");
    for (flags, range) in
        [("", "|all constants that satisfy|ASSUME N = 1"), ("--config M.cfg", "step|N = 1")]
    {
        project.tlacert(&format!("induct M.tla --inv Inv -o M.tlacert {flags}")).exits(0);
        project.tlacert("report M.tlacert").exits(0);
        assert_has(&part(&page(&project), "holds"), range);
    }
}

#[test]
fn many_results_share_their_sources_and_are_folded() {
    let project = Project::new();
    project.module("M", "CONSTANT N\nVARIABLE x\nSpec == x = N /\\ [][x' = x]_x \\* said once");
    let values = Vec::from_iter(1..=60);
    project.write("M.cfg", "SPECIFICATION Spec");
    project.write("tlacert.toml", format!("[[model]]\nmodule = 'M.tla'\nconstants.N = {values:?}"));
    project.tlacert("check").exits(0);
    project.tlacert("report").exits(0);
    let page = page(&project);
    assert_has(&page, "<details class=\"more\"><summary>35 more</summary>");
    assert_eq!(page.matches("<details class=\"result\">").count(), 60);
    assert_eq!(page.matches("said once").count(), 1);
    assert_eq!(page.matches("<svg").count(), 50);
}

#[test]
fn markup_stays_text() {
    let project = archive();
    #[cfg(unix)]
    project.write("certificates/<img src=x>.tlacert", "not a certificate");
    project.tlacert("report");
    let page = page(&project);
    assert_has(&page, "&lt;script&gt;document.title=1&lt;/script&gt;&lt;img src=x&gt;&amp;amp;");
    for unwanted in ["<script", "<img", "\u{202e}", "://"] {
        assert!(!page.contains(unwanted), "{unwanted}");
    }
}

#[test]
fn a_rejected_certificate_shows_no_claim() {
    let project = Project::new();
    project.module("M", "THEOREM Claimed == TRUE OBVIOUS").tlacert("check").exits(0);
    project.tlacert("report --against .").exits(0);
    assert_has(&page(&project), "class=\"step proved\"");

    project.edit("M.tla", "TRUE", "FALSE");
    project.tlacert("report --against .").exits(3).says("tlacert::certificate::stale");
    let page = page(&project);
    assert_has(&page, "establishes nothing");
    assert!(!page.contains("Claimed") && !page.contains("proved\""), "{page}");
}

#[test]
fn a_mistaken_command_replaces_nothing() {
    let project = Project::new();
    project.module("M", "THEOREM TRUE OBVIOUS").tlacert("prove M.tla -o M.tlacert").exits(0);
    project.write("report.html", "earlier");
    project.tlacert("report").exits(153).says("cannot read certificates");
    project.tlacert("report .  -o M.tlacert").exits(2).says("must end in `.html`");
    project.tlacert("report . -o M.tla/report.html").exits(153).says("tlacert::io::write");
    assert_eq!(page(&project), "earlier");
}

#[test]
fn an_obligation_is_what_is_left_of_the_goal() {
    let proof = "CONSTANT P(_)\nTHEOREM \\A a : P(a) => \\E b : P(b)\n\
                 <1> TAKE c\n<1> HAVE P(c)\n<1> WITNESS c\n<1> QED OBVIOUS";
    assert_eq!(goals(proof), ["P(c) => P(c)", "P(c)"]);
}

#[test]
fn a_goal_is_written_back_as_it_was_stated() {
    let formulas = r#"(a + b) * (-a) = a - (b - 1)
(a => b) => (a /\ b) \/ ~(a < b)
\A x \in a : \E y : y \notin {x, "s\"", TRUE}
\A x : x \in {x} => a
(CHOOSE x \in Nat : x # a) + 1 \in SUBSET (a \cup b)
[a EXCEPT ![1] = [k |-> <<>>]].k = [x \in a |-> x[b]]
{(x + y) : x \in a, y \in b} \subseteq {x \in [a -> [k : BOOLEAN]] : Len(x) = 1}
(a \X b) \X a = (IF a THEN 1 ELSE 2)
CASE a -> 1 [] OTHER -> a :> b
[][s' = a]_s /\ []<><<s' # a>>_<<s, a>> => s ~> ENABLED (UNCHANGED s)"#;
    let theorems: String = formulas.lines().map(|f| format!("THEOREM {f} OBVIOUS\n")).collect();
    let module =
        format!("EXTENDS Integers, Sequences, TLC\nCONSTANTS a, b\nVARIABLE s\n{theorems}");
    assert_eq!(goals(&module), formulas.lines().collect::<Vec<_>>());
}

#[test]
fn a_formula_that_shares_its_parts_is_cut_short() {
    let doubling: String = (1..40).map(|n| format!("d{n} == <<d{0}, d{0}>> ", n - 1)).collect();
    let goals = goals(&format!("THEOREM LET d0 == 0 {doubling} IN d39 = d39 OBVIOUS"));
    assert!(goals[0].ends_with("= ...") && goals[0].len() < 20_000, "{goals:?}");
}

#[test]
fn only_a_small_graph_is_drawn() {
    let project = Project::new();
    let ring = "EXTENDS Naturals\nCONSTANT N\nVARIABLE x\nInit == x = 1\nNext == x' = (x % N) + 1";
    project.module("M", ring);
    for (size, boxes) in [(1, 1), (40, 40), (41, 0)] {
        project.write("M.cfg", format!("CONSTANT N = {size} INIT Init NEXT Next"));
        project.tlacert("check").exits(0);
        project.tlacert("report").exits(0);
        assert_eq!(page(&project).matches("<rect").count(), boxes);
    }
}

/// What a function of the page's `document` returns in Chromium.
#[cfg(unix)]
fn in_browser(project: &Project, width: u32, function: &str) -> Value {
    use std::os::unix::fs::MetadataExt;
    project.write(
        "frame.html",
        format!(
            "<iframe src=report.html width={width} height=900></iframe><script>onload = () => \
             document.body.textContent = encodeURIComponent(\
             JSON.stringify(({function})(frames[0].document)))</script>"
        ),
    );
    let mut chromium = project.command(
        "chromium",
        "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
         --disable-component-update --disable-sync --no-proxy-server --user-data-dir=profile \
         --allow-file-access-from-files --dump-dom",
    );
    chromium.arg("--host-resolver-rules=MAP * ~NOTFOUND");
    // Chromium has no sandbox for root, as which containers often run.
    chromium.args((project.root().metadata().unwrap().uid() == 0).then_some("--no-sandbox"));
    let run = Run::of(chromium.arg(project.path("frame.html"))).exits(0);
    let body = run.stdout.split_once("<body>").unwrap().1.split('<').next().unwrap();
    let decoded = percent_encoding::percent_decode_str(body).decode_utf8().unwrap();
    serde_json::from_str(&decoded).unwrap_or_else(|_| panic!("{run:?}"))
}

#[test]
#[cfg(unix)]
#[ignore = "needs Chromium"]
fn in_a_browser_steps_fold_and_markup_is_text() {
    let project = archive();
    project.tlacert("report").exits(13);
    let seen = in_browser(&project, 1200, include_str!("inspect.js"));
    assert_eq!(
        seen["steps"],
        json!([
            ["6", "green", "proved"],
            ["7", "green", "proved"],
            ["8", "green", "proved"],
            ["9", "red", "not proved"],
            ["10", "green", "proved"],
            ["11", "red", "not proved"],
            ["13", "amber", "omitted"],
            ["14", "green", "proved"],
            ["15", "amber", "rests on what is not proved"],
            ["17", "green", "proved"],
        ])
    );
    assert_eq!(seen["obligation"], json!(["k \\in Nat", "Twice(k) = 2 * k", "Twice"]));
    assert_eq!(
        seen["isShown"],
        json!({ "at first": false, "unfolded": true, "folded above": false })
    );
    let source = String::from_utf8(project.read("Proofs.tla")).unwrap().replace('\u{202e}', "???");
    assert_eq!(seen["listing"], source.trim_end());
    assert_eq!(seen["changes"], json!(["TRUE"]));
    assert_eq!(seen["actions"], json!(["Press", "Press"]));
    assert_eq!(seen["labelsFit"], true);
    assert_eq!(seen["foreign"], 0);
    assert_eq!(seen["brokenLinks"], 0);
    assert_eq!(seen["scrollsSideways"], false);
}

#[test]
#[cfg(unix)]
#[ignore = "needs Chromium"]
fn on_a_phone_nothing_is_wider_than_the_screen() {
    let project = archive();
    project.tlacert("report").exits(13);
    let overflow = "(page) => { \
        page.querySelectorAll('details').forEach((fold) => (fold.open = true)); \
        return page.documentElement.scrollWidth - page.documentElement.clientWidth }";
    assert_eq!(in_browser(&project, 360, overflow), 0);
}
