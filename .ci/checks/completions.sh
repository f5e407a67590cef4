#!/usr/bin/env bash
# Real shells load the completions.
# shellcheck source=.ci/checks/common.bash
source "$ROOT/.ci/checks/common.bash"

eval "$("$WFLINT" completions bash)"
complete_in_bash() {
  COMP_WORDS=(wflint "$@") COMP_CWORD=$#
  _wflint wflint "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
  echo "${COMPREPLY[@]}"
}
expect 0 complete_in_bash explain cron-top
said cron-top-of-hour

"$WFLINT" completions fish >wflint.fish
expect 0 fish --no-config -c 'source wflint.fish; complete -C "wflint check --select cron-top"'
said cron-top-of-hour

# zsh completes only on a terminal, so this stops at the registration.
"$WFLINT" completions zsh >wflint.zsh
expect 0 zsh -f <<'ZSH'
autoload -U compinit && compinit -u -D && source ./wflint.zsh && print -- "registered $_comps[wflint]"
ZSH
said "registered _wflint"
