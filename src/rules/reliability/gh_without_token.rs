use crate::analysis::commands::{Gh, printed_name, writes_to};
use crate::analysis::{Reached, Variable};
use crate::rule::fixes::add_variables;
use crate::rule::prelude::*;
use crate::text::{is_one_of, words};

pub static RULE: Rule = rule!("gh-without-token", Reliability, Warning, [OnJob(check)]);

const TOKENS: [&str; 4] = ["GH_TOKEN", "GITHUB_TOKEN", "GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN"];

fn check(job: &Job, cx: &Context, out: &mut Findings) {
    // The user's own runner, or a container's image, may be logged in.
    if !cx.may_run_program(job, "gh") || !cx.runner(job).is_hosted() || job.section.has("container") {
        return;
    }
    let steps = cx.reached_steps(job);
    let Some(last) = steps.iter().rposition(|reached| reached.commands.iter().any(|command| Gh::of(command).is_some()))
    else {
        return;
    };
    for reached in steps[..=last].iter().take_while(|reached| !may_provide_token(reached, cx)) {
        let Some(gh) = reached.commands.iter().find_map(Gh::of) else { continue };
        if TOKENS.iter().all(|name| matches!(cx.variable(reached, name), Variable::Unset)) {
            let span = reached.step.script_span(gh.range);
            let finding =
                out.report(reached.place(span), "`gh` has no token here, so it exits with a request to log in");
            reached.label(finding, span);
            // Handing a step the token widens what it may reach.
            finding.help("add `GH_TOKEN: ${{ github.token }}` to the step's `env`").fix(
                Unsafe,
                add_variables(cx, reached.outer(), &[("GH_TOKEN", "${{ github.token }}")]).map(|edit| vec![edit]),
            );
        }
    }
}

/// Whether a step logs in, or may set a token for itself or for the steps after it.
fn may_provide_token(reached: &Reached, cx: &Context) -> bool {
    let text = reached.script_text();
    let sets_unknown_variables = reached.commands.iter().any(|command| {
        writes_to(&reached.step.as_bash, command, "GITHUB_ENV") && printed_name(command).is_none()
            || matches!(command.program, "source" | "." | "eval")
            || words(command.program).any(|word| is_one_of(word, &["auth", "login", "token"]))
    });
    let sets_a_token = text.contains("_TOKEN")
        && TOKENS.iter().any(|name| {
            text.match_indices(name)
                .any(|(at, _)| text[at + name.len()..].trim_start_matches(' ').starts_with(['=', '<', '\n']))
        });
    let action =
        reached.step.uses.filter(|_| reached.is_opaque_action(cx)).map(|uses| uses.text.value).unwrap_or_default();
    let is_for_secrets = words(action).any(|word| {
        is_one_of(
            word,
            &["token", "auth", "login", "secret", "secrets", "vault", "env", "dotenv", "gh", "homebrew", "script"],
        )
    }) || action.starts_with('.');
    sets_a_token || text.contains("auth login") || sets_unknown_variables || is_for_secrets
}
