use crate::analysis::MIN_INTERVAL;
use crate::rule::fixes::{move_cron, workflow_seed};
use crate::rule::prelude::*;
use crate::text::phrase::duration;

pub static RULE: Rule = rule!("cron-too-frequent", Core, Warning, [OnWorkflow(check)]);

fn check(workflow: &Workflow, cx: &Context, out: &mut Findings) {
    for (entry, cron) in workflow.schedule.iter().filter_map(|entry| Some((entry, entry.cron()?))) {
        let Some(gap) = cron.shortest_gap_under(MIN_INTERVAL) else { continue };
        let rest = &entry.text.value[cron.minute.range.end()..];
        let first = 1 + workflow_seed(cx) % 4;
        let (minute, help) = if cron.minute.is_all() && !cron.hour.is_all() {
            let minute = (10 + first).to_string();
            let once = if cron.hour.count() == 1 { "once a day" } else { "once in each" };
            let help = format!(
                "a `*` in the minute field fires 60 times in each hour named; for {once}, write {}",
                Code(&format!("{minute}{rest}"))
            );
            (minute, help)
        } else {
            let minute = spaced_out(cron.minute.values().collect(), cron.minute.step, first);
            let help = format!(
                "keep firings {MIN_INTERVAL} minutes apart, across the hour too: {}",
                Code(&format!("{minute}{rest}"))
            );
            (minute, help)
        };
        let message = format!(
            "this fires {} apart, but GitHub starts a schedule at most every {MIN_INTERVAL} minutes and drops the rest",
            duration(gap.into())
        );
        out.report(entry.text.span_of(cron.minute.range), message)
            .help(help)
            .fix(Unsafe, move_cron(cx, entry, cron.minute.range, &minute).1);
    }
}

/// The minute field nearest to the author's whose firings are far enough apart.
fn spaced_out(minutes: Vec<u8>, step: Option<u32>, first: usize) -> String {
    if step.is_some() || minutes.len() == 60 {
        let step = (step.unwrap_or(1).max(MIN_INTERVAL)..=60).find(|step| 60 % step == 0).unwrap_or(60);
        return if step == 60 { first.to_string() } else { format!("{first}-59/{step}") };
    }
    let mut kept: Vec<u8> = Vec::new();
    for minute in minutes {
        let is_far = |other: &u8| (MIN_INTERVAL..=60 - MIN_INTERVAL).contains(&u32::from(minute - other));
        kept.extend(Some(minute).filter(|_| kept.iter().all(is_far)));
    }
    match kept[..] {
        [first, _, _, .., last] if usize::from(last - first) == (kept.len() - 1) * MIN_INTERVAL as usize => {
            format!("{first}-{last}/{MIN_INTERVAL}")
        }
        _ => kept.iter().map(u8::to_string).collect::<Vec<_>>().join(","),
    }
}
