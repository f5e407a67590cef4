//! One open file as a handler sees it: parsed, in its repository, under that repository's config.

use std::path::Path;

use lsp_types::{Location, Position, Range};

use super::documents::{Document, Documents};
use super::positions::Encoding;
use crate::diagnostic::Finding;
use crate::engine::{Linter, Options, Setup};
use crate::model::{File, FileKind};
use crate::project::{Discovery, MAX_FILE_BYTES, Project, ReadError, Repository, Workspace, paths};
use crate::source::{Source, Span};

pub(super) struct View<'a> {
    pub document: &'a Document,
    pub file: &'a File<'a>,
    pub project: &'a Project<'a>,
    /// Or why the config or the baseline cannot be read.
    pub setup: &'a Result<Setup, String>,
    pub options: &'a Options,
    pub encoding: Encoding,
    documents: &'a Documents,
}

impl View<'_> {
    /// Calls `act` unless the file is some other tool's. Nothing is kept between calls, so nothing goes stale.
    pub fn with<T>(
        document: &Document,
        documents: &Documents,
        options: &Options,
        encoding: Encoding,
        act: impl FnOnce(&View) -> T,
    ) -> Option<T> {
        let workspace = documents.workspace();
        let path = Some(document.source.path()).filter(|path| paths::is_yaml(path))?;
        let discovery = Discovery::find(&[path.to_owned()], &options.cwd, &workspace).0.pop()?;
        let repository = &discovery.repository;
        if !is_ours(&document.source, repository, &workspace) {
            return None;
        }
        let setup = Setup::load(repository, &workspace, options);
        let project = Project::new(repository, &workspace);
        let file = project.parse(&document.source)?;
        Some(act(&View { document, file, project: &project, setup: &setup, options, encoding, documents }))
    }

    /// The linter, unless the config excludes the file; or what stops the command line too.
    pub fn linter(&self) -> Result<Option<Linter<'_>>, String> {
        let setup = self.setup.as_ref()?;
        if setup.settings.excludes(&self.project.repository.name_of(self.file.path())) {
            return Ok(None);
        }
        if self.file.source.text().len() as u64 > MAX_FILE_BYTES {
            return Err(ReadError::TooLarge { limit: MAX_FILE_BYTES }.to_string());
        }
        let linter = Linter { project: self.project, setup, options: self.options };
        linter.run_shellcheck(std::iter::once(self.file), 1)?;
        Ok(Some(linter))
    }

    pub fn findings(&self) -> Result<Vec<Finding>, String> {
        Ok(self.linter()?.map(|linter| linter.lint(self.file).findings).unwrap_or_default())
    }

    pub fn range(&self, span: Span) -> Range {
        self.encoding.range(self.file.source, span)
    }

    pub fn span(&self, range: Range) -> Span {
        self.encoding.span(self.file.source, range)
    }

    pub fn cursor(&self, position: Position) -> Span {
        Span::empty(self.encoding.offset(self.file.source, position))
    }

    pub fn location(&self, source: &Source, span: Span) -> Option<Location> {
        Some(Location::new(self.documents.uri_of(source.path())?, self.encoding.range(source, span)))
    }
}

/// Editors send every YAML file, and other tools have files named `action.yml` too.
fn is_ours(source: &Source, repository: &Repository, workspace: &Workspace) -> bool {
    let path = source.path();
    match FileKind::of(path) {
        FileKind::Workflow => path.parent().is_some_and(|folder| folder.ends_with(Path::new(".github/workflows"))),
        FileKind::Action => {
            path.starts_with(repository.root.join(".github"))
                || source.text().lines().any(|line| line.starts_with("runs:"))
                || repository.actions(workspace).iter().any(|action| action == path)
        }
    }
}
