//! Untrusted. The derivations of an earlier certificate, found by the hash of their sequents.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::certificate::codec::encode;
use crate::certificate::{Certificate, Kind};
use crate::kernel::{self, Derivation, Sequent, Term};
use crate::obligation::Outline;
use crate::report::Digest;

#[derive(Default)]
pub(super) struct Earlier(FxHashMap<Digest, Derivation>);

impl Earlier {
    /// Whatever cannot be read is simply searched for again.
    pub(super) fn of(certificate: &Certificate) -> Self {
        let Some(spec) = certificate.spec() else { return Self::default() };
        let outline = Outline::of(&spec);
        let sections = certificate.sections(Kind::Derivations);
        let derivations: Vec<Option<Derivation>> = sections
            .par_iter()
            .flat_map_iter(|section| section.decode::<Vec<_>>().unwrap_or_default())
            .collect();
        let pairs = outline.obligations.par_iter().zip(derivations);
        Self(
            pairs
                .filter_map(|(obligation, derivation)| {
                    Some((key(&outline.sequent(obligation).ok()?), derivation?))
                })
                .collect(),
        )
    }

    pub(super) fn derivation(&self, sequent: &Sequent) -> Option<Derivation> {
        let derivation = (!self.0.is_empty()).then(|| self.0.get(&key(sequent)))??;
        kernel::check(sequent.clone(), derivation).is_ok().then(|| derivation.clone())
    }
}

/// Equal for sequents that have the same derivations.
pub(crate) fn key(Sequent { terms, hypotheses, goal }: &Sequent) -> Digest {
    let node = |term| {
        (terms.op(term), terms.arguments(term), terms.integer(term).map(ToString::to_string))
    };
    let nodes: Vec<_> = (0..terms.len() as u32).map(Term).map(node).collect();
    Digest::of(&encode(&(nodes, &terms.names, hypotheses, goal)))
}
