---- MODULE Reals ----
EXTENDS Integers
Real == "primitive"
a / b == "primitive"
Infinity == "primitive"
====
