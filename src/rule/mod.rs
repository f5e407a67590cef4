//! What a rule is: metadata, and functions that the engine calls on parts of a file.

mod context;
pub mod fixes;

pub use context::{Context, Findings};

use crate::cron::Cron;
use crate::diagnostic::Severity;
use crate::model::{Job, ScheduleEntry, Step, Workflow};
use crate::schema::Site;
use crate::shell::Script;

/// What every rule's file imports.
pub mod prelude {
    pub use super::Hook::*;
    pub use super::{Context, Findings, Group, Rule};
    pub use crate::diagnostic::Applicability::{Safe, Unsafe};
    pub use crate::diagnostic::Severity::{Error, Note, Warning};
    pub use crate::model::{Job, ScheduleEntry, Step, Workflow};
    pub(crate) use crate::rule::rule;
    pub use crate::source::Span;
    pub use crate::text::phrase::Code;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Group {
    Core,
    Schedule,
    Reliability,
    Validity,
    Security,
}

impl Group {
    pub const ALL: [Group; 5] = [Group::Core, Group::Schedule, Group::Reliability, Group::Validity, Group::Security];

    pub fn name(self) -> &'static str {
        ["core", "schedule", "reliability", "validity", "security"][self as usize]
    }
}

pub enum Hook {
    OnFile(fn(&Context, &mut Findings)),
    OnWorkflow(fn(&Workflow, &Context, &mut Findings)),
    /// Each cron entry that is valid and not too frequent.
    OnCron(fn(&ScheduleEntry, &Cron, &Context, &mut Findings)),
    OnJob(fn(&Job, &Context, &mut Findings)),
    /// Each step, of a job or of a composite action.
    OnStep(fn(&Step, &Context, &mut Findings)),
    /// Each script that bash or sh runs.
    OnScript(fn(&Script, &Step, &Context, &mut Findings)),
    /// Each scalar that holds expressions.
    OnExpressions(fn(&Site, &Context, &mut Findings)),
}

pub struct Rule {
    pub id: &'static str,
    pub group: Group,
    /// What it reports unless a finding says otherwise.
    pub severity: Severity,
    /// `rules/<id>.md`
    pub page: &'static str,
    pub hooks: &'static [Hook],
}

/// Declares a rule. Its page is embedded: no page, no build.
macro_rules! rule {
    ($id:literal, $group:ident, $severity:ident, [$($hook:expr),*]) => {
        Rule {
            id: $id,
            group: Group::$group,
            severity: $severity,
            page: include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/rules/", $id, ".md")),
            hooks: &[$($hook),*],
        }
    };
}
pub(crate) use rule;

impl Rule {
    /// The page's first paragraph, which is one line.
    pub fn summary(&self) -> &'static str {
        self.page.lines().nth(2).unwrap_or_default()
    }

    /// The text under one of the page's `## ` headings.
    pub fn section(&self, heading: &str) -> Option<&'static str> {
        self.page
            .split("\n## ")
            .find_map(|section| section.strip_prefix(heading)?.strip_prefix(['\n', '\r']))
            .map(str::trim)
    }

    pub fn has_fix(&self) -> bool {
        self.section("Fix").is_some()
    }
}
