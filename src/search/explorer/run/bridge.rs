//! Untrusted. Passes values to and from the reference evaluator.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{Fault, Machine, Res};
use crate::store::{Tag, Val};
use checker::reference::{self, Value};
use language::model::Native;

/// The parts that have been passed over already. They stay shared, since as a tree a value may be
/// exponentially larger.
pub(crate) type Exported = FxHashMap<Val, Value>;
type Imported = FxHashMap<usize, Val>;

impl<'m> Machine<'m> {
    pub(crate) fn reference(&self) -> Rc<reference::Machine<'m>> {
        let make = || {
            reference::Machine::new(self.model).printing(crate::print).with_oracle(self.seed).into()
        };
        let reference = self.reference.get_or_init(make);
        reference.set_level(self.level.into());
        reference.set_queue(self.queue);
        reference.clone()
    }

    /// Whether something that is not repeatable has been evaluated.
    pub(crate) fn used_oracle(&self) -> bool {
        self.reference.get().is_some_and(|reference| reference.used_oracle())
    }

    #[inline(never)]
    pub(super) fn delegate(&mut self, native: Native, arguments: &[Val]) -> Res {
        let result = self.reference().apply(native, &self.export_all(arguments));
        self.import(&result.map_err(|_| Fault)?)
    }

    pub(crate) fn export_all(&self, values: &[Val]) -> Vec<Value> {
        self.export_sharing(values, &mut Exported::default())
    }

    pub(crate) fn export_sharing(&self, values: &[Val], done: &mut Exported) -> Vec<Value> {
        values.iter().map(|&value| self.export(value, done)).collect()
    }

    fn export(&self, value: Val, done: &mut Exported) -> Value {
        if let Some(known) = done.get(&value) {
            return known.clone();
        }
        let exported = match value.tag() {
            Tag::Model => return Value::model_value(self.model, value.model_index() as u32),
            Tag::Boolean => return Value::Boolean(value == Val::TRUE),
            Tag::Integer | Tag::Large => {
                return Value::Integer(self.heap.number(value).expect("an integer"));
            }
            Tag::String | Tag::Text => Value::string(self.model, &self.heap.text(value)),
            Tag::Set => {
                Value::set(self.heap.parts(value).iter().map(|&part| self.export(part, done)))
            }
            Tag::Function => {
                let mut parts = self.heap.parts(value).iter().map(|&part| self.export(part, done));
                let domain = parts.next().and_then(|domain| domain.as_set().cloned());
                Value::function(domain.expect("a function starts with its domain"), parts.collect())
            }
        };
        done.insert(value, exported.clone());
        exported
    }

    pub(crate) fn import(&mut self, value: &Value) -> Res {
        self.import_sharing(value, &mut Imported::default())
    }

    fn import_sharing(&mut self, value: &Value, done: &mut Imported) -> Res {
        let (tag, address, parts) = match value {
            Value::Model(word) => return Ok(self.heap.model_value(word.rank as usize)),
            Value::Boolean(truth) => return Ok(Val::boolean(*truth)),
            Value::Integer(number) => return self.integer(*number),
            Value::String(word) => return Ok(self.heap.string(&word.text)),
            Value::Set(set) => (Tag::Set, shared_address(set), set.elements()),
            Value::Function(function) => {
                (Tag::Function, shared_address(function), function.results())
            }
        };
        if let Some(&known) = address.and_then(|address| done.get(&address)) {
            return Ok(known);
        }
        self.heed()?;
        let base = self.stack.len();
        let domain = value.as_function().map(|function| Value::Set(function.domain().clone()));
        for part in domain.iter().chain(parts) {
            let part = self.import_sharing(part, done)?;
            self.stack.push(part);
        }
        let imported = self.intern(tag, base)?;
        done.extend(address.map(|address| (address, imported)));
        Ok(imported)
    }
}

/// Absent if nothing else can refer to the part.
fn shared_address<T>(part: &Rc<T>) -> Option<usize> {
    (Rc::strong_count(part) > 1).then(|| Rc::as_ptr(part).addr())
}
