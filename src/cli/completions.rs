//! `wflint completions`

use clap::builder::PossibleValuesParser;
use clap::{Arg, Command, CommandFactory};
use clap_complete::Shell;

use super::arguments::{Arguments, Common};
use super::{Status, console};
use crate::rule::Group;
use crate::rules;

const EXAMPLES: &str = "\
Examples:
  eval \"$(wflint completions bash)\"                                in ~/.bashrc
  eval \"$(wflint completions zsh)\"                                 in ~/.zshrc, after compinit
  wflint completions fish | source                                 in config.fish
  wflint completions powershell | Out-String | Invoke-Expression   in $PROFILE";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Completions {
    /// The shell that will read the script
    shell: Shell,
}

pub(super) fn run(completions: Completions, _: &Common) -> Result<Status, String> {
    let mut script = Vec::new();
    let mut command = Arguments::command();
    // The commands get their options only now.
    command.build();
    clap_complete::generate(completions.shell, &mut with_rule_ids(command), "wflint", &mut script);
    console::print(&String::from_utf8_lossy(&script))
}

/// The real parser does not list the ids, because they would swamp `--help`.
fn with_rule_ids(command: Command) -> Command {
    let ids = || rules::all().map(|rule| rule.id);
    let list_ids = |argument: Arg| match argument.get_id().as_str() {
        "rule" => argument.value_parser(PossibleValuesParser::new(ids())),
        "select" | "ignore" => {
            argument.value_parser(PossibleValuesParser::new(Group::ALL.map(Group::name).into_iter().chain(ids())))
        }
        _ => argument,
    };
    command.mut_args(list_ids).mut_subcommands(with_rule_ids)
}
