//! Joins the pages of the diagnostics, which both programs carry.

use std::error::Error;
use std::{env, fs, io, path::Path};

fn main() -> Result<(), Box<dyn Error>> {
    let manual = Path::new(&env::var("OUT_DIR")?).join("diagnostics.md");
    Ok(fs::write(manual, joined("docs/diagnostics")?)?)
}

/// The Markdown files of a folder in order, with a form feed before each.
fn joined(folder: &str) -> io::Result<String> {
    println!("cargo::rerun-if-changed={folder}");
    let mut files = fs::read_dir(folder)?.map(|e| Ok(e?.path())).collect::<io::Result<Vec<_>>>()?;
    files.retain(|file| file.extension().is_some_and(|extension| extension == "md"));
    files.sort();
    files.iter().map(|file| Ok(format!("\u{c}\n{}", fs::read_to_string(file)?))).collect()
}
