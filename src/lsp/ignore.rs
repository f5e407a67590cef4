//! Where an ignore comment can stand.

use crate::diagnostic::{Edit, Finding};
use crate::model::File;
use crate::yaml::{Node, Style};

/// Adds a comment to the finding's line or, if that ends inside a scalar, above the scalar's key.
pub(super) fn comment_for(finding: &Finding, file: &File) -> Option<Edit> {
    // Without a sound tree there is no telling a comment from text.
    let root = file.document.root.filter(|_| !file.document.is_damaged)?;
    let (source, comment) = (file.source, format!("# wflint: ignore[{}]", finding.rule));
    let line_end = source.line_around(finding.span.start()).end();
    let Some(key) = key_of_scalar_around(line_end, root, root) else {
        return Some(Edit::insert(line_end, format!(" {comment}")));
    };
    let line = source.line_around(key.span.start());
    let indentation = " ".repeat(line.len() - source.slice(line).trim_start_matches(' ').len());
    // In a flow mapping, the key's line may begin inside an earlier scalar.
    let is_free = key_of_scalar_around(line.start() + indentation.len() + 1, root, root).is_none();
    is_free.then(|| Edit::insert(line.start(), format!("{indentation}{comment}{}", source.newline())))
}

/// The key nearest above the scalar in `node` that text inserted at `offset` would become part of.
fn key_of_scalar_around<'a>(offset: usize, node: &'a Node<'a>, key: &'a Node<'a>) -> Option<&'a Node<'a>> {
    let Some(style) = node.style() else {
        let items = node.items().iter().map(|item| (item, key));
        let children = items.chain(node.entries().iter().map(|entry| (&entry.value, &entry.key)));
        let mut around = children.filter(|(child, _)| !child.is_alias() && child.span.start() <= offset);
        return around.next_back().and_then(|(child, key)| key_of_scalar_around(offset, child, key));
    };
    // Only a block takes in a comment that follows its last character.
    let is_block = matches!(style, Style::Literal | Style::Folded);
    (offset < node.span.end() + usize::from(is_block)).then_some(key)
}
