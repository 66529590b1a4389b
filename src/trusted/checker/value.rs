//! Trusted. The values in a trace, apart from the evaluator that computed them.

use std::fmt::{self, Display, Formatter, Write};

use crate::reference;

/// A value of TLA+. It prints as TLC prints it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Value {
    /// `TRUE` or `FALSE`.
    Boolean(bool),
    /// An integer.
    Integer(i64),
    /// A string, without quotes.
    String(String),
    /// A model value, by its name.
    Model(String),
    /// The elements, each once.
    Set(Vec<Value>),
    /// A function on `1 .. n`, which is also a tuple. The empty function is one.
    Sequence(Vec<Value>),
    /// A function on strings that can be the names of fields.
    Record(Vec<(String, Value)>),
    /// Any other function, as its arguments and results.
    Function(Vec<(Value, Value)>),
    /// A value of a Promela or UPPAAL model, in that notation. Also the `...` that ends a value which
    /// is too large to show.
    Retold(String),
}

impl From<&reference::Value> for Value {
    fn from(value: &reference::Value) -> Self {
        value.shown(reference::MOST_PARTS)
    }
}

impl Value {
    /// As many parts as there is `room` for, and `...` in place of the rest.
    pub(crate) fn abridged(value: &reference::Value, room: &mut usize) -> Self {
        use reference::Value::*;
        let Some(left) = room.checked_sub(1) else { return Self::Retold("...".into()) };
        *room = left;
        match value {
            Boolean(truth) => Self::Boolean(*truth),
            Integer(number) => Self::Integer(*number),
            String(word) => Self::String(word.text.to_string()),
            Model(word) => Self::Model(word.text.to_string()),
            Set(set) => Self::Set(while_room(set.elements(), room, Self::abridged)),
            Function(items) if value.as_sequence().is_some() => {
                Self::Sequence(while_room(items.results(), room, Self::abridged))
            }
            Function(fields)
                if fields.pairs().take(left + 1).all(|(k, _)| k.as_field().is_some()) =>
            {
                Self::Record(while_room(fields.pairs(), room, |(k, v), room| {
                    (k.as_field().unwrap_or_default().into(), Self::abridged(v, room))
                }))
            }
            Function(function) => {
                Self::Function(while_room(function.pairs(), room, |(k, v), room| {
                    (Self::abridged(k, room), Self::abridged(v, room))
                }))
            }
        }
    }
}

/// Ends with the first item for which there is no room.
fn while_room<I, T>(
    items: impl IntoIterator<Item = I>,
    room: &mut usize,
    convert: impl Fn(I, &mut usize) -> T,
) -> Vec<T> {
    let mut converted = Vec::new();
    for item in items {
        let is_last = *room == 0;
        converted.push(convert(item, room));
        if is_last {
            break;
        }
    }
    converted
}

impl Display for Value {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self {
            Self::Boolean(truth) => out.write_str(if *truth { "TRUE" } else { "FALSE" }),
            Self::Integer(number) => write!(out, "{number}"),
            Self::String(text) => quote(out, text),
            Self::Model(text) | Self::Retold(text) => out.write_str(text),
            Self::Set(items) => list(out, ["{", ", ", "}"], items, |out, item| item.fmt(out)),
            Self::Sequence(items) => list(out, ["<<", ", ", ">>"], items, |out, it| it.fmt(out)),
            Self::Record(fields) => {
                list(out, ["[", ", ", "]"], fields, |out, (k, v)| write!(out, "{k} |-> {v}"))
            }
            Self::Function(pairs) => {
                list(out, ["(", " @@ ", ")"], pairs, |out, (k, v)| write!(out, "{k} :> {v}"))
            }
        }
    }
}

fn list<T>(
    out: &mut Formatter,
    [open, separator, close]: [&str; 3],
    items: impl IntoIterator<Item = T>,
    write: impl Fn(&mut Formatter, T) -> fmt::Result,
) -> fmt::Result {
    out.write_str(open)?;
    for (index, item) in items.into_iter().enumerate() {
        out.write_str(if index == 0 { "" } else { separator })?;
        write(out, item)?;
    }
    out.write_str(close)
}

fn quote(out: &mut Formatter, text: &str) -> fmt::Result {
    out.write_char('"')?;
    for character in text.chars() {
        match character {
            '"' | '\\' => write!(out, "\\{character}")?,
            '\x0c' => out.write_str("\\f")?,
            _ if character.is_control() => write!(out, "{}", character.escape_default())?,
            _ => out.write_char(character)?,
        }
    }
    out.write_char('"')
}
