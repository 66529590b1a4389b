//! Untrusted. Gives each rank a shard of a recheck. The trusted code checks each, and joins their receipts.

use std::io::{self, BufWriter, Seek, Write};

use super::{Order, Team};
use crate::Options;
use crate::worker::{Checked, Failure};
use audit::{Receipt, Work};
use checker::Verdict;
use format::model::ModelEvidence;
use format::{Certificate, Kind, Shard};
use host::certificates;
use host::report::Report;
use language::Monitor;

const PIECE_BYTES: usize = 1 << 18;

impl Team {
    /// For rank 0. It works alone unless there is a set of states that no rank need hold whole.
    pub fn recheck(
        &self,
        certificate: &Certificate,
        options: &Options,
        monitor: &Monitor,
    ) -> Report {
        let evidence = certificate.only(Kind::Evidence).and_then(|it| it.decode::<ModelEvidence>());
        let states = evidence.ok().and_then(|evidence| evidence.states);
        if self.size() == 1 || !states.is_some_and(|it| it.depths.is_none() && it.ranks.is_empty())
        {
            return options.checkpoints.recheck(certificate, Shard::WHOLE, monitor);
        }
        let share = || {
            self.hear(Some(Order::Recheck))?;
            self.regroup(self.hand_out(certificate), monitor)?;
            self.receipts(certificate, options, monitor)
        };
        let digest = certificate.digest();
        let report = match share() {
            Ok(receipts) => {
                Work::Join([(digest, receipts)].into()).on(certificate, false, monitor).0
            }
            Err(failure) => {
                let report = Report::failure(failure.verdict, failure.diagnostic);
                Report { digest: Some(digest), rechecked: Some(false), ..report }
            }
        };
        let count = self.size();
        for index in (0..count).filter(|_| report.verdict != Verdict::Limit) {
            options.checkpoints.forget(digest, Shard { index, count });
        }
        report
    }

    /// For the other ranks.
    pub(super) fn recheck_own_part(&self, options: &Options, monitor: &Monitor) -> Checked<()> {
        let certificate = self.regroup(self.receive(options), monitor)?;
        self.receipts(&certificate, options, monitor).map(drop)
    }

    fn hand_out(&self, certificate: &Certificate) -> Checked<()> {
        let mut out = Broadcast { team: self, failure: None };
        let mut buffered = BufWriter::with_capacity(PIECE_BYTES, &mut out);
        let written = certificate.write_to(&mut buffered).and_then(|()| buffered.flush());
        drop(buffered.into_parts());
        out.failure.map_or(Ok(()), Err)?;
        written.map_err(|error| Report::from(format::Fault::Io(error)))?;
        self.exchange(vec![Vec::new(); self.size()]).map(drop)
    }

    /// The states stay in a file of this rank's own.
    fn receive(&self, options: &Options) -> Checked<Certificate> {
        let folder = options.scratch.clone().unwrap_or_else(std::env::temp_dir);
        let unusable = |error| Failure::of_scratch(&folder, &error);
        let mut file = tempfile::tempfile_in(&folder).map_err(unusable)?;
        loop {
            let piece = self.exchange(vec![Vec::new(); self.size()])?.swap_remove(0);
            if piece.is_empty() {
                file.rewind().map_err(unusable)?;
                return Ok(certificates::read(file).map_err(Report::from)?);
            }
            file.write_all(&piece).map_err(unusable)?;
        }
    }

    fn receipts(
        &self,
        certificate: &Certificate,
        options: &Options,
        monitor: &Monitor,
    ) -> Checked<Vec<Receipt>> {
        let shard = Shard { index: self.rank(), count: self.size() };
        let work = Work::Shard(shard, options.checkpoints.clone());
        let (report, receipt) = work.on(certificate, false, monitor);
        let receipt = receipt.filter(|_| report.verdict == Verdict::Incomplete);
        // A receipt leaves out a field that is false, which only JSON can do.
        let text = receipt.and_then(|it| serde_json::to_string(&it).ok()).ok_or(report.into());
        let texts = self.regroup(text.and_then(|text| self.all(text)), monitor)?;
        texts.iter().map(|text| serde_json::from_str(text).map_err(|_| super::garbled())).collect()
    }
}

struct Broadcast<'t> {
    team: &'t Team,
    failure: Option<Box<Failure>>,
}

impl Write for Broadcast<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let piece = &bytes[..bytes.len().min(PIECE_BYTES)];
        if !piece.is_empty() {
            self.failure = self.team.exchange(vec![piece.to_vec(); self.team.size()]).err();
        }
        if self.failure.is_some() { Err(io::ErrorKind::BrokenPipe.into()) } else { Ok(piece.len()) }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
