name: Morning digest
on:
  schedule:
    - cron: "23 7 * * 1-5"
      timezone: Europe/Berlin
jobs:
  send:
    runs-on: ubuntu-slim
    steps:
      - run: make digest
