//! Reads a cron expression, or says what GitHub would refuse in it and how to spell it.

use super::describe::{MONTHS, WEEKDAYS};
use super::field::{Field, Unit};
use crate::source::Span;
use crate::text::phrase::Code;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cron {
    pub minute: Field,
    pub hour: Field,
    pub day: Field,
    pub month: Field,
    pub weekday: Field,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CronError {
    pub range: Span,
    pub message: String,
    pub help: Option<&'static str>,
    /// What to write in place of `range`.
    pub replacement: Option<String>,
    /// Whether the replacement can only mean what the author meant.
    pub is_certain: bool,
}

impl CronError {
    fn new(range: Span, message: String) -> Self {
        Self { range, message, help: None, replacement: None, is_certain: false }
    }

    fn help(self, help: &'static str) -> Self {
        Self { help: Some(help), ..self }
    }

    fn means(self, replacement: String) -> Self {
        Self { replacement: Some(replacement), is_certain: true, ..self }
    }

    fn may_mean(self, replacement: String) -> Self {
        Self { replacement: Some(replacement), ..self }
    }
}

const FIELDS_HELP: &str = "the fields are minute, hour, day, month and weekday, as in `17 3 * * 1-5`";

impl Cron {
    pub fn parse(text: &str) -> Result<Self, CronError> {
        let words: Vec<&str> = text.split_ascii_whitespace().collect();
        let [minute, hour, day, month, weekday] = words[..] else { return Err(wrong_shape(text, &words)) };
        let field = |unit, word| parse_field(text, word, unit);
        Ok(Self {
            minute: field(Unit::Minute, minute)?,
            hour: field(Unit::Hour, hour)?,
            day: field(Unit::Day, day)?,
            month: field(Unit::Month, month)?,
            weekday: field(Unit::Weekday, weekday)?,
        })
    }

    pub fn fields(&self) -> [Field; 5] {
        [self.minute, self.hour, self.day, self.month, self.weekday]
    }
}

fn wrong_shape(text: &str, words: &[&str]) -> CronError {
    let range = Span::of_slice(text, text.trim());
    if let [nickname] = words
        && nickname.starts_with('@')
    {
        let error = CronError::new(range, format!("GitHub does not support cron nicknames such as {}", Code(nickname)));
        return match nickname.to_ascii_lowercase().as_str() {
            "@hourly" => error.means("0 * * * *".into()),
            "@daily" | "@midnight" => error.means("0 0 * * *".into()),
            "@weekly" => error.means("0 0 * * 0".into()),
            "@monthly" => error.means("0 0 1 * *".into()),
            "@yearly" | "@annually" => error.means("0 0 1 1 *".into()),
            _ => error.help(FIELDS_HELP),
        };
    }
    let error =
        CronError::new(range, format!("a cron has five fields, and this one has {}", words.len())).help(FIELDS_HELP);
    // Quartz and Spring put seconds first; AWS puts the year last.
    let guesses = match words.len() {
        4 => vec![format!("{} *", words.join(" "))],
        6 if words[4] == "?" || words[0] != "0" && words[0] != "*" => vec![words[..5].join(" ")],
        6 | 7 => vec![words[1..6].join(" "), words[..5].join(" ")],
        _ => Vec::new(),
    };
    match guesses.into_iter().map(|guess| guess.replace('?', "*")).find(|guess| Cron::parse(guess).is_ok()) {
        Some(guess) => error.may_mean(guess),
        None => error,
    }
}

fn parse_field(text: &str, word: &str, unit: Unit) -> Result<Field, CronError> {
    let range = Span::of_slice(text, word);
    let mut field = Field { unit, bits: 0, range, starts_with_star: word.starts_with('*'), step: None };
    for written in word.split(',') {
        let term = parse_term(written, if written.is_empty() { range } else { Span::of_slice(text, written) }, unit)?;
        let step = term.step.unwrap_or(1);
        field.bits |= (term.first..=term.last).step_by(step as usize).fold(0, |bits, value| bits | 1 << value);
        let runs_to_the_end =
            term.last == u32::from(*unit.values().end()) && term.first - u32::from(*unit.values().start()) < step;
        field.step = term.step.filter(|_| written == word && runs_to_the_end);
    }
    Ok(field)
}

struct Term {
    first: u32,
    last: u32,
    step: Option<u32>,
}

fn parse_term(written: &str, range: Span, unit: Unit) -> Result<Term, CronError> {
    let (low, high) = (u32::from(*unit.values().start()), u32::from(*unit.values().end()));
    let error = |message| CronError::new(range, message);
    let (values, step) = written.split_once('/').map_or((written, None), |(values, step)| (values, Some(step)));
    let step = match step.map(|step| number(step).filter(|&step| step > 0)) {
        Some(None) => return Err(error(format!("the step in {} must be a number above zero", Code(written)))),
        step => step.flatten(),
    };
    let value =
        |word| number(word).or_else(|| name_value(word, unit)).ok_or_else(|| not_a_value(word, written, range, unit));
    let (first, last) = match values.split_once('-') {
        _ if values == "*" => (low, high),
        Some((first, last)) => (value(first)?, value(last)?),
        None if step.is_some() => (value(values)?, high.max(value(values)?)),
        None => (value(values)?, value(values)?),
    };
    if unit == Unit::Weekday && last == 7 && first <= 7 {
        let error = error("GitHub's weekdays run from 0 (Sunday) to 6, so it refuses 7".into());
        return Err(error.means(match (first, step) {
            (7, _) => "0".into(),
            (0 | 1, None) => "0-6".into(),
            (6, None) => "6,0".into(),
            (_, None) => format!("{first}-6,0"),
            (_, Some(step)) => {
                (first..=7).step_by(step as usize).map(|day| (day % 7).to_string()).collect::<Vec<_>>().join(",")
            }
        }));
    }
    if let Some(outside) = [first, last].into_iter().find(|value| !(low..=high).contains(value)) {
        let error = error(format!("there is no {} {outside}: the field runs from {low} to {high}", unit.name()));
        return Err(match (unit, written) {
            (Unit::Hour, "24") | (Unit::Minute, "60") => error.may_mean("0".into()),
            (Unit::Day | Unit::Month, "0") => error.may_mean("*".into()),
            _ => error,
        });
    }
    if first > last {
        let error = error(format!("the range {} runs backwards, and GitHub does not wrap round", Code(values)));
        let run = |from, to| if from == to { format!("{from}") } else { format!("{from}-{to}") };
        return Err(if step.is_none() {
            error.may_mean(format!("{},{}", run(first, high), run(low, last)))
        } else {
            error
        });
    }
    Ok(Term { first, last, step })
}

fn number(word: &str) -> Option<u32> {
    word.parse().ok().filter(|_| !word.starts_with('+'))
}

/// The names of a unit's values, with each value.
fn names(unit: Unit) -> impl Iterator<Item = (&'static str, u32)> {
    let names: &[&str] = match unit {
        Unit::Month => &MONTHS,
        Unit::Weekday => &WEEKDAYS,
        _ => &[],
    };
    names.iter().copied().zip(u32::from(*unit.values().start())..)
}

fn name_value(word: &str, unit: Unit) -> Option<u32> {
    names(unit).find(|(name, _)| name[..3].eq_ignore_ascii_case(word)).map(|(_, value)| value)
}

fn not_a_value(word: &str, term: &str, range: Span, unit: Unit) -> CronError {
    let error = |message| CronError::new(range, message);
    let is_quartz = matches!(unit, Unit::Day | Unit::Weekday) && (word.ends_with(['L', 'W']) || word.contains('#'));
    let long_name =
        names(unit).find(|(name, _)| word.len() > 3 && crate::text::strip_prefix_ignore_case(name, word).is_some());
    match (word, long_name) {
        ("?", _) => error("`?` is Quartz syntax, which GitHub does not support".into()).means(term.replace('?', "*")),
        ("", _) if term.starts_with('/') => {
            error("a step needs `*` or a range before it".into()).means(format!("*{term}"))
        }
        ("", _) => error(format!("a value is missing in the {} field", unit.name())),
        (_, Some((name, _))) => error(format!("cron names have three letters, not {}", Code(word)))
            .means(term.replacen(word, &name[..3].to_uppercase(), 1)),
        _ if is_quartz => error(format!("{} is Quartz syntax, which GitHub does not support", Code(word)))
            .help("fire on every day that could be the one, and check the date in the first step"),
        _ => error(format!("{} is no {}", Code(word), unit.name())).help(FIELDS_HELP),
    }
}
