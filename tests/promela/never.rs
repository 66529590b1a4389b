//! `never` claims. Each verdict is Spin's, but that a failed assertion of a claim is `property`.

use super::*;

const COUNTER: &str = "byte n\nactive proctype up() { do :: n < 3 -> n++ :: n == 3 -> n = 0 od }";

#[test]
fn a_claim_that_ends_is_matched() {
    twins(&format!("{COUNTER}\nnever {{ do :: n == «4|2» -> break :: else od }}"), PROPERTY);
    gives(&format!("{COUNTER}\nnever named {{ n == 0 }}"), PROPERTY).says("never claim");
    let generated = "T0: do :: atomic { n > «3|2» -> assert(!(n > 2)) } :: (1) -> goto T0 od";
    twins(&format!("{COUNTER}\nnever {{ {generated};\naccept_all: skip }}"), PROPERTY);
}

#[test]
fn a_claim_counts_steps() {
    twins(&format!("{COUNTER}\nnever {{ n == 0; n == 0; «n == 0|n == 1» }}"), PROPERTY);
    twins("byte n\ninit { atomic { n = 1; n = 2 } }\nnever { true; n == «1|2» }", PROPERTY);
}

#[test]
fn a_cycle_through_an_accept_label_is_a_violation() {
    twins(&format!("{COUNTER}\nnever {{ accept: do :: n < «3|4» od }}"), PROPERTY);
    let idle = "never { do :: true :: n == «2|1» -> break od; accept: do :: n == 1; n == 1 od }";
    twins(&format!("byte n\ninit {{ n = 1 }}\n{idle}"), PROPERTY);
    twins(&format!("byte n\ninit {{ n = 1; false }}\n{idle}"), PROPERTY);
    gives("init { do :: skip od }\nnever { accept: do :: true od }", PROPERTY);
}

#[test]
fn only_runs_that_the_claim_follows_are_checked() {
    twins("byte n\ninit { n = 1; assert(false) }\nnever { do :: n «==|>=» 0 od }", SAFETY);
    let both = format!("{COUNTER}\nnever {{ skip }}\nltl small {{ [] (n < 4) }}");
    explore(&both, "--property small").exits(OK);
}

#[test]
fn a_claim_only_observes() {
    for (claim, reason) in [
        ("never { n = 1 }", "changes"),
        ("never { byte own; own == 0 }", "variable"),
        ("never { skip } never { skip }", "second"),
        ("never { do :: accept: n > 0 od }", "`accept` label"),
        ("never { atomic { n == 0; n == 1 } }", "`atomic`"),
        ("never { { n == 1 } unless { n == 2 } }", "`unless`"),
    ] {
        gives(&format!("{COUNTER}\n{claim}"), INVALID).says(reason);
    }
}
