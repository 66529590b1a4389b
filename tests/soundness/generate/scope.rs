//! What the generator knows of the names that it may use: enough to write mostly legal modules.

use std::rc::Rc;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Sort {
    Truth,
    Number,
    /// Of numbers.
    Set,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Level {
    Constant,
    State,
    Action,
    Temporal,
}

impl Level {
    /// Whether it may be part of an expression of the level `most`.
    pub(super) fn fits(self, most: Self) -> bool {
        self <= most && (self, most) != (Self::Action, Self::Temporal)
    }
}

/// What a parameter takes.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Slot {
    pub(super) sort: Sort,
    /// `None` for a constant operator, whose level is that of its arguments.
    pub(super) level: Option<Level>,
    /// An operator of one state function, and not a value.
    pub(super) is_operator: bool,
}

impl Slot {
    pub(super) fn value(sort: Sort, level: Level) -> Self {
        Self { sort, level: Some(level), is_operator: false }
    }
}

/// A name such as `I(_)!Op(_)!2`, with the sort and the level of its value.
#[derive(Clone)]
pub(super) struct Path {
    pub(super) segments: Rc<[(String, Vec<Slot>)]>,
    pub(super) sort: Sort,
    pub(super) level: Level,
}

impl Path {
    pub(super) fn new(name: &str, slots: Vec<Slot>, sort: Sort, level: Level) -> Self {
        Self { segments: [(name.to_owned(), slots)].into(), sort, level }
    }

    pub(super) fn after(self, segments: &[(String, Vec<Slot>)]) -> Self {
        Self { segments: [segments, &self.segments].concat().into(), ..self }
    }

    /// Without arguments.
    pub(super) fn name(&self) -> String {
        Vec::from_iter(self.segments.iter().map(|(name, _)| name.as_str())).join("!")
    }

    pub(super) fn slots(&self) -> Vec<Slot> {
        self.segments.iter().flat_map(|(_, slots)| slots).copied().collect()
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Constant,
    Variable,
    /// A parameter, a bound name, `@`, or what a `LET` defines.
    Local,
    Definition,
    Assumption,
    Theorem,
    /// A theorem that is no formula.
    Sequent,
}

#[derive(Clone)]
pub(super) struct Item {
    pub(super) kind: Kind,
    pub(super) path: Path,
    /// What may follow it in a subexpression name.
    pub(super) parts: Rc<[Path]>,
    /// Of a definition: its text after the name, with any substitution made naively.
    pub(super) text: Option<Rc<str>>,
}

impl Item {
    pub(super) fn new(kind: Kind, path: Path) -> Self {
        Self { kind, path, parts: Rc::default(), text: None }
    }

    pub(super) fn local(name: &str, sort: Sort, level: Level) -> Self {
        Self::new(Kind::Local, Path::new(name, Vec::new(), sort, level))
    }

    pub(super) fn is_declared(&self) -> bool {
        matches!(self.kind, Kind::Constant | Kind::Variable)
    }

    pub(super) fn is_fact(&self) -> bool {
        matches!(self.kind, Kind::Assumption | Kind::Theorem | Kind::Sequent)
    }
}

#[derive(Clone)]
pub(super) struct Module {
    pub(super) name: String,
    pub(super) items: Vec<Item>,
}

/// The subexpression names of an expression. A label is named from the definition around it.
#[derive(Default)]
pub(super) struct Parts {
    pub(super) by_position: Vec<Path>,
    pub(super) by_label: Vec<Path>,
}

pub(super) struct Expression {
    pub(super) text: String,
    pub(super) sort: Sort,
    pub(super) level: Level,
    pub(super) parts: Parts,
}

impl Expression {
    pub(super) fn new(text: String, sort: Sort, level: Level) -> Self {
        Self { text, sort, level, parts: Parts::default() }
    }
}

impl Parts {
    /// Adds an operand, which `selector` selects if there is one.
    pub(super) fn add(&mut self, selector: Option<(&str, Vec<Slot>)>, operand: Expression) {
        self.by_label.extend(operand.parts.by_label);
        if let Some((name, slots)) = selector {
            let whole = Path::new(name, slots, operand.sort, operand.level);
            let inner = operand.parts.by_position.into_iter();
            self.by_position.extend(inner.map(|part| part.after(&whole.segments)));
            self.by_position.push(whole);
        }
    }

    pub(super) fn all(self) -> Rc<[Path]> {
        self.by_position.into_iter().chain(self.by_label).collect()
    }
}
