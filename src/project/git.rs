//! The questions that only git can answer.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use jiff::Timestamp;

/// Runs git in `folder` and gives its output, or its complaint.
pub fn run(folder: &Path, arguments: &[&str]) -> Result<String, String> {
    // A checkout's own config must not make a read-only question start a program.
    let output = Command::new("git")
        .args(["-c", "core.fsmonitor=false", "-C"])
        .arg(folder)
        .args(arguments)
        .stdin(Stdio::null())
        .output();
    let output = output.map_err(|error| format!("cannot run git: {error}"))?;
    if output.status.success() {
        Ok(String::from_utf8_lossy(&output.stdout).into_owned())
    } else {
        Err(String::from_utf8_lossy(&output.stderr).lines().next().unwrap_or("git failed").to_owned())
    }
}

/// The commit to compare with: where `HEAD` left `revision`, or `revision` itself in a clone too shallow to tell.
pub fn base_commit(root: &Path, revision: &str) -> Result<String, String> {
    let commit = run(root, &["rev-parse", "--verify", "--end-of-options", &format!("{revision}^{{commit}}")]).map_err(
        |cause| format!("cannot find the revision `{revision}` ({cause}); in a shallow clone, fetch it first"),
    )?;
    let base = run(root, &["merge-base", commit.trim(), "HEAD"]).unwrap_or(commit);
    Ok(base.trim().to_owned())
}

/// The files under `root` that differ from `commit`: edited, added, removed or not yet tracked.
pub fn changed_since(root: &Path, commit: &str) -> Result<HashSet<PathBuf>, String> {
    let tracked = run(
        root,
        &["diff", "--name-only", "--no-renames", "--no-ext-diff", "--relative", "-z", commit, "--", "*.yml", "*.yaml"],
    )?;
    let untracked = run(root, &["ls-files", "--others", "--exclude-standard", "-z", "--", "*.yml", "*.yaml"])?;
    Ok(tracked
        .split_terminator('\0')
        .chain(untracked.split_terminator('\0'))
        .map(|name| super::paths::normalize(&root.join(name)))
        .collect())
}

/// The text that the file `name`, a path from `root`, had in `commit`; `None` if it was not there.
pub fn file_at(root: &Path, commit: &str, name: &str) -> Result<Option<String>, String> {
    run(root, &["cat-file", "blob", &format!("{commit}:./{name}")]).map(Some).or_else(|cause| {
        let listed = run(root, &["--literal-pathspecs", "ls-tree", commit, "--", name])?;
        if listed.is_empty() { Ok(None) } else { Err(cause) }
    })
}

/// A branch, local or of `origin`, or a detached `HEAD`.
pub struct Tip {
    /// In full, as in `refs/heads/main`.
    pub name: String,
    /// The branch that a symbolic name stands for; otherwise empty.
    pub target: String,
    pub commit: String,
    pub committed: Timestamp,
    pub is_checked_out: bool,
}

/// The local branches, those of `origin` that may be its default, and `HEAD` if it is detached.
pub fn tips(root: &Path) -> Result<Vec<Tip>, String> {
    let read = |line: &str| {
        let [head, name, target, commit, seconds] = line.split('\0').collect::<Vec<_>>()[..] else { return None };
        let committed = Timestamp::from_second(seconds.parse().ok()?).ok()?;
        let (name, target, commit) = (name.into(), target.into(), commit.into());
        Some(Tip { name, target, commit, committed, is_checked_out: head == "*" })
    };
    let format = "--format=%(HEAD)%00%(refname)%00%(symref)%00%(objectname)%00%(committerdate:unix)";
    let [head, main, master] = ["refs/remotes/origin/HEAD", "refs/remotes/origin/main", "refs/remotes/origin/master"];
    let branches = run(root, &["for-each-ref", format, "refs/heads", head, main, master])?;
    let mut tips: Vec<Tip> = branches.lines().filter_map(read).collect();
    if !tips.iter().any(|tip| tip.is_checked_out) {
        let detached = run(root, &["log", "-1", "--no-show-signature", "--format=*%x00HEAD%x00%x00%H%x00%ct"])?;
        tips.extend(read(detached.trim_end()));
    }
    Ok(tips)
}
