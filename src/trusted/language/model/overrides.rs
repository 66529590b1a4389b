//! Trusted. Applies a configuration's replacements to a specification, and raises levels to match.

use rustc_hash::FxHashMap;

use super::constants::signature;
use super::rebuild::{build, level_through, map_parts};
use super::scope::{Named, Scope};
use super::{Native, registers};
use crate::Version;
use crate::expr::{Expr, Head, Kind, Level, Operator};
use crate::spec::{DefinitionId, Spec, SymbolKind};

pub(super) struct Overrides<'o> {
    scope: &'o Scope,
    natives: &'o FxHashMap<DefinitionId, Native>,
    /// The level that replacements give to each definition, `LET` ones too.
    raised: FxHashMap<Head, Level>,
    has_risen: bool,
    pub(super) varying_constants: Vec<DefinitionId>,
    /// Whether a replacement is given arguments anywhere.
    pub(super) passes_arguments: bool,
}

impl<'o> Overrides<'o> {
    /// Rewrites the definitions of `spec`, but not those that are built in: as in TLC, replacing
    /// `Nat` does not change what a bag is.
    pub(super) fn apply(
        spec: &mut Spec,
        scope: &'o Scope,
        natives: &'o FxHashMap<DefinitionId, Native>,
    ) -> Self {
        let mut overrides = Self {
            scope,
            natives,
            raised: FxHashMap::default(),
            has_risen: false,
            varying_constants: Vec::new(),
            passes_arguments: false,
        };
        for (&id, _) in natives.iter().filter(|(_, native)| !native.is_repeatable()) {
            overrides.raise(Head::Definition(id), Level::State);
        }
        let bodies = overrides.until_stable(|overrides| {
            let mut bodies = Vec::new();
            for (index, definition) in spec.definitions.iter().enumerate() {
                let id = DefinitionId(index as u32);
                if let Some(body) = &definition.body
                    && !definition.built_in
                {
                    let (body, raised) = overrides.visit(spec, body);
                    if !natives.contains_key(&id) {
                        overrides.raise(Head::Definition(id), raised);
                    }
                    bodies.push((index, body));
                }
            }
            bodies
        });
        for (index, body) in bodies {
            let definition = &mut spec.definitions[index];
            let is_raised = body.level > Level::Constant;
            let old = definition.body.replace(body);
            if is_raised
                && definition.parameters.is_empty()
                && old.is_some_and(|old| old.level == Level::Constant)
            {
                overrides.varying_constants.push(DefinitionId(index as u32));
            }
        }
        overrides
    }

    pub(super) fn rewrite(&mut self, spec: &Spec, expr: &Expr) -> Expr {
        self.until_stable(|overrides| overrides.visit(spec, expr).0)
    }

    /// For a use of a name that is not to be replaced.
    pub(super) fn relevel(&self, used: &Expr) -> Expr {
        let raised =
            if let Kind::Apply(head, _) = used.kind { self.raised(head) } else { used.level };
        build(used.kind.clone(), used.span, used.level.max(raised))
    }

    fn until_stable<T>(&mut self, mut pass: impl FnMut(&mut Self) -> T) -> T {
        loop {
            self.has_risen = false;
            let result = pass(self);
            if !self.has_risen {
                return result;
            }
        }
    }

    fn raise(&mut self, head: Head, level: Level) {
        if level > self.raised(head) {
            self.raised.insert(head, level);
            self.has_risen = true;
        }
    }

    fn raised(&self, head: Head) -> Level {
        self.raised.get(&head).copied().unwrap_or(Level::Constant)
    }

    /// The new expression, and the level that replacements give to it.
    fn visit(&mut self, spec: &Spec, expr: &Expr) -> (Expr, Level) {
        let mut parts = Vec::new();
        let mut kind = map_parts(&expr.kind, &mut |part, _| {
            let (part, raised) = self.visit(spec, part);
            parts.push(raised);
            part
        });
        if let Kind::Let(definitions, _) = &kind {
            for (definition, raised) in definitions.iter().zip(parts.drain(..definitions.len())) {
                self.raise(Head::Local(definition.name), raised);
            }
        }
        let mut raised = level_through(&kind, parts.into_iter().max().unwrap_or(Level::Constant));
        if let Kind::Apply(head, arguments) = &mut kind {
            if let Some(found) = self.scope.get(spec, Named { head: *head, route: expr.route }) {
                let other = found.by.head;
                // An instance's own parameters come first, and a replacement has none.
                arguments.drain(..arguments.len().saturating_sub(signature(spec, other).len()));
                *head = other;
                self.passes_arguments |= !arguments.is_empty();
                raised = raised.max(level_of(spec, other));
            }
            if self.asks_for_cdot(*head, arguments) {
                return (build(Kind::String("true".into()), expr.span, expr.level), raised);
            }
            raised = raised.max(self.raised(*head));
        }
        if let Kind::Operator(Operator::Application, operands) = &kind
            && let [call, field] = &operands[..]
            && let Kind::Apply(Head::Definition(id), _) = call.kind
            && self.natives.get(&id) == Some(&Native::TlcGet)
            && spec.version > Version::First
            && let Some(alone) = registers::field_alone(call, field)
        {
            kind = alone;
        }
        (build(kind, expr.span, expr.level.max(raised)), raised)
    }

    /// TLC supports `\cdot` only when asked to, and this is how a module finds out whether it was.
    fn asks_for_cdot(&self, head: Head, arguments: &[Expr]) -> bool {
        matches!(head, Head::Definition(id) if self.natives.get(&id) == Some(&Native::TlcGet))
            && matches!(&arguments[0].kind, Kind::String(key) if &**key == "-Dtlc2.tool.impl.Tool.cdot")
    }
}

pub(super) fn level_of(spec: &Spec, head: Head) -> Level {
    match head {
        Head::Symbol(symbol) if spec[symbol].kind == SymbolKind::Variable => Level::State,
        Head::Definition(id) => spec[id].body.as_ref().map_or(Level::Constant, |body| body.level),
        _ => Level::Constant,
    }
}
