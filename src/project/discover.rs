//! Turns the paths that a user names into repositories and the files to lint in them.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use walkdir::WalkDir;

use super::paths;
use super::repository::{Repository, SKIPPED_FOLDERS, actions_under};
use super::workspace::{ReadError, Workspace};
use crate::model::FileKind;
use crate::source::Source;

#[derive(Clone, Debug)]
pub struct Target {
    pub path: PathBuf,
    /// Named by the user rather than found.
    pub is_named: bool,
    /// If not empty, the file was not asked for: only its findings about these files are reported.
    pub only_about: Vec<PathBuf>,
}

/// What to lint in one repository.
pub struct Discovery {
    pub repository: Repository,
    is_whole: bool,
    files: Vec<Target>,
}

impl Discovery {
    /// Sorts `arguments` into repositories; with none, takes the repository around `cwd`.
    /// Also gives a message for each path that could not be used.
    pub fn find(arguments: &[PathBuf], cwd: &Path, workspace: &Workspace) -> (Vec<Discovery>, Vec<String>) {
        let mut finder = Finder {
            workspace,
            cwd,
            found: Vec::new(),
            by_root: HashMap::default(),
            by_folder: HashMap::default(),
            errors: Vec::new(),
        };
        if arguments.is_empty() {
            finder.in_root(Repository::root_around(cwd, workspace).unwrap_or(cwd), false).is_whole = true;
        }
        for argument in arguments {
            let path = paths::normalize(&cwd.join(argument));
            // The name spares a system call for each file of a long list.
            if !paths::is_yaml(&path) && path.is_dir() {
                finder.folder(&path);
            } else {
                finder.file(path, true);
            }
        }
        (finder.found, finder.errors)
    }

    pub fn is_whole(&self) -> bool {
        self.is_whole
    }

    /// Reads a target. Only a loose file that the user named may be a link to anywhere.
    pub fn read(&self, target: &Target, workspace: &Workspace) -> Result<Arc<Source>, ReadError> {
        if target.is_named && self.repository.is_loose {
            workspace.read(&target.path, None)
        } else {
            self.repository.read(&target.path, workspace)
        }
    }

    /// The files that were asked for, each once.
    pub fn targets(&self, workspace: &Workspace) -> Result<Vec<Target>, std::io::Error> {
        let mut targets = self.files.clone();
        if self.is_whole {
            if self.repository.workflows(workspace).is_empty() {
                workspace.yaml_files(&self.repository.workflows_folder())?;
            }
            let found = self.repository.workflows(workspace).iter().chain(self.repository.actions(workspace));
            targets.extend(found.map(|path| Target { path: path.clone(), is_named: false, only_about: Vec::new() }));
        }
        targets.sort_by(|a, b| a.path.as_os_str().cmp(b.path.as_os_str()));
        targets.dedup_by(|a, b| a.path.as_os_str() == b.path.as_os_str());
        Ok(targets)
    }

    /// The other files that call the reusable workflows and actions among `paths`, whose calls may no longer fit.
    pub fn users_of<'p>(&self, paths: impl Iterator<Item = &'p Path> + Clone, workspace: &Workspace) -> Vec<Target> {
        let asked_for: HashSet<&OsStr> = paths.clone().map(Path::as_os_str).collect();
        // Only a workflow can call a workflow, so with all of them asked for there is no other caller to seek.
        let has_all_workflows = asked_for.len() > 1
            && self.repository.workflows(workspace).iter().all(|path| asked_for.contains(path.as_os_str()));
        let may_be_used = |path: &&Path| {
            let is_callable =
                |source: Arc<Source>| memchr::memmem::find(source.text().as_bytes(), b"workflow_call").is_some();
            FileKind::of(path) == FileKind::Action
                || !has_all_workflows
                    && self.repository.read(path, workspace).map_or_else(|error| error.is_not_found(), is_callable)
        };
        let mut users: HashMap<&Path, Vec<PathBuf>> = HashMap::default();
        for used in paths.filter(may_be_used) {
            let possible = self.repository.possible_users(used, workspace).iter();
            for user in possible.filter(|user| !asked_for.contains(user.as_os_str())) {
                users.entry(user).or_default().push(used.to_owned());
            }
        }
        users
            .into_iter()
            .map(|(path, only_about)| Target { path: path.to_owned(), is_named: false, only_about })
            .collect()
    }
}

struct Finder<'a> {
    workspace: &'a Workspace,
    cwd: &'a Path,
    found: Vec<Discovery>,
    by_root: HashMap<PathBuf, usize>,
    by_folder: HashMap<OsString, usize>,
    errors: Vec<String>,
}

impl Finder<'_> {
    fn in_root(&mut self, root: &Path, is_loose: bool) -> &mut Discovery {
        let index = *self.by_root.entry(root.to_owned()).or_insert(self.found.len());
        if index == self.found.len() {
            self.found.push(Discovery {
                repository: Repository::new(root.to_owned(), is_loose),
                is_whole: false,
                files: Vec::new(),
            });
        }
        &mut self.found[index]
    }

    fn file(&mut self, path: PathBuf, is_named: bool) {
        let folder = path.parent().unwrap_or(&path);
        let index = self.by_folder.get(folder.as_os_str()).copied().unwrap_or_else(|| {
            let root = Repository::root_around(folder, self.workspace);
            self.in_root(root.unwrap_or(folder), root.is_none());
            let index = self.by_root[root.unwrap_or(folder)];
            self.by_folder.insert(folder.into(), index);
            index
        });
        self.found[index].files.push(Target { path, is_named, only_about: Vec::new() });
    }

    fn folder(&mut self, folder: &Path) {
        let is_github = folder.ends_with(".github") && !folder.join(".github").is_dir();
        let roots = if is_github { Vec::new() } else { self.roots_under(folder) };
        if !roots.is_empty() {
            let is_empty = |root: &PathBuf| {
                self.workspace.yaml_files(&root.join(".github/workflows")).is_ok_and(|files| files.is_empty())
                    && actions_under(root).next().is_none()
            };
            if roots.iter().all(is_empty) {
                self.nothing_in(folder);
            }
            return roots.iter().for_each(|root| self.in_root(root, false).is_whole = true);
        }
        let loose = if is_github { folder.join("workflows") } else { folder.to_owned() };
        match self.workspace.yaml_files(&loose) {
            Ok(mut files) => {
                // Beside an action, or at a repository's top, other YAML files are some other tool's.
                if folder.join(".git").exists() || files.iter().any(|path| FileKind::of(path) == FileKind::Action) {
                    files.clear();
                }
                files.extend(actions_under(folder));
                if files.is_empty() {
                    self.nothing_in(folder);
                }
                files.into_iter().for_each(|path| self.file(path, false));
            }
            Err(error) => self.errors.push(format!("cannot read {}: {error}", paths::relative(&loose, self.cwd))),
        }
    }

    fn nothing_in(&mut self, folder: &Path) {
        self.errors.push(format!("no workflows or actions in {}", paths::relative(folder, self.cwd)));
    }

    fn roots_under(&mut self, folder: &Path) -> Vec<PathBuf> {
        let mut roots = Vec::new();
        // With a last separator, a named link to a folder is followed; no other link is.
        let mut walk = WalkDir::new(folder.join("")).min_depth(1).into_iter();
        while let Some(entry) = walk.next() {
            let entry = match entry {
                Ok(entry) => entry,
                Err(error) => {
                    let path = paths::relative(error.path().unwrap_or(folder), self.cwd);
                    self.errors.extend(error.io_error().map(|cause| format!("cannot read {path}: {cause}")));
                    continue;
                }
            };
            let is_github = entry.file_name() == ".github" && !entry.path().join(".github").is_dir();
            if is_github && entry.path().is_dir() {
                roots.extend(entry.path().parent().map(paths::normalize));
            }
            if entry.file_type().is_dir()
                && (is_github || SKIPPED_FOLDERS.iter().any(|name| entry.file_name() == *name))
            {
                walk.skip_current_dir();
            }
        }
        roots
    }
}
