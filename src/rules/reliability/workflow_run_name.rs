use crate::analysis::watchers::{run_name, watched_names};
use crate::rule::prelude::*;
use crate::text::nearest;

pub static RULE: Rule = rule!("workflow-run-name", Reliability, Warning, [OnFile(check)]);

/// Workflows that GitHub runs with no file in the repository.
const BUILT_IN: [&str; 7] = [
    "pages-build-deployment",
    "pages build and deployment",
    "dependabot",
    "codeql",
    "copilot",
    "automatic dependency submission",
    "dependency graph",
];

fn check(cx: &Context, out: &mut Findings) {
    for (name, span) in
        watched_names(cx.file).filter(|(name, _)| !name.is_empty() && !name.contains(['*', '?', '+', '[', '\\', '!']))
    {
        // The usual case needs no parse of every workflow.
        let writes_the_name = |text: &str| text.contains(name);
        if cx.project.any_workflow(writes_the_name, |file| run_name(file) == name) {
            continue;
        }
        let known = cx.project.survey("", |file| {
            // A file that we cannot read may have any name.
            let name =
                if file.workflow().is_some() && !file.document.is_damaged { run_name(file) } else { String::new() };
            vec![
                (name.to_lowercase(), Span::default()),
                (format!("/{}", file.file_name()), Span::default()),
                (format!("\n{name}"), Span::default()),
            ]
        });
        let lower = name.to_lowercase();
        let is_alone =
            cx.project.repository.is_loose || cx.project.repository.workflows(cx.project.workspace).len() < 2;
        if is_alone
            || known.contains_key(&lower)
            || known.contains_key("")
            || BUILT_IN.iter().any(|built_in| lower.starts_with(built_in))
        {
            continue;
        }
        let finding = out.report(
            span,
            format!("no workflow of this repository is named {}, so its end never starts this one", Code(name)),
        );
        let mut names: Vec<&str> = known.keys().filter_map(|key| key.strip_prefix('\n')).collect();
        names.sort_unstable();
        let by_file =
            ["", ".yml", ".yaml"].iter().find_map(|extension| known.get(&format!("/{name}{extension}"))?.first());
        let by_file = by_file.and_then(|mention| cx.project.parse(&mention.source)).map(run_name);
        match by_file
            .as_deref()
            .or_else(|| nearest(name, names.iter().copied()))
            .or_else(|| names.iter().copied().find(|known| known.starts_with(name)))
        {
            Some(meant) => finding.did_you_mean(name, meant).fix(Unsafe, edit(span, meant, cx)),
            None => finding.help("write the other workflow's `name:`"),
        };
    }
}

fn edit(span: Span, meant: &str, cx: &Context) -> crate::diagnostic::Edits {
    let names = cx
        .file
        .workflow()
        .and_then(|workflow| workflow.trigger("workflow_run")?.filter("workflows"))
        .unwrap_or_default();
    let node = names.iter().find(|node| node.focus() == span).ok_or("the name is not written here")?;
    Ok(vec![cx.file.editor().replace(node, meant)?])
}
