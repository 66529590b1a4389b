//! Untrusted. What `--help` adds to the commands: their groups, and examples of each.

use std::fmt::Write;

use clap::Command;

/// Each heading, with its commands in the order in which a newcomer needs them.
const GROUPS: &[(&str, &[&str])] = &[
    ("A whole project", &["check", "report", "init"]),
    ("Models", &["explore", "tlc", "translate"]),
    ("Proofs", &["prove", "induct", "infer"]),
    ("Writing specifications", &["parse", "eval", "typeset", "lsp"]),
    ("Certificates", &["recheck", "show", "export"]),
    ("Help", &["explain", "completions", "man"]),
];

/// A command line, and what it does. The first of a command is also in the list of commands.
const EXAMPLES: &[(&str, &str)] = &[
    ("check specs", "Prove and explore all that is in specs/"),
    ("check specs --frozen", "In CI: recheck the committed certificates, and search nothing"),
    ("report specs", "After `check specs`, write report.html"),
    ("report queue.tlacert -o queue.html", "Write a page about one certificate"),
    ("init specs", "Write specs/tlacert.toml"),
    ("explore Queue.tla", "Check the model in Queue.cfg"),
    (
        "explore Queue.tla --config Small.cfg --constant Size=3",
        "Use another configuration, and change a constant",
    ),
    (
        "explore Queue.tla --simulate --depth 50",
        "Try random behaviors of a model that is too large",
    ),
    (
        "explore Queue.tla --checkpoint saved --scratch states",
        "Keep the states on disk, and resume when run again",
    ),
    ("tlc -workers 4 Queue.tla", "Check the model in Queue.cfg, and answer as TLC does"),
    ("translate Mutex.tla", "Write the translation of its PlusCal algorithm into the module"),
    ("translate mutex.pml -o tla", "Write a Promela model as tla/mutex.tla and tla/mutex.cfg"),
    ("prove Queue.tla", "Check every proof of the module"),
    ("prove Queue.tla --line 42", "Check only the step on line 42"),
    ("prove Queue.tla --fix --missing", "Repair the failed proofs, and write the missing ones"),
    (
        "induct Queue.tla --inv TypeOK",
        "Show that TypeOK holds initially, and that every step keeps it",
    ),
    (
        "induct Queue.tla --inv TypeOK --inv Ordered --implies Safe",
        "The same for two conjuncts, which must imply Safe",
    ),
    ("infer Queue.tla --inv Safe", "Find the lemmas that make Safe inductive"),
    (
        "infer Queue.tla --inv Safe --emit-proof QueueProof.tla",
        "Also write them and their proof as a module",
    ),
    ("parse Queue.tla", "Find the mistakes in a module and its imports"),
    ("eval \"{n * n : n \\in 1..3}\"", "Print {1, 4, 9}"),
    ("eval --module Queue.tla --constant Size=4 Messages", "Print the value of a definition"),
    ("typeset Queue.tla -o Queue.pdf", "Write a PDF, with pdflatex"),
    ("lsp --stdio", "The command to give to an editor"),
    ("recheck certificates", "Derive the verdict of each certificate in the folder again"),
    (
        "recheck certificates --against . --deny-assumed",
        "Also require these sources, and take nothing on trust",
    ),
    ("show queue.tlacert", "Print its claim"),
    ("show queue.tlacert --extract sources", "Write out the modules that it holds"),
    ("export queue.tlacert", "Print the derivations of a proof"),
    ("explain name::unknown", "Say what that code means, and what to do"),
    ("completions bash", "Print the script for bash"),
    ("man check", "Print the page of `check`, for `man -l -` to show"),
];

fn examples_of(command: &str) -> impl Iterator<Item = &(&str, &str)> {
    EXAMPLES.iter().filter(move |(line, _)| line.split(' ').next() == Some(command))
}

/// clap lists all commands under one heading, so the list is written here.
pub(super) fn added_to(tlacert: Command) -> Command {
    let styles = tlacert.get_styles().clone();
    let (header, literal) = (styles.get_header(), styles.get_literal());
    let width = tlacert.get_subcommands().map(|it| it.get_name().len()).max().unwrap_or(0);
    let mut list = String::new();
    for (heading, names) in GROUPS {
        let _ = writeln!(list, "{header}{heading}:{header:#}");
        for command in names.iter().filter_map(|name| tlacert.find_subcommand(name)) {
            let (name, about) = (command.get_name(), command.get_about().cloned());
            let _ = writeln!(
                list,
                "  {literal}{name:width$}{literal:#}  {}",
                about.unwrap_or_default()
            );
            for (line, _) in examples_of(name).take(1) {
                let _ = writeln!(list, "  {:width$}    $ tlacert {line}", "");
            }
        }
        let _ = writeln!(list);
    }
    // In the template itself, the braces of an example would be taken for a tag.
    let template = format!(
        "{{about}}\n\n{{usage-heading}} {{usage}}\n\n\
         {{before-help}}{header}Options:{header:#}\n{{options}}{{after-help}}"
    );
    tlacert
        .help_template(template)
        .before_help(list.trim_end().to_owned())
        .after_help("`tlacert COMMAND --help` gives a command's options, and more examples.")
        .mut_subcommands(|command| {
            let mut text = format!("{header}Examples:{header:#}");
            for (line, effect) in examples_of(command.get_name()) {
                let _ = write!(text, "\n  {literal}tlacert {line}{literal:#}\n      {effect}");
            }
            command.after_help(text)
        })
}
