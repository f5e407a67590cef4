//! A document as one self-contained page. Its script draws the timeline and puts times in the reader's zone.

use super::Document;
use super::document::{Block, Cell, Lane, Table};
use crate::output::safe;

const STYLE: &str = include_str!("page.css");
const SCRIPT: &str = include_str!("page.js");

impl Document {
    pub fn to_html(&self) -> String {
        let title = safe::html(&self.title);
        let body: String = self.blocks.iter().map(|block| write_block(block, self) + "\n").collect();
        format!(
            r#"<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<title>{title}</title>
<style>
{STYLE}</style>
</head>
<body>
<main>
<h1>{title}</h1>
{body}</main>
<script type="module">
{SCRIPT}</script>
</body>
</html>
"#
        )
    }
}

fn write_block(block: &Block, document: &Document) -> String {
    let drawn = |picture: &[String]| {
        format!("<pre>{}</pre>", picture.iter().map(|line| safe::html(line) + "\n").collect::<String>())
    };
    match block {
        Block::Heading(text) => format!("<h2>{}</h2>", safe::html(text)),
        Block::Subheading(text) => format!("<h3>{}</h3>", safe::html(text)),
        Block::Text(text) => format!("<p>{}</p>", sentence(text)),
        Block::ZoneNote => format!(r#"<p class="zone">{}</p>"#, safe::html(&document.zone_note())),
        Block::Warning(text) => format!(r#"<p class="warning"><b>Warning:</b> {}</p>"#, sentence(text)),
        Block::List(items) => {
            format!(
                "<ul>\n{}</ul>",
                items.iter().map(|item| format!("<li>{}</li>\n", sentence(item))).collect::<String>()
            )
        }
        Block::Table(table) => write_table(table, document),
        Block::Picture(picture) => drawn(picture),
        Block::Timeline { start, minutes, lanes, picture } => format!(
            "<div class=\"timeline\" data-start=\"{start:.0}\" data-minutes=\"{minutes}\" hidden>\n{}</div>\n<noscript>{}</noscript>",
            lanes.iter().map(write_lane).collect::<String>(),
            drawn(picture)
        ),
    }
}

fn sentence(text: &str) -> String {
    let part =
        |(index, part)| if index % 2 == 1 { format!("<code>{}</code>", safe::html(part)) } else { safe::html(part) };
    text.split('`').enumerate().map(part).collect()
}

fn write_lane(lane: &Lane) -> String {
    format!(
        "<div class=\"lane\" data-firings=\"{}\"><div class=\"label\"><b>{}</b> <span>{}</span></div></div>\n",
        lane.minutes.iter().map(usize::to_string).collect::<Vec<_>>().join(" "),
        safe::html(&lane.name),
        safe::html(&lane.description)
    )
}

fn write_table(table: &Table, document: &Document) -> String {
    let class = |column| if table.is_numeric(column) { r#" class="number""# } else { "" };
    let content = |cell: &Cell| match cell {
        Cell::Code(code) => format!("<code>{}</code>", safe::html(code)),
        Cell::Text(text) | Cell::Number(text) => safe::html(text),
        Cell::Times(times) => {
            times.iter().map(|&at| format!(r#"<time datetime="{at}">{}</time>"#, document.times(&[at]))).collect()
        }
    };
    let cell = |(column, cell): (usize, &Cell)| {
        format!(r#"<td{} data-label="{}"><div>{}</div></td>"#, class(column), table.headers[column], content(cell))
    };
    let row = |row: &Vec<Cell>| format!("<tr>{}</tr>\n", row.iter().enumerate().map(cell).collect::<String>());
    let headers =
        table.headers.iter().enumerate().map(|(column, header)| format!("<th{}>{header}</th>", class(column)));
    format!(
        "<table>\n<thead><tr>{}</tr></thead>\n<tbody>\n{}</tbody>\n</table>",
        headers.collect::<String>(),
        table.rows.iter().map(row).collect::<String>()
    )
}
