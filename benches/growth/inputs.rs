//! Inputs that grow in one dimension. The text, and the least work that it asks for, are linear in it.

/// The name and the text of each.
type Files = Vec<(String, String)>;

pub struct Dimension {
    pub name: &'static str,
    /// A usual one.
    pub size: usize,
    pub files: fn(usize) -> Files,
    /// The arguments of each run of `tlacert`, and its exit status.
    pub commands: &'static [(&'static str, i32)],
}

const PROVE: &[(&str, i32)] = &[("prove M.tla", 0)];
const EXPLORE: &[(&str, i32)] = &[("explore M.tla", 0)];

pub const DIMENSIONS: &[Dimension] = &[
    Dimension { name: "steps in a proof", size: 500, files: steps, commands: PROVE },
    Dimension { name: "theorems in a module", size: 500, files: theorems, commands: PROVE },
    Dimension { name: "definitions in a module", size: 2000, files: definitions, commands: PROVE },
    Dimension { name: "modules in a chain", size: 50, files: chain, commands: PROVE },
    Dimension { name: "model values", size: 2000, files: model_values, commands: EXPLORE },
    Dimension { name: "variables", size: 100, files: variables, commands: EXPLORE },
    Dimension { name: "disjuncts", size: 200, files: disjuncts, commands: EXPLORE },
    Dimension {
        name: "states in a trace",
        size: 2000,
        files: trace,
        commands: &[("explore M.tla", 12)],
    },
    Dimension {
        name: "states in a lasso",
        size: 2000,
        files: lasso,
        commands: &[("explore M.tla", 13)],
    },
    Dimension {
        name: "lines of PlusCal",
        size: 200,
        files: pluscal,
        commands: &[("translate M.tla", 0), ("explore M.tla", 0)],
    },
    Dimension {
        name: "lines of Promela",
        size: 200,
        files: promela,
        commands: &[("explore m.pml", 0)],
    },
    Dimension {
        name: "certificates in an archive",
        size: 100,
        files: archive,
        commands: &[("check", 0), ("check --frozen", 0), ("recheck --against . certificates", 0)],
    },
];

fn each(size: usize, separator: &str, part: impl Fn(usize) -> String) -> String {
    Vec::from_iter((1..=size).map(part)).join(separator)
}

fn module(name: &str, extended: &str, body: &str) -> (String, String) {
    (format!("{name}.tla"), format!("---- MODULE {name} ----\nEXTENDS {extended}\n{body}\n====\n"))
}

fn model(body: &str, config: &str) -> Files {
    vec![module("M", "Naturals", body), ("M.cfg".into(), config.into())]
}

fn steps(size: usize) -> Files {
    let steps = each(size, "\n", |i| format!(r"<1>{i}. n + {i} \in Nat BY <1>{}", i - 1));
    let statement = r"THEOREM ASSUME NEW n \in Nat PROVE n + 1 > 0";
    let body = format!("{statement}\n<1>0. n >= 0 OBVIOUS\n{steps}\n<1> QED BY <1>1");
    vec![module("M", "Naturals", &body)]
}

fn theorems(size: usize) -> Files {
    let theorems =
        each(size, "\n", |i| format!(r"THEOREM T{i} == \A n \in Nat : n + {i} > 0 BY T{}", i - 1));
    vec![module("M", "Naturals", &format!("THEOREM T0 == 1 > 0 OBVIOUS\n{theorems}"))]
}

fn definitions(size: usize) -> Files {
    let definitions = each(size, "\n", |i| format!("D{i}(n) == D{}(n) + {i}", i / 2));
    let theorem = format!("THEOREM D{size}(1) = D{}(1) + {size} BY DEF D{size}", size / 2);
    vec![module("M", "Naturals", &format!("D0(n) == n\n{definitions}\n{theorem}"))]
}

fn chain(size: usize) -> Files {
    let link = |i: usize| {
        let definitions = each(20, "\n", |j| format!("D{i}_{j} == {j}"));
        let body = format!("{definitions}\nTHEOREM T{i} == D{i}_1 = 1 BY DEF D{i}_1");
        module(&format!("L{i}"), &format!("L{}", i - 1), &body)
    };
    let root = module("M", &format!("L{size}"), "THEOREM D1_1 + 1 = 2 BY T1");
    (1..=size).map(link).chain([module("L0", "Naturals", ""), root]).collect()
}

fn model_values(size: usize) -> Files {
    let body = "CONSTANT S\nVARIABLE x\nInit == x \\in S\nNext == x' = x\nInv == x \\in S";
    let values = each(size, ", ", |i| format!("v{i}"));
    model(body, &format!("CONSTANT S = {{{values}}}\nINIT Init NEXT Next INVARIANT Inv"))
}

fn variables(size: usize) -> Files {
    let names = each(size, ", ", |i| format!("v{i}"));
    let initial = each(size, "\n", |i| format!(r"  /\ v{i} = {i}"));
    let next = format!(r"x' = (x + 1) % 500 /\ UNCHANGED <<{names}>>");
    let body = format!("VARIABLES x, {names}\nInit ==\n  /\\ x = 0\n{initial}\nNext == {next}");
    model(&body, "INIT Init NEXT Next")
}

fn disjuncts(size: usize) -> Files {
    let actions = each(size, "\n", |i| format!("A{i} == x' = (x + {i}) % 200"));
    let next = each(size, "\n", |i| format!(r"  \/ A{i}"));
    model(&format!("VARIABLE x\nInit == x = 0\n{actions}\nNext ==\n{next}"), "INIT Init NEXT Next")
}

fn trace(size: usize) -> Files {
    let body = format!("VARIABLE x\nInit == x = 0\nNext == x' = x + 1\nInv == x < {size}");
    model(&body, "INIT Init NEXT Next INVARIANT Inv")
}

fn lasso(size: usize) -> Files {
    let spec = r"x = 0 /\ [][Next]_x /\ WF_x(Next)";
    let body =
        format!("VARIABLE x\nNext == x' = (x + 1) % {size}\nSpec == {spec}\nP == <>[](x > 0)");
    model(&body, "SPECIFICATION Spec PROPERTY P")
}

fn pluscal(size: usize) -> Files {
    let lines = each(size, "\n", |i| format!("L{i}: x := (x + {i}) % 7;"));
    let algorithm = format!("(* --algorithm A\nvariable x = 0;\nbegin\n{lines}\nend algorithm *)");
    model(&algorithm, "SPECIFICATION Spec")
}

fn promela(size: usize) -> Files {
    let lines = each(size, ";\n", |i| format!("x = (x + {i}) % 7"));
    vec![("m.pml".into(), format!("byte x;\nactive proctype P() {{\n{lines}\n}}\n"))]
}

fn archive(size: usize) -> Files {
    let theorem = |i| format!(r"THEOREM \A n \in Nat : n + {i} > 0 OBVIOUS");
    (1..=size).map(|i| module(&format!("M{i}"), "Naturals", &theorem(i))).collect()
}
