//! Whether the script that receives a value is ready for it to be empty.

use super::Analysis;
use super::commands::{equality_tests, is_printer, is_test, prints_to_log};
use crate::expr::{Expr, Truth};
use crate::model::Step;
use crate::schema::Site;
use crate::shell::{Command, Expansion, Script};

impl Analysis<'_> {
    /// Whether the script that gets this expression's value tests it, has a default for it, or treats it as it
    /// would the `usual` value. Unknown where the value goes to a program that we cannot see into.
    pub fn copes_with_empty(&self, site: &Site, expr: &Expr, usual: Option<&str>) -> Truth {
        let step = self.file.step_at(site);
        if site.section == "env" {
            return self.readers_cope(site, usual);
        }
        match step.filter(|_| site.key == "run" && site.section == "steps") {
            Some(step) => self.script(step).map_or(Truth::Unknown, |script| {
                let text = site.template.source_of(expr);
                let is_it = |expansion: &Expansion| {
                    expansion.variable.is_none() && script.text[expansion.range.range()].contains(text)
                };
                copes(script, &is_it, usual).map_or(Truth::Unknown, Truth::from)
            }),
            None if step.is_some_and(|step| step.uses_action("actions/github-script")) => Truth::Unknown,
            None => Truth::No,
        }
    }

    /// The same, for those who read the variable that `site` sets.
    fn readers_cope(&self, site: &Site, usual: Option<&str>) -> Truth {
        let is_in_scope =
            |job, step| site.job.is_none() || site.job == job && (site.step.is_none() || site.step == step);
        let is_guarded = |step: &Step| step.condition.is_some() && site.step.is_none();
        let is_it = |expansion: &Expansion| expansion.variable == Some(site.key);
        let scripts = self.file.steps().filter(|step| is_in_scope(step.job, Some(step.index)));
        let by_scripts = scripts
            .filter(|step| step.as_bash.expansions.iter().any(is_it))
            .filter_map(|step| Some(Truth::from(is_guarded(step) || copes(&step.as_bash, &is_it, usual)?)));
        let readers =
            self.file.sites.iter().filter(|reader| is_in_scope(reader.job, reader.step) && reader.key != "name");
        let by_expressions = readers.filter_map(|reader| {
            let read = reader
                .template
                .nodes
                .iter()
                .find(|expr| expr.path().is_some_and(|path| path.is("env.*") && path.get(1) == Some(site.key)))?;
            let is_bare =
                reader.template.embedded.iter().any(|whole| whole.expr.is_some_and(|expr| expr.range == read.range));
            let is_plain = is_bare
                && !reader.is_condition
                && reader.section != "env"
                && !self.file.step_at(reader).is_some_and(is_guarded);
            Some(if is_plain { self.copes_with_empty(reader, read, usual) } else { Truth::Unknown })
        });
        by_scripts.chain(by_expressions).max().unwrap_or(Truth::Unknown)
    }
}

/// `None` if the script only mentions the value in the log, beside its real work.
fn copes(script: &Script, is_it: &dyn Fn(&Expansion) -> bool, usual: Option<&str>) -> Option<bool> {
    let mut copies: Vec<&str> = Vec::new();
    let (mut is_compared, mut is_otherwise_used) = (false, false);
    for command in script.commands {
        let holds_it =
            |expansion: &&Expansion| is_it(expansion) || expansion.variable.is_some_and(|name| copies.contains(&name));
        for expansion in script.expansions_of(command).filter(holds_it) {
            if tests_emptiness(command) || has_default(script, expansion) {
                return Some(true);
            }
            // `= full` is as false for an empty value as for the usual `quick`.
            let is_indifferent = equality_tests(command).any(|(subject, other)| {
                subject.range.contains(expansion.range)
                    && !other.is_dynamic()
                    && usual.is_some_and(|usual| usual != other.text)
            });

            is_compared |= is_indifferent;
            is_otherwise_used |= !is_indifferent && !prints_to_log(script, command) && !command.program.is_empty();
        }
        let assigned = command.assignments().filter(|(_, word)| script.expansions_in(word.range).iter().any(is_it));
        copies.extend(assigned.map(|(name, _)| name).take(64usize.saturating_sub(copies.len())));
    }
    match (is_compared, is_otherwise_used) {
        _ if crate::text::contains_ignore_case(script.text, "event_name") => Some(true),
        (false, false) if !script.commands.iter().all(is_printer) => None,
        _ => Some(is_compared && !is_otherwise_used),
    }
}

fn tests_emptiness(command: &Command) -> bool {
    is_test(command)
        && (command.program == "case"
            || command.arguments.len() <= 2
            || command.texts().any(|text| matches!(text, "-z" | "-n" | "")))
}

/// `${NAME:-default}` and its like.
fn has_default(script: &Script, expansion: &Expansion) -> bool {
    expansion.variable.is_some()
        && script.text[expansion.range.range()].contains('{')
        && script.text[expansion.range.end()..].starts_with([':', '-', '=', '+'])
}
