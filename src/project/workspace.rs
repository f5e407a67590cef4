//! Reads files, each once a run, from the disk or from text that stands in for it.

use std::ffi::OsString;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::{fmt, fs, io};

use foldhash::HashMap;

use crate::source::Source;

/// Four times GitHub's own limit.
pub const MAX_FILE_BYTES: u64 = 2 << 20;
/// Past this much text, files are read again when needed rather than kept.
const CACHE_BYTES: usize = 96 << 20;

#[derive(Debug)]
pub enum ReadError {
    Io(io::Error),
    NotAFile,
    TooLarge { limit: u64 },
    NotUtf8 { line: usize },
    OutsideRepository,
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            ReadError::Io(error) => error.fmt(f),
            ReadError::NotAFile => f.write_str("it is not a regular file"),
            ReadError::TooLarge { limit } => write!(f, "it is larger than the limit of {} MiB", limit >> 20),
            ReadError::NotUtf8 { line } => write!(f, "line {line} is not UTF-8; save the file in that encoding"),
            ReadError::OutsideRepository => f.write_str("it is a link that leads out of the repository"),
        }
    }
}

impl From<io::Error> for ReadError {
    fn from(error: io::Error) -> Self {
        ReadError::Io(error)
    }
}

impl ReadError {
    pub fn is_not_found(&self) -> bool {
        matches!(self, ReadError::Io(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory))
    }
}

/// Reads UTF-8 text of at most `limit` bytes.
pub fn read_text(reader: impl Read, size_hint: u64, limit: u64) -> Result<String, ReadError> {
    let mut bytes = Vec::with_capacity(size_hint as usize + 1);
    reader.take(limit + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > limit {
        return Err(ReadError::TooLarge { limit });
    }
    String::from_utf8(bytes).map_err(|error| {
        let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        ReadError::NotUtf8 { line: memchr::memchr_iter(b'\n', valid).count() + 1 }
    })
}

/// All paths are absolute and normal.
#[derive(Default)]
pub struct Workspace {
    /// Standard input, an editor's buffers or a test's strings; they hide what is on disk.
    overlay: HashMap<PathBuf, Arc<Source>>,
    cache: Mutex<Cache>,
}

/// The keys are paths as text: a `Path` is slow to hash.
#[derive(Default)]
struct Cache {
    sources: HashMap<OsString, Arc<Source>>,
    bytes: usize,
    /// For a folder or a link, the boundary that it was last found to lie within.
    boundaries: HashMap<OsString, PathBuf>,
}

impl Workspace {
    pub fn with_overlay(sources: impl IntoIterator<Item = Arc<Source>>) -> Self {
        Self {
            overlay: sources.into_iter().map(|source| (source.path().to_owned(), source)).collect(),
            ..Self::default()
        }
    }

    fn cache(&self) -> MutexGuard<'_, Cache> {
        self.cache.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Reads a file that must really lie under `boundary`, wherever links lead.
    pub fn read(&self, path: &Path, boundary: Option<&Path>) -> Result<Arc<Source>, ReadError> {
        self.read_up_to(MAX_FILE_BYTES, path, boundary)
    }

    pub fn read_up_to(&self, limit: u64, path: &Path, boundary: Option<&Path>) -> Result<Arc<Source>, ReadError> {
        if let Some(source) =
            self.overlay.get(path).cloned().or_else(|| self.cache().sources.get(path.as_os_str()).cloned())
        {
            return Ok(source);
        }
        let mut metadata = fs::symlink_metadata(path)?;
        let is_link = metadata.is_symlink();
        if let Some(boundary) = boundary {
            self.confine(if is_link { path } else { path.parent().unwrap_or(path) }, boundary)?;
        }
        if is_link {
            metadata = fs::metadata(path)?;
        }
        // Opening a pipe would wait for ever.
        if !metadata.is_file() {
            return Err(ReadError::NotAFile);
        }
        if metadata.len() > limit {
            return Err(ReadError::TooLarge { limit });
        }
        let source = Arc::new(Source::new(path, read_text(fs::File::open(path)?, metadata.len(), limit)?));
        let mut cache = self.cache();
        if cache.bytes >= CACHE_BYTES {
            return Ok(source);
        }
        cache.bytes += source.text().len();
        Ok(Arc::clone(cache.sources.entry(path.into()).or_insert(source)))
    }

    fn confine(&self, path: &Path, boundary: &Path) -> Result<(), ReadError> {
        if self.cache().boundaries.get(path.as_os_str()).is_some_and(|known| known.as_os_str() == boundary.as_os_str())
        {
            return Ok(());
        }
        let is_direct =
            path.starts_with(boundary) && !path.ancestors().take_while(|part| *part != boundary).any(Path::is_symlink);
        if !is_direct && !fs::canonicalize(path)?.starts_with(fs::canonicalize(boundary)?) {
            return Err(ReadError::OutsideRepository);
        }
        self.cache().boundaries.insert(path.into(), boundary.to_owned());
        Ok(())
    }

    /// The YAML files directly in a folder, sorted.
    pub fn yaml_files(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        let mut files: Vec<PathBuf> =
            self.overlay.keys().filter(|path| path.parent() == Some(folder)).cloned().collect();
        match fs::read_dir(folder) {
            Ok(entries) => {
                for entry in entries {
                    let entry = entry?;
                    if !entry.file_type()?.is_dir() {
                        files.push(entry.path());
                    }
                }
            }
            Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => {}
            Err(error) => return Err(error),
        }
        files.retain(|path| super::paths::is_yaml(path));
        files.sort_unstable_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
        files.dedup();
        Ok(files)
    }

    /// Whether there is a file or a folder at `path`.
    pub fn exists(&self, path: &Path) -> bool {
        self.overlay.keys().any(|overlaid| overlaid.starts_with(path)) || fs::symlink_metadata(path).is_ok()
    }
}
