---- MODULE BagsExt ----
\* Bags, one element at a time: adding, removing and folding.
\* A bag is a function from its elements to their numbers of copies, as in Bags.
LOCAL INSTANCE Bags
LOCAL INSTANCE Integers
LOCAL INSTANCE Folds

\* One copy more.
BagAdd(bag, item) ==
    IF item \in DOMAIN bag
    THEN [y \in DOMAIN bag |-> IF y = item THEN bag[y] + 1 ELSE bag[y]]
    ELSE [y \in (DOMAIN bag) \cup {item} |-> IF y = item THEN 1 ELSE bag[y]]

\* One copy fewer, if there is one.
BagRemove(bag, item) ==
    IF item \in DOMAIN bag
    THEN IF bag[item] = 1 THEN [y \in (DOMAIN bag) \ {item} |-> bag[y]]
         ELSE [y \in DOMAIN bag |-> IF y = item THEN bag[y] - 1 ELSE bag[y]]
    ELSE bag

BagRemoveAll(bag, item) == [y \in (DOMAIN bag) \ {item} |-> bag[y]]

\* Folds each element's copies from start, and then those results from start. Pick has no effect.
MapThenFoldBag(Join(_, _), start, Map(_), Pick(_), bag) ==
    LET Copies(item) ==
            LET upTo[k \in Nat \ {0}] == Join(IF k = 1 THEN start ELSE upTo[k - 1], Map(item))
            IN  upTo[bag[item]]
    IN  MapThenFoldSet(Join, start, Copies, LAMBDA rest : CHOOSE y \in rest : TRUE, DOMAIN bag)

\* A model departs from this, as TLC does: it uses start once, and joins one copy at a time.
FoldBag(Join(_, _), start, bag) ==
    MapThenFoldBag(Join, start, LAMBDA item : item, LAMBDA rest : CHOOSE y \in rest : TRUE, bag)

SumBag(bag) == FoldBag(LAMBDA a, b : a + b, 0, bag)
ProductBag(bag) == FoldBag(LAMBDA a, b : a * b, 1, bag)
====
