//! Untrusted. Saves and restores a search that holds all its states in memory, between two levels.
//!
//! The states keep their numbers, so what refers to them is saved as it is.

use super::{Checkpoint, Reader, Record, Summary};
use crate::breadth_first::{Explored, Search, Tally};
use crate::run::Fault;
use crate::store::{Val, hash};
use crate::worker::{Checked, Failure, Problem, Trouble, Worker};
use format::model::Violation;

/// How many states, or numbers of states, go in one record.
const RECORD_ROWS: usize = 1 << 10;

impl Search<'_, '_> {
    /// Adds the last level, and the steps from the block `first_block` on.
    pub(crate) fn record(
        &self,
        checkpoint: &mut Checkpoint,
        explored: &Explored,
        first_block: usize,
    ) -> Checked<()> {
        let (heap, width, journal) =
            (self.program.heap, self.program.variables(), &mut checkpoint.journal);
        let depth = explored.levels.len() - 1;
        let (level, mut state) = (explored.levels[depth].clone(), vec![Val::NONE; width]);
        for first in level.clone().step_by(RECORD_ROWS) {
            let mut cells = Vec::new();
            for number in first..level.end.min(first + RECORD_ROWS) {
                self.states.read(number, heap, &mut state);
                cells.extend(state.iter().map(|value| value.0));
            }
            journal.add_states(depth as u32, &cells, width, heap)?;
        }
        for parents in explored.parents.get(level).unwrap_or_default().chunks(RECORD_ROWS) {
            journal.add(&Record::Parents(parents.to_vec()))?;
        }
        for initial in explored.initial.chunks(RECORD_ROWS).filter(|_| depth == 0) {
            journal.add(&Record::Initial(initial.to_vec()))?;
        }
        explored.blocks[first_block..].iter().try_for_each(|it| journal.add(&Record::Steps(it)))?;

        let sighting =
            |problem: &Problem| Some((problem.trouble.rank().1, problem.state.as_ref()?.0));
        let summary = Summary {
            labels: self.labels.as_ref().map(|labels| labels.numbered()).unwrap_or_default(),
            sightings: explored.sightings.iter().filter_map(sighting).collect(),
            ..Summary::new(&explored.tally, explored.initial_count)
        };
        checkpoint.cut(0, summary);
        if checkpoint.is_due() { checkpoint.save() } else { Ok(()) }
    }

    /// The last level of the result is still to be expanded.
    pub(crate) fn restore(
        &self,
        checkpoint: &Checkpoint,
        worker: &mut Worker,
    ) -> Checked<Option<Explored>> {
        let Some((summary, readers)) = checkpoint.earlier()? else { return Ok(None) };
        let Summary { tally, initial_count, labels, sightings, .. } = summary;
        let mut explored = Explored { tally, initial_count, ..Explored::default() };
        for mut reader in readers {
            while let Some(record) = reader.next()? {
                self.replay(record, &mut reader, &mut explored, worker)?;
            }
        }
        self.labels.iter().for_each(|own| own.restore(&labels));
        for (index, number) in sightings {
            worker.state = self.states.get(number as usize, self.program.heap);
            let depth = explored.levels.partition_point(|level| level.end <= number as usize);
            worker.machine.level = depth as u32 + 1;
            worker.expand_quietly();
            let beyond = worker.sight(index as usize).and_then(|mut rest| rest.pop());
            let (trouble, state) = (Violation::Possible(index), (number, worker.state.clone()));
            explored.sightings.push(Problem {
                trouble: Trouble::Violation(trouble),
                state: Some(state),
                beyond,
            });
            self.stop_seeking(index);
        }
        // Those steps were counted before.
        Tally::default().collect(worker);
        explored.expanded_levels = explored.levels.len().saturating_sub(1);
        Ok(Some(explored))
    }

    fn replay(
        &self,
        record: Record,
        reader: &mut Reader,
        explored: &mut Explored,
        worker: &mut Worker,
    ) -> Checked<()> {
        let (heap, width) = (self.program.heap, self.program.variables());
        if !heap.has_room_for(self.bytes()) {
            return Err(Failure::over_budget(heap));
        }
        match record {
            Record::Parents(parents) => explored.parents.extend(parents),
            Record::Initial(initial) => explored.initial.extend(initial),
            Record::Steps(block) => explored.blocks.push(self.counted(block)),
            Record::States(depth, parcel) => {
                let cells = reader.open_parcel(&parcel, width, heap)?;
                let (rows, start) = (Vec::from_iter(cells.into_iter().map(Val)), self.states.len());
                worker.machine.level = depth;
                rows.chunks_exact(width).try_for_each(|state| self.readmit(state, worker))?;
                if depth as usize == explored.levels.len() {
                    explored.levels.push(start..start);
                }
                let end = Some(self.states.len()).filter(|end| end - start == rows.len() / width);
                let fitting = explored.levels.last_mut().zip(end);
                let (level, end) =
                    fitting.ok_or_else(|| reader.damaged("its states are out of order"))?;
                level.end = end;
            }
        }
        Ok(())
    }

    fn readmit(&self, state: &[Val], worker: &mut Worker) -> Checked<()> {
        let (heap, mut identity, mut packed) = (self.program.heap, Vec::new(), Vec::new());
        if let Some(representatives) = &self.states.representatives {
            representatives.write().extend_from_slice(state);
            worker.identity(state, &mut identity)?;
        }
        let identity = if identity.is_empty() { state } else { &identity };
        let lease = &mut worker.machine.lease;
        self.states.packing.pack(identity, &[], heap, lease, &mut packed).ok_or(Fault)?;
        self.states.visited.insert(&packed, hash(&packed), || ()).ok_or(Fault)?;
        Ok(())
    }
}
