//! Finds the files of a run, and hands them to threads in batches that share a repository.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::parallel::for_each_in_order;
use super::{Options, Setup};
use crate::project::{Discovery, Project, Target, Workspace, git};

/// This many files of a repository are parsed once between them, and freed together.
const FILES_PER_PROJECT: usize = 128;
/// Below this many files, starting a thread costs more than it saves.
const MIN_FILES_FOR_THREADS: usize = 12;

pub struct Request {
    pub paths: Vec<PathBuf>,
    pub changed_since: Option<String>,
    pub threads: usize,
}

/// A repository of the run, with its config and baseline.
pub struct Home {
    pub discovery: Discovery,
    pub setup: Setup,
}

/// What is to be linted.
pub struct Plan {
    pub homes: Vec<Home>,
    /// Sorted as reports show them: each file's displayed path, its home's index, and the file.
    pub targets: Vec<(String, usize, Target)>,
    /// What kept a path or a repository out.
    pub errors: Vec<String>,
    threads: usize,
}

/// Some files of one repository, for one thread.
pub struct Batch<'a> {
    pub home: &'a Home,
    pub project: Arc<Project<'a>>,
    pub targets: &'a [(String, usize, Target)],
    /// The targets of all the batches with this project, and how many of them have been claimed.
    neighbours: &'a [(String, usize, Target)],
    claimed: Arc<AtomicUsize>,
}

impl Batch<'_> {
    /// Deals out the targets of all the batches with this project between the threads that ask.
    pub(super) fn claim(&self) -> impl Iterator<Item = &Target> {
        std::iter::from_fn(|| self.neighbours.get(self.claimed.fetch_add(1, Ordering::Relaxed)))
            .map(|(.., target)| target)
    }
}

impl Plan {
    pub fn new(request: &Request, options: &Options, workspace: &Workspace) -> Self {
        let (found, errors) = Discovery::find(&request.paths, &options.cwd, workspace);
        let mut plan = Plan { homes: Vec::new(), targets: Vec::new(), errors, threads: request.threads };
        let mut prepared = Vec::new();
        for_each_in_order(
            &found,
            request.threads,
            |discovery| prepare(discovery, request, options, workspace),
            |result| prepared.push(result),
        );
        for (discovery, result) in found.into_iter().zip(prepared) {
            match result {
                Ok((setup, targets)) => {
                    plan.targets.extend(targets.into_iter().map(|(path, target)| (path, plan.homes.len(), target)));
                    plan.homes.push(Home { discovery, setup });
                }
                Err(error) if plan.errors.contains(&error) => {}
                Err(error) => plan.errors.push(error),
            }
        }
        plan.targets.sort_by(|a, b| a.0.cmp(&b.0));
        plan.targets.dedup_by(|a, b| a.0 == b.0);
        plan
    }

    /// A small run takes its batches one at a time, so each may start processes on every core.
    pub(super) fn cores_per_batch(&self) -> usize {
        if self.targets.len() < MIN_FILES_FOR_THREADS { self.threads } else { 1 }
    }

    /// Calls `work` on each batch of targets, and `take` on the results in order, as [`for_each_in_order`] does.
    pub fn for_each_batch<R: Send, Spent: Send>(
        &self,
        workspace: &Workspace,
        work: impl Fn(&Batch) -> R + Sync,
        take: impl FnMut(R) -> Spent,
    ) {
        let threads = self.threads / self.cores_per_batch();
        // Files that share a project are handed out in batches that shrink toward the end, so that the threads end together.
        let (mut batches, mut left) = (Vec::new(), self.targets.len());
        let of_homes = self.targets.chunk_by(|a, b| a.1 == b.1);
        for mut files in of_homes.flat_map(|of_one_home| of_one_home.chunks(FILES_PER_PROJECT)) {
            let home = &self.homes[files[0].1];
            let project = Arc::new(Project::new(&home.discovery.repository, workspace));
            let (neighbours, claimed) = (files, Arc::default());
            while !files.is_empty() {
                let size = if threads > 1 { left.div_ceil(threads * 4).min(files.len()) } else { files.len() };
                let (project, claimed) = (Arc::clone(&project), Arc::clone(&claimed));
                batches.push(Batch { home, project, targets: &files[..size], neighbours, claimed });
                (files, left) = (&files[size..], left - size);
            }
        }
        for_each_in_order(batches, threads, |batch| work(&batch), take);
    }
}

fn prepare(
    discovery: &Discovery,
    request: &Request,
    options: &Options,
    workspace: &Workspace,
) -> Result<(Setup, Vec<(String, Target)>), String> {
    let repository = &discovery.repository;
    let setup = Setup::load(repository, workspace, options)?;
    let mut targets = discovery
        .targets(workspace)
        .map_err(|error| format!("cannot read {}: {error}", options.display(&repository.workflows_folder())))?;
    let mut removed = Vec::new();
    if let Some(revision) = &request.changed_since {
        let changed = git::base_commit(&repository.root, revision)
            .and_then(|commit| git::changed_since(&repository.root, &commit));
        let changed: HashSet<PathBuf> =
            changed.map_err(|cause| format!("--changed-since in {}: {cause}", options.display(&repository.root)))?;
        targets.retain(|target| changed.contains(&target.path));
        removed.extend(changed.into_iter().filter(|path| !workspace.exists(path)));
    }
    if !discovery.is_whole() || request.changed_since.is_some() {
        let users = discovery
            .users_of(targets.iter().map(|target| &target.path).chain(&removed).map(PathBuf::as_path), workspace);
        targets.extend(users);
    }
    if !setup.settings.excluded.is_empty() {
        targets.retain(|target| !setup.settings.excludes(&repository.name_of(&target.path)));
    }
    Ok((setup, targets.into_iter().map(|target| (options.display(&target.path), target)).collect()))
}
