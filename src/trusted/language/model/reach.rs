//! Trusted. What an expression uses, through any number of definitions.

use rustc_hash::FxHashSet;

use crate::expr::{Expr, Head, Kind};
use crate::spec::{DefinitionId, Spec};
use crate::walk;

/// Each use of a name in `roots`, and in the definitions that they reach and that `enters` accepts.
pub(super) fn uses<'s>(
    spec: &'s Spec,
    roots: impl IntoIterator<Item = &'s Expr>,
    enters: impl Fn(DefinitionId) -> bool,
) -> Vec<(Head, &'s Expr)> {
    let (mut found, mut entered) = (Vec::new(), FxHashSet::default());
    let mut pending = Vec::from_iter(roots);
    while let Some(expr) = pending.pop() {
        walk::each_node(expr, &mut |node| {
            let Kind::Apply(head, _) = node.kind else { return };
            found.push((head, node));
            if let Head::Definition(id) = head
                && entered.insert(id)
                && enters(id)
            {
                pending.extend(&spec[id].body);
            }
        });
    }
    found
}
