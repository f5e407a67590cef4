#!/usr/bin/env bash
# With no Rust on the PATH, the wheel lints from a clean virtual environment and as a pre-commit hook.
# shellcheck source=.ci/checks/common.bash
source "$ROOT/.ci/checks/common.bash"

wheel=$(wheel)
python3 -m venv clean
mkdir bin
ln -s "$(command -v git)" bin
without_rust=(env "PATH=$PWD/bin:$PWD/clean/bin:$TOOLS/bin")
expect 127 "${without_rust[@]}" cargo --version

"${without_rust[@]}" pip install --no-index "$wheel"
lints "$PWD/clean/bin/wflint"
# The hook must bring its own.
"${without_rust[@]}" pip uninstall --yes wflint

enter_repository repository 23
documented installation yaml 2 | sed "s|/path/to/wflint.whl|$wheel|" >.pre-commit-config.yaml
expect 0 "${without_rust[@]}" pre-commit run --all-files
said Passed
write_workflow "$WORKFLOW" 0
expect 1 "${without_rust[@]}" pre-commit run --all-files
said cron-top-of-hour
