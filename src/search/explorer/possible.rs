//! Untrusted. Witnesses for the formulas of `_POSSIBLE`: for each, a shortest behavior within the
//! constraints whose last state, or last step, satisfies it.

use super::breadth_first::{Explored, Search};
use super::crew::Crew;
use super::trace::Path;
use super::worker::{Checked, Failure, Problem, Trouble, Worker};
use checker::Verdict;
use checker::reference::{self, Machine, State, Value};
use format::model::Violation;
use language::Diagnostic;
use language::expr::Level;
use language::model::Native;

impl Worker<'_, '_> {
    /// What makes a witness of a behavior that ends in `state`: nothing more, or one of `successors`.
    /// An error is added to `troubles`.
    pub(super) fn sight(&mut self, index: usize) -> Option<Path> {
        let (formula, stride) = (&self.program.possibilities[index], self.stride());
        let holds = |worker: &mut Self, next: Option<&[_]>| {
            worker.reload();
            worker.load_next(next.unwrap_or_default());
            worker.holds(formula).unwrap_or_else(|failure| {
                worker.troubles.push((Trouble::Failure(failure), next.map(<[_]>::to_vec)));
                false
            })
        };
        if formula.expr.level < Level::Action {
            return holds(self, None).then(Path::new);
        }
        let rows = std::mem::take(&mut self.successors);
        let mut successors = rows.chunks_exact(stride).map(|row| &row[..stride - 1]);
        let found =
            successors.find(|&next| holds(self, Some(next))).map(|next| vec![next.to_vec()]);
        self.successors = rows;
        found
    }
}

impl<'p, 'm> Search<'p, 'm> {
    /// One for each formula, absent if it has none.
    pub(super) fn witnesses<'s>(
        &'s self,
        explored: &Explored,
        crew: &mut Crew<'s, '_, Worker<'p, 'm>>,
    ) -> Checked<Vec<Option<Path>>> {
        let witness = |index: usize| {
            let rank = Trouble::Violation(Violation::Possible(index as u32)).rank();
            let Some(sighting) = explored.sightings.iter().find(|it| it.trouble.rank() == rank)
            else {
                return Ok(None);
            };
            let mut path =
                self.trace(&Problem { beyond: None, ..sighting.clone() }, explored, crew);
            let (worker, model) = (&mut crew.own, self.program.model);
            match model.symmetry.as_ref().filter(|_| model.view.is_none()) {
                None => path.extend(sighting.beyond.clone()),
                // The path ends in another member of the orbit.
                Some(symmetry) => {
                    worker.state.clone_from(&path[path.len() - 1]);
                    worker.machine.level = path.len() as u32;
                    worker.expand_quietly();
                    path.extend(worker.sight(index).ok_or_else(|| {
                        let (name, formula) = (&symmetry.name, &model.possibilities[index]);
                        let message = format!("`{name}` merges states that do not behave alike");
                        let diagnostic = Diagnostic::error("tlacert::explore::reduction", message)
                            .label(formula.span, "this tells them apart")
                            .help("check it without the `SYMMETRY`");
                        Box::new(Failure { verdict: Verdict::Error, diagnostic })
                    })?);
                }
            }
            Ok(Some(path))
        };
        let all: Checked<Vec<_>> = (0..self.program.possibilities.len()).map(witness).collect();
        let heap = self.program.heap;
        if !explored.sightings.is_empty() && heap.must_stop() {
            return Err(Failure::over_budget(heap));
        }
        all
    }
}

/// Sets the register in which TLC counts each time that a formula holds of a state or a step that was
/// generated from `states`, within the constraints. Few models ask, so the reference evaluator does the work.
pub(super) fn count_witnesses(
    reference: &Machine,
    states: impl Iterator<Item = State>,
) -> reference::Result<()> {
    let model = reference.model;
    // The registers that the model sets must not be set a second time.
    let machine = Machine::new(model).with_oracle(0);
    let mut counts = vec![0; model.possibilities.len()];
    let mut count = |before: Option<&[Value]>, state: &[Value]| {
        let on_states = model.constraints.iter().map(|it| (it, state, &[][..]));
        let on_steps = model.action_constraints.iter().filter_map(|it| Some((it, before?, state)));
        for (constraint, now, next) in on_states.chain(on_steps) {
            if machine.evaluate(&constraint.expr, now, next)? != Value::Boolean(true) {
                return Ok(());
            }
        }
        for (formula, count) in model.possibilities.iter().zip(&mut counts) {
            let truth = match (formula.expr.level < Level::Action, before) {
                (true, _) => machine.evaluate(&formula.expr, state, &[])?,
                (false, Some(before)) => machine.evaluate(&formula.expr, before, state)?,
                (false, None) => continue,
            };
            *count += i64::from(truth == Value::Boolean(true));
        }
        Ok(())
    };
    machine.initial_states(&mut |state| count(None, state))?;
    for state in states {
        machine.successors(&state, &mut |next| count(Some(&state), next))?;
    }
    let names = model.possibilities.iter().map(|formula| Value::string(model, &formula.name));
    let counts = Value::mapping(names.zip(counts.into_iter().map(Value::Integer)));
    reference.apply(Native::TlcSet, &[Value::string(model, "s:_possible"), counts]).map(drop)
}
