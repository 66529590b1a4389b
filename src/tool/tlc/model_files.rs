//! Untrusted. Finds the module and the configuration where TLC would, and adds to them what the
//! command line asks for.

use std::path::{Path, PathBuf};

use archive::settings::Settings;
use archive::subject::{default_config, read_config};
use host::folders::{self, Folders, folder_of};
use host::report::Report;
use language::source::Source;
use language::spec::Spec;

use crate::arguments::{Additions, Arguments};

/// The module that extends the user's with the formulas of the command line.
const ADDITIONS: &str = "CommandLine_";

impl Additions {
    fn invariant_names(&self) -> impl Iterator<Item = String> {
        (1..=self.invariants.len()).map(|number| format!("CommandLineInvariant{number}_"))
    }

    fn module(&self, spec: &Spec) -> Option<Source> {
        if self.invariants.is_empty() && self.postconditions.is_empty() {
            return None;
        }
        let mut extended = vec![&*spec[spec.root].name];
        for (module, _) in &self.postconditions {
            extended.extend((!extended.contains(&&**module)).then_some(&**module));
        }
        let mut text = format!("---- MODULE {ADDITIONS} ----\nEXTENDS {}\n", extended.join(", "));
        for (name, formula) in self.invariant_names().zip(&self.invariants) {
            text += &format!("{name} ==\n{formula}\n");
        }
        Some(Source::new(format!("{ADDITIONS}.tla"), None, &(text + "====\n")))
    }

    fn added_to(&self, config: Source) -> Source {
        let invariants = self.invariant_names().map(|name| format!("\nINVARIANT {name}"));
        let postconditions =
            self.postconditions.iter().map(|(_, name)| format!("\nPOSTCONDITION {name}"));
        let text = config.text.to_string() + &String::from_iter(invariants.chain(postconditions));
        Source { text: text.into(), ..config }
    }
}

impl Arguments {
    /// The report has the warnings, or the errors.
    pub(crate) fn load(&self) -> (Report, Option<Spec>) {
        let library = std::env::var_os("TLA_LIBRARY").unwrap_or_default();
        let library = std::env::split_paths(&library).filter(|folder| folder != Path::new(""));
        let here = self.module.is_relative().then(|| PathBuf::from("."));
        let search_path =
            Vec::from_iter(here.into_iter().chain(self.include.clone()).chain(library));
        let loaded = folders::load(&self.module, &search_path);
        let Some(root) = loaded.1.as_ref().and_then(|spec| self.additions.module(spec)) else {
            return loaded;
        };
        let folders = Folders { beside: folder_of(&self.module), search_path: &search_path };
        folders::report_on(language::load(root, &folders))
    }

    pub(crate) fn read_config(&self) -> Result<Source, Report> {
        let config = self.additions.added_to(read_config(&self.config_file())?);
        let check_deadlock = self.allows_deadlock.then_some(false);
        Ok(Settings { check_deadlock, ..Settings::default() }.applied_to(config))
    }

    /// TLC works in the module's folder if its path is absolute, and looks there second otherwise.
    fn config_file(&self) -> PathBuf {
        let Some(given) = self.config.clone() else { return default_config(&self.module) };
        let beside = folder_of(&self.module).join(&given);
        let prefers_beside = self.module.is_absolute() || !given.exists();
        if prefers_beside && beside.exists() { beside } else { given }
    }
}
