//! Trusted. The order of strings, on which `CHOOSE` can depend.
//!
//! TLC orders strings as it first meets them: the configuration's values, then every name in the
//! modules from the root on, then the modules' string literals with imported modules first.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::config::lexer::{Token, tokens};
use crate::source::SourceId;
use crate::spec::{Module, Spec};

pub(super) fn string_ranks(spec: &Spec, config: SourceId) -> FxHashMap<Arc<str>, u32> {
    let mut ranks = FxHashMap::default();
    let mut meet = |text: &str| {
        if !ranks.contains_key(text) {
            ranks.insert(text.into(), ranks.len() as u32);
        }
    };
    let mut is_value = false;
    for (_, token, _) in tokens(&spec.sources.get(config).text) {
        match &token {
            Token::String(text) => meet(text),
            Token::Name(name) if is_value => meet(name),
            _ => {}
        }
        is_value = matches!(token, Token::Mark("=" | "{" | "," | "(" | "]" | "<<" | "|->"));
    }

    let is_written = |module: &&Module| !spec.sources.get(module.span.source).built_in;
    let mut modules: Vec<_> = spec.modules.iter().filter(is_written).collect();
    modules.sort_by_key(|module| module.span);
    let mut literals = Vec::new();
    for module in modules {
        let mut own = Vec::new();
        for (_, token, _) in tokens(spec.sources.text(module.span)) {
            match token {
                Token::Name(name) => meet(name),
                Token::String(text) => own.push(text),
                _ => {}
            }
        }
        literals.push(own);
    }
    literals.iter().rev().flatten().for_each(|text| meet(text));
    ranks
}
