//! Untrusted. Writes TLA+ text.
//!
//! An [`Expression`] puts in the parentheses that the parser's table of operators asks for, and
//! [`layout`] keeps bulleted lists aligned. [`formula`] prints the kernel's terms with both.

mod expression;
pub mod formula;
pub mod layout;
pub mod symbol;
#[cfg(test)]
mod tests;

pub use expression::Expression;
