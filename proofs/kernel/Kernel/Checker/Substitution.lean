import Kernel.Checker.Notation

/-! Substitution for bound variables. A part that does not mention them stays shared. -/

namespace Kernel.Term

/-- Renumbers the free variables from `depth` up, to make room for `count` binders. -/
def liftFrom (count depth : Nat) (t : Term) : Term :=
  if t.free ≤ depth then t else
  let args := t.args.attach.map fun ⟨a, _⟩ => liftFrom count (depth + t.op.binds) a
  match t.op with
  | .bound index level => node (.bound (if index < depth then index else index + count) level) args
  | op => node op args
termination_by t.size
decreasing_by exact size_lt ‹_›

/-- The same term, under one more binder. -/
def lift (t : Term) : Term := liftFrom 1 0 t

/-- What a binder ranges over. -/
structure Kind where
  arity : Nat
  level : Level

def Kind.rigid : Kind := ⟨0, .constant⟩

/--
Puts `value` for the variable `depth`, and removes its binder. `call` applies an operator to
arguments. Under a modality the value must be within the variable's level, since `\A x : x' = x`
does not give `v' = v`.
-/
@[specialize] def substitute (kind : Kind) (value : Term) (call : Term → List Term → Option Term)
    (depth : Nat) (underModal : Bool) (t : Term) : Option Term :=
  if t.free ≤ depth then some t else do
  let args ← t.args.attach.mapM fun ⟨a, _⟩ =>
    substitute kind value call (depth + t.op.binds) (underModal || t.op.isModal) a
  match t.op with
  | .bound index level =>
    if index = depth then do
      guard (level = kind.level ∧ args.length = kind.arity)
      guard (value.level ≤ level ∨ (underModal = false ∧ level = .constant))
      call (liftFrom depth 0 value) args
    else some (node (.bound (if index < depth then index else index - 1) level) args)
  | op => some (node op args)
termination_by t.size
decreasing_by exact size_lt ‹_›

/-- The body of a `lambda`, with values for its rigid variables. -/
def apply (f : Term) : List Term → Option Term
  | [] => f.value?
  | value :: rest => do
    apply (← substitute .rigid value (fun v _ => v.value?) 0 false (← f.body?)) rest

/-- The body of a `lambda`, with a value or an operator for a variable of any kind. -/
def instantiate (f : Term) (kind : Kind) (value : Term) : Option Term := do
  substitute kind value apply 0 false (← f.body?)

/-- The body of a definition, whose parameters have these arities. -/
def unfold (f : Term) : List Nat → List Term → Option Term
  | [], [] => f.value?
  | arity :: arities, value :: rest => do
    unfold (← f.instantiate ⟨arity, .constant⟩ value) arities rest
  | _, _ => none

end Kernel.Term
