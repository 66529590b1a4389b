//! Untrusted. The names in a translation. The program's own are kept wherever TLA+ allows them.

use rustc_hash::{FxHashMap, FxHashSet};

use super::library;
use crate::promela::automaton::Automaton;
use crate::promela::model::{Flow, Model, NodeId, ProctypeId, Statement};

/// Those of the standard modules, and those that every translation may use.
const DEFINED: &str = "Nat Int Seq Len Append Head Tail SubSeq SelectSeq IsFiniteSet Cardinality \
    Print PrintT Assert JavaTime TLCGet TLCSet Permutations SortSeq RandomElement Any ToString \
    TLCEval pc local chan shape atomic failure _last pid vars None Init Next Spec Fail Ready Moves \
    Handshake Timeout Timeouts Release ValidEnd NoFailure Visible Observe Consistent Idles Property";

/// Gives out names that differ from each other and from those of TLA+.
#[derive(Clone, Default)]
pub(super) struct Namer {
    taken: FxHashSet<String>,
    /// The last number put after each stem.
    numbers: FxHashMap<String, usize>,
}

impl Namer {
    pub(super) fn is_taken(&self, name: &str) -> bool {
        self.taken.contains(name) || notation::symbol::is_keyword(name)
    }

    pub(super) fn fresh(&mut self, wanted: &str) -> String {
        let is_valid = wanted.contains(|c: char| c.is_ascii_alphabetic())
            && !wanted.starts_with("WF_")
            && !wanted.starts_with("SF_");
        let stem = if is_valid { wanted.to_owned() } else { format!("v{wanted}") };
        let mut name = stem.clone();
        while self.is_taken(&name) {
            let number = self.numbers.entry(stem.clone()).or_insert(1);
            *number += 1;
            // `WF_2` would be read as a fairness condition.
            let joint = if stem == "WF" || stem == "SF" { "" } else { "_" };
            name = format!("{stem}{joint}{number}");
        }
        self.taken.insert(name.clone());
        name
    }
}

pub(crate) struct Names {
    /// A global variable's own, and a local variable's field.
    pub variables: Vec<String>,
    /// By structure.
    pub fields: Vec<Vec<String>>,
    pub(super) symbols: Vec<String>,
    /// The values of `pc`, such as `user:12`.
    pub locations: FxHashMap<(ProctypeId, NodeId), String>,
    /// The parameters of a rendezvous receive: the sender, its next location, channel and message.
    pub(super) offer: [String; 4],
    /// The variable that holds the location of the never claim, if that is checked.
    pub claim: Option<String>,
    pub(super) namer: Namer,
}

impl Names {
    pub(super) fn new(model: &Model, automata: &[Automaton]) -> Self {
        let taken = DEFINED.split(' ').chain(library::names()).map(str::to_owned).collect();
        let mut namer = Namer { taken, ..Namer::default() };
        let mut locals = vec![Namer::default(); model.proctypes.len()];
        let variables = model.variables.iter().map(|variable| {
            let namer = variable.owner.map_or(&mut namer, |owner| &mut locals[owner.index()]);
            namer.fresh(&variable.storage.name.text)
        });
        let variables = variables.collect();
        let symbols = model.symbols.iter().map(|symbol| namer.fresh(&symbol.name)).collect();
        let fields = model.structs.iter().map(|declared| {
            let mut namer = Namer::default();
            declared.fields.iter().map(|field| namer.fresh(&field.name.text)).collect()
        });

        let (mut locations, mut places) = (FxHashMap::default(), Namer::default());
        for (id, automaton) in model.proctype_ids().zip(automata) {
            let proctype = model.proctype(id);
            for &location in automaton.locations.keys() {
                let node = proctype.node(location);
                let place = match node.flow {
                    Flow::Statement(Statement::Exit, _) => "done".to_owned(),
                    _ => node.site.line.to_string(),
                };
                let name = places.fresh(&format!("{}:{place}", proctype.name.text));
                locations.insert((id, location), name);
            }
        }
        let offer = ["from", "resume", "channel", "message"].map(|name| namer.fresh(name));
        Self { variables, fields: fields.collect(), symbols, locations, offer, claim: None, namer }
    }

    /// In quotes.
    pub(super) fn location(&self, proctype: ProctypeId, node: NodeId) -> String {
        format!("\"{}\"", self.locations[&(proctype, node)])
    }
}
