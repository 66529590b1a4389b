//! Trusted. Symbols and definitions as the kernel's names.
//!
//! TLA+ passes arguments by name, and the kernel by value. The two differ only for an argument that
//! changes with time and ends up under a modality, as `x` does in `After(x)` where
//! `After(e) == e'`. Such an application is inlined, and every other stays a name.

use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Unsupported;
use super::recursion::Recursions;
use super::shadow::Shadows;
use super::translate::{MAX_NESTING, Scope, Translated, Translator};
use kernel::{Name, Op, Role, Term};
use language::expr::{Expr, Head, Kind, Level};
use language::source::Span;
use language::spec::{Definition, DefinitionId, Spec, SymbolId, SymbolKind};
use language::walk::each_child;

pub(super) struct Names {
    symbols: FxHashMap<SymbolId, u32>,
    /// The symbols of proofs, by the index of the name.
    pub(super) introduced: FxHashMap<u32, SymbolId>,
    unknowns: FxHashMap<Arc<str>, u32>,
    definitions: FxHashMap<DefinitionId, Rc<Defined>>,
    /// By the index of the name.
    pub(super) defined: FxHashMap<u32, Rc<Defined>>,
    /// The proofs' symbols that the definition in hand mentions.
    pub(super) mentioned: Vec<SymbolId>,
    /// The definitions being translated. A configuration can make them cyclic.
    open: FxHashSet<DefinitionId>,
    under_modality: FxHashMap<(Term, u32, bool), bool>,
    pub(super) shadows: Shadows,
    pub(super) recursions: Recursions,
}

pub(super) struct Defined {
    pub(super) id: DefinitionId,
    index: u32,
    /// Whether each parameter ends up under a modality.
    by_name: Vec<bool>,
    mentions: Vec<SymbolId>,
    /// How deeply its body nests, with those of the definitions that it uses.
    height: u32,
    /// Why the name has no body, although the definition has.
    pub(super) opaque: Option<Unsupported>,
}

impl Names {
    pub(super) fn new(spec: &Spec) -> Self {
        Self {
            symbols: FxHashMap::default(),
            introduced: FxHashMap::default(),
            unknowns: FxHashMap::default(),
            definitions: FxHashMap::default(),
            defined: FxHashMap::default(),
            mentioned: Vec::new(),
            open: FxHashSet::default(),
            under_modality: FxHashMap::default(),
            shadows: Shadows::new(spec),
            recursions: Recursions::default(),
        }
    }
}

impl<'a> Translator<'a> {
    pub(super) fn declare(&mut self, label: Arc<str>, parameters: Vec<u32>, level: Level) -> u32 {
        let (variable, body, role) = (false, None, Role::Plain);
        self.terms.names.push(Name { label, parameters, level, variable, body, role });
        self.terms.names.len() as u32 - 1
    }

    /// A constant operator of which nothing is known, such as a decimal fraction. No declared
    /// name can have its label.
    pub(super) fn unknown(&mut self, label: &str, arguments: &[Term]) -> Term {
        let index = self.names.unknowns.get(label).copied().unwrap_or_else(|| {
            let index = self.declare(label.into(), vec![0; arguments.len()], Level::Constant);
            self.names.unknowns.insert(label.into(), index);
            index
        });
        self.terms.node(Op::Name { index, primed: false }, arguments)
    }

    pub(super) fn symbol(&mut self, id: SymbolId, arguments: &[Term], depth: u32) -> Term {
        if let Some(&(_, at, level)) = self.generalised.iter().rfind(|bound| bound.0 == id) {
            return self.terms.node(Op::Bound { index: depth - at - 1, level }, arguments);
        }
        let symbol = &self.spec[id];
        let is_introduced = is_introduced(symbol.kind);
        self.names.mentioned.extend(is_introduced.then_some(id));
        let index = self.names.symbols.get(&id).copied().unwrap_or_else(|| {
            let label = label(self.spec, id);
            let index = self.declare(label, vec![0; symbol.arity], level_of(symbol.kind));
            let name = &mut self.terms.names[index as usize];
            name.variable = matches!(symbol.kind, SymbolKind::Variable | SymbolKind::Shadow);
            if symbol.kind == SymbolKind::NewVariable && self.spec.version.binds_new_variables() {
                name.role = Role::Onto;
            }
            self.names.symbols.insert(id, index);
            self.names.introduced.extend(is_introduced.then_some((index, id)));
            index
        });
        self.terms.node(Op::Name { index, primed: false }, arguments)
    }

    pub(super) fn application(
        &mut self,
        id: DefinitionId,
        arguments: &'a [Expr],
        scope: &Scope<'a>,
        span: Span,
    ) -> Translated {
        let definition = &self.spec[id];
        let mut values = self.all(arguments, scope)?;
        let mut inline = values.iter().any(|&value| self.is_modal_operator(value));
        if !inline && let Some((op, swapped)) = primitive(self.spec, definition) {
            if swapped {
                values.reverse();
            }
            return Ok(self.terms.node(op, &values));
        }
        if self.names.open.contains(&id) {
            return Err(Unsupported::new("a definition that uses itself", span));
        }
        let defined = self.defined(id);
        self.deepest = self.deepest.max(self.nesting + defined.height);
        let body = self.terms.names[defined.index as usize].body;
        let mut passed = values.iter().zip(&defined.by_name);
        inline |= passed.any(|(&value, &by_name)| by_name && !self.terms.is_constant(value))
            || self.generalised.iter().any(|bound| defined.mentions.contains(&bound.0))
            || body.is_some_and(|body| self.has_shadow(body));
        match &definition.body {
            _ if !inline => {
                self.names.mentioned.extend(&defined.mentions);
                Ok(self.terms.node(Op::Name { index: defined.index, primed: false }, &values))
            }
            Some(body) if defined.opaque.is_none() => {
                self.inline(&definition.parameters, body, &Scope::default(), arguments, scope)
            }
            _ => Err(Unsupported::new(
                "a recursive or built-in operator that primes an argument",
                span,
            )),
        }
    }

    fn defined(&mut self, id: DefinitionId) -> Rc<Defined> {
        if let Some(defined) = self.names.definitions.get(&id) {
            return defined.clone();
        }
        let definition = &self.spec[id];
        self.names.open.insert(id);
        let generalised = std::mem::take(&mut self.generalised);
        let outer = std::mem::take(&mut self.names.mentioned);
        let deepest = std::mem::replace(&mut self.deepest, self.nesting);
        let mut body = definition.body.as_ref().map(|body| match definition.recursive {
            true => Err(Unsupported::new("unfolding a RECURSIVE operator", definition.span)),
            false => self.lambda(&definition.parameters, body, &Scope::at(0)),
        });
        let mut height = std::mem::replace(&mut self.deepest, deepest) - self.nesting;
        // Twice the limit, since a chain that was cut off at the limit may yet be built on.
        if height > 2 * MAX_NESTING {
            let what = "unfolding a definition that nests this deep, with those that it uses";
            (body, height) = (Some(Err(Unsupported::new(what, definition.span))), 0);
        }
        self.generalised = generalised;
        self.names.open.remove(&id);
        let mut mentions = std::mem::replace(&mut self.names.mentioned, outer);

        let count = definition.parameters.len();
        let (level, by_name) = if let Some(Ok(body)) = body {
            let (_, inner) = self.terms.open(body);
            let indices = (0..count as u32).rev();
            let by_name =
                indices.map(|index| self.is_under_modality(inner, index, false)).collect();
            (self.terms.level(body), by_name)
        } else {
            let level = self.survey(definition.body.as_ref(), &mut mentions);
            (level, vec![level == Level::Temporal; count])
        };
        mentions.sort_unstable();
        mentions.dedup();
        let arities = definition.parameters.iter().map(|&local| self.spec[local].arity as u32);
        let index = self.declare(definition.name.clone(), arities.collect(), level);
        self.terms.names[index as usize].body = body.and_then(Result::ok);
        self.terms.names[index as usize].role = role(self.spec, definition);
        self.names.recursions.waiting.extend(definition.recursive.then_some((index, id)));
        let opaque = body.and_then(Result::err);
        let defined = Rc::new(Defined { id, index, by_name, mentions, height, opaque });
        self.names.definitions.insert(id, defined.clone());
        self.names.defined.insert(index, defined.clone());
        defined
    }

    /// A level for an expression that has no term: temporal, if it reaches any modality at all.
    pub(super) fn survey(&self, expr: Option<&Expr>, mentions: &mut Vec<SymbolId>) -> Level {
        let (mut level, mut seen) = (Level::Constant, FxHashSet::default());
        let mut pending: Vec<&Expr> = expr.into_iter().collect();
        while let Some(expr) = pending.pop() {
            if self.spec.monitor.is_cancelled() {
                return Level::Temporal;
            }
            if !seen.insert(Arc::as_ptr(&expr.0)) {
                continue;
            }
            match expr.kind {
                Kind::Apply(Head::Symbol(symbol), _) => {
                    level = level.max(level_of(self.spec[symbol].kind));
                    mentions.push(symbol);
                }
                Kind::Apply(Head::Definition(other), _) => pending.extend(&self.spec[other].body),
                _ if is_modal(&expr.kind) => level = Level::Temporal,
                _ => {}
            }
            each_child(expr, &mut |child| pending.push(child));
        }
        level
    }

    /// Whether `term` is a `LAMBDA` with a parameter under a modality.
    pub(super) fn is_modal_operator(&mut self, term: Term) -> bool {
        let (arity, body) = self.terms.open(term);
        (0..arity).any(|index| self.is_under_modality(body, index, false))
    }

    /// Whether the free variable `index` stands under a modality, here or inside a definition.
    fn is_under_modality(&mut self, term: Term, index: u32, modal: bool) -> bool {
        if self.terms.free(term) <= index {
            return false;
        }
        if let Some(&known) = self.names.under_modality.get(&(term, index, modal)) {
            return known;
        }
        let (op, arguments) = self.terms.parts(term);
        let defined = match op {
            Op::Name { index, .. } => self.names.defined.get(&index).cloned(),
            _ => None,
        };
        let inner = index + u32::from(op == Op::Lambda);
        let found = (modal && matches!(op, Op::Bound { index: own, .. } if own == index))
            || arguments.iter().enumerate().any(|(position, &argument)| {
                let by_name = defined.as_ref().is_some_and(|defined| defined.by_name[position]);
                self.is_under_modality(argument, inner, modal || by_name || op.is_modal())
            });
        self.names.under_modality.insert((term, index, modal), found);
        found
    }
}

/// Whether it is a name of a proof, and not of a module.
pub(super) fn is_introduced(kind: SymbolKind) -> bool {
    matches!(kind, SymbolKind::New(_) | SymbolKind::NewVariable)
}

pub(super) fn label(spec: &Spec, id: SymbolId) -> Arc<str> {
    match spec[id].kind {
        SymbolKind::Shadow => format!("{}#{}", spec[id].name, id.0).into(),
        _ => spec[id].name.clone(),
    }
}

pub(super) fn level_of(kind: SymbolKind) -> Level {
    match kind {
        SymbolKind::Constant => Level::Constant,
        SymbolKind::New(level) => level,
        SymbolKind::Variable | SymbolKind::Shadow | SymbolKind::NewVariable => Level::State,
    }
}

fn is_modal(kind: &Kind) -> bool {
    use language::expr::Binder::{TemporalExists, TemporalForall};
    use language::expr::Operator::*;
    matches!(
        kind,
        Kind::Shadow(..)
            | Kind::Binder(TemporalForall | TemporalExists, ..)
            | Kind::Operator(Prime | Unchanged | Enabled | Compose | Square | Angle, _)
            | Kind::Operator(Always | Eventually | LeadsTo | WhilePlus, _)
            | Kind::Operator(WeakFairness | StrongFairness, _)
    )
}

/// The operators of built-in modules that sequents have as names, and the kernel knows all the same.
fn role(spec: &Spec, definition: &Definition) -> Role {
    Role::BuiltIn(match (&*spec[definition.module].name, &*definition.name) {
        _ if !definition.built_in => return Role::Plain,
        ("FiniteSets", "IsFiniteSet") => Op::IsFinite,
        ("FiniteSets", "Cardinality") => Op::Cardinality,
        ("Reals", "Real") => Op::Real,
        ("Reals", "/") => Op::Quotient,
        _ => return Role::Plain,
    })
}

/// The kernel's operator for a primitive of a built-in module, and whether its operands swap.
fn primitive(spec: &Spec, definition: &Definition) -> Option<(Op, bool)> {
    let definition = definition.original.map_or(definition, |original| &spec[original]);
    if !definition.built_in {
        return None;
    }
    let op = match (&*spec[definition.module].name, &*definition.name) {
        ("Naturals", ">") => return Some((Op::Less, true)),
        ("Naturals", ">=") => return Some((Op::LessEqual, true)),
        ("Naturals", "<") => Op::Less,
        ("Naturals", "<=") => Op::LessEqual,
        ("Naturals", "Nat") => Op::Nat,
        ("Naturals", "+") => Op::Add,
        ("Naturals", "-") => Op::Subtract,
        ("Naturals", "*") => Op::Multiply,
        ("Naturals", "^") => Op::Power,
        ("Naturals", "%") => Op::Modulo,
        ("Naturals", "\\div") => Op::Divide,
        ("Naturals", "..") => Op::Interval,
        ("Integers", "Int") => Op::Int,
        ("Integers", "-.") => Op::Negate,
        ("Sequences", "Seq") => Op::Seq,
        ("Sequences", "Len") => Op::Len,
        ("Sequences", "\\o") => Op::Concat,
        ("Sequences", "Append") => Op::Append,
        ("Sequences", "Head") => Op::Head,
        ("Sequences", "Tail") => Op::Tail,
        ("Sequences", "SubSeq") => Op::SubSeq,
        ("Sequences", "SelectSeq") => Op::SelectSeq,
        _ => return None,
    };
    Some((op, false))
}
