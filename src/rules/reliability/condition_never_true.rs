use crate::analysis::{Scenario, for_each_test};
use crate::data::events;
use crate::diagnostic::Finding;
use crate::expr::{Expr, Function, Kind, Scope};
use crate::model::Text;
use crate::rule::prelude::*;
use crate::schema::Site;
use crate::text::nearest;
use crate::text::phrase::code_list;

pub static RULE: Rule = rule!("condition-never-true", Reliability, Warning, [OnExpressions(check)]);

fn check(site: &Site, cx: &Context, out: &mut Findings) {
    let condition = Text { node: site.node, value: site.template.text, template: Some(site.template) };
    let Some(expr) = condition.expr().filter(|_| site.is_condition && site.key == "if") else { return };
    if !cx.is_never_true(condition) || cx.names_unknown_entry(condition) || cx.reads_undeclared_input(condition) {
        return;
    }
    let what = if site.step.is_some() { "step" } else { "job" };
    let message = |reason: &str| format!("this {what} never runs: {reason}");
    if let Some((first, second)) = cx.contradiction_in(condition) {
        out.report(condition.span_of(second.range), message("this test and an earlier one cannot both hold"))
            .related(condition.span_of(first.range), "the earlier test")
            .help("you may mean `||`");
        return;
    }
    let mut impossible = None;
    for_each_test(expr, false, &mut |test, _| {
        let compared = test.as_equality().and_then(|(_, path, literal)| Some((path, literal, literal.string()?)));
        impossible = impossible.or(compared.filter(|(path, _, text)| !Scenario::any(cx.file).may_equal(*path, text)));
    });
    if let Some((path, literal, text)) = impossible {
        let finding = out
            .report(condition.span_of(inside_quotes(literal)), message(&format!("`{path}` is never {}", Code(text))));
        suggest(finding, &path.to_string().to_lowercase(), text);
        return;
    }
    if let Some((literal, prefix)) = site.template.nodes.iter().find_map(|test| impossible_prefix(test, cx)) {
        let meant = match ["heads", "tags"].iter().find_map(|kind| prefix.find(kind)) {
            Some(kind) => vec![format!("refs/{}", &prefix[kind..])],
            None => vec![format!("refs/heads/{prefix}"), format!("refs/tags/{prefix}")],
        };
        out.report(condition.span_of(inside_quotes(literal)), message("`github.ref` always starts with `refs/`"))
            .help(format!("write {}", code_list(meant.iter().map(String::as_str), "or")));
        return;
    }
    let triggers = cx.file.workflow().into_iter().flat_map(|workflow| &workflow.triggers);
    let finding = out.report(
        condition.span(),
        message(&format!(
            "its condition is false on every trigger ({})",
            code_list(triggers.map(|trigger| trigger.event.name), "and")
        )),
    );
    // With every trigger but the manual one taken out, the workflow is parked, or a template.
    let is_parked = cx.scenarios().all(|scenario| scenario.is_on("workflow_dispatch"));
    if is_parked && site.step.is_some() {
        finding.severity(Note);
    }
    let is_filtered =
        condition.paths().any(|path| path.is_any(&["github.event.action", "github.ref", "github.ref_type"]));
    let missing = if is_filtered { "trigger, `types`, `branches` or `tags`" } else { "trigger" };
    finding.help(format!("add the {missing} that it is meant for, or remove the {what}"));
}

/// The text in `startsWith(path, 'text')`, if the path starts so in no run of any workflow.
fn impossible_prefix<'a>(test: &Expr<'a>, cx: &Context) -> Option<(&'a Expr<'a>, &'a str)> {
    let Kind::Call(Function::StartsWith, [subject, literal]) = test.kind else { return None };
    let (path, prefix) = subject.path().zip(literal.string())?;
    (!Scenario::any(cx.file).may_start_with(path, prefix)).then_some((literal, prefix))
}

fn inside_quotes(literal: &Expr) -> Span {
    Span::new(literal.range.start() + 1, literal.range.end() - 1)
}

/// The corrected test lets something run that never has, so a person should look.
fn suggest(finding: &mut Finding, path: &str, written: &str) {
    let meant = match (path, written) {
        ("github.ref", _) => {
            Some(format!("refs/heads/{}", written.trim_start_matches("ref/").trim_start_matches("heads/")))
        }
        ("github.ref_name" | "github.head_ref" | "github.base_ref", _) => {
            written.splitn(3, '/').nth(2).map(str::to_owned)
        }
        ("github.event_name", "cron") => Some("schedule".into()),
        ("github.event_name", _) => nearest(written, events::names()).map(str::to_owned),
        ("github.ref_type", _) => nearest(written, ["branch", "tag"]).map(str::to_owned),
        ("runner.os", _) => crate::data::runners::Os::of_label(written).map(|os| os.name().into()),
        (_, "failed" | "fail" | "error") => Some("failure".into()),
        (_, "succeeded" | "successful" | "passed") => Some("success".into()),
        _ => nearest(written, crate::data::contexts::RESULTS.iter()).map(str::to_owned),
    };
    if let Some(meant) = meant {
        finding.did_you_mean(written, &meant).needs_review();
    }
}
