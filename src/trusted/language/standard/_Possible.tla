---- MODULE _Possible ----
LOCAL INSTANCE TLC

\* For each formula of _POSSIBLE, how often it held. Only a postcondition can ask.
_Counts == TLCGet("s:_possible")
_PrintCounts == PrintT(_Counts)
====
