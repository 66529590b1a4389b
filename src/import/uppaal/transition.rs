//! Untrusted. The actions of a network: one for each internal edge, each pair of edges that may
//! synchronise, and each edge that broadcasts.

use super::Outcome;
use super::ceilings::Ceilings;
use super::edge::Move;
use super::machine::Machine;
use super::term::{Selector, Term};
use super::tree::Binary;
use super::value::{Range, Value};
use notation::Expression;
use notation::layout::{commas, conjunction, hang, tuple};
use notation::symbol::{EQUAL, PRIME};

pub(super) struct Action {
    pub(super) name: String,
    pub(super) definition: String,
    /// Its place in `Next`.
    pub(super) disjunct: String,
    /// Its processes, locations and lines.
    pub(super) description: String,
}

pub(super) struct Network<'m, 'a> {
    pub(super) machine: &'m mut Machine<'a>,
    pub(super) moves: &'m [Move],
    pub(super) ceilings: &'m Ceilings,
    pub(super) has_committed: bool,
    /// What every action ends with.
    pub(super) epilogue: &'m [String],
}

/// The edges that start an action, each with the names of its `select`.
type Parties<'m> = [(&'m Move, Vec<Term>)];

impl<'m> Network<'m, '_> {
    /// The edges that can start each action.
    fn combinations(&self) -> Vec<Vec<&'m Move>> {
        let moves = self.moves;
        let starting = |first: &'m Move| match first.sends() {
            Some(false) => Vec::new(),
            Some(true) if !first.is_broadcast() => moves
                .iter()
                .filter(|other| other.may_answer(first))
                .map(|other| vec![first, other])
                .collect(),
            _ => vec![vec![first]],
        };
        moves.iter().flat_map(starting).collect()
    }

    fn parties(&mut self, steps: &[&'m Move]) -> Vec<(&'m Move, Vec<Term>)> {
        self.machine.start_definition();
        steps.iter().map(|&step| (step, self.machine.selection(step))).collect()
    }

    fn guards(&mut self, parties: &Parties) -> Outcome<Vec<Term>> {
        let mut guards = Vec::new();
        for (index, (step, selection)) in parties.iter().enumerate() {
            let sender = (index > 0).then(|| (parties[0].0, &parties[0].1[..]));
            guards.extend(self.machine.enabled(step, selection, sender)?);
        }
        guards.retain(|guard| *guard != Term::Bool(true));
        Ok(guards)
    }

    /// The conditions under which a synchronisation on an urgent channel is possible.
    pub(super) fn urgencies(&mut self) -> Outcome<Vec<String>> {
        let mut conditions = Vec::new();
        for steps in self.combinations().into_iter().filter(|steps| steps[0].is_urgent()) {
            let parties = self.parties(&steps);
            let guards = Vec::from_iter(self.guards(&parties)?.iter().map(Term::to_string));
            conditions.push(hang(&[&some_selection(&parties), &conjunction(&guards)]));
        }
        Ok(conditions)
    }

    pub(super) fn actions(&mut self) -> Outcome<Vec<Action>> {
        let mut actions = Vec::new();
        for steps in self.combinations() {
            let (parties, before) = (self.parties(&steps), self.machine.store.clone());
            let guards = self.guards(&parties)?;
            if !guards.contains(&Term::Bool(false)) {
                let body = self.body(&parties, guards)?;
                actions.push(self.action(&parties, &body));
            }
            self.machine.store = before;
        }
        Ok(actions)
    }

    fn action(&mut self, parties: &Parties, body: &str) -> Action {
        let (mut words, mut descriptions) = (Vec::new(), Vec::new());
        for (Move { process, .. }, edge) in parties.iter().map(|(step, _)| (step, step.edge())) {
            let [source, target] =
                [edge.source, edge.target].map(|end| &process.template.locations[end].name);
            let line = self.machine.sources.position(edge.span).0;
            words.push(format!("{} {source} {target}", process.name));
            descriptions.push(format!("{}: {source} -> {target} (line {line})", process.name));
        }
        let name = self.machine.global_name(&words.join(" with ")).to_string();
        let selected: Vec<_> =
            parties.iter().flat_map(|(_, terms)| terms).map(Term::to_string).collect();
        let head = if selected.is_empty() {
            name.clone()
        } else {
            format!("{name}({})", selected.join(", "))
        };
        let description = descriptions.join(", with ");
        Action {
            definition: format!("\\* {description}\n{head} ==\n{}", definition_body(body)),
            disjunct: some_selection(parties) + &head,
            name,
            description,
        }
    }

    fn body(&mut self, parties: &Parties, guards: Vec<Term>) -> Outcome<String> {
        let mut conjuncts: Vec<_> = guards.iter().map(Term::to_string).collect();
        let (sender, sent) = (parties[0].0, &parties[0].1[..]);
        let mut listeners = Vec::new();
        if sender.is_broadcast() {
            let hearing: Vec<_> =
                self.moves.iter().filter(|other| other.may_answer(sender)).collect();
            for steps in hearing.chunk_by(|a, b| a.process_number == b.process_number) {
                listeners.push(self.listener(steps, sender, sent)?);
            }
        }
        let mut rest = Vec::new();
        if self.has_committed && !parties.iter().any(|(step, _)| step.is_committed()) {
            let joining = listeners.iter().flat_map(|listener| listener.arms.iter());
            let excuses =
                joining.filter(|arm| arm.step.is_committed()).map(|arm| arm.is_taken.clone());
            let allowed = Term::any([Term::name("Committed").not()].into_iter().chain(excuses));
            // Without listeners it depends on no choice, and spares the guards that follow it.
            if listeners.is_empty() {
                conjuncts.insert(1, allowed.to_string())
            } else {
                rest.push(allowed.to_string())
            }
        }
        let ceilings = self.ceilings;
        let (block, ()) = self.machine.apart(|machine| {
            parties
                .iter()
                .try_for_each(|(step, selection)| take(machine, ceilings, step, selection))?;
            for Arm { step, is_taken, selection } in
                listeners.iter().flat_map(|listener| &listener.arms)
            {
                let arm = |m: &mut Machine, taken| {
                    if taken { take(m, ceilings, step, selection) } else { Ok(()) }
                };
                machine.branch(is_taken.clone(), arm)?;
            }
            Ok(())
        })?;
        let effects = [self.effects(), self.epilogue.to_vec()].concat();
        if block.definitions.is_empty() {
            rest.extend(block.checks.into_iter().chain(effects));
        } else {
            rest.push(block.then(effects));
        }
        if listeners.is_empty() {
            conjuncts.extend(rest);
        } else {
            let choices =
                listeners.iter().map(|listener| listener.choice.clone()).collect::<Vec<_>>();
            conjuncts.push(
                hang(&["\\E ", &choices.join(",\n"), " :"])
                    + "\n"
                    + &hang(&["  ", &conjunction(&rest)]),
            );
        }
        Ok(conjunction(&conjuncts))
    }

    /// The next value of every variable, from the store.
    fn effects(&self) -> Vec<String> {
        let (mut effects, mut unchanged) = (Vec::new(), Vec::new());
        for slot in &self.machine.store {
            match slot.value.term == Term::name(&slot.name) {
                true => unchanged.push(&*slot.name),
                false => {
                    let next = Expression::name(&*slot.name).unary(PRIME);
                    effects.push(next.binary(EQUAL, &slot.value.term.expression()).to_string())
                }
            }
        }
        effects.extend((!unchanged.is_empty()).then(|| hang(&["UNCHANGED ", &tuple(&unchanged)])));
        effects
    }

    /// A process that can receive a broadcast must, by one of its edges: it picks a tuple of the
    /// edge's position among `steps` and its selection, or `<<0>>` if there is none.
    fn listener(
        &mut self,
        steps: &[&'m Move],
        sender: &Move,
        sent: &[Term],
    ) -> Outcome<Listener<'m>> {
        let pick = Term::name(&self.machine.local_name("pick"));
        let part = |position: i64| pick.select(&Selector::Index(Term::Int(position)));
        let (mut sets, mut arms) = (Vec::new(), Vec::new());
        for (number, &step) in (1..).zip(steps) {
            let candidate = Term::name(&self.machine.local_name("edge"));
            let parts = |of: &Term| {
                Vec::from_iter(
                    (2..)
                        .take(step.domains.len())
                        .map(|n| of.select(&Selector::Index(Term::Int(n)))),
                )
            };
            let guard =
                Term::all(self.machine.enabled(step, &parts(&candidate), Some((sender, sent)))?);
            let all = match &step.domains[..] {
                [] => format!("{{<<{number}>>}}"),
                domains => domains
                    .iter()
                    .fold(format!("{{{number}}}"), |all, one| format!("{all} \\X ({one})")),
            };
            sets.push(hang(&[&format!("{{{candidate} \\in {all} : "), &guard.to_string(), "}"]));
            arms.push(Arm {
                step,
                is_taken: part(1).equals(&Term::Int(number)),
                selection: parts(&pick),
            });
        }
        let choice = hang(&[&format!("{pick} \\in OrNone("), &sets.join(" \\cup\n"), ")"]);
        Ok(Listener { choice, arms })
    }
}

struct Listener<'m> {
    /// Binds its pick.
    choice: String,
    arms: Vec<Arm<'m>>,
}

struct Arm<'m> {
    step: &'m Move,
    is_taken: Term,
    selection: Vec<Term>,
}

/// Runs an edge's update, and lowers the clocks whose ceiling falls with it.
fn take(
    machine: &mut Machine,
    ceilings: &Ceilings,
    step: &Move,
    selection: &[Term],
) -> Outcome<()> {
    machine.update(step, selection)?;
    let edge = step.edge();
    for (&clock, ceiling) in &ceilings.of {
        let [from, to] = [edge.source, edge.target].map(|end| ceiling.at(step.process_number, end));
        if let Some(to) = to.filter(|_| to < from) {
            let time = Value::int(machine.store[clock].value.term.clone(), Range::NATURAL);
            let time = if to == 0 { Value::number(0) } else { time };
            let lowered =
                machine.arithmetic(Binary::Minimum, time, Value::number(to), edge.span).term;
            machine.store[clock].value.term = lowered;
        }
    }
    Ok(())
}

/// `\E i \in 0 .. 3 : `, or nothing.
fn some_selection(parties: &Parties) -> String {
    let bounds = parties.iter().flat_map(|(step, terms)| terms.iter().zip(&step.domains));
    let bounds: Vec<_> = bounds.map(|(name, domain)| format!("{name} \\in {domain}")).collect();
    if bounds.is_empty() { String::new() } else { hang(&["\\E ", &commas(&bounds), " : "]) }
}

fn definition_body(body: &str) -> String {
    hang(&["    ", body]) + "\n\n"
}
