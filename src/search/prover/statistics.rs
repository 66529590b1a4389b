//! Untrusted. The work of each technique, which budgets limit and `prove --stats` prints.

use serde_json::Value;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Technique {
    Terms,
    Sat,
    Tableau,
    Equality,
    Theory,
    Matching,
    Instances,
    Schemas,
    Guesses,
    Arithmetic,
    Temporal,
}

#[derive(Clone, Copy)]
pub(super) enum Count {
    Terms,
    Decisions,
    Conflicts,
    Searches,
    Rounds,
    Explanations,
    Axioms,
    Meetings,
    Matches,
    Instances,
    Operators,
    GuessedAxioms,
    GuessedSplits,
    GuessedTerms,
    Systems,
    Refutations,
    TemporalSearches,
    Latches,
}

const TECHNIQUES: [(Technique, &str); 11] = [
    (Technique::Terms, "terms"),
    (Technique::Sat, "sat"),
    (Technique::Tableau, "tableau"),
    (Technique::Equality, "equality"),
    (Technique::Theory, "theory"),
    (Technique::Matching, "matching"),
    (Technique::Instances, "instances"),
    (Technique::Schemas, "schemas"),
    (Technique::Guesses, "guesses"),
    (Technique::Arithmetic, "arithmetic"),
    (Technique::Temporal, "temporal"),
];

/// Each count, the technique that it is shown with, and its name there.
const COUNTS: [(Count, Technique, &str); 18] = [
    (Count::Terms, Technique::Terms, "made"),
    (Count::Decisions, Technique::Sat, "decisions"),
    (Count::Conflicts, Technique::Sat, "conflicts"),
    (Count::Searches, Technique::Tableau, "searches"),
    (Count::Rounds, Technique::Tableau, "rounds"),
    (Count::Explanations, Technique::Equality, "explanations"),
    (Count::Axioms, Technique::Theory, "axioms"),
    (Count::Meetings, Technique::Theory, "meetings"),
    (Count::Matches, Technique::Matching, "matches"),
    (Count::Instances, Technique::Instances, "made"),
    (Count::Operators, Technique::Schemas, "operators"),
    (Count::GuessedAxioms, Technique::Guesses, "axioms"),
    (Count::GuessedSplits, Technique::Guesses, "splits"),
    (Count::GuessedTerms, Technique::Guesses, "terms"),
    (Count::Systems, Technique::Arithmetic, "systems"),
    (Count::Refutations, Technique::Arithmetic, "refutations"),
    (Count::TemporalSearches, Technique::Temporal, "searches"),
    (Count::Latches, Technique::Temporal, "latches"),
];

#[derive(Default)]
pub(super) struct Statistics {
    work: [u64; TECHNIQUES.len()],
    /// The sum of `work`, which the search asks for at every step.
    total: u64,
    counts: [u64; COUNTS.len()],
}

impl Statistics {
    pub(super) fn charge(&mut self, technique: Technique, units: u64) {
        self.work[technique as usize] += units;
        self.total += units;
    }

    pub(super) fn count(&mut self, count: Count, times: u64) {
        self.counts[count as usize] += times;
    }

    pub(super) fn total(&self) -> u64 {
        self.total
    }

    pub(super) fn add(&mut self, other: &Self) {
        self.work.iter_mut().zip(other.work).for_each(|(ours, theirs)| *ours += theirs);
        self.counts.iter_mut().zip(other.counts).for_each(|(ours, theirs)| *ours += theirs);
        self.total += other.total;
    }

    fn counts_of(&self, technique: Technique) -> impl Iterator<Item = (&'static str, u64)> {
        let own = COUNTS.into_iter().filter(move |row| row.1 == technique);
        own.map(|(count, _, name)| (name, self.counts[count as usize]))
    }

    pub(super) fn table(&self) -> String {
        let mut lines = vec![format!("{:<10}  {:>12}  share  counts", "technique", "work")];
        for (technique, name) in TECHNIQUES {
            let work = self.work[technique as usize];
            let share = 100.0 * work as f64 / self.total.max(1) as f64;
            let counts: Vec<_> =
                self.counts_of(technique).map(|(name, times)| format!("{times} {name}")).collect();
            lines.push(format!("{name:<10}  {work:>12}  {share:>4.0}%  {}", counts.join(", ")));
        }
        lines.push(format!("{:<10}  {:>12}", "total", self.total));
        lines.join("\n")
    }

    pub(super) fn json(&self) -> Value {
        let entry = |(technique, name): (Technique, &'static str)| {
            let work = ("work", self.work[technique as usize]);
            (name, self.counts_of(technique).chain([work]).collect::<Value>())
        };
        TECHNIQUES.into_iter().map(entry).collect()
    }
}
