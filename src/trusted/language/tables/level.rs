//! Trusted. The level of an expression, and the errors of level that it can have.

use super::{Tables, Usage, walk};
use crate::Diagnostic;
use crate::expr::{Binder, Expr, Head, Kind, Level, Operator};
use crate::source::Span;
use crate::spec::SymbolKind;

impl Tables {
    /// Reports each operand whose level is too high for its place.
    pub(super) fn level(&mut self, kind: &Kind) -> Level {
        let mut level = self.own_level(kind);
        let mut errors = Vec::new();
        if let Kind::Except(_, updates) = kind {
            for update in updates {
                self.record_usage(&[update.at], &update.value);
                errors.extend(self.usage(update.at).modal.then(|| modal_at(update.value.span)));
            }
        }
        self.each_operand(kind, &mut |operand, usage| {
            if usage.counts {
                level = level.max(operand.level);
            }
            errors.extend(breach(operand, usage));
            if let Kind::Lambda(parameters, _) = &operand.kind {
                for (&parameter, &given) in parameters.iter().zip(&usage.fed) {
                    if given > self.usage(parameter).limit {
                        errors.push(match self.usage(parameter).renamed {
                            true => passed_on(operand.span),
                            false => cannot_take(operand.span, given),
                        });
                    }
                }
                if usage.fed_at.iter().any(|&position| self.usage(parameters[position]).modal) {
                    errors.push(modal_at(operand.span));
                }
            }
        });
        errors.into_iter().for_each(|error| self.report(error));
        level
    }

    /// The level when every operand is a constant.
    fn own_level(&self, kind: &Kind) -> Level {
        use Operator::*;
        match kind {
            Kind::Apply(Head::Definition(id), _) => self.definitions[id.index()].level,
            Kind::Apply(Head::Local(id), _) => self.locals[id.index()].level,
            Kind::Apply(Head::Symbol(id), _) => match self.spec[*id].kind {
                SymbolKind::Constant => Level::Constant,
                SymbolKind::New(level) => level,
                SymbolKind::Variable | SymbolKind::NewVariable | SymbolKind::Shadow => Level::State,
            },
            Kind::Operator(Enabled, _) | Kind::Shadow(..) => Level::State,
            Kind::Operator(Prime | Unchanged | Compose | Square | Angle, _) => Level::Action,
            Kind::Operator(Always | Eventually | LeadsTo | WhilePlus, _)
            | Kind::Operator(WeakFairness | StrongFairness, _)
            | Kind::Binder(Binder::TemporalForall | Binder::TemporalExists, ..) => Level::Temporal,
            _ => Level::Constant,
        }
    }

    pub(crate) fn require_level(&mut self, expr: &Expr, limit: Level) {
        if expr.level > limit {
            self.report(too_high(expr, limit));
        }
    }

    /// Refuses a temporal formula, as written, whose truth could depend on stuttering steps.
    pub(crate) fn check_stuttering(&mut self, expr: &Expr) {
        use Operator::*;
        if expr.level != Level::Temporal {
            return;
        }
        let (operands, allowed) = match &expr.kind {
            Kind::Operator(Always, operands) => (operands.iter().collect(), Some(Square)),
            Kind::Operator(Eventually, operands) => (operands.iter().collect(), Some(Angle)),
            Kind::Operator(LeadsTo | WhilePlus | And | Or | Implies | Equivalent, operands) => {
                (operands.iter().collect(), None)
            }
            Kind::Binder(Binder::Forall | Binder::Exists, bounds, _) => {
                (walk::sets(bounds).collect(), None)
            }
            _ => (Vec::new(), None),
        };
        for operand in operands.into_iter().filter(|operand| operand.level == Level::Action) {
            let mut form = operand;
            while let Kind::Let(_, body) = &form.kind {
                form = body;
            }
            if !matches!(form.kind, Kind::Operator(operator, _) if Some(operator) == allowed) {
                let message = "a temporal formula cannot contain a bare action";
                let error = Diagnostic::error("tlacert::level::bare_action", message)
                    .label(operand.span, "this is an action")
                    .help("an action goes in a temporal formula as `[][A]_v` or `<><<A>>_v`");
                self.report(error);
            }
        }
    }
}

pub(super) fn breach(operand: &Expr, usage: &Usage) -> Option<Diagnostic> {
    (operand.level > usage.limit).then(|| match usage.renamed {
        true => passed_on(operand.span),
        false => too_high(operand, usage.limit),
    })
}

fn too_high(operand: &Expr, limit: Level) -> Diagnostic {
    let found = operand.level.noun();
    let help = match (limit, operand.level) {
        (Level::State, Level::Action) => "what is primed, or is a subscript, cannot have a prime",
        (Level::Constant, _) => "use an expression without variables, primes or temporal operators",
        _ => "only logical and temporal operators take a temporal formula",
    };
    let message = format!("expected at most {}, but found {found}", limit.noun());
    Diagnostic::error("tlacert::level::too_high", message)
        .label(operand.span, format!("this is {found}"))
        .help(help)
}

fn cannot_take(operator: Span, given: Level) -> Diagnostic {
    let message = format!("this operator would be applied to {}", given.noun());
    Diagnostic::error("tlacert::level::operator", message)
        .label(operator, "it cannot take an argument of that level")
        .help("an operator that primes its argument can be given only a state function")
}

/// The definition of `EXCEPT` would prime the function, and TLC keeps the old value.
pub(crate) fn modal_at(span: Span) -> Diagnostic {
    let message = "`@` cannot stand under a prime, `ENABLED` or a temporal operator";
    Diagnostic::error("tlacert::level::at", message)
        .label(span, "this puts it there")
        .help("write out the value that is meant")
}

fn passed_on(span: Span) -> Diagnostic {
    let message = "a parameter cannot pass this on to the `ENABLED` or `\\cdot` of an instance";
    Diagnostic::error("tlacert::instance::passed_to_enabled", message)
        .label(span, "its variables would be confused with the instance's")
        .help("give it directly, as in `I!Op(...)`, and after each `RECURSIVE` operator in it is defined")
}
