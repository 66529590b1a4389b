//! Untrusted. What a search for an invariant ends in: a certificate of `induct`, or what is left to do.

use checker::reference::readable_trace;
use checker::{Caveat, Verdict};
use host::report::Report;
use induct::Opening;
use language::Diagnostic;

use crate::learn::{Learner, Task};
use crate::lift::Members;
use crate::module::{self, Base, Definition};
use crate::{INFERRED, Outcome};

const EXCLUDE: &str = "state a lemma that excludes the first state, and add it with `--inv`";

pub(crate) struct Ending<'a> {
    pub(crate) base: &'a Base<'a>,
    pub(crate) task: &'a Task<'a>,
    /// The name of the module to write.
    pub(crate) module: &'a str,
}

impl Ending<'_> {
    pub(crate) fn of(&self, learner: &mut Learner) -> Outcome {
        let Some(inductive) = learner.learn() else { return self.failure(learner) };
        let minimal = learner.minimal(&inductive);
        let merged = learner.merged(&minimal);
        let certified = self.certified(learner, &merged);
        let certified = certified.or_else(|| self.whittled(learner, inductive, &minimal));
        certified.unwrap_or_else(|| self.failure(learner))
    }

    /// A fact that no derivation uses may still be what leads the prover to it. So this drops the
    /// members beyond the `minimal` ones only as far as `induct` itself does without them.
    fn whittled(&self, learner: &Learner, mut kept: Members, minimal: &Members) -> Option<Outcome> {
        let mut best = self.certified(learner, &kept);
        for member in &kept - minimal {
            let rest = &kept - &Members::from([member]);
            if let Some(outcome) = self.certified(learner, &rest) {
                (kept, best) = (rest, Some(outcome));
            }
        }
        best
    }

    fn definitions(learner: &Learner, members: &Members) -> Vec<Definition> {
        learner.definitions(members).into_iter().map(|(_, definition)| definition).collect()
    }

    /// `Inferred`, unless the module has that name already.
    fn name(&self) -> String {
        induct::fresh(INFERRED, &mut self.task.vocabulary.spelling.taken.clone())
    }

    fn certified(&self, learner: &Learner, members: &Members) -> Option<Outcome> {
        let (all, name, options) =
            (Self::definitions(learner, members), self.name(), self.task.options);
        let text = module::conjoined(&name, &all);
        let spec = self.base.extension(self.module, &text)?;
        let mut question = induct::Options {
            invariants: vec![name],
            implied: options.invariants.clone(),
            effort: options.effort,
            proof_module: None,
        };
        let induct::Outcome { mut report, certificate, .. } =
            induct::induct(&spec, None, &question);
        (report.verdict == Verdict::Ok).then_some(())?;
        // Every cell of the table is proved, so it would say nothing.
        let completed = self.base.completed(&text);
        let definitions = completed.trim_end().to_owned();
        report.notes = vec![definitions.clone()];
        list(&all, &mut report);
        question.proof_module = options.proof_module.clone();
        let opening = Opening { extended: self.base.name(), definitions: &completed };
        let proof = induct::proof(&spec, &opening, &question);
        let module = Some(self.base.text(self.module, &text));
        Some(Outcome { report, certificate, module, definitions: Some(definitions), proof })
    }

    fn failure(&self, learner: &mut Learner) -> Outcome {
        let proved = learner.salvage();
        let all = Self::definitions(learner, &proved);
        let names = self.task.options.invariants.join(" /\\ ");
        let message = format!("no inductive strengthening of `{names}` was found");
        let mut report = Report::new(Verdict::Incomplete, self.base.spec.sources.clone());
        if !all.is_empty() {
            let text = module::conjoined("Proved", &all);
            report.notes.push(format!(
                "inductive for all constants, but not certified:\n\n{}",
                text.trim_end()
            ));
        }
        list(&all, &mut report);
        // The instances cannot show what the prover lacks, so that is asked first.
        let help = learner.unproved.as_ref().and_then(|members| {
            self.base
                .outsiders(&self.task.options.invariants)
                .or_else(|| self.under_other_constants(learner, members, &mut report))
        });
        let help = help.unwrap_or_else(|| self.left(learner, &proved, &mut report).to_owned());
        report.with([Diagnostic::error("tlacert::infer::open", message).help(help)]).into()
    }

    /// Shows a counterexample to `members` under constants that `induct` chooses, and gives advice.
    fn under_other_constants(
        &self,
        learner: &Learner,
        members: &Members,
        report: &mut Report,
    ) -> Option<String> {
        let name = induct::fresh("Tried", &mut self.task.vocabulary.spelling.taken.clone());
        let text = module::conjoined(&name, &Self::definitions(learner, members));
        let question = induct::Options {
            invariants: vec![name],
            implied: Vec::new(),
            effort: self.task.options.effort,
            proof_module: None,
        };
        let found = induct::counterexample(&self.base.extension(self.module, &text)?, &question)?;
        let constants = found.rests_on.iter().filter(|it| matches!(it, Caveat::Configured(_)));
        let constants = Vec::from_iter(constants.map(ToString::to_string));
        let tried = format!("the counterexample is to these lemmas:\n\n{}", text.trim_end());
        report.notes.push(tried);
        report.trace = found.conclusion.trace;
        if constants.is_empty() {
            return Some(EXCLUDE.to_owned());
        }
        report.notes.push(format!("the counterexample has {}", constants.join(", ")));
        Some(format!(
            "if the counterexample's constants are not meant, add an `ASSUME` against them; \
             otherwise learn from them with `--constant`, or {EXCLUDE}"
        ))
    }

    /// Shows the counterexample that is left in an instance, if one is, and gives advice.
    fn left(&self, learner: &Learner, proved: &Members, report: &mut Report) -> &'static str {
        let Some(left) = learner.left_by(proved) else {
            return "no counterexample is left, so the proof is hard or lacks an `ASSUME`; try `induct`";
        };
        let instance = &self.task.instances[left.instance];
        let states = [left.step.state.clone(), left.step.next.clone()];
        let mut trace = readable_trace(instance.machine, &states, None);
        if let Some(first) = trace.states.first_mut() {
            first.action = Some("a state that the lemmas allow".to_owned());
        }
        report.notes.push(format!("the counterexample has {}", instance.config));
        report.trace = Some(trace);
        EXCLUDE
    }
}

fn list(all: &[Definition], report: &mut Report) {
    let new = all.iter().filter_map(|Definition { name, body }| {
        Some(serde_json::json!({"name": name, "formula": body.as_ref()?}))
    });
    report.details.insert("lemmas", new.collect());
}
