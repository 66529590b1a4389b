//! Untrusted. Terms to closures that compute their values.

use num_integer::Integer;
use smallvec::SmallVec;

use super::Compiler;
use super::action::Ending;
use super::loops::{fold, sort};
use super::term::{Op, Slot, Term};
use crate::run::{Code, Fault, Machine, Res, found};
use crate::store::{Tag, Val};
use language::model::Native;

fn test(run: impl Fn(&mut Machine) -> Res<bool> + Send + Sync + 'static) -> Code {
    Code::new(move |m| run(m).map(Val::boolean))
}

pub(super) fn unary(
    [a]: [Code; 1],
    run: impl Fn(&mut Machine, Val) -> Res + Send + Sync + 'static,
) -> Code {
    Code::new(move |m| {
        let a = a.eval(m)?;
        run(m, a)
    })
}

pub(super) fn binary(
    [a, b]: [Code; 2],
    run: impl Fn(&mut Machine, Val, Val) -> Res + Send + Sync + 'static,
) -> Code {
    if let Some(b) = b.as_constant() {
        return unary([a], move |m, a| run(m, a, b));
    }
    Code::new(move |m| {
        let (a, b) = (a.eval(m)?, b.eval(m)?);
        run(m, a, b)
    })
}

fn arithmetic(
    codes: [Code; 2],
    run: impl Fn(i64, i64) -> Option<i64> + Send + Sync + 'static,
) -> Code {
    binary(codes, move |m, a, b| {
        let (a, b) = m.heap.number(a).zip(m.heap.number(b)).ok_or(Fault)?;
        m.integer(run(a, b).ok_or(Fault)?)
    })
}

fn comparison(codes: [Code; 2], run: impl Fn(i64, i64) -> bool + Send + Sync + 'static) -> Code {
    binary(codes, move |m, a, b| {
        let (a, b) = m.heap.number(a).zip(m.heap.number(b)).ok_or(Fault)?;
        Ok(Val::boolean(run(a, b)))
    })
}

#[inline(always)]
pub(super) fn push_all(codes: &[Code], m: &mut Machine) -> Res<()> {
    for code in codes {
        let value = code.eval(m)?;
        m.stack.push(value);
    }
    Ok(())
}

impl Compiler<'_> {
    fn operands(&mut self, term: Term) -> Vec<Code> {
        self.terms[term].operands.clone().iter().map(|&part| self.operand(term, part)).collect()
    }

    fn fixed<const N: usize>(&mut self, term: Term) -> [Code; N] {
        std::array::from_fn(|index| self.operand(term, self.terms[term].operands[index]))
    }

    /// Code for the root of a term that [`Compiler::unfold`] leaves as it is.
    pub(super) fn generate(&mut self, term: Term) -> Code {
        let parts = self.terms[term].operands.clone();
        match self.terms[term].op {
            Op::Const(value) => Code::constant(value),
            Op::Slot(slot) => Code::slot(slot),
            Op::Fault | Op::Alarm | Op::Drawn | Op::Strings => Code::new(|_| Err(Fault)),
            Op::Probe(site) => Code::new(move |m| {
                m.probes[site as usize] += 1;
                Ok(Val::TRUE)
            }),
            Op::Named(_) | Op::Shadow(_) | Op::In => unreachable!("it is always unfolded"),
            Op::Call(index) => self.call_code(index as usize, term),
            Op::Primed => {
                let (body, read) = (self.code(parts[0]), Vec::from_iter(self.primes(term)));
                Code::new(move |m| {
                    // A variable that is only kept would never be looked at.
                    if read.iter().any(|&slot| m.get(slot) == Val::NONE) {
                        return Err(Fault);
                    }
                    m.aside(|m| {
                        m.advance();
                        body.eval(m)
                    })
                })
            }
            Op::Enabled | Op::Compose if self.reads_flexible(term) => Code::new(|_| Err(Fault)),
            Op::Enabled => {
                let is_initial = std::mem::take(&mut self.is_initial);
                let action = self.action(parts[0], Ending::Stop);
                self.is_initial = is_initial;
                test(move |m| {
                    m.aside(|m| {
                        m.next_mut().fill(Val::NONE);
                        found(action.run(m))
                    })
                })
            }
            Op::Compose => {
                let action = self.action(term, Ending::Stop);
                test(move |m| {
                    let variables = m.model.variables.len();
                    if m.next_mut()[..variables].contains(&Val::NONE) {
                        Err(Fault)
                    } else {
                        found(action.run(m))
                    }
                })
            }

            Op::Not if self.terms[parts[0]].op == Op::Equal && self.terms[term].cost < 25 => {
                self.equality(parts[0], false)
            }
            Op::Moves { open } => {
                let is_many = self.terms[parts[0]].op == Op::And;
                let tests = if is_many { self.terms[parts[0]].operands.clone() } else { parts };
                let target = |&test: &Term| self.next_slot(*self.terms[test].operands.first()?);
                let free: Vec<_> = tests.iter().map(|test| target(test).filter(|_| open)).collect();
                let tests: Vec<_> = tests.iter().map(|&test| self.code(test)).zip(free).collect();
                test(move |m| {
                    for (unchanged, free) in &tests {
                        if free.is_some_and(|slot| m.get(slot) == Val::NONE)
                            || !unchanged.holds(m)?
                        {
                            return Ok(true);
                        }
                    }
                    Ok(false)
                })
            }
            Op::Not => {
                let [inner] = self.fixed(term);
                test(move |m| Ok(!inner.holds(m)?))
            }
            op @ (Op::And | Op::Or) => {
                let (codes, decisive) = (self.operands(term), op == Op::Or);
                test(move |m| {
                    for code in &codes {
                        if code.holds(m)? == decisive {
                            return Ok(decisive);
                        }
                    }
                    Ok(!decisive)
                })
            }
            Op::Equivalent => {
                let [left, right] = self.fixed(term);
                test(move |m| Ok(left.holds(m)? == right.holds(m)?))
            }
            Op::If => {
                let [condition, then, otherwise] = self.fixed(term);
                Code::new(
                    move |m| if condition.holds(m)? { then.eval(m) } else { otherwise.eval(m) },
                )
            }
            Op::Equal => self.equality(term, true),

            Op::Element => binary(self.fixed(term), |m, a, set| {
                m.contains(m.elements(set)?, a).map(Val::boolean)
            }),
            Op::Is(class) => unary(self.fixed(term), move |m, a| m.is(class, a).map(Val::boolean)),
            Op::Between => {
                let [value, low, high] = self.fixed(term);
                test(move |m| {
                    let (value, range) = (value.eval(m)?, low.number(m)?..=high.number(m)?);
                    match m.heap.number(value) {
                        Some(number) => Ok(range.contains(&number)),
                        None if range.is_empty() => Ok(false),
                        None => value.outside(),
                    }
                })
            }
            Op::HasDomain => binary(self.fixed(term), |m, value, wanted| {
                let has = m.function(value).map(|(domain, _)| domain == wanted);
                m.elements(wanted)?;
                has.or_else(|Fault| value.outside()).map(Val::boolean)
            }),
            Op::Subseteq => binary(self.fixed(term), |m, a, b| m.is_subset(a, b).map(Val::boolean)),
            op @ (Op::Cup | Op::Cap | Op::Minus) => self.set_operation(op, term),
            Op::BigUnion => unary(self.fixed(term), |m, sets| m.big_union(sets)),
            Op::Enumeration => {
                let codes = self.operands(term);
                Code::new(move |m| {
                    let base = m.stack.len();
                    push_all(&codes, m)?;
                    m.finish_set(base)
                })
            }
            Op::PowerSet | Op::FunctionSet | Op::Product(_) | Op::Native(Native::Range) => {
                let source = self.generator(term).expect("these sets can be generated");
                Code::new(move |m| {
                    let base = source.gather(m, |_, element| Ok(Some(element)))?;
                    m.intern(Tag::Set, base)
                })
            }

            Op::Build(domain) => {
                let codes = self.operands(term);
                Code::new(move |m| {
                    let base = m.begin_function(domain);
                    push_all(&codes, m)?;
                    m.intern(Tag::Function, base)
                })
            }
            Op::Apply => match self.terms.constant(parts[1]) {
                Some(key) => {
                    let [hint, _] = [self.fresh(), self.fresh()];
                    self.operand(term, parts[0]).at(key, hint)
                }
                None => binary(self.fixed(term), |m, function, key| m.apply(function, key)),
            },
            Op::Component { index, of } => unary(self.fixed(term), move |m, tuple| {
                let parts = m.sequence(tuple)?;
                if parts.len() == of as usize { Ok(parts[index as usize]) } else { Err(Fault) }
            }),
            Op::Domain => unary(self.fixed(term), |m, function| Ok(m.function(function)?.0)),
            Op::Except(at) => except(at, self.operands(term)),
            Op::Listing => unary(self.fixed(term), |m, f| m.concatenate(m.function(f)?.1, &[])),

            Op::Loop(kind, slot) => self.loop_code(kind, slot, term),
            Op::Bind(slot) => {
                let [value, body] = self.fixed(term);
                Code::new(move |m| {
                    let value = value.attempt(m);
                    m.scoped(slot, |m| {
                        m.set(slot, value);
                        body.eval(m)
                    })
                })
            }
            Op::Fold { element, so_far, backward } => {
                fold(element, so_far, backward, self.fixed(term))
            }
            Op::Sort(left, right) => sort(left, right, self.fixed(term)),
            Op::Native(native) => self.native_code(native, term),
        }
    }

    fn equality(&mut self, term: Term, is_equal: bool) -> Code {
        let [left, right] = self.fixed(term);
        let (other, value) = match (left.as_constant(), right.as_constant()) {
            (_, Some(value)) => (left, value),
            (Some(value), _) => (right, value),
            _ => {
                return binary([left, right], move |m, a, b| {
                    Ok(Val::boolean(m.equal(a, b)? == is_equal))
                });
            }
        };
        let parts = self.machine.elements(value).or(self.machine.sequence(value));
        other.compared(value, is_equal, value.is_plain() || parts.is_ok_and(<[Val]>::is_empty))
    }

    fn set_operation(&mut self, op: Op, term: Term) -> Code {
        let [left, right] = [0, 1].map(|index| self.terms[term].operands[index]);
        // In `S \cup {x}` and `S \ {x}`, the small set is never built.
        if let (Op::Enumeration, &[only]) = (self.terms[right].op, &*self.terms[right].operands) {
            let codes = [self.operand(term, left), self.operand(term, only)];
            return match op {
                Op::Cup => binary(codes, |m, set, element| m.extend(set, &[element])),
                _ => binary(codes, move |m, set, element| m.select(set, &[element], op == Op::Cap)),
            };
        }
        match op {
            Op::Cup => binary(self.fixed(term), |m, a, b| m.union(a, b)),
            _ => {
                binary(self.fixed(term), move |m, a, b| m.select(a, m.elements(b)?, op == Op::Cap))
            }
        }
    }

    fn call_code(&mut self, index: usize, term: Term) -> Code {
        if self.machine.procedures.len() <= index {
            self.machine.procedures.resize(index + 1, None);
        }
        if self.started.insert(index) {
            let body = self.terms.procedures[index].body.expect("calls are compiled after bodies");
            let unrolling = std::mem::replace(&mut self.unrolling, true);
            self.machine.procedures[index] = Some(self.code(body).into());
            self.unrolling = unrolling;
        }
        let (parameters, arguments) =
            (self.terms.procedures[index].parameters.clone(), self.operands(term));
        Code::new(move |m| {
            m.descend()?;
            let base = m.stack.len();
            for argument in &arguments {
                let value = argument.attempt(m);
                m.stack.push(value);
            }
            let exchange = |m: &mut Machine| {
                for (&slot, at) in parameters.iter().zip(base..) {
                    std::mem::swap(&mut m.slots[slot as usize], &mut m.stack[at]);
                }
            };
            exchange(m);
            let result = m.procedures[index].clone().map_or(Err(Fault), |body| body.eval(m));
            exchange(m);
            m.stack.truncate(base);
            result
        })
    }

    fn native_code(&mut self, native: Native, term: Term) -> Code {
        match native {
            Native::Plus => arithmetic(self.fixed(term), i64::checked_add),
            Native::Minus => arithmetic(self.fixed(term), i64::checked_sub),
            Native::Times => arithmetic(self.fixed(term), i64::checked_mul),
            Native::Negate => {
                let [operand] = self.fixed(term);
                arithmetic(
                    [operand, Code::constant(Val::small(-1).expect("it is small"))],
                    i64::checked_mul,
                )
            }
            Native::Quotient => arithmetic(self.fixed(term), |a, b| {
                a.checked_div(b).map(|_| Integer::div_floor(&a, &b))
            }),
            Native::Remainder => {
                arithmetic(self.fixed(term), |a, b| (b > 0).then(|| a.rem_euclid(b)))
            }
            Native::Less => comparison(self.fixed(term), |a, b| a < b),
            Native::Greater => comparison(self.fixed(term), |a, b| a > b),
            Native::AtMost => comparison(self.fixed(term), |a, b| a <= b),
            Native::AtLeast => comparison(self.fixed(term), |a, b| a >= b),
            Native::Len => unary(self.fixed(term), |m, a| m.native(Native::Len, &[a])),
            Native::Head => unary(self.fixed(term), |m, a| m.native(Native::Head, &[a])),
            Native::Cardinality => {
                unary(self.fixed(term), |m, a| m.native(Native::Cardinality, &[a]))
            }
            Native::Nat | Native::Int | Native::Seq | Native::Any | Native::Refused(_) => {
                Code::new(|_| Err(Fault))
            }
            _ if native.draws() => self.draw_code(native, term),
            _ => {
                let codes = self.operands(term);
                Code::new(move |m| {
                    let arguments: Res<SmallVec<[Val; 4]>> =
                        codes.iter().map(|code| code.eval(m)).collect();
                    m.native(native, &arguments?)
                })
            }
        }
    }
}

fn except(at: Slot, codes: Vec<Code>) -> Code {
    Code::new(move |m| {
        let function = codes[0].eval(m)?;
        let (domain, results) = m.function(function)?;
        let base = m.begin_function(domain);
        m.stack.extend_from_slice(results);
        let mut changed = false;
        for [key, value] in codes[1..].as_chunks().0 {
            let key = key.eval(m)?;
            let Some(position) = m.heap.position(domain, key) else { continue };
            let old = m.stack[base + 1 + position];
            let new = m.scoped(at, |m| {
                m.set(at, old);
                value.eval(m)
            })?;
            m.stack[base + 1 + position] = new;
            changed |= new != old;
        }
        if changed {
            return m.intern(Tag::Function, base);
        }
        m.stack.truncate(base);
        Ok(function)
    })
}
