//! Keeps a user's text from acting: as a terminal escape, a bidi control, a runner's command, or markup.

use std::borrow::Cow;
use std::fmt::Write;

use serde::Serialize;

/// Characters that steer a terminal, reorder text, or hide between the characters of a command.
fn is_hazard(character: char) -> bool {
    let is_invisible = matches!(character, '\u{ad}' | '\u{61c}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{feff}');
    character.is_control() && character != '\t' || is_invisible
}

/// The runner obeys this anywhere in a line.
const OLD_COMMAND: &str = "##[";

/// One line that is safe in a terminal and in a runner's log. Each character stays one character.
pub fn line(text: &str) -> Cow<'_, str> {
    let is_plain = text.bytes().fold(true, |is_plain, byte| is_plain & matches!(byte, b' '..=b'~') & (byte != b'#'));
    if (is_plain || !text.contains(is_hazard) && !text.contains(OLD_COMMAND)) && !text.trim_start().starts_with("::") {
        return text.into();
    }
    let visible = text.chars().map(|character| match character {
        '\0'..='\x1f' if character != '\t' => {
            char::from_u32(0x2400 + u32::from(character)).unwrap_or(char::REPLACEMENT_CHARACTER)
        }
        _ if is_hazard(character) => char::REPLACEMENT_CHARACTER,
        _ => character,
    });
    let safe = visible.collect::<String>().replace(OLD_COMMAND, "##⟦");
    if safe.trim_start().starts_with("::") { safe.replacen("::", "∶∶", 1) } else { safe }.into()
}

/// Several lines, each made safe.
pub fn lines(text: &str) -> Cow<'_, str> {
    if text.contains('\n') { text.split('\n').map(line).collect::<Vec<_>>().join("\n").into() } else { line(text) }
}

/// Appends compact JSON in which hazards are escapes, so that the data is unchanged.
pub fn push_json(out: &mut String, value: &impl Serialize) {
    push_escaped(out, &serde_json::to_string(value).unwrap_or_default());
}

/// Like [`push_json`], indented, with a last line break.
pub fn pretty_json(value: &impl Serialize) -> String {
    let mut out = String::new();
    push_escaped(&mut out, &serde_json::to_string_pretty(value).unwrap_or_default());
    out + "\n"
}

fn push_escaped(out: &mut String, json: &str) {
    if json.is_ascii() && !json.contains('\x7f') && !json.contains(OLD_COMMAND) {
        return out.push_str(json);
    }
    for character in json.replace(OLD_COMMAND, "##\\u005b").chars() {
        if is_hazard(character) && character != '\n' {
            let _ = write!(out, "\\u{:04x}", u32::from(character));
        } else {
            out.push(character);
        }
    }
}

/// Text for an HTML element or a quoted attribute.
pub fn html(text: &str) -> String {
    line(text)
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
        .replace('\'', "&#39;")
}

/// Text for Markdown, in a table's cell too.
pub fn markdown(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    let text = line(text);
    for (at, character) in text.char_indices() {
        let starts_link = character == ':'
            && !text[at + 1..].starts_with([' ', '0', '1', '2', '3', '4', '5', '6', '7', '8', '9'])
            || character == '.' && text[..at].ends_with("www");
        match character {
            '&' => escaped.push_str("&amp;"),
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            _ if starts_link || "\\`*_[]|~$#!@".contains(character) => escaped.extend(['\\', character]),
            _ => escaped.push(character),
        }
    }
    escaped
}

/// Text as code in Markdown.
pub fn markdown_code(text: &str) -> String {
    if text.contains(['`', '|', '<', '[', '\\']) || text.trim().is_empty() {
        format!("<code>{}</code>", markdown(text))
    } else {
        format!("`{}`", line(text))
    }
}

/// One of our messages in Markdown: what stands in backticks is code.
pub fn markdown_message(message: &str) -> String {
    let convert = |text: &str| {
        text.split('`')
            .enumerate()
            .map(|(index, part)| if index % 2 == 1 { markdown_code(part) } else { markdown(part) })
            .collect::<String>()
    };
    message.split('\n').map(convert).collect::<Vec<_>>().join("<br>")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_and_commands_are_made_visible() {
        assert_eq!(line("a\x1b[31m\u{202e}b\n##[error]"), "a␛[31m\u{fffd}b␊##⟦error]");
        assert_eq!(line("  ::set-env name=A::b"), "  ∶∶set-env name=A::b");
        assert_eq!(line("価格 a::b\t#1"), "価格 a::b\t#1");
    }

    #[test]
    fn json_keeps_its_data() {
        let (text, mut out) = ("##[x]\u{9b}\u{202e}é", String::new());
        push_json(&mut out, &text);
        assert_eq!(out, r###""##\u005bx]\u009b\u202eé""###);
        assert_eq!(serde_json::from_str::<String>(&out).unwrap(), text);
    }

    #[test]
    fn markup_stays_text() {
        assert_eq!(markdown("<b>[a](http://x)|*"), r"&lt;b&gt;\[a\](http\://x)\|\*");
        assert_eq!(markdown_message("no `a` in `<i>|`"), r"no `a` in <code>&lt;i&gt;\|</code>");
    }
}
