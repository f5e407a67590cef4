#!/usr/bin/env bash
# Neovim, set up as the docs say, shows a diagnostic, a hint and a hover, and applies a quick fix.
# shellcheck source=.ci/checks/common.bash
source "$ROOT/.ci/checks/common.bash"

socket=$PWD/socket
mkdir -p bin home/nvim
ln -s "$WFLINT" bin/wflint
documented editors lua 1 >home/nvim/init.lua
export PATH=$PWD/bin:$PATH XDG_CONFIG_HOME=$PWD/home XDG_STATE_HOME=$PWD/home XDG_DATA_HOME=$PWD/home XDG_CACHE_HOME=$PWD/home

enter_repository repository 0
nvim --headless -n --listen "$socket" "$WORKFLOW" &
trap 'kill $!' EXIT

press() { nvim --clean --headless --server "$socket" --remote-send "$1"; }

# shows TEXT LUA: waits until the value of the expression holds the text.
shows() {
  for _ in {1..100}; do
    timeout 10 nvim --clean --headless --server "$socket" --remote-expr "luaeval('vim.inspect($2)')" &>"$OUTPUT" || true
    grep -qF -- "$1" "$OUTPUT" && return
    sleep 0.2
  done
  fail "Neovim does not show '$1': $(<"$OUTPUT")"
}

shows 'code = "cron-top-of-hour"' 'vim.diagnostic.get(0)'
shows '07:00 on weekdays' 'vim.lsp.inlay_hint.get({bufnr = 0})'

press '3Gf0K'
shows 'Next runs' 'vim.api.nvim_buf_get_lines(vim.fn.winbufnr(vim.b.lsp_floating_preview), 0, -1, true)'

press ':lua vim.lsp.buf.code_action({apply = true, filter = function(action) return action.isPreferred end})<CR>'
shows true 'vim.bo.modified and #vim.diagnostic.get(0) == 0'
press ':write<CR>'
shows false 'vim.bo.modified'
expect 0 "$WFLINT"
