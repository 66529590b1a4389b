//! Trusted. Hashes of statements that do not depend on the module that makes them.
//!
//! A definition counts by its body. A module's constant or variable counts by its name, arity and
//! level, since two that are in scope together have different names. Whatever else has no term
//! matches only itself, in the very same specification.

use rustc_hash::FxHashMap;

use super::translate::{Translated, Translator};
use format::Digest;
use format::codec::encode;
use kernel::{Op, Term};
use language::spec::FactId;

#[derive(Default)]
pub(super) struct Fingerprints {
    known: FxHashMap<Term, Digest>,
    specification: Option<Digest>,
}

impl Fingerprints {
    pub(super) fn of(&mut self, translator: &Translator, id: FactId, fact: Translated) -> Digest {
        match fact {
            Ok(term) => self.term(translator, term),
            Err(_) => Digest::of(&self.itself(translator, "fact", id.0)),
        }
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
        if let Some(body) = name.body {
            encode(&("defined", primed, self.term(translator, body)))
        } else if let Some(defined) = defined.filter(|defined| defined.opaque.is_some()) {
            encode(&("opaque", primed, self.itself(translator, "definition", defined.id.0)))
        } else if let Some(symbol) = translator.names.introduced.get(&index) {
            encode(&("introduced", primed, self.itself(translator, "symbol", symbol.0)))
        } else {
            encode(&("declared", primed, &*name.label, name, defined.is_some()))
        }
    }
}
