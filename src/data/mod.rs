//! Facts about GitHub that change over time. Each table names its source and date;
//! `docs/data.md` says how to refresh them.

pub mod actions;
pub mod contexts;
pub mod events;
pub mod permissions;
pub mod runners;

/// Names separated by spaces. One string loads faster than a slice of many.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Words(pub &'static str);

impl Words {
    pub fn iter(self) -> impl Iterator<Item = &'static str> + Clone {
        self.0.split_ascii_whitespace()
    }

    pub fn has(self, word: &str) -> bool {
        self.iter().any(|known| known == word)
    }

    pub fn has_ignoring_case(self, word: &str) -> bool {
        self.iter().any(|known| known.eq_ignore_ascii_case(word))
    }

    pub fn is_empty(self) -> bool {
        self.0.is_empty()
    }
}
