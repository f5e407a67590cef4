use crate::analysis::for_each_test;
use crate::expr::{Comparison, Expr, Function, Kind, Path};
use crate::rule::prelude::*;
use crate::schema::Site;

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
            .filter(|event| event.is_open_to_outsiders())
    };
    let checks_author = site.template.paths().any(|path| {
        path.starts_with("github.event.pull_request.user")
            || path.0.iter().any(|name| matches!(name.text, "repo" | "head_repository"))
    });
    for_each_test(expr, false, &mut |test, is_negated| {
        let is_bot = |literal: &Expr| literal.string().is_some_and(|name| name.ends_with("[bot]"));
        let admits_bot = test.as_equality().is_some_and(|(comparison, path, literal)| {
            (comparison == Comparison::Equal) != is_negated && is_actor(path) && is_bot(literal)
        });
        if admits_bot
            && !checks_author
            && events().any(|event| matches!(event.name, "pull_request_target" | "workflow_run"))
        {
            out.report(
                site.node.span_of(test.range),
                "the actor is whoever touched the pull request last, and an outsider can get a bot to touch theirs",
            )
            .help("test its author: `github.event.pull_request.user.login`");
        }
        if let Kind::Call(Function::Contains, [names, login]) = test.kind
            && let Some(list) = names
                .string()
                .filter(|_| !is_negated && login.path().is_some_and(is_login) && events().next().is_some())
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
