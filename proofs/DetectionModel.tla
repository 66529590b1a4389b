---------------------------- MODULE DetectionModel ----------------------------
EXTENDS Detection

CONSTANT MaxSent
Bounded == \A p, q \in Process : sent[p][q] <= MaxSent

\* False: having found each process idle is not enough.
AllIdleOnce == visited = Process => Terminated
===============================================================================
