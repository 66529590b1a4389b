//! Untrusted. Runs pdflatex, in an empty folder and with no shell escape.

use std::io;
use std::process::{Command, Stdio};

#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error("pdflatex is not installed")]
    Absent,
    #[error("pdflatex failed: {0}")]
    Refused(String),
    #[error("pdflatex cannot be run: {0}")]
    Io(#[from] io::Error),
}

pub fn compile(document: &str) -> Result<Vec<u8>, Failure> {
    let folder = tempfile::tempdir()?;
    std::fs::write(folder.path().join("module.tex"), document)?;
    let ran = Command::new("pdflatex")
        .args(["-no-shell-escape", "-interaction=nonstopmode", "-halt-on-error", "module.tex"])
        .current_dir(folder.path())
        .stdin(Stdio::null())
        .output();
    let output = match ran {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Err(Failure::Absent),
        ran => ran?,
    };
    if !output.status.success() {
        let log = String::from_utf8_lossy(&output.stdout);
        let error = log.lines().find_map(|line| line.strip_prefix("! "));
        return Err(Failure::Refused(error.map_or(output.status.to_string(), String::from)));
    }
    Ok(std::fs::read(folder.path().join("module.pdf"))?)
}
