--------------------- MODULE SequenceWellFoundedProofs ----------------------
(* Proofs for SequencesExtTheorems: strict prefixes and suffixes are shorter, so well-founded. *)
EXTENDS SequencesExtTheorems

LEMMA ShorterIsWellFounded ==
  ASSUME NEW A, NEW Below(_, _), \A p, q \in Seq(A) : Below(p, q) => Len(p) < Len(q)
  PROVE  IsWellFoundedOn(OpToRel(Below, Seq(A)), Seq(A))
<1> DEFINE Size(q) == Len(q)
           shorter == PreImage(Size, Seq(A), OpToRel(<, Nat))
<1>1. \A q \in Seq(A) : Size(q) \in Nat OBVIOUS
<1>2. IsWellFoundedOn(shorter, Seq(A)) BY <1>1, NatLessThanWellFounded, PreImageWellFounded
<1>3. OpToRel(Below, Seq(A)) \cap (Seq(A) \X Seq(A)) \subseteq shorter BY DEF OpToRel, PreImage
<1> QED BY <1>2, <1>3, IsWellFoundedOnSubrelation

LEMMA ShorterInduction ==
  ASSUME NEW A, NEW Below(_, _), \A p, q \in Seq(A) : Below(p, q) => Len(p) < Len(q),
         NEW Holds(_), \A q \in Seq(A) : (\A p \in Seq(A) : Below(p, q) => Holds(p)) => Holds(q)
  PROVE  \A q \in Seq(A) : Holds(q)
<1> DEFINE Under(n) == \A q \in Seq(A) : Len(q) < n => Holds(q)
<1>1. Under(0) OBVIOUS
<1>2. \A n \in Nat : Under(n) => Under(n + 1) OBVIOUS
<1>3. \A n \in Nat : Under(n)
  <2> HIDE DEF Under
  <2> QED BY ONLY <1>1, <1>2, NatInduction
<1> TAKE q \in Seq(A)
<1>4. Under(Len(q) + 1) BY <1>3
<1> QED BY <1>4

LEMMA PrefixIsShorter ==
  ASSUME NEW A PROVE \A p, q \in Seq(A) : IsStrictPrefix(p, q) => Len(p) < Len(q)
BY IsStrictPrefixProperties

LEMMA SuffixIsShorter ==
  ASSUME NEW A PROVE \A p, q \in Seq(A) : IsStrictSuffix(p, q) => Len(p) < Len(q)
BY IsStrictSuffixProperties

THEOREM Of_IsStrictPrefixWellFounded ==
  ASSUME NEW A PROVE IsWellFoundedOn(OpToRel(IsStrictPrefix, Seq(A)), Seq(A))
BY PrefixIsShorter, ShorterIsWellFounded

THEOREM Of_IsStrictSuffixWellFounded ==
  ASSUME NEW A PROVE IsWellFoundedOn(OpToRel(IsStrictSuffix, Seq(A)), Seq(A))
BY SuffixIsShorter, ShorterIsWellFounded

THEOREM Of_SeqStrictPrefixInduction ==
  ASSUME NEW Holds(_), NEW A,
         \A q \in Seq(A) : (\A p \in Seq(A) : IsStrictPrefix(p, q) => Holds(p)) => Holds(q)
  PROVE  \A q \in Seq(A) : Holds(q)
<1>1. \A p, q \in Seq(A) : IsStrictPrefix(p, q) => Len(p) < Len(q) BY PrefixIsShorter
<1> QED BY <1>1, ShorterInduction

THEOREM Of_SeqStrictSuffixInduction ==
  ASSUME NEW Holds(_), NEW A,
         \A q \in Seq(A) : (\A p \in Seq(A) : IsStrictSuffix(p, q) => Holds(p)) => Holds(q)
  PROVE  \A q \in Seq(A) : Holds(q)
<1>1. \A p, q \in Seq(A) : IsStrictSuffix(p, q) => Len(p) < Len(q) BY SuffixIsShorter
<1> QED BY <1>1, ShorterInduction
=============================================================================
