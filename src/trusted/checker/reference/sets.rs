//! Trusted. Building sets, listing them, and testing membership.
//!
//! A value is always finite. A set or a function that is infinite, or merely large, is never built:
//! membership and application look into its expression instead. They do the same with one that has a
//! part without a value, since they may not need that part.

use std::rc::Rc;

use super::Machine;
use super::code::{Form, Node, Op, Pattern};
use super::elements::Elements;
use super::error::{Cause, Error, Result};
use super::eval::Spare;
use super::scope::{Binding, Scope, World};
use super::value::{Set, Value, Values};
use language::expr::{Binder, Level, Operator};
use language::model::Native;

/// The most elements that a set may have when it is built.
pub(super) const LARGEST_SET: u64 = 1 << 22;

/// An interval this long is within any budget. A constant that selects lines of a log is then built once,
/// where looking into it would go through the log for each test.
const CHEAP_RANGE: u64 = 1 << 16;

/// Why a set or a function is wanted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Usage {
    Test,
    List,
    Apply,
}

impl Usage {
    fn looks_into(self, node: &Node) -> bool {
        node.form >= if self == Self::List { Form::Generated } else { Form::Lazy }
    }

    /// No value, if building it has failed and its expression may still serve.
    #[inline]
    fn unless_avoidable<T>(self, result: Result<T>) -> Result<Option<T>> {
        let is_size = |error: &Error| matches!(error.cause(), Cause::Infinite | Cause::TooLarge);
        match result {
            Err(error) if error.is_avoidable() && (self != Self::List || is_size(&error)) => {
                Ok(None)
            }
            result => result.map(Some),
        }
    }

    /// The largest set worth listing in order to keep a value that could be done without.
    fn budget(self) -> u64 {
        if self == Self::Test { 1 << 8 } else { 1 << 14 }
    }
}

/// A set to test many values against, built at most once.
struct Tester<'t>(&'t Node, Option<&'t Value>);

impl Machine<'_> {
    /// The value of a set or a function, unless it is better, or necessary, to look into it.
    #[inline(always)]
    pub(super) fn whole<'v>(
        &self,
        node: &'v Node,
        usage: Usage,
        scope: &'v Scope,
        world: &World<'v>,
        spare: &'v mut Spare,
    ) -> Result<Option<&'v Value>> {
        if let Some(value) = self.at_hand(node, scope, world) {
            return Ok(Some(value));
        }
        if node.form == Form::Plain && !matches!(node.op, Op::Local(_)) {
            return usage.unless_avoidable(self.fetch(node, scope, world, spare));
        }
        *spare = self.build_whole(node, usage, scope, world)?;
        Ok(spare.as_ref())
    }

    fn build_whole(
        &self,
        node: &Node,
        usage: Usage,
        scope: &Scope,
        world: &World,
    ) -> Result<Option<Value>> {
        match &node.op {
            Op::Constant(memo) if usage.looks_into(node) => {
                if memo.tried.get() >= usage.budget() {
                    return Ok(None);
                }
                memo.tried.set(usage.budget());
                return self.attempt(usage, || self.constant(node, memo));
            }
            Op::Local(address) if node.operands.is_empty() => match scope.find(*address) {
                (Binding::Recursion(_), _) => return Ok(None),
                (Binding::Deferred(deferred), holder) if usage.looks_into(deferred.node) => {
                    let is_recursive = matches!(
                        deferred.node.bare().op,
                        Op::Binder(Binder::RecursiveFunction(_), _)
                    );
                    // A definition is looked into, whether it is named or passed.
                    let is_name = matches!(deferred.node.bare().op, Op::Call(_))
                        && deferred.node.bare().operands.is_empty();
                    if usage != Usage::Apply || is_recursive || is_name || deferred.tried.get() {
                        return Ok(None);
                    }
                    // One that is declared `RECURSIVE` comes back here, and is then looked into.
                    deferred.tried.set(true);
                    let value = self.attempt(usage, || self.force(deferred, holder, world))?;
                    deferred.tried.set(value.is_none());
                    return Ok(value);
                }
                _ => {}
            },
            _ if usage.looks_into(node) => return Ok(None),
            _ => {}
        }
        usage.unless_avoidable(self.eval(node, scope, world))
    }

    /// Builds a value that may fail in a part that nobody needs, or be too large to be worth it.
    fn attempt(
        &self,
        usage: Usage,
        build: impl FnOnce() -> Result<Value>,
    ) -> Result<Option<Value>> {
        let before = self.budget.replace(usage.budget());
        let result = build();
        self.budget.set(before);
        match result {
            Err(error) if error.is_fatal() => Err(error),
            result => Ok(result.ok()),
        }
    }

    /// Whether `found` holds in any scope that binds each pattern to an element of its set.
    pub(super) fn any_binding(
        &self,
        patterns: &[Pattern],
        sets: &[Node],
        scope: &Scope,
        world: &World,
        found: &mut dyn FnMut(&Scope) -> Result<bool>,
    ) -> Result<bool> {
        let (pattern, patterns) = patterns.split_first().expect("a binder binds something");
        self.any_element(&sets[0], scope, world, |element| {
            scope.bind(pattern, element, |scope| match patterns {
                [] => found(scope),
                _ => self.any_binding(patterns, &sets[1..], scope, world, found),
            })
        })
    }

    /// Whether `found` holds of any element, in canonical order.
    #[inline]
    pub(super) fn any_element(
        &self,
        set: &Node,
        scope: &Scope,
        world: &World,
        mut found: impl FnMut(&Value) -> Result<bool>,
    ) -> Result<bool> {
        let mut found = |element: &Value| self.heed().and_then(|()| found(element));
        let none = match self.whole(set, Usage::List, scope, world, &mut None)? {
            Some(whole) => {
                let elements = whole.to_set().map_err(|error| error.at(set.span))?.elements();
                all(elements, |element| Ok(!found(element)?))
            }
            None => all(self.unbuilt(set, scope, world)?, |element| Ok(!found(&element)?)),
        };
        Ok(!none?)
    }

    /// As `any_element`, for a set that is listed only once: a filter is not built.
    pub(super) fn any_streamed(
        &self,
        set: &Node,
        scope: &Scope,
        world: &World,
        found: &mut dyn FnMut(&Value) -> Result<bool>,
    ) -> Result<bool> {
        match &set.op {
            _ if set.form != Form::Lazy => self.any_element(set, scope, world, found),
            _ if set.is_transparent() => self.unfold(set, scope, world, |set, scope| {
                self.any_streamed(set, scope, world, found)
            }),
            Op::Binder(Binder::Filter, patterns) => {
                self.any_streamed(&set.operands[0], scope, world, &mut |element| {
                    let holds = |scope: &Scope| self.test(&set.operands[1], scope, world);
                    Ok(scope.bind(&patterns[0], element, holds)? && found(element)?)
                })
            }
            _ => self.any_element(set, scope, world, found),
        }
    }

    pub(super) fn elements(&self, set: &Node, scope: &Scope, world: &World) -> Result<Elements> {
        match self.whole(set, Usage::List, scope, world, &mut None)? {
            Some(whole) => {
                Ok(Elements::Listed(whole.to_set().map_err(|error| error.at(set.span))?.clone(), 0))
            }
            None => self.unbuilt(set, scope, world),
        }
    }

    fn unbuilt(&self, set: &Node, scope: &Scope, world: &World) -> Result<Elements> {
        if set.is_indirect() {
            return self.see_through(set, scope, world, &mut |set, scope, world| {
                self.elements(set, scope, world)
            });
        }
        self.generate(set, scope, world).map_err(|error| error.at(set.span))
    }

    fn generate(&self, node: &Node, scope: &Scope, world: &World) -> Result<Elements> {
        let operands = &node.operands[..];
        let set = |node: &Node| Ok(self.eval(node, scope, world)?.to_set()?.clone());
        let factors = || operands.iter().map(set).collect::<Result<Vec<_>>>();
        let elements = match &node.op {
            Op::Native(Native::Range) => {
                let bound = |index: usize| self.integer(&operands[index], scope, world);
                Elements::Range(bound(0)?..=bound(1)?)
            }
            Op::Operator(Operator::PowerSet) => {
                Elements::subsets(set(&operands[0])?, 0..=usize::MAX)
            }
            Op::Operator(Operator::Product) => {
                Elements::functions(Set::indices(operands.len()), factors()?)
            }
            Op::RecordSet(fields) => Elements::functions(fields.clone(), factors()?),
            Op::Operator(Operator::FunctionSet) => {
                let domain = set(&operands[0])?;
                let factors = match domain.len() {
                    0 => Vec::new(),
                    size => vec![set(&operands[1])?; size],
                };
                Elements::functions(domain, factors)
            }
            Op::Native(Native::Seq) if set(&operands[0])?.len() == 0 => {
                Elements::functions(Set::indices(0), Vec::new())
            }
            _ if node.form == Form::Generated => {
                return Err(Error::new(Cause::Infinite, "an infinite set cannot be enumerated"));
            }
            _ => return Ok(Elements::Listed(set(node).map_err(Error::retried)?, 0)),
        };
        let least = if let Elements::Range(_) = elements { CHEAP_RANGE } else { 0 };
        within(elements.size(), self.budget.get().max(least))?;
        Ok(elements)
    }

    #[inline(never)]
    pub(super) fn build_set(&self, node: &Node, scope: &Scope, world: &World) -> Result<Value> {
        let operands = &node.operands[..];
        let eval = |index: usize| self.eval(&operands[index], scope, world);
        let mut elements = Values::new();
        match &node.op {
            Op::Operator(Operator::Booleans) => Ok(Value::set([false, true].map(Value::Boolean))),
            Op::Operator(Operator::Enumeration) => {
                Set::new(self.eval_all(operands, scope, world)?).checked()
            }
            Op::Operator(Operator::Cup) => {
                let left = eval(0)?;
                union(left.to_set()?, &eval(1)?)
            }
            Op::Operator(Operator::BigUnion) => {
                for set in eval(0)?.to_set()?.elements() {
                    self.heed()?;
                    elements.extend(set.to_set()?.elements().iter().cloned());
                    drop_repeats(&mut elements)?;
                }
                Set::new(elements).checked()
            }
            Op::Operator(Operator::SetMinus) => {
                self.sift(&operands[0], &operands[1], false, scope, world)
            }
            Op::Operator(Operator::Cap) => {
                let (a, b) = (&operands[0], &operands[1]);
                let (a, b) = if a.form > b.form { (b, a) } else { (a, b) };
                match self.sift(a, b, true, scope, world) {
                    Err(error) if error.is_avoidable() => {
                        let is_infinite = error.cause() == Cause::Infinite;
                        let other_way = self.sift(b, a, true, scope, world);
                        other_way.map_err(|other| if is_infinite { other } else { error })
                    }
                    result => result,
                }
            }
            Op::Binder(Binder::Filter, patterns) => {
                self.any_element(&operands[0], scope, world, |element| {
                    let holds = |scope: &Scope| self.test(&operands[1], scope, world);
                    if scope.bind(&patterns[0], element, holds)? {
                        push(&mut elements, element.clone())?;
                    }
                    Ok(false)
                })?;
                Ok(Value::Set(Set::ascending(elements)))
            }
            Op::Binder(_, patterns) => {
                self.any_binding(patterns, operands, scope, world, &mut |scope| {
                    elements.push(self.eval(node.body().0, scope, world)?);
                    drop_repeats(&mut elements)?;
                    Ok(false)
                })?;
                Set::new(elements).checked()
            }
            _ => self.collect(self.generate(node, scope, world)?),
        }
    }

    pub(super) fn collect(&self, elements: Elements) -> Result<Value> {
        within(elements.size(), LARGEST_SET)?;
        let elements = elements.map(|element| self.heed().map(|()| self.built(element)));
        Ok(Value::Set(Set::ascending(elements.collect::<Result<_>>()?)))
    }

    /// The elements of `set` that are in `other`, or those that are not.
    fn sift(
        &self,
        set: &Node,
        other: &Node,
        inside: bool,
        scope: &Scope,
        world: &World,
    ) -> Result<Value> {
        let spare = &mut None;
        let tester = Tester(other, self.whole(other, Usage::Test, scope, world, spare)?);
        let mut elements = Values::new();
        self.any_element(set, scope, world, |element| {
            if self.admits(&tester, element, scope, world)? == inside {
                push(&mut elements, element.clone())?;
            }
            Ok(false)
        })
        .map_err(Error::retried)?;
        Ok(Value::Set(Set::ascending(elements)))
    }

    #[inline]
    fn admits(&self, tester: &Tester, value: &Value, scope: &Scope, world: &World) -> Result<bool> {
        let test = || match tester {
            Tester(_, Some(set)) => set.to_set().and_then(|set| set.contains(value)),
            Tester(node, None) => self
                .look_into(value, node, scope, world)
                .or_else(|error| self.look_among(value, node, scope, world, error)),
        };
        let result = match &tester.0.op {
            Op::Constant(memo) => self.recall_member(&memo.members, value, test),
            _ => test(),
        };
        result.map_err(|error| error.at(tester.0.span))
    }

    /// A small constant set need not be looked into, where a part of `value` is of the wrong kind for
    /// that. So it does not matter whether the set's expression has a bound name.
    #[cold]
    fn look_among(
        &self,
        value: &Value,
        set: &Node,
        scope: &Scope,
        world: &World,
        error: Error,
    ) -> Result<bool> {
        let is_unlike = matches!(error.cause(), Cause::WrongKind | Cause::Incomparable);
        if !(is_unlike
            && error.is_avoidable()
            && set.level == Level::Constant
            && set.form != Form::Plain)
        {
            return Err(error);
        }
        let whole = self.attempt(Usage::Test, || self.eval(set, scope, world))?;
        whole.and_then(|whole| whole.as_set()?.contains(value).ok()).ok_or(error)
    }

    pub(super) fn is_member(
        &self,
        value: &Value,
        set: &Node,
        scope: &Scope,
        world: &World,
    ) -> Result<bool> {
        self.admits(
            &Tester(set, self.whole(set, Usage::Test, scope, world, &mut None)?),
            value,
            scope,
            world,
        )
    }

    fn are_members(
        &self,
        values: &[Value],
        set: &Node,
        scope: &Scope,
        world: &World,
    ) -> Result<bool> {
        if values.is_empty() {
            return Ok(true);
        }
        let spare = &mut None;
        let tester = Tester(set, self.whole(set, Usage::Test, scope, world, spare)?);
        all(values, |value| self.heed().and_then(|()| self.admits(&tester, value, scope, world)))
    }

    pub(super) fn is_subset(
        &self,
        small: &Node,
        large: &Node,
        scope: &Scope,
        world: &World,
    ) -> Result<bool> {
        if let Some(small) = self.whole(small, Usage::List, scope, world, &mut None)? {
            return self.are_members(small.to_set()?.elements(), large, scope, world);
        }
        let is_member = |value| self.is_member(&value, large, scope, world);
        let is_power_set = |op: &Op| matches!(op, Op::Operator(Operator::PowerSet));
        let is_interval =
            |op: &Op| matches!(op, Op::Native(Native::Range | Native::Nat | Native::Int));
        match self.unbuilt(small, scope, world)? {
            Elements::Subsets { base, .. }
                if self.is_made_by(large, is_power_set, scope, world)? =>
            {
                is_member(Value::Set(base))
            }
            Elements::Range(range) if self.is_made_by(large, is_interval, scope, world)? => {
                let ends = [*range.start(), *range.end()].map(Value::Integer);
                Ok(range.is_empty() || all(ends, is_member)?)
            }
            elements => all(elements, |value| self.heed().and_then(|()| is_member(value))),
        }
    }

    fn is_made_by(
        &self,
        set: &Node,
        is: fn(&Op) -> bool,
        scope: &Scope,
        world: &World,
    ) -> Result<bool> {
        if !set.is_steady() {
            return Ok(is(&set.op));
        }
        self.unfold(set, scope, world, |set, scope| self.is_made_by(set, is, scope, world))
    }

    /// Membership by the meaning of the set's operator.
    fn look_into(&self, value: &Value, set: &Node, scope: &Scope, world: &World) -> Result<bool> {
        use Operator::*;
        let operands = &set.operands[..];
        let eval = |index: usize| self.eval(&operands[index], scope, world);
        let is_in = |index: usize| self.is_member(value, &operands[index], scope, world);
        let all_in =
            |values, index: usize| self.are_members(values, &operands[index], scope, world);
        let each_in = |values: &[Value]| {
            all(values.iter().zip(operands), |(value, set)| {
                self.is_member(value, set, scope, world)
            })
        };
        match &set.op {
            _ if set.is_indirect() => {
                self.see_through(set, scope, world, &mut |set, scope, world| {
                    self.is_member(value, set, scope, world)
                })
            }
            Op::Native(Native::Any) => Ok(true),
            _ if set.form == Form::Generated && value.is_untyped() => Ok(false),
            Op::Native(Native::Nat) => Ok(value.integer()? >= 0),
            Op::Native(Native::Int) => value.integer().map(|_| true),
            Op::Native(Native::Range) => {
                let bound = |index: usize| self.integer(&operands[index], scope, world);
                let range = bound(0)?..=bound(1)?;
                Ok(!range.is_empty() && range.contains(&value.integer()?))
            }
            Op::Operator(Strings) => match value {
                Value::String(_) => Ok(true),
                _ => Err(Error::expected("a string", value)),
            },
            Op::Native(Native::Seq) => {
                let function = value.to_function()?;
                Ok(value.as_sequence().is_some() && all_in(function.results(), 0)?)
            }
            Op::Operator(PowerSet) => all_in(value.to_set()?.elements(), 0),
            Op::Operator(FunctionSet) => {
                let function = value.to_function()?;
                Ok(function.domain() == eval(0)?.to_set()? && all_in(function.results(), 1)?)
            }
            Op::Operator(Product) => {
                let items = value.to_function()?.results();
                Ok(value.as_sequence().is_some()
                    && items.len() == operands.len()
                    && each_in(items)?)
            }
            Op::RecordSet(fields) => {
                let record = value.to_function()?;
                Ok(record.domain() == fields && each_in(record.results())?)
            }
            Op::Operator(Cup) => Ok(is_in(0)? || is_in(1)?),
            Op::Operator(Cap) => Ok(is_in(0)? && is_in(1)?),
            Op::Operator(SetMinus) => Ok(is_in(0)? && !is_in(1)?),
            Op::Operator(Enumeration) => {
                Ok(!all(0..operands.len(), |i| Ok(!value.equals(&eval(i)?)?))?)
            }
            Op::Operator(BigUnion) => self.is_in_union(value, &operands[0], scope, world),
            Op::Binder(Binder::Filter, patterns) => {
                let holds = |scope: &Scope| self.test(&operands[1], scope, world);
                Ok(is_in(0)? && scope.bind(&patterns[0], value, holds)?)
            }
            _ => self.eval(set, scope, world)?.to_set()?.contains(value),
        }
    }

    fn is_in_union(
        &self,
        value: &Value,
        family: &Node,
        scope: &Scope,
        world: &World,
    ) -> Result<bool> {
        let is_in = |set: &Node, scope: &Scope| self.is_member(value, set, scope, world);
        match &family.op {
            _ if family.is_indirect() => {
                self.see_through(family, scope, world, &mut |family, scope, world| {
                    self.is_in_union(value, family, scope, world)
                })
            }
            Op::Operator(Operator::Enumeration) => {
                Ok(!all(&family.operands, |set| Ok(!is_in(set, scope)?))?)
            }
            Op::Binder(Binder::Image, patterns) => {
                let mut found = |scope: &Scope| is_in(family.body().0, scope);
                self.any_binding(patterns, &family.operands, scope, world, &mut found)
            }
            _ => {
                let sets = self.elements(family, scope, world)?;
                Ok(!all(sets, |set| {
                    self.heed().and_then(|()| Ok(!set.to_set()?.contains(value)?))
                })?)
            }
        }
    }

    /// Compares two sets, of which one is too large to build. Otherwise gives back `error`.
    #[cold]
    pub(super) fn are_equal_unbuilt(
        &self,
        sets: &[Node],
        scope: &Scope,
        world: &World,
        error: Error,
    ) -> Result<bool> {
        if error.cause() != Cause::TooLarge || !error.is_avoidable() {
            return Err(error);
        }
        let elements = |index: usize| self.elements(&sets[index], scope, world);
        match (elements(0).map_err(Error::retried)?, elements(1).map_err(Error::retried)?) {
            (left, right) if left.size() != right.size() => Ok(false),
            (Elements::Range(left), Elements::Range(right)) => Ok(left == right),
            (Elements::Subsets { base: left, .. }, Elements::Subsets { base: right, .. }) => {
                Value::Set(left).equals(&Value::Set(right))
            }
            // Sizes are not told apart from here on.
            (left, _) if left.size() == u64::MAX => Err(error.retried()),
            (left, right) => all(left.zip(right), |(a, b)| self.heed().and_then(|()| a.equals(&b))),
        }
    }

    pub(super) fn is_finite(&self, set: &Node, scope: &Scope, world: &World) -> Result<bool> {
        match (self.elements(set, scope, world), &set.op) {
            (Ok(_), _) => Ok(true),
            (Err(error), _) if error.cause() != Cause::Infinite => Err(error),
            (_, Op::Native(Native::Nat | Native::Int) | Op::Operator(Operator::Strings)) => {
                Ok(false)
            }
            (_, Op::Operator(Operator::PowerSet)) => self.is_finite(&set.operands[0], scope, world),
            // The operand is not empty, or the sequences could have been listed.
            (_, Op::Native(Native::Seq)) => {
                self.is_finite(&set.operands[0], scope, world).map(|_| false)
            }
            _ if set.is_transparent() => {
                self.unfold(set, scope, world, |set, scope| self.is_finite(set, scope, world))
            }
            (Err(error), _) => Err(error),
        }
    }
}

fn union(set: &Rc<Set>, other: &Value) -> Result<Value> {
    let union = set.union(other.to_set()?);
    within(union.len() as u64, LARGEST_SET).and_then(|()| union.checked())
}

/// `(set \ removed) \cup added`
pub(super) fn amend(set: &Value, [removed, added]: &[Value; 2]) -> Result<Value> {
    let (set, removed, mut left) = (set.to_set()?, removed.to_set()?, Values::new());
    if removed.len() == 0 {
        return union(set, added);
    }
    for element in set.elements() {
        left.extend((!removed.contains(element)?).then(|| element.clone()));
    }
    union(&Set::ascending(left), added)
}

#[inline]
pub(super) fn all<T>(
    items: impl IntoIterator<Item = T>,
    mut holds: impl FnMut(T) -> Result<bool>,
) -> Result<bool> {
    for item in items {
        if !holds(item)? {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Keeps a list of elements, in any order and with repeats, within twice the largest set.
#[inline]
fn drop_repeats(elements: &mut Values) -> Result<()> {
    if elements.len() as u64 > 2 * LARGEST_SET {
        elements.sort_unstable();
        elements.dedup();
        within(elements.len() as u64, LARGEST_SET)?;
    }
    Ok(())
}

pub(super) fn push(elements: &mut Values, element: Value) -> Result<()> {
    elements.push(element);
    within(elements.len() as u64, LARGEST_SET)
}

#[inline]
pub(super) fn within(size: u64, limit: u64) -> Result<()> {
    if size > limit {
        return Err(Error::new(
            Cause::TooLarge,
            format!("this set has more than {limit} elements"),
        ));
    }
    Ok(())
}
