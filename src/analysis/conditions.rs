//! What can be said of an `if:` whatever the run.

use super::{Analysis, Scenario, schedule_comparisons};
use crate::expr::{Comparison, Expr, Kind, Value};
use crate::model::Text;

/// Calls `visit` on `expr` and on each part of it whose truth alone matters, with whether it is negated.
pub fn for_each_test<'a>(expr: &'a Expr<'a>, is_negated: bool, visit: &mut impl FnMut(&'a Expr<'a>, bool)) {
    visit(expr, is_negated);
    match expr.kind {
        Kind::Not(inner) => for_each_test(inner, !is_negated, visit),
        Kind::And(operands) | Kind::Or(operands) => {
            operands.iter().for_each(|operand| for_each_test(operand, is_negated, visit))
        }
        _ => {}
    }
}

/// Whether a literal `false` decides the condition, which is how people park a job.
pub fn is_switched_off(condition: Text) -> bool {
    fn is_off(expr: &Expr) -> bool {
        match expr.kind {
            Kind::And(operands) => operands.iter().any(is_off),
            Kind::Bool(false) | Kind::Null | Kind::Number(0.0) => true,
            _ => !expr.any(&|part| matches!(part.kind, Kind::Path(_) | Kind::Call(..))),
        }
    }
    condition.expr().is_some_and(is_off)
}

impl Analysis<'_> {
    /// Whether the condition is false on every trigger, by mistake.
    pub fn is_never_true(&self, condition: Text) -> bool {
        let Some(expr) = condition.expr().filter(|_| !is_switched_off(condition)) else { return false };
        // Each condition is judged by itself: what a skipped job hands on is that job's matter.
        contradiction(expr).is_some()
            || self.scenarios().all(|scenario| Scenario { jobs: &[], ..scenario }.evaluate(expr).truth().is_no())
    }

    /// Whether the condition compares `github.event.schedule` with something that is no entry.
    pub fn names_unknown_entry(&self, condition: Text) -> bool {
        let mut compared = condition.template.into_iter().flat_map(schedule_comparisons);
        compared.any(|(_, cron)| self.is_unknown_entry(cron))
    }

    /// Whether the condition reads an input that does not exist, which the type checker reports.
    pub fn reads_undeclared_input(&self, condition: Text) -> bool {
        let is_declared = |name: &str| {
            self.file
                .workflow()
                .is_none_or(|workflow| workflow.dispatch_inputs.named.has(name) || workflow.call_inputs.named.has(name))
        };
        condition.paths().any(|path| path.starts_with("inputs") && path.get(1).is_some_and(|name| !is_declared(name)))
    }

    /// Two tests of one value in an `&&` that cannot both hold.
    pub fn contradiction_in<'e>(&self, condition: Text<'e>) -> Option<(&'e Expr<'e>, &'e Expr<'e>)> {
        contradiction(condition.expr()?)
    }

    /// Two tests of one value in an `||` of which one always holds.
    pub fn tautology_in<'e>(&self, operands: &'e [Expr<'e>]) -> Option<(&'e Expr<'e>, &'e Expr<'e>)> {
        find_pair(operands, |first, second, are_same| {
            first == Comparison::NotEqual && second == Comparison::NotEqual && !are_same
        })
    }
}

fn contradiction<'e>(expr: &'e Expr<'e>) -> Option<(&'e Expr<'e>, &'e Expr<'e>)> {
    let Kind::And(operands) = expr.kind else { return None };
    let clash = |first: Comparison, second: Comparison, are_same: bool| {
        if first == second { first == Comparison::Equal && !are_same } else { are_same }
    };
    find_pair(operands, clash).or_else(|| operands.iter().find_map(contradiction))
}

/// Two operands that compare one path with strings, of which `is_wanted` holds.
fn find_pair<'e>(
    operands: &'e [Expr<'e>],
    is_wanted: impl Fn(Comparison, Comparison, bool) -> bool,
) -> Option<(&'e Expr<'e>, &'e Expr<'e>)> {
    // A number or a boolean can equal two different strings, so only those that are no numbers count.
    let test = |operand: &'e Expr<'e>| {
        let (comparison, path, literal) = operand.as_equality()?;
        Some((operand, comparison, path, Value::from(literal.string()?)))
    };
    let tests: Vec<_> = operands.iter().take(64).filter_map(test).collect();
    tests.iter().enumerate().find_map(|(index, (second, later, path, text))| {
        let earlier = tests[..index].iter().find(|(_, earlier, other_path, other)| {
            let are_same = text.equals(other).is_yes();
            other_path.same_as(*path)
                && (are_same || text.number() != other.number())
                && is_wanted(*earlier, *later, are_same)
        });
        earlier.map(|(first, ..)| (*first, *second))
    })
}
