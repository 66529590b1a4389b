//! Untrusted. Rules that open the quantifiers of a temporal step, so that it becomes propositional.
//!
//! A quantifier around a temporal formula gets a witness, or instances at the likely members of its
//! bound. So does any other quantifier over one of those bounds.

use rustc_hash::FxHashSet;

use super::shape::{is_connective, subterms};
use super::tuning::cap;
use kernel::{Axiom, Level, Link, Literal, Op, Rule, Term, Terms};

/// A formula, and the truth value at which it is of use to the refutation.
type Signed = (Term, bool);

struct Grounding<'a> {
    terms: &'a mut Terms,
    rules: Vec<Rule>,
    /// The bounds of the temporal quantifiers.
    bounds: FxHashSet<Option<Term>>,
    seen: FxHashSet<Signed>,
    /// The formulas under the connectives, in the order met.
    atoms: Vec<Term>,
    universals: Vec<Signed>,
    /// Those that stand for a quantifier around `[]`, where a value that changes cannot go.
    commuted: FxHashSet<Term>,
    witnesses: Vec<Term>,
    /// Each universal formula, with those of its instances that the rules have.
    made: FxHashSet<(Term, Term)>,
}

/// A formula that instances of some nested quantifiers lead to.
struct Instance {
    rules: Vec<Rule>,
    formula: Term,
    /// Whether a witness or a listed element asks for it.
    is_sure: bool,
}

pub(super) fn rules(terms: &mut Terms, premises: &[Literal]) -> Vec<Rule> {
    let quantifiers = subterms(terms, premises.iter().map(|literal| literal.right)).into_iter();
    let temporal = quantifiers.filter(|&term| {
        matches!(terms.op(term), Op::Forall | Op::Exists) && terms.level(term) == Level::Temporal
    });
    let bounds: FxHashSet<_> = temporal.map(|term| parts(terms, term).0).collect();
    if bounds.is_empty() {
        return Vec::new();
    }
    let (rules, seen, atoms, universals, commuted, witnesses, made) = Default::default();
    let mut grounding =
        Grounding { terms, rules, bounds, seen, atoms, universals, commuted, witnesses, made };
    for literal in premises.iter().filter(|literal| literal.left == Term::TRUE) {
        grounding.visit(literal.right, literal.positive);
    }
    for _ in 0..cap::GROUNDING_ROUNDS {
        for (universal, sign) in grounding.universals.clone() {
            grounding.instantiate(universal, sign);
        }
    }
    grounding.rules
}

/// The bound of a quantifier, if it has a closed one, and the rest of its body.
fn parts(terms: &Terms, quantifier: Term) -> (Option<Term>, Term) {
    let (_, body) = terms.open(terms.arguments(quantifier)[0]);
    let connective = if terms.op(quantifier) == Op::Forall { Op::Implies } else { Op::And };
    if let &[guard, rest] = terms.arguments(body)
        && (terms.op(body), terms.op(guard)) == (connective, Op::In)
        && let &[element, set] = terms.arguments(guard)
        && matches!(terms.op(element), Op::Bound { index: 0, .. })
        && terms.is_closed(set)
    {
        return (Some(set), rest);
    }
    (None, body)
}

impl Grounding<'_> {
    fn axiom(&mut self, axiom: Axiom, arguments: &[Term]) {
        self.rules.push(Rule::Axiom(axiom, arguments.into()));
    }

    fn visit(&mut self, formula: Term, sign: bool) {
        if self.rules.len() > cap::GROUNDING_RULES || !self.seen.insert((formula, sign)) {
            return;
        }
        let (op, operands) = self.terms.parts(formula);
        for (position, &operand) in operands.iter().enumerate() {
            match (op, position) {
                (Op::Not, _) | (Op::Implies, 0) => self.visit(operand, !sign),
                (Op::And | Op::Or | Op::Implies | Op::Always, _) | (Op::If, 1..) => {
                    self.visit(operand, sign);
                }
                (Op::Equivalent | Op::If, _) => {
                    self.visit(operand, true);
                    self.visit(operand, false);
                }
                _ => {}
            }
        }
        match op {
            Op::Always if !sign && self.terms.level(operands[0]) == Level::Temporal => {
                self.distribute(operands[0]);
            }
            Op::Forall | Op::Exists if self.bounds.contains(&parts(self.terms, formula).0) => {
                self.commute(formula, sign);
                if sign == (op == Op::Forall) {
                    self.universals.push((formula, sign));
                } else {
                    self.witness(formula, sign);
                }
            }
            _ if !is_connective(op) => self.atoms.push(formula),
            _ => {}
        }
    }

    /// `\A x : G => F`, with `rest` for `F`.
    fn requantify(&mut self, bound: Option<Term>, rest: Term) -> Term {
        match bound {
            Some(set) => self.terms.bind_in(Op::Forall, set, rest),
            None => self.terms.bind(Op::Forall, rest),
        }
    }

    /// From a false `[]\A x : F` to `\A x : []F`, whose witness is one constant.
    fn distribute(&mut self, formula: Term) {
        if self.terms.op(formula) == Op::Forall {
            let (bound, rest) = parts(self.terms, formula);
            let always = self.terms.unary(Op::Always, rest);
            let outside = self.requantify(bound, always);
            self.axiom(Axiom::Barcan, &[formula]);
            self.visit(outside, false);
        }
    }

    /// From a true `\A x : []F` to `[]\A x : F`, which stays true and takes any value.
    fn commute(&mut self, formula: Term, sign: bool) {
        let (bound, rest) = parts(self.terms, formula);
        if sign && (self.terms.op(formula), self.terms.op(rest)) == (Op::Forall, Op::Always) {
            let inside = self.requantify(bound, self.terms.arguments(rest)[0]);
            self.axiom(Axiom::Barcan, &[inside]);
            self.commuted.insert(inside);
            self.visit(inside, true);
        }
    }

    /// The body of `quantifier` at `value`, with and without its bound.
    fn at(&mut self, quantifier: Term, value: Term) -> Option<(Term, Term)> {
        let body = self.terms.apply(self.terms.arguments(quantifier)[0], &[value]).ok()?;
        let is_bounded = parts(self.terms, quantifier).0.is_some();
        Some((body, if is_bounded { self.terms.arguments(body)[1] } else { body }))
    }

    fn listed(&self, quantifier: Term) -> Option<(Term, Vec<Term>)> {
        let set = parts(self.terms, quantifier).0?;
        (self.terms.op(set) == Op::Enumeration).then(|| (set, self.terms.arguments(set).into()))
    }

    fn witness(&mut self, quantifier: Term, sign: bool) {
        let Some(choice) = self.terms.witness(quantifier) else { return };
        let values = [choice, self.terms.unary(Op::Now, choice)];
        let found = values.into_iter().find_map(|it| Some((it, self.at(quantifier, it)?)));
        let Some((value, (body, rest))) = found else { return };
        self.axiom(Axiom::Witness, &[quantifier]);
        self.witnesses.push(value);
        self.visit(body, sign);
        let Some((set, elements)) = self.listed(quantifier) else { return };
        self.axiom(Axiom::Member, &[value, set]);
        for element in elements {
            if let Some((_, other)) = self.at(quantifier, element) {
                self.replace([value, element], [rest, other]);
                self.replace([element, value], [other, rest]);
                self.visit(other, sign);
            }
        }
    }

    /// If the two `values` are equal, then the atom of the first formula gives that of the second.
    fn replace(&mut self, values: [Term; 2], formulas: [Term; 2]) {
        let [from, to] = formulas.map(|mut formula| {
            while self.terms.op(formula) == Op::Not {
                formula = self.terms.arguments(formula)[0];
            }
            match (self.terms.op(formula), self.terms.arguments(formula)) {
                (Op::Equal, &[left, right]) => [left, right],
                _ => [Term::TRUE, formula],
            }
        });
        let links = [
            (values, true),
            ([from[0], to[0]], false),
            ([from[1], to[1]], false),
            (from, true),
            (to, false),
        ];
        let links = links.map(|([left, right], given)| Link { left, right, given });
        self.rules.push(Rule::Equality(links.into()));
    }

    /// Takes the instances that are sure to matter, and of the others those with fewest new atoms.
    fn instantiate(&mut self, universal: Term, sign: bool) {
        let instances = self.instances(universal, &mut { cap::GROUNDING_RULES });
        let novelty = |instance: &Instance| {
            let is_new =
                |&term: &Term| [true, false].iter().all(|&it| !self.seen.contains(&(term, it)));
            let is_atom = |&term: &Term| {
                let op = self.terms.op(term);
                let is_call =
                    matches!(op, Op::Name { .. }) && !self.terms.arguments(term).is_empty();
                !is_connective(op) && (op.is_boolean() || is_call)
            };
            subterms(self.terms, [instance.formula])
                .into_iter()
                .filter(is_atom)
                .filter(is_new)
                .count()
        };
        let novelties = Vec::from_iter(instances.iter().map(novelty));
        let least = novelties.iter().copied().min();
        for (instance, novelty) in instances.into_iter().zip(novelties) {
            if (instance.is_sure || Some(novelty) == least)
                && self.rules.len() <= cap::GROUNDING_RULES
                && self.made.insert((universal, instance.formula))
            {
                self.rules.extend(instance.rules);
                self.visit(instance.formula, sign);
            }
        }
    }

    /// Each value tried takes some `fuel`, since nested quantifiers multiply them.
    fn instances(&mut self, quantifier: Term, fuel: &mut usize) -> Vec<Instance> {
        let (bound, listed) = (parts(self.terms, quantifier).0, self.listed(quantifier));
        let terms = &*self.terms;
        let mut values = match (&listed, bound) {
            (Some((_, elements)), _) => elements.clone(),
            (None, Some(set)) => {
                let members = self.atoms.iter().filter(|&&atom| terms.op(atom) == Op::In);
                let sides = members.map(|&atom| terms.arguments(atom));
                sides.filter(|sides| sides[1] == set).map(|sides| sides[0]).collect()
            }
            (None, None) => {
                let mut constants = subterms(terms, self.atoms.iter().copied());
                constants.retain(|&it| {
                    matches!(terms.op(it), Op::Name { .. })
                        && terms.is_constant(it)
                        && terms.arguments(it).is_empty()
                });
                [self.witnesses.clone(), constants].concat()
            }
        };
        let mut seen = FxHashSet::default();
        let is_commuted = self.commuted.contains(&quantifier);
        values.retain(|&it| seen.insert(it) && !(is_commuted && terms.is_constant(it)));
        values.truncate(cap::GROUNDING_VALUES);
        let mut instances = Vec::new();
        for value in values {
            let Some(left) = fuel.checked_sub(1) else { break };
            *fuel = left;
            let Some((_, formula)) = self.at(quantifier, value) else { continue };
            let mut rules = vec![Rule::Axiom(Axiom::Instance, vec![quantifier, value])];
            rules.extend(listed.as_ref().map(|it| Rule::Axiom(Axiom::Member, vec![value, it.0])));
            let is_sure = listed.is_some() || self.witnesses.contains(&value);
            if self.terms.op(formula) != self.terms.op(quantifier) {
                instances.push(Instance { rules, formula, is_sure });
            } else {
                instances.extend(self.instances(formula, fuel).into_iter().map(|inner| Instance {
                    rules: [rules.clone(), inner.rules].concat(),
                    is_sure: is_sure && inner.is_sure,
                    ..inner
                }));
            }
        }
        instances
    }
}
