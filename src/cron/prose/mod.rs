//! Reads what a comment or a name says about a schedule: times, zones, weekdays and frequencies.

mod days;
mod places;
mod times;

pub use days::Frequency;
pub use places::Place;
pub use times::Time;

use crate::data::{Words, word_list};
use crate::source::Span;
use crate::text::contains_ignore_case;

/// Words that turn a time or a day into something other than the schedule's own.
const HEDGES: Words = Words::new(
    "after before until till since because instead not no never avoid avoids except excluding skip skips but was were \
     previously formerly used between around about approx approximately roughly ish later earlier ahead advance offset \
     updated published released finishes finished ends closes opens expires resets todo see cf eg example other if \
     when unless rest than ready publishes upstream deadline",
);
const LOCAL_PHRASES: [&str; 8] =
    ["local time", "localtime", "business hour", "working hour", "office hour", "work hour", "our time", "my time"];
const SEASONS: Words = Words::new("summer winter dst daylight summertime wintertime sommerzeit winterzeit");

/// Longer text is an essay or a pasted file, not a statement about a cron.
const MAX_LENGTH: usize = 400;

#[derive(Debug, Default)]
pub struct Statement {
    pub times: Vec<Time>,
    pub places: Vec<(Place, Span)>,
    /// Bit 0 is Sunday.
    pub weekdays: u8,
    pub frequency: Option<Frequency>,
    /// Where it says "local time", "business hours" or the like.
    pub local_phrase: Option<Span>,
    pub season: Option<Span>,
    /// It says "morning", "time" or the like.
    pub mentions_time_of_day: bool,
    /// It may be speaking of something else, so its times and days contradict nothing.
    pub is_hedged: bool,
}

impl Statement {
    pub fn says_utc(&self) -> bool {
        self.places.iter().any(|(place, _)| *place == Place::Utc)
    }

    /// The place that it names most exactly.
    pub fn zone(&self) -> Option<Place> {
        self.places.iter().map(|(place, _)| place).min_by_key(|place| place.vagueness()).cloned()
    }
}

/// A run of ASCII letters, or of digits.
#[derive(Clone, Copy, Debug)]
struct Word<'a> {
    text: &'a str,
    range: Span,
}

impl Word<'_> {
    fn is(&self, words: Words) -> bool {
        words.has_ignoring_case(self.text)
    }
}

fn split(text: &str) -> Vec<Word<'_>> {
    let class = |byte: &u8| (byte.is_ascii_alphabetic(), byte.is_ascii_digit());
    let mut at = 0;
    let runs = text.as_bytes().chunk_by(|a, b| class(a) == class(b)).filter_map(|run| {
        at += run.len();
        let range = Span::new(at - run.len(), at);
        run[0].is_ascii_alphanumeric().then(|| Word { text: &text[range.range()], range })
    });
    runs.collect()
}

pub fn read(text: &str) -> Statement {
    // A link's digits are no time, and an entry that is commented out speaks of itself.
    let text = text.find("http").map_or(text, |link| &text[..link]);
    if text.len() > MAX_LENGTH || text.contains("cron:") {
        return Statement::default();
    }
    let words = split(text);
    let mut times = times::find(text, &words);
    let places = places::find(text, &words, &times);
    times.retain(|time| !places.iter().any(|(_, range)| range.contains(time.range)));
    let is_alone = times.len() == 1 && places.len() == 1;
    for time in &mut times {
        let touches = |from: usize, to: usize| {
            text.get(from..to).is_some_and(|gap| matches!(gap.trim_matches([' ', '(', ',', '”', '"']), "" | "in"))
        };
        let after = places.iter().find(|(_, range)| touches(time.range.end(), range.start()));
        let before = places.iter().find(|(_, range)| touches(range.end(), time.range.start()));
        time.place = after.or(before).or(places.first().filter(|_| is_alone)).map(|(place, _)| place.clone());
    }
    let local_phrase = LOCAL_PHRASES.iter().find(|phrase| contains_ignore_case(text, phrase)).and_then(|phrase| {
        text.to_ascii_lowercase()
            .match_indices(phrase)
            .map(|(at, _)| Span::new(at, at + phrase.len()))
            .find(|found| words.iter().any(|word| word.range.start() == found.start()))
    });
    Statement {
        weekdays: days::weekdays(text, &words),
        frequency: days::frequency(&words),
        local_phrase,
        season: words.iter().find(|word| word.is(SEASONS)).map(|word| word.range),
        mentions_time_of_day: words
            .iter()
            .any(|word| word.is(word_list!("time morning afternoon evening night hours"))),
        is_hedged: text.contains(['?', '~']) || text.contains("..") || words.iter().any(|word| word.is(HEDGES)),
        times,
        places,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn times(text: &str) -> Vec<(u8, u8, Option<Place>)> {
        read(text).times.into_iter().map(|time| (time.hour, time.minute, time.place)).collect()
    }

    #[test]
    fn times_get_their_own_zones() {
        let named = |name: &'static str| Some(Place::Named(name.into()));
        assert_eq!(times("22:08 UTC (07:08 JST)"), [(22, 8, Some(Place::Utc)), (7, 8, named("Asia/Tokyo"))]);
        assert_eq!(times("9:12am PT"), [(9, 12, named("America/Los_Angeles"))]);
        assert_eq!(times("at 12 a.m., Madrid time"), [(0, 0, named("Europe/Madrid"))]);
        assert_eq!(times("12 noon"), [(12, 0, None)]);
        assert_eq!(times("8pm UTC+5:30"), [(20, 0, Some(Place::Offset(330)))]);
        assert_eq!(times("北京时间上午06:30"), [(6, 30, named("Asia/Shanghai"))]);
        assert_eq!(times("18:05 America/New_York"), [(18, 5, named("America/New_York"))]);
        assert_eq!(times("see https://example.com:80/9am, ratio 3:1, v10:30x"), []);
    }

    #[test]
    fn short_abbreviations_need_a_time() {
        assert!(read("PT translations and CT lint").places.is_empty());
    }

    #[test]
    fn days_and_frequencies() {
        assert_eq!(read("Mon-Fri").weekdays, 0b011_1110);
        assert_eq!(read("Friday to Monday").weekdays, 0b110_0011);
        assert_eq!(read("Mondays and Thursdays").weekdays, 0b001_0010);
        assert_eq!(read("when the sun is up").weekdays, 0);
        assert_eq!(read("every six hours").frequency, Some(Frequency::Minutes(360)));
        assert_eq!(read("twice a day").frequency, Some(Frequency::TimesADay(2)));
        assert_eq!(read("hourly, with a weekly cleanup").frequency, None);
    }
}
