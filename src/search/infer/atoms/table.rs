//! Untrusted. The literals of one frame, and their truth in a state as a vector of bits.
//!
//! Atom `n` has the literals `2n`, which asserts it, and `2n + 1`, which denies it.

use std::rc::Rc;

use checker::reference::Value;
use induct::hunt::Variables;

use super::terms::Terms;
use super::{Binding, Frame, atoms, domains, linear};
use crate::instance::Instance;
use crate::term::{Binder, Node, Op, Scene, Term};
use crate::tuning::{budget, cap, cost};
use crate::vocabulary::{Part, Vocabulary};

/// A bit for each literal.
pub(crate) type Row = Rc<[u64]>;

pub(crate) struct Table {
    pub(crate) domains: Vec<Term>,
    atoms: Vec<Term>,
    /// Their atoms follow the others.
    witnesses: Vec<Witnesses>,
    /// Of each atom.
    costs: Vec<u32>,
    /// For each cost, the literals that cost no more.
    affordable: Vec<Vec<u64>>,
    particular: Vec<u64>,
}

/// The atoms `\E x \in S : A /\ B` for one `S`. They are many, so they share their evaluation.
struct Witnesses {
    domain: Term,
    atoms: Vec<Term>,
    /// Of literals. One that is paired with itself stands alone.
    pairs: Vec<(usize, usize)>,
}

fn literal(atoms: &[Term], literal: usize) -> Term {
    let atom = &atoms[literal / 2];
    if literal.is_multiple_of(2) { atom.clone() } else { atom.negated() }
}

/// Both literals of each atom that is chosen.
fn literals(chosen: impl Iterator<Item = bool>) -> Vec<u64> {
    let word =
        |some: &[bool]| some.iter().rev().fold(0, |bits, &it| bits << 2 | (3 * u64::from(it)));
    Vec::from_iter(chosen).chunks(32).map(word).collect()
}

impl Table {
    pub(crate) fn new(vocabulary: &Vocabulary, frame: &Frame, instances: &[Instance]) -> Self {
        let equations = linear::equations(vocabulary, frame, instances).into_iter();
        let all = atoms(vocabulary, &frame.bindings, frame.is_rich).into_iter();
        let (atoms, mut costs): (Vec<_>, Vec<_>) =
            equations.map(|it| (it, cost::ATOM)).chain(all).unzip();
        let witnesses = if frame.is_rich { Witnesses::all(vocabulary, frame) } else { Vec::new() };
        let pairs = witnesses.iter().flat_map(|witnesses| &witnesses.pairs);
        costs.extend(
            pairs.map(|(one, other)| if one == other { cost::UNUSUAL } else { cost::WITNESS }),
        );
        let affordable =
            (0..=cost::MOST).map(|most| literals(costs.iter().map(|&own| own <= most)));
        let inside = witnesses.iter().flat_map(|it| {
            let each = Vec::from_iter(it.atoms.iter().map(Term::is_particular));
            it.pairs.iter().map(move |(one, other)| each[one / 2] || each[other / 2])
        });
        let particular = literals(atoms.iter().map(Term::is_particular).chain(inside));
        let (domains, affordable) = (frame.domains(), affordable.collect());
        Self { domains, atoms, witnesses, costs, affordable, particular }
    }

    pub(crate) fn cost(&self, literal: usize) -> u32 {
        self.costs[literal / 2]
    }

    pub(crate) fn affordable(&self, cost: u32) -> &[u64] {
        &self.affordable[cost as usize]
    }

    pub(crate) fn literal(&self, index: usize) -> Term {
        let Some(at) = (index / 2).checked_sub(self.atoms.len()) else {
            return literal(&self.atoms, index);
        };
        let mut all =
            self.witnesses.iter().flat_map(|it| it.pairs.iter().map(move |pair| (it, pair)));
        let (witnesses, &(one, other)) = all.nth(at).expect("each literal has an atom");
        let mut parts = vec![literal(&witnesses.atoms, one), literal(&witnesses.atoms, other)];
        parts.dedup();
        let (slot, domain) = (self.domains.len(), witnesses.domain.clone());
        literal(
            &[Node::Binder(Binder::Exists, slot, domain, Op::And.of_all(parts)).into()],
            index % 2,
        )
    }

    /// The same row without the literals that [are particular](Term::is_particular).
    pub(crate) fn general(&self, row: &[u64]) -> Row {
        row.iter().zip(&self.particular).map(|(own, particular)| own & !particular).collect()
    }

    /// The literals whose value is `wanted`.
    pub(crate) fn row(&self, scene: &mut Scene, wanted: bool, work: &mut u64) -> Row {
        let (mut bits, mut atom) = (vec![0; self.affordable[0].len()], 0);
        let mut push = |truth: Option<bool>| {
            if let Some(truth) = truth {
                bits[atom / 32] |= 1 << (atom % 32 * 2 + usize::from(truth != wanted));
            }
            atom += 1;
        };
        self.atoms.iter().for_each(|atom| push(scene.truth(atom)));
        *work += budget::ATOM * self.atoms.len() as u64;
        for witnesses in &self.witnesses {
            witnesses.evaluate(scene, self.domains.len(), &mut push, work);
        }
        bits.into()
    }
}

impl Witnesses {
    /// Over each set that a further variable could range over, and each bound set, such as a quorum.
    fn all(vocabulary: &Vocabulary, Frame { bindings, .. }: &Frame) -> Vec<Self> {
        let items = Terms::new(vocabulary, bindings, 0).items.into_iter().filter(|it| it.is_bound);
        let quorums = items.filter_map(|item| {
            let sort = vocabulary.sorts.part(item.sort, &Part::Element)?;
            Some((Binding { domain: item.term, sort, cost: 0 }, cap::PAIRED_IN_QUORUM))
        });
        let paired = if bindings.len() <= 1 { cap::PAIRED_IN_QUORUM } else { cap::PAIRED };
        let others = domains(vocabulary, bindings).into_iter().map(|it| (it, paired));
        let over = |(binding, paired): (Binding, usize)| {
            let domain = binding.domain.clone();
            let mut all = atoms(vocabulary, &[&bindings[..], &[binding]].concat(), false);
            all.retain(|(it, own)| it.mentions(bindings.len()) && *own == cost::ATOM);
            // What links the witness to the lemma's variables, or to the state, is most often wanted.
            all.sort_by_key(|(it, _)| {
                (it.slots().count_ones() == 1, it.reads() == Variables::NONE, it.size())
            });
            let atoms = Vec::from_iter(all.into_iter().map(|(atom, _)| atom));
            let singles = (0..2 * atoms.len()).map(|it| (it, it));
            let pairs = (0..2 * atoms.len().min(paired))
                .flat_map(|other| (0..other / 2 * 2).map(move |one| (one, other)));
            Self { domain, pairs: singles.chain(pairs).collect(), atoms }
        };
        quorums.chain(others).map(over).collect()
    }

    fn evaluate(
        &self,
        scene: &mut Scene,
        slot: usize,
        push: &mut impl FnMut(Option<bool>),
        work: &mut u64,
    ) {
        let set = scene.value(&self.domain);
        let elements = set.as_ref().and_then(Value::as_set).map(|set| set.elements());
        let Some(elements) = elements.filter(|all| all.len() < u64::BITS as usize) else {
            return self.pairs.iter().for_each(|_| push(None));
        };
        // For each literal, the elements that make it true.
        let mut makers = vec![0_u64; 2 * self.atoms.len()];
        for (position, element) in elements.iter().enumerate() {
            scene.bound[slot] = element.clone();
            for (at, atom) in self.atoms.iter().enumerate() {
                if let Some(truth) = scene.truth(atom) {
                    makers[2 * at + usize::from(!truth)] |= 1 << position;
                }
            }
        }
        *work +=
            budget::ATOM * (elements.len() * self.atoms.len()) as u64 + self.pairs.len() as u64;
        for &(one, other) in &self.pairs {
            let is_true = makers[one] & makers[other] != 0;
            let refuters = (makers[one ^ 1] | makers[other ^ 1]).count_ones() as usize;
            push((is_true || refuters == elements.len()).then_some(is_true));
        }
    }
}
