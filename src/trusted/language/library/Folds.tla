---- MODULE Folds ----
\* The one recursion over a finite set from which the folds over sets, functions and sequences
\* are defined.

\* Takes the elements out in the order that `pick` gives, and combines their values from the right.
MapThenFoldSet(combine(_, _), start, value(_), pick(_), A) ==
    LET fold[rest \in SUBSET A] ==
            IF rest = {} THEN start
            ELSE LET e == pick(rest) IN combine(value(e), fold[rest \ {e}])
    IN  fold[A]
====
