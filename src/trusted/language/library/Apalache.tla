------------------------------ MODULE Apalache ------------------------------
(* The operators that the Apalache model checker interprets, with the        *)
(* meaning that they have for every other tool.                              *)

LOCAL INSTANCE Integers
LOCAL INSTANCE Sequences
LOCAL INSTANCE TLC

\* Hints, which change no value.
target := value == target = value
Skolem(formula) == formula
Expand(set) == set
ConstCardinality(formula) == formula

\* Apalache tries every element. Here it is always the same one.
Guess(set) == CHOOSE element \in set : TRUE

\* Its value depends on a type annotation, and so TLA+ gives it none.
Gen(bound) == Assert(FALSE, "only Apalache can evaluate Gen; override the definition that uses it")

SetAsFun(pairs) ==
  [key \in {pair[1] : pair \in pairs} |->
     CHOOSE result \in {pair[2] : pair \in pairs} : <<key, result>> \in pairs]

MkSeq(length, Element(_)) == [index \in 1..length |-> Element(index)]

FunAsSeq(function, length, capacity) ==
  [index \in 1..(IF length < capacity THEN length ELSE capacity) |-> function[index]]

Repeat(Step(_, _), times, start) ==
  LET after[count \in Nat] == IF count = 0 THEN start ELSE Step(after[count - 1], count)
  IN  IF times > 0 THEN after[times] ELSE start

ApaFoldSeqLeft(Combine(_, _), start, sequence) ==
  Repeat(LAMBDA sofar, index : Combine(sofar, sequence[index]), Len(sequence), start)

\* The elements are taken in the order in which CHOOSE finds them.
ApaFoldSet(Combine(_, _), start, set) ==
  LET listed[rest \in SUBSET set] ==
        IF rest = {} THEN <<>> ELSE <<Guess(rest)>> \o listed[rest \ {Guess(rest)}]
  IN  ApaFoldSeqLeft(Combine, start, listed[set])
=============================================================================
