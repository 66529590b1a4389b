//! Untrusted. Every number that tunes the search for a proof, with its reason.
//!
//! None bears on soundness, since every proof is read back and given to the kernel.

/// Work, in the prover's units. `--effort` multiplies all but the last three.
pub(crate) mod budget {
    /// For one proof. A hopeless goal mostly fails long before, at its first hard leaf.
    pub(crate) const PROOF: u64 = 200_000_000;
    /// For a step whose `BY` fails. A long proof may have many, and most need little more.
    pub(crate) const STEP: u64 = 10_000_000;
    /// For one induction, of which few help.
    pub(crate) const INDUCTION: u64 = 15_000_000;
    /// For a split that is only a guess.
    pub(crate) const GUESS: u64 = 40_000_000;
    /// For one batch of instances of theorems, with their premises.
    pub(crate) const INSTANCES: u64 = 3_000_000;
    /// For one premise of such an instance, which is mostly a type.
    pub(crate) const PREMISE: u64 = 400_000;
    /// For one guess about a counted set.
    pub(crate) const CUT: u64 = 700_000;
    /// For showing that a goal about the next state holds now.
    pub(crate) const INERTIA: u64 = 4_000_000;
    /// For showing that a predicate holds initially. Most that do not are of no interest.
    pub(crate) const CONJECTURE: u64 = 1_500_000;
    /// For showing that invariants imply the wanted one, before induction on that is tried.
    pub(crate) const SHORTCUT: u64 = 4_000_000;
    /// For dropping the citations that one leaf does not need, each of which takes an attempt.
    pub(crate) const TRIMMING: u64 = 1_500_000;
    /// For showing that the facts which a new proof cites contradict one another. They seldom do.
    pub(crate) const CONTRADICTION: u64 = 2_000_000;
    /// The moves and the evaluator's fuel for the counterexample to an open leaf, as for a failed step.
    pub(crate) const COUNTEREXAMPLE: (u32, u64) = (2_000, 3_000_000);
}

/// How long the prover searches.
pub(crate) mod reach {
    use prover::Reach;

    /// Most goals are proved at once if they have the right facts, so many choices get this.
    pub(crate) const GLANCE: Reach = Reach { budgets: 1, is_broad: false };
    /// Ten times as long.
    pub(crate) const LOOK: Reach = Reach { budgets: 2, is_broad: false };
    /// With every strategy, for a goal that cannot be split further.
    pub(crate) const STUDY: Reach = Reach { budgets: 2, is_broad: true };
    /// All that `prove` does for a step. It seldom finds more, so it waits for `--effort`.
    pub(crate) const FULL: Reach = Reach { budgets: 3, is_broad: true };
    /// For the last step of a temporal proof, which is known to follow.
    pub(crate) const TEMPORAL: Reach = Reach { budgets: 3, is_broad: false };
}

/// The choices of facts and definitions, in the order in which they are tried.
pub(crate) mod plans {
    use crate::relevance::Depth::{Conjectures, Focus, Invariants, Lists, Terms};
    use crate::relevance::Folded::{Implicit, Innermost, Nothing, Operators, Vocabulary};
    use crate::relevance::{Depth, Folded, Plan};

    const fn plan(depth: Depth, theorems: usize, general: usize, folded: Folded) -> Plan {
        Plan { depth, theorems, general, folded }
    }

    /// Before any split: the goal by its definitions alone, by theorems alone, and by both.
    pub(crate) const FIRST: [Plan; 4] = [
        plan(Focus, 0, 0, Implicit),
        plan(Lists, 8, 2, Implicit),
        plan(Invariants, 0, 0, Implicit),
        plan(Focus, 4, 0, Innermost),
    ];
    /// Once splitting has failed, or is not possible.
    pub(crate) const LATER: [Plan; 12] = [
        plan(Terms, 6, 0, Innermost),
        plan(Focus, 4, 0, Operators),
        plan(Focus, 10, 0, Innermost),
        plan(Focus, 8, 0, Vocabulary),
        plan(Conjectures, 0, 0, Nothing),
        plan(Invariants, 4, 0, Operators),
        plan(Focus, 3, 0, Implicit),
        plan(Focus, 2, 6, Operators),
        plan(Focus, 12, 4, Operators),
        plan(Conjectures, 6, 2, Implicit),
        plan(Focus, 24, 8, Vocabulary),
        plan(Lists, 32, 16, Implicit),
    ];
    /// For longer searches.
    pub(crate) const LIKELY: [Plan; 8] = [
        plan(Focus, 0, 0, Implicit),
        plan(Invariants, 0, 0, Implicit),
        plan(Focus, 4, 0, Innermost),
        plan(Focus, 8, 0, Vocabulary),
        plan(Invariants, 3, 0, Implicit),
        plan(Focus, 10, 0, Innermost),
        plan(Conjectures, 0, 0, Nothing),
        plan(Focus, 2, 6, Operators),
    ];
    /// Once steps have stated the instances of the theorems.
    pub(crate) const AFTER_STEPS: [Plan; 6] = [
        plan(Terms, 0, 0, Innermost),
        plan(Focus, 0, 0, Innermost),
        plan(Focus, 0, 0, Implicit),
        plan(Focus, 0, 0, Vocabulary),
        plan(Invariants, 0, 0, Innermost),
        plan(Lists, 0, 0, Implicit),
    ];
    /// What goes with one theorem or one invariant.
    pub(crate) const BESIDE_EXTRA: Plan = plan(Focus, 0, 0, Innermost);
}

/// Sizes past which the search looks no further.
pub(crate) mod cap {
    /// The facts that are ranked, the nearest first, since each goal ranks them all.
    pub(crate) const FACTS: usize = 2_000;
    /// The assumptions that every attempt gets. They are mostly short, and often needed.
    pub(crate) const ASSUMPTIONS: usize = 12;
    /// The theorems, and the invariants, that are tried one by one.
    pub(crate) const EXTRAS: usize = 8;
    /// The choices that get a longer look at a goal with no plain split.
    pub(crate) const FIRST_LOOKS: usize = 2;
    /// Those that get one if forward steps do not help.
    pub(crate) const LOOKS: usize = 4;

    /// The rounds of forward steps. Each brings terms at which more theorems apply.
    pub(crate) const FORWARD_ROUNDS: usize = 2;
    /// The theorems about the specification, and the general ones, that are instantiated.
    pub(crate) const LEMMAS: [usize; 2] = [16, 12];
    /// The batches of steps that one round derives from them, each with the choices that then get a
    /// longer look. Many steps swamp the prover as theorems do, so the goal is tried after a few.
    pub(crate) const DERIVED: [(usize, usize); 2] = [(3, 1), (7, 3)];
    /// The instances of one theorem, since its variables multiply them.
    pub(crate) const INSTANCES: usize = 8;
    /// So many of each theorem are tried before more of any.
    pub(crate) const FIRST_INSTANCES: usize = 3;
    /// The parts of a theorem that are matched, each against every term.
    pub(crate) const PATTERNS: usize = 8;
    /// The terms that theorems are instantiated at, the nearest to the goal first.
    pub(crate) const POOL: usize = 4_000;
    /// The lists of guesses about counted sets, each guess of which takes a search.
    pub(crate) const CHANGES: usize = 4;
    /// The constants that a step may have added to a counted set, or taken from it.
    pub(crate) const CHANGED_MEMBERS: usize = 1;
    /// The single theorems and invariants that get one after that.
    pub(crate) const SINGLE_LOOKS: usize = 4;
    /// The best theorems, whose general operators then count as the goal's.
    pub(crate) const BRIDGES: usize = 2;
    /// Those that get one after a split has failed, which seldom helps.
    pub(crate) const LAST_LOOKS: usize = 2;
    /// Those that get every strategy.
    pub(crate) const STUDIES: usize = 2;
    /// The splits within one another. A person's proof is seldom deeper.
    pub(crate) const DEPTH: u32 = 12;
    /// The cases of one split, since disjunctions may share their parts.
    pub(crate) const CASES: usize = 100;
    /// The definitions that are unfolded to take one goal apart, for the same reason.
    pub(crate) const UNFOLDINGS: usize = 10_000;
    /// The goals that are proved side by side, and so learn nothing from one another.
    pub(crate) const BATCH: usize = 8;
    /// The inductions that are tried on one goal.
    pub(crate) const INDUCTIONS: usize = 2;
    /// The constants that a principle is fitted to, each of which may take an attempt.
    pub(crate) const INDUCTION_CONSTANTS: usize = 4;
    /// The predicates that may be invariants, the latest first, since each is tried initially.
    pub(crate) const CONJECTURES: usize = 24;
    /// The latest temporal theorems that are tried together, since that search is exponential.
    pub(crate) const TEMPORAL_FACTS: usize = 8;
    /// The temporal premises whose quantifiers are instantiated, since each instance is one more.
    pub(crate) const PREMISES: usize = 200;
    /// The parts of a `~>` that the fairness rules are tried on.
    pub(crate) const LEGS: usize = 6;
    /// The module's names for a member of a set that are tried before a numbered one.
    pub(crate) const NAME_HINTS: usize = 4;
}

/// Units of work outside the prover.
pub(crate) mod work {
    /// Ranking one fact for one goal.
    pub(crate) const RANKED_FACT: u64 = 20;
    /// Matching one theorem against one term.
    pub(crate) const MATCHED_TERM: u64 = 1;
    /// Terms that are copied for a split.
    pub(crate) const COPIED_TERMS_PER_UNIT: u64 = 2;
}

/// The ranking of facts.
pub(crate) mod relevance {
    /// The weight of a symbol that the goal or an assumption states.
    pub(crate) const STATED: u64 = 10;
    /// Of one inside the goal's definitions.
    pub(crate) const UNFOLDED: u64 = 9;
    /// Of one inside an action or a type that is assumed.
    pub(crate) const NEAR: u64 = 6;
    /// Of one that only some other invariant has.
    pub(crate) const REMOTE: u64 = 3;
    /// A name of the specification says more about a fact than an operator of TLA+ does.
    pub(crate) const NAME: u64 = 3_000;
    /// The weight of an operator of TLA+.
    pub(crate) const OPERATOR: u64 = 1_000;
    /// A weight is divided by this plus the logarithm of its frequency, so rare symbols count most.
    pub(crate) const DAMPING: u64 = 2;
    /// Added to the weight of a fact, so that a tiny one does not win by one shared symbol.
    pub(crate) const SMOOTHING: u64 = 400;
    /// The score of a fact that has only the goal's symbols.
    pub(crate) const SCALE: u64 = 1_000;
    /// A theorem with a lower score is about something else.
    pub(crate) const LEAST: u64 = 150;
    /// What the conclusion shares with the goal is divided by this, and added.
    pub(crate) const CONCLUSION: u64 = 2;
    /// For a fact that proved a neighbour, or that the old proof cited.
    pub(crate) const HINT: u64 = 300;
    /// A predicate gives types if one in so many of its conjuncts does. The rest often refine them.
    pub(crate) const CONJUNCTS_PER_TYPE: usize = 3;
}

pub(crate) mod layout {
    /// The characters of a list before it is wrapped, which leaves room for indentation.
    pub(crate) const WIDTH: usize = 72;
    /// For a module that has no proof to imitate.
    pub(crate) const INDENT: &str = "  ";
}
