//! Figures and names as the reports write them.

use crate::report::Entry;
use crate::text::phrase::duration;

/// `21.7`, `730`, `8,766`: a decimal only where it matters.
pub(super) fn amount(number: f64) -> String {
    if number < 99.95 {
        return format!("{number:.1}").trim_end_matches(".0").to_owned();
    }
    grouped(&format!("{number:.0}"))
}

pub(super) fn dollars(amount: f64) -> String {
    let written = format!("{amount:.2}");
    let (whole, cents) = written.split_at(written.len() - 3);
    format!("${}{cents}", grouped(whole))
}

fn grouped(digits: &str) -> String {
    digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect::<Vec<_>>().join(",")
}

/// `11.2 minutes`, `2 hours 5 minutes`.
pub(super) fn length(minutes: f64) -> String {
    match amount(minutes).as_str() {
        _ if minutes >= 60.0 => duration(minutes.round() as u64),
        "1" => "1 minute".into(),
        number => format!("{number} minutes"),
    }
}

/// `nightly.yml:4`, after the repository's path if that is given.
pub(super) fn place(entry: &Entry, repository: Option<&str>) -> String {
    let Some(origin) = &entry.origin else { return entry.cron.clone() };
    let folder = repository.map(|repository| format!("{repository}/")).unwrap_or_default();
    format!("{folder}{}:{}", origin.file_name(), origin.line)
}
