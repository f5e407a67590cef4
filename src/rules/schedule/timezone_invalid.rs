use crate::cron::Zone;
use crate::rule::prelude::*;

pub static RULE: Rule = rule!("timezone-invalid", Schedule, Error, [OnWorkflow(check)]);

fn check(workflow: &Workflow, cx: &Context, out: &mut Findings) {
    for entry in workflow.schedule.iter().filter(|entry| entry.zone.is_none()) {
        let Some((text, written)) =
            entry.timezone.and_then(|text| Some((text, text.literal().filter(|name| !name.is_empty())?)))
        else {
            continue;
        };
        let finding = out
            .report(text.span(), format!("{} is no IANA time zone, and GitHub takes no other kind", Code(written)))
            .admits(written);
        match Zone::suggest(written) {
            // An abbreviation or an offset leaves open whether the clocks change.
            Some(meant) => finding.help(format!("did you mean `{meant}`?")).fix(
                if crate::text::is_near(written, &meant) && written.contains('/') { Safe } else { Unsafe },
                cx.file.editor().replace(text.node, &meant).map(|edit| vec![edit]),
            ),
            None => finding.help("write an area and a city, such as `Europe/Berlin`"),
        };
    }
}
