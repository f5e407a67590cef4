#!/usr/bin/env bash
# Outside the checkout, Cargo installs wflint from its package and from git.
# shellcheck source=.ci/checks/common.bash
source "$ROOT/.ci/checks/common.bash"

rm -rf "$CARGO_TARGET_DIR/package"
cargo package --quiet --locked --no-verify --manifest-path "$SOURCE/Cargo.toml"
tar -xzf "$CARGO_TARGET_DIR"/package/wflint-*.crate
forget_build
cargo install --quiet --locked --path wflint-* --root from-package
lints "$PWD/from-package/bin/wflint"

forget_build
cargo install --quiet --git "file://$SOURCE" --root from-git wflint
lints "$PWD/from-git/bin/wflint"
