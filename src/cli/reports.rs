//! What `schedule` and `history` share: their files, the viewer's zone and the terminal.

use std::env;
use std::path::PathBuf;

use super::arguments::Common;
use super::{Status, console};
use crate::cron::Zone;
use crate::engine::{Options, Plan, Request};
use crate::output::reports::Terminal;
use crate::project::Workspace;
use crate::text::phrase::Code;

pub(super) fn parse_zone(name: &str) -> Result<Zone, String> {
    Zone::named(name).ok_or_else(|| match Zone::suggest(name) {
        Some(meant) => format!("this is no IANA time zone; did you mean {}?", Code(&meant)),
        None => "write an IANA time zone, such as Europe/Berlin".into(),
    })
}

pub(super) fn plan(paths: &[PathBuf], common: &Common, options: &Options, workspace: &Workspace) -> Plan {
    Plan::new(&Request { paths: paths.to_vec(), changed_since: None, threads: common.threads() }, options, workspace)
}

/// The zone that was asked for, or the one in the config of the run's only repository, or the machine's.
pub(super) fn viewer(asked_for: Option<Zone>, plan: &Plan) -> Zone {
    let configured = || plan.homes.first().filter(|_| plan.homes.len() == 1)?.setup.settings.timezone.clone();
    asked_for.or_else(configured).unwrap_or_else(Zone::system)
}

/// Says which files were left out, wholly or in part.
pub(super) fn tell_of_files(plan: &Plan, errors: &[String], damaged: &[String]) -> Status {
    plan.errors.iter().chain(errors).for_each(|error| console::complain(error));
    for path in damaged {
        console::complain(&format!("{path} is not valid YAML, so GitHub runs none of it; `wflint check` shows why"));
    }
    if plan.errors.is_empty() && errors.is_empty() { Status::Clean } else { Status::Failed }
}

pub(super) fn terminal(common: &Common) -> Terminal {
    let declared = env::var("COLUMNS").ok().and_then(|columns| columns.parse().ok()).filter(|&columns| columns > 0);
    let measured = || ::console::Term::stdout().size_checked().map(|(_, columns)| columns);
    Terminal { has_colour: common.has_colour(), width: declared.or_else(measured).map(usize::from) }
}
