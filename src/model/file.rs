//! One parsed file.

use std::cell::{Cell, RefCell};
use std::ffi::OsStr;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use bumpalo::Bump;
use bumpalo::collections::Vec as ArenaVec;
use self_cell::MutBorrow;

use super::matrix::EXPANSION_BUDGET;
use super::section::{Section, Tags};
use super::{Action, Job, Step, Steps, Workflow};
use crate::diagnostic::Finding;
use crate::schema::{self, Site, Validated, rule};
use crate::shell;
use crate::source::{Source, Span};
use crate::yaml::Document;
use crate::yaml::edit::Editor;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    Workflow,
    Action,
}

impl FileKind {
    /// An action is named `action.yml` or `action.yaml` and lies outside a workflows folder.
    pub fn of(path: &Path) -> Self {
        let is_named = path.file_name().is_some_and(|name| name == "action.yml" || name == "action.yaml");
        if is_named && !path.parent().is_some_and(|folder| folder.ends_with(".github/workflows")) {
            Self::Action
        } else {
            Self::Workflow
        }
    }
}

#[derive(Debug)]
pub enum Body<'a> {
    Workflow(Box<Workflow<'a>>),
    Action(Box<Action<'a>>),
    /// Empty, or not a mapping.
    Unreadable,
}

#[derive(Debug)]
pub struct File<'a> {
    pub source: &'a Arc<Source>,
    pub kind: FileKind,
    pub document: Document<'a>,
    /// What the validator found; the loader's are in the document.
    pub problems: Vec<Finding>,
    pub sites: Vec<Site<'a>>,
    pub body: Body<'a>,
    steps: &'a [&'a Step<'a>],
    /// A tool writes it, so advice and fixes would be lost on it.
    pub is_generated: bool,
}

self_cell::self_cell!(
    /// A file together with the text and the arena that it borrows from.
    pub struct Parsed {
        // Only the parse gets at the arena, so threads can share the result.
        owner: (Arc<Source>, MutBorrow<Bump>),
        #[covariant]
        dependent: File,
    }
);

impl Parsed {
    pub fn of(source: Arc<Source>) -> Self {
        let arena = Bump::with_capacity(source.text().len().min(1 << 20) * 6);
        Self::new((source, MutBorrow::new(arena)), |(source, arena)| File::parse(source, arena.borrow_mut()))
    }

    pub fn file(&self) -> &File<'_> {
        self.borrow_dependent()
    }
}

impl<'a> File<'a> {
    fn parse(source: &'a Arc<Source>, arena: &'a Bump) -> Self {
        let kind = FileKind::of(source.path());
        let (document, validated) = match kind {
            FileKind::Workflow => schema::load(source, &schema::WORKFLOW, rule::WORKFLOW_SYNTAX, arena),
            FileKind::Action => schema::load(source, &schema::ACTION, rule::ACTION_SYNTAX, arena),
        };
        let tags = &*arena.alloc(Tags::new(&validated, arena));
        let builder = Builder {
            source,
            document: &document,
            arena,
            job_sites: job_sites(&validated.sites),
            matrix_budget: Cell::new(EXPANSION_BUDGET),
            local_uses: Cell::new(0),
            shell: RefCell::new(shell::Parser::new(arena)),
        };
        let body = match (document.root.filter(|root| root.is_mapping()).map(|node| Section { node, tags }), kind) {
            (Some(root), FileKind::Workflow) => Body::Workflow(Box::new(Workflow::read(root, &builder))),
            (Some(root), FileKind::Action) => Body::Action(Box::new(Action::read(root, &builder))),
            (None, _) => Body::Unreadable,
        };
        let is_generated = is_generated(source.path(), &document);
        let Validated { problems, sites, .. } = validated;
        let file = Self { source, kind, document, problems, sites, body, steps: &[], is_generated };
        let steps = ArenaVec::from_iter_in(file.step_lists().flat_map(|steps| steps.list), arena);
        Self { steps: steps.into_bump_slice(), ..file }
    }

    pub fn path(&self) -> &'a Path {
        self.source.path()
    }

    /// Tells files apart in a set; a `Path` is slow to hash.
    pub fn key(&self) -> &'a OsStr {
        self.path().as_os_str()
    }

    pub fn file_name(&self) -> &'a str {
        self.path().file_name().and_then(|name| name.to_str()).unwrap_or_default()
    }

    pub fn workflow(&self) -> Option<&Workflow<'a>> {
        match &self.body {
            Body::Workflow(workflow) => Some(workflow),
            _ => None,
        }
    }

    pub fn action(&self) -> Option<&Action<'a>> {
        match &self.body {
            Body::Action(action) => Some(action),
            _ => None,
        }
    }

    pub fn jobs(&self) -> &[Job<'a>] {
        self.workflow().map(|workflow| workflow.jobs.as_slice()).unwrap_or_default()
    }

    pub fn job(&self, index: Option<usize>) -> Option<&Job<'a>> {
        self.jobs().get(index?)
    }

    /// The steps of a job or, for no job, of the action.
    pub fn steps_of(&self, job: Option<usize>) -> Option<&Steps<'a>> {
        self.job(job).map(|job| &job.steps).or(self.action().map(|action| &action.steps))
    }

    /// Each job's steps, or the action's.
    pub fn step_lists(&self) -> impl Iterator<Item = &Steps<'a>> {
        self.jobs().iter().map(|job| &job.steps).chain(self.action().map(|action| &action.steps))
    }

    pub fn steps(&self) -> impl Iterator<Item = &Step<'a>> {
        self.steps.iter().copied()
    }

    pub fn step_at(&self, site: &Site) -> Option<&Step<'a>> {
        self.steps_of(site.job)?.list.get(site.step?)
    }

    /// The sites within a job, which lie together.
    pub fn sites_of(&self, job: &Job) -> &[Site<'a>] {
        self.sites.get(job.sites.clone()).unwrap_or_default()
    }

    pub fn editor(&self) -> Editor<'_> {
        Editor::new(self.source, &self.document)
    }
}

fn is_generated(path: &Path, document: &Document) -> bool {
    let header = document.comments_in(Span::new(0, document.root.map_or(0, |root| root.span.start())));
    let marks = ["do not edit", "don't edit", "do not modify", "do not manually edit", "@generated"];
    let header = String::from_iter(header.iter().map(|comment| comment.text)).to_ascii_lowercase();
    path.as_os_str().as_encoded_bytes().ends_with(b".lock.yml") || marks.iter().any(|mark| header.contains(mark))
}

/// What the views need while they are built.
pub(super) struct Builder<'a, 'b> {
    pub source: &'a Source,
    pub document: &'b Document<'a>,
    pub arena: &'a Bump,
    pub job_sites: Vec<Range<usize>>,
    pub matrix_budget: Cell<usize>,
    pub local_uses: Cell<usize>,
    pub shell: RefCell<shell::Parser<'a>>,
}

fn job_sites(sites: &[Site]) -> Vec<Range<usize>> {
    let mut ranges: Vec<Range<usize>> = Vec::new();
    for (index, job) in sites.iter().enumerate().filter_map(|(index, site)| Some((index, site.job?))) {
        ranges.resize(ranges.len().max(job + 1), index..index);
        ranges[job].end = index + 1;
    }
    ranges
}
