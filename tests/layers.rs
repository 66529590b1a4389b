//! What may use what: the rechecker links only trusted code, and nothing depends in a circle.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

/// What the trusted crates use directly. `docs/trust.md` says what for.
const TRUSTED_PACKAGES: &str = "annotate-snippets bincode bytesize clap fastrand hex \
    lalrpop lalrpop-util libc num-bigint num-integer num-traits path-clean percent-encoding rayon rpds \
    rlimit rustc-hash ruzstd serde serde_json sha2 signal-hook smallvec strsim strum sysinfo \
    thiserror walkdir zip";

/// Each may use only those before it.
const LAYERS: &str = "grammar kernel language format checker host audit evidence notation prover \
    complete explorer induct infer import archive render lsp tlc";

fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

struct Package {
    folder: PathBuf,
    /// Those of its library and its build script.
    dependencies: Vec<String>,
    has_features: bool,
}

/// The packages of the workspace, by name.
fn packages() -> BTreeMap<String, Package> {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["metadata", "--no-deps", "--format-version", "1"]).current_dir(repository());
    let metadata: Value = serde_json::from_slice(&cargo.output().unwrap().stdout).unwrap();
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    let package = |package: &Value| {
        let needed = package["dependencies"].as_array().unwrap().iter();
        let dependencies = needed.filter(|it| it["kind"] != "dev").map(|it| text(&it["name"]));
        let folder = Path::new(&text(&package["manifest_path"])).parent().unwrap().to_owned();
        let has_features = !package["features"].as_object().unwrap().is_empty();
        (
            text(&package["name"]),
            Package { folder, dependencies: dependencies.collect(), has_features },
        )
    };
    metadata["packages"].as_array().unwrap().iter().map(package).collect()
}

#[test]
fn the_rechecker_links_only_trusted_code() {
    let main = std::fs::read_to_string(repository().join("src/bin/tlacert-recheck.rs")).unwrap();
    let roots = main.split(|c: char| !c.is_alphanumeric() && !"_:".contains(c));
    let crates: BTreeSet<_> = roots.filter_map(|path| Some(path.split_once("::")?.0)).collect();
    assert_eq!(crates, BTreeSet::from(["audit"]));

    let (packages, mut foreign) = (packages(), BTreeSet::new());
    let mut pending = vec!["tlacert-audit"];
    while let Some(name) = pending.pop() {
        let Some(package) = packages.get(name) else {
            foreign.insert(name);
            continue;
        };
        let folder = package.folder.strip_prefix(repository()).unwrap();
        assert!(folder.starts_with("src/trusted") || folder == Path::new("grammar"), "{name}");
        assert!(!package.has_features, "{name} could be built in two ways");
        pending.extend(package.dependencies.iter().map(String::as_str));
    }
    assert_eq!(foreign, TRUSTED_PACKAGES.split_whitespace().collect());
}

#[test]
fn each_crate_uses_only_the_layers_before_it() {
    let (packages, layers) = (packages(), Vec::from_iter(LAYERS.split_whitespace()));
    for (position, layer) in layers.iter().enumerate() {
        let dependencies = &packages[&format!("tlacert-{layer}")].dependencies;
        for used in dependencies.iter().filter_map(|name| name.strip_prefix("tlacert-")) {
            assert!(layers[..position].contains(&used), "{layer} uses {used}");
        }
    }
}

#[test]
fn the_checker_opens_no_file_and_prints_nothing() {
    for layer in ["kernel", "language", "format", "checker"] {
        for (file, text) in sources(&repository().join("src/trusted").join(layer)) {
            let streams = ["::stdout", "::stderr", "stdout(", "stderr(", "print!", "println!"];
            for word in ["std::fs", " fs::", "File::", "env::"].into_iter().chain(streams) {
                assert!(!text.contains(word), "{} has `{word}`", file.display());
            }
        }
    }
}

#[test]
fn no_folders_use_each_other() {
    let mut uses = BTreeSet::new();
    for package in packages().values().filter(|it| it.folder.starts_with(repository().join("src")))
    {
        for (file, text) in sources(&package.folder) {
            let used = text.split(|c: char| !c.is_alphanumeric() && !"_:".contains(c));
            for target in used.filter_map(|path| resolve(path, &package.folder, &file)) {
                uses.extend(siblings(&file, &target));
            }
        }
    }
    assert!(uses.len() > 10, "{uses:?}");
    // What remains once each folder that uses no other is dropped lies on a circle.
    loop {
        let (users, before) = (BTreeSet::from_iter(uses.iter().map(|it| it.0.clone())), uses.len());
        uses.retain(|(_, used)| users.contains(used));
        if uses.len() == before {
            return assert_eq!(uses, BTreeSet::new());
        }
    }
}

/// Each file of Rust under a folder, without tests and build scripts.
fn sources(folder: &Path) -> Vec<(PathBuf, String)> {
    let mut found = Vec::new();
    for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        let is_aside = ["tests", "tests.rs", "build.rs"].iter().any(|name| path.ends_with(name));
        if path.is_dir() && !is_aside {
            found.extend(sources(&path));
        } else if path.extension().is_some_and(|it| it == "rs") && !is_aside {
            let text = std::fs::read_to_string(&path).unwrap();
            found.push((path, text.split("#[cfg(test)]\nmod tests {").next().unwrap().to_owned()));
        }
    }
    found
}

/// Where a path that starts with `crate` or `super` leads from `file`.
fn resolve(path: &str, root: &Path, file: &Path) -> Option<PathBuf> {
    let is_folder = file.ends_with("mod.rs") || file.ends_with("lib.rs");
    let mut place = if is_folder { file.parent()?.to_owned() } else { file.with_extension("") };
    for (position, part) in path.split("::").enumerate() {
        match part {
            "crate" => place = root.to_owned(),
            "super" => _ = place.pop(),
            _ if position == 0 => return None,
            name => place.push(name),
        }
    }
    Some(place)
}

/// The two folders, side by side, that the paths part into.
fn siblings(file: &Path, target: &Path) -> Option<(PathBuf, PathBuf)> {
    let shared = file.iter().zip(target).take_while(|(a, b)| a == b).count();
    let [from, to] = [file, target].map(|path| PathBuf::from_iter(path.iter().take(shared + 1)));
    (from.is_dir() && to.is_dir() && !from.starts_with(&to)).then_some((from, to))
}
