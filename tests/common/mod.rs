//! Writes modules to a temporary folder, and runs the two programs in it.

// Each test program uses its own part of this.
#![allow(dead_code)]

pub mod container;

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;

pub const TLACERT: &str = env!("CARGO_BIN_EXE_tlacert");
pub const RECHECK: &str = env!("CARGO_BIN_EXE_tlacert-recheck");

pub struct Project(tempfile::TempDir);

#[derive(Debug)]
pub struct Run {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Project {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn root(&self) -> &Path {
        self.0.path()
    }

    pub fn path(&self, file: &str) -> PathBuf {
        self.root().join(file)
    }

    pub fn write(&self, file: &str, content: impl AsRef<[u8]>) -> &Self {
        let path = self.path(file);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, content).unwrap();
        self
    }

    /// Writes `name.tla`, where `name` may start with folders. The body starts on line 2.
    pub fn module(&self, name: &str, body: &str) -> &Self {
        let module = name.rsplit('/').next().unwrap();
        self.write(&format!("{name}.tla"), format!("---- MODULE {module} ----\n{body}\n====\n"))
    }

    pub fn read(&self, file: &str) -> Vec<u8> {
        std::fs::read(self.path(file)).unwrap_or_else(|error| panic!("{file}: {error}"))
    }

    /// Replaces text that must be there.
    pub fn edit(&self, file: &str, old: &str, new: &str) -> &Self {
        let text = String::from_utf8(self.read(file)).unwrap();
        assert!(text.contains(old), "{file} does not contain {old}");
        self.write(file, text.replacen(old, new, 1))
    }

    /// `arguments` is split at spaces.
    pub fn command(&self, program: &str, arguments: &str) -> Command {
        let mut command = Command::new(program);
        command.args(arguments.split_whitespace()).current_dir(self.root());
        command.env_remove("TLA_LIBRARY").env_remove("GITHUB_WORKSPACE").stdin(Stdio::null());
        command
    }

    pub fn tlacert(&self, arguments: &str) -> Run {
        Run::of(&mut self.command(TLACERT, arguments))
    }

    pub fn recheck(&self, arguments: &str) -> Run {
        Run::of(&mut self.command(RECHECK, arguments))
    }

    /// Runs a script, in which `$TLACERT` and `$RECHECK` are the programs.
    pub fn shell(&self, script: &str) -> Run {
        let mut shell = self.command("sh", "-c");
        Run::of(shell.arg(script).env("TLACERT", TLACERT).env("RECHECK", RECHECK))
    }
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
        Self {
            status: output.status.code().unwrap_or(-1),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }

    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, status, "\n{}{}", self.stderr, self.stdout);
        self
    }

    /// On either stream.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        let said = self.stdout.contains(text) || self.stderr.contains(text);
        assert!(said, "no `{text}` in\n{}{}", self.stderr, self.stdout);
        self
    }

    /// The report of a run with `--format json`.
    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {self:?}"))
    }
}
