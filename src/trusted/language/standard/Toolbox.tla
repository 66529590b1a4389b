---- MODULE Toolbox ----
_TETrace == "primitive"
_TEPosition == "primitive"
====
