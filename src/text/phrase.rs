//! English for messages: lists, counts, lengths of time and quoted snippets.

use std::fmt::Display;

/// Lists longer than this end in "and N more".
const MAX_LISTED: usize = 8;
const MAX_QUOTED_CHARS: usize = 80;

/// `a, b and c`, with `joiner` before the last item.
pub fn list<T: Display>(items: impl IntoIterator<Item = T>, joiner: &str) -> String {
    let mut items = items.into_iter();
    let mut shown: Vec<String> = items.by_ref().take(MAX_LISTED).map(|item| item.to_string()).collect();
    match items.count() {
        0 => {}
        more => shown.push(format!("{more} more")),
    }
    match shown.pop() {
        Some(last) if !shown.is_empty() => format!("{} {joiner} {last}", shown.join(", ")),
        last => last.unwrap_or_default(),
    }
}

/// Like [`list`], with each item in backticks.
pub fn code_list<'a>(items: impl IntoIterator<Item = &'a str>, joiner: &str) -> String {
    list(items.into_iter().map(Code), joiner)
}

/// The user's text in backticks, on one line and cut to a readable length.
#[derive(Clone, Copy)]
pub struct Code<'a>(pub &'a str);

impl Display for Code<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let text = self.0;
        let (kept, more) = text.char_indices().nth(MAX_QUOTED_CHARS).map_or((text, ""), |(at, _)| (&text[..at], "…"));
        if kept.contains('\n') {
            return write!(f, "`{}{more}`", kept.split_whitespace().collect::<Vec<_>>().join(" "));
        }
        write!(f, "`{kept}{more}`")
    }
}

/// `1 job`, `2 jobs`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// `45 minutes`, `2 hours`, `1 hour 20 minutes`, `7 days`.
pub fn duration(minutes: u64) -> String {
    let parts = [(minutes / 1440, "day"), (minutes % 1440 / 60, "hour"), (minutes % 60, "minute")];
    let named: Vec<_> = parts.iter().filter(|(n, _)| *n > 0).map(|&(n, unit)| count(n as usize, unit)).collect();
    if named.is_empty() { count(0, "minute") } else { named.join(" ") }
}

/// `1st`, `2nd`, `13th`.
pub fn ordinal(number: u8) -> String {
    let suffix = match (number % 10, number / 10) {
        (_, 1) => "th",
        (1, _) => "st",
        (2, _) => "nd",
        (3, _) => "rd",
        _ => "th",
    };
    format!("{number}{suffix}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lists_stay_short() {
        assert_eq!(list([1], "and"), "1");
        assert_eq!(code_list(["a", "b", "c"], "or"), "`a`, `b` or `c`");
        assert_eq!(list(1..=50, "and"), "1, 2, 3, 4, 5, 6, 7, 8 and 42 more");
    }

    #[test]
    fn durations_name_their_units() {
        assert_eq!(duration(80), "1 hour 20 minutes");
        assert_eq!(duration(2880), "2 days");
    }
}
