//! Findings, their labels and their fixes.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::source::{Source, Span};
use crate::text::phrase::Code;

pub type Message = Cow<'static, str>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Severity {
    Note,
    Warning,
    Error,
}

impl Severity {
    pub const WORST_FIRST: [Severity; 3] = [Severity::Error, Severity::Warning, Severity::Note];

    pub fn name(self) -> &'static str {
        match self {
            Severity::Note => "note",
            Severity::Warning => "warning",
            Severity::Error => "error",
        }
    }

    pub fn from_name(name: &str) -> Option<Self> {
        Self::WORST_FIRST.into_iter().find(|severity| severity.name() == name)
    }
}

/// Whether `--fix` applies a fix, or only `--unsafe-fixes` does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Applicability {
    Safe,
    Unsafe,
}

impl Applicability {
    pub fn name(self) -> &'static str {
        match self {
            Applicability::Safe => "safe",
            Applicability::Unsafe => "unsafe",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Edit {
    pub span: Span,
    pub text: String,
}

impl Edit {
    pub fn replace(span: Span, text: impl Into<String>) -> Self {
        Self { span, text: text.into() }
    }

    pub fn insert(at: usize, text: impl Into<String>) -> Self {
        Self::replace(Span::empty(at), text)
    }
}

/// Why there is no fix, worded to follow "no fix: ".
pub type Declined = &'static str;

/// What an edit builder returns.
pub type Edits = Result<Vec<Edit>, Declined>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fix {
    pub applicability: Applicability,
    /// Sorted, and applied all together or not at all.
    pub edits: Vec<Edit>,
}

/// Another place that takes part in a finding.
#[derive(Clone, Debug)]
pub struct Related {
    /// `None` for the finding's own file.
    pub source: Option<Arc<Source>>,
    pub span: Span,
    pub message: Message,
}

#[derive(Clone, Debug)]
pub struct Finding {
    pub rule: &'static str,
    pub severity: Severity,
    pub span: Span,
    pub message: Message,
    pub help: Option<Message>,
    pub related: Vec<Related>,
    pub fix: Option<Fix>,
    pub declined: Option<Declined>,
    /// A name that GitHub may have added since our tables were made; the config can admit it.
    pub unknown_name: Option<Box<str>>,
    /// Another file that the finding is about, where that has no place to label.
    pub concerns: Option<PathBuf>,
}

impl Finding {
    pub fn new(rule: &'static str, severity: Severity, span: Span, message: impl Into<Message>) -> Self {
        let message = message.into();
        Self {
            rule,
            severity,
            span,
            message,
            help: None,
            related: Vec::new(),
            fix: None,
            declined: None,
            unknown_name: None,
            concerns: None,
        }
    }

    pub fn severity(&mut self, severity: Severity) -> &mut Self {
        self.severity = severity;
        self
    }

    pub fn help(&mut self, help: impl Into<Message>) -> &mut Self {
        self.help = Some(help.into());
        self
    }

    pub fn related(&mut self, span: Span, message: impl Into<Message>) -> &mut Self {
        self.related.push(Related { source: None, span, message: message.into() });
        self
    }

    pub fn related_in(&mut self, source: &Arc<Source>, span: Span, message: impl Into<Message>) -> &mut Self {
        self.related.push(Related { source: Some(Arc::clone(source)), span, message: message.into() });
        self
    }

    pub fn fix(&mut self, applicability: Applicability, edits: Edits) -> &mut Self {
        match edits {
            Ok(mut edits) => {
                edits.sort_by_key(|edit| edit.span);
                edits.dedup();
                self.fix = Some(Fix { applicability, edits });
            }
            Err(reason) => self.decline(reason),
        }
        self
    }

    pub fn decline(&mut self, reason: Declined) {
        self.fix = None;
        self.declined = Some(reason);
    }

    pub fn is_about(&self, other_file: &Path) -> bool {
        let mut labelled = self.related.iter().filter_map(|related| related.source.as_deref()).map(Source::path);
        self.concerns.as_deref() == Some(other_file) || labelled.any(|path| path == other_file)
    }

    pub fn admits(&mut self, name: &str) -> &mut Self {
        self.unknown_name = Some(name.into());
        self
    }

    /// Offers `meant` as the right spelling of the text under the finding.
    ///
    /// A near miss is safe, unless the name is so short, or its numbers so differ, that another may have been meant.
    pub fn did_you_mean(&mut self, written: &str, meant: &str) -> &mut Self {
        let letters = |name: &str| name.replace(['-', '_', ' '], "").to_lowercase();
        let has_same_digits = written.matches(char::is_numeric).eq(meant.matches(char::is_numeric));
        let is_certain = letters(written) == letters(meant)
            || crate::text::is_near(written, meant) && written.len() > 3 && has_same_digits;
        let applicability = if is_certain { Applicability::Safe } else { Applicability::Unsafe };
        self.help(format!("did you mean {}?", Code(meant)));
        // Escapes or line breaks make the written text differ from its value.
        if self.span.len() == written.len() {
            self.fix(applicability, Ok(vec![Edit::replace(self.span, meant)]));
        }
        self
    }

    /// Demotes the fix to one that a person must look at.
    pub fn needs_review(&mut self) -> &mut Self {
        if let Some(fix) = &mut self.fix {
            fix.applicability = Applicability::Unsafe;
        }
        self
    }
}

/// `text` with `edits`, which are sorted and do not overlap, applied.
pub fn apply_edits<'e>(text: &str, edits: impl IntoIterator<Item = &'e Edit>) -> String {
    let mut result = String::with_capacity(text.len() + 256);
    let mut copied = 0;
    for edit in edits {
        result.push_str(&text[copied..edit.span.start()]);
        result.push_str(&edit.text);
        copied = edit.span.end();
    }
    result.push_str(&text[copied..]);
    result
}
