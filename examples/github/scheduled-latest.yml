# Runs a study on each app's newest release. It fails when an expectation does,
# and its summary lists the drift from the study's findings file.
# dyetrace is not published. Replace OWNER with the owner of your copy of it, and main with a commit.
name: dyetrace on latest
on:
  schedule:
    - cron: "17 5 * * *"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  latest:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - id: dyetrace
        uses: OWNER/dyetrace@main
        with:
          study: my-study
          latest: true
      - uses: actions/upload-artifact@v6
        if: ${{ !cancelled() && steps.dyetrace.outputs.status != '' }}
        with:
          name: dyetrace-reports
          path: ${{ steps.dyetrace.outputs.reports }}
