//! Lists of names, each written as one string: that loads faster than a slice of many.

/// Names separated by spaces.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Words {
    list: &'static str,
    /// The [`bit`] of each name, so that most other words are turned away without a search.
    sieve: u128,
}

/// [`Words::new`] at compile time.
macro_rules! word_list {
    ($list:expr $(,)?) => {
        const { $crate::data::Words::new($list) }
    };
}
pub(crate) use word_list;

impl Words {
    pub const fn new(list: &'static str) -> Self {
        let (mut rest, mut length, mut sieve) = (list.as_bytes(), 0, 0);
        while !rest.is_empty() {
            if length < rest.len() && rest[length] != b' ' {
                length += 1;
                continue;
            }
            sieve |= bit(rest.split_at(length).0);
            (rest, length) = (rest.split_at(if length < rest.len() { length + 1 } else { length }).1, 0);
        }
        Self { list, sieve }
    }

    /// A list that is made at run time and hardly searched.
    pub const fn unsifted(list: &'static str) -> Self {
        Self { list, sieve: u128::MAX }
    }

    pub fn iter(self) -> impl Iterator<Item = &'static str> + Clone {
        self.list.split_ascii_whitespace()
    }

    #[inline]
    pub fn has(self, word: &str) -> bool {
        self.sieve & bit(word.as_bytes()) != 0 && search(self.list, word, |known, word| known == word)
    }

    #[inline]
    pub fn has_ignoring_case(self, word: &str) -> bool {
        self.sieve & bit(word.as_bytes()) != 0 && search(self.list, word, <[u8]>::eq_ignore_ascii_case)
    }

    pub fn is_empty(self) -> bool {
        self.list.is_empty()
    }
}

/// The same for a word in any case; none for an empty one.
#[inline]
const fn bit(word: &[u8]) -> u128 {
    let (Some(first), Some(last)) = (word.first(), word.last()) else { return 0 };
    1 << (((*first | 0x20) as usize * 5 + (*last | 0x20) as usize * 23 + word.len() * 37) % 128)
}

#[inline(never)]
fn search(list: &str, word: &str, equals: impl Fn(&[u8], &[u8]) -> bool) -> bool {
    list.as_bytes().split(|&byte| byte == b' ').any(|known| equals(known, word.as_bytes()))
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_whole_names_are_found() {
        let words = word_list!("a Linux self-hosted x64");
        assert!(words.iter().all(|word| words.has(word) && words.has_ignoring_case(&word.to_uppercase())));
        assert!(["", "linux", "self", "a Linux", "x6"].iter().all(|word| !words.has(word)));
    }
}
