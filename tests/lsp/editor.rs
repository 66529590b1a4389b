//! An editor with a project folder and buffers, connected in memory to a server with one worker.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;

use lsp_server::{Connection, ResponseError};
use serde_json::{Value, json};
use tlacert::lsp::{Settings, serve};

use crate::client::{Client, uri};
use crate::common::{Project, TLACERT};

pub struct Editor {
    pub project: Project,
    pub client: Client,
    /// By file name, the version and the text.
    buffers: BTreeMap<String, (i32, String)>,
}

/// The body starts on line 1, counting from 0.
pub fn module(name: &str, body: &str) -> String {
    format!("---- MODULE {name} ----\n{body}\n====\n")
}

pub fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap_or_else(|| panic!("not a list: {value}"))
}

/// The string at a JSON pointer in each item.
pub fn each<'v>(items: &'v [Value], pointer: &str) -> Vec<&'v str> {
    items.iter().map(|item| item.pointer(pointer).and_then(Value::as_str).unwrap()).collect()
}

fn offset(text: &str, position: &Value) -> usize {
    let lines = text.split_inclusive('\n').take(position["line"].as_u64().unwrap() as usize);
    let start: usize = lines.map(str::len).sum();
    let units = text[start..].encode_utf16().take(position["character"].as_u64().unwrap() as usize);
    start + String::from_utf16(&Vec::from_iter(units)).unwrap().len()
}

impl Editor {
    pub fn new() -> Self {
        Self::with(json!({ "capabilities": {}, "initializationOptions": { "proofSteps": true } }))
    }

    pub fn with(mut initialization: Value) -> Self {
        let (project, (ours, theirs)) = (Project::new(), Connection::memory());
        let settings =
            Settings { search_path: vec![], workers: NonZeroUsize::MIN, program: TLACERT.into() };
        std::thread::spawn(|| serve(theirs, settings));
        initialization["rootUri"] = uri(project.root()).into();
        Self { project, client: Client::new(ours, initialization), buffers: BTreeMap::new() }
    }

    /// With `M.tla` open, and not on disk.
    pub fn on(body: &str) -> Self {
        let mut editor = Self::new();
        editor.set("M.tla", &module("M", body));
        editor
    }

    pub fn uri(&self, file: &str) -> String {
        uri(&self.project.path(file))
    }

    fn file(&self, uri: &str) -> String {
        let path = url::Url::parse(uri).unwrap().to_file_path().unwrap();
        path.strip_prefix(self.project.root()).unwrap_or(&path).to_str().unwrap().to_owned()
    }

    pub fn text(&self, file: &str) -> String {
        let buffer = self.buffers.get(file).map(|(_, text)| text.clone());
        buffer.unwrap_or_else(|| String::from_utf8(self.project.read(file)).unwrap())
    }

    pub fn set(&mut self, file: &str, text: &str) {
        let version = match self.buffers.contains_key(file) {
            true => self.client.change(&self.uri(file), text),
            false => self.client.open(&self.uri(file), text),
        };
        self.buffers.insert(file.to_owned(), (version, text.to_owned()));
    }

    pub fn open(&mut self, file: &str) {
        self.set(file, &self.text(file));
    }

    pub fn close(&mut self, file: &str) {
        self.buffers.remove(file);
        self.client.close(&self.uri(file));
    }

    pub fn replace(&mut self, file: &str, old: &str, new: &str) {
        let text = self.text(file);
        assert!(text.contains(old), "no `{old}` in {text}");
        self.set(file, &text.replacen(old, new, 1));
    }

    /// The `$` in `marked` stands for the cursor, in the first place where the rest occurs.
    pub fn position(&self, file: &str, marked: &str) -> Value {
        let text = self.text(file);
        let found =
            text.find(&marked.replacen('$', "", 1)).unwrap_or_else(|| panic!("no {marked}"));
        let before = &text[..found + marked.find('$').unwrap()];
        let character = before.rsplit('\n').next().unwrap().encode_utf16().count();
        json!({ "line": before.matches('\n').count(), "character": character })
    }

    pub fn try_at(
        &mut self,
        method: &str,
        file: &str,
        marked: &str,
        mut more: Value,
    ) -> Result<Value, ResponseError> {
        let position = self.position(file, marked);
        more["range"] = json!({ "start": position, "end": position });
        more["position"] = position;
        more["textDocument"] = json!({ "uri": self.uri(file) });
        self.client.ask(&format!("textDocument/{method}"), more)
    }

    pub fn at(&mut self, method: &str, file: &str, marked: &str) -> Value {
        self.try_at(method, file, marked, json!({ "context": { "includeDeclaration": true } }))
            .unwrap()
    }

    pub fn command(&mut self, command: &str, arguments: Value) -> Value {
        let parameters = json!({ "command": command, "arguments": arguments });
        self.client.ask("workspace/executeCommand", parameters).unwrap()
    }

    /// Those of the current version, when proving has ended.
    pub fn diagnostics(&mut self, file: &str) -> Vec<Value> {
        let (uri, version) = (self.uri(file), self.buffers[file].0);
        self.client.settled(&uri, version);
        list(&self.client.on_version("textDocument/publishDiagnostics", &uri, version)["diagnostics"]).to_vec()
    }

    /// Waits for a file, open or not, to have so many.
    pub fn await_diagnostics(&mut self, file: &str, count: usize) -> Vec<Value> {
        let (uri, ready) = (self.uri(file), |it: &Value| list(&it["diagnostics"]).len() == count);
        let latest =
            self.client.latest("textDocument/publishDiagnostics", |it| it["uri"] == uri, ready);
        list(&latest["diagnostics"]).to_vec()
    }

    pub fn statuses(&mut self, file: &str) -> String {
        each(&self.client.settled(&self.uri(file), self.buffers[file].0), "/status").join(" ")
    }

    pub fn covered(&self, file: &str, range: &Value) -> String {
        let text = self.text(file);
        text[offset(&text, &range["start"])..offset(&text, &range["end"])].to_owned()
    }

    /// Such as `M.tla:3:Init`.
    pub fn show(&self, location: &Value) -> String {
        let (file, range) = (self.file(location["uri"].as_str().unwrap()), &location["range"]);
        format!("{file}:{}:{}", range["start"]["line"], self.covered(&file, range))
    }

    pub fn apply(&mut self, edit: &Value) {
        for (uri, edits) in edit["changes"].as_object().unwrap() {
            let file = self.file(uri);
            let mut text = self.text(&file);
            let mut edits = list(edits).to_vec();
            edits.sort_by_key(|edit| offset(&text, &edit["range"]["start"]));
            for edit in edits.iter().rev() {
                let [start, end] = ["start", "end"].map(|it| offset(&text, &edit["range"][it]));
                text.replace_range(start..end, edit["newText"].as_str().unwrap());
            }
            self.set(&file, &text);
        }
    }

    pub fn apply_to(&mut self, file: &str, edits: &Value) {
        self.apply(&json!({ "changes": { self.uri(file): edits } }));
    }

    pub fn version(&self, file: &str) -> i32 {
        self.buffers[file].0
    }

    /// Applies the code action whose title has these words.
    pub fn fix(&mut self, file: &str, marked: &str, words: &str) {
        let actions = self.at("codeAction", file, marked);
        let wanted = list(&actions).iter().find(|it| it["title"].as_str().unwrap().contains(words));
        self.apply(&wanted.unwrap_or_else(|| panic!("no `{words}` in {actions}"))["edit"]);
    }
}

/// The server survives its own faults, so a test would not notice them otherwise.
impl Drop for Editor {
    fn drop(&mut self) {
        let mut said = self.client.heard.iter().map(|it| it.params["message"].to_string());
        assert!(std::thread::panicking() || !said.any(|it| it.contains("internal error")));
    }
}
