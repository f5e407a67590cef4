//! The command line.

mod arguments;
mod check;
mod completions;
mod console;
mod history;
mod progress;
mod reports;
mod schedule;

use std::process::ExitCode;

use self::arguments::{Arguments, Command};
use crate::output::pages;
use crate::rules;

/// How a command ends, from best to worst.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    Clean,
    /// Something at or above `--fail-on` remains, or an editor left without a `shutdown`.
    Findings,
    /// The job could not be done, or not all of it.
    Failed,
}

pub fn main() -> ExitCode {
    // The engine catches a panic and names the file; its message may quote that file.
    std::panic::set_hook(Box::new(|panic| console::complain(&format!("internal error: {panic}"))));
    let status = run(Arguments::read()).unwrap_or_else(|message| {
        console::complain(&message);
        Status::Failed
    });
    ExitCode::from(status as u8)
}

fn run(arguments: Arguments) -> Result<Status, String> {
    let common = arguments.common;
    match arguments.command.unwrap_or(Command::Check(arguments.check)) {
        Command::Check(check) => check::run(check, &common),
        Command::Schedule(schedule) => schedule::run(schedule, &common),
        Command::History(history) => history::run(history, &common),
        Command::Lsp { .. } => crate::lsp::serve(common.options()?, common.now.is_some())
            .map(|is_orderly| if is_orderly { Status::Clean } else { Status::Findings }),
        Command::Completions(completions) => completions::run(completions, &common),
        Command::Explain { rule } => {
            console::print(&pages::page(rules::named(&rule).ok_or_else(|| rules::unknown(&rule))?))
        }
        Command::Rules { format } => {
            console::print(&if format == "json" { pages::table_as_json() } else { pages::table() })
        }
    }
}
