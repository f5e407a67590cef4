use crate::analysis::commands::{Gh, Git};
use crate::analysis::{Reached, Variable};
use crate::data::word_list;
use crate::rule::fixes::add_variables;
use crate::rule::prelude::*;
use crate::shell::{Command, Word};

pub static RULE: Rule = rule!("gh-without-repository", Reliability, Warning, [OnJob(check)]);

fn check(job: &Job, cx: &Context, out: &mut Findings) {
    if !cx.may_run_program(job, "gh") || !cx.runner(job).is_hosted() {
        return;
    }
    for reached in cx.reached_steps(job).iter().take_while(|reached| !may_bring_repository(reached, cx)) {
        // Another folder may hold a clone that a script file made.
        let lost = reached
            .commands
            .iter()
            .take_while(|command| command.program != "cd" && !reached.step.section.has("working-directory"))
            .find_map(|command| Gh::of(command).filter(|gh| needs_repository(gh, command, reached, cx)));
        if let Some(gh) = lost.filter(|_| matches!(cx.variable(reached, "GH_REPO"), Variable::Unset)) {
            let span = reached.step.script_span(gh.range);
            let finding = out
                .report(reached.place(span), "with no checkout, `gh` cannot tell which repository is meant, and fails");
            reached.label(finding, span);
            finding.help("add `GH_REPO: ${{ github.repository }}` to the step's `env`").fix(
                Safe,
                add_variables(cx, reached.outer(), &[("GH_REPO", "${{ github.repository }}")]).map(|edit| vec![edit]),
            );
        }
    }
}

fn may_bring_repository(reached: &Reached, cx: &Context) -> bool {
    let clones = |command: &Command| {
        Git::is(command, "clone init")
            || Gh::of(command)
                .is_some_and(|gh| gh.group == "repo" && matches!(gh.verb, "clone" | "fork" | "set-default"))
    };
    let is_unread_script = reached.step.run.is_some() && reached.commands.is_empty();
    let is_checked_out = reached.step.uses_action("actions/checkout")
        || reached.step.uses.is_some_and(|uses| uses.text.value.starts_with('.'));
    is_checked_out
        || reached.is_opaque_action(cx)
        || is_unread_script
        || reached.script_text().contains("GH_REPO")
        || reached.commands.iter().any(clones)
}

fn needs_repository(gh: &Gh, command: &Command, reached: &Reached, cx: &Context) -> bool {
    if gh.group == "api" {
        return command
            .texts()
            .any(|text| ["/{owner}/", "/:owner/"].iter().any(|placeholder| text.contains(placeholder)));
    }
    let names_it =
        command.has_option(&["--repo", "--org", "-o", "--user"]) || command.texts().any(|text| text.starts_with("-R"));
    let rest = command.arguments.get(2..).unwrap_or_default();
    // An argument that no option leads may be a URL, or expand to `--repo`.
    let is_positional =
        |index: usize| !rest[index].text.starts_with('-') && (index == 0 || !takes_value(rest[index - 1].text));
    let takes_url = matches!(gh.group, "pr" | "issue") && !matches!(gh.verb, "create" | "list" | "status");
    let is_open = |word: &Word| {
        word.text.contains("[@]")
            || word.text == "$@"
            || word.is_dynamic() && word.text.len() == word.range.len() && !word.text.starts_with("${{")
    };
    let may_name_it = (0..rest.len()).filter(|&index| is_positional(index)).any(|index| {
        let word = &rest[index];
        word.text.contains("://")
            || !is_number(word, reached, cx) && (takes_url && word.is_dynamic() || is_open(word) && index > 0)
    });
    word_list!("pr issue release run workflow label cache secret variable").has(gh.group) && !names_it && !may_name_it
}

fn takes_value(option: &str) -> bool {
    let flags = word_list!(
        "--auto --squash --merge --rebase --admin --approve --delete-branch --draft --undo --comments --request-changes \
         --comment --edit-last --create-if-none --disable-auto --watch --required --fail-fast --name-only --patch --yes \
         -s -m -r -d -a -c",
    );
    option.starts_with('-') && !option.contains('=') && !flags.has(option)
}

fn is_number(word: &Word, reached: &Reached, cx: &Context) -> bool {
    let value = match cx.variable(reached, word.text.trim_matches(['$', '{', '}'])) {
        Variable::Set(text) => text.value,
        _ => word.text,
    };
    crate::text::contains_ignore_case(value, "number") && !crate::text::contains_ignore_case(value, "url")
}
