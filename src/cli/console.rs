//! Standard output and standard error, and what every command takes from its surroundings.

use std::io::{self, IsTerminal, Write};
use std::num::NonZeroUsize;
use std::path::Path;
use std::{env, fs, thread};

use clap::ColorChoice;
use jiff::Timestamp;

use super::Status;
use super::arguments::Common;
use crate::engine::Options;
use crate::output::safe;
use crate::project::paths;

/// Output is written in pieces of about this size, so that a usual run is one write.
const FLUSH_BYTES: usize = 256 << 10;

/// Says something about the run itself on standard error.
pub(super) fn say(message: &str) {
    let _ = writeln!(io::stderr(), "{}", safe::line(message));
}

pub(super) fn complain(message: &str) {
    say(&format!("wflint: {message}"));
}

pub(super) fn print(text: &str) -> Result<Status, String> {
    let mut sink = Sink::standard_output();
    sink.buffer.push_str(text);
    sink.close().map(|()| Status::Clean)
}

/// Where text goes. After a failed write it takes the rest and drops it, so that fixes and other reports still finish.
pub(super) struct Sink {
    pub buffer: String,
    name: String,
    writer: Box<dyn Write>,
    result: io::Result<()>,
}

impl Sink {
    fn new(name: String, writer: impl Write + 'static) -> Self {
        Self { buffer: String::new(), name, writer: Box::new(writer), result: Ok(()) }
    }

    pub fn standard_output() -> Self {
        Self::new("standard output".into(), io::stdout())
    }

    pub fn standard_error() -> Self {
        Self::new("standard error".into(), io::stderr())
    }

    pub fn file(path: &Path) -> Result<Self, String> {
        let name = path.display().to_string();
        fs::File::create(path)
            .map_err(|error| format!("cannot write {name}: {error}"))
            .map(|file| Self::new(name, file))
    }

    pub fn is_full(&self) -> bool {
        self.buffer.len() >= FLUSH_BYTES
    }

    pub fn flush(&mut self) {
        if self.result.is_ok() {
            self.result = self.writer.write_all(self.buffer.as_bytes()).and_then(|()| self.writer.flush());
        }
        self.buffer.clear();
    }

    /// A reader that has gone away, as `head` does, is no failure.
    pub fn close(mut self) -> Result<(), String> {
        self.flush();
        self.result.or_else(|error| {
            if error.kind() == io::ErrorKind::BrokenPipe {
                Ok(())
            } else {
                Err(format!("cannot write {}: {error}", self.name))
            }
        })
    }
}

impl Common {
    pub fn options(&self) -> Result<Options, String> {
        let cwd = env::current_dir().map_err(|error| format!("cannot tell the working directory: {error}"))?;
        let config = self.config.as_ref().map(|path| paths::normalize(&cwd.join(path)));
        Ok(Options { config, ..Options::new(cwd, self.now.unwrap_or_else(Timestamp::now)) })
    }

    pub fn threads(&self) -> usize {
        self.jobs.or_else(|| thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get)
    }

    pub fn has_colour(&self) -> bool {
        let is_set = |name| env::var_os(name).is_some_and(|value| !value.is_empty());
        match self.color {
            ColorChoice::Always => true,
            ColorChoice::Never => false,
            ColorChoice::Auto => {
                !is_set("NO_COLOR")
                    && (is_set("CLICOLOR_FORCE")
                        || io::stdout().is_terminal() && env::var_os("TERM").is_none_or(|term| term != "dumb"))
            }
        }
    }
}
