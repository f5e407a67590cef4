//! What a `uses:` points at.

use super::Text;
use super::file::Builder;
use crate::data::Version;
use crate::data::actions::{self, KnownAction};
use crate::source::Span;
use crate::text::split_at_byte;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target<'a> {
    /// `./path`, in the job's workspace, or `$/path`, in the repository.
    Local {
        path: &'a str,
        needs_checkout: bool,
    },
    Docker(&'a str),
    /// `owner/repository[/path]@reference`
    Remote {
        name: &'a str,
        reference: &'a str,
    },
    Malformed,
    /// Computed, empty or no scalar: the schema has spoken.
    Unknown,
}

#[derive(Clone, Copy, Debug)]
pub struct Uses<'a> {
    pub text: Text<'a>,
    pub target: Target<'a>,
    /// The reference or, for a commit, the version that the comment beside it names.
    pub version: Option<&'a str>,
    /// The numbers of that version.
    pub numbers: Option<Version>,
    pub known: Option<KnownAction>,
    /// How many local `uses:` the file has before this one.
    pub locals_before: usize,
}

impl<'a> Uses<'a> {
    pub(super) fn read(text: Text<'a>, builder: &Builder<'a, '_>) -> &'a Self {
        let target =
            if text.template.is_some() { Target::Unknown } else { Target::parse(text.value.trim_end_matches('\n')) };
        let locals_before = builder.local_uses.get();
        builder.local_uses.set(locals_before + usize::from(matches!(target, Target::Local { .. })));
        let mut uses = Self { text, target, version: None, numbers: None, known: None, locals_before };
        if let Target::Remote { name, reference } = target {
            uses.version =
                if is_commit(reference) { version_in_comment(text.node.span, builder) } else { Some(reference) };
            uses.numbers = uses.version.and_then(Version::parse);
            uses.known = uses.version.and_then(|version| actions::lookup(name, version, uses.numbers));
        }
        builder.arena.alloc(uses)
    }

    pub fn remote_name(&self) -> Option<&'a str> {
        match self.target {
            Target::Remote { name, .. } => Some(name),
            _ => None,
        }
    }

    pub fn local_path(&self) -> Option<&'a str> {
        match self.target {
            Target::Local { path, .. } => Some(path),
            _ => None,
        }
    }

    pub fn is_pinned_to_commit(&self) -> bool {
        matches!(self.target, Target::Remote { reference, .. } if is_commit(reference))
    }

    pub fn major_version(&self) -> Option<u32> {
        self.numbers.map(|numbers| numbers[0])
    }
}

impl<'a> Target<'a> {
    fn parse(text: &'a str) -> Self {
        if let Some(path) = text.strip_prefix("./").or(text.strip_prefix(".\\")) {
            return Target::Local { path, needs_checkout: true };
        }
        if let Some(path) = text.strip_prefix("$/") {
            return Target::Local { path, needs_checkout: false };
        }
        if let Some(image) = text.strip_prefix("docker://") {
            return if image.is_empty() || image.ends_with(':') { Target::Malformed } else { Target::Docker(image) };
        }
        let is_owner = |owner: &str| {
            !owner.is_empty() && owner.bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_'))
        };
        let is_name =
            |name: &str| split_at_byte(name, b'/').is_some_and(|(owner, rest)| is_owner(owner) && !rest.is_empty());
        let is_reference =
            |reference: &str| !reference.is_empty() && memchr::memchr2(b'@', b' ', reference.as_bytes()).is_none();
        match split_at_byte(text, b'@') {
            Some((name, reference)) if is_name(name) && is_reference(reference) => Target::Remote { name, reference },
            _ if text.is_empty() => Target::Unknown,
            _ => Target::Malformed,
        }
    }
}

fn is_commit(reference: &str) -> bool {
    reference.len() == 40 && reference.bytes().fold(true, |all, byte| all & byte.is_ascii_hexdigit())
}

fn version_in_comment<'a>(value: Span, builder: &Builder<'a, '_>) -> Option<&'a str> {
    let comments = &builder.document.comments;
    let comment = comments.get(comments.partition_point(|comment| comment.span.start() < value.end()))?;
    let is_beside = builder
        .source
        .slice(Span::new(value.end(), comment.span.start()))
        .bytes()
        .all(|byte| matches!(byte, b' ' | b'\t'));
    let word = comment.text.split_ascii_whitespace().next()?;
    let word = word.strip_prefix("tag=").unwrap_or(word);
    Some(word).filter(|word| {
        is_beside && word.bytes().any(|byte| matches!(byte, b'v' | b'.')) && Version::parse(word).is_some()
    })
}
