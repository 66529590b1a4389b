//! A client of the language server, for its tests and its benchmark.

use std::io::BufReader;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use lsp_server::{Connection, Message, Notification, Request, Response, ResponseError};
use serde_json::{Value, json};

/// Only so that a server that hangs fails a test.
const PATIENCE: Duration = Duration::from_secs(300);

pub struct Client {
    connection: Connection,
    /// The number of the latest request, or the version of the latest edit.
    counter: i32,
    /// What the server has said unasked.
    pub heard: Vec<Notification>,
    pub capabilities: Value,
    /// What it says to an edit that the server proposes.
    pub accepts_edits: bool,
}

pub fn uri(path: &Path) -> String {
    url::Url::from_file_path(path).unwrap().into()
}

/// Starts a program, and connects to its standard streams.
pub fn spawn(command: &mut Command) -> (Child, Connection) {
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (ours, Connection { sender, receiver }) = Connection::memory();
    let mut input = child.stdin.take().unwrap();
    let mut output = BufReader::new(child.stdout.take().unwrap());
    std::thread::spawn(move || receiver.iter().try_for_each(|message| message.write(&mut input)));
    std::thread::spawn(move || {
        while let Some(message) = Message::read(&mut output).unwrap() {
            let _ = sender.send(message);
        }
    });
    (child, ours)
}

impl Client {
    pub fn new(connection: Connection, initialization: Value) -> Self {
        let mut client = Self {
            connection,
            counter: 0,
            heard: vec![],
            capabilities: Value::Null,
            accepts_edits: true,
        };
        client.capabilities =
            client.ask("initialize", initialization).unwrap()["capabilities"].take();
        client.notify("initialized", json!({}));
        client
    }

    pub fn notify(&self, method: &str, parameters: Value) {
        self.connection.sender.send(Notification::new(method.into(), parameters).into()).unwrap();
    }

    pub fn ask(&mut self, method: &str, parameters: Value) -> Result<Value, ResponseError> {
        self.request(method, parameters);
        self.answer()
    }

    /// Gives the number of the request, and does not wait for its answer.
    pub fn request(&mut self, method: &str, parameters: Value) -> i32 {
        self.counter += 1;
        let request = Request::new(self.counter.into(), method.into(), parameters);
        self.connection.sender.send(request.into()).unwrap();
        self.counter
    }

    pub fn answer(&mut self) -> Result<Value, ResponseError> {
        loop {
            if let Some(result) = self.receive() {
                return result;
            }
        }
    }

    fn receive(&mut self) -> Option<Result<Value, ResponseError>> {
        let message = self.connection.receiver.recv_timeout(PATIENCE);
        match message.unwrap_or_else(|error| panic!("{error}, after {:?}", self.heard.last())) {
            Message::Response(response) => return Some(response.response_result),
            Message::Notification(notification) => self.heard.push(notification),
            Message::Request(Request { id, method, params }) => {
                let is_edit = method == "workspace/applyEdit";
                let result = is_edit.then(|| json!({ "applied": self.accepts_edits }));
                let _ = self.connection.sender.send(Response::new_ok(id, result).into());
                self.heard.push(Notification { method, params });
            }
        }
        None
    }

    /// Waits until the latest notification of a kind, among those `about` something, is `ready`.
    pub fn latest(
        &mut self,
        method: &str,
        about: impl Fn(&Value) -> bool,
        ready: impl Fn(&Value) -> bool,
    ) -> Value {
        loop {
            let latest = self.heard.iter().rfind(|it| it.method == method && about(&it.params));
            if let Some(latest) = latest.filter(|latest| ready(&latest.params)) {
                return latest.params.clone();
            }
            self.receive();
        }
    }

    /// Gives the version of the text.
    pub fn open(&mut self, uri: &str, text: &str) -> i32 {
        self.counter += 1;
        let document =
            json!({ "uri": uri, "languageId": "tlaplus", "version": self.counter, "text": text });
        self.notify("textDocument/didOpen", json!({ "textDocument": document }));
        self.counter
    }

    pub fn change(&mut self, uri: &str, text: &str) -> i32 {
        self.counter += 1;
        let document = json!({ "uri": uri, "version": self.counter });
        let changes = json!({ "textDocument": document, "contentChanges": [{ "text": text }] });
        self.notify("textDocument/didChange", changes);
        self.counter
    }

    pub fn close(&self, uri: &str) {
        self.notify("textDocument/didClose", json!({ "textDocument": { "uri": uri } }));
    }

    /// The first notification of a kind for this version of a text, or a later one if it has come.
    pub fn on_version(&mut self, method: &str, uri: &str, version: i32) -> Value {
        self.latest(method, |it| it["uri"] == uri, |it| it["version"] == version)
    }

    /// The steps of a text, once no work on them is left.
    pub fn settled(&mut self, uri: &str, version: i32) -> Vec<Value> {
        let is_settled = |it: &Value| it["version"] == version && it["busy"] == false;
        let steps = self.latest("tlacert/proofSteps", |it| it["uri"] == uri, is_settled);
        steps["steps"].as_array().unwrap().clone()
    }

    pub fn shut_down(&mut self) {
        self.ask("shutdown", Value::Null).unwrap();
        self.notify("exit", Value::Null);
    }
}
