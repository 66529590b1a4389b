//! Untrusted. What the server offers, and the answer to each request.

use std::path::PathBuf;
use std::rc::Rc;

use gen_lsp_types::{CodeAction, CodeActionKind, CodeLens, Command, Position, Range, Uri};
use lsp_server::{ErrorCode, ResponseError};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use strum::IntoEnumIterator;

use super::analysis::Analysis;
use super::evaluation::Selection;
use super::files::{file_name, path_of};
use super::models::{self, Model};
use super::references::References;
use super::rewrites::{self, Rewrite, Target};
use super::server::{Document, Server};
use super::tasks::{Order, Purpose};
use super::text::Encoding;
use super::worker::Job;
use super::{actions, completion, hover, rename, status, structure, translation};

const CHECK_STEP: &str = "tlaplus.tlaps.check-step.lsp";
const FETCH_MARKERS: &str = "tlaplus.tlaps.proofStepMarkers.fetch.lsp";
const SET_CURRENT_STEP: &str = "tlaplus.tlaps.currentProofStep.set.lsp";
const SET_SEARCH_PATH: &str = "tlaplus.tlaps.moduleSearchPaths.updated.lsp";

pub(super) type Answer<T = Value> = Result<T, ResponseError>;

pub(super) fn capabilities(encoding: Encoding, search_path: &[PathBuf]) -> Value {
    let commands =
        [CHECK_STEP, FETCH_MARKERS, SET_CURRENT_STEP, SET_SEARCH_PATH, models::RUN, models::STOP];
    let rewrites = Rewrite::iter().map(Rewrite::command).chain([rewrites::STOP]);
    let commands = Vec::from_iter(commands.into_iter().chain(rewrites));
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
        "codeActionProvider": { "codeActionKinds": ["quickfix", "refactor.rewrite", "source"] },
        "codeLensProvider": { "resolveProvider": false },
        "executeCommandProvider": { "commands": commands, "workDoneProgress": true },
        "experimental": { "moduleSearchPaths": search_path },
    })
}

pub(super) fn refusal(code: ErrorCode, message: impl ToString) -> ResponseError {
    ResponseError { code: code as i32, message: message.to_string(), data: None }
}

pub(super) fn failed(message: impl ToString) -> ResponseError {
    refusal(ErrorCode::RequestFailed, message)
}

/// The parameter at a JSON pointer.
fn get<T: DeserializeOwned>(parameters: &Value, pointer: &str) -> Answer<T> {
    T::deserialize(parameters.pointer(pointer).unwrap_or(&Value::Null))
        .map_err(|error| refusal(ErrorCode::InvalidParams, format!("{pointer}: {error}")))
}

fn model(parameters: &Value) -> Answer<Model> {
    let path = |pointer| get(parameters, pointer).map(|uri: Uri| path_of(&uri));
    let variant = get::<Option<_>>(parameters, "/arguments/2")?.unwrap_or_default();
    Ok(Model { module: path("/arguments/0")?, config: path("/arguments/1")?, variant })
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
            "tlacert/step" => self.step(parameters)?,
            "tlacert/translate" => {
                let analysis = self.subject(parameters)?;
                json!(translation::edits(&self.files, &analysis).map_err(failed)?)
            }
            "workspace/executeCommand" => self.execute(parameters).map(|()| Value::Null)?,
            _ => {
                return Err(refusal(
                    ErrorCode::MethodNotFound,
                    format!("unknown request {method}"),
                ));
            }
        })
    }

    /// Nothing for a request that the server answers by itself.
    pub(super) fn task_for(&self, method: &str, parameters: &Value) -> Answer<Option<Order>> {
        let question =
            |title: &str, job| Order { title: title.into(), job, purpose: Purpose::Question };
        let command =
            parameters["command"].as_str().filter(|_| method == "workspace/executeCommand");
        if let Some(rewrite) = Rewrite::iter().find(|it| Some(it.command()) == command) {
            return self.rewrite(rewrite, parameters).map(Some);
        }
        Ok(Some(match method {
            _ if command == Some(models::RUN) => {
                let model = model(parameters)?;
                let inputs = Analysis::of(&self.files, &model.config, Some(&model.module)).inputs;
                let (title, job) = (file_name(&model.config), Job::Explore(model.clone()));
                Order { title, job, purpose: Purpose::Model(model, inputs) }
            }
            "tlacert/models" => {
                let uris: Vec<Uri> = get(parameters, "/uris")?;
                question("Find the models", Job::Survey(uris.iter().map(path_of).collect()))
            }
            "tlacert/evaluate" => {
                let (analysis, range) = (self.subject(parameters)?, get(parameters, "/range")?);
                let model = self.models_of(&analysis).into_iter().next();
                let selection = Selection::new(&self.files, &analysis, range, model);
                question("Evaluate", Job::Evaluate(selection))
            }
            _ => return Ok(None),
        }))
    }

    fn rewrite(&self, rewrite: Rewrite, parameters: &Value) -> Answer<Order> {
        let path = path_of(&get(parameters, "/arguments/0/uri")?);
        let document = self.documents.iter().find(|it| it.analysis.path == path);
        let Document { analysis, proofs, .. } = document.ok_or(failed("the module is not open"))?;
        let version = self.files.buffers[&path].version;
        if get::<Option<i32>>(parameters, "/arguments/0/version")?.is_some_and(|it| it != version) {
            return Err(failed("the text has changed since this action was offered"));
        }
        let position = get(parameters, "/arguments/1")?;
        let cursor = self.files.encoding.offset(&analysis.source.text, position);
        let target = Target::at(rewrite, analysis, cursor).map_err(failed)?;
        let (failed, model) = (proofs.failed_leaves(), self.models_of(analysis).into_iter().next());
        Ok(Order {
            title: rewrite.title().to_owned(),
            job: Job::Rewrite(rewrites::Request { rewrite, path, target, failed, model }),
            purpose: Purpose::Rewrite { analysis: analysis.clone(), version },
        })
    }

    /// The step at a position, with its obligations and the commands that rewrite it.
    fn step(&mut self, parameters: &Value) -> Answer {
        let (analysis, cursor) = self.place(parameters, "/position")?;
        let running = self.scheduler.tasks(&analysis.path);
        let progress = self.document(&analysis).and_then(|it| it.proofs.progress(&running));
        let step = progress.map(|it| status::current_step(&self.files, &analysis, &it, cursor));
        let Some(Value::Object(mut step)) = step else { return Ok(Value::Null) };
        step.insert("commands".into(), json!(self.rewrites(&analysis, cursor)));
        Ok(step.into())
    }

    fn rewrites(&self, analysis: &Analysis, cursor: u32) -> Vec<Command> {
        let Some(document) = self.document(analysis) else { return Vec::new() };
        let progress = document.proofs.progress(&[]);
        let running = self.tasks.rewrite_of(&analysis.path);
        rewrites::offers(&self.files, analysis, progress.as_ref(), cursor, running)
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
        let is_running = |model: &Model| self.tasks.explores(model);
        self.models.lenses(&self.files, analysis, self.models_of(analysis), is_running)
    }

    fn models_of(&self, analysis: &Analysis) -> Vec<Model> {
        models::of(&self.files, analysis, self.documents.iter().map(|it| &*it.analysis))
    }

    fn code_actions(&mut self, parameters: &Value) -> Answer<Vec<CodeAction>> {
        let (analysis, cursor) = self.place(parameters, "/range/start")?;
        let range: Range = get(parameters, "/range")?;
        let failures = self.document(&analysis).into_iter().flat_map(|it| it.proofs.failures());
        let diagnostics = analysis.diagnostics.iter().chain(failures);
        let mut actions = actions::quick_fixes(&self.files, &analysis, diagnostics, range);
        let action = |kind, command: Command| CodeAction {
            title: command.title.clone(),
            kind: Some(kind),
            command: Some(command),
            ..CodeAction::default()
        };
        let rewrites = self.rewrites(&analysis, cursor).into_iter();
        actions.extend(rewrites.map(|command| action(CodeActionKind::RefactorRewrite, command)));
        // Some editors have no code lenses.
        let lenses =
            self.lenses(&analysis).into_iter().filter(|it| it.range.start.line == range.start.line);
        actions.extend(lenses.filter_map(|it| Some(action(CodeActionKind::Source, it.command?))));
        if let Some(only) = get::<Option<Vec<String>>>(parameters, "/context/only")? {
            // `refactor` asks for `refactor.rewrite` too.
            let is_wanted = |kind: &str| {
                only.iter().any(|it| format!("{kind}.").starts_with(&format!("{it}.")))
            };
            actions.retain(|action| json!(action.kind).as_str().is_some_and(is_wanted));
        }
        Ok(actions)
    }

    fn execute(&mut self, parameters: &Value) -> Answer<()> {
        let path = |pointer| get(parameters, pointer).map(|uri: Uri| path_of(&uri));
        let command: String = get(parameters, "/command")?;
        match &*command {
            models::STOP => {
                let model = model(parameters)?;
                self.models.forget(&model);
                self.stop_tasks(|task| task.explores(&model));
                self.refresh_lenses();
            }
            rewrites::STOP => {
                let path = path("/arguments/0/uri")?;
                self.stop_tasks(|task| task.rewrites(&path));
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
