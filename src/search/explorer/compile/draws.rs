//! Untrusted. Code for `RandomElement` and its kin, which describes the set and does not build it.

use super::Compiler;
use super::term::{Op, Term};
use crate::run::{Code, Fault, Machine, Res};
use checker::reference::{Population, Value};
use language::model::Native;

type Describe = Box<dyn Fn(&mut Machine) -> Res<Population> + Send + Sync>;

fn value(code: &Code, m: &mut Machine) -> Res<Value> {
    let value = code.eval(m)?;
    Ok(m.export_all(&[value]).remove(0))
}

impl Compiler<'_> {
    pub(super) fn draw_code(&mut self, native: Native, term: Term) -> Code {
        let operands = self.terms[term].operands.clone();
        let (&set, counts) = operands.split_last().expect("it draws from its last argument");
        let counts = Vec::from_iter(counts.iter().map(|&count| self.code(count)));
        let population = self.population(set);
        Code::new(move |m| {
            let counts = counts.iter().map(|count| value(count, m)).collect::<Res<Vec<_>>>()?;
            let population = population(m)?;
            let drawn = m.reference().draw(native, &counts, &population).map_err(|_| Fault)?;
            m.import(&drawn)
        })
    }

    fn population(&mut self, set: Term) -> Describe {
        let parts = self.terms[set].operands.clone();
        let (domain, factors) = match self.terms[set].op {
            Op::Native(Native::Range) => {
                let [low, high] = [0, 1].map(|index| self.code(parts[index]));
                return Box::new(move |m| Ok(Population::Range(low.number(m)?..=high.number(m)?)));
            }
            Op::PowerSet => {
                let base = self.code(parts[0]);
                return Box::new(move |m| value(&base, m).map(Population::Subsets));
            }
            Op::FunctionSet => (self.code(parts[0]), &parts[1..]),
            Op::Product(domain) => (Code::constant(domain), &parts[..]),
            _ => {
                let whole = self.code(set);
                return Box::new(move |m| value(&whole, m).map(Population::Listed));
            }
        };
        let factors = Vec::from_iter(factors.iter().map(|&factor| self.population(factor)));
        Box::new(move |m| {
            let domain = value(&domain, m)?;
            let factors = factors.iter().map(|factor| factor(m)).collect::<Res<_>>()?;
            Ok(Population::Functions { domain, factors })
        })
    }
}
