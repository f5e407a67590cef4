//! The runners that a job asks for, through its matrix.

use super::{Analysis, Scenario};
use crate::data::runners::{self, Image, Os};
use crate::expr::Value;
use crate::model::{File, Job};
use crate::source::Span;
use crate::yaml::Node;

/// What one leg asks for.
#[derive(Debug, PartialEq)]
pub struct Labels {
    /// Each label, and the item of `runs-on` that gives it.
    pub list: Vec<(String, Span)>,
    /// Whether no label is unknown.
    pub is_complete: bool,
    pub has_group: bool,
    os: Option<Os>,
    hosted: Option<&'static Image>,
}

impl Labels {
    pub fn has(&self, wanted: &str) -> bool {
        self.list.iter().any(|(label, _)| label.eq_ignore_ascii_case(wanted))
    }

    /// Whether the labels are for the user's own runners, which may be named anything.
    pub fn is_own(&self) -> bool {
        self.has_group || self.has("self-hosted")
    }

    /// GitHub's image, if this asks for one and nothing else.
    pub fn hosted(&self) -> Option<&'static Image> {
        self.hosted
    }

    pub fn os(&self) -> Option<Os> {
        self.os
    }
}

#[derive(Debug, Default)]
pub struct Runner {
    /// The different sets of labels among the legs; none if the job has no `runs-on`.
    pub choices: Vec<Labels>,
}

impl Runner {
    fn all(&self, test: impl Fn(&Labels) -> bool) -> bool {
        !self.choices.is_empty() && self.choices.iter().all(test)
    }

    /// Whether every leg runs on a fresh machine of GitHub's.
    pub fn is_hosted(&self) -> bool {
        self.all(|labels| labels.hosted().is_some())
    }

    pub fn is_slim(&self) -> bool {
        self.all(|labels| labels.has(runners::SLIM))
    }

    /// The system, if all legs have the same.
    pub fn os(&self) -> Option<Os> {
        self.choices.first()?.os().filter(|&os| self.all(|labels| labels.os() == Some(os)))
    }
}

impl Analysis<'_> {
    pub fn runner(&self, job: &Job) -> &Runner {
        &self.runners.get_or_init(|| self.file.jobs().iter().map(|job| resolve(self.file, job)).collect())[job.index]
    }

    /// Where a label is written: in `runs-on`, or in the matrix that fills it in.
    pub fn span_of_label(&self, job: &Job, (label, item): &(String, Span)) -> Span {
        let in_matrix = job.matrix.as_ref().filter(|_| self.file.source.slice(*item) != label);
        in_matrix.and_then(|matrix| find_scalar(matrix.section.node, label)).unwrap_or(*item)
    }
}

fn find_scalar(node: &Node, text: &str) -> Option<Span> {
    let values = node.entries().iter().filter(|entry| entry.name() != "exclude").map(|entry| &entry.value);
    if node.text() == Some(text) {
        Some(node.focus())
    } else {
        values.chain(node.items()).find_map(|child| find_scalar(child, text))
    }
}

fn resolve(file: &File, job: &Job) -> Runner {
    let is_computed = |node| job.section.at(node).as_text().template.is_some();
    let legs = if job
        .section
        .reach(&["runs-on", "labels"])
        .is_some_and(|labels| labels.node.one_or_many().iter().any(is_computed))
    {
        usize::MAX
    } else {
        1
    };
    let mut runner = Runner::default();
    for labels in Scenario::any(file).legs(job).take(legs).filter_map(|leg| leg.labels(job)) {
        if !runner.choices.contains(&labels) {
            runner.choices.push(labels);
        }
    }
    runner
}

impl<'a> Scenario<'a> {
    /// What the job asks for in this leg; `None` if it has no `runs-on`.
    pub fn labels(&self, job: &'a Job<'a>) -> Option<Labels> {
        let runs_on = job.section.get("runs-on")?;
        let items = runs_on.reach(&["labels"]).map(|labels| labels.node.one_or_many()).unwrap_or_default();
        let mut labels = Labels {
            list: Vec::new(),
            is_complete: !runs_on.node.is_invalid(),
            has_group: runs_on.has("group"),
            os: None,
            hosted: None,
        };
        for item in items {
            let value = self.value_of(runs_on.at(item).as_text());
            for value in value.items().unwrap_or(std::slice::from_ref(&value)) {
                match value {
                    Value::String(label) if !label.is_empty() => labels.list.push((label.to_string(), item.focus())),
                    _ => labels.is_complete = false,
                }
            }
        }
        labels.os = labels.list.iter().find_map(|(label, _)| Os::of_label(label));
        labels.hosted = match &labels.list[..] {
            [(label, _)] if labels.is_complete && !labels.has_group => runners::hosted(label),
            _ => None,
        };
        Some(labels)
    }
}
