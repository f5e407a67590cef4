//! Small string tools that every layer uses.

mod named;
pub mod phrase;
mod suggest;

use std::borrow::Cow;

pub use named::Named;
pub use suggest::{MAX_CANDIDATES, is_near, nearest};

/// Whether `text` holds `needle`, ignoring ASCII case.
pub fn contains_ignore_case(text: &str, needle: &str) -> bool {
    needle.is_empty() || find_ignore_case(text, needle).next().is_some()
}

/// Each offset at which `text` holds `needle`, ignoring ASCII case; none for an empty needle.
pub fn find_ignore_case<'a>(text: &'a str, needle: &'a str) -> impl Iterator<Item = usize> {
    let (text, needle) = (text.as_bytes(), needle.as_bytes());
    let (first, text) = needle.first().map_or((0, &[][..]), |&first| (first, text));
    memchr::memchr2_iter(first.to_ascii_lowercase(), first.to_ascii_uppercase(), text)
        .filter(move |&at| text.get(at..at + needle.len()).is_some_and(|found| found.eq_ignore_ascii_case(needle)))
}

/// `text` in ASCII lower case, which most names have already.
pub fn lower_case(text: &str) -> Cow<'_, str> {
    let has_capitals = text.bytes().fold(false, |any, byte| any | byte.is_ascii_uppercase());
    if has_capitals { text.to_ascii_lowercase().into() } else { text.into() }
}

/// `text` without `prefix`, ignoring ASCII case.
pub fn strip_prefix_ignore_case<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    text.split_at_checked(prefix.len()).filter(|(head, _)| head.eq_ignore_ascii_case(prefix)).map(|(_, rest)| rest)
}

/// `split_once` for an ASCII character; on short text it is several times as fast.
pub fn split_at_byte(text: &str, separator: u8) -> Option<(&str, &str)> {
    text.bytes().position(|byte| byte == separator).map(|at| (&text[..at], &text[at + 1..]))
}

/// Whether `name` is in `list`, ignoring ASCII case.
pub fn is_one_of(name: &str, list: &[&str]) -> bool {
    list.iter().any(|item| item.eq_ignore_ascii_case(name))
}

/// The runs of letters and digits in `text`.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())
}

/// A table that is true for every byte but these.
pub const fn all_bytes_but(mut bytes: &[u8]) -> [bool; 256] {
    let mut table = [true; 256];
    while let [byte, rest @ ..] = bytes {
        table[*byte as usize] = false;
        bytes = rest;
    }
    table
}

/// FNV-1a, for values that must be the same on every machine and in every release.
pub fn stable_hash(text: &str) -> u64 {
    text.bytes().fold(0xcbf2_9ce4_8422_2325, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3))
}
