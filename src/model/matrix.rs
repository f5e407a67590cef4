//! A job's matrix, and the legs that it expands to.

use std::borrow::Cow;
use std::cell::Cell;

use super::Section;
use crate::expr::{Truth, Value};
use crate::yaml::{Entry, Node};

/// GitHub's limit.
pub const MAX_LEGS: usize = 256;
/// How many values the matrices of one file may expand to; past that, their legs are unknown.
pub(super) const EXPANSION_BUDGET: usize = 1 << 18;
/// Each name is looked up in each leg, so very many are not expanded either.
const MAX_NAMES: usize = 2048;

#[derive(Debug)]
pub struct Axis<'a> {
    pub entry: &'a Entry<'a>,
    /// `None` if the list is computed.
    pub values: Option<Vec<Value<'a>>>,
}

#[derive(Debug)]
pub struct Matrix<'a> {
    pub section: Section<'a>,
    pub axes: Vec<Axis<'a>>,
    pub include: Vec<Value<'a>>,
    pub exclude: Vec<Value<'a>>,
    /// Whether the names of all its variables are known.
    pub has_known_names: bool,
    /// The value of `matrix` in each leg. A computed list counts as one unknown value.
    /// Empty if there are too many to expand.
    pub legs: Vec<Value<'a>>,
    /// Whether `legs` are just the jobs that GitHub starts.
    pub is_exact: bool,
}

type Leg<'a> = Vec<(Cow<'a, str>, Value<'a>)>;

impl<'a> Matrix<'a> {
    pub(super) fn read(section: Section<'a>, budget: &Cell<usize>) -> Self {
        let list = |node: &'a Node<'a>| {
            node.is_sequence().then(|| node.items().iter().map(|item| section.at(item).to_value()).collect::<Vec<_>>())
        };
        let filters =
            |key| section.get(key).map_or(Vec::new(), |filters| list(filters.node).unwrap_or(vec![Value::UNKNOWN]));
        let entries = section.node.entries().iter().filter(|entry| !matches!(entry.name(), "include" | "exclude"));
        let axes: Vec<Axis> = entries.map(|entry| Axis { entry, values: list(&entry.value) }).collect();
        let (include, exclude) = (filters("include"), filters("exclude"));
        let has_known_names = section.node.is_mapping()
            && include.iter().all(|extra| matches!(extra, Value::Object(_)))
            && axes.iter().all(|axis| section.at(&axis.entry.key).as_text().template.is_none());
        let mut matrix = Self { section, axes, include, exclude, has_known_names, legs: Vec::new(), is_exact: false };
        if let Some(left) = matrix.cost().and_then(|cost| budget.get().checked_sub(cost)) {
            budget.set(left);
            matrix.expand();
        }
        matrix
    }

    /// How many combinations the axes give before `exclude` and `include`.
    pub fn combinations(&self) -> usize {
        let sizes = self.axes.iter().map(|axis| axis.values.as_ref().map_or(1, Vec::len));
        sizes.fold(usize::from(!self.axes.is_empty()), usize::saturating_mul)
    }

    fn cost(&self) -> Option<usize> {
        let names_in = |filter: &Value| if let Value::Object(entries) = filter { entries.len().max(1) } else { 1 };
        let names = self.axes.len() + self.include.iter().chain(&self.exclude).map(names_in).sum::<usize>();
        let combinations = self.combinations();
        (combinations == 0 || combinations <= 8 * MAX_LEGS && names <= MAX_NAMES).then(|| names * combinations)
    }

    fn expand(&mut self) {
        let mut is_exact = self.has_known_names
            && self
                .axes
                .iter()
                .all(|axis| axis.values.as_ref().is_some_and(|values| values.iter().all(Value::is_known)));
        let mut legs: Vec<Leg> = (0..self.combinations()).map(|number| self.combination(number)).collect();
        legs.retain(|leg| {
            let is_excluded = Truth::any(
                self.exclude.iter().map(|filter| Matrix::filter_matches(filter, &Value::Object(leg.as_slice().into()))),
            );
            is_exact &= is_excluded != Truth::Unknown;
            !is_excluded.is_yes()
        });
        let combined = legs.len();
        for extra in &self.include {
            let Value::Object(extra) = extra else { continue };
            let mut is_placed = false;
            for leg in &mut legs[..combined] {
                let fits = self.extend(leg, extra);
                is_exact &= fits != Truth::Unknown;
                is_placed |= fits.is_possible();
            }
            if !is_placed {
                legs.push(extra.to_vec());
            }
        }
        // What a computed `include` adds to each leg is unknown.
        let leg_value = |leg: Leg<'a>| if self.has_known_names { Value::Object(leg.into()) } else { Value::UNKNOWN };
        (self.legs, self.is_exact) = (legs.into_iter().map(leg_value).collect(), is_exact);
    }

    fn combination(&self, mut number: usize) -> Leg<'a> {
        let pick = |axis: &Axis<'a>| {
            let value = axis.values.as_ref().map_or(Value::UNKNOWN, |values| {
                let value = values[number % values.len()].clone();
                number /= values.len();
                value
            });
            (axis.entry.name().into(), value)
        };
        self.axes.iter().map(pick).collect()
    }

    /// Adds an `include` entry to a leg, unless it would change the value of an axis.
    fn extend(&self, leg: &mut Leg<'a>, extra: &[(Cow<'a, str>, Value<'a>)]) -> Truth {
        let position = |leg: &Leg, name: &str| leg.iter().position(|(known, _)| known.eq_ignore_ascii_case(name));
        let on_axis = |leg: &Leg, name: &str| position(leg, name).filter(|&at| at < self.axes.len());
        let fits = Truth::all(
            extra.iter().filter_map(|(name, value)| Some(Matrix::filter_matches(value, &leg[on_axis(leg, name)?].1))),
        );
        for (name, value) in extra.iter().filter(|_| fits.is_possible()) {
            let value = if fits.is_yes() { value.clone() } else { Value::UNKNOWN };
            match position(leg, name) {
                Some(at) if at < self.axes.len() => {}
                Some(at) => leg[at].1 = value,
                None => leg.push((name.clone(), value)),
            }
        }
        fits
    }

    /// Whether everything that `filter` names has that value in `value`.
    pub fn filter_matches(filter: &Value, value: &Value) -> Truth {
        match filter {
            Value::Object(entries) => Truth::all(
                entries.iter().map(|(name, part)| Self::filter_matches(part, &value.index(&name.as_ref().into()))),
            ),
            Value::Array(items) => Truth::all(
                items
                    .iter()
                    .enumerate()
                    .map(|(at, part)| Self::filter_matches(part, &value.index(&Value::Number(at as f64)))),
            ),
            _ => filter.equals(value),
        }
    }
}
