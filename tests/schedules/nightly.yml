name: Nightly tests
on:
  schedule:
    - cron: "17 2 * * *"
      timezone: Europe/Berlin
    - cron: "40 9 * * 6"
concurrency: staging
jobs:
  test:
    if: github.event.schedule == '17 2 * * *'
    strategy:
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - run: make test
  soak:
    if: github.event.schedule == '40 9 * * 6'
    runs-on: [self-hosted, gpu]
    steps:
      - run: make soak
