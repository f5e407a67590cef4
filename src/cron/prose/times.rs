//! Times of day: `06:17`, `9am`, `2:51 PM`, `midnight`.

use super::{Place, Word};
use crate::data::word_list;
use crate::source::Span;

#[derive(Clone, Debug)]
pub struct Time {
    pub range: Span,
    pub hour: u8,
    pub minute: u8,
    pub place: Option<Place>,
    /// With "am" or "pm".
    pub has_meridiem: bool,
    /// `3:15` may be an afternoon; `03:15` and `3:15am` may not.
    may_be_afternoon: bool,
    spelling: Spelling,
}

#[derive(Clone, Copy, Debug)]
enum Spelling {
    Minutes(Span),
    /// Only an hour, whose digits end here.
    HourAlone(usize),
    Word,
}

impl Time {
    /// The same time, taken to be in UTC.
    pub fn in_utc(&self) -> Time {
        Time { place: Some(Place::Utc), ..self.clone() }
    }

    pub fn has_minutes(&self) -> bool {
        matches!(self.spelling, Spelling::Minutes(_))
    }

    /// Whether it names a firing at these minutes since midnight. "3am" names any minute of that hour.
    pub fn names(&self, minutes: i32) -> bool {
        let (hour, minute) = (minutes.rem_euclid(1440) / 60, minutes.rem_euclid(60));
        let is_hour = hour == i32::from(self.hour) || self.may_be_afternoon && hour == i32::from(self.hour) + 12;
        is_hour && (minute == i32::from(self.minute) || !self.has_minutes())
    }

    /// The range to replace, and with what, for the time to be `delay` minutes later in the same hour.
    pub fn delayed(&self, delay: u8) -> Option<(Span, String)> {
        let minute = Some(self.minute + delay).filter(|&minute| minute < 60)?;
        Some(match self.spelling {
            Spelling::Minutes(range) => (range, format!("{minute:02}")),
            Spelling::HourAlone(end) => (Span::empty(end), format!(":{minute:02}")),
            Spelling::Word => (self.range, format!("{:02}:{minute:02}", self.hour)),
        })
    }
}

pub(super) fn find(text: &str, words: &[Word]) -> Vec<Time> {
    let mut times: Vec<Time> = Vec::new();
    for word in words {
        if times.last().is_some_and(|time| word.range.start() < time.range.end()) {
            continue;
        }
        if word.is(word_list!("midnight noon midday")) {
            let hour = if word.is(word_list!("midnight")) { 0 } else { 12 };
            let is_counted = text[..word.range.start()].ends_with("12 ");
            let range = Span::new(word.range.start() - if is_counted { 3 } else { 0 }, word.range.end());
            times.push(Time {
                range,
                hour,
                minute: 0,
                place: None,
                has_meridiem: false,
                may_be_afternoon: false,
                spelling: Spelling::Word,
            });
        } else {
            times.extend(numeric(text, word));
        }
    }
    times
}

fn numeric(text: &str, digits: &Word) -> Option<Time> {
    let start = digits.range.start();
    let written: u8 = digits.text.parse().ok().filter(|_| digits.text.len() <= 2)?;
    if text[..start].ends_with(|c: char| c.is_ascii_alphabetic() || matches!(c, ':' | '.' | '#' | '_' | '+')) {
        return None;
    }
    let two_digits = |at: usize, marks: &[char]| {
        let digits = text[at..]
            .strip_prefix(marks)?
            .get(..2)
            .filter(|digits| digits.bytes().all(|byte| byte.is_ascii_digit()))?;
        digits.parse::<u8>().ok().filter(|&number| number < 60)
    };
    let mut end = digits.range.end();
    let dotted = two_digits(end, &['.']).filter(|_| meridiem(&text[end + 3..]).is_some());
    let minute = two_digits(end, &[':', 'h']).or(dotted);
    let spelling = minute.map_or(Spelling::HourAlone(end), |_| Spelling::Minutes(Span::new(end + 1, end + 3)));
    if minute.is_some() {
        end += 3;
        end += two_digits(end, &[':']).map_or(0, |_| 3);
    }
    let half = meridiem(&text[end..]);
    let rest = &text[end..];
    let ends_well = match minute {
        Some(_) => {
            !rest.starts_with(|c: char| c.is_ascii_alphanumeric()) || rest.starts_with(|c: char| c.is_ascii_uppercase())
        }
        None => [" UTC", " GMT", " Uhr"].iter().any(|unit| rest.starts_with(unit)),
    };
    let hour = match half {
        Some((_, is_afternoon)) if written <= 12 => written % 12 + if is_afternoon { 12 } else { 0 },
        _ if (ends_well || half.is_some()) && written <= 24 => written % 24,
        _ => return None,
    };
    let is_foreign = text[..start].trim_end().ends_with(|c: char| !c.is_ascii() && c.is_alphabetic());
    Some(Time {
        range: Span::new(start, end + half.map_or(0, |(length, _)| length)),
        hour,
        minute: minute.unwrap_or(0),
        place: None,
        has_meridiem: half.is_some(),
        may_be_afternoon: half.is_none() && hour < 12 && (is_foreign || !digits.text.starts_with('0')),
        spelling,
    })
}

/// The length of an "am" or "pm" at the start of `rest`, and whether it is "pm".
fn meridiem(rest: &str) -> Option<(usize, bool)> {
    let word = rest.strip_prefix(' ').unwrap_or(rest);
    ["a.m.", "p.m.", "a.m", "p.m", "am", "pm"].iter().find_map(|spelling| {
        let after = crate::text::strip_prefix_ignore_case(word, spelling)
            .filter(|after| !after.starts_with(char::is_alphabetic))?;
        Some((rest.len() - after.len(), spelling.starts_with('p')))
    })
}
