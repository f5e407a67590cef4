#!/usr/bin/env bash
# The project's scripts pass ShellCheck; its workflows, its Action and the Action's example pass wflint.
# shellcheck source=.ci/checks/common.bash
source "$ROOT/.ci/checks/common.bash"

documented action yaml 1 >example.yml
documented action yaml 2 >>example.yml
expect 0 "$WFLINT" example.yml

cd "$SOURCE"
git grep -lz '^#!.*bash' -- .ci .github src | xargs -0 shellcheck --external-sources --shell bash .ci/checks/*.bash
expect 0 "$WFLINT" --shellcheck --fail-on note
said "No findings"
