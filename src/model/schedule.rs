//! One entry of `on.schedule`.

use super::file::Builder;
use super::{Section, Text, Trigger};
use crate::cron::prose::{self, Statement};
use crate::cron::{Cron, CronError, Zone};
use crate::source::{Source, Span};
use crate::yaml::Comment;

#[derive(Debug)]
pub struct ScheduleEntry<'a> {
    pub index: usize,
    pub section: Section<'a>,
    pub text: Text<'a>,
    pub parsed: Result<Cron, CronError>,
    pub timezone: Option<Text<'a>>,
    /// UTC if no `timezone` is given; `None` if it names no zone.
    pub zone: Option<Zone>,
    /// The comments on its lines and right above it, with what each says.
    pub comments: Vec<(Comment<'a>, Statement)>,
    /// Whether a comment above it may be a heading for later entries too.
    pub heads_a_group: bool,
}

impl<'a> ScheduleEntry<'a> {
    pub(super) fn read_all(trigger: &Trigger<'a>, builder: &Builder<'a, '_>) -> Vec<Self> {
        let Some(list) = trigger.configuration else { return Vec::new() };
        let items = list.node.items();
        let comments_by = |node: Span| builder.document.comments_in(with_comment_lines(builder.source, node));
        let mut entries: Vec<Self> = Vec::new();
        for section in items.iter().map(|item| list.at(item)) {
            let Some(text) = section.text("cron").filter(|text| text.template.is_none() && !text.value.is_empty())
            else {
                continue;
            };
            let timezone = section.text("timezone");
            let mut comments = comments_by(section.node.written).to_vec();
            if items.len() == 1 {
                comments.extend(comments_by(trigger.name.written));
                comments.sort_by_key(|comment| comment.span);
                comments.dedup_by_key(|comment| comment.span);
            }
            if let Some(previous) = entries.last_mut() {
                previous.heads_a_group = comments.is_empty();
            }
            entries.push(Self {
                index: entries.len(),
                section,
                text,
                parsed: Cron::parse(text.value),
                timezone,
                zone: timezone.map_or(Some(Zone::UTC), |name| Zone::named(name.value)),
                comments: comments.into_iter().map(|comment| (comment, prose::read(comment.text))).collect(),
                heads_a_group: false,
            });
        }
        entries
    }

    pub fn cron(&self) -> Option<&Cron> {
        self.parsed.as_ref().ok()
    }

    /// The cron and its zone, if both are valid.
    pub fn timing(&self) -> Option<(&Cron, &Zone)> {
        self.cron().zip(self.zone.as_ref())
    }

    /// Whether `text` is what `github.event.schedule` holds when this entry fires.
    pub fn is_named_by(&self, text: &str) -> bool {
        self.text.value.eq_ignore_ascii_case(text)
    }
}

/// The whole lines of a node, and the comment lines right above it.
fn with_comment_lines(source: &Source, node: Span) -> Span {
    let mut first = source.line_of(node.start());
    while first > 1 && source.line(first - 1).trim_start().starts_with('#') {
        first -= 1;
    }
    source.line_span(first).to(source.line_around(node.end()))
}
