//! Trusted. What an expression uses, through any number of definitions.

use rustc_hash::FxHashSet;

use crate::expr::{Expr, Head, Kind};
use crate::spec::{DefinitionId, Spec};
use crate::walk;

/// Each node of `roots`, and of the definitions that they reach and that `enters` accepts.
pub(super) fn nodes<'s>(
    spec: &'s Spec,
    roots: impl IntoIterator<Item = &'s Expr>,
    enters: impl Fn(DefinitionId) -> bool,
) -> Vec<&'s Expr> {
    let (mut found, mut entered) = (Vec::new(), FxHashSet::default());
    let mut pending = Vec::from_iter(roots);
    while let Some(expr) = pending.pop() {
        walk::each_node(expr, &mut |node| {
            found.push(node);
            if let Kind::Apply(Head::Definition(id), _) = node.kind
                && entered.insert(id)
                && enters(id)
            {
                pending.extend(&spec[id].body);
            }
        });
    }
    found
}

/// Those of the nodes that use a name.
pub(super) fn uses<'s>(
    spec: &'s Spec,
    roots: impl IntoIterator<Item = &'s Expr>,
    enters: impl Fn(DefinitionId) -> bool,
) -> Vec<(Head, &'s Expr)> {
    let used = |node: &'s Expr| match node.kind {
        Kind::Apply(head, _) => Some((head, node)),
        _ => None,
    };
    nodes(spec, roots, enters).into_iter().filter_map(used).collect()
}
