//! One repository: where its files are, and which of them mention which.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};

use foldhash::HashMap;
use walkdir::WalkDir;

use super::paths;
use super::view::Mention;
use super::workspace::{ReadError, Workspace};
use crate::model::FileKind;
use crate::source::Source;

/// Folders that hold no repository of the user's, and are costly to walk.
pub(super) const SKIPPED_FOLDERS: [&str; 3] = [".git", "node_modules", "target"];

pub(super) type Survey = BTreeMap<String, Vec<Mention>>;

pub struct Repository {
    pub root: PathBuf,
    /// No repository was found: `root` is only the folder of a loose file, and nothing is known of its neighbours.
    pub is_loose: bool,
    workflows: OnceLock<Vec<PathBuf>>,
    callers: OnceLock<Users>,
    links: OnceLock<Links>,
    actions_lock: OnceLock<Option<Arc<Source>>>,
    pub(super) surveys: Mutex<HashMap<&'static str, Arc<Survey>>>,
}

/// For a workflow, or an action's folder, the files whose text mentions it in a `uses:`.
/// That may be too many, so a caller that needs to be sure parses.
type Users = HashMap<PathBuf, Vec<PathBuf>>;

/// The local actions and their users.
#[derive(Default)]
struct Links {
    actions: Vec<PathBuf>,
    users: Users,
}

impl Repository {
    pub fn new(root: PathBuf, is_loose: bool) -> Self {
        Self {
            root,
            is_loose,
            workflows: OnceLock::new(),
            callers: OnceLock::new(),
            links: OnceLock::new(),
            actions_lock: OnceLock::new(),
            surveys: Mutex::default(),
        }
    }

    /// The root of the repository that holds `folder`: the nearest folder with `.github` or, failing that, `.git`.
    pub fn root_around<'p>(folder: &'p Path, workspace: &Workspace) -> Option<&'p Path> {
        let above_github =
            folder.ancestors().find(|folder| folder.ends_with(".github") && !workspace.exists(&folder.join(".github")));
        above_github.and_then(Path::parent).or_else(|| {
            folder
                .ancestors()
                .find(|folder| workspace.exists(&folder.join(".github")) || workspace.exists(&folder.join(".git")))
        })
    }

    pub fn read(&self, path: &Path, workspace: &Workspace) -> Result<Arc<Source>, ReadError> {
        workspace.read(path, Some(&self.root))
    }

    /// `path` from the root, with forward slashes.
    pub fn name_of(&self, path: &Path) -> String {
        paths::relative(path, &self.root)
    }

    /// Where a local `uses:` leads, unless that is out of the repository.
    pub fn resolve(&self, local_path: &str) -> Option<PathBuf> {
        let path = paths::normalize(&self.root.join(local_path.replace('\\', "/").trim_start_matches('/')));
        Some(path).filter(|path| !self.is_loose && path.starts_with(&self.root))
    }

    pub fn workflows_folder(&self) -> PathBuf {
        self.root.join(".github").join("workflows")
    }

    pub fn workflows(&self, workspace: &Workspace) -> &[PathBuf] {
        self.workflows.get_or_init(|| workspace.yaml_files(&self.workflows_folder()).unwrap_or_default())
    }

    /// The root's action, those under `.github`, and those that a `uses:` names.
    pub fn actions(&self, workspace: &Workspace) -> &[PathBuf] {
        &self.links(workspace).actions
    }

    /// The files that may use the workflow or action at `path`.
    pub fn possible_users(&self, path: &Path, workspace: &Workspace) -> &[PathBuf] {
        let users = match FileKind::of(path) {
            FileKind::Action => self.links(workspace).users.get(path.parent().unwrap_or(path)),
            FileKind::Workflow => self.callers(workspace).get(path),
        };
        users.map(Vec::as_slice).unwrap_or_default()
    }

    /// GitHub's lock file for the actions that workflows use.
    pub fn actions_lock(&self, workspace: &Workspace) -> Option<&Source> {
        self.actions_lock
            .get_or_init(|| self.read(&self.workflows_folder().join("actions.lock"), workspace).ok())
            .as_deref()
    }

    /// What the workflows use. Only they can call a workflow, so the actions need not be sought for that.
    fn callers(&self, workspace: &Workspace) -> &Users {
        self.callers.get_or_init(|| {
            let mut users = Users::default();
            for user in if self.is_loose { &[] } else { self.workflows(workspace) } {
                self.add_user(user, &mut users, workspace);
            }
            users
        })
    }

    /// Records what `user` uses, and gives the part of that which had no user before.
    fn add_user(&self, user: &Path, users: &mut Users, workspace: &Workspace) -> Vec<PathBuf> {
        let Ok(source) = self.read(user, workspace) else { return Vec::new() };
        let written: BTreeSet<&str> = local_uses(source.text()).collect();
        let used: BTreeSet<PathBuf> = written.into_iter().filter_map(|path| self.resolve(path)).collect();
        let is_new = |used: &PathBuf| {
            let users = users.entry(used.clone()).or_default();
            users.push(user.to_owned());
            users.len() == 1
        };
        used.into_iter().filter(is_new).collect()
    }

    fn links(&self, workspace: &Workspace) -> &Links {
        self.links.get_or_init(|| if self.is_loose { Links::default() } else { self.scan(workspace) })
    }

    fn scan(&self, workspace: &Workspace) -> Links {
        let github = self.root.join(".github");
        let mut links = Links { actions: actions_under(&github).collect(), users: self.callers(workspace).clone() };
        links.actions.extend(manifest_in(&self.root, workspace));
        let mut used: Vec<PathBuf> = links.users.keys().cloned().collect();
        used.sort_unstable();
        for next in 0.. {
            let elsewhere =
                used.iter().filter(|used| !paths::is_yaml(used) && **used != self.root && !used.starts_with(&github));
            links.actions.extend(elsewhere.filter_map(|folder| manifest_in(folder, workspace)));
            let Some(action) = links.actions.get(next) else { break };
            used = self.add_user(action, &mut links.users, workspace);
        }
        links.users.values_mut().for_each(|users| users.sort_unstable());
        links
    }
}

pub(super) fn manifest_in(folder: &Path, workspace: &Workspace) -> Option<PathBuf> {
    ["action.yml", "action.yaml"].into_iter().map(|name| folder.join(name)).find(|path| workspace.exists(path))
}

/// The action files at or below a folder.
pub(super) fn actions_under(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = WalkDir::new(folder)
        .into_iter()
        .filter_entry(|entry| !SKIPPED_FOLDERS.iter().any(|name| entry.file_name() == *name));
    entries.flatten().map(|entry| entry.into_path()).filter(|path| FileKind::of(path) == FileKind::Action)
}

/// Each path that follows `uses` or an anchor as `./path` or `$/path`, however the YAML is styled.
fn local_uses(text: &str) -> impl Iterator<Item = &str> {
    let starts = memchr::memchr_iter(b'/', text.as_bytes())
        .filter(|&at| at > 0 && matches!(text.as_bytes()[at - 1], b'.' | b'$'));
    starts.filter_map(|slash| {
        let before = text[..slash - 1].trim_end_matches([' ', '\t', '\r', '\n', '"', '\'', ':', '>', '|', '-']);
        let is_anchored =
            before.trim_end_matches(|c: char| c.is_alphanumeric() || matches!(c, '-' | '_')).ends_with(" &");
        let rest = Some(&text[slash + 1..]).filter(|_| before.ends_with("uses") || is_anchored)?;
        let is_quoted = text[..slash - 1].ends_with(['"', '\'']);
        rest.split(|c: char| matches!(c, '"' | '\'' | '\r' | '\n') || !is_quoted && matches!(c, ' ' | '\t' | ',' | '}'))
            .next()
    })
}
