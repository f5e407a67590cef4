use crate::analysis::commands::equality_tests;
use crate::analysis::{Variable, schedule_comparisons};
use crate::model::Text;
use crate::rule::prelude::*;
use crate::schema::Site;
use crate::shell::{Script, Word};
use crate::text::phrase::code_list;
use crate::yaml::Node;

pub static RULE: Rule =
    rule!("schedule-comparison", Schedule, Error, [OnExpressions(check_expressions), OnScript(check_script)]);

fn check_expressions(site: &Site, cx: &Context, out: &mut Findings) {
    for (literal, cron) in schedule_comparisons(site.template) {
        check(site.node, literal.range, &cron, cx, out);
    }
}

fn check_script(script: &Script, step: &Step, cx: &Context, out: &mut Findings) {
    let Some(run) = step.run else { return };
    let is_cron = |word: &Word| word.text.contains('*') && !word.is_dynamic() && word.text.split(' ').count() == 5;
    for (subject, cron) in script.commands.iter().flat_map(equality_tests).filter(|(_, other)| is_cron(other)) {
        if holds_fired_entry(subject, run, step, cx) {
            check(run.node, cron.range, cron.text, cx, out);
        }
    }
}

fn holds_fired_entry(word: &Word, run: Text, step: &Step, cx: &Context) -> bool {
    let [expansion] = step.as_bash.expansions_in(word.range) else { return false };
    let expr = match expansion.variable.map(|name| cx.own_variable(step.job, Some(step), name)) {
        Some(Variable::Set(text)) => text.expr(),
        Some(_) => None,
        None => {
            run.embedded().iter().find(|embedded| embedded.range == expansion.range).and_then(|embedded| embedded.expr)
        }
    };
    expr.is_some_and(|expr| expr.is_path("github.event.schedule"))
}

/// `quoted` is the range of `node` that holds `cron`, with its quotes.
fn check(node: &Node, quoted: Span, cron: &str, cx: &Context, out: &mut Findings) {
    if !cx.is_unknown_entry(cron.to_owned()) {
        return;
    }
    let entries = cx.file.workflow().map(|workflow| workflow.schedule.as_slice()).unwrap_or_default();
    let message = format!("no `cron` entry reads {}, so `github.event.schedule` never equals it", Code(cron));
    let finding = out.report(node.span_of(quoted), message);
    let differing_fields = |entry: &&ScheduleEntry| {
        entry.text.value.split_whitespace().zip(cron.split_whitespace()).filter(|(a, b)| a != b).count()
    };
    let Some(closest) = entries.iter().take(100).min_by_key(differing_fields) else {
        finding.help("add the entry under `on.schedule`, or remove the comparison");
        return;
    };
    finding.related(closest.text.span(), "the nearest entry").help(format!(
        "compare with the entry's exact text: {}",
        code_list(entries.iter().map(|entry| entry.text.value), "or")
    ));
    let is_alone = quoted.len() == cron.len() + 2;
    if is_alone && entries.iter().take(100).filter(|entry| differing_fields(entry) <= 1).count() == 1 {
        let inner = Span::new(quoted.start() + 1, quoted.end() - 1);
        let applicability = if differing_fields(&closest) == 0 { Safe } else { Unsafe };
        finding.fix(applicability, cx.file.editor().replace_in(node, inner, closest.text.value).map(|edit| vec![edit]));
    }
}
