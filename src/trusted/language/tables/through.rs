//! Trusted. What the rewriter does differently when it applies an instance.

use super::copy::Rewriter;
use super::{InstanceId, walk};
use crate::Diagnostic;
use crate::expr::{Expr, Head, Kind, Level, Operator};
use crate::proof::{Assumption, Sequent};
use crate::source::Span;
use crate::spec::{DefinitionId, LocalId, SymbolId};

/// The instance that a rewriter applies.
#[derive(Clone)]
pub(super) struct Through {
    pub(super) instance: InstanceId,
    /// What stands for the instance's captured and declared locals in this copy.
    pub(super) parameters: Vec<LocalId>,
    /// Inside an operand of `ENABLED` or `\cdot`.
    pub(super) shadowed: bool,
    /// The parameters will stand for expressions with variables of the importing module, so even a
    /// renaming needs shadows.
    pub(super) for_arguments: bool,
}

impl Rewriter<'_> {
    /// The copy of an expression that the instance treats specially.
    pub(super) fn instantiate(&mut self, expr: &Expr) -> Option<Expr> {
        let &Through { instance, shadowed, for_arguments, .. } = self.through.as_ref()?;
        let awaits_enabled =
            !shadowed && (for_arguments || !self.tables.instance(instance).renames);
        match &expr.kind {
            Kind::Operator(operator @ (Operator::Enabled | Operator::Compose), operands)
                if awaits_enabled =>
            {
                let operands = operands.iter().map(|operand| self.shadowed(operand)).collect();
                Some(self.tables.node(Kind::Operator(*operator, operands), expr.span))
            }
            Kind::Apply(Head::Symbol(symbol), arguments) => self.symbol(*symbol, arguments, expr),
            Kind::Apply(head, arguments) if awaits_enabled && self.enables(*head, arguments) => {
                if let Head::Definition(id) = *head {
                    self.tables.spec.routes.inlined.push((id, expr.route));
                }
                Some(self.inline(*head, arguments, expr.span))
            }
            Kind::Apply(Head::Definition(source), arguments) => {
                self.definition(*source, arguments, expr.span)
            }
            _ => None,
        }
    }

    fn definition(&mut self, source: DefinitionId, arguments: &[Expr], span: Span) -> Option<Expr> {
        let through = self.through.clone()?;
        let instance = self.tables.instance(through.instance);
        let symbols = &self.tables.definitions[source.index()].symbols;
        let shadowed = through.shadowed && symbols.iter().any(|s| instance.shadows.contains_key(s));
        if !shadowed && !instance.changes_any(symbols) {
            return None;
        }
        let copy = self.tables.copy_definition(through.instance, source, None, shadowed);
        let passed = through.parameters.iter().map(|&parameter| self.tables.pass(parameter, span));
        let all = [passed.collect(), self.all(arguments)].concat();
        Some(self.tables.apply(Head::Definition(copy), all, span))
    }

    fn symbol(&mut self, symbol: SymbolId, arguments: &[Expr], expr: &Expr) -> Option<Expr> {
        let through = self.through.as_ref()?;
        let instance = self.tables.instance(through.instance);
        let shadow = instance.shadows.get(&symbol).copied().filter(|_| through.shadowed);
        let value = match instance.changes.get(&symbol).cloned() {
            Some(value) => {
                // The value is in the importing module's terms: only the parameters change in it.
                let through = self.through.take();
                let value = self.expr(&value);
                self.through = through;
                let arguments = self.all(arguments);
                self.call(value, arguments)
            }
            None => shadow.map(|_| expr.clone())?,
        };
        Some(match shadow {
            Some(shadow) => self.tables.node(Kind::Shadow(shadow, value), expr.span),
            None => value,
        })
    }

    /// Copies an operand of `ENABLED`, with second copies of the `LET` definitions that it needs.
    fn shadowed(&mut self, operand: &Expr) -> Expr {
        let definitions = walk::needed(&self.lets, operand);
        let operand = match definitions.is_empty() {
            true => operand.clone(),
            false => self.tables.node(Kind::Let(definitions, operand.clone()), operand.span),
        };
        self.through.iter_mut().for_each(|through| through.shadowed = true);
        let copy = self.expr(&operand);
        self.through.iter_mut().for_each(|through| through.shadowed = false);
        copy
    }

    /// Whether an application brings a variable and an `ENABLED` together through an argument.
    fn enables(&self, head: Head, arguments: &[Expr]) -> bool {
        let for_arguments = self.through.as_ref().is_some_and(|through| through.for_arguments);
        // What an operator parameter does is seen where the operator around it is inlined.
        !self.tables.parameters(head).is_empty()
            && arguments.iter().enumerate().any(|(position, argument)| {
                (for_arguments || argument.level > Level::Constant)
                    && (self.tables.argument_usage(head, arguments, position).enabled
                        || matches!(&argument.kind, Kind::Lambda(parameters, _)
                            if parameters.iter().any(|&inner| self.tables.usage(inner).enabled)))
            })
    }

    fn inline(&mut self, head: Head, arguments: &[Expr], span: Span) -> Expr {
        let body = match head {
            Head::Definition(id) => {
                let definition = &self.tables.spec[id];
                definition.body.clone().filter(|_| !definition.recursive)
            }
            _ => {
                let found = self.lets.iter().rfind(|known| Head::Local(known.name) == head);
                found.filter(|known| !known.recursive).map(|known| known.body.clone())
            }
        };
        let Some(body) = body else {
            let message = "a recursive operator that puts its argument under `ENABLED` cannot be \
                           instantiated with this substitution";
            let error = Diagnostic::error("tlacert::instance::recursive_enabled", message)
                .label(span, "applied here")
                .help("remove the recursion, or only rename variables and pass constants");
            self.tables.report(error);
            return self.tables.placeholder(span);
        };
        let parameters = self.tables.parameters(head).to_vec();
        let inlined = self.tables.substitute(&body, &parameters, arguments.to_vec());
        self.expr(&inlined)
    }

    pub(super) fn formula(&mut self, formula: &Expr) -> Expr {
        let copy = self.expr(formula);
        self.tables.bounded(copy, 0)
    }

    pub(super) fn sequent(&mut self, sequent: &Sequent) -> Sequent {
        let assumptions = sequent.assumptions.iter().map(|assumption| match assumption {
            Assumption::New(symbol, set) => {
                Assumption::New(*symbol, set.as_ref().map(|set| self.formula(set)))
            }
            Assumption::Holds(inner) => Assumption::Holds(self.sequent(inner)),
        });
        Sequent { assumptions: assumptions.collect(), goal: self.formula(&sequent.goal) }
    }
}
