//! A job.

use std::ops::Range;

use super::file::Builder;
use super::{Matrix, Pairs, Permissions, Section, Steps, Text, Uses};
use crate::text::Named;
use crate::yaml::{Entry, Node};

#[derive(Debug)]
pub struct Job<'a> {
    pub index: usize,
    pub id: &'a str,
    pub key: &'a Node<'a>,
    pub section: Section<'a>,
    pub needs: Vec<Need<'a>>,
    pub condition: Option<Text<'a>>,
    pub timeout: Option<Text<'a>>,
    pub matrix: Option<Matrix<'a>>,
    pub env: Pairs<'a>,
    pub outputs: Pairs<'a>,
    pub default_shell: Option<Text<'a>>,
    pub permissions: Option<Permissions<'a>>,
    pub concurrency: Option<Concurrency<'a>>,
    pub steps: Steps<'a>,
    /// The workflow that it calls.
    pub uses: Option<&'a Uses<'a>>,
    pub with: Pairs<'a>,
    pub secrets: Pairs<'a>,
    pub(super) sites: Range<usize>,
}

#[derive(Debug)]
pub struct Need<'a> {
    pub node: &'a Node<'a>,
    pub id: &'a str,
    /// The job's index, if there is one of that id.
    pub job: Option<usize>,
}

impl<'a> Job<'a> {
    pub(super) fn read(
        index: usize,
        entry: &'a Entry<'a>,
        root: Section<'a>,
        ids: &Named<()>,
        builder: &Builder<'a, '_>,
    ) -> Self {
        let section = root.at(&entry.value);
        let needs = section.get("needs").map(|needs| needs.node.one_or_many()).unwrap_or_default();
        let needs = needs
            .iter()
            .filter_map(|node| root.at(node).as_text().literal().map(|id| Need { node, id, job: ids.position(id) }));
        Self {
            index,
            id: entry.name(),
            key: &entry.key,
            section,
            needs: needs.collect(),
            condition: section.condition(),
            timeout: section.text("timeout-minutes"),
            matrix: section.reach(&["strategy", "matrix"]).map(|matrix| Matrix::read(matrix, &builder.matrix_budget)),
            env: section.pairs("env", builder.arena),
            outputs: section.pairs("outputs", builder.arena),
            default_shell: section.reach(&["defaults", "run", "shell"]).map(Section::as_text),
            permissions: Permissions::read(section),
            concurrency: Concurrency::read(section),
            steps: Steps::read(section.get("steps"), Some(index), builder),
            uses: section.text("uses").map(|text| Uses::read(text, builder)),
            with: section.pairs("with", builder.arena),
            secrets: section.pairs("secrets", builder.arena),
            sites: builder.job_sites.get(index).cloned().unwrap_or_default(),
        }
    }

    /// Whether it is no mapping, so that nothing is known of it.
    pub fn is_broken(&self) -> bool {
        !self.section.node.is_mapping()
    }

    /// The indexes of the jobs that it needs.
    pub fn needed(&self) -> impl Iterator<Item = usize> + Clone {
        self.needs.iter().filter_map(|need| need.job)
    }

    pub fn inherits_secrets(&self) -> bool {
        self.section.text("secrets").is_some_and(|secrets| secrets.is("inherit"))
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Concurrency<'a> {
    pub group: Option<Text<'a>>,
    pub cancel: Option<Text<'a>>,
}

impl<'a> Concurrency<'a> {
    pub(super) fn read(owner: Section<'a>) -> Option<Self> {
        let section = owner.get("concurrency")?;
        Some(Self {
            group: section.reach(&["group"]).map(Section::as_text),
            cancel: section.text("cancel-in-progress"),
        })
    }
}
