//! Plays an editor to the language server.

use std::io::BufReader;
use std::process::{Child, ChildStdout, Stdio};
use std::time::{Duration, Instant};

use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};

use crate::support::{Repo, WORKFLOW};

pub struct Editor {
    server: Child,
    replies: BufReader<ChildStdout>,
    uri: String,
    text: String,
    version: usize,
}

impl Editor {
    pub fn open(repo: &Repo, text: &str) -> Self {
        let mut server = repo.command(&["lsp"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let replies = BufReader::new(server.stdout.take().unwrap());
        let uri = wflint::output::file_uri(&repo.path(WORKFLOW));
        let mut editor = Self { server, replies, uri, text: format!("{text}#"), version: 0 };
        editor.send(Request::new(1.into(), "initialize".into(), json!({"capabilities": {}})).into());
        editor.send(Notification::new("initialized".into(), json!({})).into());
        let document = json!({"uri": editor.uri, "languageId": "yaml", "version": 0, "text": editor.text});
        editor.await_diagnostics("textDocument/didOpen", json!({"textDocument": document}));
        editor
    }

    pub fn type_a_character(&mut self) -> Duration {
        self.text.push('x');
        self.version += 1;
        let document = json!({"uri": self.uri, "version": self.version});
        let change = json!({"textDocument": document, "contentChanges": [{"text": self.text}]});
        self.await_diagnostics("textDocument/didChange", change)
    }

    fn send(&mut self, message: Message) {
        message.write(self.server.stdin.as_mut().unwrap()).unwrap();
    }

    fn await_diagnostics(&mut self, method: &str, params: Value) -> Duration {
        let start = Instant::now();
        self.send(Notification::new(method.into(), params).into());
        loop {
            if let Message::Notification(reply) = Message::read(&mut self.replies).unwrap().unwrap()
                && reply.method == "textDocument/publishDiagnostics"
            {
                assert!(!reply.params["diagnostics"].as_array().unwrap().is_empty());
                return start.elapsed();
            }
        }
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        self.server.kill().and_then(|()| self.server.wait()).unwrap();
    }
}
