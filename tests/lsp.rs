//! `wflint lsp`, through its standard input and output.

#[path = "support/editor.rs"]
mod editor;
mod support;

use editor::{Editor, range_of, text_of};
use serde_json::{Value, json};
use support::WORKFLOW;

const CONFIG: &str = ".github/wflint.yml";
const CALLEE: &str = ".github/workflows/deploy.yml";
const ACTION: &str = "tools/greet/action.yml";
const NONE: [&str; 0] = [];

const CLEAN: &str = "\
on:
  schedule: # wflint: ignore[missing-failure-alert]
    - cron: '23 7 * * 1-5'
      timezone: Europe/Berlin
  workflow_dispatch:
permissions: {}
concurrency: nightly
jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      - run: echo hello
";

const CALLER_TEXT: &str = "\
on: push
permissions: {}
jobs:
  deploy:
    uses: ./.github/workflows/deploy.yml
    with:
      stage: live
  greet:
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      - uses: $/tools/greet
        with:
          who: world
";

const CALLEE_TEXT: &str = "\
on:
  workflow_call:
    inputs:
      stage: {type: string}
permissions: {}
jobs:
  build:
    runs-on: ubuntu-latest
    timeout-minutes: 10
    outputs:
      version: 😀${{ steps.read.outputs.number }}
    steps:
      - id: read
        run: echo number=1 >>\"$GITHUB_OUTPUT\"
  ship:
    needs: [Build]
    if: >-
      inputs.stage == 'live'
      && needs.build.outputs.version
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      - run: echo shipping
";

const ACTION_TEXT: &str = "\
name: Greet
description: Says hello.
inputs:
  who: {description: A name.}
runs:
  using: composite
  steps:
    - run: echo \"$WHO\"
      shell: bash
      env:
        WHO: ${{ inputs.who }}
";

fn on_the_hour() -> String {
    CLEAN.replace("23 7", "0 7")
}

fn without_timeout(text: &str) -> String {
    text.replace("    timeout-minutes: 10\n", "")
}

fn editing(text: &str) -> Editor {
    let mut editor = Editor::start(&[(CALLEE, CALLEE_TEXT), (ACTION, ACTION_TEXT)]);
    editor.open(WORKFLOW, text);
    editor
}

fn titles(actions: &Value) -> Vec<&str> {
    actions.as_array().unwrap().iter().map(|action| text_of(&action["title"])).collect()
}

#[test]
fn diagnostics_follow_the_unsaved_text() {
    let mut editor = Editor::start(&[(WORKFLOW, CLEAN)]);
    editor.open(WORKFLOW, &on_the_hour());
    let published = editor.receive()["params"].clone();
    let found = &published["diagnostics"][0];
    assert_eq!((&published["version"], &found["code"]), (&json!(0), &json!("cron-top-of-hour")));
    assert_eq!((&found["severity"], &found["source"]), (&json!(2), &json!("wflint")));
    assert_eq!(found["range"]["start"], range_of(&on_the_hour(), "0 7")["start"]);
    assert!(text_of(&found["codeDescription"]["href"]).ends_with("/rules/cron-top-of-hour.md"));

    editor.change(WORKFLOW, CLEAN);
    assert_eq!(editor.codes(WORKFLOW), NONE);
    editor.change(WORKFLOW, &without_timeout(CLEAN));
    assert_eq!(editor.codes(WORKFLOW), ["missing-timeout"]);
    editor.close(WORKFLOW);
    assert_eq!(editor.codes(WORKFLOW), NONE);
}

#[test]
fn columns_after_emoji_count_what_the_client_asks_for() {
    let text = CLEAN.replace("echo hello", "echo 😀é ${{ github.shaa }}");
    let before = "      - run: echo  ${{ github.".len();
    let cases = [
        (Value::Null, "utf-16", 3),
        (json!(["utf-7"]), "utf-16", 3),
        (json!(["utf-8", "utf-16"]), "utf-8", 6),
        (json!(["utf-32"]), "utf-32", 2),
    ];
    for (offered, chosen, width) in cases {
        let mut editor = Editor::spawn(&[]);
        assert_eq!(editor.initialize(json!({"general": {"positionEncodings": offered}}))["positionEncoding"], chosen);
        editor.open(WORKFLOW, &text);
        let range = editor.diagnostics(WORKFLOW)[0]["range"].clone();
        assert_eq!(range["start"], json!({"line": 12, "character": before + width}), "{chosen}");
        editor.send_changes(WORKFLOW, json!([{"range": range, "text": "sha"}]));
        assert_eq!(editor.codes(WORKFLOW), NONE, "{chosen}");
    }
}

#[test]
fn config_ignores_and_baseline_apply_as_on_the_command_line() {
    let text = without_timeout(&on_the_hour());
    let mut editor = Editor::start(&[(WORKFLOW, &text), (CONFIG, "rules:\n  cron-top-of-hour: error\n")]);
    assert_eq!(editor.repo.run(&["--update-baseline", "--select", "missing-timeout"]).status, 0);
    editor.open(WORKFLOW, &text);
    assert_eq!(editor.codes(WORKFLOW), ["cron-top-of-hour"]);
    assert_eq!(editor.diagnostics(WORKFLOW)[0]["severity"], 1);
    editor.change(WORKFLOW, &format!("# wflint: ignore-file[cron-top-of-hour]\n{text}"));
    assert_eq!(editor.codes(WORKFLOW), NONE);
}

#[test]
fn editing_the_config_refreshes_open_workflows() {
    let mut editor = editing(&on_the_hour());
    editor.open(CONFIG, "rules:\n  cron-top-of-hour: off\n");
    assert_eq!(editor.codes(WORKFLOW), NONE);
    editor.change(CONFIG, "exclude: [test.yml]\n");
    assert_eq!(editor.codes(WORKFLOW), NONE);
    editor.close(CONFIG);
    assert_eq!(editor.codes(WORKFLOW), ["cron-top-of-hour"]);
}

#[test]
fn a_broken_config_is_named_and_nothing_is_fixed_without_it() {
    let mut editor = editing(&on_the_hour());
    editor.open(CONFIG, "rulez: {}\n");
    let [failure] = &editor.diagnostics(WORKFLOW)[..] else { panic!("one diagnostic") };
    assert!(text_of(&failure["message"]).contains("wflint.yml:1:1"), "{failure}");
    assert_eq!(editor.ask("codeAction", WORKFLOW, "0 7"), json!([]));
}

#[test]
fn editing_a_callee_or_an_action_refreshes_its_caller() {
    let mut editor = editing(CALLER_TEXT);
    assert_eq!(editor.codes(WORKFLOW), NONE);
    for (name, text, input) in [(CALLEE, CALLEE_TEXT, "stage"), (ACTION, ACTION_TEXT, "who")] {
        editor.open(name, &text.replace(input, "renamed"));
        let found = editor.diagnostics(WORKFLOW);
        assert_eq!(found.iter().map(|found| &found["range"]).collect::<Vec<_>>(), [&range_of(CALLER_TEXT, input)]);
        assert_eq!(found[0]["relatedInformation"][0]["location"]["uri"], editor.uri(name));
        editor.change(name, text);
        assert_eq!((editor.codes(WORKFLOW), editor.codes(name)), (vec![], vec![]));
    }
}

#[test]
fn changes_on_disk_are_watched_if_the_client_can() {
    let mut editor = Editor::spawn(&[]);
    editor.initialize(json!({"workspace": {"didChangeWatchedFiles": {"dynamicRegistration": true}}}));
    editor.open(WORKFLOW, &on_the_hour());
    assert_eq!(editor.codes(WORKFLOW), ["cron-top-of-hour"]);
    assert_eq!(editor.unasked[0]["params"]["registrations"][0]["method"], "workspace/didChangeWatchedFiles");
    editor.repo.write(CONFIG, "rules:\n  core: off\n");
    editor.notify("workspace/didChangeWatchedFiles", json!({"changes": [{"uri": editor.uri(CONFIG), "type": 1}]}));
    assert_eq!(editor.codes(WORKFLOW), NONE);
}

#[test]
fn other_yaml_is_left_alone() {
    let mut editor = editing(CLEAN);
    for name in ["compose.yml", ".github/dependabot.yml", "roles/tasks/action.yml", ".github/workflows/notes.md"] {
        editor.open(name, "- not: [a workflow\n");
        assert_eq!(editor.ask("codeAction", name, "not"), Value::Null);
        editor.close(name);
        assert_eq!(editor.published(&editor.uri(name)), None, "{name}");
    }
}

#[test]
fn a_uri_is_decoded_and_given_back_as_the_client_spelt_it() {
    let mut editor = Editor::start(&[("my café/.github/wflint.yml", "rules:\n  missing-timeout: off\n")]);
    let uri = editor.uri("my café/.github/workflows/a.yml").replace("%C3%A9", "%c3%a9");
    let document = json!({"uri": uri, "languageId": "yaml", "version": 1, "text": without_timeout(&on_the_hour())});
    editor.notify("textDocument/didOpen", json!({"textDocument": document}));
    let found = editor.published(&uri).unwrap();
    assert_eq!(found.iter().map(|found| &found["code"]).collect::<Vec<_>>(), ["cron-top-of-hour"]);
}

#[test]
fn a_quick_fix_mends_only_its_own_finding() {
    let text = without_timeout(CLEAN).replace("echo hello", "echo 😀😀 ${{ github.run-id }}");
    let mut editor = editing(&text);
    let actions = editor.ask("codeAction", WORKFLOW, "- run");
    assert_eq!((&actions[0]["kind"], &actions[0]["isPreferred"]), (&json!("quickfix"), &json!(true)));
    assert_eq!(editor.apply(WORKFLOW, "run-id", "Fix "), text.replace("run-id", "run_id"));
    assert_eq!(editor.codes(WORKFLOW), ["missing-timeout"]);
}

#[test]
fn an_unsafe_fix_says_so_and_is_left_out_of_fix_all() {
    let mut editor = editing(&CLEAN.replace("hello", "hello # wflint: ignore[missing-timeout]"));
    let actions = editor.ask("codeAction", WORKFLOW, "missing-timeout");
    assert!(titles(&actions)[0].starts_with("Fix unused-ignore (unsafe)"), "{actions}");
    assert_eq!(actions[0]["isPreferred"], false);
    assert_eq!(titles(&actions)[1..], ["Ignore unused-ignore here"]);
}

#[test]
fn fix_all_gives_what_the_command_line_gives() {
    let bad = without_timeout(&on_the_hour())
        .replace("  workflow_dispatch:\n", "")
        .replace("hello\n", "${{ github.run-id }}");
    for text in [bad.clone(), bad.replace('\n', "\r\n"), format!("\u{feff}name: ${{{{ 😀\n{bad}")] {
        let mut editor = editing(&text);
        let fixed = editor.repo.pipe(&["--fix", "--stdin-filename", WORKFLOW], &text).stdout;
        assert_ne!(fixed, text);
        assert_eq!(editor.apply(WORKFLOW, "jobs", "Apply all"), fixed);
    }
}

#[test]
fn code_actions_keep_to_the_kinds_asked_for() {
    let mut editor = editing(&on_the_hour());
    let mut kinds = |only: &str| {
        let actions = editor.ask_with("codeAction", WORKFLOW, "0 7", json!({"diagnostics": [], "only": [only]}));
        actions.as_array().unwrap().iter().map(|action| action["kind"].clone()).collect::<Vec<_>>()
    };
    assert_eq!(kinds("source.fixAll"), ["source.fixAll.wflint"]);
    assert_eq!(kinds("quickfix"), ["quickfix", "quickfix"]);
    assert_eq!(kinds("source.fix"), NONE);
}

#[test]
fn ignore_here_silences_the_finding_and_changes_no_value() {
    let steps = [
        "run: echo ${{ github.shaa }}",
        "run: 'echo ${{ github.shaa }}' # why",
        "{run: 'echo ${{ github.shaa }}'}",
        "run: |\n          echo ${{ github.shaa }}\n          echo after",
        "name: x\n        run: >-\n          echo\n          ${{ github.shaa }}",
        "run: echo ${{ github.shaa }}\n          after",
        "run: \"echo\n          ${{ github.shaa }}\"",
        "run: |+\n          echo\n\n      - run: |\n          echo ${{ github.shaa }}",
    ];
    let data = |text: &str| serde_yaml::from_str::<serde_yaml::Value>(text).unwrap();
    let mut editor = editing(CLEAN);
    for text in steps.map(|step| CLEAN.replace("run: echo hello", step)) {
        for text in [text.replace('\n', "\r\n"), text.trim_end().into(), text] {
            editor.change(WORKFLOW, &text);
            let ignored = editor.apply(WORKFLOW, "shaa", "Ignore ");
            assert_eq!(editor.codes(WORKFLOW), NONE, "{ignored}");
            assert_eq!(data(&ignored), data(&text));
        }
    }
}

#[test]
fn a_cron_is_explained_on_hover_and_in_a_hint() {
    let mut editor = editing(CLEAN);
    let hover = editor.ask("hover", WORKFLOW, "1-5");
    let text = text_of(&hover["contents"]["value"]);
    assert!(text.starts_with("**07:23 on weekdays (Europe/Berlin)**"), "{text}");
    assert!(text.contains("\n- Mon 2027-01-04 07:23 (Mon 2027-01-04 06:23 UTC)\n- Tue 2027-01-05"), "{text}");
    assert_eq!(editor.ask("hover", WORKFLOW, "hello"), Value::Null);

    let hints = editor.ask("inlayHint", WORKFLOW, "cron");
    assert_eq!(hints[0]["label"], "07:23 on weekdays (Europe/Berlin); next Mon 2027-01-04 07:23");
    assert_eq!(hints[0]["position"], range_of(CLEAN, "1-5'")["end"]);
    assert_eq!(editor.ask("inlayHint", WORKFLOW, "hello"), json!([]));

    editor.open(CONFIG, "timezone: Asia/Tokyo\n");
    assert!(text_of(&editor.ask("hover", WORKFLOW, "1-5")["contents"]["value"]).contains("15:23 Asia/Tokyo"));
    editor.change(WORKFLOW, &CLEAN.replace("* * 1-5", "30 2 *"));
    assert!(text_of(&editor.ask("inlayHint", WORKFLOW, "cron")[0]["label"]).ends_with("never runs"));
}

#[test]
fn a_finding_is_explained_on_hover() {
    let mut editor = editing(&without_timeout(CLEAN));
    let hover = editor.ask("hover", WORKFLOW, "est:");
    let (text, rule) = (text_of(&hover["contents"]["value"]), wflint::rules::named("missing-timeout").unwrap());
    assert!(text.starts_with("**[missing-timeout](https://") && text.contains("`timeout-minutes"), "{text}");
    assert!(text.ends_with(rule.section("Why").unwrap_or(rule.summary())), "{text}");
}

#[test]
fn names_lead_to_their_definitions() {
    let mut editor = editing(CALLER_TEXT);
    editor.open(CALLEE, CALLEE_TEXT);
    editor.open(ACTION, ACTION_TEXT);
    let jumps = [
        (CALLEE, "Build]", CALLEE, "build:"),
        (CALLEE, "build.outputs", CALLEE, "build:"),
        (CALLEE, "version\n", CALLEE, "version:"),
        (CALLEE, "steps.read", CALLEE, "read\n"),
        (CALLEE, "stage ==", CALLEE, "stage:"),
        (ACTION, "who }}", ACTION, "who:"),
        (WORKFLOW, "deploy.yml", CALLEE, "on:\n  workflow_call"),
        (WORKFLOW, "stage:", CALLEE, "stage:"),
        (WORKFLOW, "tools/greet", ACTION, "name: Greet"),
        (WORKFLOW, "who:", ACTION, "who:"),
    ];
    for (from, needle, to, declaration) in jumps {
        let location = editor.ask("definition", from, needle);
        let text = if to == CALLEE { CALLEE_TEXT } else { ACTION_TEXT };
        assert_eq!(location["uri"], editor.uri(to), "{needle}");
        assert_eq!(location["range"]["start"], range_of(text, declaration)["start"], "{needle}");
    }
    assert_eq!(editor.ask("definition", CALLEE, "shipping"), Value::Null);
}

#[test]
fn a_file_can_be_typed_one_character_at_a_time() {
    let text = CALLEE_TEXT.replace("  workflow_call:", "  schedule:\n    - cron: \"0 7 * * *\"\n  workflow_call:");
    let mut editor = editing("");
    for (end, _) in text.char_indices() {
        editor.change(WORKFLOW, &text[..end]);
        let found = editor.diagnostics(WORKFLOW);
        assert!(found.iter().all(|found| found["code"].is_string()), "{found:?}");
        for method in ["hover", "definition", "codeAction", "inlayHint"] {
            // An error in place of a result fails the test.
            editor.ask(method, WORKFLOW, "");
        }
    }
}

#[test]
fn malformed_messages_are_refused_and_the_session_goes_on() {
    let mut editor = editing(&on_the_hour());
    assert_eq!(editor.codes(WORKFLOW), ["cron-top-of-hour"]);
    let deep = "[".repeat(100_000);
    let bodies: [(&[u8], i32); 5] =
        [(b"{", -32700), (b"", -32700), (b"\xff\xfe", -32700), (deep.as_bytes(), -32700), (b"[1]", -32600)];
    for (body, code) in bodies {
        editor.send(body);
        assert_eq!(editor.receive()["error"]["code"], code);
    }
    let headers = [
        "noise",
        "\r\n\r\n",
        "Content-Length: x\r\n\r\n{}",
        "Content-Length: 999999999999999\r\n\r\n{}",
        "Content-Length: 2\r\n\r\n{\"cut\":1}",
    ];
    for header in headers {
        editor.send_raw(header.as_bytes());
        assert_eq!(editor.request("no/such/method", json!({}))["error"]["code"], -32601, "{header}");
    }
    assert_eq!(editor.request("textDocument/hover", json!({"position": 1}))["error"]["code"], -32602);
    editor.notify("textDocument/didChange", json!([]));
    assert_eq!(editor.receive()["method"], "window/logMessage");

    let beyond = json!({"line": u32::MAX, "character": u32::MAX});
    let backwards = json!({"start": beyond, "end": {"line": 0, "character": 0}});
    editor.send_changes(WORKFLOW, json!([{"range": backwards, "text": "#"}, {"text": CLEAN}]));
    editor.send_changes("never/opened.yml", json!([{"text": ""}]));
    assert_eq!(editor.codes(WORKFLOW), NONE);
}

#[test]
fn the_session_begins_and_ends_by_the_protocol() {
    let mut editor = Editor::spawn(&[]);
    assert_eq!(editor.request("shutdown", Value::Null)["error"]["code"], -32002);
    assert_eq!(editor.initialize(Value::Null)["hoverProvider"], true);
    assert_eq!(editor.request("shutdown", Value::Null).get("result"), Some(&Value::Null));
    assert_eq!(editor.request("textDocument/hover", Value::Null)["error"]["code"], -32600);
    editor.notify("exit", Value::Null);
    assert_eq!(editor.leave(), Some(0));

    let mut abrupt = Editor::start(&[]);
    abrupt.notify("exit", Value::Null);
    assert_eq!(abrupt.leave(), Some(1));
    assert_eq!(Editor::start(&[]).leave(), Some(0));
}
