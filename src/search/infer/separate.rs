//! Untrusted. The cheapest lemmas that hold in every example, and fail in one given state.
//!
//! Bind a frame's variables in that state. A lemma is then some of the literals that are true there,
//! such that one is false under each binding in each example: a hitting set. The examples are many, so
//! only those that have refuted an earlier candidate are kept as rows of bits. The search branches on
//! the row that leaves the least choice, and tests a candidate on all the examples.

use rustc_hash::FxHashSet;

use checker::reference::Value;
use language::Monitor;

use crate::atoms::{Frame, Row, Table};
use crate::examples::Examples;
use crate::instance::Instance;
use crate::lemma::Lemma;
use crate::term::{Scene, Term};
use crate::tuning::{budget, cap, cost};
use crate::vocabulary::Vocabulary;

pub(crate) struct Separator<'a> {
    vocabulary: &'a Vocabulary,
    frames: Vec<Frame>,
    /// For each frame that has been used: its literals, and those that are false in some examples.
    tables: Vec<Option<(Table, Vec<Row>)>>,
    pub(crate) examples: Examples<'a>,
    /// The outlines of lemmas that are never to be found again.
    pub(crate) banned: Vec<Vec<Term>>,
    /// Whether to do without the literals that [are particular](Term::is_particular).
    pub(crate) is_general: bool,
    pub(crate) work: u64,
}

/// What is known of one frame while one state is separated.
struct Problem {
    /// The true literals, under each binding that may yet give a lemma.
    bindings: Vec<Row>,
    /// The false literals in the nearest example, and then the frame's own rows.
    rows: Vec<Row>,
}

impl<'a> Separator<'a> {
    pub(crate) fn new(vocabulary: &'a Vocabulary, instances: &'a [Instance<'a>]) -> Self {
        let (frames, examples) = (Frame::all(vocabulary), Examples::new(instances));
        let tables = frames.iter().map(|_| None).collect();
        Self {
            vocabulary,
            frames,
            tables,
            examples,
            banned: Vec::new(),
            is_general: false,
            work: 0,
        }
    }

    /// Some lemmas of the least cost, and of the next. `near` is an example that is much like `state`.
    pub(crate) fn lemmas(
        &mut self,
        instance: &Instance,
        [state, near]: [&[Value]; 2],
        effort: u32,
    ) -> Vec<Lemma> {
        let start = self.work;
        let (mut limit, monitor) = (
            self.work.saturating_add(budget::SEPARATION * u64::from(effort)),
            &instance.machine.model.spec.monitor,
        );
        let mut problems = Vec::from_iter(self.frames.iter().map(|_| None));
        let mut lemmas = Vec::new();
        for level in cost::ATOM..=cost::MOST {
            let mut found = Vec::new();
            for (at, frame) in self.frames.iter().enumerate() {
                // Each variable needs a place in some literal.
                let least = cost::ATOM.max(frame.domains().len() as u32);
                if frame.cost() + least > level || self.work > limit || monitor.is_cancelled() {
                    continue;
                }
                let (table, known) = self.tables[at].get_or_insert_with(|| {
                    (Table::new(self.vocabulary, frame, self.examples.instances), Vec::new())
                });
                let Problem { bindings, rows } = problems[at].get_or_insert_with(|| {
                    let mut rows = rows_of(table, &mut instance.scene(near), false, &mut self.work);
                    rows.extend(known.iter().cloned());
                    let mut bindings =
                        rows_of(table, &mut instance.scene(state), true, &mut self.work);
                    if self.is_general {
                        bindings.iter_mut().for_each(|row| *row = table.general(row));
                    }
                    Problem { bindings, rows }
                });
                let (examples, banned, work) = (&mut self.examples, &self.banned, &mut self.work);
                let (cube, found) = (Vec::new(), &mut found);
                let cheaper = &lemmas;
                let mut cover = Cover {
                    table,
                    known,
                    rows,
                    examples,
                    banned,
                    cube,
                    level,
                    cheaper,
                    found,
                    work,
                    limit,
                    monitor,
                };
                bindings.retain(|binding| cover.search(binding, level - frame.cost()));
            }
            let is_last = !lemmas.is_empty();
            lemmas.extend(found);
            if is_last {
                break;
            } else if !lemmas.is_empty() {
                limit = limit.min(self.work + budget::AFTERTHOUGHT.max(self.work - start));
            }
        }
        lemmas
    }
}

/// The literals that have the value `wanted`, under each binding. In the state to exclude, variables
/// over one set ascend: a lemma for another order, or for equal values, is found in another way.
fn rows_of(table: &Table, scene: &mut Scene, wanted: bool, work: &mut u64) -> Vec<Row> {
    let (domains, mut rows, mut seen) = (&table.domains, Vec::new(), FxHashSet::default());
    let is_free = |slot: usize| !domains.iter().any(|domain| domain.mentions(slot));
    let twins = (1..domains.len()).filter(|&at| domains[at - 1] == domains[at]);
    let twins = Vec::from_iter(twins.filter(|&at| is_free(at - 1) && is_free(at)));
    let mut left = cap::BINDINGS;
    scene.any_binding(domains, 0, &mut |scene| {
        if twins.iter().all(|&at| scene.bound[at - 1] < scene.bound[at]) {
            rows.extend(
                Some(table.row(scene, wanted, work)).filter(|row| seen.insert(row.clone())),
            );
            left -= 1;
        }
        left == 0
    });
    rows
}

/// The search for hitting sets in one frame, at one cost.
struct Cover<'s, 'a> {
    table: &'s Table,
    known: &'s mut Vec<Row>,
    rows: &'s mut Vec<Row>,
    examples: &'s mut Examples<'a>,
    banned: &'s [Vec<Term>],
    /// The literals that have been chosen.
    cube: Vec<usize>,
    level: u32,
    cheaper: &'s [Lemma],
    found: &'s mut Vec<Lemma>,
    work: &'s mut u64,
    limit: u64,
    monitor: &'s Monitor,
}

fn common(one: &[u64], other: &[u64]) -> u32 {
    one.iter().zip(other).map(|(one, other)| (one & other).count_ones()).sum()
}

fn has(row: &[u64], literal: usize) -> bool {
    row[literal / 64] >> (literal % 64) & 1 == 1
}

impl Cover<'_, '_> {
    /// False if no lemma of any cost can come of this binding.
    fn search(&mut self, binding: &[u64], budget: u32) -> bool {
        let mut sized = Vec::new();
        for (at, row) in self.rows.iter().enumerate() {
            *self.work += row.len() as u64;
            match common(row, binding) {
                0 => return false,
                choice => sized.push((choice, at)),
            }
        }
        sized.sort_unstable();
        let open = Vec::from_iter(sized.into_iter().map(|(_, at)| at));
        self.extend(&open, self.rows.len(), binding, budget);
        true
    }

    /// Of the rows before `count`, only those in `earlier` may not yet be hit.
    fn extend(&mut self, earlier: &[usize], count: usize, allowed: &[u64], budget: u32) {
        if self.found.len() >= cap::RIVALS || *self.work > self.limit || self.monitor.is_cancelled()
        {
            return;
        }
        let affordable =
            self.table.affordable(if self.cube.len() < cap::LITERALS { budget } else { 0 });
        let usable = Vec::from_iter(allowed.iter().zip(affordable).map(|(one, other)| one & other));
        let (mut open, mut tightest) = (Vec::new(), None::<(u32, usize)>);
        for at in earlier.iter().copied().chain(count..self.rows.len()) {
            let row = &self.rows[at];
            *self.work += 2;
            if !self.cube.iter().rev().any(|&literal| has(row, literal)) {
                *self.work += row.len() as u64;
                let choice = common(row, &usable);
                if choice == 0 {
                    return;
                }
                tightest = Some(tightest.map_or((choice, at), |best| best.min((choice, at))));
                open.push(at);
            }
        }
        let count = self.rows.len();
        let Some(row) = tightest.map(|(_, at)| self.rows[at].clone()).or_else(|| self.refuter())
        else {
            return;
        };
        let mut allowed = usable;
        for word in 0..row.len() {
            while let bits @ 1.. = row[word] & allowed[word] {
                let literal = 64 * word + bits.trailing_zeros() as usize;
                // Later branches need not try it again.
                allowed[word] ^= 1 << (literal % 64);
                self.cube.push(literal);
                self.extend(&open, count, &allowed, budget - self.table.cost(literal));
                self.cube.pop();
            }
        }
    }

    /// Tests the cube as a lemma. If an example refutes it, that gives one more row.
    fn refuter(&mut self) -> Option<Row> {
        let literals = Vec::from_iter(self.cube.iter().map(|&literal| self.table.literal(literal)));
        let domains = &self.table.domains;
        // A variable that is not used belongs to a smaller frame, unless its set may be empty.
        let is_idle = (0..domains.len()).any(|slot| {
            domains[slot].is_constant()
                && !domains.iter().chain(&literals).any(|it| it.mentions(slot))
        });
        let lemma = Lemma::new(self.table.domains.clone(), literals, self.level);
        if is_idle
            || self.banned.contains(&lemma.outline())
            || self.cheaper.contains(&lemma)
            || self.found.contains(&lemma)
        {
            return None;
        }
        let mut work = 0;
        let describe = |scene: &mut Scene| self.table.row(scene, false, &mut work);
        let row = self.examples.violation(&lemma, self.work, describe);
        *self.work += work;
        self.found.extend(row.is_none().then_some(lemma));
        self.known.extend(row.clone());
        self.rows.extend(row.clone());
        row
    }
}
