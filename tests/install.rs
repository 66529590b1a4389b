//! Each way to install from the sources that the manual gives, and the programs that result, outside the checkout.

mod common;

use std::path::{Path, PathBuf};

use common::{Project, Run};

fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// The one line of a page that starts so, without its comment.
fn recipe(page: &str, start: &str) -> String {
    let text = std::fs::read_to_string(repository().join(page)).unwrap();
    let mut lines = text.lines().filter_map(|line| Some(&line[line.find(start)?..]));
    lines.next().unwrap().split(['#', '`']).next().unwrap().to_owned()
}

/// Runs a script in `folder`. Its builds are not optimised, and share their dependencies.
fn run(project: &Project, folder: &Path, script: &str) -> Run {
    let mut shell = project.command("sh", "-ec");
    shell.arg(script).current_dir(folder).env("CARGO_INSTALL_ROOT", project.path("root"));
    shell.env("CARGO_TARGET_DIR", Path::new(env!("CARGO_TARGET_TMPDIR")).join("install"));
    shell.env("CARGO_PROFILE_DEV_DEBUG", "false").env("CARGO_INCREMENTAL", "0");
    shell.env("TLACERT_REPOSITORY", url::Url::from_file_path(repository()).unwrap().as_str());
    Run::of(&mut shell).exits(0)
}

/// Installs, and gives the names of the programs.
fn install(project: &Project, folder: &Path, script: &str) -> Vec<String> {
    let _ = std::fs::remove_dir_all(project.path("root"));
    run(project, folder, &format!("{script} --debug"));
    let programs = project.path("root/bin").read_dir().unwrap();
    let mut names =
        Vec::from_iter(programs.map(|it| it.unwrap().file_name().into_string().unwrap()));
    names.sort();
    names
}

/// Unpacks the crates as a registry would hold them. Gives the root's folder, and the options that
/// make Cargo take the others for published ones.
fn packaged(project: &Project) -> (PathBuf, String) {
    let script = format!(
        "cargo package --workspace --exclude tlacert-fixtures --exclude tlacert-soundness \
         --no-verify --allow-dirty --exclude-lockfile --quiet
         for file in \"$CARGO_TARGET_DIR\"/package/*-{}.crate; do tar -xzf \"$file\" -C '{}'; done",
        env!("CARGO_PKG_VERSION"),
        project.root().display(),
    );
    run(project, repository(), &script);
    let suffix = concat!("-", env!("CARGO_PKG_VERSION"));
    let patch = |folder: PathBuf| {
        let name =
            folder.file_name()?.to_str()?.strip_suffix(suffix).filter(|it| *it != "tlacert")?;
        Some(format!(" --config 'patch.crates-io.{name}.path=\"{}\"'", folder.display()))
    };
    let patches = project.root().read_dir().unwrap().filter_map(|it| patch(it.unwrap().path()));
    let root = project.path(&format!("tlacert{suffix}"));
    std::fs::copy(repository().join("Cargo.lock"), root.join("Cargo.lock")).unwrap();
    (root, patches.collect())
}

#[test]
#[ignore = "builds the programs four times, and needs git"]
fn every_recipe_installs_programs_that_work() {
    let project = Project::new();
    project.module("specs/Plain", "EXTENDS Naturals\nTHEOREM 1 + 1 = 2 OBVIOUS");
    let from_git = recipe("docs/install.md", "cargo install --locked --git");
    let (unpacked, patches) = packaged(&project);
    for (folder, script) in [
        (repository(), recipe("README.md", "cargo install")),
        (repository(), format!("TLACERT_REVISION=$(git rev-parse HEAD); {from_git}")),
        (&unpacked, format!("cargo install --path .{patches}")),
    ] {
        assert_eq!(install(&project, folder, &script), ["tlacert", "tlacert-recheck"], "{script}");
        run(&project, project.root(), "rm -rf certificates; root/bin/tlacert check specs");
    }
    let alone = recipe("docs/install.md", "cargo install --locked --path . --no-default-features");
    assert_eq!(install(&project, repository(), &alone), ["tlacert-recheck"]);
    run(&project, project.root(), "root/bin/tlacert-recheck --against specs certificates");
}
