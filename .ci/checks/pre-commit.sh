#!/usr/bin/env bash
# pre-commit builds both hooks from the repository: one fails a bad workflow, the other mends it.
# shellcheck source=.ci/checks/common.bash
source "$ROOT/.ci/checks/common.bash"

enter_repository repository 0
echo 'services: [' >compose.yml
commit "Add another tool's file"

forget_build
expect 1 pre-commit try-repo "$SOURCE" --all-files
said cron-top-of-hour
said "files were modified by this hook"
did_not_say compose.yml

documented installation yaml 1 |
  sed "s|/path/to/wflint|$SOURCE|; s|COMMIT|$(git -C "$SOURCE" rev-parse HEAD)|" >.pre-commit-config.yaml
expect 0 pre-commit run --all-files
said Passed
