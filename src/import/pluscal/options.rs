//! Untrusted. The line `PlusCal options (...)`, which may stand anywhere in the file.

use super::Outcome;
use super::tree::Fairness;
use language::Diagnostic;
use language::source::{SourceId, Span};

#[derive(Default)]
pub(super) struct Options {
    /// From `--fair algorithm`.
    pub(super) fair_algorithm: bool,
    pub(super) progress: Option<Progress>,
    /// Whether missing labels are added.
    pub(super) label: bool,
    pub(super) label_root: String,
    pub(super) no_done_disjunct: bool,
    /// Versions before 1.5 never left `pc` out.
    pub(super) always_pc: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Progress {
    /// `nof`
    None,
    /// `wfNext`
    Next,
    /// `wf` or `sf`
    Processes(Fairness),
}

impl Options {
    pub(super) fn read(source: SourceId, text: &str, fair_algorithm: bool) -> Outcome<Self> {
        let mut options = Self { fair_algorithm, label_root: "Lbl_".into(), ..Self::default() };
        let Some(list) = text.match_indices("PlusCal").find_map(|(at, word)| {
            let rest = text[at + word.len()..].trim_start().strip_prefix("options")?;
            let rest = rest.trim_start().strip_prefix('(')?;
            Some((text.len() - rest.len(), &rest[..rest.find(')')?]))
        }) else {
            return Ok(options);
        };
        let span = Span { source, start: list.0 as u32, end: (list.0 + list.1.len()) as u32 };
        let refuse = |message: String| {
            Diagnostic::error("tlacert::pluscal::option", message).label(span, "in these options").help(
                "the options are one of `wf`, `sf`, `wfNext` and `nof`; `termination`, `label`, \
                 `noDoneDisjunct`, `labelRoot NAME`, `lineWidth N` and `version N`",
            )
        };
        let words = list.1.split(|c: char| c.is_whitespace() || c == ',');
        let mut words = words.filter(|word| !word.is_empty());
        let mut termination = false;
        while let Some(word) = words.next() {
            let mut value =
                || words.next().ok_or_else(|| refuse(format!("`{word}` needs a value")));
            let earlier = options.progress;
            match word.trim_start_matches('-') {
                "wf" => options.progress = Some(Progress::Processes(Fairness::Weak)),
                "sf" => options.progress = Some(Progress::Processes(Fairness::Strong)),
                "wfNext" => options.progress = Some(Progress::Next),
                "nof" => options.progress = Some(Progress::None),
                "termination" => termination = true,
                "label" => options.label = true,
                "noDoneDisjunct" => options.no_done_disjunct = true,
                "labelRoot" => options.label_root = value()?.into(),
                "version" => options.always_pc = value()?.parse().is_ok_and(|v: f32| v < 1.5),
                "lineWidth" => drop(value()?),
                // These steer the files and the messages of the standard translator.
                "nocfg" | "noold" | "unixEOL" | "reportLabels" => {}
                _ => return Err(refuse(format!("`{word}` is not a supported option"))),
            }
            if earlier.is_some() && earlier != options.progress {
                return Err(refuse("there are two options for fairness".into()));
            }
        }
        if termination {
            options.progress.get_or_insert(Progress::Processes(Fairness::Weak));
        }
        Ok(options)
    }
}
