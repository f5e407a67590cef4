//! Whether the script that receives a value is ready for it to be empty.

use super::Analysis;
use super::commands::is_test;
use crate::expr::{Expr, Truth};
use crate::model::Step;
use crate::schema::Site;
use crate::shell::{Expansion, Script};

impl Analysis<'_> {
    /// Whether the script that gets this expression's value tests it or has a default for it.
    /// Unknown where the value goes to a program that we cannot see into.
    pub fn copes_with_empty(&self, site: &Site, expr: &Expr) -> Truth {
        let step = self.file.step_at(site);
        if site.section == "env" {
            let steps: Vec<&Step> = match (step, self.file.job(site.job)) {
                (Some(step), _) => vec![step],
                (None, Some(job)) => job.steps.list.iter().collect(),
                (None, None) => self.file.steps().collect(),
            };
            let is_it = |expansion: &Expansion| expansion.variable == Some(site.key);
            let mut readers = steps.into_iter().filter(|step| step.as_bash.expansions.iter().any(is_it));
            if readers.clone().next().is_none() {
                return Truth::Unknown;
            }
            return readers
                .any(|step| step.condition.is_some() && site.step.is_none() || copes(&step.as_bash, &is_it))
                .into();
        }
        match step.filter(|_| site.key == "run" && site.section == "steps") {
            Some(step) => {
                let text = site.template.source_of(expr);
                self.script(step).map_or(Truth::Unknown, |script| {
                    copes(script, &|expansion| {
                        expansion.variable.is_none() && script.text[expansion.range.range()].contains(text)
                    })
                    .into()
                })
            }
            None if step.is_some_and(|step| step.uses_action("actions/github-script")) => Truth::Unknown,
            None => Truth::No,
        }
    }
}

fn copes(script: &Script, is_it: &dyn Fn(&Expansion) -> bool) -> bool {
    let mut copies: Vec<&str> = Vec::new();
    let tests_the_event = crate::text::contains_ignore_case(script.text, "event_name");
    for command in script.commands {
        let holds_it = |expansion: &Expansion, copies: &[&str]| {
            is_it(expansion) || expansion.variable.is_some_and(|name| copies.contains(&name))
        };
        let has_default = |expansion: &Expansion| {
            expansion.variable.is_some()
                && script.text[expansion.range.range()].contains('{')
                && script.text[expansion.range.end()..].starts_with([':', '-', '=', '+'])
        };
        let tests_emptiness = is_test(command)
            && (command.program == "case"
                || command.arguments.len() <= 2
                || command.texts().any(|text| matches!(text, "-z" | "-n" | "")));
        if script
            .expansions_of(command)
            .any(|expansion| holds_it(expansion, &copies) && (tests_emptiness || has_default(expansion)))
        {
            return true;
        }
        let assigned = command.assignments().filter(|(_, word)| script.expansions_in(word.range).iter().any(is_it));
        copies.extend(assigned.map(|(name, _)| name).take(64usize.saturating_sub(copies.len())));
    }
    tests_the_event
}
