//! A document as Markdown, for a job summary or a comment.

use super::Document;
use super::document::{Block, Cell, Table};
use crate::output::safe;

impl Document {
    pub fn to_markdown(&self) -> String {
        // A report of one sentence needs no title.
        let title = (self.blocks.len() > 1).then(|| format!("## {}", safe::markdown(&self.title)));
        let blocks = title.into_iter().chain(self.blocks.iter().map(|block| write_block(block, self)));
        blocks.collect::<Vec<_>>().join("\n\n") + "\n"
    }
}

fn write_block(block: &Block, document: &Document) -> String {
    let lines = |prefix: &str, texts: &[String], make_safe: fn(&str) -> String| {
        texts.iter().map(|text| format!("{prefix}{}", make_safe(text))).collect::<Vec<_>>().join("\n")
    };
    match block {
        Block::Heading(text) => format!("### {}", safe::markdown(text)),
        Block::Subheading(text) => format!("#### {}", safe::markdown(text)),
        Block::Text(text) => sentence(text),
        Block::ZoneNote => safe::markdown(&document.zone_note()),
        Block::Warning(text) => format!("> **Warning:** {}", sentence(text)),
        Block::List(items) => lines("- ", items, sentence),
        Block::Table(table) => write_table(table, document),
        Block::Picture(picture) | Block::Timeline { picture, .. } => {
            format!("```text\n{}\n```", lines("", picture, |line| safe::line(line).into()))
        }
    }
}

fn sentence(text: &str) -> String {
    safe::markdown_message(&safe::line(text))
}

fn write_table(table: &Table, document: &Document) -> String {
    let rule = (0..table.headers.len()).map(|column| if table.is_numeric(column) { "---:" } else { "---" });
    let cell = |cell: &Cell| match cell {
        Cell::Code(code) => safe::markdown_code(code),
        other => safe::markdown(&document.text_of(other)),
    };
    let rows = table.rows.iter().map(|row| row.iter().map(cell).collect::<Vec<_>>().join(" | "));
    let lines = [table.headers.join(" | "), rule.collect::<Vec<_>>().join(" | ")].into_iter().chain(rows);
    lines.map(|line| format!("| {line} |")).collect::<Vec<_>>().join("\n")
}
