//! Untrusted. Types, declarations and parameters.

use super::expression::{array, record};
use super::machine::Machine;
use super::scope::{Meaning, Place};
use super::term::Term;
use super::tree::{
    Base, Declaration, Declarator, Dimension, Expr, Initialiser, Kind, Parameter, Qualifier, Type,
};
use super::value::{Range, Ty, Value};
use super::{Outcome, mistyped, too_large, unsupported};
use language::source::Span;
use notation::layout::definition;

const MOST_LEAVES: usize = 65_536;

/// An argument as a place, if it is one, and its value at the time of the call.
pub(super) struct Argument {
    pub(super) place: Option<Place>,
    pub(super) value: Value,
    pub(super) span: Span,
}

/// What the names of a process's variables start with, such as `Train(2).`. Absent in a function,
/// whose variables are not part of the state.
pub(super) type Owner<'o> = Option<&'o str>;

impl Machine<'_> {
    /// Runs something whose value must be known before any state is.
    fn known(
        &mut self,
        span: Span,
        run: impl FnOnce(&mut Self) -> Outcome<Value>,
    ) -> Outcome<Value> {
        let (block, value) = self.apart(run)?;
        match (value.term.is_constant(), self.doubt.take()) {
            (false, _) => Err(mistyped(span, "this is not a constant")),
            (true, Some((span, failure))) if !block.checks.is_empty() => {
                Err(mistyped(span, &failure))
            }
            _ => Ok(value),
        }
    }

    pub(super) fn constant(&mut self, expr: &Expr) -> Outcome<i64> {
        Ok(self.known(expr.span, |machine| machine.integer(expr))?.range.low)
    }

    fn range(low: i64, high: i64, span: Span) -> Outcome<Range> {
        if low <= high {
            Ok(Range { low, high })
        } else {
            Err(mistyped(span, "this range is empty"))
        }
    }

    pub(super) fn resolve(&mut self, ty: &Type) -> Outcome<Ty> {
        let has = |qualifier| ty.qualifiers.contains(&qualifier);
        let resolved = match &ty.base {
            Base::Int => Ty::Int(if has(Qualifier::Const) { Range::WORD } else { Range::DEFAULT }),
            Base::Range(low, high) => {
                Ty::Int(Self::range(self.constant(low)?, self.constant(high)?, ty.span)?)
            }
            Base::Scalar(size) => Ty::Int(Self::range(0, self.constant(size)? - 1, ty.span)?),
            Base::Bool => Ty::Bool,
            Base::Clock => Ty::Clock,
            Base::Channel => Ty::Channel { is_urgent: false, is_broadcast: false },
            Base::Void => Ty::Void,
            Base::Named(name) => match self.scope.look_up(name)? {
                Meaning::Type(named) => named,
                _ => return Err(mistyped(name.span, "this is not a type")),
            },
            Base::Struct(groups) => {
                let mut fields = Vec::new();
                for (base, declarators) in groups {
                    let base = self.nested(ty.span, |machine| machine.resolve(base))?;
                    for declarator in declarators {
                        fields
                            .push((declarator.name.text.clone(), self.shaped(&base, declarator)?));
                    }
                }
                Ty::Record(fields.into())
            }
        };
        if resolved.has_data() && resolved.has_identity() {
            let why = "declare the clocks and the channels outside it";
            return Err(unsupported(
                ty.span,
                "a structure with both data and a clock or a channel",
                why,
            ));
        }
        self.meta = self.meta.or(has(Qualifier::Meta).then_some(ty.span));
        Ok(resolved.with_channels(has(Qualifier::Urgent), has(Qualifier::Broadcast)))
    }

    /// The values of a type that a binder or an index ranges over.
    pub(super) fn domain(&mut self, ty: &Type) -> Outcome<Range> {
        match self.resolve(ty)? {
            Ty::Int(range) if !matches!(ty.base, Base::Int) => Ok(range),
            _ => Err(mistyped(ty.span, "this is not a bounded integer type")),
        }
    }

    pub(super) fn shaped(&mut self, base: &Ty, declarator: &Declarator) -> Outcome<Ty> {
        let mut ty = base.clone();
        for dimension in declarator.dimensions.iter().rev() {
            let indices = match dimension {
                Dimension::Range(range) => self.domain(range)?,
                Dimension::Size(size) => {
                    let named = if let Kind::Name(name) = &*size.kind {
                        self.scope.get(&name.text)
                    } else {
                        None
                    };
                    match named {
                        Some(Meaning::Type(Ty::Int(range))) => *range,
                        _ => Self::range(0, self.constant(size)? - 1, size.span)?,
                    }
                }
            };
            ty = Ty::Array(indices, ty.into());
        }
        if ty.leaves() > MOST_LEAVES || ty.depth() > 16 {
            return Err(too_large(
                declarator.name.span,
                "has a variable of over 65,536 parts, or nested over 16 deep",
            ));
        }
        self.charge(ty.leaves(), declarator.name.span)?;
        Ok(ty)
    }

    pub(super) fn declare(&mut self, declaration: &Declaration, owner: Owner) -> Outcome<()> {
        match declaration {
            Declaration::Types(base, declarators) => {
                let base = self.resolve(base)?;
                for declarator in declarators {
                    let ty = self.shaped(&base, declarator)?;
                    self.scope.bind(&declarator.name.text, Meaning::Type(ty));
                }
            }
            Declaration::Variables(written, variables) => {
                let base = self.resolve(written)?;
                for (declarator, initialiser) in variables {
                    let (ty, span) = (self.shaped(&base, declarator)?, declarator.name.span);
                    let value = match (initialiser, owner) {
                        (None, Some(owner)) if ty.has_identity() => {
                            self.identities(&ty, owner, declarator)
                        }
                        _ if !ty.has_data() => {
                            return Err(mistyped(span, "this cannot be declared so"));
                        }
                        (None, None) => ty.zero(),
                        (Some(initialiser), None) => self.initial(initialiser, &ty, span)?,
                        (Some(initialiser), Some(_)) => {
                            self.known(span, |m| m.initial(initialiser, &ty, span))?
                        }
                        (None, Some(_)) => {
                            let zero = Value { ty: ty.widened(), ..ty.zero() };
                            self.known(span, |m| m.convert(zero, &ty, span, "the default value 0"))?
                        }
                    };
                    self.introduce(written, declarator, value, owner);
                }
            }
            Declaration::Function(function) => {
                let meaning = Meaning::Function(function.clone(), self.scope.clone());
                self.scope.bind(&function.name.text, meaning);
            }
            Declaration::Instance(instance) => {
                let meaning = Meaning::Instance(instance.clone(), self.scope.clone());
                self.scope.bind(&instance.name.text, meaning);
            }
            Declaration::System(names) => self.system(names)?,
        }
        Ok(())
    }

    /// Numbers the clocks and the channels of a new variable.
    fn identities(&mut self, ty: &Ty, owner: &str, declarator: &Declarator) -> Value {
        let term = ty.build(&format!("{owner}{}", declarator.name.text), &mut |leaf, path| {
            if *leaf == Ty::Clock {
                let slot = self.push_variable(path, Ty::Int(Range::NATURAL).zero());
                self.clocks.all.push(slot);
                return Term::Int(slot as i64);
            }
            self.channels += 1;
            Term::Int(self.channels as i64)
        });
        ty.zero().part(term, ty.clone())
    }

    fn initial(&mut self, initialiser: &Initialiser, ty: &Ty, span: Span) -> Outcome<Value> {
        let value = match (initialiser, ty) {
            (Initialiser::Value(expr), _) => {
                let value = self.value(expr)?;
                self.convert(value, ty, expr.span, "the initial value")?
            }
            (Initialiser::List(items), Ty::Array(indices, element))
                if items.len() == indices.size() =>
            {
                let items = items.iter().map(|item| self.initial(item, element, span));
                array(indices.low, items.collect::<Outcome<_>>()?)
            }
            (Initialiser::List(items), Ty::Record(fields)) if items.len() == fields.len() => {
                let items =
                    items.iter().zip(fields.iter()).map(|(item, f)| self.initial(item, &f.1, span));
                record(fields, items.collect::<Outcome<_>>()?)
            }
            _ => return Err(mistyped(span, "its initialiser does not have its shape")),
        };
        Ok(value)
    }

    /// Binds a name to a constant or to a new variable.
    fn introduce(
        &mut self,
        written: &Type,
        declarator: &Declarator,
        mut value: Value,
        owner: Owner,
    ) {
        let (name, ty) = (&declarator.name.text, value.ty.clone());
        let is_constant = written.qualifiers.contains(&Qualifier::Const) || ty.has_identity();
        let meaning = match owner {
            Some(owner) if is_constant => {
                if matches!(value.term, Term::Array(..) | Term::Record(_)) {
                    let global = self.global_name(&format!("{owner}{name}"));
                    self.constants
                        .push((global.clone(), definition(&global, &value.term.to_string())));
                    value.term = Term::Named(global, value.term.into());
                }
                Meaning::Value(value)
            }
            None if is_constant => {
                Meaning::Value(Value { term: self.share(name, value.term.clone()), ..value })
            }
            Some(owner) => Meaning::Place(Place::whole(
                self.push_variable(&format!("{owner}{name}"), value),
                ty,
            )),
            None => Meaning::Place(Place::whole(self.push_slot(name, value), ty)),
        };
        self.scope.bind(name, meaning);
    }

    pub(super) fn arguments(&mut self, arguments: &[Expr]) -> Outcome<Vec<Argument>> {
        let argument = |expr: &Expr| {
            let meaning = self.meaning(expr)?;
            let place =
                if let Meaning::Place(place) = &meaning { Some(place.clone()) } else { None };
            Ok(Argument { place, value: self.load(meaning, expr.span)?, span: expr.span })
        };
        arguments.iter().map(argument).collect()
    }

    pub(super) fn bind_parameters(
        &mut self,
        parameters: &[Parameter],
        arguments: Vec<Argument>,
        owner: Owner,
        call: Span,
    ) -> Outcome<()> {
        if parameters.len() != arguments.len() {
            return Err(mistyped(call, &format!("this needs {} arguments", parameters.len())));
        }
        for (parameter, Argument { place, value, span }) in parameters.iter().zip(arguments) {
            let base = self.resolve(&parameter.ty)?;
            let ty = self.shaped(&base, &parameter.declarator)?;
            let is_constant = parameter.ty.qualifiers.contains(&Qualifier::Const);
            match place {
                Some(place) if parameter.by_reference => {
                    if place.ty.widened() != ty.widened() {
                        return Err(mistyped(span, "the types do not agree"));
                    }
                    self.scope.bind(&parameter.declarator.name.text, Meaning::Place(place));
                }
                None if parameter.by_reference && ty.has_data() && !is_constant => {
                    return Err(mistyped(span, "a reference needs a variable"));
                }
                _ => {
                    let convert =
                        |machine: &mut Self| machine.convert(value, &ty, span, "an argument");
                    let value =
                        if owner.is_some() { self.known(span, convert)? } else { convert(self)? };
                    self.introduce(&parameter.ty, &parameter.declarator, value, owner);
                }
            }
        }
        Ok(())
    }
}
