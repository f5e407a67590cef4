//! Tells which workflow each run belongs to.

use std::collections::{BTreeMap, HashMap};

use super::entry::file_name;
use super::{Entry, Run};

/// Why runs belong to none of the workflows.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stray {
    /// No scheduled workflow has this name or path.
    Unknown(String),
    /// Several have.
    Ambiguous(String),
    /// The runs do not say, and there are several workflows.
    Nameless,
}

/// The runs of each of `workflows`, in their given order, and how many strayed for each reason.
pub(super) fn attribute(runs: Vec<Run>, workflows: &[&[Entry]]) -> (Vec<Vec<Run>>, BTreeMap<Stray, usize>) {
    let index_by = |key: fn(&Entry) -> &str| {
        let mut index: HashMap<&str, Vec<usize>> = HashMap::new();
        workflows.iter().enumerate().for_each(|(at, entries)| index.entry(key(&entries[0])).or_default().push(at));
        index
    };
    let (by_file, by_name) = (index_by(|entry| file_name(entry.path())), index_by(Entry::workflow));
    let owner = |run: &Run| {
        let (key, candidates) = match (&run.workflow_path, &run.workflow_name) {
            // The API may add `@ref`.
            (Some(path), _) => (path, by_file.get(file_name(path.split('@').next().unwrap_or(path)))),
            // A workflow without a name goes by its path.
            (None, Some(path)) if path.starts_with(".github/workflows/") => (path, by_file.get(file_name(path))),
            (None, Some(name)) => (name, by_name.get(name.as_str())),
            (None, None) => return if workflows.len() == 1 { Ok(0) } else { Err(Stray::Nameless) },
        };
        match candidates.map(Vec::as_slice) {
            Some(&[only]) => Ok(only),
            Some(_) => Err(Stray::Ambiguous(key.clone())),
            None => Err(Stray::Unknown(key.clone())),
        }
    };
    let (mut owned, mut strays) = (vec![Vec::new(); workflows.len()], BTreeMap::new());
    for run in runs {
        match owner(&run) {
            Ok(workflow) => owned[workflow].push(run),
            Err(stray) => *strays.entry(stray).or_default() += 1,
        }
    }
    (owned, strays)
}
