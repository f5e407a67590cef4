//! `--fix`, `--unsafe-fixes` and `--diff`: what the fixes write, and that no file is ever lost.

mod support;

use std::fs;

use support::{Repo, WORKFLOW};
use wflint::diagnostic::Applicability::{self, Safe, Unsafe};
use wflint::diagnostic::Finding;

const JOBS: &str = "jobs:\n  a:\n    runs-on: ubuntu-latest\n    steps:\n      - run: make\n";
const NIGHTLY: &str = "on:\n  schedule:\n    - cron: '17 3 * * *' # UTC\n";
const FIX_DISPATCH: [&str; 3] = ["--fix", "--select", "missing-workflow-dispatch"];

fn nightly() -> String {
    format!("{NIGHTLY}{JOBS}")
}

fn nightly_with_dispatch() -> String {
    format!("{NIGHTLY}  workflow_dispatch:\n{JOBS}")
}

fn scheduled(entries: &str) -> String {
    format!("on:\n  schedule:\n{entries}\n{JOBS}")
}

fn fixed_among(files: &[(&str, &str)], rule: &str, limit: Applicability) -> String {
    support::fix(files, limit, |finding| finding.rule == rule).unwrap()
}

fn fixed(rule: &str, text: &str) -> String {
    fixed_among(&[(WORKFLOW, text)], rule, Unsafe)
}

fn first(rule: &str, files: &[(&str, &str)]) -> Finding {
    support::lint(files).into_iter().find(|finding| finding.rule == rule).expect("a finding")
}

#[track_caller]
fn assert_declines(rule: &str, files: &[(&str, &str)], reason: &str) {
    let finding = first(rule, files);
    assert_eq!(finding.fix, None);
    assert!(finding.declined.unwrap().contains(reason), "{:?}", finding.declined);
}

/// The fix adds what stands between `«` and `»`, and changes no other byte.
#[track_caller]
fn assert_adds(rule: &str, marked: &str) {
    for newline in ["\n", "\r\n"] {
        let marked = marked.replace('\n', newline);
        let before: String = marked.split(['«', '»']).step_by(2).collect();
        assert_eq!(fixed(rule, &before), marked.replace(['«', '»'], ""));
    }
}

mod styles {
    use super::*;

    #[test]
    fn a_trigger_is_added_in_the_style_of_its_neighbours() {
        for on in [
            "on:\n  schedule:\n    - cron: 7 3 * * *\n«  workflow_dispatch:\n»  push:\n",
            "on:\n    schedule:\n    - cron: 7 3 * * *  # why\n«    workflow_dispatch:\n»\n",
            "on:\n  schedule:\n  - cron: 7 3 * * *\n  # - cron: 7 4 * * *\n«  workflow_dispatch:\n»  # on pushes\n  push:\n",
            "\u{feff}on:\n  schedule: [{cron: 7 3 * * *}]\n«  workflow_dispatch:\n»",
            "on: {schedule: [cron: 7 3 * * *]«, workflow_dispatch: {}», push}\n",
            "on: {\n  schedule: [cron: 7 3 * * *], # why\n«  workflow_dispatch: {},\n»}\n",
            "on: {\n  schedule: [cron: 7 3 * * *]«,» # why\n«  workflow_dispatch: {}\n»}\n",
        ] {
            assert_adds("missing-workflow-dispatch", &format!("{on}{JOBS}"));
        }
    }

    #[test]
    fn a_section_follows_every_form_of_on() {
        let group = "group: test-workflow-${{ github.event.pull_request.number || github.run_id }}";
        let block = format!("concurrency:\n  {group}\n  cancel-in-progress: true\n");
        for on in ["on: pull_request", "on: [push, pull_request] # c", "on: {pull_request: }", "'on':\n  pull_request:"]
        {
            assert_adds("missing-concurrency", &format!("{on}\n«{block}»{JOBS}"));
            assert_adds("missing-concurrency", &format!("{on}\n\n«{block}\n»# The jobs\n{JOBS}"));
        }
        assert_adds("missing-concurrency", &format!("{JOBS}\non: pull_request«\n\n{}»", block.trim_end()));
        assert_adds("missing-concurrency", &format!("on:\n  pull_request:\n\n#  push:\n\n«{block}\n»{JOBS}"));
        let wide = block.replace("  ", "    ");
        assert_adds("missing-concurrency", &format!("on:\n    pull_request:\n«{wide}»{JOBS}"));
    }

    #[test]
    fn json_stays_json() {
        let on = r#""on": {"schedule": [{"cron": "7 3 * * *"}]«, "workflow_dispatch": {}»}"#;
        let jobs = r#""jobs": {"a": {"runs-on": "x", "steps": [{"run": "make"}]}}"#;
        assert_adds("missing-workflow-dispatch", &format!("{{{on}, {jobs}}}"));
    }

    #[test]
    fn a_key_is_added_after_any_kind_of_value() {
        for runner in ["&runner x # own", ">-\n      x", "\n      group: x\n      # labels: y", "[\n      x,\n    ]"] {
            let job = format!("  a:\n    steps: [run: make]\n    runs-on: {runner}«\n    timeout-minutes: 30»");
            assert_adds("missing-timeout", &format!("on: push\njobs:\n{job}"));
            assert_adds("missing-timeout", &format!("on: push\njobs:\n{job}\n...\n"));
        }
    }

    #[test]
    fn text_that_an_alias_repeats_is_left_alone() {
        let text = "on: push\njobs:\n  a: &job\n    runs-on: x\n    steps: [run: make]\n  b: *job\n";
        assert_declines("missing-timeout", &[(WORKFLOW, text)], "alias");
    }

    #[test]
    fn generated_and_broken_files_are_left_alone() {
        let generated = format!("# Do not edit.\n{}", scheduled("    - cron: '@daily'"));
        assert_declines("cron-invalid", &[(WORKFLOW, &generated)], "a tool writes");
        let broken = format!("{}  b:\n    name: a: b\n", nightly());
        assert_declines("missing-workflow-dispatch", &[(WORKFLOW, &broken)], "not valid YAML");
    }
}

mod crons {
    use super::*;

    fn moved(rule: &str, entry: &str) -> String {
        let text = fixed(rule, &scheduled(&format!("    - cron: {entry}")));
        text.split_once("cron: ").unwrap().1.split_once("\njobs").unwrap().0.to_owned()
    }

    /// By how many minutes the workflow of these tests is moved.
    fn delay() -> u8 {
        moved("cron-top-of-hour", "0 3 * * *").split(' ').next().unwrap().parse().unwrap()
    }

    #[test]
    fn the_minute_moves_a_little_and_keeps_its_spacing() {
        let delay = delay();
        assert!((1..=14).contains(&delay) && !delay.is_multiple_of(5));
        for (before, after) in [
            ("\"00 3 * * 1\"", format!("\"{delay:02} 3 * * 1\"")),
            ("'0,30 * * * *'", format!("'{delay},{} * * * *'", delay + 30)),
            ("'*/15 * * * *'", format!("'{delay}-59/15 * * * *'")),
            ("45 3 * * *", format!("{} 3 * * *", delay + 45)),
        ] {
            assert_eq!(moved("cron-top-of-hour", before), after);
        }
        assert_declines("cron-top-of-hour", &[(WORKFLOW, &scheduled("    - cron: 0,59 3 * * *"))], "no later minute");
    }

    #[test]
    fn only_the_entrys_own_time_moves_in_its_comment() {
        let delay = delay();
        for (before, after) in [
            ("03:00 UTC (12:00 JST)", "03:MM UTC (12:MM JST)"),
            ("daily at 3am", "daily at 3:MMam"),
            ("at 4am local time", "at 4:MMam local time"),
            ("03:00 UTC, after the 02:00 backup", "03:MM UTC, after the 02:00 backup"),
            ("the feed is updated before 03:00 UTC", "the feed is updated before 03:00 UTC"),
            ("At minute 0 past hour 3", &format!("At minute {delay} past hour 3")),
        ] {
            let after = after.replace("MM", &format!("{delay:02}"));
            assert_eq!(
                moved("cron-top-of-hour", &format!("0 3 * * * # {before}")),
                format!("{delay} 3 * * * # {after}")
            );
        }
    }

    fn guarded(condition: &str) -> String {
        scheduled("    - cron: 0 3 * * 1\n    - cron: 10 3 * * 1")
            .replace("    runs-on", &format!("    if: {condition}\n    runs-on"))
    }

    #[test]
    fn comparisons_move_with_the_entry() {
        for condition in [
            "github.event.schedule == '0 3 * * 1'",
            "'github.event.schedule != ''0 3 * * 1'' || github.event.schedule == ''10 3 * * 1'''",
            "contains(fromJSON('[\"10 3 * * 1\",\"0 3 * * 1\"]'), github.event.schedule)",
            "endsWith(github.event.schedule, '* 1')",
        ] {
            let before = guarded(condition);
            let after = fixed_among(&[(WORKFLOW, &before)], "cron-top-of-hour", Safe);
            let new = after.split_once("cron: ").unwrap().1.lines().next().unwrap();
            assert_ne!(new, "0 3 * * 1");
            assert_eq!(after, before.replace("10 3", "KEPT").replace("0 3 * * 1", new).replace("KEPT", "10 3"));
        }
    }

    #[test]
    fn a_comparison_spelt_with_escapes_is_moved_rightly_or_not_at_all() {
        let before = guarded("\"github.event.schedule\\\n      \\ != '0 3 * * 1'\"");
        let after = fixed("cron-top-of-hour", &before);
        let cron = after.split_once("cron: ").unwrap().1.lines().next().unwrap();
        assert!(after.contains(&format!("!= '{cron}'\"")), "{after}");
    }

    #[test]
    fn an_entry_stays_where_something_would_lose_track_of_it() {
        let partial = guarded("startsWith(github.event.schedule, '0 3')");
        assert_declines("cron-top-of-hour", &[(WORKFLOW, &partial)], "would change its answer");

        let caller = "on:\n  schedule: [cron: 0 3 * * 1]\njobs:\n  a:\n    uses: ./.github/workflows/callee.yml\n";
        let callee = format!("on: workflow_call\n{JOBS}        if: github.event.schedule == '0 3 * * 1'\n");
        let files = [(WORKFLOW, caller), (".github/workflows/callee.yml", &callee)];
        assert_declines("cron-top-of-hour", &files, "would need to change too");

        let hands_on = guarded("github.event.schedule == '0 3 * * 1'")
            + "  b:\n    uses: o/r/.github/workflows/w.yml@v1\n    with:\n      entry: ${{ github.event.schedule }}\n";
        assert_eq!(first("cron-top-of-hour", &[(WORKFLOW, &hands_on)]).fix.unwrap().applicability, Unsafe);
    }

    #[test]
    fn firings_are_spaced_out_within_the_authors_minutes() {
        assert_eq!(moved("cron-too-frequent", "1-21 3 * * *"), "1-21/5 3 * * *");
        assert_eq!(moved("cron-too-frequent", "7,9,37 * * * *"), "7,37 * * * *");
        assert!(moved("cron-too-frequent", "'*/7 * * * *'").ends_with("-59/10 * * * *'"));
    }

    #[test]
    fn a_zone_comes_with_the_local_time_and_day() {
        for (comment, before, after, zone) in [
            ("9:07am PT", "7 17 * * 1-5", "7 9 * * 1-5", "America/Los_Angeles"),
            ("09:07 Berlin", "7 9 * * *", "7 9 * * *", "Europe/Berlin"),
            ("weekdays 07:07 JST", "7 22 * * 0-4", "7 7 * * 1-5", "Asia/Tokyo"),
            ("09:07 India", "37 3 * * MON", "7 9 * * MON", "Asia/Kolkata"),
            ("9:00 Berlin", "7 8 * * *", "7 9 * * *", "Europe/Berlin"),
            ("mornings in Berlin", "7 6 * * *", "7 7 * * *", "Europe/Berlin"),
        ] {
            let expected = format!("{after} # {comment}\n      timezone: {zone}");
            assert_eq!(moved("missing-timezone", &format!("{before} # {comment}")), expected);
        }
    }

    #[test]
    fn no_zone_is_added_where_one_entry_cannot_say_the_same() {
        let monthly = scheduled("    - cron: 7 22 1 * * # 07:07 JST");
        assert_declines("missing-timezone", &[(WORKFLOW, &monthly)], "local time and day");
        let seasons = scheduled("    - cron: 7 13 * * * # 9am EDT\n    - cron: 7 14 * * * # 9am EST");
        assert_declines("missing-timezone", &[(WORKFLOW, &seasons)], "the other season");
    }
}

mod concurrency {
    use super::*;

    const RULE: &str = "missing-concurrency";
    const OTHER: &str = ".github/workflows/other.yml";
    const CALL: &str = "    uses: ./.github/workflows/test.yml\n";

    fn group(files: &[(&str, &str)]) -> String {
        fixed_among(files, RULE, Unsafe).split_once("group: ").unwrap().1.lines().next().unwrap().to_owned()
    }

    #[test]
    fn only_a_lone_schedule_gets_its_group_unasked() {
        assert!(fixed_among(&[(WORKFLOW, &nightly())], RULE, Safe).contains("cancel-in-progress: false"));
        for more in ["  push:\n", "    - cron: '17 9 * * *'\n"] {
            let text = format!("{NIGHTLY}{more}{JOBS}");
            assert_eq!(fixed_among(&[(WORKFLOW, &text)], RULE, Safe), text);
        }
    }

    #[test]
    fn pushes_and_reviews_share_no_group() {
        let pushes = format!("{NIGHTLY}  push:\n  pull_request:\n{JOBS}");
        assert!(group(&[(WORKFLOW, &pushes)]).ends_with("-${{ github.event.schedule || github.run_id }}"));
        let reviews = format!("on: [pull_request, pull_request_review]\n{JOBS}");
        assert!(group(&[(WORKFLOW, &reviews)]).contains("github.event_name"));
    }

    #[test]
    fn namesakes_share_no_group() {
        let text = format!("name: CI\n{}", nightly());
        assert_eq!(group(&[(WORKFLOW, &text), (OTHER, "name: CI docs\n")]), "${{ github.workflow }}");
        assert_eq!(group(&[(WORKFLOW, &text), (OTHER, "name: 'ci' # docs\n")]), "test-workflow");
    }

    #[test]
    fn a_caller_takes_no_group_of_its_callee() {
        let caller = format!("{NIGHTLY}{JOBS}  b:\n    uses: ./{OTHER}\n");
        let callee = format!("on: workflow_call\nconcurrency: test-workflow\n{JOBS}");
        assert_eq!(group(&[(WORKFLOW, &caller), (OTHER, &callee)]), "test-workflow-run");
    }

    #[test]
    fn a_callee_gets_a_group_for_each_caller_and_none_of_theirs() {
        let callee = format!("on: [pull_request, workflow_call]\n{JOBS}");
        let caller = format!("on: pull_request\nconcurrency: test-workflow\njobs:\n  a:\n{CALL}");
        assert!(
            group(&[(WORKFLOW, &callee), (OTHER, &caller)]).starts_with("test-workflow-run-${{ github.workflow }}")
        );
        for again in [format!("  b:\n{CALL}"), "    strategy: {matrix: {n: [1, 2]}}\n".into()] {
            assert_declines(RULE, &[(WORKFLOW, &callee), (OTHER, &(caller.clone() + &again))], "several times");
        }
    }
}

mod steps {
    use super::*;

    const RULE: &str = "upload-without-always";
    const UPLOAD: &str = "      - uses: actions/upload-artifact@v7\n        with: {path: test.log}\n";

    #[test]
    fn always_is_joined_to_any_condition() {
        for condition in [
            "«always() && »env.A",
            "\"«always() && »!env.A\"",
            "${{ «always() && (»env.A || env.B«)» }}",
            "«always() && »(env.A || env.B)",
            "«always() && (»(env.A) || (env.B)«)»",
            "'«always() && (»env.A == ''a'' || env.B«)»' # why",
            ">-\n          «always() && (»env.A ||\n          env.B«)»",
        ] {
            assert_adds(RULE, &format!("on: push\n{JOBS}{UPLOAD}        if: {condition}\n"));
        }
    }

    #[test]
    fn a_step_that_may_fail_does_not_excuse_the_one_before() {
        let lint = "      - run: make lint\n        continue-on-error: true\n";
        let upload = UPLOAD.replace("v7\n", "v7\n«        if: always()\n»");
        assert_adds(RULE, &format!("on: push\n{JOBS}{lint}{upload}"));
    }

    #[test]
    fn an_upload_is_not_made_to_clash_with_the_one_for_failures() {
        let text = format!("on: push\n{JOBS}{UPLOAD}{UPLOAD}        if: failure()\n");
        assert_declines(RULE, &[(WORKFLOW, &text)], "another step uploads");
    }

    #[test]
    fn a_jobs_timeout_leaves_room_for_its_steps() {
        let text = format!("on: push\n{JOBS}      - run: make test\n        timeout-minutes: 90\n");
        assert!(fixed("missing-timeout", &text).contains("ubuntu-latest\n    timeout-minutes: 120\n"));
    }
}

mod command {
    use super::*;

    #[test]
    fn unsafe_fixes_wait_to_be_asked_for_and_a_second_run_changes_nothing() {
        let repo = Repo::with(&[(WORKFLOW, &nightly())]);
        assert_eq!(repo.run(&["--fix", "--select", "core"]).status, 1);
        assert!(repo.read(WORKFLOW).contains("workflow_dispatch") && !repo.read(WORKFLOW).contains("timeout"));
        assert_eq!(repo.run(&["--fix", "--unsafe-fixes", "--select", "core"]).status, 0);
        let once = repo.read(WORKFLOW);
        assert!(once.contains("timeout-minutes: 30"));
        assert_eq!(repo.run(&["--fix", "--unsafe-fixes", "--select", "core"]).status, 0);
        assert_eq!(repo.read(WORKFLOW), once);
    }

    #[test]
    fn json_and_sarif_carry_the_fix() {
        let repo = Repo::with(&[(WORKFLOW, &nightly())]);
        let report = |format| -> serde_json::Value {
            serde_json::from_str(&repo.run(&["--select", "missing-workflow-dispatch", "--format", format]).stdout)
                .unwrap()
        };
        let edit = serde_json::json!({"line": 3, "column": 31, "end_line": 3, "end_column": 31, "text": "\n  workflow_dispatch:"});
        assert_eq!(report("json")[0]["fix"]["applicability"], "safe");
        assert_eq!(report("json")[0]["fix"]["edits"][0], edit);
        let replacement =
            &report("sarif")["runs"][0]["results"][0]["fixes"][0]["artifactChanges"][0]["replacements"][0];
        assert_eq!(replacement["insertedContent"]["text"], edit["text"]);
    }

    #[test]
    fn diff_changes_nothing_and_fails_while_there_is_something_to_fix() {
        let repo = Repo::with(&[(WORKFLOW, &nightly())]);
        let arguments = ["--diff", "--select", "missing-workflow-dispatch"];
        let outcome = repo.run(&arguments);
        assert!(outcome.stdout.starts_with(&format!("--- a/{WORKFLOW}\n+++ b/{WORKFLOW}\n@@ -1,6 +1,7 @@\n")));
        assert_eq!((outcome.status, repo.read(WORKFLOW)), (1, nightly()));
        repo.run(&FIX_DISPATCH);
        let outcome = repo.run(&arguments);
        assert_eq!((outcome.status, outcome.stdout.as_str()), (0, ""));
    }

    #[test]
    fn git_applies_the_diff_to_the_same_effect() {
        if !support::has_git() {
            return;
        }
        let name = ".github/workflows/a é.yml";
        let plain = nightly().replace("# UTC", "#\tUTC");
        for text in [plain.replace('\n', "\r\n"), format!("\u{feff}{plain}"), plain.trim_end().to_owned()] {
            let (patched, fixed) = (Repo::with(&[(name, &text)]), Repo::with(&[(name, &text)]));
            patched.write("fix.patch", patched.run(&["--diff", "--unsafe-fixes"]).stdout);
            patched.git(&["init", "--quiet"]);
            patched.git(&["-c", "core.autocrlf=false", "apply", "--whitespace=nowarn", "fix.patch"]);
            fixed.run(&["--fix", "--unsafe-fixes"]);
            assert_ne!(fixed.read(name), text);
            assert_eq!(patched.read(name), fixed.read(name));
        }
    }

    #[test]
    fn standard_input_comes_back_on_standard_output() {
        let repo = Repo::with(&[(WORKFLOW, "on disk")]);
        let arguments =
            ["-", "--stdin-filename", WORKFLOW, "--fix", "--select", "missing-workflow-dispatch,yaml-syntax"];
        for (input, output, status) in [
            (nightly(), nightly_with_dispatch(), 0),
            (nightly_with_dispatch(), nightly_with_dispatch(), 0),
            ("on: [".into(), "on: [".into(), 1),
        ] {
            let outcome = repo.pipe(&arguments, &input);
            assert_eq!((outcome.stdout, outcome.status), (output, status));
        }
        assert_eq!(repo.read(WORKFLOW), "on disk");
    }

    #[test]
    fn standard_input_is_not_swallowed_by_a_bad_or_excluding_config() {
        for config in ["no-such-key: 1", "exclude: test.yml"] {
            let repo = Repo::with(&[(".github/wflint.yml", config)]);
            assert_eq!(repo.pipe(&["-", "--stdin-filename", WORKFLOW, "--fix"], &nightly()).stdout, nightly());
        }
    }
}

mod nothing_is_lost {
    use super::*;

    fn names_in_workflows(repo: &Repo) -> Vec<std::ffi::OsString> {
        fs::read_dir(repo.path(".github/workflows")).unwrap().map(|entry| entry.unwrap().file_name()).collect()
    }

    #[test]
    fn a_file_that_would_get_a_new_error_is_left_alone() {
        // Once the expression parses, it is seen to read a property that does not exist.
        let text = nightly() + "        if: github.nonesuch == \"a\"\n";
        let repo = Repo::with(&[(WORKFLOW, &text)]);
        let outcome = repo.run(&["--fix"]);
        let reason = "the fixes of `expression-syntax` would bring in an error of `expression-type`";
        assert!(outcome.stderr.contains(reason), "{}", outcome.stderr);
        assert_eq!((outcome.status, repo.read(WORKFLOW)), (2, text));
        assert_eq!(repo.run(&["--fix", "--select", "expression-syntax"]).status, 2);
        repo.run(&["--fix", "--ignore", "expression-syntax"]);
        assert!(repo.read(WORKFLOW).contains("workflow_dispatch"));
    }

    #[test]
    fn an_error_that_a_later_round_mends_stops_nothing() {
        let text =
            format!("on: push\npermissions:\n  contents: read\n{JOBS}").replace("make", "gh issue create -t a -b b");
        let fixed = support::fix(&[(WORKFLOW, &text)], Unsafe, |_| true).unwrap();
        assert!(fixed.contains("GH_TOKEN") && fixed.contains("issues: write"), "{fixed}");
    }

    #[test]
    fn a_read_only_file_is_left_alone_and_the_others_are_fixed() {
        let other = ".github/workflows/z.yml";
        let repo = Repo::with(&[(WORKFLOW, &nightly()), (other, &nightly())]);
        let mut permissions = fs::metadata(repo.path(WORKFLOW)).unwrap().permissions();
        permissions.set_readonly(true);
        fs::set_permissions(repo.path(WORKFLOW), permissions).unwrap();
        let outcome = repo.run(&FIX_DISPATCH);
        assert!(outcome.stderr.contains("test.yml was left as it is: it is read-only"), "{}", outcome.stderr);
        assert!(outcome.stdout.contains("missing-workflow-dispatch"));
        assert_eq!((outcome.status, repo.read(WORKFLOW), repo.read(other)), (2, nightly(), nightly_with_dispatch()));
    }

    #[test]
    fn a_file_that_changed_since_it_was_read_is_left_alone() {
        use wflint::diagnostic::Severity;
        use wflint::engine::{FixMode, Options, Plan, Request, Run};
        use wflint::project::Workspace;

        let repo = Repo::with(&[(WORKFLOW, &nightly())]);
        let (options, workspace) = (Options::new(repo.path(""), support::NOW.parse().unwrap()), Workspace::default());
        let plan = Plan::new(&Request { paths: Vec::new(), changed_since: None, threads: 1 }, &options, &workspace);
        workspace.read(&repo.path(WORKFLOW), None).unwrap();
        repo.write(WORKFLOW, "saved meanwhile");
        let (fix, min_severity) = (Some(FixMode { limit: Safe, writes: true }), Severity::Note);
        let run = Run { plan: &plan, options: &options, workspace: &workspace, fix, min_severity, wants_places: false };
        let mut errors = Vec::new();
        run.execute(|report| errors.extend(report.error.clone())).unwrap();
        assert_eq!(errors, [format!("{WORKFLOW} was left as it is: it has changed since it was read")]);
        assert_eq!(repo.read(WORKFLOW), "saved meanwhile");
        assert_eq!(names_in_workflows(&repo), ["test.yml"]);
    }

    #[cfg(unix)]
    #[test]
    fn a_reader_sees_the_old_text_whole_while_the_new_takes_its_place() {
        let repo = Repo::with(&[(WORKFLOW, &nightly())]);
        let reader = fs::File::open(repo.path(WORKFLOW)).unwrap();
        repo.run(&FIX_DISPATCH);
        assert_eq!(std::io::read_to_string(reader).unwrap(), nightly());
        assert_eq!(repo.read(WORKFLOW), nightly_with_dispatch());
        assert_eq!(names_in_workflows(&repo), ["test.yml"]);
    }

    #[cfg(unix)]
    #[test]
    fn links_and_modes_stay() {
        use std::os::unix::fs::{PermissionsExt, symlink};

        let repo = Repo::with(&[("ci/nightly.yml", &nightly())]);
        fs::set_permissions(repo.path("ci/nightly.yml"), fs::Permissions::from_mode(0o750)).unwrap();
        fs::create_dir_all(repo.path(".github/workflows")).unwrap();
        symlink("../../ci/nightly.yml", repo.path(WORKFLOW)).unwrap();
        assert_eq!(repo.run(&FIX_DISPATCH).status, 0);
        assert!(repo.path(WORKFLOW).is_symlink());
        assert_eq!(repo.read("ci/nightly.yml"), nightly_with_dispatch());
        assert_eq!(fs::metadata(repo.path(WORKFLOW)).unwrap().permissions().mode() & 0o777, 0o750);
    }

    #[cfg(unix)]
    #[test]
    fn a_write_that_fails_leaves_the_original_whole() {
        let repo = Repo::with(&[(WORKFLOW, &nightly())]);
        let mut command = std::process::Command::new("sh");
        command.args(["-c", "trap '' XFSZ; ulimit -f 0; exec \"$0\" --fix", env!("CARGO_BIN_EXE_wflint")]);
        let outcome = support::finish(command.current_dir(repo.path("")), "");
        assert!(outcome.stderr.contains("test.yml was left as it is"), "{}", outcome.stderr);
        assert_eq!((outcome.status, repo.read(WORKFLOW)), (2, nightly()));
        assert_eq!(names_in_workflows(&repo), ["test.yml"]);
    }
}
