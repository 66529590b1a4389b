------------------------------ MODULE Variants ------------------------------
(* Apalache's tagged values. Each is a record with the fields tag and value. *)

\* The value of a variant that needs none.
UNIT == "U_OF_UNIT"

Variant(label, content) == [tag |-> label, value |-> content]
VariantTag(variant) == variant.tag
VariantGetUnsafe(label, variant) == variant.value
VariantGetOrElse(label, variant, otherwise) ==
  IF VariantTag(variant) = label THEN variant.value ELSE otherwise

\* The contents of those variants that have the label.
VariantFilter(label, variants) ==
  {variant.value : variant \in {other \in variants : VariantTag(other) = label}}
=============================================================================
