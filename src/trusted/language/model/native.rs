//! Trusted. The definitions that evaluators implement directly.

/// Arguments are in the order of the definition's parameters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Native {
    // Naturals and Integers. Integers have 64 bits, and overflow is an error.
    Nat,
    Int,
    Plus,
    Minus,
    Negate,
    Times,
    Power,
    /// Rounds down, for a divisor of either sign.
    Quotient,
    /// The divisor must be positive.
    Remainder,
    Less,
    Greater,
    AtMost,
    AtLeast,
    Range,

    // Sequences. `Len`, `\o`, `Tail` and `SubSeq` also take strings.
    Seq,
    Len,
    Concat,
    Append,
    Head,
    Tail,
    SubSeq,
    SelectSeq,

    // FiniteSets
    Cardinality,
    IsFiniteSet,

    // Bags
    BagCardinality,
    BagUnion,
    SubBag,

    // TLC and its companions
    /// `:>`
    Pair,
    /// `@@`
    Merge,
    Permutations,
    /// An insertion sort: each element moves left past every `e` for which `Op(element, e)`.
    SortSeq,
    ToString,
    ToJson,
    Print,
    PrintT,
    Assert,

    /// The set that contains everything.
    Any,

    // Not repeatable: a search that meets one of these cannot certify success.
    RandomElement,
    RandomSubset,
    RandomSetOfSubsets,
    TlcGet,
    TlcGetOrDefault,
    TlcSet,
    JavaTime,
    /// Whether the second argument has no value. TLC compares the words of its own error too.
    AssertError,
    /// These two compute with floating-point numbers.
    ChiSquare,
    NodeOfRingNetwork,

    // The community modules
    /// `(op, base, set)`: `acc := op(element, acc)`, in ascending order.
    FoldSet,
    /// `(op, base, f, indices)`: `acc := op(f[index], acc)`, in ascending order.
    FoldFunctionOnSet,
    /// `(op, base, seq)`: `acc := op(acc, element)`, from the left.
    FoldLeft,
    /// `(op, seq, base)`: `acc := op(element, acc)`, from the right.
    FoldRight,
    /// `(op, base, bag)`: `acc := op(acc, element)` for each copy, in ascending order. That is what TLC
    /// does, and not what the definition says.
    FoldBag,
    /// Each copy of each element, in ascending order. No module defines it.
    BagToSeq,
    Max,
    Min,
    KSubset,
    SetToSeq,
    SetToSeqs,
    BitAnd,
    BitOr,
    BitXor,
    /// Divides the fields `num` and `den` by their greatest common divisor.
    ReduceFraction,
    SimplePaths(Edges),
    AreConnectedIn(Edges),
    ConnectedComponents,
    Atoi,
    /// Each gives a position in the whole sequence, as TLC does.
    SelectInSubSeq,
    SelectLastInSubSeq,
    /// Also of strings.
    ReplaceAllSubSeqs,
    /// The binomial coefficient, which is 0 for too large a choice.
    Choose,
    SvgElemToString,
    /// Sorts a log by the sums of its clocks, which is one of the orders that its `CHOOSE` allows.
    CausalOrder,

    /// Repeatable, since a certificate holds what was read.
    Io(Io),

    /// Evaluating it is an error, for the reason given.
    Refused(&'static str),
}

/// The operators that read an input or write a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Io {
    Environment,
    ReadJson,
    ReadJsonLines,
    ReadText,
    ReadCsv,
    CountCsv,
    WriteJson,
    WriteJsonLines,
    WriteText,
    WriteCsv,
    WriteCsvRecord,
}

/// Whether a graph's edges are pairs or sets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Edges {
    Directed,
    Undirected,
}

impl Native {
    pub fn writes(self) -> bool {
        use self::Io::*;
        matches!(self, Self::Io(WriteJson | WriteJsonLines | WriteText | WriteCsv | WriteCsvRecord))
    }

    pub fn draws(self) -> bool {
        matches!(self, Self::RandomElement | Self::RandomSubset | Self::RandomSetOfSubsets)
    }

    pub fn is_repeatable(self) -> bool {
        use Native::*;
        !matches!(
            self,
            RandomElement
                | RandomSubset
                | RandomSetOfSubsets
                | TlcGet
                | TlcGetOrDefault
                | TlcSet
                | JavaTime
                | AssertError
                | ChiSquare
                | NodeOfRingNetwork
        )
    }

    /// Its module and its name, if TLC's Java code departs from its definition, and so does this.
    pub(super) fn departure(self) -> Option<(&'static str, &'static str)> {
        Some(match self {
            Self::FoldBag => ("BagsExt", "FoldBag"),
            Self::SelectInSubSeq => ("SequencesExt", "SelectInSubSeq"),
            Self::SelectLastInSubSeq => ("SequencesExt", "SelectLastInSubSeq"),
            Self::ReplaceAllSubSeqs => ("SequencesExt", "ReplaceAllSubSeqs"),
            Self::CausalOrder => ("VectorClocks", "CausalOrder"),
            Self::Choose => ("Combinatorics", "choose"),
            Self::SvgElemToString => ("SVG", "SVGElemToString"),
            Self::ChiSquare => ("Statistics", "ChiSquare"),
            Self::NodeOfRingNetwork => ("SVG", "NodeOfRingNetwork"),
            _ => return None,
        })
    }
}
