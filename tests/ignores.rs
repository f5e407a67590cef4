//! `# wflint: ignore[…]`, zizmor's comments, `unused-ignore` and `--no-ignores`.

mod support;

use support::{Repo, WORKFLOW};
use wflint::diagnostic::Applicability::{Safe, Unsafe};

const BODY: &str = "    runs-on: x\n    steps:\n      - run: make\n";
const INJECTION: &str = "echo \"${{ github.event.issue.title }}\"";

/// The lines on which `rule` reports.
fn lines(rule: &str, text: &str) -> Vec<usize> {
    let findings = support::lint(&[(WORKFLOW, text)]).into_iter().filter(|finding| finding.rule == rule);
    findings.map(|finding| text[..finding.span.start()].matches('\n').count() + 1).collect()
}

/// `rule` reports on the lines that say "loud" and no others, and every ignore is used.
#[track_caller]
fn assert_reports_only_loud(rule: &str, text: &str) {
    let loud: Vec<usize> = (1..).zip(text.lines()).filter(|(_, line)| line.contains("loud")).map(|(n, _)| n).collect();
    assert!(lines(rule, &text.replace("ignore", "remark")).len() > loud.len(), "nothing to ignore");
    for text in [text.to_owned(), format!("\u{feff}{}", text.replace('\n', "\r\n"))] {
        assert_eq!(lines(rule, &text), loud);
        assert!(lines("unused-ignore", &text).is_empty());
    }
}

fn with_steps(steps: &str) -> String {
    format!("on: issues\njobs:\n  a:\n    runs-on: x\n    steps:\n{}", steps.replace("BAD", INJECTION))
}

#[test]
fn after_code_it_covers_its_own_line() {
    for comment in [
        "# wflint: ignore[missing-timeout]",
        "#wflint:ignore[ missing-timeout ] the runner has its own limit, see #12",
        "# v4 # wflint: ignore[missing-timeout]",
        "## wflint: ignore[core]",
    ] {
        assert_reports_only_loud("missing-timeout", &format!("on: push\njobs:\n  a: {comment}\n{BODY}  loud:\n{BODY}"));
    }
    let steps = "      - name: a # wflint: ignore[template-injection]\n        run: BAD\n";
    assert_eq!(lines("template-injection", &with_steps(steps)), [7]);
}

#[test]
fn alone_on_a_line_it_covers_the_node_that_follows() {
    let ignore = "# wflint: ignore[template-injection]";
    for steps in [
        format!("      {ignore}\n\n      # why\n      - name: a\n        run: BAD\n      - run: BAD loud\n"),
        format!("      - {ignore}\n        name: a\n        run: BAD\n      - run: BAD loud\n"),
        format!("      - run: BAD loud\n{ignore}\n      - {{name: a,\n         run: 'BAD'}}\n"),
        format!(
            "      - name: a\n        {ignore}\n        run: |\n          ls\n          BAD\n      - run: BAD loud\n"
        ),
        format!("      - run: BAD loud\n  {ignore}\n  b:\n{BODY}      - run: BAD\n  c:\n{BODY}      - run: BAD loud\n"),
    ] {
        assert_reports_only_loud("template-injection", &with_steps(&steps));
    }
}

#[test]
fn on_the_first_line_of_a_script_it_covers_the_script() {
    for header in ["|", ">-", "|+"] {
        let script =
            format!("      - run: {header} # wflint: ignore[template-injection]\n          ls;\n          BAD\n");
        assert_reports_only_loud("template-injection", &with_steps(&(script + "      - run: BAD loud\n")));
    }
}

#[test]
fn inside_a_value_it_is_only_text() {
    let steps = "      - run: |\n          BAD # wflint: ignore-file[template-injection]\n";
    assert_eq!(lines("template-injection", &with_steps(steps)), [7]);
}

#[test]
fn ignore_file_covers_the_file_from_anywhere() {
    let (ignore, jobs) =
        ("# wflint: ignore-file[missing-timeout]", format!("on: push\njobs:\n  a:\n{BODY}  b:\n{BODY}"));
    assert_reports_only_loud("missing-timeout", &format!("{ignore}\n{jobs}"));
    assert_reports_only_loud("missing-timeout", &format!("{jobs}{ignore}"));
}

#[test]
fn zizmors_comments_cover_their_step_and_are_never_unused() {
    let steps = "      - name: a # zizmor: ignore[template-injection,cache-poisoning]\n        run: BAD\n      \
                 - run: BAD loud\n      - run: ls # zizmor: ignore[template-injection]\n";
    assert_reports_only_loud("template-injection", &with_steps(steps));
}

#[test]
fn zizmors_leave_for_a_checkout_ends_with_its_job() {
    let dump = "      - run: echo '${{ toJSON(secrets) }}'";
    let steps =
        format!("      - uses: actions/checkout@v6 # zizmor: ignore[artipacked]\n{dump}\n  b:\n{BODY}{dump} loud\n");
    assert_reports_only_loud("secret-exposure", &with_steps(&steps));
}

fn commented(comment: &str) -> String {
    format!("on: push\njobs:\n  a:{comment}\n{BODY}")
}

#[test]
fn an_ignore_that_does_nothing_is_reported() {
    for (comment, message) in [
        (" # wflint: ignore[cron-invalid]", "`cron-invalid` reports nothing here"),
        (" # wflint: ignore[nonesuch]", "there is no rule `nonesuch`"),
        (" # wflint: ignore", "names no rule"),
        (" # wflint: ignore[]", "names no rule"),
    ] {
        let findings = support::lint(&[(WORKFLOW, &commented(comment))]);
        let unused: Vec<_> = findings.iter().filter(|finding| finding.rule == "unused-ignore").collect();
        assert!(matches!(unused[..], [only] if only.message.contains(message)), "{unused:?}");
    }
    assert!(lines("unused-ignore", &commented(" # wflint: ignore[cron-invalid, unused-ignore]")).is_empty());
}

#[test]
fn an_ignore_is_not_unused_while_its_rule_does_not_run() {
    let repo = Repo::with(&[(WORKFLOW, &commented(" # wflint: ignore[cron-invalid, shellcheck]"))]);
    assert_eq!(repo.run(&[]).status, 1);
    assert_eq!(repo.run(&["--ignore", "cron-invalid"]).status, 0);
    repo.write(".github/wflint.yml", "rules: {cron-invalid: off}");
    assert_eq!(repo.run(&[]).status, 0);
}

#[test]
fn removing_an_unused_ignore_keeps_the_rest_of_the_comment() {
    for (before, after) in [
        (" # wflint: ignore[cron-invalid] see #12", ""),
        (" # v4 # wflint: ignore[cron-invalid]", " # v4"),
        (" # wflint: ignore[cron-invalid] # v4", " # v4"),
        ("\n    # wflint: ignore[cron-invalid]", ""),
        (" # wflint: ignore[matrix, missing-timeout, cron-invalid] why", " # wflint: ignore[missing-timeout] why"),
        (" # wflint: ignore[matrix, cron-invalid] why", ""),
    ] {
        let fix = |limit| support::fix(&[(WORKFLOW, &commented(before))], limit, |found| found.rule == "unused-ignore");
        assert_eq!((fix(Safe), fix(Unsafe)), (Ok(commented(before)), Ok(commented(after))));
    }
}

#[test]
fn what_is_ignored_is_not_fixed_even_under_a_misspelt_name() {
    let text = |rule: &str| {
        commented("").replace("push", &format!("\n  schedule:\n    - cron: 0 * * * * # wflint: ignore[{rule}]"))
    };
    let repo = Repo::with(&[(WORKFLOW, &text("cron-top-of-hours"))]);
    assert_eq!(repo.run(&["--fix", "--select", "cron-top-of-hour,unused-ignore"]).status, 0);
    assert_eq!(repo.read(WORKFLOW), text("cron-top-of-hour"));
}

#[test]
fn no_ignores_shows_what_comments_and_paths_hide() {
    let repo = Repo::with(&[
        (WORKFLOW, &with_steps("      - run: BAD # wflint: ignore[template-injection]\n")),
        (".github/wflint.yml", "ignore: [{paths: test.yml, rules: missing-timeout}]"),
    ]);
    let arguments = ["--format", "concise", "--select", "template-injection,missing-timeout,unused-ignore"];
    assert_eq!(repo.run(&arguments).stdout, "");
    let shown = repo.run(&[&arguments[..], &["--no-ignores"]].concat()).stdout;
    assert!(shown.contains("[template-injection]") && shown.contains("[missing-timeout]"), "{shown}");
    assert!(!shown.contains("unused-ignore"));
}
