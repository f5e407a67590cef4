# What the checks share. Each runs in an empty folder of its own, with the variables that .ci/integrations exports.
set -euo pipefail
shopt -s inherit_errexit

WORKFLOW=.github/workflows/nightly.yml
OUTPUT=$PWD/output

fail() {
  echo "$0:${BASH_LINENO[-2]}: $1" >&2
  exit 1
}

# expect STATUS COMMAND...: runs the command, and keeps what it prints for `said` and `did_not_say`.
expect() {
  local wanted=$1 status=0
  shift
  "$@" &>"$OUTPUT" || status=$?
  cat "$OUTPUT"
  ((status == wanted)) || fail "exit status $status, not $wanted: $*"
}

said() { grep -qF -- "$1" "$OUTPUT" || fail "the output lacks: $1"; }
did_not_say() { ! grep -qF -- "$1" "$OUTPUT" || fail "the output has: $1"; }

# documented PAGE LANGUAGE N: the Nth code block in that language on a page of the docs.
documented() {
  awk -v fence="\`\`\`$2" -v wanted="$3" '/^```$/ { inside = 0 } inside; $0 == fence { inside = (++seen == wanted) }' \
    "$SOURCE/docs/$1.md"
}

commit() {
  git add --all
  git commit --quiet --no-gpg-sign --message "$1"
}

# write_workflow PATH MINUTE: at minute 0 its only warning is cron-top-of-hour, which has a safe fix.
write_workflow() {
  cat >"$1" <<YAML
on:
  schedule: # wflint: ignore[missing-failure-alert]
    - cron: '$2 7 * * 1-5'
      timezone: Europe/Berlin
  workflow_dispatch:
permissions: {}
concurrency: \${{ github.workflow }}
jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      - run: echo hello
YAML
}

# enter_repository NAME MINUTE
enter_repository() {
  git init --quiet --initial-branch main "$1"
  cd "$1"
  mkdir -p .github/workflows
  write_workflow "$WORKFLOW" "$2"
  commit "Add a workflow"
}

# lints BINARY: it passes a clean repository and fails a bad one.
lints() (
  enter_repository "$(mktemp -d -p .)" 23
  expect 0 "$1"
  said "No findings in 1 file"
  write_workflow "$WORKFLOW" 0
  expect 1 "$1"
  said cron-top-of-hour
)

# The target folder is shared, and an earlier check's build must not pass for this one's.
forget_build() { (cd "$SOURCE" && cargo clean --quiet --release --package wflint); }

# The path of the wheel, which is built as the docs say on first use.
wheel() {
  if [[ ! -d $WORK/dist ]]; then
    forget_build
    (cd "$SOURCE" && "$TOOLS/python/bin/pip" wheel --wheel-dir "$WORK/dist" .)
  fi >&2
  ls "$WORK"/dist/wflint-*.whl
}
