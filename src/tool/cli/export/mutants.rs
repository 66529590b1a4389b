//! Untrusted. Random alterations of a derivation, on which two checkers must agree.

use fastrand::Rng;
use serde::de::DeserializeOwned;

use super::trial::Trial;
use kernel::{ClauseId, Derivation, NewTerm, Rule, Sequent, Term};

/// How many random instances of axioms are tried, in search of one that applies.
const ATTEMPTS: usize = 100;

/// A copy with one term or one rule altered, or with its rules replaced by one axiom. Nearly any
/// change spoils some later resolution, which would hide what the altered rule itself did. So most
/// copies stop at an altered rule.
pub(super) fn of(derivation: &Derivation, sequent: &Sequent, random: &mut Rng) -> Derivation {
    let mut mutant = derivation.clone();
    let first = sequent.terms.len() as u32;
    let terms = first + mutant.terms.len() as u32;
    match random.u8(..6) {
        0 | 1 if terms > first => {
            let number = random.u32(first..terms);
            let index = (number - first) as usize;
            alter_term(&mut mutant.terms[index], number, random);
            if random.bool() {
                mutant.terms.truncate(index + 1);
                keep_one_axiom(&mut mutant, sequent, Some(Term(number)), random);
            }
        }
        2 => keep_one_axiom(&mut mutant, sequent, None, random),
        _ if !mutant.rules.is_empty() => {
            let index = random.usize(..mutant.rules.len());
            alter_rule(&mut mutant.rules[index], terms, random);
            if random.u8(..4) != 0 {
                mutant.rules.truncate(index + 1);
            }
        }
        _ => {}
    }
    mutant
}

/// Puts an axiom in place of all the rules. It is about `subject`, or else about any term.
fn keep_one_axiom(
    mutant: &mut Derivation,
    sequent: &Sequent,
    subject: Option<Term>,
    random: &mut Rng,
) {
    mutant.rules.clear();
    let Some(mut trial) = Trial::of(sequent, mutant) else { return };
    let kinds = trial.terms_by_operator();
    let pick = |random: &mut Rng| random.choice(&kinds).and_then(|it| random.choice(it)).copied();
    // Half the axioms apply to anything, and would crowd out those that look at a term's shape.
    let needs_shape = random.bool();
    for _ in 0..random.usize(1..=ATTEMPTS) {
        let (Some(axiom), Some(one), Some(other)) =
            (any(random), subject.or_else(|| pick(random)), pick(random))
        else {
            return;
        };
        let arguments = match random.u8(..4) {
            0 => vec![one, other],
            1 => vec![other, one],
            _ => vec![one],
        };
        let plain = Rule::Axiom(axiom, vec![Term::TRUE; arguments.len()]);
        mutant.rules = vec![Rule::Axiom(axiom, arguments)];
        if trial.apply(&mutant.rules[0]).is_some()
            && !(needs_shape && trial.apply(&plain).is_some())
        {
            return;
        }
    }
}

fn alter_term(term: &mut NewTerm, terms: u32, random: &mut Rng) {
    match term {
        NewTerm::Numeral(value) => *value += nudge(random),
        NewTerm::Node(op, arguments) => match random.u8(..3) {
            0 => *op = any(random).unwrap_or(*op),
            1 if !arguments.is_empty() => alter_list(arguments, random),
            _ => replace_one(arguments.iter_mut().collect(), terms, random),
        },
    }
}

fn alter_rule(rule: &mut Rule, terms: u32, random: &mut Rng) {
    let choice = random.u8(..4);
    match rule {
        Rule::Hypothesis(index) => *index = near(*index, random),
        Rule::NegatedGoal => *rule = Rule::Hypothesis(random.u32(..3)),
        Rule::Axiom(axiom, _) if choice < 2 => *axiom = any(random).unwrap_or(*axiom),
        Rule::Equality(links) if choice == 0 => alter_list(links, random),
        Rule::Equality(links) if choice == 1 && !links.is_empty() => {
            let index = random.usize(..links.len());
            links[index].given ^= true;
        }
        Rule::Farkas(formulas, _) if choice < 2 && !formulas.is_empty() => {
            let index = random.usize(..formulas.len());
            formulas[index].1.0 += nudge(random);
        }
        Rule::Resolution(clauses) if choice == 0 => alter_list(clauses, random),
        Rule::Resolution(clauses) if !clauses.is_empty() => {
            let index = random.usize(..clauses.len());
            match choice {
                1 => *rule = Rule::Next(clauses[index]),
                _ => clauses[index] = ClauseId(near(clauses[index].0, random)),
            }
        }
        Rule::Next(clause) => clause.0 = near(clause.0, random),
        Rule::Induction { preserved, implied, .. } if choice < 2 => {
            let clause = if choice == 0 { preserved } else { implied };
            clause.0 = near(clause.0, random);
        }
        _ => replace_one(rule.terms_mut(), terms, random),
    }
}

fn replace_one(places: Vec<&mut Term>, terms: u32, random: &mut Rng) {
    if let Some(place) = random.choice(places) {
        place.0 = if random.bool() { near(place.0, random) } else { random.u32(..=terms) };
    }
}

/// Drops, repeats or moves an item.
fn alter_list<T: Copy>(items: &mut Vec<T>, random: &mut Rng) {
    if items.is_empty() {
        return;
    }
    let (one, other) = (random.usize(..items.len()), random.usize(..items.len()));
    match random.u8(..3) {
        0 => _ = items.remove(one),
        1 => items.insert(other, items[one]),
        _ => items.swap(one, other),
    }
}

fn near(number: u32, random: &mut Rng) -> u32 {
    number.wrapping_add_signed(nudge(random))
}

fn nudge(random: &mut Rng) -> i32 {
    random.i32(1..4) * if random.bool() { 1 } else { -1 }
}

/// Some variant, with small fields. Decoding finds it, so that no list of variants can fall behind.
fn any<T: serde::Serialize + DeserializeOwned>(random: &mut Rng) -> Option<T> {
    (0..64).find_map(|_| {
        let bytes = [random.u8(..128), random.u8(..3), random.u8(..2)];
        (1..=bytes.len()).find_map(|length| format::codec::decode(&bytes[..length]).ok())
    })
}
