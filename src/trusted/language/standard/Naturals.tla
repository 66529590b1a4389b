---- MODULE Naturals ----
Nat == "primitive"
a + b == "primitive"
a - b == "primitive"
a * b == "primitive"
a ^ b == "primitive"
a < b == "primitive"
a > b == "primitive"
a \leq b == "primitive"
a \geq b == "primitive"
a % b == "primitive"
a \div b == "primitive"
a .. b == "primitive"
====
