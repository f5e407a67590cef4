use crate::data::actions::{self, REMOVED_RUNTIMES};
use crate::rule::prelude::*;

pub static RULE: Rule = rule!("action-outdated", Reliability, Error, [OnStep(check_step), OnFile(check_own_runtime)]);

fn check_step(step: &Step, _: &Context, out: &mut Findings) {
    let Some((uses, (name, version))) = step.uses.and_then(|uses| Some((uses, uses.remote_name().zip(uses.version)?)))
    else {
        return;
    };
    if let Some((reason, first_good)) = uses.numbers.and_then(|numbers| actions::shut_off(name, numbers)) {
        let latest = actions::latest_major(name).unwrap_or(first_good);
        out.report(uses.text.span(), format!("`{name}@{version}` fails on every run: {reason}"))
            .help(format!("move to `{first_good}` or later; the newest is `{latest}`"));
    } else if let Some(known) = uses.known.filter(|known| known.is_superseded && REMOVED_RUNTIMES.has(known.runtime)) {
        let finding = out.report(
            uses.text.span(),
            format!(
                "`{name}@{version}` was written for `{}`, which is gone; the runner starts it on a newer Node",
                known.runtime
            ),
        );
        finding.severity(Note).help(format!("move to `{}`", actions::latest_major(name).unwrap_or_default()));
    }
}

fn check_own_runtime(cx: &Context, out: &mut Findings) {
    if let Some(runtime) =
        cx.file.action().and_then(|action| action.runtime).filter(|runtime| REMOVED_RUNTIMES.has(runtime.value))
    {
        out.report(
            runtime.span(),
            format!("`{}` is gone, and the runner starts this action on a newer Node", runtime.value),
        )
        .severity(Note)
        .help("test it there, and write `node24`");
    }
}
