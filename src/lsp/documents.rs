//! The files that the editor has open.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use lsp_types::{Diagnostic, DidChangeTextDocumentParams, TextDocumentItem, Uri};

use super::positions::Encoding;
use crate::diagnostic::{Edit, apply_edits};
use crate::output::file_uri;
use crate::project::{Workspace, paths};
use crate::source::Source;

pub(super) struct Document {
    /// As the client spells it.
    pub uri: Uri,
    pub version: i32,
    pub source: Arc<Source>,
    /// The version and the diagnostics that the client last heard of.
    pub published: Option<(i32, Vec<Diagnostic>)>,
}

#[derive(Default)]
pub(super) struct Documents(pub BTreeMap<PathBuf, Document>);

impl Documents {
    /// Gives the file's path; what is no file, such as an untitled buffer, has no repository and is not kept.
    pub fn open(&mut self, TextDocumentItem { uri, version, text, .. }: TextDocumentItem) -> Option<PathBuf> {
        let path = path_of(&uri)?;
        let source = Arc::new(Source::new(&path, text));
        self.0.insert(path.clone(), Document { uri, version, source, published: None });
        Some(path)
    }

    pub fn change(&mut self, params: DidChangeTextDocumentParams, encoding: Encoding) -> Option<PathBuf> {
        let path = path_of(&params.text_document.uri)?;
        let document = self.0.get_mut(&path)?;
        document.version = params.text_document.version;
        for change in params.content_changes {
            let old = &document.source;
            let text = match change.range {
                Some(range) => apply_edits(old.text(), [&Edit::replace(encoding.span(old, range), change.text)]),
                None => change.text,
            };
            document.source = Arc::new(Source::new(&path, text));
        }
        Some(path)
    }

    pub fn close(&mut self, uri: &Uri) -> Option<Document> {
        self.0.remove(&path_of(uri)?)
    }

    pub fn get(&self, uri: &Uri) -> Option<&Document> {
        self.0.get(&path_of(uri)?)
    }

    /// The disk as it is now, under the unsaved text.
    pub fn workspace(&self) -> Workspace {
        Workspace::with_overlay(self.0.values().map(|document| Arc::clone(&document.source)))
    }

    pub fn uri_of(&self, path: &Path) -> Option<Uri> {
        self.0.get(path).map(|document| document.uri.clone()).or_else(|| file_uri(path).parse().ok())
    }
}

fn path_of(uri: &Uri) -> Option<PathBuf> {
    uri.scheme().filter(|scheme| scheme.eq_lowercase("file"))?;
    let path = uri.path().as_estr().decode().into_string().ok()?;
    let host = uri.authority().map(|authority| authority.as_str()).filter(|host| !matches!(*host, "" | "localhost"));
    let path = match host {
        Some(host) => format!("//{host}{path}"),
        // The drive follows a slash: `/C:/code`.
        None if cfg!(windows) => path.trim_start_matches('/').to_owned(),
        None => path.into_owned(),
    };
    Some(paths::normalize(Path::new(&path))).filter(|path| path.is_absolute())
}
