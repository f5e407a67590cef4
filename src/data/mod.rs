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
        self.any_like(word, |known, word| known == word)
    }

    pub fn has_ignoring_case(self, word: &str) -> bool {
        self.any_like(word, <[u8]>::eq_ignore_ascii_case)
    }

    /// Splitting the list is slow, so it is first searched for a name of the right length with the right ends.
    fn any_like(self, word: &str, equals: impl Fn(&[u8], &[u8]) -> bool) -> bool {
        let (list, word) = (self.0.as_bytes(), word.as_bytes());
        let (Some(first), Some(last), Some(last_start)) =
            (word.first(), word.last(), list.len().checked_sub(word.len()))
        else {
            return false;
        };
        let fits = |start: &u8, end: &u8| ((start ^ first) | (end ^ last)) & !0x20 == 0;
        // With no early exit, this compiles to vector instructions.
        let places = list.iter().zip(&list[word.len() - 1..]).zip(&list[word.len()..]);
        let ends_the_list = fits(&list[last_start], &list[list.len() - 1]);
        let may_have =
            places.fold(ends_the_list, |any, ((start, end), after)| any | fits(start, end) & (*after == b' '));
        may_have && list.split(|&byte| byte == b' ').any(|known| equals(known, word))
    }

    pub fn is_empty(self) -> bool {
        self.0.is_empty()
    }
}
