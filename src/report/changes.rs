//! The entries that were added, removed or moved since a revision.

use std::collections::{BTreeSet, HashMap, VecDeque};
use std::hash::Hash;
use std::path::PathBuf;
use std::sync::Arc;

use super::{Entry, Survey};
use crate::engine::parallel::for_each_in_order;
use crate::engine::{Options, Plan};
use crate::project::{Project, Target, Workspace, git};
use crate::source::Source;

pub enum Change {
    Added(Entry),
    Removed(Entry),
    Moved { before: Box<Entry>, after: Entry },
}

impl Change {
    pub fn name(&self) -> &'static str {
        match self {
            Change::Added(_) => "added",
            Change::Removed(_) => "removed",
            Change::Moved { .. } => "moved",
        }
    }

    pub fn before(&self) -> Option<&Entry> {
        match self {
            Change::Added(_) => None,
            Change::Removed(before) => Some(before),
            Change::Moved { before, .. } => Some(before),
        }
    }

    pub fn after(&self) -> Option<&Entry> {
        (!matches!(self, Change::Removed(_))).then(|| self.latest())
    }

    /// The entry as it is, or as it last was.
    pub fn latest(&self) -> &Entry {
        let (Change::Added(entry) | Change::Removed(entry) | Change::Moved { after: entry, .. }) = self;
        entry
    }
}

pub struct Changes {
    pub revision: String,
    /// By path and line.
    pub list: Vec<Change>,
    /// As in a [`Survey`] of the changed files.
    pub damaged: Vec<String>,
    pub errors: Vec<String>,
}

impl Changes {
    pub fn since(revision: &str, plan: &Plan, options: &Options, workspace: &Workspace, threads: usize) -> Self {
        let mut changes = Self { revision: revision.into(), list: Vec::new(), damaged: Vec::new(), errors: Vec::new() };
        let survey = |&home: &usize| {
            before_and_after(revision, home, plan, options, workspace).map_err(|cause| {
                format!("--changed-since in {}: {cause}", options.display(&plan.homes[home].discovery.repository.root))
            })
        };
        for_each_in_order(&Vec::from_iter(0..plan.homes.len()), threads, survey, |result| match result {
            Ok((before, after)) => {
                changes.list.extend(compare(before.entries, after.entries));
                changes.damaged.extend(after.damaged);
                changes.errors.extend(after.errors);
            }
            Err(error) => changes.errors.push(error),
        });
        let place = |change: &Change| change.latest().origin.as_ref().map(|origin| (origin.path.clone(), origin.line));
        changes.list.sort_by_cached_key(place);
        changes
    }
}

/// One repository's changed workflows, as they were and as they are.
fn before_and_after(
    revision: &str,
    index: usize,
    plan: &Plan,
    options: &Options,
    workspace: &Workspace,
) -> Result<(Survey, Survey), String> {
    let home = &plan.homes[index];
    let repository = &home.discovery.repository;
    let commit = git::base_commit(&repository.root, revision)?;
    let changed = git::changed_since(&repository.root, &commit)?;
    let own = plan.targets.iter().filter(|(_, home, target)| *home == index && target.only_about.is_empty());
    let targets: Vec<&Target> = own.map(|(.., target)| target).collect();
    let wants_folder = home.discovery.is_whole() || targets.iter().any(|target| !target.is_named);
    // A deleted file is no target.
    let is_wanted = |path: &&PathBuf| {
        let is_in_folder = wants_folder && path.parent() == Some(&repository.workflows_folder());
        is_in_folder && !home.setup.settings.excludes(&repository.name_of(path))
            || targets.iter().any(|target| target.path == **path)
    };
    let paths: BTreeSet<&PathBuf> = changed.iter().filter(is_wanted).collect();

    let mut old_sources = Vec::new();
    for path in &paths {
        let text = git::file_at(&repository.root, &commit, &repository.name_of(path))?;
        old_sources.extend(text.map(|text| Arc::new(Source::new(path, text))));
    }
    let old_workspace = Workspace::with_overlay(old_sources.iter().cloned());
    let (old_project, project) = (Project::new(repository, &old_workspace), Project::new(repository, workspace));
    let (mut before, mut after) = (Survey::default(), Survey::default());
    for source in &old_sources {
        before.add(source, &options.display(source.path()), (index, home), &old_project);
    }
    for path in paths {
        let shown = options.display(path);
        match repository.read(path, workspace) {
            Ok(source) => after.add(&source, &shown, (index, home), &project),
            Err(error) if error.is_not_found() => {}
            Err(error) => {
                before.entries.retain(|entry| entry.path() != shown);
                after.errors.push(format!("cannot read {shown}: {error}"));
            }
        }
    }
    Ok((before, after))
}

fn compare(mut old: Vec<Entry>, mut new: Vec<Entry>) -> Vec<Change> {
    let timing = |entry: &Entry| match &entry.timing {
        Ok((cron, zone)) => Ok((cron.meaning(), zone.name().to_owned())),
        Err(_) => Err((entry.cron.clone(), entry.timezone.clone())),
    };
    let days = |entry: &Entry| entry.timing.as_ref().ok().map(|(cron, _)| cron.describe_days());
    // Neither a new spelling nor a new file name changes what runs when.
    take_pairs(&mut old, &mut new, |entry| (entry.path().to_owned(), timing(entry)));
    take_pairs(&mut old, &mut new, |entry| (entry.workflow().to_owned(), timing(entry)));
    let mut moved = take_pairs(&mut old, &mut new, |entry| (entry.path().to_owned(), days(entry)));
    moved.extend(take_pairs(&mut old, &mut new, |entry| entry.path().to_owned()));
    let moved = moved.into_iter().map(|(before, after)| Change::Moved { before: Box::new(before), after });
    moved.chain(old.into_iter().map(Change::Removed)).chain(new.into_iter().map(Change::Added)).collect()
}

/// Takes out of both lists, in order, the entries that have a partner of equal key.
fn take_pairs<K: Eq + Hash>(
    old: &mut Vec<Entry>,
    new: &mut Vec<Entry>,
    key: impl Fn(&Entry) -> K,
) -> Vec<(Entry, Entry)> {
    let mut waiting: HashMap<K, VecDeque<usize>> = HashMap::new();
    old.iter().enumerate().for_each(|(index, entry)| waiting.entry(key(entry)).or_default().push_back(index));
    let mut unpaired: Vec<Option<Entry>> = old.drain(..).map(Some).collect();
    let mut pairs = Vec::new();
    for after in std::mem::take(new) {
        match waiting.get_mut(&key(&after)).and_then(|indexes| unpaired[indexes.pop_front()?].take()) {
            Some(before) => pairs.push((before, after)),
            None => new.push(after),
        }
    }
    old.extend(unpaired.into_iter().flatten());
    pairs
}
