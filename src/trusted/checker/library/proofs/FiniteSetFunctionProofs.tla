---- MODULE FiniteSetFunctionProofs ----
\* What injections, surjections and bijections say of the sizes of finite sets.
EXTENDS FiniteSetTheorems

Image(f, A) == {f[e] : e \in A}
OneToOne(f, A) == \A d, e \in A : f[d] = f[e] => d = e

LEMMA ImageIsNoLarger ==
    ASSUME NEW f, NEW A, IsFiniteSet(A)
    PROVE  IsFiniteSet(Image(f, A)) /\ Cardinality(Image(f, A)) <= Cardinality(A)
BY FS_Image DEF Image

LEMMA ImageIsAsLarge ==
    ASSUME NEW f, NEW A, IsFiniteSet(A)
    PROVE  Cardinality(Image(f, A)) = Cardinality(A) <=> OneToOne(f, A)
<1>1. ASSUME OneToOne(f, A) PROVE Cardinality(Image(f, A)) = Cardinality(A)
  <2> DEFINE P(B) == Cardinality(Image(f, B)) = Cardinality(B)
  <2>1. P({}) BY Image(f, {}) = {} DEF Image
  <2>2. ASSUME NEW B \in SUBSET A, IsFiniteSet(B), P(B), NEW e \in A \ B PROVE P(B \cup {e})
    <3>1. Image(f, B \cup {e}) = Image(f, B) \cup {f[e]} /\ f[e] \notin Image(f, B)
      BY <1>1 DEF Image, OneToOne
    <3> QED BY <2>2, <3>1, ImageIsNoLarger, FS_AddElement
  <2> HIDE DEF P
  <2>3. P(A) BY <2>1, <2>2, FS_Induction
  <2> QED BY <2>3 DEF P
<1>2. ASSUME NEW d \in A, NEW e \in A, f[d] = f[e], d # e
      PROVE  Cardinality(Image(f, A)) # Cardinality(A)
  <2>1. Image(f, A \ {e}) = Image(f, A) BY <1>2 DEF Image
  <2>2. IsFiniteSet(A \ {e}) /\ Cardinality(A \ {e}) = Cardinality(A) - 1 BY FS_RemoveElement
  <2> QED BY <2>1, <2>2, ImageIsNoLarger, FS_CardinalityType
<1> QED BY <1>1, <1>2 DEF OneToOne

THEOREM Of_FS_Surjection ==
    ASSUME NEW A, NEW B, NEW map \in Surjection(A, B), IsFiniteSet(A)
    PROVE  /\ IsFiniteSet(B)
           /\ Cardinality(B) <= Cardinality(A)
           /\ Cardinality(B) = Cardinality(A) <=> map \in Injection(A, B)
<1>1. Image(map, A) = B BY DEF Image, Surjection
<1>2. map \in Injection(A, B) <=> OneToOne(map, A)
  BY DEF Injection, Surjection, IsInjective, OneToOne
<1> QED BY <1>1, <1>2, ImageIsNoLarger, ImageIsAsLarge

THEOREM Of_FS_Injection ==
    ASSUME NEW A, NEW B, NEW map \in Injection(A, B), IsFiniteSet(B)
    PROVE  /\ IsFiniteSet(A)
           /\ Cardinality(A) <= Cardinality(B)
           /\ Cardinality(A) = Cardinality(B) <=> map \in Surjection(A, B)
<1>1. Image(map, A) \in SUBSET B /\ OneToOne(map, A) BY DEF Image, OneToOne, Injection, IsInjective
<1>2. IsFiniteSet(A)
  <2> DEFINE back == [b \in B |-> CHOOSE e \in A : map[e] = b]
  <2>1. \A e \in A : map[e] \in B /\ back[map[e]] = e BY <1>1 DEF Image, OneToOne
  <2> HIDE DEF back
  <2>2. A \in SUBSET Image(back, B) BY <2>1 DEF Image
  <2> QED BY <2>2, ImageIsNoLarger, FS_Subset
<1>3. Cardinality(Image(map, A)) = Cardinality(A) BY <1>1, <1>2, ImageIsAsLarge
<1>4. map \in Surjection(A, B) <=> Image(map, A) = B BY DEF Image, Injection, Surjection
<1> QED BY <1>1, <1>2, <1>3, <1>4, FS_Subset

THEOREM Of_FS_Bijection ==
    ASSUME NEW A, NEW B, IsFiniteSet(A), ExistsBijection(A, B)
    PROVE  IsFiniteSet(B) /\ Cardinality(B) = Cardinality(A)
BY Of_FS_Surjection DEF ExistsBijection, Bijection

THEOREM Of_FS_SurjSameCardinalityImpliesInj ==
    ASSUME NEW A, NEW B, IsFiniteSet(A), Cardinality(A) = Cardinality(B),
           NEW map \in Surjection(A, B)
    PROVE  map \in Injection(A, B)
BY Of_FS_Surjection

THEOREM Of_FS_PigeonHole ==
    ASSUME NEW A, IsFiniteSet(A), NEW B, IsFiniteSet(B), Cardinality(B) < Cardinality(A),
           NEW map \in [A -> B]
    PROVE  \E d, e \in A : d # e /\ map[d] = map[e]
<1>1. map \notin Injection(A, B) BY Of_FS_Injection, FS_CardinalityType
<1> QED BY <1>1 DEF Injection, IsInjective

\* Number both sets, and pair the elements that have the same number.
THEOREM Of_FS_SameCardinalityBij ==
    ASSUME NEW A, NEW B, IsFiniteSet(A), IsFiniteSet(B), Cardinality(A) = Cardinality(B)
    PROVE  ExistsBijection(A, B)
<1> DEFINE I == 1 .. Cardinality(A)
<1>1. PICK f \in Bijection(I, A), g \in Bijection(I, B) : TRUE
  BY FS_CardinalityType DEF ExistsBijection
<1> HIDE DEF I
<1> DEFINE number(e) == CHOOSE i \in I : f[i] = e
           map == [e \in A |-> g[number(e)]]
<1>2. \A e \in A : number(e) \in I /\ f[number(e)] = e BY DEF Bijection, Surjection
<1> HIDE DEF number
<1>3. map \in Injection(A, B) BY <1>2 DEF Bijection, Injection, IsInjective
<1> HIDE DEF map
<1> QED BY <1>3, Of_FS_Injection DEF ExistsBijection, Bijection

LEMMA Numbers == ASSUME NEW n \in Nat PROVE IsFiniteSet(1 .. n) /\ Cardinality(1 .. n) = n
BY FS_Interval

THEOREM Of_FS_CountingElements ==
    ASSUME NEW A, NEW size \in Nat, ExistsBijection(1 .. size, A) PROVE Cardinality(A) = size
BY Numbers, Of_FS_Bijection

THEOREM Of_FS_SurjCardinalityBound ==
    ASSUME NEW A, NEW size \in Nat, ExistsSurjection(1 .. size, A) PROVE Cardinality(A) <= size
BY Numbers, Of_FS_Surjection DEF ExistsSurjection

THEOREM Of_FS_NatBijection ==
    ASSUME NEW A PROVE IsFiniteSet(A) <=> \E size \in Nat : ExistsBijection(1 .. size, A)
BY Numbers, Of_FS_Bijection, FS_CardinalityType

THEOREM Of_FS_NatSurjection ==
    ASSUME NEW A PROVE IsFiniteSet(A) <=> \E size \in Nat : ExistsSurjection(1 .. size, A)
<1>1. ASSUME NEW n, ExistsBijection(1 .. n, A) PROVE ExistsSurjection(1 .. n, A)
  BY <1>1 DEF ExistsBijection, Bijection, ExistsSurjection
<1>2. ASSUME NEW n \in Nat, ExistsSurjection(1 .. n, A) PROVE IsFiniteSet(A)
  BY <1>2, Numbers, Of_FS_Surjection DEF ExistsSurjection
<1> QED BY <1>1, <1>2, FS_CardinalityType
====
