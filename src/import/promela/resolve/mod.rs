//! Untrusted. The syntax tree to a [`Model`]: declarations here, then expressions and control flow.

mod expression;
mod flow;

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::model::*;
use super::refusal::{
    INSTANCES, NESTING, Result, SCALARS, duplicate, misused, unknown, unsupported, within,
};
use super::syntax::tree::{self, Active, Declaration, Declarator, NEVER, Name, Size, Unit};
use language::source::Span;

#[derive(Clone, Copy)]
enum Meaning {
    Variable(VariableId),
    Symbol(usize),
}

#[derive(Default)]
struct Resolver<'a> {
    model: Model,
    /// The global scope, then that of the process and of each open block.
    scopes: Vec<FxHashMap<Rc<str>, Meaning>>,
    typedefs: FxHashMap<Rc<str>, Rc<Struct>>,
    proctypes: FxHashMap<Rc<str>, (ProctypeId, &'a tree::Process)>,
    process: Option<ProctypeId>,
    /// The constant pids in remote references, until it is known which proctypes are run.
    instances: Vec<(ProctypeId, i32, Span)>,
    /// The numbers in the variables of the current process, or in the global ones.
    scalars: usize,
}

pub(super) fn resolve(units: &[Unit]) -> Result<Model> {
    let mut resolver = Resolver { scopes: vec![FxHashMap::default()], ..Resolver::default() };
    let (mut processes, mut nevers) = (Vec::new(), Vec::new());
    for unit in units {
        match unit {
            Unit::Variables(declaration) => {
                for declarator in &declaration.variables {
                    let storage = resolver.storage(declaration, declarator)?;
                    resolver.declare(storage, &declaration.ty)?;
                }
            }
            Unit::Mtype(set, names) => resolver.mtype(set.as_ref(), names)?,
            Unit::Typedef(name, fields) => resolver.typedef(name, fields)?,
            Unit::Process(process) if &*process.name.text == NEVER => nevers.push(process),
            Unit::Process(process) => processes.push((resolver.proctype(process)?, process)),
            Unit::Ltl(..) => {}
        }
    }
    for (id, process) in processes {
        resolver.body(id, process)?;
    }
    resolver.check_instances()?;
    let mut unnamed = (0..).map(|number| format!("ltl_{number}").into());
    for unit in units {
        let Unit::Ltl(name, formula, site) = unit else { continue };
        let text = name.as_ref().map(|name| name.text.clone()).or_else(|| unnamed.next());
        let name = text.unwrap_or_default();
        if resolver.model.claims.iter().any(|claim| claim.name == name) {
            return Err(duplicate(site.span, &name));
        }
        within(resolver.model.claims.len() + 1, INSTANCES, site.span, "the number of ltl blocks")?;
        let formula = resolver.formula(formula);
        let formula = resolver.check_instances().and(formula);
        resolver.model.claims.push(Claim { name, site: site.clone(), formula });
    }
    if let Some(second) = nevers.get(1) {
        let help = "choose one with `#if`, or state the others in `ltl` blocks";
        return Err(unsupported(second.name.span, "a second never claim", help));
    }
    resolver.model.never = nevers.first().map(|claim| resolver.never(claim)).transpose()?;
    let model = resolver.model;
    let is_missing = |watch: &&Watch| {
        model.proctype(watch.proctype).labels_named(&watch.label.text).next().is_none()
    };
    match model.watched.iter().find(is_missing) {
        Some(Watch { label, .. }) => Err(unknown(label.span, "label", &label.text)),
        None => Ok(model),
    }
}

impl<'a> Resolver<'a> {
    fn bind(&mut self, name: &Name, meaning: Meaning) -> Result<()> {
        let scope = self.scopes.last_mut().expect("the global scope stays open");
        match scope.insert(name.text.clone(), meaning) {
            Some(_) => Err(duplicate(name.span, &name.text)),
            None => Ok(()),
        }
    }

    /// Refuses a remote reference to a process that can never exist.
    fn check_instances(&mut self) -> Result<()> {
        for (id, pid, span) in std::mem::take(&mut self.instances) {
            let (first, last) = self.model.pids(id);
            if !(first..=last).contains(&pid.into()) {
                let name = &self.model.proctype(id).name.text;
                let help = format!("the index is a pid; those of `{name}` are {first} to {last}");
                return Err(misused(span, format!("no `{name}` has the pid {pid}"), &help));
            }
        }
        Ok(())
    }

    fn meaning(&self, name: &str) -> Option<Meaning> {
        self.scopes.iter().rev().find_map(|scope| scope.get(name).copied())
    }

    /// Each declaration numbers its names backwards, after those of the earlier ones.
    fn mtype(&mut self, set: Option<&Name>, names: &[Name]) -> Result<()> {
        let set = set.map(|name| name.text.clone());
        let earlier = self.model.symbols.iter().filter(|symbol| symbol.set == set).count();
        let last = earlier + names.len();
        within(last, INSTANCES, names[0].span, "the number of names in this `mtype`")?;
        for (index, name) in names.iter().enumerate() {
            self.bind(name, Meaning::Symbol(self.model.symbols.len()))?;
            let value = (last - index) as i32;
            self.model.symbols.push(Symbol { name: name.text.clone(), set: set.clone(), value });
        }
        Ok(())
    }

    fn typedef(&mut self, name: &Name, declarations: &[Declaration]) -> Result<()> {
        let (mut fields, mut size, mut depth) = (Vec::new(), 0, 1);
        let mut names = FxHashSet::default();
        for declaration in declarations {
            if let Type::Struct(inner) = self.ty(&declaration.ty)? {
                depth = depth.max(inner.depth + 1);
            }
            for declarator in &declaration.variables {
                let field = self.storage(declaration, declarator)?;
                if !names.insert(&declarator.name.text) {
                    return Err(duplicate(field.name.span, &field.name.text));
                }
                size += field.ty.size();
                within(size, SCALARS, field.name.span, "the number of values in this `typedef`")?;
                fields.push(field);
            }
        }
        within(depth, NESTING, name.span, "the nesting of typedefs")?;
        let declared = Rc::new(Struct { index: self.model.structs.len(), fields, size, depth });
        self.model.structs.push(declared.clone());
        match self.typedefs.insert(name.text.clone(), declared) {
            Some(_) => Err(duplicate(name.span, &name.text)),
            None => Ok(()),
        }
    }

    fn proctype(&mut self, process: &'a tree::Process) -> Result<ProctypeId> {
        let (id, name) = (ProctypeId(self.model.proctypes.len() as u32), process.name.clone());
        if self.proctypes.insert(name.text.clone(), (id, process)).is_some() {
            return Err(duplicate(name.span, &name.text));
        }
        let active = match &process.active {
            Active::No => 0,
            Active::One => 1,
            Active::Many(count) => self.count(count, 0)?,
        };
        let earlier: usize = self.model.proctypes.iter().map(|other| other.active).sum();
        within(earlier + active, INSTANCES, name.span, "the number of processes")?;
        within(id.index() + 1, INSTANCES, name.span, "the number of proctypes")?;
        let (locals, nodes, labels) = (Vec::new(), Vec::new(), Vec::new());
        let (is_run, provided) = (false, None);
        self.model.proctypes.push(Proctype {
            name,
            active,
            is_run,
            locals,
            provided,
            nodes,
            labels,
        });
        Ok(id)
    }

    fn body(&mut self, id: ProctypeId, process: &tree::Process) -> Result<()> {
        (self.process, self.scalars) = (Some(id), 0);
        self.scopes.push(FxHashMap::default());
        for declaration in &process.parameters {
            for declarator in &declaration.variables {
                let storage = self.storage(declaration, declarator)?;
                let mut channels = Vec::new();
                storage.channels("", &mut channels);
                let is_plain = matches!(storage.initial, Initial::Default) && channels.is_empty();
                if !is_plain || matches!(storage.ty, Type::Array(..)) {
                    let message = "a parameter cannot be an array, or have an initial value";
                    let help = "pass an array inside a `typedef`, and give values in `run`";
                    return Err(misused(storage.name.span, message, help));
                }
                self.declare(storage, &declaration.ty)?;
            }
        }
        let (nodes, labels) = flow::graph(self, process)?;
        let provided = process.provided.as_ref().map(|test| self.expr(test)).transpose()?;
        let proctype = &mut self.model.proctypes[id.index()];
        (proctype.nodes, proctype.labels, proctype.provided) = (nodes, labels, provided);
        self.scopes.pop();
        self.process = None;
        Ok(())
    }

    fn never(&mut self, claim: &tree::Process) -> Result<Proctype> {
        let first = self.model.variables.len();
        let (nodes, labels) = flow::graph(self, claim)?;
        self.check_instances()?;
        let help = "a claim may only test the program's state, with conditions and `assert`";
        if let Some(own) = self.model.variables.get(first) {
            return Err(unsupported(own.storage.name.span, "a variable of a never claim", help));
        }
        for Node { flow, site, context } in &nodes {
            use Statement::{Assign, Receive, Run, Send};
            if let Flow::Statement(Assign(..) | Send { .. } | Receive { .. } | Run { .. }, _) = flow
            {
                return Err(unsupported(site.span, "a never claim that changes the state", help));
            }
            if !context.escapes.is_empty() || context.d_step.is_some() {
                let what = "`unless` or `d_step` in a never claim";
                return Err(unsupported(site.span, what, "write it with `if` and `goto`"));
            }
        }
        let (name, locals) = (claim.name.clone(), Vec::new());
        Ok(Proctype { name, active: 0, is_run: false, locals, provided: None, nodes, labels })
    }

    fn declare(&mut self, storage: Storage, ty: &tree::Type) -> Result<VariableId> {
        const ORDER: [&[&str]; 7] = [
            &["unsigned"],
            &["bit", "bool"],
            &["byte", "pid"],
            &["chan"],
            &["mtype"],
            &["short"],
            &["int"],
        ];
        let keyword = match ty {
            tree::Type::Basic(name) | tree::Type::Struct(name) => &name.text,
            tree::Type::Mtype(_) => "mtype",
        };
        let rank = ORDER.iter().position(|types| types.contains(&keyword)).unwrap_or(ORDER.len());
        let (id, owner) = (VariableId(self.model.variables.len() as u32), self.process);
        self.scalars += storage.ty.size();
        within(self.scalars, SCALARS, storage.name.span, "the number of values in variables")?;
        self.bind(&storage.name, Meaning::Variable(id))?;
        let (is_written, is_redirected) = (false, false);
        self.model.variables.push(Variable { storage, owner, is_written, is_redirected, rank });
        if let Some(owner) = owner {
            self.model.proctypes[owner.index()].locals.push(id);
        }
        Ok(id)
    }

    fn ty(&self, ty: &tree::Type) -> Result<Type> {
        Ok(Type::Scalar(match ty {
            tree::Type::Basic(name) => match &*name.text {
                "bit" | "bool" => Scalar::Unsigned(1),
                "short" => Scalar::Short,
                "int" | "unsigned" => Scalar::Int,
                "chan" => Scalar::Channel,
                _ => Scalar::Unsigned(8),
            },
            tree::Type::Mtype(set) => Scalar::Mtype(set.as_ref().map(|name| name.text.clone())),
            tree::Type::Struct(name) => {
                let declared = self.typedefs.get(&name.text).cloned().map(Type::Struct);
                return declared.ok_or_else(|| unknown(name.span, "earlier typedef", &name.text));
            }
        }))
    }

    fn storage(&mut self, declaration: &Declaration, declarator: &Declarator) -> Result<Storage> {
        let name = declarator.name.clone();
        let mut element = self.ty(&declaration.ty)?;
        match (is_unsigned(&declaration.ty), &declarator.size) {
            (true, &Size::Bits(bits @ 1..=31)) => {
                element = Type::Scalar(Scalar::Unsigned(bits as u32))
            }
            (true, Size::Bits(32)) | (false, Size::Scalar | Size::Array(_)) => {}
            _ => {
                let message = "`unsigned`, and no other type, takes a width from 1 to 32";
                return Err(misused(name.span, message, "write `unsigned name : 3`"));
            }
        }
        if let Type::Scalar(scalar) = &mut element
            && (declaration.is_hidden || matches!(declarator.size, Size::Array(_)))
        {
            widen_bit(scalar);
        }
        let initial = match (&declarator.initial, &element, &declarator.size) {
            (tree::Initial::Default, ..) => Initial::Default,
            (tree::Initial::Value(value), Type::Scalar(_), _) => {
                Initial::Values(vec![self.expr(value)?])
            }
            (tree::Initial::List(values), Type::Scalar(_), Size::Array(_)) => {
                Initial::Values(values.iter().map(|value| self.expr(value)).collect::<Result<_>>()?)
            }
            (tree::Initial::Channel(size, fields), Type::Scalar(Scalar::Channel), _) => {
                Initial::Channel(self.shape(size, fields)?)
            }
            _ => {
                let message = format!("`{}` cannot have this initial value", name.text);
                let help = "a list is for an array, and `[size] of {...}` is for a `chan`";
                return Err(misused(declarator.site.span, message, help));
            }
        };
        let ty = match &declarator.size {
            Size::Array(length) => Type::Array(Box::new(element), self.count(length, 1)?),
            _ => element,
        };
        within(ty.size(), SCALARS, name.span, "the number of values in this array")?;
        Ok(Storage { name, ty, initial })
    }

    fn shape(&mut self, size: &tree::Expr, types: &[tree::Type]) -> Result<ShapeId> {
        fn flatten(ty: &Type, fields: &mut Vec<Scalar>) {
            match ty {
                Type::Scalar(scalar) => fields.push(scalar.clone()),
                Type::Array(element, length) => (0..*length).for_each(|_| flatten(element, fields)),
                Type::Struct(inner) => inner.fields.iter().for_each(|f| flatten(&f.ty, fields)),
            }
        }
        let mut fields = Vec::new();
        for ty in types {
            if is_unsigned(ty) {
                return Err(unsupported(
                    size.span,
                    "`unsigned` in a message",
                    "use `byte` or `int`",
                ));
            }
            flatten(&self.ty(ty)?, &mut fields);
            within(fields.len(), INSTANCES, size.span, "the number of fields in a message")?;
        }
        if let [only] = &mut fields[..] {
            widen_bit(only);
        }
        self.model.shapes.push(Shape { size: self.count(size, 0)?, fields });
        Ok(ShapeId(self.model.shapes.len() as u32 - 1))
    }

    /// A constant size. As in Spin, a variable stands for the number that it is initialised with.
    fn count(&self, expr: &tree::Expr, least: usize) -> Result<usize> {
        let named = |name: &str| match self.meaning(name)? {
            Meaning::Symbol(symbol) => Some(self.model.symbols[symbol].value),
            Meaning::Variable(id) => match &self.model.variable(id).storage.initial {
                Initial::Values(values) => match values[..] {
                    [Expr::Number(number)] => Some(number),
                    _ => None,
                },
                _ => None,
            },
        };
        let count = expr.value(&named).and_then(|value| usize::try_from(value).ok());
        count.filter(|&count| count >= least).ok_or_else(|| {
            let message = format!("this size is not a constant of at least {least}");
            misused(expr.span, message, "use numbers, or a name from `#define`")
        })
    }
}

fn is_unsigned(ty: &tree::Type) -> bool {
    matches!(ty, tree::Type::Basic(name) if &*name.text == "unsigned")
}

/// Spin's verifier keeps a whole byte for a bit that is hidden, in an array, or alone in a message.
fn widen_bit(scalar: &mut Scalar) {
    if let Scalar::Unsigned(bits @ 1) = scalar {
        *bits = 8;
    }
}
