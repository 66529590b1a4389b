//! Untrusted. The server's loop: takes in what has happened, catches up with it, and tells the client.

use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, select};
use gen_lsp_types::{
    DidChangeTextDocumentParams, DidCloseTextDocumentParams, DidOpenTextDocumentParams,
    MessageType, TextDocumentContentChangeEvent as Change, Uri,
};
use lsp_server::{Connection, ErrorCode, Message, Notification, Request, RequestId, Response};
use serde::Serialize;
use serde_json::{Value, from_value, json};

use super::analysis::Analysis;
use super::diagnostics::{self, Placed, Published};
use super::files::{Files, path_of};
use super::models::Models;
use super::proofs::Proofs;
use super::scheduler::{Outcome, Scheduler, Ticket};
use super::status::{self, Marker};
use super::tasks::Tasks;
use super::worker::News;
use super::{INTERNAL_ERROR, Settings, contained, requests};

/// How often the files on disk are looked at when nothing else happens.
const POLL: Duration = Duration::from_secs(1);

/// While steps are being proved, their statuses are sent no more often than this.
const PUBLISH_INTERVAL: Duration = Duration::from_millis(40);

pub(super) enum Event {
    Proof(Ticket, Outcome),
    /// From the worker of this number.
    Worker(u32, News),
}

pub(super) struct Document {
    pub(super) analysis: Rc<Analysis>,
    placed: Vec<Placed>,
    pub(super) proofs: Proofs,
    needs_plan: bool,
    /// The offset of the latest edit or question.
    pub(super) cursor: u32,
    /// The version, whether work was left, and the markers, as last sent.
    pub(super) marked: Option<(i32, bool, Vec<Marker>)>,
}

/// What the client has shown that it understands.
#[derive(Default)]
pub(super) struct Client {
    /// The notifications of the TLA+ extension for VS Code.
    pub(super) tlaps: bool,
    proof_steps: bool,
    refreshes_lenses: bool,
    pub(super) shows_progress: bool,
}

pub(super) struct Server {
    connection: Connection,
    pub(super) client: Client,
    pub(super) files: Files,
    /// The folders of the command line, which come before the client's.
    own_search_path: Vec<PathBuf>,
    /// The one that the user touched last comes first.
    pub(super) documents: Vec<Document>,
    pub(super) scheduler: Scheduler,
    pub(super) models: Models,
    pub(super) tasks: Tasks,
    published: Published,
    /// The step that the client's panel was last sent, once it has asked for one.
    pub(super) current_step: Option<Value>,
    /// When the client is next to be told what has changed.
    due: Option<Instant>,
    requests_sent: i32,
    /// The user is told once, and not for every step.
    has_named_a_bound: bool,
    is_shut_down: bool,
}

pub(super) fn run(connection: Connection, settings: Settings) -> Result<(), String> {
    let (id, asked) = connection.initialize_start().map_err(|error| error.to_string())?;
    let scratch = tempfile::Builder::new().prefix("tlacert-").tempdir().ok();
    let offered = asked["capabilities"]["general"]["positionEncodings"].as_array();
    let encoding = offered.into_iter().flatten().find_map(|name| from_value(name.clone()).ok());
    let folders = asked["workspaceFolders"].as_array().into_iter().flatten().map(|it| &it["uri"]);
    let roots = folders.chain([&asked["rootUri"]]).filter_map(Value::as_str);
    let options = &asked["initializationOptions"];
    let (sender, events) = crossbeam_channel::unbounded();
    let mut server = Server {
        connection,
        client: Client {
            tlaps: options["moduleSearchPaths"].is_array(),
            proof_steps: options["proofSteps"] == true,
            refreshes_lenses: asked["capabilities"]["workspace"]["codeLens"]["refreshSupport"]
                == true,
            shows_progress: asked["capabilities"]["window"]["workDoneProgress"] == true,
        },
        files: Files {
            roots: roots.map(|uri| path_of(&uri.into())).filter(|it| it.is_absolute()).collect(),
            scratch: scratch.as_ref().map(|folder| folder.path().to_owned()),
            encoding: encoding.unwrap_or_default(),
            ..Files::default()
        },
        own_search_path: settings.search_path.iter().map(|it| archive::normal(it)).collect(),
        documents: Vec::new(),
        scheduler: Scheduler::new(settings.workers, sender.clone())?,
        models: Models::default(),
        tasks: Tasks::new(settings.program, sender),
        published: Published::default(),
        current_step: None,
        due: None,
        requests_sent: 0,
        has_named_a_bound: false,
        is_shut_down: false,
    };
    server.set_search_path(options["moduleSearchPaths"].as_array().map_or(&[], Vec::as_slice));
    let answer = json!({
        "capabilities": requests::capabilities(server.files.encoding, &server.own_search_path),
        "serverInfo": { "name": "tlacert", "version": env!("CARGO_PKG_VERSION") },
    });
    server.send(Response::new_ok(id, answer));
    server.serve(&events);
    server.is_shut_down.then_some(()).ok_or("the client left without a `shutdown` request".into())
}

impl Server {
    fn serve(&mut self, events: &Receiver<Event>) {
        let messages = self.connection.receiver.clone();
        let mut polled = Instant::now();
        loop {
            let deadline = self.due.unwrap_or(polled + POLL);
            select! {
                recv(messages) -> first => {
                    let Ok(first) = first else { return };
                    for message in std::iter::once(first).chain(messages.try_iter()) {
                        match message {
                            Message::Notification(it) if it.method == "exit" => return,
                            Message::Notification(it) => self.take_notice(it),
                            Message::Request(request) => self.answer(request),
                            Message::Response(response) => self.take_response(response),
                        }
                    }
                    self.catch_up();
                    self.due = Some(Instant::now());
                }
                recv(events) -> event => event.into_iter().for_each(|event| self.take_in(event)),
                default(deadline.saturating_duration_since(Instant::now())) => {}
            }
            if polled.elapsed() >= POLL {
                self.catch_up();
                polled = Instant::now();
            }
            self.schedule();
            if self.due.take_if(|due| *due <= Instant::now() || self.scheduler.is_idle()).is_some()
                && !self.is_shut_down
            {
                self.guarded(Self::publish);
            }
        }
    }

    fn guarded(&mut self, work: impl FnOnce(&mut Self)) {
        if contained(|| work(self)).is_none() {
            self.tell("window/showMessage", MessageType::Error, INTERNAL_ERROR);
        }
    }

    pub(super) fn send(&self, message: impl Into<Message>) {
        // When the client has gone, the loop ends by itself.
        let _ = self.connection.sender.send(message.into());
    }

    pub(super) fn notify(&self, method: &str, parameters: impl Serialize) {
        self.send(Notification::new(method.to_owned(), parameters));
    }

    pub(super) fn tell(&self, method: &str, kind: MessageType, message: &str) {
        self.notify(method, json!({ "type": kind, "message": message }));
    }

    pub(super) fn ask(&mut self, method: &str, parameters: impl Serialize) -> RequestId {
        self.requests_sent += 1;
        self.send(Request::new(self.requests_sent.into(), method.into(), parameters));
        self.requests_sent.into()
    }

    fn answer(&mut self, Request { id, method, params }: Request) {
        let response_result = if self.is_shut_down {
            Err(requests::refusal(ErrorCode::InvalidRequest, "the server has been shut down"))
        } else if method == "shutdown" {
            self.is_shut_down = true;
            self.stop_tasks(|_| true);
            self.scheduler.stop_all();
            Ok(Value::Null)
        } else {
            self.catch_up();
            // An editor follows each edit with several requests, and the proofs need not wait for those.
            self.schedule();
            let answer = contained(|| match self.task_for(&method, &params)? {
                Some(order) => Ok(self.start_task(order, &id, &params)?.then_some(Value::Null)),
                None => self.respond(&method, params).map(Some),
            });
            let broken = || Err(requests::refusal(ErrorCode::InternalError, INTERNAL_ERROR));
            // Without an answer, the task gives one when it ends.
            let Some(answer) = answer.unwrap_or_else(broken).transpose() else { return };
            answer
        };
        self.send(Response { id, response_result });
    }

    fn take_notice(&mut self, Notification { method, params }: Notification) {
        let outcome = match &*method {
            "textDocument/didOpen" => from_value(params).map(|it: DidOpenTextDocumentParams| {
                let opened = it.text_document;
                self.edit(opened.uri, opened.version, &opened.text);
            }),
            "textDocument/didChange" => from_value(params).map(|it| self.change(it)),
            "textDocument/didClose" => from_value(params).map(|it: DidCloseTextDocumentParams| {
                let path = path_of(&it.text_document.uri);
                self.scheduler.stop_all();
                self.files.buffers.remove(&path);
                self.documents.retain(|document| document.analysis.path != path);
            }),
            "$/cancelRequest" => {
                from_value(params["id"].clone()).map(|id| self.stop_tasks(|task| task.answers(&id)))
            }
            "window/workDoneProgress/cancel" => {
                return self.stop_tasks(|task| task.reports_to(&params["token"]));
            }
            _ => Ok(()),
        };
        if let Err(error) = outcome {
            self.tell("window/logMessage", MessageType::Warning, &format!("{method}: {error}"));
        }
    }

    fn change(&mut self, changed: DidChangeTextDocumentParams) {
        let (uri, version) =
            (changed.text_document.text_document_identifier.uri, changed.text_document.version);
        for change in changed.content_changes {
            let text = match change {
                Change::TextDocumentContentChangeWholeDocument(whole) => whole.text,
                Change::TextDocumentContentChangePartial(part) => {
                    let Some(buffer) = self.files.buffers.get(&path_of(&uri)) else { continue };
                    let offset =
                        |position| self.files.encoding.offset(&buffer.text, position) as usize;
                    let (start, end) = (offset(part.range.start), offset(part.range.end));
                    [&buffer.text[..start], &part.text, &buffer.text[end.max(start)..]].concat()
                }
            };
            self.edit(uri.clone(), version, &text);
        }
    }

    fn edit(&mut self, uri: Uri, version: i32, text: &str) {
        let path = path_of(&uri);
        let before = self.files.buffers.get(&path).map(|buffer| buffer.text.clone());
        self.files.set(uri, version, text);
        let Some(before) = before else {
            let mut document = Document {
                analysis: Rc::new(self.analyse(&path, None)),
                placed: Vec::new(),
                proofs: Proofs::default(),
                needs_plan: false,
                cursor: 0,
                marked: None,
            };
            self.scheduler.stop_all();
            document.restart(&self.files);
            return self.documents.insert(0, document);
        };
        let after = self.files.buffers[&path].text.chars();
        let same = before.chars().zip(after).take_while(|(old, new)| old == new);
        let cursor = same.map(|(old, _)| old.len_utf8()).sum::<usize>() as u32;
        self.focus(&path, cursor);
    }

    pub(super) fn focus(&mut self, path: &Path, cursor: u32) {
        if let Some(index) = self.documents.iter().position(|it| it.analysis.path == path) {
            self.documents[..=index].rotate_right(1);
            self.documents[0].cursor = cursor;
        }
    }

    pub(super) fn set_search_path(&mut self, folders: &[Value]) {
        let theirs = folders.iter().filter_map(Value::as_str).map(PathBuf::from);
        let theirs = theirs.filter(|folder| folder.is_absolute());
        self.files.search_path = self.own_search_path.iter().cloned().chain(theirs).collect();
        self.renew(|_, _| true);
    }

    pub(super) fn analyse(&self, path: &Path, module: Option<&Path>) -> Analysis {
        contained(|| Analysis::of(&self.files, path, module)).unwrap_or_else(|| {
            self.tell("window/showMessage", MessageType::Error, INTERNAL_ERROR);
            Analysis::abandoned(&self.files, path)
        })
    }

    pub(super) fn catch_up(&mut self) {
        self.renew(|analysis, files| !analysis.inputs.are_current(files));
        self.stop_outdated_rewrites();
        if self.models.forget_stale(&self.files) {
            self.refresh_lenses();
            if self.client.proof_steps {
                self.notify("tlacert/outdated", json!({}));
            }
        }
    }

    fn renew(&mut self, is_stale: impl Fn(&Analysis, &Files) -> bool) {
        for index in 0..self.documents.len() {
            let old = &self.documents[index].analysis;
            if is_stale(old, &self.files) {
                self.scheduler.stop_all();
                self.documents[index].analysis =
                    Rc::new(self.analyse(&old.path, old.module.as_deref()));
                self.guarded(|this| this.documents[index].restart(&this.files));
                self.due = Some(Instant::now());
            }
        }
    }

    fn take_in(&mut self, event: Event) {
        self.due.get_or_insert(Instant::now() + PUBLISH_INTERVAL);
        match event {
            Event::Proof(ticket, outcome) => {
                let path = self.scheduler.finish(&ticket);
                let is_it = |document: &Document| Some(&document.analysis.path) == path.as_ref();
                if let Some(index) = self.documents.iter().position(is_it) {
                    self.guarded(|this| this.record(index, &ticket, outcome));
                }
            }
            Event::Worker(number, news) => self.guarded(|this| this.take_news(number, news)),
        }
    }

    fn record(&mut self, index: usize, ticket: &Ticket, outcome: Outcome) {
        let Document { proofs, needs_plan, .. } = &mut self.documents[index];
        *needs_plan = false;
        match outcome {
            Outcome::Planned(Some(plan)) => proofs.adopt(&self.files, *plan),
            Outcome::Planned(None) if ticket.cancellation().is_some() => {}
            Outcome::Planned(None) => {
                self.tell("window/showMessage", MessageType::Error, INTERNAL_ERROR)
            }
            Outcome::Derived(key, outcome) => proofs.record(&self.files, key, outcome),
            Outcome::Advised(leaf, advice) => proofs.advise(&self.files, leaf, advice),
        }
        if let Some(reason) = ticket.cancellation().filter(|_| !self.has_named_a_bound) {
            self.has_named_a_bound = true;
            let message = format!("a proof was not finished: {}", reason.message);
            self.tell("window/showMessage", MessageType::Warning, &message);
        }
    }

    fn schedule(&mut self) {
        let scheduler = &mut self.scheduler;
        for Document { analysis, proofs, needs_plan, cursor, .. } in &self.documents {
            if self.is_shut_down {
                return;
            }
            if let Some(spec) = analysis.spec.as_ref().filter(|_| *needs_plan) {
                if scheduler.can_plan() {
                    scheduler.plan(&analysis.path, spec.clone());
                }
                // The workers are kept free for it.
                return;
            }
            while let Some(plan) = proofs.plan.as_ref().filter(|_| scheduler.can_prove())
                && let Some(task) = proofs.next(*cursor, &scheduler.tasks(&analysis.path))
            {
                scheduler.prove(&analysis.path, plan.clone(), task);
            }
        }
    }

    pub(super) fn refresh_lenses(&mut self) {
        self.due = Some(Instant::now());
        if self.client.refreshes_lenses {
            self.ask("workspace/codeLens/refresh", ());
        }
    }

    pub(super) fn publish(&mut self) {
        let own = self.documents.iter().flat_map(|it| it.placed.iter().chain(it.proofs.placed()));
        for list in self.published.update(&self.files, own.chain(self.models.placed())) {
            self.notify("textDocument/publishDiagnostics", list);
        }
        if self.client.tlaps || self.client.proof_steps {
            (0..self.documents.len()).for_each(|index| self.publish_steps(index));
        }
    }

    fn publish_steps(&mut self, index: usize) {
        let Document { analysis, proofs, needs_plan: false, cursor, marked, .. } =
            &self.documents[index]
        else {
            return;
        };
        let (buffer, running) =
            (&self.files.buffers[&analysis.path], self.scheduler.tasks(&analysis.path));
        let progress = proofs.progress(&running);
        let markers = status::markers(&self.files, analysis, progress.as_ref());
        let is_busy = proofs.next(*cursor, &[]).is_some();
        if index == 0 && self.current_step.is_some() {
            let step = progress.map(|it| status::current_step(&self.files, analysis, &it, *cursor));
            let parameters = Some(json!([step]));
            if parameters != self.current_step {
                self.notify("tlaplus/tlaps/currentProofStep", &parameters);
                self.current_step = parameters;
            }
        }
        let now = (buffer.version, is_busy, markers);
        if marked.as_ref() == Some(&now) {
            return;
        }
        if self.client.tlaps {
            self.notify("tlaplus/tlaps/proofStepMarkers", (&buffer.uri, &now.2));
        }
        if self.client.proof_steps {
            let steps =
                json!({ "uri": buffer.uri, "version": now.0, "busy": is_busy, "steps": now.2 });
            self.notify("tlacert/proofSteps", steps);
        }
        self.documents[index].marked = Some(now);
    }
}

impl Document {
    /// Drops all that was said of the text before the current analysis.
    fn restart(&mut self, files: &Files) {
        let Analysis { sources, id, diagnostics, spec, source, .. } = &*self.analysis;
        self.proofs.forget_plan();
        self.needs_plan = spec.is_some();
        if !source.text.is_char_boundary(self.cursor as usize) {
            self.cursor = 0;
        }
        let place = |diagnostic| diagnostics::place(files, sources, *id, diagnostic);
        self.placed = diagnostics.iter().filter_map(place).collect();
    }
}
