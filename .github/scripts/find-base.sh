#!/usr/bin/env bash
# For the Action: finds the commit that a pull request is compared with, and fetches it if the checkout is shallow.
set -euo pipefail
export GIT_TERMINAL_PROMPT=0

give_up() {
  if [[ $CHANGED_ONLY == true ]]; then
    echo "::warning title=wflint::Linting every file, because $1."
  else
    echo "The job summary leaves out schedule changes, because $1."
  fi
  exit 0
}

has() { git cat-file -e "$1^{commit}" 2>/dev/null; }
is_shallow() { [[ $(git rev-parse --is-shallow-repository) == true ]]; }
fetch() { git fetch --quiet --no-tags --no-recurse-submodules "$@"; }

head=$(git rev-parse --verify --quiet HEAD) || give_up "the workspace is no git checkout"
# The commit's own text names its parents even where a shallow history ends.
read -r first_parent second_parent _ < <(git cat-file commit HEAD | sed -n '1,/^$/s/^parent //p' | xargs echo) || true

if [[ $head == "$HEAD_SHA" ]]; then
  # The branch itself: only history tells where it left the base.
  if ! git merge-base "$BASE_SHA" HEAD &>/dev/null; then
    if is_shallow; then fetch --unshallow origin "$BASE_SHA" "$head"; else fetch origin "$BASE_SHA"; fi || true
  fi
  base=$(git merge-base "$BASE_SHA" HEAD 2>/dev/null) ||
    give_up "the history cannot be fetched; check out with 'fetch-depth: 0'"
elif [[ -n $second_parent && $second_parent == "$HEAD_SHA" ]]; then
  # GitHub's trial merge. The event's base may be older than the commit that was merged into.
  base=$first_parent
  has "$base" || fetch --depth=1 origin "$base" || give_up "the base cannot be fetched; check out with 'fetch-depth: 2'"
else
  give_up "the checkout is not the pull request"
fi
echo "commit=$base" >>"$GITHUB_OUTPUT"
