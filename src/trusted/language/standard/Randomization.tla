---- MODULE Randomization ----
RandomSubset(size, S) == "primitive"
RandomSetOfSubsets(count, size, S) == "primitive"
TestRandomSetOfSubsets(count, size, S) == "primitive"
====
