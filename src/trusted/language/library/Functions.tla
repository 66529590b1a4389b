------------------------------ MODULE Functions ------------------------------
(* Restrictions, ranges and inverses of functions; injections, surjections and bijections;
   and folds over a function's values. FunctionTheorems has the facts about them. *)
EXTENDS Integers, Folds

Restrict(fn, keys) == [k \in keys |-> fn[k]]

\* The part of fn whose keys, or whose values, pass a test.
RestrictDomain(fn, Keep(_)) == Restrict(fn, {k \in DOMAIN fn : Keep(k)})
RestrictValues(fn, Keep(_)) == LET kept == {k \in DOMAIN fn : Keep(fn[k])} IN Restrict(fn, kept)

IsRestriction(part, whole) ==
  /\ DOMAIN part \subseteq DOMAIN whole
  /\ \A k \in DOMAIN part \cap DOMAIN whole : part[k] = whole[k]

Range(fn) == {fn[k] : k \in DOMAIN fn}

\* Combines the two values at each key of the left function.
Pointwise(left, right, Join(_, _)) == [k \in DOMAIN left |-> Join(left[k], right[k])]

\* Sends each member of B to a key in A that has it as its value, or to any key if fn misses it.
Inverse(fn, A, B) == [v \in B |-> CHOOSE k \in A : v \in Range(fn) => fn[k] = v]
AntiFunction(fn) == Inverse(fn, DOMAIN fn, Range(fn))

IsInjective(fn) == \A j, k \in DOMAIN fn : fn[j] = fn[k] => j = k

\* The sets of all such functions from A to B.
Injection(A, B) == {fn \in [A -> B] : IsInjective(fn)}
Surjection(A, B) == {fn \in [A -> B] : \A v \in B : \E k \in A : fn[k] = v}
Bijection(A, B) == Injection(A, B) \cap Surjection(A, B)

ExistsInjection(A, B) == Injection(A, B) # {}
ExistsSurjection(A, B) == Surjection(A, B) # {}
ExistsBijection(A, B) == Bijection(A, B) # {}

\* Joins the values at the keys onto start, in an order that is fixed but not known.
FoldFunctionOnSet(Join(_, _), start, fn, keys) ==
  MapThenFoldSet(Join, start, LAMBDA k : fn[k], LAMBDA rest : CHOOSE k \in rest : TRUE, keys)
FoldFunction(Join(_, _), start, fn) == FoldFunctionOnSet(Join, start, fn, DOMAIN fn)

SumFunctionOnSet(fn, keys) == FoldFunctionOnSet(+, 0, fn, keys)
SumFunction(fn) == SumFunctionOnSet(fn, DOMAIN fn)
=============================================================================
