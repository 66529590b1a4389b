import Kernel.Checker.Axiom.Functions
import Kernel.Proof.View

/-! The axioms of functions, tuples and records hold. -/

namespace Kernel.Clauses

open Term View Sets Functions Numbers Value

variable {V S : Type 1} [Universe V] {w : View V S}

theorem eq_of_isString {t} (h : isString t) : ∃ text, t = node (.string text) [] := by
  obtain ⟨op, args, rfl⟩ := t.exists_node
  simp only [isString, op_node, args_node] at h
  split at h
  · exact ⟨_, rfl⟩
  · cases h

/-- A key that a tuple, or else a record, may have. -/
def IsKey (op : Op) (key : Term) : Prop :=
  if op = .builtin .tuple then ∃ n, key = num n else isString key

theorem IsKey.inj {op a b} (ha : IsKey op a) (hb : IsKey op b) (same : w⟦a⟧ = w⟦b⟧) : a = b := by
  unfold IsKey at ha hb
  split at ha
  · rw [if_pos ‹_›] at hb
    obtain ⟨⟨_, rfl⟩, _, rfl⟩ := And.intro ha hb
    simp_all
  · rw [if_neg ‹_›] at hb
    obtain ⟨⟨_, rfl⟩, _, rfl⟩ := And.intro (eq_of_isString ha) (eq_of_isString hb)
    simp_all [Universe.string_inj]

noncomputable def valued (w : View V S) (parts : List (Term × Term)) : List (V × V) :=
  parts.map fun p => (w⟦p.1⟧, w⟦p.2⟧)

theorem valued_numbered (args) :
    valued w (numbered num 1 args) = numbered int 1 (args.map (w⟦·⟧)) := by
  simpa [valued] using map_numbered num (w⟦·⟧) (w⟦·⟧) 1 args

theorem valued_pairs (args) : valued w (pairs args) = pairs (args.map (w⟦·⟧)) :=
  (pairs_map (w⟦·⟧) args).symm

structure Fields (w : View V S) (op : Op) (args : List Term) (domain : Term)
    (parts : List (Term × Term)) : Prop where
  shape : op = .builtin .tuple ∧ parts = numbered num 1 args
    ∨ op = .builtin .record ∧ parts = pairs args
  keys : ∀ p ∈ parts, IsKey op p.1
  nodup : ((valued w parts).map (·.1)).Nodup
  domain : w⟦domain⟧ = enumeration ((valued w parts).map (·.1))

theorem fields_sound (w : View V S) {op args r} (h : fields op args = some r) :
    Fields w op args r.1 r.2 := by
  unfold fields at h
  split at h
  · cases h
    refine ⟨.inl ⟨rfl, rfl⟩, fun p mem => ?_, ?_, ?_⟩
    · obtain ⟨n, e, _⟩ := mem_keys.1 (List.mem_map_of_mem mem)
      exact (if_pos rfl).mpr ⟨n, e⟩
    · rw [valued_numbered]; exact nodup_positions _
    · rw [valued_numbered, enumeration_positions]; simp
  · simp only [Option.bind_eq_bind, Option.bind_eq_some_iff, guard_eq_some, Option.some.injEq,
      List.all_eq_true] at h
    obtain ⟨_, ⟨strings, nodup⟩, rfl⟩ := h
    have keys (k) (mem) : IsKey (.builtin .record) k := (if_neg nofun).mpr (strings k mem)
    refine ⟨.inr ⟨rfl, rfl⟩, fun p mem => keys _ (List.mem_map_of_mem mem), ?_, by simp [valued]⟩
    simpa [valued] using nodup_map (f := (w⟦·⟧)) nodup fun a ha b hb => (keys a ha).inj (keys b hb)
  · cases h

variable {op : Op} {args : List Term} {d : Term} {parts : List (Term × Term)}

theorem Fields.value (h : Fields w op args d parts) : w⟦node op args⟧ = table (valued w parts) := by
  obtain ⟨rfl, rfl⟩ | ⟨rfl, rfl⟩ := h.shape <;> simp [valued_numbered, valued_pairs, tuple]

theorem Fields.app (h : Fields w op args d parts) {p} (mem : p ∈ parts) :
    app (w⟦node op args⟧) (w⟦p.1⟧) = w⟦p.2⟧ :=
  h.value ▸ app_table (field := (w⟦p.1⟧, w⟦p.2⟧)) h.nodup (List.mem_map_of_mem mem)

theorem domain_sound (f) : Ensures (domain f) w.Models := by
  by_shape f in domain
  · simp
  · simp
  · refine ensures_bind.2 fun r h => ?_
    have h := fields_sound w h
    simp [h.value, h.domain]

theorem application_sound (f x) : Ensures (application f x) w.Models := by
  by_shape f in application
  next s _ =>
    refine ensures_bind.2 fun r h => ?_
    by_cases inside : w⟦x⟧ ∈ w⟦s⟧ <;> simp [call_apply h, inside, app_function]
  · simp +contextual [app_function]; grind
  · refine ensures_bind.2 fun r h => ensures_some.2 (models_map.2 fun p mem => ?_)
    have := (fields_sound w h).app mem
    simp; grind

theorem functionExtensionality_sound (f g) : w.Models (functionExtensionality f g) := by
  simpa [functionExtensionality] using function_ext

theorem components_sound (f g) : Ensures (components f g) w.Models := by
  obtain ⟨⟨op, args, rfl⟩, op', others, rfl⟩ := And.intro f.exists_node g.exists_node
  simp only [components, Option.bind_eq_bind, ensures_bind, ensures_some, guard_eq_some]
  simp only [op_node, args_node, models_iffAll]
  rintro _ rfl ⟨_, ours⟩ hf ⟨_, theirs⟩ hg
  replace hf := fields_sound w hf
  replace hg := fields_sound w hg
  dsimp only at *
  have found (p) (mem : p ∈ ours) : (w⟦p.1⟧, w⟦p.2⟧) ∈ valued w theirs ↔
      w⟦(theirs.lookup p.1).elim (op0 .false) (p.2 =. ·)⟧ = TRUE := by
    cases e : theirs.lookup p.1 with
    | none =>
      refine iff_of_false (fun h => ?_) (by simp)
      obtain ⟨q, hq, same⟩ := List.mem_map.1 h
      have := (hg.keys q hq).inj (hf.keys p mem) (congrArg Prod.fst same)
      simpa [this] using List.lookup_eq_none_iff.1 e q hq
    | some other =>
      obtain ⟨_, _, e, _⟩ := List.lookup_eq_some_iff.1 e
      have known : (w⟦p.1⟧, w⟦other⟧) ∈ valued w theirs := by simp [e, valued]
      suffices _ ↔ w⟦p.2⟧ = w⟦other⟧ from this.trans (by simp)
      exact ⟨fun h => congrArg Prod.snd (eq_of_nodup_map hg.nodup h known rfl), fun h => h ▸ known⟩
  rw [call_op2, Builtin.value, binary, truth_eq_TRUE, hf.value, hg.value,
    table_inj hf.nodup hg.nodup]
  split
  next length =>
    rw [and_iff_right (by simpa [valued]), List.forall_mem_map]
    exact List.forall_mem_map.trans (forall_congr' fun p => forall_congr' (found p))
  next length => simp [valued, length]

end Kernel.Clauses
