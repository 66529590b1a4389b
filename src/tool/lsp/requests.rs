//! Untrusted. What the server offers, and the answer to each request.

use std::path::PathBuf;
use std::rc::Rc;

use gen_lsp_types::{CodeAction, CodeActionKind, CodeLens, Position, Range, Uri};
use lsp_server::{ErrorCode, ResponseError};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::analysis::Analysis;
use super::files::path_of;
use super::models::{self, Model};
use super::references::References;
use super::server::{Document, Server};
use super::text::Encoding;
use super::{actions, completion, hover, rename, structure};

const CHECK_STEP: &str = "tlaplus.tlaps.check-step.lsp";
const FETCH_MARKERS: &str = "tlaplus.tlaps.proofStepMarkers.fetch.lsp";
const SET_CURRENT_STEP: &str = "tlaplus.tlaps.currentProofStep.set.lsp";
const SET_SEARCH_PATH: &str = "tlaplus.tlaps.moduleSearchPaths.updated.lsp";

type Answer<T = Value> = Result<T, ResponseError>;

pub(super) fn capabilities(encoding: Encoding, search_path: &[PathBuf]) -> Value {
    let commands =
        [CHECK_STEP, FETCH_MARKERS, SET_CURRENT_STEP, SET_SEARCH_PATH, models::RUN, models::STOP];
    let search_path: Vec<_> = search_path.iter().filter_map(|folder| folder.to_str()).collect();
    json!({
        "positionEncoding": encoding,
        // Whole texts, so that no slip of either side can leave the two apart.
        "textDocumentSync": { "openClose": true, "change": 1 },
        "definitionProvider": true,
        "referencesProvider": true,
        "documentHighlightProvider": true,
        "renameProvider": { "prepareProvider": true },
        "hoverProvider": true,
        "documentSymbolProvider": true,
        "foldingRangeProvider": true,
        "completionProvider": { "triggerCharacters": ["!"] },
        "codeActionProvider": { "codeActionKinds": ["quickfix", "source"] },
        "codeLensProvider": { "resolveProvider": false },
        "executeCommandProvider": { "commands": commands },
        "experimental": { "moduleSearchPaths": search_path },
    })
}

pub(super) fn refusal(code: ErrorCode, message: impl ToString) -> ResponseError {
    ResponseError { code: code as i32, message: message.to_string(), data: None }
}

fn failed(message: impl ToString) -> ResponseError {
    refusal(ErrorCode::RequestFailed, message)
}

/// The parameter at a JSON pointer.
fn get<T: DeserializeOwned>(parameters: &Value, pointer: &str) -> Answer<T> {
    T::deserialize(parameters.pointer(pointer).unwrap_or(&Value::Null))
        .map_err(|error| refusal(ErrorCode::InvalidParams, format!("{pointer}: {error}")))
}

impl Server {
    pub(super) fn respond(&mut self, method: &str, parameters: Value) -> Answer {
        let (parameters, encoding) = (&parameters, self.files.encoding);
        Ok(match method {
            "textDocument/definition" => {
                let (analysis, offset) = self.place(parameters, "/position")?;
                let site = analysis.name_at(offset).map(|(.., declaration)| declaration.site);
                json!(site.and_then(|site| self.files.location(&analysis.index.sources, site)))
            }
            "textDocument/references" => {
                let (analysis, offset) = self.place(parameters, "/position")?;
                let with_declaration = parameters["context"]["includeDeclaration"] == true;
                json!(analysis.name_at(offset).map(|(_, declared, _)| {
                    let references = References::find(&self.files, &analysis, declared);
                    references.locations(&self.files, with_declaration)
                }))
            }
            "textDocument/documentHighlight" => {
                let (analysis, offset) = self.place(parameters, "/position")?;
                let declared = analysis.name_at(offset).map(|(_, declared, _)| declared);
                let same = analysis.index.mentions.iter().filter(|it| Some(it.1) == declared);
                same.map(|it| json!({ "range": encoding.range(&analysis.index.sources, it.0) }))
                    .collect()
            }
            "textDocument/prepareRename" => {
                let (analysis, offset) = self.place(parameters, "/position")?;
                let (span, ..) = rename::target(&analysis, offset).map_err(failed)?;
                json!(encoding.range(&analysis.index.sources, span))
            }
            "textDocument/rename" => {
                let (analysis, offset) = self.place(parameters, "/position")?;
                let name: String = get(parameters, "/newName")?;
                json!(rename::rename(&self.files, &analysis, offset, &name).map_err(failed)?)
            }
            "textDocument/hover" => {
                let (analysis, offset) = self.place(parameters, "/position")?;
                let running = self.scheduler.tasks(&analysis.path);
                let progress = self.document(&analysis).and_then(|it| it.proofs.progress(&running));
                json!(hover::hover(&analysis, progress.as_ref(), offset, encoding))
            }
            "textDocument/completion" => {
                let (analysis, offset) = self.place(parameters, "/position")?;
                json!(completion::complete(&self.files, &analysis, offset))
            }
            "textDocument/documentSymbol" => {
                let analysis = self.subject(parameters)?;
                json!(structure::outline(&analysis, &analysis.parts, encoding))
            }
            "textDocument/foldingRange" => json!(structure::folds(&*self.subject(parameters)?)),
            "textDocument/codeLens" => json!(self.lenses(&*self.subject(parameters)?)),
            "textDocument/codeAction" => json!(self.code_actions(parameters)?),
            "workspace/executeCommand" => self.execute(parameters).map(|()| Value::Null)?,
            _ => {
                return Err(refusal(
                    ErrorCode::MethodNotFound,
                    format!("unknown request {method}"),
                ));
            }
        })
    }

    fn document(&self, analysis: &Analysis) -> Option<&Document> {
        self.documents.iter().find(|document| document.analysis.path == analysis.path)
    }

    /// A file that is not open is read from the disk.
    fn subject(&self, parameters: &Value) -> Answer<Rc<Analysis>> {
        let path = path_of(&get(parameters, "/textDocument/uri")?);
        let open = self.documents.iter().find(|document| document.analysis.path == path);
        Ok(open.map_or_else(|| Rc::new(self.analyse(&path, None)), |it| it.analysis.clone()))
    }

    /// Most clients show where their cursor is only by asking about it.
    fn place(&mut self, parameters: &Value, position: &str) -> Answer<(Rc<Analysis>, u32)> {
        let analysis = self.subject(parameters)?;
        let offset = self.files.encoding.offset(&analysis.source.text, get(parameters, position)?);
        // The one that tells it outright must not have its panel follow the mouse.
        if self.current_step.is_none() {
            self.focus(&analysis.path, offset);
        }
        Ok((analysis, offset))
    }

    fn lenses(&self, analysis: &Analysis) -> Vec<CodeLens> {
        self.models.lenses(&self.files, analysis, self.documents.iter().map(|it| &*it.analysis))
    }

    fn code_actions(&mut self, parameters: &Value) -> Answer<Vec<CodeAction>> {
        let (analysis, _) = self.place(parameters, "/range/start")?;
        let range: Range = get(parameters, "/range")?;
        let failures = self.document(&analysis).into_iter().flat_map(|it| it.proofs.failures());
        let diagnostics = analysis.diagnostics.iter().chain(failures);
        let mut actions = actions::quick_fixes(&self.files, &analysis, diagnostics, range);
        // Some editors have no code lenses.
        let lenses =
            self.lenses(&analysis).into_iter().filter(|it| it.range.start.line == range.start.line);
        actions.extend(lenses.filter_map(|lens| lens.command).map(|command| CodeAction {
            title: command.title.clone(),
            kind: Some(CodeActionKind::Source),
            command: Some(command),
            ..CodeAction::default()
        }));
        if let Some(only) = get::<Option<Vec<CodeActionKind>>>(parameters, "/context/only")? {
            actions.retain(|action| action.kind.as_ref().is_some_and(|kind| only.contains(kind)));
        }
        Ok(actions)
    }

    fn execute(&mut self, parameters: &Value) -> Answer<()> {
        let path = |pointer| get(parameters, pointer).map(|uri: Uri| path_of(&uri));
        let command: String = get(parameters, "/command")?;
        match &*command {
            models::RUN | models::STOP => {
                let model = Model { module: path("/arguments/0")?, config: path("/arguments/1")? };
                self.models.stop(&model);
                if command == models::RUN {
                    let started = self.models.start(&self.files, model);
                    started
                        .map_err(|error| failed(format!("the run cannot be started: {error}")))?;
                }
                self.refresh_lenses();
            }
            SET_SEARCH_PATH => {
                self.set_search_path(parameters["arguments"].as_array().map_or(&[], Vec::as_slice));
            }
            // Every step is checked anyway, so asking for one only moves it to the front.
            CHECK_STEP | SET_CURRENT_STEP | FETCH_MARKERS => {
                self.client.tlaps = true;
                let path = path("/arguments/0/uri")?;
                let mut documents = self.documents.iter_mut();
                let Some(document) = documents.find(|it| it.analysis.path == path) else {
                    return Ok(());
                };
                if command != SET_CURRENT_STEP {
                    document.marked = None;
                }
                if command != FETCH_MARKERS {
                    let position: Position = get(parameters, "/arguments/1/start")?;
                    let cursor =
                        self.files.encoding.offset(&document.analysis.source.text, position);
                    self.focus(&path, cursor);
                    self.current_step = Some(Value::Null);
                }
            }
            _ => {
                return Err(refusal(
                    ErrorCode::InvalidParams,
                    format!("unknown command {command}"),
                ));
            }
        }
        Ok(())
    }
}
