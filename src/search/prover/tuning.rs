//! Untrusted. Every number that tunes the prover, with its reason.
//!
//! None bears on soundness, since the kernel checks what is found. A change may alter which steps are
//! proved, and the digests of their certificates. `prove --stats` shows where the work goes.

use super::strategy::{Costs, Order, Strategy};
use super::template::Pulling;

/// The costs that strategies disagree on. [`Costs`] says what each is for.
const COSTS: Costs = Costs {
    witness: 0,
    instance: 2,
    bounds: 2,
    unknown: 1,
    unbounded: 2,
    neighbour: 4,
    upward: 3,
    congruence: 3,
};

/// What the others vary.
const BASE: Strategy = Strategy {
    budget: 0,
    is_first: false,
    order: Order::Activity,
    saves_phase: false,
    is_extended: false,
    pulling: Pulling::Shallow,
    horizon: 8,
    width: 200,
    slack: 1,
    depth: 40,
    costs: COSTS,
};

pub(super) const FIRST: Strategy = Strategy { is_first: true, ..BASE };

/// A step that is hard for one of these is mostly easy for another.
pub(super) const STRATEGIES: [Strategy; 6] = [
    FIRST,
    Strategy { pulling: Pulling::Deep, costs: Costs { neighbour: 2, ..COSTS }, ..BASE },
    Strategy {
        order: Order::Oldest,
        slack: 0,
        costs: Costs { neighbour: 2, bounds: 1, ..COSTS },
        ..BASE
    },
    Strategy {
        pulling: Pulling::Deep,
        slack: 3,
        costs: Costs { unbounded: 1, upward: 2, congruence: 1, ..COSTS },
        ..BASE
    },
    Strategy {
        slack: 0,
        width: 40,
        costs: Costs { witness: 2, bounds: 1, unbounded: 0, congruence: 1, ..COSTS },
        ..BASE
    },
    Strategy {
        pulling: Pulling::Both,
        saves_phase: true,
        costs: Costs { unbounded: 0, ..COSTS },
        ..BASE
    },
];

/// For a step that counts, or has reals or a recursive function. They come after the first two others.
pub(super) const EXTENDED: [Strategy; 2] = [
    Strategy { is_extended: true, ..FIRST },
    Strategy { is_extended: true, pulling: Pulling::Deep, ..STRATEGIES[2] },
];

/// How much work an attempt may take.
pub(super) mod budget {
    /// Every strategy gets each of these in turn, so that an easy step never waits for a long
    /// search.
    pub(crate) const SEARCH: [u64; 3] = [40_000, 400_000, 3_000_000];
    /// The temporal procedure runs once, so it gets about as much as all the strategies together.
    pub(crate) const TEMPORAL: u64 = 30_000_000;
    /// A short attempt tries only this many strategies, because its callers make many attempts.
    pub(crate) const SHORT_STRATEGIES: usize = 2;
    /// In a short attempt, the temporal procedure gets this many times the budget of a strategy.
    pub(crate) const SHORT_TEMPORAL: u64 = 4;
    /// For trying one measure of a recursive operator. The right one takes a few rounds.
    pub(crate) const MEASURE: u64 = 30_000;
    /// For testing one likely cause of a failure, which should take less than the failure did.
    pub(crate) const CAUSE: u64 = 100_000;
    /// For all the parts of a long goal, to find the one that fails.
    pub(crate) const PARTS: u64 = 600_000;
    /// For one trial of a repair: first a glance at every candidate, then a longer look.
    pub(crate) const TRIALS: [u64; 2] = [25_000, 250_000];
    /// For all the trials of a repair that nobody asked for, which the verdict waits for.
    pub(crate) const REPAIR: u64 = 1_200_000;
    /// The same under `--fix`, where the repair is what is wanted. It is enough for every group.
    pub(crate) const WANTED_REPAIR: u64 = 20_000_000;
    /// The moves of the local search for a counterexample, which every helped step may wait for.
    pub(crate) const COUNTEREXAMPLE: u32 = 2_000;
    /// The evaluator's fuel for all those moves.
    pub(crate) const EVALUATION: u64 = 3_000_000;
}

/// What a move adds to the generation. A round plays the earliest moves, so only the relative sizes
/// matter: about 1 or 2 if the branch asks for the move, and 5 or more for a blind guess.
pub(super) mod cost {
    use crate::pool::Generation;

    /// Unfolding a power makes another power, so it must not be free.
    pub(crate) const POWER: Generation = 3;
    /// Two unequal tuples or records differ in some component, which is a case split.
    pub(crate) const COMPONENTS: Generation = 2;
    /// Extensionality is nearly always the way to refute that two sets differ.
    pub(crate) const TWO_SETS: Generation = 1;
    /// It is less sure when only one side is known as a set.
    pub(crate) const ONE_SET: Generation = 2;
    /// Extensionality is nearly always the way to refute that two functions differ.
    pub(crate) const TWO_FUNCTIONS: Generation = 1;
    /// With only one side known as a function, the other must first be shown to be one.
    pub(crate) const ONE_FUNCTION: Generation = 6;
    /// Taking apart a tuple that nothing applies: tuples are common, and this seldom helps.
    pub(crate) const PROJECTIONS: Generation = 7;
    /// Testing the likely members of `{x \in S : P}` unasked, at one split for each.
    pub(crate) const FILTER_MEMBERS: Generation = 5;
    /// Looking at a value that is built in two ways: the branch itself says that they agree.
    pub(crate) const COINCIDENCE: Generation = 1;
    /// The length of such a function, which matters only if it is a sequence.
    pub(crate) const COINCIDENT_LENGTH: Generation = 3;
    /// Applying such a function, which makes a term for each likely member of its domain.
    pub(crate) const COINCIDENT_VALUE: Generation = 3;
    /// Induction that the proof does not cite comes after the other guesses.
    pub(crate) const INDUCTION: Generation = 8;
    /// More for a congruence between terms that are not held apart, as it closes no branch at once.
    pub(crate) const DOUBTFUL_CONGRUENCE: Generation = 2;
    /// Comparing the bodies of two binders that are held apart, which may close the branch.
    pub(crate) const BINDERS_APART: Generation = 1;
    /// Asking whether a sequence is `<<>>`: the model may give it length 0 by accident.
    pub(crate) const EMPTINESS: Generation = 6;
    /// Splitting on whether a value is an integer, which an instance mostly shows sooner.
    pub(crate) const TYPING: Generation = 5;
    /// Unfolding `<` between values not known as integers, whose types mostly arrive sooner.
    pub(crate) const UNTYPED_LESS: Generation = 5;
    /// Replacing a factor by an equal sum, which needs no split. No move on a product costs less.
    pub(crate) const PRODUCT: Generation = 2;
    /// Splitting a factor at -1, 0 and 1, which multiplies the branches.
    pub(crate) const FACTOR_SPLIT: Generation = 5;
    /// Multiplying two inequalities, which brings new monomials.
    pub(crate) const SIGN: Generation = 3;
    /// This many such products share a generation, so that they arrive a few at a time.
    pub(crate) const SIGNS_PER_GENERATION: Generation = 4;
    /// A tuple or record of the right shape is a likely member of a set of such.
    pub(crate) const SHAPED_MEMBER: Generation = 1;
    /// Any function for a set of functions, or any set for a power set: there are many.
    pub(crate) const LOOSE_MEMBER: Generation = 4;
    /// A member of `{e : x \in S}` is a new term.
    pub(crate) const IMAGE: Generation = 2;
    /// A tuple built for a product comes after those that the branch has.
    pub(crate) const NEW_TUPLE: Generation = 4;
    /// A subset of one set, tried as a subset of another.
    pub(crate) const OTHER_SUBSET: Generation = 2;
    /// The whole set and the empty set are always subsets, but nothing points to them.
    pub(crate) const EXTREME_SUBSET: Generation = 3;
    /// More for cutting a set down to a subset, which nothing asks for.
    pub(crate) const INTERSECTION: Generation = 1;
    /// The ends of an interval are in it only if it is not empty.
    pub(crate) const ENDPOINT: Generation = 2;
    /// An integer that is in an interval, or is an index, is the likeliest value for another.
    pub(crate) const INDEX: Generation = 1;
    /// Any other integer, for an interval: both bounds remain to be shown.
    pub(crate) const INTEGER_IN_INTERVAL: Generation = 4;
    /// Any other integer, for `Nat` or `Int`: at most one bound remains.
    pub(crate) const INTEGER: Generation = 2;
    /// A numeral that the branch need not mention comes after the terms that it does.
    pub(crate) const NUMERAL: Generation = 3;
    /// Where any term will do, this many share a generation, so that they arrive a few at a time.
    pub(crate) const VALUES_PER_GENERATION: Generation = 16;
    /// `TRUE` and `FALSE` are then tried after the first terms of the sequent.
    pub(crate) const TRUTH_VALUE: Generation = 1;
    /// Matching `x + c` by subtracting `c`, which fits any term and makes a new one.
    pub(crate) const OFFSET: Generation = 2;
    /// The horizon keeps ahead of each move by its first value over this, so that axioms follow
    /// moves.
    pub(crate) const HORIZON_DIVISOR: Generation = 2;
    /// Triggers within this of a plain instance are matched first, which lowers the limit for the
    /// rest.
    pub(crate) const CHEAP_MARGIN: Generation = 1;
    /// The axiom of a `CHOOSE` may bring further `CHOOSE` terms, so it must not be free.
    pub(crate) const CHOICE: Generation = 1;
    /// A meeting through an equation, or one that applies `[x \in S |-> e]`, can repeat without
    /// end.
    pub(crate) const MEETING: Generation = 1;
    /// Filling a hole with any term at all is the last resort.
    pub(crate) const ANY_TERM: Generation = 9;
    /// Bounds are a second choice only beside a trigger that costs no more than this.
    pub(crate) const GOOD_TRIGGER: Generation = 2;
    /// `x \in S` with both open matches every membership.
    pub(crate) const OPEN_MEMBERSHIP: Generation = 3;
    /// A sum or a comparison says little as a pattern, since it has many equal forms.
    pub(crate) const ARITHMETIC_TRIGGER: Generation = 3;
    /// The value that makes an equation hold may be a new term.
    pub(crate) const EQUATION_VALUE: Generation = 2;
    /// The value at the edge of a comparison is only one of many that satisfy it.
    pub(crate) const BOUNDARY_VALUE: Generation = 4;
    /// The solution of a linear equation is a larger new term, and may divide.
    pub(crate) const SOLVED_VALUE: Generation = 3;
    /// Each pattern that shares no hole with those before it multiplies the matches.
    pub(crate) const JOIN: Generation = 1;
    /// A tuple, an interval or the like occurs in many formulas, so it says less as a pattern.
    pub(crate) const LOOSE_TRIGGER: Generation = 1;
    /// An operator that matching determines is nearly certain. No operator costs less.
    pub(crate) const OPERATOR: Generation = 1;
    /// More if it matches a premise of the lemma, and so need not lead to the goal.
    pub(crate) const OPERATOR_IN_PREMISE: Generation = 1;
    /// More for each pair of subterms that differ, and must yet be shown equal.
    pub(crate) const LIBERTY: Generation = 2;
    /// A named operator of which only the arity fits.
    pub(crate) const NAMED_OPERATOR: Generation = 5;
    /// The goal as an operator of one of its constants, which is a guess.
    pub(crate) const ABSTRACTED_GOAL: Generation = 4;
    /// Unfolding a recursive call makes other calls, so it must not be free.
    pub(crate) const UNFOLDING: Generation = 2;
    /// Each further measure of a recursive function waits until the last has had its chance.
    pub(crate) const NEXT_MEASURE: Generation = 8;
    /// Taking the last element off a `SelectSeq` makes another, and a case split.
    pub(crate) const SELECTION: Generation = 1;
    /// A string is mostly applied or measured only in a case that its type rules out.
    pub(crate) const CHARACTERS: Generation = 2;
    /// Comparing the size of a set with that of one that it is known to lie in.
    pub(crate) const KNOWN_SUBSET: Generation = 1;
    /// Asking whether a counted set is empty, which may bring an element.
    pub(crate) const EMPTY_SET: Generation = 2;
    /// Counting the union of two subsets of one set, which is how majorities come to meet.
    pub(crate) const MAJORITIES: Generation = 2;
    /// Asking whether one counted set lies in another, which mostly brings an element instead.
    pub(crate) const SUBSET: Generation = 3;
    /// Comparing a set with a list of its known elements, which is a new set to count.
    pub(crate) const LISTED_MEMBERS: Generation = 4;
    /// Counting the union and the differences of any two sets, which makes five more.
    pub(crate) const OVERLAP: Generation = 6;
    /// A sum, difference or product of the other factors of a divisor must come before the guesses
    /// about products, which drown it.
    pub(crate) const COFACTOR: Generation = 0;
    /// A value that only the bound suggests, such as 1 in `Nat` or `<<>>` in `Seq(S)`.
    pub(crate) const INVENTED: Generation = 7;
}

/// Sizes past which the search looks no further.
pub(super) mod cap {
    use crate::pool::Generation;

    /// The depth of the search that explains a failure: shallow, so that it ends on an open branch.
    pub(crate) const OPEN_BRANCH_DEPTH: Generation = 4;
    /// A search that spends the first budget, or the second, on moves later than this gets no larger
    /// one. On some 11,000 published steps no success went past 14, nor past 6 with the third budget.
    pub(crate) const PROMISING: [Generation; 2] = [16, 10];
    /// A remainder by up to this is split into its values, once arithmetic has begun to branch.
    pub(crate) const SPLIT_DIVISOR: u32 = 8;
    /// The triples of sequences whose concatenation is regrouped, since every search proves each.
    pub(crate) const REGROUPINGS: usize = 4;
    /// Longer tuples are not taken apart on a guess: each component would be a new term.
    pub(crate) const PROJECTED_TUPLE: usize = 4;
    /// A record with more fields is applied only where the branch does so: each application lists all.
    pub(crate) const EAGER_FIELDS: usize = 64;
    /// The earlier terms that a term may be guessed congruent to, since pairs grow as the square.
    pub(crate) const CONGRUENT_PARTNERS: usize = 12;
    /// The binders whose bodies are compared, since pairs grow as the square.
    pub(crate) const BINDERS: usize = 24;
    /// The equal sums that may replace a factor, each of which makes a product.
    pub(crate) const EQUAL_FACTORS: usize = 3;
    /// The singletons that are taken from each subset, each of which makes a set.
    pub(crate) const SINGLETONS: usize = 4;
    /// The members of each set that are combined, since combinations multiply.
    pub(crate) const FACTOR_MEMBERS: usize = 24;
    /// The earliest combinations that are kept after each set, for the same reason.
    pub(crate) const COMBINATIONS: usize = 48;
    /// The numerals that are tried from a literal interval, which may be huge.
    pub(crate) const INTERVAL_NUMERALS: usize = 12;
    /// The terms of a class that are searched for a `DOMAIN`, since this is asked of every class.
    pub(crate) const CLASS_SCAN: usize = 8;
    /// The earliest matches that are kept after each part of a trigger, since parts multiply them.
    pub(crate) const MATCHES: usize = 600;
    /// This many times as many are gathered, to choose the earliest from.
    pub(crate) const MATCH_SURPLUS: usize = 8;
    /// The cheapest triggers of a template, each of which is matched in every round.
    pub(crate) const TRIGGERS: usize = 20;
    /// An instance of a schema offers new operators in turn, each larger than the last.
    pub(crate) const OPERATOR_SIZE: usize = 400;
    /// The constants that the goal is abstracted over, each of which copies it.
    pub(crate) const ABSTRACTED_CONSTANTS: usize = 8;
    /// The clauses of one universal formula, since splitting conjunctions can be exponential.
    pub(crate) const TEMPLATES: usize = 48;
    /// The largest term that is walked as a tree, since sharing can hide an exponential size.
    pub(crate) const TREE: u32 = 20_000;
    /// The axioms that flatten one universal formula, for the same reason.
    pub(crate) const SCRIPT: usize = 2_000;
    /// The patterns of a template that a trigger may start from, since each is tried with all others.
    pub(crate) const SEEDS: usize = 512;
    /// A step with more facts than this is first tried with only the earliest, which are mostly
    /// bounds, and the latest. Every step without a name is a fact of all the later ones.
    pub(crate) const FACTS: usize = 128;
    /// How many of each are kept then.
    pub(crate) const END_FACTS: usize = 24;
    /// The cells of a simplex tableau, which is dense: this many take 128 MB.
    pub(crate) const CELLS: usize = 8 << 20;
    /// Powers with a smaller exponent are unfolded, which takes the search no longer.
    pub(crate) const LEAST_EVALUATED_EXPONENT: usize = 2;
    /// The bits of a base times its exponent, if the power is to be evaluated. The derivation has
    /// every smaller power, so it grows as the square of this.
    pub(crate) const POWER_BITS: u64 = 1 << 13;
    /// Only inequalities this short are multiplied, to keep their products small.
    pub(crate) const SLACK_MONOMIALS: usize = 2;
    /// The inequalities of each factor that are multiplied, since pairs grow as the square.
    pub(crate) const SLACKS: usize = 7;
    /// The simplex gives up after this many pivots, so that no one system takes the whole budget.
    pub(crate) const PIVOTS: usize = 50;
    /// It gets this many more for each variable, since larger systems need more.
    pub(crate) const PIVOTS_PER_VARIABLE: usize = 10;
    /// Variables start this far apart, so that few are equal by accident.
    pub(crate) const SPREAD: i64 = 16;
    /// How far reasons are followed to shorten a learnt clause, which bounds the recursion.
    pub(crate) const MINIMISATION_DEPTH: u32 = 32;
    /// The earliest sets whose sizes are compared, since pairs grow as the square.
    pub(crate) const COUNTED_SETS: usize = 12;
    /// The known elements of a set that are counted, each of which may equal any other.
    pub(crate) const COUNTED_MEMBERS: usize = 3;
    /// How deep unions are followed for a common superset, since a set may be built from itself.
    pub(crate) const SUPERSET_DEPTH: u32 = 2;
    /// A strict bound on a real moves by one over this. A refutation that needs it smaller is missed.
    pub(crate) const REAL_SCALE: i64 = 1 << 20;
    /// The recursions of a step that get a lemma, since every search proves each afresh.
    pub(crate) const CYCLES: usize = 8;
    /// The measures that are tried for one recursion, each with a search of its own.
    pub(crate) const MEASURES: usize = 12;
    /// The other factors of a divisor that are combined, since pairs grow as the square.
    pub(crate) const COFACTORS: usize = 4;
    /// The elements of a set that are tried as `{e}` or `<<e>>`, each of which is a new term.
    pub(crate) const INVENTED_FROM: usize = 3;
    /// An instance of a temporal quantifier may hold another, or bring a witness for one.
    pub(crate) const GROUNDING_ROUNDS: usize = 3;
    /// The values for each such quantifier, since the temporal search is exponential in its atoms.
    pub(crate) const GROUNDING_VALUES: usize = 8;
    /// The rules for all of them, for the same reason.
    pub(crate) const GROUNDING_RULES: usize = 200;
    /// The candidates of each kind that are tried alone as a repair, at each budget of a trial.
    pub(crate) const SINGLES: [usize; 2] = [60, 8];
    /// The latest repairs of other steps that are tried on a step.
    pub(crate) const HINTS: usize = 6;
    /// The failed steps that are helped side by side, and so learn nothing from one another.
    pub(crate) const HELP_BATCH: usize = 8;
    /// How deep a repair unfolds definitions within definitions.
    pub(crate) const UNFOLDED_LAYERS: usize = 4;
    /// The uncited facts that are ranked, the nearest first, since each is read whole.
    pub(crate) const RANKED_FACTS: usize = 2_000;
    /// The usable facts that a diagnostic quotes, the latest first, since a proof may have thousands.
    pub(crate) const QUOTED_FACTS: usize = 100;
    /// The bytes of a step written out for the evaluator, since loading them spends no fuel.
    pub(crate) const STEP_TEXT: usize = 200_000;
    /// Searching for help takes longer than failing, so only this many failed steps get it unasked.
    pub(crate) const HELPED_STEPS: usize = 20;
}

/// Units of work, which stand in for time. A plain step is one unit. These are the units of a dearer
/// step, or with `PER_UNIT`, how many cheaper steps make one.
pub(super) mod work {
    /// Finding what kind of values the sides of a disequality are.
    pub(crate) const EXTENSIONALITY: u64 = 4;
    /// Looking up a term that a guess is about.
    pub(crate) const GUESS: u64 = 2;
    /// Filing a term in the index of a round.
    pub(crate) const INDEXED_TERM: u64 = 2;
    /// Evaluating one literal of a possible instance.
    pub(crate) const JUDGED_LITERAL: u64 = 2;
    /// Building an instance.
    pub(crate) const INSTANCE: u64 = 10;
    /// Terms that a schema is looked up against.
    pub(crate) const SCHEMA_TERMS_PER_UNIT: u64 = 2;
    /// Building an operator for a schema.
    pub(crate) const OPERATOR: u64 = 30;
    /// Terms that are searched for sums.
    pub(crate) const SCANNED_TERMS_PER_UNIT: u64 = 8;
    /// Having the kernel add up a refutation of arithmetic.
    pub(crate) const FARKAS: u64 = 40;
    /// Computing a number that does not fit in a word, which allocates.
    pub(crate) const LARGE_NUMBER: u64 = 4;
    /// Products of two words, in multiplying such numbers.
    pub(crate) const WORD_PRODUCTS_PER_UNIT: u64 = 64;
    /// More for each word of its denominator, since reducing a fraction takes a step for each bit.
    pub(crate) const GCD_WORD: u64 = 24;
    /// Raising an exponent by one, which records a dozen rules.
    pub(crate) const POWER: u64 = 20;
    /// The bits of the value of such a power.
    pub(crate) const BITS_PER_UNIT: u64 = 64;
    /// Reading a polynomial of the usual size is paid for by the terms that it is read from.
    pub(crate) const FREE_READING: u64 = 64;
    /// Pairs of literals of a new clause, which are compared. Only a very long clause feels it.
    pub(crate) const LITERAL_PAIRS_PER_UNIT: u64 = 256;
    /// Patterns that are weighed as the next part of a trigger.
    pub(crate) const OFFERS_PER_UNIT: u64 = 4;
    /// Replacing a variable by its value, for each term of the value.
    pub(crate) const ELIMINATED_TERM: u64 = 1;
    /// Looking at a term of a fact, to rank it or to find its definitions.
    pub(crate) const SURVEYED_TERM: u64 = 1;
    /// Cells of a new simplex tableau.
    pub(crate) const CELLS_PER_UNIT: usize = 16;
    /// Rows and columns that a pivot looks at.
    pub(crate) const PIVOT_LINES_PER_UNIT: usize = 8;
    /// Cells that a pivot changes.
    pub(crate) const PIVOT_CELLS_PER_UNIT: usize = 4;
    /// Watched clauses that propagation visits.
    pub(crate) const WATCHES_PER_UNIT: u64 = 4;
    /// Atoms that the temporal procedure scans for a decision.
    pub(crate) const ATOMS_PER_UNIT: u64 = 16;
    /// One link of an explanation of equality.
    pub(crate) const LINK: u64 = 2;
    /// Making a term. This also bounds the memory of a search.
    pub(crate) const TERM: u64 = 4;
    /// Activating a clause.
    pub(crate) const ACTIVATION: u64 = 2;
    /// Standing clauses whose causes are checked.
    pub(crate) const STANDING_PER_UNIT: u64 = 2;
}

/// The activity of variables, as in MiniSat. The search never restarts; it changes strategy.
pub(super) mod activity {
    /// Each conflict counts this much more than the last, so that decisions follow recent
    /// conflicts.
    pub(crate) const GROWTH: f32 = 1.08;
    /// Past this, activities are scaled down, well before an `f32` overflows.
    pub(crate) const CEILING: f32 = 1e20;
    /// The inverse of the ceiling.
    pub(crate) const RESCALE: f32 = 1e-20;
}

/// The ranking of uncited facts, by the symbols that they share with a failed step.
pub(super) mod relevance {
    /// A name of the specification says more about a fact than an operator of TLA+ does.
    pub(crate) const NAME: i64 = 3000;
    /// The weight of an operator of TLA+.
    pub(crate) const OPERATOR: i64 = 1000;
    /// A weight is divided by this plus the logarithm of its frequency, so rare symbols count most.
    pub(crate) const DAMPING: i64 = 2;
    /// A symbol shared with the goal counts most.
    pub(crate) const IN_GOAL: i64 = 3;
    /// A symbol shared only with the cited facts counts less.
    pub(crate) const IN_FACTS: i64 = 2;
    /// Keeps scores apart in integer division.
    pub(crate) const SCALE: i64 = 1000;
    /// Added to the weight of a fact, so that a tiny one does not win by one shared symbol.
    pub(crate) const SMOOTHING: i64 = 500;
}

/// The local search for states.
pub(super) mod sampling {
    /// The search restarts this often, because a bad start is seldom mended.
    pub(crate) const MOVES_PER_START: u32 = 300;
    /// One move in this many may take the state a little further away, to leave a dead end.
    pub(crate) const SETBACKS: u8 = 48;
    /// The successors of a state that are looked at, since an action may have very many.
    pub(crate) const SUCCESSORS: usize = 400;
    /// How deep a predicate or a set is followed, since definitions may be recursive.
    pub(crate) const NESTING: u32 = 24;
    /// The connectives and definitions that a distance looks through, since every move measures it.
    pub(crate) const DISTANCE_DEPTH: u32 = 10;
    /// Out of 8, for each start in turn: how often a function repeats its last result.
    pub(crate) const SAMENESS: [u8; 5] = [8, 6, 0, 7, 4];
    /// Likewise, how often a subset takes an element. The lengths are coprime, so all pairs occur.
    pub(crate) const DENSITY: [u8; 6] = [4, 8, 0, 6, 4, 2];
    /// The density within a move, which favours no subset.
    pub(crate) const EVEN_DENSITY: u8 = 4;
    /// The changes of a move: some predicates hold only if two variables change together.
    pub(crate) const CHANGES: std::ops::Range<u8> = 1..3;
    /// One change in this many copies from the state, which is how equations come to hold.
    pub(crate) const BORROWS: u8 = 3;
    /// A subset of a larger set is built from a few draws, so that it stays small.
    pub(crate) const SMALL_SET: usize = 12;
    /// The predicates that are taken apart, and the nodes of a distance, since definitions share parts.
    pub(crate) const PARTS: u32 = 5_000;
    /// The largest set that is listed, and the results of a drawn function with those inside them.
    pub(crate) const LARGEST: u64 = 1 << 16;
    /// A longer interval is not listed. A draw from it is near an end, where claims tend to fail.
    pub(crate) const SHORT_INTERVAL: u64 = 1 << 8;
    /// The evaluator's fuel for a draw, which may have to substitute in a definition.
    pub(crate) const DRAW: u64 = 8;
    /// The parts of a value in a sampled state, as often as they would be written.
    pub(crate) const VALUE_PARTS: u64 = 1 << 18;
    /// The values that are copied for a unit of that fuel.
    pub(crate) const COPIES_PER_UNIT: u64 = 8;
    /// Draws from `Nat`: small, and with repeats, so that two draws are often equal.
    pub(crate) const NATURALS: [i64; 6] = [0, 0, 1, 1, 2, 3];
    /// Draws from `Int`, likewise.
    pub(crate) const INTEGERS: [i64; 7] = [0, 0, 1, 1, 2, 3, -1];
    /// Draws for a variable of no known type that is used as a set. Most of them overlap.
    pub(crate) const SETS: [&[i64]; 6] = [&[1, 2], &[1], &[1, 2], &[1, 2, 3], &[2], &[]];
    /// Draws for any other such variable, which are often in those sets.
    pub(crate) const UNTYPED: [i64; 7] = [0, 1, 2, 3, 1, 2, -1];
}
