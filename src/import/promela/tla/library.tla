\* An array with these elements. Its indices start at 0.
Array(elements) == [i \in 0..(Len(elements) - 1) |-> elements[i + 1]]

\* An array of n equal elements.
Filled(n, element) == [i \in 0..(n - 1) |-> element]

\* A truth value as a number.
Bit(b) == IF b THEN 1 ELSE 0

\* What a short and an int keep of n.
Short(n) == ((n + 32768) % 65536) - 32768

Int32(n) == IF n \in -2147483647..2147483647 THEN n ELSE ((n + 2^31) % 2^32) - 2^31

Abs(n) == IF n < 0 THEN -n ELSE n

\* As in C, division rounds towards zero.
Quotient(a, b) == IF (a < 0) = (b < 0) THEN Abs(a) \div Abs(b) ELSE -(Abs(a) \div Abs(b))

Remainder(a, b) == a - b * Quotient(a, b)

RECURSIVE BitAnd(_, _)
BitAnd(a, b) ==
  CASE a = 0 \/ b = -1 -> a
    [] b = 0 \/ a = -1 -> b
    [] OTHER -> (a % 2) * (b % 2) + 2 * BitAnd(a \div 2, b \div 2)

BitOr(a, b) == a + b - BitAnd(a, b)

BitXor(a, b) == a + b - 2 * BitAnd(a, b)

\* The message that these values become in fields of so many bits.
Fit(values, bits) ==
  [i \in 1..Len(bits) |->
     CASE bits[i] = 32 -> values[i]
       [] bits[i] = 16 -> Short(values[i])
       [] OTHER -> values[i] % 2^bits[i]]

\* The position of the oldest message that matches, or 0 if none does.
Oldest(queue, Matches(_)) ==
  LET found == {i \in 1..Len(queue) : Matches(queue[i])}
  IN IF found = {} THEN 0 ELSE CHOOSE i \in found : \A j \in found : i <= j

Without(queue, position) ==
  SubSeq(queue, 1, position - 1) \o SubSeq(queue, position + 1, Len(queue))

\* A sorted send puts its message before the first that is greater than the values sent.
Sorted(queue, values, message) ==
  LET IsGreater(other) ==
        \E i \in 1..Len(values) :
          other[i] > values[i] /\ \A j \in 1..(i - 1) : other[j] = values[j]
      position == Oldest(queue, IsGreater)
  IN IF position = 0 THEN Append(queue, message)
     ELSE SubSeq(queue, 1, position - 1) \o <<message>> \o SubSeq(queue, position, Len(queue))

\* The number of processes, which is also the next pid.
Count(processes) == Cardinality(DOMAIN processes)

\* A table by pid, with one more process.
Born(processes, entry) == processes @@ (Count(processes) :> entry)

\* A table by pid, without its youngest process.
Gone(processes) == [pid \in 0..(Count(processes) - 2) |-> processes[pid]]

\* The lowest pid of this proctype, or -1 if there is none.
First(locals, proctype) ==
  LET found == {pid \in DOMAIN locals : locals[pid].proctype = proctype}
  IN IF found = {} THEN -1 ELSE CHOOSE pid \in found : \A other \in found : pid <= other
