//! Gathers the cron entries of a run's files.

use std::sync::Arc;

use super::Entry;
use crate::engine::{Batch, Home, Plan};
use crate::project::{Project, Workspace};
use crate::source::Source;

#[derive(Default)]
pub struct Survey {
    /// By path and line.
    pub entries: Vec<Entry>,
    /// The paths of files whose entries may be incomplete, because of a YAML syntax error.
    pub damaged: Vec<String>,
    /// Why files could not be read.
    pub errors: Vec<String>,
}

impl Survey {
    pub fn of(plan: &Plan, workspace: &Workspace) -> Self {
        let mut whole = Self::default();
        plan.for_each_batch(
            workspace,
            |Batch { home, project, targets, .. }| {
                let mut part = Self::default();
                for (path, index, target) in targets.iter().filter(|(.., target)| target.only_about.is_empty()) {
                    match home.discovery.read(target, workspace) {
                        Ok(source) => part.add(&source, path, (*index, home), project),
                        Err(error) => part.errors.push(format!("cannot read {path}: {error}")),
                    }
                }
                part
            },
            |part| {
                whole.entries.extend(part.entries);
                whole.damaged.extend(part.damaged);
                whole.errors.extend(part.errors);
            },
        );
        whole
    }

    pub(super) fn add(&mut self, source: &Arc<Source>, path: &str, (index, home): (usize, &Home), project: &Project) {
        // Most files have no schedule, and need not be parsed.
        let may_have_entries = memchr::memmem::find(source.text().as_bytes(), b"cron").is_some();
        let Some(file) = Some(source).filter(|_| may_have_entries).and_then(|source| project.parse(source)) else {
            return;
        };
        self.damaged.extend(file.document.is_damaged.then(|| path.to_owned()));
        self.entries.extend(Entry::all_in(file, path, index, project, &home.setup.settings));
    }
}
