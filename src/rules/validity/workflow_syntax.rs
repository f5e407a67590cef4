use crate::data::runners::Os;
use crate::model::FileKind;
use crate::rule::prelude::*;
use crate::text::is_one_of;

pub static RULE: Rule = rule!(
    "workflow-syntax",
    Validity,
    Error,
    [OnFile(Findings::report_recorded), OnFile(check_size), OnStep(check_shell)]
);

const MAX_BYTES: usize = 512_000;
const MAX_EVENTS: usize = 50_000;

fn check_size(cx: &Context, out: &mut Findings) {
    let (source, document) = (cx.file.source, &cx.file.document);
    if cx.file.kind != FileKind::Workflow {
        return;
    }
    let start = document.root.map_or(source.line_span(1), |root| root.focus());
    if document.root.is_none() && !document.is_damaged {
        out.report(start, "this workflow is empty, and GitHub reports it as failed on every push")
            .help("give it `on:` and `jobs:`; to switch it off, rename it or move it away");
    } else if source.text().len() > MAX_BYTES {
        out.report(
            start,
            format!("this file has {} bytes and GitHub loads at most 512,000, so it never runs", source.text().len()),
        )
        .help("move scripts to files, or jobs to a reusable workflow");
    } else if document.event_count > MAX_EVENTS {
        out.report(
            start,
            format!(
                "with its aliases expanded this file has {} YAML nodes, and GitHub loads at most 50,000",
                document.event_count
            ),
        );
    }
}

fn check_shell(step: &Step, cx: &Context, out: &mut Findings) {
    let Some(shell) = cx.shell_text(step).filter(|shell| {
        step.run.is_some() && step.condition.is_none() && is_one_of(shell.value, &["cmd", "powershell"])
    }) else {
        return;
    };
    if let Some(os) = cx.file.job(step.job).and_then(|job| cx.runner(job).os()).filter(|&os| os != Os::Windows) {
        out.report(shell.span(), format!("`{}` exists only on Windows, and this runs on {}", shell.value, os.name()))
            .severity(Warning)
            .help("`pwsh` and `bash` run everywhere");
    }
}
