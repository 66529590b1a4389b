//! Finds a counterexample, and prints it as a Rust test of an implementation.

use std::error::Error;

use tlacert::{ExploreOptions, Specification, Value};

const ACCOUNT: &str = r"---- MODULE Account ----
EXTENDS Integers
VARIABLE balance
Init == balance = 5
Withdraw(amount) == balance > 0 /\ balance' = balance - amount
Next == \E amount \in {2, 4} : Withdraw(amount)
Solvent == balance >= 0
====";

fn main() -> Result<(), Box<dyn Error>> {
    let account = Specification::from_texts(("Account", ACCOUNT), &[])?;
    let config = "INIT Init NEXT Next INVARIANT Solvent";
    let report = account.explore(config, &ExploreOptions::default()).report;
    let trace = report.trace().ok_or("the account is never overdrawn")?;

    println!("#[test]\nfn overdraft() {{\n    let mut account = Account::new();");
    for state in &trace.states {
        if let Some(action) = &state.action {
            println!("    account.{};", action.to_lowercase());
        }
        let [(name, Value::Integer(value))] = &state.variables[..] else {
            return Err("the state is not one integer".into());
        };
        println!("    assert_eq!(account.{name}, {value});");
    }
    println!("}}");
    Ok(())
}
