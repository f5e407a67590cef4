//! `wflint history`, through the binary, on run lists with planted delays and gaps.

mod support;

use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};
use support::{Outcome, Repo, WORKFLOW, finish, snapshot};
use wflint::report::parse_runs;

const HOURLY: &str = "cron: '17 * * * *'";

fn workflow(name: &str, entries: &str) -> String {
    format!("name: {name}\non:\n  schedule: [{entries}]\njobs: {{a: {{runs-on: ubuntu-latest, steps: [run: make]}}}}\n")
}

fn repo(entries: &str) -> Repo {
    Repo::with(&[(WORKFLOW, &workflow("Probe", entries))])
}

/// A time in UTC, written without its `Z`.
fn at(time: &str) -> Timestamp {
    format!("{time}Z").parse().unwrap()
}

/// A run as `gh` lists it.
fn run(created: Timestamp, seconds: i64, conclusion: &str) -> Value {
    let [created, updated] = [created, created + SignedDuration::from_secs(seconds)].map(|time| time.to_string());
    json!({"createdAt": created, "startedAt": created, "updatedAt": updated, "conclusion": conclusion, "event": "schedule", "workflowName": "Probe"})
}

fn created(times: &[&str]) -> String {
    Value::from_iter(times.iter().map(|time| json!({"createdAt": at(time).to_string()}))).to_string()
}

fn history(repo: &Repo, runs: &str, arguments: &[&str]) -> Outcome {
    finish(repo.command(&[&["history", "-", "--timezone", "UTC"], arguments].concat()).env_remove("COLUMNS"), runs)
}

fn record(repo: &Repo, runs: &str) -> Value {
    let outcome = history(repo, runs, &["--format", "json"]);
    assert_eq!((outcome.status, outcome.stderr.as_str()), (0, ""));
    serde_json::from_str::<Value>(&outcome.stdout).unwrap()["workflows"][0].take()
}

#[track_caller]
fn assert_has(record: &Value, expected: Value) {
    for (field, value) in expected.as_object().unwrap() {
        assert_eq!(&record[field], value, "{field} in {record:#}");
    }
}

/// 336 hourly slots up to the pinned clock, of which 17 are empty, newest first. The delays are 11.2 minutes in the
/// middle, with 159 shorter and 159 longer, up to 47.
fn fortnight() -> (String, Vec<String>) {
    let slots = (0..336).map(|hour| (hour, at("2026-12-19T00:17") + SignedDuration::from_hours(hour)));
    let (missed, kept): (Vec<_>, Vec<_>) = slots.partition(|(hour, _)| hour % 20 == 7);
    let runs = kept.iter().enumerate().rev().map(|(index, &(hour, due))| {
        let rank = (index * 100 % 319) as i64;
        let delay = if rank <= 159 { 672 - (159 - rank) * 3 } else { 672 + (rank - 159).pow(2) * 2148 / (159 * 159) };
        run(
            due + SignedDuration::from_secs(delay),
            130 + hour % 5 * 20,
            if hour % 50 == 3 { "failure" } else { "success" },
        )
    });
    (Value::from_iter(runs).to_string(), missed.iter().map(|(_, due)| due.to_string()).collect())
}

#[test]
fn planted_figures_come_back() {
    let (runs, missed) = fortnight();
    let expected = json!({
        "path": WORKFLOW, "expected": 336, "runs": 319, "missed": 17, "missed_slots": missed,
        "median_delay_minutes": 11.2, "max_delay_minutes": 47.0, "missed_is_floor": false, "misfits": 0, "stopped": false,
    });
    assert_has(&record(&repo(HOURLY), &runs), expected);
}

#[test]
fn formats() {
    for format in ["pretty", "json", "markdown"] {
        snapshot(&format!("history_{format}"), &history(&repo(HOURLY), &fortnight().0, &["--format", format]).stdout);
    }
}

#[test]
fn limits_make_it_a_check() {
    let (repo, runs) = (repo(HOURLY), fortnight().0);
    for (option, limit, status) in
        [("--max-missed", "17", 0), ("--max-missed", "16", 1), ("--max-delay", "47", 0), ("--max-delay", "46.9", 1)]
    {
        let outcome = history(&repo, &runs, &[option, limit]);
        assert_eq!((outcome.status, outcome.stderr.contains(option)), (status, status == 1), "{option} {limit}");
    }
}

#[test]
fn delays_cross_midnight_and_the_new_year() {
    let runs = created(&["2026-12-29T00:05", "2026-12-29T23:55", "2027-01-01T00:37"]);
    let expected = json!({"expected": 4, "missed_slots": ["2026-12-30T23:50:00Z"], "median_delay_minutes": 15.0, "max_delay_minutes": 47.0});
    assert_has(&record(&repo("cron: '50 23 * * *'"), &runs), expected);
}

#[test]
fn delays_cross_clock_changes() {
    // Each is 10, 20 and 30 minutes after 02:30 local time. The middle day skips or repeats that time.
    let cases = [
        ("Europe/Berlin", ["2026-03-28T01:40", "2026-03-29T01:20", "2026-03-30T01:00"]),
        ("Europe/Berlin", ["2026-10-24T00:40", "2026-10-25T00:50", "2026-10-26T02:00"]),
        ("Australia/Sydney", ["2026-10-02T16:40", "2026-10-03T16:20", "2026-10-04T16:00"]),
        ("Australia/Sydney", ["2026-04-03T15:40", "2026-04-04T15:50", "2026-04-05T17:00"]),
    ];
    for (zone, times) in cases {
        let record = record(&repo(&format!("{{cron: '30 2 * * *', timezone: {zone}}}")), &created(&times));
        assert_has(
            &record,
            json!({"expected": 3, "missed": 0, "median_delay_minutes": 20.0, "max_delay_minutes": 30.0}),
        );
    }
}

#[test]
fn late_runs_move_back_to_an_empty_slot() {
    let runs = created(&["2027-01-01T00:20", "2027-01-01T02:27", "2027-01-01T03:22", "2027-01-01T03:30"]);
    let record = record(&repo(HOURLY), &runs);
    assert_has(
        &record,
        json!({"expected": 4, "missed": 0, "max_delay_minutes": 70.0, "missed_is_floor": true, "misfits": 0}),
    );
    assert!(record["notes"][0].as_str().unwrap().contains("floor"));
}

#[test]
fn no_run_moves_back_by_a_day() {
    let runs = created(&["2026-12-29T03:10", "2026-12-31T03:10", "2026-12-31T03:20"]);
    let expected = json!({"expected": 3, "runs": 3, "missed": 1, "max_delay_minutes": 10.0, "misfits": 1});
    assert_has(&record(&repo("cron: '0 3 * * *'"), &runs), expected);
}

#[test]
fn two_entries_on_one_minute_are_two_slots() {
    let repo = repo("cron: '0 3 * * *', {cron: '0 4 * * *', timezone: Europe/Berlin}");
    let runs =
        created(&["2026-12-30T03:05", "2026-12-30T03:06", "2026-12-31T03:07", "2027-01-01T03:08", "2027-01-01T03:09"]);
    let expected =
        json!({"expected": 6, "missed_slots": ["2026-12-31T03:00:00Z"], "max_delay_minutes": 9.0, "misfits": 0});
    assert_has(&record(&repo, &runs), expected);
}

#[test]
fn a_rare_cron_finds_its_slot_and_an_impossible_one_has_none() {
    let runs = created(&["2024-02-29T00:30"]);
    assert_has(
        &record(&repo("cron: '0 0 29 2 *'"), &runs),
        json!({"expected": 1, "max_delay_minutes": 30.0, "failed": null, "stopped": false}),
    );
    assert_has(
        &record(&repo("cron: '0 0 30 2 *'"), &runs),
        json!({"expected": 0, "max_delay_minutes": null, "misfits": 1}),
    );
    assert_eq!(history(&repo("cron: '0 0 30 2 *'"), &runs, &[]).status, 0);
}

#[test]
fn says_what_it_cannot_know() {
    let daily = created(&["2026-12-30T03:05", "2026-12-31T03:05", "2027-01-01T03:05"]);
    let cases = [
        ("cron: '0 9 * * *'", "does not fit 3 runs more than 12 hours after a slot. The cron may have changed"),
        (HOURLY, "For failures, add `conclusion`"),
        (HOURLY, "For durations and the cost, add `updatedAt`"),
        (HOURLY, "Most slots have no run"),
        ("cron: '*/10 * * * *'", "only 10 minutes apart"),
        ("cron: '* * * * *'", "more often than GitHub allows"),
    ];
    for (entries, expected) in cases {
        let text = history(&repo(entries), &daily, &[]).stdout;
        assert!(text.contains(expected), "{text}");
    }
}

#[test]
fn warns_when_runs_have_stopped() {
    let cases = [
        (HOURLY, "2027-01-01T20:20", false),
        (HOURLY, "2027-01-01T12:20", true),
        ("cron: '0 3 * * *'", "2026-12-31T03:05", false),
        ("cron: '0 3 * * *'", "2026-12-30T03:05", true),
    ];
    for (entries, last, has_stopped) in cases {
        let outcome = history(&repo(entries), &created(&[last]), &["--fail-on-stopped"]);
        assert_eq!(
            (outcome.stdout.contains("runs have stopped"), outcome.status),
            (has_stopped, has_stopped.into()),
            "{last}"
        );
    }
}

#[test]
fn durations_give_overlaps_a_timeout_and_a_cost() {
    let runs = json!([
        run(at("2027-01-01T19:20"), 61, "success"),
        run(at("2027-01-01T20:20"), 70 * 60, "cancelled"),
        run(at("2027-01-01T21:20"), 8 * 60, "success"),
        run(at("2027-01-01T22:20"), 1, "skipped"),
        run(at("2027-01-01T23:20"), 5, ""),
    ]);
    // Of four finished runs, three are billed 2, 70 and 8 minutes: 20 a run, 730.5 times, at 0.6 cents.
    let expected = json!({"overlaps": 1, "failed": 1, "median_duration_minutes": 8.0, "suggested_timeout_minutes": 20, "cost_per_month": 87.66});
    assert_has(&record(&repo(HOURLY), &runs.to_string()), expected);
}

#[test]
fn reads_rest_output_in_every_shape() {
    let rest = |id: u32, event: &str| {
        json!({"id": id, "name": "any run name", "path": WORKFLOW, "event": event, "status": "completed", "conclusion": "success",
            "created_at": format!("2027-01-01T0{id}:20:00Z"), "run_started_at": null, "head_commit": {"id": "abc", "message": "m"}})
    };
    let runs = [rest(4, "schedule"), rest(3, "push"), rest(2, "schedule"), rest(1, "schedule")];
    let page = |runs: &[Value]| json!({"total_count": 4, "workflow_runs": runs});
    let overlapping = [page(&runs[..3]), page(&runs[2..])];
    let shapes = [
        format!("\u{feff}{}", page(&runs)),
        format!("{}{}", overlapping[0], overlapping[1]),
        json!(overlapping).to_string(),
        format!("{}\n{}", json!(runs[..2]), json!(runs[2..])),
        runs.each_ref().map(Value::to_string).join("\n"),
    ];
    for shape in shapes {
        assert_has(&record(&repo(HOURLY), &shape), json!({"runs": 3, "missed_slots": ["2027-01-01T03:17:00Z"]}));
    }
}

#[test]
fn runs_are_sorted_to_their_workflows() {
    let repo = repo(HOURLY);
    repo.write(".github/workflows/idle.yml", workflow("Idle", HOURLY));
    repo.write(".github/workflows/nameless.yml", workflow("''", HOURLY));
    let named = |name: &str| json!({"createdAt": "2027-01-01T23:20:00Z", "workflowName": name});
    repo.write(
        "runs.json",
        json!([named("Probe"), named(".github/workflows/nameless.yml"), named("Gone")]).to_string(),
    );
    let outcome = repo.run(&["history", "runs.json", "--format", "json"]);
    let report: Value = serde_json::from_str(&outcome.stdout).unwrap();
    assert_eq!([0, 1].map(|index| &report["workflows"][index]["workflow"]), ["nameless.yml", "Probe"]);
    assert_eq!(report["without_runs"], json!([".github/workflows/idle.yml"]));
    assert!(outcome.status == 0 && outcome.stderr.contains("left out 1 run: `Gone`"), "{}", outcome.stderr);
    assert_eq!(history(&repo, &created(&["2027-01-01T23:20"]), &[WORKFLOW]).status, 0);
}

#[test]
fn wrong_input_names_the_cause_and_the_command() {
    let repo = repo("cron: '*/5 * * * *'");
    repo.write(".github/workflows/a.yml", workflow("Twin", HOURLY));
    repo.write(".github/workflows/b.yml", workflow("Twin", HOURLY));
    let centuries =
        json!([run(at("1971-01-01T00:00"), 1, "success"), run(at("9999-12-01T00:00"), 1, "success")]).to_string();
    let cases = [
        (" \n", "the input is empty"),
        ("[]", "the list is empty"),
        (r#"{"total_count": 0, "workflow_runs": []}"#, "the list is empty"),
        (r#"[{"createdAt": "2027"#, "not valid JSON"),
        ("completed\tsuccess\tProbe", "not valid JSON"),
        ("[1]", "no list of runs"),
        (r#"{"message": "Bad credentials", "status": "401"}"#, "`Bad credentials`"),
        (r#"[{"event": "push"}]"#, "none has the event `schedule`"),
        (r#"[{"event": "push"}, {"conclusion": "success"}]"#, "run 2 of the list has no `createdAt`"),
        (r#"[{"createdAt": "yesterday"}]"#, "`yesterday`"),
        (r#"[{"createdAt": "2027-01-01T00:00:00Z"}]"#, "without `workflowName`"),
        (r#"[{"createdAt": "2027-01-01T00:00:00Z", "workflowName": "Gone"}]"#, "`Gone` is none of the scheduled"),
        (r#"[{"createdAt": "2027-01-01T00:00:00Z", "workflowName": "Twin"}]"#, "several workflows go by `Twin`"),
        (&centuries, "too far apart"),
    ];
    for (input, cause) in cases {
        let Outcome { status, stdout, stderr } = history(&repo, input, &[]);
        assert_eq!((status, stdout.as_str()), (2, ""), "{input}");
        assert!(stderr.contains(cause) && stderr.contains("gh run list --event schedule"), "{input}: {stderr}");
    }
}

#[test]
fn the_end_of_time_is_no_panic() {
    let runs = created(&[Timestamp::MAX.to_string().trim_end_matches('Z')]);
    assert_has(&record(&repo("{cron: '17 * * * *', timezone: Pacific/Kiritimati}"), &runs), json!({"runs": 1}));
}

#[test]
fn no_part_of_a_list_passes_for_one() {
    let list = json!([run(at("2027-01-01T19:20"), 61, "success")]).to_string();
    assert!((0..list.len()).all(|end| parse_runs(&list[..end]).is_err()));
    assert!(parse_runs(&r#"{"workflow_runs":["#.repeat(10_000)).is_err());
    assert_eq!(parse_runs(&list).unwrap().len(), 1);
}

#[test]
fn names_stay_text() {
    let repo = Repo::with(&[(WORKFLOW, &workflow(r#""::error::<b>[a](b)\e[2J""#, HOURLY))]);
    let runs = json!([{"createdAt": "2027-01-01T23:20:00Z"}, {"createdAt": "2027-01-01T23:20:00Z", "workflowName": "\x1b[2J##[error]"}]);
    let [pretty, markdown] =
        ["pretty", "markdown"].map(|format| history(&repo, &runs.to_string(), &["--format", format]));
    assert!(pretty.stdout.starts_with("∶∶error::<b>[a](b)␛[2J\n") && pretty.stderr.contains("`␛[2J##⟦error]`"));
    assert!(markdown.stdout.contains(r"&lt;b&gt;\[a\](b)␛\[2J"), "{}", markdown.stdout);
}
