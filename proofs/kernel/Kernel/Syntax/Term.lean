import Kernel.Syntax.Op

/-!
A term is an operator with a list of terms. Each node also stores its hash, its level and the
range of its free variables, and the type guarantees that these are right. Other files see only
`node`, `op`, `args`, `level`, `free` and `induction`.
-/

namespace Kernel

inductive Tree
  | mk (op : Op) (args : List Tree) (hash : UInt64) (level : Level) (free : Nat)

namespace Tree

def op : Tree → Op | mk op .. => op
def args : Tree → List Tree | mk _ args .. => args
def hash : Tree → UInt64 | mk _ _ hash .. => hash
def level : Tree → Level | mk _ _ _ level _ => level
def free : Tree → Nat | mk _ _ _ _ free => free

def node (op : Op) (args : List Tree) : Tree :=
  mk op args (args.foldl (fun h a => mixHash h a.hash) (Hashable.hash op))
    (op.level (args.foldr (fun a l => max a.level l) .constant))
    (op.free (args.foldr (fun a n => max a.free n) 0))

inductive Built : Tree → Prop
  | node (op : Op) (args : List Tree) : (∀ a ∈ args, Built a) → Built (node op args)

mutual
/-- Shared terms are equal by their addresses, and different ones nearly always by their hashes. -/
def decEq (a b : Tree) : Decidable (a = b) :=
  withPtrEqDecEq a b fun _ =>
    match a, b with
    | mk op args hash level free, mk op' args' hash' level' free' =>
      if same : hash = hash' ∧ op = op' ∧ level = level' ∧ free = free' then
        match decEqList args args' with
        | isTrue h => isTrue (by simp [same, h])
        | isFalse h => isFalse (by simp [h])
      else isFalse (by intro h; cases h; simp at same)
termination_by structural a

def decEqList (as bs : List Tree) : Decidable (as = bs) :=
  match as, bs with
  | [], [] => isTrue rfl
  | [], _ :: _ | _ :: _, [] => isFalse nofun
  | a :: as, b :: bs =>
    match decEq a b with
    | isFalse h => isFalse (by simp [h])
    | isTrue h =>
      match decEqList as bs with
      | isTrue h' => isTrue (by rw [h, h'])
      | isFalse h' => isFalse (by simp [h'])
termination_by structural as
end

end Tree

def Term := { tree : Tree // tree.Built }

namespace Term

instance : DecidableEq Term := fun a b =>
  if hash : a.1.hash = b.1.hash then
    match Tree.decEq a.1 b.1 with
    | isTrue h => isTrue (Subtype.ext h)
    | isFalse h => isFalse fun e => h (e ▸ rfl)
  else isFalse fun e => hash (e ▸ rfl)

instance : Hashable Term := ⟨fun t => t.1.hash⟩

def node (op : Op) (args : List Term) : Term :=
  ⟨.node op (args.map (·.1)), .node _ _ fun _ h => by
    obtain ⟨a, _, rfl⟩ := List.mem_map.1 h
    exact a.2⟩

@[inline] def op (t : Term) : Op := t.1.op
@[inline] def level (t : Term) : Level := t.1.level
/-- Every free index is below this. -/
@[inline] def free (t : Term) : Nat := t.1.free

@[inline] def args (t : Term) : List Term :=
  t.1.args.attachWith Tree.Built (by obtain ⟨_, ⟨_, _, h⟩⟩ := t; exact h)

instance : Inhabited Term := ⟨node (.builtin .true) []⟩

@[simp] theorem op_node (op args) : (node op args).op = op := rfl

private theorem trees (t : Term) : t.args.map (·.1) = t.1.args :=
  List.attachWith_map_subtype_val _

@[simp] theorem args_node (op args) : (node op args).args = args :=
  (List.map_inj_right fun _ _ => Subtype.ext).1 (trees (node op args))

theorem node_op_args (t : Term) : node t.op t.args = t := by
  apply Subtype.ext
  show Tree.node t.1.op (t.args.map (·.1)) = t.1
  rw [trees]
  obtain ⟨_, ⟨_, _, _⟩⟩ := t
  rfl

theorem exists_node (t : Term) : ∃ op args, t = node op args := ⟨_, _, t.node_op_args.symm⟩

theorem level_node (op args) :
    (node op args).level = op.level (args.foldr (fun a l => max a.level l) .constant) :=
  congrArg op.level List.foldr_map

theorem free_node (op args) :
    (node op args).free = op.free (args.foldr (fun a n => max a.free n) 0) :=
  congrArg op.free List.foldr_map

noncomputable def size (t : Term) : Nat := sizeOf t.1

theorem size_lt {a t : Term} (h : a ∈ t.args) : a.size < t.size := by
  have := List.sizeOf_lt_of_mem (trees t ▸ List.mem_map_of_mem (f := fun a : Term => a.1) h)
  obtain ⟨⟨⟩, _⟩ := t
  simp only [size, Tree.args, Tree.mk.sizeOf_spec] at *
  omega

theorem induction {P : Term → Prop} (step : ∀ op args, (∀ a ∈ args, P a) → P (node op args))
    (t : Term) : P t :=
  t.node_op_args ▸ step _ _ fun a _ => induction step a
termination_by t.size
decreasing_by exact size_lt ‹_›

end Term

end Kernel
