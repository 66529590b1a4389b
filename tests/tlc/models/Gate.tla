---- MODULE Gate ----
LOCAL INSTANCE TLC
Closed == TLCGet("stats").distinct = 0
====
