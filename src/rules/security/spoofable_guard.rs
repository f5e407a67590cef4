use crate::analysis::for_each_test;
use crate::expr::{Comparison, Expr, Function, Kind, Path};
use crate::rule::prelude::*;
use crate::schema::Site;
use crate::text::contains_ignore_case;

pub static RULE: Rule = rule!("spoofable-guard", Security, Warning, [OnExpressions(check)]);

fn is_actor(path: Path) -> bool {
    path.is_any(&["github.actor", "github.triggering_actor", "github.event.sender.login"])
}

fn is_login(path: Path) -> bool {
    is_actor(path) || path.0.last().is_some_and(|name| name.text == "login")
}

fn check(site: &Site, cx: &Context, out: &mut Findings) {
    let Some(expr) = site.template.whole().filter(|_| site.is_condition && site.template.paths().any(is_login)) else {
        return;
    };
    let events = || {
        cx.scenarios_reaching(site.job, cx.file.step_at(site))
            .filter_map(|scenario| scenario.event())
            .filter(|event| event.name != "pull_request")
    };
    let checks_author = site.template.paths().any(|path| {
        path.starts_with("github.event.pull_request.user")
            || path.0.iter().any(|name| matches!(name.text, "repo" | "head_repository"))
    });
    for_each_test(expr, false, &mut |test, is_negated| {
        if admits_bot(test, is_negated)
            && !checks_author
            && is_privileged(site, cx)
            && events().any(|event| matches!(event.name, "pull_request_target" | "workflow_run"))
        {
            out.report(
                site.node.span_of(test.range),
                "the actor is whoever touched the pull request last, and an outsider can get a bot to touch theirs",
            )
            .help("test its author: `github.event.pull_request.user.login`");
        }
        if let Kind::Call(Function::Contains, [names, login]) = test.kind
            && let Some(list) = names.string().filter(|_| {
                !is_negated
                    && login.path().is_some_and(is_login)
                    && events().next().is_some()
                    && is_privileged(site, cx)
            })
        {
            let quoted: Vec<String> = list
                .split([' ', ',', '|', '"', '[', ']'])
                .filter(|name| !name.is_empty())
                .take(3)
                .map(|name| format!("\"{name}\""))
                .collect();
            out.report(
                site.node.span_of(names.range),
                "`contains()` on text matches any part of it, so anyone whose name is a piece of this passes",
            )
            .help(format!("give it a list: `fromJSON('[{}]')`", quoted.join(", ")));
        }
    });
}

fn admits_bot(test: &Expr, is_negated: bool) -> bool {
    let is_the_actor = |expr: &Expr| expr.path().is_some_and(is_actor);
    let names_bot = |expr: &Expr| {
        expr.string()
            .is_some_and(|text| ["[bot]", "dependabot", "renovate"].iter().any(|bot| contains_ignore_case(text, bot)))
    };
    match (test.kind, test.as_equality()) {
        (_, Some((comparison, path, literal))) => {
            (comparison == Comparison::Equal) != is_negated
                && is_actor(path)
                && literal.string().is_some_and(|name| name.ends_with("[bot]"))
        }
        (Kind::Call(Function::Contains, [Expr { kind: Kind::Call(Function::FromJson, [list]), .. }, sought]), _) => {
            !is_negated && names_bot(list) && is_the_actor(sought)
        }
        (Kind::Call(Function::Contains | Function::StartsWith | Function::EndsWith, [subject, part]), _) => {
            !is_negated && is_the_actor(subject) && names_bot(part)
        }
        _ => false,
    }
}

/// Passing the guard gains nothing where every token only reads and no secret is used.
fn is_privileged(site: &Site, cx: &Context) -> bool {
    let of_workflow = cx.file.workflow().and_then(|workflow| workflow.permissions);
    let has_power =
        |job: &Job| job.inherits_secrets() || job.permissions.or(of_workflow).is_none_or(|granted| granted.writes());
    let is_guarded = |job: &&Job| site.job == Some(job.index) || !job.needs.is_empty();
    let is_secret = |path: Path| path.starts_with("secrets") && !path.is("secrets.GITHUB_TOKEN");
    cx.file.jobs().iter().filter(is_guarded).any(has_power)
        || cx.file.sites.iter().any(|site| site.template.paths().any(is_secret))
}
