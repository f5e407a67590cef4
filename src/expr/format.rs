//! The pattern language of `format()`.

#[derive(Debug, PartialEq, Eq)]
pub enum Piece<'a> {
    Text(&'a str),
    Argument(usize),
}

/// `None` if a brace is neither doubled nor part of `{N}`.
pub fn format_pieces(pattern: &str) -> Option<Vec<Piece<'_>>> {
    let mut pieces = Vec::new();
    let mut rest = pattern;
    while let Some(at) = rest.find(['{', '}']) {
        let (text, brace) = rest.split_at(at);
        if brace.starts_with("{{") || brace.starts_with("}}") {
            pieces.push(Piece::Text(&rest[..=at]));
            rest = &brace[2..];
            continue;
        }
        let (index, after) = brace.strip_prefix('{')?.split_once('}')?;
        let index = Some(index).filter(|digits| digits.bytes().all(|byte| byte.is_ascii_digit()))?.parse().ok()?;
        pieces.extend([Piece::Text(text), Piece::Argument(index)]);
        rest = after;
    }
    pieces.push(Piece::Text(rest));
    Some(pieces)
}
