//! Untrusted. Reads back the values that a trace prints for the variables of a translation.

#[derive(Clone, PartialEq, Eq)]
pub(super) enum Value {
    Number(i32),
    Text(String),
    /// A sequence, or a function whose domain starts at 0.
    Elements(Vec<Value>),
    Record(Vec<(String, Value)>),
}

impl Value {
    pub(super) fn parse(mut text: &str) -> Option<Self> {
        Self::read(&mut text)
    }

    fn read(text: &mut &str) -> Option<Self> {
        if eat(text, "\"") {
            return Some(Self::Text(until(text, "\"")?.to_owned()));
        }
        if eat(text, "<<") {
            return items(text, ", ", ">>", Self::read).map(Self::Elements);
        }
        if eat(text, "(") {
            let entry = |text: &mut &str| until(text, " :> ").and_then(|_| Self::read(text));
            return items(text, " @@ ", ")", entry).map(Self::Elements);
        }
        if eat(text, "[") {
            let field =
                |text: &mut &str| Some((until(text, " |-> ")?.to_owned(), Self::read(text)?));
            return items(text, ", ", "]", field).map(Self::Record);
        }
        let end = text.find(|c: char| !c.is_ascii_digit() && c != '-').unwrap_or(text.len());
        let (digits, rest) = text.split_at(end);
        *text = rest;
        digits.parse().ok().map(Self::Number)
    }

    pub(super) fn number(&self) -> Option<i32> {
        if let Self::Number(number) = self { Some(*number) } else { None }
    }

    pub(super) fn text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    pub(super) fn elements(&self) -> &[Self] {
        if let Self::Elements(elements) = self { elements } else { &[] }
    }

    pub(super) fn field(&self, name: &str) -> Option<&Self> {
        let Self::Record(fields) = self else { return None };
        fields.iter().find(|(other, _)| other == name).map(|(_, value)| value)
    }
}

fn eat(text: &mut &str, mark: &str) -> bool {
    text.strip_prefix(mark).map(|rest| *text = rest).is_some()
}

fn until<'t>(text: &mut &'t str, mark: &str) -> Option<&'t str> {
    let (before, rest) = text.split_once(mark)?;
    *text = rest;
    Some(before)
}

fn items<T>(
    text: &mut &str,
    separator: &str,
    close: &str,
    read: impl Fn(&mut &str) -> Option<T>,
) -> Option<Vec<T>> {
    let mut items = Vec::new();
    while !eat(text, close) {
        items.push(read(text)?);
        eat(text, separator);
    }
    Some(items)
}
