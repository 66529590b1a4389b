//! Untrusted. A model, compiled once for all workers.

use super::Options;
use super::compile::{Compiler, Ending, Site};
use super::run::{Cache, Code, Machine, Step};
use super::store::{Heap, Val};
use language::expr::{Expr, Level};
use language::model::{Behavior, Formula, Model};
use language::spec::DefinitionId;

/// An expression with its code. The reference evaluator takes over where the code faults.
pub(super) struct Compiled<'m> {
    pub(super) expr: &'m Expr,
    pub(super) code: Code,
}

/// A predicate of the liveness properties.
pub(super) struct Atom<'m> {
    pub(super) whole: Compiled<'m>,
    pub(super) shape: AtomShape,
}

pub(super) enum AtomShape {
    State,
    Step,
    /// `<<A>>_v`. Enumerating `A` once for a state is faster than testing it on each step. The action
    /// is absent if it is `Next` itself.
    Angle {
        action: Option<Step>,
        moves: Code,
        /// Whether `v` has a value in every state.
        is_total: bool,
    },
}

pub(super) struct Program<'m> {
    pub(super) model: &'m Model,
    pub(super) heap: &'m Heap,
    pub(super) init: Step,
    pub(super) next: Step,
    pub(super) invariants: Vec<Compiled<'m>>,
    pub(super) initial_properties: Vec<Compiled<'m>>,
    pub(super) step_properties: Vec<Compiled<'m>>,
    pub(super) constraints: Vec<Compiled<'m>>,
    pub(super) action_constraints: Vec<Compiled<'m>>,
    pub(super) possibilities: Vec<Compiled<'m>>,
    pub(super) view: Option<Compiled<'m>>,
    pub(super) atoms: Vec<Atom<'m>>,
    pub(super) action_names: Vec<DefinitionId>,
    /// For `--coverage`: `next` once more, with a probe at each of the sites.
    pub(super) probed: Option<Step>,
    pub(super) sites: Vec<Site>,
    /// Whether expanding a state twice could be noticed, or give different successors.
    pub(super) has_effects: bool,
    /// Whether it sets registers or draws random values, and so must run on one thread.
    pub(super) is_stateful: bool,
    /// The same, for a simulation, whose draws have a seed for each behavior.
    pub(super) has_memory: bool,
    /// Whether it reads counts that the search must keep up to date.
    pub(super) reads_counts: bool,
    width: usize,
    slots: usize,
    caches: usize,
    procedures: Vec<Option<Code>>,
    seed: u64,
}

impl<'m> Program<'m> {
    pub(super) fn new(
        model: &'m Model,
        behavior: &'m Behavior,
        atoms: &'m [Expr],
        heap: &'m Heap,
        options: &Options,
    ) -> Self {
        let seed = options.seed;
        let mut compiler = Compiler::new(model, heap, seed);
        let (init, next) = (compiler.term(&behavior.init), compiler.term(&behavior.next));
        let is_probed = options.coverage && !compiler.has_effect(next);
        let mut has_effects = compiler.has_effect(init) || compiler.has_effect(next);
        let mut all = |formulas: &'m [Formula]| -> Vec<Compiled<'m>> {
            let compile = |Formula { expr, .. }: &'m Formula| {
                let term = compiler.term(expr);
                has_effects |= compiler.has_effect(term);
                Compiled { expr, code: compiler.code(term) }
            };
            formulas.iter().map(compile).collect()
        };
        let (invariants, initial_properties) =
            (all(&model.invariants), all(&model.initial_properties));
        let (constraints, action_constraints) =
            (all(&model.constraints), all(&model.action_constraints));
        let possibilities = all(&model.possibilities);
        let (step_properties, view) =
            (all(&model.step_properties), all(model.view.as_slice()).pop());

        let atom = |expr: &'m Expr| {
            let term = compiler.term(expr);
            let shape = match compiler.angle(term) {
                _ if expr.level <= Level::State => AtomShape::State,
                Some((action, moves)) => AtomShape::Angle {
                    action: (action != next).then(|| compiler.action(action, Ending::Partial)),
                    moves: compiler.code(moves),
                    is_total: compiler.compares_only_variables(moves),
                },
                None => AtomShape::Step,
            };
            let code = match shape {
                // Every step is one of `Next`, so this would be needed only to explain an error.
                AtomShape::Angle { action: None, .. } => Code::new(|_| Err(super::run::Fault)),
                _ => compiler.code(term),
            };
            Atom { whole: Compiled { expr, code }, shape }
        };
        let atoms = atoms.iter().map(atom).collect();
        let (init, next) = (compiler.initial(init), compiler.action(next, Ending::Successor));
        let (probed, sites) = is_probed.then(|| compiler.probed(&behavior.next)).unzip();
        let sites = sites.unwrap_or_default();
        let (machine, reads_counts) = (&compiler.machine, model.reads_counts());
        Self {
            model,
            heap,
            init,
            next,
            invariants,
            initial_properties,
            step_properties,
            constraints,
            action_constraints,
            possibilities,
            view,
            probed,
            sites,
            atoms,
            has_effects: has_effects || compiler.draws || model.reads_depths() || reads_counts,
            is_stateful: compiler.has_memory || compiler.draws || reads_counts,
            has_memory: compiler.has_memory || reads_counts,
            reads_counts,
            width: machine.width,
            slots: machine.slots.len(),
            caches: machine.caches.len(),
            procedures: machine.procedures.iter().map(|code| code.as_deref().cloned()).collect(),
            action_names: compiler.action_names,
            seed,
        }
    }

    pub(super) fn variables(&self) -> usize {
        self.model.variables.len()
    }

    /// The name of the action with this number.
    pub(super) fn action_name(&self, number: usize) -> &'m str {
        number
            .checked_sub(1)
            .map_or("Next", |index| &self.model.spec[self.action_names[index]].name)
    }

    /// A machine for the calling thread.
    pub(super) fn machine(&self) -> Machine<'m> {
        let mut machine = Machine::new(self.model, self.heap, self.width, self.seed);
        machine.slots.resize(self.slots, Val::NONE);
        machine.caches.resize(self.caches, Cache::default());
        machine.probes.resize(self.sites.len(), 0);
        machine.procedures =
            self.procedures.iter().map(|code| code.clone().map(Into::into)).collect();
        machine
    }
}
