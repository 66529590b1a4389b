//! Modules from the built-in library and from a `.jar`, and the manifest that `init` writes.

use std::io::Write;

use crate::common::Project;
use crate::counter;

fn write_jar(project: &Project, file: &str, module: &str, body: &str) {
    let mut jar = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    jar.start_file(format!("{module}.tla"), zip::write::SimpleFileOptions::default()).unwrap();
    write!(jar, "---- MODULE {module} ----\n{body}\n====").unwrap();
    project.write(file, jar.finish().unwrap().into_inner());
}

#[test]
fn the_operators_of_apalache_have_their_values() {
    let project = Project::new();
    let body = r#"EXTENDS Integers, Apalache, Variants
ASSUME ApaFoldSet(LAMBDA sum, k : 10 * sum + k, 0, {3, 1, 2}) = 123
ASSUME ApaFoldSeqLeft(LAMBDA sum, k : 10 * sum + k, 9, <<2, 1>>) = 921
ASSUME Repeat(LAMBDA sum, k : sum + k, 4, 0) = 10 /\ MkSeq(2, LAMBDA k : -k) = <<-1, -2>>
ASSUME SetAsFun({<<1, 5>>, <<2, 6>>}) = <<5, 6>> /\ FunAsSeq([k \in 1..9 |-> k], 2, 5) = <<1, 2>>
ASSUME VariantFilter("A", {Variant("A", 1), Variant("B", 2)}) = {1}
ASSUME VariantGetOrElse("A", Variant("B", UNIT), 0) = 0"#;
    project.module("M", body).write("M.cfg", "").tlacert("check").exits(0);
    project.recheck("certificates --against . --deny-assumed").exits(0);
    project.module("Variants", "UNIT == 0").recheck("certificates --against .").exits(3);
}

#[test]
fn a_jar_counts_as_a_folder() {
    let project = Project::new();
    project.module("spec/M", "EXTENDS Shared\nASSUME Truth").write("spec/M.cfg", "");
    write_jar(&project, "other.jar", "Other", "");
    write_jar(&project, "lib.jar", "Shared", "Truth == TRUE");
    project.tlacert("check spec -I other.jar -I lib.jar").exits(0);
    project.recheck("certificates --against spec -I lib.jar").exits(0);
    write_jar(&project, "lib.jar", "Shared", "Truth == FALSE");
    project.recheck("certificates --against spec -I lib.jar").exits(3);
    project.write("lib.jar", "no archive").tlacert("parse spec/M.tla -I lib.jar").exits(153);
}

#[test]
fn init_pairs_configurations_and_finds_libraries() {
    let project = counter();
    project.edit("M.tla", "Naturals", "Naturals, Common").edit(
        "M.cfg",
        "INIT",
        "CHECK_DEADLOCK FALSE INIT",
    );
    project.module("shared/Common", "EXTENDS Packed").module("Twin", "EXTENDS M");
    write_jar(&project, "vendor/packed.jar", "Packed", "");
    project.write("TwinLarge.cfg", project.read("M.cfg"));
    project.tlacert("init").exits(0).says("models 2");
    let manifest = String::from_utf8(project.read("tlacert.toml")).unwrap();
    assert!(manifest.contains(r#"library = ["shared", "vendor/packed.jar"]"#), "{manifest}");
    assert!(manifest.contains("module = \"Twin.tla\"\nconfig = \"TwinLarge.cfg\""), "{manifest}");
    project.tlacert("check").exits(0);
    project.tlacert("init").exits(153);
    assert_eq!(project.read("tlacert.toml"), manifest.as_bytes());

    std::fs::remove_file(project.path("tlacert.toml")).unwrap();
    project.write("Either.cfg", project.read("M.cfg"));
    project.tlacert("init").exits(0).says("no one module was found for Either.cfg");
    project.tlacert("check").exits(1);
}

#[test]
fn a_forgotten_copy_of_a_library_does_not_pass_for_it() {
    let project = Project::new();
    project.module("M", "EXTENDS Shared\nASSUME Truth").write("M.cfg", "");
    project.module("lib/Shared", "Truth == TRUE").module("old/Shared", "Truth == TRUE");
    project.tlacert("check -I lib").exits(0);
    project.recheck("certificates --against .").exits(0);
    project.module("lib/Shared", "Truth == FALSE").recheck("certificates --against .").exits(3);
    project.recheck("certificates --against . -I old").exits(0);
}
