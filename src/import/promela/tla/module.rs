//! Untrusted. The text of the module: declarations, the initial state, scheduling and the claims.

use super::action::{Action, Group};
use super::ltl::Ltl;
use super::never::Never;
use super::term::{Term, quotable, tuple};
use super::{PROPERTY, RELEASE, Writer, library};
use crate::dispatch::{self, Placed};
use crate::promela::model::{Claim, VariableId};
use notation::layout::{self, list, list_definition};
use notation::symbol::{AND, OR};

const RULE: &str = "-----------------------------------------------------------------------------";

/// Up to this many actions of a proctype, trying each in each state costs little.
const LONGEST_LIST: usize = 256;

struct Module<'a> {
    writer: &'a Writer<'a>,
    actions: &'a [(String, Action)],
    monitors: Vec<&'a str>,
    never: Option<&'a Never>,
    paragraphs: Vec<String>,
}

/// The module and its configuration.
pub(super) fn write(
    writer: &Writer,
    actions: &[(String, Action)],
    name: &str,
    ltl: Option<(&Claim, &Ltl)>,
    never: Option<&Never>,
) -> (String, String) {
    let monitors = ltl.iter().flat_map(|(_, ltl)| &ltl.monitors).map(|m| m.variable.as_str());
    let mut module =
        Module { writer, actions, monitors: monitors.collect(), never, paragraphs: Vec::new() };
    module.declarations();
    let has_claim = ltl.is_some() || never.is_some();
    if has_claim && writer.has_atomic {
        module.add("\\* A formula does not see inside atomic sequences.\nVisible == atomic = None");
    }
    module.paragraphs.extend(ltl.iter().flat_map(|(_, ltl)| ltl.definitions()));
    module.paragraphs.extend(never.iter().flat_map(|never| never.definitions.clone()));
    module.init();
    module.next(!has_claim);
    module.spec(never.is_some() || ltl.is_some_and(|(_, ltl)| !ltl.is_invariant));

    let mut config = "SPECIFICATION Spec\nINVARIANT NoFailure\n".to_owned();
    if let Some((claim, ltl)) = ltl {
        let text = quotable(&claim.site.text);
        module.add(format!("\\* ltl {} {{ {text} }}\n{PROPERTY} == {}", claim.name, ltl.property));
        let keyword = if ltl.is_invariant { "INVARIANT" } else { "PROPERTY" };
        config += &format!("{keyword} {PROPERTY}\nCHECK_DEADLOCK FALSE\n");
    }
    if let Some(never) = never {
        module
            .add(format!("\\* No run matches the never claim.\n{PROPERTY} == {}", never.property));
        config += &format!("PROPERTY {PROPERTY}\nCHECK_DEADLOCK FALSE\n");
    }
    let body = module.paragraphs.join("\n\n");
    let heading = format!(
        "---- MODULE {name} ----\n\\* Translated from Promela by tlacert.\n\
         EXTENDS Integers, Sequences, FiniteSets, TLC"
    );
    let mut parts = vec![heading.as_str()];
    parts.extend(library::used_by(&body));
    parts.extend([RULE, &body, "====\n"]);
    (parts.join("\n\n"), config)
}

impl Module<'_> {
    fn add(&mut self, paragraph: impl Into<String>) {
        self.paragraphs.push(paragraph.into());
    }

    fn variables(&self) -> impl Iterator<Item = &str> {
        let own =
            self.writer.variables.iter().chain(self.never.iter().flat_map(|it| &it.variables));
        own.map(String::as_str).chain(self.monitors.iter().copied())
    }

    fn all_but(&self, variable: &str) -> Term {
        tuple(self.variables().filter(|&other| other != variable))
    }

    fn initial(&self, id: VariableId) -> Term {
        let writer = self.writer;
        writer.literal(&writer.model.variable(id).storage.ty, &writer.start.globals[&id])
    }

    fn shapes(&self) -> Term {
        let shapes = self.writer.start.channels.iter().map(|&id| self.writer.shape(id).to_string());
        Term::value(layout::tuple(&shapes.collect::<Vec<_>>()))
    }

    fn declarations(&mut self) {
        let Writer { model, names, .. } = self.writer;
        let symbols = names.symbols.iter().zip(&model.symbols);
        let mut constants: Vec<_> =
            symbols.map(|(name, s)| format!("{name} == {}", s.value)).collect();
        for id in model.globals().into_iter().filter(|&id| !model.variable(id).is_written) {
            constants.push(format!("{} == {}", names.variables[id.index()], self.initial(id)));
        }
        if !self.writer.has("shape") {
            constants
                .push("\\* The size of each channel, and the widths of its fields.".to_owned());
            constants.push(layout::hang(&["shape == ", &self.shapes().to_string()]));
        }
        if self.writer.has_atomic {
            constants.push("None == -1".to_owned());
        }
        if !constants.is_empty() {
            self.add(constants.join("\n"));
        }

        let count = self.variables().count();
        let declare = |(index, name): (usize, &str)| {
            let comment = match name {
                "pc" => "where each process is, by its pid",
                "local" => "its proctype and its local variables",
                "chan" => "the messages in each channel, the oldest first",
                "shape" => "the size of each channel, and the widths of its fields",
                "atomic" => "the process that is inside an atomic sequence and keeps control",
                "_last" => "the process that took the last step",
                "failure" => "the assertion or the run-time check that has failed, if any",
                _ => "",
            };
            let entry = format!("{name}{}", if index + 1 < count { "," } else { "" });
            if comment.is_empty() {
                format!("\n  {entry}")
            } else {
                format!("\n  {entry:9} \\* {comment}")
            }
        };
        let declared: String = self.variables().enumerate().map(declare).collect();
        self.add(format!("VARIABLES{declared}"));
        self.add(format!("vars == {}", tuple(self.variables())));
    }

    fn init(&mut self) {
        let writer = self.writer;
        let Writer { model, start, .. } = writer;
        let (mut pc, mut local) = (Vec::new(), Vec::new());
        for (id, values) in &start.processes {
            let value =
                |id: &VariableId| writer.literal(&model.variable(*id).storage.ty, &values[id]);
            pc.push(writer.first_location(*id));
            local.push(
                writer
                    .locals(*id, model.proctype(*id).locals.iter().map(value).collect())
                    .to_string(),
            );
        }
        let by_pid = |entries: &[String]| {
            Term::value(layout::hang(&["Array(", &layout::tuple(entries), ")"]))
        };
        let own = [
            ("pc", by_pid(&pc)),
            ("local", by_pid(&local)),
            ("chan", tuple(start.channels.iter().map(|_| "<<>>"))),
            ("shape", self.shapes()),
            ("atomic", Term::value("None")),
            ("_last", Term::number(0)),
            ("failure", Term::value("\"\"")),
        ];
        let own = own.into_iter().filter(|(name, _)| writer.has(name));
        let written = model.globals().into_iter().filter(|&id| model.variable(id).is_written);
        let globals =
            written.map(|id| (writer.names.variables[id.index()].as_str(), self.initial(id)));
        let mut conjuncts: Vec<_> = own
            .chain(globals)
            .map(|(name, value)| layout::hang(&[name, " = ", &value.to_string()]))
            .collect();
        conjuncts.extend(self.monitors.iter().map(|monitor| format!("{monitor} \\in BOOLEAN")));
        conjuncts.extend((!self.monitors.is_empty()).then(|| "Consistent".to_owned()));
        conjuncts.extend(self.never.iter().flat_map(|never| never.initially.clone()));
        self.add(list_definition("Init", AND, conjuncts));

        let reason = writer.names.namer.clone().fresh("reason");
        let others = self.all_but("failure");
        let follows = self.never.map_or(String::new(), |never| format!("{} /\\ ", never.follows));
        self.add(format!("Fail({reason}) == {follows}failure' = {reason} /\\ UNCHANGED {others}"));
        let may_move = if writer.has_atomic { " /\\ atomic \\in {None, pid}" } else { "" };
        self.add(format!(
            "\\* The processes of a proctype that may take the next step.\n\
             Ready(proctype) == {{pid \\in DOMAIN pc : local[pid].proctype = proctype{may_move}}}"
        ));
    }

    /// Defines the actions of a group. Gives a disjunct for each proctype, or for each receive.
    fn group(&mut self, group: Group) -> Vec<String> {
        let (writer, mut disjuncts) = (self.writer, Vec::new());
        let members: Vec<_> =
            self.actions.iter().filter(|(_, action)| action.group == group).collect();
        for members in members.chunk_by(|a, b| a.1.proctype == b.1.proctype) {
            let proctype = &writer.model.proctype(members[0].1.proctype).name.text;
            self.add(format!("{RULE}\n\\* proctype {proctype}"));
            self.paragraphs
                .extend(members.iter().map(|(name, action)| action.definition(writer, name)));
            let placed = |(name, action): &&(String, Action)| Placed {
                place: writer.names.location(action.proctype, action.location),
                call: action.call(writer, name),
            };
            let placed: Vec<_> = members.iter().map(placed).collect();
            let calls = if placed.len() <= LONGEST_LIST {
                layout::disjunction(&Vec::from_iter(placed.into_iter().map(|it| it.call)))
            } else {
                let mut namer = writer.names.namer.clone();
                dispatch::tree(&placed, "pc[pid]", || namer.fresh("at"))
            };
            let calls = format!("\n{}", layout::hang(&["  ", &calls]));
            let pids = match group {
                Group::Receives => {
                    let sender = &writer.names.offer[0];
                    format!(
                        "{{pid \\in DOMAIN pc \\ {{{sender}}} : local[pid].proctype = \"{proctype}\"}}"
                    )
                }
                _ => format!("Ready(\"{proctype}\")"),
            };
            disjuncts.push(format!("\\E pid \\in {pids} :{calls}"));
        }
        disjuncts
    }

    fn next(&mut self, checks_ends: bool) {
        let writer = self.writer;
        if writer.model.shapes.iter().any(|shape| shape.size == 0) {
            let heading = format!("Handshake({})", list(&writer.names.offer));
            let handshake = list_definition(&heading, OR, self.group(Group::Receives));
            self.add(format!("\\* Another process receives a rendezvous message.\n{handshake}"));
        }
        let moves = list_definition("Moves", OR, self.group(Group::Moves));
        self.add(format!("{RULE}\n\n{moves}"));
        let mut next = vec!["Moves".to_owned()];
        if self.actions.iter().any(|(_, action)| action.group == Group::Timeouts) {
            let is_free = if writer.has_atomic { "atomic = None /\\ " } else { "" };
            self.add(format!("Timeout == {is_free}~ENABLED Moves"));
            let timeouts = list_definition("Timeouts", OR, self.group(Group::Timeouts));
            self.add(timeouts);
            next.push("Timeouts".to_owned());
        }
        if let Some(Never { alone, .. }) = self.never {
            let conjuncts = [
                format!("~ENABLED ({})", next.join(" \\/ ")),
                format!("UNCHANGED {}", tuple(&writer.variables)),
                "Observe".to_owned(),
            ];
            let visible = writer.has_atomic.then(|| "Visible".to_owned());
            let definition = list_definition(alone, AND, visible.into_iter().chain(conjuncts));
            self.add(format!("\\* The claim goes on when the program has stopped.\n{definition}"));
            next.push(alone.clone());
        }
        if writer.has_atomic {
            let others = tuple(writer.variables.iter().filter(|&name| name != "atomic"));
            let conjuncts =
                ["atomic # None", "~ENABLED Moves", "atomic' = None"].map(str::to_owned);
            let conjuncts = conjuncts.into_iter().chain([format!("UNCHANGED {others}")]);
            let conjuncts = conjuncts.chain(writer.is_monitored.then(|| "Observe".to_owned()));
            let release = list_definition(RELEASE, AND, conjuncts);
            self.add(format!("\\* A blocked process loses control.\n{release}"));
            next.push(RELEASE.to_owned());
        }
        if checks_ends {
            let mut ends = Vec::new();
            for (id, automaton) in writer.model.proctype_ids().zip(writer.automata) {
                let nodes = automaton.locations.keys().filter(|node| automaton.ends.contains(node));
                ends.extend(nodes.map(|&node| writer.names.location(id, node)));
            }
            self.add(format!(
                "\\* It is no deadlock if every process has ended or is at an end label.\n\
                 ValidEnd ==\n  /\\ \\A pid \\in DOMAIN pc : pc[pid] \\in {{{}}}\n  /\\ UNCHANGED vars",
                list(ends)
            ));
            next.push("ValidEnd".to_owned());
        }
        self.add(format!("Next == {}", next.join(" \\/ ")));
    }

    fn spec(&mut self, is_fair: bool) {
        let may_idle =
            self.never.is_none() && self.actions.iter().any(|(_, action)| action.may_idle);
        let fairness = match (is_fair, may_idle) {
            (false, _) => "",
            (true, false) => " /\\ WF_vars(Next)",
            (true, true) => {
                self.add(
                    "\\* A step that changes nothing can be repeated for ever.\n\
                     Idles == ENABLED (Next /\\ UNCHANGED vars)",
                );
                " /\\ WF_vars(~Idles /\\ Next)"
            }
        };
        let comment = if is_fair {
            "\\* A run stops only when it must. No process is favoured.\n"
        } else {
            ""
        };
        self.add(format!("{comment}Spec == Init /\\ [][Next]_vars{fairness}"));
        self.add("NoFailure == failure = \"\"");
    }
}
