use crate::analysis::watchers::{run_name, watched_names};
use crate::model::File;
use crate::project::paths::is_yaml;
use crate::rule::prelude::*;
use crate::text::{MAX_CANDIDATES, nearest};

pub static RULE: Rule = rule!("workflow-run-name", Reliability, Warning, [OnFile(check)]);

/// Stands for the name of a file that we cannot read.
const ANY_NAME: &str = "";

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
    let repository = cx.project.repository;
    let is_pattern = |name: &str| name.contains(['*', '?', '+', '[', '\\', '!']);
    for (name, span) in watched_names(cx.file).filter(|(name, _)| !name.is_empty() && !is_pattern(name)) {
        let lower = name.to_lowercase();
        let is_alone = repository.is_loose || repository.workflows(cx.project.workspace).len() < 2;
        // The usual case needs no parse of every workflow.
        let is_found = || cx.project.any_workflow(|text| text.contains(name), |file| run_name(file) == name);
        if is_alone || BUILT_IN.iter().any(|built_in| lower.starts_with(built_in)) || is_found() {
            continue;
        }
        let known = cx.project.survey("", |file| {
            let is_readable = file.workflow().is_some() && !file.document.is_damaged;
            vec![(if is_readable { run_name(file).to_lowercase() } else { ANY_NAME.into() }, Span::default())]
        });
        if known.contains_key(&lower) || known.contains_key(ANY_NAME) {
            continue;
        }
        let finding = out.report(
            span,
            format!("no workflow of this repository is named {}, so its end never starts this one", Code(name)),
        );
        let names = || known.keys().map(String::as_str);
        let by_name = || {
            let near = nearest(name, names())
                .or_else(|| names().take(MAX_CANDIDATES).find(|known| known.starts_with(&lower)))?;
            cx.project.parse(&known[near].first()?.source)
        };
        match named_by_file(name, cx).or_else(by_name).map(run_name) {
            Some(meant) => finding.did_you_mean(name, &meant).fix(Unsafe, edit(span, &meant, cx)),
            None => finding.help("write the other workflow's `name:`"),
        };
    }
}

/// The workflow whose file is named, where its `name:` should be.
fn named_by_file<'a>(name: &str, cx: &'a Context) -> Option<&'a File<'a>> {
    let path = |extension| cx.project.repository.resolve(&format!(".github/workflows/{name}{extension}"));
    ["", ".yml", ".yaml"]
        .into_iter()
        .find_map(|extension| cx.project.file(&path(extension).filter(|path| is_yaml(path))?))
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
