//! Untrusted. From what is relevant to a goal, to what one `BY` cites.

use rustc_hash::FxHashSet;

use super::{Survey, definitions, reach};
use crate::formula::{NameId, head, name_of};
use crate::goal::{Known, Standing};
use crate::scope::{Fact, FactIndex};
use crate::tuning::cap;
use kernel::{Level, Op};

/// A way to choose.
#[derive(Clone, Copy)]
pub(crate) struct Plan {
    pub(crate) depth: Depth,
    /// How many of the most relevant theorems about the specification are cited.
    pub(crate) theorems: usize,
    /// Likewise of the general ones.
    pub(crate) general: usize,
    pub(crate) folded: Folded,
}

/// Which definitions are unfolded.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Depth {
    /// Only the predicates that list other predicates.
    Lists,
    /// Those too that are neither actions nor predicates, as far as the formulas reach them.
    Terms,
    /// All but the invariants that the goal does not mention. Types are always unfolded.
    Focus,
    /// Those invariants too.
    Invariants,
    /// The conjectured ones too.
    Conjectures,
}

/// Which definitions stay folded, so that theorems about them apply.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Folded {
    Nothing,
    /// Those by choice or recursion that any theorem mentions.
    Implicit,
    /// Also the operators of the cited theorems that are not formulas, unless they are built on
    /// others of those. And all actions, if those theorems assume one.
    Innermost,
    /// All those operators.
    Operators,
    /// All that the cited theorems mention, but for types.
    Vocabulary,
}

/// What a `BY` makes usable.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Selection {
    /// Indices into [`Goal::known`].
    pub(crate) known: Vec<usize>,
    pub(crate) facts: Vec<FactIndex>,
    pub(crate) definitions: Vec<NameId>,
}

/// One more fact or invariant than a plan has.
#[derive(Clone, Copy)]
pub(crate) enum Extra {
    Fact(FactIndex),
    Invariant(NameId),
}

impl Survey<'_> {
    pub(crate) fn is_within(&self, depth: Depth, name: NameId) -> bool {
        match depth {
            _ if self.goal.spent.contains(&name) => false,
            Depth::Lists => self.lists.contains(&name),
            Depth::Terms => {
                let (terms, own) = (&*self.goal.terms, &self.goal.terms.names[name as usize]);
                let is_formula =
                    own.body.is_some_and(|it| self.scope.is_boolean(terms, terms.open(it).1));
                let is_assumed = self.scope.is_predicate(terms, name)
                    || (is_formula && own.level == Level::Action);
                !is_assumed
                    || self.lists.contains(&name)
                    || self.wanted.iter().any(|&it| name_of(it) == Some(name))
            }
            Depth::Focus => !self.invariants.contains(&name) && !self.conjectures.contains(&name),
            Depth::Invariants => !self.conjectures.contains(&name),
            Depth::Conjectures => true,
        }
    }

    /// The theorems and the invariants that are worth trying one by one, the likeliest first.
    pub(crate) fn extras(&self) -> Vec<Extra> {
        let invariants = self.invariants.iter().chain(&self.conjectures);
        let facts = |facts: &[FactIndex], count| {
            Vec::from_iter(facts.iter().take(count).map(|&it| Extra::Fact(it)))
        };
        let kinds = [
            facts(&self.theorems, cap::EXTRAS),
            Vec::from_iter(invariants.map(|&name| Extra::Invariant(name))),
            facts(&self.general, cap::EXTRAS / 2),
            facts(&self.arithmetic, 1),
        ];
        (0..cap::EXTRAS)
            .flat_map(|rank| kinds.iter().filter_map(move |it| it.get(rank)))
            .copied()
            .collect()
    }

    /// The theorems whose instances are worth looking for.
    pub(crate) fn lemmas(&self) -> impl Iterator<Item = FactIndex> {
        let own = self
            .theorems
            .iter()
            .take(cap::LEMMAS[0])
            .chain(self.general.iter().take(cap::LEMMAS[1]));
        own.copied().filter(|&index| !self.scope.facts[index].is_primed)
    }

    pub(crate) fn cites_theorem(&self, selection: &Selection) -> bool {
        selection.facts.iter().any(|fact| !self.assumptions.contains(fact))
    }

    pub(crate) fn select(&self, plan: Plan, extra: Option<Extra>) -> Selection {
        let (scope, goal, terms) = (self.scope, self.goal, &*self.goal.terms);
        let mut theorems = Vec::from_iter(
            (self
                .theorems
                .iter()
                .take(plan.theorems)
                .chain(self.general.iter().take(plan.general)))
            .copied(),
        );
        let mut woken = Vec::new();
        match extra {
            Some(Extra::Fact(fact)) if !theorems.contains(&fact) => theorems.push(fact),
            Some(Extra::Invariant(name)) => {
                woken = [vec![name], scope.members(terms, name)].concat()
            }
            _ => {}
        }
        let is_useful = |known: &Known| match known.standing {
            Standing::Given | Standing::Spent => true,
            _ if terms.level(known.formula) == Level::Action => {
                !theorems.is_empty() || plan.depth >= Depth::Invariants
            }
            _ => {
                head(terms, known.formula).is_some()
                    || scope.gives_types(terms, known.formula)
                    || plan.depth >= Depth::Invariants
            }
        };
        let known = Vec::from_iter((0..goal.known.len()).filter(|&at| is_useful(&goal.known[at])));
        let mut facts = [&self.assumptions[..], &theorems].concat();
        facts.sort_unstable();

        let of_facts = |facts: &[FactIndex]| {
            let facts = facts.iter().map(|&index| -> &Fact { &scope.facts[index] });
            Vec::from_iter(facts.flat_map(|fact| fact.symbols.iter().copied()))
        };
        let described = [&theorems[..], &goal.applied].concat();
        let vocabulary: FxHashSet<_> =
            of_facts(&described).into_iter().filter_map(name_of).collect();
        let is_operator = |name: NameId| {
            let own = &terms.names[name as usize];
            vocabulary.contains(&name)
                && !own.parameters.is_empty()
                && own.body.is_some_and(|body| !scope.is_boolean(terms, terms.open(body).1))
        };
        let is_innermost = |name: NameId| {
            let inside = reach(scope, goal, scope.inside(terms, name).iter().copied(), |_| true);
            !inside
                .into_iter()
                .filter_map(name_of)
                .any(|it| is_operator(it) && !scope.is_general(it))
        };
        let assumes_action =
            described.iter().flat_map(|&it| &scope.facts[it].actions).any(|it| !it.1);
        let enters = |name: NameId| {
            let (own, op) = (&terms.names[name as usize], Op::Name { index: name, primed: false });
            let is_near = [false, true].iter().any(|&it| self.weights.contains_key(&(op, it)));

            let is_described = is_near && vocabulary.contains(&name);
            let stays = match plan.folded {
                Folded::Nothing => false,
                _ if scope.is_implicit(terms, name)
                    && scope.frequency.contains_key(&(op, false)) =>
                {
                    true
                }
                Folded::Implicit => false,
                Folded::Innermost if own.level == Level::Action => {
                    assumes_action
                        && own.body.is_some_and(|it| scope.is_boolean(terms, terms.open(it).1))
                }
                Folded::Innermost => is_near && is_operator(name) && is_innermost(name),
                Folded::Operators => is_near && is_operator(name),
                Folded::Vocabulary => {
                    is_described
                        && !self.types.contains(&name)
                        && !self.lists.contains(&name)
                        && (own.level > Level::Constant || !own.parameters.is_empty())
                }
            };
            // The other actions, and other invariants, are of no use unless they are known.
            let is_alien =
                !is_near && (own.level >= Level::Action || scope.is_predicate(terms, name));
            woken.contains(&name) || (self.is_within(plan.depth, name) && !stays && !is_alien)
        };
        let roots = known.iter().flat_map(|&at| &self.known[at]).chain(&self.wanted).copied();
        let definitions = definitions(scope, goal, roots.chain(of_facts(&facts)), enters);
        Selection { known, facts, definitions }
    }
}
