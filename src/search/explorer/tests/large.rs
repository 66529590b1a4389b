//! A search gives one certificate in memory, on disk, on any number of ranks, and after any resume.

use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Barrier, Mutex};

use fastrand::Rng;

use super::{Generator, Model, Options, Verdict, config, explore, load_text, on_workers, seeds};
use crate::Cluster;
use crate::listener::{Account, Counts, Listener, Vertex, Walk, Wishes};
use audit::checkpoint::Checkpoints;
use format::Digest;
use host::report::Report;
use language::Monitor;
use language::spec::Spec;

/// A message for each rank.
type Outbox = Mutex<Vec<Vec<u8>>>;

/// A rank that is a thread. Its monitor is cancelled after so many exchanges.
struct Thread {
    rank: usize,
    boxes: Arc<(Barrier, Vec<Outbox>)>,
    fuse: Fuse,
}

struct Fuse(AtomicUsize, Monitor);

impl Fuse {
    fn burn(&self) {
        if self.0.fetch_sub(1, Relaxed) == 0 {
            self.1.cancel();
        }
    }
}

impl Cluster for Thread {
    fn rank(&self) -> usize {
        self.rank
    }

    fn size(&self) -> usize {
        self.boxes.1.len()
    }

    fn exchange(&self, messages: Vec<Vec<u8>>) -> Vec<Vec<u8>> {
        let (barrier, boxes) = &*self.boxes;
        self.fuse.burn();
        *boxes[self.rank].lock().unwrap() = messages;
        barrier.wait();
        let received = boxes.iter().map(|it| it.lock().unwrap()[self.rank].clone()).collect();
        barrier.wait();
        received
    }
}

/// It burns once for each level of a search that holds its states.
impl Listener for Fuse {
    fn wishes(&self) -> Wishes {
        Wishes::default()
    }
    fn starting(&self) {}
    fn level(&self, _: Counts) {
        self.burn();
    }
    fn stepped(&self, _: u64) {}
    fn walked(&self, _: &Model, _: Walk) {}
    fn graph(&self, _: &Model, _: &mut dyn Iterator<Item = Vertex>) {}
    fn ended(&self, _: &Model, _: &Account) {}
}

struct Case {
    spec: Spec,
    config: String,
    keep_going: bool,
}

/// What must not depend on how the search ran.
type Gist = (Verdict, Option<Digest>, Option<u64>, [Option<serde_json::Value>; 2]);

fn gist(report: &Report) -> Gist {
    let steps = report.details.get("actions").filter(|_| report.verdict == Verdict::Ok);
    let details = [report.details.get("depth").cloned(), steps.cloned()];
    (report.verdict, report.digest, report.states, details)
}

#[derive(Clone, Copy, Default)]
struct Way<'w> {
    ranks: usize,
    scratch: Option<&'w Path>,
    checkpoint: Option<&'w Path>,
    /// A rank, and the length of its fuse.
    cancels: Option<(usize, usize)>,
}

impl Case {
    fn new(module: &str, config: &str) -> Self {
        Self { spec: load_text(&[module]), config: config.into(), keep_going: false }
    }

    /// The search's report, unless the recheck is cut short.
    fn run(&self, way: Way) -> Report {
        let ranks = way.ranks.max(1);
        let boxes = Arc::new((Barrier::new(ranks), (0..ranks).map(|_| Mutex::default()).collect()));
        let run = |rank| {
            let monitor = Monitor::default();
            let length = way.cancels.filter(|it| it.0 == rank).map_or(usize::MAX, |it| it.1);
            let fuse = || Fuse(length.into(), monitor.clone());
            let options = Options {
                keep_going: self.keep_going,
                scratch: way.scratch.map(Into::into),
                checkpoints: Checkpoints { folder: way.checkpoint.map(Into::into), interval: None },
                listener: Some(Arc::new(fuse())),
                ..Options::default()
            };
            options.team.form(Thread { rank, boxes: Arc::clone(&boxes), fuse: fuse() });
            let load =
                || (Spec { monitor: monitor.clone(), ..self.spec.clone() }, config(&self.config));
            if rank > 0 {
                options.team.follow(&options, &monitor, || Ok(load()));
                return None;
            }
            let (mut report, certificate) = explore(load().0, load().1, &options);
            if let Some(certificate) = certificate {
                let rechecked = options.team.recheck(&certificate, &options, &monitor);
                assert!(
                    [report.verdict, Verdict::Limit].contains(&rechecked.verdict),
                    "{rechecked:?}"
                );
                (report.verdict, report.digest) = (rechecked.verdict, Some(certificate.digest()));
            }
            options.team.leave();
            Some(report)
        };
        std::thread::scope(|scope| {
            let run = &run;
            (1..ranks).for_each(|rank| drop(scope.spawn(move || on_workers(1, || run(rank)))));
            on_workers(2, || run(0)).unwrap()
        })
    }

    fn agrees_in_every_way(&self, context: &str) -> Verdict {
        let (scratch, expected) = (tempfile::tempdir().unwrap(), self.run(Way::default()));
        for ranks in 1..=3 {
            let scratch = Some(scratch.path()).filter(|_| ranks != 2);
            let report = self.run(Way { ranks, scratch, ..Way::default() });
            assert_eq!(
                gist(&report),
                gist(&expected),
                "{ranks}: {:?}\n{context}",
                report.diagnostics
            );
        }
        assert_eq!(scratch.path().read_dir().unwrap().count(), 0);
        expected.verdict
    }

    /// Gives how many runs resumed from more states than the one before.
    fn survives_cancellations(&self, most_ranks: usize, random: &mut Rng, context: &str) -> usize {
        let (folder, expected) = (tempfile::tempdir().unwrap(), self.run(Way::default()));
        let (mut length, mut counts) = (1, Vec::new());
        loop {
            let ranks = random.usize(most_ranks.min(2)..=most_ranks);
            let cancels = Some((random.usize(..ranks), random.usize(length / 2..=length)));
            let report =
                self.run(Way { ranks, checkpoint: Some(folder.path()), cancels, scratch: None });
            counts.extend(report.details.get("resumed_states").and_then(|it| it.as_u64()));
            if report.verdict != Verdict::Limit {
                assert_eq!(gist(&report), gist(&expected), "{:?}\n{context}", report.diagnostics);
                let alone = self.run(Way { checkpoint: Some(folder.path()), ..Way::default() });
                assert_eq!(gist(&alone), gist(&expected), "{:?}\n{context}", alone.diagnostics);
                assert!(counts.is_sorted(), "{counts:?}\n{context}");
                counts.dedup();
                return counts.len();
            }
            length += length.div_ceil(2);
        }
    }
}

const USUAL: &str = "SPECIFICATION Spec CONSTRAINT Small CHECK_DEADLOCK FALSE";

#[test]
fn random_models_have_one_certificate_on_disk_and_on_many_ranks() {
    let mut verdicts = Vec::new();
    for seed in seeds(8) {
        let module = Generator::new(seed).protocol();
        for claims in ["INVARIANT Mirror PROPERTY Steps", "INVARIANT Likely", "PROPERTY Often"] {
            let case = Case::new(&module, &format!("{USUAL} {claims}"));
            verdicts.push(case.agrees_in_every_way(&module));
        }
    }
    for verdict in [Verdict::Ok, Verdict::Safety, Verdict::Property] {
        assert!(verdicts.contains(&verdict), "{verdicts:?}");
    }
}

/// Its states hold model values, computed strings and integers that need the heap.
pub(super) const SHOP: &str = r#"---- MODULE M ----
EXTENDS Integers, Sequences, FiniteSets, TLC
CONSTANT Clerks
VARIABLES queue, label, total, busy
vars == <<queue, label, total, busy>>
Init == queue = <<>> /\ label = [c \in Clerks |-> "é"] /\ total \in {2^40, -1} /\ busy = {}
Join(c) == Len(queue) < 2 /\ queue' = Append(queue, c) /\ UNCHANGED <<label, total, busy>>
Serve == /\ queue # <<>> /\ queue' = Tail(queue) /\ busy' = busy \cup {Head(queue)}
         /\ label' = [label EXCEPT ![Head(queue)] = "né" \o ToString(Len(queue))] /\ total' = total
Rest == Cardinality(busy) > 1 /\ busy' = {} /\ total' = 2^41 /\ UNCHANGED <<queue, label>>
Never == FALSE /\ UNCHANGED vars
Next == (\E c \in Clerks : Join(c)) \/ Serve \/ Rest \/ Never
Stuck == (\E c \in Clerks : Join(c)) \/ (Cardinality(busy) < 2 /\ Serve)
Spec == Init /\ [][Next]_vars /\ WF_vars(Next)
Same == Permutations(Clerks)
Few == Cardinality(busy) < 3
Early == total < 2^41
Negative == total < 0
Broken == Cardinality(busy) < 3 \/ queue[5] = 1
Keeps == [][total' = total]_vars
Drains == []<>(queue = <<>> \/ Len(queue) = 1)
Empties == []<>(queue = <<>>)
Outline == <<queue, total, busy>>
Shallow == TLCGet("level") < 7
Rested == total' # total
Crowded == Cardinality(Clerks) > 3
===="#;

fn shop(rest: &str) -> Case {
    Case::new(SHOP, &format!("CONSTANT Clerks = {{a, b, c}} {rest}"))
}

#[test]
fn every_kind_of_finding_is_the_same_on_many_ranks() {
    let cases = [
        ("SPECIFICATION Spec", Verdict::Ok),
        ("SPECIFICATION Spec CONSTRAINT Few ACTION_CONSTRAINT Next", Verdict::Ok),
        ("SPECIFICATION Spec INVARIANT Few", Verdict::Safety),
        ("SPECIFICATION Spec INVARIANT Few CONSTRAINT Few", Verdict::Safety),
        ("SPECIFICATION Spec INVARIANT Negative", Verdict::Safety),
        ("SPECIFICATION Spec INVARIANT Broken", Verdict::Error),
        ("SPECIFICATION Spec PROPERTY Negative", Verdict::Property),
        ("SPECIFICATION Spec PROPERTY Keeps", Verdict::Property),
        ("INIT Init NEXT Stuck", Verdict::Deadlock),
        ("SPECIFICATION Spec POSTCONDITION Crowded", Verdict::Assumption),
    ];
    for (text, verdict) in cases {
        for symmetry in ["", "SYMMETRY Same"] {
            let text = format!("{text} {symmetry}");
            assert_eq!(shop(&text).agrees_in_every_way(&text), verdict, "{text}");
        }
    }
    let all =
        Case { keep_going: true, ..shop("SPECIFICATION Spec INVARIANT Few Early PROPERTY Keeps") };
    assert_eq!(all.agrees_in_every_way("--continue"), Verdict::Property);
}

#[test]
fn a_model_that_needs_its_states_at_hand_runs_on_one_rank_and_says_so() {
    for (text, cause) in [("PROPERTY Drains", "liveness"), ("VIEW Outline", "VIEW")] {
        let case = shop(&format!("SPECIFICATION Spec {text}"));
        assert_eq!(case.agrees_in_every_way(text), Verdict::Ok);
        let report = case.run(Way { ranks: 2, ..Way::default() });
        assert!(report.diagnostics.iter().any(|it| it.message.contains(cause)), "{report:?}");
    }
}

#[test]
fn a_search_resumes_on_any_number_of_ranks_whenever_one_stops() {
    let mut resumes = 0;
    for seed in seeds(4) {
        let (module, random) = (Generator::new(seed).protocol(), &mut Rng::with_seed(seed));
        let case = Case::new(&module, &format!("{USUAL} INVARIANT Mirror"));
        resumes += case.survives_cancellations(3, random, &module);
        let text = ["", "SYMMETRY Same", "INVARIANT Few", "PROPERTY Keeps"][seed as usize % 4];
        resumes +=
            shop(&format!("SPECIFICATION Spec {text}")).survives_cancellations(3, random, text);
    }
    assert!(resumes > 20, "{resumes}");
}

#[test]
fn a_search_that_holds_its_states_resumes_between_levels() {
    let texts = [
        "PROPERTY Drains",
        "PROPERTY Empties",
        "VIEW Outline",
        "VIEW Outline SYMMETRY Same",
        "CONSTRAINT Shallow",
        "_POSSIBLE Rested Negative",
    ];
    for (text, seed) in texts.into_iter().zip(0..) {
        let case = shop(&format!("SPECIFICATION Spec {text}"));
        assert!(case.run(Way::default()).digest.is_some(), "{text}");
        assert!(case.survives_cancellations(1, &mut Rng::with_seed(seed), text) > 1, "{text}");
    }
}

#[test]
fn any_damage_to_a_checkpoint_is_refused_and_left_in_place() {
    let (folder, random) = (tempfile::tempdir().unwrap(), &mut Rng::with_seed(1));
    let (case, way) =
        (shop("SPECIFICATION Spec"), Way { checkpoint: Some(folder.path()), ..Way::default() });
    assert_eq!(case.run(Way { ranks: 2, ..way }).verdict, Verdict::Ok);
    let files = || {
        let paths = folder.path().read_dir().unwrap().map(|entry| entry.unwrap().path());
        std::collections::BTreeMap::from_iter(
            paths.map(|it| (it.clone(), std::fs::read(it).unwrap())),
        )
    };
    let good = files();
    assert_eq!(good.values().filter(|bytes| !bytes.is_empty()).count(), 3);
    for (file, bytes) in good.iter().filter(|(_, bytes)| !bytes.is_empty()) {
        for trial in 0..6 {
            let (mut damaged, at) = (bytes.clone(), random.usize(..bytes.len()));
            damaged[at] ^= 1 << random.u8(..8);
            std::fs::write(file, if trial == 0 { &bytes[..at] } else { &damaged }).unwrap();
            let before = files();
            let report = case.run(Way { ranks: 1 + trial % 2, ..way });
            assert_eq!(report.verdict, Verdict::Io, "{file:?} {at}");
            assert!(report.diagnostics[0].message.contains("is damaged"), "{report:?}");
            assert!(files() == before);
        }
        std::fs::write(file, bytes).unwrap();
    }
    let other = shop("SPECIFICATION Spec INVARIANT Few").run(way);
    assert_eq!(other.diagnostics[0].code, "tlacert::checkpoint::foreign");
    assert!(files() == good && case.run(way).verdict == Verdict::Ok);
}
