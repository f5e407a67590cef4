//! The instants at which a cron fires in a zone, across clock changes.

use jiff::civil::{Date, DateTime};
use jiff::tz::{AmbiguousOffset, Offset, TimeZone};
use jiff::{SignedDuration, Timestamp};

use super::parse::Cron;

/// Yields each firing after a given instant, in order.
///
/// A time that the zone skips fires when the clocks have changed, as GitHub documents. A time that it
/// repeats fires once, the first time; GitHub does not document that case.
pub struct Firings<'a> {
    cron: &'a Cron,
    zone: &'a TimeZone,
    next_date: Option<Date>,
    /// The rest of the current day, last first.
    pending: Vec<Timestamp>,
    previous: Timestamp,
}

impl Cron {
    pub fn firings<'a>(&'a self, zone: &'a TimeZone, after: Timestamp) -> Firings<'a> {
        // A time skipped late yesterday can fire today.
        let start = zone.to_datetime(after).date().yesterday().ok();
        Firings {
            cron: self,
            zone,
            next_date: start.filter(|_| self.ever_fires()),
            pending: Vec::new(),
            previous: after,
        }
    }
}

impl Iterator for Firings<'_> {
    type Item = Timestamp;

    fn next(&mut self) -> Option<Timestamp> {
        loop {
            match self.pending.pop() {
                Some(instant) if instant > self.previous => {
                    self.previous = instant;
                    return Some(instant);
                }
                Some(_) => {}
                None => {
                    let date = self.next_date?;
                    self.next_date = date.tomorrow().ok();
                    if self.cron.fires_on(date) {
                        let times = self.cron.times().map(|(hour, minute)| date.at(hour as i8, minute as i8, 0, 0));
                        self.pending.extend(times.filter_map(|time| instant(self.zone, time)));
                        self.pending.reverse();
                    }
                }
            }
        }
    }
}

fn instant(zone: &TimeZone, time: DateTime) -> Option<Timestamp> {
    let ambiguous = zone.to_ambiguous_timestamp(time);
    let earlier = ambiguous.earlier().ok()?;
    match ambiguous.offset() {
        AmbiguousOffset::Gap { .. } => zone.following(earlier).next().map(|transition| transition.timestamp()),
        _ => Some(earlier),
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ClockChange {
    pub at: Timestamp,
    pub before: Offset,
    pub after: Offset,
}

impl ClockChange {
    /// Whether the clocks go back, so that some times come twice.
    pub fn repeats(&self) -> bool {
        self.after < self.before
    }

    /// The local times that this change skips or repeats, at which `cron` is due.
    pub fn affected(&self, cron: &Cron) -> impl Iterator<Item = DateTime> {
        let (first, end) =
            (self.before.min(self.after).to_datetime(self.at), self.before.max(self.after).to_datetime(self.at));
        let minutes = std::iter::successors(Some(first), |time| time.checked_add(SignedDuration::from_mins(1)).ok());
        minutes.take_while(move |time| *time < end).filter(|time| {
            cron.hour.has(time.hour() as u8) && cron.minute.has(time.minute() as u8) && cron.fires_on(time.date())
        })
    }
}

/// The changes of `zone`'s offset in the year after `now`.
pub fn clock_changes(zone: &TimeZone, now: Timestamp) -> impl Iterator<Item = ClockChange> {
    let mut before = zone.to_offset(now);
    let within_a_year = zone
        .following(now)
        .take_while(move |transition| transition.timestamp().duration_since(now).as_hours() < 366 * 24);
    within_a_year.filter_map(move |transition| {
        let change = ClockChange { at: transition.timestamp(), before, after: transition.offset() };
        before = change.after;
        (change.before != change.after).then_some(change)
    })
}
