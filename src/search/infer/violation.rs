//! Untrusted. Asks the explorer whether the property is false, before any lemma is looked for.

use std::sync::Arc;

use checker::Verdict;
use explorer::listener::{Account, Counts, Listener, Vertex, Walk, Wishes};
use format::Certificate;
use host::report::Report;
use language::Monitor;
use language::model::Model;
use language::source::Source;
use language::spec::Spec;

use crate::tuning::sample;

/// What the explorer finds wrong with the model, in all of it.
pub(crate) fn anywhere(spec: &Spec, config: Source) -> Option<(Report, Option<Certificate>)> {
    wrong(explorer::explore(spec.clone(), config, &explorer::Options::default()))
}

/// As [`anywhere`], but only near the initial states, since the model may be infinite.
pub(crate) fn nearby(spec: &Spec, config: Source) -> Option<(Report, Option<Certificate>)> {
    let leash = Leash { outer: spec.monitor.clone(), own: Monitor::default() };
    let spec = Spec { monitor: leash.own.clone(), ..spec.clone() };
    let options = explorer::Options { listener: Some(Arc::new(leash)), ..Default::default() };
    wrong(explorer::explore(spec, config, &options)).filter(|it| it.0.verdict != Verdict::Limit)
}

fn wrong(found: (Report, Option<Certificate>)) -> Option<(Report, Option<Certificate>)> {
    (!matches!(found.0.verdict, Verdict::Ok | Verdict::Incomplete)).then_some(found)
}

/// Ends a search after a whole level, so that where it ends does not depend on the workers.
struct Leash {
    outer: Monitor,
    own: Monitor,
}

impl Listener for Leash {
    fn level(&self, Counts { distinct, depth, .. }: Counts) {
        if distinct > sample::EXPLORED || depth > sample::DEPTH {
            self.own.cancel();
        }
        self.stepped(0);
    }

    fn stepped(&self, _: u64) {
        self.outer.report(self.own.progress());
        if self.outer.is_cancelled() {
            self.own.cancel();
        }
    }

    fn wishes(&self) -> Wishes {
        Wishes::default()
    }

    fn starting(&self) {}
    fn walked(&self, _: &Model, _: Walk) {}
    fn graph(&self, _: &Model, _: &mut dyn Iterator<Item = Vertex>) {}
    fn ended(&self, _: &Model, _: &Account) {}
}
