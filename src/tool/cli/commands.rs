//! Untrusted. The commands of `tlacert`.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use super::certify::Prove;
use super::explore::Explore;
use super::{Output, check, show};
use audit::Global;
use checker::Verdict;
use host::folders;

/// Checks TLA+ proofs and models, and writes certificates that a small program rechecks
#[derive(Parser)]
#[command(name = "tlacert", version)]
struct Tlacert {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    global: Global,
}

#[derive(Subcommand)]
enum Command {
    /// Prove and explore all under the paths, and keep the certificates
    Check(archive::Check),
    /// Parse, resolve and level-check a module
    Parse(Parse),
    /// Prove the theorems of a module
    Prove(Prove),
    /// Check a model
    Explore(Box<Explore>),
    /// Check a model, with the command line and the messages of TLC
    Tlc {
        /// As for TLC; `tlacert tlc -help` lists them
        #[arg(value_name = "ARGS", allow_hyphen_values = true)]
        arguments: Vec<OsString>,
    },
    /// Show that an invariant is inductive, or find a counterexample
    Induct(super::induct::Args),
    /// Strengthen invariants until they are inductive for all constants
    Infer(super::infer::Args),
    /// Print the value of a constant expression
    Eval(super::eval::Args),
    /// Write a tlacert.toml that pairs each configuration with its module
    Init {
        #[arg(value_name = "DIR", default_value = ".")]
        folder: PathBuf,
    },
    /// Recheck certificates
    Recheck(audit::command::Args),
    /// Print a certificate's claim, its assumptions and its sources
    Show(show::Args),
    /// Print a certificate's derivations as text, for a second checker
    Export(super::export::Args),
    /// Write what holds and what is open as one HTML page
    Report(super::report::Args),
    /// Typeset a module, as a PDF or as LaTeX
    Typeset(super::typeset::Args),
    /// Run the language server
    Lsp(super::lsp::Args),
    /// Explain a diagnostic code, with an example
    Explain(super::explain::Args),
    /// Translate PlusCal, Promela or UPPAAL into TLA+
    Translate(super::translate::Args),
    /// Print the completion script for a shell
    Completions { shell: clap_complete::Shell },
    /// Print the manual page
    Man {
        /// Print the page of this command instead
        command: Option<String>,
    },
}

fn command() -> clap::Command {
    super::help::added_to(Tlacert::command())
}

/// The program `tlacert`.
pub fn main() -> ! {
    // TLC's options are not of a form that clap reads.
    let mut words = std::env::args_os().skip(1);
    if words.next().is_some_and(|command| command == "tlc") {
        tlc::main(words.collect());
    }
    let Tlacert { command, global } =
        Tlacert::from_arg_matches(&command().get_matches()).unwrap_or_else(|error| error.exit());
    super::progress_bar::install();
    global.run(crate::MANUAL, |output, search_path| match command {
        Command::Check(args) => check::run(&args, output, search_path),
        Command::Parse(args) => args.run(output, search_path),
        Command::Prove(args) => args.run(output, search_path),
        Command::Explore(args) => args.run(output, search_path),
        Command::Tlc { .. } => {
            output.remark("write every option after `tlc`; `tlacert tlc -help` lists them\n");
            Verdict::Usage
        }
        Command::Induct(args) => args.run(output, search_path),
        Command::Infer(args) => args.run(output, search_path),
        Command::Eval(args) => args.run(output, search_path),
        Command::Init { folder } => {
            output.report(&archive::init(&folder, search_path).unwrap_or_else(|refusal| refusal))
        }
        Command::Recheck(args) => args.run(output, search_path),
        Command::Show(args) => args.run(output),
        Command::Export(args) => args.run(output),
        Command::Report(args) => args.run(output, search_path),
        Command::Typeset(args) => args.run(output),
        Command::Lsp(args) => args.run(output, search_path),
        Command::Explain(args) => args.run(output),
        Command::Translate(args) => args.run(output, search_path),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Tlacert::command(), "tlacert", &mut script);
            output.write(&String::from_utf8_lossy(&script));
            Verdict::Ok
        }
        Command::Man { command } => manual(command, output),
    })
}

fn manual(name: Option<String>, output: &Output) -> Verdict {
    let mut tlacert = command().disable_help_subcommand(true);
    tlacert.build();
    let Some(page) = name.map_or(Some(&tlacert), |name| tlacert.find_subcommand(name)) else {
        output.remark("there is no such command; `tlacert --help` lists them\n");
        return Verdict::Usage;
    };
    let mut roff = Vec::new();
    clap_mangen::Man::new(page.clone()).render(&mut roff).expect("writing to memory does not fail");
    output.write(&String::from_utf8_lossy(&roff));
    Verdict::Ok
}

#[derive(clap::Args)]
struct Parse {
    #[arg(value_name = "M.tla")]
    module: PathBuf,
    /// Stop after the syntax
    #[arg(long)]
    syntax_only: bool,
}

impl Parse {
    fn run(&self, output: &Output, search_path: &[PathBuf]) -> Verdict {
        output.about(&self.module);
        output.report(&if self.syntax_only {
            match folders::read(&self.module) {
                Ok(source) => folders::report_on(language::check_syntax(source)).0,
                Err(diagnostic) => folders::failure(diagnostic, Verdict::InvalidModule),
            }
        } else {
            folders::load(&self.module, search_path).0
        })
    }
}
