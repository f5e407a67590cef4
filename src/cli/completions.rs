//! `wflint completions`

use super::Status;
use super::arguments::Common;

#[derive(clap::Args)]
pub(super) struct Completions {}

pub(super) fn run(_: Completions, _: &Common) -> Result<Status, String> {
    Err("`completions` is not built yet".into())
}
