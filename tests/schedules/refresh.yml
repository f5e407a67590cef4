name: Refresh staging
on:
  schedule:
    - cron: "17 1,13 * * 1-5"
concurrency: staging
jobs:
  refresh:
    runs-on: ubuntu-latest
    steps:
      - run: make refresh
