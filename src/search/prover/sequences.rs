//! Untrusted. What a round tries for `SelectSeq`, and for a string that is used as a sequence; and
//! the associativity of `\o`.

use rustc_hash::FxHashMap;

use super::context::Context;
use super::matching::Index;
use super::moves::Moves;
use super::tableau::Lemma;
use super::tuning::{cap, cost};
use kernel::{Axiom, Op, Term, Terms};

pub(super) fn offer(cx: &mut Context, index: &Index, moves: &mut Moves) {
    for &term in index.terms() {
        let (op, own) = (cx.terms().op(term), cx.generation(term));
        if op == Op::SelectSeq {
            let (_, operands) = cx.terms().parts(term);
            for built in equal_terms(cx, operands[0], |op| matches!(op, Op::Append | Op::Tuple)) {
                let selected = cx.pool.terms_mut().binary(Op::SelectSeq, built, operands[1]);
                let generation = own.max(cx.generation(built)) + cost::SELECTION;
                moves.offer_unary(cx, Axiom::Selection, selected, generation);
            }
        } else if matches!(op, Op::Len | Op::Application | Op::Domain | Op::IsFunction)
            && let Some(string) = cx.egraph.string(cx.terms().arguments(term)[0])
        {
            moves.offer_unary(cx, Axiom::Characters, string, own + cost::CHARACTERS);
        }
    }
}

fn equal_terms(cx: &Context, term: Term, test: impl Fn(Op) -> bool) -> Vec<Term> {
    let members = cx.egraph.members(term).take(cap::CLASS_SCAN);
    members.filter(|&member| test(cx.terms().op(member))).collect()
}

/// `(a \o b) \o c = a \o (b \o c)`, for each triple that `parts` groups in both ways.
pub(super) fn regroupings(terms: &mut Terms, parts: &[Term]) -> Vec<Lemma> {
    let operands = |term: Term| {
        let is_joined = terms.op(term) == Op::Concat && terms.is_closed(term);
        is_joined.then(|| [0, 1].map(|side| terms.arguments(term)[side]))
    };
    let rightward = parts.iter().filter_map(|&term| {
        let ([a, _], [b, c]) = (operands(term)?, operands(operands(term)?[1])?);
        Some(([a, b, c], term))
    });
    let rightward: FxHashMap<[Term; 3], Term> = rightward.collect();
    let both = parts.iter().filter_map(|&term| {
        let ([a, b], [_, c]) = (operands(operands(term)?[0])?, operands(term)?);
        Some(([a, b, c], [term, *rightward.get(&[a, b, c])?]))
    });
    let both = Vec::from_iter(both.take(cap::REGROUPINGS));
    let lemma = |(triple, sides): ([Term; 3], [Term; 2])| {
        let natural = triple.map(|sequence| {
            let length = terms.unary(Op::Len, sequence);
            terms.is_nat(length)
        });
        let sides = [terms.node(Op::And, &natural), terms.node(Op::Equal, &sides)];
        Lemma { claim: terms.node(Op::Implies, &sides), induction: None }
    };
    both.into_iter().map(lemma).collect()
}
