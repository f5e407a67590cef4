//! `wflint history`

use super::Status;
use super::arguments::Common;

#[derive(clap::Args)]
pub(super) struct History {}

pub(super) fn run(_: History, _: &Common) -> Result<Status, String> {
    Err("`history` is not built yet".into())
}
