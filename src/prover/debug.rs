use super::instances::Move;
use super::search::Search;
use super::strategy::{Order, Strategy};
use crate::kernel::{Literal, Op, Term, Terms};
use std::sync::LazyLock;
pub(super) static LEVEL: LazyLock<u32> =
    LazyLock::new(|| std::env::var("DBG").ok().and_then(|v| v.parse().ok()).unwrap_or(0));
thread_local! { pub(super) static NOTES: std::cell::RefCell<String> = Default::default(); }
pub(super) fn tuned(first: Strategy) -> Option<Vec<Strategy>> {
    let all = std::env::var("STRAT").ok()?;
    Some(
        all.split(';')
            .map(|one| {
                let mut s = first;
                for kv in one.split(',').filter(|s| !s.is_empty()) {
                    let (k, v) = kv.split_once('=').unwrap();
                    let v: u32 = v.parse().unwrap();
                    match k {
                        "budget" => s.budget = v as u64 * 1000,
                        "order" => s.order = if v == 0 { Order::Oldest } else { Order::Activity },
                        "phase" => s.saves_phase = v == 1,
                        "horizon" => s.horizon = v,
                        "width" => s.width = v as usize,
                        "slack" => s.slack = v,
                        "depth" => s.depth = v,
                        "witness" => s.costs.witness = v,
                        "instance" => s.costs.instance = v,
                        "bounds" => s.costs.bounds = v,
                        "unknown" => s.costs.unknown = v,
                        "unbounded" => s.costs.unbounded = v,
                        "neighbour" => s.costs.neighbour = v,
                        "pull" => {
                            s.pulling = [
                                super::template::Pulling::Deep,
                                super::template::Pulling::Shallow,
                                super::template::Pulling::Both,
                            ][v as usize]
                        }
                        "upward" => s.costs.upward = v,
                        "congruence" => s.costs.congruence = v,
                        _ => panic!(),
                    }
                }
                s
            })
            .collect(),
    )
}
pub(super) fn show(t: &Terms, x: Term, d: u32) -> String {
    if d > 9 {
        return format!("#{}", x.0);
    }
    let a: Vec<String> = if t.op(x) == Op::Choose && d > 0 {
        vec![]
    } else {
        t.arguments(x).iter().map(|&a| show(t, a, d + 1)).collect()
    };
    let inf = |s: &str| format!("({})", a.join(s));
    match t.op(x) {
        Op::Choose if d > 0 => format!("sk{}", x.0),
        Op::Name { index, primed } => format!(
            "{}{}{}",
            t.names[index as usize].label,
            if primed { "'" } else { "" },
            if a.is_empty() { String::new() } else { inf(",") }
        ),
        Op::Numeral(_) => t.integer(x).unwrap().to_string(),
        Op::String(i) => format!("\"{i}\""),
        Op::Fresh(i) => format!("?{i}"),
        Op::Bound { index, .. } if a.is_empty() => format!("_{index}"),
        Op::Lambda => format!(".{}", a[0]),
        Op::Not => format!("~{}", a[0]),
        Op::Application => format!("{}[{}]", a[0], a[1]),
        Op::And => inf(" & "),
        Op::Or => inf(" | "),
        Op::Implies => inf(" => "),
        Op::Equal => inf(" = "),
        Op::In => inf(" in "),
        Op::Add => inf("+"),
        Op::Subtract => inf("-"),
        Op::LessEqual => inf("<="),
        Op::Less => inf("<"),
        Op::Interval => inf(".."),
        Op::Tuple => format!("<{}>", a.join(",")),
        Op::Enumeration => format!("{{{}}}", a.join(",")),
        op if a.is_empty() => format!("{op:?}"),
        op => format!("{op:?}{}", inf(",")),
    }
}
pub(super) fn lit(t: &Terms, l: Literal) -> String {
    let s = if l.left == Term::TRUE {
        format!("{}{}", if l.positive { "" } else { "~" }, show(t, l.right, 1))
    } else {
        format!(
            "{} {} {}",
            show(t, l.left, 1),
            if l.positive { "=" } else { "#" },
            show(t, l.right, 1)
        )
    };
    s.chars().take(if *LEVEL > 3 { 2000 } else { 260 }).collect()
}
pub(super) fn note(s: &Search, ok: bool) {
    if *LEVEL > 0 {
        NOTES.with_borrow_mut(|n| {
            *n += &format!(
                " [{} w={} r={} i={} c={} t={}]",
                ok,
                s.spent() / 1000,
                s.instances.rounds,
                s.instances.count,
                s.conflicts,
                s.branch.terms.len()
            )
        });
    }
    if *LEVEL > 1 && !ok {
        for &l in &s.sat.trail {
            if s.is_decided(l) {
                let x = s.sat.literal(l);
                eprintln!(
                    "  B g{} {}",
                    s.generation(x.left).max(s.generation(x.right)),
                    lit(s.terms(), x)
                );
            }
        }
    }
}
pub(super) fn trace(s: &Search, g: u32, m: &Move) {
    if *LEVEL < 3 {
        return;
    }
    let t = s.terms();
    let list = |v: &[Term]| v.iter().map(|&x| show(t, x, 1)).collect::<Vec<_>>().join(", ");
    eprintln!(
        "r{} l{} g{g} {}",
        s.instances.rounds,
        s.sat.level(),
        match m {
            Move::Instance(o, p, f) => format!(
                "inst {} @ {p} {}",
                list(&f.values),
                show(t, o.1, 1).chars().take(140).collect::<String>()
            ),
            Move::Axiom(_, a, v) => format!("{a:?} {}", list(v)),
            Move::Clause(..) => "clause".into(),
            Move::Split(l) => format!("split {}", lit(t, *l)),
            Move::Introduce(x) => format!("intro {}", list(&[*x])),
            Move::Meet(a, b) => format!("meet {}", list(&[*a, *b])),
            Move::Operator(_, x) => format!("op {}", list(&[*x])),
        }
    );
}
