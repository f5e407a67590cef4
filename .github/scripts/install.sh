#!/usr/bin/env bash
# For the Action: downloads the release that matches its ref or, where there is none, builds its source.
set -euo pipefail

# Cargo must not see the toolchain file or the .cargo/config.toml of the repository being linted.
cd "$GITHUB_ACTION_PATH"
version=$(sed -n 's/^version = "\(.*\)".*/\1/p' Cargo.toml | sed -n 1p)
release=${RELEASE_URL:-$GITHUB_SERVER_URL/$ACTION_REPOSITORY/releases/download}/v$version
folder=$(mktemp -d "$RUNNER_TEMP/wflint.XXXXXX")

fail() {
  echo "::error title=wflint::$1"
  exit 1
}

# False if the release has no such file. An outage is an error: it must not turn into minutes of compiling.
download() {
  local status
  status=$(curl --silent --show-error --location --retry 3 --connect-timeout 30 --max-time 300 \
    --output "$folder/$1" --write-out '%{http_code}' "$release/$1") || fail "cannot download $release/$1"
  case $status in
    200) return 0 ;;
    404) return 1 ;;
    *) fail "cannot download $release/$1 (HTTP $status)" ;;
  esac
}

# A branch, or a commit between two releases, carries the last release's version but not its code.
ref_is_released() {
  if [[ $ACTION_REF =~ ^[0-9a-f]{40}$ ]]; then
    download COMMIT && [[ $(<"$folder/COMMIT") == "$ACTION_REF" ]]
  else
    [[ v$version. == "$ACTION_REF".* ]]
  fi
}

target() {
  local processor system
  case $RUNNER_ARCH in
    X64) processor=x86_64 ;;
    ARM64) processor=aarch64 ;;
    *) processor=$RUNNER_ARCH ;;
  esac
  case $RUNNER_OS in
    Windows) system=pc-windows-msvc ;;
    macOS) system=apple-darwin ;;
    *) if getconf GNU_LIBC_VERSION &>/dev/null; then system=unknown-linux-gnu; else system=unknown-linux-musl; fi ;;
  esac
  echo "$processor-$system"
}

sha256() {
  if command -v sha256sum >/dev/null; then sha256sum; else shasum -a 256; fi | cut -d ' ' -f 1
}

archive=wflint-$(target).tar.gz
if ref_is_released && download "$archive"; then
  download SHA256SUMS || fail "the release v$version has no SHA256SUMS, so $archive cannot be verified"
  expected=$(awk -v name="$archive" '$2 == name { print $1 }' "$folder/SHA256SUMS")
  actual=$(sha256 <"$folder/$archive")
  [[ $actual == "$expected" ]] || fail "wrong checksum: $archive has $actual, and SHA256SUMS lists ${expected:-none}"
  mkdir "$folder/bin"
  (cd "$folder/bin" && tar -xzf "../$archive")
  echo "Downloaded and verified wflint $version."
else
  command -v cargo >/dev/null || fail "no release matches this ref and runner, and a build needs Rust; install it, or set the input 'binary'"
  echo "No release matches this ref and runner; building wflint from source."
  cargo install --locked --path . --root "$folder"
fi

if [[ $RUNNER_OS == Windows ]]; then name=wflint.exe; else name=wflint; fi
echo "binary=$folder/bin/$name" >>"$GITHUB_OUTPUT"
