//! What a clone tells of whether its schedules fire at all.

use std::path::Path;

use jiff::{SignedDuration, Timestamp};

use crate::project::git::{self, Tip};

/// GitHub disables a public repository's scheduled workflows after this many days without activity.
pub const QUIET_DAYS: i64 = 60;

pub struct Checkout {
    /// `None` if `HEAD` is detached.
    pub branch: Option<String>,
    /// What `origin/HEAD` names or, failing that, `main` or `master` if there is one.
    pub default_branch: Option<String>,
    pub is_off_default_branch: bool,
    /// The newest commit of the default branch, or of the checkout if that branch is not known.
    pub last_commit: Timestamp,
}

impl Checkout {
    /// `None` where git cannot tell.
    pub(super) fn at(root: &Path) -> Option<Self> {
        let tips = git::tips(Some(root).filter(|root| root.join(".git").exists())?).ok()?;
        let head = tips.iter().find(|tip| tip.is_checked_out)?;
        let declared = tips.iter().find_map(|tip| tip.target.strip_prefix("refs/remotes/origin/"));
        let usual = || ["main", "master"].into_iter().find(|name| tips.iter().any(|tip| branch_of(tip) == Some(name)));
        let default = declared.or_else(usual);
        let of_default = || tips.iter().filter(|tip| default.is_some() && branch_of(tip) == default);
        let is_on_default = branch_of(head)
            .map_or_else(|| of_default().any(|tip| tip.commit == head.commit), |branch| Some(branch) == default);
        Some(Self {
            branch: branch_of(head).map(str::to_owned),
            default_branch: default.map(str::to_owned),
            is_off_default_branch: default.is_some() && !is_on_default,
            last_commit: of_default().map(|tip| tip.committed).max().unwrap_or(head.committed),
        })
    }

    /// When GitHub would disable the schedules, if the repository is public and nothing happens in it.
    pub fn disabled_at(&self) -> Timestamp {
        self.last_commit.checked_add(SignedDuration::from_hours(QUIET_DAYS * 24)).unwrap_or(Timestamp::MAX)
    }
}

fn branch_of(tip: &Tip) -> Option<&str> {
    let name = if tip.target.is_empty() { &tip.name } else { &tip.target };
    name.strip_prefix("refs/heads/").or_else(|| name.strip_prefix("refs/remotes/origin/"))
}
