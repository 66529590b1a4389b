//! Untrusted. Answers each counterexample to induction with a lemma, until the prover has no cell left.
//!
//! A counterexample is answered by the cheapest lemma that excludes its first state. If there is none,
//! that state is as good as reachable, as far as lemmas can tell: its successors become examples, and
//! the lemmas that they violate are dropped, as in Houdini.

mod finish;
mod hunting;

use checker::reference::State;
use induct::fresh;
use induct::hunt::Hunt;

use crate::instance::Instance;
use crate::lemma::{Certainty, Lemma};
use crate::lift::{Lifter, Member, Members, Patience, Supports};
use crate::module::Definition;
use crate::pool::{Choice, Counterexample, Harm, Pool};
use crate::separate::Separator;
use crate::tuning::{budget, cap, sample};
use crate::vocabulary::Vocabulary;
use crate::{Event, Options};

/// What the search starts from.
pub(crate) struct Task<'a> {
    pub(crate) options: &'a Options<'a>,
    pub(crate) vocabulary: &'a Vocabulary,
    pub(crate) instances: &'a [Instance<'a>],
    /// The names of the probe's invariants. The user's come first.
    pub(crate) names: &'a [String],
    /// Those of them that are to be kept true.
    pub(crate) stated: Vec<usize>,
}

pub(crate) struct Learner<'a> {
    task: &'a Task<'a>,
    hunts: Vec<Hunt<'a>>,
    separator: Separator<'a>,
    lifter: Lifter<'a>,
    pool: Pool<'a>,
    chosen: Choice,
    /// With those that were pruned, but not those that were dropped.
    ever_chosen: Choice,
    moves: u64,
    answers: u32,
    has_generalised: bool,
    uses_numerals: bool,
    /// The first members that no hunt could break, and that the prover could not show.
    pub(crate) unproved: Option<Members>,
    /// Until no lemma can exclude a state where an action has no value.
    minds_unspecified: bool,
}

impl<'a> Learner<'a> {
    pub(crate) fn new(task: &'a Task<'a>, lifter: Lifter<'a>, types: Vec<Lemma>) -> Self {
        let hunt = |instance: &'a Instance<'a>| {
            let formulas = task.stated.iter().flat_map(|&at| instance.formulas[at].clone());
            let mut hunt = Hunt::new(instance.machine, &Vec::from_iter(formulas));
            hunt.start_from(&instance.reached);
            hunt
        };
        let (hunts, pool) = (task.instances.iter().map(hunt).collect(), Pool::new(task.instances));
        let (separator, chosen) = (Separator::new(task.vocabulary, task.instances), Choice::new());
        let mut this = Self {
            task,
            hunts,
            separator,
            lifter,
            pool,
            chosen,
            ever_chosen: Choice::new(),
            moves: 0,
            answers: 0,
            has_generalised: false,
            uses_numerals: false,
            unproved: None,
            minds_unspecified: true,
        };
        this.chosen = types.into_iter().map(|lemma| this.adopt(lemma)).collect();
        this
    }

    /// Members that are inductive together, with the user's invariants among them.
    pub(crate) fn learn(&mut self) -> Option<Members> {
        let [glance, look, stare] =
            budget::MOVES.map(|it| it.saturating_mul(self.task.options.effort));
        let mut retreats = budget::RETREATS.saturating_mul(self.task.options.effort);
        loop {
            while let Some(counterexample) = self.pool.live(&self.chosen).minimum() {
                self.answer(counterexample)?;
            }
            self.chosen = self.pool.pruned(&self.chosen);
            if self.hunt(None, glance)? {
                continue;
            }
            let (members, goals) = (self.members(), self.goals());
            let mut supports = self.lift(&members, Patience::Short);
            let mut open = supports.open(&supports.cone(&goals));
            if !open.is_empty() && self.hunt(Some(&supports.open(&members)), look)? {
                continue;
            }
            if let Some(inductive) = (!open.is_empty()).then(|| self.with_spares()).flatten() {
                return Some(inductive);
            }
            // A long proof may use a member that no proof used before.
            let mut tried = Members::new();
            while !open.is_empty() && open.is_disjoint(&tried) {
                supports = self.lift(&members, Patience::Long(&open));
                tried = std::mem::replace(&mut open, supports.open(&supports.cone(&goals)));
            }
            if open.is_empty() {
                return Some(supports.inductive());
            }
            if self.generalise() || self.hunt(Some(&open), stare)? {
                continue;
            }
            if self.use_numerals() && self.hunt(Some(&open), look)? {
                continue;
            }
            self.unproved.get_or_insert(members);
            // What is left is false only in larger instances, or is too hard for the prover.
            retreats = retreats.checked_sub(1)?;
            self.retreat(&open)?;
        }
    }

    /// A lemma that the chosen ones imply in every small instance may be what the prover lacks.
    fn with_spares(&mut self) -> Option<Members> {
        let spares = self.pool.dearest_first(&(&self.ever_chosen - &self.chosen));
        let spares = spares.into_iter().rev().take(cap::SPARES).map(Member::Learned);
        let (mut members, goals) = (self.members(), self.goals());
        let count = members.len();
        members.extend(spares);
        (members.len() > count).then_some(())?;
        while goals.is_subset(&members) {
            let supports = self.lift(&members, Patience::Short);
            if supports.closed(&goals).is_some() {
                return Some(supports.inductive());
            }
            members.retain(|&member| supports.proves(member));
        }
        None
    }

    /// Does without the lemmas about neighbours, if any is chosen and that has not been tried. What
    /// they say of a whole ring is true, but follows only by induction on its size.
    fn generalise(&mut self) -> bool {
        let is_particular = |at: &usize| self.pool.entries[*at].lemma.is_particular();
        let is_due = !self.has_generalised && self.chosen.iter().any(is_particular);
        if is_due {
            let all = Vec::from_iter((0..self.pool.entries.len()).filter(is_particular));
            all.into_iter().for_each(|at| self.drop_lemma(at));
            (self.separator.is_general, self.has_generalised) = (true, true);
        }
        is_due
    }

    /// Lets the hunts try the module's numerals, unless they do already. That comes late, since
    /// counterexamples near the reachable values make better lemmas.
    fn use_numerals(&mut self) -> bool {
        let is_due = !std::mem::replace(&mut self.uses_numerals, true);
        if is_due {
            self.hunts.iter_mut().for_each(Hunt::use_numerals);
        }
        is_due
    }

    /// Gives up a lemma, so that another is found for its counterexamples.
    fn retreat(&mut self, open: &Members) -> Option<()> {
        let entries = &self.pool.entries;
        let mut suspects = learned(open);
        if suspects.is_empty() {
            suspects.extend(self.chosen.iter().filter(|&&at| entries[at].lemma.typed.is_none()));
        }
        let suspect = *self.pool.dearest_first(&suspects).first()?;
        let outline = entries[suspect].lemma.outline();
        let alike = (0..entries.len()).filter(|&at| entries[at].lemma.outline() == outline);
        Vec::from_iter(alike).into_iter().for_each(|at| self.drop_lemma(at));
        self.separator.banned.push(outline);
        Some(())
    }

    /// `None` if the work is spent, or if no lemma can keep the stated invariants true.
    fn answer(&mut self, counterexample: usize) -> Option<()> {
        self.answers += 1;
        self.within_budget()?;
        let live = self.pool.live(&self.chosen);
        if self.pool.best(counterexample, &live).is_none() {
            let Counterexample { instance, step, near, .. } =
                &self.pool.counterexamples[counterexample];
            let instance = &self.task.instances[*instance];
            let lemmas =
                self.separator.lemmas(instance, [&step.state, near], self.task.options.effort);
            lemmas.into_iter().for_each(|lemma| _ = self.adopt(lemma));
        }
        let Some(best) = self.pool.best(counterexample, &live) else {
            // Particular lemmas may be needed after all.
            let was_general = std::mem::take(&mut self.separator.is_general);
            return if was_general { Some(()) } else { self.concede(counterexample) };
        };
        self.chosen.insert(best);
        if self.ever_chosen.insert(best) {
            (self.task.options.listener)(Event::Added(&self.pool.entries[best].text));
        }
        Some(())
    }

    /// Takes the states of a counterexample for reachable.
    fn concede(&mut self, counterexample: usize) -> Option<()> {
        let Counterexample { instance: at, step, harm, .. } =
            &self.pool.counterexamples[counterexample];
        match harm {
            Harm::Stated => return None,
            Harm::Unspecified => {
                self.pool.counterexamples[counterexample].harm = Harm::Lemmas;
                self.minds_unspecified = false;
                return Some(());
            }
            _ => {}
        }
        let (instance, next) = (&self.task.instances[*at], [step.next.clone()]);
        let onward = self.hunts[*at].reach(next.to_vec(), sample::ONWARD, &|_| true);
        // If a violation follows, the state is not reachable, and the lemmas are only too weak to say so.
        let is_unsafe = instance.violates(&self.task.stated, &onward);
        let refuters: &[State] = if is_unsafe { &next } else { &onward };
        let is_refuted = |&at: &usize| {
            let entry = &self.pool.entries[at];
            !entry.is_dropped
                && refuters
                    .iter()
                    .any(|state| entry.lemma.fails(Certainty::Possibly, instance, state))
        };
        let refuted = Vec::from_iter((0..self.pool.entries.len()).filter(is_refuted));
        self.separator.examples.add(*at, refuters);
        refuted.into_iter().for_each(|at| self.drop_lemma(at));
        Some(())
    }

    fn adopt(&mut self, lemma: Lemma) -> usize {
        let text = self.task.vocabulary.spelling.text(&lemma.formula(&self.task.instances[0]));
        self.pool.add_lemma(lemma, text)
    }

    fn drop_lemma(&mut self, at: usize) {
        self.pool.entries[at].is_dropped = true;
        self.chosen.remove(&at);
        if self.ever_chosen.remove(&at) {
            (self.task.options.listener)(Event::Dropped(&self.pool.entries[at].text));
        }
    }

    fn within_budget(&self) -> Option<()> {
        let (effort, spec) =
            (u64::from(self.task.options.effort), &self.task.instances[0].machine.model.spec);
        let spent = [
            (self.moves, budget::ALL_MOVES),
            (self.separator.work, budget::ALL_SEPARATIONS),
            (self.answers.into(), budget::ANSWERS.into()),
        ];
        let is_within = spent.iter().all(|&(spent, most)| spent / effort <= most);
        (is_within && !spec.monitor.is_cancelled()).then_some(())
    }

    fn goals(&self) -> Members {
        (0..self.task.options.invariants.len()).map(Member::Stated).collect()
    }

    fn members(&self) -> Members {
        let stated = self.task.stated.iter().map(|&at| Member::Stated(at));
        stated.chain(self.chosen.iter().map(|&at| Member::Learned(at))).collect()
    }

    /// In the order for a reader: the types that were found, what the module states, and the lemmas.
    pub(crate) fn definitions(&self, members: &Members) -> Vec<(Member, Definition)> {
        let spelling = &self.task.vocabulary.spelling;
        let (mut taken, mut count, mut all) = (spelling.taken.clone(), 0, Vec::new());
        for &member in members {
            let (name, entry) = match member {
                Member::Stated(at) => (self.task.names[at].clone(), None),
                Member::Learned(at) => {
                    let entry = &self.pool.entries[at];
                    count += usize::from(entry.lemma.typed.is_none());
                    let name = match entry.lemma.typed {
                        Some(variable) => format!("TypeOf_{}", spelling.variables[variable]),
                        None => format!("Lemma{count}"),
                    };
                    (fresh(&name, &mut taken), Some(entry))
                }
            };
            let is_type = entry.is_some_and(|entry| entry.lemma.typed.is_some());
            all.push((
                !is_type,
                member,
                Definition { name, body: entry.map(|it| it.text.clone()) },
            ));
        }
        all.sort_by_key(|&(is_later, ..)| is_later);
        all.into_iter().map(|(_, member, definition)| (member, definition)).collect()
    }

    fn lift(&mut self, members: &Members, patience: Patience) -> Supports {
        self.lifter.lift(&self.definitions(members), patience)
    }
}

fn learned(members: &Members) -> Choice {
    let lemma = |member: &Member| if let Member::Learned(at) = member { Some(*at) } else { None };
    members.iter().filter_map(lemma).collect()
}
