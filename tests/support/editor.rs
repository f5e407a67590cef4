//! A language client that talks to the real binary. It counts UTF-16 itself, so as to check the server's count.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdout, Stdio};

use serde_json::{Value, json};

use crate::support::Repo;

pub struct Editor {
    pub repo: Repo,
    /// What the server sent of its own accord, other than diagnostics.
    pub unasked: Vec<Value>,
    server: Child,
    output: BufReader<ChildStdout>,
    texts: HashMap<String, String>,
    published: HashMap<String, Vec<Value>>,
    counter: i32,
}

impl Editor {
    /// A server that has not been greeted.
    pub fn spawn(files: &[(&str, &str)]) -> Self {
        let repo = Repo::with(files);
        let mut command = repo.command(&["lsp"]);
        let mut server = command.env("TZ", "UTC").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let output = BufReader::new(server.stdout.take().unwrap());
        Self { repo, server, output, unasked: Vec::new(), texts: HashMap::new(), published: HashMap::new(), counter: 0 }
    }

    /// `files` are on disk; none is open.
    pub fn start(files: &[(&str, &str)]) -> Self {
        let mut editor = Self::spawn(files);
        editor.initialize(json!({}));
        editor
    }

    pub fn initialize(&mut self, capabilities: Value) -> Value {
        let response = self.request("initialize", json!({"capabilities": capabilities}));
        self.notify("initialized", json!({}));
        response["result"]["capabilities"].clone()
    }

    pub fn uri(&self, name: &str) -> String {
        wflint::output::file_uri(&self.repo.path(name))
    }

    pub fn send_raw(&mut self, bytes: &[u8]) {
        self.server.stdin.as_mut().unwrap().write_all(bytes).unwrap();
    }

    pub fn send(&mut self, body: impl AsRef<[u8]>) {
        self.send_raw(format!("Content-Length: {}\r\n\r\n", body.as_ref().len()).as_bytes());
        self.send_raw(body.as_ref());
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send(json!({"jsonrpc": "2.0", "method": method, "params": params}).to_string());
    }

    pub fn receive(&mut self) -> Value {
        let mut header = String::new();
        while !header.ends_with("\r\n\r\n") {
            assert_ne!(self.output.read_line(&mut header).unwrap(), 0, "the server has ended");
        }
        let mut body = vec![0; header.trim().strip_prefix("Content-Length: ").unwrap().parse().unwrap()];
        self.output.read_exact(&mut body).unwrap();
        serde_json::from_slice(&body).unwrap()
    }

    pub fn request(&mut self, method: &str, params: Value) -> Value {
        self.counter += 1;
        self.send(json!({"jsonrpc": "2.0", "id": self.counter, "method": method, "params": params}).to_string());
        loop {
            let message = self.receive();
            if message["method"] == "textDocument/publishDiagnostics" {
                let (uri, diagnostics) = (&message["params"]["uri"], &message["params"]["diagnostics"]);
                self.published.insert(uri.as_str().unwrap().into(), diagnostics.as_array().unwrap().clone());
            } else if message["id"] == self.counter && message["method"].is_null() {
                return message;
            } else {
                self.unasked.push(message);
            }
        }
    }

    pub fn open(&mut self, name: &str, text: &str) {
        self.texts.insert(name.into(), text.into());
        let document = json!({"uri": self.uri(name), "languageId": "yaml", "version": 0, "text": text});
        self.notify("textDocument/didOpen", json!({"textDocument": document}));
    }

    pub fn change(&mut self, name: &str, text: &str) {
        self.texts.insert(name.into(), text.into());
        self.send_changes(name, json!([{"text": text}]));
    }

    pub fn send_changes(&mut self, name: &str, changes: Value) {
        self.counter += 1;
        let document = json!({"uri": self.uri(name), "version": self.counter});
        self.notify("textDocument/didChange", json!({"textDocument": document, "contentChanges": changes}));
    }

    pub fn close(&mut self, name: &str) {
        self.notify("textDocument/didClose", json!({"textDocument": {"uri": self.uri(name)}}));
    }

    /// What is shown for a URI by now; `None` if the server never spoke of it.
    pub fn published(&mut self, uri: &str) -> Option<Vec<Value>> {
        // The server publishes all that is due before it answers any request.
        self.request("$/barrier", Value::Null);
        self.published.get(uri).cloned()
    }

    pub fn diagnostics(&mut self, name: &str) -> Vec<Value> {
        self.published(&self.uri(name)).expect("diagnostics were published")
    }

    pub fn codes(&mut self, name: &str) -> Vec<String> {
        self.diagnostics(name).iter().map(|found| found["code"].as_str().unwrap_or_default().into()).collect()
    }

    /// The result of a request made with the cursor at the start of the last `needle`.
    pub fn ask(&mut self, method: &str, name: &str, needle: &str) -> Value {
        self.ask_with(method, name, needle, json!({"diagnostics": []}))
    }

    pub fn ask_with(&mut self, method: &str, name: &str, needle: &str, context: Value) -> Value {
        let at = range_of(&self.texts[name], needle)["start"].clone();
        let (document, range) = (json!({"uri": self.uri(name)}), json!({"start": at, "end": at}));
        let params = json!({"textDocument": document, "position": at, "range": range, "context": context});
        let response = self.request(&format!("textDocument/{method}"), params);
        response.get("result").unwrap_or_else(|| panic!("{method}: {response}")).clone()
    }

    /// Applies the code action at `needle` whose title starts so, and gives the new text.
    pub fn apply(&mut self, name: &str, needle: &str, title: &str) -> String {
        let actions = self.ask("codeAction", name, needle);
        let action = actions.as_array().unwrap().iter().find(|action| text_of(&action["title"]).starts_with(title));
        let edits = &action.unwrap_or_else(|| panic!("no `{title}` in {actions}"))["edit"]["changes"][self.uri(name)];
        let mut text = self.texts[name].clone();
        for edit in edits.as_array().unwrap().iter().rev() {
            let [start, end] = ["start", "end"].map(|side| offset_of(&self.texts[name], &edit["range"][side]));
            text.replace_range(start..end, text_of(&edit["newText"]));
        }
        self.change(name, &text);
        text
    }

    /// Closes the server's input, and gives its exit status.
    pub fn leave(&mut self) -> Option<i32> {
        self.server.wait().unwrap().code()
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        // Windows cannot delete the folder that a process runs in.
        let _ = self.server.kill();
        let _ = self.server.wait();
    }
}

pub fn text_of(value: &Value) -> &str {
    value.as_str().unwrap_or_else(|| panic!("{value} is no string"))
}

/// The range of the last `needle`.
pub fn range_of(text: &str, needle: &str) -> Value {
    let start = text.rfind(needle).unwrap_or_else(|| panic!("no `{needle}` in {text}"));
    json!({"start": position_of(text, start), "end": position_of(text, start + needle.len())})
}

fn position_of(text: &str, offset: usize) -> Value {
    let lines: Vec<&str> = text[..offset].split('\n').collect();
    json!({"line": lines.len() - 1, "character": lines[lines.len() - 1].encode_utf16().count()})
}

fn offset_of(text: &str, position: &Value) -> usize {
    let mut boundaries = (0..=text.len()).filter(|&offset| text.is_char_boundary(offset));
    boundaries.find(|&offset| position_of(text, offset) == *position).expect("the position lies in the text")
}
