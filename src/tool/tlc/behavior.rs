//! Untrusted. A behavior with the action of each step, and the messages that show it.

use checker::reference::{self, Machine, readable_trace};
use checker::{Call, Value};

use crate::console::{Class, Code, Message};
use crate::place::{Place, definition};
use crate::values::{State, formula};

#[derive(Clone, Default)]
pub(crate) struct Behavior {
    pub(crate) states: Vec<State>,
    /// In order. The last step of a lasso leads back.
    pub(crate) steps: Vec<Step>,
}

#[derive(Clone)]
pub(crate) struct Step {
    /// The index of the state that it leads to.
    pub(crate) target: usize,
    /// Absent if no action takes the step, so that it stutters.
    pub(crate) action: Option<Action>,
}

#[derive(Clone)]
pub(crate) struct Action {
    pub(crate) name: String,
    /// Each parameter, with its argument if that has a value.
    pub(crate) arguments: Vec<(String, Option<Value>)>,
    /// The disjunct that holds of the step.
    pub(crate) place: Place,
}

impl Action {
    fn new(call: Call, machine: &Machine) -> Option<Self> {
        let spec = &machine.model.spec;
        let declared = definition(spec, &call.name).map_or(&[][..], |it| &it.parameters);
        let name = |index: usize| {
            declared.get(index).map_or(format!("_{index}"), |&local| spec[local].name.to_string())
        };
        let arguments = (0..).map(name).zip(call.arguments).collect();
        Some(Self { name: call.name, arguments, place: Place::of(call.span?, &spec.sources) })
    }

    pub(crate) fn between(machine: &Machine, states: &[reference::State; 2]) -> Option<Self> {
        Self::new(readable_trace(machine, states, None).states.pop()?.call?, machine)
    }

    /// Such as `Send(a,1)`.
    pub(crate) fn signature(&self) -> String {
        let show =
            |(_, value): &(_, Option<Value>)| value.as_ref().map_or("_".into(), Value::to_string);
        match &self.arguments[..] {
            [] => self.name.clone(),
            all => format!("{}({})", self.name, Vec::from_iter(all.iter().map(show)).join(",")),
        }
    }
}

impl Step {
    fn label(&self) -> String {
        let label = |action: &Action| format!("<{} {}>", action.signature(), action.place);
        self.action.as_ref().map_or("<Stuttering>".into(), label)
    }
}

impl Behavior {
    pub(crate) fn new(
        machine: &Machine,
        states: &[reference::State],
        back_to: Option<u32>,
    ) -> Self {
        let mut behavior = Self::default();
        for (target, state) in
            readable_trace(machine, states, back_to).states.into_iter().enumerate()
        {
            behavior.states.push(state.variables);
            behavior
                .steps
                .extend(state.call.map(|call| Step { target, action: Action::new(call, machine) }));
        }
        if let (Some(target), Some(last)) = (back_to.map(|index| index as usize), states.last()) {
            let ends = (target + 1 < states.len()).then(|| [last.clone(), states[target].clone()]);
            let action = ends.and_then(|ends| Action::between(machine, &ends));
            behavior.steps.push(Step { target, action });
        }
        behavior
    }

    /// Shows each state as its `VIEW`, where that has a value.
    pub(crate) fn through_view(mut self, machine: &Machine, states: &[reference::State]) -> Self {
        for (shown, state) in self.states.iter_mut().zip(states) {
            if let Some(view) = &machine.model.view
                && let Ok(value) = machine.evaluate(&view.expr, state, &[])
            {
                *shown = vec![(view.name.to_string(), Value::from(&value))];
            }
        }
        self
    }

    /// What led to the state with this index.
    pub(crate) fn label(&self, index: usize) -> String {
        index.checked_sub(1).map_or("<Initial predicate>".into(), |step| self.steps[step].label())
    }

    pub(crate) fn messages(&self, only_changes: bool, is_marked: bool) -> Vec<Message> {
        let count = self.states.len();
        if count == 0 {
            return Vec::new();
        }
        let closing = self.steps.get(count - 1);
        let mut messages = vec![match closing {
            None => Code::BehaviorSoFar.error("The behavior up to this point is:"),
            Some(_) => Code::CounterExample
                .error("The following behavior constitutes a counter-example:\n"),
        }];
        for (index, state) in self.states.iter().enumerate() {
            let before = self.states[..index].last().filter(|_| only_changes);
            let text = format!("{}: {}\n{}", index + 1, self.label(index), formula(state, before));
            messages.push(Code::State.of(Class::State, text));
        }
        messages.extend(closing.map(|step| {
            let (number, label) = (step.target + 1, step.label());
            if number == count {
                Code::Stuttering.of(Class::State, format!("{}: Stuttering", count + 1))
            } else if is_marked {
                Code::BackToState.of(Class::State, format!("{number}: Back to state: {label}\n"))
            } else {
                Code::BackToState.plain(format!("Back to state {number}: {label}\n"))
            }
        }));
        messages
    }
}
