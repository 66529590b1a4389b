//! Untrusted. Evaluates a constant expression, in a module that is written around it.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use crate::settings::Settings;
use crate::subject::Subject;
use checker::Verdict;
use checker::reference::{Machine, Value};
use host::folders::{self, Folders, folder_of};
use host::report::Report;
use language::expr::Level;
use language::model::Model;
use language::source::Source;
use language::spec::{Name, Spec, SymbolKind};
use language::{Diagnostic, Monitor};

/// Each is in scope unless the user's module has a name of its own that would clash.
const STANDARD: [&str; 5] = ["Integers", "Sequences", "FiniteSets", "Bags", "TLC"];
const MODULE: &str = "Eval_";
const VALUE: &str = "Value_";

/// The names that an expression may use.
pub struct Scope<'a> {
    folders: Folders<'a>,
    /// All on one line, so that messages show little of it.
    header: String,
    definitions: String,
    config: Source,
    settings: Settings,
}

impl<'a> Scope<'a> {
    /// Without a configuration, a constant that the settings leave out is an error where it is used.
    pub fn new(
        module: Option<&'a Path>,
        config: Option<Source>,
        settings: Settings,
        search_path: &'a [PathBuf],
    ) -> Result<Self, Report> {
        let spec =
            module.map(|file| Subject::load(file, search_path)).transpose()?.map(|it| it.spec);
        let fits = |standard: &&str| spec.iter().all(|spec| !clashes(spec, standard));
        let own = spec.iter().map(|spec| &*spec[spec.root].name);
        let extended = Vec::from_iter(own.chain(STANDARD.into_iter().filter(fits))).join(", ");
        let mut header = format!("---- MODULE {MODULE} ---- EXTENDS {extended}");
        let config = config.unwrap_or_else(|| {
            let entries = spec.as_ref().map(|spec| unset_constants(spec, &mut header));
            Source::new(format!("{MODULE}.cfg"), None, &entries.unwrap_or_default())
        });
        let folders = Folders { beside: module.map_or(Path::new("."), folder_of), search_path };
        Ok(Self { folders, header, definitions: String::new(), config, settings })
    }

    /// Keeps a definition or an instance for later expressions, if it is valid.
    pub fn define(&mut self, text: &str) -> Result<(), Report> {
        self.load(text)?;
        self.definitions += &format!("{text}\n");
        Ok(())
    }

    pub fn evaluate(
        &self,
        expression: &str,
        seed: u64,
        monitor: &Monitor,
    ) -> Result<Value, Report> {
        let spec = self.load(&format!("{VALUE} ==\n{expression}"))?.watched_by(monitor).spec;
        let defined = spec[spec.root].names.get(VALUE).and_then(|name| match *name {
            Name::Definition(id) => spec[id].body.as_ref(),
            _ => None,
        });
        if let Some(body) = defined.filter(|body| body.level > Level::Constant) {
            let error = Diagnostic::error(
                "tlacert::usage::not_constant",
                "this is not a constant expression",
            )
            .label(body.span, "this has a variable or a temporal operator")
            .help("`tlacert explore` evaluates formulas about states");
            return Err(Report::failure(Verdict::Usage, error).about(spec.sources.clone()));
        }
        // A configuration can name a constant expression only as a postcondition.
        let text = format!("{}\nPOSTCONDITION {VALUE}", self.config.text);
        let config = self.settings.applied_to(Source { text: text.into(), ..self.config.clone() });
        let model = Model::new(spec, config).map_err(checker::Conclusion::invalid_config)?;
        let formula = model.postconditions.last().expect("it was added");
        let machine = Machine::new(&model).printing(explorer::print).with_oracle(seed);
        machine.evaluate(&formula.expr, &[], &[]).map_err(|error| {
            let cancelled = monitor.cancellation().map(|why| Report::failure(Verdict::Limit, why));
            let failed = || Report::failure(error.verdict(), error.diagnostic());
            cancelled.unwrap_or_else(failed).about(model.spec.sources.clone())
        })
    }

    fn load(&self, last: &str) -> Result<Subject, Report> {
        let text = format!("{}\n{}{last}\n====\n", self.header, self.definitions);
        let root = Source::new(format!("{MODULE}.tla"), None, &text);
        Subject::new(folders::report_on(language::load(root, &self.folders)))
    }
}

fn clashes(spec: &Spec, standard: &str) -> bool {
    let text = format!("---- MODULE {MODULE} ---- EXTENDS {standard}\n====");
    let loaded = language::load(Source::new(format!("{MODULE}.tla"), None, &text), &Vec::new());
    let is_own = |name: &Name| !matches!(*name, Name::Definition(id) if spec[id].built_in);
    let mut names = loaded.spec.iter().flat_map(|other| other[other.root].names.keys());
    names.any(|name| spec[spec.root].names.get(name).is_some_and(is_own))
}

/// Defines a failure for each constant, and gives the entries that replace the constants by those.
fn unset_constants(spec: &Spec, header: &mut String) -> String {
    let symbols = spec[spec.root].parameters.iter().map(|&symbol| &spec[symbol]);
    let mut entries = String::new();
    *header += " TLC_ == INSTANCE TLC";
    for (number, symbol) in symbols.filter(|it| it.kind == SymbolKind::Constant).enumerate() {
        let parameters = Vec::from_iter((0..symbol.arity).map(|index| format!("p{index}_")));
        let parameters = Some(format!("({})", parameters.join(", "))).filter(|_| symbol.arity > 0);
        let why = format!("`{}` has no value; give it one with `--constant`", symbol.name);
        let parameters = parameters.unwrap_or_default();
        let _ = write!(header, " Unset{number}_{parameters} == TLC_!Assert(FALSE, {why:?})");
        let _ = writeln!(entries, "CONSTANT {} <- Unset{number}_", symbol.name);
    }
    entries
}
