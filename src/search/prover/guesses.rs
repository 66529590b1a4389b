//! Untrusted. The moves of a round that are no instances: extensionality, new terms and case splits.

use rustc_hash::{FxHashMap, FxHashSet};

use super::generation::Generation;
use super::instances::{Move, Moves};
use super::matching::Index;
use super::sat::Lit;
use super::search::Search;
use super::shape::{Head, builds_function, builds_set, is_arithmetic};
use kernel::{Axiom, Literal, Op, Term};

/// How an argument is compared when looking for terms that are nearly congruent.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Likeness {
    Class(Term),
    Integer(i64),
    Set,
    Function,
}

impl Search {
    /// The cheap moves, which follow from what the branch already says.
    pub(super) fn offer_structure(&mut self, index: &Index, moves: &mut Moves) {
        for (watcher, constructor) in self.branch.deferred.clone() {
            if self.meeting(watcher, constructor).is_some_and(|key| !self.met.contains(&key)) {
                moves.offer(
                    self.meeting_generation(watcher, constructor),
                    Move::Meet(watcher, constructor),
                );
            }
        }
        let mut seen = FxHashSet::default();
        for lit in self.branch.disequalities.clone() {
            let Literal { left, right, .. } = self.sat.literal(lit);
            let roots = [left, right].map(|side| self.egraph.root(side));
            if seen.insert([roots[0].min(roots[1]), roots[0].max(roots[1])]) {
                self.offer_extensionality(lit, left, right, moves);
            }
        }
        for &except in index.with(Op::Except) {
            let (base, point) =
                (self.terms().arguments(except)[0], self.terms().arguments(except)[1]);
            let own = self.generation(except);
            self.offer_term(
                Op::Application,
                &[except, point],
                own + self.strategy.costs.instance,
                moves,
            );
            for watcher in self.egraph.watchers(base).to_vec() {
                if self.terms().op(watcher) == Op::Application {
                    let generation = own.max(self.generation(watcher)) + self.strategy.costs.upward;
                    self.offer_term(
                        Op::Application,
                        &[except, self.terms().arguments(watcher)[1]],
                        generation,
                        moves,
                    );
                }
            }
        }
        for &power in index.with(Op::Power) {
            let operands = [0, 1].map(|side| self.terms().arguments(power)[side]);
            self.offer_axiom(Lit::TRUE, Axiom::Power, operands, 3, moves);
        }
    }

    fn offer_extensionality(&mut self, lit: Lit, left: Term, right: Term, moves: &mut Moves) {
        self.work += 4;
        let built = |side: Term, op: Op| {
            self.egraph.constructors(side).iter().copied().find(|&term| self.terms().op(term) == op)
        };
        if let Some(pair) = [Op::Tuple, Op::Record]
            .into_iter()
            .find_map(|op| Some([built(left, op)?, built(right, op)?]))
        {
            return self.offer_axiom(lit, Axiom::Components, pair, 2, moves);
        }
        let count = |test: &dyn Fn(Term) -> bool| {
            [left, right].into_iter().filter(|&side| test(side)).count()
        };
        let (sets, functions) =
            (count(&|side| self.is_set(side)), count(&|side| self.is_function(side)));
        if sets > 0 {
            self.offer_axiom(
                lit,
                Axiom::SetExtensionality,
                [left, right],
                if sets == 2 { 1 } else { 2 },
                moves,
            );
        }
        if functions > 0 {
            self.offer_axiom(
                lit,
                Axiom::FunctionExtensionality,
                [left, right],
                if functions == 2 { 1 } else { 6 },
                moves,
            );
        }
    }

    /// Offers an axiom, unless it is in force. Its cost is added to the generation of its arguments.
    pub(super) fn offer_axiom(
        &mut self,
        lit: Lit,
        axiom: Axiom,
        arguments: [Term; 2],
        cost: Generation,
        moves: &mut Moves,
    ) {
        let generation = self.generation(arguments[0]).max(self.generation(arguments[1])) + cost;
        if generation <= moves.limit && !self.is_invoked(axiom, arguments) {
            moves.offer(generation, Move::Axiom(lit, axiom, arguments));
        }
    }

    /// Offers a term over nodes, unless an active one is congruent to it.
    fn offer_term(&mut self, op: Op, children: &[Term], generation: Generation, moves: &mut Moves) {
        if generation > moves.limit {
            return;
        }
        self.work += 2;
        let term = self.kernel.terms().node(op, children);
        let is_twin = |search: &Self, other: Term| {
            search.active_terms.get(other.index())
                && search.egraph.shape(other).head == Head::Plain(op)
                && search.egraph.shape(other).children.iter().zip(children).all(|(&a, &b)| {
                    a == b || (search.egraph.contains(b) && search.egraph.same(a, b))
                })
        };
        if !self
            .lookup(term)
            .is_some_and(|node| self.egraph.members(node).any(|other| is_twin(self, other)))
        {
            moves.offer(generation, Move::Introduce(term));
        }
    }

    pub(super) fn offer_split(
        &mut self,
        literal: Literal,
        generation: Generation,
        moves: &mut Moves,
    ) {
        if generation <= moves.limit {
            let lit = self.lit(literal);
            if !self.is_decided(lit) && self.evaluate(lit).is_none() {
                moves.offer(generation, Move::Split(literal));
            }
        }
    }

    /// The costly moves, which try something that nothing asks for.
    pub(super) fn offer_guesses(&mut self, index: &mut Index, moves: &mut Moves) {
        self.offer_coincidences(index, moves);
        self.offer_near_congruences(index, moves);
        self.offer_emptiness(index, moves);
        self.offer_typings(moves);
        self.offer_induction(moves);
        self.offer_products(index, moves);
    }

    /// Where one value is built in two ways, looks at it from both.
    fn offer_coincidences(&mut self, index: &mut Index, moves: &mut Moves) {
        let mut first: FxHashMap<(Term, bool), Term> = FxHashMap::default();
        for term in index.terms.clone() {
            let (op, operands) = self.terms().parts(term);
            let own = self.generation(term);
            if op == Op::Tuple && operands.len() <= 4 {
                self.offer_projections(term, own + 7, moves);
            }
            if op == Op::Filter && own + 5 <= moves.limit {
                self.offer_members(index, term, own + 5, moves);
            }
            if !builds_set(op) && !builds_function(op) {
                continue;
            }
            let other = *first.entry((self.egraph.root(term), builds_set(op))).or_insert(term);
            if other == term || own + 1 > moves.limit {
                continue;
            }
            if builds_set(op) {
                self.offer_members(index, term, own + 1, moves);
                continue;
            }
            self.offer_term(Op::Domain, &[term], own + 1, moves);
            self.offer_term(Op::Len, &[term], own + 3, moves);
            for function in [term, other] {
                match self.terms().op(function) {
                    Op::Tuple => self.offer_projections(function, own + 1, moves),
                    Op::Function => {
                        for &(member, generation) in
                            self.members(index, self.terms().arguments(function)[0]).iter()
                        {
                            self.offer_term(
                                Op::Application,
                                &[function, member],
                                own.max(generation) + 3,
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
        &mut self,
        index: &mut Index,
        set: Term,
        earliest: Generation,
        moves: &mut Moves,
    ) {
        index.limit = moves.limit;
        let cost = earliest - self.generation(set);
        for &(member, generation) in self.members(index, set).iter() {
            let formula = self.kernel.terms().binary(Op::In, member, set);
            self.offer_split(
                !Literal::equation(Term::TRUE, formula),
                earliest.max(generation + cost),
                moves,
            );
        }
    }

    /// Induction, for a goal about every natural number.
    fn offer_induction(&mut self, moves: &mut Moves) {
        let lit = self.formula(self.goal);
        if self.terms().op(self.goal) == Op::Forall
            && moves.limit >= 8
            && !self.is_invoked(Axiom::NaturalInduction, [self.goal; 2])
        {
            for clause in self.axiom(Axiom::NaturalInduction, &[self.goal], 0) {
                moves.offer(8, Move::Clause(!lit, clause));
            }
        }
    }

    fn offer_projections(&mut self, tuple: Term, generation: Generation, moves: &mut Moves) {
        if generation <= moves.limit {
            for (key, _) in self.kernel.terms().fields(tuple).1 {
                self.offer_term(Op::Application, &[tuple, key], generation, moves);
            }
        }
    }

    /// Splits on the equality of arguments, where that would make two terms congruent.
    fn offer_near_congruences(&mut self, index: &Index, moves: &mut Moves) {
        for extensional in [false, true] {
            let cost = if extensional { self.strategy.costs.congruence } else { 0 };
            if cost > moves.limit {
                return;
            }
            let mut likenesses = FxHashMap::default();
            let mut groups: FxHashMap<(Head, Vec<Likeness>), Vec<Term>> = FxHashMap::default();
            for &term in &index.terms {
                let (op, shape) = (self.terms().op(term), self.egraph.shape(term));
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
                    || self.generation(term) + cost > moves.limit
                {
                    continue;
                }
                self.work += 2;
                let key = shape.children.iter().enumerate().map(|(position, &child)| {
                    let class = self.egraph.root(child);
                    // A set or a function is known by its members and its values already.
                    match (op, position) {
                        (Op::In, 1) | (Op::Application, 0) => Likeness::Class(class),
                        _ => *likenesses
                            .entry(class)
                            .or_insert_with(|| self.likeness(class, extensional)),
                    }
                });
                let key: Vec<_> = key.collect();
                if key.iter().all(|part| matches!(part, Likeness::Class(_))) {
                    continue;
                }
                let group = groups.entry((shape.head, key)).or_default();
                group.push(term);
                for &other in group[..group.len() - 1].iter().take(if extensional { 12 } else { 1 })
                {
                    self.offer_congruence(other, term, cost, moves);
                }
            }
        }
        self.offer_binder_congruences(index, moves);
    }

    fn likeness(&self, class: Term, extensional: bool) -> Likeness {
        match self.model_value(class) {
            Some(value) => Likeness::Integer(value),
            None if self
                .egraph
                .constructors(class)
                .iter()
                .any(|&built| self.terms().op(built) == Op::Tuple) =>
            {
                Likeness::Class(class)
            }
            None if extensional && self.is_function(class) => Likeness::Function,
            None if extensional && self.is_set(class) => Likeness::Set,
            None => Likeness::Class(class),
        }
    }

    fn offer_congruence(&mut self, left: Term, right: Term, cost: Generation, moves: &mut Moves) {
        let both_false =
            [left, right].iter().all(|&term| self.egraph.compare(term, Term::TRUE) == Some(false));
        let pairs = self
            .egraph
            .shape(left)
            .children
            .iter()
            .copied()
            .zip(self.egraph.shape(right).children.clone());
        let pairs: Vec<_> = pairs.filter(|&(a, b)| !self.egraph.same(a, b)).collect();
        if both_false
            || self.egraph.same(left, right)
            || pairs.iter().any(|&(a, b)| self.egraph.apart(a, b).is_some())
        {
            return;
        }
        let doubt = if cost > 0 && self.egraph.apart(left, right).is_none() { 2 } else { 0 };
        let generation = self.generation(left).max(self.generation(right)) + cost + doubt;
        for (a, b) in pairs {
            self.offer_split(!Literal::equation(a, b), generation, moves);
        }
    }

    /// `CHOOSE` terms, and applications to operators, whose bodies may agree at every point.
    fn offer_binder_congruences(&mut self, index: &Index, moves: &mut Moves) {
        let binds = |term: &Term| match self.terms().op(*term) {
            Op::Choose => !self.shapes.witnesses.contains(term),
            Op::Name { .. } | Op::SelectSeq => {
                matches!(self.egraph.shape(*term).head, Head::Skeleton(_))
            }
            _ => false,
        };
        let binders: Vec<Term> = index.terms.iter().copied().filter(binds).take(24).collect();
        for (position, &left) in binders.iter().enumerate() {
            for &right in &binders[..position] {
                if self.terms().op(left) == self.terms().op(right) && !self.egraph.same(left, right)
                {
                    let cost = if self.egraph.apart(left, right).is_some() {
                        1
                    } else {
                        self.strategy.costs.congruence + 2
                    };
                    self.offer_axiom(
                        Lit::TRUE,
                        Axiom::BinderCongruence,
                        [right, left],
                        cost,
                        moves,
                    );
                }
            }
        }
    }

    /// Asks of each sequence of length 0 whether it is `<<>>`, if the branch speaks of that.
    fn offer_emptiness(&mut self, index: &Index, moves: &mut Moves) {
        let terms = self.terms();
        let is_empty =
            |&&term: &&Term| terms.op(term) == Op::Tuple && terms.arguments(term).is_empty();
        let Some(&empty) = index.terms.iter().find(is_empty) else {
            return;
        };
        for &length in index.with(Op::Len) {
            if self.egraph.members(length).any(|equal| self.model_value(equal) == Some(0)) {
                let equal = Literal::equation(self.terms().arguments(length)[0], empty);
                self.offer_split(!equal, self.generation(length) + 6, moves);
            }
        }
    }

    /// For comparisons of values not known to be integers: tries to show that they are.
    fn offer_typings(&mut self, moves: &mut Moves) {
        for atom in self.arithmetic.untyped.clone() {
            let typing = self.kernel.terms().is_int(atom);
            self.offer_split(
                !Literal::equation(Term::TRUE, typing),
                self.generation(atom) + 5,
                moves,
            );
        }
        for lit in self.arithmetic.unread.clone() {
            let (op, sides) = self.terms().parts(self.sat.literal(lit).right);
            if op == Op::Less {
                self.offer_axiom(lit, Axiom::Less, [sides[0], sides[1]], 5, moves);
            }
        }
    }
}
