//! Untrusted. Saves a search, so that a later run can resume it.
//!
//! Each process adds the states that it finds to a `journal` of its own, so no state is written again
//! and again. The *manifest* says how much of each journal counts, and replacing it is what saves.

mod held;
mod journal;

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::Path;
use std::sync::atomic::Ordering::Relaxed;

use serde::{Deserialize, Serialize};

use self::journal::Extent;
pub(crate) use self::journal::{Reader, Record, Writer};
use crate::Options;
use crate::breadth_first::Tally;
use crate::identity::{Identity, InputDigests};
use crate::liveness::Label;
use crate::team::{Team, mismatch};
use crate::worker::{Checked, Failure};
use audit::checkpoint::{Schedule, damaged, foreign, read_sealed, require_version, write_sealed};
use checker::Verdict;
use language::Diagnostic;
use language::model::Model;

const MANIFEST: &str = "tlacert-checkpoint";
const LOCK: &str = "tlacert-lock";

#[derive(Serialize, Deserialize)]
struct Manifest {
    version: String,
    identity: Identity,
    generation: u32,
    journals: Vec<Extent>,
    summary: Summary,
}

/// What a search knows besides its states.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Summary {
    pub(crate) tally: Tally,
    pub(crate) initial_count: usize,
    inputs: InputDigests,
    took_boolean: bool,
    /// Of the steps, by number.
    labels: Vec<Label>,
    /// For each formula of `_POSSIBLE` that has a witness, its index and the number of the state.
    sightings: Vec<(u32, u32)>,
}

impl Summary {
    pub(crate) fn new(tally: &Tally, initial_count: usize) -> Self {
        Self { tally: tally.clone(), initial_count, ..Self::default() }
    }

    /// That of the whole team. Every rank then knows what any has read or assumed.
    pub(crate) fn of_team(mut self, team: &Team, model: &Model) -> Checked<Self> {
        self.inputs = InputDigests::of(model);
        self.took_boolean = model.run.took_boolean.load(Relaxed);
        let mut all = team.all(self)?.into_iter();
        let mut whole = all.next().expect("a team has a rank");
        for other in all {
            whole.tally.add(&other.tally);
            other.adopt(model).map_err(|why| mismatch(format!("between two ranks, {why}")))?;
        }
        let took_boolean = model.run.took_boolean.load(Relaxed);
        Ok(Self { inputs: InputDigests::of(model), took_boolean, ..whole })
    }

    fn adopt(&self, model: &Model) -> Result<(), String> {
        model.run.took_boolean.fetch_or(self.took_boolean, Relaxed);
        self.inputs.replay(model)
    }
}

/// One rank's part in saving a search.
pub(crate) struct Checkpoint<'c> {
    folder: &'c Path,
    model: &'c Model,
    team: &'c Team,
    identity: Identity,
    /// The manifest that this run started from.
    earlier: Option<Manifest>,
    pub(crate) journal: Writer,
    /// The latest point from which the search could resume, unless that is saved.
    cut: Option<(Extent, Summary)>,
    schedule: Schedule,
    /// Rank 0 keeps other runs out.
    _lock: Option<File>,
}

impl<'c> Checkpoint<'c> {
    /// Absent if the options ask for none.
    pub(crate) fn open(
        model: &'c Model,
        options: &'c Options,
        team: &'c Team,
    ) -> Checked<Option<Self>> {
        let Some(folder) = options.checkpoints.folder.as_deref() else { return Ok(None) };
        fs::create_dir_all(folder).map_err(|error| unwritable(folder, error))?;
        let _lock = (team.rank() == 0).then(|| lock(&folder.join(LOCK))).transpose()?;
        // The others wait for that.
        team.all(())?;
        let identity = Identity::of(model, options);
        let earlier = read_manifest(&folder.join(MANIFEST), &identity, model).map_err(refusal)?;
        let generation = earlier.as_ref().map_or(1, |manifest| manifest.generation + 1);
        if team.all(generation)?.iter().any(|&other| other != generation) {
            return Err(mismatch(format!(
                "the ranks do not share the folder {}",
                folder.display()
            )));
        }
        let journal = Writer::create(folder, generation, team.rank())?;
        let schedule = options.checkpoints.schedule();
        Ok(Some(Self {
            folder,
            model,
            team,
            identity,
            earlier,
            journal,
            cut: None,
            schedule,
            _lock,
        }))
    }

    /// What an earlier run has saved: its summary, and this rank's share of its journals, oldest first.
    pub(crate) fn earlier(&self) -> Checked<Option<(Summary, Vec<Reader>)>> {
        let Some(Manifest { journals, summary, .. }) = &self.earlier else { return Ok(None) };
        let own = journals.iter().skip(self.team.rank()).step_by(self.team.size());
        let readers = own.map(|&extent| Reader::open(self.folder, extent));
        Ok(Some((summary.clone(), readers.collect::<Checked<_>>()?)))
    }

    /// The search could resume from here. All ranks must say so at the same point.
    ///
    /// The states of the journal's last `waiting` records still need their successors. If any of
    /// the earlier journals' did, they must have been added to this one.
    pub(crate) fn cut(&mut self, waiting: usize, summary: Summary) {
        let extent = self.journal.extent;
        self.cut = Some((Extent { expanded: extent.records - waiting, ..extent }, summary));
    }

    pub(crate) fn is_due(&self) -> bool {
        self.schedule.is_due()
    }

    /// Saves the latest cut. All ranks must call it together.
    pub(crate) fn save(&mut self) -> Checked<()> {
        let Some((extent, summary)) = self.cut.take() else { return Ok(()) };
        self.journal.sync()?;
        self.journal.is_needed |= extent.records > 0;
        let (latest, summary) = (self.team.all(extent)?, summary.of_team(self.team, self.model)?);
        if self.team.rank() == 0 {
            let earlier = self.earlier.iter().flat_map(|manifest| &manifest.journals);
            let mut earlier = Vec::from_iter(earlier.copied());
            earlier.iter_mut().for_each(|journal| journal.records = journal.expanded);
            let (journals, idle): (Vec<_>, Vec<_>) =
                earlier.into_iter().chain(latest).partition(|journal| journal.records > 0);
            let (version, identity) = (env!("CARGO_PKG_VERSION").into(), self.identity.clone());
            let generation = extent.generation;
            let manifest = Manifest { version, identity, generation, journals, summary };
            let file = self.folder.join(MANIFEST);
            let write = || write_sealed(&file, &serde_json::to_vec(&manifest)?);
            write().map_err(|error| unwritable(&file, error))?;
            for journal in idle.iter().filter(|journal| journal.generation < generation) {
                // An earlier save may have removed it.
                let _ = fs::remove_file(journal.file(self.folder));
            }
        }
        self.schedule.restart();
        Ok(())
    }
}

fn read_manifest(
    file: &Path,
    identity: &Identity,
    model: &Model,
) -> Result<Option<Manifest>, Diagnostic> {
    #[derive(Deserialize)]
    struct Versioned {
        version: String,
    }
    let Some(content) = read_sealed(file)? else { return Ok(None) };
    let damaged = |error: serde_json::Error| damaged(file, &error.to_string());
    require_version(
        file,
        &serde_json::from_slice::<Versioned>(&content).map_err(damaged)?.version,
    )?;
    let manifest: Manifest = serde_json::from_slice(&content).map_err(damaged)?;
    let fits = identity.require(&manifest.identity).and_then(|()| manifest.summary.adopt(model));
    fits.map_err(|why| foreign(file, &why))?;
    Ok(Some(manifest))
}

/// Opens a file that no other run has open. Not every file system can tell.
fn lock(path: &Path) -> Checked<File> {
    let file = File::options().write(true).create(true).truncate(false).open(path);
    let file = file.map_err(|error| unwritable(path, error))?;
    if let Err(TryLockError::WouldBlock) = file.try_lock() {
        let folder = host::folders::folder_of(path).display();
        let message = format!("another run is using the checkpoint in {folder}");
        let diagnostic = Diagnostic::error("tlacert::checkpoint::busy", message);
        return Err(refusal(diagnostic.help("wait for it to end, or name another folder")));
    }
    Ok(file)
}

fn refusal(diagnostic: Diagnostic) -> Box<Failure> {
    Failure::new(Verdict::Io, diagnostic)
}

fn unwritable(path: &Path, error: io::Error) -> Box<Failure> {
    refusal(evidence::output::unwritable(path, error))
}
