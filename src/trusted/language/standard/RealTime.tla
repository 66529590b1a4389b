---- MODULE RealTime ----
EXTENDS Reals
VARIABLE now

\* An <<A>>_v step waits until it has been enabled for `least`, and never stays enabled past `most`.
RTBound(A, v, least, most) ==
    \EE t :
        /\ t = 0
        /\ [][t' = IF <<A>>_v \/ ~(ENABLED <<A>>_v)' THEN 0 ELSE t + (now' - now)]_<<t, v, now>>
        /\ [](t \leq most)
        /\ [][A => t \geq least]_v

\* Time passes only while v stands still, and passes every bound.
RTnow(v) ==
    LET Tick == now' \in {r \in Real : r > now} /\ UNCHANGED v
    IN  /\ now \in Real
        /\ [][Tick]_now
        /\ \A r \in Real : WF_now(Tick /\ (now' > r))
====
