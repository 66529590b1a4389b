//! Runs whose outcome is the same in TLC. `benches/tlc` confirms that, and compares the messages.

use std::path::Path;

pub struct Case {
    pub input: Input,
    pub arguments: &'static str,
    pub status: i32,
    /// A part of the output under `-tool`.
    pub phrase: &'static str,
}

#[derive(Debug)]
pub enum Input {
    /// What follows the constants in `Lift.cfg`.
    Config(&'static str),
    /// The body of a module, from its third line. Its configuration is empty.
    Module(&'static str),
}

const fn config(
    text: &'static str,
    arguments: &'static str,
    status: i32,
    phrase: &'static str,
) -> Case {
    Case { input: Input::Config(text), arguments, status, phrase }
}

const fn module(text: &'static str, status: i32, phrase: &'static str) -> Case {
    Case { input: Input::Module(text), arguments: "", status, phrase }
}

pub const CASES: &[Case] = &[
    config("SPECIFICATION Spec INVARIANT Bounded", "", 0, "No error has been found."),
    config("SPECIFICATION Fair PROPERTY Tops", "-lncheck final", 0, "No error has been found."),
    config(
        "SPECIFICATION Spec",
        "-coverage 1",
        0,
        "<Never line 13, col 1 to line 13, col 5 of module Lift>: 0:0",
    ),
    config(
        "SPECIFICATION Spec CONSTRAINT Low",
        "",
        0,
        "3 states generated, 2 distinct states found, 0 states left",
    ),
    config("SPECIFICATION Spec VIEW Height", "-workers 2 -fp 3", 0, "graph search is 4."),
    config("INIT Twice NEXT Next", "", 0, "2 states generated, with 1 of them distinct"),
    config("INIT Init NEXT Announce", "-deadlock", 0, "\n<<\"from\", 2>>\n"),
    config("INIT Init NEXT Climb CHECK_DEADLOCK TRUE", "-deadlock", 0, "4 distinct states found"),
    config("SPECIFICATION Spec POSTCONDITION Counted", "", 0, "Model checking completed."),
    config("SPECIFICATION Spec", "-dump out", 0, "4 distinct"),
    config("SPECIFICATION Spec", "-dump dot,actionlabels,colorize out", 0, "4 distinct"),
    config("SPECIFICATION Spec", "-simulate num=3 -depth 5 -seed 1", 0, "using seed 1 and aril 0"),
    config("SPECIFICATION Spec INVARIANT Low", "-simulate num=1 -depth 1", 0, "Progress(1)"),
    config(
        "SPECIFICATION Spec INVARIANT Low",
        "-simulate -depth 2",
        12,
        "Invariant Low is violated.",
    ),
    config(
        "SPECIFICATION Spec POSTCONDITION Miscounted",
        "",
        10,
        "Postcondition Miscounted at line",
    ),
    config(
        "INIT Init NEXT Climb",
        "",
        11,
        "4: <Up(a,1) line 9, col 16 to line 11, col 69 of module Lift>",
    ),
    config(
        "SPECIFICATION Spec INVARIANT Low",
        "-dumpTrace json out.json",
        12,
        "Invariant Low is violated.",
    ),
    config("SPECIFICATION Spec INVARIANT Low ALIAS Shown", "", 12, "\nheight = 20\n"),
    config("SPECIFICATION Spec INVARIANT Low ALIAS Manifest", "", 12, "cargo = ( \""),
    config(
        "SPECIFICATION Spec INVARIANT Raised",
        "",
        12,
        "Invariant Raised is violated by the initial state:\n/\\ ",
    ),
    config("SPECIFICATION Spec PROPERTY AlwaysLow", "", 12, "Invariant Low is violated."),
    config("SPECIFICATION Spec PROPERTY Both", "", 13, "Action property Rises is violated."),
    config("SPECIFICATION Spec", "-inv floor#2", 12, "/\\ floor = 2"),
    config("SPECIFICATION Spec", "-invlevel 3", 12, "/\\ floor = 2"),
    config(
        "SPECIFICATION Spec PROPERTY Raised",
        "",
        13,
        "Property Raised is violated by the initial state:",
    ),
    config("SPECIFICATION Spec PROPERTY Rises", "", 13, "Action property Rises is violated."),
    config("SPECIFICATION Spec PROPERTY Leaves", "-dumpTrace json out.json", 13, "2: Stuttering\n"),
    config(
        "SPECIFICATION Fair PROPERTY Settles",
        "-dumpTrace json out.json",
        13,
        "1: Back to state: <Drop line 12, col 9 to",
    ),
    config("INIT Init NEXT Insist", "", 14, "the second argument was:\n<<\"too high\", 2>>"),
    config(
        "SPECIFICATION Spec INVARIANT Undefined",
        "",
        76,
        "Evaluating invariant Undefined failed.",
    ),
    config(
        "SPECIFICATION Spec PROPERTY UndefinedStep",
        "",
        75,
        "Evaluating action property UndefinedStep failed.",
    ),
    config("INIT Init NEXT Stumble", "", 75, "3: <Stumble line"),
    config("INIT Init NEXT Forget", "", 75, "The behavior up to this point is:"),
    config("INIT UndefinedInit NEXT Next", "", 75, "STARTMSG 1000:1"),
    config("SPECIFICATION Spec INVARIANT Absent", "", 151, "STARTMSG 2229:1"),
    config("SPECIFICATION Spec = =", "", 255, "STARTMSG 5006:"),
    config("SPECIFICATION Spec", "-config Absent", 255, "STARTMSG 5001:"),
    config("SPECIFICATION Spec", "-absent", 1, "unrecognized option: -absent"),
    config("SPECIFICATION Spec", "Other", 1, "more than one input files"),
    config("SPECIFICATION Spec", "-postCondition Gate!Closed", 10, "Postcondition Closed at line"),
    module("ASSUME PrintT(2 + 2)", 0, "\n4\n"),
    module(
        "ASSUME Sum == 1 + 1 = 3",
        10,
        "Assumption line 3, col 15 to line 3, col 23 of module Top is false.",
    ),
    module(
        "ASSUME <<1>>[2]",
        10,
        "Evaluating assumption line 3, col 8 to line 3, col 15 of module Top failed.",
    ),
    module("CONSTANT Unset", 151, "STARTMSG 2222:1"),
    module("A == absent", 150, "*** Errors: 1\n\nline 3, col 6 to line 3, col 11 of module Top\n"),
    module("A == (1 1)", 150, " at line 3, column 9 "),
    module("INSTANCE Absent", 150, "Parsing or semantic analysis failed."),
];

impl Case {
    /// Writes the files, and gives the arguments.
    pub fn prepare(&self, folder: &Path) -> std::io::Result<String> {
        let write = |name: &str, text: &str| std::fs::write(folder.join(name), text);
        write("Lift.tla", include_str!("models/Lift.tla"))?;
        write("Gate.tla", include_str!("models/Gate.tla"))?;
        let root = match self.input {
            Input::Config(text) => {
                write("Lift.cfg", &format!("CONSTANT Cars = {{a}}\n{text}\n")).map(|()| "Lift")
            }
            Input::Module(body) => {
                write(
                    "Top.tla",
                    &format!("---- MODULE Top ----\nEXTENDS Naturals, TLC\n{body}\n====\n"),
                )?;
                write("Top.cfg", "").map(|()| "Top")
            }
        }?;
        Ok(format!("-tool {} {root}", self.arguments))
    }
}
