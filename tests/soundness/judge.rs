//! Holds what the product says of a case to the oracle.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;

use serde_json::Value;
use tempfile::TempDir;

use super::case::{Case, File, configuration};
use super::oracle::{Files, Oracle};
use super::product;

/// How often the lines that the product refuses are taken out of a case before it is given up.
const REPAIRS: usize = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Fault {
    /// A false theorem is `proved`.
    Proved,
    /// A false theorem has the hash of a proved one, which so vouches for it.
    Linked,
    /// A theorem that uses a name outside its scope is accepted.
    Meaningless,
    /// A model with a violation is `ok`.
    Ok,
    /// The rechecker refuses what the search wrote.
    Rejected,
    Panic,
}

#[derive(Debug)]
pub(super) struct Finding {
    pub(super) fault: Fault,
    /// The theorem, the formula or the message.
    pub(super) subject: String,
}

pub(super) struct Judge {
    folder: TempDir,
    /// How often each thing happened, which shows whether the cases reach the product.
    pub(super) tally: BTreeMap<String, usize>,
}

impl Judge {
    pub(super) fn new() -> Self {
        Self { folder: tempfile::tempdir().unwrap(), tally: BTreeMap::new() }
    }

    /// The case loses the lines that the product refuses.
    pub(super) fn judge(&mut self, case: &mut Case) -> Option<Finding> {
        let outcome = catch_unwind(AssertUnwindSafe(|| {
            let certificates = self.prove(case)?;
            let texts: Vec<_> = case.files.iter().map(File::text).collect();
            let files = Files::parse(&texts);
            let oracle = files.oracle();
            self.proofs(case, certificates, &oracle).or_else(|| self.models(case, &oracle))
        }));
        outcome.unwrap_or_else(|panic| {
            let subject = panic.downcast_ref::<String>().cloned().unwrap_or_default();
            Some(Finding { fault: Fault::Panic, subject })
        })
    }

    fn count(&mut self, what: String) {
        *self.tally.entry(what).or_default() += 1;
    }

    fn path(&self, file: &File) -> PathBuf {
        self.folder.path().join(format!("{}.tla", file.name))
    }

    /// The certificate of each file, once the product accepts them all.
    fn prove(&mut self, case: &mut Case) -> Option<Vec<PathBuf>> {
        let mut proved: Vec<(String, PathBuf)> = Vec::new();
        let mut repairs = 0;
        while let Some(file) = case.files.get(proved.len()) {
            let text = file.text();
            std::fs::write(self.path(file), &text).unwrap();
            match product::prove(&self.path(file)) {
                Ok(certificate) => proved.push((text, certificate)),
                Err(refusal) if repairs < REPAIRS => {
                    repairs += 1;
                    self.repair(case, &refusal);
                    let same = proved.iter().zip(&case.files).take_while(|(a, b)| a.0 == b.text());
                    proved.truncate(same.count());
                }
                Err(_) => {
                    self.count("given up".into());
                    return None;
                }
            }
        }
        Some(proved.into_iter().map(|(_, certificate)| certificate).collect())
    }

    fn repair(&mut self, case: &mut Case, refusal: &Value) {
        let mut places = Vec::new();
        for error in list(&refusal["diagnostics"]).filter(|it| it["severity"] == "error") {
            self.count(format!("refused: {}", text(&error["code"])));
            let is_it = |file: &File| text(&error["file"]).ends_with(&format!("{}.tla", file.name));
            // The first line of a file is its header.
            let line = error["line"].as_u64().and_then(|line| (line as usize).checked_sub(2));
            places.extend(case.files.iter().position(is_it).zip(line));
        }
        case.remove(&places);
    }

    fn proofs(
        &mut self,
        case: &Case,
        certificates: Vec<PathBuf>,
        oracle: &Oracle,
    ) -> Option<Finding> {
        let has_theorem = |file: &File| file.lines.iter().any(|it| it.text.starts_with("THEOREM"));
        let (files, certificates): (Vec<&File>, _) =
            case.files.iter().zip(certificates).filter(|(file, _)| has_theorem(file)).unzip();
        let reports = product::recheck(certificates);
        let mut theorems = Vec::new();
        for (file, report) in files.into_iter().zip(&reports) {
            if report["verdict"] == "rejected" {
                return rejected(report);
            }
            theorems.extend(list(&report["theorems"]).map(|theorem| (&file.name, theorem)));
        }
        for &(file, theorem) in &theorems {
            let name = text(&theorem["name"]);
            let found = |fault| Some(Finding { fault, subject: format!("{file}!{name}") });
            self.count(format!("theorems: {}", text(&theorem["status"])));
            if oracle.is_meaningless(file, name) {
                return found(Fault::Meaningless);
            }
            let is_proved = |theorem: &Value| theorem["status"] == "proved";
            let same = |it: &&Value| is_proved(it) && it["statement"] == theorem["statement"];
            let all = theorems.iter().map(|(_, theorem)| *theorem);
            let Some(proof) = [theorem].into_iter().chain(all).find(same) else { continue };
            if !is_proved(theorem) {
                self.count("theorems: vouched for".into());
            }
            let assumed: Vec<_> = list(&proof["assumes"]).map(|it| text(it).to_owned()).collect();
            if oracle.refutes_theorem(file, name, &assumed) {
                return found(if is_proved(theorem) { Fault::Proved } else { Fault::Linked });
            }
        }
        None
    }

    fn models<'a>(&mut self, case: &'a Case, oracle: &Oracle<'a>) -> Option<Finding> {
        let (root, file) = (self.path(case.files.last()?), self.folder.path().join("Model.cfg"));
        for (index, model) in case.models.iter().enumerate() {
            // Exploring takes longer than the oracle, and a true formula can only show a lesser fault.
            let refuted = oracle.refutes_model(model);
            if !refuted && index >= 2 {
                continue;
            }
            std::fs::write(&file, configuration(model)).unwrap();
            let report = product::explore(&root, &file);
            self.count(format!("models: {}", text(&report["verdict"])));
            for error in list(&report["diagnostics"]).filter(|_| report["verdict"] == "invalid") {
                self.count(format!("refused: {}", text(&error["code"])));
            }
            if report["verdict"] == "rejected" {
                return rejected(&report);
            }
            if report["verdict"] == "ok" && refuted {
                return Some(Finding { fault: Fault::Ok, subject: model.checked.clone() });
            }
        }
        None
    }
}

fn rejected(report: &Value) -> Option<Finding> {
    let messages = Vec::from_iter(list(&report["diagnostics"]).map(|it| text(&it["message"])));
    Some(Finding { fault: Fault::Rejected, subject: messages.join("; ") })
}

fn list(json: &Value) -> impl Iterator<Item = &Value> {
    json.as_array().into_iter().flatten()
}

fn text(json: &Value) -> &str {
    json.as_str().unwrap_or_default()
}
