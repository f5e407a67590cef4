//! Weekdays and frequencies: `Mon-Fri`, `weekends`, `every 4 hours`, `twice a day`.

use super::Word;
use crate::cron::WEEKDAYS;
use crate::data::{Words, word_list};
use crate::text::strip_prefix_ignore_case;

const ADVERBS: Words = Words::new("hourly daily weekly monthly");

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Frequency {
    Minutes(u32),
    TimesADay(usize),
    Daily,
    Weekly,
    Monthly,
}

/// A key to cron's fields, such as `day of week (0 = Sunday)`, which names days and means none.
fn is_legend(text: &str, words: &[Word]) -> bool {
    let has = |wanted| words.iter().any(|word| word.is(wanted));
    text.contains('=')
        || has(word_list!("of")) && has(word_list!("week"))
        || has(word_list!("month")) && has(word_list!("minute min"))
}

pub(super) fn weekdays(text: &str, words: &[Word]) -> u8 {
    let mut days = 0;
    for (index, word) in words.iter().enumerate() {
        if word.is(word_list!("weekday weekdays workday workdays")) {
            days |= 0b011_1110;
        } else if word.is(word_list!("weekend weekends")) {
            days |= 0b100_0001;
        } else if let Some(first) = weekday(word) {
            let last = match &words[index + 1..] {
                [joiner, last, ..] if joiner.is(word_list!("to through thru")) => weekday(last),
                [last, ..] if matches!(text[word.range.end()..last.range.start()].trim(), "-" | "–") => weekday(last),
                _ => None,
            };
            let length = (last.unwrap_or(first) + 7 - first) % 7;
            days |= (0..=length).fold(0, |days, offset| days | 1 << ((first + offset) % 7));
        }
    }
    if days != 0 && is_legend(text, words) { 0 } else { days }
}

fn weekday(word: &Word) -> Option<usize> {
    // "sun", "sat", "wed" and "mon" are words too, unless they have a capital.
    let may_be_short = word.text.starts_with(|c: char| c.is_ascii_uppercase())
        && word.is(word_list!("mon tue tues wed thu thur thurs fri sat sun"));
    WEEKDAYS.iter().position(|name| {
        strip_prefix_ignore_case(word.text, name).is_some_and(|rest| matches!(rest, "" | "s" | "S"))
            || may_be_short && strip_prefix_ignore_case(name, word.text).is_some()
    })
}

/// The frequency that the words state, unless they state several.
pub(super) fn frequency(words: &[Word]) -> Option<Frequency> {
    let mut stated = Vec::new();
    let mut rest = words;
    while !rest.is_empty() {
        let found = frequency_at(rest);
        stated.extend(found.map(|(frequency, _)| frequency));
        rest = &rest[found.map_or(1, |(_, length)| length)..];
    }
    stated.dedup();
    match stated[..] {
        [Some(only)] => Some(only),
        _ => None,
    }
}

/// The frequency with which `words` start, `None` within for one that we cannot check, and how many words it takes.
fn frequency_at(words: &[Word]) -> Option<(Option<Frequency>, usize)> {
    let times = |count: Option<u32>, period: &Word| {
        count.filter(|_| period.is(word_list!("day daily"))).map(|count| Frequency::TimesADay(count as usize))
    };
    let period = |word: &Word| match () {
        _ if word.is(word_list!("hour hourly")) => Some(Frequency::Minutes(60)),
        _ if word.is(word_list!("minute")) => Some(Frequency::Minutes(1)),
        _ if word.is(word_list!("day daily night")) => Some(Frequency::Daily),
        _ if word.is(word_list!("week weekly")) => Some(Frequency::Weekly),
        _ if word.is(word_list!("month monthly")) => Some(Frequency::Monthly),
        _ => None,
    };
    Some(match words {
        [twice, a, unit, ..] if twice.is(word_list!("twice")) && a.is(word_list!("a an per every each")) => {
            (times(Some(2), unit), 3)
        }
        [twice, unit, ..] if twice.is(word_list!("twice bi semi half")) => {
            (times(Some(2), unit).filter(|_| twice.is(word_list!("twice"))), 2)
        }
        [count, x, a, unit, ..] if x.is(word_list!("times x")) && a.is(word_list!("a an per every each")) => {
            (times(number(count), unit), 4)
        }
        [count, x, unit, ..] if x.is(word_list!("times x")) => (times(number(count), unit), 3),
        [every, count, unit, ..] if every.is(word_list!("every each")) && number(count).is_some() => {
            let minutes = [(word_list!("minutes minute mins min m"), 1), (word_list!("hours hour hrs hr h"), 60)]
                .into_iter()
                .find(|(names, _)| unit.is(*names));
            (minutes.zip(number(count)).map(|((_, minutes), count)| Frequency::Minutes(count * minutes)), 3)
        }
        [every, unit, ..] if every.is(word_list!("every each")) && period(unit).is_some() => (period(unit), 2),
        [once, a, unit, ..] if once.is(word_list!("once")) && a.is(word_list!("a an per")) => (period(unit), 3),
        // "The weekly report" may be worked on at any rate.
        [article, adjective, ..] if article.is(word_list!("the their its our")) && adjective.is(ADVERBS) => (None, 2),
        [adverb, ..] if adverb.is(ADVERBS) => (period(adverb), 1),
        _ => return None,
    })
}

fn number(word: &Word) -> Option<u32> {
    let names = "one two three four five six seven eight nine ten eleven twelve";
    let named = names.split(' ').position(|name| name.eq_ignore_ascii_case(word.text)).map(|index| index as u32 + 1);
    named.or_else(|| word.text.parse().ok().filter(|number| (1..10_000).contains(number)))
}
