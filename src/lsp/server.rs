//! Takes each message to its handler, and keeps the client's diagnostics up to date.

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;

use jiff::Timestamp;
use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use lsp_types::{
    CodeActionParams, Diagnostic, DidCloseTextDocumentParams, DidOpenTextDocumentParams, InlayHintParams,
    LogMessageParams, MessageType, PublishDiagnosticsParams, TextDocumentIdentifier, TextDocumentPositionParams, Uri,
};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::documents::Documents;
use super::positions::Encoding;
use super::view::View;
use super::{actions, capabilities, definition, diagnostics, hover, schedule};
use crate::engine::Options;
use crate::project::shellcheck::ShellCheck;

/// ShellCheck's answers are kept by script, and each keystroke makes a new script.
const EDITS_PER_SHELLCHECK_CACHE: usize = 500;

type Failure = (ErrorCode, String);

#[derive(PartialEq)]
enum Phase {
    Starting,
    Running,
    ShutDown,
}

pub(super) struct Server {
    options: Options,
    is_clock_pinned: bool,
    phase: Phase,
    encoding: Encoding,
    client_can_watch: bool,
    documents: Documents,
    /// The open files that are still to be linted, the last one edited first.
    stale: VecDeque<PathBuf>,
    edits: usize,
}

impl Server {
    pub fn new(options: Options, is_clock_pinned: bool) -> Self {
        Self {
            options,
            is_clock_pinned,
            phase: Phase::Starting,
            encoding: Encoding::default(),
            client_can_watch: false,
            documents: Documents::default(),
            stale: VecDeque::new(),
            edits: 0,
        }
    }

    pub fn is_shut_down(&self) -> bool {
        self.phase == Phase::ShutDown
    }

    pub fn has_stale_files(&self) -> bool {
        !self.stale.is_empty()
    }

    /// Gives the messages to send in return.
    pub fn handle(&mut self, message: Message) -> Vec<Message> {
        if !self.is_clock_pinned {
            self.options.now = Timestamp::now();
        }
        match message {
            Message::Request(Request { id, method, params }) => {
                // No answer runs ahead of the diagnostics that it may speak of.
                let mut messages: Vec<_> = (0..self.stale.len()).filter_map(|_| self.refresh_one()).collect();
                messages.push(Message::Response(match guarded(|| self.answer(&method, params)) {
                    Ok(result) => Response { id, response_result: Ok(result) },
                    Err((code, cause)) => Response::new_err(id, code as i32, cause),
                }));
                messages
            }
            Message::Notification(Notification { method, params }) if self.phase == Phase::Running => {
                let reply = guarded(|| self.take_note(&method, params));
                Vec::from_iter(reply.unwrap_or_else(|(_, cause)| Some(log(format!("{method}: {cause}")))))
            }
            _ => Vec::new(),
        }
    }

    fn answer(&mut self, method: &str, params: Value) -> Result<Value, Failure> {
        match (&self.phase, method) {
            (Phase::Starting, "initialize") => Ok(self.initialize(&params["capabilities"])),
            (Phase::Starting, _) => Err((ErrorCode::ServerNotInitialized, "send `initialize` first".into())),
            (Phase::ShutDown, _) => Err((ErrorCode::InvalidRequest, "the server is shut down".into())),
            (_, "initialize") => Err((ErrorCode::InvalidRequest, "the server is initialized already".into())),
            (_, "shutdown") => {
                self.phase = Phase::ShutDown;
                Ok(Value::Null)
            }
            (_, "textDocument/codeAction") => {
                let params: CodeActionParams = read(params)?;
                Ok(self.ask(&params.text_document, |view| actions::offered(view, &params)))
            }
            (_, "textDocument/hover") => {
                let params: TextDocumentPositionParams = read(params)?;
                Ok(self.ask(&params.text_document, |view| hover::at(view, params.position)))
            }
            (_, "textDocument/definition") => {
                let params: TextDocumentPositionParams = read(params)?;
                Ok(self.ask(&params.text_document, |view| definition::at(view, params.position)))
            }
            (_, "textDocument/inlayHint") => {
                let params: InlayHintParams = read(params)?;
                Ok(self.ask(&params.text_document, |view| schedule::hints(view, params.range)))
            }
            _ => Err((ErrorCode::MethodNotFound, format!("wflint does not answer `{method}`"))),
        }
    }

    /// Reads only what it needs, so that an oddity elsewhere in a client's capabilities does no harm.
    fn initialize(&mut self, client: &Value) -> Value {
        self.phase = Phase::Running;
        self.encoding = Encoding::choose(&client["general"]["positionEncodings"]);
        self.client_can_watch = client["workspace"]["didChangeWatchedFiles"]["dynamicRegistration"] == true;
        capabilities::announce(self.encoding)
    }

    /// Null for a file that is not open, or not ours.
    fn ask<T: Serialize>(&self, about: &TextDocumentIdentifier, handler: impl FnOnce(&View) -> T) -> Value {
        let document = self.documents.get(&about.uri);
        json!(document.and_then(|document| View::with(
            document,
            &self.documents,
            &self.options,
            self.encoding,
            handler
        )))
    }

    fn take_note(&mut self, method: &str, params: Value) -> Result<Option<Message>, Failure> {
        match method {
            "initialized" if self.client_can_watch => return Ok(Some(capabilities::watch_files().into())),
            "textDocument/didOpen" => {
                let opened = self.documents.open(read::<DidOpenTextDocumentParams>(params)?.text_document);
                self.invalidate(opened);
            }
            "textDocument/didChange" => {
                let changed = self.documents.change(read(params)?, self.encoding);
                self.invalidate(changed);
            }
            "textDocument/didSave" | "workspace/didChangeWatchedFiles" => self.invalidate(None),
            "textDocument/didClose" => {
                let closed = self.documents.close(&read::<DidCloseTextDocumentParams>(params)?.text_document.uri);
                self.invalidate(None);
                let shown = closed.filter(|document| document.published.is_some());
                return Ok(shown.map(|document| publish(document.uri, Vec::new(), None)));
            }
            _ => {}
        }
        Ok(None)
    }

    /// Rules look at callers, callees, neighbours and the config, so any file may bear on any other.
    fn invalidate(&mut self, edited: Option<PathBuf>) {
        let others = self.documents.0.keys().filter(|&path| Some(path) != edited.as_ref()).cloned();
        self.stale = edited.iter().cloned().chain(others).collect();
        self.edits += 1;
        if self.edits.is_multiple_of(EDITS_PER_SHELLCHECK_CACHE) {
            self.options.shellcheck = ShellCheck::default();
        }
    }

    /// Lints the next stale file, and gives its diagnostics unless the client has them already.
    pub fn refresh_one(&mut self) -> Option<Message> {
        let path = self.stale.pop_front()?;
        let document = self.documents.0.get(&path)?;
        let found =
            guarded(|| Ok(View::with(document, &self.documents, &self.options, self.encoding, diagnostics::all)))
                .unwrap_or_else(|(_, cause)| Some(vec![diagnostics::failure(&cause)]));
        // A file that has ceased to be ours loses its diagnostics.
        let found = found.or(document.published.as_ref().map(|_| Vec::new()))?;
        let document = self.documents.0.get_mut(&path)?;
        let previous = document.published.replace((document.version, found.clone()));
        (previous != document.published).then(|| publish(document.uri.clone(), found, Some(document.version)))
    }
}

/// A panic costs one answer, not the user's session.
fn guarded<T>(work: impl FnOnce() -> Result<T, Failure>) -> Result<T, Failure> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| {
        Err((ErrorCode::InternalError, "wflint failed; this is a bug, so please report it with the file".into()))
    })
}

fn read<T: DeserializeOwned>(params: Value) -> Result<T, Failure> {
    serde_json::from_value(params).map_err(|error| (ErrorCode::InvalidParams, error.to_string()))
}

fn publish(uri: Uri, diagnostics: Vec<Diagnostic>, version: Option<i32>) -> Message {
    let params = PublishDiagnosticsParams::new(uri, diagnostics, version);
    Notification::new("textDocument/publishDiagnostics".into(), params).into()
}

fn log(message: String) -> Message {
    Notification::new("window/logMessage".into(), LogMessageParams { typ: MessageType::ERROR, message }).into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_an_internal_error() {
        assert!(matches!(guarded::<()>(|| panic!("a bug")), Err((ErrorCode::InternalError, _))));
    }
}
