//! The end of a root module that is explored, and its configurations.

use super::Generator;
use super::expression::applied;
use super::scope::Level::{Action, Constant, State, Temporal};
use super::scope::Sort::{Number, Truth};
use super::scope::{Item, Kind, Module, Path, Slot};
use crate::case::Line;
use crate::oracle::{Model, Setting};

impl Generator {
    pub(super) fn model(&mut self) {
        let settings = self.settings();
        let variables = self.items(|it| it.kind == Kind::Variable);
        let names: Vec<_> = variables.iter().map(|it| it.path.name()).collect();
        let all = format!("<<{}>>", names.join(", "));
        // With few states, more formulas hold in all of them.
        let (mut init, mut next) = ("TRUE".to_owned(), "TRUE".to_owned());
        for name in &names {
            init = format!(r"({init} /\ ({name} = {}))", self.literal());
            let value = match self.favours("steps", 40) {
                true => self.expression(Number, State, 1).text,
                false => name.clone(),
            };
            next = format!(r"({next} /\ (({name}') \in ({{{value}}} \cap {{0, 1, 2}})))");
        }
        if self.favours("guards", 20) {
            next = format!(r"({next} /\ {})", self.formula(Action).text);
        }
        let fairness =
            if self.chance(50) { format!(r" /\ WF_{all}({next})") } else { String::new() };
        self.lines.push(Line::new("", format!(r"Spec == {init} /\ [][{next}]_{all}{fairness}")));
        if self.favours("assume", 3) {
            let (assumption, _) = self.assumption("ASSUME");
            self.lines.push(assumption);
        }
        for _ in 0..4 {
            let most = self.pick(&[State, State, State, Action, Temporal]);
            let formula = self.formula(most).text;
            for formula in [format!("(~{formula})"), formula] {
                let checked = self.fresh("P");
                let text = match most {
                    Action => format!("{checked} == [][{formula}]_{all}"),
                    _ => format!("{checked} == {formula}"),
                };
                self.lines.push(Line::new(&checked, text));
                let settings = settings.clone();
                self.case.models.push(Model { settings, checked, is_invariant: most == State });
            }
        }
    }

    fn settings(&mut self) -> Vec<Setting> {
        let mut settings = Vec::new();
        for constant in self.items(|it| it.kind == Kind::Constant) {
            let plain = constant.path.slots().is_empty() && self.chance(70);
            let value = match self.favours("chained overrides", 10) {
                true => self.chain(&constant.path, &mut settings),
                false if plain => self.literal(),
                false => self.replacement(&constant.path),
            };
            settings.push(Setting { name: constant.path.name(), module: None, value });
        }
        for item in self.items(|it| it.kind == Kind::Definition) {
            let last = item.path.segments.len() - 1;
            let path = Path { segments: item.path.segments[last..].into(), ..item.path };
            let through = last > 0;
            let name = path.name();
            let defines = |it: &&Module| it.items.iter().any(|item| item.path.name() == name);
            let is_file = |it: &&Module| self.case.files.iter().any(|file| file.name == it.name);
            let file = self.modules.iter().find(defines).filter(is_file);
            let module = file.map(|file| file.name.clone()).filter(|_| through);
            let is_new = settings.iter().all(|setting| setting.name != name);
            let percent = if through { 3 } else { 12 };
            if is_new && module.is_some() == through && self.favours("overrides", percent) {
                let higher = if path.sort == Truth { Action } else { State };
                let level = if self.favours("higher overrides", 10) { higher } else { path.level };
                let value = self.replacement(&Path { level, ..path });
                settings.push(Setting { name, module, value });
            }
        }
        if self.weight("library") > 1 && self.chance(50) {
            let value = self.fresh("D");
            let text = format!("{value}(S) == {}", self.literal());
            self.lines.push(Line::new(&value, text));
            settings.push(Setting { name: "Cardinality".into(), module: None, value });
        }
        settings
    }

    /// A value for a constant that is constant only until another override replaces what it uses.
    fn chain(&mut self, constant: &Path, settings: &mut Vec<Setting>) -> String {
        let (outer, inner) = (self.fresh("D"), self.replacement(constant));
        let (written, _) = self.parameters(&constant.slots());
        let text = format!("{} == {}", applied(&outer, &written), applied(&inner, &written));
        self.lines.push(Line::new(&outer, text));
        let level = if written.is_empty() { State } else { Action };
        let value = self.replacement(&Path { level, ..constant.clone() });
        settings.push(Setting { name: inner, module: None, value });
        outer
    }

    /// Defines something that can take the place of `path`, and gives its name.
    fn replacement(&mut self, path: &Path) -> String {
        let (name, slots) = (self.fresh("D"), path.slots());
        let slots = Vec::from_iter(
            slots.into_iter().map(|it| Slot { level: it.level.or(Some(Constant)), ..it }),
        );
        let (written, mut parameters) = self.parameters(&slots);
        // Without the root's definitions in scope, it seldom uses what it replaces.
        let instances = self.favours("instances in overrides", 20);
        let is_of_instance = |it: &Item| it.kind == Kind::Definition && it.path.segments.len() > 1;
        let visible =
            self.items(|it| it.kind == Kind::Variable || (instances && is_of_instance(it)));
        parameters.splice(..0, visible);
        let scope = std::mem::replace(&mut self.scope, parameters);
        let modules = std::mem::take(&mut self.modules);
        let depth = u32::from(path.sort == Truth);
        let body = self.expression(path.sort, path.level, depth).text;
        (self.scope, self.modules) = (scope, modules);
        self.lines.push(Line::new(&name, format!("{} == {body}", applied(&name, &written))));
        name
    }
}
