//! Untrusted. The moves of a round that are no instances: extensionality, new terms and case splits.

use rustc_hash::{FxHashMap, FxHashSet};

use super::arithmetic::Arithmetic;
use super::branch::Kind;
use super::context::Context;
use super::equality;
use super::matching::Index;
use super::members::{Members, is_function, is_set};
use super::moves::{Move, Moves};
use super::number::Number;
use super::pool::Generation;
use super::sat::Lit;
use super::shape::{Head, builds_function, builds_set, is_arithmetic};
use super::statistics::Technique;
use super::tuning::{cap, cost, work};
use kernel::{Axiom, Literal, Op, Term};

/// How an argument is compared when looking for terms that are nearly congruent.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Likeness {
    Class(Term),
    Integer(Number),
    Set,
    Function,
}

/// The cheap moves, which follow from what the branch already says.
pub(super) fn offer_structure(cx: &mut Context, index: &Index, moves: &mut Moves) {
    let mut seen = FxHashSet::default();
    for lit in cx.branch.filed(Kind::Disequality).to_vec() {
        let Literal { left, right, .. } = cx.sat.literal(lit);
        let roots = [left, right].map(|side| cx.egraph.root(side));
        if seen.insert([roots[0].min(roots[1]), roots[0].max(roots[1])]) {
            offer_extensionality(cx, lit, left, right, moves);
        }
    }
    for &except in index.with(Op::Except) {
        if cx.is_spent() {
            return;
        }
        let (base, point) = (cx.terms().arguments(except)[0], cx.terms().arguments(except)[1]);
        let own = cx.generation(except);
        offer_term(cx, Op::Application, &[except, point], own + cx.strategy.costs.instance, moves);
        for watcher in cx.egraph.watchers(base).to_vec() {
            if cx.terms().op(watcher) == Op::Application {
                let generation = own.max(cx.generation(watcher)) + cx.strategy.costs.upward;
                offer_term(
                    cx,
                    Op::Application,
                    &[except, cx.terms().arguments(watcher)[1]],
                    generation,
                    moves,
                );
            }
        }
    }
}

fn offer_extensionality(cx: &mut Context, lit: Lit, left: Term, right: Term, moves: &mut Moves) {
    cx.meter.charge(Technique::Guesses, work::EXTENSIONALITY);
    let built = |side: Term, op: Op| {
        cx.egraph.constructors(side).iter().copied().find(|&term| cx.terms().op(term) == op)
    };
    if let Some(pair) = [Op::Tuple, Op::Record]
        .into_iter()
        .find_map(|op| Some([built(left, op)?, built(right, op)?]))
    {
        return moves.offer_axiom(cx, lit, Axiom::Components, pair, cost::COMPONENTS);
    }
    let count =
        |test: &dyn Fn(Term) -> bool| [left, right].into_iter().filter(|&side| test(side)).count();
    let (sets, functions) = (count(&|side| is_set(cx, side)), count(&|side| is_function(cx, side)));
    if sets > 0 {
        moves.offer_axiom(
            cx,
            lit,
            Axiom::SetExtensionality,
            [left, right],
            if sets == 2 { cost::TWO_SETS } else { cost::ONE_SET },
        );
    }
    if functions > 0 {
        moves.offer_axiom(
            cx,
            lit,
            Axiom::FunctionExtensionality,
            [left, right],
            if functions == 2 { cost::TWO_FUNCTIONS } else { cost::ONE_FUNCTION },
        );
    }
}

/// Offers a term over nodes, unless an active one is congruent to it.
fn offer_term(
    cx: &mut Context,
    op: Op,
    children: &[Term],
    generation: Generation,
    moves: &mut Moves,
) {
    if generation > moves.limit() {
        return;
    }
    cx.meter.charge(Technique::Guesses, work::GUESS);
    let term = cx.pool.terms_mut().node(op, children);
    let is_twin = |cx: &Context, other: Term| {
        cx.branch.has_term(other)
            && cx.egraph.shape(other).head == Head::Plain(op)
            && cx
                .egraph
                .shape(other)
                .children
                .iter()
                .zip(children)
                .all(|(&a, &b)| a == b || (cx.egraph.contains(b) && cx.egraph.same(a, b)))
    };
    if !equality::lookup(cx, term)
        .is_some_and(|node| cx.egraph.members(node).any(|other| is_twin(cx, other)))
    {
        moves.offer(generation, Move::Introduce(term));
    }
}

/// The costly moves, which try something that nothing asks for.
pub(super) fn offer_guesses(
    cx: &mut Context,
    index: &Index,
    members: &mut Members,
    arithmetic: &Arithmetic,
    moves: &mut Moves,
) {
    offer_coincidences(cx, index, members, moves);
    offer_near_congruences(cx, arithmetic, index, moves);
    offer_emptiness(cx, arithmetic, index, moves);
    offer_typings(cx, arithmetic, moves);
    offer_induction(cx, moves);
}

/// Where one value is built in two ways, looks at it from both.
fn offer_coincidences(cx: &mut Context, index: &Index, members: &mut Members, moves: &mut Moves) {
    let mut first: FxHashMap<(Term, bool), Term> = FxHashMap::default();
    for &term in index.terms() {
        let (op, operands) = cx.terms().parts(term);
        let own = cx.generation(term);
        if (builds_set(op) || builds_function(op)) && cx.is_spent() {
            return;
        }
        if op == Op::Tuple && operands.len() <= cap::PROJECTED_TUPLE {
            offer_projections(cx, term, own + cost::PROJECTIONS, moves);
        }
        if op == Op::Filter && own + cost::FILTER_MEMBERS <= moves.limit() {
            offer_members(cx, members, term, own + cost::FILTER_MEMBERS, moves);
        }
        if !builds_set(op) && !builds_function(op) {
            continue;
        }
        let other = *first.entry((cx.egraph.root(term), builds_set(op))).or_insert(term);
        if other == term || own + cost::COINCIDENCE > moves.limit() {
            continue;
        }
        if builds_set(op) {
            offer_members(cx, members, term, own + cost::COINCIDENCE, moves);
            continue;
        }
        offer_term(cx, Op::Domain, &[term], own + cost::COINCIDENCE, moves);
        offer_term(cx, Op::Len, &[term], own + cost::COINCIDENT_LENGTH, moves);
        for function in [term, other] {
            match cx.terms().op(function) {
                Op::Tuple => offer_projections(cx, function, own + cost::COINCIDENCE, moves),
                Op::Function => {
                    for &(member, generation) in
                        members.of(cx, cx.terms().arguments(function)[0]).iter()
                    {
                        offer_term(
                            cx,
                            Op::Application,
                            &[function, member],
                            own.max(generation) + cost::COINCIDENT_VALUE,
                            moves,
                        );
                    }
                }
                _ => {}
            }
        }
    }
}

/// Asks of each likely member of `set` whether it is one.
fn offer_members(
    cx: &mut Context,
    members: &mut Members,
    set: Term,
    earliest: Generation,
    moves: &mut Moves,
) {
    members.set_limit(moves.limit());
    let cost = earliest - cx.generation(set);
    for &(member, generation) in members.of(cx, set).iter() {
        let formula = cx.pool.terms_mut().binary(Op::In, member, set);
        moves.offer_split(
            cx,
            !Literal::equation(Term::TRUE, formula),
            earliest.max(generation + cost),
        );
    }
}

/// Induction, for a goal about every natural number.
fn offer_induction(cx: &mut Context, moves: &mut Moves) {
    let lit = cx.formula(cx.pool.goal());
    if cx.terms().op(cx.pool.goal()) == Op::Forall
        && moves.limit() >= cost::INDUCTION
        && !cx.is_invoked(Axiom::NaturalInduction, [cx.pool.goal(); 2])
    {
        for clause in cx.axiom(Axiom::NaturalInduction, &[cx.pool.goal()], 0) {
            moves.offer(cost::INDUCTION, Move::Clause(!lit, clause));
        }
    }
}

fn offer_projections(cx: &mut Context, tuple: Term, generation: Generation, moves: &mut Moves) {
    if generation <= moves.limit() {
        for (key, _) in cx.pool.terms_mut().fields(tuple).1 {
            offer_term(cx, Op::Application, &[tuple, key], generation, moves);
        }
    }
}

/// Splits on the equality of arguments, where that would make two terms congruent.
fn offer_near_congruences(
    cx: &mut Context,
    arithmetic: &Arithmetic,
    index: &Index,
    moves: &mut Moves,
) {
    for extensional in [false, true] {
        let cost = if extensional { cx.strategy.costs.congruence } else { 0 };
        if cost > moves.limit() {
            return;
        }
        let mut likenesses = FxHashMap::default();
        let mut groups: FxHashMap<(Head, Vec<Likeness>), Vec<Term>> = FxHashMap::default();
        for &term in index.terms() {
            let (op, shape) = (cx.terms().op(term), cx.egraph.shape(term));
            let is_opaque = matches!(
                op,
                Op::Name { .. }
                    | Op::Application
                    | Op::In
                    | Op::Choose
                    | Op::Tuple
                    | Op::Record
                    | Op::Enabled
                    | Op::Always
            );
            let is_understood =
                matches!(op, Op::Less | Op::LessEqual | Op::Forall | Op::Exists | Op::Interval)
                    || (is_arithmetic(op) && op != Op::Multiply);
            if shape.children.is_empty()
                || is_understood
                || (extensional && !is_opaque)
                || cx.generation(term) + cost > moves.limit()
            {
                continue;
            }
            cx.meter.charge(Technique::Guesses, work::GUESS);
            let key = shape.children.iter().enumerate().map(|(position, &child)| {
                let class = cx.egraph.root(child);
                // A set or a function is known by its members and its values already.
                match (op, position) {
                    (Op::In, 1) | (Op::Application, 0) => Likeness::Class(class),
                    _ => likenesses
                        .entry(class)
                        .or_insert_with(|| likeness(cx, arithmetic, class, extensional))
                        .clone(),
                }
            });
            let key: Vec<_> = key.collect();
            if key.iter().all(|part| matches!(part, Likeness::Class(_))) {
                continue;
            }
            let group = groups.entry((shape.head, key)).or_default();
            group.push(term);
            let partners = if extensional { cap::CONGRUENT_PARTNERS } else { 1 };
            for &other in group[..group.len() - 1].iter().take(partners) {
                offer_congruence(cx, other, term, cost, moves);
            }
        }
    }
    offer_binder_congruences(cx, index, moves);
}

fn likeness(cx: &Context, arithmetic: &Arithmetic, class: Term, extensional: bool) -> Likeness {
    match arithmetic.model_value(cx, class) {
        Some(value) => Likeness::Integer(value),
        None if cx
            .egraph
            .constructors(class)
            .iter()
            .any(|&built| cx.terms().op(built) == Op::Tuple) =>
        {
            Likeness::Class(class)
        }
        None if extensional && is_function(cx, class) => Likeness::Function,
        None if extensional && is_set(cx, class) => Likeness::Set,
        None => Likeness::Class(class),
    }
}

fn offer_congruence(
    cx: &mut Context,
    left: Term,
    right: Term,
    cost: Generation,
    moves: &mut Moves,
) {
    let both_false =
        [left, right].iter().all(|&term| cx.egraph.compare(term, Term::TRUE) == Some(false));
    let pairs =
        cx.egraph.shape(left).children.iter().copied().zip(cx.egraph.shape(right).children.clone());
    let pairs: Vec<_> = pairs.filter(|&(a, b)| !cx.egraph.same(a, b)).collect();
    if both_false
        || cx.egraph.same(left, right)
        || pairs.iter().any(|&(a, b)| cx.egraph.apart(a, b).is_some())
    {
        return;
    }
    let doubt = if cost > 0 && cx.egraph.apart(left, right).is_none() {
        cost::DOUBTFUL_CONGRUENCE
    } else {
        0
    };
    let generation = cx.generation(left).max(cx.generation(right)) + cost + doubt;
    for (a, b) in pairs {
        moves.offer_split(cx, !Literal::equation(a, b), generation);
    }
}

/// `CHOOSE` terms, and applications to operators, whose bodies may agree at every point.
fn offer_binder_congruences(cx: &mut Context, index: &Index, moves: &mut Moves) {
    let binds = |term: &Term| match cx.terms().op(*term) {
        Op::Choose => !cx.pool.is_witness(*term),
        Op::Name { .. } | Op::SelectSeq => {
            matches!(cx.egraph.shape(*term).head, Head::Skeleton(_))
        }
        _ => false,
    };
    let binders: Vec<Term> =
        index.terms().iter().copied().filter(binds).take(cap::BINDERS).collect();
    for (position, &left) in binders.iter().enumerate() {
        for &right in &binders[..position] {
            if cx.terms().op(left) == cx.terms().op(right) && !cx.egraph.same(left, right) {
                let cost = if cx.egraph.apart(left, right).is_some() {
                    cost::BINDERS_APART
                } else {
                    cx.strategy.costs.congruence + cost::DOUBTFUL_CONGRUENCE
                };
                moves.offer_axiom(cx, Lit::TRUE, Axiom::BinderCongruence, [right, left], cost);
            }
        }
    }
}

/// Asks of each sequence of length 0 whether it is `<<>>`, if the branch speaks of that.
fn offer_emptiness(cx: &mut Context, arithmetic: &Arithmetic, index: &Index, moves: &mut Moves) {
    let terms = cx.terms();
    let is_empty = |&&term: &&Term| terms.op(term) == Op::Tuple && terms.arguments(term).is_empty();
    let Some(&empty) = index.terms().iter().find(is_empty) else {
        return;
    };
    for &length in index.with(Op::Len) {
        if cx
            .egraph
            .members(length)
            .any(|equal| arithmetic.model_value(cx, equal) == Some(Number::ZERO))
        {
            let equal = Literal::equation(cx.terms().arguments(length)[0], empty);
            moves.offer_split(cx, !equal, cx.generation(length) + cost::EMPTINESS);
        }
    }
}

/// For comparisons of values not known to be integers: tries to show that they are.
fn offer_typings(cx: &mut Context, arithmetic: &Arithmetic, moves: &mut Moves) {
    for &atom in arithmetic.untyped() {
        let typing = cx.pool.terms_mut().is_int(atom);
        moves.offer_split(
            cx,
            !Literal::equation(Term::TRUE, typing),
            cx.generation(atom) + cost::TYPING,
        );
    }
    for &lit in arithmetic.unread() {
        let (op, sides) = cx.terms().parts(cx.sat.literal(lit).right);
        if op == Op::Less {
            moves.offer_axiom(cx, lit, Axiom::Less, [sides[0], sides[1]], cost::UNTYPED_LESS);
        }
    }
}
