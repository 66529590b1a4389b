import Kernel.Syntax.Op

/-!
Sets, functions and numbers. Each class lists operations with all that is known of them, so whatever
TLA+ leaves unspecified is arbitrary. `Kernel/Model` constructs an instance.
-/

namespace Kernel

class Sets (V : Type 1) extends Membership V V where
  ext {s t : V} : (∀ x, x ∈ s ↔ x ∈ t) → s = t
  enumeration : List V → V
  mem_enumeration {x parts} : x ∈ enumeration parts ↔ x ∈ parts
  UNION : V → V
  mem_UNION {x family : V} : x ∈ UNION family ↔ ∃ s, s ∈ family ∧ x ∈ s
  SUBSET : V → V
  mem_SUBSET {s t : V} : s ∈ SUBSET t ↔ ∀ x, x ∈ s → x ∈ t
  filter : V → (V → Prop) → V
  mem_filter {x s} {p : V → Prop} : x ∈ filter s p ↔ x ∈ s ∧ p x
  image : V → (V → V) → V
  mem_image {y s} {f : V → V} : y ∈ image s f ↔ ∃ x, x ∈ s ∧ y = f x
  /-- It takes the predicate itself, so it is extensional, and the same at every instant. -/
  CHOOSE : (V → Prop) → V
  CHOOSE_spec {p : V → Prop} : (∃ x, p x) → p (CHOOSE p)
  TRUE : V
  FALSE : V
  TRUE_ne_FALSE : TRUE ≠ FALSE

open Sets

class Functions (V : Type 1) extends Sets V where
  /-- `[x \in s |-> f(x)]` -/
  function : V → (V → V) → V
  function_congr {s : V} {f g : V → V} : (∀ x, x ∈ s → f x = g x) → function s f = function s g
  DOMAIN : V → V
  DOMAIN_function {s f} : DOMAIN (function s f) = s
  /-- `f[x]` -/
  app : V → V → V
  app_function {s x : V} {f : V → V} : x ∈ s → app (function s f) x = f x
  /-- `[s -> t]` -/
  functionSet : V → V → V
  mem_functionSet {f s t : V} :
    f ∈ functionSet s t ↔ f = function s (app f) ∧ ∀ x, x ∈ s → app f x ∈ t

attribute [local instance] Lean.Grind.Ring.intCast

/-- The reals are any ordered field. So what is valid holds of the true reals too. -/
class Numbers (V : Type 1) extends Functions V where
  R : Type
  [field : Lean.Grind.Field R]
  [le : LE R]
  [lt : LT R]
  [linear : Std.IsLinearOrder R]
  [lawfulLT : Std.LawfulOrderLT R]
  [ordered : Lean.Grind.OrderedRing R]
  real : R → V
  real_inj {a b} : real a = real b ↔ a = b
  Real : V
  mem_Real {x} : x ∈ Real ↔ ∃ a, x = real a
  int : Int → V
  int_eq (n : Int) : int n = real n
  (plus minus times over div mod pow : V → V → V)
  neg : V → V
  Leq : V → V → Prop
  plus_real {a b} : plus (real a) (real b) = real (a + b)
  minus_real {a b} : minus (real a) (real b) = real (a - b)
  times_real {a b} : times (real a) (real b) = real (a * b)
  over_real {a b} : b ≠ 0 → over (real a) (real b) = real (a / b)
  neg_real {a} : neg (real a) = real (-a)
  leq_real {a b} : Leq (real a) (real b) ↔ a ≤ b
  div_int {a b} : 0 < b → div (int a) (int b) = int (a / b)
  mod_int {a b} : 0 < b → mod (int a) (int b) = int (a % b)
  pow_int {a} {n : Nat} : a ≠ 0 ∨ n ≠ 0 → pow (int a) (int n) = int (a ^ n)

attribute [instance_reducible, instance] Numbers.field Numbers.le Numbers.lt
attribute [instance] Numbers.linear Numbers.lawfulLT Numbers.ordered

end Kernel
