//! Trusted. Saves how far a long recheck has come, as a receipt for its first units.
//!
//! Like the receipt of a shard, it is not signed: a recheck that resumes believes the folder.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use checker::reference::mixed::Mixture;
use checker::{Caveat, Method, Tracker, Verdict};
use format::{Certificate, Digest, Passed, Shard};
use host::certificates;
use host::report::Report;
use language::{Diagnostic, Monitor};

const FIRST_INTERVAL: Duration = Duration::from_secs(1);
const LONGEST_INTERVAL: Duration = Duration::from_secs(60);

#[derive(Clone, Default, clap::Args)]
pub struct Checkpoints {
    /// Save the work in this folder, and resume from what is there
    #[arg(id = "checkpoint", long = "checkpoint", value_name = "DIR")]
    pub folder: Option<PathBuf>,
    /// The longest time between two saves [default: 60]
    #[arg(
        id = "checkpoint-every",
        long = "checkpoint-every",
        value_name = "SECONDS",
        requires = "checkpoint"
    )]
    #[arg(value_parser = crate::program::seconds)]
    pub interval: Option<Duration>,
}

/// When to save: soon at first, and then ever more seldom.
pub struct Schedule {
    longest: Duration,
    start: Instant,
    /// In microseconds from the start.
    due: AtomicU64,
}

impl Schedule {
    pub fn is_due(&self) -> bool {
        self.start.elapsed().as_micros() as u64 >= self.due.load(Relaxed)
    }

    pub fn restart(&self) {
        let elapsed = self.start.elapsed();
        let interval = (elapsed / 2).max(FIRST_INTERVAL).min(self.longest);
        self.due.store((elapsed + interval).as_micros() as u64, Relaxed);
    }
}

impl Checkpoints {
    pub fn schedule(&self) -> Schedule {
        let longest = self.interval.unwrap_or(LONGEST_INTERVAL);
        let schedule = Schedule { longest, start: Instant::now(), due: AtomicU64::new(0) };
        schedule.restart();
        schedule
    }

    /// The report holds only if the other shards pass too.
    pub fn recheck(&self, certificate: &Certificate, shard: Shard, monitor: &Monitor) -> Report {
        let Some(folder) = &self.folder else {
            return match shard {
                Shard::WHOLE => certificates::recheck_watched(certificate, monitor),
                _ => certificates::recheck_share(certificate, shard, monitor),
            };
        };
        let saver = match Saver::open(folder, certificate.digest(), shard, self.schedule()) {
            Ok(saver) => saver,
            Err(refusal) => return Report::failure(Verdict::Io, refusal),
        };
        let method = Method { shard, tracker: Some(&saver), ..Method::USUAL };
        let mut report = certificates::recheck_by(certificate, method, monitor);
        if saver.is_believed.load(Relaxed) && report.states.is_some() {
            report.rests_on.push(Caveat::Receipts);
            let is_unsaid = saver.earlier.mixed_kinds && !crate::receipt::has_mixture(&report);
            report
                .diagnostics
                .extend(is_unsaid.then(|| Mixture::warning_with("before it resumed")));
        }
        if let Some(error) = saver.failure.get() {
            let message = format!("the recheck cannot be saved in {}: {error}", folder.display());
            let warning = Diagnostic::warning("tlacert::checkpoint::unsaved", message);
            report.diagnostics.push(warning.help("check the folder and the space on its disk"));
        }
        if shard == Shard::WHOLE && report.verdict != Verdict::Limit {
            self.forget(certificate.digest(), shard);
        }
        report
    }

    /// The next recheck of this shard then starts from the beginning.
    pub fn forget(&self, digest: Digest, shard: Shard) {
        // There is none unless the recheck was long.
        let _ = self.folder.as_ref().map(|folder| fs::remove_file(place(folder, digest, shard)));
    }
}

/// Writes a file of a checkpoint whole or not at all, after a line with its hash.
pub fn write_sealed(file: &Path, content: &[u8]) -> io::Result<()> {
    let unfinished = file.with_extension("unfinished");
    let write = || {
        let mut out = File::create(&unfinished)?;
        out.write_all(&[format!("{}\n", Digest::of(content)).as_bytes(), content].concat())?;
        out.sync_all()?;
        fs::rename(&unfinished, file)
    };
    write().inspect_err(|_| _ = fs::remove_file(&unfinished))
}

/// The content of what [`write_sealed`] wrote. Absent if there is no such file.
pub fn read_sealed(file: &Path) -> Result<Option<Vec<u8>>, Diagnostic> {
    let mut bytes = match fs::read(file) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        read => read.map_err(|error| host::folders::unreadable(file, error))?,
    };
    let content = bytes.split_off(bytes.iter().position(|&it| it == b'\n').map_or(0, |at| at + 1));
    if bytes != format!("{}\n", Digest::of(&content)).as_bytes() {
        return Err(damaged(file, "it does not match its hash"));
    }
    Ok(Some(content))
}

const LEFT_IN_PLACE: &str =
    "it is left as it is; to start afresh, delete it or name another folder";

pub fn damaged(file: &Path, why: &str) -> Diagnostic {
    let message = format!("the checkpoint {} is damaged: {why}", file.display());
    Diagnostic::error("tlacert::checkpoint::damaged", message).help(LEFT_IN_PLACE)
}

pub fn foreign(file: &Path, why: &str) -> Diagnostic {
    let message = format!("the checkpoint {} belongs to another run: {why}", file.display());
    Diagnostic::error("tlacert::checkpoint::foreign", message).help(LEFT_IN_PLACE)
}

/// Another version may number the work differently, or accept what this one does not.
pub fn require_version(file: &Path, version: &str) -> Result<(), Diagnostic> {
    let own = env!("CARGO_PKG_VERSION");
    let why = || format!("version {version} wrote it, and this is {own}");
    if version == own { Ok(()) } else { Err(foreign(file, &why())) }
}

fn place(folder: &Path, digest: Digest, Shard { index, count }: Shard) -> PathBuf {
    let name = digest.to_string().replace(':', "-");
    folder.join(format!("tlacert-receipt-{name}-{}-of-{count}", index + 1))
}

/// It has no status, so no join takes it for the receipt of a whole shard.
#[derive(Serialize, Deserialize)]
struct PartialReceipt {
    version: String,
    /// The digest, the index of the shard, and how many there are.
    work: (Digest, usize, usize),
    passed: Passed,
}

struct Saver {
    file: PathBuf,
    work: (Digest, usize, usize),
    earlier: Passed,
    is_believed: AtomicBool,
    schedule: Schedule,
    failure: OnceLock<io::Error>,
}

impl Saver {
    fn open(
        folder: &Path,
        digest: Digest,
        shard: Shard,
        schedule: Schedule,
    ) -> Result<Self, Diagnostic> {
        let (file, work) = (place(folder, digest, shard), (digest, shard.index, shard.count));
        let mut earlier = Passed::default();
        if let Some(content) = read_sealed(&file)? {
            let receipt: PartialReceipt = serde_json::from_slice(&content)
                .map_err(|error| damaged(&file, &error.to_string()))?;
            require_version(&file, &receipt.version)?;
            if receipt.work != work {
                return Err(foreign(&file, "it is about another certificate or another shard"));
            }
            earlier = receipt.passed;
        }
        let (is_believed, failure) = Default::default();
        Ok(Self { file, work, earlier, is_believed, schedule, failure })
    }
}

impl Tracker for Saver {
    fn earlier(&self) -> Passed {
        self.is_believed.store(self.earlier.units > 0, Relaxed);
        self.schedule.restart();
        self.earlier
    }

    fn is_due(&self) -> bool {
        self.schedule.is_due()
    }

    fn save(&self, passed: Passed) {
        let version = env!("CARGO_PKG_VERSION").into();
        let save = || {
            fs::create_dir_all(host::folders::folder_of(&self.file))?;
            let receipt = PartialReceipt { version, work: self.work, passed };
            write_sealed(&self.file, &serde_json::to_vec(&receipt)?)
        };
        if let Err(error) = save() {
            self.failure.get_or_init(|| error);
        }
        self.schedule.restart();
    }
}
