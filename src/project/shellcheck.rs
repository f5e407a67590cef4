//! Runs the real ShellCheck, on many scripts at a time.

use std::collections::{HashMap, HashSet};
use std::process::{Command, Stdio};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::{fs, io, thread};

use serde::Deserialize;

const PROGRAM: &str = "shellcheck";
const HOW_TO_INSTALL: &str =
    "install it with `apt install shellcheck`, `brew install shellcheck` or `conda install -c conda-forge shellcheck`";
/// Keeps a command line within every system's limit.
const SCRIPTS_PER_PROCESS: usize = 500;

/// Lines and columns count from 1, in characters.
#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Remark {
    file: String,
    pub line: usize,
    pub column: usize,
    pub end_line: usize,
    pub end_column: usize,
    pub level: String,
    pub code: u32,
    pub message: String,
}

#[derive(Deserialize)]
struct Output {
    comments: Vec<Remark>,
}

#[derive(Default)]
pub struct ShellCheck {
    remarks: Mutex<HashMap<String, Arc<[Remark]>>>,
}

impl ShellCheck {
    fn known(&self) -> MutexGuard<'_, HashMap<String, Arc<[Remark]>>> {
        self.remarks.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Fails, with the way to install it, if ShellCheck does not start.
    pub fn probe() -> Result<(), String> {
        Command::new(PROGRAM).arg("--version").output().map(drop).map_err(|error| describe(&error))
    }

    /// Checks those of `scripts` that have not been checked, in up to `processes` processes at once.
    pub fn check(&self, scripts: HashSet<String>, processes: usize) -> Result<(), String> {
        let scripts: Vec<String> = scripts.into_iter().filter(|script| !self.known().contains_key(script)).collect();
        let share = scripts.len().div_ceil(processes).max(1);
        thread::scope(|scope| {
            let run_all =
                |share: &[String]| share.chunks(SCRIPTS_PER_PROCESS).try_for_each(|scripts| self.run(scripts));
            let workers: Vec<_> = scripts.chunks(share).map(|share| scope.spawn(move || run_all(share))).collect();
            workers
                .into_iter()
                .try_for_each(|worker| worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        })
        .map_err(|error| describe(&error))
    }

    /// What ShellCheck says of a script; nothing if it cannot be run.
    pub fn remarks(&self, script: &str) -> Arc<[Remark]> {
        if !self.known().contains_key(script) {
            let _ = self.run(&[script.to_owned()]);
        }
        self.known().get(script).cloned().unwrap_or_default()
    }

    fn run(&self, scripts: &[String]) -> io::Result<()> {
        let folder = tempfile::tempdir()?;
        let mut command = Command::new(PROGRAM);
        command.args(["--norc", "--format=json1"]).current_dir(folder.path()).stdin(Stdio::null());
        for (index, script) in scripts.iter().enumerate() {
            fs::write(folder.path().join(index.to_string()), script)?;
            command.arg(index.to_string());
        }
        let finished = command.output()?;
        let output: Output = serde_json::from_slice(&finished.stdout)
            .map_err(|_| io::Error::other(String::from_utf8_lossy(&finished.stderr)))?;
        let mut by_script = vec![Vec::new(); scripts.len()];
        for remark in output.comments {
            if let Some(remarks) = remark.file.parse().ok().and_then(|index: usize| by_script.get_mut(index)) {
                remarks.push(remark);
            }
        }
        self.known().extend(scripts.iter().cloned().zip(by_script.into_iter().map(Arc::from)));
        Ok(())
    }
}

fn describe(error: &io::Error) -> String {
    match error.kind() {
        io::ErrorKind::NotFound => {
            format!("ShellCheck was asked for, and `{PROGRAM}` is not on the PATH; {HOW_TO_INSTALL}")
        }
        _ => format!("ShellCheck failed: {error}"),
    }
}
