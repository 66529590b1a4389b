---- MODULE Json ----
ToJson(value) == "primitive"
ToJsonArray(value) == "primitive"
ToJsonObject(value) == "primitive"
JsonSerialize(file, value) == "primitive"
JsonDeserialize(file) == "primitive"
ndJsonSerialize(file, value) == "primitive"
ndJsonDeserialize(file) == "primitive"
====
