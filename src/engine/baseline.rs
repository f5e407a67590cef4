//! The file of known findings. `docs/configuration.md` describes its format.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};

use super::Options;
use crate::diagnostic::Finding;
use crate::model::File;
use crate::project::{Repository, Workspace, paths};
use crate::yaml::Places;

const VERSION: u32 = 1;
const MAX_BYTES: u64 = 256 << 20;
const FILE_NAME: &str = "wflint-baseline.json";

/// By file, rule and place: how many findings.
type Files = BTreeMap<String, BTreeMap<String, BTreeMap<String, usize>>>;

#[derive(Deserialize)]
struct Versioned {
    version: u32,
}

#[derive(Default, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
struct Stored {
    version: u32,
    files: Files,
}

#[derive(Default)]
pub struct Baseline {
    path: PathBuf,
    files: Arc<Files>,
    /// What stands before a file's name in a baseline that several repositories share.
    prefix: String,
}

/// The baseline that `--baseline` names, which is read once for all the repositories of a run.
#[derive(Default)]
pub struct NamedBaseline(OnceLock<Result<Arc<Files>, String>>);

impl Baseline {
    pub(super) fn load(repository: &Repository, workspace: &Workspace, options: &Options) -> Result<Self, String> {
        let path = options.baseline.clone().unwrap_or_else(|| default_path(repository));
        let read = |boundary: Option<&Path>| {
            let fail = |cause: String| format!("cannot read the baseline {}: {cause}", options.display(&path));
            match workspace.read_up_to(MAX_BYTES, &path, boundary) {
                Ok(source) => parse(source.text().trim_start_matches(crate::source::BOM)).map(Arc::new).map_err(fail),
                Err(error) if error.is_not_found() && (boundary.is_some() || options.updates_baseline) => {
                    Ok(Arc::default())
                }
                Err(error) => Err(fail(error.to_string())),
            }
        };
        let files = match options.baseline {
            Some(_) => options.named_baseline.0.get_or_init(|| read(None)).clone()?,
            None => read(Some(&repository.root))?,
        };
        let prefix = prefix_of(repository, &path);
        let has_own_entries = files.range(prefix.clone()..).next().is_some_and(|(name, _)| name.starts_with(&prefix));
        let is_shared = has_own_entries || files.keys().any(|name| name.contains("/.github/"));
        Ok(Self { prefix: if is_shared { prefix } else { String::new() }, path, files })
    }

    pub fn exists(&self) -> bool {
        !self.files.is_empty()
    }

    pub(super) fn hide(&self, repository: &Repository, file: &File, findings: &mut Vec<Finding>) {
        let Some(known) = Some(&self.files)
            .filter(|files| !files.is_empty())
            .and_then(|files| files.get(&(self.prefix.clone() + &repository.name_of(file.path()))))
        else {
            return;
        };
        let mut seen: HashMap<(&str, String), usize> = HashMap::new();
        findings.retain(|finding| {
            let Some(places) = known.get(finding.rule) else { return true };
            let place = Places(file.document.root).name_at(finding.span.start());
            let allowed = places.get(&place).copied().unwrap_or(0);
            let count = seen.entry((finding.rule, place)).or_default();
            *count += 1;
            *count > allowed
        });
    }
}

fn default_path(repository: &Repository) -> PathBuf {
    // A new `.github` would turn a folder of loose files into a repository that has no workflows.
    let folder = if repository.is_loose { repository.root.clone() } else { repository.root.join(".github") };
    folder.join(FILE_NAME)
}

fn parse(text: &str) -> Result<Files, String> {
    let Versioned { version } = serde_json::from_str(text).map_err(|error| error.to_string())?;
    if version != VERSION {
        return Err(format!(
            "it has format version {version}, and this wflint reads version {VERSION}; upgrade wflint"
        ));
    }
    serde_json::from_str(text).map(|stored: Stored| stored.files).map_err(|error| error.to_string())
}

fn prefix_of(repository: &Repository, baseline: &Path) -> String {
    if baseline.starts_with(&repository.root) {
        String::new()
    } else {
        paths::relative(&repository.root, baseline.parent().unwrap_or(baseline)) + "/"
    }
}

/// The baselines of a run as they will be written.
#[derive(Default)]
pub struct BaselineUpdate {
    by_path: BTreeMap<PathBuf, Files>,
    /// One named baseline serves several repositories.
    is_shared: bool,
}

impl BaselineUpdate {
    pub(super) fn new(is_shared: bool) -> Self {
        Self { is_shared, ..Self::default() }
    }

    fn prefix(&self, baseline: &Baseline, repository: &Repository) -> String {
        if self.is_shared { prefix_of(repository, &baseline.path) } else { baseline.prefix.clone() }
    }

    /// Starts from a repository's stored entries, less those of its files that are gone.
    pub(super) fn include(&mut self, baseline: &Baseline, repository: &Repository, workspace: &Workspace) {
        let prefix = self.prefix(baseline, repository);
        let files = self.by_path.entry(baseline.path.clone()).or_insert_with(|| Files::clone(&baseline.files));
        // A name under another repository's prefix is not this one's to judge.
        let is_own = |name: &str| {
            !prefix.is_empty() || baseline.path.starts_with(&repository.root) || name.starts_with(".github/")
        };
        files.retain(|name, _| {
            name.strip_prefix(&prefix)
                .filter(|name| is_own(name))
                .is_none_or(|name| workspace.exists(&repository.root.join(name)))
        });
    }

    /// Replaces a file's entries for the rules that ran with `found`, which are pairs of rule and place.
    pub(super) fn record<'f>(
        &mut self,
        baseline: &Baseline,
        repository: &Repository,
        path: &Path,
        has_run: impl Fn(&str) -> bool,
        found: impl Iterator<Item = (&'f str, &'f str)>,
    ) {
        let name = self.prefix(baseline, repository) + &repository.name_of(path);
        let rules = self.by_path.entry(baseline.path.clone()).or_default().entry(name).or_default();
        rules.retain(|rule, _| !has_run(rule));
        found.for_each(|(rule, place)| {
            *rules.entry(rule.to_owned()).or_default().entry(place.to_owned()).or_default() += 1
        });
    }

    /// Writes each baseline, and gives its path with how many findings it holds, or why it could not be written.
    pub fn write(self) -> impl Iterator<Item = (PathBuf, std::io::Result<usize>)> {
        // Where nothing was linted, no baseline is begun.
        self.by_path.into_iter().filter(|(path, files)| !files.is_empty() || path.exists()).map(|(path, mut files)| {
            files.retain(|_, rules| !rules.is_empty());
            let count = files.values().flat_map(BTreeMap::values).flat_map(BTreeMap::values).sum();
            let written = serde_json::to_string_pretty(&Stored { version: VERSION, files })
                .map_err(std::io::Error::from)
                .and_then(|json| super::write::create_or_replace(&path, &(json + "\n")));
            (path, written.map(|()| count))
        })
    }
}
