//! Messages on standard input and output. The reader is ours, because lsp-server's stops at the first bad message.

use std::io::{self, BufRead, Read, Write};
use std::sync::mpsc::{self, Receiver};
use std::thread;

use lsp_server::{ErrorCode, Message};
use serde_json::{Value, json};

/// A greater length is taken for a garbled header.
const MAX_MESSAGE_BYTES: u64 = 256 << 20;
const MAX_WAITING_MESSAGES: usize = 64;

/// A body that is no request, response or notification.
pub(super) struct Malformed {
    id: Value,
    code: ErrorCode,
    cause: String,
}

/// The client's messages, until it closes standard input.
pub(super) fn listen() -> Receiver<Result<Message, Malformed>> {
    let (sender, receiver) = mpsc::sync_channel(MAX_WAITING_MESSAGES);
    thread::spawn(move || {
        let mut input = io::stdin().lock();
        std::iter::from_fn(|| read_body(&mut input)).try_for_each(|body| sender.send(parse(&body)).ok())
    });
    receiver
}

pub(super) fn send(messages: impl IntoIterator<Item = Message>) -> io::Result<()> {
    messages.into_iter().try_for_each(|message| message.write(&mut io::stdout().lock()))
}

/// Skips whatever precedes the next `Content-Length`, and so finds its feet again after a wrong one.
fn read_body(input: &mut impl BufRead) -> Option<Vec<u8>> {
    let (mut line, mut length) = (Vec::new(), None);
    loop {
        line.clear();
        input.read_until(b'\n', &mut line).ok().filter(|&read| read > 0)?;
        let header = String::from_utf8_lossy(&line).trim().to_ascii_lowercase();
        if let Some((_, value)) = header.rsplit_once("content-length:") {
            length = value.trim().parse().ok().filter(|&length| length <= MAX_MESSAGE_BYTES);
        } else if let Some(length) = length.filter(|_| header.is_empty()) {
            let mut body = Vec::new();
            return input.take(length).read_to_end(&mut body).ok().map(|_| body);
        }
    }
}

fn parse(body: &[u8]) -> Result<Message, Malformed> {
    let body = String::from_utf8_lossy(body);
    serde_json::from_str(&body).map_err(|_| match serde_json::from_str::<Value>(&body) {
        Ok(json) => Malformed {
            id: json["id"].clone(),
            code: ErrorCode::InvalidRequest,
            cause: "this is no request, response or notification".into(),
        },
        Err(error) => Malformed { id: Value::Null, code: ErrorCode::ParseError, cause: error.to_string() },
    })
}

impl Malformed {
    /// lsp-server's responses cannot have the null id that JSON-RPC asks for here.
    pub fn refuse(self) -> io::Result<()> {
        let error = json!({"code": self.code as i32, "message": self.cause});
        let body = json!({"jsonrpc": "2.0", "id": self.id, "error": error}).to_string();
        let mut output = io::stdout().lock();
        write!(output, "Content-Length: {}\r\n\r\n{body}", body.len())?;
        output.flush()
    }
}
