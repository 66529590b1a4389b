//! Trusted. Notices when values of different kinds are compared inside other values.
//!
//! TLA+ does not say whether `[id |-> 1] = [id |-> "1"]`, but a set keeps the two apart. Sets are sorted
//! and searched by comparing, and two values that first differ in kind are either neighbors or have such
//! a pair between them. So the order of values sees every case, and costs nothing where there is none.

use std::cell::RefCell;

use super::Value;
use language::Diagnostic;

/// Two parts that were compared, as text.
#[derive(Clone)]
pub struct Mixture([String; 2]);

thread_local!(static FIRST: RefCell<Option<Mixture>> = const { RefCell::new(None) });

/// Also gives the first mixture that the work met on this thread.
pub fn watch<T>(work: impl FnOnce() -> T) -> (T, Option<Mixture>) {
    let outer = FIRST.take();
    let result = work();
    (result, FIRST.replace(outer))
}

/// The first mixture that this thread has met since it was last asked.
pub fn take() -> Option<Mixture> {
    FIRST.take()
}

pub fn was_met() -> bool {
    FIRST.with_borrow(Option::is_some)
}

pub(super) fn meet(a: &Value, b: &Value) {
    if !was_met() {
        Mixture([a.brief(), b.brief()]).note();
    }
}

impl Mixture {
    pub const CODE: &str = "tlacert::model::mixed_kinds";

    /// Counts it as met on this thread.
    pub(super) fn note(self) {
        FIRST.with_borrow_mut(|first| _ = first.get_or_insert(self));
    }

    pub fn warning(&self) -> Diagnostic {
        let [a, b] = &self.0;
        Self::warning_with(&format!("{a} and {b}"))
    }

    pub fn warning_with(detail: &str) -> Diagnostic {
        let message =
            format!("values of different kinds are compared inside a set or a function: {detail}");
        Diagnostic::warning(Self::CODE, message).help(
            "TLA+ does not say whether they are equal, and this verdict takes them to differ; \
             give each field and each position one kind of value",
        )
    }
}
