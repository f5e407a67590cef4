#!/usr/bin/env bash
# Against a release served on loopback, the Action takes the download, refuses a wrong checksum, and builds otherwise.
# shellcheck source=.ci/checks/act.bash
source "$ROOT/.ci/checks/act.bash"

tag=v$("$WFLINT" --version | cut -d ' ' -f 2)
released=$(git -C "$SOURCE" rev-parse HEAD)
release=$PWD/served/$tag
wheel=$(wheel)
install -D "$wheel" -t "wheels/$(rustc --print host-tuple)"
"$SOURCE/.github/scripts/package.sh" wheels "$release" "$released"

python3 -u -m http.server 0 --bind 127.0.0.1 --directory served &>server.log &
trap 'kill $!' EXIT
timeout 30 bash -c 'until grep -q " port " server.log; do sleep 0.1; done'
mirror="release-url: http://127.0.0.1:$(sed -n 's/.* port \([0-9]*\) .*/\1/p' server.log)"

enter_repository repository 23
for ref in "$tag" "${tag%%.*}" "$released"; do
  expect 0 run_action "$ref" "$mirror"
  said "Downloaded and verified"
  said "No findings in 1 file"
done

forget_build
# Neither a branch nor another commit is the release, whatever version it carries.
for ref in main 0123456789012345678901234567890123456789; do
  expect 0 run_action "$ref" "$mirror"
  said "building wflint from source"
  said "No findings in 1 file"
done

# Still a sound archive, so that only the checksum can refuse it.
gzip </dev/null | tee -a "$release"/wflint-*.tar.gz >/dev/null
expect 1 run_action "$tag" "$mirror"
said "wrong checksum"
did_not_say "from source"
did_not_say "No findings"

rm "$release/SHA256SUMS"
expect 1 run_action "$tag" "$mirror"
said "cannot be verified"

rm -r "$release"
expect 0 run_action "$tag" "$mirror"
said "building wflint from source"

trap - EXIT
kill $!
wait $! || true
expect 1 run_action "$tag" "$mirror"
said "cannot download"
did_not_say "from source"
