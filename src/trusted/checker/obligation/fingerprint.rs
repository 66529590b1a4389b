//! Trusted. Hashes of statements that do not depend on the module that makes them.
//!
//! A definition counts by its body. One that has no term, such as a `RECURSIVE` one, counts by its
//! name, and by the resolved text of all that it reaches. A module's constant or variable counts by
//! its name, arity and level, since two that are in scope together have different names. Whatever
//! else has no term matches only itself, in the very same specification. So does a `RECURSIVE`
//! operator of a `LET`, and a definition with such a `LET` counts as one that has no term.

use rustc_hash::{FxHashMap, FxHashSet};

use super::names::{is_introduced, label, level_of};
use super::translate::{Translated, Translator};
use format::Digest;
use format::codec::encode;
use kernel::{Name, Op, Term};
use language::model::encode_with;
use language::spec::{DefinitionId, FactId, SymbolKind};

#[derive(Default)]
pub(super) struct Fingerprints {
    known: FxHashMap<Term, Digest>,
    specification: Option<Digest>,
    /// The hash of each definition that has no term.
    opaque: FxHashMap<DefinitionId, Digest>,
    /// For each such hash, the first definition in the text that had it.
    owners: FxHashMap<Digest, DefinitionId>,
    /// Whether two definitions in the text have had one such hash.
    has_twins: bool,
}

impl Fingerprints {
    pub(super) fn of(&mut self, translator: &Translator, id: FactId, fact: Translated) -> Digest {
        match fact {
            Ok(term) => self.term(translator, term),
            Err(_) => self.only_here(translator, id),
        }
    }

    /// A hash that no other fact has, in any specification.
    pub(super) fn only_here(&mut self, translator: &Translator, id: FactId) -> Digest {
        Digest::of(&self.itself(translator, "fact", id.0))
    }

    /// Whether `formulas`, which have been hashed, mention two definitions that have no term and
    /// read alike. Nothing says that `I!F` equals `J!F`, so `F = F` must not vouch for that.
    pub(super) fn confuses(
        &self,
        translator: &Translator,
        formulas: impl Iterator<Item = Term>,
    ) -> bool {
        if !self.has_twins {
            return false;
        }
        let mut formulas: Vec<_> = formulas.collect();
        let (terms, mut seen) = (&translator.terms, FxHashSet::default());
        let mut owners = FxHashMap::default();
        while let Some(term) = formulas.pop() {
            if !seen.insert(term) {
                continue;
            }
            formulas.extend(terms.arguments(term));
            let Op::Name { index, .. } = terms.op(term) else { continue };
            formulas.extend(terms.names[index as usize].body);
            if let Some(defined) = translator.names.defined.get(&index)
                && let Some(digest) = self.opaque.get(&defined.id)
            {
                let original = translator.spec.original(defined.id);
                if *owners.entry(digest).or_insert(original) != original {
                    return true;
                }
            }
        }
        false
    }

    fn opaque(&mut self, translator: &Translator, id: DefinitionId) -> Digest {
        if let Some(&known) = self.opaque.get(&id) {
            return known;
        }
        let (spec, original) = (translator.spec, translator.spec.original(id));
        let text = encode_with(spec, id, |id| {
            let (arity, kind) = (spec[id].arity as u32, spec[id].kind);
            Some(match is_introduced(kind) {
                true => self.itself(translator, "symbol", id.0),
                false => {
                    let is_shadow = kind == SymbolKind::Shadow;
                    encode(&("declared", &*label(spec, id), arity, level_of(kind), is_shadow))
                }
            })
        });
        let digest = Digest::of(&encode(&(&*spec[original].name, text)));
        self.has_twins |= *self.owners.entry(digest).or_insert(original) != original;
        self.opaque.insert(id, digest);
        digest
    }

    /// An entry of one of the specification's tables.
    fn itself(&mut self, translator: &Translator, table: &str, index: u32) -> Vec<u8> {
        let spec = translator.spec;
        let whole = *self.specification.get_or_insert_with(|| {
            let texts: Vec<_> = spec.sources.iter().map(|source| &*source.text).collect();
            Digest::of(&encode(&(spec.version.numbers(), texts)))
        });
        encode(&("entry", whole, table, index))
    }

    fn term(&mut self, translator: &Translator, term: Term) -> Digest {
        if let Some(&known) = self.known.get(&term) {
            return known;
        }
        let terms = &translator.terms;
        let head = match terms.op(term) {
            Op::String(index) => encode(&("string", &*terms.strings[index as usize])),
            Op::Numeral(_) => encode(&("numeral", terms.integer(term).map(ToString::to_string))),
            Op::Name { index, primed } => self.name(translator, index, primed),
            op => encode(&("operator", op)),
        };
        let arguments: Vec<_> =
            terms.arguments(term).iter().map(|&a| self.term(translator, a)).collect();
        let digest = Digest::of(&encode(&(head, arguments)));
        self.known.insert(term, digest);
        digest
    }

    fn name(&mut self, translator: &Translator, index: u32, primed: bool) -> Vec<u8> {
        let name = &translator.terms.names[index as usize];
        let defined = translator.names.defined.get(&index);
        if let Some(body) = name.body.filter(|&body| !has_lifted_name(translator, body)) {
            encode(&("defined", primed, self.term(translator, body)))
        } else if let Some(defined) =
            defined.filter(|it| it.opaque.is_some() || name.body.is_some())
        {
            let name = Name { body: None, ..name.clone() };
            encode(&("opaque", primed, name, self.opaque(translator, defined.id)))
        } else if translator.names.recursions.lifted_names.contains(&index) {
            encode(&("lifted", primed, self.itself(translator, "name", index)))
        } else if let Some(symbol) = translator.names.introduced.get(&index) {
            encode(&("introduced", primed, self.itself(translator, "symbol", symbol.0)))
        } else {
            encode(&("declared", primed, &*name.label, name, defined.is_some()))
        }
    }
}

fn has_lifted_name(translator: &Translator, term: Term) -> bool {
    let (terms, lifted) = (&translator.terms, &translator.names.recursions.lifted_names);
    let (mut pending, mut seen) = (vec![term], FxHashSet::default());
    while let Some(term) = pending.pop().filter(|_| !lifted.is_empty()) {
        if matches!(terms.op(term), Op::Name { index, .. } if lifted.contains(&index)) {
            return true;
        }
        pending.extend(terms.arguments(term).iter().filter(|&&part| seen.insert(part)));
    }
    false
}
