use std::error::Error;
use std::{env, fs, io, path::Path};

fn main() -> Result<(), Box<dyn Error>> {
    if env::var_os("CARGO_FEATURE_SEARCH").is_some() {
        let manual = Path::new(&env::var("OUT_DIR")?).join("diagnostics.md");
        fs::write(manual, joined("docs/diagnostics")?)?;
    }
    lalrpop::Configuration::new().set_in_dir("grammar").emit_rerun_directives(true).process()
}

/// The Markdown files of a folder in order, with a form feed before each.
fn joined(folder: &str) -> io::Result<String> {
    println!("cargo::rerun-if-changed={folder}");
    let mut files = fs::read_dir(folder)?.map(|e| Ok(e?.path())).collect::<io::Result<Vec<_>>>()?;
    files.retain(|file| file.extension().is_some_and(|extension| extension == "md"));
    files.sort();
    files.iter().map(|file| Ok(format!("\u{c}\n{}", fs::read_to_string(file)?))).collect()
}
