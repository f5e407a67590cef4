//! The questions that only git can answer.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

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
