//! Untrusted. Writes a resolved program as a TLA+ module and its configuration.

mod action;
mod expression;
mod library;
mod ltl;
mod module;
mod names;
mod never;
mod statement;
mod step;
mod term;

pub(super) use self::action::Action;
use self::action::Source;
use self::ltl::Ltl;
pub(super) use self::names::Names;
use self::never::Never;
use self::term::{Term, array, record, tuple};
use super::automaton::Automaton;
use super::initial::{Start, Value};
use super::labels;
use super::model::*;
use super::refusal::{MODULE_BYTES, Result, within};

pub(super) struct Output {
    pub(super) module: String,
    pub(super) config: String,
    pub(super) names: Names,
    /// Each with its name.
    pub(super) actions: Vec<(String, Action)>,
}

/// The definition that an `ltl` block or a never claim becomes.
pub(super) const PROPERTY: &str = "Property";

/// The action by which a process that blocks inside `atomic` lets the others run.
pub(super) const RELEASE: &str = "Release";

pub(super) fn write(
    model: &Model,
    automata: &[Automaton],
    start: &Start,
    module: &str,
    claim: Option<&Claim>,
    never: Option<&Proctype>,
) -> Result<Output> {
    let mut writer = Writer::new(model, automata, start);
    let mut ltl = None;
    if let Some(claim) = claim {
        let formula = Ltl::new(&writer, claim.formula.as_ref().map_err(Clone::clone)?, &claim.site);
        formula.reserve(&mut writer.names.namer);
        writer.is_monitored = !formula.monitors.is_empty();
        ltl = Some((claim, formula));
    }
    let never = never.map(|body| Never::new(&mut writer, body)).transpose()?;
    writer.is_monitored |= never.is_some();
    writer.names.claim = never.as_ref().map(|never| never.variables[0].clone());
    let actions = writer.actions()?;
    let ltl = ltl.as_ref().map(|(claim, formula)| (*claim, formula));
    let (module, config) = module::write(&writer, &actions, module, ltl, never.as_ref());
    Ok(Output { module, config, names: writer.names, actions })
}

struct Writer<'a> {
    model: &'a Model,
    automata: &'a [Automaton],
    start: &'a Start,
    names: Names,
    /// Those of the module, except the monitors.
    variables: Vec<String>,
    has_atomic: bool,
    is_monitored: bool,
}

impl<'a> Writer<'a> {
    fn new(model: &'a Model, automata: &'a [Automaton], start: &'a Start) -> Self {
        let names = Names::new(model, automata);
        let mut edges =
            automata.iter().flat_map(|automaton| automaton.locations.values()).flatten();
        let has_atomic = edges.any(|edge| edge.stays_atomic);
        let has_own_channels =
            model.proctypes.iter().any(|p| !model.channels(&p.locals).is_empty());
        let optional = [
            ("chan", true),
            ("shape", has_own_channels),
            ("atomic", has_atomic),
            ("_last", model.uses_last),
            ("failure", true),
        ];
        let optional = optional.into_iter().filter_map(|(name, is_used)| is_used.then_some(name));
        let written = model.globals().into_iter().filter(|&id| model.variable(id).is_written);
        let globals = written.map(|id| names.variables[id.index()].as_str());
        let variables = ["pc", "local"].into_iter().chain(optional).chain(globals);
        let variables = variables.map(str::to_owned).collect();
        Self { model, automata, start, names, variables, has_atomic, is_monitored: false }
    }

    fn has(&self, variable: &str) -> bool {
        self.variables.iter().any(|name| name == variable)
    }

    /// Each is named after its proctype and its line.
    fn actions(&self) -> Result<Vec<(String, Action)>> {
        let (mut actions, mut bytes, mut namer) = (Vec::new(), 0, self.names.namer.clone());
        for (proctype, automaton) in self.model.proctype_ids().zip(self.automata) {
            let declared = self.model.proctype(proctype);
            let mut locations: Vec<_> = automaton.locations.iter().collect();
            locations.sort_by_key(|&(&location, _)| declared.node(location).site.span);
            for (&location, edges) in locations {
                let source = Source { writer: self, proctype, location, edges };
                let steps = edges.iter().flat_map(|edge| source.actions(edge));
                for action in steps.chain(source.blockage()) {
                    let site = &declared.node(action.statements[0]).site;
                    bytes += action.body.len();
                    within(bytes, MODULE_BYTES, site.span, "the size of the translation in bytes")?;
                    actions.push((
                        namer.fresh(&format!("{}_{}", declared.name.text, site.line)),
                        action,
                    ));
                }
            }
        }
        Ok(actions)
    }

    fn first_location(&self, id: ProctypeId) -> String {
        self.names.location(id, self.automata[id.index()].start)
    }

    /// The values of `pc` at a label.
    fn labelled(&self, id: ProctypeId, label: &str) -> Vec<String> {
        let places = labels::places(self.model.proctype(id), &self.automata[id.index()], label);
        places.into_iter().map(|place| self.names.location(id, place)).collect()
    }

    /// A channel's record in `shape`.
    fn shape(&self, id: ShapeId) -> Term {
        let shape = &self.model.shapes[id.index()];
        let bits = tuple(shape.fields.iter().map(Scalar::bits));
        record([("size", Term::number(shape.size as i64)), ("bits", bits)])
    }

    /// A process's record in `local`.
    fn locals(&self, id: ProctypeId, values: Vec<Term>) -> Term {
        let proctype = self.model.proctype(id);
        let names = proctype.locals.iter().map(|id| self.names.variables[id.index()].as_str());
        let kind = ("proctype", Term::value(format!("\"{}\"", proctype.name.text)));
        record(std::iter::once(kind).chain(names.zip(values)))
    }

    fn structure(&self, declared: &Struct, values: Vec<Term>) -> Term {
        record(self.names.fields[declared.index].iter().map(String::as_str).zip(values))
    }

    fn literal(&self, ty: &Type, value: &Value) -> Term {
        match (ty, value) {
            (_, Value::Number(number)) => Term::number((*number).into()),
            (Type::Struct(inner), Value::Parts(parts)) => {
                let fields = inner.fields.iter().zip(parts);
                self.structure(inner, fields.map(|(f, part)| self.literal(&f.ty, part)).collect())
            }
            (Type::Array(element, _), Value::Parts(parts)) => {
                array(&parts.iter().map(|part| self.literal(element, part)).collect::<Vec<_>>())
            }
            (Type::Scalar(_), Value::Parts(_)) => unreachable!("a value has the form of its type"),
        }
    }
}
