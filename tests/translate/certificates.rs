//! What a certificate of a translation holds, and how `check` and an audit treat it.

use crate::common::container::{pack, unpack};
use crate::network::Network;

const ORIGIN: u32 = 35;

/// The first query holds, the second has no witness, and the third is in a file of its own.
fn network() -> Network {
    let network = Network::running("int n;", "n = 1");
    let queries = ["A[] n &lt; 2", "", "E&lt;&gt; n == 2"]
        .map(|q| format!("<query><formula>{q}</formula></query>"));
    network.0.edit("m.xml", "</nta>", &format!("<queries>{}</queries></nta>", queries.concat()));
    network.0.write("m.q", "// A remark.\n/* Another\none. */\nA[] n < 2\nE<> \\\n P.b\n");
    network
}

#[test]
fn explore_names_the_queries_that_it_leaves() {
    let Network(project) = network();
    let report = project.tlacert("explore m.xml --property 2 --format json").exits(13).json();
    assert_eq!(report["verdict"], "unreachable");
    assert_eq!(report["unchecked"], serde_json::json!(["1", "3"]));
    project.tlacert("explore m.xml").exits(0).says("3: E<> P.b");
    project.tlacert("explore m.xml --property 4").exits(2).says("it has: 1, 2, 3");
    project.tlacert("explore m.xml --config m.cfg").exits(2);
}

#[test]
fn a_certificate_holds_the_original_and_the_translation() {
    let Network(project) = network();
    project.tlacert("explore m.xml --property 3 -o m.tlacert").exits(0);
    project.recheck("m.tlacert").exits(0).says("the translation of m.xml").says("E<> P.b");
    project.tlacert("show m.tlacert --extract out").exits(0);
    project.tlacert("translate m.xml --property 3 -o fresh").exits(0);
    for (embedded, file) in
        [("m.xml", "m.xml"), ("m.q", "m.q"), ("m.tla", "fresh/m.tla"), ("m.cfg", "fresh/m.cfg")]
    {
        // What `translate` writes has one more line, with a checksum.
        let (embedded, written) = (project.read(&format!("out/{embedded}")), project.read(file));
        let rest = written.strip_prefix(&embedded[..]).unwrap();
        assert_eq!(
            rest.split_inclusive(|&byte| byte == b'\n').count(),
            usize::from(file.contains('/'))
        );
    }
    project.tlacert("explore fresh/m.tla").exits(12);
}

#[test]
fn check_runs_every_query_and_keeps_its_certificate_current() {
    let Network(project) = network();
    project.write("other.xml", "<project/>").tlacert("check").exits(13).says("m.xml (3)");
    project.write(
        "tlacert.toml",
        "[[model]]\nmodule = 'm.xml'\nproperty = '2'\nexpect = 'unreachable'",
    );
    project.tlacert("check --frozen").exits(0);
    project.edit("m.xml", "int n;", "int n; // A remark.").tlacert("check --frozen").exits(3);
    project.tlacert("check").exits(0);
    project.write("m.q", "").tlacert("check --prune").exits(0).says("removed certificates/m.xml+3");
}

#[test]
fn an_audit_finds_what_a_model_includes() {
    let project = crate::common::Project::new();
    let model = "#include \"a/defs.inc\"\n#include \"../.b/defs.inc\"\ninit { assert(A + B == C) }";
    let included = [
        ("m/a/defs.inc", "#include \"more\"\n#define A 1"),
        ("m/a/more", "#define C 3"),
        (".b/defs.inc", "#define B 2"),
    ];
    included.iter().for_each(|(file, text)| _ = project.write(file, text));
    project.write("m/m.pml", model).write("more", "#define C 3").tlacert("check").exits(0);
    for (file, text) in included {
        project.recheck("--against . certificates").exits(0);
        project.write(file, format!("{text}0")).recheck("--against . certificates").exits(3);
        project.write(file, text);
    }
}

#[test]
fn an_audit_compares_the_original_and_must_admit_the_translation() {
    let Network(project) = network();
    project.tlacert("explore m.xml --property 1 -o m.tlacert").exits(0);
    project.recheck("--against . m.tlacert").exits(0);
    let denied = project.recheck("--against . --deny-assumed m.tlacert").exits(1);
    let admission =
        denied.stderr.split('`').find(|part| part.starts_with("--allow-assumed")).unwrap();
    project.recheck(&format!("--deny-assumed {admission} m.tlacert")).exits(0);
    project.edit("m.xml", "n = 1", "n = 2").recheck("--against . m.tlacert").exits(3);
}

#[test]
fn a_violation_cannot_be_passed_off_as_a_witness() {
    let Network(project) = network();
    project.write("m.q", "A[] P.a").tlacert("check").exits(13);
    let file = "certificates/m.xml+3.model.tlacert";
    let forge = |formula: &[u8]| {
        let mut sections = unpack(&project.read(file));
        let origin = sections.iter_mut().find(|section| section.kind == ORIGIN).unwrap();
        // The same question, and one query, whose role is that of a witness.
        origin.content = [b"\x07A[] P.a\x01\x05", formula, b"\x00"].concat();
        project.write(file, pack(&sections));
    };
    forge(b"Other");
    project.recheck(file).exits(3).says("names no formula");
    forge(b"Query");
    project.recheck(&format!("--deny-assumed {file}")).exits(1);
    project.tlacert("check --frozen").exits(3).says("another question");
}

#[test]
fn each_step_of_a_long_proctype_is_found_and_told() {
    let (project, body) =
        (crate::common::Project::new(), "if :: x++ :: x > 298; c?x fi;\n".repeat(300));
    let sender = "\nactive proctype S() { end: c!7 }";
    let model = format!("short x; chan c = [0] of {{ short }};\ninit {{ {body} assert(x != 7) }}");
    project.write("m.pml", model + sender);
    project.tlacert("explore m.pml").exits(12).says("received by init").says("line 302: assert");
}
