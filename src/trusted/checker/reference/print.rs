//! Trusted. Values as TLA+ text, in TLC's style.

use std::fmt::{self, Display, Formatter};

use super::error::{Cause, Error, Result};
use super::value::Value;

/// The most parts of one value that are written out.
pub(crate) const MOST_PARTS: usize = 1 << 20;
/// The most bytes of a value in a message, and so the most parts.
const BRIEF: usize = 300;

impl Display for Value {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        crate::Value::from(self).fmt(out)
    }
}

impl Value {
    /// The text of a string that can be written as the name of a field.
    pub fn as_field(&self) -> Option<&str> {
        let Self::String(word) = self else { return None };
        let is_name = word.text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
            && word.text.bytes().any(|byte| byte.is_ascii_alphabetic());
        is_name.then_some(&word.text)
    }

    /// Its parts may be shared, so it can be far larger as text than it is in memory.
    fn is_longer_than(&self, most: usize) -> bool {
        let mut parts = 0;
        self.any_part(&mut |part| {
            // So many bytes of a string take the memory of one part.
            parts += 1 + if let Self::String(word) = part { word.text.len() / 32 } else { 0 };
            parts > most
        })
    }

    /// Only its start, if it has more than `most` parts.
    pub(crate) fn shown(&self, most: usize) -> crate::Value {
        crate::Value::abridged(self, &mut if self.is_longer_than(most) { BRIEF } else { most })
    }

    /// The value, unless it is too large to be written out.
    pub fn in_full(&self) -> Result<&Self> {
        if self.is_longer_than(MOST_PARTS) {
            let message = format!("{} has more than {MOST_PARTS} parts to write out", self.brief());
            return Err(Error::new(Cause::TooLarge, message));
        }
        Ok(self)
    }

    /// Cut short, for a message.
    pub fn brief(&self) -> String {
        let (start, mut buffer) = (crate::Value::abridged(self, &mut { BRIEF }), [0; BRIEF]);
        let mut room = &mut buffer[..];
        let ellipsis =
            std::io::Write::write_fmt(&mut room, format_args!("{start}")).map_or(" ...", |()| "");
        let unused = room.len();
        format!("{}{ellipsis}", String::from_utf8_lossy(&buffer[..buffer.len() - unused]))
    }
}
