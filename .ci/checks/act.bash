# Runs the Action under act, on this machine and with no Docker.
# shellcheck source=.ci/checks/common.bash
source "$ROOT/.ci/checks/common.bash"

ACT=$PWD/act
EVENT=$ACT/event.json
mkdir "$ACT"
echo '{}' >"$EVENT"

# run_action REF INPUT...: on a pull request in the current repository, with inputs such as "fail-on: error".
# A last step prints the outputs and the SARIF file.
run_action() {
  local ref=$1
  shift
  cat >"$ACT/workflow.yml" <<YAML
on: pull_request
jobs:
  lint:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: wflint/wflint@$ref
        id: wflint
        with:
$(printf '          %s\n' "$@")
      - if: \${{ !cancelled() && steps.wflint.outputs.sarif-file }}
        env:
          COUNTS: findings=\${{ steps.wflint.outputs.findings }} errors=\${{ steps.wflint.outputs.errors }}
            warnings=\${{ steps.wflint.outputs.warnings }} notes=\${{ steps.wflint.outputs.notes }}
          SARIF: \${{ steps.wflint.outputs.sarif-file }}
        run: echo "\$COUNTS" && grep -o '"ruleId":"[a-z-]*"' "\$SARIF" || true
YAML
  XDG_CONFIG_HOME=$ACT XDG_CACHE_HOME=$ACT XDG_STATE_HOME=$ACT ACT_DISABLE_VERSION_CHECK=1 \
    act pull_request -P ubuntu-latest=-self-hosted --action-offline-mode --no-cache-server \
    --container-daemon-socket - --secret GITHUB_TOKEN=not-a-token --workflows "$ACT/workflow.yml" --eventpath "$EVENT" \
    --local-repository "wflint/wflint@$ref=$SOURCE"
}
