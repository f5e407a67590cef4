use crate::rule::fixes::move_cron;
use crate::rule::prelude::*;

pub static RULE: Rule = rule!("cron-invalid", Schedule, Error, [OnWorkflow(check)]);

fn check(workflow: &Workflow, cx: &Context, out: &mut Findings) {
    for entry in &workflow.schedule {
        let Err(error) = &entry.parsed else { continue };
        let finding = out.report(
            entry.text.span_of(error.range),
            format!("{}, and an invalid cron stops the whole workflow from loading", error.message),
        );
        finding.help = error.help.map(Into::into);
        if let Some(replacement) = &error.replacement {
            let text = entry.text.value;
            let whole = [&text[..error.range.start()], replacement, &text[error.range.end()..]].concat();
            let (applicability, edits) = move_cron(cx, entry, error.range, replacement);
            finding.help(format!("{} {}", if error.is_certain { "write" } else { "you may mean" }, Code(&whole)));
            finding.fix(if error.is_certain { applicability } else { Unsafe }, edits);
        }
    }
}
