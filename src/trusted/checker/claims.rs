//! Trusted. What a certificate claims, and what narrows that.

use std::fmt;

use format::Digest;
use format::model::Violation;
use language::config::split_settings;
use language::inputs::{Environment, Readings};
use language::model::Premise;
use language::source::Source;

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Claim {
    /// As the module states it.
    Theorem(String),
    /// A formula that holds of a model, such as `Spec => []Safe`.
    Holds(String),
    /// With the name of the formula, unless it is a deadlock.
    Violated { violation: Violation, formula: Option<String>, is_witness: bool },
    /// The conjunction of the invariants is inductive and implies the others, unless that is refuted.
    Inductive { invariants: Vec<String>, implied: Vec<String>, is_refuted: bool },
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Caveat {
    Configured(Premise),
    /// Names the variables that the specification's subscript leaves out.
    Subscript(String),
    /// The formula of an `ASSUME` that was not evaluated.
    Assumption(String),
    /// The text of a fact that a proof cites.
    Fact(String),
    /// Only the step on this line was attempted.
    OneStep(u32),
    Translation {
        file: String,
        module: String,
    },
    /// What a translation's formulas stand for, in the words of the original.
    Question(String),
    /// Entries that are not those of the configuration's file, and the digest of the whole.
    Settings {
        entries: String,
        file: String,
        digest: Digest,
    },
    /// A file that the model read, with the digest of its text if it was there.
    File {
        name: String,
        digest: Option<Digest>,
    },
    /// All the variables of `IOEnv`.
    Environment(Environment),
    /// The run met no violation, which shows nothing about any other run.
    Sampled,
    /// A trace gives each state its level, and need not be a shortest one.
    LevelsOfTrace,
    OmittedProofs,
    Receipts,
}

impl fmt::Display for Claim {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Theorem(text) | Self::Holds(text) => out.write_str(text),
            Self::Violated { violation, formula, is_witness } => {
                let name = formula.as_deref().unwrap_or_default();
                out.write_str(&crate::model::sentence(*violation, name))?;
                out.write_str(if *is_witness { ", which is the witness sought" } else { "" })
            }
            Self::Inductive { invariants, implied, is_refuted } => {
                let negation = if *is_refuted { "not all of: " } else { "" };
                let invariant = invariants.join(" /\\ ");
                write!(out, "{negation}{invariant} holds initially, is preserved by every step")?;
                implied.iter().try_for_each(|implied| write!(out, ", and implies {implied}"))
            }
        }
    }
}

impl Caveat {
    pub(crate) fn of_inputs(readings: Readings) -> impl Iterator<Item = Self> {
        let files = readings.files.into_iter().map(|(name, text)| Self::File {
            name,
            digest: text.map(|text| Digest::of(text.as_bytes())),
        });
        files.chain(readings.environment.map(Self::Environment))
    }

    pub(crate) fn settings_of(config: &Source) -> Option<Self> {
        let words = Vec::from_iter(split_settings(&config.text).1?.split_whitespace());
        let (file, digest) = (config.name.clone(), Digest::of(config.text.as_bytes()));
        Some(Self::Settings { entries: words.join(" "), file, digest })
    }
}

impl fmt::Display for Caveat {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Configured(premise) => premise.fmt(out),
            Self::LevelsOfTrace => out.write_str("a state's place in the trace as its level"),
            Self::Subscript(text) | Self::Fact(text) => out.write_str(text),
            Self::Assumption(formula) => write!(out, "ASSUME {formula}"),
            Self::OneStep(line) => write!(out, "only the step on line {line} was attempted"),
            Self::Translation { file, module } => {
                write!(out, "the translation of {file} into {module}, which the claim is about")
            }
            Self::Question(question) => write!(out, "that it stands for: {question}"),
            Self::Settings { entries, file, .. } => write!(out, "set outside {file}: {entries}"),
            Self::File { name, digest: Some(digest) } => write!(out, "the file {name:?}, {digest}"),
            Self::File { name, digest: None } => write!(out, "that there is no file {name:?}"),
            Self::Environment(variables) if variables.is_empty() => {
                out.write_str("an environment without variables")
            }
            Self::Environment(variables) => {
                out.write_str("the environment")?;
                let mut variables = variables.iter();
                variables.try_for_each(|(name, it)| write!(out, " {}={it:?}", name.escape_debug()))
            }
            Self::Sampled => out.write_str("a sampled run, which no certificate confirms"),
            Self::OmittedProofs => {
                out.write_str("the omitted and missing proofs (--allow-omitted)")
            }
            Self::Receipts => out.write_str("the receipts of its shards"),
        }
    }
}
