import Kernel.Syntax.Derivation

/-! The words of the export format. Nothing in this folder is verified. -/

namespace Replay

open Kernel

def levels : List (String × Level) :=
  [("Constant", .constant), ("State", .state), ("Action", .action), ("Temporal", .temporal)]

def modals : List (String × Modal) :=
  [("Prime", .prime), ("Enabled", .enabled), ("Always", .always), ("Compose", .compose),
    ("WhilePlus", .whilePlus), ("Hide", .hide), ("Now", .now)]

def builtins : List (String × Builtin) :=
  [("True", .true), ("False", .false), ("Not", .not), ("And", .and), ("Or", .or),
    ("Implies", .implies), ("Equivalent", .equivalent), ("Equal", .equal), ("If", .ite),
    ("Case", .case), ("Forall", .forall), ("Exists", .exists), ("Choose", .choose), ("In", .mem),
    ("Subseteq", .subseteq), ("Cup", .cup), ("Cap", .cap), ("SetMinus", .setMinus),
    ("PowerSet", .powerSet), ("BigUnion", .bigUnion), ("Enumeration", .enumeration),
    ("Filter", .filter), ("Image", .image), ("Product", .product), ("FunctionSet", .functionSet),
    ("RecordSet", .recordSet), ("Strings", .strings), ("Function", .function),
    ("Application", .application), ("Domain", .domain), ("IsFunction", .isFunction),
    ("Except", .except), ("Tuple", .tuple), ("Record", .record), ("Int", .int), ("Nat", .nat),
    ("Interval", .interval), ("Add", .add), ("Subtract", .subtract), ("Negate", .negate),
    ("Multiply", .multiply), ("Divide", .divide), ("Modulo", .modulo), ("Power", .power),
    ("LessEqual", .lessEqual), ("Less", .less), ("Seq", .seq), ("Len", .len), ("Concat", .concat),
    ("Append", .append), ("Head", .head), ("Tail", .tail), ("SubSeq", .subSeq),
    ("SelectSeq", .selectSeq), ("IsFinite", .isFinite), ("Cardinality", .cardinality),
    ("Real", .real), ("Quotient", .quotient)]

def axioms : List (String × Axiom) :=
  [("Expansion", .expansion), ("Connective", .connective), ("Boolean", .boolean),
    ("Conditional", .conditional), ("Instance", .instance), ("Witness", .witness),
    ("BinderCongruence", .binderCongruence), ("Now", .now), ("Always", .always),
    ("Barcan", .barcan), ("Enabled", .enabled), ("EnabledMonotone", .enabledMonotone),
    ("Member", .member), ("Subset", .subset), ("SetExtensionality", .setExtensionality),
    ("Domain", .domain), ("Application", .application),
    ("FunctionExtensionality", .functionExtensionality), ("Components", .components),
    ("Sequence", .sequence), ("Length", .length), ("Integer", .integer), ("Less", .less),
    ("Trichotomy", .trichotomy), ("Sign", .sign), ("Division", .division), ("Power", .power),
    ("NaturalInduction", .naturalInduction), ("Composition", .composition),
    ("EnabledStep", .enabledStep), ("PrimedEnabled", .primedEnabled), ("BuiltIn", .builtIn),
    ("Counting", .counting), ("CountingSubset", .countingSubset), ("Selection", .selection),
    ("Characters", .characters), ("PowerOfZero", .powerOfZero), ("Real", .real),
    ("RealFarkas", .realFarkas), ("Recursion", .recursion),
    ("RecursiveFunction", .recursiveFunction)]

end Replay
