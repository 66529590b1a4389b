//! `tlacert typeset`, as LaTeX and as pages.

use std::collections::BTreeSet;

use crate::common::{Project, Run, TLACERT};

const COMMANDS: &str = r"\input{secret} \write18{touch made} ^^5cend $ % # & _ ~ } \end{document}";

const ALGORITHM: &str = r#"(* Before.
--fair algorithm Count {
  variable r = [end |-> 0]; \* counts
  { step: while (r.end < 2) { r.end := r.end + 1 } }
}
After, with while. *)"#;

/// What follows the preamble.
fn typeset(body: &str) -> String {
    let project = Project::new();
    project.module("M", body).tlacert("typeset M.tla -o M.tex").exits(0);
    let document = String::from_utf8(project.read("M.tex")).unwrap();
    document.split_once("\\begin{document}").unwrap().1.replace("%\n  ", "")
}

#[track_caller]
fn assert_sets(body: &str, parts: &[&str]) {
    let tex = typeset(body);
    for part in parts {
        assert!(tex.contains(part), "no `{part}` in\n{tex}");
    }
}

#[test]
fn symbols_become_mathematics_in_any_spelling() {
    let ascii = r"A == \A x \in S : x # <<1>> => [y \in x |-> y'] \subseteq x";
    assert_sets(
        ascii,
        &[r"$\tladefines$ $\forall$ $\tlaname{x}$ $\in$", r"\neq$ $\langle1\rangle"],
    );
    assert_eq!(typeset("A ≜ ∀ x ∈ S : x ≠ ⟨1⟩ ⇒ [y ∈ x ↦ y'] ⊆ x"), typeset(ascii));
}

#[test]
fn scripts_are_raised_and_lowered_only_when_whole() {
    assert_sets("A == [][N]_<<x, y>>", &[r"]_{\langle \tlaname{x} , \tlaname{y} \rangle}"]);
    assert_sets("A == WF_I!v(N)", &[r"\mathrm{WF}_{\tlaname{I} ! \tlaname{v}}(\tlaname{N})"]);
    assert_sets("A == 2^(n+1)", &[r"2{}^{\tlaname{n} + 1}"]);
    assert!(!typeset("A == 2^f[1]").contains("^{"));
}

#[test]
fn an_algorithm_is_code_and_the_rest_of_its_comment_is_text() {
    assert_sets(
        ALGORITHM,
        &[
            r"\tlaremark{Before.}",
            r"\tlastatement{while}",
            r"\tlaname{r}.\tlaname{end}",
            r"[\tlaname{end}$ $\mapsto",
            r"\tlaremark{counts}",
            r"\tlaremark{After, with while.}",
        ],
    );
    let pascal = "(* --algorithm A\nbegin skip\nend algorithm; print *)";
    assert_sets(pascal, &[r"\tlastatement{skip}", r"\tlaremark{; print}"]);
    assert!(!typeset("(* Write --algorithm to begin one. *)").contains("tlastatement"));
}

#[test]
fn a_comment_loses_its_border_and_keeps_its_drawing() {
    let tex = typeset("(*********)\n(* Words *)\n(*********)\n\n\\* a    b\n\\* |    |");
    assert!(tex.contains(r"\tlaremark{Words}") && !tex.contains('*'), "{tex}");
    assert!(tex.contains(r"\tlaremark{\ttfamily{}a \ \ \ b}"), "{tex}");
}

#[test]
fn text_brings_in_no_command() {
    let commands = |tex: &str| -> BTreeSet<String> {
        let word = |rest: &str| rest.chars().take_while(char::is_ascii_alphabetic).collect();
        tex.split('\\').skip(1).map(word).collect()
    };
    let module = |text: &str| typeset(&format!("(* {text} *)\nA == \"{text}\" \\* {text}"));
    let (plain, hostile) = (module("x"), module(COMMANDS));
    let added = Vec::from_iter(&commands(&hostile) - &commands(&plain));
    assert_eq!(added, ["char", "tlachar"]);
    assert!(!hostile.contains("^^") && module("é 中 🙂 \u{1b}").is_ascii());
}

#[test]
fn line_ends_and_a_byte_order_mark_make_no_difference() {
    let project = Project::new();
    let text = format!("Prose.\n---- MODULE M ----\n{ALGORITHM}\n====\nMore prose.\n");
    project
        .write("a/M.tla", &text)
        .write("b/M.tla", format!("\u{feff}{}", text.replace('\n', "\r\n")));
    project.tlacert("typeset a/M.tla -o a.tex").exits(0);
    project.tlacert("typeset b/M.tla -o b.tex").exits(0);
    assert_eq!(project.read("a.tex"), project.read("b.tex"));
}

#[test]
fn a_refusal_writes_nothing() {
    let project = Project::new();
    project.module("M", "A == (").write("M.tex", "earlier");
    project.tlacert("typeset M.tla -o M.tex").exits(150).says("tlacert::syntax::");
    project.tlacert("typeset M.tla -o M.tla").exits(2).says("must end in");
    assert_eq!(project.read("M.tex"), b"earlier");
}

#[test]
fn without_pdflatex_the_default_is_latex() {
    let project = Project::new();
    project.module("M", "EXTENDS Absent");
    let run = |arguments| Run::of(project.command(TLACERT, arguments).env("PATH", project.root()));
    run("typeset M.tla -o M.pdf").exits(153).says("pdflatex is not installed");
    run("typeset M.tla").exits(0).says("wrote M.tex");
    assert!(!project.path("M.pdf").exists());
}

#[test]
#[cfg(unix)]
fn pdflatex_gets_no_shell_and_its_failure_is_reported() {
    let project = Project::new();
    project.module("M", "").write("bin/pdflatex", "#!/bin/sh\necho \"! given $*\"\nexit 1\n");
    let run = project.shell("chmod +x bin/pdflatex; PATH=$PWD/bin \"$TLACERT\" typeset M.tla");
    run.exits(153).says("pdflatex failed: given -no-shell-escape ");
}

/// Each word on the pages, with the left and the right of its box, in points.
fn words(project: &Project) -> Vec<(String, f64, f64)> {
    project.tlacert("typeset M.tla").exits(0).says("wrote M.pdf");
    let listing = Run::of(&mut project.command("pdftotext", "-bbox M.pdf -")).exits(0).stdout;
    let word = |line: &str| {
        let parts: Vec<_> = line.trim().strip_prefix("<word")?.split(['"', '>', '<']).collect();
        Some((parts[9].to_owned(), parts[1].parse().unwrap(), parts[5].parse().unwrap()))
    };
    listing.lines().filter_map(word).collect()
}

#[test]
#[ignore = "needs pdflatex and pdftotext"]
fn on_the_page_columns_line_up() {
    let project = Project::new();
    project.module(
        "M",
        "Wwwwww == /\\ one\n          /\\ \\/ two\n\\* aside\n\t     \\/ three\n          /\\ four\n\n\
         iiii == five   \\* six\nMMMM == MMMMM  \\* seven\nn    == eight",
    );
    let words = words(&project);
    let left = |text: &str| words.iter().find(|word| word.0 == text).expect(text).1;
    for (upper, lower) in [("one", "four"), ("two", "three"), ("five", "eight"), ("six", "seven")] {
        assert!((left(upper) - left(lower)).abs() < 0.1, "{upper} and {lower} in {words:?}");
    }
    assert!(left("two") > left("one") + 5.0);
}

#[test]
#[ignore = "needs pdflatex and pdftotext"]
fn on_the_page_commands_are_text() {
    let project = Project::new();
    project.module("M", &format!("\\* {COMMANDS}\nA == \"{COMMANDS}\"\nLast == 1"));
    let page: String = words(&project).into_iter().map(|word| word.0).collect();
    assert_eq!(page.matches(&COMMANDS.replace(' ', "").replace('&', "&amp;")).count(), 2, "{page}");
    assert!(page.contains("Last"));
}

#[test]
#[ignore = "needs pdflatex and pdftotext"]
fn every_symbol_and_character_compiles() {
    let infix = r"=> <=> ~> -+-> /\ \/ = # \in \notin < > <= >= \subseteq \subset \supseteq \supset
        \sqsubseteq \sqsubset \sqsupseteq \sqsupset \prec \preceq \succ \succeq \ll \gg \sim \simeq
        \approx \asymp \cong \doteq \propto |- |= -| =| := ::= \cdot @@ :> <: \ \cup \cap .. ... !! ##
        $ $$ ?? \sqcap \sqcup \uplus \wr + ++ (+) % %% | || \X - -- (-) * ** & && \o (.) (\X)
        \bigcirc \bullet \star / // \div (/) ^ ^^";
    let mut body = format!("{ALGORITHM}\n----\nTHEOREM TRUE\n<1>a_b. TRUE OMITTED\n<*> QED\n");
    body += "A == \\AA x : \\EE y : <<x'>>_y' ^+ ^* ^# + \\hFF + 1.5 + ℕ + [x]_\n y + SF_\n y(x)\n";
    body.extend(infix.split_whitespace().map(|op| format!("A == <<x {op} y>>_(x {op} y)\n")));
    let ranges = ['\0'..='\t', '\u{e}'..='\u{3ff}', '\u{2010}'..='\u{27ff}', '🙂'..='🙂'];
    for characters in Vec::from_iter(ranges.into_iter().flatten()).chunks(40) {
        let text = String::from_iter(characters).replace('"', "\\\"");
        body += &format!("A == \"{text}\" \\* {text}\n\n\\* {text}\n\\* fixed    {text}\n\n");
    }
    let project = Project::new();
    project.module("M", &body);
    assert!(words(&project).iter().any(|word| word.0.contains("U+1F642")));
    // A bitmap font would mean that TeX lacked one of those that the document uses.
    let fonts = Run::of(&mut project.command("pdffonts", "M.pdf")).exits(0).stdout;
    assert!(!fonts.contains("Type 3"), "{fonts}");
}

#[test]
#[ignore = "needs pdflatex and pdftotext"]
fn long_lines_stay_on_the_page() {
    let (sum, prose) = ("name + ".repeat(1_000), "word ".repeat(5_000));
    let project = Project::new();
    project.module(
        "M",
        &format!(
            "A == {sum}last \\* trailing\n\\* {prose}\nB == \"{}\"\n{}C == 1 (* {prose} *) + 2",
            "s".repeat(5_000),
            " ".repeat(5_000),
        ),
    );
    let words = words(&project);
    assert!(words.iter().all(|(_, _, right)| *right < 545.0));
    assert_eq!(words.iter().filter(|word| word.0 == "name").count(), 1_000);
    assert!(words.iter().filter(|word| word.0 == "word").count() == 10_000);
}
