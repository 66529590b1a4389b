//! Untrusted. Says why a behavior that follows a log can go no further.
//!
//! The next-state action is taken apart from left to right. Each alternative ends at the first
//! conjunct that no step satisfies together with those before it. The alternative that got past the
//! most conjuncts is likely the one that the log's entry was meant for.

use rustc_hash::FxHashSet;

use checker::reference::{Machine, State, Value, json_lines, literal};
use language::Diagnostic;
use language::expr::{Binder, Bound, Expr, Head, Kind, Level, Operator, Pattern};
use language::model::rebuild::{Meaning, build, substitute, unfold};
use language::model::{Io, Model, Native};
use language::source::Span;
use language::walk::{each_node, free_locals};

/// The parts of the action that are looked at, which bounds the time of an explanation.
const MOST_PARTS: usize = 20_000;
/// Stops at a recursive action.
const MOST_UNFOLDINGS: usize = 64;
/// Of the alternatives that got equally far.
const MOST_SHOWN: usize = 3;

/// Absent if the model reads no file, or the last state has a successor.
pub(super) fn explain(model: &Model, states: &[State]) -> Option<Diagnostic> {
    let (next, state) = (&model.behavior.as_ref()?.next, states.last()?);
    if model.spec.inputs.readings().files.is_empty() {
        return None;
    }
    let machine = Machine::new(model);
    machine.set_level(states.len() as u64);
    let mut search =
        Search { machine, state, parts: 0, furthest: Vec::new(), mattered: FxHashSet::default() };
    if search.is_enabled(std::slice::from_ref(next)) != Some(false) {
        return None;
    }
    search.refute(&[], next, &[]);

    let entry = search.entry(&search.furthest.first()?.conjuncts);
    let count = states.len();
    let message = format!(
        "the longest matching behavior ends in state {count}, and no step matches {}",
        entry.as_deref().unwrap_or("what follows in the log")
    );
    let mut diagnostic = Diagnostic::warning("tlacert::explore::mismatch", message)
        .help("the trace is that behavior; of all the actions, the marked one came closest");
    for refusal in &search.furthest {
        let conjunct = refusal.conjunct();
        let label = format!("{} refuses it here{}", refusal.action(), search.sides(conjunct));
        diagnostic = diagnostic.label(conjunct.span, label);
    }
    Some(diagnostic)
}

struct Refusal {
    /// All but the last can be satisfied together.
    conjuncts: Vec<Expr>,
    /// The definitions around the last, outermost first.
    names: Vec<String>,
}

impl Refusal {
    fn conjunct(&self) -> &Expr {
        &self.conjuncts[self.conjuncts.len() - 1]
    }

    fn action(&self) -> String {
        let names = self.names.iter().rev().map(|name| format!("`{name}`"));
        let names = Vec::from_iter(names.take(MOST_SHOWN));
        if names.is_empty() { "the next-state action".into() } else { names.join(" in ") }
    }
}

struct Search<'s> {
    machine: Machine<'s>,
    state: &'s State,
    parts: usize,
    furthest: Vec<Refusal>,
    /// The spans of all that a refusal has depended on. A bound name's value has its formula's span.
    mattered: FxHashSet<Span>,
}

impl Search<'_> {
    /// `action` cannot be satisfied after `passed`, which can.
    fn refute(&mut self, passed: &[Expr], action: &Expr, names: &[String]) {
        self.parts += 1;
        if self.parts > MOST_PARTS {
            return;
        }
        let spec = &self.machine.model.spec;
        match &action.kind {
            Kind::Operator(Operator::And, conjuncts) => {
                let mut passed = passed.to_vec();
                for conjunct in conjuncts {
                    passed.push(conjunct.clone());
                    if self.is_enabled(&passed) != Some(true) {
                        return self.refute(&passed[..passed.len() - 1], conjunct, names);
                    }
                }
            }
            Kind::Operator(Operator::Or, disjuncts) => {
                return disjuncts.iter().for_each(|part| self.refute(passed, part, names));
            }
            Kind::Operator(Operator::If | Operator::Implies, parts) => {
                if let Some(Value::Boolean(holds)) = self.value(&parts[0])
                    && let Some(branch) = parts.get(if holds { 1 } else { 2 })
                {
                    self.refute(passed, branch, names);
                    return self.note(&parts[0]);
                }
            }
            Kind::Binder(Binder::Exists, bounds, body) => {
                if let Some(instances) = self.instances(bounds, body) {
                    // An instance that is refused whatever its value stands for all the others.
                    for part in &instances {
                        self.mattered.remove(&body.span);
                        self.refute(passed, part, names);
                        if !self.mattered.contains(&body.span) {
                            break;
                        }
                    }
                    return bounds
                        .iter()
                        .flat_map(|bound| &bound.set)
                        .for_each(|set| self.note(set));
                }
            }
            Kind::Apply(Head::Definition(id), _)
                if !self.machine.model.natives.contains_key(id)
                    && names.len() < MOST_UNFOLDINGS =>
            {
                if let Some(body) = unfold(spec, action) {
                    let names = [names, &[spec[*id].name.to_string()]].concat();
                    return self.refute(passed, &body, &names);
                }
            }
            Kind::Let(definitions, _) if definitions.iter().all(|it| !it.recursive) => {
                if let Some(body) = unfold(spec, action) {
                    return self.refute(passed, &body, names);
                }
            }
            _ => {}
        }
        let conjuncts = [passed, std::slice::from_ref(action)].concat();
        let relevant = if action.level < Level::Action { passed.len() } else { 0 };
        conjuncts[relevant..].iter().for_each(|conjunct| self.note(conjunct));
        self.keep(Refusal { conjuncts, names: names.to_vec() });
    }

    fn note(&mut self, expr: &Expr) {
        each_node(expr, &mut |node| _ = self.mattered.insert(node.span));
    }

    fn keep(&mut self, refusal: Refusal) {
        let best = self.furthest.first().map_or(0, |best| best.conjuncts.len());
        let is_new = self.furthest.iter().all(|it| it.conjunct().span != refusal.conjunct().span);
        if refusal.conjuncts.len() > best {
            self.furthest = vec![refusal];
        } else if refusal.conjuncts.len() == best && is_new && self.furthest.len() < MOST_SHOWN {
            self.furthest.push(refusal);
        }
    }

    /// The formula for each value of the first bound name. Absent if there is none to be listed.
    fn instances(&self, bounds: &[Bound], body: &Expr) -> Option<Vec<Expr>> {
        let (Bound { pattern: Pattern::Name(name), set }, others) = bounds.split_first()? else {
            return None;
        };
        let set = self.value(set.as_ref()?)?;
        let elements = set.as_set()?.elements();
        let rest = match others {
            [] => body.clone(),
            _ => {
                let rest = Kind::Binder(Binder::Exists, others.to_vec(), body.clone());
                build(rest, body.span, Level::Action)
            }
        };
        let instance = |element| {
            let meaning = Meaning::Expr(literal(self.machine.model, element, body.span));
            substitute(&rest, &[(*name, meaning)])
        };
        (1..MOST_PARTS).contains(&elements.len()).then(|| elements.iter().map(instance).collect())
    }

    fn is_enabled(&self, conjuncts: &[Expr]) -> Option<bool> {
        let span = conjuncts.last()?.span;
        let action = build(Kind::Operator(Operator::And, conjuncts.to_vec()), span, Level::Action);
        let enabled = build(Kind::Operator(Operator::Enabled, vec![action]), span, Level::State);
        self.value(&enabled).map(|truth| truth == Value::Boolean(true))
    }

    fn value(&self, expr: &Expr) -> Option<Value> {
        self.machine.evaluate(expr, self.state, &[]).ok()
    }

    /// The values of an equation's sides, where the last state gives them one.
    fn sides(&self, conjunct: &Expr) -> String {
        let Kind::Operator(Operator::Equal | Operator::In, sides) = &conjunct.kind else {
            return String::new();
        };
        let known = ["left", "right"].into_iter().zip(sides).filter_map(|(name, side)| {
            Some(format!("; the {name} side is {}", self.value(side)?.brief()))
        });
        known.collect()
    }

    /// The last entry of a log that the conjuncts read.
    fn entry(&self, conjuncts: &[Expr]) -> Option<String> {
        let model = self.machine.model;
        let (mut pending, mut entered) = (Vec::from_iter(conjuncts), FxHashSet::default());
        let mut read = Vec::new();
        while let Some(expr) = pending.pop() {
            each_node(expr, &mut |node| match &node.kind {
                Kind::Apply(Head::Definition(id), _)
                    if node.level > Level::Constant && entered.insert(*id) =>
                {
                    pending.extend(&model.spec[*id].body);
                }
                Kind::Operator(Operator::Application, parts) => {
                    read.extend(self.place_in_log(&parts[0], &parts[1]));
                }
                _ => {}
            });
        }
        let (index, log) = read.into_iter().max_by_key(|(index, _)| *index)?;
        let entries = log.as_sequence()?.get(..index)?;
        let place = self.line_of(entries).unwrap_or_else(|| format!("entry {index} of the log"));
        Some(format!("{place}: {}", entries.last()?.brief()))
    }

    fn place_in_log(&self, log: &Expr, index: &Expr) -> Option<(usize, Value)> {
        let is_read = |(native, _): (Native, _)| matches!(native, Native::Io(_));
        let is_candidate = log.level == Level::Constant
            && index.level > Level::Constant
            && free_locals(index).is_empty()
            && self.machine.model.natives_in([log]).any(is_read);
        let Value::Integer(index) = self.value(is_candidate.then_some(index)?)? else {
            return None;
        };
        let (index, log) = (usize::try_from(index).ok()?, self.value(log)?);
        let is_inside = (1..=log.as_sequence()?.len()).contains(&index);
        is_inside.then_some((index, log))
    }

    /// Where the last of the entries stands. A model may have left lines out, and lines may be equal.
    fn line_of(&self, entries: &[Value]) -> Option<String> {
        let (model, (wanted, earlier)) = (self.machine.model, entries.split_last()?);
        let repeats = earlier.iter().filter(|entry| *entry == wanted).count();
        model.spec.inputs.readings().files.into_iter().find_map(|(name, text)| {
            let file = [Value::string(model, &name)];
            let all = self.machine.apply(Native::Io(Io::ReadJsonLines), &file).ok()?;
            let numbered = all.as_sequence()?.iter().zip(json_lines(text.as_deref()?));
            let (_, (_, line)) = numbered.filter(|(entry, _)| *entry == wanted).nth(repeats)?;
            Some(format!("line {line} of {name}"))
        })
    }
}
