#!/usr/bin/env bash
# The Action passes a clean repository, fails a bad one, and takes its inputs as text.
# shellcheck source=.ci/checks/act.bash
source "$ROOT/.ci/checks/act.bash"

binary="binary: $WFLINT"
enter_repository repository 23
expect 0 run_action main "$binary"
said "findings=0 errors=0 warnings=0 notes=0"
said "No findings in 1 file"

write_workflow ".github/workflows/on the hour.yml" 0
commit "Start on the hour"
expect 1 run_action main "$binary"
said "::warning file=.github/workflows/on the hour.yml,line=3"
said "### Warnings"
said "findings=1 errors=0 warnings=1 notes=0"
said '"ruleId":"cron-top-of-hour"'

expect 0 run_action main "$binary" "fail-on: error"
said "findings=1"
expect 0 run_action main "$binary" "args: --ignore 'cron-top-of-hour, missing-timeout'"
expect 0 run_action main "$binary" "paths: $WORKFLOW"
expect 1 run_action main "$binary" "paths: $WORKFLOW '.github/workflows/on the hour.yml'"
said "1 warning in 2 files"
echo 'rules: {cron-top-of-hour: error}' >strict.yml
expect 1 run_action main "$binary" "config: strict.yml"
said "findings=1 errors=1"

expect 1 run_action main "$binary" "paths: \$(touch\${IFS}$ACT/expanded)"
said "cannot read"
[[ ! -e $ACT/expanded ]] || fail "an input was run as a command"
expect 1 run_action main "$binary" "args: --select 'core"
said "unmatched quote"
expect 1 run_action main "$binary" "changed-only: yes"
said "must be true or false"
