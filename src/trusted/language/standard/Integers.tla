---- MODULE Integers ----
EXTENDS Naturals
Int == "primitive"
-. a == "primitive"
====
