//! Trusted. Values as TLA+ text, in TLC's style.

use std::fmt::{self, Display, Formatter, Write};

use super::value::Value;

impl Display for Value {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self {
            Self::Model(word) => out.write_str(&word.text),
            Self::Boolean(truth) => out.write_str(if *truth { "TRUE" } else { "FALSE" }),
            Self::Integer(number) => write!(out, "{number}"),
            Self::String(word) => quote(out, &word.text),
            Self::Set(set) => {
                list(out, ["{", ", ", "}"], set.elements(), |out, item| item.fmt(out))
            }
            Self::Function(function) => {
                if let Some(items) = self.as_sequence() {
                    return list(out, ["<<", ", ", ">>"], items, |out, item| item.fmt(out));
                }
                let fields: Option<Vec<_>> =
                    function.pairs().map(|(key, value)| Some((key.as_field()?, value))).collect();
                match fields {
                    Some(fields) => list(out, ["[", ", ", "]"], fields, |out, (name, value)| {
                        write!(out, "{name} |-> {value}")
                    }),
                    None => list(out, ["(", " @@ ", ")"], function.pairs(), |out, (key, value)| {
                        write!(out, "{key} :> {value}")
                    }),
                }
            }
        }
    }
}

impl Value {
    /// The text of a string that can be written as the name of a field.
    pub(crate) fn as_field(&self) -> Option<&str> {
        let Self::String(word) = self else { return None };
        let is_name = word.text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
            && word.text.bytes().any(|byte| byte.is_ascii_alphabetic());
        is_name.then_some(&word.text)
    }

    /// Cut short, for a message.
    pub(crate) fn brief(&self) -> String {
        let mut buffer = [0; 300];
        let mut room = &mut buffer[..];
        let ellipsis =
            std::io::Write::write_fmt(&mut room, format_args!("{self}")).map_or(" ...", |()| "");
        let unused = room.len();
        format!("{}{ellipsis}", String::from_utf8_lossy(&buffer[..buffer.len() - unused]))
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
