//! Files, nested modules, declarations, definitions and instances.

use std::rc::Rc;

use super::Generator;
use super::expression::applied;
use super::scope::Level::{self, Action, Constant, State, Temporal};
use super::scope::Sort::{Number, Set, Truth};
use super::scope::{Expression, Item, Kind, Module, Path, Slot};
use crate::case::{File, Line, tokens};

/// Few names, so that modules share them and an instance may leave a substitution unsaid.
const VARIABLES: [&str; 4] = ["x", "y", "v", "w"];
const CONSTANTS: [&str; 4] = ["c", "k", "m", "n"];
const OPERATORS: [&str; 2] = ["F", "G"];

/// Instances of instances multiply the names in scope, and each proof lists the definitions.
const MOST_NAMES: usize = 40;

/// The product evaluates this definition natively, and must still let an override reach inside it.
const LIBRARY: &str = r"kSubset(size, A) == {B \in SUBSET A : Cardinality(B) = size}";

#[derive(Clone, Copy)]
enum Unit {
    Definition,
    Instance,
    Module,
    Assumption(&'static str),
    Theorem,
}

impl Generator {
    pub(super) fn file(&mut self, is_root: bool) {
        let library = self.is_model && self.weight("library") > 1;
        if library && self.case.files.is_empty() {
            let lines = ["EXTENDS Naturals, FiniteSets", LIBRARY];
            let lines = lines.map(|text| Line::new("", text.into())).into();
            self.case.files.push(File { name: "Library".into(), lines });
        }
        let name = self.fresh("M");
        let standard = [("Library", library), ("Naturals", self.weight("arithmetic") > 1)];
        let mut extended =
            Vec::from_iter(standard.iter().filter(|it| it.1).map(|it| it.0.to_owned()));
        self.scope.clear();
        for module in self.modules.clone() {
            if !self.clashes(&module.items) && self.favours("extends", 40) {
                extended.push(module.name);
                self.scope.extend(module.items);
            }
        }
        if !extended.is_empty() {
            self.lines.push(Line::new("", format!("EXTENDS {}", extended.join(", "))));
        }
        let modules = self.modules.len();
        self.body(is_root);
        self.modules.truncate(modules);
        self.modules.push(Module { name: name.clone(), items: self.scope.clone() });
        self.case.files.push(File { name, lines: std::mem::take(&mut self.lines) });
    }

    fn body(&mut self, is_root: bool) {
        let declares = self.scope.is_empty() || self.favours("more declarations", 40);
        let variables = declares && !self.favours("constant modules", 30);
        if variables || (is_root && self.items(|it| it.kind == Kind::Variable).is_empty()) {
            (0..self.pick(&[1, 1, 2])).for_each(|_| self.declare(&VARIABLES, Kind::Variable, 0));
        }
        if declares && (!variables || self.favours("constants", 40)) {
            (0..self.pick(&[1, 1, 2])).for_each(|_| self.declare(&CONSTANTS, Kind::Constant, 0));
        }
        if declares && self.favours("constant operators", 35) {
            self.declare(&OPERATORS, Kind::Constant, 1);
        }
        let proofs = u32::from(!self.is_model);
        let units = [
            ("definition", 8, Unit::Definition),
            ("instance", 6, Unit::Instance),
            ("module", if self.nesting < 2 { 2 } else { 0 }, Unit::Module),
            ("assume", 2 * proofs, Unit::Assumption("ASSUME")),
            ("axiom", 3 * proofs, Unit::Assumption("AXIOM")),
            ("theorem", 8 * proofs, Unit::Theorem),
        ];
        if is_root && self.favours("levels for constants", 30) {
            (0..2).for_each(|_| self.unit(Unit::Definition));
        }
        if is_root && self.modules.is_empty() {
            self.nested();
        } else if is_root || self.chance(50) {
            self.unit(Unit::Instance);
        }
        if is_root && self.chance(50) {
            self.unit(Unit::Instance);
        }
        if !is_root && self.chance(85) {
            (0..self.random.u32(1..4)).for_each(|_| self.unit(Unit::Definition));
        }
        if !is_root && !self.is_model && self.favours("leibniz", 25) {
            (0..2).for_each(|_| self.leibniz(Constant));
        }
        for _ in 0..self.random.u32(0..4) {
            let unit = self.choose(&units);
            self.unit(unit);
        }
        if is_root && self.is_model {
            self.model();
        } else if is_root {
            (0..6).for_each(|_| self.theorem());
            self.echoes();
        }
    }

    fn unit(&mut self, unit: Unit) {
        let (line, items) = match unit {
            Unit::Definition if self.favours("recursive", 15) => self.declared_recursive(),
            Unit::Definition if self.favours("recursion", 15) => self.recursive_operator(),
            Unit::Definition => self.definition(3),
            Unit::Instance => {
                let named = !self.favours("unnamed instance", 30);
                let Some(instance) = self.instance(named) else { return };
                instance
            }
            Unit::Assumption(keyword) => self.assumption(keyword),
            Unit::Module => return self.nested(),
            Unit::Theorem => return self.theorem(),
        };
        self.lines.push(line);
        self.scope.extend(items);
        if matches!(unit, Unit::Definition) {
            for _ in 0..2 {
                if self.favours("clients", 20) {
                    self.client();
                }
            }
        }
    }

    /// A definition that uses the one before it.
    fn client(&mut self) {
        let Some(Item { path, .. }) = self.scope.last().cloned() else { return };
        let has_parameter = !path.slots().is_empty() && self.chance(65);
        let slots = Vec::from_iter(has_parameter.then_some(Slot::value(Number, State)));
        let (line, items) = self.define(slots, |it| {
            let used = it.call(&path, path.level.max(State), 1);
            if it.chance(if has_parameter { 70 } else { 40 }) {
                used
            } else {
                it.in_a_formula(used)
            }
        });
        self.lines.push(line);
        self.scope.extend(items);
    }

    fn clashes(&self, items: &[Item]) -> bool {
        let same = |a: &Item, b: &Item| a.path.segments[0].0 == b.path.segments[0].0;
        items.iter().any(|new| self.scope.iter().any(|old| same(old, new)))
    }

    fn declare(&mut self, names: &[&str], kind: Kind, arity: usize) {
        let (keyword, level) =
            if kind == Kind::Variable { ("VARIABLE", State) } else { ("CONSTANT", Constant) };
        let slots = vec![Slot { sort: Number, level: None, is_operator: false }; arity];
        let item = |name: &&str| Item::new(kind, Path::new(name, slots.clone(), Number, level));
        let mut free = names.iter().map(item).filter(|it| !self.clashes(std::slice::from_ref(it)));
        let Some(item) = free.next() else { return };
        let declared = applied(&item.path.name(), &vec!["_".to_owned(); arity]);
        self.lines.push(Line::new("", format!("{keyword} {declared}")));
        self.scope.push(item);
    }

    fn nested(&mut self) {
        let (name, outer, modules) = (self.fresh("M"), self.scope.len(), self.modules.len());
        self.lines.push(Line::new("", format!("---- MODULE {name} ----")));
        self.nesting += 1;
        self.body(false);
        self.nesting -= 1;
        self.lines.push(Line::new("", "====".into()));
        self.modules.truncate(modules);
        self.modules.push(Module { name, items: self.scope.split_off(outer) });
        self.unit(Unit::Instance);
    }

    /// Parameters as they are written, and what they are inside.
    pub(super) fn parameters(&mut self, slots: &[Slot]) -> (Vec<String>, Vec<Item>) {
        let parameter = |slot: &Slot| {
            let (name, level) = (self.fresh("p"), slot.level.unwrap_or(Constant));
            let inputs = Vec::from_iter(slot.is_operator.then_some(Slot::value(Number, State)));
            let written = applied(&name, &vec!["_".to_owned(); inputs.len()]);
            (written, Item::new(Kind::Local, Path::new(&name, inputs, slot.sort, level)))
        };
        slots.iter().map(parameter).unzip()
    }

    pub(super) fn definition(&mut self, depth: u32) -> (Line, Vec<Item>) {
        let sort = self.choose(&[("truths", 6, Truth), ("numbers", 4, Number), ("sets", 1, Set)]);
        let most = self.level();
        let high = if most == Action { Action } else { State };
        let mut slots = Vec::new();
        while slots.len() < 2 && self.favours("parameters", if slots.is_empty() { 50 } else { 20 })
        {
            let slot = self.choose(&[
                ("state parameters", 4, Slot::value(Number, State)),
                ("constant parameters", 1, Slot::value(Number, Constant)),
                ("action parameters", 3, Slot::value(Truth, Action)),
                ("operator parameters", 4, Slot { is_operator: true, ..Slot::value(sort, high) }),
            ]);
            // A second operator would leave the first without an argument.
            let is_second = slot.is_operator && slots.contains(&slot);
            slots.push(if is_second { Slot::value(Number, State) } else { slot });
        }
        let depth = self.random.u32(depth.min(1)..=depth);
        self.define(slots, |it| it.expression(sort, most, depth))
    }

    pub(super) fn define(
        &mut self,
        slots: Vec<Slot>,
        body: impl Fn(&mut Self) -> Expression,
    ) -> (Line, Vec<Item>) {
        let (name, (written, parameters)) = (self.fresh("D"), self.parameters(&slots));
        let names = Vec::from_iter(parameters.iter().map(|parameter| parameter.path.name()));
        let body = self.within(parameters, |it| {
            it.label = Some(Vec::new());
            it.mentioning(&names, body)
        });
        let text = format!("{} == {}", applied("", &written), body.text);
        let line = Line::new(&name, format!("{name}{text}"));
        let path = Path::new(&name, slots, body.sort, body.level);
        (
            line,
            vec![Item {
                kind: Kind::Definition,
                path,
                parts: body.parts.all(),
                text: Some(text.into()),
            }],
        )
    }

    pub(super) fn level(&mut self) -> Level {
        self.choose(&[
            ("state level", 8, State),
            ("action level", 8, Action),
            ("constant level", 2, Constant),
            ("temporal level", 2, Temporal),
        ])
    }

    pub(super) fn assumption(&mut self, keyword: &str) -> (Line, Vec<Item>) {
        let name = self.fresh("A");
        let constants = self.items(|it| it.kind == Kind::Constant);
        let formula = match self.recent(&constants).filter(|_| self.chance(70)) {
            Some(it) => format!("({} = {})", self.call(&it.path, Constant, 0).text, self.literal()),
            None => self.expression(Truth, Constant, 1).text,
        };
        let item = Item::new(Kind::Assumption, Path::new(&name, Vec::new(), Truth, Constant));
        (Line::new(&name, format!("{keyword} {name} == {formula}")), vec![item])
    }

    pub(super) fn instance(&mut self, named: bool) -> Option<(Line, Vec<Item>)> {
        let small = |module: &&Module| module.items.len() + self.scope.len() <= MOST_NAMES;
        let module = self.recent(&Vec::from_iter(self.modules.iter().filter(small).cloned()))?;
        let (declared, mut items) =
            module.items.into_iter().partition::<Vec<_>, _>(Item::is_declared);
        let named = named || self.clashes(&items);
        let mut slots = Vec::new();
        if named && self.favours("instance parameters", 20) {
            slots.push(Slot::value(Number, self.pick(&[Constant, State])));
        }
        let (written, parameters) = self.parameters(&slots);
        // The constants of a module without variables may take any level.
        let is_constant = declared.iter().all(|it| it.kind == Kind::Constant);
        let any_level = is_constant && self.favours("levels for constants", 40);
        let mut raised = Constant;
        let mut substitutions = Vec::new();
        self.within(parameters, |it| {
            it.label = None;
            for symbol in &declared {
                let (name, is_operator) = (symbol.path.name(), !symbol.path.slots().is_empty());
                let alike = it.items(|other| {
                    other.kind == symbol.kind && other.path.slots() == symbol.path.slots()
                });
                if alike.iter().any(|other| other.path.name() == name) && it.favours("unsaid", 50) {
                    continue;
                }
                if !alike.is_empty() && it.favours("renaming", 30) {
                    let new = it.pick(&alike).path.name();
                    substitutions.push((name, new));
                    continue;
                }
                let high = if is_operator || it.chance(10) { Action } else { State };
                let most = if any_level { high } else { symbol.path.level };
                let slot = Slot { is_operator, ..Slot::value(Number, most) };
                let depth = it.pick(&[0, 0, 0, 0, 1]);
                let mut new = it.argument(slot, most, depth);
                if !is_operator && it.favours("literal substitution", 30) {
                    new.text = it.literal();
                } else if symbol.kind == Kind::Constant {
                    raised = raised.max(new.level);
                }
                substitutions.push((name, new.text));
            }
        });
        let with = if substitutions.is_empty() { "" } else { " WITH " };
        let listed =
            Vec::from_iter(substitutions.iter().map(|(old, new)| format!("{old} <- {new}")));
        let text = format!("INSTANCE {}{with}{}", module.name, listed.join(", "));
        let name = if named { self.fresh("I") } else { String::new() };
        let can_unfold = slots.is_empty() && !text.contains("<- LAMBDA");
        for first in items.iter().filter(|_| named).map(|item| &item.path.segments[0].0) {
            substitutions.push((first.clone(), format!("{name}!{first}")));
        }
        for item in &mut items {
            let raise = |path: &Path| Path { level: path.level.max(raised), ..path.clone() };
            (item.path, item.parts) = (raise(&item.path), item.parts.iter().map(raise).collect());
            item.text =
                item.text.take().filter(|_| can_unfold).map(|it| naively(&it, &substitutions));
            // An assumption of the instantiated module is no assumption of this one.
            item.kind = if item.kind == Kind::Assumption { Kind::Theorem } else { item.kind };
        }
        if !named {
            return Some((Line::new("", text), items));
        }
        for item in &mut items {
            item.path = item.path.clone().after(&[(name.clone(), slots.clone())]);
        }
        Some((Line::new(&name, format!("{} == {text}", applied(&name, &written))), items))
    }
}

/// Substitutes in the text, which is what an instance means only where nothing is bound.
fn naively(text: &str, substitutions: &[(String, String)]) -> Rc<str> {
    let mut before = "";
    let substituted = tokens(text).map(|token| {
        let is_selector = std::mem::replace(&mut before, token) == "!";
        let found = substitutions.iter().find(|(old, _)| old == token && !is_selector);
        found.map_or(token, |(_, new)| new)
    });
    String::from_iter(substituted).into()
}
