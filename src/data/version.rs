//! The numbers in an action's version.

const MAX_PARTS: usize = 4;

/// One number or more. `4` is less than `4.0`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Version {
    numbers: [u32; MAX_PARTS],
    length: usize,
}

impl Version {
    /// Reads `v4.2.1`, `4.2` or `v2.x`; `None` for a branch or a commit.
    pub fn parse(text: &str) -> Option<Self> {
        let dotted = text.strip_prefix('v').unwrap_or(text);
        let dotted = dotted.strip_suffix(".x.x").or(dotted.strip_suffix(".x")).unwrap_or(dotted);
        let mut version = Self { numbers: [0; MAX_PARTS], length: 0 };
        for part in dotted.as_bytes().split(|&byte| byte == b'.') {
            if !(1..6).contains(&part.len()) || !part.iter().all(u8::is_ascii_digit) {
                return None;
            }
            *version.numbers.get_mut(version.length)? =
                part.iter().fold(0, |number, digit| number * 10 + u32::from(digit - b'0'));
            version.length += 1;
        }
        Some(version)
    }
}

impl std::ops::Deref for Version {
    type Target = [u32];

    fn deref(&self) -> &[u32] {
        &self.numbers[..self.length]
    }
}
