//! Trusted. The native operators of the built-in modules.

use super::Machine;
use super::code::Node;
use super::error::{Cause, Error, Result};
use super::functions::apply;
use super::library;
use super::population::Population;
use super::scope::{Scope, World};
use super::sets::{LARGEST_SET, Usage, within};
use super::value::{Value, Values};
use language::model::Native;

impl Machine<'_> {
    /// First those that take an operator, or do not need the whole of each argument.
    #[inline(never)]
    pub(super) fn native(
        &self,
        native: Native,
        node: &Node,
        scope: &Scope,
        world: &World,
    ) -> Result<Value> {
        use Native::*;
        let operands = &node.operands[..];
        let eval = |index: usize| self.eval(&operands[index], scope, world);
        match native {
            Plus | Minus | Times | Power | Quotient | Remainder | Less | Greater | AtMost
            | AtLeast => {
                let left = self.integer(&operands[0], scope, world)?;
                arithmetic(native, left, self.integer(&operands[1], scope, world)?)
            }
            Nat | Int | Range | Seq | Any => {
                self.build_set(node, scope, world).map(|set| self.built(set))
            }
            Cardinality => {
                let size = self.elements(&operands[0], scope, world)?.size();
                size.try_into().map(Value::Integer).map_err(|_| overflow())
            }
            IsFiniteSet => self.is_finite(&operands[0], scope, world).map(Value::Boolean),
            Len => self
                .apply(Len, std::slice::from_ref(self.get(&operands[0], scope, world, &mut None)?)),

            Assert if self.test(&operands[0], scope, world)? => Ok(Value::Boolean(true)),
            Assert => Err(Error::new(Cause::Assertion, format!("assertion failed: {}", eval(1)?))),
            SelectSeq | SortSeq | FoldSet | FoldFunctionOnSet | FoldLeft | FoldRight | FoldBag => {
                self.higher_order(native, operands, scope, world)
            }
            SelectInSubSeq | SelectLastInSubSeq => {
                self.select_in_part(native, operands, scope, world)
            }
            CausalOrder => self.causal_order(operands, scope, world),
            AssertError => match eval(1) {
                Err(error) if error.is_undefined() => self.consult_oracle(native, &[]),
                value => self.consult_oracle(native, &[value?]),
            },
            TlcGet => {
                let key = [eval(0)?];
                self.at_next_level(world.primed, || self.consult_oracle(native, &key))
            }
            RandomElement | RandomSubset | RandomSetOfSubsets => {
                let (set, counts) = node.body();
                let counts = self.eval_all(counts, scope, world)?;
                Ok(self.built(self.draw(native, &counts, &self.population(set, scope, world)?)?))
            }
            Refused(why) => Err(self.refusal(node, why)),
            _ => Ok(self.built(self.apply(native, &self.eval_all(operands, scope, world)?)?)),
        }
    }

    fn refusal(&self, node: &Node, why: &str) -> Error {
        let text = self.model.spec.sources.text(node.span);
        let name = text.split('(').next().unwrap_or(text);
        Error::new(Cause::Unsupported, format!("`{name}` is refused: {why}"))
    }

    #[inline(never)]
    fn higher_order(
        &self,
        native: Native,
        operands: &[Node],
        scope: &Scope,
        world: &World,
    ) -> Result<Value> {
        let eval = |index: usize| self.eval(&operands[index], scope, world);
        let call =
            |index: usize, a: Value, b: Value| self.invoke(&operands[index], [a, b], scope, world);
        let mut items = Values::new();
        match native {
            Native::SelectSeq => {
                for item in eval(0)?.to_sequence()? {
                    if self.invoke(&operands[1], [item.clone()], scope, world)?.boolean()? {
                        items.push(item.clone());
                    }
                }
                Ok(Value::tuple(items))
            }
            Native::SortSeq => {
                for item in eval(0)?.to_sequence()? {
                    let mut place = items.len();
                    while place > 0 && call(1, item.clone(), items[place - 1].clone())?.boolean()? {
                        place -= 1;
                    }
                    items.insert(place, item.clone());
                }
                Ok(Value::tuple(items))
            }
            Native::FoldSet => {
                let mut elements = self.elements(&operands[2], scope, world)?;
                elements.try_fold(eval(1)?, |so_far, element| call(0, element, so_far))
            }
            Native::FoldFunctionOnSet => {
                let (function, spare) = (&operands[2], &mut None);
                let whole = self.whole(function, Usage::Apply, scope, world, spare)?;
                let result = |index: &Value| match whole {
                    Some(whole) => apply(whole, index).cloned(),
                    None => self.result(function, index, scope, world),
                };
                let mut indices = self.elements(&operands[3], scope, world)?;
                indices.try_fold(eval(1)?, |so_far, index| call(0, result(&index)?, so_far))
            }
            Native::FoldBag => {
                let fold = |so_far, item: &Value| call(0, so_far, item.clone());
                let copies = self.built(self.apply(Native::BagToSeq, &[eval(2)?])?);
                copies.to_sequence()?.iter().try_fold(eval(1)?, fold)
            }
            Native::FoldLeft => {
                let fold = |so_far, item: &Value| call(0, so_far, item.clone());
                eval(2)?.to_sequence()?.iter().try_fold(eval(1)?, fold)
            }
            _ => {
                let fold = |so_far, item: &Value| call(0, item.clone(), so_far);
                eval(1)?.to_sequence()?.iter().try_rfold(eval(2)?, fold)
            }
        }
    }

    /// A native operator on values. Those that denote infinite sets or take operators are errors.
    pub fn apply(&self, native: Native, arguments: &[Value]) -> Result<Value> {
        use Native::*;
        let text = |text: &str| Ok(Value::string(self.model, text));
        match (native, arguments) {
            (Negate, [a]) => arithmetic(Minus, 0, a.integer()?),
            (Len, [Value::String(word)]) => Ok(Value::Integer(word.text.chars().count() as i64)),
            (Len, [items]) => Ok(Value::Integer(items.to_sequence()?.len() as i64)),
            (Concat, [Value::String(a), Value::String(b)]) => {
                within((a.text.len() + b.text.len()) as u64, LARGEST_SET)?;
                text(&format!("{}{}", a.text, b.text))
            }
            (Concat, [a, b]) => concatenate(a.to_sequence()?, b.to_sequence()?),
            (Append, [items, item]) => {
                concatenate(items.to_sequence()?, std::slice::from_ref(item))
            }
            (Head, [items]) => {
                items.to_sequence().and_then(|_| apply(items, &Value::Integer(1)).cloned())
            }
            (Tail, [items]) => match self.apply(Len, arguments)? {
                Value::Integer(0) => Err(Error::new(Cause::OutsideDomain, "`<<>>` has no tail")),
                length => self.apply(SubSeq, &[items.clone(), Value::Integer(2), length]),
            },
            (SubSeq, [Value::String(word), first, last]) => {
                let characters: Vec<_> = word.text.chars().collect();
                text(&String::from_iter(slice(&characters, first, last, &arguments[0])?))
            }
            (SubSeq, [items, first, last]) => {
                concatenate(slice(items.to_sequence()?, first, last, items)?, &[])
            }
            (Pair, [key, result]) => Ok(Value::mapping([(key.clone(), result.clone())])),
            (Merge, [a, b]) => {
                let pairs = a.to_function()?.pairs().chain(b.to_function()?.pairs());
                let merged =
                    Value::mapping(pairs.map(|(key, result)| (key.clone(), result.clone())));
                within(merged.to_function()?.results().len() as u64, LARGEST_SET).map(|()| merged)
            }
            (ToString, [value]) => text(&value.in_full()?.to_string()),
            (ToJson, [value]) => text(&library::json(value.in_full()?).to_string()),
            (Print, [shown, value]) => {
                self.print(format_args!("{shown}  {value}"));
                Ok(value.clone())
            }
            (PrintT, [shown]) => {
                self.print(format_args!("{shown}"));
                Ok(Value::Boolean(true))
            }
            (ReplaceAllSubSeqs, [new, old, whole]) => self.replace_all(new, old, whole),
            (SvgElemToString, [element]) => {
                let mut svg = String::new();
                self.write_svg(element, &mut svg).and_then(|()| text(&svg))
            }
            (Io(operator), _) => self.input_or_output(operator, arguments),
            (_, [counts @ .., set]) if native.draws() => {
                self.draw(native, counts, &Population::Listed(set.clone()))
            }
            _ if !native.is_repeatable() => self.consult_oracle(native, arguments),
            _ => library::apply(self, native, arguments),
        }
    }

    fn print(&self, line: std::fmt::Arguments) {
        self.note(super::reads::UNTRACKED);
        self.printer.get().inspect(|printer| printer(line));
    }
}

#[inline]
pub(super) fn arithmetic(native: Native, a: i64, b: i64) -> Result<Value> {
    let undefined =
        |operator| Err(Error::new(Cause::Arithmetic, format!("{a} {operator} {b} is undefined")));
    let result = match native {
        Native::Less | Native::Greater | Native::AtMost | Native::AtLeast => {
            return Ok(Value::Boolean(compare(native, a, b)));
        }
        Native::Plus => a.checked_add(b),
        Native::Minus => a.checked_sub(b),
        Native::Times => a.checked_mul(b),
        Native::Quotient if b == 0 => return undefined("\\div"),
        Native::Quotient => a.checked_div(b).map(|_| num_integer::div_floor(a, b)),
        Native::Remainder if b <= 0 => return undefined("%"),
        Native::Remainder => Some(a.rem_euclid(b)),
        Native::Power if b < 0 || (a, b) == (0, 0) => return undefined("^"),
        // Past 64, only the parity of an exponent can matter.
        Native::Power => a.checked_pow(b.min(64 + b % 2) as u32),
        _ => {
            return Err(Error::new(
                Cause::Unsupported,
                format!("{native:?} does not take two integers"),
            ));
        }
    };
    result.map(Value::Integer).ok_or_else(|| {
        Error::new(Cause::Arithmetic, format!("the result for {a} and {b} does not fit in 64 bits"))
    })
}

#[inline]
pub(super) fn compare(order: Native, a: i64, b: i64) -> bool {
    match order {
        Native::Less => a < b,
        Native::Greater => a > b,
        Native::AtMost => a <= b,
        _ => a >= b,
    }
}

pub(super) fn overflow() -> Error {
    Error::new(Cause::Arithmetic, "the result does not fit in 64 bits")
}

fn concatenate(a: &[Value], b: &[Value]) -> Result<Value> {
    within((a.len() + b.len()) as u64, LARGEST_SET)?;
    Ok(Value::tuple(a.iter().chain(b).cloned().collect()))
}

pub(super) fn slice<'i, T>(
    items: &'i [T],
    first: &Value,
    last: &Value,
    whole: &Value,
) -> Result<&'i [T]> {
    match (first.integer()?, last.integer()?) {
        (first, last) if first > last => Ok(&[]),
        (first, last) if first >= 1 && last <= items.len() as i64 => {
            Ok(&items[first as usize - 1..last as usize])
        }
        (first, last) => {
            let message = format!("{first}..{last} is outside the domain of {}", whole.brief());
            Err(Error::new(Cause::OutsideDomain, message))
        }
    }
}
