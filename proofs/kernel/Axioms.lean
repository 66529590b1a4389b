import Kernel

#print axioms Kernel.soundness
#print axioms Kernel.satisfiability
#print axioms Kernel.consistency
