#!/usr/bin/env bash
# For the Action: one run of wflint gives the annotations, the job summary, the SARIF file and the counts.
# No `set -u`: to the bash 3.2 of macOS, an empty array is unset.
set -eo pipefail

folder=$(mktemp -d "$RUNNER_TEMP/wflint.XXXXXX")

fail() {
  echo "::error title=wflint::$1"
  exit 2
}

# Splits the input named $1 into `words`. xargs reads quotes as a shell does, and runs or expands nothing.
split_input() {
  local word
  words=()
  xargs printf '%s\0' <<<"$2" >"$folder/words" || fail "the input '$1' has an unmatched quote"
  while IFS= read -r -d '' word; do
    if [[ -n $word ]]; then words+=("$word"); fi
  done <"$folder/words"
}

# GitHub drops a whole summary that is over 1 MiB.
summarise() {
  if (($(wc -c <"$1") > 500000)); then
    head -c 500000 "$1" | sed '$d'
    printf '\nCut short to fit the job summary.\n'
  else
    cat "$1"
  fi
  echo
} >>"$GITHUB_STEP_SUMMARY"

count() { grep -cE "^::($1) " "$folder/annotations" || true; }

[[ $CHANGED_ONLY =~ ^(true|false)$ ]] || fail "the input 'changed-only' must be true or false"
[[ $SCHEDULE_SUMMARY =~ ^(true|false)$ ]] || fail "the input 'schedule-summary' must be true or false"
command -v "$WFLINT" >/dev/null || fail "the input 'binary' names no program"

split_input paths "$PATHS"
scope=(${CONFIG:+"--config=$CONFIG"} -- "${words[@]}")
split_input args "$ARGS"
options=(--format github "--fail-on=$FAIL_ON" "${words[@]}")
if [[ $CHANGED_ONLY == true && -n $BASE ]]; then options+=(--changed-since "$BASE"); fi

status=0
"$WFLINT" check --report "sarif=$folder/wflint.sarif" --report "markdown=$folder/findings.md" \
  --report "github=$folder/annotations" "${options[@]}" "${scope[@]}" || status=$?

# After a mistake in the arguments there are no reports.
[[ -s $folder/wflint.sarif ]] || exit "$status"
{
  echo "sarif-file=$folder/wflint.sarif"
  echo "findings=$(count 'error|warning|notice')"
  echo "errors=$(count error)"
  echo "warnings=$(count warning)"
  echo "notes=$(count notice)"
} >>"$GITHUB_OUTPUT"
summarise "$folder/findings.md"

if [[ $SCHEDULE_SUMMARY == true && -n $BASE ]]; then
  if "$WFLINT" schedule --changed-since "$BASE" --format markdown "${scope[@]}" >"$folder/schedule.md"; then
    summarise "$folder/schedule.md"
  else
    echo "::warning title=wflint::The job summary leaves out schedule changes, because 'wflint schedule' failed."
  fi
fi
exit "$status"
