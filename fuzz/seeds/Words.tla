---- MODULE M ----
EXTENDS Integers, Sequences, TLC
\* PlusCal options (label, noDoneDisjunct)
(* --algorithm A variables x \in 1..3; y; define Odd == x % 2 = 1 end define;
macro set(v, e) begin v := e end macro;
procedure p(n = 0) variable m = 1; begin p1: set(y, n + m); call p(1); return end procedure;
fair+ process Q \in {1, 2} variable k = [f |-> 0] begin
  a:- while k.f < 2 do
    if Odd then either x := 1 or when x > 1; skip end either elsif x = 2 then goto Done else print x end if;
    b:+ with i \in {1}; j = 2 do k.f := i || y := j end with; assert x > 0; call p(k)
  end while
end process end algorithm *)
\* BEGIN TRANSLATION (chksum(pcal) = "1" /\ chksum(tla) \in STRING)
Spec == Init /\ WF_vars((pc # "a") /\ R(self))
\* END TRANSLATION
====
