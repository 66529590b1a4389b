//! Untrusted. What an earlier certificate says of each sequent, found by its hash.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::Outcome;
use super::attempts::{self, Attempts};
use checker::obligation::Outline;
use format::codec::encode;
use format::{Certificate, Digest, Kind};
use kernel::{Derivation, Sequent, Term};
use language::Monitor;
use language::spec::Spec;

#[derive(Default)]
pub(super) struct Earlier {
    derivations: FxHashMap<Digest, Derivation>,
    attempts: Attempts,
}

impl Earlier {
    /// Whatever cannot be read is simply searched for again.
    pub(super) fn of(certificate: &Certificate, monitor: &Monitor) -> Self {
        let Some(spec) = checker::spec_of(certificate) else { return Self::default() };
        let outline = Outline::of(&Spec { monitor: monitor.clone(), ..spec });
        let sections = certificate.sections(Kind::Derivations);
        let derivations: Vec<Option<Derivation>> = sections
            .par_iter()
            .flat_map_iter(|section| section.decode::<Vec<_>>().unwrap_or_default())
            .collect();
        let pairs =
            outline.obligations.par_iter().zip(derivations).filter(|_| !monitor.is_cancelled());
        let keyed = pairs.filter_map(|(obligation, derivation)| {
            Some((key(&outline.sequent(obligation).ok()?), derivation?))
        });
        Self { derivations: keyed.collect(), attempts: attempts::read(certificate) }
    }

    /// How a search with this effort would end, if that is known.
    pub(super) fn outcome(&self, sequent: &Sequent, effort: u32) -> Option<Outcome> {
        if self.derivations.is_empty() && self.attempts.is_empty() {
            return None;
        }
        let key = key(sequent);
        if let Some(derivation) = self.derivations.get(&key) {
            let holds = super::strategy::replay(sequent, derivation).is_ok();
            return holds.then(|| Outcome::Reused(derivation.clone()));
        }
        let attempt = self.attempts.get(&key).filter(|attempt| attempt.effort >= effort)?;
        Some(Outcome::StillOpen(key, *attempt))
    }
}

/// Equal for sequents that have the same derivations.
pub fn key(Sequent { terms, hypotheses, goal }: &Sequent) -> Digest {
    let node = |term| {
        (terms.op(term), terms.arguments(term), terms.integer(term).map(ToString::to_string))
    };
    let nodes: Vec<_> = (0..terms.len() as u32).map(Term).map(node).collect();
    let roles: Vec<_> = terms.names.iter().map(|name| name.role).collect();
    Digest::of(&encode(&(nodes, &terms.names, roles, &terms.strings, hypotheses, goal)))
}
