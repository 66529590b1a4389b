//! Trusted. Values as TLA+ text, in TLC's style.

use std::fmt::{self, Display, Formatter};

use super::value::Value;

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

    /// Cut short, for a message.
    pub fn brief(&self) -> String {
        let mut buffer = [0; 300];
        let mut room = &mut buffer[..];
        let ellipsis =
            std::io::Write::write_fmt(&mut room, format_args!("{self}")).map_or(" ...", |()| "");
        let unused = room.len();
        format!("{}{ellipsis}", String::from_utf8_lossy(&buffer[..buffer.len() - unused]))
    }
}
