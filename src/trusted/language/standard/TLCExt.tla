---- MODULE TLCExt ----
AssertEq(a, b) == a = b
TLCNoOp(value) == value
TLCCache(value, key) == value

AssertError(message, expression) == "primitive"
TLCGetOrDefault(register, default) == "primitive"
TLCGetAndSet(register, Update(_, _), value, default) == "primitive"
Trace == "primitive"
CounterExample == "primitive"
ToTrace(counterexample) == "primitive"
TLCModelValue(name) == "primitive"
TLCDefer(expression) == "primitive"
PickSuccessor(condition) == "primitive"
TLCFP(value) == "primitive"
TLCEvalDefinition(name) == "primitive"
====
