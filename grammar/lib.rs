//! Trusted. The grammars, for the build scripts of the crates that parse with them.

use std::error::Error;
use std::path::PathBuf;
use std::{env, fs};

/// The name of a parser's module, and its text.
pub struct Grammar(&'static str, &'static str);

pub const TLA: Grammar = Grammar("tla", include_str!("tla.lalrpop"));
pub const CONFIG: Grammar = Grammar("config", include_str!("config.lalrpop"));
pub const PLUSCAL: Grammar = Grammar("pluscal", include_str!("pluscal.lalrpop"));
pub const PROMELA: Grammar = Grammar("promela", include_str!("promela.lalrpop"));
pub const UPPAAL: Grammar = Grammar("uppaal", include_str!("uppaal.lalrpop"));

/// Writes the parser of each grammar where `lalrpop_mod!` looks for it.
pub fn generate(grammars: &[Grammar]) -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=build.rs");
    let folder = PathBuf::from(env::var("OUT_DIR")?).join("grammar");
    fs::create_dir_all(&folder)?;
    for Grammar(name, text) in grammars {
        fs::write(folder.join(format!("{name}.lalrpop")), text)?;
    }
    lalrpop::Configuration::new().set_in_dir(folder).process()
}
