---- MODULE Bitwise ----
\* The binary digits of natural numbers: and, or, exclusive or, complement and shift.
\* Each local operator sums the digits from place upwards, and halves fuel until it is 0.
LOCAL INSTANCE Integers

RECURSIVE And(_, _, _, _)
LOCAL And(a, b, place, fuel) ==
    LET weight == 2 ^ place
    IN  IF fuel = 0 THEN 0
        ELSE weight * ((a \div weight) % 2) * ((b \div weight) % 2)
             + And(a, b, place + 1, fuel \div 2)

RECURSIVE Or(_, _, _, _)
LOCAL Or(a, b, place, fuel) ==
    LET weight == 2 ^ place
        bitA == (a \div weight) % 2
        bitB == (b \div weight) % 2
    IN  IF fuel = 0 THEN 0
        ELSE weight * ((bitA + bitB + bitA * bitB) % 2) + Or(a, b, place + 1, fuel \div 2)

RECURSIVE Xor(_, _, _, _)
LOCAL Xor(a, b, place, fuel) ==
    LET weight == 2 ^ place
    IN  IF fuel = 0 THEN 0
        ELSE weight * (((a \div weight) + (b \div weight)) % 2) + Xor(a, b, place + 1, fuel \div 2)

RECURSIVE NotR(_, _, _)
LOCAL NotR(a, place, fuel) ==
    LET weight == 2 ^ place
        bit == (a \div weight) % 2
    IN  IF fuel = 0 THEN 0 ELSE weight * ((bit + 1) % 2) + NotR(a, place + 1, fuel \div 2)

a & b == IF a >= b THEN And(a, b, 0, a) ELSE And(b, a, 0, b)
a | b == IF a >= b THEN Or(a, b, 0, a) ELSE Or(b, a, 0, b)
a ^^ b == IF a >= b THEN Xor(a, b, 0, a) ELSE Xor(b, a, 0, b)

\* Flips the digits up to the highest 1, so Not(5) = 2 and Not(0) = 0.
Not(word) == NotR(word, 0, word)

\* Drops the lowest count digits.
RECURSIVE shiftR(_, _)
shiftR(word, count) ==
    IF count = 0 THEN word
    ELSE LET EndsInOne(k) == k % 2 = 1
             half == IF EndsInOne(word) THEN (word - 1) \div 2 ELSE word \div 2
         IN  shiftR(half, count - 1)
====
