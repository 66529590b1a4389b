//! Valid derivations, altered and offered for false theorems, in certificates with valid hashes.

use fastrand::Rng;

use super::{module, sequents};
use crate::derive;
use checker::Verdict;
use fixtures::load_text;
use format::Kind;
use format::proof::Claim;
use kernel::{ClauseId, Derivation, NewTerm, Rule, Term, check};

/// A theorem, and the replacement that makes it false.
const TWINS: [(&str, &str, &str); 8] = [
    (r"ASSUME NEW a \in Int, NEW b \in Int, a < b PROVE a + 1 <= b", "a < b", "a <= b"),
    (r"ASSUME NEW a \in Int, 0 < 2 * a PROVE 1 <= a", "1 <= a", "2 <= a"),
    (r"ASSUME NEW S, NEW T PROVE S \cap T \subseteq S", r"\cap", r"\cup"),
    (
        r"ASSUME NEW S, NEW f \in [S -> Nat], NEW a \in S PROVE [f EXCEPT ![a] = 7][a] = 7",
        r"a \in S",
        r"a \in Nat",
    ),
    (r"ASSUME NEW s \in Seq(Nat), s # <<>> PROVE Head(s) \in Nat", "s # <<>>", "s # <<1>>"),
    (r"ASSUME [](x = 0) PROVE []((x = 0) \/ (y = 0))", "ASSUME [](x = 0)", "ASSUME <>(x = 0)"),
    (r"ASSUME c = 0 PROVE [](c = 0)", "c", "x"),
    (r"ASSUME <>[](x = 0), []<>(y = 0) PROVE <>(x = 0 /\ y = 0)", "<>[]", "[]<>"),
];

fn body(statement: &str) -> String {
    format!("CONSTANT c VARIABLES x, y\nTHEOREM {statement} OBVIOUS")
}

fn verdict(statement: &str, derivations: &[Option<&Derivation>]) -> Verdict {
    let mut sections = evidence::derivation_sections(derivations);
    sections.push(evidence::section(Kind::ProofClaim, &Claim { line: None }));
    let spec = load_text(&[&module(&body(statement))]);
    host::certificates::recheck(&evidence::certificate(&spec, None, sections)).verdict
}

/// Changes a term, a premise, a coefficient or the order of the rules.
fn mutate(derivation: &mut Derivation, terms: u32, random: &mut Rng) {
    let (count, term) =
        (derivation.rules.len(), Term(random.u32(..terms + derivation.terms.len() as u32)));
    let at = random.usize(..count);
    match (random.u8(..5), &mut derivation.rules[at]) {
        (0, _) => derivation.rules.swap(at, random.usize(..count)),
        (1, _) if !derivation.terms.is_empty() => {
            let position = random.usize(..derivation.terms.len());
            match &mut derivation.terms[position] {
                NewTerm::Node(_, arguments) => random
                    .choice(arguments.iter_mut())
                    .into_iter()
                    .for_each(|argument| *argument = term),
                NewTerm::Numeral(value) => *value += 1,
            }
        }
        (_, Rule::Resolution(chain)) => {
            *random.choice(chain.iter_mut()).unwrap() = ClauseId(random.u32(..2 * count as u32))
        }
        (_, Rule::Next(premise)) => *premise = ClauseId(random.u32(..=at as u32)),
        (_, Rule::Hypothesis(index)) => *index = random.u32(..3),
        (2, Rule::Farkas(weighted, _)) => {
            random.choice(weighted.iter_mut()).unwrap().1.0 += random.i32(-2..3)
        }
        (2, Rule::Equality(links)) => random.choice(links.iter_mut()).unwrap().given ^= true,
        (_, rule) => random.choice(rule.terms_mut()).into_iter().for_each(|own| *own = term),
    }
}

#[test]
fn no_mutation_of_a_derivation_proves_its_false_twin() {
    let mut random = Rng::with_seed(17);
    for (statement, old, new) in TWINS {
        let (valid, twin) = (sequents(&body(statement)).remove(0), statement.replace(old, new));
        let (derivation, invalid) =
            (derive(&valid, 1).expect(statement), sequents(&body(&twin)).remove(0));
        assert_eq!(verdict(statement, &[Some(&derivation)]), Verdict::Ok, "{statement}");
        assert_eq!(verdict(&twin, &[Some(&derivation)]), Verdict::Rejected, "{twin}");
        for round in 0..2000 {
            let mut mutant = derivation.clone();
            (0..random.u8(1..4))
                .for_each(|_| mutate(&mut mutant, invalid.terms.len() as u32, &mut random));
            assert!(check(invalid.clone(), &mutant).is_err(), "{twin}: {mutant:?}");
            if round % 200 == 0 {
                assert_eq!(verdict(&twin, &[Some(&mutant)]), Verdict::Rejected, "{twin}");
            }
        }
    }
}

#[test]
fn a_hypothesis_that_holds_now_cannot_stand_for_one_that_holds_always() {
    let mut sequent = sequents("VARIABLE x\nTHEOREM T == x = 0\nTHEOREM [](x = 0) BY T").remove(0);
    let derivation = derive(&sequent, 1).unwrap();
    sequent.hypotheses[0].1 = kernel::Modality::Now;
    assert!(check(sequent, &derivation).is_err());
}

#[test]
fn a_certificate_has_one_entry_for_each_obligation() {
    let derivation = derive(&sequents(&body("TRUE")).remove(0), 1).unwrap();
    assert_eq!(verdict("TRUE", &[None]), Verdict::Incomplete);
    assert_eq!(verdict("TRUE", &[]), Verdict::Rejected);
    assert_eq!(verdict("TRUE", &[Some(&derivation); 2]), Verdict::Rejected);
}
