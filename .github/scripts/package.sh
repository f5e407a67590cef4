#!/usr/bin/env bash
# Makes a release's files from WHEELS/<target>/*.whl, so that an archive and its wheel hold the same binary.
# Usage: package.sh WHEELS RELEASE COMMIT
set -euo pipefail

wheels=$1 release=$2 commit=$3
root=$(dirname "$0")/../..
staging=$(mktemp -d)
trap 'rm -rf "$staging"' EXIT

mkdir -p "$release"
for wheel in "$wheels"/*/*.whl; do
  target=$(basename "$(dirname "$wheel")")
  unzip -q -j "$wheel" '*.data/scripts/wflint*' -d "$staging/$target"
  chmod +x "$staging/$target"/wflint*
  cp "$root/LICENSE" "$staging/$target"
  (cd "$staging/$target" && tar -czf - -- *) >"$release/wflint-$target.tar.gz"
  cp "$wheel" "$release"
done
# Tells the Action, when it is pinned to a commit, whether that commit is this release.
echo "$commit" >"$release/COMMIT"
(cd "$release" && sha256sum -- *.tar.gz *.whl >SHA256SUMS)
