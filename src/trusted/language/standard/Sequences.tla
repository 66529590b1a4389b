---- MODULE Sequences ----
LOCAL INSTANCE Naturals
Seq(S) == "primitive"
Len(s) == "primitive"
s \o t == "primitive"
Append(s, x) == "primitive"
Head(s) == "primitive"
Tail(s) == "primitive"
SubSeq(s, first, last) == "primitive"
SelectSeq(s, Keep(_)) == "primitive"
====
