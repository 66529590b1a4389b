//! The operators that follow TLC's Java code.

use super::{last_assumption, model, on_workers};
use crate::reference::Machine;
use language::expr::Head;
use language::model::Native::{self, *};

/// The value of `Op(arguments)`, where `Op` has these parameters and is evaluated as `native`.
fn apply(native: Native, parameters: &str, arguments: &str) -> String {
    let mut model = model(&format!("Op({parameters}) == TRUE\nASSUME Op({arguments})"), "");
    let call = model.assumptions[0].expr.clone();
    let language::expr::Kind::Apply(Head::Definition(id), _) = call.kind else { panic!() };
    model.natives.insert(id, native);
    let value = match native.is_repeatable() {
        true => last_assumption(&model),
        false => {
            let language::expr::Kind::Apply(_, arguments) = &call.kind else { panic!() };
            let machine = Machine::new(&model).with_oracle(0);
            let values = arguments.iter().map(|it| machine.evaluate(it, &[], &[]).unwrap());
            machine.apply(native, &Vec::from_iter(values))
        }
    };
    value.map_or_else(|error| format!("{:?}", error.cause()), |value| value.to_string())
}

#[test]
fn each_gives_what_its_java_code_does() {
    let (select, three) = ("s, a, b, T(_)", "a, b, c");
    let circle =
        r#"[name |-> "c", attrs |-> [r_x |-> "1"], children |-> <<>>, innerText |-> "<<"]"#;
    let group =
        format!(r#"[name |-> "g", attrs |-> <<>>, children |-> <<{circle}>>, innerText |-> ""]"#);
    on_workers(|| {
        for (native, parameters, arguments, expected) in [
            (FoldBag, "F(_, _), b, B", "LAMBDA r, e : 10 * r + e, 0, 4 :> 2 @@ 5 :> 1", "445"),
            (SelectInSubSeq, select, "<<7, 5, 7, 7, 7>>, 2, 4, LAMBDA e : e = 7", "3"),
            (SelectLastInSubSeq, select, "<<7, 5, 7, 7, 7>>, 2, 4, LAMBDA e : e = 7", "4"),
            (SelectInSubSeq, select, "<<7>>, 3, 2, LAMBDA e : TRUE", "0"),
            (SelectInSubSeq, select, "<<7>>, 1, 2, LAMBDA e : TRUE", "OutsideDomain"),
            (ReplaceAllSubSeqs, three, r#""x", "oo", "ooofoo""#, r#""xofx""#),
            (ReplaceAllSubSeqs, three, "<<0>>, <<>>, <<1, 2>>", "<<0, 1, 0, 2>>"),
            (Choose, "n, k", "40, 3", "9880"),
            (Choose, "n, k", "2, 3", "0"),
            (SvgElemToString, "e", &group, r#""<g><c r-x='1'>&lt;&lt;</c></g>""#),
            (NodeOfRingNetwork, "x, y, r, n, m", "50, 50, 20, 1, 8", "[x |-> 64, y |-> 64]"),
            (ChiSquare, three, r#"<<1, 1>>, <<59, 41>>, "0.05""#, "TRUE"),
            (ChiSquare, three, r#"<<1, 1>>, <<60, 40>>, "0.05""#, "FALSE"),
            (ChiSquare, three, r#"<<1, 1, 1>>, <<40, 30, 20>>, "0.035""#, "TRUE"),
            (ChiSquare, three, r#"<<1, 1, 1>>, <<40, 30, 20>>, "0.036""#, "FALSE"),
            (
                CausalOrder,
                "l, C(_)",
                "<<<<2, 1>>, <<1, 0>>>>, LAMBDA e : e",
                "<<<<1, 0>>, <<2, 1>>>>",
            ),
        ] {
            assert_eq!(apply(native, parameters, arguments), expected, "{native:?}({arguments})");
        }
    });
}
