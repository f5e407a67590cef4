name: Uptime probe
on:
  schedule:
    - cron: "17 * * * *"
jobs:
  probe:
    runs-on: ubuntu-latest
    timeout-minutes: 5
    steps:
      - run: make probe
