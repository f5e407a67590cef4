use crate::rule::prelude::*;
use crate::yaml::edit::{At, New};

pub static RULE: Rule = rule!("missing-workflow-dispatch", Core, Warning, [OnWorkflow(check)]);

fn check(workflow: &Workflow, cx: &Context, out: &mut Findings) {
    let Some(schedule) = workflow.trigger("schedule").filter(|_| !workflow.has_trigger("workflow_dispatch")) else {
        return;
    };
    let Some(on) = workflow.root.get("on").filter(|on| on.node.is_mapping()) else { return };
    let at = on.entry("schedule").map_or(At::End, At::After);
    out.report(
        schedule.name.focus(),
        "this schedule cannot be started by hand, so a dropped run cannot be made up, nor a change tried out",
    )
    .help("add `workflow_dispatch:` beside `schedule:`")
    .fix(Safe, cx.file.editor().insert(on.node, at, &[("workflow_dispatch", New::Empty)]).map(|edit| vec![edit]));
}
