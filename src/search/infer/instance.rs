//! Untrusted. The specification with small constants, and a sample of the states that it reaches.

use checker::induction::Setting;
use checker::reference::{Cause, Error, Machine, State, Value};
use induct::hunt::{Hunt, Stated, within_constraints};
use language::expr::{Expr, Head};
use prover::sample::frugal;

use crate::config::Config;
use crate::module::{conjuncts_by_name, names_in};
use crate::probe::Probe;
use crate::term::Scene;
use crate::tuning::{budget, sample};

pub(crate) struct Instance<'a> {
    pub(crate) config: &'a Config,
    pub(crate) machine: &'a Machine<'a>,
    /// In the order of the probe's.
    pub(crate) constants: Vec<Option<Value>>,
    pub(crate) reached: Vec<State>,
    /// The conjuncts of each of the probe's invariants.
    pub(crate) stated: Vec<Vec<Stated<'a>>>,
    pub(crate) formulas: Vec<Vec<Expr>>,
}

/// The user's constants, and then those variants of them that satisfy the assumptions.
pub(crate) fn settings(probe: &Probe, config: Config) -> Option<Vec<(Config, Setting)>> {
    let (spec, base) = (&probe.spec, probe.configured(&config)?);
    let values = constants(probe, &base, &machine(&base, 1)?);
    let declared = probe.constants.iter().zip(&values).filter_map(|(head, value)| match head {
        Head::Symbol(symbol) => Some((&*spec[*symbol].name, value.as_ref()?)),
        _ => None,
    });
    let mut taken = names_in(spec);
    taken.extend(base.spec().symbols.iter().map(|symbol| symbol.name.to_string()));
    let fitting = config.variants(&Vec::from_iter(declared), &taken).into_iter().filter_map(|it| {
        let mut setting = probe.configured(&it)?;
        // A string in a lemma must be one value in all instances, and a new model value shifts ranks.
        if let (Setting::Fixed(own), Setting::Fixed(base)) = (&mut setting, &base) {
            own.string_ranks.clone_from(&base.string_ranks);
        }
        machine(&setting, 1).is_some().then_some((it, setting))
    });
    let variants = Vec::from_iter(fitting.take(sample::VARIANTS));
    Some([(config, base)].into_iter().chain(variants).collect())
}

/// `None` if the setting makes an assumption false.
pub(crate) fn machine(setting: &Setting, effort: u32) -> Option<Machine<'_>> {
    let Setting::Fixed(model) = setting else { return None };
    let machine = frugal(model, budget::FUEL.saturating_mul(effort.into()));
    let is_false = |it: &language::model::Formula| {
        matches!(machine.evaluate(&it.expr, &[], &[]), Ok(Value::Boolean(false)))
    };
    (!model.assumptions.iter().any(is_false)).then_some(machine)
}

fn constants(probe: &Probe, setting: &Setting, machine: &Machine) -> Vec<Option<Value>> {
    let named = probe.question(setting).map(|question| question.implied).unwrap_or_default();
    named.iter().map(|constant| machine.evaluate(&constant.expr, &[], &[]).ok()).collect()
}

impl<'a> Instance<'a> {
    /// With about `count` states. `None` if it has none.
    pub(crate) fn new(
        probe: &Probe,
        (config, setting): &'a (Config, Setting),
        machine: &'a Machine<'a>,
        count: usize,
    ) -> Option<Self> {
        let formulas = conjuncts_by_name(probe.question(setting)?);
        let stated = formulas.iter().map(|parts| Stated::all(machine, parts)).collect();
        let constants = constants(probe, setting, machine);
        let is_admitted = |state: &[Value]| within_constraints(machine, state);
        let (mut initial, mut listed) = (Vec::new(), 0);
        let _ = machine.initial_states(&mut |state| {
            initial.extend(is_admitted(state).then(|| state.to_vec()));
            listed += 1;
            match listed < sample::INITIAL {
                true => Ok(()),
                false => Err(Error::new(Cause::Unfounded, "enough")),
            }
        });
        let reached = Hunt::new(machine, &[]).reach(initial, count, &is_admitted);
        (!reached.is_empty()).then_some(Self {
            config,
            machine,
            constants,
            reached,
            stated,
            formulas,
        })
    }

    pub(crate) fn is_cancelled(&self) -> bool {
        self.machine.model.spec.monitor.is_cancelled()
    }

    pub(crate) fn scene<'s>(&'s self, state: &'s [Value]) -> Scene<'s> {
        Scene::new(&self.constants, state)
    }

    /// Whether one of these invariants is false, or has no value, in one of the states.
    pub(crate) fn violates(&self, invariants: &[usize], states: &[State]) -> bool {
        let mut conjuncts = invariants.iter().flat_map(|&at| &self.stated[at]);
        conjuncts.any(|conjunct| states.iter().any(|state| conjunct.truth(state) != Some(true)))
    }

    /// Whether an action cannot be evaluated in this state, as when it takes the tail of `<<>>`.
    pub(crate) fn derails(&self, state: &[Value]) -> bool {
        self.machine.successors(state, &mut |_| Ok(())).is_err()
    }

    /// About `count` states, evenly from all the sample.
    pub(crate) fn spread(&self, count: usize) -> impl Iterator<Item = &State> {
        self.reached.iter().step_by(self.reached.len().div_ceil(count))
    }
}
