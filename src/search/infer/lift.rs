//! Untrusted. Proves for all constants what the small instances suggest, and notes what each proof uses.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;

use checker::induction::Setting;
use format::induction::Claim;
use kernel::{Derivation, Rule, Sequent};
use language::Progress;

use crate::module::{Base, Definition, conjuncts_by_name, definitions};

/// One conjunct of a candidate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Member {
    /// One of the probe's invariants.
    Stated(usize),
    /// A lemma of the pool.
    Learned(usize),
}

pub(crate) type Members = BTreeSet<Member>;

/// For each member that holds initially and is preserved, the members that this rests on.
pub(crate) struct Supports(BTreeMap<Member, Members>);

impl Supports {
    pub(crate) fn proves(&self, member: Member) -> bool {
        self.0.contains_key(&member)
    }

    /// The `goals` and all that they rest on. A member that is not proved rests on nothing.
    pub(crate) fn cone(&self, goals: &Members) -> Members {
        let (mut cone, mut pending) = (Members::new(), Vec::from_iter(goals));
        while let Some(member) = pending.pop() {
            if cone.insert(*member) {
                pending.extend(self.0.get(member).into_iter().flatten());
            }
        }
        cone
    }

    /// Those of the `members` that are not proved.
    pub(crate) fn open(&self, members: &Members) -> Members {
        members.iter().copied().filter(|&member| !self.proves(member)).collect()
    }

    /// All the members that rest only on proved ones.
    pub(crate) fn inductive(&self) -> Members {
        let is_closed = |&member: &Member| self.closed(&Members::from([member])).is_some();
        self.0.keys().copied().filter(is_closed).collect()
    }

    /// The cone of the `goals`, if all of it is proved. It is then inductive.
    pub(crate) fn closed(&self, goals: &Members) -> Option<Members> {
        Some(self.cone(goals)).filter(|cone| cone.iter().all(|&member| self.proves(member)))
    }
}

/// A row of the table of obligations, and one conjunct of a member.
type Cell = (usize, Member, usize);

/// How hard the prover tries.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Patience<'a> {
    Short,
    /// As hard as `induct` will, on these members alone.
    Long(&'a Members),
}

pub(crate) struct Lifter<'a> {
    base: &'a Base<'a>,
    /// A name for the modules that it makes.
    module: &'a str,
    effort: u32,
    /// What the latest proof of a cell has used.
    proved: BTreeMap<Cell, Members>,
}

impl<'a> Lifter<'a> {
    pub(crate) fn new(base: &'a Base<'a>, module: &'a str, effort: u32) -> Self {
        Self { base, module, effort, proved: BTreeMap::new() }
    }

    /// Tries each cell that has no proof from these members yet.
    pub(crate) fn lift(
        &mut self,
        members: &[(Member, Definition)],
        patience: Patience,
    ) -> Supports {
        Supports(self.attempt(members, patience).unwrap_or_default())
    }

    fn attempt(
        &mut self,
        members: &[(Member, Definition)],
        patience: Patience,
    ) -> Option<BTreeMap<Member, Members>> {
        let (members, all): (Vec<_>, Vec<_>) = members.iter().cloned().unzip();
        let spec = self.base.extension(self.module, &definitions(&all))?;
        let invariants = all.into_iter().map(|definition| definition.name).collect();
        let claim = Claim { invariants, implied: Vec::new(), flaw: None };
        let setting = Setting::new(spec, None, &claim).ok()?;
        let parts = conjuncts_by_name(setting.question(&claim)?).into_iter().zip(&members);
        let columns =
            parts.flat_map(|(parts, &member)| (0..parts.len()).map(move |at| (member, at)));
        let (columns, question) = (Vec::from_iter(columns), setting.question(&claim)?);
        let induction =
            Some(question.obligations()).filter(|it| it.conjuncts.len() == columns.len())?;
        let outline = &induction.outline;
        let cell = |at: usize| {
            let (member, part) = columns[at % columns.len()];
            (at / columns.len(), member, part)
        };
        let present = Members::from_iter(members.iter().copied());
        let is_proved = |proved: &BTreeMap<Cell, Members>, at| {
            proved.get(&cell(at)).is_some_and(|used| used.is_subset(&present))
        };
        let cells = 0..outline.obligations.len();
        let wanted = if let Patience::Long(wanted) = patience { wanted } else { &present };
        let is_open = |&at: &usize| wanted.contains(&cell(at).1) && !is_proved(&self.proved, at);
        let open = Vec::from_iter(cells.clone().filter(is_open));
        let (monitor, done, total) = (&self.base.spec.monitor, AtomicUsize::new(0), open.len());
        let prove = |&at: &usize| {
            let sequent = outline.sequent(&outline.obligations[at]).ok()?;
            let derivation = prover::interruptible(monitor, || self.derive(&sequent, patience));
            monitor.report(Progress::Proving { done: done.fetch_add(1, Relaxed) + 1, total });
            // After the assumptions come the conjuncts, in every row but that of the initial states.
            let member = |rule: &Rule| match *rule {
                Rule::Hypothesis(number) if at >= columns.len() => {
                    columns.get((number as usize).checked_sub(question.assumptions.len())?)
                }
                _ => None,
            };
            Some((cell(at), derivation?.rules.iter().filter_map(member).map(|it| it.0).collect()))
        };
        // One cell that fails is enough to leave its member open.
        let prove_all = |&member: &Member| {
            Vec::from_iter(open.iter().filter(|&&at| cell(at).1 == member).map_while(prove))
        };
        let found: Vec<_> = members.par_iter().with_max_len(1).flat_map_iter(prove_all).collect();
        self.proved.extend(found);
        let mut supports = BTreeMap::from_iter(members.iter().map(|&it| (it, Members::new())));
        for at in cells {
            match supports.get_mut(&cell(at).1) {
                Some(used) if is_proved(&self.proved, at) => used.extend(&self.proved[&cell(at)]),
                _ => _ = supports.remove(&cell(at).1),
            }
        }
        Some(supports)
    }

    fn derive(&self, sequent: &Sequent, patience: Patience) -> Option<Derivation> {
        let [short, long] = induct::ROUNDS.map(|(budget, _)| budget);
        match patience {
            Patience::Short => prover::derive_within(sequent, short).ok(),
            Patience::Long(_) => prover::derive_within(sequent, long)
                .or_else(|_| prover::derive(sequent, self.effort))
                .ok(),
        }
    }
}
