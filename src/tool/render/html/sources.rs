//! Untrusted. The sources of all the certificates. One that several share is on the page once.

use std::collections::BTreeMap;

use maud::{Markup, html};

use super::listing::Listing;
use format::Digest;
use language::source::Source;

#[derive(Default)]
pub(super) struct Sources(BTreeMap<(String, Digest), Listed>);

struct Listed {
    anchor: String,
    lines: Markup,
}

impl Sources {
    pub(super) fn link(&mut self, source: &Source) -> Markup {
        let anchor = format!("s{}", self.0.len() + 1);
        let key = (source.name.clone(), Digest::of(source.text.as_bytes()));
        let listed = self.0.entry(key).or_insert_with(|| Listed {
            anchor,
            lines: Listing::of(source).lines(0..source.text.len(), None),
        });
        html! { a href={ "#" (listed.anchor) } { (source.name) } }
    }

    pub(super) fn section(&self) -> Markup {
        html! {
            @if !self.0.is_empty() {
                details #sources {
                    summary { h2 { "Sources (" (self.0.len()) ")" } }
                    @for ((name, digest), Listed { anchor, lines }) in &self.0 {
                        details .source {
                            summary { (name) " " code .digest { (digest) } }
                            div .listing id=(anchor) { (lines) }
                        }
                    }
                }
            }
        }
    }
}
