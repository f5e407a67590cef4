//! A document as text for a terminal or a log.

use textwrap::core::display_width;
use textwrap::{Options, WordSeparator, WordSplitter};

use super::Document;
use super::document::{Block, Cell, Table};
use super::pictures::{FAILED, MISSED};
use crate::output::safe;

const GUTTER: &str = "  ";
/// A table whose text would have to be wrapped narrower than this is written row by row.
const MIN_WRAPPED_WIDTH: usize = 16;
/// A longer cell is wrapped even where there is room, since it would pad every other row.
const MAX_PROSE_WIDTH: usize = 88;
const MAX_COLUMN_WIDTH: usize = 160;

const BOLD: &str = "1";
const DIM: &str = "2";
const RED: &str = "31";
const YELLOW: &str = "33";

pub struct Terminal {
    pub has_colour: bool,
    /// In columns; `None` for a pipe, where sentences stay on one line.
    pub width: Option<usize>,
}

impl Terminal {
    pub fn write(&self, document: &Document) -> String {
        let blocks = document.blocks.iter().map(|block| self.block(block, document).join("\n") + "\n");
        blocks.collect::<Vec<_>>().join("\n")
    }

    fn block(&self, block: &Block, document: &Document) -> Vec<String> {
        let paragraph = |text: &str, style| self.wrap(text, "").iter().map(|line| self.line(line, style)).collect();
        match block {
            Block::Heading(text) | Block::Subheading(text) => paragraph(text, Some(BOLD)),
            Block::Text(text) => paragraph(text, None),
            Block::ZoneNote => paragraph(&document.zone_note(), Some(DIM)),
            Block::Warning(text) => paragraph(&format!("warning: {text}"), Some(YELLOW)),
            Block::List(items) => {
                items.iter().flat_map(|item| self.wrap(item, "- ")).map(|line| self.line(&line, None)).collect()
            }
            Block::Table(table) => self.table(table, document),
            Block::Picture(picture) | Block::Timeline { picture, .. } => {
                let marked = |line: String, (mark, style): (char, &str)| {
                    line.replace(mark, &self.line(&mark.to_string(), Some(style)))
                };
                let coloured = |line| [(FAILED, RED), (MISSED, YELLOW)].into_iter().fold(line, marked);
                picture.iter().map(|line| coloured(self.line(line, None))).collect()
            }
        }
    }

    /// Every line passes here last, since wrapping can bring any word to its start.
    fn line(&self, text: &str, style: Option<&str>) -> String {
        let text = safe::line(text.trim_end());
        style
            .filter(|_| self.has_colour)
            .map_or_else(|| text.to_string(), |style| format!("\x1b[{style}m{text}\x1b[0m"))
    }

    /// The lines of `text`, hanging from `label`.
    fn wrap(&self, text: &str, label: &str) -> Vec<String> {
        let Some(width) = self.width else { return vec![format!("{label}{text}")] };
        let indent = " ".repeat(label.len());
        let options = wrapping(width).initial_indent(label).subsequent_indent(&indent).break_words(false);
        textwrap::wrap(&measurable(text), options).into_iter().map(String::from).collect()
    }

    fn table(&self, table: &Table, document: &Document) -> Vec<String> {
        let headers: Vec<String> = table.headers.iter().map(|&header| header.into()).collect();
        let text = |cell: &Cell| match cell {
            // On a screen, a line for each time leaves the most room for the other columns.
            Cell::Times(times) if self.width.is_some() => {
                times.iter().map(|&at| document.times(&[at])).collect::<Vec<_>>().join("\n")
            }
            other => measurable(&document.text_of(other)),
        };
        let rows: Vec<Vec<String>> = table.rows.iter().map(|row| row.iter().map(text).collect()).collect();
        let Some(widths) = self.column_widths(table, &rows) else { return self.records(table, document) };
        let styled = [(&headers, Some(DIM))].into_iter().chain(rows.iter().map(|row| (row, None)));
        let lines = styled.flat_map(|(row, style)| {
            row_lines(row, &widths, table).into_iter().map(move |line| self.line(&line, style))
        });
        lines.collect()
    }

    /// `None` if the table cannot be made to fit.
    fn column_widths(&self, table: &Table, rows: &[Vec<String>]) -> Option<Vec<usize>> {
        let is_prose = |column: usize| matches!(table.rows[0][column], Cell::Text(_));
        let widest = |(column, header): (usize, &&str)| {
            let width =
                rows.iter().flat_map(|row| row[column].lines()).map(display_width).fold(header.len(), usize::max);
            width.min(if is_prose(column) { MAX_PROSE_WIDTH } else { MAX_COLUMN_WIDTH })
        };
        let mut widths: Vec<usize> = table.headers.iter().enumerate().map(widest).collect();
        let Some(room) = self.width else { return Some(widths) };
        while widths.iter().sum::<usize>() + GUTTER.len() * (widths.len() - 1) > room {
            let column = (0..widths.len()).filter(|&column| is_prose(column)).max_by_key(|&column| widths[column]);
            let column = column.filter(|&column| widths[column] > MIN_WRAPPED_WIDTH)?;
            widths[column] -= 1;
        }
        Some(widths)
    }

    fn records(&self, table: &Table, document: &Document) -> Vec<String> {
        let label_width = table.headers.iter().map(|header| header.len()).max().unwrap_or(0);
        let field = |(header, cell)| self.wrap(&document.text_of(cell), &format!("{header:label_width$}{GUTTER}"));
        let records = table.rows.iter().map(|row| {
            table.headers.iter().zip(row).flat_map(field).map(|line| self.line(&line, None)).collect::<Vec<_>>()
        });
        records.collect::<Vec<_>>().join(&String::new())
    }
}

/// Text whose width does not change when it is made safe or printed.
fn measurable(text: &str) -> String {
    safe::line(text).replace('\t', " ")
}

fn wrapping<'a>(width: usize) -> Options<'a> {
    Options::new(width).word_separator(WordSeparator::AsciiSpace).word_splitter(WordSplitter::NoHyphenation)
}

fn row_lines(row: &[String], widths: &[usize], table: &Table) -> Vec<String> {
    let cells: Vec<_> = row.iter().zip(widths).map(|(text, &width)| textwrap::wrap(text, wrapping(width))).collect();
    let line = |number: usize| {
        let parts = cells.iter().zip(widths).enumerate().map(|(column, (lines, width))| {
            let text = lines.get(number).map_or("", AsRef::as_ref);
            let padding = " ".repeat(width.saturating_sub(display_width(text)));
            if table.is_numeric(column) { padding + text } else { text.to_owned() + &padding }
        });
        parts.collect::<Vec<_>>().join(GUTTER)
    };
    (0..cells.iter().map(Vec::len).max().unwrap_or(0)).map(line).collect()
}
