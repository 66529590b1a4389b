//! Trusted. Hashes of statements that do not depend on the module that makes them.
//!
//! A definition counts by its body, and a declared symbol by its name, arity and level.

use rustc_hash::FxHashMap;

use super::translate::{Translated, Translator};
use crate::certificate::codec::encode;
use crate::kernel::{Op, Term};
use crate::language::source::Span;
use crate::report::Digest;

#[derive(Default)]
pub(super) struct Fingerprints {
    known: FxHashMap<Term, Digest>,
    sources: Option<Digest>,
}

impl Fingerprints {
    pub(super) fn of(&mut self, translator: &Translator, formula: Translated) -> Digest {
        match formula {
            Ok(term) => self.term(translator, term),
            Err(unsupported) => self.place(translator, unsupported.span),
        }
    }

    /// What has no term matches only itself, in the very same sources.
    fn place(&mut self, translator: &Translator, span: Span) -> Digest {
        let sources = &translator.spec.sources;
        let all = *self.sources.get_or_insert_with(|| {
            Digest::of(&encode(&sources.iter().map(|source| &*source.text).collect::<Vec<_>>()))
        });
        Digest::of(&encode(&("place", all, span.source.0, span.start, span.end)))
    }

    fn term(&mut self, translator: &Translator, term: Term) -> Digest {
        if let Some(&known) = self.known.get(&term) {
            return known;
        }
        let terms = &translator.terms;
        let head = match terms.op(term) {
            Op::String(index) => encode(&("string", &*terms.strings[index as usize])),
            Op::Numeral(_) => encode(&("numeral", terms.integer(term).map(ToString::to_string))),
            Op::Name { index, primed } => {
                let name = &terms.names[index as usize];
                let defined = translator.names.defined.get(&index);
                match (name.body, defined.and_then(|defined| Some((defined.id, defined.opaque?)))) {
                    (Some(body), _) => encode(&("defined", primed, self.term(translator, body))),
                    (_, Some((id, why))) => {
                        encode(&("opaque", primed, id.0, self.place(translator, why.span)))
                    }
                    _ => encode(&("declared", primed, &*name.label, name, defined.is_some())),
                }
            }
            op => encode(&("operator", op)),
        };
        let arguments: Vec<_> =
            terms.arguments(term).iter().map(|&a| self.term(translator, a)).collect();
        let digest = Digest::of(&encode(&(head, arguments)));
        self.known.insert(term, digest);
        digest
    }
}
