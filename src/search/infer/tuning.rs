//! Untrusted. The numbers that tune the search for an invariant, each with its reason.

/// How many states are learnt from.
pub(crate) mod sample {
    /// Of the user's instance. Every candidate lemma is tested on them, so more would slow each.
    pub(crate) const BASE: usize = 5_000;
    /// Of each variant, which need only show what is an accident of the user's constants.
    pub(crate) const VARIANT: usize = 1_500;
    /// Each variant takes its share of every hunt.
    pub(crate) const VARIANTS: usize = 6;
    /// The initial states that are listed, since there may be very many.
    pub(crate) const INITIAL: usize = 1_000;
    /// The states after a counterexample that no lemma excludes.
    pub(crate) const ONWARD: usize = 200;
    /// The states of each instance that equations are fitted to. Each is tested on all before it is used.
    pub(crate) const FITTED: usize = 120;
    /// The states on which a literal is tried, to see whether it needs a guard before it.
    pub(crate) const GUARDED: usize = 200;
    /// The explorer looks for a violation among so many states, which takes a fraction of a second,
    pub(crate) const EXPLORED: u64 = 100_000;
    /// and to this depth, since a counter without a bound has few states on each level.
    pub(crate) const DEPTH: u64 = 200;
}

/// What makes one lemma simpler than another. The cheapest that excludes a state is preferred.
pub(crate) mod cost {
    /// A variable over a constant set.
    pub(crate) const VARIABLE: u32 = 1;
    /// A variable over a part of the state, which does the work of a literal too.
    pub(crate) const MEMBER: u32 = 2;
    /// An equation between variables, which adds little to a lemma.
    pub(crate) const IDENTITY: u32 = 1;
    /// A literal of plain terms. Each step to a further term adds 1.
    pub(crate) const ATOM: u32 = 2;
    /// A literal of a kind that there are many of, and that is seldom wanted.
    pub(crate) const UNUSUAL: u32 = 3;
    /// An `\E` that the module does not have, over two literals.
    pub(crate) const WITNESS: u32 = 4;
    /// The use of the rich atoms at all, since they are many times as many.
    pub(crate) const RICH: u32 = 3;
    /// The dearest lemma. Beyond it, nearly all that hold are accidents of the sample.
    pub(crate) const MOST: u32 = 16;
}

/// Bounds on sizes.
pub(crate) mod cap {
    /// The variables of a lemma. Four say that two messages agree, for a node and a quorum.
    pub(crate) const VARIABLES: usize = 4;
    /// Those over one set. Three say that a node lies between two others.
    pub(crate) const ALIKE: usize = 3;
    /// The literals of a lemma.
    pub(crate) const LITERALS: usize = 6;
    /// The lists of variables that are tried, the cheapest first.
    pub(crate) const FRAMES: usize = 400;
    /// The values that one list of variables is given in a state.
    pub(crate) const BINDINGS: usize = 400;
    /// The terms over one list of variables. Atoms pair them, so those grow as the square.
    pub(crate) const TERMS: usize = 160;
    /// The atoms over one list of variables, the cheapest first.
    pub(crate) const ATOMS: usize = 1_500;
    /// How often terms are applied to terms, as in `table[owner[key]].version`.
    pub(crate) const ROUNDS: usize = 3;
    /// The ways to fill the holes of one phrase.
    pub(crate) const FILLINGS: usize = 100;
    /// The atoms that are paired under an `\E` over a quorum, or in a lemma of one variable,
    pub(crate) const PAIRED_IN_QUORUM: usize = 32;
    /// and under any other, of which there are more.
    pub(crate) const PAIRED: usize = 10;
    /// The lemmas of one cost that are compared by the counterexamples that they exclude.
    pub(crate) const RIVALS: usize = 16;
    /// The lemmas that the prover is offered beyond those that seem needed. Each slows every proof.
    pub(crate) const SPARES: usize = 6;
    /// The terms of an equation, and the size of a factor in it. Larger ones are accidents.
    pub(crate) const SUMMANDS: usize = 8;
    pub(crate) const FACTOR: i64 = 4;
    /// The holes of a phrase, which must fit before the slots of inner binders.
    pub(crate) const HOLES: usize = 5;
    /// The nodes of a phrase, with its definitions written out.
    pub(crate) const QUOTED: usize = 120;
    /// The phrases of each kind.
    pub(crate) const PHRASES: usize = 200;
    /// The expressions that the survey visits, and how deep, since definitions may share or recur.
    pub(crate) const SURVEYED: usize = 50_000;
    pub(crate) const NESTING: usize = 100;
    /// How deep the values of a variable may nest, for it to be given a type. Deeper ones are taken to
    /// grow without end, so this is well below the depth at which the sample stops.
    pub(crate) const TYPE_DEPTH: usize = 6;
    /// The elements of a set that lemmas quantify over.
    pub(crate) const CARRIER: usize = 12;
    /// The elements of an interval that is listed.
    pub(crate) const INTERVAL: i64 = 1 << 10;
}

/// Work, which `--effort` multiplies.
pub(crate) mod budget {
    /// The reference evaluator's fuel, in each instance.
    pub(crate) const FUEL: u64 = 3_000_000_000;
    /// The moves of a hunt: while counterexamples are plenty, after a short proof has failed, and
    /// after a long one has.
    pub(crate) const MOVES: [u32; 3] = [1_200, 12_000, 30_000];
    /// The moves of all hunts together.
    pub(crate) const ALL_MOVES: u64 = 600_000;
    /// The counterexamples of one hunt. Several show which of two lemmas is the more useful.
    pub(crate) const BATCH: usize = 12;
    /// The search for one lemma, in words of bit vectors that are read.
    pub(crate) const SEPARATION: u64 = 500_000_000;
    /// At least this much more, once a lemma is found, for a dearer one that may exclude more.
    pub(crate) const AFTERTHOUGHT: u64 = 5_000_000;
    /// All those searches together.
    pub(crate) const ALL_SEPARATIONS: u64 = 12_000_000_000;
    /// The words that take about as long as one atom does to evaluate,
    pub(crate) const ATOM: u64 = 30;
    /// and as a lemma does in one state.
    pub(crate) const LEMMA: u64 = 500;
    /// The counterexamples that are answered, with a lemma or without.
    pub(crate) const ANSWERS: u32 = 600;
    /// How often lemmas are given up because the prover cannot show them. Each time costs long proofs.
    pub(crate) const RETREATS: u32 = 6;
}
