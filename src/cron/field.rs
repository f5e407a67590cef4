//! One of the five fields, as a set of values.

use std::ops::RangeInclusive;

use crate::source::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    Minute,
    Hour,
    Day,
    Month,
    Weekday,
}

impl Unit {
    pub const ALL: [Unit; 5] = [Unit::Minute, Unit::Hour, Unit::Day, Unit::Month, Unit::Weekday];

    pub fn name(self) -> &'static str {
        ["minute", "hour", "day", "month", "weekday"][self as usize]
    }

    pub fn values(self) -> RangeInclusive<u8> {
        [0..=59, 0..=23, 1..=31, 1..=12, 0..=6][self as usize].clone()
    }

    pub fn count(self) -> usize {
        self.values().len()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Field {
    pub unit: Unit,
    pub(super) bits: u64,
    /// Its place in the cron's text.
    pub range: Span,
    pub starts_with_star: bool,
    /// The step, where the field is one term that runs on to the end of its unit: `*/5`, `3/5`, `3-59/5`.
    pub step: Option<u32>,
}

impl Field {
    pub fn has(&self, value: u8) -> bool {
        value < 64 && self.bits >> value & 1 == 1
    }

    pub fn values(&self) -> impl Iterator<Item = u8> + Clone + use<> {
        let remaining = std::iter::successors(Some(self.bits), |bits| Some(bits & bits.wrapping_sub(1)));
        remaining.take_while(|&bits| bits != 0).map(|bits| bits.trailing_zeros() as u8)
    }

    pub fn count(&self) -> usize {
        self.bits.count_ones() as usize
    }

    pub fn first(&self) -> u8 {
        self.bits.trailing_zeros() as u8
    }

    pub fn last(&self) -> u8 {
        63 - self.bits.leading_zeros() as u8
    }

    pub fn single(&self) -> Option<u8> {
        (self.count() == 1).then(|| self.first())
    }

    pub fn is_all(&self) -> bool {
        self.count() == self.unit.count()
    }

    pub fn overlaps(&self, other: &Field) -> bool {
        self.bits & other.bits != 0
    }

    /// The distance from each value to the next, not counting the way round from the last to the first.
    pub fn gaps(&self) -> impl Iterator<Item = u8> + use<> {
        self.values().zip(self.values().skip(1)).map(|(value, next)| next - value)
    }

    /// The distance from the last value round to the first.
    pub fn wrap_gap(&self) -> u8 {
        self.unit.count() as u8 - (self.last() - self.first())
    }

    /// The one distance between all neighbouring values, the way round included.
    pub fn even_gap(&self) -> Option<u8> {
        Some(self.wrap_gap()).filter(|&gap| self.gaps().all(|other| other == gap))
    }
}
