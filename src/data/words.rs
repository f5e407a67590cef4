//! Lists of names, each written as one string: that loads faster than a slice of many.

/// Names separated by spaces.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Words {
    list: &'static str,
    /// The [`place`] of each name is set, so that most other words are turned away without a search.
    sieve: [u64; 4],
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
        let (bytes, mut start, mut end, mut sieve) = (list.as_bytes(), 0, 0, [0; 4]);
        while end <= bytes.len() {
            if end == bytes.len() || bytes[end] == b' ' {
                let place = place(bytes.split_at(end).0.split_at(start).1);
                sieve[place / 64] |= 1 << (place % 64);
                start = end + 1;
            }
            end += 1;
        }
        Self { list, sieve }
    }

    /// A list that is made at run time and hardly searched.
    pub const fn unsifted(list: &'static str) -> Self {
        Self { list, sieve: [u64::MAX; 4] }
    }

    pub fn iter(self) -> impl Iterator<Item = &'static str> + Clone {
        self.list.split_ascii_whitespace()
    }

    #[inline]
    pub fn has(&self, word: &str) -> bool {
        self.may_have(word) && search(self.list, word, |known, word| known == word)
    }

    #[inline]
    pub fn has_ignoring_case(&self, word: &str) -> bool {
        self.may_have(word) && search(self.list, word, <[u8]>::eq_ignore_ascii_case)
    }

    #[inline]
    fn may_have(&self, word: &str) -> bool {
        let place = place(word.as_bytes());
        self.sieve[place / 64] >> (place % 64) & 1 != 0 && !word.is_empty()
    }

    pub fn is_empty(self) -> bool {
        self.list.is_empty()
    }
}

/// One of 256, the same for a word in any case.
#[inline]
const fn place(word: &[u8]) -> usize {
    let (Some(first), Some(last)) = (word.first(), word.last()) else { return 0 };
    ((*first | 0x20) as usize * 5 + (*last | 0x20) as usize * 23 + word.len() * 77) % 256
}

#[inline(never)]
fn search(list: &str, word: &str, equals: impl Fn(&[u8], &[u8]) -> bool) -> bool {
    let (mut rest, word) = (list.as_bytes(), word.as_bytes());
    loop {
        let length = rest.iter().position(|&byte| byte == b' ').unwrap_or(rest.len());
        if length == word.len() && equals(&rest[..length], word) {
            return true;
        }
        let Some(next) = rest.get(length + 1..) else { return false };
        rest = next;
    }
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
