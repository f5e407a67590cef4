//! What a file can ask of its repository. Other files are parsed on first need, and once.

use std::collections::HashSet;
use std::ffi::OsString;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock, PoisonError};

use elsa::sync::FrozenMap;

use super::repository::{Repository, Survey, manifest_in};
use super::workspace::Workspace;
use crate::model::{File, FileKind, Job, Parsed, Step, Uses};
use crate::source::{Source, Span};

/// GitHub follows reusable workflows, and composite actions, this many levels deep.
pub const MAX_CALL_DEPTH: usize = 10;
/// Rules read a called file anew for each call, so this bounds its [`Project::weight`] times the calls before.
const CALL_BUDGET: usize = 10_000_000;
/// A survey of a repository with more workflows than this does not keep what it parses.
const MAX_KEPT: usize = 256;

pub enum Lookup<'a> {
    Found(&'a File<'a>),
    /// Nothing is at this path of the repository.
    Absent(PathBuf),
    /// Remote, unreadable, out of the repository or past the budget.
    Unknown,
}

impl<'a> Lookup<'a> {
    pub fn found(self) -> Option<&'a File<'a>> {
        match self {
            Lookup::Found(file) => Some(file),
            _ => None,
        }
    }
}

/// A place that a survey found.
#[derive(Clone)]
pub struct Mention {
    pub source: Arc<Source>,
    pub span: Span,
}

/// Keeps the files that it has parsed. Threads may share it.
pub struct Project<'a> {
    pub repository: &'a Repository,
    pub workspace: &'a Workspace,
    /// By path, as text: a `Path` is slow to hash.
    parsed: FrozenMap<OsString, Box<OnceLock<Outcome>>>,
    /// By the path as a `uses:` writes it.
    destinations: FrozenMap<String, Box<Option<Destination>>>,
}

/// `None` for a file that cannot be read.
type Outcome = Result<Option<Parsed>, Panicked>;

struct Panicked;

/// Where a local `uses:` leads.
struct Destination {
    path: PathBuf,
    /// The action's file, if that is an action's folder.
    manifest: OnceLock<Option<PathBuf>>,
    /// Its weight as a workflow, and as an action.
    weights: [OnceLock<usize>; 2],
}

impl<'a> Project<'a> {
    pub fn new(repository: &'a Repository, workspace: &'a Workspace) -> Self {
        Self { repository, workspace, parsed: FrozenMap::new(), destinations: FrozenMap::new() }
    }

    /// The parsed form of a file that the workspace has given out.
    pub fn parse(&self, source: &Arc<Source>) -> Option<&File<'_>> {
        self.parse_once(source.path(), || Some(Arc::clone(source)))
    }

    pub fn file(&self, path: &Path) -> Option<&File<'_>> {
        self.parse_once(path, || self.repository.read(path, self.workspace).ok())
    }

    /// Calls `read` only if the file has not been asked for before.
    pub fn parse_once(&self, path: &Path, read: impl FnOnce() -> Option<Arc<Source>>) -> Option<&File<'_>> {
        let slot = self.parsed.get(path.as_os_str()).unwrap_or_else(|| self.parsed.insert(path.into(), Box::default()));
        // A panic is printed once, and then fails each reader of the file.
        let parse = || catch_unwind(AssertUnwindSafe(|| read().map(Parsed::of))).map_err(|_| Panicked);
        let Ok(parsed) = slot.get_or_init(parse) else { resume_unwind(Box::new(Panicked)) };
        parsed.as_ref().map(Parsed::file)
    }

    fn destination(&self, uses: &Uses) -> Option<&Destination> {
        let written = uses.local_path()?;
        let destination = self.destinations.get(written).unwrap_or_else(|| {
            let destination = self.repository.resolve(written).map(|path| Destination {
                path,
                manifest: OnceLock::new(),
                weights: Default::default(),
            });
            self.destinations.insert(written.to_owned(), Box::new(destination))
        });
        destination.as_ref()
    }

    /// The local workflow that a job's `uses:` names.
    pub fn workflow_at(&self, uses: &Uses) -> Lookup<'_> {
        self.follow(uses, FileKind::Workflow)
    }

    /// The local action that a step's `uses:` names.
    pub fn action_at(&self, uses: &Uses) -> Lookup<'_> {
        self.follow(uses, FileKind::Action)
    }

    fn follow(&self, uses: &Uses, kind: FileKind) -> Lookup<'_> {
        let Some(destination) = self.destination(uses) else { return Lookup::Unknown };
        match self.open(destination, kind) {
            Lookup::Found(file) if uses.locals_before > 0 => {
                let weight = *destination.weights[kind as usize].get_or_init(|| self.weight(file));
                if uses.locals_before.saturating_mul(weight) > CALL_BUDGET {
                    Lookup::Unknown
                } else {
                    Lookup::Found(file)
                }
            }
            lookup => lookup,
        }
    }

    fn open(&self, Destination { path, manifest, .. }: &Destination, kind: FileKind) -> Lookup<'_> {
        let target = match kind {
            FileKind::Workflow => Some(path),
            FileKind::Action => manifest.get_or_init(|| manifest_in(path, self.workspace)).as_ref(),
        };
        match target.and_then(|target| self.file(target)) {
            Some(file) => Lookup::Found(file),
            None if target.is_some_and(|target| self.workspace.exists(target)) => Lookup::Unknown,
            None => Lookup::Absent(path.clone()),
        }
    }

    /// The YAML nodes of a file and of all the local files that it leads to.
    fn weight<'s>(&'s self, file: &'s File<'s>) -> usize {
        let (mut seen, mut pending, mut weight) = (HashSet::from([file.key()]), vec![file], 0);
        while let Some(file) = pending.pop() {
            weight += file.document.event_count;
            let workflows = file.jobs().iter().filter_map(|job| Some((job.uses?, FileKind::Workflow)));
            let actions = file.steps().filter_map(|step| Some((step.uses?, FileKind::Action)));
            let used =
                workflows.chain(actions).filter_map(|(uses, kind)| self.open(self.destination(uses)?, kind).found());
            pending.extend(used.filter(|used| seen.insert(used.key())));
        }
        weight
    }

    pub fn callee(&self, job: &Job) -> Option<&File<'_>> {
        self.workflow_at(job.uses?).found().filter(|file| file.workflow().is_some())
    }

    #[inline]
    pub fn action_of(&self, step: &Step) -> Option<&File<'_>> {
        self.action_at(step.uses.filter(|uses| uses.local_path().is_some())?)
            .found()
            .filter(|file| file.action().is_some())
    }

    /// The local workflows that these jobs call, to any depth, each once.
    pub fn callees<'s>(&'s self, jobs: &'s [Job<'s>]) -> Vec<&'s File<'s>> {
        let mut files: Vec<&File> = Vec::new();
        let mut seen = HashSet::new();
        let mut level: Vec<&Job> = jobs.iter().filter(|job| job.uses.is_some()).collect();
        for _ in 0..MAX_CALL_DEPTH {
            let first = files.len();
            files.extend(level.iter().filter_map(|job| self.callee(job)).filter(|file| seen.insert(file.key())));
            level = files[first..].iter().flat_map(|file| file.jobs()).collect();
        }
        files
    }

    /// Each job that calls the workflow at `path`, with its file. Only files whose text passes `is_wanted` are parsed.
    pub fn callers<'s>(
        &'s self,
        path: &'s Path,
        is_wanted: impl Fn(&str) -> bool,
    ) -> impl Iterator<Item = (&'s File<'s>, &'s Job<'s>)> {
        let sources = self
            .repository
            .possible_users(path, self.workspace)
            .iter()
            .filter_map(|user| self.repository.read(user, self.workspace).ok());
        let files = sources.filter(move |source| is_wanted(source.text())).filter_map(|source| self.parse(&source));
        files.flat_map(move |file| {
            let calls_it = move |job: &&Job| {
                let called = job.uses.as_ref().and_then(|uses| self.destination(uses));
                called.is_some_and(|called| called.path.as_os_str() == path.as_os_str())
            };
            file.jobs().iter().filter(calls_it).map(move |job| (file, job))
        })
    }

    /// A short cut before a survey: whether a workflow whose text passes `is_wanted` passes `test`.
    /// It is taken anew for each question, so in a huge repository it finds nothing.
    pub fn any_workflow(&self, is_wanted: impl Fn(&str) -> bool, test: impl Fn(&File) -> bool) -> bool {
        let mut sources = self.workflow_sources().filter(|source| is_wanted(source.text()));
        self.repository.workflows(self.workspace).len() <= MAX_KEPT
            && sources.any(|source| self.parse(&source).is_some_and(&test))
    }

    pub fn workflow_sources(&self) -> impl Iterator<Item = Arc<Source>> {
        let paths = self.repository.workflows(self.workspace);
        paths.iter().filter_map(|path| self.repository.read(path, self.workspace).ok())
    }

    /// Gathers names from every workflow whose text holds `needle`, once for the repository.
    pub fn survey(&self, needle: &'static str, gather: fn(&File) -> Vec<(String, Span)>) -> Arc<Survey> {
        let mut surveys = self.repository.surveys.lock().unwrap_or_else(PoisonError::into_inner);
        Arc::clone(surveys.entry(needle).or_insert_with(|| {
            let workflows = self.repository.workflows(self.workspace);
            let finder = memchr::memmem::Finder::new(needle);
            let mut survey = Survey::new();
            for source in self.workflow_sources().filter(|source| finder.find(source.text().as_bytes()).is_some()) {
                let names = match workflows.len() {
                    ..=MAX_KEPT => self.parse(&source).map(gather).unwrap_or_default(),
                    _ => gather(Parsed::of(Arc::clone(&source)).file()),
                };
                for (name, span) in names {
                    let mentions = survey.entry(name).or_default();
                    // Two files are enough for one to be another than the asker's.
                    if mentions.len() < 2 && mentions.iter().all(|mention| !Arc::ptr_eq(&mention.source, &source)) {
                        mentions.push(Mention { source: Arc::clone(&source), span });
                    }
                }
            }
            Arc::new(survey)
        }))
    }
}
