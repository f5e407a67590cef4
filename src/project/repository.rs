//! One repository: where its files are, and which of them mention which.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};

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
    links: OnceLock<Links>,
    pub(super) surveys: Mutex<HashMap<&'static str, Arc<Survey>>>,
}

/// What a scan of the text shows of local `uses:`. It may list too much, so a caller that needs to be sure parses.
#[derive(Default)]
struct Links {
    actions: Vec<PathBuf>,
    /// For a workflow, or an action's folder, the files that mention it.
    users: HashMap<PathBuf, Vec<PathBuf>>,
}

impl Repository {
    pub fn new(root: PathBuf, is_loose: bool) -> Self {
        Self { root, is_loose, workflows: OnceLock::new(), links: OnceLock::new(), surveys: Mutex::default() }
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
        let used = if FileKind::of(path) == FileKind::Action { path.parent().unwrap_or(path) } else { path };
        self.links(workspace).users.get(used).map(Vec::as_slice).unwrap_or_default()
    }

    fn links(&self, workspace: &Workspace) -> &Links {
        self.links.get_or_init(|| if self.is_loose { Links::default() } else { self.scan(workspace) })
    }

    fn scan(&self, workspace: &Workspace) -> Links {
        let mut links = Links { actions: actions_under(&self.root.join(".github")).collect(), users: HashMap::new() };
        links.actions.extend(manifest_in(&self.root, workspace));
        let mut pending: Vec<PathBuf> = self.workflows(workspace).iter().chain(&links.actions).cloned().collect();
        while let Some(user) = pending.pop() {
            let Ok(source) = self.read(&user, workspace) else { continue };
            for used in local_uses(source.text()).filter_map(|path| self.resolve(path)) {
                let is_new = !links.users.contains_key(&used)
                    && !paths::is_yaml(&used)
                    && used != self.root
                    && !used.starts_with(self.root.join(".github"));
                if let Some(manifest) = Some(&used).filter(|_| is_new).and_then(|folder| manifest_in(folder, workspace))
                {
                    links.actions.push(manifest.clone());
                    pending.push(manifest);
                }
                let users = links.users.entry(used).or_default();
                if users.last() != Some(&user) {
                    users.push(user.clone());
                }
            }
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
