//! The language server.

mod actions;
mod capabilities;
mod definition;
mod diagnostics;
mod documents;
mod hover;
mod ignore;
mod positions;
mod schedule;
mod server;
mod transport;
mod view;

use std::io;
use std::sync::mpsc::TryRecvError;

use lsp_server::Message;

use self::server::Server;
use crate::engine::Options;

/// Serves one client on standard input and output. `is_clock_pinned` if `--now` was given.
/// Gives false if `exit` came before `shutdown`.
pub fn serve(options: Options, is_clock_pinned: bool) -> Result<bool, String> {
    let inbox = transport::listen();
    let mut server = Server::new(options, is_clock_pinned);
    loop {
        // Linting waits for a lull, so that a burst of keystrokes costs one lint.
        let incoming = match inbox.try_recv() {
            Err(TryRecvError::Empty) if server.has_stale_files() => None,
            received => match received.or_else(|_| inbox.recv()) {
                Ok(incoming) => Some(incoming),
                Err(_) => return Ok(true),
            },
        };
        let sent = match incoming {
            None => transport::send(server.refresh_one()),
            Some(Ok(Message::Notification(notification))) if notification.method == "exit" => {
                return Ok(server.is_shut_down());
            }
            Some(Ok(message)) => transport::send(server.handle(message)),
            Some(Err(malformed)) => malformed.refuse(),
        };
        match sent {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => return Ok(true),
            sent => sent.map_err(|error| format!("cannot write standard output: {error}"))?,
        }
    }
}
