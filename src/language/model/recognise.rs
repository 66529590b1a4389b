//! Trusted. Which definitions are native, and which are refused.
//!
//! A built-in definition is known by its module and name. Any other is native only if its resolved
//! definition, with all that it uses, has a listed hash: an edited library means what it says.

use std::fmt::Write;

use rustc_hash::FxHashMap;

use super::Edges::{Directed, Undirected};
use super::Native::{self, *};
use super::rewrite::map_parts;
use crate::language::expr::{Binder, Expr, Head, Kind, Pattern};
use crate::language::spec::{DefinitionId, Spec};
use crate::report::Digest;

const OUTSIDE: Native =
    Refused("checking never runs a program, touches a file or reads the environment");

/// The name only saves hashing every definition. The hash is the first 128 bits of a SHA-256.
const LIBRARY: &[(&str, &str, Native)] = &[
    ("Cardinality", "71cc69b54f4b24577760fc965f50201e", Cardinality),
    ("IsFiniteSet", "722732cac0896f33996c5571acb3f32c", IsFiniteSet),
    ("FoldSet", "b771923bdfbe4f0f50a1b460f6c1560b", FoldSet),
    ("FoldFunctionOnSet", "11af5cd26f21c3f4eb42c49a29fc3810", FoldFunctionOnSet),
    ("FoldLeft", "74394626d431008b3c47c29d2a764acc", FoldLeft),
    ("FoldRight", "8ed65a1e9ad9619e51692c576e949479", FoldRight),
    ("Max", "16dc6f7845afcc987c6e865ebe32a62a", Max),
    ("Min", "44e8741ec436a21d68830fb5ce360af2", Min),
    ("kSubset", "811f273eb7f467a969d959b4bb891669", KSubset),
    ("SetToSeq", "bb026d04a8522498b8f9ec81dab18b54", SetToSeq),
    ("SetToSeqs", "c5e9a95a6508b56072e5dd260ea06f45", SetToSeqs),
    ("&", "c145e678b22e288f11613d2c2d2057fb", BitAnd),
    ("|", "eac8e5fb9073b9ef1ff05b04b653ceaf", BitOr),
    ("^^", "94ba9a737089ce04615250f7caf1943d", BitXor),
    ("Reduce", "62873cd06305d1a50660ad5f28a9fdcb", ReduceFraction),
    ("SimplePath", "67a2d18308db97397d5c619f65e8cf8c", SimplePaths(Directed)),
    ("SimplePath", "f73201dd85984c5ab8cd8aaefa6a4da6", SimplePaths(Undirected)),
    ("AreConnectedIn", "efa6df321f2865c545c8438b2ca83432", AreConnectedIn(Directed)),
    ("AreConnectedIn", "8eee83df9993bf92eb202686d95f147a", AreConnectedIn(Undirected)),
    ("ConnectedComponents", "65378ff64cbe841762dbbf4016bfdc8b", ConnectedComponents),
    ("atoi", "5d621deac447d496d3ecdada53881cd7", Atoi),
];

pub(super) fn natives(spec: &Spec) -> FxHashMap<DefinitionId, Native> {
    let ids = (0..spec.definitions.len() as u32).map(DefinitionId);
    ids.filter_map(|id| Some((id, native(spec, id)?))).collect()
}

fn native(spec: &Spec, id: DefinitionId) -> Option<Native> {
    let definition = &spec[spec[id].original.unwrap_or(id)];
    let (module, name) = (&*spec[definition.module].name, &*definition.name);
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
    if definition.built_in {
        let unknown = spec[id].body.is_none().then_some(Refused("a model gives it no meaning"));
        let is_copy = spec[id].parameters.len() != definition.parameters.len();
        return built_in(module, name).filter(|_| !is_copy).or(unknown);
    }
    let mut candidates = LIBRARY.iter().filter(|(listed, ..)| *listed == name).peekable();
    candidates.peek()?;
    let hash = hash(spec, id)?;
    candidates.find(|(_, listed, _)| *listed == hash).map(|&(.., native)| native)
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
        ("Sequences", "Head") => Native::Head,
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

/// Of a text that spells out the definition and each one that it reaches, with every name replaced
/// by the order of its first use. A definition that mentions a constant or a variable has none.
fn hash(spec: &Spec, id: DefinitionId) -> Option<String> {
    let mut speller = Speller { spec, heads: vec![Head::Definition(id)], text: String::new() };
    let mut done = 0;
    while let Some(&head) = speller.heads.get(done) {
        done += 1;
        match head {
            Head::Symbol(_) => return None,
            Head::Local(_) => {}
            Head::Definition(id) => speller.definition(id),
        }
    }
    let digest = Digest::of(speller.text.as_bytes()).to_string();
    Some(digest.trim_start_matches("sha256:")[..32].to_owned())
}

struct Speller<'s> {
    spec: &'s Spec,
    heads: Vec<Head>,
    text: String,
}

impl Speller<'_> {
    fn word(&mut self, word: impl std::fmt::Debug) {
        write!(self.text, "{word:?} ").expect("a string takes any text");
    }

    fn head(&mut self, head: Head) {
        if !self.heads.contains(&head) {
            self.heads.push(head);
        }
        self.word(self.heads.iter().position(|&other| other == head));
    }

    fn definition(&mut self, id: DefinitionId) {
        let definition = &self.spec[id];
        match &definition.body {
            Some(body) if !definition.built_in => {
                definition.parameters.iter().for_each(|&local| self.head(Head::Local(local)));
                self.expr(body);
            }
            _ => self.word((&self.spec[definition.module].name, &definition.name)),
        }
    }

    fn expr(&mut self, expr: &Expr) {
        self.text.push('(');
        match &expr.kind {
            Kind::Boolean(_) | Kind::Integer(_) | Kind::Decimal(_) | Kind::String(_) => {
                self.word(&expr.kind)
            }
            Kind::Apply(head, _) => self.head(*head),
            Kind::Operator(operator, _) => self.word(operator),
            Kind::Lambda(..) => self.word("lambda"),
            Kind::Binder(binder, bounds, _) => {
                match binder {
                    Binder::RecursiveFunction(_) => self.word("recursive"),
                    _ => self.word(binder),
                }
                for bound in bounds {
                    let width =
                        if let Pattern::Tuple(locals) = &bound.pattern { locals.len() } else { 0 };
                    self.word((width, bound.set.is_some()));
                }
            }
            Kind::Record(fields) | Kind::RecordSet(fields) => {
                let names: Vec<_> = fields.iter().map(|(name, _)| name).collect();
                self.word((matches!(expr.kind, Kind::Record(_)), names));
            }
            Kind::Except(..) => self.word("except"),
            Kind::Case(..) => self.word("case"),
            Kind::Let(..) => self.word("let"),
            Kind::Shadow(symbol, _) => self.head(Head::Symbol(*symbol)),
        }
        map_parts(&expr.kind, &mut |part, bound| {
            bound.iter().for_each(|&local| self.head(Head::Local(local)));
            self.expr(part);
            part.clone()
        });
        self.text.push(')');
    }
}
