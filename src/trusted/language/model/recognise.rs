//! Trusted. Which definitions are native, and which are refused.
//!
//! A built-in definition is known by its module and name. Any other is native only if its resolved
//! definition, with all that it uses, has a listed hash: an edited library means what it says.

use rustc_hash::FxHashMap;

use super::Edges::{Directed, Undirected};
use super::Native::{self, *};
use super::{encoding, reach};
use crate::Version;
use crate::expr::{self, Binder, Expr};
use crate::spec::{DefinitionId, Spec};
use sha2::{Digest, Sha256};

const OUTSIDE: Native = Refused(
    "checking never runs a program, and reads and writes only text, JSON and CSV, by the \
     operators as they are published",
);

/// The name only saves hashing every definition.
const LIBRARY: &[(&str, &str, Native)] = &[
    ("Cardinality", "e59f345c86374b94f1bcde595b451a2e", Cardinality),
    ("IsFiniteSet", "0a3c11527d0a3be5c172af4f6128a174", IsFiniteSet),
    ("FoldSet", "21c3bb14cfd7f9dd0f24d0a007e3ff3c", FoldSet),
    ("FoldFunctionOnSet", "8a04eb10c3fd49e3fc44ed5a8d8e003e", FoldFunctionOnSet),
    ("FoldLeft", "783a0f3d6a170946fc0a761d6940f0a0", FoldLeft),
    ("FoldRight", "3f8d8138770a16d74e82cfa8c675f6fc", FoldRight),
    ("FoldBag", "e78970a2db5cc1dceda74a90d106f699", FoldBag),
    ("Max", "21622f1571dd7f5839cd957e30aec6a9", Max),
    ("Min", "35c4180a4cfc66d85d12eb0dea645216", Min),
    ("kSubset", "b9e5c249f55933f67297481449183d0a", KSubset),
    ("SetToSeq", "20b04f506a4583132ebb395013aa269c", SetToSeq),
    ("SetToSeqs", "f14b936ef3996f9bfc53cf1d641cc472", SetToSeqs),
    ("&", "8accbf842c748da26c653bfc20a99763", BitAnd),
    ("|", "8812efe113846d82379f4d997656b4dc", BitOr),
    ("^^", "85bd775637aa45a040e2f503405035b7", BitXor),
    ("Reduce", "3ce2490c1b999234a085f162cd5436c6", ReduceFraction),
    ("SimplePath", "95e483e9738766d0926ab442c3b51200", SimplePaths(Directed)),
    ("SimplePath", "187e2bd4563720a0b7d7f6d3676e4b3a", SimplePaths(Undirected)),
    ("AreConnectedIn", "d362004ea8d9962823513d007e8b5fd2", AreConnectedIn(Directed)),
    ("AreConnectedIn", "4a95963aced8d6be76b8e8aa9e844bc3", AreConnectedIn(Undirected)),
    ("ConnectedComponents", "3d06b8286d5b163a0975e2d56c437dbd", ConnectedComponents),
    ("atoi", "0c70b78364e939a28cecd9d94a637c41", Atoi),
    ("SelectInSubSeq", "85d061a3f49e88c97c7dd9ffbe7e7863", SelectInSubSeq),
    ("SelectLastInSubSeq", "591dee8b2a41e2ed575c82c01045d098", SelectLastInSubSeq),
    ("ReplaceAllSubSeqs", "fc12a86e217418d9e43da71d0759abfb", ReplaceAllSubSeqs),
    ("CausalOrder", "481376e5bcf31641f5edc8d0f2303b23", CausalOrder),
    ("choose", "fba81f881f0728a27e7506e096dbd7b4", Choose),
    ("NodeOfRingNetwork", "8756cfff56d97a9f24214940d21f83fc", NodeOfRingNetwork),
];

pub(super) fn natives(spec: &Spec) -> FxHashMap<DefinitionId, Native> {
    let ids = (0..spec.definitions.len() as u32).map(DefinitionId);
    ids.filter_map(|id| Some((id, native(spec, id)?))).collect()
}

/// A use, in the formulas or in what they reach, of an operator whose arguments do not fix its value.
/// A definition that only stands in for Java code counts as one.
pub fn unrepeatable_use<'s>(
    spec: &'s Spec,
    formulas: impl IntoIterator<Item = &'s Expr>,
) -> Option<(DefinitionId, &'s Expr)> {
    reach::uses(spec, formulas, |_| true).into_iter().find_map(|(head, used)| {
        let expr::Head::Definition(id) = head else { return None };
        let is_mathematical =
            spec[id].built_in && matches!(&*spec[spec[id].module].name, "Reals" | "TLAPS");
        match native(spec, id)? {
            Refused(_) => !is_mathematical,
            Io(_) | SvgElemToString => true,
            native => !native.is_repeatable(),
        }
        .then_some((id, used))
    })
}

fn native(spec: &Spec, id: DefinitionId) -> Option<Native> {
    let definition = &spec[spec.original(id)];
    let (module, name) = (&*spec[definition.module].name, &*definition.name);
    if let Some(native) = in_java_only(module, name, spec[id].parameters.len())
        && definition.body.as_ref().is_none_or(is_placeholder)
        && definition.parameters.len() == spec[id].parameters.len()
        && spec.version > Version::First
    {
        return Some(native);
    }
    if !definition.built_in
        && let Some(native) = by_hash(spec, id, module, name)
    {
        return Some(native);
    }
    match (module, name) {
        // These modules define them by placeholders, which must not be evaluated in their stead.
        ("IOUtils", _) if name.starts_with("IO") || name.ends_with("erialize") => {
            return Some(OUTSIDE);
        }
        ("Json", _) if name.ends_with("erialize") => return Some(OUTSIDE),
        ("CSV", "CSVWrite" | "CSVWriteRecord" | "CSVRead" | "CSVRecords") => return Some(OUTSIDE),
        ("Statistics", "ChiSquare")
        | ("GraphViz", "DotDiGraph")
        | ("SVG", "SVGElemToString" | "NodeOfRingNetwork" | "NodesOfDirectedMultiGraph") => {
            return Some(Refused("it is defined only by Java code"));
        }
        _ => {}
    }
    let unknown = spec[id].body.is_none().then_some(Refused("a model gives it no meaning"));
    let is_copy = spec[id].parameters.len() != definition.parameters.len();
    built_in(module, name).filter(|_| !is_copy).or(unknown).filter(|_| definition.built_in)
}

fn by_hash(spec: &Spec, id: DefinitionId, module: &str, name: &str) -> Option<Native> {
    let mut candidates = LIBRARY.iter().filter(|(listed, ..)| *listed == name).peekable();
    candidates.peek()?;
    let hash = hash(spec, id)?;
    candidates
        .find(|(_, listed, _)| *listed == hash)
        .map(|&(.., native)| native)
        // TLC has no Java code for a copy in another module.
        .filter(|native| {
            native.departure().is_none_or(|(own, _)| own == module && spec.version > Version::First)
        })
}

fn in_java_only(module: &str, name: &str, arity: usize) -> Option<Native> {
    match (module, name, arity) {
        ("TLCExt", "AssertError", 2) => Some(AssertError),
        ("Statistics", "ChiSquare", 3) => Some(ChiSquare),
        ("SVG", "SVGElemToString", 1) => Some(SvgElemToString),
        _ => input_or_output(module, name, arity).map(Io),
    }
}

fn input_or_output(module: &str, name: &str, arity: usize) -> Option<super::Io> {
    use super::Io::*;
    Some(match (module, name, arity) {
        ("Json", "JsonDeserialize", 1) => ReadJson,
        ("Json", "ndJsonDeserialize", 1) => ReadJsonLines,
        ("Json", "JsonSerialize", 2) => WriteJson,
        ("Json", "ndJsonSerialize", 2) => WriteJsonLines,
        ("IOUtils", "IOEnv", 0) => Environment,
        ("IOUtils", "Deserialize", 2) => ReadText,
        ("IOUtils", "Serialize", 3) => WriteText,
        ("CSV", "CSVRead", 3) => ReadCsv,
        ("CSV", "CSVRecords", 1) => CountCsv,
        ("CSV", "CSVWrite", 3) => WriteCsv,
        ("CSV", "CSVWriteRecord", 4) => WriteCsvRecord,
        _ => return None,
    })
}

/// `TRUE` or a `CHOOSE`, which is how the published modules stand in for their Java code.
fn is_placeholder(body: &Expr) -> bool {
    matches!(body.kind, expr::Kind::Boolean(true) | expr::Kind::Binder(Binder::Choose, ..))
}

fn built_in(module: &str, name: &str) -> Option<Native> {
    Some(match (module, name) {
        ("Naturals", "Nat") => Nat,
        ("Naturals", "+") => Plus,
        ("Naturals", "-") => Minus,
        ("Naturals", "*") => Times,
        ("Naturals", "^") => Power,
        ("Naturals", "\\div") => Quotient,
        ("Naturals", "%") => Remainder,
        ("Naturals", "<") => Less,
        ("Naturals", ">") => Greater,
        ("Naturals", "<=") => AtMost,
        ("Naturals", ">=") => AtLeast,
        ("Naturals", "..") => Range,
        ("Integers", "Int") => Int,
        ("Integers", "-.") => Negate,
        ("Sequences", "Seq") => Seq,
        ("Sequences", "Len") => Len,
        ("Sequences", "\\o") => Concat,
        ("Sequences", "Append") => Append,
        ("Sequences", "Head") => Head,
        ("Sequences", "Tail") => Tail,
        ("Sequences", "SubSeq") => SubSeq,
        ("Sequences", "SelectSeq") => SelectSeq,
        ("FiniteSets", "Cardinality") => Cardinality,
        ("FiniteSets", "IsFiniteSet") => IsFiniteSet,
        ("Bags", "BagCardinality") => BagCardinality,
        ("Bags", "BagUnion") => BagUnion,
        ("Bags", "SubBag") => SubBag,
        ("TLC", ":>") => Pair,
        ("TLC", "@@") => Merge,
        ("TLC", "Permutations") => Permutations,
        ("TLC", "SortSeq") => SortSeq,
        ("TLC", "ToString") => ToString,
        ("TLC", "Print") => Print,
        ("TLC", "PrintT") => PrintT,
        ("TLC", "Assert") => Assert,
        ("TLC", "Any") => Any,
        ("TLC", "RandomElement") => RandomElement,
        ("TLC", "TLCGet") => TlcGet,
        ("TLC", "TLCSet") => TlcSet,
        ("TLC", "JavaTime") => JavaTime,
        ("TLCExt", "TLCGetOrDefault") => TlcGetOrDefault,
        ("Randomization", "RandomSubset") => RandomSubset,
        ("Randomization", "RandomSetOfSubsets") => RandomSetOfSubsets,
        ("Json", "ToJson" | "ToJsonArray" | "ToJsonObject") => ToJson,
        _ => return None,
    })
}

/// The first 128 bits of the SHA-256 of the definition's encoding.
fn hash(spec: &Spec, id: DefinitionId) -> Option<String> {
    let digest = Sha256::digest(encoding::encode(spec, id)?);
    Some(digest[..16].iter().map(|byte| format!("{byte:02x}")).collect())
}
