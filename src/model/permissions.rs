//! A `permissions` block.

use super::Section;
use crate::data::permissions::{self, Access};
use crate::yaml::Entry;

#[derive(Clone, Copy, Debug)]
pub struct Permissions<'a> {
    pub entry: &'a Entry<'a>,
    section: Section<'a>,
}

impl<'a> Permissions<'a> {
    pub(super) fn read(owner: Section<'a>) -> Option<Self> {
        owner.entry("permissions").map(|entry| Self { entry, section: owner.at(&entry.value) })
    }

    pub fn is_write_all(&self) -> bool {
        self.entry.value.text() == Some("write-all")
    }

    /// What the block grants for a scope; `None` if that cannot be read. A scope that it leaves out gets nothing.
    pub fn access(&self, scope: &str) -> Option<Access> {
        let best =
            |wanted: &[Access]| wanted.iter().copied().find(|access| permissions::levels(scope).has(access.name()));
        match self.entry.value.text() {
            Some("write-all") => best(&[Access::Write, Access::Read]),
            Some("read-all") => best(&[Access::Read, Access::None]),
            _ if !self.entry.value.is_mapping() => None,
            _ => self.section.text(scope).map_or(Some(Access::None), |level| Access::from_name(level.value)),
        }
    }

    /// Whether it grants writing in some scope.
    pub fn writes(&self) -> bool {
        self.is_write_all() || self.entry.value.entries().iter().any(|scope| scope.value.text() == Some("write"))
    }
}
