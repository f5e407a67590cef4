//! IANA time zones, from a database in the binary so that every system reads them alike.

use jiff::Timestamp;
use jiff::tz::{Offset, TimeZone, TimeZoneDatabase};

use super::firings::clock_changes;
use super::prose;
use crate::text::nearest;

#[derive(Clone, Debug)]
pub struct Zone(TimeZone);

impl Zone {
    pub const UTC: Zone = Zone(TimeZone::UTC);

    pub fn named(name: &str) -> Option<Zone> {
        TimeZoneDatabase::bundled().get(name).ok().filter(|zone| !zone.is_unknown()).map(Zone)
    }

    /// The machine's own zone, or UTC if it has none.
    pub fn system() -> Zone {
        TimeZone::try_system().ok().filter(|zone| zone.iana_name() != Some("Etc/UTC")).map_or(Zone::UTC, Zone)
    }

    /// The IANA name that was most likely meant by one that is none.
    pub fn suggest(written: &str) -> Option<String> {
        let names: Vec<String> = TimeZoneDatabase::bundled().available().map(|name| name.as_str().to_owned()).collect();
        let city = |name: &str| name.rsplit('/').next().unwrap_or_default().replace(' ', "_").to_lowercase();
        let meant = match prose::read(written).zone() {
            Some(prose::Place::Named(name)) => return Some(name.into_owned()),
            Some(prose::Place::Utc) => return Some("UTC".into()),
            // The `Etc` zones count the other way round.
            Some(prose::Place::Offset(minutes)) if minutes % 60 == 0 => format!("Etc/GMT{:+}", -minutes / 60),
            _ => written.to_owned(),
        };
        let near = nearest(&meant, names.iter().map(String::as_str));
        near.or_else(|| names.iter().map(String::as_str).find(|name| city(name) == city(written))).map(str::to_owned)
    }

    pub fn name(&self) -> &str {
        self.0.iana_name().unwrap_or("local time")
    }

    pub fn rules(&self) -> &TimeZone {
        &self.0
    }

    /// Its offsets from UTC over the year after `now`, in minutes, lowest first.
    pub fn offsets(&self, now: Timestamp) -> Vec<i32> {
        let offsets = clock_changes(&self.0, now).map(|change| change.after).chain([self.0.to_offset(now)]);
        let mut minutes: Vec<i32> = offsets.map(|offset: Offset| offset.seconds() / 60).collect();
        minutes.sort_unstable();
        minutes.dedup();
        minutes
    }
}

/// `UTC+2`, `UTC-3:30`.
pub fn format_offset(minutes: i32) -> String {
    let sign = if minutes < 0 { '-' } else { '+' };
    match (minutes.abs() / 60, minutes.abs() % 60) {
        (hours, 0) => format!("UTC{sign}{hours}"),
        (hours, minutes) => format!("UTC{sign}{hours}:{minutes:02}"),
    }
}
