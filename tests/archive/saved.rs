//! Files as people save them give the clean file's result, or a message that names the cause.

use crate::common::Project;

/// `@` stands in a comment, and `$` in a string or a name.
const FILES: [(&str, &str); 8] = [
    ("Base.tla", "---- MODULE Base ---- \\* @\nWord == \"$\"\n====\n"),
    (
        "M.tla",
        "---- MODULE M ----\nEXTENDS Base (* @ *)\nCONSTANT C\nVARIABLE x\nInit ==\n        \
         /\\ x = C\n        /\\ C = Word\nNext == x' = \"$\"\nInv == x = C\n====\n@\n",
    ),
    ("M.cfg", "\\* @\nCONSTANT C = \"$\"\nINIT Init NEXT Next\n        INVARIANT Inv\n"),
    ("p.pml", "#include \"p.inc\"\n// @\nbyte n;\ninit {\n        n = N + '$'\n        n++\n}\n"),
    ("p.inc", "/* @ */\n#define N \\\n        '$' - 100\n"),
    (
        "u.xml",
        "<?xml version=\"1.0\"?>\n<nta><!-- @ --><declaration>int n; // @\n        int m;\
         </declaration>\n<template><name>P</name><location id=\"$\"/><init ref=\"$\"/></template>\n\
         <system>system P;</system></nta>\n",
    ),
    ("u.q", "// @\nE<> n == \\\n        0 + 0 * sum (a : int[0, 1]) $\nE<> n == 1\n"),
    (
        "tlacert.toml",
        "# @\nexclude = ['$']\n[[model]]\n        module = 'u.xml'\nproperty = '2'\n\
         expect = 'unreachable'\n",
    ),
];

fn latin1(text: &str) -> Vec<u8> {
    text.chars().map(|character| character as u8).collect()
}

fn clean(text: &str) -> String {
    text.replace('@', "é°").replace('$', "a")
}

fn project() -> Project {
    let project = Project::new();
    FILES.iter().for_each(|(file, text)| _ = project.write(file, clean(text)));
    project
}

fn outcomes(project: &Project) -> Vec<String> {
    let report = project.tlacert("check --format json").exits(0).json();
    let outcome =
        |it: &serde_json::Value| format!("{} {} {}", it["file"], it["verdict"], it["states"]);
    report["results"].as_array().unwrap().iter().map(outcome).collect()
}

#[test]
fn line_ends_marks_tabs_and_comments_make_no_difference() {
    let expected = outcomes(&project());
    assert_eq!(expected.len(), 4);
    let savings: [fn(&str) -> Vec<u8>; 5] = [
        |text| text.replace('\n', "\r\n").into(),
        |text| text.replace('\n', "\r").into(),
        |text| format!("\u{feff}{text}").into(),
        |text| text.replacen("        ", "\t", 1).into(),
        latin1,
    ];
    for save in savings {
        let project = Project::new();
        FILES.iter().for_each(|(file, text)| _ = project.write(file, save(&clean(text))));
        assert_eq!(outcomes(&project), expected);
        project.tlacert("check --frozen").exits(0);
        project.recheck("--against . certificates").exits(13);
    }
}

#[test]
fn any_other_encoding_is_named() {
    for (file, text) in FILES {
        let wide = format!("\u{feff}{}", clean(text));
        for (content, cause) in [
            (latin1(&clean(&text.replace('$', "é"))), "a byte that is not UTF-8"),
            (wide.encode_utf16().flat_map(u16::to_le_bytes).collect(), "UTF-16"),
            (clean(text).encode_utf16().flat_map(u16::to_be_bytes).collect(), "UTF-16"),
        ] {
            let run = project().write(file, content).tlacert("check").says(cause);
            assert!(matches!(run.status, 150 | 151), "{file}: {run:?}");
        }
    }
}

#[test]
#[cfg(target_os = "linux")]
fn another_letter_case_is_read_or_named() {
    for (file, other, command, status) in [
        ("M.tla", "M.TLA", "explore M.TLA", 0),
        ("M.tla", "M.TLA", "explore M.tla", 153),
        ("Base.tla", "base.tla", "explore M.tla", 150),
        ("M.cfg", "M.CFG", "explore M.tla", 153),
        ("p.pml", "p.PML", "explore p.PML", 0),
        ("p.inc", "P.inc", "explore p.pml", 153),
        ("u.xml", "u.XML", "explore u.XML --property 1", 0),
        ("u.q", "u.Q", "explore u.xml --property 1", 0),
        ("tlacert.toml", "TLAcert.toml", "check", 151),
    ] {
        let project = project();
        std::fs::rename(project.path(file), project.path(other)).unwrap();
        let run = project.tlacert(command).exits(status);
        if status != 0 {
            run.says(&format!("{other}, but the letter case"));
        }
        assert_ne!(project.tlacert("check").says(other).status, 0, "{other}");
    }
}

#[test]
fn rewriting_a_module_keeps_its_other_bytes() {
    let text = "é\r\n---- MODULE M ----\r\n(* é° --algorithm A { variable x = 0; (* ü *) { a: x := 1 } } *)\r\n\
                One == 1 \\* ß\r\nTHEOREM One = 1 (* é°é *) OBVIOUS\r\n====\r\nMärz";
    let [plain, other] = [text.into(), latin1(text)].map(|content| {
        let project = Project::new();
        project.write("M.tla", content).tlacert("translate M.tla").exits(0);
        project.tlacert("translate --check M.tla").exits(0);
        project.tlacert("prove --fix M.tla").exits(0);
        project.read("M.tla")
    });
    assert_eq!(latin1(std::str::from_utf8(&plain).unwrap()), other);
}
