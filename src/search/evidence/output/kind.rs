//! Untrusted. The kinds of output, and how to tell an earlier one from a user's own file.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use format::Digest;

/// How much of a file is read to tell its kind. No document or module of ours is larger.
const MOST_BYTES: u64 = 64 << 20;

/// Starts the last line of an output that people may go on to edit, after a comment's mark.
const SEAL: &str = "Written by tlacert, which replaces this file only while it is unedited:";

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
pub enum Kind {
    #[strum(to_string = "a certificate")]
    Certificate,
    #[strum(to_string = "an archive's list of outside sources")]
    Homes,
    #[strum(to_string = "a trace that tlacert wrote")]
    Trace,
    #[strum(to_string = "a graph that tlacert wrote")]
    Graph,
    #[strum(to_string = "a page that tlacert wrote")]
    Page,
    #[strum(to_string = "a PDF that tlacert made")]
    Pdf,
    #[strum(to_string = "a document as `tlacert typeset` left it")]
    Latex,
    #[strum(to_string = "a module as `tlacert induct` or `tlacert infer` left it")]
    Proof,
    #[strum(to_string = "a module as `tlacert translate` left it")]
    Module,
    #[strum(to_string = "a configuration as `tlacert translate` left it")]
    Config,
    /// The user goes on to edit it, so it is never replaced.
    #[strum(to_string = "replaced by `tlacert init`")]
    Manifest,
    #[strum(to_string = "a file of states in one of TLC's forms")]
    States,
    /// What a model prints. Nothing tells it from the user's own text.
    #[strum(to_string = "known to be an earlier run's")]
    Log,
    /// A source out of a certificate. Nothing tells it from the user's own.
    #[strum(to_string = "the same as the certificate's")]
    Copy,
}

impl Kind {
    pub(super) fn makes_folder(self) -> bool {
        !matches!(self, Self::Trace | Self::Graph | Self::Proof | Self::Manifest)
    }

    /// Whether the file is an earlier output of this kind.
    pub fn describes(self, file: &Path) -> io::Result<bool> {
        let is_told_by_start =
            matches!(self, Self::Certificate | Self::Trace | Self::Graph | Self::States);
        let mut bytes = Vec::new();
        File::open(file)?
            .take(if is_told_by_start { 512 } else { MOST_BYTES })
            .read_to_end(&mut bytes)?;
        // Version control may have changed the line ends.
        let text = String::from_utf8_lossy(&bytes).replace("\r\n", "\n");
        Ok(match self {
            Self::Certificate => b"\x89TLACERT".iter().zip(&bytes).all(|(own, it)| own == it),
            Self::Homes => text.starts_with("{\n  \"outside\": {"),
            Self::Trace => {
                text.starts_with("{\n  \"#meta\": {\n    \"format\": \"ITF\",\n    \"source\":")
            }
            Self::Graph => {
                text.starts_with("digraph states {\n  node [shape=box, fontname=monospace];\n")
            }
            Self::Page => {
                text.starts_with("<!DOCTYPE html><html") && text.contains("<title>tlacert report: ")
            }
            Self::Pdf => text.starts_with("%PDF") && text.contains("/Creator (tlacert)"),
            Self::States => {
                let starts = [
                    "State 1:\n",
                    "strict digraph DiskGraph {",
                    "digraph MyGraph {",
                    "{\"counterexample\":",
                ];
                let bodies = [
                    "LOCAL INSTANCE TLC\n\nCounterExample == \n\t",
                    "LOCAL INSTANCE TLC\n\nTrace == \n\t",
                ];
                let body = text.split_once("----\n").map_or("", |(_, body)| body);
                starts.iter().any(|start| text.starts_with(start))
                    || bodies.iter().any(|start| body.starts_with(start))
                    || (body.starts_with("\\* <") && body.contains(">\nSTATE_1 == \n"))
            }
            Self::Manifest | Self::Log | Self::Copy => false,
            _ if text.contains(SEAL) => {
                let last_line = text.trim_end().rfind('\n').map_or(0, |end| end + 1);
                *self.sealed(&text.as_bytes()[..last_line]) == *text.as_bytes()
            }
            _ => self.predates_seals(file, &text),
        })
    }

    /// With a last line that names the kind and holds a checksum, if the kind has one.
    pub(super) fn sealed(self, content: &[u8]) -> Cow<'_, [u8]> {
        let (comment, name) = match self {
            Self::Latex => ("%", "document"),
            Self::Proof => ("\\*", "proof"),
            Self::Module => ("\\*", "module"),
            Self::Config => ("\\*", "config"),
            _ => return content.into(),
        };
        let [a, b, c, d, ..] = Digest::of(content).0;
        let seal = format!("{comment} {SEAL} {name} {:08x}\n", u32::from_be_bytes([a, b, c, d]));
        [content, seal.as_bytes()].concat().into()
    }

    /// Whether this is what release 0.1.0 wrote.
    fn predates_seals(self, file: &Path, text: &str) -> bool {
        let line = |number: usize| text.lines().nth(number - 1).unwrap_or_default();
        match self {
            Self::Latex => line(5).starts_with("\\definecolor{tlashade}"),
            Self::Module => ["Promela", "UPPAAL"].iter().any(|notation| {
                line(2).starts_with(&format!("\\* Translated from {notation} by tlacert."))
            }),
            Self::Config => {
                let own = ["Spec", "NoFailure", "Query", "Property", "FALSE"];
                let is_own =
                    |line: &str| line.split_once(' ').is_some_and(|(_, name)| own.contains(&name));
                let module = file.with_extension("tla");
                text.lines().all(is_own) && Self::Module.describes(&module).unwrap_or(false)
            }
            _ => false,
        }
    }
}
