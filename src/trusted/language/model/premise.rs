//! Trusted. What a configuration adds to a claim. The variants are part of the certificate format.

use std::fmt;

use serde::{Deserialize, Serialize};

/// Something that narrows a claim, or that it takes on trust. Each holds the configuration's words.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Premise {
    Constant(String),
    Override(String),
    Constraint(String),
    ActionConstraint(String),
    Symmetry(String),
    View(String),
    DeadlockAllowed,
}

impl fmt::Display for Premise {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Constant(words) => out.write_str(words),
            Self::Override(words) => write!(out, "the override {words}"),
            Self::Constraint(name) => write!(out, "CONSTRAINT {name}"),
            Self::ActionConstraint(name) => write!(out, "ACTION_CONSTRAINT {name}"),
            Self::Symmetry(name) => {
                write!(out, "SYMMETRY {name}, taken to preserve the model and its properties")
            }
            Self::View(name) => {
                write!(out, "VIEW {name}, taken to merge only states that behave alike")
            }
            Self::DeadlockAllowed => out.write_str("CHECK_DEADLOCK FALSE"),
        }
    }
}
