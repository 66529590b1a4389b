//! Entry points that their modules do not have yet. Each refuses to run.

use crate::certificate::{Certificate, Fault, Shard};
use crate::language::source::Source;
use crate::language::spec::Spec;
use crate::report::{Diagnostic, Report, Verdict};

fn absent() -> Report {
    Report::failure(Verdict::Usage, Diagnostic::error("tlacert::usage::absent", "not built yet"))
}


pub(crate) mod prover {
    use super::*;
    pub(crate) struct Options<'a> {
        pub(crate) line: Option<u32>,
        pub(crate) effort: u32,
        pub(crate) earlier: Option<&'a Certificate>,
    }
    pub(crate) fn prove(_: &Spec, _: &Options) -> (Report, Option<Certificate>) {
        (absent(), None)
    }
}

pub(crate) mod proof {
    use super::*;
    pub(crate) fn recheck(_: &Spec, _: &Certificate, _: Shard) -> Result<Report, Fault> {
        Ok(absent())
    }
    pub(crate) fn describe(_: &Spec, _: &Certificate) -> Result<Report, Fault> {
        Ok(absent())
    }
}
