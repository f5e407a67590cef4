//! Charts drawn with characters.

use jiff::Timestamp;

use super::Document;
use crate::cron::WEEKDAYS;
use crate::report::{Conclusion, Record, Run, Spread};

const SHADES: [char; 4] = ['░', '▒', '▓', '█'];
const RAN: char = '▪';
pub(super) const FAILED: char = '×';
pub(super) const MISSED: char = '○';

/// A histogram's bars: the minutes at which each ends, and its label.
const DELAY_BANDS: [(f64, &str); 9] = [
    (5.0, "under 5 min"),
    (10.0, "5-10 min"),
    (15.0, "10-15 min"),
    (30.0, "15-30 min"),
    (60.0, "30-60 min"),
    (120.0, "1-2 h"),
    (240.0, "2-4 h"),
    (720.0, "4-12 h"),
    (f64::INFINITY, "12 h or more"),
];
const BAR_WIDTH: usize = 40;
const SLOTS_A_ROW: usize = 48;
const MAX_STRIP_ROWS: usize = 10;

/// `counts` are by weekday, from Monday, and hour.
pub(super) fn heat_map(counts: &[[usize; 24]; 7]) -> Vec<String> {
    let most = counts.iter().flatten().copied().max().unwrap_or(0);
    let shade = |count: usize| SHADES[(count * SHADES.len()).div_ceil(most) - 1];
    let cell = |&count: &usize| if count == 0 { "  ·".into() } else { format!(" {0}{0}", shade(count)) };
    let hours: String = (0..24).map(|hour| format!(" {hour:02}")).collect();
    let days = counts.iter().zip(WEEKDAYS.iter().cycle().skip(1));
    let rows = days.map(|(hours, name)| format!("{}{}", &name[..3], hours.iter().map(cell).collect::<String>()));
    let key = SHADES.iter().enumerate().filter_map(|(level, shade)| {
        let (low, high) = (level * most / SHADES.len() + 1, (level + 1) * most / SHADES.len());
        (low <= high).then(|| if low == high { format!("  {shade} {low}") } else { format!("  {shade} {low}-{high}") })
    });
    let key = format!("    runs in the hour:  · 0{}", key.collect::<String>());
    [format!("   {hours}")].into_iter().chain(rows).chain([key]).collect()
}

pub(super) fn histogram(delays: &Spread) -> Vec<String> {
    let mut below = 0;
    let bands = DELAY_BANDS.map(|(end, label)| {
        let up_to_here = delays.count_under(end);
        (label, up_to_here - std::mem::replace(&mut below, up_to_here))
    });
    let most = bands.iter().map(|(_, count)| *count).max().unwrap_or(0);
    let shown = bands.iter().rposition(|(_, count)| *count > 0).map_or(0, |last| last + 1);
    let bar = |&(label, count): &(&str, usize)| {
        format!("{label:>12} │{} {count}", "█".repeat((count * BAR_WIDTH).div_ceil(most)))
    };
    bands[..shown].iter().map(bar).collect()
}

/// A mark for each of the latest slots, each row after the time of its first.
pub(super) fn strip(record: &Record, document: &Document) -> Vec<String> {
    let hidden = record.expected().saturating_sub(SLOTS_A_ROW * MAX_STRIP_ROWS);
    let slots: Vec<(Timestamp, Option<&Run>)> = record.slots().skip(hidden).collect();
    let mark = |(_, run): &(Timestamp, Option<&Run>)| {
        run.map_or(MISSED, |run| if run.conclusion == Conclusion::Failed { FAILED } else { RAN })
    };
    let row = |slots: &[(Timestamp, Option<&Run>)]| {
        let start = document.zone.rules().to_datetime(slots[0].0).strftime("%Y-%m-%d %H:%M");
        format!("{start}  {}", slots.iter().map(mark).collect::<String>())
    };
    let extent = if hidden > 0 { format!("  (the last {} slots)", slots.len()) } else { String::new() };
    let key = format!("{:18}{RAN} ran  {FAILED} failed or cancelled  {MISSED} missed{extent}", "");
    slots.chunks(SLOTS_A_ROW).map(row).chain([key]).collect()
}
