//! Files as people save them, and files that nobody should have saved.

#[path = "support/invariants.rs"]
mod invariants;
mod support;

use invariants::{assert_hold_for, assert_is_inert};
use support::{Repo, WORKFLOW, in_memory};
use wflint::output::Format;

const FIXTURES: [&str; 3] =
    [include_str!("fixtures/nightly.yml"), include_str!("fixtures/release.yml"), include_str!("fixtures/tidy.yml")];

/// Each finding's rule, message and the text that it points at.
fn findings(text: &str) -> Vec<(&'static str, String, String)> {
    in_memory(&[(WORKFLOW, text)], |linter, file| {
        let found = linter.lint(file).findings.into_iter();
        found.map(|finding| (finding.rule, finding.message.into(), file.source.slice(finding.span).into())).collect()
    })
}

#[test]
fn the_way_a_file_is_saved_changes_no_finding() {
    for clean in FIXTURES {
        let saved = [
            clean.replace('\n', "\r\n"),
            clean.replace('\n', "\r"),
            format!("\u{feff}{clean}"),
            format!("\u{feff}{}", clean.replace('\n', "\r\n")),
            clean.trim_end().to_owned(),
            format!("---\n{clean}...\n"),
            format!("%YAML 1.2\n---\n{clean}"),
            format!("# 説明 😀 مرحبا\n\n\n{clean}\n\n"),
            clean.replace("\non:", "\n'on':"),
            clean.replace(":\n", ":  \n"),
        ];
        assert!(!findings(clean).is_empty());
        for text in saved {
            assert_eq!(findings(&text), findings(clean), "{text:?}");
        }
    }
}

#[test]
fn paths_may_hold_spaces_and_any_script() {
    let repo = Repo::with(&[("мой проект/.github/workflows/夜間 #1.yml", FIXTURES[0])]);
    assert!(repo.run(&[".", "--format=concise"]).stdout.starts_with("мой проект/.github/workflows/夜間 #1.yml:4:3: "));
    assert!(repo.run(&[".", "--format=sarif"]).stdout.contains(".github/workflows/%E5%A4%9C%E9%96%93%20%231.yml"));
}

#[test]
fn a_half_typed_file_is_linted() {
    let text = FIXTURES[1];
    text.char_indices().step_by(7).for_each(|(end, _)| assert_hold_for(&text[..end]));
}

#[test]
fn a_damaged_file_is_linted() {
    let pieces =
        ["${{", "}}", "'", "\"", ": ", "- ", "\n", "\t", "  ", "[", "{", "*env", "&a ", "|", "#", "é", "\x1b", "\r"];
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..300 {
        let mut text = FIXTURES[random.usize(..2)].to_owned();
        for _ in 0..random.usize(1..4) {
            let start = text.floor_char_boundary(random.usize(..text.len()));
            let end = text.floor_char_boundary(start + random.usize(..4));
            text.replace_range(start..end, pieces[random.usize(..pieces.len())]);
        }
        assert_hold_for(&text);
    }
}

#[test]
fn a_syntax_error_in_one_job_spares_the_others() {
    let text = FIXTURES[0].replace("jobs:\n", "jobs:\n  broken:\n    name: a: b\n");
    let rules: Vec<_> = findings(&text).into_iter().map(|finding| finding.0).collect();
    assert!(["yaml-syntax", "cron-top-of-hour", "upload-without-always"].iter().all(|rule| rules.contains(rule)));
}

#[test]
fn a_wrong_indent_is_blamed_on_its_own_line() {
    for (line, slip) in
        [("    runs-on:", "   runs-on:"), ("      - uses: actions/checkout", "     - uses: actions/checkout")]
    {
        let found = findings(&FIXTURES[0].replace(line, slip));
        let blamed = found.iter().find(|finding| finding.0 == "yaml-syntax").unwrap();
        assert_eq!(Some(blamed.2.as_str()), slip.split_whitespace().next());
    }
}

#[test]
fn a_blank_that_is_no_space_is_named() {
    for (space, other) in
        [("name: N", "name:\u{a0}N"), ("    runs-on", "\u{a0}\u{a0}\u{a0}\u{a0}runs-on"), ("- run", "-\u{a0}run")]
    {
        let found = findings(&FIXTURES[0].replace(space, other));
        assert!(found.iter().any(|finding| finding.1.contains("U+00A0") && finding.2 == "\u{a0}"), "{found:?}");
    }
}

#[test]
fn input_past_a_limit_is_refused() {
    let bomb = (1..30).map(|level| format!("a{level}: &a{level} [*a{0}, *a{0}, *a{0}]\n", level - 1));
    let step = |line: String| format!("on: push\njobs:\n  a:\n    runs-on: x\n    steps:\n      - run: {line}\n");
    for (text, refusal) in [
        (format!("a0: &a0 x\n{}", String::from_iter(bomb)), "once its aliases are expanded"),
        ("[".repeat(200_000), "levels deep"),
        ("- ".repeat(200_000), "levels deep"),
        (step(format!("echo ${{{{ {}1{} }}}}", "(".repeat(9000), ")".repeat(9000))), "nested deeper"),
        (step(format!("echo ${{{{ {}1 }}}}", "!".repeat(9000))), "nested deeper"),
    ] {
        assert!(findings(&text).iter().any(|finding| finding.1.contains(refusal)), "{refusal}");
    }
    let outcome = Repo::with(&[(WORKFLOW, &"#".repeat(3 << 20))]).run(&[]);
    assert_eq!(outcome.status, 2);
    assert!(outcome.stderr.contains("larger than the limit of 2 MiB"));
}

#[test]
fn workflows_and_actions_that_call_each_other_are_reported() {
    let calls = |name| format!("on: workflow_call\njobs:\n  a:\n    uses: ./.github/workflows/{name}.yml\n");
    let uses =
        |name| format!("name: a\ndescription: a\nruns:\n  using: composite\n  steps:\n    - uses: ./.github/{name}\n");
    let repo = Repo::with(&[
        (".github/workflows/a.yml", &calls("b")),
        (".github/workflows/b.yml", &calls("a")),
        (".github/c/action.yml", &uses("d")),
        (".github/d/action.yml", &uses("c")),
        (WORKFLOW, &FIXTURES[0].replace("run: make test", "uses: ./.github/c")),
    ]);
    let errors = repo.run(&["--format=concise", "--min-severity=error"]).stdout;
    assert!(errors.contains("workflows/a.yml:4:") && errors.contains("c/action.yml:6:"), "{errors}");
}

#[test]
fn text_from_a_file_stays_text() {
    let hostile = r#""\e[2J\u202e\n::error::x\n##[error]<script>|[a](b)""#;
    let text =
        format!("on: push\n{hostile}: 1\njobs:\n  a:\n    needs: {hostile}\n::stop-commands::x: \u{202e}##[group]\n");
    assert_hold_for(&text);
    let name = if cfg!(unix) { "\x1b[2J\n::error::##[x].yml" } else { "##[x].yml" };
    let repo = Repo::with(&[(&format!(".github/workflows/{name}"), &text)]);
    repo.write(&format!(".github/workflows/unreadable{name}"), [0xff]);
    for format in [Format::Pretty, Format::Concise, Format::Json, Format::Sarif, Format::Github, Format::Markdown] {
        let outcome = repo.run(&["--format", &format!("{format:?}").to_lowercase()]);
        assert!(outcome.stdout.contains("workflow-syntax") && outcome.stderr.contains("unreadable"));
        assert!(format != Format::Markdown || !outcome.stdout.contains("<script>"));
        assert_is_inert(format, &outcome.stdout);
        assert_is_inert(Format::Concise, &outcome.stderr);
    }
}

#[cfg(unix)]
mod links {
    use std::os::unix::fs::symlink;

    use super::*;

    #[test]
    fn nothing_outside_the_repository_is_printed_or_fixed() {
        let secret = format!("{}private: words\n", FIXTURES[0]);
        let steps = "uses: ./../outside\n      - uses: ./linked";
        let repo = Repo::with(&[
            ("outside/action.yml", &secret),
            ("outside/workflows/n.yml", &secret),
            ("a/.github/workflows/uses.yml", &FIXTURES[2].replace("run: make test", steps)),
            ("b/README.md", ""),
        ]);
        symlink(repo.path("outside"), repo.path("a/linked")).unwrap();
        symlink(repo.path("outside/action.yml"), repo.path("a/.github/workflows/link.yml")).unwrap();
        symlink(repo.path("outside"), repo.path("b/.github")).unwrap();
        for path in ["a", "a/.github/workflows/link.yml", "b"] {
            let outcome = repo.run(&[path, "--fix", "--unsafe-fixes"]);
            assert_eq!(outcome.status, 2);
            assert!(outcome.stderr.contains("leads out of the repository") && !outcome.stdout.contains("private"));
        }
        assert_eq!([repo.read("outside/action.yml"), repo.read("outside/workflows/n.yml")], [secret.clone(), secret]);
    }

    #[test]
    fn loops_and_sockets_are_refused() {
        let repo = Repo::with(&[(WORKFLOW, FIXTURES[0])]);
        symlink("loop.yml", repo.path(".github/workflows/loop.yml")).unwrap();
        symlink("..", repo.path(".github/up")).unwrap();
        let _socket = std::os::unix::net::UnixListener::bind(repo.path(".github/workflows/s.yml")).unwrap();
        let outcome = repo.run(&["."]);
        assert_eq!(outcome.status, 2);
        assert!(outcome.stderr.contains("loop.yml") && outcome.stderr.contains("s.yml: it is not a regular file"));
        assert!(outcome.stdout.contains("in 1 file."));
    }
}

fn workflow_with_branches(branches: usize) -> String {
    format!(
        "on:\n  workflow_call:\n  push:\n    branches: [{}]\njobs:\n  a: {{runs-on: ubuntu-latest, steps: [run: make]}}\n",
        "b,".repeat(branches)
    )
}

/// How many of 300 calls of `called`, each with an input that it lacks, are reported.
fn wrong_calls_reported(called: &str, others: &[(&str, &str)]) -> usize {
    let call = |job| format!("  j{job}: {{uses: ./.github/workflows/called.yml, with: {{extra: 1}}}}\n");
    let caller = format!("on: push\njobs:\n{}", (0..300).map(call).collect::<String>());
    let found = support::lint(&[&[(WORKFLOW, &*caller), (".github/workflows/called.yml", called)], others].concat());
    found.iter().filter(|finding| finding.rule == "workflow-call").count()
}

#[test]
fn a_huge_workflow_that_is_called_very_often_is_followed_only_so_far() {
    assert_eq!(wrong_calls_reported(&workflow_with_branches(30_000), &[]), 300);
    assert_eq!(wrong_calls_reported(&workflow_with_branches(100_000), &[]), 100);
}

#[test]
fn a_small_workflow_weighs_as_much_as_those_that_it_calls() {
    let small = "on: workflow_call\njobs:\n  a: {uses: ./.github/workflows/huge.yml}\n";
    assert_eq!(wrong_calls_reported(small, &[(".github/workflows/huge.yml", &workflow_with_branches(100_000))]), 100);
}

#[test]
fn crons_that_are_compared_are_moved_only_while_they_are_told_apart() {
    let fixable = |entries: usize| {
        let crons: String =
            (0..entries).map(|at| format!("    - cron: '0 {} {} * *'\n", at % 24, at / 24 + 1)).collect();
        let job = "{runs-on: ubuntu-latest, if: github.event.schedule == '0 1 1 * *', steps: [run: make]}";
        let found = support::lint(&[(WORKFLOW, &format!("on:\n  schedule:\n{crons}jobs:\n  a: {job}\n"))]);
        let on_the_hour: Vec<_> = found.iter().filter(|finding| finding.rule == "cron-top-of-hour").collect();
        assert_eq!(on_the_hour.len(), entries);
        on_the_hour.iter().filter(|finding| finding.fix.is_some()).count()
    };
    assert_eq!(fixable(64), 64);
    assert_eq!(fixable(65), 0);
}
