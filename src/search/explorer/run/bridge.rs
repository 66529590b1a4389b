//! Untrusted. Passes values to and from the reference evaluator.

use std::rc::Rc;

use super::{Fault, Machine, Res};
use crate::store::{Tag, Val};
use checker::reference::{self, Value};
use language::model::Native;

impl<'m> Machine<'m> {
    pub(crate) fn reference(&self) -> Rc<reference::Machine<'m>> {
        let make = || {
            reference::Machine::new(self.model).printing(crate::print).with_oracle(self.seed).into()
        };
        let reference = self.reference.get_or_init(make);
        reference.set_level(self.level.into());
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
        values.iter().map(|&value| self.export(value)).collect()
    }

    fn export(&self, value: Val) -> Value {
        let parts = || self.heap.parts(value).iter().map(|&part| self.export(part));
        match value.tag() {
            Tag::Model => Value::model_value(self.model, value.model_index() as u32),
            Tag::Boolean => Value::Boolean(value == Val::TRUE),
            Tag::Integer | Tag::Large => {
                Value::Integer(self.heap.number(value).expect("an integer"))
            }
            Tag::String | Tag::Text => Value::string(self.model, &self.heap.text(value)),
            Tag::Set => Value::set(parts()),
            Tag::Function => {
                let mut parts = parts();
                let domain = parts.next().and_then(|domain| domain.as_set().cloned());
                Value::function(domain.expect("a function starts with its domain"), parts.collect())
            }
        }
    }

    pub(crate) fn import(&mut self, value: &Value) -> Res {
        match value {
            Value::Model(word) => Ok(self.heap.model_value(word.rank as usize)),
            Value::Boolean(truth) => Ok(Val::boolean(*truth)),
            Value::Integer(number) => self.integer(*number),
            Value::String(word) => Ok(self.heap.string(&word.text)),
            Value::Set(set) => self.import_parts(Tag::Set, self.stack.len(), set.elements()),
            Value::Function(function) => {
                let domain =
                    self.import_parts(Tag::Set, self.stack.len(), function.domain().elements())?;
                let base = self.begin_function(domain);
                self.import_parts(Tag::Function, base, function.results())
            }
        }
    }

    fn import_parts(&mut self, tag: Tag, base: usize, parts: &[Value]) -> Res {
        for part in parts {
            let part = self.import(part)?;
            self.stack.push(part);
        }
        self.intern(tag, base)
    }
}
