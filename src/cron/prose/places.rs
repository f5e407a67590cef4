//! Zones as people name them: `UTC`, `UTC+8`, `PT`, `Berlin`, `Europe/Berlin`, `北京时间`.

use std::borrow::Cow;
use std::sync::LazyLock;

use super::{Time, Word};
use crate::cron::Zone;
use crate::data::{Words, word_list};
use crate::source::Span;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Place {
    Utc,
    /// By its IANA name.
    Named(Cow<'static, str>),
    /// Minutes ahead of UTC.
    Offset(i32),
    /// `CST` and `IST` each mean several zones.
    Ambiguous,
}

impl Place {
    pub(super) fn vagueness(&self) -> u8 {
        match self {
            Place::Named(_) => 0,
            Place::Offset(_) => 1,
            Place::Ambiguous => 2,
            Place::Utc => 3,
        }
    }
}

/// A zone, then its names: abbreviations in upper case, places in any case with `_` between words.
/// A name after `?` is also an ordinary word, and counts only beside a time.
const ZONES: &str = "\
America/Los_Angeles ?PT PST PDT ?Pacific Los_Angeles San_Francisco Seattle California
America/Denver ?MT MST MDT ?Mountain Denver
America/Chicago ?CT CDT ?Central Chicago
America/New_York ?ET EST EDT ?Eastern New_York NYC Boston
America/Toronto Toronto Montreal
America/Vancouver Vancouver
America/Sao_Paulo BRT Sao_Paulo Brasilia ?Brazil
America/Mexico_City Mexico_City
America/Argentina/Buenos_Aires Buenos_Aires
Europe/London BST London ?UK
Europe/Dublin Dublin
Europe/Lisbon Lisbon
Europe/Berlin CET CEST MEZ MESZ Berlin Munich ?Germany ?German
Europe/Paris Paris ?France ?French
Europe/Madrid Madrid Barcelona ?Spain
Europe/Rome Rome Milan ?Italy
Europe/Amsterdam Amsterdam
Europe/Brussels Brussels
Europe/Zurich Zurich
Europe/Vienna Vienna Wien
Europe/Prague Prague
Europe/Warsaw Warsaw
Europe/Stockholm Stockholm
Europe/Oslo Oslo
Europe/Copenhagen Copenhagen
Europe/Helsinki EET EEST Helsinki
Europe/Athens Athens
Europe/Kyiv Kyiv Kiev
Europe/Istanbul Istanbul
Europe/Moscow MSK Moscow МСК
Africa/Johannesburg ?SAST Johannesburg
Asia/Jerusalem Jerusalem Tel_Aviv ?Israel
Asia/Dubai Dubai
Asia/Kolkata Kolkata Mumbai Delhi Bangalore ?India
Asia/Bangkok ?ICT Bangkok
Asia/Jakarta WIB Jakarta
Asia/Singapore SGT Singapore
Asia/Manila PHT Manila
Asia/Hong_Kong HKT Hong_Kong
Asia/Shanghai BJT Beijing Shanghai ?China 北京 中国时间 东八区
Asia/Taipei Taipei ?Taiwan 台灣 台北
Asia/Seoul KST Seoul ?Korea 한국
Asia/Tokyo JST Tokyo ?Japan 日本時間
Australia/Perth AWST Perth
Australia/Brisbane Brisbane
Australia/Sydney AEST AEDT Sydney Melbourne
Pacific/Auckland NZST NZDT NZT Auckland
Pacific/Honolulu HST Honolulu ?Hawaii";

const AREAS: Words = Words::new("Africa America Asia Atlantic Australia Europe Indian Pacific US Canada");

pub(super) fn find(text: &str, words: &[Word], times: &[Time]) -> Vec<(Place, Span)> {
    let mut places: Vec<(Place, Span)> = Vec::new();

    for (index, word) in words.iter().enumerate() {
        if places.last().is_some_and(|(_, range)| word.range.start() < range.end()) {
            continue;
        }
        let follows_time =
            times.iter().any(|time| text.get(time.range.end()..word.range.start()).is_some_and(|gap| gap.len() <= 2));
        let is_clear = follows_time
            || words.get(index + 1).is_some_and(|next| next.is(word_list!("time timezone standard daylight")));
        let found = utc(text, word).or_else(|| iana(text, word)).or_else(|| known(&words[index..], is_clear));
        places.extend(found);
    }
    if !text.is_ascii() {
        places.extend(NAMES.iter().filter(|name| !name.first.is_ascii()).filter_map(|name| {
            text.find(name.first).map(|at| (Place::Named(name.zone.into()), Span::new(at, at + name.first.len())))
        }));
    }
    places
}

/// A name in [`ZONES`], of one word or two.
struct Name {
    first: &'static str,
    second: Option<&'static str>,
    is_ordinary_word: bool,
    zone: &'static str,
}

static NAMES: LazyLock<Vec<Name>> = LazyLock::new(|| {
    let of_line = |(zone, names): (&'static str, &'static str)| {
        names.split_ascii_whitespace().map(move |name| {
            let mut words = name.trim_start_matches(['?']).split(['_']);
            let first = words.next().unwrap_or_default();
            Name { first, second: words.next(), is_ordinary_word: name.starts_with('?'), zone }
        })
    };
    ZONES.lines().filter_map(|line| line.split_once(' ')).flat_map(of_line).collect()
});

fn utc(text: &str, word: &Word) -> Option<(Place, Span)> {
    if !word.is(word_list!("UTC GMT Zulu")) {
        return None;
    }
    let offset = || {
        let rest = text[word.range.end()..].strip_prefix(" +").map(|rest| (1, rest));
        let (sign, rest) = rest.or_else(|| {
            let rest = &text[word.range.end()..];
            rest.strip_prefix('+').map(|rest| (1, rest)).or(rest.strip_prefix(['-', '−']).map(|rest| (-1, rest)))
        })?;
        let written = rest.split(|c: char| !c.is_ascii_digit() && c != ':').next()?.trim_end_matches(':');
        let (hours, minutes) = written
            .split_once(':')
            .or(written.split_at_checked(2).filter(|_| written.len() == 4))
            .unwrap_or((written, "0"));
        let minutes = sign * (i32::from(hours.parse::<u8>().ok()?) * 60 + i32::from(minutes.parse::<u8>().ok()?));
        Some((Place::Offset(minutes), word.range.to(Span::of_slice(text, written))))
            .filter(|_| minutes != 0 && minutes.abs() <= 14 * 60)
    };
    offset().or(Some((Place::Utc, word.range)))
}

fn iana(text: &str, word: &Word) -> Option<(Place, Span)> {
    let rest = Some(&text[word.range.start()..])
        .filter(|_| text[word.range.end()..].starts_with('/') && AREAS.has(word.text))?;
    let name = rest.split(|c: char| !c.is_ascii_alphabetic() && !matches!(c, '/' | '_' | '-')).next()?;
    Zone::named(name).map(|zone| (Place::Named(zone.name().to_owned().into()), Span::of_slice(text, name)))
}

fn known(words: &[Word], is_clear: bool) -> Option<(Place, Span)> {
    let word = words[0];
    if matches!(word.text, "CST" | "IST") {
        return Some((Place::Ambiguous, word.range));
    }
    NAMES.iter().filter(|name| word.text.eq_ignore_ascii_case(name.first)).find_map(|name| {
        let is_abbreviation = name.first.bytes().all(|byte| byte.is_ascii_uppercase());
        let is_meant = is_clear || !name.is_ordinary_word && (!is_abbreviation || word.text == name.first);
        let last = match name.second {
            Some(second) => words.get(1).filter(|next| next.text.eq_ignore_ascii_case(second))?,
            None => &word,
        };
        is_meant.then(|| (Place::Named(name.zone.into()), word.range.to(last.range)))
    })
}
