//! `wflint schedule`

use super::Status;
use super::arguments::Common;

#[derive(clap::Args)]
pub(super) struct Schedule {}

pub(super) fn run(_: Schedule, _: &Common) -> Result<Status, String> {
    Err("`schedule` is not built yet".into())
}
