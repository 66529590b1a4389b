---- MODULE TLC ----
LOCAL INSTANCE Naturals
LOCAL INSTANCE Sequences
LOCAL INSTANCE FiniteSets

key :> value == [x \in {key} |-> value]
f @@ g == [x \in (DOMAIN f) \cup (DOMAIN g) |-> IF x \in DOMAIN f THEN f[x] ELSE g[x]]
Permutations(S) == {f \in [S -> S] : \A y \in S : \E x \in S : f[x] = y}

SortSeq(s, Before(_, _)) ==
    LET order == CHOOSE p \in Permutations(1 .. Len(s)) :
            \A i, j \in 1 .. Len(s) : i < j => Before(s[p[i]], s[p[j]]) \/ s[p[i]] = s[p[j]]
    IN  [i \in 1 .. Len(s) |-> s[order[i]]]

TLCEval(value) == value

Print(shown, value) == "primitive"
PrintT(shown) == "primitive"
Assert(condition, message) == "primitive"
JavaTime == "primitive"
TLCGet(register) == "primitive"
TLCSet(register, value) == "primitive"
RandomElement(S) == "primitive"
Any == "primitive"
ToString(value) == "primitive"
====
