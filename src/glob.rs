//! Filter patterns as GitHub writes them, for branches, tags and paths. The config's paths use them too.

use std::sync::OnceLock;

use regex::Regex;

use crate::source::Span;

const SPECIAL: [char; 5] = ['*', '?', '+', '[', '\\'];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Subject {
    /// A branch or tag name.
    Ref,
    Path,
}

#[derive(Debug, PartialEq, Eq)]
pub struct GlobError {
    pub range: Span,
    pub message: String,
}

/// The first thing that is wrong with a pattern, or that keeps it from ever matching.
pub fn check(pattern: &str, subject: Subject) -> Result<(), GlobError> {
    let fail = |start: usize, end: usize, message: &str| {
        Err(GlobError { range: Span::new(start, end), message: message.into() })
    };
    let body = pattern.strip_prefix('!').unwrap_or(pattern);
    let (base, end) = (pattern.len() - body.len(), pattern.len());
    match subject {
        _ if body.is_empty() => return fail(0, end, "`!` needs a pattern to negate"),
        _ if body.contains(['\n', '\r']) => {
            return fail(0, end, "a pattern cannot hold a line break; list one pattern per item");
        }
        _ if body.trim() != body => {
            return fail(0, end, "the spaces around this pattern are part of it, so it matches nothing");
        }
        Subject::Path if body == "." || body == ".." || body.starts_with("./") || body.starts_with("../") => {
            return fail(
                base,
                end,
                "paths are matched from the repository's root without `./`, so this matches nothing",
            );
        }
        Subject::Ref if body.starts_with('/') || body.ends_with(['/', '.']) => {
            return fail(
                base,
                end,
                "no branch or tag starts with `/` or ends with `/` or `.`; this is a glob, not a regular expression",
            );
        }
        _ => {}
    }
    let mut characters = pattern.char_indices().skip(base);
    let mut can_repeat = false;
    while let Some((at, character)) = characters.next() {
        match character {
            '\\' => match characters.next() {
                Some((_, '*' | '?' | '+' | '[' | ']' | '!' | '\\')) => {}
                // GitHub takes an escaped dot in version patterns.
                Some((_, '.')) => {}
                next => {
                    let end = next.map_or(end, |(at, c)| at + c.len_utf8());
                    return fail(
                        at,
                        end,
                        "`\\` escapes only `*`, `?`, `+`, `[` and `!`; this is a glob, not a regular expression",
                    );
                }
            },
            '?' | '+' if !can_repeat => {
                return fail(at, at + 1, "`?` and `+` repeat the character before them, and there is none here");
            }
            '[' => {
                let Some(length) = pattern[at..].find(']') else { return fail(at, end, "this `[` is never closed") };
                let class: Vec<char> = pattern[at + 1..at + length].chars().collect();
                if class.is_empty() || class.windows(3).any(|range| range[1] == '-' && range[0] > range[2]) {
                    return fail(
                        at,
                        at + length + 1,
                        "this character range is empty; write it from low to high, as in `[0-9]`",
                    );
                }
                characters.nth(class.len());
            }
            ' ' | '\t' | '~' | '^' | ':' if subject == Subject::Ref => {
                return fail(at, at + 1, &format!("no branch or tag can hold {character:?}, so this matches nothing"));
            }
            _ => {}
        }
        can_repeat = !matches!(character, '*' | '?' | '+');
    }
    Ok(())
}

#[derive(Debug)]
pub struct Glob {
    pattern: String,
    /// Compiling costs as much as linting a file, so it waits for a text that needs it.
    regex: OnceLock<Option<Regex>>,
}

impl Glob {
    pub fn new(pattern: &str) -> Self {
        Self { pattern: pattern.to_owned(), regex: OnceLock::new() }
    }

    pub fn matches(&self, text: &str) -> bool {
        let Some(special) = self.pattern.find(SPECIAL) else { return self.pattern == text };
        let (prefix, rest) = self.pattern.split_at(special);
        match (text.strip_prefix(prefix), rest) {
            (tail, "**") => tail.is_some(),
            (tail, "*") => tail.is_some_and(|tail| !tail.contains('/')),
            (None, _) if !rest.starts_with('?') => false,
            _ => self.regex.get_or_init(|| to_regex(&self.pattern)).as_ref().is_some_and(|regex| regex.is_match(text)),
        }
    }
}

fn to_regex(pattern: &str) -> Option<Regex> {
    let mut regex = String::from("^");
    let mut rest = pattern;
    while let Some(character) = rest.chars().next() {
        let (taken, translated) = match character {
            '*' if rest.starts_with("**/") => (3, "(?:.*/)?".into()),
            '*' if rest.starts_with("**") => (2, ".*".into()),
            '*' => (1, "[^/]*".into()),
            '?' | '+' => (1, character.to_string()),
            '[' => rest.find(']').map(|end| (end + 1, rest[..=end].to_owned()))?,
            '\\' => rest[1..].chars().next().map(|c| (1 + c.len_utf8(), regex::escape(&c.to_string())))?,
            _ => (character.len_utf8(), regex::escape(&character.to_string())),
        };
        regex.push_str(&translated);
        rest = &rest[taken..];
    }
    Regex::new(&(regex + "$")).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn matches_as_github_documents() {
        let cases = [
            ("main", "main", true),
            ("release/*", "release/1/x", false),
            ("release/**", "release/1/x", true),
            ("**/*.yml", "a.yml", true),
            ("**/*.yml", "a/b/ç.yml", true),
            ("v[0-9]+.x", "v12.x", true),
            ("v[0-9]+.x", "v12ax", false),
            ("*.jsx?", "page.js", true),
            ("mains?", "main", true),
        ];
        for (pattern, text, expected) in cases {
            assert_eq!(Glob::new(pattern).matches(text), expected, "{pattern} on {text}");
        }
    }

    #[test]
    fn points_at_the_bad_part() {
        let bad = |pattern| check(pattern, Subject::Ref).err().map(|error| error.range.range());
        assert_eq!(bad("v[0-9]+.[0-9]+-*"), None);
        assert_eq!(bad("v*+"), Some(2..3));
        assert_eq!(bad("v[9-0]"), Some(1..6));
        assert_eq!(bad("^main"), Some(0..1));
        assert_eq!(bad("v\\d"), Some(1..3));
    }
}
