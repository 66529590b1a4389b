---- MODULE Steps ----
EXTENDS Naturals
(* A comment in words.
--algorithm Steps
variable total = 0;
begin
  Climb: while total < 3 do
    total := total + 1;
  end while;
end algorithm *)
====
