//! Trusted. Community operators that follow TLC's Java code, where their definitions say something
//! else or nothing. A claim names each that it uses.

use std::f64::consts::TAU;

use super::Machine;
use super::code::Node;
use super::elements::binomial;
use super::error::{Error, Result};
use super::files::string;
use super::native::{overflow, slice};
use super::scope::{Scope, World};
use super::sets::{LARGEST_SET, within};
use super::value::Value;
use language::model::Native;

impl Machine<'_> {
    pub(super) fn select_in_part(
        &self,
        native: Native,
        operands: &[Node],
        scope: &Scope,
        world: &World,
    ) -> Result<Value> {
        let values = self.eval_all(&operands[..3], scope, world)?;
        let part = slice(values[0].to_sequence()?, &values[1], &values[2], &values[0])?;
        let mut items = Vec::from_iter(part.iter().zip(values[1].integer()?..));
        if native == Native::SelectLastInSubSeq {
            items.reverse();
        }
        for (item, position) in items {
            if self.invoke(&operands[3], [item.clone()], scope, world)?.boolean()? {
                return Ok(Value::Integer(position));
            }
        }
        Ok(Value::Integer(0))
    }

    /// An event that happened before another has the smaller sum.
    pub(super) fn causal_order(
        &self,
        operands: &[Node],
        scope: &Scope,
        world: &World,
    ) -> Result<Value> {
        let mut events = Vec::new();
        for event in self.eval(&operands[0], scope, world)?.to_sequence()? {
            let clock = self.invoke(&operands[1], [event.clone()], scope, world)?;
            let times = clock.to_function()?.results().iter().map(Value::integer);
            let sum = times.map(|time| time.map(i128::from)).sum::<Result<i128>>()?;
            events.push((sum, event.clone()));
        }
        events.sort_by_key(|&(sum, _)| sum);
        Ok(Value::tuple(events.into_iter().map(|(_, event)| event).collect()))
    }

    /// From the left, without overlaps. An empty `old` stands before each item.
    pub(super) fn replace_all(&self, new: &Value, old: &Value, whole: &Value) -> Result<Value> {
        if let Value::String(_) = whole {
            let [new, old, whole] = [new, old, whole].map(|it| string(it).map(str::chars));
            let [new, old, whole] = [new?, old?, whole?].map(Vec::from_iter);
            return Ok(self.text(&String::from_iter(self.replaced(&new, &old, &whole)?)));
        }
        let items = self.replaced(new.to_sequence()?, old.to_sequence()?, whole.to_sequence()?)?;
        Ok(Value::tuple(items.into()))
    }

    fn replaced<T: Clone + PartialEq>(&self, new: &[T], old: &[T], whole: &[T]) -> Result<Vec<T>> {
        let (mut result, mut rest) = (Vec::new(), whole);
        if whole == old {
            return Ok(new.to_vec());
        }
        while !rest.is_empty() {
            self.heed()?;
            let after = rest.strip_prefix(old);
            result.extend_from_slice(after.map_or(&[], |_| new));
            rest = after.filter(|_| !old.is_empty()).unwrap_or_else(|| {
                result.push(rest[0].clone());
                &rest[1..]
            });
            within(result.len() as u64, LARGEST_SET)?;
        }
        Ok(result)
    }

    pub(super) fn write_svg(&self, element: &Value, out: &mut String) -> Result<()> {
        self.check_depth()?;
        let field = |name| self.field(element, name);
        let name = string(field("name")?)?;
        *out += &format!("<{name}");
        for (key, value) in field("attrs")?.to_function()?.pairs() {
            *out += &format!(" {}='{}'", string(key)?.replace('_', "-"), string(value)?);
        }
        out.push('>');
        *out += &string(field("innerText")?)?.replace("<<", "&lt;&lt;").replace(">>", "&gt;&gt;");
        for child in field("children")?.to_function()?.results() {
            self.write_svg(child, out)?;
        }
        *out += &format!("</{name}>");
        within(out.len() as u64, LARGEST_SET)
    }

    /// Of the centre, the radius, the node's number and the count of nodes.
    pub(super) fn node_of_ring(&self, arguments: &[Value]) -> Result<Value> {
        let real = |index: usize| Ok(arguments[index].integer()? as f64);
        let (sin, cos) = (TAU / real(4)? * real(3)?).sin_cos();
        let point = [("x", real(0)? + real(2)? * cos), ("y", real(1)? + real(2)? * sin)];
        Ok(Value::mapping(point.map(|(axis, at)| (self.text(axis), Value::Integer(at as i64)))))
    }
}

pub(super) fn choose(n: usize, k: usize) -> Result<Value> {
    let count = if k > n { 0 } else { binomial(n, k) };
    count.try_into().map(Value::Integer).map_err(|_| overflow())
}

/// Whether Pearson's test lets the counts stand at the significance `level`.
pub(super) fn chi_square(expected: &Value, counts: &Value, level: &Value) -> Result<Value> {
    let reals = |value: &Value, least: i64| -> Result<Vec<f64>> {
        let real = |count: &Value| match count.integer()? {
            number if number >= least => Ok(number as f64),
            _ => Err(Error::expected(&format!("a count of at least {least}"), count)),
        };
        value.to_function()?.results().iter().map(real).collect()
    };
    let (wanted, found) = (reals(expected, 1)?, reals(counts, 0)?);
    let scale = found.iter().sum::<f64>() / wanted.iter().sum::<f64>();
    if found.len() != wanted.len() || found.len() < 2 || scale == 0.0 {
        return Err(Error::expected("one count for each of two or more that are expected", counts));
    }
    let alpha = string(level)?.parse().ok().filter(|alpha: &f64| *alpha > 0.0 && *alpha <= 0.5);
    let alpha = alpha.ok_or_else(|| Error::expected("a decimal above 0 and up to 0.5", level))?;
    let deviation = |(wanted, found): (&f64, &f64)| (found - wanted * scale).powi(2) / wanted;
    let statistic = wanted.iter().zip(&found).map(deviation).sum::<f64>() / scale;
    Ok(Value::Boolean(1.0 - lower_gamma(found.len() - 1, statistic / 2.0) >= alpha))
}

/// The regularised lower gamma function at `degrees / 2`, by its power series.
fn lower_gamma(degrees: usize, x: f64) -> f64 {
    let a = degrees as f64 / 2.0;
    // Beyond this it is 1, to within rounding.
    if x > 2.0 * a + 100.0 {
        return 1.0;
    }
    let half = if degrees % 2 == 1 { std::f64::consts::PI.ln() / 2.0 } else { 0.0 };
    let factors = (1..=degrees).rev().step_by(2).map(|twice| (twice as f64 / 2.0).ln());
    let first = a * x.ln() - x - half - factors.sum::<f64>();
    let logs = (1..=(4.0 * x) as usize + 100)
        .scan(first, |log, n| Some(std::mem::replace(log, *log + (x / (a + n as f64)).ln())));
    logs.map(f64::exp).sum()
}
