//! Workflows that refer to each other by name, through `workflow_run`.

use super::Analysis;
use crate::model::File;
use crate::source::Span;

/// The name by which `workflow_run` knows a workflow.
pub fn run_name(file: &File) -> String {
    let name =
        file.workflow().and_then(|workflow| workflow.name).map(|name| name.value).filter(|name| !name.is_empty());
    name.map_or_else(|| format!(".github/workflows/{}", file.file_name()), str::to_owned)
}

/// The names under `on.workflow_run.workflows`.
pub fn watched_names<'a>(file: &'a File) -> impl Iterator<Item = (&'a str, Span)> {
    let names =
        file.workflow().and_then(|workflow| workflow.trigger("workflow_run")?.filter("workflows")).unwrap_or_default();
    names.iter().filter_map(|node| Some((node.text()?, node.focus())))
}

impl Analysis<'_> {
    /// Whether another workflow of the repository starts when this one ends.
    pub fn is_watched(&self) -> bool {
        let watched = self.project.survey("workflow_run", |file| {
            let key = |name: &str| if name.contains('*') { "*".into() } else { name.to_lowercase() };
            watched_names(file).map(|(name, span)| (key(name), span)).collect()
        });
        watched.contains_key(&run_name(self.file).to_lowercase()) || watched.contains_key("*")
    }
}
