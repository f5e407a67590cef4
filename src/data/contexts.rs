//! The contexts, and the properties of those that are the same in every workflow.
//!
//! Source: actions/languageservices (`context-providers/descriptions.json`) and actions/runner
//! (`GitHubContext.cs`, `JobContext.cs`), August 2026.

use super::Words;

/// A set of contexts, and of the functions that only some keys allow.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Contexts(u16);

const NAMES: [&str; 12] =
    ["github", "inputs", "vars", "needs", "strategy", "matrix", "secrets", "steps", "job", "runner", "env", "jobs"];

impl Contexts {
    pub const NONE: Self = Self(0);
    pub const GITHUB: Self = Self(1);
    pub const INPUTS: Self = Self(1 << 1);
    pub const VARS: Self = Self(1 << 2);
    pub const NEEDS: Self = Self(1 << 3);
    pub const STRATEGY: Self = Self(1 << 4);
    pub const MATRIX: Self = Self(1 << 5);
    pub const SECRETS: Self = Self(1 << 6);
    pub const STEPS: Self = Self(1 << 7);
    pub const JOB: Self = Self(1 << 8);
    pub const RUNNER: Self = Self(1 << 9);
    pub const ENV: Self = Self(1 << 10);
    pub const JOBS: Self = Self(1 << 11);
    pub const HASH_FILES: Self = Self(1 << 12);
    pub const STATUS_FUNCTIONS: Self = Self(1 << 13);
    pub const ALL: Self = Self(u16::MAX);

    pub const fn of(parts: &[Self]) -> Self {
        match parts {
            [] => Self::NONE,
            [first, rest @ ..] => Self(first.0 | Self::of(rest).0),
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        NAMES.iter().position(|known| known.eq_ignore_ascii_case(name)).map(|bit| Self(1 << bit))
    }

    pub fn has(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }

    pub fn names(self) -> impl Iterator<Item = &'static str> {
        NAMES.into_iter().enumerate().filter(move |(bit, _)| self.0 & 1 << bit != 0).map(|(_, name)| name)
    }
}

/// An object whose properties are all known.
#[derive(Debug)]
pub struct Record {
    pub text: Words,
    pub booleans: Words,
    /// Numbers, and values whose type we do not rely on.
    pub others: Words,
}

impl Record {
    pub fn names(&self) -> impl Iterator<Item = &'static str> + Clone + use<> {
        self.text.iter().chain(self.booleans.iter()).chain(self.others.iter())
    }
}

pub static GITHUB: Record = Record {
    text: Words::new(
        "ref event_name workflow sha repository token head_ref run_id ref_name workspace actor repository_owner \
         action action_path action_ref action_repository action_status actor_id api_url artifacts artifacts_list \
         base_ref env event_path graphql_url job output path ref_type repository_id repository_owner_id \
         repositoryUrl repository_visibility retention_days run_attempt run_number secret_source server_url state \
         step_summary triggering_actor workflow_ref workflow_sha job_workflow_sha artifact_cache_size_limit",
    ),
    booleans: Words::new("ref_protected"),
    others: Words::new("event"),
};

pub static RUNNER: Record = Record {
    text: Words::new("os arch name temp tool_cache debug environment workspace"),
    booleans: Words::new(""),
    others: Words::new(""),
};

pub static JOB: Record = Record {
    text: Words::new("status workflow_ref workflow_sha workflow_repository workflow_file_path"),
    booleans: Words::new(""),
    others: Words::new("container services check_run_id"),
};

pub static CONTAINER: Record =
    Record { text: Words::new("id network"), booleans: Words::new(""), others: Words::new("") };

pub static SERVICE: Record =
    Record { text: Words::new("id network"), booleans: Words::new(""), others: Words::new("ports") };

pub static STRATEGY: Record = Record {
    text: Words::new(""),
    booleans: Words::new("fail-fast"),
    others: Words::new("job-index job-total max-parallel"),
};

/// The values of `steps.*.outcome`, `needs.*.result` and their like.
pub const RESULTS: Words = Words::new("success failure cancelled skipped");
