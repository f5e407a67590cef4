//! The language server.

use crate::engine::Options;

/// Serves one client on standard input and output. `is_clock_pinned` if `--now` was given.
pub fn serve(_options: Options, _is_clock_pinned: bool) -> Result<(), String> {
    Err("`lsp` is not built yet".into())
}
