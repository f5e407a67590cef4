//! A cron in plain English.

use super::field::Field;
use super::parse::Cron;
use crate::text::phrase::{list, ordinal};

pub const WEEKDAYS: [&str; 7] = ["Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"];
pub(super) const MONTHS: [&str; 12] = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
];

/// Up to this many times of day are listed one by one.
const MAX_TIMES: usize = 6;

/// `07:05` for minutes since midnight, wrapped into the day.
pub fn clock(minutes: i32) -> String {
    format!("{:02}:{:02}", minutes.rem_euclid(1440) / 60, minutes.rem_euclid(60))
}

impl Cron {
    /// "07:23 on weekdays", "every 15 minutes", "every hour at :11 from 08:11 to 17:11 on Mondays".
    pub fn describe(&self) -> String {
        let (times, repeats) = self.describe_times();
        if repeats && self.is_daily() && self.month.is_all() {
            times
        } else {
            format!("{times} {}", self.describe_days())
        }
    }

    /// The times of day, and whether they are worded as "every ...".
    fn describe_times(&self) -> (String, bool) {
        let (minute, hour) = (&self.minute, &self.hour);
        let time = |hour: u8, minute: u8| clock(i32::from(hour) * 60 + i32::from(minute));
        if self.runs_a_day() <= MAX_TIMES {
            return (list(self.times().map(|(hour, minute)| time(hour, minute)), "and"), false);
        }
        let minutes = runs(minute, |minute| format!(":{minute:02}"));
        let interval = minute.even_gap().filter(|&gap| gap < 60);
        let within_hour = match interval {
            Some(1) => "every minute".into(),
            Some(gap) if minute.first() == 0 => format!("every {gap} minutes"),
            Some(gap) => format!("every {gap} minutes, starting at :{:02}", minute.first()),
            None => format!("every hour at {minutes}"),
        };
        let words = match (hour.even_gap(), interval) {
            (Some(1), _) => within_hour,
            (Some(gap @ ..24), None) if minute.count() == 1 => {
                format!("every {gap} hours, starting at {}", time(hour.first(), minute.first()))
            }
            _ if hour.gaps().all(|gap| gap == 1) => {
                format!(
                    "{within_hour} from {} to {}",
                    time(hour.first(), minute.first()),
                    time(hour.last(), minute.last())
                )
            }
            (_, None) => format!("at {minutes} in hours {}", runs(hour, |hour| hour.to_string())),
            _ => format!("{within_hour} in hours {}", runs(hour, |hour| hour.to_string())),
        };
        (words, true)
    }

    /// "every day", "on weekdays", "on the 1st and 15th of March".
    pub fn describe_days(&self) -> String {
        let months = runs(&self.month, |month| MONTHS[usize::from(month) - 1].into());
        let in_months = if self.month.is_all() { String::new() } else { format!(" in {months}") };
        let days = match self.day.step {
            Some(step @ 2..=4) => {
                format!("every {} day of the month, from the {}", ordinal(step as u8), ordinal(self.day.first()))
            }
            _ => format!("the {}", runs(&self.day, ordinal)),
        };
        let weekdays = self.describe_weekdays();
        match (self.day.is_all(), self.weekday.is_all()) {
            _ if self.is_daily() => format!("every day{in_months}"),
            (true, _) => format!("on {weekdays}{in_months}"),
            (_, true) if self.day.step.is_some_and(|step| step <= 4) => format!("on {days}{in_months}"),
            (_, true) => format!("on {days} of {}", if self.month.is_all() { "each month" } else { &months }),
            _ if self.is_day_union() => format!("on {days} and on {weekdays}{in_months}"),
            _ => format!("on {weekdays} that fall on {days}{in_months}"),
        }
    }

    fn describe_weekdays(&self) -> String {
        match self.weekday.values().collect::<Vec<_>>()[..] {
            [1, 2, 3, 4, 5] => "weekdays".into(),
            [0, 6] => "weekends".into(),
            _ => runs(&self.weekday, |day| format!("{}s", WEEKDAYS[usize::from(day)])),
        }
    }
}

/// Every value of the field, with three or more in a row written as "a to b".
fn runs(field: &Field, name: impl Fn(u8) -> String) -> String {
    let values: Vec<u8> = field.values().collect();
    let mut parts: Vec<String> = Vec::new();
    for run in values.chunk_by(|a, b| a + 1 == *b) {
        match run {
            [first, _, .., last] => parts.push(format!("{} to {}", name(*first), name(*last))),
            _ => parts.extend(run.iter().map(|&value| name(value))),
        }
    }
    let last = parts.pop().unwrap_or_default();
    if parts.is_empty() { last } else { format!("{} and {last}", parts.join(", ")) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_as_english() {
        let cases = [
            ("23 7 * * 1-5", "07:23 on weekdays"),
            ("0 0 * * *", "00:00 every day"),
            ("*/15 * * * *", "every 15 minutes"),
            ("7-59/15 * * * 6,0", "every 15 minutes, starting at :07 on weekends"),
            ("11 8-17 * * MON", "every hour at :11 from 08:11 to 17:11 on Mondays"),
            ("21 */3 * * *", "every 3 hours, starting at 00:21"),
            ("5 6,18 1,15 3 *", "06:05 and 18:05 on the 1st and 15th of March"),
            ("14 9 1-7 * 1", "09:14 on the 1st to 7th and on Mondays"),
            ("0 20 1-7 * */7", "20:00 on Sundays that fall on the 1st to 7th"),
            ("8 6 * 4-10 *", "06:08 every day in April to October"),
        ];
        for (cron, english) in cases {
            assert_eq!(Cron::parse(cron).unwrap().describe(), english);
        }
    }
}
