//! Every code has a page, and every example gives its code.

use std::collections::BTreeSet;
use std::path::Path;

use rayon::prelude::*;

use crate::common::{Project, Run, TLACERT};

/// Each code with its page.
fn pages() -> Vec<(String, String)> {
    let listed = Project::new().tlacert("explain --format json").exits(0).json();
    let text = |page: &serde_json::Value, field| page[field].as_str().unwrap().to_owned();
    let pages = listed["pages"].as_array().unwrap().iter();
    pages.map(|page| (text(page, "code"), text(page, "markdown"))).collect()
}

/// Every string in the program that starts like a code and has an area and a name.
fn codes_in_the_source() -> BTreeSet<String> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let entries = ["src", "grammar"].into_iter().flat_map(|f| walkdir::WalkDir::new(root.join(f)));
    let mut codes = BTreeSet::new();
    for path in entries.map(|entry| entry.unwrap().into_path()).filter(|path| path.is_file()) {
        let inner = path.strip_prefix(root).unwrap();
        if inner.iter().any(|part| part == "tests" || part == "tests.rs" || part == "certificates")
        {
            continue;
        }
        let text = std::fs::read_to_string(&path).unwrap();
        let program = text.split("\nmod tests {").next().unwrap();
        for rest in program.split("\"tlacert::").skip(1) {
            let code = rest.split('"').next().unwrap();
            assert!(!code.contains('{'), "{}: write `{code}` out, so it is found", inner.display());
            if code.split_once("::").is_some_and(|(_, name)| !name.is_empty()) {
                codes.insert(format!("tlacert::{code}"));
            }
        }
    }
    codes
}

/// The line that opens each fenced block, and the block.
fn blocks(markdown: &str) -> impl Iterator<Item = (&str, &str)> {
    markdown.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap())
}

#[test]
fn each_code_has_one_page_with_an_example() {
    let mut documented = BTreeSet::new();
    for (code, markdown) in pages() {
        assert!(!markdown.starts_with("```"), "the page of {code} does not say what it means");
        let infos: Vec<_> = blocks(&markdown).map(|(info, _)| info).collect();
        let is_shown = infos.contains(&"text") && infos.iter().all(|info| !info.contains(' '));
        assert!(infos.contains(&"sh") || is_shown, "the page of {code} has no example to run");
        assert!(documented.insert(code.clone()), "{code} has two pages");
    }
    let used = codes_in_the_source();
    let missing: Vec<_> = used.difference(&documented).collect();
    assert!(missing.is_empty(), "these need a section in docs/diagnostics: {missing:#?}");
    let idle: Vec<_> = documented.difference(&used).collect();
    assert!(idle.is_empty(), "these have a page, but nothing reports them: {idle:#?}");
}

#[test]
#[cfg(unix)]
fn each_example_gives_its_code() {
    let folder = Path::new(TLACERT).parent().unwrap().display();
    let path = format!("{folder}:{}", std::env::var("PATH").unwrap());
    let fault = |(code, markdown): &(String, String)| {
        let (_, script) = blocks(markdown).find(|(info, _)| *info == "sh")?;
        let project = Project::new();
        for (info, text) in blocks(markdown) {
            if let Some((_, file)) = info.split_once(' ') {
                project.write(file, text);
            }
        }
        let run = Run::of(project.command("sh", "-c").arg(script).env("PATH", &path));
        let is_reported = run.stderr.contains(&format!("[{code}]: "));
        (!is_reported).then(|| format!("{code} gave\n{}{}", run.stderr, run.stdout))
    };
    let faults: Vec<_> = pages().par_iter().filter_map(fault).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn a_page_shows_its_files_and_its_command() {
    let project = Project::new();
    let page = project.tlacert("explain tlacert::model::deadlock").exits(0).stdout;
    assert!(page.starts_with("tlacert::model::deadlock\n\nA reachable state has no successor."));
    assert!(page.contains("Given M.cfg:\n\n    INIT Init\n"), "{page}");
    assert!(page.ends_with("This reports it:\n\n    tlacert explore M.tla\n"), "{page}");
    assert_eq!(project.tlacert("explain model::deadlock").stdout, page);
}

#[test]
fn without_a_code_each_has_a_line() {
    assert_eq!(Project::new().tlacert("explain").exits(0).stdout.lines().count(), pages().len());
}

#[test]
fn an_unknown_code_gets_a_suggestion() {
    let project = Project::new();
    project.tlacert("explain name::unkown").exits(2).says("`tlacert::name::unknown`?");
    project.tlacert("explain no_choice").exits(2).says("`tlacert::evaluate::no_choice`?");
    project.tlacert("explain E0308").exits(2).says("lists the codes");
}
