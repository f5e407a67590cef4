//! Values in their written order, found by name whatever its case, as GitHub finds them.

use std::cmp::Ordering;

use bumpalo::Bump;
use bumpalo::collections::Vec as ArenaVec;

/// Up to this many entries, a scan beats an index.
const SCAN_LIMIT: usize = 16;

#[derive(Clone, Copy, Debug)]
pub struct Named<'a, T> {
    entries: &'a [(&'a str, T)],
    by_name: &'a [u32],
}

impl<T> Default for Named<'_, T> {
    fn default() -> Self {
        Self { entries: &[], by_name: &[] }
    }
}

impl<'a, T: Copy> Named<'a, T> {
    pub fn new(arena: &'a Bump, entries: impl IntoIterator<Item = (&'a str, T)>) -> Self {
        let entries = ArenaVec::from_iter_in(entries, arena).into_bump_slice();
        if entries.len() <= SCAN_LIMIT {
            return Self { entries, by_name: &[] };
        }
        let by_name = arena.alloc_slice_fill_iter(0..entries.len() as u32);
        by_name.sort_by(|&a, &b| compare(entries[a as usize].0, entries[b as usize].0));
        Self { entries, by_name }
    }

    /// The index of the first entry with this name.
    pub fn position(&self, name: &str) -> Option<usize> {
        if self.by_name.is_empty() {
            return self.entries.iter().position(|(key, _)| key.eq_ignore_ascii_case(name));
        }
        let first = self.by_name.partition_point(|&index| compare(self.entries[index as usize].0, name).is_lt());
        let index = *self.by_name.get(first)? as usize;
        self.entries[index].0.eq_ignore_ascii_case(name).then_some(index)
    }

    pub fn get(&self, name: &str) -> Option<&T> {
        self.position(name).map(|index| &self.entries[index].1)
    }

    pub fn has(&self, name: &str) -> bool {
        self.position(name).is_some()
    }

    pub fn iter(&self) -> impl Iterator<Item = (&'a str, &T)> + Clone {
        self.entries.iter().map(|(name, value)| (*name, value))
    }

    pub fn names(&self) -> impl Iterator<Item = &'a str> + Clone {
        self.entries.iter().map(|(name, _)| *name)
    }

    pub fn values(&self) -> impl Iterator<Item = &T> + Clone {
        self.entries.iter().map(|(_, value)| value)
    }

    /// Each entry whose name came before, after the first entry of that name.
    pub fn repeats(&self) -> impl Iterator<Item = (&T, &T)> {
        self.entries.iter().enumerate().filter_map(|(index, (name, value))| {
            self.position(name).filter(|&first| first != index).map(|first| (&self.entries[first].1, value))
        })
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }
}

fn compare(a: &str, b: &str) -> Ordering {
    a.bytes().map(|byte| byte.to_ascii_lowercase()).cmp(b.bytes().map(|byte| byte.to_ascii_lowercase()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn short_and_long_lists_find_the_first_of_a_name() {
        for count in [3, 100] {
            let names: Vec<String> = (0..count).map(|n| format!("Job-{n}")).chain(["JOB-1".into()]).collect();
            let arena = Bump::new();
            let named = Named::new(&arena, names.iter().map(String::as_str).zip(0..));
            assert_eq!(named.get("job-1"), Some(&1));
            assert_eq!(named.get("job"), None);
            assert_eq!(named.repeats().collect::<Vec<_>>(), [(&1, &count)]);
        }
    }
}
