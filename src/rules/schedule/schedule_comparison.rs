use crate::analysis::schedule_comparisons;
use crate::rule::prelude::*;
use crate::schema::Site;
use crate::text::phrase::code_list;

pub static RULE: Rule = rule!("schedule-comparison", Schedule, Error, [OnExpressions(check)]);

fn check(site: &Site, cx: &Context, out: &mut Findings) {
    for (literal, cron) in schedule_comparisons(site.template).filter(|(_, cron)| cx.is_unknown_entry(cron.clone())) {
        let entries = cx.file.workflow().map(|workflow| workflow.schedule.as_slice()).unwrap_or_default();
        let message = format!("no `cron` entry reads {}, so `github.event.schedule` never equals it", Code(&cron));
        let finding = out.report(site.node.span_of(literal.range), message);
        let differing_fields = |entry: &&ScheduleEntry| {
            entry.text.value.split_whitespace().zip(cron.split_whitespace()).filter(|(a, b)| a != b).count()
        };
        let Some(closest) = entries.iter().take(100).min_by_key(differing_fields) else {
            finding.help("add the entry under `on.schedule`, or remove the comparison");
            continue;
        };
        finding.related(closest.text.span(), "the nearest entry").help(format!(
            "compare with the entry's exact text: {}",
            code_list(entries.iter().map(|entry| entry.text.value), "or")
        ));
        if literal.string() == Some(&cron)
            && entries.iter().take(100).filter(|entry| differing_fields(entry) <= 1).count() == 1
        {
            let inner = Span::new(literal.range.start() + 1, literal.range.end() - 1);
            let applicability = if differing_fields(&closest) == 0 { Safe } else { Unsafe };
            finding.fix(
                applicability,
                cx.file.editor().replace_in(site.node, inner, closest.text.value).map(|edit| vec![edit]),
            );
        }
    }
}
