//! What the server tells a client about itself.

use lsp_server::Request;
use lsp_types::CodeActionKind;
use serde_json::{Value, json};

use super::actions::FIX_ALL;
use super::positions::Encoding;

/// The answer to `initialize`.
pub(super) fn announce(encoding: Encoding) -> Value {
    json!({
        "serverInfo": {"name": "wflint", "version": env!("CARGO_PKG_VERSION")},
        "capabilities": {
            "positionEncoding": encoding.kind(),
            // With the whole text in each change, a lost message is made good by the next.
            "textDocumentSync": {"openClose": true, "change": lsp_types::TextDocumentSyncKind::FULL, "save": true},
            "codeActionProvider": {"codeActionKinds": [CodeActionKind::QUICKFIX, FIX_ALL]},
            "hoverProvider": true,
            "inlayHintProvider": true,
            "definitionProvider": true,
        },
    })
}

/// Asks to hear when a checkout or another program changes a file that open files may depend on.
pub(super) fn watch_files() -> Request {
    let patterns = ["**/.github/**/*.{yml,yaml,json}", "**/action.{yml,yaml}"];
    let registration = json!({
        "id": "watch",
        "method": "workspace/didChangeWatchedFiles",
        "registerOptions": {"watchers": patterns.map(|pattern| json!({"globPattern": pattern}))},
    });
    Request::new(0.into(), "client/registerCapability".into(), json!({"registrations": [registration]}))
}
