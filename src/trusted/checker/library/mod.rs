//! Trusted. Discharges the library's theorems by the certificates that ship with the checker.
//!
//! They are taken on no more trust than any other certificate: whenever a theorem is cited, the kernel
//! replays the derivations that it rests on, and the statements are matched by their hashes.

#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;

use crate::link::Links;
use crate::obligation::{Needs, Outline};
use crate::{Conclusion, proof};
use format::{Certificate, Digest, Fault, Limits};
use language::spec::FactId;

/// The text of a module of proofs, which only says where to look, and its certificate.
type Shipped = (&'static str, &'static [u8]);

macro_rules! shipped {
    ($($topic:ident)*) => {
        const SHIPPED: &[Shipped] = &[$((
            include_str!(concat!("proofs/", stringify!($topic), "Proofs.tla")),
            include_bytes!(concat!("certificates/", stringify!($topic), "Proofs.proof.tlacert")),
        )),*];
    };
}

shipped! {
    Bags Equipotence Extremum FiniteSetCore FiniteSetFunction FiniteSetOperation FiniteSetProduct
    FoldOrder FoldRecursion FoldSet FunctionBasics FunctionCounting FunctionFold FunctionSum
    FunctionSumBounds GraphPath GraphTranspose GraphTransposedTree GraphTree Lexicographic Majority
    NatInduction NatRecursion SeqToBag SequenceBasics SequenceConcat SequenceCons SequenceContains
    SequenceEdit SequenceEndInduction SequenceFoldLeft SequenceFoldRight SequenceFrontLast
    SequenceHeadTail SequenceInduction SequenceInjective SequencePrefix SequenceRange
    SequenceRecursion SequenceReverse SequenceSorted SequenceSubSeq SequenceSuffix
    SequenceWellFounded SetProduct SetSum TransitiveClosure WellFounded WellFoundedRecursion
}

/// Takes out of each theorem's assumptions those that the library proves.
pub fn link(conclusion: &mut Conclusion) {
    let (mut confirmed, mut sought) = (Vec::<Conclusion>::new(), BTreeSet::new());
    loop {
        let theorems = confirmed.iter().chain([&*conclusion]).flat_map(|one| &one.theorems);
        let mut wanted = BTreeMap::<usize, BTreeSet<Digest>>::new();
        for fact in theorems.flat_map(|theorem| &theorem.assumes).filter(|fact| !fact.hypothesis) {
            if sought.insert((fact.statement, fact.name.clone()))
                && let Some(home) = home_of(&fact.name)
            {
                wanted.entry(home).or_default().insert(fact.statement);
            }
        }
        if wanted.is_empty() {
            return Links::among(confirmed.iter()).apply(conclusion);
        }
        let checked =
            wanted.par_iter().filter_map(|(&home, them)| confirm(SHIPPED[home].1, them).ok());
        confirmed.par_extend(checked);
    }
}

/// The library's theorem `T` is proved under the name `Of_T`.
fn home_of(name: &str) -> Option<usize> {
    let heading = format!("THEOREM Of_{name} ==");
    SHIPPED.iter().position(|(text, _)| text.contains(&heading))
}

/// What a certificate shows if only the proofs of these statements are replayed.
fn confirm(bytes: &[u8], statements: &BTreeSet<Digest>) -> Result<Conclusion, Fault> {
    let certificate = Certificate::read(bytes, bytes.len() as u64, &Limits::default(), None)?;
    let spec = crate::load(certificate.version, &certificate.contents()?)?;
    let outline = Outline::of(&spec);
    let (mut needed, mut cited) =
        (vec![false; outline.obligations.len()], BTreeSet::<FactId>::new());
    for theorem in outline.theorems.iter().rev() {
        if cited.contains(&theorem.fact) || statements.contains(&outline.statements[&theorem.fact])
        {
            cited.extend(&theorem.rests_on.facts);
            for &step in &theorem.rests_on.steps {
                if let Needs::Obligations(own) = &outline.steps[step].needs {
                    needed[own.clone()].fill(true);
                }
            }
        }
    }
    let derived = proof::replay(&spec, &outline, &certificate, |index| needed[index])?;
    let proved =
        Vec::from_iter(derived.iter().zip(&needed).map(|(derived, needed)| derived & needed));
    let mut conclusion = proof::report(&spec, &outline, &Default::default(), &proved);
    conclusion.theorems.retain(|theorem| theorem.status == crate::TheoremStatus::Proved);
    Ok(conclusion)
}
