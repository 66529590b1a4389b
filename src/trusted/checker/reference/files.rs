//! Trusted. The operators of Json, CSV and IOUtils: from the text of an input to a value, and from
//! a value to the text of an output. No file is opened here.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::Machine;
use super::error::{Cause, Error, Result};
use super::value::{Value, Values};
use super::{functions, library};
use language::model::Io;

/// TLC takes a delimiter for a regular expression, in which these mean something else.
const SPECIAL: &str = r"\^$.|?*+()[]{}";

impl Machine<'_> {
    pub(super) fn input_or_output(&self, operator: Io, arguments: &[Value]) -> Result<Value> {
        match (operator, arguments) {
            (Io::Environment, []) => {
                let variables = self.model.spec.inputs.environment().map_err(unusable)?;
                Ok(Value::mapping(variables.iter().map(|(k, v)| (self.text(k), self.text(v)))))
            }
            (Io::ReadJson, [file]) => {
                let text = self.existing(file)?;
                self.parse_json(&text).map_err(|why| unusable(format!("{file}: {why}")))
            }
            (Io::ReadJsonLines, [file]) => {
                let (text, mut entries) = (self.existing(file)?, Values::new());
                for (line, number) in json_lines(&text) {
                    self.heed()?;
                    let fault = |why| unusable(format!("line {number} of {file}: {why}"));
                    entries.push(self.parse_json(line).map_err(fault)?);
                }
                Ok(Value::tuple(entries))
            }
            (Io::ReadCsv, [columns, delimiter, file]) => self.read_csv(columns, delimiter, file),
            (Io::CountCsv, [file]) => {
                Ok(Value::Integer(self.input(file)?.unwrap_or_default().lines().count() as i64))
            }
            (Io::ReadText, [file, options]) => {
                self.require_format(options, &["TXT"])?;
                Ok(match self.input(file)? {
                    Some(text) => self.outcome(0, &text, ""),
                    None => self.outcome(1, "", "Deserialize error reading from the file"),
                })
            }
            (Io::WriteJson, [file, value]) => {
                // As in TLC.
                value.to_function()?;
                self.output(file, &library::json(value.in_full()?).to_string(), false)
            }
            (Io::WriteJsonLines, [file, items]) => self.output(file, &to_lines(items)?, false),
            (Io::WriteText, [value, file, options]) => {
                let modes = self.field(options, "openOptions")?.to_sequence()?;
                let modes = modes.iter().map(string).collect::<Result<BTreeSet<_>>>()?;
                let appends = match Vec::from_iter(modes.iter().filter(|it| **it != "WRITE"))[..] {
                    [] if modes.is_empty() => false,
                    [&"CREATE", &"TRUNCATE_EXISTING"] => false,
                    [&"APPEND", &"CREATE"] => true,
                    _ => {
                        let message = "`openOptions` must be empty, or have CREATE and either \
                                       TRUNCATE_EXISTING or APPEND";
                        return Err(Error::new(Cause::Unsupported, message));
                    }
                };
                if self.require_format(options, &["TXT", "NDJSON"])? == "NDJSON" {
                    return self.output(file, &to_lines(value)?, appends);
                }
                self.output(file, string(value)?, appends)?;
                Ok(self.outcome(0, "Finish writing to the file with success!", ""))
            }
            (Io::WriteCsv, [template, values, file]) => {
                let line = fill(string(template)?, values.in_full()?.to_sequence()?)?;
                self.output(file, &(line + "\n"), true)
            }
            (Io::WriteCsvRecord, [record, delimiter, has_header, file]) => {
                let (record, delimiter) = (record.in_full()?.to_function()?, string(delimiter)?);
                let names = record.domain().elements().iter().map(string);
                let header = names.collect::<Result<Vec<_>>>()?.join(delimiter) + "\n";
                let row = Vec::from_iter(record.results().iter().map(Value::to_string));
                let header = if has_header.boolean()? { &header[..] } else { "" };
                self.output(file, &format!("{header}{}\n", row.join(delimiter)), true)
            }
            _ => Err(Error::new(Cause::Unsupported, format!("{operator:?} takes other values"))),
        }
    }

    pub(super) fn text(&self, text: &str) -> Value {
        Value::string(self.model, text)
    }

    pub(super) fn field<'v>(&self, record: &'v Value, name: &str) -> Result<&'v Value> {
        functions::apply(record, &self.text(name))
    }

    fn input(&self, file: &Value) -> Result<Option<Arc<str>>> {
        self.model.spec.inputs.file(string(file)?).map_err(unusable)
    }

    fn existing(&self, file: &Value) -> Result<Arc<str>> {
        self.input(file)?.ok_or_else(|| unusable(format!("there is no file {file}")))
    }

    /// A machine writes if it prints: the others evaluate formulas for a second time.
    fn output(&self, file: &Value, text: &str, appends: bool) -> Result<Value> {
        let file = string(file)?;
        self.note(super::reads::UNTRACKED);
        if self.printer.get().is_some() {
            self.model.spec.inputs.write(file, text, appends).map_err(unusable)?;
        }
        Ok(Value::Boolean(true))
    }

    fn outcome(&self, status: i64, out: &str, error: &str) -> Value {
        let values = [Value::Integer(status), self.text(out), self.text(error)];
        let names = ["exitValue", "stdout", "stderr"].map(|name| self.text(name));
        Value::mapping(names.into_iter().zip(values))
    }

    fn require_format<'v>(&self, options: &'v Value, known: &[&str]) -> Result<&'v str> {
        let format = string(self.field(options, "format")?)?;
        let charset = string(self.field(options, "charset")?)?;
        if !known.contains(&format) || !charset.eq_ignore_ascii_case("UTF-8") {
            let known = known.join(" or ");
            let message = format!("{format} in {charset} is refused: only {known} in UTF-8 is not");
            return Err(Error::new(Cause::Unsupported, message));
        }
        Ok(format)
    }

    fn parse_json(&self, text: &str) -> std::result::Result<Value, String> {
        self.json_value(&serde_json::from_str(text).map_err(|error| error.to_string())?)
    }

    /// The parser has bounded the depth.
    fn json_value(&self, json: &serde_json::Value) -> std::result::Result<Value, String> {
        use serde_json::Value as Json;
        Ok(match json {
            Json::Null => return Err("`null` is no value of TLA+".into()),
            Json::Bool(truth) => Value::Boolean(*truth),
            // As in TLC, a fraction is dropped. Past 2^53 the parser may have rounded the rest.
            Json::Number(number) => {
                let exact = number.as_f64().filter(|real| real.abs() < (1_u64 << 53) as f64);
                let integer = number.as_i64().or(exact.map(|real| real as i64));
                Value::Integer(integer.ok_or_else(|| format!("{number} is too large"))?)
            }
            Json::String(text) => self.text(text),
            Json::Array(items) => {
                let items = items.iter().map(|item| self.json_value(item));
                Value::tuple(items.collect::<std::result::Result<_, _>>()?)
            }
            Json::Object(fields) => {
                let mut pairs = Vec::new();
                for (name, value) in fields {
                    pairs.push((self.text(name), self.json_value(value)?));
                }
                Value::mapping(pairs)
            }
        })
    }

    /// As in TLC, quotes mean nothing, and a file that is not there has no records.
    fn read_csv(&self, columns: &Value, delimiter: &Value, file: &Value) -> Result<Value> {
        let (columns, delimiter) = (columns.to_sequence()?, string(delimiter)?);
        if delimiter.is_empty() || delimiter.contains(|c| SPECIAL.contains(c)) {
            let message =
                format!("the delimiter {delimiter:?} is refused: TLC takes it for a pattern");
            return Err(Error::new(Cause::Unsupported, message));
        }
        let mut records = Values::new();
        for (line, number) in self.input(file)?.unwrap_or_default().lines().zip(1_u64..) {
            self.heed()?;
            let fields = Vec::from_iter(line.split(delimiter).map(|field| self.text(field)));
            let (found, wanted) = (fields.len(), columns.len());
            if found < wanted {
                let why = format!("line {number} of {file} has {found} of {wanted} fields");
                return Err(unusable(why));
            }
            records.push(Value::mapping(columns.iter().cloned().zip(fields)));
        }
        Ok(Value::tuple(records))
    }
}

/// The lines that hold an entry, with their numbers.
pub fn json_lines(text: &str) -> impl Iterator<Item = (&str, u64)> {
    text.lines().zip(1..).filter(|(line, _)| !line.trim().is_empty())
}

fn to_lines(items: &Value) -> Result<String> {
    let items = items.in_full()?.to_sequence()?.iter();
    Ok(items.map(|item| library::json(item).to_string() + "\n").collect())
}

/// Java's `%s`, `%2$s`, `%n` and `%%`.
fn fill(template: &str, values: &[Value]) -> Result<String> {
    let refusal = || Error::new(Cause::Unsupported, format!("cannot fill in {template:?}"));
    let (mut line, mut rest, mut in_order) = (String::new(), template, values.iter());
    while let Some((before, after)) = rest.split_once('%') {
        let (specifier, after) =
            after.split_at(after.find(['s', 'n', '%']).ok_or_else(refusal)? + 1);
        let numbered = || {
            let position: usize = specifier.strip_suffix("$s")?.parse().ok()?;
            values.get(position.checked_sub(1)?)
        };
        line += before;
        line += &match specifier {
            "%" => "%".into(),
            "n" => "\n".into(),
            "s" => in_order.next().ok_or_else(refusal)?.to_string(),
            _ => numbered().ok_or_else(refusal)?.to_string(),
        };
        rest = after;
    }
    Ok(line + rest)
}

pub(super) fn string(value: &Value) -> Result<&str> {
    match value {
        Value::String(word) => Ok(&word.text),
        _ => Err(Error::expected("a string", value)),
    }
}

fn unusable(why: String) -> Error {
    Error::new(Cause::File, why)
}
