------------------------- MODULE NatInductionProofs --------------------------
(* The induction principles of NaturalsInduction. *)
EXTENDS NaturalsInduction

THEOREM Of_NatInduction ==
  ASSUME NEW Q(_), Q(0), \A k \in Nat : Q(k) => Q(k + 1)
  PROVE  \A k \in Nat : Q(k)
  OBVIOUS

THEOREM Of_DownwardNatInduction ==
  ASSUME NEW Q(_), NEW top \in Nat, Q(top), \A k \in 1 .. top : Q(k) => Q(k - 1)
  PROVE  Q(0)
<1> DEFINE R(k) == k <= top => Q(top - k)
<1>1. R(0) /\ \A k \in Nat : R(k) => R(k + 1)
  OBVIOUS
<1>2. \A k \in Nat : R(k)
  <2> HIDE DEF R
  <2> QED BY <1>1, Of_NatInduction
<1> QED BY <1>2, R(top)

THEOREM Of_GeneralNatInduction ==
  ASSUME NEW Q(_), \A k \in Nat : (\A j \in 0 .. k - 1 : Q(j)) => Q(k)
  PROVE  \A k \in Nat : Q(k)
<1> DEFINE R(k) == \A j \in 0 .. k - 1 : Q(j)
<1>1. R(0) /\ \A k \in Nat : R(k) => R(k + 1)
  OBVIOUS
<1>2. \A k \in Nat : R(k)
  <2> HIDE DEF R
  <2> QED BY <1>1, Of_NatInduction
<1> QED BY <1>2

THEOREM Of_SmallestNatural ==
  ASSUME NEW Q(_), NEW some \in Nat, Q(some)
  PROVE  \E least \in Nat : Q(least) /\ \A j \in 0 .. least - 1 : ~Q(j)
<1> DEFINE R(k) == ~Q(k)
<1> SUFFICES ASSUME \A k \in Nat : (\A j \in 0 .. k - 1 : R(j)) => R(k)
             PROVE  \A k \in Nat : R(k)
  OBVIOUS
<1> HIDE DEF R
<1> QED BY Of_GeneralNatInduction
=============================================================================
