//! A report's content, in no format yet.

use jiff::Timestamp;

use crate::cron::Zone;

const NEAR_DAYS: i64 = 90;

pub struct Document {
    pub(super) title: String,
    /// The zone in which times are written.
    pub(super) zone: Zone,
    /// Dates near it need no year.
    now: Timestamp,
    pub(super) blocks: Vec<Block>,
}

/// In sentences, what stands in backticks is code.
pub(super) enum Block {
    Heading(String),
    Subheading(String),
    Text(String),
    Warning(String),
    List(Vec<String>),
    Table(Table),
    /// Says which zone the times are in.
    ZoneNote,
    /// Lines in which every character is one column wide.
    Picture(Vec<String>),
    /// A page draws the lanes; other formats show the picture.
    Timeline {
        start: Timestamp,
        minutes: usize,
        lanes: Vec<Lane>,
        picture: Vec<String>,
    },
}

pub(super) struct Lane {
    pub name: String,
    pub description: String,
    /// Of each firing, from the timeline's start.
    pub minutes: Vec<usize>,
}

pub(super) struct Table {
    pub headers: &'static [&'static str],
    pub rows: Vec<Vec<Cell>>,
}

pub(super) enum Cell {
    Text(String),
    Code(String),
    Number(String),
    Times(Vec<Timestamp>),
}

impl Table {
    pub fn is_numeric(&self, column: usize) -> bool {
        self.rows.first().is_some_and(|row| matches!(row[column], Cell::Number(_)))
    }
}

impl Document {
    pub(super) fn new(title: impl Into<String>, zone: &Zone, now: Timestamp) -> Self {
        Self { title: title.into(), zone: zone.clone(), now, blocks: Vec::new() }
    }

    pub(super) fn add(&mut self, block: Block) {
        self.blocks.push(block);
    }

    pub(super) fn heading(&mut self, text: impl Into<String>) {
        self.add(Block::Heading(text.into()));
    }

    pub(super) fn text(&mut self, text: impl Into<String>) {
        self.add(Block::Text(text.into()));
    }

    /// An empty list is left out.
    pub(super) fn list(&mut self, items: impl IntoIterator<Item = String>) {
        let items = Vec::from_iter(items);
        self.blocks.extend((!items.is_empty()).then_some(Block::List(items)));
    }

    /// An empty table is left out.
    pub(super) fn table(&mut self, headers: &'static [&'static str], rows: impl IntoIterator<Item = Vec<Cell>>) {
        let rows = Vec::from_iter(rows);
        self.blocks.extend((!rows.is_empty()).then_some(Block::Table(Table { headers, rows })));
    }

    pub(super) fn zone_note(&self) -> String {
        format!("Times are in {}.", self.zone.name())
    }

    /// `Mon 4 Jan 07:23, 19:23, Tue 5 Jan 07:23`, with the year where a date is far from now.
    pub(super) fn times(&self, times: &[Timestamp]) -> String {
        let mut previous = None;
        let written = times.iter().map(|&at| {
            let time = self.zone.rules().to_datetime(at);
            let pattern = match () {
                _ if previous.replace(time.date()) == Some(time.date()) => "%H:%M",
                _ if at.duration_since(self.now).as_hours().abs() < NEAR_DAYS * 24 => "%a %-d %b %H:%M",
                _ => "%a %-d %b %Y %H:%M",
            };
            time.strftime(pattern).to_string()
        });
        written.collect::<Vec<_>>().join(", ")
    }

    pub(super) fn date(&self, at: Timestamp) -> String {
        self.zone.rules().to_datetime(at).date().to_string()
    }

    pub(super) fn text_of(&self, cell: &Cell) -> String {
        match cell {
            Cell::Text(text) | Cell::Code(text) | Cell::Number(text) => text.clone(),
            Cell::Times(times) => self.times(times),
        }
    }
}
