//! Whether a time that someone wrote down is one at which a cron fires.

use jiff::Timestamp;

use super::prose::{Place, Time};
use super::{Cron, Zone};

impl Place {
    /// Its offsets from UTC over the coming year, in minutes; none if it is ambiguous.
    pub fn offsets(&self, now: Timestamp) -> Vec<i32> {
        match self {
            Place::Utc => vec![0],
            Place::Offset(minutes) => vec![*minutes],
            Place::Named(name) => Zone::named(name).map(|zone| zone.offsets(now)).unwrap_or_default(),
            Place::Ambiguous => Vec::new(),
        }
    }
}

impl Cron {
    /// Whether a firing is at `time` once it is moved by `shift` minutes.
    pub fn has_time(&self, time: &Time, shift: i32) -> bool {
        self.times().any(|(hour, minute)| time.names(i32::from(hour) * 60 + i32::from(minute) + shift))
    }

    /// Whether the cron's own digits give `time`, whatever the zones.
    pub fn has_time_on_its_face(&self, time: &Time) -> bool {
        self.has_time(time, 0)
    }

    /// Whether, in some season, the cron in `zone` fires at `time` in the zone written beside that.
    pub fn agrees_with(&self, time: &Time, zone: Option<&Zone>, now: Timestamp) -> bool {
        let (Some(place), Some(zone)) = (&time.place, zone) else { return self.has_time_on_its_face(time) };
        if matches!(place, Place::Named(name) if name == zone.name()) {
            return self.has_time_on_its_face(time);
        }
        let own = zone.offsets(now);
        place.offsets(now).iter().any(|there| own.iter().any(|here| self.has_time(time, there - here)))
    }
}
