//! Untrusted. One walk through the specification, which sorts its expressions and collects its phrases.

use rustc_hash::{FxHashMap, FxHashSet};

use checker::reference::Value;
use language::expr::{Binder, Bound, Expr, Head, Kind, Level, Operator, Pattern, Update};
use language::model::rebuild::{Meaning, build, locals_of, substitute, unfold};
use language::spec::{DefinitionId, LocalId};
use language::walk::each_child;

use super::quote::quote;
use super::{Names, Part, Phrase, Shape, Sort, Sorts, Vocabulary};
use crate::instance::Instance;
use crate::term::{Node, Op, Term};
use crate::tuning::cap;

pub(super) fn survey(names: &Names, formulas: &[Expr], base: &Instance) -> Vocabulary {
    let (found, symbols, locals, phrases) = Default::default();
    let mut this = Survey { names, found, symbols, locals, phrases, depth: 0, left: cap::SURVEYED };
    let variables = names.model.variables.iter().map(|&it| this.symbol(Head::Symbol(it)));
    let variables = Vec::from_iter(variables);
    formulas.iter().for_each(|formula| _ = this.walk(formula));
    let Survey { mut found, phrases, .. } = this;
    let sorts = &mut found.sorts;
    sorts.settle();
    for state in base.reached.iter().take_while(|_| !base.is_cancelled()) {
        variables.iter().zip(state).for_each(|(&sort, value)| sorts.observe(sort, value));
    }
    for (term, sort) in &mut found.symbols {
        base.scene(&[]).value(term).inspect(|value| sorts.observe(*sort, value));
        *sort = sorts.root(*sort);
    }
    choose_carriers(&mut found, base);
    file(&mut found, phrases);
    found
}

/// Keeps one name for each small set, the shortest. Strings need none, since each is written out.
fn choose_carriers(found: &mut Vocabulary, base: &Instance) {
    let (mut named, mut seen) = (FxHashSet::default(), FxHashSet::default());
    found.carriers.retain(|(term, sort)| named.insert((term.clone(), found.sorts.root(*sort))));
    found.carriers.sort_by_key(|(term, _)| term.size());
    let sorts = &mut found.sorts;
    found.carriers.retain_mut(|(term, sort)| {
        *sort = sorts.root(*sort);
        let Some(Value::Set(set)) = base.scene(&[]).value(term) else { return false };
        set.elements().iter().for_each(|element| sorts.observe(*sort, element));
        let is_spelt = |it: &Value| matches!(it, Value::String(_) | Value::Boolean(_));
        let is_key = sorts.is_argument(*sort) && set.len() > 1;
        set.len() <= cap::CARRIER
            && (is_key || !set.elements().iter().all(is_spelt))
            && (is_key || !term.is(Op::Cup))
            && seen.insert((*sort, Value::Set(set)))
    });
}

fn file(found: &mut Vocabulary, phrases: Vec<Phrase>) {
    let (sorts, mut seen) = (&found.sorts, FxHashSet::default());
    let is_truth = |term: &Term| matches!(term.node(), Node::Literal(Value::Boolean(_)));
    for Phrase { term, sort, holes } in phrases {
        let (term, sort) = (term.atom().clone(), sorts.root(sort));
        let holes = Vec::from_iter(holes.iter().map(|&hole| sorts.root(hole)));
        let is_condition = sorts.has(sort, Shape::Boolean);
        let is_number = sorts.has(sort, Shape::Integer);
        let list = match (term.node(), term.op()) {
            (_, Some(Op::Record | Op::Tuple)) => &mut found.constructors,
            (_, Some(Op::And | Op::Implies | Op::If)) => continue,
            (_, Some(Op::Equal)) if term.operands().iter().any(is_truth) => continue,
            _ if term.is_constant() && !is_number => continue,
            (Node::Apply(..) | Node::Named(..) | Node::Binder(..), _) if is_condition => {
                &mut found.conditions
            }
            (Node::Named(..), _) if !sorts.fields(sort).is_empty() => continue,
            (Node::Named(..) | Node::Binder(..), _) => &mut found.expressions,
            (_, Some(op)) if op.is_arithmetic() => &mut found.expressions,
            _ => continue,
        };
        if list.len() < cap::PHRASES && seen.insert((term.clone(), holes.clone())) {
            list.push(Phrase { term, sort, holes });
        }
    }
}

struct Survey<'a> {
    names: &'a Names<'a>,
    found: Vocabulary,
    symbols: FxHashMap<Head, Sort>,
    locals: FxHashMap<LocalId, Sort>,
    phrases: Vec<Phrase>,
    depth: usize,
    /// The expressions that may yet be visited. A definition is visited at each use.
    left: usize,
}

impl Survey<'_> {
    fn sorts(&mut self) -> &mut Sorts {
        &mut self.found.sorts
    }

    fn walk(&mut self, expr: &Expr) -> Sort {
        if self.left == 0 || self.depth > cap::NESTING {
            return self.sorts().fresh();
        }
        (self.left, self.depth) = (self.left - 1, self.depth + 1);
        let sort = self.sort(expr);
        self.depth -= 1;
        let is_constructor =
            matches!(expr.kind, Kind::Record(_) | Kind::Operator(Operator::Tuple, _));
        if expr.level <= Level::State
            && !is_constructor
            && let Some((term, holes)) = quote(self.names, expr)
        {
            let hole = |(local, key): (LocalId, Option<Value>)| {
                let whole = self.local(local);
                key.map_or(whole, |key| self.sorts().descend(whole, Part::Field(key)))
            };
            let holes = holes.into_iter().map(hole).collect();
            self.phrases.push(Phrase { term, sort, holes });
        }
        sort
    }

    /// The one sort of all these.
    fn alike<'e>(&mut self, exprs: impl IntoIterator<Item = &'e Expr>) -> Sort {
        let first = self.sorts().fresh();
        exprs.into_iter().fold(first, |sort, expr| self.walk_as(expr, sort))
    }

    fn walk_as(&mut self, expr: &Expr, sort: Sort) -> Sort {
        let own = self.walk(expr);
        self.sorts().merge(sort, own)
    }

    fn part(&mut self, expr: &Expr, part: Part) -> Sort {
        let whole = self.walk(expr);
        self.sorts().descend(whole, part)
    }

    fn set_of(&mut self, element: Sort) -> Sort {
        self.sorts().whole([(Part::Element, element)])
    }

    fn local(&mut self, local: LocalId) -> Sort {
        *self.locals.entry(local).or_insert_with(|| self.found.sorts.fresh())
    }

    fn symbol(&mut self, head: Head) -> Sort {
        *self.symbols.entry(head).or_insert_with(|| {
            let sort = self.found.sorts.fresh();
            self.found.symbols.extend(self.names.term(head).map(|term| (term, sort)));
            sort
        })
    }

    fn sort(&mut self, expr: &Expr) -> Sort {
        let spec = self.names.spec;
        if let Some(value) = self.names.literal(expr) {
            return self.sorts().literal(value.clone().into(), &value);
        }
        match &expr.kind {
            Kind::Apply(Head::Local(local), none) if none.is_empty() => self.local(*local),
            Kind::Apply(head, arguments) => match (self.names.constant(*head), *head) {
                // One `Nil` may stand beside values of many sorts, and must not join them.
                (Some((term, word @ (Value::Model(_) | Value::String(_)))), _) => {
                    self.found.sorts.literal(term, word)
                }
                (_, Head::Definition(id)) if spec[id].built_in => self.standard(id, arguments),
                (constant, Head::Definition(id)) if !spec[id].recursive => {
                    let sort = self.alike(&unfold(spec, expr));
                    let named = constant.map(|_| self.symbol(*head));
                    self.sorts().merge(sort, named.unwrap_or(sort))
                }
                _ if arguments.is_empty() => self.symbol(*head),
                _ => self.unrelated(expr),
            },
            Kind::Let(definitions, _) if !definitions.iter().any(|it| it.recursive) => {
                self.alike(&unfold(spec, expr))
            }
            Kind::Operator(operator, operands) => self.operator(expr, *operator, operands),
            Kind::Binder(binder, bounds, body) => self.binder(*binder, bounds, body),
            Kind::Record(fields) => {
                let fields = fields.iter().map(|(name, value)| (self.names.string(name), value));
                self.constructor(Op::Record, fields.collect())
            }
            Kind::RecordSet(fields) => {
                let fields = fields.iter().map(|(name, set)| (self.names.string(name), set));
                self.product(fields.collect())
            }
            Kind::Except(function, updates) => {
                let sort = self.walk(function);
                updates.iter().for_each(|update| self.update(function, sort, update));
                sort
            }
            Kind::Case(arms, other) => {
                arms.iter().for_each(|(guard, _)| _ = self.walk(guard));
                self.alike(arms.iter().map(|(_, value)| value).chain(other))
            }
            _ => self.unrelated(expr),
        }
    }

    fn unrelated(&mut self, expr: &Expr) -> Sort {
        each_child(expr, &mut |child| _ = self.walk(child));
        self.sorts().fresh()
    }

    /// Notes the phrase that has a hole for each field that is not written out.
    fn constructor(&mut self, op: Op, fields: Vec<(Value, &Expr)>) -> Sort {
        let (mut operands, mut holes, mut parts) = (Vec::new(), Vec::new(), Vec::new());
        for (key, value) in fields {
            let sort = self.walk(value);
            operands.extend((op == Op::Record).then(|| Term::from(key.clone())));
            let literal = self.names.literal(value).filter(|it| !matches!(it, Value::Integer(_)));
            operands.push(literal.map(Term::from).unwrap_or_else(|| {
                holes.push(sort);
                Node::Bound(holes.len() - 1).into()
            }));
            parts.push((Part::Field(key), sort));
        }
        let sort = self.sorts().whole(parts);
        if holes.len() <= cap::HOLES {
            self.phrases.push(Phrase { term: op.of_all(operands), sort, holes });
        }
        sort
    }

    fn product(&mut self, fields: Vec<(Value, &Expr)>) -> Sort {
        let parts =
            fields.into_iter().map(|(key, set)| (Part::Field(key), self.part(set, Part::Element)));
        let parts = Vec::from_iter(parts);
        let element = self.sorts().whole(parts);
        self.set_of(element)
    }

    fn result(&mut self, function: Sort, argument: &Expr) -> Sort {
        if let Some(key) = self.names.literal(argument) {
            return self.sorts().descend(function, Part::Field(key));
        }
        let own = self.sorts().descend(function, Part::Argument);
        self.walk_as(argument, own);
        self.sorts().descend(function, Part::Result)
    }

    /// The `@` is written out, so that a phrase has `f[x] + 1` where the module has `@ + 1`.
    fn update(&mut self, function: &Expr, sort: Sort, Update { path, at, value }: &Update) {
        let place = path.iter().fold(sort, |sort, step| self.result(sort, step));
        let old = path.iter().fold(function.clone(), |old, step| {
            let level = old.level.max(step.level);
            build(Kind::Operator(Operator::Application, vec![old, step.clone()]), step.span, level)
        });
        self.walk_as(&substitute(value, &[(*at, Meaning::Expr(old))]), place);
    }

    fn operator(&mut self, whole: &Expr, operator: Operator, operands: &[Expr]) -> Sort {
        use Operator::*;
        let numbered = || Vec::from_iter((1..).map(Value::Integer).zip(operands));
        match (operator, operands) {
            (Equal | NotEqual | Subseteq, _) => _ = self.alike(operands),
            (In | NotIn, [element, set]) => {
                let sort = self.part(set, Part::Element);
                self.walk_as(element, sort);
            }
            (Not | And | Or | Implies | Equivalent, _) => _ = self.unrelated(whole),
            (Prime | Cup | Cap | SetMinus, _) => return self.alike(operands),
            (If, [test, branches @ ..]) => {
                self.walk(test);
                return self.alike(branches);
            }
            (PowerSet | Enumeration, _) => {
                let element = self.alike(operands);
                return self.set_of(element);
            }
            (BigUnion, [sets]) => return self.part(sets, Part::Element),
            (Tuple, _) => return self.constructor(Op::Tuple, numbered()),
            (Product, _) => return self.product(numbered()),
            (Application, [function, argument]) => {
                let function = self.walk(function);
                return self.result(function, argument);
            }
            (Domain, [function]) => {
                let argument = self.part(function, Part::Argument);
                return self.set_of(argument);
            }
            (FunctionSet, [from, to]) => {
                let (from, to) = (self.carrier(from, None), self.part(to, Part::Element));
                let function = self.sorts().whole([(Part::Argument, from), (Part::Result, to)]);
                return self.set_of(function);
            }
            (Unchanged, _) => {}
            _ => return self.unrelated(whole),
        }
        self.sorts().shaped(Shape::Boolean)
    }

    /// The sort of the elements of a set that something ranges over.
    fn carrier(&mut self, set: &Expr, name: Option<LocalId>) -> Sort {
        let element = self.part(set, Part::Element);
        if let Some((term, _)) = quote(self.names, set).filter(|(_, holes)| holes.is_empty()) {
            let names = self.found.spelling.elements.entry(term.clone()).or_default();
            let name = name.map(|local| &self.names.spec[local].name);
            names.extend(name.filter(|&name| !names.contains(name)).cloned());
            self.found.carriers.extend(term.is_constant().then_some((term, element)));
        }
        element
    }

    fn bound(&mut self, Bound { pattern, set }: &Bound) -> Sort {
        let name = if let Pattern::Name(local) = pattern { Some(*local) } else { None };
        let element = match set {
            Some(set) => self.carrier(set, name),
            None => self.sorts().fresh(),
        };
        for (&local, at) in locals_of(pattern).iter().zip(1..) {
            let item = name.is_none().then_some(Part::Field(Value::Integer(at)));
            let sort = item.map_or(element, |item| self.sorts().descend(element, item));
            self.locals.insert(local, sort);
        }
        element
    }

    fn binder(&mut self, binder: Binder, bounds: &[Bound], body: &Expr) -> Sort {
        let elements = Vec::from_iter(bounds.iter().map(|bound| self.bound(bound)));
        let body = self.walk(body);
        let element = match elements[..] {
            [only] => only,
            _ => self.sorts().whole((1..).map(|at| Part::Field(Value::Integer(at))).zip(elements)),
        };
        match binder {
            Binder::Choose => element,
            Binder::Filter => self.set_of(element),
            Binder::Image => self.set_of(body),
            Binder::Function | Binder::RecursiveFunction(_) => {
                self.sorts().whole([(Part::Argument, element), (Part::Result, body)])
            }
            _ => self.sorts().shaped(Shape::Boolean),
        }
    }

    fn number<'e>(&mut self, exprs: impl IntoIterator<Item = &'e Expr>) -> Sort {
        let sort = self.alike(exprs);
        self.sorts().mark(sort, Shape::Integer)
    }

    fn sequence<'e>(&mut self, exprs: impl IntoIterator<Item = &'e Expr>) -> (Sort, Sort, Sort) {
        let sort = self.alike(exprs);
        let sorts = self.sorts();
        let (index, item) =
            (sorts.descend(sort, Part::Argument), sorts.descend(sort, Part::Result));
        // With it a lemma can say that a number is a position.
        let zero = sorts.literal(Term::integer(0), &Value::Integer(0));
        (sorts.mark(sort, Shape::Sequence), sorts.merge(index, zero), item)
    }

    fn standard(&mut self, id: DefinitionId, arguments: &[Expr]) -> Sort {
        let names = self.names;
        match (&*names.spec[id].name, arguments) {
            // The 1 of `x + 1` is no value of `x`.
            ("+" | "-" | "*" | "\\div" | "%" | "-.", _) => {
                self.number(arguments.iter().filter(|it| names.literal(it).is_none()))
            }
            ("<" | ">" | "<=" | ">=", _) => {
                self.number(arguments);
                self.sorts().shaped(Shape::Boolean)
            }
            ("Nat", _) => {
                let element = self.sorts().literal(Term::integer(0), &Value::Integer(0));
                self.set_of(element)
            }
            (".." | "Int", _) => {
                let element = self.number(arguments);
                self.set_of(element)
            }
            ("Cardinality", [set]) => {
                let element = self.part(set, Part::Element);
                let count = self.sorts().descend(element, Part::Count);
                self.sorts().mark(count, Shape::Integer)
            }
            ("Seq", [set]) => {
                let ((sequence, _, item), own) = (self.sequence([]), self.part(set, Part::Element));
                self.sorts().merge(item, own);
                self.set_of(sequence)
            }
            ("Append", [sequence, last]) => {
                let (sequence, _, item) = self.sequence([sequence]);
                self.walk_as(last, item);
                sequence
            }
            ("Len", _) => self.sequence(arguments).1,
            ("Head", _) => self.sequence(arguments).2,
            ("Tail" | "\\o", _) => self.sequence(arguments).0,
            ("SubSeq" | "SelectSeq", [sequence, ..]) => self.sequence([sequence]).0,
            _ => {
                arguments.iter().for_each(|argument| _ = self.walk(argument));
                self.sorts().fresh()
            }
        }
    }
}
