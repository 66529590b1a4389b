//! Untrusted. The work that the user has asked for and that takes long: its progress, its
//! cancellation, and what becomes of its result.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use crossbeam_channel::Sender;
use gen_lsp_types::MessageType;
use lsp_server::{ErrorCode, RequestId, Response};
use serde_json::{Value, from_value, json};

use super::analysis::Analysis;
use super::exploration::Conclusion;
use super::files::{Inputs, file_name};
use super::models::{Finished, Model};
use super::requests::{Answer, failed, refusal};
use super::rewriting::Rewritten;
use super::server::{Event, Server};
use super::worker::{Job, News, Worker};

const OUTDATED: &str = "the text has changed meanwhile, so nothing is written";

pub(super) struct Order {
    pub(super) title: String,
    pub(super) job: Job,
    pub(super) purpose: Purpose,
}

pub(super) enum Purpose {
    /// The result is the answer to a request.
    Question,
    Model(Model, Inputs),
    /// The result is an edit, which fits only this version of the text.
    Rewrite {
        analysis: Rc<Analysis>,
        version: i32,
    },
}

pub(super) struct Task {
    number: u32,
    purpose: Purpose,
    audience: Audience,
    _worker: Worker,
}

/// Who hears of a task.
struct Audience {
    title: String,
    /// Absent if the request was answered when the task started.
    request: Option<RequestId>,
    /// Of its progress.
    token: Option<Value>,
}

pub(super) struct Tasks {
    program: PathBuf,
    events: Sender<Event>,
    started: u32,
    running: Vec<Task>,
    /// The edits that the client has yet to accept, each with what to say when it does.
    proposed: Vec<(RequestId, Audience, Rewritten)>,
}

impl Task {
    pub(super) fn answers(&self, request: &RequestId) -> bool {
        self.audience.request.as_ref() == Some(request)
    }

    pub(super) fn reports_to(&self, token: &Value) -> bool {
        self.audience.token.as_ref() == Some(token)
    }

    pub(super) fn explores(&self, model: &Model) -> bool {
        matches!(&self.purpose, Purpose::Model(own, _) if own == model)
    }

    pub(super) fn rewrites(&self, path: &Path) -> bool {
        matches!(&self.purpose, Purpose::Rewrite { analysis, .. } if analysis.path == path)
    }
}

impl Tasks {
    pub(super) fn new(program: PathBuf, events: Sender<Event>) -> Self {
        Self { program, events, started: 0, running: Vec::new(), proposed: Vec::new() }
    }

    pub(super) fn explores(&self, model: &Model) -> bool {
        self.running.iter().any(|task| task.explores(model))
    }

    /// The title of the task that is rewriting a module.
    pub(super) fn rewrite_of(&self, path: &Path) -> Option<&str> {
        self.running.iter().find(|task| task.rewrites(path)).map(|task| &*task.audience.title)
    }
}

impl Server {
    /// Tells whether the request is to be answered at once. A command is, unless it came with a token
    /// for its progress: some editors block until a command returns, or give up on it.
    pub(super) fn start_task(
        &mut self,
        Order { title, job, purpose }: Order,
        request: &RequestId,
        parameters: &Value,
    ) -> Answer<bool> {
        match &purpose {
            Purpose::Question => {}
            Purpose::Model(model, _) => {
                self.stop_tasks(|task| task.explores(model));
                self.models.forget(model);
            }
            // The first edit to be made would spoil the other.
            Purpose::Rewrite { analysis, .. } => self.stop_tasks(|it| it.rewrites(&analysis.path)),
        }
        self.tasks.started += 1;
        let Tasks { program, events, started: number, .. } = &self.tasks;
        let number = *number;
        let worker = Worker::start(program, (&self.files, &job), number, events.clone())
            .map_err(|error| failed(format!("the run cannot be started: {error}")))?;
        let mut token = Some(parameters["workDoneToken"].clone()).filter(|it| !it.is_null());
        let is_awaited = token.is_some() || matches!(purpose, Purpose::Question);
        if !is_awaited && self.client.shows_progress {
            token = Some(json!(format!("tlacert/{number}")));
            self.ask("window/workDoneProgress/create", json!({ "token": token }));
        }
        let begin = json!({ "kind": "begin", "title": title, "cancellable": true });
        let audience = Audience { title, request: is_awaited.then(|| request.clone()), token };
        self.report(&audience, begin);
        if matches!(purpose, Purpose::Model(..)) {
            self.refresh_lenses();
        }
        self.tasks.running.push(Task { number, purpose, audience, _worker: worker });
        Ok(!is_awaited)
    }

    pub(super) fn stop_tasks(&mut self, is_it: impl Fn(&Task) -> bool) {
        for task in Vec::from_iter(self.tasks.running.extract_if(.., |task| is_it(task))) {
            self.close(task.audience, Err(refusal(ErrorCode::RequestCanceled, "stopped")));
            if matches!(task.purpose, Purpose::Model(..)) {
                self.refresh_lenses();
            }
        }
    }

    pub(super) fn stop_outdated_rewrites(&mut self) {
        let files = &self.files;
        let is_outdated = |task: &mut Task| match &task.purpose {
            Purpose::Rewrite { analysis, version } => {
                files.buffers.get(&analysis.path).is_none_or(|it| it.version != *version)
                    || !analysis.inputs.are_current(files)
            }
            _ => false,
        };
        for task in Vec::from_iter(self.tasks.running.extract_if(.., is_outdated)) {
            self.conclude(task.audience, MessageType::Warning, OUTDATED);
        }
    }

    pub(super) fn take_news(&mut self, number: u32, news: News) {
        if matches!(news, News::Ended(_)) {
            self.catch_up();
        }
        let Some(index) = self.tasks.running.iter().position(|it| it.number == number) else {
            return;
        };
        let result = match news {
            News::Ended(result) => result,
            News::Progress(message) => {
                let report = json!({ "kind": "report", "message": message, "cancellable": true });
                return self.report(&self.tasks.running[index].audience, report);
            }
        };
        let Task { purpose, audience, .. } = self.tasks.running.remove(index);
        match purpose {
            Purpose::Question => self.close(audience, result.map_err(failed)),
            Purpose::Model(model, inputs) => {
                let conclusion = decoded(result).unwrap_or_else(Conclusion::failure);
                self.finish_model(audience, model, inputs, conclusion);
            }
            Purpose::Rewrite { analysis, version } => match decoded(result) {
                Ok(rewritten) => self.propose(audience, &analysis.path, version, rewritten),
                Err(why) => self.conclude(audience, MessageType::Warning, &why),
            },
        }
    }

    fn finish_model(&mut self, audience: Audience, model: Model, inputs: Inputs, it: Conclusion) {
        let (mut answer, inputs) = (json!(it.outcome), inputs.and(it.data));
        answer["isCurrent"] = inputs.are_current(&self.files).into();
        let kind = if it.outcome.passes { MessageType::Info } else { MessageType::Error };
        let summary = format!("{}: {}", file_name(&model.config), it.outcome.summary);
        let (passes, diagnostics) = (it.outcome.passes, it.diagnostics);
        self.models
            .record(model, Finished { passes, summary: summary.clone(), diagnostics, inputs });
        self.refresh_lenses();
        self.catch_up();
        self.publish();
        if audience.request.is_none() {
            self.tell("window/logMessage", MessageType::Log, &it.outcome.report);
            self.tell("window/showMessage", kind, &summary);
        }
        self.close(audience, Ok(answer));
    }

    /// The version lets the client refuse the edit if a keystroke is still on its way here.
    fn propose(&mut self, audience: Audience, path: &Path, version: i32, rewritten: Rewritten) {
        if rewritten.edits.is_empty() {
            return self.conclude(audience, rewritten.kind(), &rewritten.message);
        }
        let document = json!({ "uri": self.files.uri(path), "version": version });
        let changes = json!([{ "textDocument": document, "edits": rewritten.edits }]);
        let edit = json!({ "label": audience.title, "edit": { "documentChanges": changes } });
        let request = self.ask("workspace/applyEdit", edit);
        self.tasks.proposed.push((request, audience, rewritten));
    }

    pub(super) fn take_response(&mut self, Response { id, response_result }: Response) {
        let Some(index) = self.tasks.proposed.iter().position(|it| it.0 == id) else { return };
        let (_, audience, rewritten) = self.tasks.proposed.remove(index);
        match response_result.is_ok_and(|result| result["applied"] == true) {
            true => self.conclude(audience, rewritten.kind(), &rewritten.message),
            false => self.conclude(audience, MessageType::Warning, "the editor refused the edit"),
        }
    }

    fn conclude(&self, audience: Audience, kind: MessageType, message: &str) {
        self.tell("window/showMessage", kind, &format!("{}: {message}", audience.title));
        self.close(audience, Ok(Value::Null));
    }

    fn close(&self, audience: Audience, response_result: Answer) {
        self.report(&audience, json!({ "kind": "end" }));
        if let Some(id) = audience.request {
            self.send(Response { id, response_result });
        }
    }

    fn report(&self, audience: &Audience, value: Value) {
        if let Some(token) = &audience.token {
            self.notify("$/progress", json!({ "token": token, "value": value }));
        }
    }
}

fn decoded<T: serde::de::DeserializeOwned>(result: Result<Value, String>) -> Result<T, String> {
    from_value(result?).map_err(|error| error.to_string())
}
