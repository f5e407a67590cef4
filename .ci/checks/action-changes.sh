#!/usr/bin/env bash
# In a shallow checkout, the Action reports what a pull request changed, and not what its base did meanwhile.
# shellcheck source=.ci/checks/act.bash
source "$ROOT/.ci/checks/act.bash"

enter_repository origin 0
origin=$PWD
git config uploadpack.allowAnySHA1InWant true
event_base=$(git rev-parse HEAD)
git switch --quiet --create topic
write_workflow .github/workflows/added.yml 0
commit "Add a schedule"
git commit --quiet --no-gpg-sign --allow-empty --message "Go on"
git switch --quiet main
write_workflow .github/workflows/meanwhile.yml 0
commit "Move the base on"
git switch --quiet --create merge
git merge --quiet --no-gpg-sign --no-edit topic
printf '{"pull_request": {"base": {"sha": "%s"}, "head": {"sha": "%s"}}}' "$event_base" "$(git rev-parse topic)" >"$EVENT"

check_out() {
  cd "$(mktemp -d -p "$origin/..")"
  git clone --quiet --depth 1 --branch "$1" "file://$origin" .
}
changed_only=("binary: $WFLINT" "changed-only: true")

for branch in merge topic; do
  check_out "$branch"
  expect 1 run_action main "${changed_only[@]}"
  said "file=.github/workflows/added.yml"
  said "findings=1 "
  did_not_say meanwhile.yml
  said "07:00 on weekdays"
done

check_out merge
expect 1 run_action main "binary: $WFLINT" "schedule-summary: false"
said "findings=3 "
did_not_say "07:00 on weekdays"

git remote set-url origin "file://$origin/gone"
expect 1 run_action main "${changed_only[@]}"
said "Linting every file, because the base cannot be fetched"
said "findings=3 "

check_out main
expect 1 run_action main "${changed_only[@]}"
said "Linting every file, because the checkout is not the pull request"
