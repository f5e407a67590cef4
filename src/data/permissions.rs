//! The scopes of the job's token.
//!
//! Source: actions/languageservices (`workflow-v1.0.json`), August 2026.

use super::{Words, word_list};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Access {
    None,
    Read,
    Write,
}

impl Access {
    pub fn name(self) -> &'static str {
        match self {
            Access::None => "none",
            Access::Read => "read",
            Access::Write => "write",
        }
    }

    pub fn from_name(name: &str) -> Option<Self> {
        [Access::None, Access::Read, Access::Write].into_iter().find(|access| access.name() == name)
    }
}

pub const SCOPES: Words = Words::new(
    "contents pull-requests id-token issues actions packages security-events artifact-metadata attestations checks \
     code-quality copilot-requests deployments discussions drives models pages repository-projects statuses \
     vulnerability-alerts",
);

/// The levels that a scope can be given.
pub fn levels(scope: &str) -> Words {
    match scope {
        "id-token" | "copilot-requests" => word_list!("write none"),
        "models" | "vulnerability-alerts" => word_list!("read none"),
        _ => word_list!("read write none"),
    }
}
