//! What the next clock change does to an entry.

use jiff::civil::{DateTime, Time};
use jiff::{SignedDuration, Timestamp};

use super::Entry;
use crate::cron::{ClockChange, Cron, Zone, clock_changes};

pub struct ClockEffect {
    /// The zone whose clocks change first: the entry's or the viewer's.
    pub zone: Zone,
    pub change: ClockChange,
    /// A time of day on the viewer's clock at which the entry fires, and what it becomes.
    pub moved: Option<(Time, Time)>,
    pub hazard: Option<Hazard>,
}

/// The entry is due in the very hour of the change. Times are in the entry's zone.
pub enum Hazard {
    Skipped { due: DateTime, runs_at: DateTime },
    Repeated { due: DateTime },
}

impl ClockEffect {
    /// `None` if neither zone changes within a year.
    pub(super) fn on(entry: &Entry, viewer: &Zone, now: Timestamp) -> Option<Self> {
        let (cron, own) = entry.timing.as_ref().ok().filter(|(cron, _)| cron.ever_fires())?;
        let next = |zone: &Zone| clock_changes(zone.rules(), now).next();
        let own_change = next(own);
        let changes = [own_change.zip(Some(own)), next(viewer).zip(Some(viewer))];
        let (change, zone) = changes.into_iter().flatten().min_by_key(|(change, _)| change.at)?;
        let hazard = change.affected(cron).next().filter(|_| own_change == Some(change)).map(|due| {
            if change.repeats() {
                Hazard::Repeated { due }
            } else {
                Hazard::Skipped { due, runs_at: change.after.to_datetime(change.at) }
            }
        });
        Some(Self { zone: zone.clone(), change, moved: moved(cron, own, viewer, now, change.at), hazard })
    }
}

fn moved(cron: &Cron, own: &Zone, viewer: &Zone, now: Timestamp, change: Timestamp) -> Option<(Time, Time)> {
    // The day of the change itself is no example: its time may be a skipped one.
    let next_midnight = change.to_zoned_datetime(own.rules().clone()).end_of_day().ok()?.timestamp();
    let firing = cron.firings(own.rules(), next_midnight).next()?;
    let lead = |at| i64::from(viewer.rules().to_offset(at).seconds() - own.rules().to_offset(at).seconds());
    let shift = lead(firing) - lead(now);
    let is_unmoved = shift == 0 || cron.is_round_the_clock() && shift % 3600 == 0;
    let after = viewer.rules().to_datetime(firing).time();
    (!is_unmoved).then(|| (after.wrapping_sub(SignedDuration::from_secs(shift)), after))
}
