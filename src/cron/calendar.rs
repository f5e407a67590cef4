//! What follows from a cron's fields alone, whatever the zone.

use jiff::civil::{Date, date};

use super::parse::Cron;

const MINUTES_A_DAY: u32 = 24 * 60;
const LONGEST_MONTHS: [u8; 12] = [31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];
/// Dates and weekdays line up again after this many years.
const CYCLE_YEARS: usize = 28;
const CYCLE_DAYS: usize = CYCLE_YEARS * 1461 / 4;

impl Cron {
    /// Whether a date needs only one of the day and the weekday. A field that starts with `*` makes it need both.
    pub fn is_day_union(&self) -> bool {
        !self.day.starts_with_star && !self.weekday.starts_with_star
    }

    pub fn fires_on(&self, date: Date) -> bool {
        self.matches(date.month() as u8, date.day() as u8, date.weekday().to_sunday_zero_offset() as u8)
    }

    fn matches(&self, month: u8, day: u8, weekday: u8) -> bool {
        let (day, weekday) = (self.day.has(day), self.weekday.has(weekday));
        self.month.has(month) && if self.is_day_union() { day || weekday } else { day && weekday }
    }

    /// Whether there is a date on which both fire. Over the years, every date falls on every weekday.
    pub fn shares_a_date_with(&self, other: &Cron) -> bool {
        let mut dates = self
            .month
            .values()
            .flat_map(|month| (1..=LONGEST_MONTHS[usize::from(month) - 1]).map(move |day| (month, day)));
        let is_shared = |(month, day)| {
            (0..7).any(|weekday| self.matches(month, day, weekday) && other.matches(month, day, weekday))
        };
        self.month.overlaps(&other.month) && dates.any(is_shared)
    }

    pub fn ever_fires(&self) -> bool {
        self.is_day_union()
            || self.month.values().any(|month| self.day.first() <= LONGEST_MONTHS[usize::from(month) - 1])
    }

    /// Whether it fires on every day of the months that it names.
    pub fn is_daily(&self) -> bool {
        let (day, weekday) = (self.day.is_all(), self.weekday.is_all());
        if self.is_day_union() { day || weekday } else { day && weekday }
    }

    /// Whether it fires in every hour of the year, so that no zone can move it by whole hours.
    pub fn is_round_the_clock(&self) -> bool {
        self.hour.is_all() && self.is_daily() && self.month.is_all()
    }

    /// The hours and minutes of a day's firings, in order.
    pub fn times(&self) -> impl Iterator<Item = (u8, u8)> + use<> {
        let minutes = self.minute.values();
        self.hour.values().flat_map(move |hour| minutes.clone().map(move |minute| (hour, minute)))
    }

    pub fn runs_a_day(&self) -> usize {
        self.hour.count() * self.minute.count()
    }

    /// The days of one whole calendar cycle on which it fires, counted from the cycle's start.
    fn cycle_days(&self) -> impl Iterator<Item = usize> {
        let start = date(2024, 1, 1);
        let months = (0..CYCLE_YEARS as i16)
            .flat_map(move |year| (1..=12).map(move |month| date(start.year() + year, month, 1)));
        let days =
            months.flat_map(|first| (1..=first.days_in_month() as u8).map(move |day| (first.month() as u8, day)));
        let first_weekday = start.weekday().to_sunday_zero_offset() as usize;
        let firing = days
            .enumerate()
            .filter(move |&(index, (month, day))| self.matches(month, day, ((first_weekday + index) % 7) as u8));
        firing.map(|(index, _)| index)
    }

    /// The average over the years.
    pub fn runs_a_month(&self) -> f64 {
        let days = if self.day.is_all() && self.month.is_all() && !self.is_day_union() {
            CYCLE_DAYS / 7 * self.weekday.count()
        } else {
            self.cycle_days().count()
        };
        (days * self.runs_a_day()) as f64 / (CYCLE_YEARS * 12) as f64
    }

    /// This cron without the minutes that come less than `gap` after the last one kept in their hour.
    pub fn spaced(mut self, gap: u32) -> Cron {
        let mut free_from = 0;
        for minute in self.minute.values().map(u32::from) {
            if minute < free_from {
                self.minute.bits &= !(1 << minute);
            } else {
                free_from = minute + gap;
            }
        }
        self
    }

    /// A value that is equal for two spellings of one schedule, such as `MON-FRI` and `1-5`.
    pub fn meaning(&self) -> impl Eq + std::hash::Hash + use<> {
        let days = (!self.is_daily()).then(|| (self.day.bits, self.weekday.bits, self.is_day_union()));
        (self.minute.bits, self.hour.bits, self.month.bits, days)
    }

    /// The fewest days from one firing day to the next.
    pub fn shortest_day_gap(&self) -> Option<u32> {
        if self.is_daily() {
            return Some(1);
        }
        if self.day.is_all() {
            return self.weekday.gaps().chain([self.weekday.wrap_gap()]).min().map(u32::from);
        }
        // One leap cycle of dates is enough unless weekdays take part.
        let horizon = if self.weekday.is_all() { 1461 * 2 + 366 } else { CYCLE_DAYS };
        let days: Vec<usize> = self.cycle_days().take_while(|&day| day < horizon).collect();
        days.windows(2).map(|pair| (pair[1] - pair[0]) as u32).min()
    }

    /// The fewest minutes between two firings, if that is under `limit`.
    pub fn shortest_gap_under(&self, limit: u32) -> Option<u32> {
        let minute_spread = u32::from(self.minute.last() - self.minute.first());
        let within_hour = self.minute.gaps().map(u32::from);
        let across_hours = self.hour.gaps().map(|hours| u32::from(hours) * 60 - minute_spread);
        let day_spread = u32::from(self.hour.last() - self.hour.first()) * 60 + minute_spread;
        // Finding the next firing day is the costly part, and seldom matters.
        let days = Some(self).filter(|_| MINUTES_A_DAY - day_spread < limit).and_then(Cron::shortest_day_gap);
        let across_days = days.map(|days| days * MINUTES_A_DAY - day_spread);
        within_hour.chain(across_hours).chain(across_days).min().filter(|&gap| gap < limit && self.ever_fires())
    }
}
