//! What the integration tests share: a repository on disk, the binary, a lint in memory, and snapshots.

#![allow(dead_code, reason = "each test binary uses its own part")]

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;

use wflint::diagnostic::{Applicability, Finding};
use wflint::engine::{Linter, Options, Setup};
use wflint::model::File;
use wflint::project::{Project, Repository, Workspace};
use wflint::source::Source;

pub const NOW: &str = "2027-01-02T00:00:00Z";
pub const WORKFLOW: &str = ".github/workflows/test.yml";

/// A folder that is deleted with the value.
pub struct Repo(tempfile::TempDir);

pub struct Outcome {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Repo {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let repo = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, text)| repo.write(name, text));
        repo
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The binary, in this folder, with the clock pinned.
    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_wflint"));
        command.args(arguments).args(["--now", NOW]).current_dir(self.0.path()).env_remove("CLICOLOR_FORCE");
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Outcome {
        self.pipe(arguments, "")
    }

    pub fn pipe(&self, arguments: &[&str], input: &str) -> Outcome {
        finish(&mut self.command(arguments), input)
    }

    pub fn git(&self, arguments: &[&str]) {
        let identity = ["-c", "user.name=wflint", "-c", "user.email=wflint@example.com", "-c", "commit.gpgsign=false"];
        let outcome = finish(Command::new("git").args(identity).args(arguments).current_dir(self.0.path()), "");
        assert_eq!(outcome.status, 0, "git {arguments:?}: {}", outcome.stderr);
    }
}

pub fn finish(command: &mut Command, input: &str) -> Outcome {
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    // A command that reads nothing closes the pipe early.
    let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Outcome { status: output.status.code().unwrap(), stdout: text(output.stdout), stderr: text(output.stderr) }
}

/// Tests that need a repository's history are skipped where git is absent.
pub fn has_git() -> bool {
    Command::new("git").arg("--version").output().is_ok()
}

/// Calls `act` on the first of `files`, which form a repository that exists only in memory.
pub fn in_memory<T>(files: &[(&str, &str)], act: impl FnOnce(&Linter, &File) -> T) -> T {
    let root = std::env::temp_dir().join("wflint-in-memory");
    let sources = files.iter().map(|(name, text)| Arc::new(Source::new(root.join(name), *text)));
    let workspace = Workspace::with_overlay(sources);
    let (repository, options) =
        (Repository::new(root.clone(), false), Options::new(root.clone(), NOW.parse().unwrap()));
    let setup = Setup::load(&repository, &workspace, &options).unwrap();
    let project = Project::new(&repository, &workspace);
    act(&Linter { project: &project, setup: &setup, options: &options }, project.file(&root.join(files[0].0)).unwrap())
}

/// The findings in the first of `files`.
pub fn lint(files: &[(&str, &str)]) -> Vec<Finding> {
    in_memory(files, |linter, file| linter.lint(file).findings)
}

/// The first of `files` with the findings that are wanted fixed, or why it would be left alone.
pub fn fix(
    files: &[(&str, &str)],
    limit: Applicability,
    is_wanted: impl Fn(&Finding) -> bool,
) -> Result<String, String> {
    in_memory(files, |linter, file| {
        let fixed = linter.fix(file, limit, is_wanted)?;
        Ok(fixed.parsed.as_ref().map_or(file, |parsed| parsed.file()).source.text().to_owned())
    })
}

/// Compares `text` with `snapshots/<name>.snap`.
pub fn snapshot(name: &str, text: &str) {
    let mut settings = insta::Settings::new();
    settings.set_snapshot_path(Path::new(env!("CARGO_MANIFEST_DIR")).join("snapshots"));
    settings.set_prepend_module_to_snapshot(false);
    settings.set_omit_expression(true);
    settings.bind(|| insta::assert_snapshot!(name, text));
}
